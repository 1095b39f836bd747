//! Scenes to pixels.

pub mod cursor;
mod shade;
mod sphere;
mod sprites;
mod transition;

use greenroom_core::{Output, Picture, Redraw, Result, Rgb};
use greenroom_gfx::{Point, Rect};
pub use sphere::SphereView;

use crate::assets::Assets;
use crate::assets::panorama::Layer;
use crate::format::Step;
use crate::world::{Backdrop, Lens, Lettering, Scene, Scenery, Shade};

#[derive(Default)]
pub struct Screen {
    picture: Picture,
    drawn: Option<Scene>,
    sphere: SphereView,
}

fn bounds(picture: &Picture) -> Rect {
    Rect::new(0, 0, picture.width() as i32, picture.height() as i32)
}

/// The pixels of `picture` that lie in `area`, a row at a time, each with its left end.
fn rows(picture: &mut Picture, area: Rect) -> impl Iterator<Item = (Point, &mut [[u8; 4]])> {
    let (area, width) = (area.intersection(bounds(picture)), picture.width().max(1));
    let rows = picture.pixels_mut().chunks_mut(width).skip(area.top as usize).zip(area.top..area.bottom);
    rows.map(move |(row, y)| (Point::new(area.left, y), &mut row[area.left as usize..area.right as usize]))
}

fn paste(step: &Step, origin: Point, shade: Shade, picture: &mut Picture) {
    let colours = shade::colours(&step.table, shade);
    for (start, row) in rows(picture, step.pixels.bounds().offset(origin)) {
        let indices = &step.pixels.row((start.y - origin.y) as usize)[(start.x - origin.x) as usize..];
        row.iter_mut().zip(indices).for_each(|(pixel, &index)| *pixel = colours[usize::from(index)]);
    }
}

impl Screen {
    pub fn draw(
        &mut self,
        scene: &Scene,
        redraw: Redraw,
        assets: &mut Assets,
        output: &mut Output,
    ) -> &Picture {
        if redraw == Redraw::Full || self.drawn.as_ref() != Some(scene) {
            let from = scene.transition.as_ref().map(|transition| {
                self.paint(&transition.from, assets, output);
                (transition, self.picture.clone())
            });
            self.paint(scene, assets, output);
            if let Some((transition, from)) = from {
                transition::blend(
                    transition.effect,
                    transition.step,
                    transition.steps,
                    &from,
                    &mut self.picture,
                );
            }
            self.drawn = Some(scene.clone());
        }
        &self.picture
    }

    fn paint(&mut self, scene: &Scene, assets: &mut Assets, output: &mut Output) {
        let [width, height] = [scene.size.x, scene.size.y].map(|side| side.clamp(1, 2048) as usize);
        if (self.picture.width(), self.picture.height()) != (width, height) {
            self.picture = Picture::new(width, height);
        }
        if !matches!(scene.backdrops.last(), Some((Backdrop::Sphere(..), _))) {
            self.picture.pixels_mut().fill(Rgb::BLACK.opaque());
        }
        for (backdrop, shade) in &scene.backdrops {
            if let Err(error) = self.paint_backdrop(backdrop, *shade, scene, assets) {
                self.picture.pixels_mut().fill(Rgb::BLACK.opaque());
                output.report(error);
            }
        }
        if !scene.sprites.is_empty() {
            let scenery =
                Scenery::of(scene.backdrops.last().map(|(backdrop, _)| backdrop), scene.camera, assets);
            let scenery = scenery.map_err(|error| output.report(error)).unwrap_or(Scenery::Open);
            let lens = Lens::new(scene.camera);
            for placed in &scene.sprites {
                match assets.sprite(&placed.file, placed.sprite) {
                    Ok(sprite) => sprites::paint(placed, &sprite, &lens, &scenery, &mut self.picture),
                    Err(error) => output.report(error),
                }
            }
        }
        for &panel in &scene.panels {
            for pixel in rows(&mut self.picture, panel).flat_map(|(_, row)| row) {
                *pixel = [pixel[0] / 4, pixel[1] / 4, pixel[2] / 4, u8::MAX];
            }
        }
        if let Some((area, colour)) = scene.outline {
            let Rect { left, top, right, bottom } = area;
            let sides = [
                Rect { bottom: top.saturating_add(1), ..area },
                Rect { top: bottom.saturating_sub(1), ..area },
                Rect { right: left.saturating_add(1), ..area },
                Rect { left: right.saturating_sub(1), ..area },
            ];
            for side in sides {
                rows(&mut self.picture, side).for_each(|(_, row)| row.fill(Rgb::hex(colour).opaque()));
            }
        }
        for Lettering { text, pen, colour, size } in &scene.letterings {
            assets.fonts.paint(Lettering::font(*size), text, *pen, Rgb::hex(*colour), &mut self.picture);
        }
        shade::apply(scene.shade, scene.darkness, self.picture.pixels_mut());
    }

    fn paint_backdrop(
        &mut self,
        backdrop: &Backdrop,
        shade: Shade,
        scene: &Scene,
        assets: &mut Assets,
    ) -> Result<()> {
        match backdrop {
            Backdrop::Sphere(file, slot) => {
                self.sphere.paint(
                    &*assets.panorama(file, *slot, Layer::Colour)?,
                    scene.camera,
                    &mut self.picture,
                );
                shade::apply(shade, 0, self.picture.pixels_mut());
            }
            Backdrop::Picture(file, reel, origin) => {
                reel.picture(file, assets)?.inspect(|step| paste(step, *origin, shade, &mut self.picture));
            }
        }
        Ok(())
    }
}
