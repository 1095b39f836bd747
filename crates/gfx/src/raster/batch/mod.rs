//! Drawing as the 3D cards of about 2000 did it: layers of filtered textures over lit vertices, and fog.
//!
//! Triangles are gathered first and then drawn in bands of rows, on all cores. A pixel's value depends on its
//! place alone, so neither the bands nor the width of the vectors show.

mod fill;
mod mipmaps;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use greenroom_core::limits;
use greenroom_core::tools::threads;
pub use mipmaps::Mipmaps;

use super::setup::{Projected, Slope, Weights, facing};
use super::{Cull, Depth, Lens, Wrap, cover};
use crate::lanes::Width;
use crate::{Rect, Rgb, Surface, Vec3};

pub const MOST_LAYERS: usize = 8;
const BAND_ROWS: usize = 16;
/// The depth, one over the distance, and four for the colour. Each layer has two more.
const COMMON_SLOPES: usize = 6;
/// The spans of all the triangles of one picture.
const MOST_SPANS: usize = 16 << 20;

/// How a layer joins the layers below it, or the vertices' colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Combine {
    Replace,
    Multiply,
    Add,
    /// By this share, from 0 to 1.
    Mix(f32),
    MixByAlpha,
}

/// Which of a texture's sizes is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    None,
    Nearest,
    BetweenTwo,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub texture: Arc<Mipmaps>,
    /// Whether four texels are weighed, or the nearest is taken.
    pub is_smooth: bool,
    pub reduction: Reduction,
    pub wrap: Wrap,
    pub combine: Combine,
}

/// How much is left of a colour at a distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decay {
    Linear {
        near: f32,
        far: f32,
    },
    /// e to the minus density times distance.
    Exponential(f32),
    /// With that product squared.
    Squared(f32),
}

/// How a triangle joins what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blending {
    None,
    /// By its alpha. A pixel hides what comes later only if it is nearly opaque.
    Over,
    /// It hides nothing.
    Add,
}

#[derive(Clone, Debug)]
pub struct Finish {
    pub layers: Vec<Layer>,
    pub blending: Blending,
    /// Whether a triangle has its first corner's colour throughout.
    pub is_flat: bool,
    pub depth: Depth,
    pub cull: Cull,
    pub fog: Option<(Rgb, Decay)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    Perspective(Lens),
    /// The lens's `focal` is pixels for each unit, at any distance.
    Parallel(Lens),
    /// Positions are pixels across and down.
    Screen,
}

/// Triangles in the camera's space. Every list has an entry for each position.
#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    pub positions: &'a [Vec3],
    /// Red, green, blue and alpha, from 0 to 1.
    pub colours: &'a [[f32; 4]],
    /// For each layer: from 0 to 1 across the texture, from its top left.
    pub uvs: &'a [Vec<[f32; 2]>],
    pub triangles: &'a [[u32; 3]],
}

struct Triangle {
    area: Rect,
    /// Places in the batch's lists.
    finish: u32,
    first_span: u32,
    first_slope: u32,
    first_footprint: u32,
}

#[derive(Clone, Copy)]
enum Command {
    Triangle(u32),
    Clear(u32),
}

/// A picture that is being put together. It keeps its memory from one to the next.
#[derive(Default)]
pub struct Batch {
    size: [usize; 2],
    clip: Rect,
    projection: Option<Projection>,
    /// With whether it is seen in perspective.
    finishes: Vec<(Finish, bool)>,
    triangles: Vec<Triangle>,
    slopes: Vec<Slope>,
    /// For each layer of a triangle: the texels in a pixel, at a distance of one.
    footprints: Vec<f32>,
    spans: Vec<[i32; 2]>,
    /// With the least depth that shows.
    clears: Vec<(Rect, Option<Rgb>, f32)>,
    bands: Vec<Vec<Command>>,
    rows: Vec<[i32; 2]>,
    projected: Vec<Projected>,
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a batch of {} triangles", self.triangles.len())
    }
}

impl Batch {
    /// Starts a black picture, of a size that is already trusted.
    pub fn begin(&mut self, width: usize, height: usize) {
        self.size = [width, height];
        self.finishes.clear();
        self.triangles.clear();
        self.slopes.clear();
        self.footprints.clear();
        self.spans.clear();
        self.clears.clear();
        self.bands.iter_mut().for_each(Vec::clear);
        self.bands.resize(height.div_ceil(BAND_ROWS), Vec::new());
        self.rows.resize(height, [0; 2]);
        self.look(self.bounds(), Projection::Screen);
    }

    fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.size[0] as i32, self.size[1] as i32)
    }

    /// Nothing is drawn outside `clip` from now on.
    pub fn look(&mut self, clip: Rect, projection: Projection) {
        (self.clip, self.projection) = (clip.intersection(self.bounds()), Some(projection));
    }

    /// Within the clip, forgets all depths. Nothing beyond `far` is drawn afterwards.
    pub fn clear(&mut self, colour: Option<Rgb>, far: f32) {
        let least =
            if matches!(self.projection, Some(Projection::Perspective(_))) { 1.0 / far } else { -far };
        if !self.clip.is_empty() {
            self.clears.push((self.clip, colour, least));
            self.enqueue(self.clip, Command::Clear(self.clears.len() as u32 - 1));
        }
    }

    fn enqueue(&mut self, area: Rect, command: Command) {
        let bands = area.top as usize / BAND_ROWS..=(area.bottom as usize - 1) / BAND_ROWS;
        self.bands[bands].iter_mut().for_each(|band| band.push(command));
    }

    /// Whether triangles are being left out, because there are too many.
    pub fn is_full(&self) -> bool {
        self.triangles.len() >= limits::DRAWN_TRIANGLES || self.spans.len() >= MOST_SPANS
    }

    /// A triangle that names a vertex which is not there is left out.
    pub fn add(&mut self, mesh: Mesh, mut finish: Finish) {
        finish.layers.truncate(MOST_LAYERS.min(mesh.uvs.len()));
        let count =
            mesh.uvs.iter().map(Vec::len).fold(mesh.positions.len().min(mesh.colours.len()), usize::min);
        let (clip, positions) = (self.clip, mesh.positions[..count].iter());
        let Some(projection) = self.projection.filter(|_| !clip.is_empty()) else { return };
        let flat = |x, y| Projected::on_screen(Vec3::new(x, y, 1.0), 1.0, clip);
        let mut projected = std::mem::take(&mut self.projected);
        projected.clear();
        match projection {
            Projection::Perspective(lens) => {
                projected.extend(positions.map(|&at| Projected::new(at, &lens, clip)))
            }
            Projection::Parallel(Lens { focal, centre, .. }) => projected
                .extend(positions.map(|at| flat(centre[0] + at.x * focal[0], centre[1] - at.y * focal[1]))),
            Projection::Screen => projected.extend(positions.map(|at| flat(at.x, at.y))),
        }
        let first = self.triangles.len();
        for corners in mesh.triangles.iter().map(|corners| corners.map(|corner| corner as usize)) {
            let [Some(a), Some(b), Some(c)] = corners.map(|corner| projected.get(corner)) else { continue };
            if a.outside & b.outside & c.outside == 0 && !self.is_full() {
                self.add_triangle(&mesh, corners, [a, b, c], &finish, projection);
            }
        }
        self.projected = projected;
        if self.triangles.len() > first {
            self.finishes.push((finish, matches!(projection, Projection::Perspective(_))));
        }
    }

    #[inline]
    fn add_triangle(
        &mut self,
        mesh: &Mesh,
        [a, b, c]: [usize; 3],
        corners: [&Projected; 3],
        finish: &Finish,
        projection: Projection,
    ) {
        let Some(front) = facing(corners, finish.cull) else { return };
        let (near, depths) = match projection {
            Projection::Perspective(lens) => (lens.near, [1.0; 3]),
            Projection::Parallel(lens) => match [a, b, c].map(|corner| mesh.positions[corner].z) {
                depths if depths.iter().all(|&depth| -depth < lens.near) => return,
                depths => (1.0, depths),
            },
            Projection::Screen => (1.0, [1.0; 3]),
        };
        let Some(area) = cover::spans(corners, front, near, self.clip, &mut self.rows) else { return };
        self.enqueue(area, Command::Triangle(self.triangles.len() as u32));
        self.triangles.push(Triangle {
            area,
            finish: self.finishes.len() as u32,
            first_span: self.spans.len() as u32,
            first_slope: self.slopes.len() as u32,
            first_footprint: self.footprints.len() as u32,
        });
        self.spans.extend_from_slice(&self.rows[area.top as usize..area.bottom as usize]);
        let weights = Weights::new(corners.map(Projected::precise), area);
        let nearness = weights.slope(1.0, 1.0, 1.0);
        self.slopes.extend([weights.slope(depths[0], depths[1], depths[2]), nearness]);
        let colours = if finish.is_flat { [a; 3] } else { [a, b, c] }.map(|corner| mesh.colours[corner]);
        self.slopes
            .extend((0..4).map(|part| weights.slope(colours[0][part], colours[1][part], colours[2][part])));
        for (layer, uvs) in finish.layers.iter().zip(mesh.uvs) {
            let [u, v] = [0, 1].map(|axis| weights.slope(uvs[a][axis], uvs[b][axis], uvs[c][axis]));
            self.slopes.extend([u, v]);
            let [u, v, w] = [u, v, nearness].map(|slope| Vec3::new(slope.across, slope.down, slope.first));
            self.footprints.push(u.dot(v.cross(w)).abs() * layer.texture.area());
        }
    }

    pub fn picture(&self) -> Surface<[u8; 4]> {
        self.picture_at(Width::Widest, threads::count() > 1)
    }

    fn picture_at(&self, lanes: Width, is_shared: bool) -> Surface<[u8; 4]> {
        let [width, height] = self.size;
        let mut pixels = Vec::with_capacity(width * height);
        let is_cleared =
            self.clears.iter().any(|&(area, colour, _)| area == self.bounds() && colour.is_some());
        let draw = |index: usize, band: &mut fill::Band| {
            band.begin(width, index * BAND_ROWS..height.min((index + 1) * BAND_ROWS), is_cleared);
            lanes.run(fill::Fill { batch: self, commands: &self.bands[index], band });
        };
        if is_shared {
            let drawn = threads::map(self.bands.len(), &|index| {
                let mut band = fill::Band::default();
                draw(index, &mut band);
                band
            });
            drawn.iter().for_each(|band| band.copy_to(&mut pixels));
        } else {
            let mut band = fill::Band::default();
            for index in 0..self.bands.len() {
                draw(index, &mut band);
                band.copy_to(&mut pixels);
            }
        }
        Surface::from_pixels(width, height, pixels).unwrap_or_default()
    }
}
