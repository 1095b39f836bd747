//! `TEMPLATE.BIN`, the kinds of object, and `DBnnLP.BIN`, where a level puts them.

use greenroom_core::{Reader, Result, Writer};
use serde::{Deserialize, Serialize};

use super::fixed::{Quaternion, Vector};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TemplateId(pub u16);

/// Picks an object's constructor (0x800b7de8).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Class(pub u8);

impl Class {
    pub const SLIDING_DOOR: Self = Self(3);
    pub const HINGED_DOOR: Self = Self(4);
    pub const SWINGING_DOOR: Self = Self(8);
    pub const COLLECTIBLE: Self = Self(11);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Template {
    pub flags: u32,
    pub class: Class,
    /// A skeleton if it is jointed, otherwise a model.
    pub shape: u16,
    /// Of a door: a sliding one's step on each axis, or a hinged one's speed in x.
    pub door_step: Vector,
    pub door_shut: i16,
    pub door_open: i16,
    pub sound: u8,
    pub opens_either_way: bool,
    pub liftable: bool,
    pub rolls: bool,
    pub damage: u8,
    pub trigger_radius: u16,
    /// 4096 keeps all of its speed.
    pub bounce: u16,
}

impl Template {
    pub const JOINTED: u32 = 1;
    pub const NOT_SOLID: u32 = 8;
    pub const CLIMBABLE: u32 = 64;
    pub(crate) const WAITS_WHEN_SHUT: u32 = 0x1000_0000;
    pub const WAITS_WHEN_OPEN: u32 = 0x2000_0000;
    pub(crate) const AUTOMATIC: u32 = 0x4000_0000;
    const SIZE: usize = 56;

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub fn read_all(mut reader: Reader<'_>) -> Result<Vec<Self>> {
        reader.records(reader.remaining() / Self::SIZE, Self::SIZE, |reader| {
            let record = reader.take(Self::SIZE)?;
            let (word, byte) = (|offset| record.at(offset)?.i16(), |offset| record.at(offset)?.u8());
            Ok(Self {
                flags: record.at(0)?.u32()?,
                class: Class(byte(4)?),
                shape: word(0x10)? as u16,
                door_step: Vector::new(word(0x18)?.into(), word(0x1a)?.into(), word(0x1c)?.into()),
                door_shut: word(0x1e)?,
                door_open: word(0x20)?,
                sound: byte(0x24)?,
                opens_either_way: word(0x26)? != 0,
                liftable: word(0x28)? != 0,
                rolls: word(0x30)? == 1,
                damage: byte(0x32)?,
                trigger_radius: word(0x34)? as u16,
                bounce: word(0x36)? as u16,
            })
        })
    }

    pub(crate) fn write_all(templates: &[Self]) -> Vec<u8> {
        let record = |template: &Self| {
            let mut writer = Writer::little();
            writer.u32(template.flags).u8(template.class.0).pad_to(0x10).u16(template.shape).pad_to(0x18);
            template.door_step.axes().into_iter().fold(&mut writer, |writer, step| writer.i16(step as i16));
            writer.i16(template.door_shut).i16(template.door_open).u16(0).u16(template.sound.into());
            writer.u16(template.opens_either_way.into()).u16(template.liftable.into()).pad_to(0x30);
            writer
                .u16(template.rolls.into())
                .u16(template.damage.into())
                .u16(template.trigger_radius)
                .u16(template.bounce);
            writer.finish()
        };
        templates.iter().flat_map(record).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// [`Self::OBJECT`]; or 2 a camera post, 3 a sound, 6 a room's settings, 7 a spawn spot.
    pub kind: u32,
    pub template: TemplateId,
    pub position: Vector,
    pub rotation: Quaternion,
    /// What cut-scenes and the level's code call it; 0 if nothing does.
    pub id: u16,
    /// The level that using it leads to.
    pub exit: u8,
}

impl Placement {
    pub const OBJECT: u32 = 1;
    const SIZE: usize = 96;

    pub fn read_all(mut reader: Reader<'_>) -> Result<Vec<Self>> {
        let count = reader.u32()? as usize;
        reader.records(count, Self::SIZE, |reader| {
            let mut record = reader.take(Self::SIZE)?;
            let (kind, template) = (record.u32()?, TemplateId(record.u32()? as u16));
            let position = super::long_vector(&mut record)?;
            let rotation = Quaternion([record.i32()?, record.i32()?, record.i32()?, record.i32()?]);
            Ok(Self {
                kind,
                template,
                position,
                rotation,
                id: record.at(0x2a)?.u16()?,
                exit: record.at(0x42)?.u8()?,
            })
        })
    }

    pub(crate) fn write_all(placements: &[Self]) -> Vec<u8> {
        let mut writer = Writer::little();
        writer.u32(placements.len() as u32);
        for placement in placements {
            let start = writer.position();
            super::Vectors::long_vector(
                writer.u32(placement.kind).u32(placement.template.0.into()),
                placement.position,
            );
            placement.rotation.0.into_iter().fold(&mut writer, Writer::i32);
            writer
                .u16(0)
                .u16(placement.id)
                .pad_to(start + 0x42)
                .u8(placement.exit)
                .pad_to(start + Self::SIZE);
        }
        writer.finish()
    }
}
