//! VAB sound banks: a header (VH) and the samples (VB), in one file or two.

use std::collections::BTreeMap;
use std::ops::Range;

use greenroom_audio::Clip;
use greenroom_core::{Error, Reader, Result, Writer};

use super::adpcm;

const PROGRAMS: u8 = 128;
const TONES_AT: usize = 0x820;
const PROGRAM_BYTES: usize = 0x200;
/// A sample plays at this rate on its tone's centre note.
const CENTRE_RATE: f64 = 44_100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tone {
    /// Out of 127.
    pub volume: u8,
    pub centre: u8,
    /// In 128ths of a semitone.
    pub shift: u8,
    /// Counted from 1.
    pub sample: u16,
    /// What its program and its bank leave of its volume, out of 127. It is written as 127.
    pub level: u8,
    /// From the middle, with its program's.
    pub pan: i8,
    /// The lowest and highest that it plays.
    pub notes: [u8; 2],
    /// The semitones that a full bend takes it down and up.
    pub bend: [u8; 2],
    /// The sound chip's two words for attack, decay, sustain and release.
    pub envelope: [u16; 2],
}

/// It sounds at once, and for as long as it is held.
impl Default for Tone {
    fn default() -> Self {
        let (notes, envelope) = ([0, 127], [0x80ff, 0x5fc0]);
        Self {
            volume: 127,
            centre: 60,
            shift: 0,
            sample: 1,
            level: 127,
            pan: 0,
            notes,
            bend: [0; 2],
            envelope,
        }
    }
}

impl Tone {
    pub(crate) fn rate(&self, note: u8) -> u32 {
        self.bent_rate(note, 0)
    }

    /// `bend` is from -64 to 63.
    pub(crate) fn bent_rate(&self, note: u8, bend: i8) -> u32 {
        let bent = f64::from(bend) * f64::from(self.bend[usize::from(bend > 0)]) / 64.0;
        let semitones = f64::from(note) - f64::from(self.centre) + f64::from(self.shift) / 128.0 + bent;
        (CENTRE_RATE * libm::exp2(semitones / 12.0).min(4.0)) as u32
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bank {
    pub programs: BTreeMap<u8, Vec<Tone>>,
    samples: Vec<Range<usize>>,
    body: Vec<u8>,
}

impl Bank {
    /// With no `body`, the samples follow the header.
    pub fn read(header: &[u8], body: Option<&[u8]>) -> Result<Self> {
        if !header.starts_with(b"pBAV") {
            return Err(Error::damaged("this is no VAB sound bank"));
        }
        let file = Reader::little(header);
        let (program_count, sample_count) =
            (usize::from(file.at(0x12)?.u16()?), file.at(0x16)?.u16()?.min(255));
        let mut programs = BTreeMap::new();
        for program in 0..PROGRAMS {
            let [tones, volume, _, _, pan] = file.at(0x20 + 16 * usize::from(program))?.array()?;
            let level = u16::from(volume.min(127)) * u16::from(file.at(0x18)?.u8()?.min(127)) / 127;
            let tones = usize::from(tones.min(16));
            if tones > 0 && programs.len() < program_count {
                let tones =
                    file.at(TONES_AT + PROGRAM_BYTES * programs.len())?.records(tones, 32, |reader| {
                        let record: [u8; 32] = reader.array()?;
                        let word = |at: usize| u16::from_le_bytes([record[at], record[at + 1]]);
                        Ok(Tone {
                            volume: record[2],
                            centre: record[4],
                            shift: record[5],
                            sample: word(22),
                            level: level as u8,
                            pan: (i16::from(record[3]) + i16::from(pan) - 128).clamp(-64, 63) as i8,
                            notes: [record[6], record[7]],
                            bend: [record[12], record[13]],
                            envelope: [word(16), word(18)],
                        })
                    })?;
                programs.insert(program, tones);
            }
        }
        let mut sizes = file.at(TONES_AT + PROGRAM_BYTES * program_count)?;
        let eighths = sizes.records(256, 2, Reader::u16)?;
        let mut end = 0;
        let next = |&size: &u16| {
            end += 8 * usize::from(size);
            end - 8 * usize::from(size)..end
        };
        let samples = eighths[1..=usize::from(sample_count)].iter().map(next).collect();
        let body = Reader::little(body.unwrap_or(sizes.rest())).bytes(end)?.to_vec();
        Ok(Self { programs, samples, body })
    }

    pub(crate) fn sample_count(&self) -> u16 {
        self.samples.len() as u16
    }

    pub(crate) fn clip(&self, sample: u16, rate: u32) -> Option<Clip> {
        let range = self.samples.get(usize::from(sample).checked_sub(1)?)?;
        Some(adpcm::decode_sample(&self.body[range.clone()], rate))
    }

    /// Gives the sample's number.
    pub fn add_sample(&mut self, samples: &[i16], repeats: bool) -> u16 {
        let start = self.body.len();
        self.body.extend(adpcm::encode_sample(samples, repeats));
        self.samples.push(start..self.body.len());
        self.sample_count()
    }

    /// The header and the body.
    pub fn write(&self) -> [Vec<u8>; 2] {
        let tones: usize = self.programs.values().map(Vec::len).sum();
        let size = TONES_AT + PROGRAM_BYTES * (self.programs.len() + 1);
        let mut writer = Writer::little();
        writer.bytes(b"pBAV").u32(7).u32(0).u32((size + self.body.len()) as u32).u16(0xeeee);
        writer
            .u16(self.programs.len() as u16)
            .u16(tones as u16)
            .u16(self.sample_count())
            .bytes(&[127, 64, 0, 0])
            .u32(u32::MAX);
        for program in 0..PROGRAMS {
            writer.padded(&[self.programs.get(&program).map_or(0, Vec::len) as u8, 127, 0, 0, 64], 16);
        }
        for (&program, tones) in &self.programs {
            let end = writer.position() + PROGRAM_BYTES;
            for tone in tones.iter().take(16) {
                let pan = 64u8.wrapping_add_signed(tone.pan);
                writer
                    .bytes(&[0, 0, tone.volume, pan, tone.centre, tone.shift])
                    .padded(&tone.notes, 6)
                    .padded(&tone.bend, 4);
                writer
                    .u16(tone.envelope[0])
                    .u16(tone.envelope[1])
                    .u16(program.into())
                    .u16(tone.sample)
                    .zeros(8);
            }
            writer.pad_to(end);
        }
        self.samples
            .iter()
            .fold(writer.u16(0), |writer, sample| writer.u16((sample.len() / 8) as u16))
            .pad_to(size);
        [writer.finish(), self.body.clone()]
    }
}
