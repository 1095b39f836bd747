//! Finds a small [`Patch`] between two files.
//!
//! The new file is cut into stretches that each line up with some place in the old one. A stretch may
//! hold changed bytes, since those cost little in the difference stream. Places are found through a
//! sampled hash index, so time and memory are linear in the files' size.

use greenroom_core::{Result, limits};

use super::patch::{Patch, Step, Target};

/// The shortest match worth a step.
const WINDOW: usize = 8;
/// How much better than the present alignment another must be.
const MARGIN: usize = 8;
/// Matches are compared no further than this.
const HORIZON: usize = 8192;
const CANDIDATES: usize = 24;
/// After a small insertion or deletion the old place is near, even where the index is crowded.
const NEARBY: isize = 96;

struct Index {
    stride: usize,
    shift: u32,
    /// For each hash the last sample plus one, and for each sample the one before it.
    heads: Vec<u32>,
    earlier: Vec<u32>,
}

impl Index {
    fn new(old: &[u8]) -> Self {
        let stride = (old.len() >> 19).clamp(1, 16);
        let samples = old.len().saturating_sub(WINDOW - 1).div_ceil(stride);
        let buckets = samples.next_power_of_two().max(2);
        let mut index =
            Self { stride, shift: 64 - buckets.ilog2(), heads: vec![0; buckets], earlier: Vec::new() };
        index.earlier.reserve_exact(samples);
        for sample in 0..samples {
            let bucket = index.bucket(&old[sample * stride..]).unwrap_or(0);
            index.earlier.push(std::mem::replace(&mut index.heads[bucket], sample as u32 + 1));
        }
        index
    }

    fn bucket(&self, bytes: &[u8]) -> Option<usize> {
        let word = u64::from_le_bytes(*bytes.first_chunk::<WINDOW>()?);
        Some((word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize)
    }

    fn places(&self, bytes: &[u8]) -> impl Iterator<Item = usize> {
        let sample = |link: u32| (link as usize).checked_sub(1);
        let first = self.bucket(bytes).and_then(|bucket| sample(self.heads[bucket]));
        std::iter::successors(first, move |&at| sample(self.earlier[at]))
            .take(CANDIDATES)
            .map(|at| at * self.stride)
    }
}

fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let words = left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0);
    let whole = 16 * words.take_while(|(left, right)| left == right).count();
    whole + left[whole..].iter().zip(&right[whole..]).take_while(|(left, right)| left == right).count()
}

/// The place in the old file, less the place in the new one.
type Alignment = isize;

struct Files<'a> {
    old: &'a [u8],
    new: &'a [u8],
}

impl Files<'_> {
    fn old_from(&self, at: usize, alignment: Alignment) -> &[u8] {
        at.checked_add_signed(alignment).and_then(|start| self.old.get(start..)).unwrap_or_default()
    }

    fn agrees(&self, at: usize, alignment: Alignment) -> bool {
        self.old_from(at, alignment).first() == Some(&self.new[at])
    }

    /// A clearly better alignment for the bytes from `at` on.
    fn realign(&self, index: &Index, at: usize, present: Alignment, look_nearby: bool) -> Option<Alignment> {
        let ahead = &self.new[at..self.new.len().min(at + HORIZON)];
        let nearby =
            (1..=if look_nearby { NEARBY } else { 0 }).flat_map(|shift| [present + shift, present - shift]);
        let indexed = index.places(ahead).map(|place| place as isize - at as isize);
        let (length, best) = nearby
            .chain(indexed)
            .map(|alignment| (common_prefix(self.old_from(at, alignment), ahead), alignment))
            .max_by_key(|&(length, alignment)| (length, -(alignment - present).abs()))?;
        let mut misses = (at..at + length).filter(|&at| !self.agrees(at, present));
        misses.nth(MARGIN).map(|_| best)
    }

    /// How many of `places` to take so that hits lead misses by the most.
    fn reach(&self, places: impl Iterator<Item = usize>, alignment: Alignment) -> usize {
        let (mut lead, mut best) = (0isize, (0, 0));
        for (count, at) in (1..).zip(places) {
            lead += if self.agrees(at, alignment) { 1 } else { -1 };
            if lead > best.0 {
                best = (lead, count);
            } else if lead < best.0 - 256 {
                break;
            }
        }
        best.1
    }

    /// Where in an overlap the earlier alignment should hand over to the later.
    fn handover(&self, overlap: std::ops::Range<usize>, earlier: Alignment, later: Alignment) -> usize {
        let (mut lead, mut best) = (0, (0, overlap.start));
        for at in overlap {
            lead += isize::from(self.agrees(at, earlier)) - isize::from(self.agrees(at, later));
            if lead > best.0 {
                best = (lead, at + 1);
            }
        }
        best.1
    }
}

pub fn diff(old: &[u8], new: &[u8]) -> Result<Patch> {
    limits::file_bytes(old.len().max(new.len()) as u64)?;
    let (files, index) = (Files { old, new }, Index::new(old));
    let difference = Vec::with_capacity(new.len());
    let mut patch = Patch { target: Target::of(old), steps: Vec::new(), difference, extra: Vec::new() };
    // The open stretch begins at `start`, and is known to hold as far as `sure`.
    let (mut start, mut sure, mut alignment, mut at) = (0, 0, 0, 0);
    loop {
        let run = common_prefix(files.old_from(at, alignment), &new[at..]);
        at += run;
        if run >= 2 * WINDOW {
            sure = at;
        }
        let finished = at == new.len();
        let look_nearby = at - sure <= NEARBY as usize;
        let Some(next) =
            (if finished { Some(alignment) } else { files.realign(&index, at, alignment, look_nearby) })
        else {
            at += 1;
            continue;
        };
        let mut end = sure + files.reach(sure..at, alignment);
        let mut next_start = if finished { at } else { at - files.reach((start..at).rev(), next) };
        if next_start < end {
            end = files.handover(next_start..end, alignment, next);
            next_start = end;
        }
        let source = files.old_from(start, alignment);
        patch.difference.extend(source.iter().zip(&new[start..end]).map(|(old, new)| old ^ new));
        patch.extra.extend_from_slice(&new[end..next_start]);
        let jump = if finished { 0 } else { (next_start - end) as isize + next - alignment };
        patch.steps.push(Step {
            copy: (end - start) as u32,
            insert: (next_start - end) as u32,
            jump: jump as i32,
        });
        if finished {
            return Ok(patch);
        }
        (start, sure, alignment) = (next_start, at, next);
    }
}
