//! AVX2's vectors.
//!
//! The `unsafe` here is sound because the type cannot be named outside this module, and reaches a kernel
//! only once the processor is known to have AVX2. Loads and stores go through checked slices, and a gather
//! clamps its indices to its slice.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Kernel, Lanes};

#[derive(Clone, Copy)]
struct Avx2(__m256);

/// Gives the kernel back if the processor lacks AVX2.
#[inline]
pub(super) fn try_run<K: Kernel>(kernel: K) -> Result<K::Output, K> {
    // SAFETY: the processor has AVX2.
    if is_x86_feature_detected!("avx2") { Ok(unsafe { run(kernel) }) } else { Err(kernel) }
}

#[target_feature(enable = "avx2")]
fn run<K: Kernel>(kernel: K) -> K::Output {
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
    fn load_ints(from: &[u32]) -> Self {
        Self(unsafe { transmute::<[u32; 8], __m256>(*from.first_chunk().expect("a whole vector")) })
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

    /// By plain loads: the gather instruction is slower than they are on many processors.
    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        let last = u32::try_from(table.len().wrapping_sub(1)).expect("a table with entries");
        // SAFETY: every index is from 0 to `last`.
        unsafe {
            let indices: [u32; 8] = transmute(_mm256_min_epu32(self.bits(), _mm256_set1_epi32(last as i32)));
            let mut entries = [0; 8];
            for lane in 0..8 {
                entries[lane] = *table.get_unchecked(indices[lane] as usize);
            }
            Self(transmute::<[u32; 8], __m256>(entries))
        }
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
        sub_int _mm256_sub_epi32;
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
