//! What a save holds, and how an older one becomes it.

use greenroom_core::Result;
use greenroom_core::snapshot::{Data, Plain, Schema};
use greenroom_rules::Progress;
use serde::{Deserialize, Serialize};

use crate::draw::{Lighting, MapView};
use crate::world::input::Controller;
use crate::world::{Ambience, Changes, Notes, Visit};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Session {
    /// As [`crate::assets::Site::key`] gives it.
    pub site: String,
    pub visit: Visit,
    pub controller: Controller,
    pub sounds: Notes,
    pub ambience: Ambience,
    pub progress: Progress,
    pub lighting: Lighting,
    pub map: Option<MapView>,
    /// Outside, the line of the list of dungeons that is chosen.
    pub choice: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub session: Session,
    pub changes: Changes,
    pub is_enabled: bool,
}

pub const SCHEMA: Schema = Schema(&[to_version_2]);

fn to_version_2(state: &mut Data, (): &mut ()) -> Result<()> {
    state.field("changes")?.put("told", Data::Array(Vec::new()))?;
    let session = state.field("session")?;
    session.rename("notes", "sounds")?;
    let random = Data::Map(vec![("state".into(), 0.into())]);
    session.put("ambience", Data::Map(vec![("random".into(), random), ("wait".into(), 0.into())]))?;
    session.put("choice", 0)
}

#[test]
fn the_saved_shape_is_the_recorded_one() {
    let shapes = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shapes");
    greenroom_testkit::assert_shape::<Saved>(shapes, SCHEMA.version(), 2);
}
