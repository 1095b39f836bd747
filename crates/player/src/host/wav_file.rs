use std::path::Path;

use greenroom_audio::wav;
use greenroom_core::{Result, SAMPLE_RATE, StereoSample};

use super::whole_file::WholeFile;

/// Takes sound as it comes, so that a long run holds none of it.
pub(super) struct WavFile {
    file: WholeFile,
    frames: u64,
}

impl WavFile {
    pub(super) fn create(path: &Path) -> Result<Self> {
        let mut file = WholeFile::create(path)?;
        file.append(&wav::header(SAMPLE_RATE, true, u32::MAX.into()))?;
        Ok(Self { file, frames: 0 })
    }

    pub(super) fn add(&mut self, sound: &[StereoSample]) -> Result<()> {
        self.frames += sound.len() as u64;
        let samples: Vec<_> = sound.as_flattened().iter().map(|sample| sample.to_le_bytes()).collect();
        self.file.append(samples.as_flattened())
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.file.patch(0, &wav::header(SAMPLE_RATE, true, self.frames))?;
        self.file.finish()
    }
}
