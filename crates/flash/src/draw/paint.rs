//! The colours that fill a run of pixels. They are multiplied by their alpha.

use std::sync::Arc;

use greenroom_core::Picture;

use crate::format::picture::straight;
use crate::format::shape::{Gradient, Spread};
use crate::units::{Affine, Rgba, Tint};

/// Each channel times `level` out of 255.
#[inline]
pub fn scaled(colour: Rgba, level: u8) -> Rgba {
    const LOW: u32 = 0x00FF_00FF;
    let packed = u32::from_le_bytes(colour);
    let [even, odd] = [packed & LOW, packed >> 8 & LOW].map(|pair| {
        let product = pair * u32::from(level) + 0x0080_0080;
        (product + (product >> 8 & LOW)) >> 8 & LOW
    });
    (even | odd << 8).to_le_bytes()
}

#[inline]
pub fn over(top: Rgba, under: Rgba) -> Rgba {
    u32::from_le_bytes(top).wrapping_add(u32::from_le_bytes(scaled(under, 255 - top[3]))).to_le_bytes()
}

#[inline]
pub fn premultiplied([red, green, blue, alpha]: Rgba) -> Rgba {
    scaled([red, green, blue, 255], alpha)
}

#[inline]
pub fn tinted(colour: Rgba, tint: &Tint) -> Rgba {
    if colour[3] == 0 { colour } else { premultiplied(tint.apply(straight(colour))) }
}

#[inline]
fn between(from: Rgba, to: Rgba, share: u32) -> Rgba {
    const LOW: u32 = 0x00FF_00FF;
    let [from, to] = [from, to].map(u32::from_le_bytes);
    let pair = |shift: u32| ((from >> shift & LOW) * (256 - share) + (to >> shift & LOW) * share) >> 8 & LOW;
    (pair(0) | pair(8) << 8).to_le_bytes()
}

/// From a pixel's middle to a paint's own units, with 16 bits of fraction. Being exact, it gives a pixel the
/// same place whichever run it is reached by.
#[derive(Clone, Copy)]
pub struct Mapping([i64; 6]);

impl Mapping {
    fn new(to_pixels: Affine) -> Self {
        let back = Affine::moving(0.5, 0.5).then(to_pixels.inverse().unwrap_or(Affine::scaling(0.0, 0.0)));
        Self(back.0.map(|it| (it.clamp(-1e8, 1e8) * 65536.0).round() as i64))
    }

    #[inline]
    fn at(&self, x: i32, y: i32) -> [i64; 2] {
        let [a, b, c, d, right, down] = self.0;
        [a * i64::from(x) + c * i64::from(y) + right, b * i64::from(x) + d * i64::from(y) + down]
    }
}

pub enum Brush {
    Solid(Rgba),
    /// Its units are 256ths of the way from its first colour to its last.
    Gradient {
        ramp: Box<[Rgba; 256]>,
        mapping: Mapping,
        spread: Spread,
        focus: Option<f32>,
    },
    Picture {
        picture: Arc<Picture>,
        mapping: Mapping,
        tint: Option<Tint>,
        is_smooth: bool,
        repeats: bool,
    },
}

#[inline]
fn lay(pixels: &mut [Rgba], x: i32, level: u8, colour: impl Fn(i32) -> Rgba) {
    for (pixel, x) in pixels.iter_mut().zip(x..) {
        let top = if level == 255 { colour(x) } else { scaled(colour(x), level) };
        *pixel = if top[3] == 255 { top } else { over(top, *pixel) };
    }
}

impl Brush {
    pub fn gradient(gradient: &Gradient, to_pixels: &Affine, tint: &Tint) -> Self {
        let stops: Vec<_> =
            gradient.stops.iter().map(|&(at, colour)| (usize::from(at), tint.apply(colour))).collect();
        let ramp = std::array::from_fn(|at| {
            let next = stops.iter().position(|stop| stop.0 >= at).unwrap_or(stops.len());
            premultiplied(match (next.checked_sub(1).map(|last| stops[last]), stops.get(next).copied()) {
                (Some((from, start)), Some((to, end))) => {
                    between(start, end, ((at - from) * 256 / (to - from)) as u32)
                }
                (Some((_, only)), None) | (None, Some((_, only))) => only,
                (None, None) => [0; 4],
            })
        });
        let units = if gradient.focus.is_some() {
            Affine::scaling(64.0, 64.0)
        } else {
            Affine([128.0, 0.0, 0.0, 128.0, -16384.0, 0.0])
        };
        let mapping = Mapping::new(units.then(gradient.matrix.into()).then(*to_pixels));
        let focus = gradient.focus.map(|focus| (f32::from(focus) / 256.0).clamp(-0.98, 0.98));
        Self::Gradient { ramp: Box::new(ramp), mapping, spread: gradient.spread, focus }
    }

    pub fn picture(
        picture: Arc<Picture>,
        to_pixels: Affine,
        tint: &Tint,
        is_smooth: bool,
        repeats: bool,
    ) -> Self {
        if picture.pixels().is_empty() {
            return Self::Solid([0; 4]);
        }
        // At its own size a picture stays sharp wherever it lies.
        let is_plain = to_pixels.0[..4]
            .iter()
            .zip([1.0, 0.0, 0.0, 1.0])
            .all(|(it, plain)| (it.abs() - plain).abs() < 0.002);
        let tint = Some(*tint).filter(|tint| *tint != Tint::default());
        Self::Picture {
            picture,
            mapping: Mapping::new(to_pixels),
            tint,
            is_smooth: is_smooth && !is_plain,
            repeats,
        }
    }

    /// Paints a run that begins at `x`, `y`.
    pub fn paint(&self, pixels: &mut [Rgba], x: i32, y: i32, level: u8) {
        match self {
            Self::Solid(colour) if colour[3] == 255 && level == 255 => pixels.fill(*colour),
            Self::Solid(colour) => {
                let top = scaled(*colour, level);
                pixels.iter_mut().for_each(|pixel| *pixel = over(top, *pixel));
            }
            Self::Gradient { ramp, mapping, spread, focus } => {
                let colour = |along: i64| match spread {
                    Spread::Pad => ramp[along.clamp(0, 255) as usize],
                    Spread::Repeat => ramp[(along & 255) as usize],
                    Spread::Reflect => ramp[(if along & 256 == 0 { along } else { !along } & 255) as usize],
                };
                let Some(focus) = *focus else {
                    return lay(pixels, x, level, |x| colour(mapping.at(x, y)[0] >> 16));
                };
                let (rest, per_rest) = (1.0 - focus * focus, 1.0 / (1.0 - focus * focus));
                lay(pixels, x, level, |x| {
                    let [across, down] = mapping.at(x, y).map(|along| along as f32 * (1.0 / 65536.0));
                    let across = across - focus * 256.0;
                    colour(
                        (((across * across + rest * down * down).sqrt() + focus * across) * per_rest) as i64,
                    )
                });
            }
            Self::Picture { picture, mapping, tint, is_smooth, repeats } => {
                let (texels, width, height) =
                    (picture.pixels(), picture.width() as i64, picture.height() as i64);
                let inside = |along: i64, side: i64| match along {
                    _ if (0..side).contains(&along) => along,
                    _ if *repeats => along.rem_euclid(side),
                    _ => along.clamp(0, side - 1),
                };
                let texel = |u: i64, v: i64| texels[(inside(v, height) * width + inside(u, width)) as usize];
                lay(pixels, x, level, |x| {
                    let [u, v] = mapping.at(x, y);
                    let colour = if *is_smooth {
                        let ([left, top], [across, down]) = (
                            [u, v].map(|it| (it - 32768) >> 16),
                            [u, v].map(|it| ((it - 32768) >> 8 & 255) as u32),
                        );
                        let row = |v: i64| between(texel(left, v), texel(left + 1, v), across);
                        between(row(top), row(top + 1), down)
                    } else {
                        texel(u >> 16, v >> 16)
                    };
                    tint.as_ref().map_or(colour, |tint| tinted(colour, tint))
                });
            }
        }
    }
}
