//! Pixel coordinates. Scripts supply them, so all arithmetic saturates.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x.saturating_add(other.x), self.y.saturating_add(other.y))
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x.saturating_sub(other.x), self.y.saturating_sub(other.y))
    }
}

/// `right` and `bottom` lie just outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    pub const fn sized(corner: Point, width: i32, height: i32) -> Self {
        Self::new(corner.x, corner.y, corner.x.saturating_add(width), corner.y.saturating_add(height))
    }

    pub const fn top_left(self) -> Point {
        Point::new(self.left, self.top)
    }

    pub const fn width(self) -> i32 {
        self.right.saturating_sub(self.left)
    }

    pub const fn height(self) -> i32 {
        self.bottom.saturating_sub(self.top)
    }

    pub const fn is_empty(self) -> bool {
        self.right <= self.left || self.bottom <= self.top
    }

    pub fn area(self) -> u64 {
        if self.is_empty() { 0 } else { self.width() as u64 * self.height() as u64 }
    }

    pub const fn contains(self, point: Point) -> bool {
        self.left <= point.x && point.x < self.right && self.top <= point.y && point.y < self.bottom
    }

    pub const fn encloses(self, other: Self) -> bool {
        self.left <= other.left
            && self.top <= other.top
            && other.right <= self.right
            && other.bottom <= self.bottom
    }

    pub fn meets(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// All zeros if they do not meet.
    pub fn intersection(self, other: Self) -> Self {
        let shared = Self::new(
            self.left.max(other.left),
            self.top.max(other.top),
            self.right.min(other.right),
            self.bottom.min(other.bottom),
        );
        if shared.is_empty() { Self::default() } else { shared }
    }

    /// An empty rectangle adds nothing.
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(
                self.left.min(other.left),
                self.top.min(other.top),
                self.right.max(other.right),
                self.bottom.max(other.bottom),
            ),
        }
    }

    pub fn offset(self, by: Point) -> Self {
        let (near, far) = (self.top_left() + by, Point::new(self.right, self.bottom) + by);
        Self::new(near.x, near.y, far.x, far.y)
    }

    /// Moves every edge inwards; outwards if negative.
    pub fn inset(self, x: i32, y: i32) -> Self {
        let by = Point::new(x, y);
        let (near, far) = (self.top_left() + by, Point::new(self.right, self.bottom) - by);
        Self::new(near.x, near.y, far.x, far.y)
    }
}
