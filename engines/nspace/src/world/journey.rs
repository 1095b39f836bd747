//! What outlasts a level, and the doors of the hub that depend on it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::collectibles::BAR;
use super::triggers::rough_distance;
use super::{ObjectId, World};
use crate::assets::Level;
use crate::format::fixed::Vector;
use crate::format::{LevelNumber, Release};

const MIRRORLAND: LevelNumber = LevelNumber(15);
pub const TRAINING: LevelNumber = LevelNumber(16);
/// Their doors wait for Mirrorland, which the original begins once three levels are won (0x8004f78c).
const HARD_LEVELS: [u8; 3] = [3, 4, 6];
const LEVELS_BEFORE_MIRRORLAND: usize = 3;
const SIGN_RANGE: u32 = 2500;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Journey {
    /// With no goals, a level counts as won once it has been left.
    visited: BTreeSet<LevelNumber>,
    has_every_door: bool,
    bars: BTreeSet<(LevelNumber, ObjectId)>,
}

/// What shows near a door of the hub.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sign {
    pub level: LevelNumber,
    pub is_visited: bool,
    /// How many other levels must be visited before it opens.
    pub waits_for: usize,
}

impl Journey {
    fn waits_for(&self, from: &Level, to: LevelNumber) -> usize {
        let is_barred =
            from.is_one_of(&[LevelNumber::HUB.0]) && (HARD_LEVELS.contains(&to.0) || to == MIRRORLAND);
        if is_barred && !self.has_every_door {
            LEVELS_BEFORE_MIRRORLAND.saturating_sub(self.visited.len())
        } else {
            0
        }
    }

    pub fn may_go(&self, from: &Level, to: LevelNumber) -> bool {
        self.waits_for(from, to) == 0
    }

    pub fn leave(&mut self, level: &Level, world: &World) {
        let found = world.collectibles(level, BAR).filter(|bar| bar.1);
        self.bars.extend(found.map(|(id, _)| (level.number, id)));
        self.has_every_door |= level.release == Release::RugratsUs && level.number == MIRRORLAND;
        self.visited
            .extend(Some(level.number).filter(|&number| number != LevelNumber::HUB && number != TRAINING));
    }

    /// `spot` is beside the door of the level that was left.
    pub fn enter(&self, level: &Level, world: &mut World, spot: Option<Vector>) {
        let found = self.bars.iter().filter(|bar| bar.0 == level.number);
        found.for_each(|&(_, id)| world.take_away(id));
        spot.inspect(|&spot| world.place_player(level, spot, world.player.heading));
    }

    /// Of the nearest door in the player's room. The mirror is no door until it opens (0x80049eec).
    pub fn sign(&self, level: &Level, world: &World) -> Option<Sign> {
        let room = world.player.room.filter(|_| level.number == LevelNumber::HUB)?;
        let doors = world
            .objects_in(room)
            .map(|(_, it)| (rough_distance(it.position - world.player.position), LevelNumber(it.exit)));
        let doors = doors.filter(|&(distance, to)| {
            to.0 != 0 && distance < SIGN_RANGE && (to != MIRRORLAND || self.may_go(level, to))
        });
        let (_, to) = doors.min()?;
        Some(Sign { level: to, is_visited: self.visited.contains(&to), waits_for: self.waits_for(level, to) })
    }
}
