use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use greenroom_core::{Context, Ending, Error, Options, Output, Problem, Redraw, Result};
use greenroom_files::Game;

use super::folder_sink::safe_name;
use super::save_dir::SaveDir;
use super::video::Video;
use super::wav_file::WavFile;
use super::whole_file::{WholeFile, sweep};
use super::{AtPath, Inputs, read, spare_if_different, write_png, write_whole};
use crate::keeping::{Keeper, Sitting, Storage};
use crate::{Action, InputFile, Player, detect};

/// How a [`Session`] starts and what it writes. The fields are the options of `greenroom run`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// Where the game and its mods came from.
    pub inputs: Inputs,
    /// This, `seed` and `parameters` win over those of the input file.
    pub start: Option<String>,
    pub seed: Option<u64>,
    pub parameters: Vec<(String, String)>,
    /// The tick to stop at.
    pub ticks: Option<u64>,
    /// Console lines to run after the last tick.
    pub evals: Vec<String>,
    /// How to draw every tick; `None` draws only the pictures that a file needs.
    pub redraw: Option<Redraw>,
    pub input: Option<PathBuf>,
    pub load: Option<PathBuf>,
    pub save_dir: Option<PathBuf>,
    pub shots: Option<PathBuf>,
    pub png: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub save: Option<PathBuf>,
    pub trace: Option<PathBuf>,
    pub video: Option<PathBuf>,
    pub wav: Option<PathBuf>,
}

impl Setup {
    /// Refuses at the start what would fail or do harm at the end.
    fn vet_outputs(&self) -> Result<()> {
        let outputs =
            [&self.png, &self.record, &self.report, &self.save, &self.trace, &self.video, &self.wav];
        let mut files = Vec::new();
        for path in outputs.into_iter().flatten().filter(|path| !path.starts_with("/dev")) {
            self.inputs.spare_neighbours(path)?;
            WholeFile::create(path)?;
            let folder =
                std::path::absolute(path).at_path(path)?.with_file_name("").canonicalize().at_path(path)?;
            sweep(&folder);
            let whole = path.canonicalize().unwrap_or(folder.join(path.file_name().unwrap_or_default()));
            if files.contains(&whole) {
                return Err(Error::invalid("named for two outputs")).at_path(path);
            }
            files.push(whole);
        }
        Ok(())
    }

    /// A save brings its own seed, start and parameters.
    fn overruled(&self, saved: &Options) -> impl Iterator<Item = Problem> {
        let differing = [
            ("--seed", self.seed.is_some_and(|seed| seed != saved.seed)),
            ("--start", self.start.is_some() && self.start != saved.start),
            ("--param", self.parameters.iter().any(|given| !saved.parameters.contains(given))),
        ];
        let ignored = differing.into_iter().filter(|(_, differs)| *differs);
        ignored
            .map(|(option, _)| Problem::Asset(format!("{option} is ignored, since play goes on from a save")))
    }
}

/// A [`Player`] and its files. Dropped without [`Session::finish`], it leaves no half-written one.
pub struct Session {
    sitting: Sitting,
    setup: Setup,
    /// Where each picture that the game has taken went.
    shots: BTreeMap<String, PathBuf>,
    /// The first failure to keep a file of the game's.
    unkept: Option<Error>,
    listener: fn(&Output),
    save_dir: Option<SaveDir>,
    trace: Option<WholeFile>,
    video: Option<Video>,
    wav: Option<WavFile>,
}

impl Session {
    /// `listener` hears what the game prints and each new problem.
    pub fn open(game: &Game, setup: Setup, listener: fn(&Output)) -> Result<Self> {
        Self::open_kept(game, setup, listener, None)
    }

    /// Keeps saves in `storage`, and the game's own files too unless [`Setup::save_dir`] is given.
    #[doc(hidden)]
    pub fn open_kept(
        game: &Game,
        mut setup: Setup,
        listener: fn(&Output),
        storage: Option<Box<dyn Storage>>,
    ) -> Result<Self> {
        setup.input.iter().chain(&setup.load).for_each(|path| setup.inputs.add_script(path));
        let input = setup.input.as_deref().map(|path| InputFile::parse(&read(path)?).at_path(path));
        let input = input.transpose()?.unwrap_or_default();
        let (save_dir, save_folder) = setup.save_dir.as_deref().map(SaveDir::open).transpose()?.unzip();
        let mut options = input.options();
        options.start = setup.start.clone().or(options.start);
        options.seed = setup.seed.unwrap_or(options.seed);
        options.parameters.retain(|(name, _)| setup.parameters.iter().all(|(given, _)| given != name));
        options.parameters.extend(setup.parameters.clone());
        let keeper =
            storage.map(|storage| Keeper::keys(game).map(|keys| Keeper::open(storage, &keys, &options)));
        let mut keeper = keeper.transpose()?;
        let kept = keeper.as_mut().filter(|_| save_dir.is_none()).map(Keeper::keep_files).transpose()?;
        // An input file replays as it was recorded, so the player's files wait until it ends.
        options.save_folder = save_folder.or(kept.filter(|_| setup.input.is_none())).unwrap_or_default();
        let player = match &setup.load {
            // A fault of the game's is not to be laid on the save.
            Some(path) => {
                detect(game).and_then(|_| Player::resume(game, &read(path)?, options).at_path(path))?
            }
            None => Player::open_for(game, &input, options)?,
        };
        setup.vet_outputs()?;
        let mut warnings = Output::default();
        warnings.problems.extend(setup.overruled(&player.recording().options()));
        listener(&warnings);
        let mut trace = setup.trace.as_deref().map(WholeFile::create).transpose()?;
        trace.iter_mut().try_for_each(|trace| trace.append((player.trace_header() + "\n").as_bytes()))?;
        let video = setup.video.as_deref().map(Video::create).transpose()?;
        let wav = setup.wav.as_deref().map(WavFile::create).transpose()?;
        let sitting = Sitting::new(game.clone(), player, input, keeper);
        Ok(Self {
            sitting,
            setup,
            shots: BTreeMap::new(),
            unkept: None,
            listener,
            save_dir,
            trace,
            video,
            wav,
        })
    }

    #[doc(hidden)]
    pub fn sitting(&mut self) -> &mut Sitting {
        &mut self.sitting
    }

    /// A failure to keep a file in [`Setup::save_dir`], which [`Self::finish`] gives too.
    pub fn unkept(&self) -> Option<&Error> {
        self.unkept.as_ref()
    }

    /// The running game.
    pub fn player(&mut self) -> &mut Player {
        self.sitting.player()
    }

    /// What the session was opened with.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The input that is being replayed; empty if there is none.
    pub fn input(&self) -> &InputFile {
        self.sitting.script()
    }

    /// Whether the game has ended or reached [`Setup::ticks`].
    pub fn is_over(&self) -> bool {
        let player = self.sitting.playing();
        player.ending().is_some() || self.setup.ticks.is_some_and(|last| player.tick() >= last)
    }

    /// Goes to a save, and drops the input that was being replayed. On an error nothing has changed.
    pub fn load(&mut self, game: &Game, save: &[u8]) -> Result<()> {
        self.sitting.set_game(game.clone());
        self.sitting.import(save)
    }

    /// Runs one tick and gives its output. `live` actions count once the input file has ended.
    pub fn step(&mut self, live: Vec<Action>) -> Result<Output> {
        self.sitting.step(live);
        let player = self.sitting.player();
        let redraw = self.setup.redraw.unwrap_or_default();
        if let Some(trace) = &mut self.trace {
            trace.append((player.trace_line(redraw) + "\n").as_bytes())?;
        }
        if let Some(video) = &mut self.video {
            video.add(player.draw(redraw))?;
        } else if self.setup.redraw.is_some() && self.trace.is_none() {
            player.draw(redraw);
        }
        let output = self.deliver()?;
        self.wav.iter_mut().try_for_each(|wav| wav.add(&output.sound))?;
        Ok(output)
    }

    fn deliver(&mut self) -> Result<Output> {
        let mut output = self.sitting.take_output();
        for change in &output.file_changes {
            // The game keeps its own copy, so play can go on.
            if let Some(Err(error)) = self.save_dir.as_mut().map(|dir| dir.mirror(change, &self.setup.inputs))
            {
                output.problems.push(Problem::Asset(format!("the game's file was not kept: {error}")));
                self.unkept.get_or_insert(error);
            }
        }
        (self.listener)(&output);
        if let Some(folder) = &self.setup.shots {
            for shot in &output.shots {
                let name = shot.name.rsplit(['/', '\\', ':']).next().unwrap_or_default();
                let png = greenroom_gfx::png::encode(&shot.picture).at_path(folder)?;
                let path = self.shots.entry(name.into()).or_insert_with(|| {
                    let endings =
                        [String::new()].into_iter().chain((2u32..).map(|number| format!("-{number}")));
                    let mut paths =
                        endings.map(|ending| folder.join(safe_name(&format!("{name:.150}{ending}.png"))));
                    paths.find(|path| spare_if_different(path, &png).is_ok()).unwrap_or_default()
                });
                self.setup.inputs.spare(path)?;
                write_whole(path, &png)?;
            }
        }
        Ok(output)
    }

    fn run_evals(&mut self) -> Result<()> {
        for code in std::mem::take(&mut self.setup.evals) {
            let value = self.player().eval(&code);
            self.deliver()?;
            if let Some(value) = value.in_file("--eval")? {
                let mut output = Output::default();
                output.print_line(&value);
                (self.listener)(&output);
            }
        }
        Ok(())
    }

    /// Runs the last console lines and writes every file, even if one fails. Gives the first error,
    /// counting one that ended the game.
    pub fn finish(mut self) -> Result<()> {
        let mut results = vec![self.run_evals(), self.sitting.keep_now()];
        let (setup, player) = (&self.setup, self.sitting.player());
        let redraw = setup.redraw.unwrap_or_default();
        let mut write = |path: &Option<PathBuf>, write: &mut dyn FnMut(&Path) -> Result<()>| {
            results.extend(path.as_deref().map(write));
        };
        write(&setup.png, &mut |path| write_png(path, player.draw(redraw)));
        write(&setup.save, &mut |path| write_whole(path, &player.save().at_path(path)?));
        write(&setup.record, &mut |path| {
            let input =
                if player.origins.is_empty() { player.recording().clone() } else { player.replay()? };
            write_whole(path, input.to_string().as_bytes())
        });
        write(&setup.report, &mut |path| write_whole(path, format!("{:#}\n", player.report()).as_bytes()));
        results.extend(self.video.take().map(|mut video| {
            if video.is_empty() {
                video.add(player.draw(redraw))?;
            }
            video.finish()
        }));
        results.extend(self.trace.take().map(WholeFile::finish));
        results.extend(self.wav.take().map(WavFile::finish));
        results.push(self.deliver().map(drop));
        results.extend(self.unkept.take().map(Err));
        if let Some(Ending::Error(error)) = self.player().ending() {
            results.insert(0, Err(error.clone()));
        }
        results.into_iter().collect()
    }
}
