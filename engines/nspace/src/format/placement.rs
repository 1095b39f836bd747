//! `TEMPLATE.BIN`, the kinds of object, and `DBnnLP.BIN`, where a level puts them.

use greenroom_core::{Reader, Result, Writer};
use serde::{Deserialize, Serialize};

use super::fixed::{Quaternion, Vector};
use super::landmarks::Landmarks;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TemplateId(pub u16);

/// Picks an object's constructor (0x800b7de8).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Class(pub u8);

impl Class {
    pub const SPINNER: Self = Self(2);
    pub const SLIDING_DOOR: Self = Self(3);
    pub const HINGED_DOOR: Self = Self(4);
    pub const SWINGING_DOOR: Self = Self(8);
    pub const EMITTER: Self = Self(10);
    pub const PLATFORM: Self = Self(11);
    /// An object that is made from such a template has 11 as its own class, in another numbering.
    pub const COLLECTIBLE: Self = Self(12);
    /// Carried, and never thrown.
    pub const TOOL: Self = Self(13);
    pub const BREAKABLE: Self = Self(14);
    pub const WALKER: Self = Self(15);
    /// No file has it: the set-up gives one template a routine of its own.
    pub(crate) const RISING_DOOR: Self = Self(0x83);
}

/// Eight words of a template, which each class reads in its own way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Values(pub [i16; 8]);

impl Values {
    pub fn of_door(step: i16, open: i16, opens_either_way: bool) -> Self {
        Self([step, 0, 0, 0, open, 0, 0, opens_either_way.into()])
    }

    pub fn of_platform(step: Vector, range: Vector) -> Self {
        let ([a, b, c], [d, e, f]) = (step.axes(), range.axes());
        Self([a, b, c, d, e, f, 0, 0].map(|value| value as i16))
    }

    pub fn of_collectible(kind: i16) -> Self {
        Self([0, 0, 0, 0, 0, 0, 0, kind])
    }

    /// On each axis, of a sliding door, a platform or a spinner. A hinged door's speed is in x.
    pub fn step(self) -> Vector {
        [0, 1, 2].map(|axis| i32::from(self.0[axis])).into()
    }

    /// Of a platform.
    pub fn range(self) -> Vector {
        [3, 4, 5].map(|axis| i32::from(self.0[axis])).into()
    }

    pub fn shut(self) -> i32 {
        self.0[3].into()
    }

    pub fn open(self) -> i32 {
        self.0[4].into()
    }

    pub fn opens_either_way(self) -> bool {
        self.0[7] != 0
    }

    /// Of a collectible.
    pub fn kind(self) -> i16 {
        self.0[7]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Template {
    pub flags: u32,
    pub class: Class,
    /// A skeleton if it is jointed, otherwise a model.
    pub shape: u16,
    /// Which of the executable's routines sends out its particles; 0 for none.
    pub emission: u8,
    /// From +0x18, what its class makes of it.
    pub values: Values,
    pub sound: u8,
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
    /// A platform reads two of those flags as these.
    pub const TO_AND_FRO: u32 = Self::WAITS_WHEN_SHUT;
    pub const WAITS_FOR_A_RIDER: u32 = Self::AUTOMATIC;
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
                emission: byte(9)?,
                values: Values(record.at(0x18)?.array::<16>().map(|bytes| {
                    std::array::from_fn(|index| i16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]))
                })?),
                sound: byte(0x24)?,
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
            writer.u32(template.flags).u8(template.class.0).pad_to(9).u8(template.emission);
            let mut values = template.values.0;
            values[6] = values[6].max(template.sound.into());
            values.into_iter().fold(writer.pad_to(0x10).u16(template.shape).pad_to(0x18), Writer::i16);
            writer.u16(template.liftable.into()).pad_to(0x30);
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

/// A record of kind 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub template: TemplateId,
    pub position: Vector,
    pub is_liftable: bool,
    pub rotation: Quaternion,
    /// What cut-scenes and the level's code call it; 0 if nothing does.
    pub id: u16,
    /// The level that using it leads to. A character keeps a count of loops here.
    pub exit: u8,
    /// What using it plays.
    pub cut_scene: u8,
    /// From +0x46. Of a collectible: its copies, their group of spots, and whether they go there at the start.
    /// Of a walker: its first post, its speed, and how near a post it turns.
    pub values: [u16; 3],
}

impl Placement {
    const OBJECT: u32 = 1;
    const LIFTABLE: u32 = 0x1_0000;
    const SIZE: usize = 96;

    pub fn read_all(mut reader: Reader<'_>) -> Result<(Vec<Self>, Landmarks)> {
        let (count, mut objects, mut landmarks) = (reader.u32()? as usize, Vec::new(), Landmarks::default());
        for mut record in reader.records(count, Self::SIZE, |reader| reader.take(Self::SIZE))? {
            match record.u32()? {
                Self::OBJECT => objects.push(Self::read(record)?),
                kind => landmarks.read(kind, record)?,
            }
        }
        Ok((objects, landmarks))
    }

    fn read(mut record: Reader<'_>) -> Result<Self> {
        let mut values = record.at(0x46)?;
        Ok(Self {
            template: TemplateId(record.u32()? as u16),
            position: super::long_vector(&mut record)?,
            is_liftable: record.at(0x14)?.u32()? & Self::LIFTABLE != 0,
            rotation: Quaternion([record.i32()?, record.i32()?, record.i32()?, record.i32()?]),
            id: record.at(0x2a)?.u16()?,
            exit: record.at(0x42)?.u8()?,
            cut_scene: record.at(0x44)?.u8()?,
            values: [values.u16()?, values.u16()?, values.u16()?],
        })
    }

    fn write(&self) -> Vec<u8> {
        let mut writer = Writer::little();
        writer.u32(Self::OBJECT).u32(self.template.0.into());
        self.position
            .axes()
            .into_iter()
            .fold(&mut writer, Writer::i32)
            .u32(Self::LIFTABLE * u32::from(self.is_liftable));
        self.rotation.0.into_iter().fold(&mut writer, Writer::i32).u16(0).u16(self.id);
        writer.pad_to(0x42).u16(self.exit.into()).u16(self.cut_scene.into());
        self.values.into_iter().fold(&mut writer, Writer::u16);
        writer.finish()
    }

    pub(crate) fn write_all(placements: &[Self], landmarks: &Landmarks) -> Vec<u8> {
        let records = Vec::from_iter(placements.iter().map(Self::write).chain(landmarks.records()));
        let mut writer = Writer::little();
        records
            .iter()
            .fold(writer.u32(records.len() as u32), |writer, record| writer.padded(record, Self::SIZE));
        writer.finish()
    }
}
