//! Work that grows with the size of values. It counts as instructions, so that a loop of it is suspended and
//! stopped as soon as any other.

use std::cell::Cell;

use greenroom_core::limits;

/// What is gone through, with its cost in 256ths of an instruction.
#[derive(Clone, Copy)]
pub enum Unit {
    CopiedByte = 1,
    ScannedByte = 4,
    Pixel = 16,
    Item = 64,
    FormattedByte = 256,
}

const INSTRUCTION: u64 = 256;

#[derive(Debug, Default)]
pub struct Work(Cell<u64>);

impl Work {
    #[inline]
    pub fn add(&self, count: usize, unit: Unit) {
        self.0.set(self.0.get().saturating_add((count as u64).saturating_mul(unit as u64)));
    }

    /// The script is about to be stopped, so no answer matters and a long search may give up.
    #[inline]
    pub fn is_runaway(&self) -> bool {
        self.0.get() / INSTRUCTION > limits::RUNAWAY_INSTRUCTIONS
    }

    /// For a debugger, whose looking must cost the script nothing.
    pub fn uncounted<T>(&self, look: impl FnOnce() -> T) -> T {
        let (before, seen) = (self.0.get(), look());
        self.0.set(before);
        seen
    }

    /// Since this was last asked. A part of one is dropped, so that nothing is left for a save to hold.
    #[inline]
    pub fn take_instructions(&self) -> u32 {
        (self.0.take() / INSTRUCTION).try_into().unwrap_or(u32::MAX)
    }
}
