//! PNG files.

use std::io::Cursor;

use ::png::{BitDepth, ColorType, Compression, Decoder, DecodingError, Encoder, Limits, Transformations};
use greenroom_core::{Error, Picture, Result, limits};

use crate::{Palette, Surface};

/// An opaque picture is written without its alpha.
pub fn encode(picture: &Picture) -> Result<Vec<u8>> {
    let size = [picture.width(), picture.height()];
    if picture.pixels().iter().any(|pixel| pixel[3] != 255) {
        return write(size, picture.bytes(), |encoder| encoder.set_color(ColorType::Rgba));
    }
    let colours: Vec<[u8; 3]> = picture.pixels().iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    write(size, colours.as_flattened(), |encoder| encoder.set_color(ColorType::Rgb))
}

/// Keeps the indices as they are.
pub fn encode_indexed(indices: &Surface<u8>, palette: &Palette, transparent: Option<u8>) -> Result<Vec<u8>> {
    write([indices.width(), indices.height()], indices.pixels(), |encoder| {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette.0.map(<[u8; 3]>::from).concat());
        if let Some(last) = transparent {
            encoder
                .set_trns((0..=last).map(|index| if index == last { 0 } else { 255 }).collect::<Vec<u8>>());
        }
    })
}

/// Sixteen colours to a row, a pixel each.
pub fn encode_palette(palette: &Palette) -> Result<Vec<u8>> {
    encode_indexed(&Surface::from_fn(16, 16, |x, y| (16 * y + x) as u8), palette, None)
}

fn write(
    [width, height]: [usize; 2],
    samples: &[u8],
    describe: impl FnOnce(&mut Encoder<'_, &mut Vec<u8>>),
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_compression(Compression::Balanced);
    describe(&mut encoder);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(samples)?;
        writer.finish()
    });
    written.map_err(|error| Error::unsupported(format!("a PNG of {width}x{height}: {error}")))?;
    Ok(bytes)
}

/// Any PNG, as 8 bits a channel; of an animated one, the first picture.
pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let damaged = |error: DecodingError| Error::damaged(format!("not a readable PNG: {error}"));
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: limits::FILE_BYTES });
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = reader.info().size();
    let channels = reader.output_color_type().0.samples();
    let mut samples = vec![0; limits::picture_pixels(width as usize, height as usize)? * channels];
    reader.next_frame(&mut samples).map_err(damaged)?;
    let mut picture = Picture::new(width as usize, height as usize);
    for (pixel, sample) in picture.pixels_mut().iter_mut().zip(samples.chunks_exact(channels)) {
        let alpha = if channels.is_multiple_of(2) { sample[channels - 1] } else { 255 };
        *pixel = match *sample {
            [r, g, b, ..] => [r, g, b, alpha],
            _ => [sample[0], sample[0], sample[0], alpha],
        };
    }
    Ok(picture)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rgb;

    #[test]
    fn pictures_come_back_with_and_without_alpha() {
        let mut picture = Picture::new(3, 2);
        for pixel in [[1, 2, 3, 255], [4, 5, 6, 7]] {
            picture.pixels_mut()[4] = pixel;
            assert_eq!(decode(&encode(&picture).unwrap()).unwrap(), picture);
        }
    }

    #[test]
    fn only_the_transparent_index_is_clear() {
        let palette = [Rgb::WHITE, Rgb::hex(0x010203), Rgb::hex(0x040506)].into_iter().collect();
        let bytes = encode_indexed(&Surface::from_fn(3, 1, |x, _| x as u8), &palette, Some(1)).unwrap();
        assert_eq!(bytes[25], 3, "the header's colour type is indexed");
        assert_eq!(decode(&bytes).unwrap().pixels(), [[255; 4], [1, 2, 3, 0], [4, 5, 6, 255]]);
    }
}
