//! TIM pictures.

use greenroom_core::{Error, Picture, Reader, Result, Rgb, limits};
use greenroom_gfx::{Palette, Surface};

use super::rgba;

pub enum Tim {
    /// With the first of its palettes, and the first index that is transparent.
    Indexed(Surface<u8>, Box<Palette>, Option<u8>),
    Direct(Picture),
}

pub(crate) fn recognise(head: &[u8]) -> bool {
    // Some tools leave litter in the flags' upper bytes.
    matches!(head, [0x10, 0, 0, 0, 0..=3 | 8..=11, ..])
}

/// Its width in words, its height and its bytes.
fn block<'a>(reader: &mut Reader<'a>) -> Result<(usize, usize, &'a [u8])> {
    reader.skip(8)?;
    let (words, height) = (usize::from(reader.u16()?), usize::from(reader.u16()?));
    limits::picture_pixels(words, height)?;
    Ok((words, height, reader.bytes(words * height * 2)?))
}

pub fn read(bytes: &[u8]) -> Result<Tim> {
    if !recognise(bytes) {
        return Err(Error::damaged("this is no TIM picture"));
    }
    let mut reader = Reader::little(bytes).at(4)?;
    let flags = reader.u32()?;
    let colours =
        (flags & 8 != 0).then(|| block(&mut reader)).transpose()?.map_or(&[][..], |(.., bytes)| bytes);
    let (words, height, data) = block(&mut reader)?;
    let colour = |word: &[u8; 2]| rgba(u16::from_le_bytes(*word));
    let direct = |width: usize, pixels: &mut dyn Iterator<Item = [u8; 4]>| {
        let mut picture = Picture::new(width, height);
        picture.pixels_mut().iter_mut().zip(pixels).for_each(|(pixel, colour)| *pixel = colour);
        Tim::Direct(picture)
    };
    let (indices, per_word) = match flags & 3 {
        0 => (data.iter().flat_map(|byte| [byte & 15, byte >> 4]).collect(), 4),
        1 => (data.to_vec(), 2),
        2 => return Ok(direct(words, &mut data.as_chunks().0.iter().map(colour))),
        _ => {
            let rows = data.chunks(words.max(1) * 2);
            return Ok(direct(
                words * 2 / 3,
                &mut rows.flat_map(|row| row.as_chunks::<3>().0).map(|&rgb| Rgb::from(rgb).opaque()),
            ));
        }
    };
    let shades: Vec<_> =
        colours.as_chunks().0.iter().take(if per_word == 4 { 16 } else { 256 }).map(colour).collect();
    let palette = shades.iter().map(|&[r, g, b, _]| Rgb { r, g, b }).collect();
    let transparent = shades.iter().position(|shade| shade[3] == 0).map(|index| index as u8);
    Ok(Tim::Indexed(Surface::from_pixels(words * per_word, height, indices)?, Box::new(palette), transparent))
}
