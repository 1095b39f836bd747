//! The pictures of the DreamFactory demo, ray-traced when this crate is built.

pub mod plan;

use greenroom_core::{ByteOrder, Error, Reader, Result};

const ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/pictures.bin"));

pub struct Traced {
    pub width: usize,
    pub height: usize,
    /// The pixel that the camera is aimed at.
    pub centre: [i32; 2],
    /// `0xRRGGBB` for each index.
    pub palette: [u32; 256],
    pub indices: Vec<u8>,
    /// Into [`plan::distances`]; empty for a sprite.
    pub levels: Vec<u8>,
}

pub fn picture(name: &str) -> Result<Traced> {
    let mut archive = Reader::new(ARCHIVE, ByteOrder::Little);
    while !archive.at_end() {
        let (own, length) = (archive.pascal()?, archive.u32()?);
        let packed = archive.bytes(length as usize)?;
        if own == name.as_bytes() {
            let bytes = miniz_oxide::inflate::decompress_to_vec(packed)
                .map_err(|error| Error::damaged(error.to_string()))?;
            return read(Reader::new(&bytes, ByteOrder::Little));
        }
    }
    Err(Error::missing(format!("no picture named {name} was traced")))
}

fn read(mut record: Reader) -> Result<Traced> {
    let (width, height, centre) =
        (record.u32()? as usize, record.u32()? as usize, [record.i32()?, record.i32()?]);
    let colours = record.records(256, 4, Reader::u32)?;
    let (palette, indices) =
        (std::array::from_fn(|index| colours[index]), record.bytes(width * height)?.into());
    Ok(Traced { width, height, centre, palette, indices, levels: record.rest().into() })
}
