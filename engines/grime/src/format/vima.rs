//! VIMA: IMA ADPCM whose codes widen from 4 to 7 bits as the step grows.

use greenroom_audio::ima::STEPS;
use greenroom_core::{Error, Reader, Result, Writer};

/// For each width of code, the magnitudes from which the step index rises by 1, 2, 4, 5 and 6.
const RISES_FROM: [[u32; 5]; 4] =
    [[4, 5, 6, 7, 7], [8, 11, 13, 14, 15], [16, 21, 25, 28, 30], [32, 42, 50, 56, 60]];

#[derive(Clone, Copy, Default)]
struct Predictor {
    index: usize,
    sample: i16,
}

impl Predictor {
    /// The bits of a code, not counting its sign. With all of them set, a whole sample follows.
    fn magnitude_bits(self) -> u32 {
        3 + [45, 59, 74].into_iter().filter(|&from| self.index >= from).count() as u32
    }

    fn delta(self, magnitude: u32) -> i32 {
        let (step, bits) = (STEPS[self.index], self.magnitude_bits());
        let halvings = (0..bits).filter(|place| magnitude >> (bits - 1 - place) & 1 == 1);
        if magnitude == 0 { 0 } else { halvings.map(|place| step >> place).sum::<i32>() + (step >> bits) }
    }

    fn moved(self, magnitude: u32, down: bool) -> i16 {
        let delta = if down { -self.delta(magnitude) } else { self.delta(magnitude) };
        (i32::from(self.sample) + delta).clamp(-0x8000, 0x7fff) as i16
    }

    fn advance(&mut self, magnitude: u32, sample: i16) {
        let passed =
            RISES_FROM[self.magnitude_bits() as usize - 3].iter().filter(|&&from| magnitude >= from).count();
        *self = Self { index: self.index.saturating_add_signed([-1, 1, 2, 4, 5, 6][passed]).min(88), sample };
    }
}

/// Gives `count` samples, with the channels interleaved.
pub fn decode(block: &[u8], count: usize) -> Result<Vec<i16>> {
    let mut from = Reader::big(block);
    let stereo = block.first().is_some_and(|first| first & 0x80 != 0);
    let channels = from.records(1 + usize::from(stereo), 3, |from| {
        let index = from.u8()?;
        Ok(Predictor {
            index: usize::from(if index & 0x80 == 0 { index } else { !index }).min(88),
            sample: from.i16()?,
        })
    })?;
    if count / 2 > from.remaining() + 2 {
        return Err(Error::damaged("a VIMA block is too short for its samples"));
    }
    let (mut bytes, mut held, mut held_bits) = (from.rest().iter(), 0u32, 0);
    let mut take = |bits: u32| {
        while held_bits < bits {
            (held, held_bits) = (held << 8 | u32::from(*bytes.next().unwrap_or(&0)), held_bits + 8);
        }
        held_bits -= bits;
        held >> held_bits & ((1 << bits) - 1)
    };
    let mut samples = vec![0; count];
    for (channel, mut predictor) in channels.iter().copied().enumerate() {
        for frame in samples.chunks_exact_mut(channels.len()) {
            let bits = predictor.magnitude_bits();
            let (down, magnitude) = (take(1) == 1, take(bits));
            frame[channel] =
                if magnitude == (1 << bits) - 1 { take(16) as i16 } else { predictor.moved(magnitude, down) };
            predictor.advance(magnitude, frame[channel]);
        }
    }
    Ok(samples)
}

pub(crate) fn encode(samples: &[i16], stereo: bool) -> Vec<u8> {
    let channels = 1 + usize::from(stereo);
    let first = |channel: usize| Predictor { index: 0, sample: samples.get(channel).copied().unwrap_or(0) };
    let mut to = Writer::big();
    for channel in 0..channels {
        to.u8(if stereo && channel == 0 { !0 } else { 0 }).i16(first(channel).sample);
    }
    let (mut held, mut held_bits) = (0u32, 0);
    let mut put = |value: u32, bits: u32| {
        (held, held_bits) = (held << bits | value, held_bits + bits);
        while held_bits >= 8 {
            held_bits -= 8;
            to.u8((held >> held_bits) as u8);
        }
    };
    for channel in 0..channels {
        let mut predictor = first(channel);
        for sample in samples.chunks_exact(channels).map(|frame| frame[channel]) {
            let (bits, gap) = (predictor.magnitude_bits(), i32::from(sample) - i32::from(predictor.sample));
            let escape = (1 << bits) - 1;
            let magnitude = (((gap.abs() << (bits - 1)) / STEPS[predictor.index]) as u32).min(escape);
            put(u32::from(gap < 0) << bits | magnitude, bits + 1);
            if magnitude == escape {
                put((sample as u16).into(), 16);
            }
            predictor.advance(
                magnitude,
                if magnitude == escape { sample } else { predictor.moved(magnitude, gap < 0) },
            );
        }
    }
    // Decoders read two bytes ahead.
    put(0, 23);
    to.finish()
}
