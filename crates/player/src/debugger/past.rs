//! A second copy of the game, which replays any tick that the real one can still be rewound to.

use greenroom_core::debugging::{Debuggee, Probe};
use greenroom_core::{Engine, Error, FirstFile, Output, Picture, Redraw, Result, SaveFolder};
use greenroom_files::Game;

use crate::player::run_engine;
use crate::{Action, Player};

/// How far before a sought tick a snapshot is left, so that the next steps back are quick.
const FOOTHOLDS: [u64; 3] = [1, 9, 73];
const MOST_FOOTHOLDS: usize = 12;
const WIDEST_SEARCH: u64 = 4096;

pub(super) struct Past {
    engine: Box<dyn Engine>,
    /// The tick whose end the engine stands at, if it is known to.
    at: Option<u64>,
    footholds: Vec<(u64, Vec<u8>, SaveFolder)>,
}

impl Past {
    pub(super) fn open(game: &Game, live: &Player) -> Result<Self> {
        let options = greenroom_core::Options { start: None, ..live.recording().options() };
        Ok(Self { engine: (live.engine().open)(game, options)?, at: None, footholds: Vec::new() })
    }

    /// For when the real game has moved.
    pub(super) fn forget(&mut self) {
        (self.at, self.footholds) = (None, Vec::new());
    }

    pub(super) fn debuggee(&mut self) -> Result<&mut dyn Debuggee> {
        self.engine.debuggee().ok_or_else(|| Error::unsupported("this engine has no scripts"))
    }

    /// For a look that may change the state.
    pub(super) fn spend(&mut self, live: &Player, tick: u64) -> Result<&mut dyn Debuggee> {
        if tick == live.tick() {
            self.restore(live, &live.engine.snapshot()?, live.files())?;
        } else {
            self.go_to(live, tick)?;
        }
        self.at = None;
        self.debuggee()
    }

    pub(super) fn picture(&mut self) -> Picture {
        self.engine.draw(Redraw::Full, &mut Output::default()).clone()
    }

    fn restore(&mut self, live: &Player, state: &[u8], files: SaveFolder) -> Result<()> {
        self.at = None;
        self.engine.restore_moved(state, FirstFile::At(live.engine.first_file().unwrap_or_default()))?;
        self.engine.set_save_folder(files);
        Ok(())
    }

    /// To the end of `tick`.
    pub(super) fn go_to(&mut self, live: &Player, tick: u64) -> Result<()> {
        let kept = live.history.as_ref().and_then(|history| history.last_up_to(tick));
        let kept = kept.ok_or_else(|| Error::invalid("that is further back than the game can be rewound"))?;
        // The real game's own snapshot counts first, since a console line may lie just before it.
        let is_nearer = |at: &u64| (kept.tick + 1..=tick).contains(at);
        let foothold = self.footholds.iter().filter(|(at, ..)| is_nearer(at)).max_by_key(|(at, ..)| *at);
        let from = match (self.at.filter(is_nearer), foothold) {
            (Some(at), foothold) if foothold.is_none_or(|(other, ..)| *other <= at) => at,
            (_, Some((at, state, files))) => {
                let (at, state, files) = (*at, state.clone(), files.clone());
                self.restore(live, &state, files).map(|()| at)?
            }
            (_, None) => self.restore(live, &kept.state, kept.files.clone()).map(|()| kept.tick)?,
        };
        for next in from + 1..=tick {
            self.step(live, next, None);
            if FOOTHOLDS.contains(&(tick - next)) || next == tick && tick > from + 1 {
                let files = self.engine.save_folder().cloned().unwrap_or_default();
                self.footholds.drain(..self.footholds.len().saturating_sub(MOST_FOOTHOLDS));
                self.footholds.push((next, self.engine.snapshot()?, files));
            }
        }
        self.at = Some(tick);
        Ok(())
    }

    fn step(&mut self, live: &Player, tick: u64, mut probe: Option<Box<Probe>>) -> Option<Box<Probe>> {
        let (mut input, output) = (Vec::new(), &mut Output::default());
        for action in live.recording().at(tick) {
            match action {
                Action::Input(one) => input.push(one),
                Action::Eval(code) => _ = self.engine.eval(&code, output),
            }
        }
        run_engine(&mut *self.engine, &input, output, &mut probe);
        self.at = Some(tick);
        probe
    }

    /// Runs `tick` again.
    pub(super) fn replay(&mut self, live: &Player, tick: u64, probe: Option<Probe>) -> Result<Probe> {
        self.go_to(live, tick.saturating_sub(1))?;
        Ok(self.step(live, tick, probe.map(Box::new)).map(|probe| *probe).unwrap_or_default())
    }

    /// The latest tick up to `last` of which `find` gives something. It looks ever further back.
    pub(super) fn latest<T>(
        &mut self,
        live: &Player,
        mut last: u64,
        mut find: impl FnMut(&mut Self, u64) -> Result<Option<T>>,
    ) -> Result<Option<(u64, T)>> {
        let (reach, mut width, mut found) = (live.tick() - live.rewind_reach(), 1, None);
        while last > reach && found.is_none() {
            let before = last.saturating_sub(width).max(reach);
            for tick in before + 1..=last {
                found = find(self, tick)?.map(|it| (tick, it)).or(found);
            }
            (last, width) = (before, (width * 8).min(WIDEST_SEARCH));
        }
        Ok(found)
    }
}
