//! Chores: the bundles of keyed tracks that give an actor its body and move it.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_core::{Problem, limits};
use serde::{Deserialize, Serialize};

use super::ChoreId;
use crate::assets::Assets;
use crate::format::animation::Animation;
use crate::format::costume::{Chore, Costume, Track, TrackKind};
use crate::format::fold_name;

/// The cross-fade between resting, walking and turning, in seconds.
const STRIDE_FADE: f32 = 0.15;
const MOUTH_FADE: f32 = 0.05;

/// What a track asks of Lua.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    Run(String),
    Set(String, f32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stride {
    #[default]
    Resting,
    Walking,
    TurningLeft,
    TurningRight,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChoreName {
    pub costume: String,
    pub index: usize,
}

/// One spelling for `x.cos` and `X.cosb`.
pub fn costume_file(name: &str) -> String {
    fold_name(name).replace(".cosb", ".cos")
}

/// A chore, with the costume that holds it.
pub struct Loaded(Arc<Costume>, usize);

impl std::ops::Deref for Loaded {
    type Target = Chore;

    fn deref(&self) -> &Chore {
        &self.0.chores[self.1]
    }
}

impl ChoreName {
    pub fn load(&self, assets: &Assets) -> Option<Loaded> {
        assets
            .get::<Costume>(&self.costume)
            .filter(|costume| self.index < costume.chores.len())
            .map(|costume| Loaded(costume, self.index))
    }
}

/// A weight from 0 to 1, and how it changes each second.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Fade {
    weight: f32,
    rate: f32,
}

impl Fade {
    const FULL: Self = Self { weight: 1.0, rate: 0.0 };

    fn rising(from: f32, seconds: f32) -> Self {
        if seconds > 0.0 { Self { weight: from, rate: 1.0 / seconds } } else { Self::FULL }
    }

    fn fall(&mut self, seconds: f32) {
        self.rate = -1.0 / seconds;
    }

    fn is_falling(self) -> bool {
        self.rate < 0.0
    }

    /// Returns whether anything is left.
    fn advance(&mut self, seconds: f32) -> bool {
        self.weight = (self.weight + self.rate * seconds).clamp(0.0, 1.0);
        self.weight > 0.0 || !self.is_falling()
    }
}

/// A track's animation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Motion {
    /// Until then it only remembers the fade that it is to start with.
    is_started: bool,
    seconds: f32,
    looping: bool,
    paused: bool,
    fade: Fade,
}

/// `late` is how long ago the key was due.
fn apply_key(motion: &mut Option<Motion>, key: i32, late: f32) {
    const FADE_SECONDS: [f32; 5] = [1.0, 0.75, 0.5, 0.25, 0.125];
    let started = Motion { is_started: true, seconds: late, looping: false, paused: false, fade: Fade::FULL };
    *motion = match (key, *motion) {
        (0, _) => None,
        (1 | 3, Some(old)) if old.is_started && (old.paused || old.looping) => {
            Some(Motion { paused: false, looping: old.looping || key == 3, ..old })
        }
        (1 | 3, old) => {
            Some(Motion { looping: key == 3, fade: old.map_or(Fade::FULL, |old| old.fade), ..started })
        }
        (2, Some(old)) => Some(Motion { paused: true, ..old }),
        (4, Some(old)) => Some(Motion { looping: false, ..old }),
        (5..=9, old) => {
            let old = old.unwrap_or(Motion { is_started: false, ..started });
            Some(Motion { fade: Fade::rising(0.0, FADE_SECONDS[key as usize - 5]), ..old })
        }
        (10..=14, Some(mut old)) => {
            old.fade.fall(FADE_SECONDS[key as usize - 10]);
            Some(old)
        }
        (_, old) => old,
    };
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playing {
    pub id: ChoreId,
    pub name: ChoreName,
    pub looping: bool,
    pub paused: bool,
    /// `None` before its first frame.
    seconds: Option<f32>,
    /// Where its next frame jumps to.
    jump: Option<f32>,
    fade: Fade,
    /// By track.
    motions: Vec<Option<Motion>>,
}

impl Playing {
    pub fn skip(&mut self, seconds: f32) {
        self.jump = Some(self.jump.or(self.seconds).unwrap_or(0.0) + seconds);
    }

    /// Its next frame is its last.
    pub fn complete(&mut self, assets: &Assets) {
        (self.looping, self.paused) = (false, false);
        self.jump = self.name.load(assets).and_then(|chore| chore.seconds);
    }

    /// An animation that has played once stops, unless it is fading out.
    fn end_motions(&mut self, chore: &Chore, assets: &Assets) {
        for (track, motion) in chore.tracks.iter().zip(&mut self.motions) {
            motion.take_if(|motion| {
                motion.is_started
                    && !(motion.looping || motion.fade.is_falling() || self.fade.is_falling())
                    && assets.get::<Animation>(&track.argument).is_none_or(|own| motion.seconds > own.seconds)
            });
        }
    }

    /// Fires the keys after `from`, up to and with `to`. `now` may be later than `to`.
    fn fire(&mut self, chore: &Chore, [from, to, now]: [f32; 3], fire_other: &mut impl FnMut(&Track, f32)) {
        self.motions.resize(chore.tracks.len(), None);
        for (track, motion) in chore.tracks.iter().zip(&mut self.motions) {
            for key in track.keys.iter().filter(|key| key.seconds > from && key.seconds <= to) {
                match track.kind {
                    TrackKind::Animation => apply_key(motion, key.value as i32, now - key.seconds),
                    _ => fire_other(track, key.value),
                }
            }
        }
    }

    /// Returns whether it plays on.
    fn advance(&mut self, elapsed: f32, assets: &Assets, fire_other: &mut impl FnMut(&Track, f32)) -> bool {
        let Some(chore) = self.name.load(assets) else { return false };
        if self.paused && self.jump.is_none() {
            return !self.fade.is_falling() || self.fade.advance(elapsed);
        }
        let from = self.seconds.unwrap_or(f32::NEG_INFINITY);
        let mut now = self.jump.take().or(self.seconds.map(|seconds| seconds + elapsed)).unwrap_or(0.0);
        for motion in &mut self.motions {
            motion.take_if(|motion| {
                if !motion.is_started {
                    return false;
                }
                motion.seconds += if motion.paused || from.is_infinite() { 0.0 } else { now - from };
                !motion.fade.advance(elapsed)
            });
        }
        self.fire(&chore, [from, now, now], fire_other);
        if let Some(length) = chore.seconds.filter(|&length| now > length && !self.fade.is_falling()) {
            if !self.looping {
                return false;
            }
            now = if length > 0.0 { now % length } else { 0.0 };
            self.fire(&chore, [f32::NEG_INFINITY, now, now], fire_other);
        }
        self.seconds = Some(now);
        self.end_motions(&chore, assets);
        self.fade.advance(elapsed)
    }
}

/// What a script holds a chore by. It lasts while any chore of that costume plays.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handle {
    pub id: ChoreId,
    pub name: ChoreName,
    pub looping: bool,
}

/// An animation's part in a pose.
pub struct Influence {
    pub animation: Arc<Animation>,
    pub seconds: f32,
    pub weight: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chores {
    /// Oldest first.
    pub playing: Vec<Playing>,
    pub handles: Vec<Handle>,
    /// The last wear chore of each costume. Its mesh shows while any chore of that costume plays.
    worn: Vec<ChoreName>,
    /// The last is the current one.
    pub costumes: Vec<String>,
    pub strides: BTreeMap<Stride, ChoreName>,
    /// By the shape of the mouth.
    pub talk: BTreeMap<usize, ChoreName>,
    pub mumble: Option<ChoreName>,
    /// The frame that each surface shows.
    pub texture_frames: BTreeMap<String, usize>,
    stride: Stride,
    mouth: Option<ChoreName>,
}

impl Chores {
    pub fn play(
        &mut self,
        name: &ChoreName,
        looping: bool,
        fade: f32,
        last: &mut ChoreId,
        assets: &Assets,
    ) -> Option<ChoreId> {
        let chore = name.load(assets)?;
        let weight = self.find(name).map_or(0.0, |old| old.fade.weight);
        self.playing.retain(|other| other.name != *name);
        assets.noted(limits::count("chores of one actor", self.playing.len() + 1, limits::CHORES))?;
        let known = self.handles.iter().position(|handle| handle.name == *name);
        let id = known.map(|index| self.handles.remove(index).id).unwrap_or_else(|| {
            last.0 = last.0.wrapping_add(1);
            *last
        });
        self.handles.push(Handle { id, name: name.clone(), looping });
        if chore.is_worn() {
            match self.worn.iter_mut().find(|worn| worn.costume == name.costume) {
                Some(worn) => worn.index = name.index,
                None => self.worn.push(name.clone()),
            }
        }
        let (name, fade, motions) = (name.clone(), Fade::rising(weight, fade), Vec::new());
        self.playing.push(Playing {
            id,
            name,
            looping,
            paused: false,
            seconds: None,
            jump: None,
            fade,
            motions,
        });
        assets.charge(self.handles.len());
        Some(id)
    }

    /// A costume goes once none of its chores plays.
    pub fn drop_idle_costumes(&mut self) {
        let is_live =
            |name: &ChoreName| self.playing.iter().any(|playing| playing.name.costume == name.costume);
        self.worn.retain(is_live);
        self.handles.retain(|handle| is_live(&handle.name));
    }

    pub fn wears(&self, name: &ChoreName) -> bool {
        self.worn.contains(name)
    }

    pub fn find(&self, name: &ChoreName) -> Option<&Playing> {
        self.playing.iter().find(|playing| playing.name == *name)
    }

    pub fn stop(&mut self, fade: f32, doomed: impl Fn(&Playing) -> bool) {
        match fade > 0.0 {
            true => self
                .playing
                .iter_mut()
                .filter(|playing| doomed(playing))
                .for_each(|playing| playing.fade.fall(fade)),
            false => self.playing.retain(|playing| !doomed(playing)),
        }
    }

    pub fn is_talking(&self, name: &ChoreName) -> bool {
        self.talk.values().any(|talk| talk == name)
    }

    /// Plays the chores for resting, walking and turning. The first goes on below the others.
    pub(super) fn keep_up(&mut self, stride: Stride, last: &mut ChoreId, assets: &Assets) {
        let before = std::mem::replace(&mut self.stride, stride);
        if let Some(old) =
            self.strides.get(&before).filter(|_| before != stride && before != Stride::Resting).cloned()
        {
            self.stop(STRIDE_FADE, |playing| playing.name == old);
        }
        if let Some(name) = self.strides.get(&stride).cloned()
            && self.find(&name).is_none_or(|playing| playing.fade.is_falling())
        {
            self.play(&name, true, if stride == Stride::Resting { 0.0 } else { STRIDE_FADE }, last, assets);
        }
    }

    pub(super) fn set_mouth(&mut self, mouth: Option<ChoreName>, last: &mut ChoreId, assets: &Assets) {
        if self.mouth != mouth {
            let old = std::mem::replace(&mut self.mouth, mouth.clone());
            self.stop(MOUTH_FADE, |playing| Some(&playing.name) == old.as_ref());
            mouth.and_then(|name| self.play(&name, true, MOUTH_FADE, last, assets));
        }
    }

    pub(super) fn advance(&mut self, seconds: f32, assets: &Assets, cues: &mut Vec<Cue>) {
        let mut fire = |track: &Track, value: f32| match track.kind {
            TrackKind::LuaCode => cues.push(Cue::Run(track.argument.clone())),
            TrackKind::LuaVariable => cues.push(Cue::Set(track.argument.clone(), value.trunc())),
            TrackKind::TextureIndex => {
                _ = self.texture_frames.insert(fold_name(&track.argument), value as usize)
            }
            TrackKind::Shadow | TrackKind::AnimationWeight => {
                assets.report(Problem::unimplemented("track", track.kind.tag()))
            }
            // `snd2` is left over from an earlier engine; the others have no use for keys.
            _ => {}
        };
        self.playing.retain_mut(|playing| playing.advance(seconds, assets, &mut fire));
        self.drop_idle_costumes();
    }

    /// The files that tracks of one kind name: those of what is worn, and then those of the chores that play.
    pub fn files(&self, kind: TrackKind, assets: &Assets) -> Vec<String> {
        let has_mesh = |name: &ChoreName| {
            name.load(assets).is_some_and(|chore| chore.arguments(TrackKind::Mesh).next().is_some())
        };
        let playing = self.playing.iter().map(|playing| &playing.name);
        let worn = self.worn.iter().filter(|worn| match kind {
            TrackKind::Mesh => {
                self.find(worn).is_some()
                    || !playing.clone().any(|own| own.costume == worn.costume && has_mesh(own))
            }
            _ => kind == TrackKind::Skeleton,
        });
        let mut files = Vec::new();
        for chore in worn.chain(playing.clone()).filter_map(|name| name.load(assets)) {
            for file in chore.arguments(kind).map(fold_name) {
                files.extend((!files.contains(&file)).then_some(file));
            }
        }
        files
    }

    /// The meshes and sprites.
    pub fn looks(&self, assets: &Assets) -> Vec<String> {
        [TrackKind::Mesh, TrackKind::Sprite].map(|kind| self.files(kind, assets)).concat()
    }

    pub(super) fn influences(&self, assets: &Assets) -> Vec<Influence> {
        let mut influences = Vec::new();
        for playing in &self.playing {
            let Some(chore) = playing.name.load(assets) else { continue };
            for (track, motion) in chore.tracks.iter().zip(&playing.motions) {
                let Some(motion) = motion.filter(|motion| motion.is_started) else { continue };
                let Some(animation) = assets.get::<Animation>(&track.argument) else { continue };
                let repeats = (motion.looping || playing.looping && playing.fade.is_falling())
                    && animation.seconds > 0.0;
                let seconds = if repeats { motion.seconds % animation.seconds } else { motion.seconds };
                influences.push(Influence {
                    animation,
                    seconds,
                    weight: motion.fade.weight * playing.fade.weight,
                });
            }
        }
        influences
    }
}
