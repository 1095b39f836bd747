//! BS pictures, versions 2 and 3: MPEG-1's codes in front of the console's picture decoder.

use std::sync::LazyLock;

use greenroom_core::{Error, Picture, Reader, Result, limits};

#[rustfmt::skip]
const QUANTISERS: [i32; 64] = [
    2, 16, 19, 22, 26, 27, 29, 34, 16, 16, 22, 24, 27, 29, 34, 37, 19, 22, 26, 27, 29, 34, 34, 38, 22, 22, 26, 27, 29, 34, 37, 40,
    22, 26, 27, 29, 32, 35, 40, 48, 26, 27, 29, 32, 35, 40, 48, 58, 26, 27, 29, 34, 38, 46, 56, 69, 27, 29, 35, 38, 46, 56, 69, 83,
];

#[rustfmt::skip]
const ZIGZAG: [usize; 64] = [
    0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
    35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
];

/// Runs and levels by the bits after a code's first 1, for codes with 3, 4 and 6 to 11 leading zeros.
#[rustfmt::skip]
const CODES: [&[(u8, u8)]; 12] = [
    &[], &[], &[],
    &[(7, 1), (6, 1), (1, 2), (5, 1)],
    &[(2, 2), (9, 1), (0, 4), (8, 1)],
    &[],
    &[(16, 1), (5, 2), (0, 7), (2, 3), (1, 4), (15, 1), (14, 1), (4, 2)],
    &[(0, 11), (8, 2), (4, 3), (0, 10), (2, 4), (7, 2), (21, 1), (20, 1), (0, 9), (19, 1), (18, 1), (1, 5), (3, 3), (0, 8), (6, 2), (17, 1)],
    &[(10, 2), (9, 2), (5, 3), (3, 4), (2, 5), (1, 7), (1, 6), (0, 15), (0, 14), (0, 13), (0, 12), (26, 1), (25, 1), (24, 1), (23, 1), (22, 1)],
    &[(0, 31), (0, 30), (0, 29), (0, 28), (0, 27), (0, 26), (0, 25), (0, 24), (0, 23), (0, 22), (0, 21), (0, 20), (0, 19), (0, 18), (0, 17), (0, 16)],
    &[(0, 40), (0, 39), (0, 38), (0, 37), (0, 36), (0, 35), (0, 34), (0, 33), (0, 32), (1, 14), (1, 13), (1, 12), (1, 11), (1, 10), (1, 9), (1, 8)],
    &[(1, 18), (1, 17), (1, 16), (1, 15), (6, 3), (16, 2), (15, 2), (14, 2), (13, 2), (12, 2), (11, 2), (31, 1), (30, 1), (29, 1), (28, 1), (27, 1)],
];
const CODES_00100: [(u8, u8); 8] = [(13, 1), (0, 6), (12, 1), (11, 1), (3, 2), (1, 3), (0, 5), (10, 1)];

/// The header of a BS picture, which does not hold its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub words: u16,
    pub quantiser: u16,
    pub version: u16,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::little(bytes);
        match (reader.u16()?, reader.u16()?, reader.u16()?, reader.u16()?) {
            (words, 0x3800, quantiser, version @ 1..=3) => Ok(Self { words, quantiser, version }),
            (_, 0x3800, _, version) => Err(Error::unsupported(format!("a BS picture of version {version}"))),
            _ => Err(Error::damaged("this is no BS picture")),
        }
    }
}

/// Little-endian words, each read from its top bit.
struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Bits<'_> {
    fn take(&mut self, count: u32) -> Result<i32> {
        (0..count).try_fold(0, |value, _| {
            let byte = self
                .bytes
                .get((self.position / 8) ^ 1)
                .ok_or_else(|| Error::damaged("the picture is cut short"))?;
            self.position += 1;
            Ok(value << 1 | i32::from(byte >> (7 - (self.position - 1) % 8) & 1))
        })
    }

    /// How many bits equal `bit` before one that does not, or before there are `most`.
    fn run_of(&mut self, bit: i32, most: u32) -> Result<u32> {
        let mut count = 0;
        while count < most && self.take(1)? == bit {
            count += 1;
        }
        Ok(count)
    }

    /// `None` at the end of the block.
    fn coefficient(&mut self) -> Result<Option<(usize, i32)>> {
        let (run, level) = match self.run_of(0, 12)? {
            0 if self.take(1)? == 0 => return Ok(None),
            0 => (0, 1),
            1 if self.take(1)? == 1 => (1, 1),
            1 => [(0, 2), (2, 1)][self.take(1)? as usize],
            2 => match self.take(2)? {
                0 => CODES_00100[self.take(3)? as usize],
                rest => [(0, 3), (4, 1), (3, 1)][rest as usize - 1],
            },
            5 => return Ok(Some((self.take(6)? as usize, ten_bits(self.take(10)?)))),
            12 => return Err(Error::damaged("the picture holds a code that does not exist")),
            zeros => CODES[zeros as usize][self.take(CODES[zeros as usize].len().ilog2())? as usize],
        };
        Ok(Some((run.into(), i32::from(level) * (1 - 2 * self.take(1)?))))
    }

    /// Version 3 stores a block's mean as a change from the last of its kind.
    fn mean_change(&mut self, is_chroma: bool) -> Result<i32> {
        let size = match (is_chroma, self.run_of(1, 8)?) {
            (true, 0) => self.take(1)? as u32,
            (true, ones) => ones + 1,
            (false, 0) => 1 + self.take(1)? as u32,
            (false, 1) => 3 * self.take(1)? as u32,
            (false, ones) => ones + 2,
        };
        let stored = self.take(size)?;
        Ok(4 * if size > 0 && stored >> (size - 1) == 0 { stored + 1 - (1 << size) } else { stored })
    }
}

fn ten_bits(value: i32) -> i32 {
    value << 22 >> 22
}

fn inverse_transform(coefficients: [i32; 64]) -> [i32; 64] {
    static BASIS: LazyLock<[i64; 64]> = LazyLock::new(|| {
        std::array::from_fn(|index| {
            let (frequency, place) = ((index / 8) as f64, (index % 8) as f64);
            let weight = if index < 8 { 0.125_f64.sqrt() } else { 0.5 };
            (weight * libm::cos((2.0 * place + 1.0) * frequency * std::f64::consts::PI / 16.0) * 16384.0)
                .round() as i64
        })
    });
    let pass = |block: [i64; 64]| {
        std::array::from_fn(|index| (0..8).map(|k| block[8 * k + index / 8] * BASIS[8 * k + index % 8]).sum())
    };
    let both: [i64; 64] = pass(pass(coefficients.map(i64::from)));
    both.map(|sample| ((sample + (1 << 27)) >> 28).clamp(-128, 127) as i32)
}

/// Red and blue differences, then four blocks of brightness.
type Macroblock = [[i32; 64]; 6];

fn macroblocks(bytes: &[u8]) -> Result<impl Iterator<Item = Result<Macroblock>>> {
    let header = Header::read(bytes)?;
    let (mut bits, mut means) = (Bits { bytes, position: 64 }, [0; 3]);
    Ok(std::iter::repeat_with(move || {
        let mut blocks = [[0; 64]; 6];
        for (index, block) in blocks.iter_mut().enumerate() {
            let mean = &mut means[index.min(2)];
            *mean = ten_bits(if header.version == 3 {
                *mean + bits.mean_change(index < 2)?
            } else {
                bits.take(10)?
            });
            block[0] = *mean * QUANTISERS[0];
            let mut place = 0;
            while let Some((run, level)) = bits.coefficient()? {
                place += run + 1;
                let &at =
                    ZIGZAG.get(place).ok_or_else(|| Error::damaged("a block of the picture is too long"))?;
                block[at] =
                    ((level * QUANTISERS[at] * i32::from(header.quantiser & 63) + 4) >> 3).clamp(-1024, 1023);
            }
            *block = inverse_transform(*block);
        }
        Ok(blocks)
    }))
}

/// Stills do not say their size, so it is guessed from how many macroblocks they hold.
pub(crate) fn still_size(bytes: &[u8]) -> Result<(usize, usize)> {
    let count = macroblocks(bytes)?.take(2000).take_while(Result::is_ok).count();
    let sizes = [(640, 480), (640, 240), (512, 240), (320, 240), (256, 240), (count * 16, 16)];
    let size =
        sizes.into_iter().find(|(width, height)| width / 16 * (height / 16) <= count).filter(|_| count > 0);
    size.ok_or_else(|| Error::damaged("the picture is empty"))
}

/// In 24 bits, with each colour sample spread over its four pixels as the console does.
pub fn decode(bytes: &[u8], width: usize, height: usize) -> Result<Picture> {
    limits::picture_pixels(width, height)?;
    let (columns, rows) = (width.div_ceil(16), height.div_ceil(16));
    if columns * rows > bytes.len() {
        return Err(Error::damaged(format!("{} bytes for a picture of {width}x{height}", bytes.len())));
    }
    let mut picture = Picture::new(width, height);
    for (index, blocks) in macroblocks(bytes)?.take(columns * rows).enumerate() {
        let ([red, blue, brightness @ ..], left, top) = (blocks?, index / rows * 16, index % rows * 16);
        for (x, y) in (0..256)
            .map(|pixel| (pixel % 16, pixel / 16))
            .filter(|(x, y)| left + x < width && top + y < height)
        {
            let (red, blue) = (red[y / 2 * 8 + x / 2], blue[y / 2 * 8 + x / 2]);
            let light = brightness[y / 8 * 2 + x / 8][y % 8 * 8 + x % 8] + 128;
            let channel = |difference: i32| (light + ((difference + 512) >> 10)).clamp(0, 255) as u8;
            picture.pixels_mut()[(top + y) * width + left + x] =
                [channel(1436 * red), channel(-352 * blue - 731 * red), channel(1815 * blue), 255];
        }
    }
    Ok(picture)
}
