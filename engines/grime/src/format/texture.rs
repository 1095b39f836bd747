//! Textures: TGA pictures, and `.sur` lists of them.

use greenroom_core::{Error, Reader, Result, Writer, limits};
use greenroom_gfx::Surface;

use super::{Rgba, decode_text, encode_text};

const TRUE_COLOUR: u8 = 2;
const RUN_LENGTH: u8 = 8;
const TOP_FIRST: u8 = 0x20;

pub fn read_tga(bytes: &[u8]) -> Result<Surface<Rgba>> {
    let mut from = Reader::little(bytes);
    let [id_length, has_palette, kind] = from.array()?;
    from.skip(9)?;
    let (width, height) = (usize::from(from.u16()?), usize::from(from.u16()?));
    let [bits, descriptor] = from.array()?;
    if has_palette != 0 || kind & !RUN_LENGTH != TRUE_COLOUR || ![24, 32].contains(&bits) {
        return Err(Error::unsupported(format!("a TGA picture of type {kind} and {bits} bits")));
    }
    from.skip(id_length.into())?;
    let area = limits::picture_pixels(width, height)?;
    let pixel = |from: &mut Reader| {
        let [b, g, r] = from.array()?;
        Ok([r, g, b, if bits == 32 { from.u8()? } else { 255 }])
    };
    let mut pixels = if kind & RUN_LENGTH == 0 { from.records(area, 3, pixel)? } else { Vec::new() };
    while pixels.len() < area {
        match usize::from(from.u8()?) {
            packet @ 0x80.. => pixels.extend(std::iter::repeat_n(pixel(&mut from)?, packet - 0x7f)),
            packet => pixels.extend(from.records(packet + 1, 3, pixel)?),
        }
    }
    pixels.truncate(area);
    if descriptor & TOP_FIRST == 0 {
        pixels = pixels.rchunks(width.max(1)).flatten().copied().collect();
    }
    Surface::from_pixels(width, height, pixels)
}

pub fn write_tga(picture: &Surface<Rgba>) -> Vec<u8> {
    let mut to = Writer::little();
    to.bytes(&[0, 0, TRUE_COLOUR]).zeros(9).u16(picture.width() as u16).u16(picture.height() as u16);
    picture.pixels().iter().fold(to.u8(32).u8(TOP_FIRST | 8), |to, &[r, g, b, a]| to.bytes(&[b, g, r, a]));
    to.finish()
}

/// The files of a surface's frames.
pub(crate) fn read_surface(bytes: &[u8]) -> Result<Vec<String>> {
    let text = decode_text(bytes).to_ascii_lowercase();
    let (body, _) =
        text.split_once("end_of_section").ok_or_else(|| Error::damaged("there is no END_OF_SECTION"))?;
    Ok(body.lines().filter_map(|line| Some(line.trim().strip_prefix("tex:")?.trim().into())).collect())
}

pub fn write_surface(name: &str, frames: &[&str]) -> Vec<u8> {
    let frames: String = frames.iter().map(|frame| format!("tex:{frame}\r\n")).collect();
    encode_text(&format!("SURFACE\r\nVERSION\t1.0\r\nname:{name}\r\n{frames}END_OF_SECTION\r\n"))
}
