//! All that play changes, and its history as stored data.

mod game_file;
mod version_1;

pub use game_file::GameFile;

use greenroom_core::Result;
use greenroom_core::snapshot::Schema;
use serde::{Deserialize, Serialize};

use crate::assets::Assets;
use crate::script::Machine;
use crate::world::World;

const SCHEMA: Schema<Assets> = Schema(&[version_1::migrate]);

/// Where a frame has got to. A task that outruns a tick's budget keeps it there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Ended,
    Scripts,
    /// The world has moved, and what its chores ask for is running.
    Cues,
}

/// The machine holds every function's code, so a task resumes whatever has become of the compiler.
#[derive(Default, Serialize, Deserialize)]
pub struct Saved {
    pub world: World,
    pub lua: Machine,
    pub phase: Phase,
    /// The first frame is over.
    pub has_booted: bool,
    /// Lua to run when the first frame is over.
    pub after_boot: Option<String>,
    /// Every frame's length, in place of a sixtieth of a second.
    pub frame_milliseconds: Option<u16>,
}

impl Saved {
    pub fn write(&self) -> Result<Vec<u8>> {
        SCHEMA.encode(self)
    }

    pub fn read(bytes: &[u8], assets: &mut Assets) -> Result<Self> {
        let mut saved: Self = SCHEMA.decode(bytes, assets)?;
        saved.lua.heap.reindex();
        Ok(saved)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_saved_shape_is_that_of_its_version() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shapes");
        greenroom_testkit::assert_shape::<Saved>(folder, SCHEMA.version(), 2);
    }
}
