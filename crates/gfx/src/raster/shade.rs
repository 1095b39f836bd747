//! The loops over pixels. A pixel's value depends on its place alone, never on its lane.

use super::material::Texels;
use super::setup::{Shading, Slope, Triangle};
use super::{Blend, Depth, Material, Paint, Wrap};
use crate::lanes::{Kernel, Lanes};
use crate::{Rect, Surface};

const OPAQUE: u32 = 0xff00_0000;

pub(super) struct Fill<'a> {
    pub triangle: &'a Triangle,
    pub material: &'a Material<'a>,
    pub spans: &'a [[i32; 2]],
    pub stride: usize,
    pub pixels: &'a mut [[u8; 4]],
    pub depth: &'a mut [f32],
}

/// A run of pixels in one row, counted from the corner of the triangle's area.
#[derive(Clone, Copy)]
struct Place<V> {
    x: V,
    y: V,
}

impl<V: Lanes> Place<V> {
    #[inline(always)]
    fn value(self, slope: &Slope) -> V {
        V::float(slope.down).mul(self.y).add(V::float(slope.first)).add(V::float(slope.across).mul(self.x))
    }
}

impl Kernel for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { triangle, material, spans, stride, pixels, depth } = self;
        let (area, tested) = (triangle.area, material.depth != Depth::Ignore);
        let (least, most) = (V::float(triangle.nearness_range[0]), V::float(triangle.nearness_range[1]));
        let (left, last_start) = (area.left as f32, (stride - V::COUNT) as i32);
        let columns = V::counting().sub(V::float(left));
        for row in area.top..area.bottom {
            let [mut next, end] = spans[row as usize];
            let (y, last) = (V::float((row - area.top) as f32), V::float(end as f32 - 1.0 - left));
            let offset = row as usize * stride;
            let (pixels, depth) = (&mut pixels[offset..][..stride], &mut depth[offset..][..stride]);
            while next < end {
                // At the picture's right edge the vector backs up over pixels that are done.
                let start = next.min(last_start);
                let place = Place { x: V::float(start as f32).add(columns), y };
                let mut shown = last.at_least(place.x);
                if start != next {
                    shown = shown.and(place.x.at_least(V::float(next as f32 - left)));
                }
                next = next.wrapping_add(V::COUNT as i32);
                let depth = &mut depth[start as usize..];
                let (nearness, behind) =
                    (place.value(&triangle.nearness).max(least).min(most), V::load_floats(depth));
                if tested {
                    shown = shown.and(nearness.at_least(behind));
                }
                if !shown.any() {
                    continue;
                }
                let pixels = &mut pixels[start as usize..];
                let under = V::load_pixels(pixels);
                let (colour, kept) = paint(triangle, material, place, nearness, under);
                shown = shown.and(kept);
                shown.select(colour.or(V::int(OPAQUE)), under).store_pixels(pixels);
                if material.depth == Depth::TestAndWrite {
                    shown.select(nearness, behind).store_floats(depth);
                }
            }
        }
    }
}

/// The new pixels, and which of them are not cut out.
#[inline(always)]
fn paint<V: Lanes>(
    triangle: &Triangle,
    material: &Material,
    place: Place<V>,
    nearness: V,
    under: V,
) -> (V, V) {
    let distance = V::float(1.0).div(nearness);
    let scale = if triangle.perspective { distance } else { V::float(1.0) };
    let uv = [place.value(&triangle.uv[0]).mul(scale), place.value(&triangle.uv[1]).mul(scale)];
    let texel = match material.paint {
        Paint::Plain => V::int(u32::MAX),
        Paint::Texture(texture) => texel_index(&texture.0, uv, material.wrap).gather(&texture.0.words),
        Paint::Indexed(texture, clut) => {
            let index = texel_index(&texture.0, uv, material.wrap);
            let four = index.shift_right(V::int(2)).gather(&texture.0.words);
            four.shift_right(index.and(V::int(3)).shift_left(V::int(3))).and(V::int(255)).gather(&clut.0)
        }
    };
    let texel_alpha = channel(texel, 24);
    let kept = texel_alpha.at_least(V::float(material.cutoff as f32));
    let [red, green, blue, alpha] = &triangle.colour;
    let (mut tint, alpha) = match triangle.shading {
        Shading::Unchanged if material.blend == Blend::Opaque => return (texel, kept),
        Shading::Unchanged => ([V::float(1.0); 3], V::float(1.0)),
        Shading::Even => {
            ([V::float(red.first), V::float(green.first), V::float(blue.first)], V::float(alpha.first))
        }
        Shading::Smooth => (
            [place.value(red).mul(scale), place.value(green).mul(scale), place.value(blue).mul(scale)],
            place.value(alpha).mul(scale),
        ),
    };
    if triangle.light_count > 0 {
        tint = lit(triangle, place, distance, tint);
    }
    let front = [
        byte_range(channel(texel, 0).mul(tint[0])),
        byte_range(channel(texel, 8).mul(tint[1])),
        byte_range(channel(texel, 16).mul(tint[2])),
    ];
    if material.blend == Blend::Opaque {
        return (pack(front), kept);
    }
    let alpha = byte_range(texel_alpha.mul(alpha)).div(V::float(255.0));
    let (of_behind, of_front) = match material.blend {
        Blend::Opaque | Blend::Alpha => (V::float(1.0).sub(alpha), alpha),
        Blend::Glow => (V::float(1.0), alpha),
        Blend::Average => (V::float(0.5), V::float(0.5)),
        Blend::Add => (V::float(1.0), V::float(1.0)),
        Blend::Subtract => (V::float(1.0), V::float(-1.0)),
        Blend::AddQuarter => (V::float(1.0), V::float(0.25)),
    };
    let blended = pack([
        byte_range(channel(under, 0).mul(of_behind).add(front[0].mul(of_front))),
        byte_range(channel(under, 8).mul(of_behind).add(front[1].mul(of_front))),
        byte_range(channel(under, 16).mul(of_behind).add(front[2].mul(of_front))),
    ]);
    if matches!(material.blend, Blend::Alpha | Blend::Glow) || matches!(material.paint, Paint::Plain) {
        return (blended, kept);
    }
    (texel_alpha.at_least(V::float(255.0)).select(pack(front), blended), kept)
}

#[inline(always)]
fn lit<V: Lanes>(triangle: &Triangle, place: Place<V>, distance: V, mut tint: [V; 3]) -> [V; 3] {
    /// The part of a light that even a grazing ray gives, in place of light that has bounced.
    const SCATTERED: f32 = 0.3;
    let (x, y) = (place.value(&triangle.ray[0]).mul(distance), place.value(&triangle.ray[1]).mul(distance));
    for light in &triangle.lights[..triangle.light_count] {
        let (dx, dy) = (V::float(light.position.x).sub(x), V::float(light.position.y).sub(y));
        let dz = V::float(light.position.z).add(distance);
        let square = dx.mul(dx).add(dy.mul(dy)).add(dz.mul(dz));
        let fade = V::float(1.0).sub(square.mul(V::float(light.inverse_square_range))).max(V::float(0.0));
        if !fade.at_least(V::float(f32::MIN_POSITIVE)).any() {
            continue;
        }
        let facing = V::float(light.height * (1.0 - SCATTERED)).div(square.sqrt()).add(V::float(SCATTERED));
        let strength = fade.mul(fade).mul(facing.min(V::float(1.0)));
        tint = [
            tint[0].add(strength.mul(V::float(light.colour.x))),
            tint[1].add(strength.mul(V::float(light.colour.y))),
            tint[2].add(strength.mul(V::float(light.colour.z))),
        ];
    }
    tint
}

#[inline(always)]
fn texel_index<V: Lanes>(texels: &Texels, [u, v]: [V; 2], wrap: Wrap) -> V {
    texel_along(v, texels.height, wrap).mul_int(V::int(texels.width)).add_int(texel_along(
        u,
        texels.width,
        wrap,
    ))
}

#[inline(always)]
fn texel_along<V: Lanes>(place: V, size: u32, wrap: Wrap) -> V {
    let place = if wrap == Wrap::Repeat { place.sub(place.floor()) } else { place };
    let size = size as i32 as f32;
    place.mul(V::float(size)).max(V::float(0.0)).min(V::float(size - 1.0)).truncate()
}

#[inline(always)]
fn channel<V: Lanes>(pixel: V, shift: u32) -> V {
    pixel.shift_right(V::int(shift)).and(V::int(255)).to_float()
}

#[inline(always)]
fn byte_range<V: Lanes>(value: V) -> V {
    value.max(V::float(0.0)).min(V::float(255.0))
}

#[inline(always)]
fn pack<V: Lanes>([red, green, blue]: [V; 3]) -> V {
    let half = V::float(0.5);
    let (red, green, blue) =
        (red.add(half).truncate(), green.add(half).truncate(), blue.add(half).truncate());
    red.or(green.shift_left(V::int(8))).or(blue.shift_left(V::int(16)))
}

pub(super) struct Clear<'a> {
    pub pixels: &'a mut [[u8; 4]],
    pub colour: [u8; 4],
}

impl Kernel for Clear<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let mut runs = self.pixels.chunks_exact_mut(V::COUNT);
        for run in &mut runs {
            V::int(u32::from_le_bytes(self.colour)).store_pixels(run);
        }
        runs.into_remainder().fill(self.colour);
    }
}

/// Whether something at `nearness` would pass the depth test anywhere in `area`.
pub(super) struct AnyBehind<'a> {
    pub depth: &'a Surface<f32>,
    pub area: Rect,
    pub nearness: f32,
}

impl Kernel for AnyBehind<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Lanes>(self) -> bool {
        let nearness = V::float(self.nearness);
        for y in self.area.top..self.area.bottom {
            let row = &self.depth.row(y as usize)[self.area.left as usize..self.area.right as usize];
            let Some(last_start) = row.len().checked_sub(V::COUNT) else {
                if row.iter().any(|&behind| self.nearness >= behind) {
                    return true;
                }
                continue;
            };
            let mut passes = nearness.at_least(V::load_floats(&row[last_start..]));
            for run in row.chunks_exact(V::COUNT) {
                passes = passes.or(nearness.at_least(V::load_floats(run)));
            }
            if passes.any() {
                return true;
            }
        }
        false
    }
}
