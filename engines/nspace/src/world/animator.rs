//! A character's animation: a state on the base track, and perhaps one over it for the arms.

use serde::{Deserialize, Serialize};

use super::DT;
use crate::assets::Level;
use crate::format::fixed::{Angles, Matrix, ONE, Quaternion, Vector};
use crate::format::{AnimationFrame, Key, ModelId, SkeletonId, StateId};

impl StateId {
    pub const STAND: Self = Self(0);
    /// Each gait has two halves, which take turns.
    pub const WALK: [Self; 2] = [Self(1), Self(2)];
    pub const RUN: [Self; 2] = [Self(3), Self(4)];
    pub const CROUCH: Self = Self(5);
    pub const RISE: Self = Self(6);
    pub const FALL: Self = Self(7);
    pub const LAND: Self = Self(8);
    pub const PICK_UP: Self = Self(15);
    pub const PUT_DOWN: Self = Self(16);
    pub const CARRY: Self = Self(19);
    pub const THROW: Self = Self(26);
    pub const MOVING_JUMP: Self = Self(41);

    /// One of six, by the height of the ledge (0x80056e44).
    pub fn climb(rise: i32) -> Self {
        Self(9 + (rise.saturating_sub(266) / 128).clamp(0, 5) as u8)
    }

    /// What follows unasked; `None` holds the last frame (0x80056484).
    fn successor(self) -> Option<Self> {
        [Self::WALK, Self::RUN].into_iter().find_map(|[first, second]| match self {
            Self::STAND | Self::CARRY => Some(self),
            _ if self == first => Some(second),
            _ => (self == second).then_some(first),
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Track {
    state: StateId,
    /// In 1/300 s.
    time: i32,
}

type Turns = [Quaternion; 32];

/// A joint in the world.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub model: ModelId,
    pub turn: Matrix,
    pub position: Vector,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Animator {
    pub character: SkeletonId,
    base: Track,
    upper: Option<Track>,
    /// The pose that the first frames blend from.
    before: Turns,
}

fn duration(frames: &[AnimationFrame]) -> i32 {
    frames.iter().fold(0, |sum: i32, frame| sum.saturating_add(frame.duration))
}

/// The frames that have begun by `time`, each with how far it has come, in 4096ths.
fn begun(frames: &[AnimationFrame], time: i32) -> impl Iterator<Item = (&AnimationFrame, i32)> {
    frames.iter().scan(time, |left, frame| {
        let share =
            (i64::from(*left) * i64::from(ONE) / i64::from(frame.duration.max(1))).min(ONE.into()) as i32;
        *left = left.saturating_sub(frame.duration);
        (share > 0).then_some((frame, share))
    })
}

fn blend(Quaternion(from): Quaternion, Quaternion(to): Quaternion, share: i32) -> Quaternion {
    let agreement: i64 = from.iter().zip(to).map(|(&a, b)| i64::from(a as i16) * i64::from(b)).sum();
    let from = if from == [0; 4] {
        [0, 0, 0, ONE / 2]
    } else {
        from.map(|part| i32::from(part as i16) * if agreement < 0 { -1 } else { 1 })
    };
    Quaternion(std::array::from_fn(|part| from[part] + (to[part] - from[part]) * share / ONE))
}

impl Animator {
    pub fn new(character: SkeletonId) -> Self {
        Self { character, base: Track::default(), upper: None, before: Turns::default() }
    }

    /// A character that has stood idle for this many frames.
    pub fn idle(level: &Level, character: SkeletonId, frames: u32) -> Self {
        let mut animator = Self::new(character);
        let length = animator.length(level, StateId::STAND).max(1);
        animator.base.time = length;
        animator.before = animator.turns(level);
        animator.base.time = (i64::from(frames) * i64::from(DT) % i64::from(length)) as i32;
        animator
    }

    /// A state's animations, a later one over the joints that it keys.
    fn columns<'a>(
        &self,
        level: &'a Level,
        state: StateId,
    ) -> impl Iterator<Item = &'a [AnimationFrame]> + use<'a> {
        let row = level.states.get(&self.character).and_then(|states| states.get(&state));
        row.into_iter()
            .flatten()
            .flatten()
            .filter_map(|id| level.data.animations.0.get(id))
            .map(Vec::as_slice)
    }

    /// 0 if the character lacks the state, which then ends at once.
    pub(super) fn length(&self, level: &Level, state: StateId) -> i32 {
        self.columns(level, state).next().map_or(0, duration)
    }

    pub(super) fn state(&self) -> StateId {
        self.base.state
    }

    pub(super) fn play(&mut self, level: &Level, state: StateId) {
        if self.base.state != state {
            (self.before, self.base) = (self.turns(level), Track { state, time: 0 });
        }
    }

    pub(super) fn play_upper(&mut self, level: &Level, state: Option<StateId>) {
        if self.upper.map(|track| track.state) != state {
            (self.before, self.upper) = (self.turns(level), state.map(|state| Track { state, time: 0 }));
        }
    }

    pub(super) fn has_ended(&self, level: &Level, upper: bool) -> bool {
        (if upper { self.upper } else { Some(self.base) })
            .is_none_or(|track| track.time >= self.length(level, track.state))
    }

    /// Gives the events of the frames that ended.
    pub(super) fn advance(&mut self, level: &Level) -> u16 {
        let mut events = 0;
        for is_upper in [false, true] {
            let Some(mut track) = (if is_upper { self.upper } else { Some(self.base) }) else { continue };
            let length = self.length(level, track.state);
            if let Some(state) = track.state.successor().filter(|_| track.time >= length && length > 0) {
                self.before = self.turns(level);
                track =
                    Track { state: if self.length(level, state) > 0 { state } else { track.state }, time: 0 };
            }
            let pace = if track.state == StateId::THROW { 2 } else { 1 };
            let later = track.time.saturating_add(pace * DT).min(self.length(level, track.state));
            for frames in self.columns(level, track.state) {
                let ended = |time| begun(frames, time).filter(|&(_, share)| share == ONE);
                events |= ended(later)
                    .skip(ended(track.time).count())
                    .fold(0, |all, (frame, _)| all | frame.events);
            }
            track.time = later;
            if is_upper { self.upper = Some(track) } else { self.base = track }
        }
        events
    }

    fn turns(&self, level: &Level) -> Turns {
        let mut turns = self.before;
        for track in [Some(self.base), self.upper].into_iter().flatten() {
            for frames in self.columns(level, track.state) {
                let mut own = [None; 32];
                for (frame, share) in begun(frames, track.time.max(1)) {
                    for key in &frame.keys {
                        if let Key::Turn { channel, rotation } = *key {
                            let channel = usize::from(channel) % 32;
                            own[channel] =
                                Some(blend(own[channel].unwrap_or(self.before[channel]), rotation, share));
                        }
                    }
                }
                turns = std::array::from_fn(|channel| own[channel].unwrap_or(turns[channel]));
            }
        }
        turns
    }

    /// How far the animation has moved the body down from where it stands.
    pub(super) fn root_drop(&self, level: &Level) -> i32 {
        let frames = self.columns(level, self.base.state).next().unwrap_or_default();
        let drop = |(index, (frame, share)): (usize, (&AnimationFrame, i32))| {
            let by =
                frame.keys.iter().find_map(|key| if let Key::RootMove(by) = key { Some(by.y) } else { None });
            // The first frame's key is a height, and the others are steps.
            by.unwrap_or(0) * if index == 0 { ONE } else { share } / ONE
        };
        begun(frames, self.base.time.max(1)).enumerate().map(drop).fold(0, i32::wrapping_add)
    }

    /// Every joint, in the skeleton's order (0x8004a5dc).
    pub fn pose(&self, level: &Level, position: Vector, angles: Angles) -> Vec<Placed> {
        let Some(skeleton) = level.data.skeletons.0.get(&self.character) else { return Vec::new() };
        let (turns, base) = (self.turns(level), level.trigonometry.outward(angles));
        let mut placed: Vec<Placed> = Vec::with_capacity(skeleton.joints.len());
        for (index, joint) in skeleton.joints.iter().enumerate() {
            let channel = skeleton.channels.iter().position(|&turned| turned == Some(index as u8));
            let own = Matrix::from(channel.map(|channel| turns[channel]).unwrap_or_default()).transposed();
            let (turn, position) = match joint.parent.and_then(|parent| placed.get(parent)) {
                Some(parent) => (parent.turn, parent.position + parent.turn.apply(joint.offset)),
                None => (base, position),
            };
            placed.push(Placed { model: joint.model, turn: turn.times(&own), position });
        }
        placed
    }
}
