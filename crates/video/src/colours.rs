//! The Mac's standard colours, and pixels of fewer than 24 bits.

use greenroom_core::Rgb;
use greenroom_gfx::Palette;

/// The system's palette for a screen of 1, 2, 4 or 8 bits.
pub fn mac_palette(depth: u16) -> Palette {
    let listed = |colours: &[u32]| colours.iter().copied().map(Rgb::hex).collect();
    match depth {
        1 => listed(&[0xFFFFFF]),
        2 => listed(&[0xFFFFFF, 0xACACAC, 0x555555]),
        4 => listed(&[
            0xFFFFFF, 0xFCF305, 0xFF6402, 0xDD0806, 0xF20884, 0x4600A5, 0x0000D4, 0x02ABEA, 0x1FB714,
            0x006411, 0x562C05, 0x90713A, 0xC0C0C0, 0x808080, 0x404040,
        ]),
        // A cube of six levels without its black, then ramps of red, green, blue and grey, then black.
        _ => {
            let level = |step: u8| 0xFF - 0x33 * (step % 6);
            let cube = (0..215).map(|index| Rgb::new(level(index / 36), level(index / 6), level(index)));
            let ramp = |unit: u32| {
                (1..15u32).rev().filter(|step| step % 3 != 0).map(move |step| Rgb::hex(unit * step))
            };
            cube.chain([0x110000, 0x001100, 0x000011, 0x111111].into_iter().flat_map(ramp)).collect()
        }
    }
}

/// From white to black, for 1 to 8 bits.
pub(crate) fn mac_greys(depth: u16) -> Palette {
    let last = (1 << depth.clamp(1, 8)) - 1;
    (0..=last).map(|index| Rgb::hex(0x010101 * (255 - 255 * index / last))).collect()
}

/// Five bits each of red, green and blue.
#[inline]
pub fn from_555(word: u16) -> Rgb {
    let word = u32::from(word);
    let spread = (word & 0x7C00) << 9 | (word & 0x03E0) << 6 | (word & 0x1F) << 3;
    Rgb::hex(spread | (spread >> 5 & 0x070707))
}

/// The pixel at `x` in a row of 1, 2, 4 or 8 bits a pixel.
#[inline]
pub fn index_at(row: &[u8], x: usize, depth: usize) -> u8 {
    row[x * depth / 8] >> (8 - depth - x * depth % 8) & (0xFF >> (8 - depth))
}
