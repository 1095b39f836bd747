//! The compressed bit stream: arithmetic coding in 16 bits, the forerunner of ECMA-363's.

use greenroom_core::{Error, Result, windows_1252};

/// A choice among this many values or more is stored as four plain bytes.
const WIDEST_CHOICE: u32 = 0x3fff;
/// The decoder reads this far ahead of what it has used.
const LOOKAHEAD: usize = 64;
const CONTEXTS: usize = 37;

/// The total at which a context halves its counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// In files from before the format was released.
    Short = 0x100,
    Long = 0x1fff,
}

/// How often each value has come. What has not come yet is written in full, after an escape.
#[derive(Clone)]
struct Histogram {
    escapes: u32,
    /// In the order of the values.
    counts: Vec<(u32, u32)>,
    total: u32,
}

impl Histogram {
    /// `None` stands for the escape.
    fn count(&mut self, value: Option<u32>, memory: Memory) {
        if value.is_some_and(|value| value >= 0xfffe) {
            return;
        }
        if self.total >= memory as u32 {
            self.counts.iter_mut().for_each(|(_, count)| *count /= 2);
            self.counts.retain(|&(_, count)| count > 0);
            self.escapes = self.escapes / 2 + 1;
            self.total = self.escapes + self.counts.iter().map(|(_, count)| count).sum::<u32>();
        }
        self.total += 1;
        match value.map(|value| (value, self.counts.binary_search_by_key(&value, |it| it.0))) {
            None => self.escapes += 1,
            Some((_, Ok(place))) => self.counts[place].1 += 1,
            Some((value, Err(place))) => self.counts.insert(place, (value, 1)),
        }
    }

    /// The value whose share holds `target`, where that share starts, and its size.
    fn find(&self, target: u32) -> (Option<u32>, u32, u32) {
        let mut found = (None, 0, self.escapes);
        for &(value, count) in &self.counts {
            if target < found.1 + found.2 {
                break;
            }
            found = (Some(value), found.1 + found.2, count);
        }
        found
    }
}

pub struct Stream<'a> {
    bytes: &'a [u8],
    /// Of the bytes in their file.
    origin: u64,
    next_bit: usize,
    low: u16,
    high: u16,
    code: u16,
    memory: Memory,
    histograms: Vec<Histogram>,
}

impl<'a> Stream<'a> {
    pub fn new(bytes: &'a [u8], origin: u64, memory: Memory) -> Self {
        let histograms = vec![Histogram { escapes: 1, counts: Vec::new(), total: 1 }; CONTEXTS];
        let mut stream =
            Self { bytes, origin, next_bit: 0, low: 0, high: u16::MAX, code: 0, memory, histograms };
        (0..16).for_each(|_| stream.code = stream.code << 1 | stream.bit());
        stream
    }

    pub fn damaged(&self, cause: impl Into<String>) -> Error {
        Error::damaged(cause).at(self.origin + (self.next_bit / 8).min(self.bytes.len()) as u64)
    }

    /// Whether all but the coder's closing bytes has been used.
    pub fn is_spent(&self) -> bool {
        self.next_bit + LOOKAHEAD >= self.bytes.len() * 8
    }

    #[inline]
    fn bit(&mut self) -> u16 {
        let bit = self.bytes.get(self.next_bit / 8).map_or(0, |byte| byte >> (self.next_bit % 8) & 1);
        self.next_bit += 1;
        bit.into()
    }

    #[inline]
    fn target(&self, total: u32) -> u32 {
        let (offset, range) =
            (u32::from(self.code.wrapping_sub(self.low)), u32::from(self.high - self.low) + 1);
        ((total * (offset + 1) - 1) / range).min(total - 1)
    }

    fn narrow(&mut self, start: u32, size: u32, total: u32) -> Result<()> {
        let (low, range) = (u32::from(self.low), u32::from(self.high - self.low) + 1);
        (self.low, self.high) =
            ((low + range * start / total) as u16, (low + range * (start + size) / total - 1) as u16);
        loop {
            let straddles = match (self.low >> 14, self.high >> 14) {
                (0 | 1, 0 | 1) | (2 | 3, 2 | 3) => 0,
                (1, 2) => 0x8000,
                _ => break,
            };
            (self.low, self.high) = (self.low << 1 ^ straddles, self.high << 1 ^ straddles | 1);
            self.code = self.code << 1 ^ straddles | self.bit();
        }
        if self.next_bit > self.bytes.len() * 8 + LOOKAHEAD {
            return Err(self.damaged("cut short: the compressed data end too soon"));
        }
        Ok(())
    }

    fn evenly(&mut self, total: u32) -> Result<u32> {
        let value = self.target(total);
        self.narrow(value, 1, total).map(|()| value)
    }

    /// Little-endian, and not compressed.
    fn plain(&mut self, length: u32) -> Result<u32> {
        (0..length)
            .try_fold(0, |value, place| Ok(value | self.evenly(256)?.reverse_bits() >> 24 << (8 * place)))
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.plain(4)
    }

    pub fn f32(&mut self) -> Result<f32> {
        self.u32().map(f32::from_bits)
    }

    pub fn string(&mut self) -> Result<String> {
        let bytes: Result<Vec<_>> =
            (0..self.plain(2)?).map(|_| self.plain(1).map(|byte| byte as u8)).collect();
        Ok(windows_1252::decode(&bytes?))
    }

    /// One of `total` equally likely symbols, of which the first is the escape.
    pub fn choice(&mut self, total: u32) -> Result<u32> {
        let symbol = if (1..WIDEST_CHOICE).contains(&total) { self.evenly(total)? } else { 0 };
        symbol.checked_sub(1).map_or_else(|| self.u32(), Ok)
    }

    fn learned(&mut self, context: usize, length: u32) -> Result<u32> {
        let total = self.histograms[context].total;
        let (known, start, size) = self.histograms[context].find(self.target(total));
        self.narrow(start, size, total)?;
        self.histograms[context].count(known, self.memory);
        if let Some(value) = known {
            return Ok(value);
        }
        let value = self.plain(length)?;
        self.histograms[context].count(Some(value), self.memory);
        Ok(value)
    }

    /// A number of 32 bits, coded by what has come before in its context.
    pub fn number(&mut self, context: usize) -> Result<u32> {
        self.learned(context, 4)
    }

    /// The same, of 8 bits.
    pub fn byte(&mut self, context: usize) -> Result<u32> {
        self.learned(context, 1)
    }

    /// A byte of signs, and then a number of `step`s for each.
    pub fn offsets<const N: usize>(&mut self, contexts: [usize; 2], step: f32) -> Result<[f32; N]> {
        let (signs, mut offsets) = (self.byte(contexts[0])?, [0.0; N]);
        for (place, offset) in offsets.iter_mut().enumerate() {
            *offset = self.number(contexts[1])? as f32 * if signs >> place & 1 == 0 { step } else { -step };
        }
        Ok(offsets)
    }
}
