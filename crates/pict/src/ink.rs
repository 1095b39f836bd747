//! Patterns, and the transfer modes by which a colour meets what is under it.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::{Point, Surface};

use crate::pixel_map::PixelMap;
use crate::records;

#[derive(Clone, Debug)]
pub enum Pattern {
    /// Eight rows. A set bit is the fore colour.
    Bits([u8; 8]),
    Pixels(Surface<Rgb>),
}

impl Pattern {
    pub const SOLID: Self = Self::Bits([0xFF; 8]);

    pub fn read_coloured(reader: &mut Reader<'_>) -> Result<Self> {
        const ONE_COLOUR: u16 = 2;
        let (kind, _fallback) = (reader.u16()?, reader.array::<8>()?);
        Ok(Self::Pixels(match kind {
            ONE_COLOUR => Surface::new(1, 1, records::colour(reader)?)?,
            _ => PixelMap::read_header(reader, false)?.read_pixels(reader, true)?,
        }))
    }

    /// Bits come as black and white.
    pub fn at(&self, at: Point) -> Rgb {
        match self {
            Self::Bits(rows) if rows[at.y as usize % 8] << (at.x as usize % 8) >= 0x80 => Rgb::BLACK,
            Self::Pixels(tile) if !tile.pixels().is_empty() => tile
                .row(at.y.rem_euclid(tile.height() as i32) as usize)
                [at.x.rem_euclid(tile.width() as i32) as usize],
            _ => Rgb::WHITE,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode(pub u16);

impl Mode {
    pub const COPY: Self = Self(0);
    pub const OR: Self = Self(1);
    pub const XOR: Self = Self(2);
    /// A pen in this mode draws only on a PostScript printer.
    pub const HIDDEN: Self = Self(23);
    /// Text in a colour halfway to the back colour.
    pub const GREYISH: Self = Self(49);
}

#[derive(Clone, Copy, Debug)]
pub struct Colours {
    pub fore: Rgb,
    pub back: Rgb,
    /// The weight of a blend, or the limit of a sum.
    pub operand: Rgb,
    pub highlight: Rgb,
}

impl Colours {
    pub const PLAIN: Self =
        Self { fore: Rgb::BLACK, back: Rgb::WHITE, operand: Rgb::BLACK, highlight: Rgb::hex(0xCCCCFF) };

    /// Black in `source` stands for the fore colour, and white for the back.
    pub fn transfer(&self, mode: Mode, source: Rgb, under: Rgb) -> Rgb {
        const DITHER: u16 = 64;
        const INVERTED: u16 = 4;
        let mode = mode.0 & !DITHER;
        let [source, under, fore, back, operand] =
            [source, under, self.fore, self.back, self.operand].map(<[u8; 3]>::from);
        let source = if mode < 32 && mode & INVERTED != 0 { source.map(|it| !it) } else { source };
        let picked = |dark: [u8; 3], light: [u8; 3]| {
            std::array::from_fn(|c| !source[c] & dark[c] | source[c] & light[c])
        };
        let over: [u8; 3] = picked(fore, back);
        let each = |mix: fn(u8, u8, u8) -> u8| std::array::from_fn(|c| mix(over[c], under[c], operand[c]));
        // Bit 3 only tells a pattern's mode from a picture's.
        Rgb::from(match if mode < 32 { mode & 3 } else { mode & !8 } {
            1 | 49 => picked(fore, under),
            2 => picked(under.map(|it| !it), under),
            3 => picked(back, under),
            32 => each(|over, under, share| {
                ((u32::from(over) * u32::from(share) + u32::from(under) * u32::from(!share)) / 255) as u8
            }),
            33 => each(|over, under, most| under.saturating_add(over).min(most)),
            34 => each(|over, under, _| under.wrapping_add(over)),
            35 => each(|over, under, least| under.saturating_sub(over).max(least)),
            36 if over == back => under,
            37 => each(|over, under, _| under.max(over)),
            38 => each(|over, under, _| under.wrapping_sub(over)),
            39 => each(|over, under, _| under.min(over)),
            50 if over != back && under == back => self.highlight.into(),
            50 if over != back && self.highlight == under.into() => back,
            50 => under,
            _ => over,
        })
    }
}

/// The eight colours of the first QuickDraw.
pub fn old_colour(number: u32) -> Rgb {
    Rgb::hex(match number {
        30 => 0xFFFFFF,
        69 => 0xFCF305,
        137 => 0xF20884,
        205 => 0xDD0806,
        273 => 0x02ABEA,
        341 => 0x008011,
        409 => 0x0000D4,
        _ => 0,
    })
}
