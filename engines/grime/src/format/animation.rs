//! `.animb` animations.

use greenroom_core::{Reader, Result, Writer};

use super::fields::{ReadFields, WriteFields};

const MOVES: u32 = 3;
const ROTATES: u32 = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    pub name: String,
    pub seconds: f32,
    pub channels: Vec<Channel>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub joint: String,
    /// A higher one takes the joint from a lower one.
    pub priority: u32,
    pub keys: Keys,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Keys {
    Translations(Vec<Key<3>>),
    Rotations(Vec<Key<4>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key<const N: usize> {
    pub value: [f32; N],
    pub seconds: f32,
}

fn read_keys<const N: usize>(from: &mut Reader) -> Result<Vec<Key<N>>> {
    from.list(4 * N + 4, |from| Ok(Key { value: from.floats()?, seconds: from.f32()? }))
}

fn write_keys<'a, const N: usize>(to: &'a mut Writer, keys: &[Key<N>]) -> &'a mut Writer {
    to.list(keys, |to, key| to.floats(&key.value).f32(key.seconds))
}

impl Animation {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::little(bytes);
        let (name, seconds) = (reader.string()?, reader.f32()?);
        let channels = reader.list(20, |from| {
            let (joint, kind, priority, _unknown) = (from.string()?, from.u32()?, from.u32()?, from.u32()?);
            let keys = match kind {
                MOVES => Keys::Translations(read_keys(from)?),
                ROTATES => Keys::Rotations(read_keys(from)?),
                _ => return Err(from.damaged(format!("a channel of kind {kind}"))),
            };
            Ok(Channel { joint, priority, keys })
        })?;
        Ok(Self { name, seconds, channels })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::little();
        writer.string(&self.name).f32(self.seconds).list(&self.channels, |to, channel| {
            to.string(&channel.joint);
            match &channel.keys {
                Keys::Translations(keys) => write_keys(to.u32(MOVES).u32(channel.priority).u32(0), keys),
                Keys::Rotations(keys) => write_keys(to.u32(ROTATES).u32(channel.priority).u32(0), keys),
            }
        });
        writer.finish()
    }
}
