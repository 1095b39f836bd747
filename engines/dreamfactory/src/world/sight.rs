//! Where a sprite falls on the screen and what hides it. Drawing and hit-testing share this.

use std::array;
use std::sync::Arc;

use greenroom_core::{Result, limits};
use greenroom_gfx::{Point, Rect};

use super::lens::{Lens, Vector, dot};
use super::scene::Stand;
use super::{Backdrop, Placed, Play};
use crate::SCREEN;
use crate::assets::Assets;
use crate::assets::panorama::{Layer, Panorama, Rays};
use crate::format::{Angle, Breed, Camera, NOTHING_THERE, Name, Sprite, Step};

/// The depths that hide sprites: a film's while it plays, else the sphere's.
pub enum Scenery {
    Open,
    Film(Arc<Step>),
    Sphere(Arc<Panorama>, Rays, Angle),
}

impl Scenery {
    pub fn of(backdrop: Option<&Backdrop>, camera: Camera, assets: &mut Assets) -> Result<Self> {
        Ok(match backdrop {
            Some(Backdrop::Sphere(file, slot)) => Self::Sphere(
                assets.panorama(file, *slot, Layer::Distance)?,
                Rays::new(camera),
                camera.heading,
            ),
            Some(Backdrop::Picture(file, reel, _)) => {
                reel.picture(file, assets)?.map_or(Self::Open, Self::Film)
            }
            None => Self::Open,
        })
    }

    pub fn distance(&self, pixel: Point) -> i32 {
        match self {
            Self::Open => NOTHING_THERE,
            Self::Film(frame) => frame.depths.as_ref().map_or(NOTHING_THERE, |depths| depths.distance(pixel)),
            Self::Sphere(depths, rays, heading) => depths.along(rays.through(pixel).turned(*heading)) as i32,
        }
    }
}

pub struct Footprint {
    pub area: Rect,
    mapping: Mapping,
}

enum Mapping {
    /// `depth` is along the view, less the zclip; `None` on the screen.
    Square { flip: i32, depth: Option<f64> },
    /// The axes give texels for room units.
    Card { lens: Box<Lens>, origin: Vector, right: Vector, down: Vector, normal: Vector, zclip: f64 },
}

impl Footprint {
    pub fn of(placed: &Placed, sprite: &Sprite, lens: &Lens) -> Option<Self> {
        let (width, height) = (sprite.pixels.width() as f64, sprite.pixels.height() as f64);
        let (hot_x, hot_y) = (f64::from(sprite.hot_spot.x), f64::from(sprite.hot_spot.y));
        let square = |at: Point, times: f64, depth| {
            let span = |size: f64, hot: f64, flipped: bool| {
                let drawn = (size * times).clamp(0.0, limits::SPRITE_SIDE).trunc();
                (((if flipped { size - hot } else { hot }) * drawn / size) as i32, drawn as i32)
            };
            let ((left, across), (top, down)) =
                (span(width, hot_x, placed.flip & 1 != 0), span(height, hot_y, placed.flip & 2 != 0));
            let area =
                Rect::sized(Point::new(at.x.saturating_sub(left), at.y.saturating_sub(top)), across, down);
            Some(Self { area, mapping: Mapping::Square { flip: placed.flip, depth } })
        };
        match placed.stand {
            Stand::OnScreen(at) => square(at, 1.0, None),
            Stand::Sprite { position, scale, zclip, depth_ref } => {
                let (at, depth) = lens.project(lens.position.to(position))?;
                square(at, lens.magnification(position, scale, depth_ref), Some(depth - f64::from(zclip)))
            }
            Stand::Card { scale: ..=0, .. } => None,
            // 0x456540
            Stand::Card { position, scale, zclip, heading, pitch, roll } => {
                let [(sh, ch), (sp, cp), (sr, cr)] = [heading, pitch, roll].map(Angle::sin_cos);
                let right = [cr * sh + sp * ch * sr, sr * sp * sh - cr * ch, cp * sr];
                let down = [sr * sh - sp * cr * ch, -(cr * sp * sh + ch * sr), -cr * cp];
                let (origin, unit) = (lens.position.to(position), f64::from(scale) / 1000.0);
                let corners = [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)].map(|(x, y)| {
                    let delta = array::from_fn(|axis| {
                        origin[axis] + unit * ((x - hot_x) * right[axis] + (y - hot_y) * down[axis])
                    });
                    lens.project(delta).map(|(corner, _)| Rect::sized(corner, 1, 1).inset(-1, -1))
                });
                corners.iter().flatten().next()?;
                let area = corners
                    .into_iter()
                    .fold(Rect::default(), |area, corner| area.union(corner.unwrap_or(SCREEN)));
                let [right, down] = [right, down].map(|axis| axis.map(|part| part / unit));
                let (normal, zclip) = ([cp * ch, cp * sh, -sp], zclip.into());
                Some(Self {
                    area,
                    mapping: Mapping::Card { lens: Box::new(*lens), origin, right, down, normal, zclip },
                })
            }
        }
    }

    /// The one depth of a sprite that is square to the screen.
    pub fn depth(&self) -> Option<f64> {
        if let Mapping::Square { depth, .. } = self.mapping { depth } else { None }
    }

    /// `None` for a card. Otherwise a texel's column follows from x alone, and its row from y.
    pub fn square_texel(&self, sprite: &Sprite, pixel: Point) -> Option<Point> {
        let Mapping::Square { flip, .. } = self.mapping else { return None };
        let along = |offset: i32, drawn: i32, size: usize, bit: i32| {
            let texel = (2 * offset + 1) * size as i32 / (2 * drawn);
            if flip & bit == 0 { texel } else { size as i32 - 1 - texel }
        };
        let x = along(pixel.x - self.area.left, self.area.width(), sprite.pixels.width(), 1);
        Some(Point::new(x, along(pixel.y - self.area.top, self.area.height(), sprite.pixels.height(), 2)))
    }

    /// The colour index under a pixel of the area, and the depth that scenery must be nearer than to hide it.
    #[inline]
    pub fn sample(&self, sprite: &Sprite, pixel: Point) -> Option<(u8, Option<f64>)> {
        let (texel, depth) = match &self.mapping {
            Mapping::Square { depth, .. } => (self.square_texel(sprite, pixel)?, *depth),
            Mapping::Card { lens, origin, right, down, normal, zclip } => {
                let ray = lens.ray(pixel);
                let depth = Some(dot(*origin, *normal) / dot(ray, *normal))
                    .filter(|depth| depth.is_finite() && *depth > 0.0)?;
                let offset = array::from_fn(|axis| ray[axis] * depth - origin[axis]);
                let along = |axis: Vector, hot: i32| {
                    Some(dot(offset, axis) + f64::from(hot)).filter(|&texel| texel >= 0.0)
                };
                (
                    Point::new(
                        along(*right, sprite.hot_spot.x)? as i32,
                        along(*down, sprite.hot_spot.y)? as i32,
                    ),
                    Some(depth - zclip),
                )
            }
        };
        Some((sprite.pixels.get(texel)??, depth))
    }
}

impl Play<'_> {
    fn camera(&self) -> Camera {
        self.world.room.as_ref().map(|maze| maze.camera).unwrap_or_default()
    }

    /// Whether the sprite shows at that pixel.
    fn covers(&mut self, placed: &Placed, pixel: Point) -> Option<()> {
        let (sprite, camera) = (self.assets.sprite(&placed.file, placed.sprite).ok()?, self.camera());
        let footprint = Footprint::of(placed, &sprite, &Lens::new(camera))
            .filter(|footprint| footprint.area.contains(pixel))?;
        let Some(depth) = footprint.sample(&sprite, pixel)?.1 else { return Some(()) };
        let scenery =
            Scenery::of(self.room_backdrop().as_ref(), camera, self.assets).unwrap_or(Scenery::Open);
        (f64::from(scenery.distance(pixel)) >= depth).then_some(())
    }

    /// Asks only that figure's own sprite (0x406860). For a prop its rectangle is enough.
    pub(super) fn figure_covers(&mut self, breed: Breed, name: &str, pixel: Point) -> Result<bool> {
        let figure = self.world.figure(breed, name)?.clone();
        let Some(placed) = self.place(&figure).filter(|_| figure.is_visible()) else { return Ok(false) };
        if breed == Breed::Actor {
            return Ok(self.covers(&placed, pixel).is_some());
        }
        let sprite = self.assets.sprite(&placed.file, placed.sprite)?;
        Ok(Footprint::of(&placed, &sprite, &Lens::new(self.camera()))
            .is_some_and(|own| own.area.contains(pixel)))
    }

    pub(super) fn room_covers(&self, pixel: Point) -> bool {
        let size = self.world.shown.size;
        self.world.room.as_ref().is_some_and(|maze| maze.visible)
            && Rect::new(0, 0, size.x, size.y).contains(pixel)
    }

    /// The name and the kind of what is under a pixel (0x418930).
    pub(super) fn hit_test(&mut self, pixel: Point) -> Result<(Name, &'static str)> {
        let mut figures = self.placed_figures().into_iter().rev();
        if let Some((breed, name, _)) = figures.find(|(_, _, placed)| self.covers(placed, pixel).is_some()) {
            return Ok((name, breed.word()));
        }
        if self.room_covers(pixel) {
            let (room, maze, lens) = (self.open_room()?.1, self.maze()?.clone(), Lens::new(self.camera()));
            let quad = room.quads.iter().rfind(|quad| maze.motion.is_none() && lens.quad_holds(quad, pixel));
            let paintings =
                self.view(&maze.place_name, &maze.view_name()).map_or(Vec::new(), |view| view.paintings);
            let painting = paintings.into_iter().rfind(|painting| painting.area.contains(pixel));
            let found = quad
                .map(|quad| (quad.name.clone(), "quad"))
                .or(painting.map(|painting| (painting.name, "painting")));
            return Ok(found.unwrap_or((maze.place_name, "scene")));
        }
        let Some(open) = self.world.stage.clone().filter(|stage| stage.visible) else {
            return Ok(("none".into(), "none"));
        };
        let stage = self.open_stage()?.1;
        let button = stage.flat(&open.flat).and_then(|flat| {
            let mut under =
                flat.buttons.iter().filter(|button| button.area.offset(open.origin).contains(pixel));
            if self.world.is_version_4 { under.next_back() } else { under.next() }
        });
        Ok(button.map_or((open.flat.clone(), "flat"), |button| (button.name.clone(), "button")))
    }
}
