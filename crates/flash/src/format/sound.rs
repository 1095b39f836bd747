//! Event sounds and streams, in PCM, ADPCM and MP3.

use greenroom_audio::ima::STEPS;
use greenroom_audio::{Clip, decode_pcm, mp3};
use greenroom_core::{ByteOrder, Error, Result};
use serde::{Deserialize, Serialize};
use swf::{AudioCompression, SoundFormat};

use super::CharacterId;
use super::code::Extent;

/// How one playing of a sound goes. Its places are samples at 44,100 a second.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manner {
    pub from: u32,
    pub to: Option<u32>,
    pub times: u16,
    /// Places, with the loudness of each side there in 256ths.
    pub envelope: Vec<(u32, [u16; 2])>,
}

#[derive(Clone, Debug)]
pub struct Cue {
    pub id: CharacterId,
    pub event: swf::SoundEvent,
    pub manner: Manner,
}

impl Cue {
    pub(super) fn read(id: u16, info: &swf::SoundInfo) -> Self {
        let point = |it: &swf::SoundEnvelopePoint| {
            (it.sample, [it.left_volume, it.right_volume].map(|level| (level * 256.0) as u16))
        };
        let envelope = info.envelope.iter().flatten().map(point).collect();
        let manner = Manner {
            from: info.in_sample.unwrap_or(0),
            to: info.out_sample,
            times: info.num_loops,
            envelope,
        };
        Self { id: CharacterId(id), event: info.event, manner }
    }
}

#[derive(Debug)]
pub struct Sound {
    pub format: SoundFormat,
    pub samples: u32,
    pub data: Extent,
}

impl Sound {
    /// What an MP3 encoder put before the sound itself.
    fn lead_in(&self, file: &[u8]) -> usize {
        match (self.format.compression, self.data.bytes(file)) {
            (AudioCompression::Mp3, &[low, high, ..]) => i16::from_le_bytes([low, high]).max(0) as usize,
            _ => 0,
        }
    }

    pub fn milliseconds(&self) -> f64 {
        (f64::from(self.samples) * 1000.0 / f64::from(self.format.sample_rate.max(1))).round()
    }

    pub fn decode(&self, file: &[u8]) -> Result<Clip> {
        let header = if self.format.compression == AudioCompression::Mp3 { 2 } else { 0 };
        let mut clip = decode(&self.format, self.data.bytes(file).get(header..).unwrap_or_default())?;
        let channels = 1 + usize::from(clip.stereo);
        clip.samples.drain(..(self.lead_in(file) * channels).min(clip.samples.len()));
        clip.samples.truncate((self.samples as usize).saturating_mul(channels));
        Ok(clip)
    }
}

/// Sound that lies in a timeline, a piece in each frame.
#[derive(Debug)]
pub struct Stream {
    pub format: SoundFormat,
    /// With their frames.
    pub blocks: Vec<(u16, Extent)>,
}

impl Stream {
    /// The whole, and where each block begins in it.
    pub fn decode(&self, file: &[u8]) -> Result<(Clip, Vec<usize>)> {
        let blocks = self.blocks.iter().map(|(_, block)| block.bytes(file));
        let mut starts = Vec::new();
        if self.format.compression == AudioCompression::Mp3 {
            let (mut bytes, mut length) = (Vec::new(), 0_usize);
            for block in blocks {
                let (&[low, high, seek_low, seek_high], frames) =
                    block.split_first_chunk().unwrap_or((&[0; 4], &[]));
                starts.push(length.saturating_add_signed(i16::from_le_bytes([seek_low, seek_high]).into()));
                length += usize::from(u16::from_le_bytes([low, high]));
                bytes.extend(frames);
            }
            return Ok((decode(&self.format, &bytes)?, starts));
        }
        let mut whole = decode(&self.format, &[])?;
        for block in blocks {
            starts.push(whole.frames());
            whole.samples.extend(decode(&self.format, block)?.samples);
        }
        Ok((whole, starts))
    }
}

fn decode(format: &SoundFormat, data: &[u8]) -> Result<Clip> {
    let (rate, channels) = (format.sample_rate.into(), 1 + u16::from(format.is_stereo));
    match format.compression {
        AudioCompression::Uncompressed | AudioCompression::UncompressedUnknownEndian => {
            decode_pcm(data, channels, if format.is_16_bit { 16 } else { 8 }, rate, ByteOrder::Little, false)
        }
        AudioCompression::Adpcm => {
            Ok(Clip { stereo: format.is_stereo, ..Clip::mono(rate, adpcm(data, channels.into())) })
        }
        AudioCompression::Mp3 if data.is_empty() => Ok(Clip::mono(rate, Vec::new())),
        AudioCompression::Mp3 => mp3::decode(data),
        other => Err(Error::unsupported(format!("a sound in {other:?}"))),
    }
}

/// IMA's scheme with codes of 2 to 5 bits, in packets of 4,096 samples.
fn adpcm(data: &[u8], channels: usize) -> Vec<i16> {
    const MOVES: [&[isize]; 4] = [
        &[-1, 2],
        &[-1, -1, 2, 4],
        &[-1, -1, -1, -1, 2, 4, 6, 8],
        &[-1, -1, -1, -1, -1, -1, -1, -1, 1, 2, 4, 6, 8, 10, 13, 16],
    ];
    let (mut bytes, mut held, mut count) = (data.iter(), 0_u32, 0);
    let mut bits = |wanted: u32| {
        while count < wanted {
            (held, count) = (held << 8 | u32::from(*bytes.next()?), count + 8);
        }
        count -= wanted;
        Some(held >> count & ((1 << wanted) - 1))
    };
    let (mut samples, mut states) = (Vec::new(), [(0_i32, 0_usize); 2]);
    let width = bits(2).unwrap_or(0) + 2;
    let mut next = |index: usize| {
        let (sample, step) = &mut states[index % channels];
        if (index / channels).is_multiple_of(4096) {
            (*sample, *step) = ((bits(16)? as i16).into(), bits(6)? as usize);
            return Some(*sample as i16);
        }
        let (code, sign) = (bits(width)?, 1 << (width - 1));
        let parts =
            (0..width - 1).filter(|bit| code >> bit & 1 != 0).map(|bit| STEPS[*step] >> (width - 2 - bit));
        let size = (STEPS[*step] >> (width - 1)) + parts.sum::<i32>();
        *sample =
            (*sample + if code & sign == 0 { size } else { -size }).clamp(i16::MIN.into(), i16::MAX.into());
        *step = step
            .saturating_add_signed(MOVES[width as usize - 2][(code & !sign) as usize])
            .min(STEPS.len() - 1);
        Some(*sample as i16)
    };
    while let Some(sample) = next(samples.len()) {
        samples.push(sample);
    }
    samples.truncate(samples.len() / channels * channels);
    samples
}

#[cfg(test)]
mod tests {
    #[test]
    fn adpcm_of_four_bits_follows_the_published_steps() {
        // Two bits of width, the sample 256, the step 7, then the codes 7 and 9.
        let bits: u32 = 0b10 << 30 | 256 << 14 | 0x79;
        assert_eq!(super::adpcm(&bits.to_be_bytes(), 1), [256, 256 + 11, 267 - 6]);
    }
}
