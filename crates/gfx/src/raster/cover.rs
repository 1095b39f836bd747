//! Which pixels a triangle covers.
//!
//! An edge is clipped and stepped by the same arithmetic whichever way it runs, so the triangles
//! on its two sides agree about every pixel.

use super::setup::Projected;
use crate::Rect;

/// The first pixel from `low` to `high` whose centre is at or after `place`.
#[inline(always)]
fn first_pixel(place: f64, low: f64, high: f64) -> i32 {
    // Adding this leaves the nearest integer in the low bits. The nudge settles ties.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let place = if place > low { place } else { low };
    let place = if place < high { place } else { high };
    (place - 1e-7 + ROUNDER).to_bits() as i32
}

/// Fills in the rows of `spans` that the triangle touches, and gives a rectangle round them.
pub(super) fn spans(
    corners: [&Projected; 3],
    front: bool,
    near: f32,
    clip: Rect,
    spans: &mut [[i32; 2]],
) -> Option<Rect> {
    let (outline, count) = beyond_near_plane(corners, near);
    let [left, top, right, bottom] =
        [clip.left as f64, clip.top as f64, clip.right as f64, clip.bottom as f64];
    let mut area = Rect::new(clip.right, clip.bottom, clip.left, clip.top);
    let mut rows = [0; 4];
    for index in 0..count {
        let [x, y] = outline[index];
        let (column, row) = (first_pixel(x, left, right), first_pixel(y, top, bottom));
        rows[index] = row;
        area =
            Rect::new(area.left.min(column), area.top.min(row), area.right.max(column), area.bottom.max(row));
    }
    if area.left >= area.right || area.top >= area.bottom {
        return None;
    }
    let mut previous = count - 1;
    for index in 0..count {
        let downwards = rows[previous] < rows[index];
        let (upper, lower) = if downwards { (previous, index) } else { (index, previous) };
        previous = index;
        let ([x, y], [last_x, last_y]) = (outline[upper], outline[lower]);
        let (slope, side) = ((last_x - x) / (last_y - y), usize::from(downwards != front));
        let mut crossing = x + (f64::from(rows[upper]) + 0.5 - y) * slope;
        for span in &mut spans[rows[upper] as usize..rows[lower] as usize] {
            span[side] = first_pixel(crossing, left, right);
            crossing += slope;
        }
    }
    Some(area)
}

/// The corners on the screen of the part that is far enough away, and their count.
#[inline]
fn beyond_near_plane(corners: [&Projected; 3], near: f32) -> ([[f64; 2]; 4], usize) {
    let (mut outline, mut count) = ([[0.0; 2]; 4], 0);
    let mut previous = corners[2];
    for corner in corners {
        if corner.is_too_near() != previous.is_too_near() {
            let (kept, cut) = if corner.is_too_near() { (previous, corner) } else { (corner, previous) };
            let ([x, y, distance], to, near) = (kept.precise(), cut.precise(), f64::from(near));
            let part = (distance - near) / (distance - to[2]);
            outline[count] = [(x + (to[0] - x) * part) / near, (y + (to[1] - y) * part) / near];
            count += 1;
        }
        if !corner.is_too_near() {
            outline[count] = corner.screen;
            count += 1;
        }
        previous = corner;
    }
    (outline, count)
}
