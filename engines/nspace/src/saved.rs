//! What a save holds, and how an older one becomes it.

use greenroom_core::Result;
use greenroom_core::snapshot::{Data, Plain, Schema};
use greenroom_rules::Progress;
use serde::{Deserialize, Serialize};

use crate::world::{Controller, Note, Pad, World};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub world: World,
    pub controller: Controller,
    /// The pad acts one frame late.
    pub pad: Pad,
    /// A frame takes two ticks.
    pub is_mid_frame: bool,
    pub effects: Vec<Note>,
    pub progress: Progress,
    pub seed: u64,
}

pub const SCHEMA: Schema = Schema(&[to_version_2]);

fn to_version_2(state: &mut Data, (): &mut ()) -> Result<()> {
    state.rename("notes", "effects")
}

#[test]
fn the_saved_shape_is_the_recorded_one() {
    let shapes = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shapes");
    greenroom_testkit::assert_shape::<Saved>(shapes, SCHEMA.version(), 1);
}
