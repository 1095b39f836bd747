//! The picture files that games link to or download.

use greenroom_core::{Error, Picture, Reader, Result, limits};

/// PNG, JPEG, GIF or BMP, by content. Of an animation, the first frame.
pub fn decode(bytes: &[u8]) -> Result<Picture> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => crate::png::decode(bytes),
        [0xFF, 0xD8, ..] => jpeg(bytes),
        [b'G', b'I', b'F', b'8', ..] => gif(bytes),
        [b'B', b'M', ..] => bmp(Reader::little(bytes)),
        _ => Err(Error::unsupported("a picture that is no PNG, JPEG, GIF or BMP")),
    }
}

/// A size that the file could not fill is refused before anything is allocated.
fn blank(width: usize, height: usize, file: &[u8]) -> Result<Picture> {
    if limits::picture_pixels(width, height)? > file.len().saturating_mul(limits::PIXELS_A_BYTE) {
        return Err(Error::too_large(format!("{} bytes claim a picture of {width}x{height}", file.len())));
    }
    Ok(Picture::new(width, height))
}

fn jpeg(bytes: &[u8]) -> Result<Picture> {
    use jpeg_decoder::PixelFormat;
    let damaged = |error| Error::damaged(format!("JPEG: {error}"));
    let mut decoder = jpeg_decoder::Decoder::new(bytes);
    decoder.read_info().map_err(damaged)?;
    let info = decoder.info().ok_or_else(|| Error::damaged("the JPEG has no frame"))?;
    let mut picture = blank(info.width.into(), info.height.into(), bytes)?;
    let samples = decoder.decode().map_err(damaged)?;
    for (pixel, sample) in
        picture.pixels_mut().iter_mut().zip(samples.chunks_exact(info.pixel_format.pixel_bytes()))
    {
        *pixel = match (info.pixel_format, sample) {
            (PixelFormat::RGB24, &[r, g, b]) => [r, g, b, 255],
            (PixelFormat::L8, &[level]) => [level, level, level, 255],
            _ => return Err(Error::unsupported(format!("a JPEG in {:?}", info.pixel_format))),
        };
    }
    Ok(picture)
}

fn gif(bytes: &[u8]) -> Result<Picture> {
    let damaged = |error| Error::damaged(format!("GIF: {error}"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(bytes).map_err(damaged)?;
    let mut picture = blank(decoder.width().into(), decoder.height().into(), bytes)?;
    picture.pixels_mut().fill([255, 255, 255, 0]);
    let frame =
        decoder.read_next_frame().map_err(damaged)?.ok_or_else(|| Error::damaged("the GIF has no frame"))?;
    let rows = frame.buffer.as_chunks().0.chunks(usize::from(frame.width).max(1));
    let width = picture.width().max(1);
    for (to, from) in picture.pixels_mut().chunks_mut(width).skip(frame.top.into()).zip(rows) {
        to.iter_mut().skip(frame.left.into()).zip(from).for_each(|(to, from)| *to = *from);
    }
    Ok(picture)
}

/// Run-length rows of 8 or 4 bits, as an index for each pixel from the bottom row up.
fn bmp_runs(mut data: Reader<'_>, width: usize, height: usize, bits: usize) -> Result<Vec<u8>> {
    let (mut indices, mut x, mut y) = (vec![0; width * height], 0, 0);
    while y < height {
        let (count, bytes) = match data.array()? {
            [0, 0] => {
                (x, y) = (0, y + 1);
                continue;
            }
            [0, 1] => break,
            [0, 2] => {
                (x, y) = data.array().map(|[across, up]| (x + usize::from(across), y + usize::from(up)))?;
                continue;
            }
            [0, count] => (count, data.bytes((usize::from(count) * bits).div_ceil(16) * 2)?.to_vec()),
            [count, byte] => (count, vec![byte; count.into()]),
        };
        for (index, slot) in indices[y * width..][..width].iter_mut().skip(x).take(count.into()).enumerate() {
            *slot = packed_index(&bytes, index, bits);
        }
        x += usize::from(count);
    }
    Ok(indices)
}

fn packed_index(row: &[u8], x: usize, bits: usize) -> u8 {
    row[x * bits / 8] >> (8 - bits - x * bits % 8) & (0xFF >> (8 - bits))
}

fn bmp(file: Reader<'_>) -> Result<Picture> {
    let (data, mut header) = (file.at(file.at(10)?.u32()? as usize)?, file.at(14)?);
    let (header_size, width, height) = (header.u32()? as usize, header.i32()?, header.i32()?);
    let (bits, scheme) = (usize::from(header.skip(2).and_then(|()| header.u16())?), header.u32()?);
    if header_size < 40
        || !matches!((bits, scheme), (1 | 4 | 8 | 16 | 24 | 32, 0) | (8, 1) | (4, 2) | (16 | 32, 3))
    {
        return Err(Error::unsupported(format!("a BMP of {bits} bits in scheme {scheme}")));
    }
    let (width, rows) = (width.unsigned_abs() as usize, height.unsigned_abs() as usize);
    let mut picture = blank(width, rows, file.rest())?;
    let palette = file.at(header_size.saturating_add(14))?.rest().as_chunks::<4>().0;
    let listed =
        |index: u8| palette.get(usize::from(index)).map_or([0, 0, 0, 255], |&[b, g, r, _]| [r, g, b, 255]);
    let has_six_greens = scheme == 3 && file.at(58)?.u32()? == 0x07E0;
    let runs = matches!(scheme, 1 | 2).then(|| bmp_runs(data.clone(), width, rows, bits)).transpose()?;
    let pitch = if runs.is_some() { width } else { (width * bits).div_ceil(32) * 4 };
    let stored = runs.as_deref().map_or_else(|| data.clone().bytes(pitch * rows), Ok)?;
    for (y, pixels) in picture.pixels_mut().chunks_mut(width.max(1)).enumerate() {
        let row = &stored[pitch * if height < 0 { y } else { rows - 1 - y }..][..pitch];
        for (x, pixel) in pixels.iter_mut().enumerate() {
            *pixel = match bits {
                ..=8 => listed(packed_index(row, x, if runs.is_some() { 8 } else { bits })),
                16 => {
                    let word = u16::from_le_bytes([row[2 * x], row[2 * x + 1]]);
                    let shifts = if has_six_greens { [11, 6, 0] } else { [10, 5, 0] };
                    let [r, g, b] =
                        shifts.map(|shift| (word >> shift & 31) as u8).map(|level| level << 3 | level >> 2);
                    [r, g, b, 255]
                }
                _ => [row[x * bits / 8 + 2], row[x * bits / 8 + 1], row[x * bits / 8], 255],
            };
        }
    }
    Ok(picture)
}
