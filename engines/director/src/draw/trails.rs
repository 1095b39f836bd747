//! The pixels that trails hold, as a save keeps them: in runs, since most of them are clear.

use std::sync::Arc;

use greenroom_core::limits;
use greenroom_director_ink::colours::Value;
use greenroom_gfx::Surface;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

type Trails = Option<Arc<Surface<Value>>>;

#[derive(Serialize, Deserialize)]
struct Runs {
    width: usize,
    height: usize,
    /// Five bytes each: one less than the length, and the value, little-endian.
    #[serde(with = "serde_bytes")]
    runs: Vec<u8>,
}

pub fn serialize<S: Serializer>(trails: &Trails, serializer: S) -> Result<S::Ok, S::Error> {
    let packed = |trails: &Arc<Surface<Value>>| {
        let mut runs = Vec::new();
        for run in trails.pixels().chunk_by(|one, next| one == next).flat_map(|run| run.chunks(256)) {
            runs.push((run.len() - 1) as u8);
            runs.extend(run[0].to_le_bytes());
        }
        Runs { width: trails.width(), height: trails.height(), runs }
    };
    trails.as_ref().map(packed).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Trails, D::Error> {
    let unpacked = |Runs { width, height, runs }| {
        let count = limits::picture_pixels(width, height)?;
        let mut pixels = Vec::new();
        for &[more, value @ ..] in runs.as_chunks::<5>().0 {
            // One too many is enough for the refusal.
            pixels.resize((count + 1).min(pixels.len() + 1 + usize::from(more)), Value::from_le_bytes(value));
        }
        Surface::from_pixels(width, height, pixels).map(Arc::new)
    };
    Option::deserialize(deserializer)?.map(unpacked).transpose().map_err(de::Error::custom)
}
