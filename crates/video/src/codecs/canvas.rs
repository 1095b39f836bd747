//! What a codec draws on, and its colours.

use greenroom_core::{Result, Rgb};
use greenroom_gfx::{Palette, Surface};

use crate::description::Coding;

#[derive(Clone, Copy)]
pub enum Canvas<'a> {
    Indexed(&'a Surface<u8>),
    Direct(&'a Surface<Rgb>),
    /// Y, then U and V at a quarter of its width and height.
    Planes(&'a [Surface<u8>; 3]),
}

/// A surface whose sides are multiples of `across` and `down`.
pub fn padded<T: Copy + Default>(coding: Coding, across: usize, down: usize) -> Result<Surface<T>> {
    let [width, height] = coding.size.map(usize::from);
    Surface::new(width.next_multiple_of(across), height.next_multiple_of(down), T::default())
}

/// The pixels of a codec that has depths with a palette and without.
pub enum Pixels {
    Indexed(Surface<u8>),
    Direct(Surface<Rgb>),
}

impl Pixels {
    pub fn new(coding: Coding, across: usize, down: usize) -> Result<Self> {
        match coding.depth {
            ..=8 => padded(coding, across, down).map(Self::Indexed),
            _ => padded(coding, across, down).map(Self::Direct),
        }
    }

    pub fn canvas(&self) -> Canvas<'_> {
        match self {
            Self::Indexed(indices) => Canvas::Indexed(indices),
            Self::Direct(colours) => Canvas::Direct(colours),
        }
    }
}

/// ITU-R BT.601, with black at 16 and white at 235.
fn convert_row(row: &mut [Rgb], luma: &[u8], [u, v]: [&[u8]; 2]) {
    const ONE: i32 = 13;
    let last = u.len().saturating_sub(1);
    for (index, (pixels, levels)) in row.chunks_mut(4).zip(luma.as_chunks::<4>().0).enumerate() {
        let [u, v] = [u, v].map(|chroma| chroma.get(index.min(last)).map_or(0, |&it| i32::from(it) - 128));
        let shifts = [13075 * v, -3209 * u - 6660 * v, 16525 * u];
        let levels = levels.map(|level| 9539 * (i32::from(level) - 16) + (1 << (ONE - 1)));
        let [r, g, b] = shifts.map(|shift| levels.map(|level| ((level + shift) >> ONE).clamp(0, 255) as u8));
        match <&mut [Rgb; 4]>::try_from(&mut *pixels) {
            Ok(four) => *four = std::array::from_fn(|x| Rgb::new(r[x], g[x], b[x])),
            Err(_) => (0..pixels.len()).for_each(|x| pixels[x] = Rgb::new(r[x], g[x], b[x])),
        }
    }
}

impl<'a> Canvas<'a> {
    /// Cropped to `size`. `spare` is used unless the canvas is already just that.
    pub fn colours(
        self,
        size: [u16; 2],
        palette: &Palette,
        spare: &'a mut Surface<Rgb>,
    ) -> Result<&'a Surface<Rgb>> {
        let [width, height] = size.map(usize::from);
        let fits = |surface: &Surface<Rgb>| (surface.width(), surface.height()) == (width, height);
        if let Self::Direct(colours) = self
            && fits(colours)
        {
            return Ok(colours);
        }
        if !fits(spare) {
            *spare = Surface::new(width, height, Rgb::BLACK)?;
        }
        for y in 0..height {
            let row = spare.row_mut(y);
            match self {
                Self::Direct(colours) => row.copy_from_slice(&colours.row(y)[..width]),
                Self::Indexed(indices) => {
                    row.iter_mut().zip(indices.row(y)).for_each(|(to, &index)| *to = palette[index]);
                }
                Self::Planes([luma, u, v]) => {
                    let chroma = [u, v]
                        .map(|it| it.height().checked_sub(1).map_or(&[][..], |last| it.row(last.min(y / 4))));
                    convert_row(row, luma.row(y), chroma);
                }
            }
        }
        Ok(spare)
    }
}
