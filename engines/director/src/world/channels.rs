//! The live channels, which are kept apart from the score's cells.

use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use crate::format::{Cell, MemberRef};

/// A sprite channel's number, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SpriteId(pub u16);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cursor {
    #[default]
    Unset,
    Numbered(i32),
    Members {
        image: MemberRef,
        mask: Option<MemberRef>,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Channel {
    /// What is shown.
    pub cell: Cell,
    /// What the score has here in the current frame.
    scored: Cell,
    pub puppet: bool,
    pub hidden: bool,
    pub immediate: bool,
    pub constraint: Option<SpriteId>,
    pub cursor: Cursor,
    /// Where the player dragged it. That holds until the score has something else here.
    pub dragged_to: Option<Point>,
    /// Frames since its member came, which is how far a film loop has run.
    pub age: u32,
}

impl Channel {
    pub fn set_member(&mut self, member: Option<MemberRef>) {
        if self.cell.member != member {
            (self.cell.member, self.age) = (member, 0);
        }
    }

    fn follow_score(&mut self) {
        self.set_member(self.scored.member);
        self.cell = Cell { location: self.dragged_to.unwrap_or(self.scored.location), ..self.scored };
    }

    pub fn set_puppet(&mut self, puppet: bool) {
        if std::mem::replace(&mut self.puppet, puppet) && !puppet {
            self.dragged_to = None;
            self.follow_score();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cell.member.is_none() && self.cell.kind.shape().is_none()
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Channels(Vec<Channel>);

impl Channels {
    pub fn id(&self, number: i32) -> Option<SpriteId> {
        (1..=self.0.len()).contains(&(number as usize)).then_some(SpriteId(number as u16))
    }

    pub fn get(&self, sprite: SpriteId) -> Option<&Channel> {
        self.0.get(usize::from(sprite.0).checked_sub(1)?)
    }

    pub fn get_mut(&mut self, sprite: SpriteId) -> Option<&mut Channel> {
        self.0.get_mut(usize::from(sprite.0).checked_sub(1)?)
    }

    /// Back to front.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (SpriteId, &Channel)> {
        self.0.iter().enumerate().map(|(index, channel)| (SpriteId(index as u16 + 1), channel))
    }

    /// The sprites that are on the stage, back to front.
    pub fn shown(&self) -> impl DoubleEndedIterator<Item = (SpriteId, &Channel)> {
        self.iter().filter(|(_, channel)| !channel.hidden && !channel.is_empty())
    }

    /// Takes a frame's cells into every channel that is not a puppet.
    pub fn enter_frame(&mut self, cells: &[Cell]) {
        for (index, channel) in self.0.iter_mut().enumerate() {
            let scored = cells.get(index).copied().unwrap_or_default();
            if std::mem::replace(&mut channel.scored, scored) != scored {
                channel.dragged_to = None;
            }
            if channel.puppet {
                // A puppet's script is still the score's: AppleGame's Play button depends on it.
                channel.cell.script = scored.script;
            } else {
                channel.follow_score();
            }
        }
    }

    pub fn grow_older(&mut self) {
        self.0.iter_mut().for_each(|channel| channel.age = channel.age.wrapping_add(1));
    }

    /// A new movie has no puppets, but a channel that was hidden stays so.
    pub fn start_movie(&mut self, count: usize) {
        let hidden = |index: usize| self.0.get(index).is_some_and(|channel| channel.hidden);
        *self =
            Self((0..count).map(|index| Channel { hidden: hidden(index), ..Channel::default() }).collect());
    }
}
