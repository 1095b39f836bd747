//! IMA ADPCM, in Apple's packets and in WAV's blocks.

#[rustfmt::skip]
pub const STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107, 118,
    130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963, 1060,
    1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484,
    7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];

#[derive(Clone, Copy, Default)]
struct Predictor {
    sample: i16,
    step: usize,
}

impl Predictor {
    fn next(&mut self, code: u8) -> i16 {
        let step = STEPS[self.step.min(STEPS.len() - 1)];
        let size =
            (step >> 3) + (0..3).filter(|bit| code >> bit & 1 != 0).map(|bit| step >> (2 - bit)).sum::<i32>();
        let sample = i32::from(self.sample) + if code & 8 == 0 { size } else { -size };
        self.sample = sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        self.step = self
            .step
            .saturating_add_signed([-1, -1, -1, -1, 2, 4, 6, 8][usize::from(code & 7)])
            .min(STEPS.len() - 1);
        self.sample
    }

    fn decode(&mut self, bytes: &[u8], samples: &mut Vec<i16>) {
        samples.extend(bytes.iter().flat_map(|byte| [byte & 15, byte >> 4]).map(|code| self.next(code)));
    }
}

fn interleaved([left, right]: [Vec<i16>; 2], stereo: bool) -> Vec<i16> {
    if stereo { left.into_iter().zip(right).flat_map(<[i16; 2]>::from).collect() } else { left }
}

/// `ima4`: packets of 64 samples, with the channels taking turns.
pub fn decode_apple(bytes: &[u8], stereo: bool) -> Vec<i16> {
    let (mut sides, mut predictors) = ([Vec::new(), Vec::new()], [Predictor::default(); 2]);
    for (index, [high, low, codes @ ..]) in bytes.as_chunks::<34>().0.iter().enumerate() {
        let side = if stereo { index % 2 } else { 0 };
        let stated = Predictor { sample: i16::from_be_bytes([*high, low & 0x80]), step: (low & 0x7F).into() };
        // A packet states only nine bits of the sample, so a predictor that agrees with them runs on.
        let running = &mut predictors[side];
        if running.step != stated.step || running.sample.abs_diff(stated.sample) > 0x7F {
            *running = stated;
        }
        running.decode(codes, &mut sides[side]);
    }
    interleaved(sides, stereo)
}

/// Each block opens with a whole sample for each channel; then the channels take turns at four bytes.
pub(crate) fn decode_wav(bytes: &[u8], stereo: bool, block_bytes: usize) -> Vec<i16> {
    let (mut sides, channels) = ([Vec::new(), Vec::new()], 1 + usize::from(stereo));
    for block in bytes.chunks(block_bytes.max(4)) {
        let mut predictors = [Predictor::default(); 2];
        for (index, word @ &[low, high, step, _]) in block.as_chunks().0.iter().enumerate() {
            let side = index % channels;
            if index < channels {
                predictors[side] = Predictor { sample: i16::from_le_bytes([low, high]), step: step.into() };
                sides[side].push(predictors[side].sample);
            } else {
                predictors[side].decode(word, &mut sides[side]);
            }
        }
    }
    interleaved(sides, stereo)
}
