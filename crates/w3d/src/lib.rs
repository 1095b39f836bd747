//! Shockwave 3D: W3D files, the worlds that they hold, and pictures of those. It knows nothing of Lingo.
//!
//! A [`World`] is plain data that can be saved. It refers to meshes, textures and motions by the file that they
//! came from, and finds them again through a [`Library`]. Space is right-handed, angles are in degrees and times
//! in milliseconds.
//!
//! Internal to Greenroom: it has no stable API.

pub mod draw;
mod format;
pub mod shapes;
pub mod tools;
pub mod world;

use std::sync::Arc;

pub use format::File;
use greenroom_core::Error;
use greenroom_gfx::Surface;
use serde::{Deserialize, Serialize};
pub use world::World;

pub type Pixels = Surface<[u8; 4]>;

/// Where the host keeps a W3D file or a picture. What its parts mean is up to the host.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub path: Arc<str>,
    pub part: u32,
}

/// One of the meshes, pictures or motions of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stored {
    source: Source,
    index: u32,
}

/// The host's assets. It reports those that it cannot give.
pub trait Library {
    fn file(&mut self, source: &Source) -> Option<Arc<File>>;

    fn picture(&mut self, source: &Source) -> Option<Pixels>;

    fn report(&mut self, error: Error);
}

/// A file and nothing else.
pub struct Alone {
    pub file: Arc<File>,
    pub errors: Vec<Error>,
}

impl Alone {
    pub fn new(file: File) -> Self {
        Self { file: file.into(), errors: Vec::new() }
    }
}

impl Library for Alone {
    fn file(&mut self, _: &Source) -> Option<Arc<File>> {
        Some(self.file.clone())
    }

    fn picture(&mut self, _: &Source) -> Option<Pixels> {
        None
    }

    fn report(&mut self, error: Error) {
        self.errors.push(error);
    }
}
