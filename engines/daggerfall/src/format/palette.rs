//! Palettes, told apart by length and not by name: PAL.PAL has the header of a `.COL`.

use greenroom_core::{Error, Result, Rgb, Writer};
use greenroom_gfx::Palette;

/// A bare palette with no value above 63 has six bits a channel.
pub fn read(bytes: &[u8]) -> Result<Palette> {
    let (colours, scale) = match bytes.len() {
        776 => (&bytes[8..], 1),
        768 => (bytes, if bytes.iter().all(|&value| value < 64) { 4 } else { 1 }),
        length => return Err(Error::damaged(format!("a palette of {length} bytes, not 768 or 776"))),
    };
    Ok(colours.as_chunks::<3>().0.iter().map(|colour| Rgb::from(colour.map(|value| value * scale))).collect())
}

pub fn write(palette: &Palette) -> Vec<u8> {
    let mut file = Writer::little();
    file.u32(776).u16(0xb123).u16(0);
    for colour in palette.0 {
        file.bytes(&[colour.r, colour.g, colour.b]);
    }
    file.finish()
}
