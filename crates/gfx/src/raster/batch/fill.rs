//! The loops over the pixels of one band.

use std::ops::Range;

use super::mipmaps::Level;
use super::{
    Batch, Blending, COMMON_SLOPES, Combine, Command, Decay, Finish, Layer, MOST_LAYERS, Reduction, Slope,
    Triangle,
};
use crate::Rgb;
use crate::lanes::*;
use crate::raster::setup::Place;
use crate::raster::shade::OPAQUE;
use crate::raster::{Depth, Wrap};

#[derive(Default)]
pub(super) struct Band {
    rows: Range<usize>,
    width: usize,
    /// A whole number of runs.
    stride: usize,
    pixels: Vec<[u8; 4]>,
    /// The greater is the nearer.
    depths: Vec<f32>,
}

impl Band {
    /// If all of it `will_be_cleared`, what the last band left may stay until then.
    pub fn begin(&mut self, width: usize, rows: Range<usize>, will_be_cleared: bool) {
        (self.width, self.stride) = (width, width.next_multiple_of(LANES).max(LANES));
        if !will_be_cleared {
            self.pixels.clear();
            self.depths.clear();
        }
        self.pixels.resize(self.stride * rows.len(), Rgb::BLACK.opaque());
        self.depths.resize(self.pixels.len(), f32::MIN);
        self.rows = rows;
    }

    pub fn copy_to(&self, pixels: &mut Vec<[u8; 4]>) {
        self.pixels.chunks(self.stride).for_each(|row| pixels.extend_from_slice(&row[..self.width]));
    }

    #[inline(always)]
    fn rows_between(&self, top: i32, bottom: i32) -> Range<usize> {
        self.rows.start.max(top as usize)..self.rows.end.min(bottom as usize)
    }
}

pub(super) struct Fill<'a> {
    pub batch: &'a Batch,
    pub commands: &'a [Command],
    pub band: &'a mut Band,
}

impl Kernel for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { batch, commands, band } = self;
        for &command in commands {
            match command {
                Command::Triangle(index) => {
                    let drawn = &batch.triangles[index as usize];
                    let (finish, in_perspective) = &batch.finishes[drawn.finish as usize];
                    if *in_perspective && is_usual(finish) {
                        triangle::<S, true>(simd, batch, drawn, band);
                    } else {
                        triangle::<S, false>(simd, batch, drawn, band);
                    }
                }
                Command::Clear(index) => {
                    let (area, colour, depth) = batch.clears[index as usize];
                    for row in band.rows_between(area.top, area.bottom) {
                        let start = (row - band.rows.start) * band.stride;
                        let span = start + area.left as usize..start + area.right as usize;
                        band.depths[span.clone()].fill(depth);
                        if let Some(colour) = colour {
                            band.pixels[span].fill(colour.opaque());
                        }
                    }
                }
            }
        }
    }
}

/// Most of a world is solid, with one smooth, tiled and lit texture. That has a copy of the loop, without the choices.
#[inline(always)]
pub(super) fn is_usual(finish: &Finish) -> bool {
    (finish.blending, finish.depth) == (Blending::None, Depth::TestAndWrite)
        && matches!(
            finish.layers[..],
            [Layer { is_smooth: true, wrap: Wrap::Repeat, combine: Combine::Multiply, .. }]
        )
}

#[inline(always)]
fn triangle<S: Simd, const IS_USUAL: bool>(simd: S, batch: &Batch, triangle: &Triangle, band: &mut Band) {
    let (area, (finish, in_perspective)) = (triangle.area, &batch.finishes[triangle.finish as usize]);
    let (in_perspective, blending, testing, layers) = if IS_USUAL {
        (true, Blending::None, Depth::TestAndWrite, 1)
    } else {
        (*in_perspective, finish.blending, finish.depth, finish.layers.len().min(MOST_LAYERS))
    };
    let slopes = &batch.slopes[triangle.first_slope as usize..][..COMMON_SLOPES + 2 * layers];
    let footprints = &batch.footprints[triangle.first_footprint as usize..][..layers];
    let left = area.left as f32;
    for row in band.rows_between(area.top, area.bottom) {
        let [start, end] = batch.spans[triangle.first_span as usize + row - area.top as usize];
        if start >= end {
            continue;
        }
        let (y, first, last) = ((row as i32 - area.top) as f32, start as f32 - left, (end - 1) as f32 - left);
        let (centre, reach) = ((first + last) / 2.0, (last - first) / 2.0);
        let offset = (row - band.rows.start) * band.stride;
        let (pixels, depths) = (&mut band.pixels[offset..], &mut band.depths[offset..]);
        // A run of pixels shares a choice among a texture's sizes, so it starts at a multiple of its length.
        let mut column = start as usize / LANES * LANES;
        while column < end as usize {
            let at = column;
            column += LANES;
            let place = Place { x: counting(simd) + (at as i32 as f32 - left), y: floats(simd, y) };
            let depths = &mut depths[at..][..LANES];
            let (depth, behind) = (place.value(&slopes[0]), Floats::from_slice(simd, depths));
            // Masks are joined by choosing, since their own `&` is not always inlined.
            let mut shown = (place.x - centre).abs().simd_le(reach);
            if testing != Depth::Ignore {
                shown = shown.select(depth, floats(simd, f32::NAN)).simd_ge(behind);
                if !shown.any_true() {
                    continue;
                }
            }
            let middle = (at + LANES / 2) as i32 as f32 - left;
            let middle = if middle < first {
                first
            } else if middle > last {
                last
            } else {
                middle
            };
            let nearness = slopes[1].down * y + slopes[1].first + slopes[1].across * middle;
            let distance = if in_perspective { 1.0 / depth } else { floats(simd, 1.0) };
            let [mut red, mut green, mut blue, alpha] = paint::<S, IS_USUAL>(
                &finish.layers[..layers],
                blending,
                slopes,
                footprints,
                place,
                distance,
                nearness,
            );
            if blending != Blending::None && !alpha.simd_gt(0.0).any_true() {
                continue;
            }
            if let Some((colour, decay)) = finish.fog {
                let left = clearness(decay, if in_perspective { distance } else { -depth });
                red = mix(floats(simd, colour.r.into()), red, left);
                green = mix(floats(simd, colour.g.into()), green, left);
                blue = mix(floats(simd, colour.b.into()), blue, left);
            }
            let (under, mut front) = (load_pixels(simd, &pixels[at..]), depth);
            if blending == Blending::Add {
                let alpha = alpha.within(0.0, 1.0);
                (red, green, blue) = (
                    channel(under, 0) + red * alpha,
                    channel(under, 8) + green * alpha,
                    channel(under, 16) + blue * alpha,
                );
                front = behind;
            } else if blending == Blending::Over {
                let alpha = alpha.within(0.0, 1.0);
                red = mix(channel(under, 0), red, alpha);
                green = mix(channel(under, 8), green, alpha);
                blue = mix(channel(under, 16), blue, alpha);
                front = alpha.simd_ge(0.9).select(depth, behind);
            }
            let colour = byte(red) | byte(green) << 8 | byte(blue) << 16;
            store_pixels(shown.select(colour | OPAQUE, under), &mut pixels[at..]);
            if testing == Depth::TestAndWrite {
                shown.select(front, behind).store_slice(depths);
            }
        }
    }
}

/// Red, green and blue up to 255, and alpha up to 1.
#[inline(always)]
fn paint<S: Simd, const IS_USUAL: bool>(
    layers: &[Layer],
    blending: Blending,
    slopes: &[Slope],
    footprints: &[f32],
    place: Place<S>,
    distance: Floats<S>,
    nearness: f32,
) -> [Floats<S>; 4] {
    const PART: f32 = 1.0 / 255.0;
    let (simd, scale) = (distance.simd, distance * 255.0);
    let mut red = place.value(&slopes[2]) * scale;
    let mut green = place.value(&slopes[3]) * scale;
    let mut blue = place.value(&slopes[4]) * scale;
    let mut alpha =
        if blending != Blending::None { place.value(&slopes[5]) * distance } else { floats(simd, 1.0) };
    let of_layers = slopes[COMMON_SLOPES..].as_chunks::<2>().0.iter().zip(footprints);
    for (layer, ([u, v], footprint)) in layers.iter().zip(of_layers) {
        let uv = [place.value(u) * distance, place.value(v) * distance];
        let [r, g, b, a] = sample::<S, IS_USUAL>(layer, uv, footprint / (nearness * nearness * nearness));
        let a = a * PART;
        match if IS_USUAL { Combine::Multiply } else { layer.combine } {
            Combine::Replace => (red, green, blue, alpha) = (r, g, b, alpha * a),
            Combine::Multiply => {
                (red, green, blue, alpha) = (red * PART * r, green * PART * g, blue * PART * b, alpha * a)
            }
            Combine::Add => {
                red = (red + r).no_more_than(255.0);
                green = (green + g).no_more_than(255.0);
                blue = (blue + b).no_more_than(255.0);
                alpha *= a;
            }
            Combine::Mix(share) => {
                let share = floats(simd, share);
                (red, green, blue) = (mix(red, r, share), mix(green, g, share), mix(blue, b, share));
                if std::ptr::eq(layer, &layers[0]) {
                    alpha *= a;
                }
            }
            Combine::MixByAlpha => (red, green, blue) = (mix(red, r, a), mix(green, g, a), mix(blue, b, a)),
        }
    }
    [red, green, blue, alpha]
}

/// `footprint` is how many texels of the largest size lie in a pixel.
#[inline(always)]
fn sample<S: Simd, const IS_USUAL: bool>(
    layer: &Layer,
    uv: [Floats<S>; 2],
    footprint: f32,
) -> [Floats<S>; 4] {
    let levels = &layer.texture.levels;
    let (is_smooth, wrap) = if IS_USUAL { (true, Wrap::Repeat) } else { (layer.is_smooth, layer.wrap) };
    // A float's bits are nearly its logarithm. This is half of that, with 24 bits after the point.
    let steps = if footprint > 1.0 { footprint.to_bits() - 1f32.to_bits() } else { 0 };
    let (level, share) = match layer.reduction {
        Reduction::None => (0, 0),
        Reduction::Nearest => ((steps + (1 << 23)) >> 24, 0),
        // As on most cards, two sizes are mixed only in the middle half of the way between them.
        Reduction::BetweenTwo => {
            let steps = steps + (1 << 22);
            (steps >> 24, (steps >> 15 & 511).saturating_sub(256))
        }
    };
    let mut level = (level as usize).min(levels.len() - 1);
    let mut larger: Option<[Floats<S>; 4]> = None;
    // One call of `texels`, since each is a copy of much code.
    loop {
        let colour = texels(&levels[level], is_smooth, wrap, uv);
        if let Some([r, g, b, a]) = larger {
            let share = floats(r.simd, share as f32 / 256.0);
            return [
                mix(r, colour[0], share),
                mix(g, colour[1], share),
                mix(b, colour[2], share),
                mix(a, colour[3], share),
            ];
        }
        if share == 0 || level + 1 == levels.len() {
            return colour;
        }
        (larger, level) = (Some(colour), level + 1);
    }
}

/// In 256ths of a texel, from the middle of the first. It may be a whole turn too much.
#[inline(always)]
fn along<S: Simd>(place: Floats<S>, size: u32, is_smooth: bool, wrap: Wrap) -> Words<S> {
    let (size, back) = ((size << 8) as i32 as f32, if is_smooth { 128.0 } else { 0.0 });
    match wrap {
        Wrap::Repeat => (place - place.floor()).no_less_than(0.0) * size + (size - back + 0.5),
        Wrap::Clamp => (place * size + (0.5 - back)).within(0.0, size - 256.0),
    }
    .whole_part()
}

#[inline(always)]
fn texels<S: Simd>(level: &Level, is_smooth: bool, wrap: Wrap, [u, v]: [Floats<S>; 2]) -> [Floats<S>; 4] {
    let (u, v, simd) =
        (along(u, level.width, is_smooth, wrap), along(v, level.height, is_smooth, wrap), u.simd);
    let (x, y) = ((u >> 8) & (level.width - 1), (v >> 8) & (level.height - 1));
    let (places, below) = ((y << level.width.trailing_zeros()) + y + x, &level.texels[level.stride()..]);
    let above = &level.texels[..below.len()];
    if !is_smooth {
        let nearest = look_up(places, |at| above[at]);
        return [channel(nearest, 0), channel(nearest, 8), channel(nearest, 16), channel(nearest, 24)];
    }
    let ([first, right], [lower, last]) = (look_up_pairs(places, above), look_up_pairs(places, below));
    // Two channels share each lane, and so each weight is there twice.
    let (across, down) = (halves((u & 255) | (u & 255) << 16), halves((v & 255) | (v & 255) << 16));
    let both = (across * down) >> 8;
    let (only_across, only_down) = (across - both, down - both);
    let [mut even, mut odd] = [Halves::splat(simd, 0); 2];
    for (texel, weight) in
        [(first, 256 - across - only_down), (right, only_across), (lower, only_down), (last, both)]
    {
        even += (halves(texel) & 255) * weight;
        odd += (halves(texel) >> 8) * weight;
    }
    let (even, odd) = (even.bitcast(), odd.bitcast());
    [channel(even, 8), channel(odd, 8), channel(even, 24), channel(odd, 24)]
}

/// How much fog leaves.
#[inline(always)]
fn clearness<S: Simd>(decay: Decay, distance: Floats<S>) -> Floats<S> {
    let power = match decay {
        Decay::Linear { near, far } => return ((far - distance) * (1.0 / (far - near))).within(0.0, 1.0),
        Decay::Exponential(density) => distance * density,
        Decay::Squared(density) => distance * distance * (density * density),
    };
    // The series of a quarter of the power, squared twice.
    let quarter = power.within(0.0, 100.0) * 0.25;
    let root = 1.0 / (((quarter * 0.2 + 0.5) * quarter + 1.0) * quarter + 1.0);
    let square = root * root;
    square * square
}

#[inline(always)]
fn mix<S: Simd>(from: Floats<S>, to: Floats<S>, share: Floats<S>) -> Floats<S> {
    from + (to - from) * share
}

#[inline(always)]
fn byte<S: Simd>(level: Floats<S>) -> Words<S> {
    (level + 0.5).within(0.0, 255.0).whole_part()
}
