//! Rows of a bitmap onto the stage, and the stage into a picture.

use std::ops::Range;

use greenroom_core::{Picture, Rgb};
use greenroom_director_format::Pixels;
use greenroom_gfx::lanes::vectorised;
use greenroom_gfx::{Palette, Rect, Surface};

use crate::colours::{Colours, Depth, Value, direct};

pub fn columns(area: Rect) -> Range<usize> {
    area.left as usize..area.right as usize
}

/// Which pixels of a source row make a row on the stage.
pub enum Columns {
    Run(Range<usize>),
    Stretched(Vec<usize>),
}

impl Columns {
    #[inline]
    pub fn each<T: Copy, U: Copy>(&self, source: &[T], row: &mut [U], mut convert: impl FnMut(T, U) -> U) {
        match self {
            Self::Run(run) => {
                row.iter_mut().zip(&source[run.clone()]).for_each(|(to, &from)| *to = convert(from, *to))
            }
            Self::Stretched(picks) => {
                row.iter_mut().zip(picks).for_each(|(to, &x)| *to = convert(source[x], *to))
            }
        }
    }
}

/// A line of a bitmap, as values of the stage.
pub fn fetch_row(
    pixels: &Pixels,
    palette: &Palette,
    line: usize,
    picks: &Columns,
    row: &mut [Value],
    colours: &mut Colours,
) {
    match (pixels, colours.depth) {
        (Pixels::OneBit(pixels) | Pixels::Indexed(pixels), Depth::Indexed) => {
            picks.each(pixels.row(line), row, |index, _| index.into())
        }
        (Pixels::OneBit(pixels), Depth::Direct) => {
            picks.each(pixels.row(line), row, |bit, _| Value::from(bit) * 0x01_0101)
        }
        (Pixels::Indexed(pixels), Depth::Direct) => {
            picks.each(pixels.row(line), row, |index, _| direct(palette[index]))
        }
        (Pixels::Direct(pixels), _) => picks.each(pixels.row(line), row, |colour, _| colours.value(colour)),
        (Pixels::Alpha(pixels), _) => {
            picks.each(pixels.row(line), row, |[r, g, b, _], _| colours.value(Rgb { r, g, b }))
        }
    }
}

/// The quick ways to draw a bitmap on `area`, for the brushes that allow them.
pub struct Blit<'a> {
    pub picks: &'a Columns,
    /// The bitmap's line for a row of the stage.
    pub line: &'a dyn Fn(i32) -> usize,
    pub canvas: &'a mut Surface<Value>,
    pub area: Rect,
}

impl Blit<'_> {
    pub fn lay_over(self, source: &Surface<[u8; 4]>, least_opacity: u8, blend: u8) {
        self.rows(
            source,
            #[inline(always)]
            |_, texels, target| lay_over(texels, least_opacity, blend, target),
        );
    }

    /// With a matte, the bitmap must not be stretched or flipped from side to side.
    pub fn copy_indices(
        self,
        source: &Surface<u8>,
        values: &[Value; 256],
        matte: Option<&Surface<bool>>,
        left_out: Value,
    ) {
        let first = if let Columns::Run(run) = self.picks { run.start } else { 0 };
        self.rows(
            source,
            #[inline(always)]
            |line, indices, target| {
                copy_indices(indices, values, matte.map(|matte| &matte.row(line)[first..]), left_out, target)
            },
        );
    }

    /// Gives `combine` each row with its source's line and pixels, under the widest vectors.
    #[inline(always)]
    fn rows<T: Copy + Default>(self, source: &Surface<T>, combine: impl Fn(usize, &[T], &mut [Value])) {
        let (Self { picks, line, canvas, area }, mut picked) = (self, Vec::new());
        vectorised(
            #[inline(always)]
            || {
                for y in area.top..area.bottom {
                    let line = line(y);
                    let pixels = match picks {
                        Columns::Run(run) => &source.row(line)[run.clone()],
                        Columns::Stretched(columns) => {
                            picked.resize(columns.len(), T::default());
                            picks.each(source.row(line), &mut picked, |pixel, _| pixel);
                            &picked
                        }
                    };
                    combine(line, pixels, &mut canvas.row_mut(y as usize)[columns(area)]);
                }
            },
        );
    }
}

/// A plain brush on a 32-bit stage, in a form that compiles to vector instructions.
#[inline(always)]
fn lay_over(source: &[[u8; 4]], least_opacity: u8, blend: u8, target: &mut [Value]) {
    let widened = |level: u32| level + (level >> 7);
    let blend = widened(blend.into());
    for (under, &texel) in target.iter_mut().zip(source) {
        let texel = u32::from_be_bytes(texel);
        let amount = (widened(texel & 255 | u32::from(least_opacity)) * blend) >> 8;
        let over = !texel >> 8;
        let lanes = |mask: u32| {
            ((over & mask) * amount + (*under & mask) * (256 - amount) + (mask & 0x80_8080)) >> 8 & mask
        };
        *under = lanes(0xFF_00FF) | lanes(0xFF00);
    }
}

/// Copies indexed pixels in one pass, but for those that `matte` lacks or whose value is `left_out`.
#[inline(always)]
fn copy_indices(
    source: &[u8],
    values: &[Value; 256],
    matte: Option<&[bool]>,
    left_out: Value,
    target: &mut [Value],
) {
    let pixels = target.iter_mut().zip(source);
    match matte {
        None => {
            for (under, &index) in pixels {
                let over = values[usize::from(index)];
                *under = if over == left_out { *under } else { over };
            }
        }
        Some(matte) => {
            for ((under, &index), &solid) in pixels.zip(matte) {
                let over = values[usize::from(index)];
                *under = if solid { over } else { *under };
            }
        }
    }
}

/// An 8-bit stage is seen through a palette.
pub fn show(canvas: &Surface<Value>, palette: Option<&Palette>, area: Rect, picture: &mut Picture) {
    let palette = palette.map(|palette| palette.0.map(|colour| u32::from_le_bytes(colour.opaque())));
    let width = picture.width();
    vectorised(
        #[inline(always)]
        || {
            for y in area.top as usize..area.bottom as usize {
                let row = &mut picture.pixels_mut()[y * width..][columns(area)];
                let pixels = row.iter_mut().zip(&canvas.row(y)[columns(area)]);
                if let Some(palette) = &palette {
                    for (pixel, &index) in pixels {
                        *pixel = palette[index as usize & 255].to_le_bytes();
                    }
                } else {
                    for (pixel, &value) in pixels {
                        *pixel = (!(value << 8)).to_be_bytes();
                    }
                }
            }
        },
    );
}
