//! One plane of a Sorenson frame: blocks of 16x16, each predicted and then halved into sums of vectors.

use greenroom_core::{Error, Result};
use greenroom_gfx::Surface;

use super::codes::{Bits, Book, Books, Code};

/// A block while it is decoded, row by row.
type Block = [[u8; 16]; 16];
/// Across and down, in half pixels.
type Motion = [i16; 2];

/// Adds a mean and `stages` vectors to the part of the block at `[x, y]`.
#[inline]
fn add<const WIDTH: usize, const HEIGHT: usize, const AREA: usize>(
    block: &mut Block,
    [x, y]: [usize; 2],
    (mean, stages): (i16, usize),
    book: &Book,
    bits: &mut Bits<'_>,
) {
    let mut sums = [mean; AREA];
    for stage in 0..stages {
        let vector = &book.vectors[96 * (AREA - 8) + (16 * stage + bits.take(4)) * AREA..][..AREA];
        sums.iter_mut().zip(vector).for_each(|(sum, &part)| *sum += i16::from(part as i8));
    }
    for (row, sums) in block[y..][..HEIGHT].iter_mut().zip(sums.as_chunks::<WIDTH>().0) {
        for (pixel, sum) in row[x..][..WIDTH].iter_mut().zip(sums) {
            *pixel = (i16::from(*pixel) + sum).clamp(0, 255) as u8;
        }
    }
}

/// Level 5 is the whole block. Each level down halves it, across and down by turns, to 4x2.
fn add_parts(block: &mut Block, book: &Book, bits: &mut Bits<'_>) -> Result<()> {
    let (mut queue, mut next, mut count) = ([(0u8, 0u8, 5u8); 63], 0, 1);
    while next < count {
        let (x, y, level) = queue[next];
        next += 1;
        if level > 0 && bits.flag() {
            let half = 2 << (level / 2);
            queue[count] = (x, y, level - 1);
            queue[count + 1] =
                if level % 2 == 1 { (x, y + half, level - 1) } else { (x + half, y, level - 1) };
            count += 2;
            continue;
        }
        let Ok(stages) = usize::try_from(book.stage_counts[usize::from(level)].read(bits)?) else { continue };
        let (at, sum) = ([x, y].map(usize::from), (book.means.read(bits)?, stages));
        match (level, stages) {
            (0, _) => add::<4, 2, 8>(block, at, sum, book, bits),
            (1, _) => add::<4, 4, 16>(block, at, sum, book, bits),
            (2, _) => add::<8, 4, 32>(block, at, sum, book, bits),
            (3, _) => add::<8, 8, 64>(block, at, sum, book, bits),
            (4, 0) => add::<16, 8, 128>(block, at, sum, book, bits),
            (_, 0) => add::<16, 16, 256>(block, at, sum, book, bits),
            _ => return Err(Error::damaged("vectors for a part that is too large to have any")),
        }
    }
    Ok(())
}

/// Fills the square of the block at `within` from where `motion` leads, but not from outside the plane.
fn predict<const SIDE: usize>(
    block: &mut Block,
    within: [usize; 2],
    corner: [usize; 2],
    motion: Motion,
    last: &Surface<u8>,
) {
    let [x, y] = [(0, last.width()), (1, last.height())].map(|(axis, side)| {
        (2 * (corner[axis] + within[axis])).saturating_add_signed(motion[axis].into()).min(2 * (side - SIDE))
    });
    let source = |line: usize, shift: usize| &last.row(y / 2 + line)[x / 2 + shift..][..SIDE];
    for (line, row) in block[within[1]..][..SIDE].iter_mut().enumerate() {
        let row = &mut row[within[0]..][..SIDE];
        if (x | y) % 2 == 0 {
            row.copy_from_slice(source(line, 0));
            continue;
        }
        let four =
            [source(line, 0), source(line, x % 2), source(line + y % 2, 0), source(line + y % 2, x % 2)];
        for (at, pixel) in row.iter_mut().enumerate() {
            *pixel = ((four.iter().map(|row| u16::from(row[at])).sum::<u16>() + 2) / 4) as u8;
        }
    }
}

/// A motion is coded as its difference from the median of three neighbours'.
fn motion(code: &Code, bits: &mut Bits<'_>, [a, b, c]: [Motion; 3]) -> Result<Motion> {
    let mut part = |axis: usize| {
        let median = c[axis].clamp(a[axis].min(b[axis]), a[axis].max(b[axis]));
        code.read(bits).map(|difference| (median + difference + 32).rem_euclid(64) - 32)
    };
    Ok([part(0)?, part(1)?])
}

/// `last` is `None` in a key frame.
pub fn decode(
    plane: &mut Surface<u8>,
    last: Option<&Surface<u8>>,
    books: &Books,
    bits: &mut Bits<'_>,
) -> Result<()> {
    // The latest motion in each column of 8 pixels, with a spare column on either side.
    let mut columns = vec![Motion::default(); plane.width() / 8 + 2];
    for y in (0..plane.height()).step_by(16) {
        let mut left = Motion::default();
        for x in (0..plane.width()).step_by(16) {
            let (mut block, column, mut motions) = ([[0; 16]; 16], x / 8 + 1, [Motion::default(); 4]);
            let guides = |left, column: usize, after: usize| match y {
                0 => [left; 3],
                _ => [left, columns[column], columns[after]],
            };
            // The kinds are 1 for no change, 01 for one motion, 001 for four, and 000 for no prediction.
            let book = match last.and_then(|last| Some((last, (0..3).find(|_| bits.flag())?))) {
                None => Some(&books.intra),
                Some((last, 2)) => {
                    motions[0] = motion(&books.motions, bits, guides(left, column, column + 2))?;
                    motions[1] = motion(&books.motions, bits, guides(motions[0], column + 1, column + 2))?;
                    motions[2] = motion(&books.motions, bits, [motions[0], motions[1], columns[column - 1]])?;
                    motions[3] = motion(&books.motions, bits, [motions[0], motions[1], motions[2]])?;
                    for (quarter, &motion) in motions.iter().enumerate() {
                        predict::<8>(&mut block, [quarter % 2 * 8, quarter / 2 * 8], [x, y], motion, last);
                    }
                    Some(&books.inter)
                }
                Some((last, kind)) => {
                    if kind == 1 {
                        motions = [motion(&books.motions, bits, guides(left, column, column + 2))?; 4];
                    }
                    predict::<16>(&mut block, [0; 2], [x, y], motions[0], last);
                    (kind == 1).then_some(&books.inter)
                }
            };
            [_, left, columns[column], columns[column + 1]] = motions;
            book.map_or(Ok(()), |book| add_parts(&mut block, book, bits))?;
            if bits.has_overrun() {
                return Err(Error::damaged("the frame is cut short"));
            }
            for (line, row) in block.iter().enumerate() {
                plane.row_mut(y + line)[x..][..16].copy_from_slice(row);
            }
        }
    }
    Ok(())
}
