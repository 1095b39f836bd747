//! A character's outline: a stream of nibbles that moves a pen over a grid of the stems' edges, or a list
//! of other outlines.

use greenroom_core::{Error, Reader, Result};
use greenroom_gfx::path::Path;

use super::u24;

#[derive(Clone, Copy)]
pub struct Placing {
    pub scale: [f32; 2],
    pub shift: [f32; 2],
}

impl Placing {
    fn of(self, point: [i32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| point[axis] as f32 * self.scale[axis] + self.shift[axis])
    }
}

struct Nibbles<'a> {
    bytes: &'a [u8],
    next: usize,
}

impl Nibbles<'_> {
    fn take(&mut self, count: usize) -> Result<i32> {
        (0..count).try_fold(0, |value, _| {
            let byte =
                self.bytes.get(self.next / 2).ok_or_else(|| Error::damaged("an outline is cut short"))?;
            self.next += 1;
            Ok(value << 4 | i32::from(if self.next % 2 == 1 { byte >> 4 } else { byte & 15 }))
        })
    }

    fn signed(&mut self, count: usize) -> Result<i32> {
        let spare = 32 - 4 * count;
        self.take(count).map(|value| value << spare >> spare)
    }

    /// Twelve bits. A value that a byte could have held is instead the top of a longer one.
    fn long(&mut self) -> Result<i32> {
        match self.signed(3)? {
            top @ -128..128 => Ok(top << 8 | self.take(2)?),
            value => Ok(value),
        }
    }

    /// The edges on each axis, ascending, each as its distance from the last.
    fn grid(&mut self, flags: i32) -> Result<[Vec<i32>; 2]> {
        let counts = match flags & 3 {
            0 => [0, 0],
            1 => self.take(2).map(|both| [both & 15, both >> 4])?,
            _ => [self.take(2)?, self.take(2)?],
        };
        let (mut grid, mut widths) = ([Vec::new(), Vec::new()], 0);
        for (axis, edges) in grid.iter_mut().enumerate() {
            for index in 0..counts[axis] {
                let is_wide = match index {
                    0 => flags >> (4 + axis) & 1 != 0,
                    _ if flags & 0x40 == 0 => false,
                    // One nibble says which of the next four are wide; a marker bit above them counts them.
                    _ => {
                        widths = if widths > 3 { widths >> 1 } else { self.take(1)? | 16 };
                        widths & 1 != 0
                    }
                };
                let distance =
                    if is_wide { self.signed(if flags & 3 == 3 { 4 } else { 3 })? } else { self.take(2)? };
                edges.push(edges.last().unwrap_or(&0) + distance);
            }
        }
        self.next += self.next % 2;
        Ok(grid)
    }
}

/// Where a curve's points lie on an axis for which nothing is stored.
#[derive(Clone, Copy)]
enum Bend {
    /// It sets out along this axis and ends along the other, each time at the next edge.
    From(usize),
    /// It carries on as the pen last went.
    Smooth,
}

struct Pen<'a> {
    nibbles: Nibbles<'a>,
    grid: [Vec<i32>; 2],
    at: [i32; 2],
    before: [i32; 2],
}

impl Pen<'_> {
    /// The edge that lies `steps` on from the pen, or the last that way.
    fn edge(&self, axis: usize, steps: i32) -> i32 {
        let (edges, at) = (self.grid[axis].iter().copied(), self.at[axis]);
        let count = steps.unsigned_abs() as usize;
        let found = if steps > 0 {
            edges.filter(|&edge| edge > at).take(count).last()
        } else {
            edges.rev().filter(|&edge| edge < at).take(count).last()
        };
        found.unwrap_or(at)
    }

    /// Stored steps leave out zero.
    fn stored_edge(&self, axis: usize, steps: i32) -> i32 {
        self.edge(axis, if steps >= 0 { steps + 1 } else { steps })
    }

    fn go(&mut self, to: [i32; 2]) -> [i32; 2] {
        (self.before, self.at) = (self.at, to.map(|along| (along as i16).into()));
        self.at
    }

    fn go_along(&mut self, axis: usize, to: i32) -> [i32; 2] {
        self.go(std::array::from_fn(|other| if other == axis { to } else { self.at[other] }))
    }

    /// `form` has two bits for each axis, which say how it is stored.
    fn point(&mut self, form: i32, mut point: [i32; 2]) -> Result<[i32; 2]> {
        for (axis, along) in point.iter_mut().enumerate() {
            *along = match form >> (2 * axis) & 3 {
                0 => *along,
                1 => self.at[axis] + self.nibbles.take(1)? - 8,
                2 => match self.nibbles.signed(2)? {
                    steps @ -8..8 => self.stored_edge(axis, steps),
                    distance => self.at[axis] + distance,
                },
                _ => self.at[axis] + self.nibbles.long()?,
            };
        }
        Ok(self.go(point))
    }

    /// A curve's three points have a form each, the first in the low nibble. Common ones have short codes.
    fn curve_forms(&mut self, command: i32) -> Result<(Bend, i32)> {
        const COMMON: [i32; 16] = [
            0xFFF, 0x3AA, 0xCAA, 0xAA3, 0xAAC, 0xAAA, 0x2AA, 0x8AA, 0xAA2, 0xAA8, 0x0AA, 0x555, 0x155, 0x455,
            0x551, 0x554,
        ];
        const ENDS: [i32; 8] = [1, 2, 4, 5, 6, 8, 9, 10];
        // In an arc only four axes are stored. One bit each chooses between a nibble and a byte.
        let short = |bits: i32| (0..4).map(|axis| (1 + (bits >> axis & 1)) << (2 * axis)).sum::<i32>();
        let across = |axes: i32| (Bend::From(0), axes & 3 | (axes & 0x3C) << 2 | (axes & 0xC0) << 4);
        let down = |axes: i32| (Bend::From(1), axes << 2);
        Ok(match command {
            7 => across(short(15)),
            8 => down(short(15)),
            9 => across(short(self.nibbles.take(1)?)),
            10 => down(short(self.nibbles.take(1)?)),
            11 => across(self.nibbles.take(2)?),
            12 => down(self.nibbles.take(2)?),
            13 => (Bend::Smooth, COMMON[self.nibbles.take(1)? as usize]),
            14 => {
                let bits = self.nibbles.take(2)?;
                (
                    Bend::Smooth,
                    ENDS[bits as usize & 7] | (short(bits >> 3) & 15) << 4 | ENDS[bits as usize >> 5] << 8,
                )
            }
            _ => (Bend::Smooth, self.nibbles.take(3)?),
        })
    }

    fn curve(&mut self, command: i32) -> Result<[[i32; 2]; 3]> {
        let (bend, forms) = self.curve_forms(command)?;
        let mut points = [[0; 2]; 3];
        for (index, point) in points.iter_mut().enumerate() {
            let mut guess = self.at;
            match (bend, index) {
                (Bend::Smooth, 0) => guess = [0, 1].map(|axis| 2 * self.at[axis] - self.before[axis]),
                (Bend::From(first), 1 | 2) => {
                    let axis = first ^ (index - 1);
                    guess[axis] = self.edge(axis, (self.at[axis] - self.before[axis]).signum());
                }
                _ => {}
            }
            *point = self.point(forms >> (4 * index), guess)?;
        }
        Ok(points)
    }
}

fn skip_extras(reader: &mut Reader<'_>) -> Result<()> {
    (0..reader.u8()?).try_for_each(|_| reader.u8().and_then(|length| reader.skip(1 + usize::from(length))))
}

fn simple(bytes: &[u8], place: Placing, path: &mut Path) -> Result<()> {
    const MOVE: i32 = 6;
    let mut nibbles = Nibbles { bytes, next: 0 };
    let flags = nibbles.take(2)?;
    let grid = nibbles.grid(flags)?;
    if flags & 8 != 0 {
        let mut extras = Reader::big(bytes).at(nibbles.next / 2)?;
        skip_extras(&mut extras)?;
        nibbles.next = 2 * extras.position();
    }
    let (mut pen, mut command) = (Pen { nibbles, grid, at: [0; 2], before: [0; 2] }, Some(MOVE));
    // No command begins in the last half byte.
    while pen.nibbles.next + 1 < 2 * bytes.len() {
        let command = command.take().map_or_else(|| pen.nibbles.take(1), Ok)?;
        let axis = (command as usize + 1) % 2;
        let to = match command {
            0 => {
                let code = pen.nibbles.take(1)?;
                let axis = code as usize >> 3;
                pen.go_along(axis, pen.stored_edge(axis, code << 29 >> 29))
            }
            1..=4 => {
                let distance = if command <= 2 { pen.nibbles.signed(2)? } else { pen.nibbles.long()? };
                pen.go_along(axis, pen.at[axis] + distance)
            }
            5 | MOVE => pen.nibbles.take(1).and_then(|form| pen.point(form, pen.at))?,
            _ => {
                let [first, second, end] = pen.curve(command)?.map(|point| place.of(point));
                path.curve_to(first, second, end);
                continue;
            }
        };
        if command == MOVE { path.move_to(place.of(to)) } else { path.line_to(place.of(to)) }
    }
    Ok(())
}

/// Adds the outline that lies at `start` among `all`.
pub fn trace(
    all: &[u8],
    start: usize,
    length: usize,
    place: Placing,
    parts_left: &mut u32,
    path: &mut Path,
) -> Result<()> {
    *parts_left = parts_left.checked_sub(1).ok_or_else(|| Error::damaged("an outline holds itself"))?;
    let mut reader = Reader::big(all).at(start)?.take(length)?;
    let (bytes, flags) = (reader.rest(), reader.u8().unwrap_or(0));
    if flags < 0x80 {
        return if length > 1 { simple(bytes, place, path) } else { Ok(()) };
    }
    if flags & 0x40 != 0 {
        skip_extras(&mut reader)?;
    }
    let mut earliest = start;
    for _ in 0..flags & 0x3F {
        // Three digits in base six: how x is placed, how y is, and where the part lies.
        let (form, mut part) = (reader.u8()?, place);
        for (axis, form) in [form % 6, form / 6 % 6].into_iter().enumerate() {
            part.scale[axis] *= match form {
                0..=2 => 1.0,
                3 | 4 => f32::from(reader.i16()?) / 4096.0,
                _ => 0.0,
            };
            part.shift[axis] += place.scale[axis]
                * match form {
                    1 | 3 => f32::from(reader.i8()?),
                    2 | 4 => f32::from(reader.i16()?),
                    _ => 0.0,
                };
        }
        let (length, start) = match form / 36 {
            near @ 0..=2 => {
                let length = if near == 2 {
                    reader.u16()?.into()
                } else {
                    256 * usize::from(near) + usize::from(reader.u8()?)
                };
                earliest = earliest.wrapping_sub(length);
                (length, earliest)
            }
            3 => u24(&mut reader).map(|both| (both >> 15, earliest.wrapping_sub(both & 0x7FFF)))?,
            4 => u24(&mut reader).map(|both| (both >> 15, both & 0x7FFF))?,
            5 => reader.u32().map(|both| (both as usize >> 23, both as usize & 0x7F_FFFF))?,
            _ => (reader.u16()?.into(), u24(&mut reader)?),
        };
        trace(all, start, length, part, parts_left, path)?;
    }
    Ok(())
}
