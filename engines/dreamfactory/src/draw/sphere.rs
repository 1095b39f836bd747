//! A panorama through the camera.

use greenroom_core::Picture;
use greenroom_gfx::Point;

use crate::format::{Angle, Camera};
use crate::panorama::{Panorama, Ray, Rays};

/// Keeps each pixel's ray, so that turning only adds to a longitude.
#[derive(Default)]
pub struct SphereView {
    /// The pitch, roll, field of view and size that the rays are for.
    shape: Option<([Angle; 3], [usize; 2])>,
    rays: Vec<Ray>,
}

impl SphereView {
    pub fn paint(&mut self, panorama: &Panorama, camera: Camera, picture: &mut Picture) {
        let shape = Some(([camera.pitch, camera.roll, camera.fov], [picture.width(), picture.height()]));
        if self.shape != shape {
            let rays = Rays::new(camera);
            self.shape = shape;
            self.rays.clear();
            for y in 0..picture.height() as i32 {
                self.rays.extend((0..picture.width() as i32).map(|x| rays.through(Point::new(x, y))));
            }
        }
        for (pixel, ray) in picture.pixels_mut().iter_mut().zip(&self.rays) {
            *pixel = panorama.along(ray.turned(camera.heading)).to_ne_bytes();
        }
    }
}
