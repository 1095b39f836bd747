//! `DBnnHIE.BIN`: the hierarchies that characters are built on.

use std::collections::BTreeMap;

use greenroom_core::{Context, Reader, Result, Writer};
use serde::{Deserialize, Serialize};

use super::fixed::{Bounds, Vector};
use super::{ModelId, Vectors, long_vector, short_bounds};

const SLOTS: u16 = 256;
const NO_JOINT: u8 = 0xff;

/// It is also the number of the character that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SkeletonId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Joint {
    /// An earlier joint.
    pub parent: Option<usize>,
    /// From the parent. The root's y is the origin less the floor.
    pub offset: Vector,
    pub model: ModelId,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skeleton {
    pub body: Bounds,
    /// The joint that each channel of an animation turns.
    pub channels: [Option<u8>; 32],
    /// Depth first.
    pub joints: Vec<Joint>,
}

impl Skeleton {
    fn read(mut reader: Reader<'_>) -> Result<Self> {
        let count = usize::from(reader.u32()? as u16).min(255);
        let body = short_bounds(&mut reader)?;
        let channels = reader.array()?.map(|joint: u8| (usize::from(joint) < count).then_some(joint));
        let mut depths: Vec<u16> = Vec::new();
        let joints = reader.records(count, 40, |reader| {
            let mut record = reader.take(40)?;
            let depth = record.at(2)?.u16()?;
            let parent = depths.iter().rposition(|&earlier| earlier < depth);
            depths.push(depth);
            record.seek(0x14)?;
            Ok(Joint { parent, offset: long_vector(&mut record)?, model: ModelId(record.u32()? as u16) })
        })?;
        Ok(Self { body, channels, joints })
    }

    fn write(&self, writer: &mut Writer) {
        writer
            .u32(self.joints.len() as u32)
            .short_bounds(self.body)
            .bytes(&self.channels.map(|joint| joint.unwrap_or(NO_JOINT)));
        let mut depths: Vec<u16> = Vec::new();
        for joint in &self.joints {
            let depth = 1 + joint.parent.and_then(|parent| depths.get(parent).copied()).unwrap_or(0);
            depths.push(depth);
            writer.u16(0).u16(depth).zeros(16).long_vector(joint.offset).u32(joint.model.0.into());
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skeletons(pub BTreeMap<SkeletonId, Skeleton>);

impl Skeletons {
    pub fn read(mut reader: Reader<'_>) -> Result<Self> {
        let offsets = reader.records(SLOTS.into(), 4, Reader::u32)?;
        let read = |(slot, offset): (u16, u32)| {
            let skeleton = reader.at(offset as usize).and_then(Skeleton::read);
            Ok((SkeletonId(slot), skeleton.within(|| format!("skeleton {slot}"))?))
        };
        (0..SLOTS).zip(offsets).filter(|&(_, offset)| offset != 0).map(read).collect::<Result<_>>().map(Self)
    }

    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::little();
        writer.zeros(4 * usize::from(SLOTS));
        for (id, skeleton) in self.0.range(..SkeletonId(SLOTS)) {
            let offset = writer.position() as u32;
            skeleton.write(writer.patch(4 * usize::from(id.0), |slot| slot.u32(offset)));
        }
        writer.finish()
    }
}
