//! What a save holds, and how an older one becomes it.

use greenroom_core::Result;
use greenroom_core::snapshot::{Data, Plain, Schema};
use greenroom_rules::Progress;
use serde::{Deserialize, Serialize};

use crate::world::{Controller, Journey, Pad, Sounds, World};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub world: World,
    pub controller: Controller,
    /// The pad acts one frame late.
    pub pad: Pad,
    /// A frame takes two ticks.
    pub is_mid_frame: bool,
    pub sounds: Sounds,
    pub journey: Journey,
    pub progress: Progress,
    pub seed: u64,
}

pub const SCHEMA: Schema = Schema(&[to_version_2]);

fn fields<const N: usize>(fields: [(&str, Data); N]) -> Data {
    Data::Map(fields.map(|(name, value)| (name.into(), value)).into())
}

/// The level stays as it was set up then, until it is next entered. Every door of the hub was open.
fn to_version_2(state: &mut Data, (): &mut ()) -> Result<()> {
    let none = || Data::Array(Vec::new());
    let music = fields([("playing", Data::Null), ("fading", Data::Null)]);
    let sounds = fields([("effects", state.take("notes")?), ("sources", fields([])), ("music", music)]);
    state.put("sounds", sounds)?;
    state.put("journey", fields([("visited", none()), ("has_every_door", true.into()), ("bars", none())]))?;
    state.field("pad")?.put("goes_home", false)?;
    let world = state.field("world")?;
    world.take("triggers")?;
    world.put("particles", none())?;
    world.put("ridden", Data::Null)?;
    world.put("entered", Data::Null)?;
    world.put("count_shown", 0)?;
    world.field("camera")?.put("mode", fields([("Following", 1.into())]))?;
    world.each("objects.*", |object| {
        ["is_placed_liftable", "is_near", "is_taken"]
            .into_iter()
            .try_for_each(|name| object.put(name, false))?;
        ["platform", "walker"].into_iter().try_for_each(|name| object.put(name, Data::Null))?;
        object.put("is_usable", true)?;
        object.put("idled", 0)
    })
}

#[test]
fn the_saved_shape_is_the_recorded_one() {
    let shapes = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shapes");
    greenroom_testkit::assert_shape::<Saved>(shapes, SCHEMA.version(), 2);
}
