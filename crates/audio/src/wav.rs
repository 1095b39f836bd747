//! WAV files of 16-bit samples.

use greenroom_core::Writer;

use crate::Clip;

pub fn encode(clip: &Clip) -> Vec<u8> {
    let mut writer = Writer::little();
    writer.bytes(&header(clip.rate, clip.stereo, clip.frames() as u64));
    for &sample in &clip.samples[..clip.frames() << usize::from(clip.stereo)] {
        writer.i16(sample);
    }
    writer.finish()
}

/// What stands before the samples. Past 4 GB the lengths stay at their most, which players
/// take to mean "to the end of the file".
pub fn header(rate: u32, stereo: bool, frames: u64) -> Vec<u8> {
    const PCM: u16 = 1;
    let channels = 1 + u16::from(stereo);
    let frame_size = 2 * channels;
    let data_size = u32::try_from(frames * u64::from(frame_size)).unwrap_or(u32::MAX);
    let mut writer = Writer::little();
    writer.bytes(b"RIFF").u32(data_size.saturating_add(36)).bytes(b"WAVEfmt ").u32(16);
    writer
        .u16(PCM)
        .u16(channels)
        .u32(rate)
        .u32(rate.saturating_mul(frame_size.into()))
        .u16(frame_size)
        .u16(16);
    writer.bytes(b"data").u32(data_size);
    writer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn has_the_canonical_layout() {
        let expected = b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x22\x56\0\0\x88\x58\x01\0\x04\0\x10\0\
            data\x04\0\0\0\x01\0\xfe\xff";
        assert_eq!(encode(&Clip::stereo(22_050, vec![1, -2])), expected);
    }
}
