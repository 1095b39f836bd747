//! QuickDraw's basic records, which Director also uses on every platform.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::{Point, Rect};

pub fn point(reader: &mut Reader<'_>) -> Result<Point> {
    let y = reader.i16()?;
    Ok(Point::new(reader.i16()?.into(), y.into()))
}

pub fn rect(reader: &mut Reader<'_>) -> Result<Rect> {
    let (near, far) = (point(reader)?, point(reader)?);
    Ok(Rect::new(near.x, near.y, far.x, far.y))
}

/// 16 bits a channel.
pub fn colour(reader: &mut Reader<'_>) -> Result<Rgb> {
    let [r, _, g, _, b, _] = reader.array()?;
    Ok(Rgb { r, g, b })
}

/// Expands PackBits runs of `unit`-byte items until `output` holds `length` bytes or the input ends.
pub fn unpack_bits(mut packed: &[u8], unit: usize, length: usize, output: &mut Vec<u8>) {
    while output.len() < length
        && let [code, rest @ ..] = packed
    {
        let literal = *code < 0x80;
        let taken = if literal { (usize::from(*code) + 1) * unit } else { unit };
        let (item, rest) = rest.split_at(taken.min(rest.len()));
        match (literal, item) {
            (true, _) => output.extend_from_slice(item),
            (false, &[byte]) => output.resize(output.len() + 257 - usize::from(*code), byte),
            (false, _) => (0..257 - usize::from(*code)).for_each(|_| output.extend_from_slice(item)),
        }
        packed = rest;
    }
    output.truncate(length);
}
