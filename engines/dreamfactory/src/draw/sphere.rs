//! A panorama through the camera.

use greenroom_core::Picture;
use greenroom_gfx::Point;
use greenroom_gfx::lanes::vectorised;

use crate::assets::panorama::{Panorama, Rays};
use crate::format::{Angle, Camera};

/// Keeps each pixel's ray, so that turning only adds to a longitude.
#[derive(Default)]
pub struct SphereView {
    /// The pitch, roll, field of view and size that the rays are for.
    shape: Option<([Angle; 3], [usize; 2])>,
    rays: Vec<u32>,
}

impl SphereView {
    pub fn paint(&mut self, panorama: &Panorama, camera: Camera, picture: &mut Picture) {
        let shape = Some(([camera.pitch, camera.roll, camera.fov], [picture.width(), picture.height()]));
        if self.shape != shape {
            let rays = Rays::new(camera);
            self.shape = shape;
            self.rays.resize(picture.pixels().len(), 0);
            for (y, row) in (0..).zip(self.rays.chunks_mut(picture.width().max(1))) {
                vectorised(
                    #[inline(always)]
                    || {
                        for (x, ray) in row.iter_mut().enumerate() {
                            *ray = rays.through(Point::new(x as i32, y)).0;
                        }
                    },
                );
            }
        }
        panorama.look(&self.rays, camera.heading, picture.pixels_mut());
    }
}
