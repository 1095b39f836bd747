//! A node's panorama (SPHR): a quadtree of equirectangular tiles.

use greenroom_core::Result;

use super::fields::{Fields, Layout};
use super::{Container, Slot};

/// The root comes first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sphere(pub Vec<Patch>);

/// A square of angles, in radians. Latitude is 0 overhead.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub longitude: f64,
    pub latitude: f64,
    pub half_extent: f64,
    pub picture: Option<Slot>,
    pub depth: Option<Slot>,
    pub children: [Option<usize>; 4],
}

impl Sphere {
    pub fn read(file: &Container, slot: Slot) -> Result<Self> {
        let patches = file.parse(slot, b"SPHR", |fields| {
            fields.each(0x28, fields.long(0x24)?, 56, |patch| {
                Ok(Patch {
                    longitude: patch.double(8)?,
                    latitude: patch.double(16)?,
                    half_extent: patch.double(24)?,
                    picture: patch.link(32)?,
                    depth: patch.link(36)?,
                    children: [40, 44, 48, 52].map(|at| usize::try_from(patch.long(at).ok()?).ok()),
                })
            })
        });
        patches.map(Self)
    }

    /// The patches over a direction, from the root to the finest.
    pub(crate) fn covering(&self, longitude: f64, latitude: f64) -> impl Iterator<Item = &Patch> {
        let covers = move |patch: &&Patch| {
            (patch.longitude - longitude).abs().max((patch.latitude - latitude).abs()) < patch.half_extent
        };
        let finer = move |patch: &&Patch| {
            patch.children.iter().filter_map(|child| self.0.get((*child)?)).find(covers)
        };
        std::iter::successors(self.0.first(), finer).take(8)
    }

    pub fn write(&self) -> Vec<u8> {
        let mut sphere = Layout::new(b"SPHR");
        sphere.count(0x24, self.0.len()).table(0x28, 56, &self.0, |out, at, patch| {
            out.double(at + 8, patch.longitude).double(at + 16, patch.latitude);
            out.double(at + 24, patch.half_extent).link(at + 32, patch.picture).link(at + 36, patch.depth);
            out.table(at + 40, 4, &patch.children, |out, at, child| {
                out.long(at, child.map_or(-1, |child| child as i32));
            });
        });
        sphere.finish()
    }
}
