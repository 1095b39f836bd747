//! The dungeon, what moves in it, and the player.
//!
//! Places are in block units with y up, right-handed: the files' (x, -y, -z).

mod action;
mod console;
mod dungeon;
mod manager;
mod mechanisms;
mod shape;
mod solids;
mod texture_table;
mod visit;
mod walker;

use std::f32::consts::TAU;

pub use action::{Action, ActionId, ActionKind, Stimulus, TextId, Trigger};
pub use dungeon::{Counts, Destination, Door, Dungeon, Exit, Flags, Flat, Light, LightId, Lock, Marker};
pub use dungeon::{Object, ObjectId, Water};
use greenroom_gfx::Vec3;
pub use manager::Manager;
pub use mechanisms::Changes;
pub use shape::{Face, Shape, Sprite};
pub use texture_table::TextureTable;
pub use visit::{Cue, Intent, Visit};
pub use walker::{Gait, Walker};

pub const BLOCK_SIDE: f32 = 2048.0;
pub const METRES_PER_UNIT: f32 = 0.025;

/// From the files' axes to the world's, and back.
pub fn flipped(point: Vec3) -> Vec3 {
    Vec3::new(point.x, 0.0 - point.y, 0.0 - point.z)
}

/// Of an angle in 1/2048 turn.
fn radians(angle: f32) -> f32 {
    angle * (TAU / 2048.0)
}
