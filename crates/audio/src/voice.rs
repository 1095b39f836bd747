use greenroom_core::{SAMPLE_RATE, SAMPLES_PER_TICK, StereoSample};
use serde::{Deserialize, Serialize};

use crate::Clip;

/// Loudness of each side, where 256 leaves a sound as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gain {
    pub left: u16,
    pub right: u16,
}

impl Gain {
    pub const FULL: Self = Self { left: 256, right: 256 };

    /// `volume` out of `full`, on both sides.
    pub fn of(volume: i32, full: i32) -> Self {
        let full = i64::from(full.max(1));
        let level = (i64::from(volume).clamp(0, full) * 256 / full) as u16;
        Self { left: level, right: level }
    }

    /// Quietens the far side: `-full` is all left and `full` all right.
    pub fn panned(self, pan: i32, full: i32) -> Self {
        let side = |level: u16, away: i32| {
            (u32::from(level) * u32::from(256 - Self::of(away, full).left) / 256) as u16
        };
        Self { left: side(self.left, pan), right: side(self.right, pan.saturating_neg()) }
    }
}

/// One tick of sound while voices are added to it.
pub struct Mix([[i32; 2]; SAMPLES_PER_TICK]);

impl Default for Mix {
    fn default() -> Self {
        Self([[0; 2]; SAMPLES_PER_TICK])
    }
}

impl Mix {
    pub fn write_to(&self, sound: &mut [StereoSample; SAMPLES_PER_TICK]) {
        for (sample, sum) in sound.as_flattened_mut().iter_mut().zip(self.0.as_flattened()) {
            *sample = (*sum).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
    }
}

/// A place in a playing clip. The clip is an asset and is passed in, so a voice can be saved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Voice {
    frame: usize,
    /// Towards the next frame, in parts of [`SAMPLE_RATE`], so that no rate drifts.
    phase: u32,
    pub looped: bool,
}

impl Voice {
    pub fn new(looped: bool) -> Self {
        Self { frame: 0, phase: 0, looped }
    }

    pub fn frame(&self) -> usize {
        self.frame
    }

    pub fn seek(&mut self, frame: usize) {
        self.frame = frame;
    }

    /// Adds one tick of `clip`. Returns whether it is still playing.
    pub fn play(&mut self, clip: &Clip, gain: Gain, mix: &mut Mix) -> bool {
        self.play_from(0, clip, gain, mix).is_none()
    }

    /// Adds `clip` from sample `first` of the tick on, resampled linearly. If the clip ends, returns
    /// the sample at which the next one must start to leave no gap.
    pub fn play_from(&mut self, first: usize, clip: &Clip, gain: Gain, mix: &mut Mix) -> Option<usize> {
        self.play_part(first, clip, clip.frames(), clip.rate, gain, mix)
    }

    /// Like [`Self::play_from`], at another rate and no further than the frame `end`.
    pub fn play_part(
        &mut self,
        first: usize,
        clip: &Clip,
        end: usize,
        rate: u32,
        gain: Gain,
        mix: &mut Mix,
    ) -> Option<usize> {
        let repeated = Some(clip.repeated_frames()).filter(|frames| self.looped && !frames.is_empty());
        let end = repeated.as_ref().map_or(end.min(clip.frames()), |frames| frames.end);
        let (again, first) = (repeated.map(|frames| frames.start), first.min(SAMPLES_PER_TICK));
        let samples = &mut [[0; 2]; SAMPLES_PER_TICK][first..];
        let count = if clip.stereo {
            self.resample(&clip.samples.as_chunks::<2>().0[..end], again, rate, samples)
        } else {
            self.resample(&clip.samples.as_chunks::<1>().0[..end], again, rate, samples)
        };
        // A loop of its own, so that it is vectorised.
        for (sum, sample) in mix.0[first..].iter_mut().zip(&samples[..count]) {
            for (side, level) in [gain.left, gain.right].into_iter().enumerate() {
                sum[side] = sum[side].saturating_add((i32::from(sample[side]) * i32::from(level)) >> 8);
            }
        }
        (again.is_none() && self.frame >= end).then_some(first + count)
    }

    /// Fills `samples` until `frames` end, or goes on from the frame `again`. Gives how many it has filled.
    fn resample<const SIDES: usize>(
        &mut self,
        frames: &[[i16; SIDES]],
        again: Option<usize>,
        rate: u32,
        samples: &mut [StereoSample],
    ) -> usize {
        let (rate, end) = (rate.clamp(1, 1 << 20), frames.len());
        let (mut frame, mut phase, mut count) = (self.frame, self.phase % SAMPLE_RATE, 0);
        while let Some(sample) = samples.get_mut(count) {
            let (from, to) = if frame < end.saturating_sub(1) {
                (frames[frame], frames[frame + 1])
            } else if frame < end {
                (frames[frame], frames[again.unwrap_or(frame)])
            } else if let Some(start) = again {
                frame = start + (frame - end) % (end - start);
                continue;
            } else {
                break;
            };
            let weight = (phase * (1 << 14) / SAMPLE_RATE) as i32;
            *sample = [0, SIDES - 1].map(|side| {
                let start = i32::from(from[side]);
                (start + (((i32::from(to[side]) - start) * weight) >> 14)) as i16
            });
            phase += rate % SAMPLE_RATE;
            let carry = u32::from(phase >= SAMPLE_RATE);
            frame += (rate / SAMPLE_RATE + carry) as usize;
            phase -= carry * SAMPLE_RATE;
            count += 1;
        }
        (self.frame, self.phase) = (frame, phase);
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_side(mix: &Mix, count: usize) -> Vec<i32> {
        mix.0[..count].iter().map(|sample| sample[0]).collect()
    }

    #[test]
    fn half_the_rate_is_interpolated_and_ends_on_time() {
        let mut mix = Mix::default();
        let end = Voice::new(false).play_from(0, &Clip::mono(22_050, vec![0, 100]), Gain::FULL, &mut mix);
        assert_eq!((end, left_side(&mix, 5)), (Some(4), vec![0, 50, 100, 100, 0]));
    }

    #[test]
    fn a_loop_leaves_no_gap() {
        let clip = Clip { loop_frames: Some(1..3), ..Clip::mono(44_100, vec![1, 2, 3, 4]) };
        let mut mix = Mix::default();
        assert!(Voice::new(true).play(&clip, Gain::FULL, &mut mix));
        assert_eq!(left_side(&mix, 6), [1, 2, 3, 2, 3, 2]);
    }

    #[test]
    fn panning_quietens_the_far_side() {
        assert_eq!(Gain::FULL.panned(50, 100), Gain { left: 128, right: 256 });
    }
}
