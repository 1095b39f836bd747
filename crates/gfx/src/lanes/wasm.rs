//! WebAssembly's 128-bit vectors. The compiler does not find them by itself in plain arrays.

use std::arch::wasm32::*;

use super::{Kernel, Lanes};

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Pair>()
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
    fn load_ints(from: &[u32]) -> Self {
        let from = &from[..4];
        u32x4(from[0], from[1], from[2], from[3])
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
        to_float() f32x4_convert_i32x4;
        add_int(other) i32x4_add;
        sub_int(other) i32x4_sub;
        mul_int(other) i32x4_mul;
        and(other) v128_and;
        or(other) v128_or;
    }

    shifts! {
        shift_left u32x4_shl wrapping_shl;
        shift_right u32x4_shr wrapping_shr;
    }

    /// Adding 2^23 leaves the integer in the low bits. The saturating instruction becomes seven on x86.
    #[inline(always)]
    fn truncate(self) -> Self {
        let rounder = f32x4_splat(8_388_608.0);
        v128_xor(f32x4_add(f32x4_floor(self), rounder), rounder)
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

/// Two vectors at a time, which halves the cost of a loop's branches, bounds checks and constants.
#[derive(Clone, Copy)]
struct Pair(v128, v128);

macro_rules! both {
    ($($name:ident($($other:ident),*))*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)*) -> Self {
            Self(self.0.$name($($other.0),*), self.1.$name($($other.1),*))
        }
    )*};
}

macro_rules! transfers {
    ($($load:ident: $item:ty;)*) => {$(
        #[inline(always)]
        fn $load(from: &[$item]) -> Self {
            let (first, second) = from[..8].split_at(4);
            Self(v128::$load(first), v128::$load(second))
        }
    )*};
}

impl Lanes for Pair {
    const COUNT: usize = 8;

    #[inline(always)]
    fn float(value: f32) -> Self {
        Self(v128::float(value), v128::float(value))
    }

    #[inline(always)]
    fn int(value: u32) -> Self {
        Self(v128::int(value), v128::int(value))
    }

    #[inline(always)]
    fn counting() -> Self {
        Self(v128::counting(), f32x4(4.0, 5.0, 6.0, 7.0))
    }

    transfers! {
        load_floats: f32;
        load_ints: u32;
        load_pixels: [u8; 4];
    }

    #[inline(always)]
    fn store_floats(self, to: &mut [f32]) {
        let (first, second) = to[..8].split_at_mut(4);
        self.0.store_floats(first);
        self.1.store_floats(second);
    }

    #[inline(always)]
    fn store_pixels(self, to: &mut [[u8; 4]]) {
        let (first, second) = to[..8].split_at_mut(4);
        self.0.store_pixels(first);
        self.1.store_pixels(second);
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        Self(self.0.gather(table), self.1.gather(table))
    }

    both! {
        add(other) sub(other) mul(other) div(other) min(other) max(other) sqrt() floor() at_least(other)
        truncate() to_float() add_int(other) sub_int(other) mul_int(other) and(other) or(other)
        shift_left(by) shift_right(by)
        select(set, clear)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.or(self.1).any()
    }
}
