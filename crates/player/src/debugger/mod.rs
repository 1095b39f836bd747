//! A debugger that also runs backwards. The real game only ever runs whole ticks, forwards, so debugging cannot
//! change it. Whatever is looked at is replayed in a second copy.

mod past;

use std::collections::BTreeSet;

pub use greenroom_core::debugging::{Call, Capture, Exhibit, Line, Variable, Watched};
use greenroom_core::debugging::{Change, Pass, Probe};
use greenroom_core::{Picture, Result};
use greenroom_files::Game;

use self::past::Past;
use crate::Player;
use crate::rewind::History;

/// Which line to stop at next, unless a breakpoint comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Into,
    Over,
    Out,
    /// None but a breakpoint.
    Continue,
}

/// Just before a line runs.
pub struct Stop {
    pub tick: u64,
    pub line: Line,
    /// Why it stopped here, if that was not by a step.
    pub reason: Option<String>,
    pub capture: Capture,
    /// As the tick ends.
    pub picture: Picture,
    /// Among the tick's passes.
    index: usize,
    depth: usize,
}

pub struct Debugger {
    pub breakpoints: BTreeSet<Line>,
    pub stops_on_errors: bool,
    past: Past,
    /// Of a step that goes on in the real game: the deepest call that it may end in.
    deepest: usize,
    stop: Option<Stop>,
}

/// What a search for a line accepts.
struct Goal<'a> {
    breakpoints: &'a BTreeSet<Line>,
    stops_on_errors: bool,
    deepest: usize,
}

impl Goal<'_> {
    fn is_met_by(&self, pass: &Pass) -> bool {
        pass.begins && (pass.depth <= self.deepest || self.breakpoints.contains(&pass.line))
            || self.stops_on_errors && pass.failure.is_some()
    }
}

impl Debugger {
    /// Fails for an engine that has no scripts.
    pub fn new(game: &Game, player: &mut Player) -> Result<Self> {
        player.keep_rewind();
        let mut past = Past::open(game, player)?;
        past.debuggee()?;
        Ok(Self { breakpoints: BTreeSet::new(), stops_on_errors: false, past, deepest: 0, stop: None })
    }

    /// While there is one, the host steps the game no further.
    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    /// For when the game has been rewound or loaded, or is to go on whatever lies ahead.
    pub fn forget(&mut self) {
        self.past.forget();
        (self.stop, self.deepest) = (None, 0);
    }

    /// Call before each step of the game. With nothing to stop at, the game runs at its full speed.
    pub fn arm(&self, player: &mut Player) {
        let is_wanted = self.deepest > 0 || self.stops_on_errors || !self.breakpoints.is_empty();
        player.probe = is_wanted.then(Box::default);
        player.history.iter_mut().for_each(History::keep_closely);
    }

    /// Call after each step of the game. Says whether it has stopped.
    pub fn check(&mut self, player: &mut Player) -> Result<bool> {
        self.past.forget();
        self.stop = None;
        let goal = self.goal(self.deepest);
        let found =
            player.probe.take().and_then(|probe| probe.passes.iter().position(|pass| goal.is_met_by(pass)));
        found.map_or(Ok(false), |index| self.stop_at(player, player.tick(), index).map(|()| true))
    }

    fn goal(&self, deepest: usize) -> Goal<'_> {
        Goal { breakpoints: &self.breakpoints, stops_on_errors: self.stops_on_errors, deepest }
    }

    /// The tick and the pass that the debugger stands before.
    fn place(&self, player: &Player) -> (u64, usize) {
        self.stop.as_ref().map_or((player.tick(), usize::MAX), |stop| (stop.tick, stop.index))
    }

    fn stop_at(&mut self, player: &Player, tick: u64, index: usize) -> Result<()> {
        let Probe { passes, capture, .. } = self.past.replay(player, tick, Some(Probe::capturing(index)))?;
        self.deepest = 0;
        self.stop = passes.into_iter().nth(index).map(|Pass { line, depth, failure, .. }| {
            let breakpoint = self.breakpoints.contains(&line).then(|| "A breakpoint".into());
            let reason = failure.map(|message| format!("This line fails: {message}")).or(breakpoint);
            Stop { tick, line, reason, capture, picture: self.past.picture(), index, depth }
        });
        Ok(())
    }

    /// If the line lies beyond what has been played, the stop ends, and the host plays on until [`Self::check`].
    pub fn step(&mut self, player: &Player, step: Step) -> Result<()> {
        let ((first, index), depth) =
            (self.place(player), self.stop.as_ref().map_or(usize::MAX, |stop| stop.depth));
        let deepest = match step {
            Step::Into => usize::MAX,
            Step::Over => depth,
            Step::Out => (depth - 1).max(1),
            Step::Continue => 0,
        };
        // Out of an event's handler there is no caller, so the step ends in the next event.
        let mut handler =
            self.stop.as_ref().filter(|_| step == Step::Out && depth == 1).map(|stop| stop.line.clone());
        for tick in (first..=player.tick()).filter(|_| index != usize::MAX) {
            let passes = self.past.replay(player, tick, Some(Probe::default()))?.passes;
            let ahead = passes.iter().enumerate().skip(if tick == first { index + 1 } else { 0 });
            let mut ahead = ahead.filter(|(_, pass)| {
                handler.take_if(|line| pass.depth == 1 && (pass.line.script != line.script || tick > first));
                self.goal(if handler.is_some() { 0 } else { deepest }).is_met_by(pass)
            });
            if let Some((index, _)) = ahead.next() {
                return self.stop_at(player, tick, index);
            }
        }
        (self.stop, self.deepest) = (None, deepest);
        Ok(())
    }

    /// To the line that ran before, in whatever call. False if none did, as far back as the game can be rewound.
    pub fn step_back(&mut self, player: &Player) -> Result<bool> {
        self.go_back(player, usize::MAX)
    }

    /// To the last breakpoint that was passed.
    pub fn run_back(&mut self, player: &Player) -> Result<bool> {
        self.go_back(player, 0)
    }

    fn go_back(&mut self, player: &Player, deepest: usize) -> Result<bool> {
        let (last, index) = self.place(player);
        let goal = Goal { breakpoints: &self.breakpoints, stops_on_errors: self.stops_on_errors, deepest };
        let found = self.past.latest(player, last, |past, tick| {
            let mut passes = past.replay(player, tick, Some(Probe::default()))?.passes;
            passes.truncate(if tick == last { index } else { usize::MAX });
            Ok(passes.iter().rposition(|pass| goal.is_met_by(pass)))
        })?;
        found.map_or(Ok(false), |(tick, index)| self.stop_at(player, tick, index).map(|()| true))
    }

    /// Goes back to the line that last changed `watched`, if a line did, and says what it found.
    /// In earlier ticks than the present one, a change that was undone within its tick is not seen.
    pub fn find_change(&mut self, player: &Player, name: &str, watched: &Watched) -> Result<String> {
        let ((last, index), is_local) = (self.place(player), matches!(watched, Watched::Local { .. }));
        let changes = |past: &mut Past, tick: u64| {
            past.go_to(player, tick.saturating_sub(1))?;
            let before = past.debuggee()?.read(watched);
            if tick < last {
                past.replay(player, tick, None)?;
                if past.debuggee()?.read(watched) == before {
                    return Ok(None);
                }
            }
            let changes = past.replay(player, tick, Some(Probe::watching(watched.clone(), before)))?.changes;
            Ok(changes.into_iter().rfind(|change| tick < last || change.seen_at <= index))
        };
        let found = match is_local {
            true => changes(&mut self.past, last)?.map(|change| (last, change)),
            false => self.past.latest(player, last, changes)?,
        };
        let Some((tick, Change { by, from, to, .. })) = found else {
            return Ok(format!("Nothing has changed {name}, as far back as the game can be rewound."));
        };
        let [from, to] = [from, to].map(|value| value.unwrap_or_else(|| "nothing".into()));
        let change = format!("{name} from {from:.80} to {to:.80}");
        let Some(index) = by else {
            return Ok(format!("No script, but the engine changed {change} in tick {tick}."));
        };
        self.stop_at(player, tick, index)?;
        let reason = format!("This line changes {change}");
        self.stop.iter_mut().for_each(|stop| stop.reason = Some(reason.clone()));
        Ok(reason)
    }

    pub fn scripts(&mut self, player: &Player) -> Result<Vec<String>> {
        Ok(self.past.spend(player, self.place(player).0)?.scripts())
    }

    pub fn source(&mut self, player: &Player, script: &str) -> Result<Option<String>> {
        if let Some(text) = self.past.debuggee()?.source(script) {
            return Ok(Some(text));
        }
        Ok(self.past.spend(player, self.place(player).0)?.source(script))
    }

    pub fn members(&mut self, player: &Player) -> Result<Vec<String>> {
        Ok(self.past.spend(player, self.place(player).0)?.members())
    }

    /// By its place in [`Self::members`].
    pub fn member(&mut self, player: &Player, index: usize) -> Result<Option<Exhibit>> {
        Ok(self.past.spend(player, self.place(player).0)?.member(index))
    }

    pub fn sprite_at(&mut self, player: &Player, pixel: [i32; 2]) -> Result<Option<Exhibit>> {
        Ok(self.past.spend(player, self.place(player).0)?.sprite_at(pixel))
    }
}
