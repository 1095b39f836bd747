//! `FGDM` and `FGDC`: Shockwave's compressed movies and casts.

use std::collections::BTreeMap;

use greenroom_core::{ByteOrder, Context, Error, Reader, Result, limits};
use greenroom_files::Span;

use super::container::Packing;
use super::{ChunkEntry, ChunkId, Tag};

/// The first word of each scheme's GUID.
const ZLIB: u32 = 0xAC99_E904;
const SOUND: u32 = 0x7204_A889;
/// The chunk that holds all those which a movie needs at its start.
const BUNDLE: ChunkId = ChunkId(2);
/// Deflate cannot pack tighter than this.
const BEST_RATIO: u64 = 1032;

/// Base 128, high group first.
fn number(reader: &mut Reader<'_>) -> Result<u32> {
    let mut value = 0_u32;
    for _ in 0..5 {
        let byte = reader.u8()?;
        value = value << 7 | u32::from(byte & 0x7F);
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(reader.damaged("a number of more than five bytes"))
}

/// A size that is claimed is checked before anything is allocated.
pub(super) fn inflate(packed: &[u8], size: u32) -> Result<Vec<u8>> {
    let limit = limits::file_bytes(size.into())?;
    if u64::from(size) > packed.len() as u64 * BEST_RATIO {
        return Err(Error::too_large(format!(
            "{} packed bytes claim to hold {size} (the limit is {BEST_RATIO} times as many)",
            packed.len()
        )));
    }
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, limit).map_err(|error| {
        Error::damaged(format!("a zlib stream is broken or longer than its {size} bytes: {error}"))
    })
}

struct Sections<'a> {
    data: &'a Span,
    order: ByteOrder,
    offset: u64,
}

impl Sections<'_> {
    /// Moves past a section's tag and length, and gives the length.
    fn open(&mut self, tag: &[u8; 4]) -> Result<u64> {
        let head = self.data.read(self.offset, self.data.size().saturating_sub(self.offset).min(9))?;
        let mut head = Reader::new(&head, self.order).with_origin(self.offset);
        if Tag::read(&mut head)? != Tag(*tag) {
            return Err(head.at(0)?.damaged(format!("{} is not here", Tag(*tag))));
        }
        let length = number(&mut head)?;
        self.offset += head.position() as u64;
        Ok(length.into())
    }

    fn next(&mut self, tag: &[u8; 4]) -> Result<Vec<u8>> {
        let length = self.open(tag)?;
        self.offset += length;
        self.data.read(self.offset - length, length).within(|| Tag(*tag).to_string())
    }
}

/// Every chunk, and the unpacked bundle.
pub(super) fn read(data: &Span, order: ByteOrder) -> Result<(BTreeMap<ChunkId, ChunkEntry>, Span)> {
    let mut sections = Sections { data, order, offset: 12 };
    sections.next(b"Fver")?;
    let schemes = sections.next(b"Fcdr")?;
    let schemes =
        inflate(&schemes, (schemes.len() as u32).saturating_mul(64).min(1 << 16)).within(|| "Fcdr")?;
    let mut schemes = Reader::new(&schemes, order);
    let count = schemes.u16()?;
    let schemes = schemes.records(count.into(), 16, |guid| guid.take(16)?.u32())?;

    let map = sections.next(b"ABMP")?;
    let mut map = Reader::new(&map, order);
    let size = number(&mut map).and_then(|_scheme| number(&mut map))?;
    let map = inflate(map.rest(), size).within(|| "ABMP")?;
    let mut map = Reader::new(&map, order);
    sections.open(b"FGEI")?;
    let count = (0..3).try_fold(0, |_, _| number(&mut map))?;
    let entries = map.records(count as usize, 9, |entry| {
        let (id, offset, length, size) = (number(entry)?, number(entry)?, number(entry)?, number(entry)?);
        let packing = match schemes.get(number(entry)? as usize) {
            Some(&ZLIB) => Packing::Zlib { size },
            Some(&SOUND) => Packing::Sound,
            _ => Packing::Plain,
        };
        let offset = sections.offset + u64::from(offset);
        Ok((ChunkId(id), ChunkEntry { tag: Tag::read(entry)?, length, offset, packing }))
    })?;
    let mut entries: BTreeMap<_, _> = entries.into_iter().collect();

    let Some(ChunkEntry { length, packing: Packing::Zlib { size }, .. }) = entries.remove(&BUNDLE) else {
        return Err(Error::damaged("the map lacks the chunks that are loaded first"));
    };
    let bundle = data
        .read(sections.offset, length.into())
        .and_then(|packed| inflate(&packed, size))
        .within(|| "ILS")?;
    let mut parts = Reader::new(&bundle, order);
    while !parts.at_end() {
        let id = ChunkId(number(&mut parts)?);
        let entry = entries
            .get_mut(&id)
            .ok_or_else(|| Error::damaged(format!("ILS holds an unknown chunk {}", id.0)))?;
        (entry.offset, entry.packing) = (parts.position() as u64, Packing::Bundled);
        parts.skip(entry.length as usize).within(|| "ILS")?;
    }
    Ok((entries, bundle.into()))
}

#[cfg(test)]
mod tests {
    use greenroom_core::ErrorKind;

    use super::*;

    #[test]
    fn an_absurd_size_is_refused_by_a_stated_limit() {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(&[0; 5000], 6);
        assert_eq!(inflate(&packed, 5000).unwrap().len(), 5000);
        assert_eq!(inflate(&packed, 4999).unwrap_err().kind(), ErrorKind::Damaged);
        for claim in [1 << 20, u32::MAX] {
            assert!(inflate(&packed, claim).unwrap_err().to_string().contains("the limit is"));
        }
    }
}
