//! The world as bytes. A save holds the code of the handlers that are running, so that they resume at the
//! right place whatever has become of the compiler or of their files.

mod version_1;

use std::sync::Arc;

use greenroom_core::snapshot::Schema;
use greenroom_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::World;
use super::machine::Frame;
use crate::assets::Assets;
use crate::script::Handler;

const SCHEMA: Schema<Assets> = Schema(&[version_1::migrate]);

#[derive(Serialize, Deserialize)]
struct Saved<W> {
    world: W,
    /// Each only once, however deeply it has called itself.
    handlers: Vec<Arc<Handler>>,
    /// The handler of each script on the stack, from the bottom.
    running: Vec<usize>,
}

impl World {
    pub fn save(&self) -> Result<Vec<u8>> {
        let mut saved = Saved { world: self, handlers: Vec::new(), running: Vec::new() };
        for code in self.activations().map(|frame| &frame.code) {
            let known = saved.handlers.iter().position(|own| Arc::ptr_eq(own, code) || own == code);
            saved.running.push(known.unwrap_or(saved.handlers.len()));
            saved.handlers.extend(known.is_none().then(|| code.clone()));
        }
        SCHEMA.encode(&saved)
    }

    pub fn load(bytes: &[u8], assets: &mut Assets) -> Result<Self> {
        let Saved::<Self> { mut world, handlers, running } = SCHEMA.decode(bytes, assets)?;
        let mut running = running.into_iter();
        for frame in &mut world.stack {
            if let Frame::Code(frame) = frame {
                let code = running.next().and_then(|index| handlers.get(index));
                frame.code = code.ok_or_else(|| Error::damaged("a saved script has no code"))?.clone();
            }
        }
        Ok(world)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_saved_shape_is_that_of_its_version() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shapes");
        greenroom_testkit::assert_shape::<Saved<World>>(folder, SCHEMA.version(), 2);
    }
}
