//! CLIMATE.PAK: a map of the world, run-length coded by rows.

use greenroom_core::{Error, Reader, Result, Writer};
use greenroom_gfx::{Point, Surface};

pub const WIDTH: usize = 1001;
pub const HEIGHT: usize = 500;

/// From 223, ocean, to 232, haunted woodland.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Climate(pub u8);

impl Climate {
    pub const WOODLAND: Self = Self(231);

    /// The map has one column more than the world, at its western edge.
    pub fn at(map: &Surface<u8>, longitude: u32, latitude: u16) -> Option<Self> {
        map.get(Point::new((longitude / 128) as i32 + 1, 499 - i32::from(latitude / 128))).map(Self)
    }
}

pub fn read(bytes: &[u8]) -> Result<Surface<u8>> {
    let (mut offsets, mut pixels) = (Reader::little(bytes), Vec::new());
    for row in 1..=HEIGHT {
        let offset = offsets.u32()?;
        let mut runs = offsets.at(offset as usize)?;
        while pixels.len() < row * WIDTH {
            let (count, value) = (usize::from(runs.u16()?), runs.u8()?);
            pixels.resize((pixels.len() + count).min(row * WIDTH), value);
        }
    }
    Surface::from_pixels(WIDTH, HEIGHT, pixels)
}

pub fn write(map: &Surface<u8>) -> Result<Vec<u8>> {
    if (map.width(), map.height()) != (WIDTH, HEIGHT) {
        return Err(Error::invalid("a climate map is 1001 by 500 pixels"));
    }
    let mut file = Writer::little();
    file.zeros(4 * HEIGHT);
    for y in 0..HEIGHT {
        let offset = file.position() as u32;
        file.patch(4 * y, |at| at.u32(offset));
        for run in map.row(y).chunk_by(|a, b| a == b) {
            file.u16(run.len() as u16).u8(run[0]);
        }
    }
    Ok(file.finish())
}
