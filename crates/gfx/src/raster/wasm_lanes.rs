//! WebAssembly's 128-bit vectors. The compiler does not find them by itself in plain arrays.

use std::arch::wasm32::*;

use super::lanes::{Kernel, Lanes};

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<v128>()
}

#[inline(always)]
fn split(lanes: v128) -> [u32; 4] {
    [
        u32x4_extract_lane::<0>(lanes),
        u32x4_extract_lane::<1>(lanes),
        u32x4_extract_lane::<2>(lanes),
        u32x4_extract_lane::<3>(lanes),
    ]
}

/// The one value in every lane, if there is one. For a constant, this is decided when it is compiled.
#[inline(always)]
fn uniform(lanes: v128) -> Option<u32> {
    let [a, b, c, d] = split(lanes);
    (a == b && a == c && a == d).then_some(a)
}

macro_rules! instructions {
    ($($name:ident($($other:ident)?) $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)?) -> Self {
            $instruction(self $(, $other)?)
        }
    )*};
}

macro_rules! shifts {
    ($($name:ident $instruction:ident $scalar:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, by: Self) -> Self {
            if let Some(by) = uniform(by) {
                return $instruction(self, by);
            }
            let ([a, b, c, d], by) = (split(self), split(by));
            u32x4(a.$scalar(by[0]), b.$scalar(by[1]), c.$scalar(by[2]), d.$scalar(by[3]))
        }
    )*};
}

impl Lanes for v128 {
    const COUNT: usize = 4;

    #[inline(always)]
    fn float(value: f32) -> Self {
        f32x4_splat(value)
    }

    #[inline(always)]
    fn int(value: u32) -> Self {
        u32x4_splat(value)
    }

    #[inline(always)]
    fn counting() -> Self {
        f32x4(0.0, 1.0, 2.0, 3.0)
    }

    #[inline(always)]
    fn load_floats(from: &[f32]) -> Self {
        let from = &from[..4];
        f32x4(from[0], from[1], from[2], from[3])
    }

    #[inline(always)]
    fn store_floats(self, to: &mut [f32]) {
        let to = &mut to[..4];
        to[0] = f32x4_extract_lane::<0>(self);
        to[1] = f32x4_extract_lane::<1>(self);
        to[2] = f32x4_extract_lane::<2>(self);
        to[3] = f32x4_extract_lane::<3>(self);
    }

    #[inline(always)]
    fn load_pixels(from: &[[u8; 4]]) -> Self {
        let (from, word) = (&from[..4], u32::from_le_bytes);
        u32x4(word(from[0]), word(from[1]), word(from[2]), word(from[3]))
    }

    #[inline(always)]
    fn store_pixels(self, to: &mut [[u8; 4]]) {
        let (to, [a, b, c, d]) = (&mut to[..4], split(self));
        (to[0], to[1], to[2], to[3]) = (a.to_le_bytes(), b.to_le_bytes(), c.to_le_bytes(), d.to_le_bytes());
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        let [a, b, c, d] = split(u32x4_min(self, u32x4_splat(table.len().wrapping_sub(1) as u32)));
        u32x4(table[a as usize], table[b as usize], table[c as usize], table[d as usize])
    }

    instructions! {
        add(other) f32x4_add;
        sub(other) f32x4_sub;
        mul(other) f32x4_mul;
        div(other) f32x4_div;
        sqrt() f32x4_sqrt;
        floor() f32x4_floor;
        at_least(other) f32x4_ge;
        truncate() i32x4_trunc_sat_f32x4;
        to_float() f32x4_convert_i32x4;
        add_int(other) i32x4_add;
        mul_int(other) i32x4_mul;
        and(other) v128_and;
        or(other) v128_or;
    }

    shifts! {
        shift_left u32x4_shl wrapping_shl;
        shift_right u32x4_shr wrapping_shr;
    }

    // These instructions keep their first operand unless the second is strictly beyond it.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        f32x4_pmin(other, self)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        f32x4_pmax(other, self)
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        v128_bitselect(set, clear, self)
    }

    #[inline(always)]
    fn any(self) -> bool {
        v128_any_true(self)
    }
}
