//! The plain JPEG that films hold: one scan of Y, Cb and Cr. It is several times as fast as the general decoder,
//! which takes all else, and says what is wrong with a damaged frame.

use std::array::from_fn;
use std::sync::LazyLock;

use greenroom_core::{Reader, Rgb};
use greenroom_gfx::Surface;

const SHORT_BITS: u8 = 9;

/// The row and the column of each coefficient, in the order of the file.
static ZIGZAG: LazyLock<[[u8; 2]; 64]> = LazyLock::new(|| {
    let mut places = from_fn(|place| [place as u8 / 8, place as u8 % 8]);
    places.sort_by_key(|&[row, column]| (row + column, if (row + column) % 2 == 0 { column } else { row }));
    places
});

/// Each frequency's wave.
static WAVES: LazyLock<[[f32; 8]; 8]> = LazyLock::new(|| {
    // Half the cosine of each sixteenth of pi.
    const HALF: [f32; 9] = [
        0.5,
        0.490_392_64,
        0.461_939_77,
        0.415_734_8,
        0.353_553_4,
        0.277_785_1,
        0.191_341_71,
        0.097_545_16,
        0.0,
    ];
    let half_cosine = |angle: usize| match (angle % 32).min(32 - angle % 32) {
        angle @ ..=8 => HALF[angle],
        angle => -HALF[16 - angle],
    };
    from_fn(|wave| from_fn(|x| if wave == 0 { HALF[4] } else { half_cosine((2 * x + 1) * wave) }))
});

#[derive(Clone)]
struct Huffman {
    /// A length and a symbol by the next bits. The length is 0 where the code is longer.
    short: [[u8; 2]; 1 << SHORT_BITS],
    /// The same for the others, each with where its range of 16 bits ends.
    long: Vec<(u32, [u8; 2])>,
}

impl Huffman {
    fn read(table: &mut Reader<'_>) -> Option<Self> {
        let (mut codes, mut end) = (Self { short: [[0; 2]; 1 << SHORT_BITS], long: Vec::new() }, 0);
        for (length, count) in (1..).zip(table.array::<16>().ok()?) {
            for &symbol in table.bytes(count.into()).ok()? {
                let start = end;
                end += 1 << (16 - length);
                if length <= SHORT_BITS {
                    let [start, end] = [start, end].map(|it| it as usize >> (16 - SHORT_BITS));
                    codes.short.get_mut(start..end)?.fill([length, symbol]);
                } else {
                    codes.long.push((end, [length, symbol]));
                }
            }
        }
        Some(codes)
    }
}

/// A scan without its markers and stuffing.
struct Bits {
    bytes: Vec<u8>,
    position: usize,
}

impl Bits {
    fn new(scan: &[u8]) -> Self {
        let mut bytes = Vec::with_capacity(scan.len() + 8);
        let mut runs = scan.split(|&byte| byte == 0xFF);
        bytes.extend(runs.next().unwrap_or_default());
        for run in runs {
            match run {
                [0, rest @ ..] => bytes.extend([0xFF].iter().chain(rest)),
                [0xD0..=0xD7, rest @ ..] => bytes.extend(rest),
                [] => {}
                _ => break,
            }
        }
        bytes.extend([0; 8]);
        Self { bytes, position: 0 }
    }

    /// A run of zeros, and the number after it.
    #[inline]
    fn next(&mut self, codes: &Huffman) -> Option<(usize, i32)> {
        let bits =
            u64::from_be_bytes(*self.bytes.get(self.position / 8..)?.first_chunk()?) << (self.position % 8);
        let [length, symbol] = match codes.short[(bits >> (64 - SHORT_BITS)) as usize] {
            [0, _] => codes.long.iter().find(|(end, _)| bits >> 48 < u64::from(*end))?.1,
            code => code,
        };
        let size = symbol & 15;
        self.position += usize::from(length + size);
        let number = (bits << length >> 1 >> (63 - size)) as i32;
        Some((
            usize::from(symbol >> 4),
            if number * 2 < 1 << size { number + 1 - (1 << size) } else { number },
        ))
    }
}

struct Component<'a> {
    /// Its blocks across and down in a unit.
    blocks: [usize; 2],
    steps: [u8; 64],
    codes: [&'a Huffman; 2],
    mean: i32,
    /// One row of units, with 0 for mid grey.
    strip: Surface<i16>,
}

impl Component<'_> {
    fn read_block(&mut self, bits: &mut Bits, left: usize, top: usize) -> Option<()> {
        let (waves, zigzag) = (&*WAVES, &*ZIGZAG);
        let add =
            |sum: &mut [f32; 8], wave: &[f32; 8], share: f32| *sum = from_fn(|x| sum[x] + wave[x] * share);
        self.mean = self.mean.wrapping_add(bits.next(self.codes[0])?.1);
        // Most coefficients are 0, so each of the others is turned into its row's wave as it is read.
        let (mut rows, mut last_row, mut index) = ([[0.0; 8]; 8], 0, 1);
        add(&mut rows[0], &waves[0], self.mean as f32 * f32::from(self.steps[0]));
        while index < 64 {
            let (zeros, number) = bits.next(self.codes[1])?;
            if number == 0 && zeros < 15 {
                break;
            }
            index += zeros;
            let [row, column] = zigzag.get(index)?.map(|it| usize::from(it % 8));
            add(&mut rows[row], &waves[column], number as f32 * f32::from(self.steps[index]));
            (last_row, index) = (last_row.max(row), index + 1);
        }
        let mut lines = [[0.0; 8]; 8];
        for (row, wave) in rows.iter().zip(waves).take(last_row + 1) {
            lines.iter_mut().zip(wave).for_each(|(line, &share)| add(line, row, share));
        }
        // Adding this leaves the rounded number in a float's low bits.
        let rounded = |level: f32| (level.clamp(-128.0, 127.0) + 12_582_912.0).to_bits() as i16;
        for (y, line) in lines.iter().enumerate() {
            *self.strip.row_mut(top + y)[left..].first_chunk_mut()? = line.map(rounded);
        }
        Some(())
    }
}

/// What Cb and Cr add to red, green and blue, for each pixel of a row.
fn tint(tints: &mut [Vec<i16>; 3], [blue, red]: [&[i16]; 2], stretch: usize) {
    let shares = [[0, 22970], [-5638, -11700], [29032, 0]];
    for (tints, [of_blue, of_red]) in tints.iter_mut().zip(shares) {
        let mixed =
            |(&b, &r): (&i16, &i16)| ((of_blue * i32::from(b) + of_red * i32::from(r) + 8192) >> 14) as i16;
        let mixed = blue.iter().zip(red).map(mixed);
        match stretch {
            1 => tints.iter_mut().zip(mixed).for_each(|(to, tint)| *to = tint),
            _ => tints.as_chunks_mut().0.iter_mut().zip(mixed).for_each(|(to, tint)| *to = [tint; 2]),
        }
    }
}

fn draw_scan(
    mut parts: [Component; 3],
    mut bits: Bits,
    restart: usize,
    picture: &mut Surface<Rgb>,
) -> Option<()> {
    let ([across, down], chroma) = (parts[0].blocks, parts[1].blocks);
    let stretch = [across / chroma[0], down / chroma[1]];
    if chroma != parts[2].blocks || stretch.contains(&0) {
        return None;
    }
    let (units, mut unit) = (picture.width().div_ceil(8 * across), 0);
    for part in &mut parts {
        part.strip = Surface::new(units * 8 * part.blocks[0], 8 * part.blocks[1], 0).ok()?;
    }
    let mut tints = from_fn(|_| vec![0; units * 8 * across]);
    let mut levels: [Vec<u8>; 3] = from_fn(|_| vec![0; picture.width()]);
    for top in (0..picture.height()).step_by(8 * down) {
        for column in 0..units {
            if restart > 0 && unit % restart == 0 {
                bits.position = bits.position.next_multiple_of(8);
                parts.iter_mut().for_each(|part| part.mean = 0);
            }
            unit += 1;
            for part in &mut parts {
                let [across, down] = part.blocks;
                for block in 0..across * down {
                    let (x, y) = if across == 1 { (0, block) } else { (block % 2, block / 2) };
                    part.read_block(&mut bits, 8 * (column * across + x), 8 * y)?;
                }
            }
        }
        for y in 0..(8 * down).min(picture.height() - top) {
            if y % stretch[1] == 0 {
                tint(&mut tints, [1, 2].map(|part| parts[part].strip.row(y / stretch[1])), stretch[0]);
            }
            for (levels, tints) in levels.iter_mut().zip(&tints) {
                let sums = parts[0].strip.row(y).iter().zip(tints).map(|(luma, tint)| luma + tint + 128);
                levels.iter_mut().zip(sums).for_each(|(to, sum)| *to = sum.clamp(0, 255) as u8);
            }
            let colours = levels[0].iter().zip(&levels[1]).zip(&levels[2]);
            picture
                .row_mut(top + y)
                .iter_mut()
                .zip(colours)
                .for_each(|(to, ((&r, &g), &b))| *to = Rgb { r, g, b });
        }
    }
    Some(())
}

/// `None`: the frame is of another kind or size, or damaged.
pub fn draw(frame: &[u8], picture: &mut Surface<Rgb>) -> Option<()> {
    let mut file = Reader::big(frame.strip_prefix(&[0xFF, 0xD8])?);
    let (mut steps, mut codes, mut shapes, mut restart) = ([None; 4], vec![None; 8], None, 0);
    loop {
        let (marker, length) = (file.u16().ok()?, file.u16().ok()?);
        let mut segment = file.take(usize::from(length).checked_sub(2)?).ok()?;
        match marker {
            0xFFDB => {
                while let Ok(number) = segment.u8() {
                    *steps.get_mut(usize::from(number))? = Some(segment.array::<64>().ok()?);
                }
            }
            0xFFC4 => {
                while let Ok(number) = segment.u8() {
                    *codes.get_mut(usize::from(number / 16 * 4 + number % 4))? =
                        Some(Huffman::read(&mut segment)?);
                }
            }
            0xFFC0 => {
                let (depth, height, width) = (segment.u8().ok()?, segment.u16().ok()?, segment.u16().ok()?);
                let fits = (depth, width.into(), height.into()) == (8, picture.width(), picture.height());
                let [3, 1, a, b, 2, c, d, 3, e, f] = segment.array().ok()? else { return None };
                shapes = Some(fits.then_some([[a, b], [c, d], [e, f]])?);
            }
            0xFFDD => restart = segment.u16().ok()?.into(),
            0xFFDA => {
                let [3, 1, luma, 2, blue, 3, red] = segment.array().ok()? else { return None };
                let component = |index: usize, tables: u8| {
                    let [blocks, table] = shapes?[index];
                    let of = |number: u8| codes.get(usize::from(number))?.as_ref();
                    Some(Component {
                        blocks: matches!(blocks, 0x11 | 0x12 | 0x21 | 0x22)
                            .then(|| [blocks / 16, blocks % 16].map(usize::from))?,
                        steps: (*steps.get(usize::from(table))?)?,
                        codes: [of(tables / 16)?, of(4 + tables % 16)?],
                        mean: 0,
                        strip: Surface::default(),
                    })
                };
                let parts = [component(0, luma)?, component(1, blue)?, component(2, red)?];
                return draw_scan(parts, Bits::new(file.rest()), restart, picture);
            }
            // Notes, but for Adobe's, which may say that the colours are others.
            0xFFE0..=0xFFED | 0xFFFE => {}
            _ => return None,
        }
    }
}
