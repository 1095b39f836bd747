//! Vectors of 32-bit lanes, and the choice among them at run time.
//!
//! Every operation is exact or correctly rounded, and defined alike for NaN, so the width never shows
//! in the result.
//!
//! The `unsafe` here is sound because the AVX2 type cannot be named outside its module, and reaches
//! a kernel only once the processor is known to have AVX2. Loads and stores go through checked
//! slices, and a gather clamps its indices to its slice.
#![allow(unsafe_code)]

/// Each operation takes the lanes as floats, as integers, or as masks of all ones or none.
pub(super) trait Lanes: Copy {
    const COUNT: usize;

    fn float(value: f32) -> Self;
    fn int(value: u32) -> Self;
    /// 0.0, 1.0, 2.0...
    fn counting() -> Self;
    fn load_floats(from: &[f32]) -> Self;
    fn store_floats(self, to: &mut [f32]);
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
    /// Of floats from 0 to 2^30.
    fn truncate(self) -> Self;
    /// Of integers up to 2^24.
    fn to_float(self) -> Self;

    fn add_int(self, other: Self) -> Self;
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
pub(super) trait Kernel {
    type Output;

    fn run<V: Lanes>(self) -> Self::Output;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    One,
    /// Plain arrays, which the compiler maps to the target's baseline: SSE2 or NEON.
    #[cfg_attr(not(test), expect(dead_code, reason = "only tests force it"))]
    Four,
    /// AVX2 where the processor has it, WebAssembly's vectors in a build with them, else `Four`.
    Widest,
}

impl Width {
    pub(super) const MOST_LANES: usize = 8;

    #[inline]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::One => portable::<1, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the processor has AVX2.
            Self::Widest if is_x86_feature_detected!("avx2") => unsafe { avx2::run(kernel) },
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Widest => super::wasm_lanes::run(kernel),
            _ => portable::<4, K>(kernel),
        }
    }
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

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Kernel, Lanes};

    #[derive(Clone, Copy)]
    struct Avx2(__m256);

    #[target_feature(enable = "avx2")]
    pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }

    macro_rules! floats {
        ($($name:ident($($other:ident),*) $intrinsic:expr;)*) => {$(
            #[inline(always)]
            fn $name(self $(, $other: Self)*) -> Self {
                Self(unsafe { $intrinsic(self.0 $(, $other.0)*) })
            }
        )*};
    }

    macro_rules! integers {
        ($($name:ident $intrinsic:ident;)*) => {$(
            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                Self::from_bits(unsafe { $intrinsic(self.bits(), other.bits()) })
            }
        )*};
    }

    impl Avx2 {
        #[inline(always)]
        fn bits(self) -> __m256i {
            unsafe { _mm256_castps_si256(self.0) }
        }

        #[inline(always)]
        fn from_bits(bits: __m256i) -> Self {
            Self(unsafe { _mm256_castsi256_ps(bits) })
        }
    }

    impl Lanes for Avx2 {
        const COUNT: usize = 8;

        #[inline(always)]
        fn float(value: f32) -> Self {
            Self(unsafe { _mm256_set1_ps(value) })
        }

        #[inline(always)]
        fn int(value: u32) -> Self {
            Self::from_bits(unsafe { _mm256_set1_epi32(value as i32) })
        }

        #[inline(always)]
        fn counting() -> Self {
            Self(unsafe { _mm256_setr_ps(0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0) })
        }

        #[inline(always)]
        fn load_floats(from: &[f32]) -> Self {
            Self(unsafe { transmute::<[f32; 8], __m256>(*from.first_chunk().expect("a whole vector")) })
        }

        #[inline(always)]
        fn store_floats(self, to: &mut [f32]) {
            *to.first_chunk_mut().expect("a whole vector") = unsafe { transmute::<__m256, [f32; 8]>(self.0) };
        }

        #[inline(always)]
        fn load_pixels(from: &[[u8; 4]]) -> Self {
            Self(unsafe { transmute::<[[u8; 4]; 8], __m256>(*from.first_chunk().expect("a whole vector")) })
        }

        #[inline(always)]
        fn store_pixels(self, to: &mut [[u8; 4]]) {
            let pixels = unsafe { transmute::<__m256, [[u8; 4]; 8]>(self.0) };
            *to.first_chunk_mut().expect("a whole vector") = pixels;
        }

        #[inline(always)]
        fn gather(self, table: &[u32]) -> Self {
            let last = table.len().wrapping_sub(1);
            assert!(last <= i32::MAX as usize);
            // SAFETY: every index is from 0 to `last`.
            Self::from_bits(unsafe {
                let indices = _mm256_min_epu32(self.bits(), _mm256_set1_epi32(last as i32));
                _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), indices)
            })
        }

        floats! {
            add(other) _mm256_add_ps;
            sub(other) _mm256_sub_ps;
            mul(other) _mm256_mul_ps;
            div(other) _mm256_div_ps;
            min(other) _mm256_min_ps;
            max(other) _mm256_max_ps;
            sqrt() _mm256_sqrt_ps;
            floor() _mm256_floor_ps;
            at_least(other) _mm256_cmp_ps::<_CMP_GE_OQ>;
            and(other) _mm256_and_ps;
            or(other) _mm256_or_ps;
        }

        integers! {
            add_int _mm256_add_epi32;
            mul_int _mm256_mullo_epi32;
            shift_left _mm256_sllv_epi32;
            shift_right _mm256_srlv_epi32;
        }

        #[inline(always)]
        fn truncate(self) -> Self {
            Self::from_bits(unsafe { _mm256_cvttps_epi32(self.0) })
        }

        #[inline(always)]
        fn to_float(self) -> Self {
            Self(unsafe { _mm256_cvtepi32_ps(self.bits()) })
        }

        #[inline(always)]
        fn select(self, set: Self, clear: Self) -> Self {
            Self(unsafe { _mm256_blendv_ps(clear.0, set.0, self.0) })
        }

        #[inline(always)]
        fn any(self) -> bool {
            unsafe { _mm256_movemask_ps(self.0) != 0 }
        }
    }
}
