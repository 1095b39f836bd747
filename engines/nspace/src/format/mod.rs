//! Bytes to plain structs and back. Knows nothing of play.

mod animation;
mod collision;
mod database;
mod disc;
mod executable;
pub mod fixed;
mod landmarks;
mod level;
mod model;
mod placement;
pub mod playstation;
mod skeleton;
pub mod trigonometry;

pub use animation::{AnimationFrame, AnimationId, Animations, Key};
pub use collision::{CELL, Field, Half, Tile};
pub use database::{Database, FileNumber, LevelNumber, Part};
pub(crate) use disc::Disc;
pub use disc::{DiscDraft, Release};
pub use executable::{Executable, SongSet, StateId, StateTable};
use greenroom_core::{Reader, Result, Rgb, Writer};
pub use landmarks::{Landmarks, Post, RoomSettings, Source, Spot};
pub use level::{Portal, Room, RoomId, Rooms};
pub use model::{Face, Mesh, Model, ModelId, Models, Texture};
pub use placement::{Class, Placement, Template, TemplateId, Values};
pub use skeleton::{Joint, Skeleton, SkeletonId, Skeletons};

use self::fixed::{Bounds, Vector};

/// Three 32-bit numbers and one of padding.
fn long_vector(reader: &mut Reader<'_>) -> Result<Vector> {
    let vector = Vector::new(reader.i32()?, reader.i32()?, reader.i32()?);
    reader.skip(4).map(|()| vector)
}

/// Three 16-bit numbers, and the fourth that follows them.
fn short_vector(reader: &mut Reader<'_>) -> Result<(Vector, u16)> {
    Ok((Vector::new(reader.i16()?.into(), reader.i16()?.into(), reader.i16()?.into()), reader.u16()?))
}

fn short_bounds(reader: &mut Reader<'_>) -> Result<Bounds> {
    Ok(Bounds { min: short_vector(reader)?.0, max: short_vector(reader)?.0 })
}

fn colour(reader: &mut Reader<'_>) -> Result<Rgb> {
    reader.array().map(|[r, g, b, _]| Rgb { r, g, b })
}

trait Vectors {
    fn long_vector(&mut self, vector: Vector) -> &mut Self;
    fn short_vector(&mut self, vector: Vector, fourth: u16) -> &mut Self;
    fn short_bounds(&mut self, bounds: Bounds) -> &mut Self {
        self.short_vector(bounds.min, 0).short_vector(bounds.max, 0)
    }
}

impl Vectors for Writer {
    fn long_vector(&mut self, vector: Vector) -> &mut Self {
        self.i32(vector.x).i32(vector.y).i32(vector.z).i32(0)
    }

    fn short_vector(&mut self, vector: Vector, fourth: u16) -> &mut Self {
        self.i16(vector.x as i16).i16(vector.y as i16).i16(vector.z as i16).u16(fourth)
    }
}
