//! A record of DAGGER.SND, which is a numbered BSA: bare unsigned 8-bit samples.

use greenroom_audio::Clip;

pub const RATE: u32 = 11_025;

pub fn read(bytes: &[u8]) -> Clip {
    Clip::mono(RATE, bytes.iter().map(|&sample| (i16::from(sample) - 128) << 8).collect())
}

/// Of mono samples at [`RATE`].
pub fn write(samples: &[i16]) -> Vec<u8> {
    samples.iter().map(|sample| ((sample >> 8) + 128) as u8).collect()
}
