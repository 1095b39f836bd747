//! The pixel stream of a picture (0x492850): a mode for each row, then runs.

use greenroom_core::{Reader, Result};
use greenroom_gfx::Surface;

const LITERAL_ROW: u8 = 1;
const RUNS_FROM_ROW_ABOVE: u8 = 5;
const KEPT_ROW: u8 = 10;
const ROW_ABOVE: u8 = 14;

const DELTAS_FROM_LEFT: u8 = 0;
const DELTAS_FROM_ROW: u8 = 1;
const KEEP: u8 = 2;
const COPY_ROW: u8 = 3;
const REPEAT_LEFT: u8 = 4;
const LITERAL: u8 = 5;
const FILL: u8 = 6;
const LONGEST_RUN: usize = 255 + 32;

/// Draws over what `surface` holds, which in a film is the frame before.
pub(super) fn decode(stream: &mut Reader, surface: &mut Surface<u8>) -> Result<()> {
    let (width, height) = (surface.width(), surface.height());
    let pixels = surface.pixels_mut();
    // Modes name rows 4 to 1 above, then 1 to 4 below.
    let back = |choice: u8| (4 - isize::from(choice) - isize::from(choice >= 4)) * width as isize;
    for row in 0..height {
        let (start, end) = (row * width, (row + 1) * width);
        match stream.u8()? >> 2 {
            LITERAL_ROW => pixels[start..end].copy_from_slice(stream.bytes(width)?),
            mode @ 2..=9 => decode_runs(stream, pixels, start..end, back(mode - 2))?,
            KEPT_ROW => {}
            mode @ 11..=18 => copy(pixels, start, width, back(mode - 11)),
            mode => return Err(stream.damaged(format!("row {row} has mode {mode}"))),
        }
    }
    Ok(())
}

fn behind(pixels: &[u8], at: usize, back: isize) -> u8 {
    pixels.get(at.wrapping_add_signed(-back)).copied().unwrap_or(0)
}

fn copy(pixels: &mut [u8], at: usize, count: usize, back: isize) {
    if back >= count as isize && back <= at as isize {
        pixels.copy_within(at - back as usize..at - back as usize + count, at);
    } else {
        // A reference that is shorter than its run repeats itself.
        (at..at + count).for_each(|at| pixels[at] = behind(pixels, at, back));
    }
}

fn decode_runs(
    stream: &mut Reader,
    pixels: &mut [u8],
    row: std::ops::Range<usize>,
    back: isize,
) -> Result<()> {
    let mut at = row.start;
    while at < row.end {
        let code = stream.u8()?;
        let count = if code >> 3 == 0 { usize::from(stream.u8()?) + 32 } else { usize::from(code >> 3) };
        if at + count > row.end {
            return Err(stream.damaged("a run passes the end of its row"));
        }
        match code & 7 {
            DELTAS_FROM_LEFT => {
                pixels[at] = stream.u8()?;
                add_deltas(stream, pixels, at + 1, count - 1, 1)?;
            }
            DELTAS_FROM_ROW => add_deltas(stream, pixels, at, count, back)?,
            KEEP => {}
            COPY_ROW => copy(pixels, at, count, back),
            REPEAT_LEFT => {
                let left = behind(pixels, at, 1);
                pixels[at..at + count].fill(left);
            }
            LITERAL => pixels[at..at + count].copy_from_slice(stream.bytes(count)?),
            FILL => pixels[at..at + count].fill(stream.u8()?),
            _ => {
                let distance = u16::from_le_bytes(stream.array()?);
                copy(pixels, at, count, distance as isize);
            }
        }
        at += count;
    }
    Ok(())
}

/// A delta's size is its count of zero bits, and its sign follows the 1. After eight zeros comes a whole byte.
fn add_deltas(stream: &mut Reader, pixels: &mut [u8], start: usize, count: usize, back: isize) -> Result<()> {
    let (bytes, mut bit) = (stream.rest(), 0);
    let byte = |index: usize| bytes.get(index).map_or(0, |&byte| u32::from(byte));
    for at in start..start + count {
        let index = bit / 8;
        let window = ((byte(index) << 16 | byte(index + 1) << 8 | byte(index + 2)) >> (8 - bit % 8)) as u16;
        let (delta, length) = match window.leading_zeros() as u8 {
            0 => (0, 1),
            size @ 1..=7 if window >> (14 - size) & 1 == 1 => (size, size + 2),
            size @ 1..=7 => (size.wrapping_neg(), size + 2),
            _ => (window as u8, 16),
        };
        pixels[at] = behind(pixels, at, back).wrapping_add(delta);
        bit += usize::from(length);
    }
    stream.skip(bit.div_ceil(8))
}

/// With `before`, the stream is a delta that only decodes over that picture.
pub(super) fn encode(surface: &Surface<u8>, before: Option<&Surface<u8>>) -> Vec<u8> {
    let before = before.filter(|before| before.bounds() == surface.bounds());
    let mut stream = Vec::with_capacity(surface.pixels().len());
    for y in 0..surface.height() {
        let (row, kept) = (surface.row(y), before.map(|before| before.row(y)));
        let above = y.checked_sub(1).map(|y| surface.row(y));
        if kept == Some(row) {
            stream.push(KEPT_ROW << 2);
        } else if above == Some(row) {
            stream.push(ROW_ABOVE << 2);
        } else {
            stream.push(RUNS_FROM_ROW_ABOVE << 2);
            encode_runs(row, above, kept, &mut stream);
        }
    }
    stream
}

/// Looks at eight pixels at a time, which finds most of the gain at little cost.
fn encode_runs(row: &[u8], above: Option<&[u8]>, kept: Option<&[u8]>, stream: &mut Vec<u8>) {
    const GROUP: usize = 8;
    let group = |pixels: &[u8], at: usize| pixels[at..].first_chunk().map(|&group| u64::from_le_bytes(group));
    let mut emit = |kind: u8, pixels: &[u8]| {
        for run in pixels.chunks(LONGEST_RUN) {
            match run.len() {
                count @ ..32 => stream.push((count as u8) << 3 | kind),
                count => stream.extend([kind, (count - 32) as u8]),
            }
            stream.extend_from_slice(if kind == LITERAL { run } else { &[] });
        }
    };
    let (mut start, mut current) = (0, LITERAL);
    for at in (0..row.len()).step_by(GROUP) {
        let kind = match group(row, at) {
            None => LITERAL,
            own if kept.and_then(|kept| group(kept, at)) == own => KEEP,
            own if above.and_then(|above| group(above, at)) == own => COPY_ROW,
            own if at > 0 && group(row, at - 1) == own => REPEAT_LEFT,
            _ => LITERAL,
        };
        if kind != current {
            emit(current, &row[start..at]);
            (start, current) = (at, kind);
        }
    }
    emit(current, &row[start..]);
}
