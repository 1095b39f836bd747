//! What an object does when it is fired.

use greenroom_gfx::Vec3;
use serde::{Deserialize, Serialize};

use super::ObjectId;
use crate::assets::SoundId;
use crate::format::rdb;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ActionId(pub u32);

/// A record of TEXT.RSC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionKind {
    /// Along a direction of the world.
    Slide(Vec3),
    /// About one of the object's own axes.
    Turn(Vec3),
    Text(TextId),
    /// Holds the chain until it is answered.
    Question(TextId),
    DoorText(Option<TextId>),
    /// To the target.
    Teleport,
    Lock,
    Unlock,
    Open,
    Close,
    Hurt,
    PassOn,
    SetGlobal(u8),
    /// It belongs to combat or quests, or is not understood. It still passes the chain on.
    Other(u8),
}

impl ActionKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Slide(_) => "slide",
            Self::Turn(_) => "turn",
            Self::Text(_) => "text",
            Self::Question(_) => "question",
            Self::DoorText(_) => "door text",
            Self::Teleport => "teleport",
            Self::Lock => "lock",
            Self::Unlock => "unlock",
            Self::Open => "open",
            Self::Close => "close",
            Self::Hurt => "damage",
            Self::PassOn => "pass on",
            Self::SetGlobal(_) => "set global",
            Self::Other(9) => "spell",
            Self::Other(26) => "poison",
            Self::Other(28) => "drain magicka",
            Self::Other(29) => "dialogue",
            Self::Other(_) => "unknown",
        }
    }
}

/// What the player did to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stimulus {
    Step,
    Click,
    Bump,
    Strike,
    DoorUsed,
}

/// An action's flags: which stimuli fire it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Trigger(pub u8);

impl Trigger {
    /// A word that is no known trigger, as on a locked door or a person, is none.
    fn of(word: u32) -> Self {
        u8::try_from(word).map(Self).ok().filter(|known| !known.stimuli().is_empty()).unwrap_or(Self(0))
    }

    pub(crate) fn stimuli(self) -> &'static [Stimulus] {
        match self.0 {
            1 => &[Stimulus::Step],
            2 | 6 => &[Stimulus::Click],
            3 => &[Stimulus::Bump],
            5 => &[Stimulus::Strike],
            8 => &[Stimulus::Click, Stimulus::Strike, Stimulus::Bump],
            9 => &[Stimulus::Click, Stimulus::Bump],
            10 => &[Stimulus::DoorUsed],
            _ => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub id: ActionId,
    /// The object that is triggered, and that slides or turns.
    pub source: ObjectId,
    /// The next object of the chain.
    pub target: Option<ObjectId>,
    pub kind: ActionKind,
    pub trigger: Trigger,
    pub sound: Option<SoundId>,
    /// In seconds.
    pub duration: f32,
    /// Units, 1/2048 turns or points of damage.
    pub delta: f32,
}

/// The files' -X, +X, -Y, +Y, -Z and +Z, as slides go in the world.
fn direction(axis: u8) -> Vec3 {
    let axes = [Vec3::X, -Vec3::X, -Vec3::Y, Vec3::Y, -Vec3::Z, Vec3::Z];
    axes.get(usize::from(axis).wrapping_sub(1)).copied().unwrap_or_default()
}

impl Action {
    /// With no target yet. `tag` is the model's, and empty for a flat.
    pub(super) fn new(id: ActionId, source: ObjectId, object: &rdb::Object, tag: &str) -> Option<Self> {
        let (trigger, index) = match &object.resource {
            rdb::Resource::Model(model) => (model.trigger, model.sound),
            rdb::Resource::Flat(flat) => (flat.trigger.into(), flat.sound),
            rdb::Resource::Light(_) => return None,
        };
        let record = object.action()?;
        let text = |first: u16| TextId(first + u16::from(index));
        let (mut duration, mut delta) = (f32::from(record.duration), f32::from(record.magnitude));
        let kind = match record.kind {
            1 => ActionKind::Slide(direction(record.axis)),
            kind @ 2..=7 => {
                (duration, delta) = (50.0, 8.0 * f32::from(record.axis));
                ActionKind::Slide(direction((kind ^ 1) - 1))
            }
            8 => {
                // Coffin lids and wheels turn in ways that their records do not give.
                let axis;
                (axis, delta) = match (tag, record.axis) {
                    ("LID", _) => (5, 512.0),
                    ("WHE", _) => (3, 2048.0),
                    // Its own 392 leaves a slope that can still be stood on.
                    ("TRP", 13) => (1, 400.0),
                    (_, axis) => (axis, delta),
                };
                ActionKind::Turn(direction(axis) * Vec3::new(1.0, -1.0, 1.0))
            }
            11 => ActionKind::Text(text(8600)),
            12 => ActionKind::Question(text(5400)),
            14 => ActionKind::Teleport,
            16 => ActionKind::Lock,
            17 => ActionKind::Unlock,
            18 => ActionKind::Open,
            20 => ActionKind::Close,
            21..=25 => {
                delta = record.axis.max(1).into();
                ActionKind::Hurt
            }
            30 => ActionKind::PassOn,
            31 => ActionKind::SetGlobal(record.axis),
            99 => ActionKind::DoorText(match index {
                // Text 7717 is an orc's challenge, misplaced on a door in Wayrest.
                0 | 17 => None,
                // The same words, without their misprint.
                1..=4 => Some(TextId(7705)),
                _ => Some(text(7700)),
            }),
            other => ActionKind::Other(other),
        };
        // For these the byte numbers a text, a spell or a faction.
        let is_sound = index > 0 && !matches!(record.kind, 9 | 11 | 12 | 29 | 99);
        let (trigger, sound) = (Trigger::of(trigger), is_sound.then_some(SoundId::Number(index)));
        Some(Self { id, source, target: None, kind, trigger, sound, duration: duration / 20.0, delta })
    }

    pub(crate) fn moves(&self) -> bool {
        matches!(self.kind, ActionKind::Slide(_) | ActionKind::Turn(_))
    }

    pub fn ticks(&self) -> u32 {
        ((self.duration * 60.0).round() as u32).max(1)
    }
}
