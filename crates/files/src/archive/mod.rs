//! Zip and 7z archives. A member is unpacked a page at a time, when it is read.

mod seven_zip;
mod zip;

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use greenroom_core::{Cache, Context, Error, Result, limits};

use crate::disc::mount::is_paper;
use crate::tree::Stored;
use crate::{File, Source, Span, Tree};

const PAGE_BYTES: u64 = 1 << 20;

/// The pages of one archive that were unpacked last, by stream and number.
type Pages = Mutex<Cache<(usize, u64), Vec<u8>>>;

/// `None`: the file is no archive. One that holds only another archive, and papers, gives that one's files.
pub(crate) fn open(file: &Span) -> Result<Option<Tree>> {
    let Some(mut tree) = open_one(file)? else { return Ok(None) };
    for _ in 0..limits::ARCHIVE_NESTING {
        let Some(inner) = lone_archive(&tree) else { break };
        let Some(files) = open_one(&inner.data).in_file(&inner.path)? else { break };
        tree = files;
    }
    Ok(Some(tree))
}

fn open_one(file: &Span) -> Result<Option<Tree>> {
    let head = file.head(6)?;
    let (kind, members) = match head.as_slice() {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => ("zip", zip::members(file)),
        [b'M', b'Z', ..] if zip::ends(file)? => ("zip", zip::members(file)),
        b"7z\xbc\xaf\x27\x1c" => ("7z", seven_zip::members(file)),
        b"Rar!\x1a\x07" => return Err(Error::unsupported("a RAR archive: unpack it first")),
        _ => return Ok(None),
    };
    members.and_then(tree_of).within(|| kind).map(Some)
}

fn lone_archive(tree: &Tree) -> Option<&File> {
    let mut paths = tree.paths().filter(|path| !is_paper(path));
    let path = paths.next().filter(|_| paths.next().is_none())?;
    let is_archive = [".zip", ".7z", ".rar"].iter().any(|ending| path.to_ascii_lowercase().ends_with(ending));
    tree.get(path).filter(|_| is_archive)
}

fn tree_of(members: Vec<(String, Span)>) -> Result<Tree> {
    if members.len() > limits::TREE_ENTRIES {
        return Err(Error::too_large(format!("more than {} members", limits::TREE_ENTRIES)));
    }
    let mut files = Vec::new();
    for (name, data) in members {
        let parts: Vec<_> =
            name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).collect();
        if parts.len() > limits::NESTING {
            return Err(Error::too_large(format!(
                "a member lies more than {} folders deep",
                limits::NESTING
            )));
        }
        if !parts.is_empty() && !name.ends_with(['/', '\\']) {
            files.push((parts.join("/"), Stored::Span(data)));
        }
    }
    Ok(Tree::from_stored(files))
}

fn new_pages() -> Arc<Pages> {
    Arc::new(Mutex::new(Cache::new(limits::CACHE_BYTES)))
}

/// Fills `buffer` from the pages that it covers.
fn read_pages(
    mut offset: u64,
    mut buffer: &mut [u8],
    page: impl Fn(u64) -> Result<Arc<Vec<u8>>>,
) -> Result<()> {
    while !buffer.is_empty() {
        let within = (offset % PAGE_BYTES) as usize;
        let (part, rest) = buffer.split_at_mut(buffer.len().min(PAGE_BYTES as usize - within));
        let page = page(offset / PAGE_BYTES)?;
        part.copy_from_slice(page.get(within..within + part.len()).ok_or_else(wrong_checksum)?);
        (offset, buffer) = (offset + part.len() as u64, rest);
    }
    Ok(())
}

fn wrong_checksum() -> Error {
    Error::damaged("the archive's member fails its checksum")
}

/// Reads from a member, and compares it with its checksum if that is all of it.
fn read_checked(member: &Span, checksum: Option<u32>, offset: u64, buffer: &mut [u8]) -> Result<()> {
    member.read_into(offset, buffer)?;
    let is_whole = buffer.len() as u64 == member.size();
    match checksum {
        Some(checksum) if is_whole && crc32fast::hash(buffer) != checksum => Err(wrong_checksum()),
        _ => Ok(()),
    }
}

struct Checked(Span, Option<u32>);

impl Source for Checked {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        read_checked(&self.0, self.1, offset, buffer)
    }
}

/// A span as the archive crates want it.
struct Cursor {
    span: Span,
    position: u64,
}

impl Cursor {
    fn buffered(span: &Span, capacity: usize) -> BufReader<Self> {
        BufReader::with_capacity(capacity, Self { span: span.clone(), position: 0 })
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.span.size().saturating_sub(self.position).min(buffer.len() as u64);
        if count > 0 {
            self.span.read_into(self.position, &mut buffer[..count as usize]).map_err(io::Error::other)?;
            self.position += count;
        }
        Ok(count as usize)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.span.size().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// The archive crates report damage as an error of input, as they do what [`Cursor`] gave them.
fn from_io(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::damaged("cut short"),
        _ => Error::damaged(error.to_string()),
    })
}
