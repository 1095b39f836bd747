//! The names of saves, and which automatic ones are let go.

use std::cmp::Reverse;

use greenroom_core::{Result, TICKS_PER_SECOND};

use crate::save::{Run, Save};

const NUMBERED: u8 = 6;
/// Of the ends of runs, this many of the newest are kept, and this many of the longest besides.
const NEWEST_ENDS: usize = 5;
const LONGEST_ENDS: usize = 12;
/// A shorter run is kept only while it is among the newest.
const GLANCE: u64 = 5 * TICKS_PER_SECOND as u64;
const PASSED: usize = 3;

const END_PREFIX: &str = "auto-";
const PASSED_PREFIX: &str = "earlier-";

/// Where one save is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    Quick,
    Numbered(u8),
    /// The automatic save that a run of play has reached. Each run has its own.
    End(String),
    /// An automatic save that play has since gone on from.
    Passed(String),
}

impl Slot {
    /// Those that the player saves into.
    pub fn manual() -> impl Iterator<Item = Self> {
        [Self::Quick].into_iter().chain((1..=NUMBERED).map(Self::Numbered))
    }

    pub fn named(name: &str) -> Option<Self> {
        let automatic =
            |prefix, kind: fn(String) -> Self| name.strip_prefix(prefix).map(|id| kind(id.into()));
        let manual = Self::manual().find(|slot| slot.name() == name);
        manual.or_else(|| automatic(END_PREFIX, Self::End)).or_else(|| automatic(PASSED_PREFIX, Self::Passed))
    }

    /// In the storage.
    pub fn name(&self) -> String {
        match self {
            Self::Quick => "quick".into(),
            Self::Numbered(number) => format!("slot-{number}"),
            Self::End(id) => format!("{END_PREFIX}{id}"),
            Self::Passed(id) => format!("{PASSED_PREFIX}{id}"),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Quick => "Quick save".into(),
            Self::Numbered(number) => format!("Slot {number}"),
            Self::End(_) => "Automatic save".into(),
            Self::Passed(_) => "Earlier save".into(),
        }
    }

    pub fn is_automatic(&self) -> bool {
        matches!(self, Self::End(_) | Self::Passed(_))
    }
}

/// A slot that is in use.
#[derive(Clone, Debug)]
pub struct Card {
    pub slot: Slot,
    /// When it was written, in milliseconds since 1970.
    pub time: u64,
    /// How much has been played, or why it cannot be loaded.
    pub tick: Result<u64>,
    pub(super) run: Option<Run>,
    pub(super) parameters: Vec<(String, String)>,
}

impl Card {
    pub(super) fn new(slot: Slot, time: u64, bytes: Result<Vec<u8>>) -> Self {
        match bytes.and_then(|bytes| Save::read(&bytes)) {
            Ok(Save { body, .. }) => {
                Self { slot, time, tick: Ok(body.tick), run: body.run, parameters: body.parameters }
            }
            Err(error) => Self { slot, time, tick: Err(error), run: None, parameters: Vec::new() },
        }
    }

    /// Continue takes the highest: where the player last did something, not a window that was left running.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let played_at = self.run.as_ref().map_or(self.time, |run| run.played_at);
        (played_at, matches!(self.slot, Slot::End(_)), self.time)
    }

    /// The play that no manual save holds.
    fn length(&self) -> u64 {
        let first = self.run.as_ref().map_or(0, |run| run.first_tick);
        self.tick.as_ref().map_or(0, |tick| tick.saturating_sub(first))
    }
}

/// Of `cards`, newest first. One that cannot be read may be a newer release's, and stays.
pub(super) fn surplus(cards: &[Card]) -> impl Iterator<Item = &Card> {
    let readable = || cards.iter().filter(|card| card.tick.is_ok());
    let mut ends: Vec<_> =
        readable().filter(|card| matches!(card.slot, Slot::End(_))).skip(NEWEST_ENDS).collect();
    ends.sort_by_key(|card| Reverse(card.length()));
    let kept = ends.iter().take(LONGEST_ENDS).take_while(|card| card.length() >= GLANCE).count();
    ends.into_iter()
        .skip(kept)
        .chain(readable().filter(|card| matches!(card.slot, Slot::Passed(_))).skip(PASSED))
}
