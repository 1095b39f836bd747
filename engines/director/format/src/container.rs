//! `RIFX` and `XFIR`: chunks by id, and which chunk owns which.

use std::collections::BTreeMap;
use std::fmt;

use greenroom_core::{ByteOrder, Context, Error, Reader, Result};
use greenroom_files::Span;

use super::afterburner;

/// A chunk's kind, in reading order whatever the file's byte order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tag(pub [u8; 4]);

impl Tag {
    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        Ok(Self(reader.u32()?.to_be_bytes()))
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.escape_ascii())
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChunkId(pub u32);

impl ChunkId {
    /// The owner of the chunks that belong to the movie as a whole.
    pub const MOVIE: Self = Self(1024);
}

/// A chunk's contents, without its header.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    origin: u64,
}

impl Chunk {
    /// Contents are big-endian in files of either order.
    pub fn reader(&self) -> Reader<'_> {
        Reader::big(&self.bytes).with_origin(self.origin)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ChunkEntry {
    pub tag: Tag,
    pub length: u32,
    /// Of the contents.
    pub(super) offset: u64,
    pub(super) packing: Packing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Packing {
    Plain,
    /// It lies in the bundle that a Shockwave file loads first.
    Bundled,
    Zlib {
        size: u32,
    },
    /// The samples are MP3.
    Sound,
}

pub(super) const HEADER: u64 = 8;

#[derive(Clone, Debug)]
pub struct Container {
    data: Span,
    bundle: Span,
    order: ByteOrder,
    form: Tag,
    entries: BTreeMap<ChunkId, ChunkEntry>,
    children: BTreeMap<(ChunkId, Tag), ChunkId>,
}

impl Container {
    /// The byte order and the form (`MV93`, `FGDM`...) that a file's first 12 bytes declare.
    pub fn recognise(head: &[u8]) -> Option<(ByteOrder, Tag)> {
        let order = match head.get(..4)? {
            b"RIFX" => ByteOrder::Big,
            b"XFIR" => ByteOrder::Little,
            _ => return None,
        };
        Some((order, Tag::read(&mut Reader::new(head.get(8..)?, order)).ok()?))
    }

    pub fn open(data: &Span) -> Result<Self> {
        let head = data.head(28)?;
        let Some((order, form)) = Self::recognise(&head) else {
            return Err(match head.as_slice() {
                [] => Error::damaged("the file is empty"),
                [b'R', b'I', b'F', b'X', ..] | [b'X', b'F', b'I', b'R', ..] => Error::damaged("cut short"),
                _ => Error::unsupported("not a Director movie"),
            });
        };
        let (entries, children) = Default::default();
        let mut container =
            Self { data: data.clone(), bundle: Vec::new().into(), order, form, entries, children };
        if matches!(&form.0, b"FGDM" | b"FGDC") {
            (container.entries, container.bundle) = afterburner::read(data, order)?;
        } else {
            container.read_map(&head).within(|| "chunk map")?;
        }
        container.read_keys().within(|| "KEY*")?;
        Ok(container)
    }

    fn read_map(&mut self, head: &[u8]) -> Result<()> {
        let mut head = Reader::new(head, self.order).at(12)?;
        if Tag::read(&mut head)? != Tag(*b"imap") {
            return Err(head.damaged("there is no imap chunk"));
        }
        let imap_length = u64::from(head.u32()?);
        let stated = u64::from(head.at(24)?.u32()?);
        // A movie inside a projector counts its offsets from the start of the executable. Its map
        // follows imap directly, which gives the difference.
        let is_map = |offset| {
            let tag = self.data.read(offset, 4).and_then(|tag| Tag::read(&mut Reader::new(&tag, self.order)));
            tag == Ok(Tag(*b"mmap"))
        };
        let offset = [stated, 12 + HEADER + imap_length].into_iter().find(|&offset| is_map(offset));
        let offset = offset.ok_or_else(|| {
            let cause = if stated >= self.data.size() { "cut short before mmap" } else { "mmap is not here" };
            Error::damaged(cause).at(stated)
        })?;
        let base = stated.saturating_sub(offset);

        let header = self.data.read(offset + HEADER, 12)?;
        let mut header = Reader::new(&header, self.order).with_origin(offset + HEADER);
        let (header_size, entry_size) = (u64::from(header.u16()?), usize::from(header.u16()?));
        let count = header.at(8)?.u32()?;
        if entry_size < 12 {
            return Err(header.damaged(format!("entries of {entry_size} bytes")));
        }
        let table = self.data.read(offset + HEADER + header_size, u64::from(count) * entry_size as u64)?;
        for (id, entry) in (0..).zip(table.chunks_exact(entry_size)) {
            let mut entry = Reader::new(entry, self.order);
            let (tag, length, offset) = (Tag::read(&mut entry)?, entry.u32()?, u64::from(entry.u32()?));
            if !matches!(&tag.0, b"free" | b"junk" | b"RIFX" | [0, 0, 0, 0]) {
                let offset = offset.saturating_sub(base) + HEADER;
                self.entries.insert(ChunkId(id), ChunkEntry { tag, length, offset, packing: Packing::Plain });
            }
        }
        Ok(())
    }

    fn read_keys(&mut self) -> Result<()> {
        let Some(id) = self.first(b"KEY*") else { return Ok(()) };
        let chunk = self.read(id)?;
        let reader = chunk.reader().with_order(self.order);
        let count = reader.at(8)?.u32()? as usize;
        let keys = reader.at(12)?.records(count, 12, |key| {
            let child = ChunkId(key.u32()?);
            Ok(((ChunkId(key.u32()?), Tag::read(key)?), child))
        })?;
        let is_live = |tag, child| self.entries.get(&child).is_some_and(|entry| entry.tag == tag);
        self.children = keys.into_iter().filter(|&((_, tag), child)| is_live(tag, child)).collect();
        Ok(())
    }

    pub fn order(&self) -> ByteOrder {
        self.order
    }

    pub fn form(&self) -> Tag {
        self.form
    }

    /// Whether it holds nothing once it is unpacked.
    pub fn is_empty(&self, id: ChunkId) -> bool {
        self.entry(id).is_none_or(|entry| entry.length == 0 || entry.packing == Packing::Zlib { size: 0 })
    }

    pub fn entries(&self) -> impl Iterator<Item = (ChunkId, ChunkEntry)> {
        self.entries.iter().map(|(&id, &entry)| (id, entry))
    }

    pub fn entry(&self, id: ChunkId) -> Option<ChunkEntry> {
        self.entries.get(&id).copied()
    }

    pub fn child(&self, owner: ChunkId, tag: &[u8; 4]) -> Option<ChunkId> {
        self.children.get(&(owner, Tag(*tag))).copied()
    }

    /// The movie's own chunk of this kind, or else the first.
    pub fn first(&self, tag: &[u8; 4]) -> Option<ChunkId> {
        let any = || self.entries().find(|(_, entry)| entry.tag.0 == *tag).map(|(id, _)| id);
        self.child(ChunkId::MOVIE, tag).or_else(any)
    }

    /// Fails if a chunk lies beyond the end of the file.
    pub fn check_whole(&self) -> Result<()> {
        self.entries.values().try_for_each(|&entry| self.contents(entry).map(drop))
    }

    /// The map's length wins over the chunk's own. Real files can lack their last byte.
    fn contents(&self, entry: ChunkEntry) -> Result<Span> {
        let (start, length) = (entry.offset, u64::from(entry.length));
        if length == 0 {
            return self.data.slice(0, 0);
        }
        if entry.packing == Packing::Bundled {
            return self.bundle.slice(start, length);
        }
        let lacking = u64::from(start + length == self.data.size() + 1);
        self.data.slice(start, length - lacking).within(|| entry.tag.to_string())
    }

    pub fn read(&self, id: ChunkId) -> Result<Chunk> {
        let entry = self.entry(id).ok_or_else(|| Error::damaged(format!("there is no chunk {}", id.0)))?;
        let mut bytes = self.contents(entry)?.read_all()?;
        bytes.resize(entry.length as usize, 0);
        if let (Packing::Zlib { size }, false) = (entry.packing, bytes.is_empty()) {
            bytes = afterburner::inflate(&bytes, size)
                .map_err(|error| error.at(entry.offset))
                .within(|| entry.tag.to_string())?;
        }
        Ok(Chunk { bytes, origin: if entry.packing == Packing::Plain { entry.offset } else { 0 } })
    }

    /// Reads a chunk and names it in any error.
    pub fn parse<T>(&self, id: ChunkId, parse: impl FnOnce(Reader<'_>) -> Result<T>) -> Result<T> {
        let chunk = self.read(id)?;
        parse(chunk.reader()).within(|| self.entries[&id].tag.to_string())
    }
}
