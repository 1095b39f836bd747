//! Bytes to plain structs and back. Offsets count from a container's first payload byte.

mod bank;
mod boot;
mod container;
mod fields;
mod film;
mod picture;
mod pixels;
mod puppet;
mod room;
mod room_v4;
mod room_writer;
mod sound;
mod sphere;
mod sprite;
mod stage;
mod tokens;
mod troupe;
mod units;

pub use bank::{Bank, NamedSound, Theme};
pub use boot::{Boot, Permanent};
pub(crate) use container::Block;
pub use container::{Container, ContainerWriter, Kind, Slot, Version};
pub use film::{Action, Film, FilmFrame, Jump, Segment};
pub use picture::{Depths, NOTHING_THERE, Step};
pub use puppet::{LAYERS, LayerPose, Line, Puppet, Stance};
pub use room::{CameraPath, Outlook, PathFrame, PathId, Place, PlaceId, Quad, Road, Room, Route, Star, View};
pub use sound::{Codec, read_sound, write_sound};
pub use sphere::{Patch, Sphere};
pub use sprite::Sprite;
pub use stage::{Flat, Region, Stage};
pub use tokens::{Token, read_tokens, write_tokens};
pub use troupe::{Breed, Member, Pose, PoseFrame, Troupe};
pub use units::{Angle, Camera, Name, Position};
