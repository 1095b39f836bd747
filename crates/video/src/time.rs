use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A place in a film or a length of it, in a unit that holds ticks and the common rates exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(i64);

const SECOND: i128 = 705_600_000;

fn saturated(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

impl Time {
    pub const ZERO: Self = Self(0);

    /// `count` units, of which `scale` make a second.
    pub fn of(count: i64, scale: u32) -> Self {
        Self(saturated(i128::from(count) * SECOND / i128::from(scale.max(1))))
    }

    /// In whole units, of which `scale` make a second. It undoes [`Self::of`].
    pub fn count(self, scale: u32) -> i64 {
        saturated(((i128::from(self.0) + 1) * i128::from(scale) - 1) / SECOND)
    }

    /// Like [`Self::count`], rounded up.
    pub fn count_up(self, scale: u32) -> i64 {
        saturated((i128::from(self.0) * i128::from(scale) + SECOND - 1) / SECOND)
    }

    pub fn scaled(self, by: i64, over: i64) -> Self {
        Self(saturated(i128::from(self.0) * i128::from(by) / i128::from(over.max(1))))
    }

    /// What is left after whole turns of `length`; never negative.
    pub fn wrapped(self, length: Self) -> Self {
        Self(self.0.rem_euclid(length.0.max(1)))
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}
