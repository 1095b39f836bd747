use greenroom_core::{ByteOrder, Result, Writer, limits};

use crate::ChunkId;

/// The file itself, `imap`, `mmap` and `KEY*` come first.
const FIRST_ID: usize = 4;
const IMAP_OFFSET: usize = 12;
const MMAP_OFFSET: usize = 44;

pub struct ContainerWriter {
    order: ByteOrder,
    /// Each with its owner.
    chunks: Vec<(Option<ChunkId>, [u8; 4], Vec<u8>)>,
}

impl Default for ContainerWriter {
    fn default() -> Self {
        Self::new(ByteOrder::Big)
    }
}

impl ContainerWriter {
    pub fn new(order: ByteOrder) -> Self {
        Self { order, chunks: Vec::new() }
    }

    pub fn add(&mut self, owner: Option<ChunkId>, tag: &[u8; 4], contents: Vec<u8>) -> ChunkId {
        // This id stands for the movie, so no member may have it.
        if FIRST_ID + self.chunks.len() == ChunkId::MOVIE.0 as usize {
            self.chunks.push((None, *b"junk", Vec::new()));
        }
        self.chunks.push((owner, *tag, contents));
        ChunkId((FIRST_ID + self.chunks.len() - 1) as u32)
    }

    /// In the order of owners and tags.
    fn keys(&self) -> Vec<u8> {
        let chunks = self.chunks.iter().zip(FIRST_ID as u32..);
        let mut keys: Vec<_> =
            chunks.filter_map(|((owner, tag, _), id)| Some(((*owner)?, *tag, id))).collect();
        keys.sort();
        let mut chunk = Writer::new(self.order);
        chunk.u16(12).u16(12).u32(keys.len() as u32).u32(keys.len() as u32);
        for (owner, tag, id) in keys {
            chunk.u32(id).u32(owner.0).u32(u32::from_be_bytes(tag));
        }
        chunk.finish()
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        let count = FIRST_ID + self.chunks.len();
        let mut imap = Writer::new(self.order);
        imap.u32(1).u32(MMAP_OFFSET as u32).pad_to(MMAP_OFFSET - IMAP_OFFSET - 8);
        let leading =
            [(*b"imap", imap.finish()), (*b"mmap", vec![0; 24 + 20 * count]), (*b"KEY*", self.keys())];

        let mut file = Writer::new(self.order);
        file.u32(u32::from_be_bytes(*b"RIFX")).u32(0).u32(u32::from_be_bytes(*b"MV93"));
        let mut entries = Vec::new();
        for (tag, contents) in
            leading.into_iter().chain(self.chunks.into_iter().map(|(_, tag, bytes)| (tag, bytes)))
        {
            entries.push((tag, contents.len() as u32, file.position() as u32));
            file.u32(u32::from_be_bytes(tag)).u32(contents.len() as u32).bytes(&contents).align(2);
        }
        let length = limits::file_bytes(file.position() as u64)? as u32 - 8;
        file.patch(4, |at| at.u32(length)).patch(MMAP_OFFSET + 8, |map| {
            map.u16(24).u16(20).u32(count as u32).u32(count as u32).i32(-1).i32(-1).i32(-1);
            for (tag, length, offset) in [(*b"RIFX", length, 0)].into_iter().chain(entries) {
                map.u32(u32::from_be_bytes(tag)).u32(length).u32(offset).zeros(8);
            }
            map
        });
        Ok(file.finish())
    }
}
