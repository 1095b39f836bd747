use std::ops::Range;

/// A decoded sound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clip {
    /// Frames a second.
    pub rate: u32,
    pub stereo: bool,
    /// Left and right alternate in a stereo clip.
    pub samples: Vec<i16>,
    /// The frames that repeat when the clip is looped; all of them if `None`.
    pub loop_frames: Option<Range<usize>>,
}

impl Clip {
    pub fn mono(rate: u32, samples: Vec<i16>) -> Self {
        Self { rate, stereo: false, samples, loop_frames: None }
    }

    pub fn stereo(rate: u32, samples: Vec<i16>) -> Self {
        Self { stereo: true, ..Self::mono(rate, samples) }
    }

    pub fn frames(&self) -> usize {
        self.samples.len() >> usize::from(self.stereo)
    }

    pub fn byte_size(&self) -> usize {
        size_of_val(self.samples.as_slice())
    }

    /// Never empty, unless the clip is.
    pub fn repeated_frames(&self) -> Range<usize> {
        let inside = self.loop_frames.as_ref().map(|frames| frames.start..frames.end.min(self.frames()));
        inside.filter(|frames| !frames.is_empty()).unwrap_or(0..self.frames())
    }
}
