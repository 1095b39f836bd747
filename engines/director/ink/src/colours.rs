//! The values that a stage's pixels hold.

use std::sync::Arc;

use greenroom_core::Rgb;
use greenroom_director_format::Colour;
use greenroom_gfx::Palette;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Depth {
    /// 8 bits: the stage holds palette indices.
    Indexed,
    /// 32 bits.
    Direct,
}

/// A palette index on an 8-bit stage, and the complement of `0xRRGGBB` on a 32-bit one. So white is
/// zero and black is all ones at both depths, and one set of bitwise inks serves both.
pub type Value = u32;

pub const WHITE: Value = 0;
/// Stands where there is nothing to draw.
pub const CLEAR: Value = Value::MAX;

#[inline]
pub fn direct(colour: Rgb) -> Value {
    u32::from_be_bytes([0, !colour.r, !colour.g, !colour.b])
}

#[derive(Debug)]
pub struct Colours {
    pub depth: Depth,
    pub palette: Arc<Palette>,
    /// For each colour of 6 bits a channel, one more than its nearest index, or 0 until that is known.
    nearest: Vec<u16>,
    /// The palette that was last asked about, and the values of its indices.
    translated: Option<(Arc<Palette>, Box<[Value; 256]>)>,
}

impl Colours {
    pub fn new(depth: Depth, palette: Arc<Palette>) -> Self {
        Self { depth, palette, nearest: Vec::new(), translated: None }
    }

    pub fn black(&self) -> Value {
        match self.depth {
            Depth::Indexed => 0xFF,
            Depth::Direct => 0xFF_FFFF,
        }
    }

    pub fn named(&self, colour: Colour) -> Value {
        match self.depth {
            Depth::Indexed => colour.index(&self.palette).into(),
            Depth::Direct => direct(colour.rgb(&self.palette)),
        }
    }

    /// What each index of a bitmap with this palette becomes on the stage.
    pub fn values_of(&mut self, palette: &Arc<Palette>) -> &[Value; 256] {
        self.translated.take_if(|(known, _)| self.depth == Depth::Direct && !Arc::ptr_eq(known, palette));
        let value = |index: usize| {
            if self.depth == Depth::Direct { direct(palette.0[index]) } else { index as Value }
        };
        &self.translated.get_or_insert_with(|| (Arc::clone(palette), Box::new(std::array::from_fn(value)))).1
    }

    #[inline]
    pub fn rgb(&self, value: Value) -> Rgb {
        match self.depth {
            Depth::Indexed => self.palette[value as u8],
            Depth::Direct => Rgb::hex(!value),
        }
    }

    #[inline]
    pub fn value(&mut self, colour: Rgb) -> Value {
        match (self.depth, colour) {
            (Depth::Direct, _) => direct(colour),
            (Depth::Indexed, Rgb::WHITE) => WHITE,
            (Depth::Indexed, Rgb::BLACK) => 0xFF,
            (Depth::Indexed, _) => self.nearest(colour),
        }
    }

    /// By the largest difference in any channel; of equals, the lowest index.
    fn nearest(&mut self, colour: Rgb) -> Value {
        let coarse = |colour: Rgb| [colour.r >> 2, colour.g >> 2, colour.b >> 2];
        let [r, g, b] = coarse(colour);
        if self.nearest.is_empty() {
            self.nearest = vec![0; 1 << 18];
        }
        let known = &mut self.nearest[usize::from(r) << 12 | usize::from(g) << 6 | usize::from(b)];
        if *known == 0 {
            let distance = |&index: &u8| {
                let entry = coarse(self.palette[index]);
                entry[0].abs_diff(r).max(entry[1].abs_diff(g)).max(entry[2].abs_diff(b))
            };
            *known = u16::from((0..=255).min_by_key(distance).unwrap_or(0)) + 1;
        }
        (*known - 1).into()
    }
}
