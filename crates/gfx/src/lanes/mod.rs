//! Vectors of 32-bit lanes, and the choice among them at run time.
//!
//! Every operation is exact or correctly rounded, and defined alike for NaN, so the width never shows
//! in the result.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

/// Each operation takes the lanes as floats, as integers, or as masks of all ones or none.
pub trait Lanes: Copy {
    const COUNT: usize;

    fn float(value: f32) -> Self;
    fn int(value: u32) -> Self;
    /// 0.0, 1.0, 2.0...
    fn counting() -> Self;
    fn load_floats(from: &[f32]) -> Self;
    fn store_floats(self, to: &mut [f32]);
    fn load_ints(from: &[u32]) -> Self;
    fn load_pixels(from: &[[u8; 4]]) -> Self;
    fn store_pixels(self, to: &mut [[u8; 4]]);
    /// An index past the end takes the last entry.
    fn gather(self, table: &[u32]) -> Self;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    /// `other` if either is NaN.
    fn min(self, other: Self) -> Self;
    /// `other` if either is NaN.
    fn max(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    fn at_least(self, other: Self) -> Self;
    /// Of floats from 0 to under 2^23.
    fn truncate(self) -> Self;
    /// Of integers up to 2^24.
    fn to_float(self) -> Self;

    fn add_int(self, other: Self) -> Self;
    fn sub_int(self, other: Self) -> Self;
    fn mul_int(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// By less than 32.
    fn shift_left(self, by: Self) -> Self;
    /// By less than 32.
    fn shift_right(self, by: Self) -> Self;
    fn select(self, set: Self, clear: Self) -> Self;
    fn any(self) -> bool;
}

/// Work that can be done at any width. `run` and all that it calls must be `#[inline(always)]`,
/// with no closures, to be compiled for the chosen instructions.
pub trait Kernel {
    type Output;

    fn run<V: Lanes>(self) -> Self::Output;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    One,
    /// Plain arrays, which the compiler maps to the target's baseline: SSE2 or NEON.
    Four,
    /// AVX2 where the processor has it, WebAssembly's vectors in a build with them, else `Four`.
    Widest,
}

impl Width {
    pub const MOST_LANES: usize = 8;

    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::One => portable::<1, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Widest => avx2::try_run(kernel).unwrap_or_else(portable::<4, K>),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Widest => wasm::run(kernel),
            _ => portable::<4, K>(kernel),
        }
    }
}

/// Compiles plain loops for the widest vectors too. `work`, and what it calls, must be `#[inline(always)]`.
#[inline]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Plain<F>(F);

    impl<T, F: FnOnce() -> T> Kernel for Plain<F> {
        type Output = T;

        #[inline(always)]
        fn run<V: Lanes>(self) -> T {
            (self.0)()
        }
    }

    Width::Widest.run(Plain(work))
}

#[inline(never)]
fn portable<const N: usize, K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<[u32; N]>()
}

macro_rules! each {
    ($($name:ident($($other:ident)?) |$a:ident $(, $b:ident)?| $lane:expr;)*) => {$(
        #[inline]
        fn $name(self $(, $other: Self)?) -> Self {
            std::array::from_fn(|lane| {
                let ($a, $($b)?) = (self[lane], $($other[lane])?);
                $lane
            })
        }
    )*};
}

#[inline]
fn real(bits: u32) -> f32 {
    f32::from_bits(bits)
}

/// The standard one is a call on processors without an instruction for it.
#[inline]
fn floor(value: f32) -> f32 {
    let whole = if value.abs() < 8_388_608.0 { value as i32 as f32 } else { value };
    if whole > value { whole - 1.0 } else { whole }
}

impl<const N: usize> Lanes for [u32; N] {
    const COUNT: usize = N;

    #[inline]
    fn float(value: f32) -> Self {
        [value.to_bits(); N]
    }

    #[inline]
    fn int(value: u32) -> Self {
        [value; N]
    }

    #[inline]
    fn counting() -> Self {
        std::array::from_fn(|lane| (lane as f32).to_bits())
    }

    #[inline]
    fn load_floats(from: &[f32]) -> Self {
        let from = &from[..N];
        std::array::from_fn(|lane| from[lane].to_bits())
    }

    #[inline]
    fn store_floats(self, to: &mut [f32]) {
        to[..N].copy_from_slice(&self.map(real));
    }

    #[inline]
    fn load_ints(from: &[u32]) -> Self {
        let from = &from[..N];
        std::array::from_fn(|lane| from[lane])
    }

    #[inline]
    fn load_pixels(from: &[[u8; 4]]) -> Self {
        let from = &from[..N];
        std::array::from_fn(|lane| u32::from_le_bytes(from[lane]))
    }

    #[inline]
    fn store_pixels(self, to: &mut [[u8; 4]]) {
        to[..N].copy_from_slice(&self.map(u32::to_le_bytes));
    }

    #[inline]
    fn gather(self, table: &[u32]) -> Self {
        self.map(|index| table[(index as usize).min(table.len() - 1)])
    }

    each! {
        add(other) |a, b| (real(a) + real(b)).to_bits();
        sub(other) |a, b| (real(a) - real(b)).to_bits();
        mul(other) |a, b| (real(a) * real(b)).to_bits();
        div(other) |a, b| (real(a) / real(b)).to_bits();
        min(other) |a, b| if real(a) < real(b) { a } else { b };
        max(other) |a, b| if real(a) > real(b) { a } else { b };
        sqrt() |a| real(a).sqrt().to_bits();
        floor() |a| floor(real(a)).to_bits();
        at_least(other) |a, b| if real(a) >= real(b) { u32::MAX } else { 0 };
        truncate() |a| real(a) as i32 as u32;
        to_float() |a| (a as i32 as f32).to_bits();
        add_int(other) |a, b| a.wrapping_add(b);
        sub_int(other) |a, b| a.wrapping_sub(b);
        mul_int(other) |a, b| a.wrapping_mul(b);
        and(other) |a, b| a & b;
        or(other) |a, b| a | b;
        shift_left(by) |a, b| a.wrapping_shl(b);
        shift_right(by) |a, b| a.wrapping_shr(b);
    }

    #[inline]
    fn select(self, set: Self, clear: Self) -> Self {
        std::array::from_fn(|lane| self[lane] & set[lane] | !self[lane] & clear[lane])
    }

    #[inline]
    fn any(self) -> bool {
        self != [0; N]
    }
}
