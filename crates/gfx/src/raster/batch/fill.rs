//! The loops over the pixels of one band.

use std::ops::Range;

use super::mipmaps::Level;
use super::{
    Batch, COMMON_SLOPES, Combine, Command, Decay, Finish, Layer, MOST_LAYERS, Reduction, Slope, Triangle,
};
use crate::Rgb;
use crate::lanes::{Kernel, Lanes, Width};
use crate::raster::{Depth, Wrap};

/// The pixels that share a choice among a texture's sizes. A run starts at a multiple of its length.
const RUN: usize = Width::MOST_LANES;
const OPAQUE: u32 = 0xff00_0000;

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
    pub fn begin(&mut self, width: usize, rows: Range<usize>) {
        (self.width, self.stride) = (width, width.next_multiple_of(RUN).max(RUN));
        self.pixels.clear();
        self.pixels.resize(self.stride * rows.len(), Rgb::BLACK.opaque());
        self.depths.clear();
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
    fn run<V: Lanes>(self) {
        let Self { batch, commands, band } = self;
        for &command in commands {
            match command {
                Command::Triangle(index) => triangle::<V>(batch, &batch.triangles[index as usize], band),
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

/// Some pixels of a row, counted from the corner of the triangle's area.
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

#[inline(always)]
fn triangle<V: Lanes>(batch: &Batch, triangle: &Triangle, band: &mut Band) {
    let (area, (finish, in_perspective)) = (triangle.area, &batch.finishes[triangle.finish as usize]);
    let layers = finish.layers.len().min(MOST_LAYERS);
    let slopes = &batch.slopes[triangle.first_slope as usize..][..COMMON_SLOPES + 2 * layers];
    let footprints = &batch.footprints[triangle.first_footprint as usize..][..layers];
    let left = area.left as f32;
    for row in band.rows_between(area.top, area.bottom) {
        let [start, end] = batch.spans[triangle.first_span as usize + row - area.top as usize];
        if start >= end {
            continue;
        }
        let (y, first, last) = ((row as i32 - area.top) as f32, start as f32 - left, (end - 1) as f32 - left);
        let offset = (row - band.rows.start) * band.stride;
        let (pixels, depths) = (&mut band.pixels[offset..], &mut band.depths[offset..]);
        let mut column = start as usize / V::COUNT * V::COUNT;
        while column < end as usize {
            let at = column;
            column += V::COUNT;
            let place = Place { x: V::counting().add(V::float(at as i32 as f32 - left)), y: V::float(y) };
            let (depth, behind) = (place.value(&slopes[0]), V::load_floats(&depths[at..]));
            let mut shown = place.x.at_least(V::float(first)).and(V::float(last).at_least(place.x));
            if finish.depth != Depth::Ignore {
                shown = shown.and(depth.at_least(behind));
                if !shown.any() {
                    continue;
                }
            }
            let middle = (at / RUN * RUN + RUN / 2) as i32 as f32 - left;
            let middle = if middle < first {
                first
            } else if middle > last {
                last
            } else {
                middle
            };
            let nearness = slopes[1].down * y + slopes[1].first + slopes[1].across * middle;
            let distance = if *in_perspective { V::float(1.0).div(depth) } else { V::float(1.0) };
            let [mut red, mut green, mut blue, alpha] =
                paint(finish, slopes, footprints, place, distance, nearness);
            if let Some((colour, decay)) = finish.fog {
                let left =
                    clearness(decay, if *in_perspective { distance } else { V::float(0.0).sub(depth) });
                red = mix(V::float(colour.r.into()), red, left);
                green = mix(V::float(colour.g.into()), green, left);
                blue = mix(V::float(colour.b.into()), blue, left);
            }
            let (under, mut solid) = (V::load_pixels(&pixels[at..]), shown);
            if finish.is_blended {
                let alpha = alpha.max(V::float(0.0)).min(V::float(1.0));
                red = mix(channel(under, 0), red, alpha);
                green = mix(channel(under, 8), green, alpha);
                blue = mix(channel(under, 16), blue, alpha);
                solid = solid.and(alpha.at_least(V::float(0.9)));
            }
            let colour =
                byte(red).or(byte(green).shift_left(V::int(8))).or(byte(blue).shift_left(V::int(16)));
            shown.select(colour.or(V::int(OPAQUE)), under).store_pixels(&mut pixels[at..]);
            if finish.depth == Depth::TestAndWrite {
                solid.select(depth, behind).store_floats(&mut depths[at..]);
            }
        }
    }
}

/// Red, green and blue up to 255, and alpha up to 1.
#[inline(always)]
fn paint<V: Lanes>(
    finish: &Finish,
    slopes: &[Slope],
    footprints: &[f32],
    place: Place<V>,
    distance: V,
    nearness: f32,
) -> [V; 4] {
    let (scale, part) = (distance.mul(V::float(255.0)), V::float(1.0 / 255.0));
    let mut red = place.value(&slopes[2]).mul(scale);
    let mut green = place.value(&slopes[3]).mul(scale);
    let mut blue = place.value(&slopes[4]).mul(scale);
    let mut alpha = if finish.is_blended { place.value(&slopes[5]).mul(distance) } else { V::float(1.0) };
    let of_layers = slopes[COMMON_SLOPES..].as_chunks::<2>().0.iter().zip(footprints);
    for (layer, ([u, v], footprint)) in finish.layers.iter().zip(of_layers) {
        let uv = [place.value(u).mul(distance), place.value(v).mul(distance)];
        let [r, g, b, a] = sample(layer, uv, footprint / (nearness * nearness * nearness));
        let a = a.mul(part);
        match layer.combine {
            Combine::Replace => (red, green, blue, alpha) = (r, g, b, alpha.mul(a)),
            Combine::Multiply => {
                (red, green, blue) = (red.mul(part).mul(r), green.mul(part).mul(g), blue.mul(part).mul(b));
                alpha = alpha.mul(a);
            }
            Combine::Add => {
                let most = V::float(255.0);
                (red, green, blue) = (red.add(r).min(most), green.add(g).min(most), blue.add(b).min(most));
                alpha = alpha.mul(a);
            }
            Combine::Mix(share) => {
                let share = V::float(share);
                (red, green, blue) = (mix(red, r, share), mix(green, g, share), mix(blue, b, share));
                if std::ptr::eq(layer, &finish.layers[0]) {
                    alpha = alpha.mul(a);
                }
            }
            Combine::MixByAlpha => (red, green, blue) = (mix(red, r, a), mix(green, g, a), mix(blue, b, a)),
        }
    }
    [red, green, blue, alpha]
}

/// `footprint` is how many texels of the largest size lie in a pixel.
#[inline(always)]
fn sample<V: Lanes>(layer: &Layer, uv: [V; 2], footprint: f32) -> [V; 4] {
    let levels = &layer.texture.levels;
    // A float's bits are nearly its logarithm. This is half of that, with 24 bits after the point.
    let steps = if footprint > 1.0 { footprint.to_bits() - 1f32.to_bits() } else { 0 };
    let (level, share) = match layer.reduction {
        Reduction::None => (0, 0),
        Reduction::Nearest => ((steps + (1 << 23)) >> 24, 0),
        Reduction::BetweenTwo => (steps >> 24, steps >> 16 & 255),
    };
    let mut level = (level as usize).min(levels.len() - 1);
    let mut larger: Option<[V; 4]> = None;
    // One call of `texels`, since each is a copy of much code.
    loop {
        let colour = texels(layer, &levels[level], uv);
        if let Some([r, g, b, a]) = larger {
            let share = V::float(share as f32 / 256.0);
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
fn along<V: Lanes>(place: V, size: u32, layer: &Layer) -> V {
    let (size, back) = ((size << 8) as i32 as f32, if layer.is_smooth { 128.0 } else { 0.0 });
    match layer.wrap {
        Wrap::Repeat => {
            place.sub(place.floor()).max(V::float(0.0)).mul(V::float(size)).add(V::float(size - back + 0.5))
        }
        Wrap::Clamp => {
            place.mul(V::float(size)).add(V::float(0.5 - back)).max(V::float(0.0)).min(V::float(size - 256.0))
        }
    }
    .truncate()
}

#[inline(always)]
fn texels<V: Lanes>(layer: &Layer, level: &Level, [u, v]: [V; 2]) -> [V; 4] {
    let (u, v, eight) = (along(u, level.width, layer), along(v, level.height, layer), V::int(8));
    let (columns, rows) = (V::int(level.width - 1), V::int((level.height - 1) * level.width));
    let (x, y) =
        (u.shift_right(eight), v.shift_right(eight).shift_left(V::int(level.width.trailing_zeros())));
    let (left, upper) = (x.and(columns), y.and(rows));
    let first = upper.or(left).gather(&level.texels);
    if !layer.is_smooth {
        return [channel(first, 0), channel(first, 8), channel(first, 16), channel(first, 24)];
    }
    let (right, lower) = (x.add_int(V::int(1)).and(columns), y.add_int(V::int(level.width)).and(rows));
    let (across, down) = (u.and(V::int(255)), v.and(V::int(255)));
    let both = across.mul_int(down).shift_right(eight);
    let (only_across, only_down) = (across.sub_int(both), down.sub_int(both));
    // Two channels share each lane.
    let (pairs, mut even, mut odd) = (V::int(0x00ff_00ff), V::int(0), V::int(0));
    for (texel, weight) in [
        (first, V::int(256).sub_int(across).sub_int(only_down)),
        (upper.or(right).gather(&level.texels), only_across),
        (lower.or(left).gather(&level.texels), only_down),
        (lower.or(right).gather(&level.texels), both),
    ] {
        even = even.add_int(texel.and(pairs).mul_int(weight));
        odd = odd.add_int(texel.shift_right(eight).and(pairs).mul_int(weight));
    }
    [channel(even, 8), channel(odd, 8), channel(even, 24), channel(odd, 24)]
}

/// How much fog leaves.
#[inline(always)]
fn clearness<V: Lanes>(decay: Decay, distance: V) -> V {
    let power = match decay {
        Decay::Linear { near, far } => {
            let left = V::float(far).sub(distance).mul(V::float(1.0 / (far - near)));
            return left.max(V::float(0.0)).min(V::float(1.0));
        }
        Decay::Exponential(density) => distance.mul(V::float(density)),
        Decay::Squared(density) => distance.mul(distance).mul(V::float(density * density)),
    };
    // The series of a quarter of the power, squared twice.
    let quarter = power.max(V::float(0.0)).min(V::float(100.0)).mul(V::float(0.25));
    let series = quarter.mul(V::float(0.2)).add(V::float(0.5)).mul(quarter).add(V::float(1.0)).mul(quarter);
    let root = V::float(1.0).div(series.add(V::float(1.0)));
    let square = root.mul(root);
    square.mul(square)
}

#[inline(always)]
fn mix<V: Lanes>(from: V, to: V, share: V) -> V {
    from.add(to.sub(from).mul(share))
}

#[inline(always)]
fn channel<V: Lanes>(pixel: V, shift: u32) -> V {
    pixel.shift_right(V::int(shift)).and(V::int(255)).to_float()
}

#[inline(always)]
fn byte<V: Lanes>(level: V) -> V {
    level.add(V::float(0.5)).max(V::float(0.0)).min(V::float(255.0)).truncate()
}
