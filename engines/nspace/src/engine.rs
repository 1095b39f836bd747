//! A disc as an [`Engine`].

use std::collections::BTreeSet;

use greenroom_core::{
    Context, Control, Engine, Error, Identity, Input, Key, Options, Output, Overlay, Picture, Redraw, Result,
    Start, State, snapshot, stable_hash,
};
use greenroom_files::Game;
use greenroom_rules::{Progress, Rules};
use serde::{Deserialize, Serialize};

use crate::draw::{View, overlays};
use crate::fixed::{ONE, Vector};
use crate::format::{Disc, LevelNumber, Release};
use crate::speaker::{Note, Speaker};
use crate::tools::level_name;
use crate::world::{Level, Pad, World};

const JUMP: &[Key] = &[Key::Space];
const WALK: &[Key] = &[Key::Shift];
const GRAB: &[Key] = &[Key::E];
const ACT: &[Key] = &[Key::F, Key::Enter];
const CAMERA: &[Key] = &[Key::R];

pub fn detect(game: &Game) -> Option<Result<Identity>> {
    Disc::recognises(game).then(|| {
        let disc = Disc::open(game)?;
        let title = match disc.release {
            Release::RugratsUs => "Rugrats: Search for Reptar".into(),
            Release::HomeMade => disc.image.volume_name()?,
        };
        Ok(Identity { title, fingerprint: stable_hash(disc.executable.bytes()) })
    })
}

pub(crate) fn level_named(name: &str) -> Result<LevelNumber> {
    let number = name
        .trim()
        .to_ascii_lowercase()
        .trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ')
        .parse();
    number.map(LevelNumber).map_err(|_| {
        Error::missing(format!("no level is named {name:?}; levels go by number, and `info` lists them"))
    })
}

/// The keys and the stick, between two frames.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Controller {
    held: BTreeSet<Key>,
    /// Since the last frame, so that a tap shorter than one still counts.
    pressed: BTreeSet<Key>,
    stick: Vector,
}

impl Controller {
    fn apply(&mut self, input: &Input) {
        match *input {
            Input::Press(key) if self.held.insert(key) => self.pressed.extend([key]),
            Input::Release(key) => self.held.retain(|&other| other != key),
            Input::Stick { x, y } => {
                self.stick = Vector::new(x.clamp(-127, 127), 0, -y.clamp(-127, 127)).scaled(ONE.into(), 127)
            }
            _ => {}
        }
    }

    fn sample(&mut self) -> Pad {
        let pressed = std::mem::take(&mut self.pressed);
        let is_pressed = |keys: &[Key]| keys.iter().any(|key| pressed.contains(key));
        let is_held = |keys: &[Key]| is_pressed(keys) || keys.iter().any(|key| self.held.contains(key));
        let axis = |more: &[Key], less: &[Key]| ONE * (i32::from(is_held(more)) - i32::from(is_held(less)));
        let keys = Vector::new(
            axis(&[Key::Right, Key::D], &[Key::Left, Key::A]),
            0,
            axis(&[Key::Up, Key::W], &[Key::Down, Key::S]),
        );
        Pad {
            stick: keys.zip(self.stick, |key, stick| if key == 0 { stick } else { key }),
            walks: is_held(WALK),
            holds_jump: is_held(JUMP),
            jumps: is_pressed(JUMP),
            grabs: is_pressed(GRAB),
            acts: is_pressed(ACT),
            resets_camera: is_pressed(CAMERA),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Saved {
    world: World,
    controller: Controller,
    /// The pad acts one frame late.
    pad: Pad,
    /// A frame takes two ticks.
    is_mid_frame: bool,
    notes: Vec<Note>,
    progress: Progress,
    seed: u64,
}

/// A level with what is loaded for it.
struct Loaded {
    level: Level,
    rules: Rules,
    speaker: Speaker,
    view: Option<View>,
    problems: Vec<Error>,
}

impl Loaded {
    fn read(disc: &Disc, number: LevelNumber, seed: u64) -> Result<(Self, World)> {
        let mut level = Level::read(disc, number)?;
        let world = World::new(&mut level, seed)?;
        let path = format!("DATA/DB{0:02}/RULES{0:02}.TXT", number.0);
        let file = disc.modded(&path).or_else(|| disc.tree.get(&path));
        let rules = file
            .map(|file| Rules::parse(&file.read()?, |fact| world.fact(fact).is_some()).in_file(&path))
            .transpose();
        let (mut problems, speaker) = (Vec::new(), Speaker::read(disc, number));
        let rules = rules.map_err(|error| problems.push(error)).ok().flatten().unwrap_or_default();
        let speaker = speaker.map_err(|error| problems.push(error)).unwrap_or_default();
        Ok((Self { level, rules, speaker, view: None, problems }, world))
    }
}

struct NSpace {
    disc: Disc,
    loaded: Loaded,
    saved: Saved,
    is_drawn: bool,
}

pub fn open(game: &Game, options: Options) -> Result<Box<dyn Engine>> {
    let disc = Disc::open(game)?;
    let number = options.start.as_deref().map_or(Ok(LevelNumber(1)), level_named)?;
    let (loaded, world) = Loaded::read(&disc, number, options.seed)?;
    let (controller, pad, progress) = Default::default();
    let saved = Saved {
        world,
        controller,
        pad,
        is_mid_frame: false,
        notes: Vec::new(),
        progress,
        seed: options.seed,
    };
    Ok(Box::new(NSpace { disc, loaded, saved, is_drawn: false }))
}

impl NSpace {
    fn run_frame(&mut self, output: &mut Output) {
        let (Saved { world, controller, pad, notes, progress, .. }, loaded) =
            (&mut self.saved, &mut self.loaded);
        world.step(&loaded.level, std::mem::replace(pad, controller.sample()));
        for cue in std::mem::take(&mut world.cues) {
            loaded.speaker.start(cue, &loaded.level, &world.camera, notes);
        }
        loaded.rules.step(progress, |name| world.fact(name).map(f64::from));
        self.is_drawn = false;
        match world.exit.take().map(|level| Loaded::read(&self.disc, level, self.saved.seed)) {
            Some(Ok(entered)) => {
                (self.loaded, self.saved.world) = entered;
                (self.saved.notes, self.saved.progress) = Default::default();
            }
            Some(Err(error)) => output.report(error),
            None => {}
        }
    }
}

impl Engine for NSpace {
    fn step(&mut self, input: &[Input], output: &mut Output) {
        input.iter().for_each(|input| self.saved.controller.apply(input));
        self.saved.is_mid_frame ^= true;
        if !self.saved.is_mid_frame {
            self.run_frame(output);
        }
        self.loaded.speaker.play(&mut self.saved.notes, output);
        self.loaded.problems.drain(..).for_each(|error| output.report(error));
    }

    fn draw(&mut self, redraw: Redraw, _: &mut Output) -> &Picture {
        let Loaded { level, view, .. } = &mut self.loaded;
        let view = view.get_or_insert_with(|| View::new(level));
        if !std::mem::replace(&mut self.is_drawn, true) || redraw == Redraw::Full {
            view.draw(level, &self.saved.world, &self.saved.progress);
        }
        view.picture()
    }

    fn state(&self) -> State {
        let mut state = self.saved.world.state(&self.loaded.level);
        (state["hint"], state["won"]) = (self.saved.progress.text().into(), self.saved.progress.won().into());
        state
    }

    fn eval(&mut self, code: &str, _: &mut Output) -> Result<Option<String>> {
        self.is_drawn = false;
        self.saved.world.console(&self.loaded.level, code)
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        snapshot::encode(&self.saved)
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let saved: Saved = snapshot::decode(bytes)?;
        let is_elsewhere = saved.world.level != self.loaded.level.number;
        let other = is_elsewhere
            .then(|| Loaded::read(&self.disc, saved.world.level, saved.seed))
            .transpose()?
            .map(|(loaded, _)| loaded);
        if !saved.world.fits(&other.as_ref().unwrap_or(&self.loaded).level) {
            return Err(Error::damaged(format!("the save does not fit {}", saved.world.level)));
        }
        if let Some(other) = other {
            self.loaded = other;
        }
        (self.saved, self.is_drawn) = (saved, false);
        Ok(())
    }

    fn aspect(&self) -> Option<f32> {
        Some(4.0 / 3.0)
    }

    fn starts(&mut self) -> Vec<Start> {
        let start = |level: LevelNumber| Start {
            name: level.0.to_string(),
            detail: level_name(self.disc.release, level),
        };
        self.disc.levels().into_iter().map(start).collect()
    }

    fn overlays(&mut self) -> Vec<Overlay> {
        overlays(&self.loaded.level, &self.saved.world)
    }

    fn controls(&self) -> &'static [Control] {
        &[
            Control {
                keys: &[Key::Up, Key::Left, Key::Down, Key::Right, Key::W, Key::A, Key::S, Key::D],
                action: "Run",
            },
            Control { keys: WALK, action: "Walk" },
            Control { keys: JUMP, action: "Jump; higher if held" },
            Control { keys: GRAB, action: "Pick up or put down" },
            Control { keys: ACT, action: "Use or throw" },
            Control { keys: CAMERA, action: "Camera behind" },
        ]
    }
}
