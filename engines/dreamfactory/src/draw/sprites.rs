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
    if area.is_empty() || footprint.depth().is_some_and(|depth| pixels.all(|pixel| hides(pixel, depth))) {
        return;
    }
    let (colours, alpha) = (shade::colours(&sprite.table, placed.shade), u32::from(placed.alpha));
    let plot = |pixel: &mut [u8; 4], at: Point, index: u8, depth: Option<f64>| {
        if !depth.is_some_and(|depth| hides(at, depth)) {
            let (colour, under) = (colours[usize::from(index)], *pixel);
            let mixed = |part: usize| {
                ((u32::from(colour[part]) * alpha + u32::from(under[part]) * (255 - alpha)) / 255) as u8
            };
            *pixel = if alpha == 255 { colour } else { [mixed(0), mixed(1), mixed(2), u8::MAX] };
        }
    };
    let texels =
        (area.left..area.right).filter_map(|x| footprint.square_texel(sprite, Point { x, y: area.top }));
    let (columns, depth): (Vec<_>, _) = (texels.map(|texel| texel.x as usize).collect(), footprint.depth());
    for (start, row) in rows(picture, area) {
        let source = footprint.square_texel(sprite, start).map(|texel| sprite.pixels.row(texel.y as usize));
        for (offset, pixel) in row.iter_mut().enumerate() {
            let at = Point { x: start.x + offset as i32, ..start };
            let sample = match source {
                Some(source) => source[columns[offset]].map(|index| (index, depth)),
                None => footprint.sample(sprite, at),
            };
            if let Some((index, depth)) = sample {
                plot(pixel, at, index, depth);
            }
        }
    }
}
