//! Indeo 3's 24 tables of differences. Pixels and differences have seven bits, a byte each.

use std::sync::LazyLock;

use greenroom_core::{Reader, Result};

pub struct Table {
    pairs: &'static [[u8; 2]],
    /// The codes after the pairs', each of which stands for two of the first pairs.
    quads: Vec<[u8; 4]>,
}

impl Table {
    /// The differences for a line of four. A pair's code is that of the right half, and the left's follows.
    #[inline]
    pub fn line(&self, code: u8, bytes: &mut Reader<'_>) -> Result<[u8; 4]> {
        let found = match self.pairs.get(usize::from(code)) {
            Some(&[c, d]) => self.pairs.get(usize::from(bytes.u8()?)).map(|&[a, b]| [a, b, c, d]),
            None => self.quads.get(usize::from(code) - self.pairs.len()).copied(),
        };
        found.ok_or_else(|| bytes.damaged("a difference that is not in its table"))
    }
}

pub static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    let mut stored = include_bytes!(concat!(env!("OUT_DIR"), "/indeo_pairs")).as_chunks::<2>().0;
    let mut tables = Vec::new();
    while let [[count, side], rest @ ..] = stored {
        let (pairs, is_turned) = (&rest[..usize::from(*count)], (*side as i8) < 0);
        let side = usize::from((*side as i8).unsigned_abs());
        let quad = |number: usize| {
            let (slow, fast) = (pairs[number / side], pairs[number % side]);
            let ([a, b], [c, d]) = if is_turned { (fast, slow) } else { (slow, fast) };
            [a, b, c, d]
        };
        tables.push(Table { pairs, quads: (0..side * side).map(quad).collect() });
        stored = &rest[pairs.len()..];
    }
    tables
});

/// Rounds a level to the grid on which table `number`'s differences lie, whose step is from 2 to 9.
pub fn rounded(level: u8, number: usize) -> u8 {
    const GRIDS: [(i32, i32); 8] = [(1, 0), (1, 1), (2, 0), (-3, 4), (-3, 4), (3, 1), (4, 0), (4, 1)];
    let (step, (bias, first)) = (number as i32 % 8 + 2, GRIDS[number % 8]);
    let nearest = (i32::from(level) + bias) / step * step + first;
    match (step, level) {
        // Oddities of Intel's decoder.
        (3, 7) | (6, 8) => 10,
        (3, 119 | 120) => 118,
        _ if nearest > 127 => (nearest - step) as u8,
        _ => nearest as u8,
    }
}
