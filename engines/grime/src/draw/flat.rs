//! What lies over the scene: dimming, lines, rectangles and text.

use greenroom_gfx::{Picture, Point, Rect};

use crate::assets::Assets;
use crate::format::font::{INK, OUTLINE};
use crate::world::text::{Justify, Text};
use crate::world::{Colour, Shape, ShapeKind, World};

/// Places farther from the screen than this are pulled in, so that sums cannot overflow.
const FAR: i32 = 8192;

pub fn dim(picture: &mut Picture, level: f32) {
    let kept = ((1.0 - level).clamp(0.0, 1.0) * 256.0) as u16;
    if kept < 256 {
        let dimmed = |channel: u8| ((u16::from(channel) * kept) >> 8) as u8;
        picture
            .pixels_mut()
            .iter_mut()
            .for_each(|pixel| *pixel = [dimmed(pixel[0]), dimmed(pixel[1]), dimmed(pixel[2]), 255]);
    }
}

fn plot(picture: &mut Picture, x: i32, y: i32, [r, g, b]: [u8; 3]) {
    let width = picture.width();
    if (0..width as i32).contains(&x) && (0..picture.height() as i32).contains(&y) {
        picture.pixels_mut()[y as usize * width + x as usize] = [r, g, b, 255];
    }
}

/// Changes each pixel that is in `area`, or each that is not.
fn shade(picture: &mut Picture, area: Rect, inside: bool, change: impl Fn([u8; 4]) -> u8) {
    let width = picture.width();
    for (index, pixel) in picture.pixels_mut().iter_mut().enumerate() {
        if area.contains(Point::new((index % width) as i32, (index / width) as i32)) == inside {
            let grey = change(*pixel);
            *pixel = [grey, grey, grey, 255];
        }
    }
}

fn paint_shape(picture: &mut Picture, shape: &Shape) {
    if let Some(corners) = shape.more_corners {
        paint_shape(picture, &Shape { corners, more_corners: None, ..*shape });
    }
    let [[left, top], [right, bottom]] = shape.corners.map(|corner| corner.map(|edge| edge.clamp(-FAR, FAR)));
    let colour = shape.colour.channels();
    if shape.kind == ShapeKind::Line {
        let steps = (right - left).abs().max((bottom - top).abs()).max(1);
        return (0..=steps).for_each(|step| {
            plot(picture, left + (right - left) * step / steps, top + (bottom - top) * step / steps, colour)
        });
    }
    for y in top.max(0)..=bottom.min(picture.height() as i32) {
        for x in left.max(0)..=right.min(picture.width() as i32) {
            if shape.kind == ShapeKind::Filled || [left, right].contains(&x) || [top, bottom].contains(&y) {
                plot(picture, x, y, colour);
            }
        }
    }
}

fn paint_text(picture: &mut Picture, text: &Text, assets: &Assets) {
    let (layout, style) = (text.layout(assets), &text.style);
    let [x, y] = [style.x, style.y].map(|edge| edge.unwrap_or(0).clamp(-FAR, FAR));
    // All the outlines go first, so that none cuts into a neighbour.
    for (wanted, colour) in [(OUTLINE, [0; 3]), (INK, style.colour.unwrap_or(Colour::WHITE).channels())] {
        for (line, number) in layout.lines.iter().zip(0..) {
            // In this game y is the first line's baseline.
            let baseline = (y + number * i32::from(layout.font.line_height)).max(layout.font.baseline.into());
            let mut pen = x - match style.justify {
                Justify::Left => 0,
                Justify::Centre => layout.font.width(line) / 2,
                Justify::Right => layout.font.width(line),
            };
            for glyph in line.iter().filter_map(|code| layout.font.glyphs.get(code)) {
                let [left, top] = glyph.corner.map(i32::from);
                for row in 0..glyph.pixels.height() {
                    for (_, column) in
                        glyph.pixels.row(row).iter().zip(0..).filter(|pixel| *pixel.0 == wanted)
                    {
                        plot(picture, pen + left + column, baseline + top + row as i32, colour);
                    }
                }
                pen += i32::from(glyph.advance);
            }
        }
    }
}

pub fn paint(picture: &mut Picture, world: &World, assets: &Assets) {
    for &(area, level) in &world.screen.dimmed {
        shade(picture, area, true, |[r, g, b, _]| {
            ((f32::from(r) + f32::from(g) + f32::from(b)) / 3.0 * level) as u8
        });
    }
    world.shapes.items.values().chain(&world.screen.blasted).for_each(|shape| paint_shape(picture, shape));
    if let Some(iris) = world.screen.iris.filter(|iris| iris.closes || iris.elapsed < iris.milliseconds) {
        shade(picture, iris.opening(), false, |_| 0);
    }
    let subtitles: Vec<_> = world.actors.iter().filter_map(|(id, _)| world.subtitle(id, assets)).collect();
    let mut texts: Vec<_> = world.writing.shown().chain(&world.writing.blasted).chain(&subtitles).collect();
    texts.sort_by_key(|text| text.style.layer);
    texts.into_iter().for_each(|text| paint_text(picture, text, assets));
}
