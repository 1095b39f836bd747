//! The pixels of one cell: blocks of four coded lines, each a difference from the line above or from the last frame.

use greenroom_core::{Reader, Result};
use greenroom_gfx::Surface;

use super::tables::Table;

const SEVEN_BITS: u64 = 0x7F7F_7F7F_7F7F_7F7F;

/// In pixels. A plane's row 0 is the grey that its first true row is predicted from.
#[derive(Clone, Copy)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// A cell whose blocks are `WIDTH` pixels wide, and whose every coded line stands for `ROWS` rows.
pub struct Cell<'a, const WIDTH: usize, const ROWS: usize> {
    pub plane: &'a mut Surface<u8>,
    pub area: Area,
    /// Whether it already holds its prediction from the last frame.
    pub is_predicted: bool,
}

/// Each even pixel takes the place of the odd one after it.
fn doubled(pixels: u64) -> u64 {
    (pixels & 0x00FF_00FF_00FF_00FF) * 0x101
}

impl<const WIDTH: usize, const ROWS: usize> Cell<'_, WIDTH, ROWS> {
    #[inline]
    fn get(&self, x: usize, y: usize) -> u64 {
        let mut pixels = [0; 8];
        pixels[..WIDTH].copy_from_slice(&self.plane.row(y)[x..][..WIDTH]);
        u64::from_le_bytes(pixels)
    }

    #[inline]
    fn set(&mut self, x: usize, y: usize, pixels: u64) {
        self.plane.row_mut(y)[x..][..WIDTH].copy_from_slice(&(pixels & SEVEN_BITS).to_le_bytes()[..WIDTH]);
    }

    /// One coded line. With no differences it repeats what it is predicted from.
    #[inline]
    fn line(&mut self, x: usize, y: usize, differences: Option<[u8; 4]>) {
        let [a, b, c, d] = differences.unwrap_or_default();
        let spread = if WIDTH == 8 { [a, a, b, b, c, c, d, d] } else { [a, b, c, d, 0, 0, 0, 0] };
        let change = u64::from_le_bytes(spread) & SEVEN_BITS;
        if self.is_predicted {
            return (y..y + ROWS).for_each(|y| self.set(x, y, self.get(x, y) + change));
        }
        let above = self.get(x, y - 1);
        let base = if WIDTH == 8 && y == self.area.y { doubled(above) } else { above };
        let pixels = (base + change) & SEVEN_BITS;
        self.set(x, y + ROWS - 1, pixels);
        if ROWS == 2 {
            self.set(x, y, if y == 1 && differences.is_some() { pixels } else { (above + pixels) >> 1 });
        }
    }

    fn repeat(&mut self, x: usize, y: usize, lines: std::ops::Range<usize>) {
        if !self.is_predicted {
            lines.for_each(|line| self.line(x, y + line * ROWS, None));
        }
    }

    /// `tables` are those of the even and the odd lines.
    pub fn decode(mut self, tables: [&Table; 2], bytes: &mut Reader<'_>) -> Result<()> {
        let Area { x: left, y: top, width, height } = self.area;
        if width % WIDTH != 0 || height % (4 * ROWS) != 0 {
            return Err(bytes.damaged("a cell that its blocks do not fill"));
        }
        // The blocks to come that have no differences, and whether they are not even predicted.
        let (mut blank, mut are_left_alone) = (0, false);
        for y in (top..top + height).step_by(4 * ROWS) {
            for x in (left..left + width).step_by(WIDTH) {
                if blank > 0 {
                    blank -= 1;
                    self.repeat(x, y, if are_left_alone && WIDTH == 4 { 4..4 } else { 0..4 });
                    continue;
                }
                let mut line = 0;
                while line < 4 {
                    let code = bytes.u8()?;
                    let (first, end) = match code {
                        ..=0xF7 => {
                            self.line(x, y + line * ROWS, Some(tables[line % 2].line(code, bytes)?));
                            line += 1;
                            continue;
                        }
                        0xF9 | 0xFA if line == 0 => {
                            (blank, are_left_alone) = (0xFA - code, true);
                            (4, 4)
                        }
                        0xFB => {
                            let run = bytes.u8()?;
                            (blank, are_left_alone) = ((run & 0x1F).saturating_sub(1), run & 0x20 != 0);
                            (if are_left_alone && WIDTH == 4 { 4 } else { line }, 4)
                        }
                        0xFC | 0xFD => {
                            (blank, are_left_alone) = (0xFD - code, false);
                            (line, 4)
                        }
                        0xFE if line < 3 => (line, 3),
                        0xFF if line < 2 => (line, 2),
                        _ => {
                            return Err(
                                bytes.damaged(format!("the code {code:#x} in line {line} of a block"))
                            );
                        }
                    };
                    self.repeat(x, y, first..end);
                    line = end;
                }
            }
        }
        Ok(())
    }
}
