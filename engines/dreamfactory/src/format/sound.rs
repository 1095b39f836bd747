//! Sounds (SOUN) and their three codecs. Each block decodes alone.

use greenroom_audio::Clip;
use greenroom_audio::ima::STEPS as IMA_STEPS;
use greenroom_core::{Reader, Result, limits};

use super::fields::{Fields, Layout};
use super::{Container, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Delta8,
    Delta16,
    Ima,
}

const BLOCK_SAMPLES: usize = 4095;

struct Ima {
    sample: i16,
    index: usize,
}

impl Ima {
    fn decode(&mut self, code: u8) -> i16 {
        let (step, size) = (IMA_STEPS[self.index], i32::from(code & 7));
        let change =
            (step >> 3) + (size >> 2) * step + (size >> 1 & 1) * (step >> 1) + (size & 1) * (step >> 2);
        let sample = i32::from(self.sample) + if code & 8 == 0 { change } else { -change };
        self.sample = sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        self.index =
            self.index.saturating_add_signed(if size < 4 { -1 } else { 2 * size as isize - 6 }).min(88);
        self.sample
    }

    fn encode(&mut self, sample: i16) -> u8 {
        let change = i32::from(sample) - i32::from(self.sample);
        let code = (change.abs() * 4 / IMA_STEPS[self.index]).min(7) as u8 | u8::from(change < 0) << 3;
        self.decode(code);
        code
    }
}

/// The high bit chooses between a coarse level and a fine step, each of seven signed bits.
fn next_delta16(previous: i16, code: u8) -> i16 {
    let level = i16::from((code << 1) as i8) << 8;
    if code & 0x80 == 0 { previous.wrapping_add(level >> 4) } else { level }
}

impl Codec {
    pub fn decode(self, mut block: Reader, samples: &mut Vec<i16>) -> Result<()> {
        match self {
            _ if block.at_end() => {}
            Self::Delta8 => {
                let sample = |level: u8| i16::from(level.wrapping_sub(0x40) as i8).saturating_mul(512);
                let mut level = block.u8()?;
                while let Ok(code) = block.u8() {
                    let count = usize::from(code & 0x3f) + 1;
                    match code >> 6 {
                        2 => {
                            for &pair in block.bytes(count.min(block.remaining()))? {
                                for step in [pair as i8 >> 4, (pair << 4) as i8 >> 4] {
                                    level = level.wrapping_add_signed(step);
                                    samples.push(sample(level));
                                }
                            }
                        }
                        3 if samples.len() < limits::SOUND_SAMPLES => {
                            samples.resize(samples.len() + count, sample(level))
                        }
                        3 => return Err(block.damaged("an absurdly long sound")),
                        _ => {
                            level = code;
                            samples.push(sample(level));
                        }
                    }
                }
            }
            Self::Delta16 => samples.extend(block.rest().iter().scan(0, |sample, &code| {
                *sample = next_delta16(*sample, code);
                Some(*sample)
            })),
            Self::Ima => {
                let mut state = Ima { sample: block.i16()?, index: block.u8()?.min(88).into() };
                samples.push(state.sample);
                for &pair in block.rest() {
                    samples.extend([state.decode(pair & 15), state.decode(pair >> 4)]);
                }
            }
        }
        Ok(())
    }

    fn encode(self, samples: &[i16]) -> Vec<u8> {
        match self {
            Self::Delta8 => {
                let levels: Vec<_> = samples.iter().map(|sample| ((sample >> 9) + 0x40) as u8).collect();
                let mut block = vec![0x40];
                for run in levels.chunk_by(u8::eq).flat_map(|run| run.chunks(65)) {
                    block.push(run[0]);
                    block.extend((run.len() > 1).then(|| 0xc0 | (run.len() - 2) as u8));
                }
                block
            }
            Self::Delta16 => {
                let codes = samples.iter().scan(0i16, |previous, &sample| {
                    let step = (i32::from(sample) - i32::from(*previous)) >> 5;
                    let code = if (-64..64).contains(&step) {
                        step as u8 & 0x7f
                    } else {
                        (sample >> 9) as u8 | 0x80
                    };
                    *previous = next_delta16(*previous, code);
                    Some(code)
                });
                codes.collect()
            }
            Self::Ima => {
                let swing = samples.windows(2).take(8).map(|pair| i32::from(pair[0].abs_diff(pair[1]))).max();
                let index = IMA_STEPS.partition_point(|&step| Some(step) < swing).min(88);
                let mut state = Ima { sample: samples[0], index };
                let mut block = [&samples[0].to_le_bytes()[..], &[index as u8]].concat();
                for pair in samples[1..].chunks(2) {
                    block.push(state.encode(pair[0]) | state.encode(pair[pair.len() - 1]) << 4);
                }
                block
            }
        }
    }
}

pub fn read_sound(file: &Container, slot: Slot) -> Result<Clip> {
    file.parse(slot, b"SOUN", |fields| {
        let codec = match (fields.short(0x1a)?, fields.short(0x18)?) {
            (1, _) => Codec::Delta8,
            (_, 0) => Codec::Delta16,
            _ => Codec::Ima,
        };
        let rate = fields.long(0x1c)?;
        if !(1000..=96_000).contains(&rate) {
            return Err(fields.damaged(format!("a sound of {rate} samples a second")));
        }
        let starts = fields.each(0x2c, fields.long(0x28)?.max(1), 4, |entry| Ok(entry.long(0)? as usize))?;
        let mut samples = Vec::new();
        for (index, &start) in starts.iter().enumerate() {
            let mut rest = fields.at(start)?;
            let length = starts.get(index + 1).map_or(rest.remaining(), |end| end.wrapping_sub(start));
            codec.decode(rest.take(length)?, &mut samples)?;
        }
        if let Ok(size @ 1..) = usize::try_from(fields.long(0x24)?) {
            samples.truncate(if codec == Codec::Delta8 { size } else { size / 2 });
        }
        Ok(Clip::mono(rate as u32, samples))
    })
}

pub fn write_sound(rate: u32, samples: &[i16], codec: Codec) -> Vec<u8> {
    let blocks: Vec<_> = samples.chunks(BLOCK_SAMPLES).map(|block| codec.encode(block)).collect();
    let sample_bytes = if codec == Codec::Delta8 { 1 } else { 2 };
    let mut sound = Layout::new(b"SOUN");
    sound.short(0x18, (codec == Codec::Ima).into()).short(0x1a, sample_bytes as i32).long(0x1c, rate as i32);
    sound.count(0x24, samples.len() * sample_bytes).count(0x28, blocks.len());
    let mut start = 0x30 + 4 * blocks.len();
    sound.table(0x2c, 4, &blocks, |sound, at, block| {
        sound.count(at, start).bytes(start, block);
        start += block.len();
    });
    sound.count(0x2c + 4 * blocks.len(), start).finish()
}
