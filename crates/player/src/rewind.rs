//! The snapshots that rewinding starts from. The ticks between them are replayed from the recording.

use crate::save::Held;
use crate::{SaveFolder, TICKS_PER_SECOND};

const MINUTE: u64 = 60 * TICKS_PER_SECOND as u64;
const REACH: u64 = 5 * MINUTE;
const MOST_BYTES: usize = 48 << 20;
/// With fewer, the oldest could never be let go.
const FEWEST: usize = 3;
/// A larger state is kept less often, so that its cost for each tick stays small.
const BYTES_PER_TICK: usize = 512;
const SHORTEST_GAP: u64 = 180;
const LONGEST_GAP: u64 = 900;
/// While a debugger is open, since its first step back replays from the last snapshot.
const DEBUGGING_GAP: u64 = 120;
/// The gap between the snapshots left while replaying, which make the next steps back quick.
pub(crate) const FINE_GAP: u64 = 24;

pub(crate) struct Snapshot {
    pub tick: u64,
    pub state: Box<[u8]>,
    pub held: Held,
    /// All of them: the state leaves out those that the game had not yet read.
    pub files: SaveFolder,
}

/// Oldest first.
#[derive(Default)]
pub(crate) struct History {
    snapshots: Vec<Snapshot>,
    /// When the next snapshot is wanted.
    pub due: u64,
}

impl History {
    pub(crate) fn add(&mut self, snapshot: Snapshot) {
        let now = snapshot.tick;
        let gap = ((snapshot.state.len() / BYTES_PER_TICK) as u64).clamp(SHORTEST_GAP, LONGEST_GAP);
        self.due = now.saturating_add(gap);
        self.snapshots.pop_if(|last| last.tick == now);
        self.snapshots.push(snapshot);
        while let [_, second, ..] = &self.snapshots[..] {
            let (age, too_large) = (now - second.tick, self.bytes() > MOST_BYTES);
            if age >= REACH || (too_large && age >= MINUTE) {
                self.snapshots.remove(0);
            } else if let Some(index) =
                self.least_needed().filter(|_| too_large && self.snapshots.len() > FEWEST)
            {
                self.snapshots.remove(index);
            } else {
                break;
            }
        }
    }

    /// The snapshot whose loss leaves the shortest stretch to replay; never the first or the last.
    fn least_needed(&self) -> Option<usize> {
        let gap = |&index: &usize| self.snapshots[index + 1].tick - self.snapshots[index - 1].tick;
        (1..self.snapshots.len() - 1).min_by_key(gap)
    }

    /// Brings the next snapshot forward.
    pub(crate) fn keep_closely(&mut self) {
        let last = self.snapshots.last().map_or(0, |snapshot| snapshot.tick);
        self.due = self.due.min(last.saturating_add(DEBUGGING_GAP));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.snapshots.iter().map(|snapshot| snapshot.state.len()).sum()
    }

    pub(crate) fn first_tick(&self) -> Option<u64> {
        self.snapshots.first().map(|snapshot| snapshot.tick)
    }

    pub(crate) fn last_up_to(&self, tick: u64) -> Option<&Snapshot> {
        self.snapshots.iter().rfind(|snapshot| snapshot.tick <= tick)
    }

    pub(crate) fn forget_after(&mut self, tick: u64) {
        self.snapshots.retain(|snapshot| snapshot.tick <= tick);
        self.due = self.due.min(tick.saturating_add(SHORTEST_GAP));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn snapshot(tick: u64, size: usize) -> Snapshot {
        Snapshot { tick, state: vec![0; size].into(), held: Held::default(), files: SaveFolder::default() }
    }

    #[test]
    fn a_debugger_brings_the_next_snapshot_of_a_large_state_forward() {
        let mut history = History::default();
        history.add(snapshot(1000, 1 << 20));
        assert_eq!(history.due, 1000 + LONGEST_GAP);
        history.keep_closely();
        assert_eq!(history.due, 1000 + DEBUGGING_GAP);
    }

    #[test]
    fn a_large_state_keeps_a_minute_within_the_bound() {
        for size in [100, 1 << 20, 16 << 20] {
            let mut history = History::default();
            while history.due < 10 * MINUTE {
                let tick = history.due;
                history.add(snapshot(tick, size));
                let reach = tick - history.first_tick().unwrap();
                assert!(history.bytes() <= MOST_BYTES, "{size} at {tick}");
                assert!((MINUTE.min(tick)..REACH + LONGEST_GAP).contains(&reach), "{size} at {tick}");
            }
        }
    }
}
