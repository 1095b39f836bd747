//! Microsoft's ADPCM: four bits a sample, against a guess from the two samples before.

use greenroom_core::{Reader, Result};

/// What the step is multiplied by after each size of code, in 256ths.
const GROWTH: [i32; 9] = [230, 230, 230, 230, 307, 409, 512, 614, 768];
/// The weights of the last sample and the one before it, in 256ths. Every file begins its list with these.
const WEIGHTS: [[i32; 2]; 7] = [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];

#[derive(Clone, Copy, Default)]
struct Channel {
    weights: [i32; 2],
    step: i32,
    latest: [i32; 2],
}

impl Channel {
    #[inline]
    fn next(&mut self, code: i8) -> i16 {
        let guess = (self.latest[0] * self.weights[0] + self.latest[1] * self.weights[1]) / 256;
        let sample = (guess + i32::from(code) * self.step).clamp(i16::MIN.into(), i16::MAX.into());
        self.latest = [sample, self.latest[0]];
        self.step = ((self.step * GROWTH[usize::from(code.unsigned_abs())]) >> 8).clamp(16, 1 << 21);
        sample as i16
    }
}

pub fn decode(data: &[u8], stereo: bool, block_bytes: usize) -> Result<Vec<i16>> {
    let (count, mut samples) = (1 + usize::from(stereo), Vec::with_capacity(2 * data.len()));
    for block in data.chunks(block_bytes.max(1)).filter(|block| block.len() >= 7 * count) {
        let (mut block, mut both) = (Reader::little(block), [Channel::default(); 2]);
        let channels = &mut both[..count];
        for channel in &mut *channels {
            let choice = usize::from(block.u8()?);
            channel.weights = *WEIGHTS.get(choice).ok_or_else(|| block.damaged("an unknown predictor"))?;
        }
        for channel in &mut *channels {
            channel.step = block.i16()?.into();
        }
        for age in 0..2 {
            for channel in &mut *channels {
                channel.latest[age] = block.i16()?.into();
            }
        }
        for age in [1, 0] {
            samples.extend(channels.iter().map(|channel| channel.latest[age] as i16));
        }
        let ([left, right], codes) =
            (&mut both, block.rest().iter().map(|&it| (it as i8 >> 4, (it << 4) as i8 >> 4)));
        if stereo {
            samples.extend(codes.flat_map(|(high, low)| [left.next(high), right.next(low)]));
        } else {
            samples.extend(codes.flat_map(|(high, low)| [left.next(high), left.next(low)]));
        }
    }
    Ok(samples)
}
