//! The gzip wrapper, which any archive member may have.

use greenroom_core::{Error, Reader, Result, Writer, limits};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

const MAGIC: [u8; 3] = [0x1f, 0x8b, 8];

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// The bytes inside a gzip wrapper, or the same bytes if they have none.
pub fn unwrap(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if recognises(&bytes) { decompress(&bytes, limits::FILE_BYTES) } else { Ok(bytes) }
}

pub(crate) fn decompress(bytes: &[u8], limit: usize) -> Result<Vec<u8>> {
    let mut reader = Reader::little(bytes);
    if reader.array()? != MAGIC {
        return Err(Error::damaged("a gzip stream has no signature"));
    }
    let flags = reader.u8()?;
    reader.skip(6)?;
    if flags & 4 != 0 {
        let extra = reader.u16()?;
        reader.skip(extra.into())?;
    }
    for _name_or_comment in [8, 16].into_iter().filter(|flag| flags & flag != 0) {
        reader.zero_terminated()?;
    }
    reader.skip(usize::from(flags & 2))?;
    let plain = decompress_to_vec_with_limit(reader.rest(), limit).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Error::damaged(format!("a gzip stream holds more than {limit} bytes")),
        _ => Error::damaged("a gzip stream is broken or cut short"),
    })?;
    // Padding may follow the trailer.
    let checksum = crc32fast::hash(&plain).to_le_bytes();
    if !reader.rest().windows(4).rev().any(|window| window == checksum) {
        return Err(Error::damaged("a gzip stream fails its checksum"));
    }
    Ok(plain)
}

/// `level` runs from 0, stored, to 9.
pub(crate) fn compress(plain: &[u8], level: u8) -> Vec<u8> {
    wrap(plain, &miniz_oxide::deflate::compress_to_vec(plain, level))
}

pub(super) fn wrap(plain: &[u8], deflated: &[u8]) -> Vec<u8> {
    let mut writer = Writer::little();
    writer.bytes(&MAGIC).zeros(6).u8(255).bytes(deflated).u32(crc32fast::hash(plain)).u32(plain.len() as u32);
    writer.finish()
}
