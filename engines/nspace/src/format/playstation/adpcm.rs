//! The console's ADPCM: sound samples (VAG) and the CD's own sound (XA).

use greenroom_audio::Clip;
use greenroom_core::{Error, Reader, Result};

const FILTERS: [(i32, i32); 5] = [(0, 0), (60, 0), (115, -52), (98, -55), (122, -60)];
const BLOCK_SAMPLES: usize = 28;
const LOOP_END: u8 = 1;
const REPEAT: u8 = 2;
const LOOP_START: u8 = 4;

/// The last two samples of a channel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Predictor(i16, i16);

impl Predictor {
    fn prediction(self, header: u8) -> i32 {
        let (recent, older) = FILTERS[usize::from(header >> 4 & 7).min(4)];
        (i32::from(self.0) * recent + i32::from(self.1) * older + 32) >> 6
    }

    /// `code` fills the top of a byte.
    fn next(&mut self, header: u8, code: u8) -> i16 {
        // The hardware takes the three spare shifts as 9.
        let shift = if header & 15 > 12 { 9 } else { header & 15 };
        let sample = ((i32::from(code as i8) << 8) >> shift) + self.prediction(header);
        *self = Self(sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16, self.0);
        self.0
    }
}

/// Blocks of 16 bytes, as the sound chip plays them.
pub(crate) fn decode_sample(bytes: &[u8], rate: u32) -> Clip {
    let (mut clip, mut predictor, mut loop_start) = (Clip::mono(rate, Vec::new()), Predictor::default(), 0);
    for [header, flags, codes @ ..] in bytes.as_chunks::<16>().0 {
        // A block with every flag set only keeps the chip quiet after the end.
        let is_padding = *flags == LOOP_START | REPEAT | LOOP_END;
        if flags & LOOP_START != 0 {
            loop_start = clip.samples.len();
        }
        let codes = codes.iter().flat_map(|byte| [byte << 4, byte & 0xf0]);
        clip.samples.extend(codes.map(|code| if is_padding { 0 } else { predictor.next(*header, code) }));
        if *flags == REPEAT | LOOP_END {
            clip.loop_frames.get_or_insert(loop_start..clip.samples.len());
        }
    }
    clip
}

/// Tries the first two filters with every shift, and keeps the closest for each block.
pub(crate) fn encode_sample(samples: &[i16], repeats: bool) -> Vec<u8> {
    let (mut bytes, mut predictor) = (Vec::new(), Predictor::default());
    let blocks = samples.len().div_ceil(BLOCK_SAMPLES);
    for (index, block) in samples.chunks(BLOCK_SAMPLES).enumerate() {
        let attempt = |header: u8| {
            let (mut predictor, mut error, mut codes) = (predictor, 0, [0; 14]);
            for (place, &sample) in block.iter().enumerate() {
                let wanted = (i32::from(sample) - predictor.prediction(header)) << (header & 15);
                let code = (((wanted + 2048) >> 12).clamp(-8, 7) as u8) << 4;
                error += u64::from(predictor.next(header, code).abs_diff(sample)).pow(2);
                codes[place / 2] |= if place % 2 == 0 { code >> 4 } else { code };
            }
            (error, header, codes, predictor)
        };
        let headers = (0..=10).flat_map(|shift| [shift, 0x10 | shift]);
        if let Some((_, header, codes, after)) = headers.map(attempt).min_by_key(|attempt| attempt.0) {
            let flags = (LOOP_END * u8::from(index + 1 == blocks)) | (REPEAT * u8::from(repeats));
            bytes.extend([header, flags].into_iter().chain(codes));
            predictor = after;
        }
    }
    bytes
}

pub(crate) fn read_vag(bytes: &[u8]) -> Result<Clip> {
    // Some tools leave the magic blank.
    if !bytes.starts_with(b"VAGp") && !bytes.starts_with(&[0; 4]) {
        return Err(Error::damaged("this is no VAG sound"));
    }
    let file = Reader::big(bytes);
    Ok(decode_sample(file.at(48)?.rest(), file.at(16)?.u32()?))
}

/// Adds one XA sector to a clip. `coding` is the last byte of the sector's subheader.
pub(crate) fn decode_xa(coding: u8, data: &[u8], predictors: &mut [Predictor; 2], clip: &mut Clip) {
    (clip.stereo, clip.rate) = (coding & 1 != 0, if coding & 4 == 0 { 37_800 } else { 18_900 });
    let is_wide = coding & 0x10 != 0;
    for group in data.as_chunks::<128>().0.iter().take(18) {
        let mut unit = |unit: usize| -> [i16; BLOCK_SAMPLES] {
            let predictor = &mut predictors[unit & usize::from(clip.stereo)];
            std::array::from_fn(|sample| {
                let codes = &group[16 + 4 * sample..];
                let code = if is_wide { codes[unit] } else { (codes[unit / 2] << (4 - unit % 2 * 4)) & 0xf0 };
                predictor.next(group[4 + unit] & 0x3f, code)
            })
        };
        let mut decoded = Vec::with_capacity(8 * BLOCK_SAMPLES);
        for pair in 0..if is_wide { 2 } else { 4 } {
            let (first, second) = (unit(2 * pair), unit(2 * pair + 1));
            match coding & 1 {
                0 => decoded.extend(first.into_iter().chain(second)),
                _ => decoded.extend(first.into_iter().zip(second).flat_map(|(left, right)| [left, right])),
            }
        }
        clip.samples.extend(decoded);
    }
}
