//! Zip archives. The `zip` crate finds the members. It can only inflate one from its start, so that is done here.

use std::io::BufReader;
use std::sync::{Arc, Mutex};

use greenroom_core::{Error, Result, locked};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::{Cursor, PAGE_BYTES, Pages, from_io, new_pages, read_checked, read_pages, wrong_checksum};
use crate::{Source, Span};

/// No deflate stream grows by more.
const MOST_GROWTH: u64 = 1032;
/// Reads that end before this inflate only the start, so that recognising a member is cheap.
const HEAD_BYTES: u64 = 4096;
/// How many pages lie between two bookmarks at least, and how many bookmarks a member has at most.
const BOOKMARK_PAGES: u64 = 8;
const BOOKMARKS: u64 = 256;

/// Whether the file ends as a zip does. A self-extracting one starts as a program.
pub(super) fn ends(file: &Span) -> Result<bool> {
    const RECORD: usize = 22;
    let size = file.size().min(RECORD as u64 + 0xffff);
    let tail = file.read(file.size() - size, size)?;
    Ok(tail.windows(RECORD).rev().enumerate().any(|(comment, record)| {
        record.starts_with(b"PK\x05\x06") && record.ends_with(&(comment as u16).to_le_bytes())
    }))
}

pub(super) fn members(file: &Span) -> Result<Vec<(String, Span)>> {
    let index = ZipArchive::new(Cursor::buffered(file, 4096)).map_err(|error| match error {
        ZipError::InvalidArchive(cause) => {
            Error::damaged(format!("cut short, or its list of members is damaged: {cause}"))
        }
        error => from_zip(error),
    })?;
    let list = index.metadata();
    let archive = Arc::new(Archive { file: file.clone(), index: Mutex::new(index), pages: new_pages() });
    let member = |number| {
        let entry = list.entry(number).map_err(from_zip)?;
        // The zip program of macOS and others write UTF-8 without its flag, which the library would read as code page 437.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry.name().map_err(from_zip)?.into_owned(),
        };
        let (size, packed_size) = (entry.size(), entry.compressed_size());
        let (method, most) = match entry.compression() {
            _ if entry.encrypted() => (Err(Error::unsupported("a zip member with a password")), u64::MAX),
            CompressionMethod::STORE => (Ok(Method::Stored), packed_size),
            CompressionMethod::DEFLATE => (Ok(Method::Deflated), packed_size.saturating_mul(MOST_GROWTH)),
            other => (Err(Error::unsupported(format!("zip compression method {other}"))), u64::MAX),
        };
        if packed_size > file.size() || size > most {
            return Err(Error::damaged(format!("{name} cannot hold the {size} bytes that it claims")));
        }
        let (archive, checksum, places) = (Arc::clone(&archive), entry.crc32(), Mutex::default());
        Ok((name, Span::new(Member { archive, number, method, checksum, size, places })))
    };
    (0..list.len()).map(member).collect()
}

fn from_zip(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => from_io(error),
        ZipError::UnsupportedArchive(cause) => Error::unsupported(cause),
        error => Error::damaged(error.to_string()),
    }
}

struct Archive {
    file: Span,
    index: Mutex<ZipArchive<BufReader<Cursor>>>,
    pages: Arc<Pages>,
}

#[derive(Clone, Copy)]
enum Method {
    Stored,
    Deflated,
}

struct Member {
    archive: Arc<Archive>,
    number: usize,
    method: Result<Method>,
    checksum: u32,
    size: u64,
    places: Mutex<Places>,
}

/// Where inflating can go on from.
#[derive(Default)]
struct Places {
    /// Evenly spaced, as far as the member has been read.
    bookmarks: Vec<Inflater>,
    latest: Option<Inflater>,
}

impl Member {
    fn packed(&self) -> Result<Span> {
        let mut index = locked(&self.archive.index);
        let member = index.by_index_raw(self.number).map_err(from_zip)?;
        let start = member.data_start().ok_or_else(|| Error::damaged("the zip member has no header"))?;
        self.archive.file.slice(start, member.compressed_size())
    }

    fn page(&self, number: u64) -> Result<Arc<Vec<u8>>> {
        let mut places = locked(&self.places);
        if let Some(page) = locked(&self.archive.pages).get(&(self.number, number)) {
            return Ok(page);
        }
        let (packed, start) = (self.packed()?, number * PAGE_BYTES);
        let spacing = (self.size / PAGE_BYTES / BOOKMARKS).max(BOOKMARK_PAGES) * PAGE_BYTES;
        let before = places.bookmarks.iter().chain(&places.latest).filter(|place| place.given <= start);
        let mut inflater = before.max_by_key(|place| place.given).cloned().unwrap_or_else(Inflater::new);
        let mut page = Vec::new();
        while inflater.given <= start {
            page = inflater.next(&packed, PAGE_BYTES.min(self.size - inflater.given))?;
            if inflater.given == (places.bookmarks.len() as u64 + 1) * spacing {
                places.bookmarks.push(inflater.clone());
            }
        }
        if inflater.given == self.size && inflater.checksum.clone().finalize() != self.checksum {
            return Err(wrong_checksum());
        }
        places.latest = (inflater.given < self.size).then_some(inflater);
        let size = page.len();
        Ok(locked(&self.archive.pages).insert((self.number, number), page, size))
    }
}

impl Source for Member {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let end = offset + buffer.len() as u64;
        match self.method.clone()? {
            Method::Stored => {
                read_checked(&self.packed()?.slice(0, self.size)?, Some(self.checksum), offset, buffer)
            }
            Method::Deflated if end <= HEAD_BYTES && end < self.size => {
                Inflater::new().next(&self.packed()?, end)?.read_at(offset, buffer)
            }
            Method::Deflated => read_pages(offset, buffer, |number| self.page(number)),
        }
    }
}

/// A place in a deflate stream.
#[derive(Clone)]
struct Inflater {
    state: Box<InflateState>,
    taken: u64,
    given: u64,
    checksum: crc32fast::Hasher,
}

impl Inflater {
    fn new() -> Self {
        let state = InflateState::new_boxed(DataFormat::Raw);
        Self { state, taken: 0, given: 0, checksum: crc32fast::Hasher::new() }
    }

    fn next(&mut self, packed: &Span, size: u64) -> Result<Vec<u8>> {
        let (mut bytes, mut filled) = (vec![0; size as usize], 0);
        while filled < bytes.len() {
            let input = packed.read(self.taken, (packed.size() - self.taken).min(size / 8 + HEAD_BYTES))?;
            let step = inflate(&mut self.state, &input, &mut bytes[filled..], MZFlush::None);
            if step.bytes_consumed + step.bytes_written == 0 {
                return Err(Error::damaged("the zip member does not inflate"));
            }
            self.taken += step.bytes_consumed as u64;
            filled += step.bytes_written;
        }
        self.given += size;
        self.checksum.update(&bytes);
        Ok(bytes)
    }
}
