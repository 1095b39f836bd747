//! A disc as an [`Engine`].

use greenroom_core::{
    Context, Control, Engine, Error, Input, Options, Output, Overlay, Picture, Redraw, Result, Start, State,
};
use greenroom_files::Game;
use greenroom_rules::Rules;

use crate::assets::Level;
use crate::draw::{Shown, View, overlays};
use crate::format::{Disc, LevelNumber};
use crate::saved::{SCHEMA, Saved};
use crate::title::{door_name, level_name, level_named};
use crate::world::{CONTROLS, Speaker, TRAINING, World};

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
            .map(|file| Rules::parse(&file.read()?, |fact| world.fact(&level, fact).is_some()).in_file(&path))
            .transpose();
        let (mut problems, speaker) = (Vec::new(), Speaker::read(disc, &level));
        let rules = rules.map_err(|error| problems.push(error)).ok().flatten().unwrap_or_default();
        let mut speaker = speaker.map_err(|error| problems.push(error)).unwrap_or_default();
        problems.extend(speaker.read_music(disc, &level).err());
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
    let number = options.start.as_deref().map_or(Ok(LevelNumber::HUB), level_named)?;
    let (loaded, world) = Loaded::read(&disc, number, options.seed)?;
    let (controller, pad, progress, sounds, journey) = Default::default();
    let saved =
        Saved { world, controller, pad, is_mid_frame: false, sounds, journey, progress, seed: options.seed };
    Ok(Box::new(NSpace { disc, loaded, saved, is_drawn: false }))
}

impl NSpace {
    fn run_frame(&mut self, output: &mut Output) {
        let (Saved { world, controller, pad, sounds, progress, .. }, loaded) =
            (&mut self.saved, &mut self.loaded);
        world.step(&loaded.level, std::mem::replace(pad, controller.sample()));
        for cue in std::mem::take(&mut world.cues) {
            loaded.speaker.start(cue, &loaded.level, &world.camera, sounds, output);
        }
        loaded.rules.step(progress, |name| world.fact(&loaded.level, name).map(f64::from));
        self.is_drawn = false;
        if let Some(Err(error)) = world.exit.take().map(|level| self.go_to(level)) {
            output.report(error);
        }
    }

    fn go_to(&mut self, number: LevelNumber) -> Result<()> {
        let (Saved { world, journey, seed, .. }, left) = (&mut self.saved, &self.loaded.level);
        if !journey.may_go(left, number) {
            return Ok(());
        }
        let comes_home = number == LevelNumber::HUB && left.number != TRAINING;
        let spot = self.disc.executable.door_spot(left.number)?.filter(|_| comes_home);
        let (loaded, mut entered) = Loaded::read(&self.disc, number, *seed)?;
        journey.leave(left, world);
        journey.enter(&loaded.level, &mut entered, spot);
        (self.loaded, self.saved.world) = (loaded, entered);
        (self.saved.sounds, self.saved.progress) = Default::default();
        Ok(())
    }
}

impl Engine for NSpace {
    fn step(&mut self, input: &[Input], output: &mut Output) {
        input.iter().for_each(|input| self.saved.controller.apply(input));
        self.saved.is_mid_frame ^= true;
        if !self.saved.is_mid_frame {
            self.run_frame(output);
        }
        self.loaded.speaker.play(
            &mut self.saved.sounds,
            &self.loaded.level,
            &self.saved.world.camera,
            output,
        );
        self.loaded.problems.drain(..).for_each(|error| output.report(error));
    }

    fn draw(&mut self, redraw: Redraw, output: &mut Output) -> &Picture {
        let Loaded { level, view, .. } = &mut self.loaded;
        let view = view.get_or_insert_with(|| View::new(level));
        if !std::mem::replace(&mut self.is_drawn, true) || redraw == Redraw::Full {
            let Saved { world, progress, journey, .. } = &self.saved;
            view.draw(level, &Shown { world, progress, sign: journey.sign(level, world) }, output);
        }
        view.picture()
    }

    fn state(&self) -> State {
        let mut state = self.saved.world.state(&self.loaded.level);
        self.saved.progress.add_to(&mut state);
        let sign = self.saved.journey.sign(&self.loaded.level, &self.saved.world);
        state["sign"] = sign.map(|sign| door_name(self.disc.release, sign.level)).into();
        state["song"] = self.saved.sounds.music.song().into();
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
