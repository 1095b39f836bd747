//! `Sound`

use greenroom_core::SAMPLE_RATE;
use serde::{Deserialize, Serialize};

use crate::format::sound::Manner;
use crate::format::{Character, Text};
use crate::library::{Asset, SoundId, Source};
use crate::script::builtins::Builder;
use crate::script::flags::{BUILT_IN, FIXED};
use crate::script::number::truncated;
use crate::script::{Call, Done, Kind, Machine, ObjectId, Value};
use crate::world::loading::Load;
use crate::world::node::NodeId;
use crate::world::sound::Levels;

/// In the order of [`Levels::sides`].
const SIDES: [&str; 4] = ["ll", "lr", "rr", "rl"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SoundObject {
    /// The path of its clip. Without one it stands for all sound.
    target: Option<Text>,
    id: Option<SoundId>,
    /// In milliseconds.
    pub duration: Option<f64>,
    pub position: f64,
    file_size: Option<u32>,
    /// Its file is on its way, and it may have been started already.
    is_loading: bool,
    put_off: Option<Manner>,
}

fn sound<'a>(m: &'a mut Machine<'_>, id: ObjectId) -> Option<&'a mut SoundObject> {
    if let Kind::Sound(sound) = &mut m[id].kind { Some(sound) } else { None }
}

/// `None` if its clip is not there, and `Some(None)` if it has none.
fn owner(m: &mut Machine<'_>, id: ObjectId) -> Done<Option<Option<NodeId>>> {
    match sound(m, id).map(|sound| sound.target.clone()) {
        Some(Some(path)) => Ok(m.find_node(m.target_or_root(), &path.into(), false)?.map(Some)),
        other => Ok(other.map(|_| None)),
    }
}

/// A method that gives undefined unless the sound's clip is there.
fn owned<R>(
    act: impl Fn(&mut Machine<'_>, Option<NodeId>, &Call<'_>) -> Done<R> + Send + Sync + 'static,
) -> impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<Option<R>> + Send + Sync + 'static {
    move |m, call| owner(m, call.this)?.map(|owner| act(m, owner, call)).transpose()
}

fn levels<'a>(m: &'a mut Machine<'_>, owner: Option<NodeId>) -> Option<&'a mut Levels> {
    match owner {
        Some(owner) => m[owner].clip_mut().map(|clip| &mut clip.levels),
        None => Some(&mut m.sounds.levels),
    }
}

/// With its duration.
fn exported(m: &mut Machine<'_>, owner: Option<NodeId>, name: &Value) -> Done<Option<(SoundId, f64)>> {
    let (name, movie) = (m.text(name)?, m[owner.unwrap_or_else(|| m.root_of(m.base()))].movie);
    let Some(asset) = m.movie(movie).exported(&name).map(|id| Asset(m.source(movie), id)) else {
        return Ok(None);
    };
    let (asset, home) = m.library.home(asset);
    let Some(Character::Sound(sound)) = home.characters.get(&asset.1) else { return Ok(None) };
    Ok(Some((SoundId::Event(asset), sound.milliseconds())))
}

fn start(m: &mut Machine<'_>, object: ObjectId, owner: Option<NodeId>, manner: Manner) {
    match sound(m, object) {
        Some(sound) if sound.is_loading => sound.put_off = Some(manner),
        Some(SoundObject { id: Some(id), .. }) => {
            let id = id.clone();
            m.start_sound(id, manner, owner, Some(object));
        }
        _ => {}
    }
}

impl Machine<'_> {
    pub(crate) fn take_loaded_sound(
        &mut self,
        object: ObjectId,
        file: Option<(Source, usize)>,
        plays: bool,
    ) -> Done<()> {
        let id = file.as_ref().map(|(source, _)| SoundId::File(source.clone()));
        let samples =
            id.as_ref().map(|id| self.library.sound(id)).filter(|samples| samples.clip.frames() > 0);
        let Some(sound) = sound(self, object) else { return Ok(()) };
        sound.duration =
            samples.map(|it| (it.clip.frames() as f64 * 1000.0 / f64::from(it.clip.rate.max(1))).round());
        (sound.id, sound.is_loading, sound.position, sound.file_size) =
            (id, false, 0.0, file.map(|(_, size)| size as u32));
        let (is_loaded, manner) =
            (sound.duration.is_some(), sound.put_off.take().or(plays.then(Manner::default)));
        if let Some((manner, owner)) = manner.filter(|_| is_loaded).zip(owner(self, object)?) {
            start(self, object, owner, manner);
        }
        Ok(self.queue_method(object, "onLoad", vec![is_loaded.into()]))
    }
}

fn add_levels(b: &mut Builder<'_>) {
    b.method(
        "getPan",
        owned(|m, owner, _| {
            Ok(levels(m, owner).map(|Levels { sides: [left, _, right, _], .. }| match *left {
                100 => right.wrapping_abs().wrapping_sub(100),
                left => 100_i32.wrapping_sub(left.wrapping_abs()),
            }))
        }),
    );
    b.method(
        "getTransform",
        owned(|m, owner, _| {
            Ok(levels(m, owner)
                .map(|it| it.sides.map(Value::from))
                .map(|sides| m.new_record(SIDES.into_iter().zip(sides))))
        }),
    );
    b.method("getVolume", owned(|m, owner, _| Ok(levels(m, owner).map(|it| it.volume))));
    let level = |m: &mut Machine<'_>, call: &Call<'_>| {
        call.args.first().map_or(Ok(0), |it| m.number(it).map(truncated))
    };
    b.method(
        "setPan",
        owned(move |m, owner, call| {
            let pan = level(m, call)?;
            Ok(levels(m, owner)
                .map(|it| it.sides = [100_i32.wrapping_sub(pan.max(0)), 0, pan.min(0).wrapping_add(100), 0]))
        }),
    );
    b.method(
        "setTransform",
        owned(|m, owner, call| {
            let source = m.object_or_blank(call.arg(0))?;
            for (index, name) in SIDES.into_iter().enumerate() {
                if m.own(source, name).is_some() {
                    let level = m.get_number(source, name).map(crate::script::number::wrapped)?;
                    levels(m, owner).into_iter().for_each(|it| it.sides[index] = level);
                }
            }
            Ok(())
        }),
    );
    b.method(
        "setVolume",
        owned(move |m, owner, call| {
            level(m, call).map(|volume| levels(m, owner).map(|it| it.volume = volume))
        }),
    );
}

pub fn add(b: &mut Builder<'_>) {
    b.class("Sound", FIXED, |m, call| {
        let target = call.arg(0).something().map(|target| m.text(target)).transpose()?;
        Ok(m.make(call.this, Kind::Sound(Box::new(SoundObject { target, ..SoundObject::default() }))))
    });
    add_levels(b.numbered(500, 0));
    b.method(
        "stop",
        owned(|m, owner, call| {
            Ok(match (call.args.first().map(|name| exported(m, owner, name)).transpose()?, owner) {
                (Some(named), _) => m.stop_sounds(|_, it| named.as_ref().is_some_and(|(id, _)| *id == it.id)),
                (None, Some(owner)) => m.stop_sounds(|player, it| {
                    it.owner.is_some_and(|it| player.lineage(it).any(|it| it == owner))
                }),
                (None, None) => m.stop_sounds(|_, _| true),
            })
        }),
    );
    b.method(
        "attachSound",
        owned(|m, owner, call| {
            let found = exported(m, owner, call.arg(0))?;
            Ok(found.zip(sound(m, call.this)).map(|((id, duration), it)| {
                (it.id, it.duration, it.position) = (Some(id), Some(duration), 0.0)
            }))
        }),
    );
    b.method(
        "start",
        owned(|m, owner, call| {
            let (from, times) =
                ((m.number(call.arg(0))? * f64::from(SAMPLE_RATE)) as u32, m.number(call.arg(1))? as u16);
            Ok(start(m, call.this, owner, Manner { from, times, ..Manner::default() }))
        }),
    );
    let duration = || owned(|m, _, call| Ok(sound(m, call.this).and_then(|sound| sound.duration)));
    let position = || {
        owned(|m, _, call| {
            Ok(sound(m, call.this).filter(|sound| sound.id.is_some()).map(|sound| sound.position))
        })
    };
    b.since(6).method("getDuration", duration()).method("setDuration", |_, _| Ok(()));
    b.method("getPosition", position()).method("setPosition", |_, _| Ok(()));
    b.method(
        "loadSound",
        owned(|m, _, call| {
            let (url, plays) = (m.text(call.arg(0))?, m.truth(call.arg(1)));
            m.stop_sounds(|_, it| plays && it.object == Some(call.this));
            sound(m, call.this).into_iter().for_each(|sound| sound.is_loading = true);
            Ok(m.load(url, Load::Sound { object: call.this, plays }))
        }),
    );
    for name in ["getBytesLoaded", "getBytesTotal"] {
        b.method(name, |m, call| Ok(sound(m, call.this).and_then(|sound| sound.file_size)));
    }
    b.on("Sound.prototype", BUILT_IN).getter("duration", duration()).getter("position", position());
}
