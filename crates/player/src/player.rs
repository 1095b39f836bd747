use greenroom_core::debugging::Probe;
use greenroom_core::{
    Attention, Control, Ending, Engine, Error, FirstFile, Identity, Input, Key, Options, Output, Overlay,
    Picture, Pointer, Problem, Redraw, Result, SaveFolder, Start, State, Timeline,
};
use greenroom_files::{Game, Tree};

use crate::diagnosis::Diagnosis;
use crate::former::Recognised;
use crate::journal::Journal;
use crate::rewind::{FINE_GAP, History, Snapshot};
use crate::save::{Body, Held, Run, Save};
use crate::{Action, EngineKind, InputFile};

/// A save that no replay leads to.
pub(crate) struct Origin {
    tick: u64,
    pub save: Vec<u8>,
    /// The player's files at that time that the save leaves out.
    pub files: SaveFolder,
}

/// A running game.
pub struct Player {
    pub(crate) game: Recognised,
    /// Asked only what it has left out.
    tree: Tree,
    pub(crate) engine: Box<dyn Engine>,
    tick: u64,
    ending: Option<Ending>,
    /// What has gathered since the host last took it.
    pub(crate) output: Output,
    pub(crate) journal: Journal,
    pub(crate) diagnosis: Diagnosis,
    /// A debugger's, for the next tick.
    pub(crate) probe: Option<Box<Probe>>,
    recording: InputFile,
    /// Oldest first. The recording goes on from the last.
    pub(crate) origins: Vec<Origin>,
    held: Held,
    pub(crate) history: Option<History>,
}

impl Player {
    /// Recognises a game and readies it for its first tick.
    pub fn open(game: &Game, options: Options) -> Result<Self> {
        let has_files = options.save_folder.names().next().is_some();
        let mut player = Self::start(game, Recognised::new(game)?, options)?;
        // A replay elsewhere has none of the game's own files, but a save holds them.
        if has_files {
            player.begin_recording_anew();
        }
        Ok(player)
    }

    /// Opens a game at a save. The seed, start and parameters are the save's, not those of `options`.
    /// The files of `options` are laid over those that the save holds.
    pub fn resume(game: &Game, save: &[u8], options: Options) -> Result<Self> {
        let Save { engine, fingerprint, .. } = Save::read(save)?;
        let (game, known) = Recognised::seek(game, &engine, fingerprint)?;
        let body = own_save(save, &known)?;
        let (start, parameters) = (body.start.clone(), body.parameters.clone());
        let options = Options { seed: body.seed, start, parameters, ..options };
        // The start may be a path that has since moved, and the state no longer needs it.
        let mut player = Self::start(&game, known.clone(), options.clone())
            .or_else(|error| Self::start(&game, known, Options { start: None, ..options }).or(Err(error)))?;
        player.go_to(&body, save)?;
        Ok(player)
    }

    fn start(game: &Game, known: Recognised, options: Options) -> Result<Self> {
        let recording = InputFile::recording(&options);
        let engine = (known.kind.open)(game, options)?;
        let (output, journal, diagnosis, held, history) = Default::default();
        Ok(Self {
            game: known,
            tree: game.tree.clone(),
            engine,
            tick: 0,
            ending: None,
            output,
            journal,
            diagnosis,
            probe: None,
            recording,
            origins: Vec::new(),
            held,
            history,
        })
    }

    /// The engine that plays the game.
    pub fn engine(&self) -> &'static EngineKind {
        self.game.kind
    }

    /// The game's title and fingerprint.
    pub fn identity(&self) -> &Identity {
        &self.game.identity
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Why the game has stopped, if it has. A stopped game takes no more steps.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// Runs the console lines among `actions`, applies the rest, and runs one tick.
    pub fn step(&mut self, actions: impl IntoIterator<Item = Action>) {
        self.output.sound.fill([0; 2]);
        if self.ending.is_some() {
            return;
        }
        if self.history.as_ref().is_some_and(|history| self.tick >= history.due) {
            self.keep_snapshot();
        }
        self.run_tick(actions);
        self.diagnosis.hear(self.tick, &mut self.output);
        match self.ending {
            None => self.diagnosis.watch(self.tick, &mut *self.engine, &mut self.output),
            Some(Ending::Quit) => self.diagnosis.note_quit(self.tick),
            Some(Ending::Error(_)) => {}
        }
    }

    fn run_tick(&mut self, actions: impl IntoIterator<Item = Action>) {
        self.tick = self.tick.saturating_add(1);
        let mut input = Vec::new();
        for action in actions {
            self.recording.record(self.tick, &action);
            match action {
                Action::Input(one) => {
                    self.held.hear(&one);
                    if matches!(one, Input::Press(_) | Input::Type(_)) {
                        self.diagnosis.note_input();
                    }
                    input.push(one);
                }
                Action::Eval(code) => match self.run_code(&code) {
                    Ok(value) => value.iter().for_each(|value| self.output.print_line(value)),
                    Err(error) => {
                        self.output.report(Problem::script(
                            format!("eval at tick {}", self.tick),
                            error.to_string(),
                        ));
                    }
                },
            }
        }
        self.recording.end_at(self.tick);
        if self.ending.is_none() {
            run_engine(&mut *self.engine, &input, &mut self.output, &mut self.probe);
            self.note_ending();
        }
    }

    /// Runs a console line now, unrecorded; [`Action::Eval`] is recorded. An expression gives its value.
    pub fn eval(&mut self, code: &str) -> Result<Option<String>> {
        // No replay passes through this line, so rewinding needs a snapshot from after it.
        self.history.iter_mut().for_each(|history| history.due = 0);
        self.run_code(code)
    }

    fn run_code(&mut self, code: &str) -> Result<Option<String>> {
        let value = self.engine.eval(code, &mut self.output);
        self.note_ending();
        value
    }

    fn note_ending(&mut self) {
        self.ending = self.ending.take().or_else(|| self.output.ending.clone());
    }

    /// The picture as of the last tick. Whether it is asked for changes nothing in the game.
    pub fn draw(&mut self, redraw: Redraw) -> &Picture {
        self.engine.draw(redraw, &mut self.output)
    }

    /// The last tick's sound, and all else since the last call. Each problem comes only once.
    pub fn take_output(&mut self) -> Output {
        let mut output = std::mem::take(&mut self.output);
        self.tree.take_omissions().into_iter().for_each(|error| output.report(error));
        self.diagnosis.hear(self.tick, &mut output);
        self.journal.enter(&mut output);
        output
    }

    /// The game's state, named as the game names it.
    pub fn state(&self) -> State {
        self.engine.state()
    }

    /// How to show the pointer over the picture.
    pub fn pointer(&mut self) -> Pointer {
        self.engine.pointer()
    }

    /// Width over height of the shown picture, if its pixels are not square.
    pub fn aspect(&self) -> Option<f32> {
        self.engine.aspect()
    }

    /// What the keys do.
    pub fn controls(&self) -> &'static [Control] {
        self.engine.controls()
    }

    /// The keys that the game's own scripts look for, as far as that can be told.
    pub fn sought_keys(&self) -> Vec<Key> {
        self.engine.keys()
    }

    #[doc(hidden)]
    pub fn attention(&mut self) -> Attention {
        self.engine.attention(&mut self.output)
    }

    /// The places where this game can begin, if it has several.
    pub fn starts(&mut self) -> Vec<Start> {
        self.engine.starts()
    }

    /// The engine's shapes and labels for the last picture, empty overlays too.
    pub fn overlays(&mut self) -> Vec<Overlay> {
        self.engine.overlays()
    }

    /// Director's score, or the like.
    pub fn timeline(&mut self) -> Option<Timeline> {
        self.engine.timeline()
    }

    /// Releases whatever the game believes to be held. Give these to the first step after a rewind or a restore.
    pub fn let_go(&self) -> Vec<Action> {
        self.held.releases().map(Action::Input).collect()
    }

    /// From now on keeps what [`Player::rewind`] needs: up to five minutes, and at least one, in 48 MB.
    pub fn keep_rewind(&mut self) {
        self.history.get_or_insert_default();
    }

    /// How many ticks [`Player::rewind`] can go back.
    pub fn rewind_reach(&self) -> u64 {
        self.history.as_ref().and_then(History::first_tick).map_or(0, |first| self.tick - first)
    }

    /// The size of the snapshots that are kept for rewinding.
    pub fn rewind_bytes(&self) -> usize {
        self.history.as_ref().map_or(0, History::bytes)
    }

    /// Goes back by `ticks`, or as far as it can, and says how far that was. The recording is cut short.
    /// The files that the game wrote stay as they are.
    pub fn rewind(&mut self, ticks: u64) -> Result<u64> {
        let ticks = ticks.min(self.rewind_reach());
        let target = self.tick - ticks;
        let Some(history) = self.history.as_mut().filter(|_| ticks > 0) else { return Ok(0) };
        let Some(snapshot) = history.last_up_to(target) else { return Ok(0) };
        let files = self.engine.save_folder().cloned();
        self.engine.restore(&snapshot.state)?;
        self.engine.set_save_folder(snapshot.files.clone());
        (self.tick, self.held, self.ending) = (snapshot.tick, snapshot.held.clone(), None);
        history.forget_after(target);
        let script: Vec<Vec<_>> =
            (self.tick..target).map(|tick| self.recording.at(tick + 1).collect()).collect();
        self.recording.end_at(self.tick);
        // The host has had the output of these ticks already.
        let waiting = std::mem::take(&mut self.output);
        for actions in script {
            self.run_tick(actions);
            self.output = Output::default();
            if self.tick.is_multiple_of(FINE_GAP) {
                self.keep_snapshot();
            }
        }
        self.output = waiting;
        self.diagnosis.jump_to(target);
        self.output.ending = None;
        self.output.sound.fill([0; 2]);
        self.origins.retain(|origin| origin.tick <= target);
        if files.is_some_and(|files| self.keep_files(files)) {
            self.keep_snapshot();
            self.begin_recording_anew();
        }
        Ok(ticks)
    }

    /// The files that the game wrote are the player's, and do not go back with it. Says whether they differed.
    fn keep_files(&mut self, files: SaveFolder) -> bool {
        let differ = self.engine.save_folder() != Some(&files);
        if differ {
            self.engine.set_save_folder(files);
        }
        differ
    }

    /// Gives the game files that were written elsewhere.
    pub(crate) fn lay_files(&mut self, top: &SaveFolder) {
        if self.engine.save_folder().is_some() && self.keep_files(self.files().overlaid(top)) {
            self.keep_snapshot();
            self.begin_recording_anew();
        }
    }

    pub(crate) fn files(&self) -> SaveFolder {
        self.engine.save_folder().cloned().unwrap_or_default()
    }

    fn begin_recording_anew(&mut self) {
        let reach = self.tick - self.rewind_reach();
        let needed = self.origins.iter().rposition(|origin| origin.tick <= reach);
        self.origins.drain(..needed.unwrap_or(0));
        self.origins.pop_if(|origin| origin.tick == self.tick);
        match self.save() {
            Ok(save) => self.origins.push(Origin { tick: self.tick, save, files: self.files().unread() }),
            Err(error) => self.output.report(error.within("recording")),
        }
    }

    fn keep_snapshot(&mut self) {
        let files = self.files();
        let Some(history) = &mut self.history else { return };
        match self.engine.snapshot() {
            Ok(state) => {
                history.add(Snapshot { tick: self.tick, state: state.into(), held: self.held.clone(), files })
            }
            Err(error) => {
                history.due = self.tick.saturating_add(FINE_GAP);
                self.output.report(error.within("rewinding"));
            }
        }
    }

    /// Every action so far. Going back to an earlier save cuts it short.
    pub fn recording(&self) -> &InputFile {
        &self.recording
    }

    /// A save file's bytes.
    pub fn save(&self) -> Result<Vec<u8>> {
        self.save_in(None)
    }

    pub(crate) fn save_in(&self, run: Option<Run>) -> Result<Vec<u8>> {
        let Options { seed, start, parameters, .. } = self.recording.options();
        let (title, quit) = (self.identity().title.clone(), self.ending == Some(Ending::Quit));
        let body = Body {
            title,
            tick: self.tick,
            seed,
            start,
            parameters,
            quit,
            held: self.held.clone(),
            first_file: self.engine.first_file().map(String::from),
            run,
            files_read: SaveFolder::default(),
            state: self.engine.snapshot()?.into(),
        };
        Save { engine: self.engine().name().into(), fingerprint: self.identity().fingerprint, body }.write()
    }

    /// Goes to a save of this game, which rewinding cannot pass. On an error nothing has changed.
    /// The files that the game has written since stay as they are.
    pub fn restore(&mut self, save: &[u8]) -> Result<()> {
        self.go_to(&own_save(save, &self.game)?, save)
    }

    fn go_to(&mut self, body: &Body, save: &[u8]) -> Result<()> {
        let files = self.files();
        let first = body.first_file.as_deref().map_or(FirstFile::Titled(&body.title), FirstFile::At);
        self.engine.restore_moved(&body.state, first)?;
        self.engine.set_save_folder(body.files_read.overlaid(&self.files()));
        self.tick = body.tick;
        self.diagnosis.jump_to(body.tick);
        self.diagnosis.note_input();
        self.ending = body.quit.then_some(Ending::Quit);
        self.output.ending = None;
        self.origins = vec![Origin { tick: body.tick, save: save.into(), files: body.files_read.clone() }];
        self.held = body.held.clone();
        self.history.iter_mut().for_each(|history| *history = History::default());
        self.recording.end_at(body.tick);
        let files = self.engine.save_folder().map(|saved| saved.overlaid(&files));
        if files.is_some_and(|files| self.keep_files(files)) {
            self.begin_recording_anew();
        }
        Ok(())
    }
}

/// One tick of an engine, under a probe if there is one.
pub(crate) fn run_engine(
    engine: &mut dyn Engine,
    input: &[Input],
    output: &mut Output,
    probe: &mut Option<Box<Probe>>,
) {
    output.probe = probe.take();
    engine.step(input, output);
    *probe = output.probe.take();
    probe.iter_mut().for_each(|probe| probe.rest(|watched| engine.debuggee()?.read(watched)));
}

fn own_save(bytes: &[u8], game: &Recognised) -> Result<Body> {
    let Recognised { kind, identity, .. } = game;
    let Save { engine, fingerprint, body } = Save::read(bytes)?;
    if !game.answers_to(&engine, fingerprint) {
        return Err(Error::invalid(format!(
            "a save of another game: {} ({engine} {fingerprint:016x}), not {} ({} {:016x})",
            body.title,
            identity.title,
            kind.name(),
            identity.fingerprint
        )));
    }
    Ok(body)
}
