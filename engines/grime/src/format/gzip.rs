//! The gzip wrapper, which any archive member may have.

use std::io::Read;

use flate2::bufread::GzDecoder;
use greenroom_core::{Error, Result, Writer, limits};

const MAGIC: [u8; 3] = [0x1f, 0x8b, 8];

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// The bytes inside a gzip wrapper, or the same bytes if they have none.
pub fn unwrap(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if recognises(&bytes) { decompress(&bytes, limits::FILE_BYTES) } else { Ok(bytes) }
}

pub(crate) fn decompress(bytes: &[u8], limit: usize) -> Result<Vec<u8>> {
    let mut plain = Vec::new();
    GzDecoder::new(bytes)
        .take(limit as u64 + 1)
        .read_to_end(&mut plain)
        .map_err(|error| Error::damaged(format!("a gzip stream is broken or cut short: {error}")))?;
    if plain.len() > limit {
        return Err(Error::damaged(format!("a gzip stream holds more than {limit} bytes")));
    }
    Ok(plain)
}

/// `level` runs from 0, stored, to 9.
pub(crate) fn compress(plain: &[u8], level: u8) -> Vec<u8> {
    wrap(plain, &miniz_oxide::deflate::compress_to_vec(plain, level))
}

/// Patches bring a deflated stream of their own.
pub(super) fn wrap(plain: &[u8], deflated: &[u8]) -> Vec<u8> {
    let mut writer = Writer::little();
    writer.bytes(&MAGIC).zeros(6).u8(255).bytes(deflated).u32(crc32fast::hash(plain)).u32(plain.len() as u32);
    writer.finish()
}
