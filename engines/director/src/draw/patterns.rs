//! What fills a shape: 56 patterns of two colours, then 8 tiles.

use std::ops::RangeInclusive;

use greenroom_core::Rgb;

pub(super) const TILES: RangeInclusive<u16> = 57..=64;

/// Eight rows of eight pixels, the top left in the highest bit; a set bit is the fore colour.
const PATTERNS: [u64; 1] = [u64::MAX];

#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    Bits(u64),
    Tile(Tile),
}

impl Pattern {
    /// An unknown number is solid.
    pub fn numbered(number: u16) -> Self {
        if TILES.contains(&number) {
            return Self::Tile(Tile(number - TILES.start()));
        }
        Self::Bits(PATTERNS.get(usize::from(number).wrapping_sub(1)).copied().unwrap_or(u64::MAX))
    }
}

/// Our own art stands in for Director's tiles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile(u16);

impl Tile {
    pub fn colour(self, x: i32, y: i32) -> Rgb {
        let (figure, [light, dark]) = match self.0 {
            0 => (y % 8 == 7 || (x + y / 8 * 8) % 16 == 15, [0xCCCCCC, 0x993333]),
            1 => ((x / 8 + y / 8) % 2 == 0, [0xFFFFFF, 0x3366CC]),
            2 => ((x + y) % 16 < 8, [0xFFCC66, 0xCC6600]),
            3 => (x % 16 == 0 || y % 16 == 0, [0x99CCCC, 0x336666]),
            4 => ((x % 16 - 8).abs() + (y % 16 - 8).abs() < 6, [0xCC99FF, 0x663399]),
            5 => ((x % 16 - 8).pow(2) + (y % 16 - 8).pow(2) < 20, [0xFFFF99, 0x339933]),
            6 => (((x % 16 - 8).abs() + y) % 8 < 3, [0x99CCFF, 0x003399]),
            _ => (if (x / 8 + y / 8) % 2 == 0 { x % 4 < 3 } else { y % 4 < 3 }, [0xCC9966, 0x663300]),
        };
        Rgb::hex(if figure { light } else { dark })
    }
}
