//! `DBnnANM.BIN`, `DBnnFRM.BIN` and `DBnnROT.BIN`: animations, their frames and the frames' keys.

use std::collections::BTreeMap;

use greenroom_core::{Error, Reader, Result, Writer};

use super::fixed::{Quaternion, Vector};

const SLOTS: u16 = 1280;
const ROOT_MOVE: u32 = 1 << 29;
/// A frame is stored in vertical blanks, of five units of time each.
const TIME_PER_BLANK: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AnimationId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Its w has one bit less than the rest, so it stays under 4096.
    Turn { channel: u8, rotation: Quaternion },
    /// How far the root goes during the frame.
    RootMove(Vector),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AnimationFrame {
    /// Raised when the frame ends.
    pub events: u16,
    /// In 1/300 s.
    pub duration: i32,
    pub keys: Vec<Key>,
}

impl AnimationFrame {
    pub const RELEASE: u16 = 16;
    pub const FOOTSTEP: u16 = 256;
    pub const GRAB: u16 = 2048;
}

pub type Animation = Vec<AnimationFrame>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Animations(pub BTreeMap<AnimationId, Animation>);

impl Key {
    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let (low, high) = (reader.u32()?, reader.u32()?);
        let field = |word: u32, first: u32, bits: u32| ((word << (32 - first - bits)) as i32) >> (32 - bits);
        let (x, y, z) = (field(low, 0, 14), field(low, 14, 14), field(high, 0, 14));
        Ok(match low & ROOT_MOVE {
            0 => Self::Turn {
                channel: (high >> 27) as u8,
                rotation: Quaternion([x, y, z, field(high, 14, 13)]),
            },
            _ => Self::RootMove(Vector::new(x, y, z)),
        })
    }

    fn write(&self, writer: &mut Writer) {
        let ([x, y, z, w], channel, flag) = match *self {
            Self::Turn { channel, rotation } => (rotation.0.map(|part| part as u32), channel, 0),
            Self::RootMove(by) => ([by.x, by.y, by.z, 0].map(|part| part as u32), 1, ROOT_MOVE),
        };
        writer
            .u32(x & 0x3fff | (y & 0x3fff) << 14 | flag)
            .u32(z & 0x3fff | (w & 0x1fff) << 14 | u32::from(channel) << 27);
    }
}

impl Animations {
    pub fn read(mut index: Reader<'_>, frames: Reader<'_>, keys: Reader<'_>) -> Result<Self> {
        // Animations may share frames and frames keys, but not without end.
        let mut room = 16 * (frames.remaining() + keys.remaining());
        let mut read_frame = |frame: &mut Reader<'_>| {
            let (events, blanks, first, count) = (frame.u16()?, frame.u16()?, frame.u16()?, frame.u16()?);
            room = room
                .checked_sub(8 + 8 * usize::from(count))
                .ok_or_else(|| frame.damaged("animations overlap"))?;
            let keys = keys.at(8 * usize::from(first))?.records(count.into(), 8, Key::read)?;
            Ok(AnimationFrame { events, duration: i32::from(blanks) * TIME_PER_BLANK, keys })
        };
        let spans = index
            .records((index.remaining() / 4).min(SLOTS.into()), 4, |span| Ok((span.u16()?, span.u16()?)))?;
        let present = (0..SLOTS).zip(spans).filter(|&(_, (first, count))| first != u16::MAX && count > 0);
        let animations = present.map(|(id, (first, count))| {
            Ok((
                AnimationId(id),
                frames.at(8 * usize::from(first))?.records(count.into(), 8, &mut read_frame)?,
            ))
        });
        animations.collect::<Result<_>>().map(Self)
    }

    /// The index, the frames and the keys.
    pub fn write(&self) -> Result<[Vec<u8>; 3]> {
        let [mut index, mut frames, mut keys] = [(); 3].map(|()| Writer::little());
        let next = |records: &Writer| {
            u16::try_from(records.position() / 8).map_err(|_| Error::too_large("there are too many keys"))
        };
        for slot in 0..SLOTS {
            let animation = self.0.get(&AnimationId(slot)).map_or(&[][..], Vec::as_slice);
            index
                .u16(if animation.is_empty() { u16::MAX } else { next(&frames)? })
                .u16(animation.len() as u16);
            for frame in animation {
                frames
                    .u16(frame.events)
                    .u16((frame.duration / TIME_PER_BLANK) as u16)
                    .u16(next(&keys)?)
                    .u16(frame.keys.len() as u16);
                frame.keys.iter().for_each(|key| key.write(&mut keys));
            }
        }
        Ok([index, frames, keys].map(Writer::finish))
    }
}
