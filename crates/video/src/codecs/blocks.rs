//! A picture as blocks of 4x4 pixels, in reading order.

use greenroom_core::{Error, Result};
use greenroom_gfx::Surface;

use super::Frame;

/// Row by row.
pub type Block<T> = [T; 16];

/// Picks each pixel's colour by `BITS` bits of `choices`, the first pixel by the highest.
#[inline]
pub fn chosen<T: Copy, const BITS: usize, const COLOURS: usize>(
    colours: [T; COLOURS],
    choices: u64,
) -> Block<T> {
    std::array::from_fn(|pixel| colours[(choices >> (BITS * (15 - pixel))) as usize % COLOURS])
}

#[inline]
pub fn put<T: Copy>(surface: &mut Surface<T>, [across, down]: [usize; 2], block: &Block<T>) {
    for (line, pixels) in block.as_chunks::<4>().0.iter().enumerate() {
        surface.row_mut(4 * down + line)[4 * across..][..4].copy_from_slice(pixels);
    }
}

/// Fills a surface whose sides are multiples of 4.
pub struct Blocks<'a, T> {
    surface: &'a mut Surface<T>,
    /// Across and down.
    next: [usize; 2],
    pub frame: Frame,
}

impl<'a, T: Copy> Blocks<'a, T> {
    pub fn new(surface: &'a mut Surface<T>) -> Self {
        Self { surface, next: [0; 2], frame: Frame::Whole }
    }

    pub fn is_full(&self) -> bool {
        self.surface.width() == 0 || 4 * self.next[1] >= self.surface.height()
    }

    /// Blocks past the last are dropped.
    #[inline]
    pub fn push(&mut self, block: &Block<T>) {
        if !self.is_full() {
            put(self.surface, self.next, block);
            let [across, down] = self.next;
            self.next =
                if 4 * across + 4 < self.surface.width() { [across + 1, down] } else { [0, down + 1] };
        }
    }

    fn place(&self, by: isize) -> Option<[usize; 2]> {
        let width = (self.surface.width() / 4).max(1);
        let number = (self.next[1] * width + self.next[0]).checked_add_signed(by)?;
        Some([number % width, number / width])
    }

    pub fn skip(&mut self, count: usize) {
        (self.next, self.frame) = (self.place(count as isize).unwrap_or(self.next), Frame::Change);
    }

    /// The block that lies `back` before the next. The surface is not full.
    pub fn earlier(&self, back: isize) -> Result<Block<T>> {
        let [across, down] = self.place(-back).ok_or_else(|| Error::damaged("a repeat of no block"))?;
        Ok(std::array::from_fn(|pixel| self.surface.row(4 * down + pixel / 4)[4 * across + pixel % 4]))
    }

    pub fn finish(self) -> Frame {
        if self.is_full() { self.frame } else { Frame::Change }
    }
}
