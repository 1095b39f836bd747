//! `MCsL`: a movie's cast libraries.

use greenroom_core::{Reader, Result};

use super::ChunkId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Library {
    pub name: Vec<u8>,
    /// On the author's machine; empty if the library is inside the movie.
    pub path: Vec<u8>,
    pub first_member: u16,
    /// What owns its chunks.
    pub(super) owner: ChunkId,
}

/// The list that ends several kinds of chunk. Its offset comes first in them.
pub(super) fn items<'a>(chunk: &Reader<'a>) -> Result<Vec<&'a [u8]>> {
    let mut list = chunk.at(chunk.at(0)?.u32()? as usize)?;
    let count = usize::from(list.u16()?);
    let offsets = list.records(count + 1, 4, Reader::u32)?;
    let item = |ends: &[u32]| list.rest().get(ends[0] as usize..ends[1] as usize).unwrap_or_default();
    Ok(offsets.windows(2).map(item).collect())
}

pub(super) fn string(item: &[u8]) -> Vec<u8> {
    Reader::big(item).pascal().unwrap_or_default().to_vec()
}

/// `ccl `: the libraries in which a cast's members name others. Each is a number, then the path of its file.
pub(super) fn named_libraries(reader: Reader<'_>) -> Result<Vec<u16>> {
    items(&reader)?.into_iter().map(|item| Reader::big(item).u16()).collect()
}

impl Library {
    /// Of a movie of version 4, or of a cast file.
    pub(super) fn only(first_member: u16) -> Self {
        Self { name: b"Internal".into(), path: Vec::new(), first_member, owner: ChunkId::MOVIE }
    }

    pub(super) fn read_all(reader: Reader<'_>) -> Result<Vec<Self>> {
        let (count, items_each) = (reader.at(6)?.u16()?, usize::from(reader.at(8)?.u16()?));
        if items_each < 4 {
            return Err(reader.damaged(format!("cast libraries of {items_each} items")));
        }
        let library = |items: &[&[u8]]| {
            let range = Reader::big(items[3]);
            let (first_member, owner) = (range.at(0)?.u16()?.max(1), ChunkId(range.at(4)?.u32()?));
            Ok(Self { name: string(items[0]), path: string(items[1]), first_member, owner })
        };
        let items = items(&reader)?;
        items.get(1..).unwrap_or_default().chunks_exact(items_each).take(count.into()).map(library).collect()
    }
}
