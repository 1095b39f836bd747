//! Zip archives, as in PKWARE's APPNOTE. Members are inflated when they are read.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use greenroom_core::{Error, Reader, Result, limits, locked};
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use crate::tree::Stored;
use crate::{Source, Span};

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
const END: &[u8] = b"PK\x05\x06";
const ZIP64_LOCATOR: &[u8] = b"PK\x06\x07";
const STORED: u16 = 0;
const DEFLATED: u16 = 8;
/// No deflate stream grows by more.
const MOST_GROWTH: u64 = 1032;
/// Reads that end before this inflate only the start, so that recognising a member is cheap.
const HEAD_SIZE: u64 = 4096;

pub(crate) fn recognises(head: &[u8]) -> bool {
    head.starts_with(LOCAL_HEADER) || head.starts_with(END)
}

pub(crate) fn members(archive: &Span) -> Result<Vec<(String, Stored)>> {
    let (start, size) = find_directory(archive)?;
    let directory = archive.read(start, size)?;
    let mut directory = Reader::little(&directory).with_origin(start);
    let (recent, mut members) = (Arc::default(), Vec::new());
    while !directory.at_end() {
        if members.len() >= limits::TREE_ENTRIES {
            return Err(Error::too_large(format!("more than {} members", limits::TREE_ENTRIES)));
        }
        let (name, member) = Member::read(&mut directory, archive, &recent)?;
        let parts: Vec<_> =
            name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).collect();
        if !parts.is_empty() && parts.len() <= limits::NESTING && !name.ends_with(['/', '\\']) {
            members.push((parts.join("/"), Stored::Span(Span::new(member))));
        }
    }
    Ok(members)
}

/// The central directory's offset and size.
fn find_directory(archive: &Span) -> Result<(u64, u64)> {
    // The end record, its longest comment, and the locator before it.
    let tail_start = archive.size().saturating_sub(22 + 0xffff + 20);
    let tail = archive.read(tail_start, archive.size() - tail_start)?;
    let end = tail.windows(22).rposition(|record| record.starts_with(END));
    let end =
        end.ok_or_else(|| Error::damaged("cut short: the list of members is missing").at(archive.size()))?;
    let fields = Reader::little(&tail).with_origin(tail_start);
    if end >= 20 && tail[end - 20..].starts_with(ZIP64_LOCATOR) {
        let record = archive.read(fields.at(end - 12)?.u64()?, 56)?;
        let record = Reader::little(&record);
        return Ok((record.at(48)?.u64()?, record.at(40)?.u64()?));
    }
    if fields.at(end + 4)?.u16()? != 0 {
        return Err(Error::unsupported("an archive in several parts"));
    }
    Ok((fields.at(end + 16)?.u32()?.into(), fields.at(end + 12)?.u32()?.into()))
}

/// The members of one archive that were inflated last, newest first, by their header's offset.
type Recent = Mutex<VecDeque<(u64, Arc<Vec<u8>>)>>;

struct Member {
    archive: Span,
    header_offset: u64,
    encrypted: bool,
    method: u16,
    checksum: u32,
    packed_size: u64,
    size: u64,
    recent: Arc<Recent>,
}

impl Member {
    fn read(directory: &mut Reader<'_>, archive: &Span, recent: &Arc<Recent>) -> Result<(String, Self)> {
        let entry = directory.take(46)?;
        if !entry.rest().starts_with(DIRECTORY_ENTRY) {
            return Err(entry.damaged("not an entry of the list of members"));
        }
        let (short, long) = (|offset| entry.at(offset)?.u16(), |offset| entry.at(offset)?.u32());
        let name = name_text(directory.bytes(short(28)?.into())?);
        let mut extras = directory.take(short(30)?.into())?;
        directory.skip(short(32)?.into())?;
        let mut wide = [long(24)?, long(20)?, long(42)?].map(u64::from);
        while let (Ok(id), Ok(mut extra)) =
            (extras.u16(), extras.u16().and_then(|size| extras.take(size.into())))
        {
            const ZIP64: u16 = 1;
            for field in wide.iter_mut().filter(|field| id == ZIP64 && **field == u64::from(u32::MAX)) {
                *field = extra.u64()?;
            }
        }
        let [size, packed_size, header_offset] = wide;
        let (encrypted, method, checksum) = (short(8)? & 1 != 0, short(10)?, long(16)?);
        let most = match method {
            STORED => packed_size,
            DEFLATED => packed_size.saturating_mul(MOST_GROWTH),
            _ => u64::MAX,
        };
        if packed_size.max(header_offset) > archive.size() || size > most {
            return Err(entry.damaged(format!("{name} cannot hold the {size} bytes that it claims")));
        }
        let (archive, recent) = (archive.clone(), Arc::clone(recent));
        Ok((name, Self { archive, header_offset, encrypted, method, checksum, packed_size, size, recent }))
    }

    fn packed(&self) -> Result<Span> {
        if self.encrypted {
            return Err(Error::unsupported("a zip member with a password"));
        }
        if !matches!(self.method, STORED | DEFLATED) {
            return Err(Error::unsupported(format!("zip compression method {}", self.method)));
        }
        let header = self.archive.read(self.header_offset, 30)?;
        if !header.starts_with(LOCAL_HEADER) {
            return Err(Error::damaged("the zip member has no header").at(self.header_offset));
        }
        let mut lengths = Reader::little(&header).at(26)?;
        let start = self.header_offset + 30 + u64::from(lengths.u16()?) + u64::from(lengths.u16()?);
        self.archive.slice(start, self.packed_size)
    }

    fn verify(&self, bytes: &[u8]) -> Result<()> {
        if bytes.len() as u64 != self.size || crc32fast::hash(bytes) != self.checksum {
            return Err(Error::damaged("the zip member fails its checksum").at(self.header_offset));
        }
        Ok(())
    }

    fn inflated(&self) -> Result<Arc<Vec<u8>>> {
        let recent = || locked(&self.recent);
        let same = |(offset, bytes): &&(u64, Arc<Vec<u8>>)| {
            *offset == self.header_offset && bytes.len() as u64 == self.size
        };
        if let Some((_, bytes)) = recent().iter().find(same) {
            return Ok(Arc::clone(bytes));
        }
        let bytes = Arc::new(inflate(&self.packed()?.read_all()?, limits::file_bytes(self.size)?));
        self.verify(&bytes)?;
        let mut recent = recent();
        recent.push_front((self.header_offset, Arc::clone(&bytes)));
        let held = |recent: &VecDeque<(u64, Arc<Vec<u8>>)>| {
            recent.iter().map(|(_, bytes)| bytes.len()).sum::<usize>()
        };
        // A few are always kept: a game reads its large archives in turns.
        while recent.len() > 64 || (recent.len() > 4 && held(&recent) > limits::CACHE_BYTES) {
            recent.pop_back();
        }
        Ok(bytes)
    }
}

impl Source for Member {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let (end, whole) = (offset + buffer.len() as u64, buffer.len() as u64 == self.size);
        if self.method == STORED {
            buffer.copy_from_slice(&self.packed()?.read(offset, buffer.len() as u64)?);
            return if whole { self.verify(buffer) } else { Ok(()) };
        }
        if end <= HEAD_SIZE && !whole {
            let head = inflate(&self.packed()?.head(2 * HEAD_SIZE)?, end as usize);
            if head.len() as u64 == end {
                return head.read_at(offset, buffer);
            }
        }
        self.inflated()?.read_at(offset, buffer)
    }
}

/// As much as can be had, up to `size` bytes. The checksum tells whether it is right.
fn inflate(packed: &[u8], size: usize) -> Vec<u8> {
    use miniz_oxide::inflate::TINFLStatus::HasMoreOutput;
    match decompress_to_vec_with_limit(packed, size) {
        Ok(bytes) => bytes,
        Err(error) if error.status == HasMoreOutput => error.output,
        Err(_) => Vec::new(),
    }
}

/// UTF-8, which many writers use without saying so, or else code page 437.
fn name_text(name: &[u8]) -> String {
    const UPPER_HALF: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
        └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
    let character = |&byte: &u8| {
        byte.checked_sub(128).and_then(|upper| UPPER_HALF.chars().nth(upper.into())).unwrap_or(byte.into())
    };
    str::from_utf8(name).map_or_else(|_| name.iter().map(character).collect(), String::from)
}
