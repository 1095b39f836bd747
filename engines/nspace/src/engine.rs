//! A disc as an [`Engine`].

use greenroom_core::{
    Context, Control, Engine, Error, Input, Options, Output, Overlay, Picture, Redraw, Result, Start, State,
};
use greenroom_files::Game;
use greenroom_rules::Rules;

use crate::assets::Level;
use crate::draw::{View, overlays};
use crate::format::{Disc, LevelNumber};
use crate::saved::{SCHEMA, Saved};
use crate::title::{level_name, level_named};
use crate::world::{CONTROLS, Speaker, World};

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
        effects: Vec::new(),
        progress,
        seed: options.seed,
    };
    Ok(Box::new(NSpace { disc, loaded, saved, is_drawn: false }))
}

impl NSpace {
    fn run_frame(&mut self, output: &mut Output) {
        let (Saved { world, controller, pad, effects, progress, .. }, loaded) =
            (&mut self.saved, &mut self.loaded);
        world.step(&loaded.level, std::mem::replace(pad, controller.sample()));
        for cue in std::mem::take(&mut world.cues) {
            loaded.speaker.start(cue, &loaded.level, &world.camera, effects);
        }
        loaded.rules.step(progress, |name| world.fact(name).map(f64::from));
        self.is_drawn = false;
        match world.exit.take().map(|level| Loaded::read(&self.disc, level, self.saved.seed)) {
            Some(Ok(entered)) => {
                (self.loaded, self.saved.world) = entered;
                (self.saved.effects, self.saved.progress) = Default::default();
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
        self.loaded.speaker.play(&mut self.saved.effects, output);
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
        self.saved.progress.add_to(&mut state);
        state
    }

    fn eval(&mut self, code: &str, _: &mut Output) -> Result<Option<String>> {
        self.is_drawn = false;
        self.saved.world.console(&self.loaded.level, code)
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        SCHEMA.encode(&self.saved)
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let saved: Saved = SCHEMA.decode(bytes, &mut ())?;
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
        CONTROLS
    }
}
