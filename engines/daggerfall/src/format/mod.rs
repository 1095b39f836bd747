//! The game's files as plain structs, and back. All is little-endian.

pub mod arch3d;
pub mod bsa;
pub mod climate;
pub mod implode;
pub mod json;
pub mod maps;
pub mod packed;
pub mod palette;
pub mod rdb;
pub mod sound;
pub mod text;
pub mod texture;

use std::fmt;

use greenroom_core::{Error, Reader, Result};

/// A record of ARCH3D.BSA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub u32);

impl fmt::Display for MeshId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A record of a TEXTURE archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PictureId {
    pub archive: u16,
    pub record: u8,
}

impl PictureId {
    pub const fn new(archive: u16, record: u8) -> Self {
        Self { archive, record }
    }

    fn unpack(word: u16) -> Self {
        Self::new(word >> 7, (word & 0x7f) as u8)
    }

    fn pack(self) -> Result<u16> {
        if self.archive > 511 || self.record > 127 {
            return Err(Error::too_large(format!("{self} has no 16-bit form")));
        }
        Ok(self.archive << 7 | u16::from(self.record))
    }
}

impl fmt::Display for PictureId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TEXTURE.{:03}_{}", self.archive, self.record)
    }
}

/// A field of fixed width, which need not hold a terminator.
fn name(reader: &mut Reader, width: usize) -> Result<String> {
    Ok(reader.padded(width)?.iter().map(|&byte| char::from(byte)).collect())
}

fn name_bytes(name: &str, width: usize) -> Result<Vec<u8>> {
    let bytes: Option<Vec<u8>> = name.chars().map(|letter| u8::try_from(letter).ok()).collect();
    let mut bytes = (bytes.filter(|bytes| bytes.len() <= width))
        .ok_or_else(|| Error::invalid(format!("{name:?} does not fit a field of {width} bytes")))?;
    bytes.resize(width, 0);
    Ok(bytes)
}

fn triple(reader: &mut Reader) -> Result<[i32; 3]> {
    Ok([reader.i32()?, reader.i32()?, reader.i32()?])
}

/// A count or an offset, in the width that its field has.
fn narrow<T: TryFrom<usize>>(value: usize, what: &str) -> Result<T> {
    T::try_from(value).map_err(|_| Error::too_large(format!("{what} of {value} does not fit its field")))
}
