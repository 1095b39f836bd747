//! Lossless and JPEG pictures.

use greenroom_core::{Error, Picture, Result};
use swf::{BitmapFormat, Tag};

use super::inflate;
use crate::limits;

/// Flash's own files end and begin a JPEG again between its tables and its picture, and old ones do so at the start.
fn jpeg(tables: &[u8], data: &[u8]) -> Result<Picture> {
    const AGAIN: [u8; 4] = [0xFF, 0xD9, 0xFF, 0xD8];
    if data.starts_with(b"\x89PNG") || data.starts_with(b"GIF8") {
        return greenroom_gfx::image::decode(data);
    }
    let (joined, mut whole) = ([tables, data].concat(), AGAIN[2..].to_vec());
    let mut rest = joined.as_slice();
    loop {
        rest = match rest {
            [0xFF, 0xD8 | 0xD9, rest @ ..] => rest,
            &[0xFF, marker, high, low, ..] if marker != 0xDA => {
                let (segment, rest) =
                    rest.split_at((2 + usize::from(u16::from_be_bytes([high, low]))).min(rest.len()));
                whole.extend(segment);
                rest
            }
            _ => break,
        };
    }
    whole.extend(rest);
    whole.extend(&AGAIN[..2]);
    greenroom_gfx::image::decode(&whole)
}

fn lossless(it: &swf::DefineBitsLossless<'_>) -> Result<Picture> {
    let (width, height, has_alpha) = (usize::from(it.width), usize::from(it.height), it.version > 1);
    limits::picture_pixels(width, height)?;
    let entry = 3 + usize::from(has_alpha);
    let (palette_bytes, pixel_bytes) = match it.format {
        BitmapFormat::ColorMap8 { num_colors } => ((usize::from(num_colors) + 1) * entry, 1),
        BitmapFormat::Rgb15 => (0, 2),
        BitmapFormat::Rgb32 => (0, 4),
    };
    let pitch = (width * pixel_bytes).next_multiple_of(4);
    let data = inflate(&it.data, palette_bytes + pitch * height);
    if data.len() < palette_bytes + pitch * height {
        return Err(Error::damaged(format!(
            "{} bytes are too few for a picture of {width}x{height}",
            data.len()
        )));
    }
    let ((palette, rows), mut picture) = (data.split_at(palette_bytes), Picture::new(width, height));
    for (pixels, row) in picture.pixels_mut().chunks_mut(width.max(1)).zip(rows.chunks(pitch.max(1))) {
        for (pixel, stored) in pixels.iter_mut().zip(row.chunks(pixel_bytes)) {
            *pixel = match *stored {
                [index] => match palette.chunks(entry).nth(index.into()) {
                    Some(&[red, green, blue]) => [red, green, blue, 255],
                    Some(&[red, green, blue, alpha]) => [red, green, blue, alpha],
                    _ => [0, 0, 0, if has_alpha { 0 } else { 255 }],
                },
                [high, low] => {
                    let level =
                        |shift: u16| ((u16::from_be_bytes([high, low]) >> shift & 31) * 255 / 31) as u8;
                    [level(10), level(5), level(0), 255]
                }
                [alpha, red, green, blue] => [red, green, blue, if has_alpha { alpha } else { 255 }],
                _ => [0; 4],
            };
        }
    }
    Ok(picture)
}

pub fn premultiplied(mut picture: Picture) -> Picture {
    for pixel in picture.pixels_mut().iter_mut().filter(|pixel| pixel[3] < 255) {
        (0..3).for_each(|index| pixel[index] = (u16::from(pixel[index]) * u16::from(pixel[3]) / 255) as u8);
    }
    picture
}

pub fn straight(pixel: [u8; 4]) -> [u8; 4] {
    let alpha = u32::from(pixel[3]);
    if alpha == 0 || alpha == 255 {
        return pixel;
    }
    let level = |index: usize| ((u32::from(pixel[index]) * 255 + alpha / 2) / alpha).min(255) as u8;
    [level(0), level(1), level(2), pixel[3]]
}

/// Its colours are multiplied by its alpha, as the file has them.
pub(super) fn decode(tag: &Tag<'_>, jpeg_tables: &[u8]) -> Result<Picture> {
    let mut picture = match tag {
        Tag::DefineBits { jpeg_data, .. } => jpeg(jpeg_tables, jpeg_data)?,
        Tag::DefineBitsJpeg2 { jpeg_data, .. } => premultiplied(jpeg(&[], jpeg_data)?),
        Tag::DefineBitsJpeg3(it) => {
            let mut picture = premultiplied(jpeg(&[], it.data)?);
            let alphas = inflate(it.alpha_data, picture.pixels().len());
            picture.pixels_mut().iter_mut().zip(alphas).for_each(|(pixel, alpha)| pixel[3] = alpha);
            picture
        }
        Tag::DefineBitsLossless(it) => lossless(it)?,
        _ => return Err(Error::damaged("it is no picture")),
    };
    for pixel in picture.pixels_mut() {
        *pixel = pixel.map(|level| level.min(pixel[3]));
    }
    Ok(picture)
}
