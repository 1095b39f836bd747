//! Sprites and cards, behind the scenery that hides them.

use greenroom_core::Picture;
use greenroom_gfx::Point;

use super::{bounds, rows, shade};
use crate::format::Sprite;
use crate::world::{Footprint, Lens, Placed, Scenery};

pub fn paint(placed: &Placed, sprite: &Sprite, lens: &Lens, scenery: &Scenery, picture: &mut Picture) {
    let Some(footprint) = Footprint::of(placed, sprite, lens) else { return };
    let area = footprint.area.intersection(bounds(picture));
    let hides = |pixel: Point, depth: f64| f64::from(scenery.distance(pixel)) < depth;
    // A sprite behind all of the depths under its rectangle is dropped whole (0x42ce18).
    let mut pixels =
        (area.top..area.bottom).flat_map(|y| (area.left..area.right).map(move |x| Point::new(x, y)));
    if footprint.depth().is_some_and(|depth| pixels.all(|pixel| hides(pixel, depth))) {
        return;
    }
    let (colours, alpha) = (shade::colours(&sprite.table, placed.shade), u32::from(placed.alpha));
    for (start, row) in rows(picture, area) {
        for (pixel, x) in row.iter_mut().zip(start.x..) {
            let at = Point::new(x, start.y);
            let Some((index, depth)) = footprint.sample(sprite, at) else { continue };
            if depth.is_some_and(|depth| hides(at, depth)) {
                continue;
            }
            let colour = colours[usize::from(index)];
            let mixed = |part: usize| {
                ((u32::from(colour[part]) * alpha + u32::from(pixel[part]) * (255 - alpha)) / 255) as u8
            };
            *pixel = if alpha == 255 { colour } else { [mixed(0), mixed(1), mixed(2), u8::MAX] };
        }
    }
}
