//! What `Save` writes: the state, behind what the game's menu shows of it.

use greenroom_core::Result;
use greenroom_core::snapshot::{self, Data, Plain, Schema};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::world::screen::Texels;

const SCHEMA: Schema = Schema(&[wrap_bare_state]);

#[derive(Serialize, Deserialize)]
pub struct GameFile {
    /// What the scripts gave to `SubmitSaveGameData`.
    pub strings: Vec<ByteBuf>,
    pub thumbnail: Option<Texels>,
    pub state: ByteBuf,
}

/// Version 1 was the state alone.
fn wrap_bare_state(file: &mut Data, (): &mut ()) -> Result<()> {
    let state = snapshot::encode(&std::mem::replace(file, Data::Map(Vec::new())))?;
    file.put("strings", Data::Array(Vec::new()))?;
    file.put("thumbnail", Data::Null)?;
    file.put("state", Data::Bytes(state))
}

impl GameFile {
    pub fn write(&self) -> Result<Vec<u8>> {
        SCHEMA.encode(self)
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        SCHEMA.decode(bytes, &mut ())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_saved_shape_is_that_of_its_version() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shapes/game-file");
        greenroom_testkit::assert_shape::<GameFile>(folder, SCHEMA.version(), 2);
    }
}
