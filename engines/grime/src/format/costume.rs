//! `.cosb` costumes: chores, each a bundle of keyed tracks.

use greenroom_core::{Reader, Result, Writer};

use super::fields::{ReadFields, WriteFields};

/// The length that stands for none.
const ENDLESS: f32 = 1000.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Costume {
    pub chores: Vec<Chore>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chore {
    pub name: String,
    /// `None` plays until it is stopped.
    pub seconds: Option<f32>,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackKind {
    Mesh,
    Skeleton,
    TextureIndex,
    Animation,
    LuaCode,
    LuaVariable,
    Sprite,
    Shadow,
    AnimationWeight,
    Sound,
}

const TAGS: [(TrackKind, &str); 10] = [
    (TrackKind::Mesh, "mesh"),
    (TrackKind::Skeleton, "skel"),
    (TrackKind::TextureIndex, "texi"),
    (TrackKind::Animation, "anim"),
    (TrackKind::LuaCode, "luac"),
    (TrackKind::LuaVariable, "luav"),
    (TrackKind::Sprite, "sprt"),
    (TrackKind::Shadow, "shad"),
    (TrackKind::AnimationWeight, "awgt"),
    (TrackKind::Sound, "snd2"),
];

impl TrackKind {
    pub fn tag(self) -> &'static str {
        TAGS[self as usize].1
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub kind: TrackKind,
    /// A file, a variable or a line of Lua.
    pub argument: String,
    pub hash: u32,
    pub parent: i32,
    pub keys: Vec<TrackKey>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrackKey {
    pub seconds: f32,
    pub value: f32,
}

impl Track {
    /// `keys` are seconds and values.
    pub fn new(kind: TrackKind, argument: &str, keys: &[(f32, f32)]) -> Self {
        let keys = keys.iter().map(|&(seconds, value)| TrackKey { seconds, value }).collect();
        Self { kind, argument: argument.into(), hash: 0, parent: -1, keys }
    }
}

impl Chore {
    pub(crate) fn arguments(&self, kind: TrackKind) -> impl Iterator<Item = &str> {
        self.tracks.iter().filter(move |track| track.kind == kind).map(|track| track.argument.as_str())
    }

    /// A wear chore gives an actor a body.
    pub(crate) fn is_worn(&self) -> bool {
        [TrackKind::Mesh, TrackKind::Skeleton].into_iter().all(|kind| self.arguments(kind).next().is_some())
    }
}

impl Costume {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let chores = Reader::little(bytes).list(12, |from| {
            let (name, seconds) = (from.string()?, from.f32()?);
            Ok(Chore {
                name,
                seconds: (seconds != ENDLESS).then_some(seconds),
                tracks: from.list(16, read_track)?,
            })
        })?;
        Ok(Self { chores })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::little();
        writer.list(&self.chores, |to, chore| {
            to.string(&chore.name).f32(chore.seconds.unwrap_or(ENDLESS)).list(&chore.tracks, |to, track| {
                to.string(&format!("!{}{}", track.kind.tag(), track.argument))
                    .u32(track.hash)
                    .i32(track.parent);
                to.list(&track.keys, |to, key| to.f32(key.seconds).f32(key.value))
            })
        });
        writer.finish()
    }
}

fn read_track(from: &mut Reader) -> Result<Track> {
    let name = from.string()?;
    let tagged =
        TAGS.iter().find_map(|&(kind, tag)| Some((kind, name.strip_prefix('!')?.strip_prefix(tag)?)));
    let (kind, argument) = tagged.ok_or_else(|| from.damaged(format!("{name:?} is no kind of track")))?;
    Ok(Track {
        kind,
        argument: argument.into(),
        hash: from.u32()?,
        parent: from.i32()?,
        keys: from.list(8, |from| Ok(TrackKey { seconds: from.f32()?, value: from.f32()? }))?,
    })
}
