//! The dungeon, what moves in it, and the player.
//!
//! Places are in block units with y up, right-handed: the files' (x, -y, -z).

mod action;
mod ambience;
mod console;
mod dungeon;
pub(crate) mod input;
mod manager;
mod mechanisms;
mod population;
pub mod reach;
mod shape;
mod solids;
mod sound;
mod state;
mod texture_table;
mod visit;
mod walker;

use std::f32::consts::TAU;

pub use action::{Action, ActionKind};
pub(crate) use action::{ActionId, Stimulus, TextId};
pub(crate) use ambience::Ambience;
pub(crate) use dungeon::Water;
pub(crate) use dungeon::{Destination, Door, Exit, Flags, LightId, Lock, Marker};
pub use dungeon::{Dungeon, Flat, Light};
pub use dungeon::{Object, ObjectId};
use greenroom_gfx::Vec3;
pub use manager::Manager;
pub(crate) use mechanisms::Changes;
pub use shape::Face;
pub(crate) use shape::{Shape, Sprite};
pub(crate) use sound::{Notes, Speaker};
pub use texture_table::TextureTable;
pub use visit::Intent;
pub(crate) use visit::{Cue, Visit};
pub(crate) use walker::Gait;
pub use walker::Walker;

pub(crate) const BLOCK_SIDE: f32 = 2048.0;
pub const METRES_PER_UNIT: f32 = 0.025;

/// From the files' axes to the world's, and back.
pub fn flipped(point: Vec3) -> Vec3 {
    Vec3::new(point.x, 0.0 - point.y, 0.0 - point.z)
}

/// Of an angle in 1/2048 turn.
fn radians(angle: f32) -> f32 {
    angle * (TAU / 2048.0)
}
