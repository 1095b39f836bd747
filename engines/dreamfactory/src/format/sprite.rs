//! The pictures of props, actors and puppets (SPRI).

use greenroom_core::{Result, Writer};
use greenroom_gfx::{Point, Surface};

use super::fields::{Fields, Layout};
use super::picture::{blank, read_table};
use super::{Container, Slot};

const AS_ABOVE: u8 = 0;
const CLEAR: u8 = 1;
const FILL: u8 = 2;
const LITERAL: u8 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sprite {
    pub pixels: Surface<Option<u8>>,
    /// `0xRRGGBB` for each index.
    pub table: [u32; 256],
    pub hot_spot: Point,
}

impl Sprite {
    pub fn read(file: &Container, slot: Slot) -> Result<Self> {
        file.parse(slot, b"SPRI", |fields| {
            let (mut surface, mut rows) = (blank(fields, 0x1a, None)?, fields.at(0x424)?);
            let (width, height) = (surface.width(), surface.height());
            let pixels = surface.pixels_mut();
            for y in 0..height {
                let length = rows.u16()?;
                let (mut runs, mut at) = (rows.take(length.into())?, y * width);
                while !runs.at_end() {
                    let code = runs.u8()?;
                    let end = at + usize::from(code >> 2);
                    if end > (y + 1) * width {
                        return Err(runs.damaged("a run passes the end of its row"));
                    }
                    match code & 3 {
                        AS_ABOVE if y > 0 => pixels.copy_within(at - width..end - width, at),
                        FILL => pixels[at..end].fill(Some(runs.u8()?)),
                        LITERAL => {
                            let indices = runs.bytes(end - at)?;
                            pixels[at..end]
                                .iter_mut()
                                .zip(indices)
                                .for_each(|(pixel, &index)| *pixel = Some(index));
                        }
                        _ => {}
                    }
                    at = end;
                }
            }
            Ok(Self { pixels: surface, table: read_table(fields, 0x24)?, hot_spot: fields.point(0x20)? })
        })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut rows = Writer::little();
        for y in 0..self.pixels.height() {
            let mut runs = Vec::new();
            let stretches = self.pixels.row(y).chunk_by(|left, right| left.is_some() == right.is_some());
            for run in stretches.flat_map(|stretch| stretch.chunks(63)) {
                let count = (run.len() as u8) << 2;
                match run[0] {
                    None => runs.push(count | CLEAR),
                    Some(index) if run.iter().all(|&pixel| pixel == run[0]) => {
                        runs.extend([count | FILL, index])
                    }
                    Some(_) => runs.extend([count | LITERAL].iter().chain(run.iter().flatten())),
                }
            }
            rows.u16(runs.len() as u16).bytes(&runs);
        }
        Layout::new(b"SPRI")
            .point(0x1a, Point::new(self.pixels.width() as i32, self.pixels.height() as i32))
            .point(0x20, self.hot_spot)
            .bytes(0x24, self.table.map(u32::to_le_bytes).as_flattened())
            .bytes(0x424, &rows.finish())
            .finish()
    }
}
