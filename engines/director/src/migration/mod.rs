//! The history of the saved state.

mod version_2;

use greenroom_core::Result;
use greenroom_core::snapshot::{Data, Plain, Schema, decode};

use crate::assets::Assets;

pub const SCHEMA: Schema<Assets> = Schema(&[version_2::migrate]);

/// Of a state of any version. It is read without migrating, which needs the movies to have been found.
pub fn stage_movie_path(state: &[u8]) -> Result<String> {
    let (mut state, mut path) = (decode::<Data>(state)?, String::new());
    let place = if state.is_array() { "1.world.movie.0.cast.path" } else { "world.cast.path" };
    state.each(place, |found| found.read().map(|found| path = found))?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    /// The newest version that a release has written.
    const RELEASED: u32 = 2;

    #[test]
    fn the_saved_shape_is_that_of_its_version() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shapes");
        greenroom_testkit::assert_shape::<crate::engine::Snapshot>(folder, super::SCHEMA.version(), RELEASED);
    }
}
