//! Brightness, contrast and fades.

use std::array;

use greenroom_core::Rgb;

use crate::world::Shade;

/// Contrast is a gamma (0x46ecd0), and brightness is then added (0x40a7f0). `darkness` is out of 256.
fn curves(shade: Shade, darkness: i32) -> [[u8; 256]; 3] {
    array::from_fn(|channel| {
        let stored = f64::from(128 - shade.contrast[channel].clamp(-128, 128));
        array::from_fn(|level| {
            let curved = match shade.contrast[channel] {
                0 => level as i32,
                _ => (255.0 * libm::pow(level as f64 / 255.0, stored / (256.0 - stored))) as i32,
            };
            (curved.saturating_add(shade.brightness[channel]).clamp(0, 255) * (256 - darkness.clamp(0, 256))
                / 256) as u8
        })
    })
}

pub fn apply(shade: Shade, darkness: i32, pixels: &mut [[u8; 4]]) {
    if shade != Shade::default() || darkness != 0 {
        let [red, green, blue] = curves(shade, darkness);
        for [r, g, b, _] in pixels {
            (*r, *g, *b) = (red[usize::from(*r)], green[usize::from(*g)], blue[usize::from(*b)]);
        }
    }
}

pub fn colours(table: &[u32; 256], shade: Shade) -> [[u8; 4]; 256] {
    let mut colours = table.map(|entry| Rgb::hex(entry).opaque());
    apply(shade, 0, &mut colours);
    colours
}
