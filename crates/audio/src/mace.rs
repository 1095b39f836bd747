//! Apple's MACE. A byte holds codes of three, two and three bits. Each code gives one sample at 3:1, two at 6:1.

use crate::mace_steps::{THREE_BITS, TWO_BITS};

/// Follows how loud the sound is, and turns codes into differences of that size.
#[derive(Clone, Copy, Default)]
struct Quantiser {
    loudness: i32,
}

impl Quantiser {
    /// The upper half of the codes mirrors the lower, with the sign turned.
    #[inline]
    fn difference<const HALF: usize>(
        &mut self,
        code: u8,
        steps: &[[i16; 128]; HALF],
        growth: [i32; HALF],
    ) -> i32 {
        let sign = -i32::from(usize::from(code) & HALF != 0);
        let size = (i32::from(code) ^ sign) as usize % HALF;
        let step = steps[size][(self.loudness >> 4) as usize % 128];
        self.loudness = (self.loudness - (self.loudness >> 5) + growth[size]).max(0);
        i32::from(step) ^ sign
    }

    #[inline]
    fn differences(&mut self, [first, middle, last]: [u8; 3]) -> [i32; 3] {
        const WIDE_GROWTH: [i32; 4] = [-13, 8, 76, 222];
        [
            self.difference(first, &THREE_BITS, WIDE_GROWTH),
            self.difference(middle, &TWO_BITS, [-18, 140]),
            self.difference(last, &THREE_BITS, WIDE_GROWTH),
        ]
    }
}

/// Apple's decoder overshoots the bottom by one.
fn clipped(value: i32) -> i32 {
    if value < -32768 { -32767 } else { value.min(32767) }
}

/// The result has eight bits, which are repeated to make sixteen.
fn sample(value: i32) -> i16 {
    i16::from_be_bytes([(value >> 8) as u8; 2])
}

/// The channels take turns at packets of `BYTES` bytes and six samples.
fn decode<const BYTES: usize, State: Default>(
    data: &[u8],
    stereo: bool,
    packet: impl Fn(&mut State, [u8; BYTES]) -> [i16; 6],
) -> Vec<i16> {
    let (packets, mut left, mut right) = (data.as_chunks::<BYTES>().0, State::default(), State::default());
    if !stereo {
        return packets.iter().map(|&bytes| packet(&mut left, bytes)).collect::<Vec<_>>().into_flattened();
    }
    let both = |&[first, second]: &[[u8; BYTES]; 2]| -> [i16; 12] {
        let sides = [packet(&mut left, first), packet(&mut right, second)];
        std::array::from_fn(|index| sides[index % 2][index / 2])
    };
    packets.as_chunks().0.iter().map(both).collect::<Vec<_>>().into_flattened()
}

pub fn decode_3(data: &[u8], stereo: bool) -> Vec<i16> {
    decode(data, stereo, |(quantiser, guess): &mut (Quantiser, i32), bytes: [u8; 2]| {
        let differences = bytes.map(|byte| quantiser.differences([byte & 7, byte >> 3 & 3, byte >> 5]));
        std::array::from_fn(|index| {
            let value = clipped(*guess + differences[index / 3][index % 3]);
            *guess = value - (value >> 3);
            sample(value)
        })
    })
}

/// Works at half the rate, and fills in between.
#[derive(Default)]
struct HalfRate {
    quantiser: Quantiser,
    guess: i32,
    /// How much of a value is carried into the next, in 32768ths.
    carry: i32,
    /// Halves of the last two values, the older first.
    halves: [i32; 2],
}

impl HalfRate {
    #[inline]
    fn next(&mut self, difference: i32) -> [i16; 2] {
        let [older, newer] = self.halves;
        self.carry = clipped(self.carry + if (newer < 0) == (difference < 0) { 506 } else { -314 });
        let value = clipped(self.guess + difference);
        let (half, slope) = (value >> 1, (older - (value >> 1)) >> 2);
        (self.guess, self.halves) = ((value * self.carry) >> 15, [newer, half]);
        [sample(newer + older - slope), sample(newer + half + slope)]
    }
}

pub fn decode_6(data: &[u8], stereo: bool) -> Vec<i16> {
    decode(data, stereo, |state: &mut HalfRate, [byte]: [u8; 1]| {
        let pairs =
            state.quantiser.differences([byte >> 5, byte >> 3 & 3, byte & 7]).map(|it| state.next(it));
        std::array::from_fn(|index| pairs[index / 2][index % 2])
    })
}
