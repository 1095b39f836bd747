//! 7z archives. Their members lie end to end in blocks, and a block can only be unpacked from its start.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use greenroom_core::{Error, Result, limits, locked};
use sevenz_rust2::{Archive, BlockDecoder, Password};

use super::{Checked, Cursor, PAGE_BYTES, Pages, from_io, new_pages, read_pages, wrong_checksum};
use crate::{Source, Span};

const DICTIONARY_KIB: usize = limits::FILE_BYTES >> 10;
/// How many pages on each side of a wanted one are cached with it.
const NEAR_PAGES: u64 = limits::CACHE_BYTES as u64 / PAGE_BYTES / 3;

pub(super) fn members(file: &Span) -> Result<Vec<(String, Span)>> {
    let mut reader = Cursor::buffered(file, 4096);
    let archive = Archive::read_with_memory_limit(&mut reader, &Password::empty(), DICTIONARY_KIB);
    let (archive, pages) = (Arc::new(archive.map_err(from_seven_zip)?), new_pages());
    let block = |number: usize| {
        let size = archive.blocks[number].get_unpack_size();
        let (file, archive, pages) = (file.clone(), Arc::clone(&archive), Arc::clone(&pages));
        Span::new(Block { file, archive, pages, number, size, spill: Mutex::default() })
    };
    // What is left of each block.
    let mut blocks: Vec<_> = (0..archive.blocks.len()).map(block).collect();
    let mut members = Vec::new();
    for (entry, block) in archive.files.iter().zip(&archive.stream_map.file_block_index) {
        let mut data = Span::from(Vec::new());
        if let Some(rest) = block.filter(|_| entry.has_stream).and_then(|block| blocks.get_mut(block)) {
            data = Span::new(Checked(rest.slice(0, entry.size)?, entry.has_crc.then_some(entry.crc as u32)));
            *rest = rest.slice(entry.size, rest.size() - entry.size)?;
        }
        if !entry.is_directory && !entry.is_anti_item {
            members.push((entry.name.clone(), data));
        }
    }
    Ok(members)
}

fn from_seven_zip(error: sevenz_rust2::Error) -> Error {
    use sevenz_rust2::Error::*;
    match error {
        Io(error, _) => from_io(error),
        UnsupportedCompressionMethod(name) if !name.starts_with("AES") => {
            Error::unsupported(format!("7z compression method {name}"))
        }
        UnsupportedCompressionMethod(_) | PasswordRequired => Error::unsupported("a 7z with a password"),
        MaxMemLimited { .. } => Error::too_large("its dictionary needs too much memory: unpack it first"),
        Unsupported(cause) => Error::unsupported(cause),
        Other(cause) => Error::damaged(format!("cut short or damaged: {cause}")),
        ChecksumVerificationFailed => wrong_checksum(),
        error => Error::damaged(error.to_string()),
    }
}

struct Block {
    file: Span,
    archive: Arc<Archive>,
    pages: Arc<Pages>,
    number: usize,
    size: u64,
    spill: Mutex<Option<Spill>>,
}

impl Block {
    fn page(&self, number: u64) -> Result<Arc<Vec<u8>>> {
        let keep = |number, page: Vec<u8>| {
            let size = page.len();
            locked(&self.pages).insert((self.number, number), page, size)
        };
        let mut spill = locked(&self.spill);
        if let Some(page) = locked(&self.pages).get(&(self.number, number)) {
            return Ok(page);
        }
        if let Some(spill) = spill.as_mut().filter(|spill| number < spill.pages) {
            return Ok(keep(number, spill.read(number)?));
        }
        if spill.is_none() && number > NEAR_PAGES {
            *spill = Spill::new();
        }
        // Going twice as far each time keeps the sum of all passes near that of one.
        let near = number.saturating_sub(NEAR_PAGES)..number + number.min(NEAR_PAGES) + 1;
        let end = if spill.is_some() { 2 * number + 1 } else { near.end };
        let mut wanted = None;
        let outcome = self.unpack(0..end, |each, page| {
            if spill.as_mut().is_some_and(|spill| each == spill.pages && spill.push(&page).is_err()) {
                *spill = None;
            }
            if near.contains(&each) {
                let page = keep(each, page);
                wanted = wanted.take().or((each == number).then_some(page));
            }
        });
        wanted.ok_or_else(|| outcome.err().unwrap_or_else(wrong_checksum))
    }

    fn unpack(&self, mut numbers: Range<u64>, mut take: impl FnMut(u64, Vec<u8>)) -> Result<()> {
        let (mut reader, password) = (Cursor::buffered(&self.file, 64 << 10), Password::empty());
        let (archive, mut page) = (&*self.archive, Vec::new());
        BlockDecoder::new_with_memory_limit(1, DICTIONARY_KIB, self.number, archive, &password, &mut reader)
            .for_each_entries(&mut |_, member| loop {
                member.take(PAGE_BYTES - page.len() as u64).read_to_end(&mut page)?;
                if (page.len() as u64) < PAGE_BYTES {
                    return Ok(true);
                }
                take(numbers.start, std::mem::take(&mut page));
                numbers.start += 1;
                if numbers.is_empty() {
                    return Ok(false);
                }
            })
            .map_err(from_seven_zip)?;
        if !page.is_empty() {
            take(numbers.start, page);
        }
        Ok(())
    }
}

impl Source for Block {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        read_pages(offset, buffer, |number| self.page(number))
    }
}

/// The first pages of a large block, in a temporary file that has no name.
struct Spill {
    file: fs::File,
    pages: u64,
}

impl Spill {
    #[cfg(not(target_arch = "wasm32"))]
    fn new() -> Option<Self> {
        Some(Self { file: tempfile::tempfile().ok()?, pages: 0 })
    }

    #[cfg(target_arch = "wasm32")]
    fn new() -> Option<Self> {
        None
    }

    fn push(&mut self, page: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(page)?;
        self.pages += 1;
        Ok(())
    }

    fn read(&mut self, number: u64) -> io::Result<Vec<u8>> {
        let mut page = Vec::new();
        self.file.seek(SeekFrom::Start(number * PAGE_BYTES))?;
        (&self.file).take(PAGE_BYTES).read_to_end(&mut page)?;
        Ok(page)
    }
}
