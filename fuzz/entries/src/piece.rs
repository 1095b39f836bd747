//! An input that stands for a file: a line that names it, then bytes.
//!
//! Under `NAME` the bytes are the whole file. Under `NAME@OFFSET` they overwrite a part, so that a large
//! file needs no large input.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use greenroom_core::{Result, locked};
use greenroom_files::{Source, Span};

use crate::Seeds;

const LARGEST_WHOLE: u64 = 48 << 10;
const PART_BYTES: u64 = 768;
const MOST_PARTS: usize = 400;

pub struct Piece<'a> {
    pub name: &'a str,
    pub offset: Option<u64>,
    pub bytes: &'a [u8],
}

impl<'a> Piece<'a> {
    pub fn parse(input: &'a [u8]) -> Option<Self> {
        let end = input.iter().take(200).position(|&byte| byte == b'\n')?;
        let (line, bytes) = (str::from_utf8(&input[..end]).ok()?, &input[end + 1..]);
        Some(match line.split_once('@') {
            Some((name, offset)) => Self { name, offset: Some(offset.parse().ok()?), bytes },
            None => Self { name: line, offset: None, bytes },
        })
    }

    /// The file as this piece leaves it.
    pub fn applied_to(&self, file: Option<&Span>) -> Option<Span> {
        let Some(offset) = self.offset else { return Some(self.bytes.to_vec().into()) };
        let file = file.filter(|file| offset < file.size())?.clone();
        Some(Span::new(Overwritten { file, offset, bytes: self.bytes.into() }))
    }
}

pub fn whole(name: &str, bytes: &[u8]) -> Vec<u8> {
    [name.as_bytes(), b"\n", bytes].concat()
}

/// A small file whole. Of a large one, the parts at `starts` and at what look like the heads of chunks.
pub fn pieces(name: &str, file: &Span, mut starts: BTreeSet<u64>) -> Seeds {
    let bytes = file.read_all().unwrap_or_default();
    if file.size() <= LARGEST_WHOLE {
        return vec![whole(name, &bytes)];
    }
    let is_head = |head: &[u8]| {
        let is_tag = head[..4].iter().all(|byte| byte.is_ascii_alphabetic() || b"* ".contains(byte));
        is_tag && ((head[4] == 0 && head[5] < 8) || (head[7] == 0 && head[6] < 8))
    };
    starts.extend((0..).zip(bytes.windows(8)).step_by(2).filter(|(_, head)| is_head(head)).map(|(at, _)| at));
    starts.extend([0, PART_BYTES, file.size() - PART_BYTES]);
    // A record's later fields lie in a part of their own.
    let parts =
        BTreeSet::from_iter(starts.iter().flat_map(|start| [0, 1].map(|next| start / PART_BYTES + next)));
    let spread = parts.iter().step_by(parts.len().div_ceil(MOST_PARTS));
    let part = |index: &u64| {
        let part = bytes.chunks(PART_BYTES as usize).nth(*index as usize)?;
        Some(whole(&format!("{name}@{}", index * PART_BYTES), part))
    };
    spread.filter_map(part).collect()
}

struct Overwritten {
    file: Span,
    offset: u64,
    bytes: Vec<u8>,
}

impl Source for Overwritten {
    fn size(&self) -> u64 {
        self.file.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(&self.file.read(offset, buffer.len() as u64)?);
        let (start, end) = (
            offset.max(self.offset),
            (offset + buffer.len() as u64).min(self.offset + self.bytes.len() as u64),
        );
        if start < end {
            let laid = &self.bytes[(start - self.offset) as usize..(end - self.offset) as usize];
            buffer[(start - offset) as usize..][..laid.len()].copy_from_slice(laid);
        }
        Ok(())
    }
}

/// A file that notes where reads begin, since records begin there.
#[derive(Clone)]
pub struct Watched {
    file: Span,
    starts: Arc<Mutex<BTreeSet<u64>>>,
}

impl Watched {
    pub fn new(file: &Span) -> Self {
        Self { file: file.clone(), starts: Arc::default() }
    }

    pub fn pieces(&self, name: &str) -> Seeds {
        pieces(name, &self.file, locked(&self.starts).clone())
    }
}

impl Source for Watched {
    fn size(&self) -> u64 {
        self.file.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        locked(&self.starts).insert(offset);
        buffer.copy_from_slice(&self.file.read(offset, buffer.len() as u64)?);
        Ok(())
    }
}
