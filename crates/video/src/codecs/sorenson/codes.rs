//! Sorenson's bits, and the words of varying length that are made of them.

use std::sync::OnceLock;

use greenroom_core::{Error, Result};

include!(concat!(env!("OUT_DIR"), "/sorenson_codes.rs"));

/// Highest bit first. Past the end there are zeros.
pub struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The next 32 bits.
    #[inline]
    fn peek(&self) -> u32 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let eight = rest
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
        (u64::from_be_bytes(eight) << (self.position % 8) >> 32) as u32
    }

    /// From 1 to 32 bits.
    #[inline]
    pub fn take(&mut self, count: usize) -> usize {
        let value = self.peek() >> (32 - count);
        self.position += count;
        value as usize
    }

    #[inline]
    pub fn flag(&mut self) -> bool {
        self.take(1) == 1
    }

    pub fn skip(&mut self, count: usize) {
        self.position += count;
    }

    pub fn has_overrun(&self) -> bool {
        self.position > 8 * self.bytes.len()
    }
}

const SHORT_BITS: u8 = 10;

/// Words that stand for the numbers from `least` upward.
pub struct Code {
    words: Vec<(u16, u8)>,
    least: i16,
    /// By the next bits: a number and its word's length, which is 0 for a longer word.
    short: [(i16, u8); 1 << SHORT_BITS],
}

impl Code {
    fn new(words: &[(u16, u8)], least: i16) -> Self {
        let mut short = [(0, 0); 1 << SHORT_BITS];
        for (number, &(word, length)) in (least..).zip(words) {
            if let Some(spare) = SHORT_BITS.checked_sub(length) {
                short[usize::from(word) << spare..][..1 << spare].fill((number, length));
            }
        }
        Self { words: words.into(), least, short }
    }

    #[inline]
    pub fn read(&self, bits: &mut Bits<'_>) -> Result<i16> {
        let (number, length) = match self.short[(bits.peek() >> (32 - SHORT_BITS)) as usize] {
            (_, 0) => self.long(bits.peek())?,
            found => found,
        };
        bits.skip(length.into());
        Ok(number)
    }

    #[cold]
    fn long(&self, next: u32) -> Result<(i16, u8)> {
        let found = (self.least..)
            .zip(&self.words)
            .find(|&(_, &(word, length))| next >> (32 - length) == u32::from(word));
        found.map(|(number, &(_, length))| (number, length)).ok_or_else(|| Error::damaged("an unknown word"))
    }
}

/// What codes pixels themselves, or what codes their change.
pub struct Book {
    /// By level. -1 stands for a part that is not coded.
    pub stage_counts: [Code; 6],
    pub means: Code,
    /// For each of the four smallest sizes, six stages of sixteen vectors of signed bytes.
    pub vectors: &'static [u8],
}

pub struct Books {
    pub intra: Book,
    pub inter: Book,
    pub motions: Code,
}

/// Old versions of ffmpeg confuse the words for two means.
pub fn books(is_old_ffmpegs: bool) -> &'static Books {
    static BOOKS: [OnceLock<Books>; 2] = [const { OnceLock::new() }; 2];
    BOOKS[usize::from(is_old_ffmpegs)].get_or_init(|| {
        let mut inter_means = INTER_MEANS.to_vec();
        if is_old_ffmpegs {
            inter_means.swap(256 - 128, 256 + 128);
        }
        books_with(&inter_means)
    })
}

fn books_with(inter_means: &[(u16, u8)]) -> Books {
    let vectors = include_bytes!(concat!(env!("OUT_DIR"), "/sorenson_vectors"));
    let book = |half: usize, means| Book {
        stage_counts: std::array::from_fn(|level| Code::new(&STAGE_COUNTS[half][level], -1)),
        means,
        vectors: &vectors[half * vectors.len() / 2..],
    };
    Books {
        intra: book(0, Code::new(INTRA_MEANS, 0)),
        inter: book(1, Code::new(inter_means, -256)),
        motions: Code::new(MOTIONS, -32),
    }
}
