//! A movie as an [`Engine`].

use greenroom_core::{
    Control, Engine, Error, FirstFile, Input, Options, Output, Overlay, Picture, Pointer, Redraw, Result,
    SaveFolder, Start, State, Timeline, snapshot,
};
use greenroom_files::Game;
use serde::{Deserialize, Serialize};

use crate::assets::Assets;
use crate::draw::{Screen, overlays};
use crate::holdings::Holdings;
use crate::script::machine::Machine;
use crate::script::values::{Value, Work};
use crate::title::{Title, is_playable};
use crate::world::{CONTROLS, Playback, World};

struct Director {
    /// As the game came.
    holdings: Holdings,
    assets: Assets,
    world: World,
    machine: Machine,
    screen: Screen,
    /// The stage with windows over it.
    composed: Option<Picture>,
}

#[derive(Serialize, Deserialize)]
struct Snapshot<W, M, S> {
    world: W,
    machine: M,
    screen: S,
}

pub fn open(game: &Game, options: Options) -> Result<Box<dyn Engine>> {
    let title =
        Title::find(game, options.start.as_deref()).ok_or_else(|| Error::missing("no Director movie"))??;
    let holdings = Holdings::new(game, &title);
    let mut assets = Assets::holding(holdings.clone());
    let world = World::new(&mut assets, &title.start, title.playlist, options)?;
    let version = assets.movie(&title.start)?.config.version;
    let (mut machine, screen) = (Machine::new(world.platform(), version), Screen::new(world.empty_scene()));
    machine.globals.insert("version".into(), Value::ascii(&version.to_string()));
    Ok(Box::new(Director { holdings, assets, world, machine, screen, composed: None }))
}

impl Director {
    fn playback<T>(&mut self, output: &mut Output, act: impl FnOnce(&mut Playback, &mut Machine) -> T) -> T {
        // Reading the state is work too, and must not bear on play.
        self.machine.values.heap.work = Work::default();
        let mut playback = Playback::new(&mut self.world, &mut self.assets, &mut self.screen, output);
        let result = act(&mut playback, &mut self.machine);
        self.assets.report(output);
        result
    }
}

impl Engine for Director {
    fn step(&mut self, input: &[Input], output: &mut Output) {
        self.playback(output, |playback, machine| playback.tick(machine, input));
    }

    fn draw(&mut self, redraw: Redraw, output: &mut Output) -> &Picture {
        let stage = self.screen.draw(redraw, &mut self.assets, output);
        self.composed = self.world.draw_windows(stage, redraw, &mut self.assets, output);
        self.composed.as_ref().unwrap_or(stage)
    }

    fn state(&self) -> State {
        self.world.state(&self.machine)
    }

    fn eval(&mut self, code: &str, output: &mut Output) -> Result<Option<String>> {
        self.playback(output, |playback, machine| playback.console(machine, code))
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        snapshot::encode(&Snapshot { world: &self.world, machine: &self.machine, screen: &self.screen })
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let Snapshot::<World, _, _> { mut world, machine, screen } = snapshot::decode(bytes)?;
        world.relink(&mut self.assets)?;
        (self.screen, self.world, self.machine) = (screen, world, machine);
        Ok(())
    }

    fn first_file(&self) -> Option<&str> {
        Some(&self.assets.holdings.first)
    }

    fn restore_moved(&mut self, bytes: &[u8], first: FirstFile<'_>) -> Result<()> {
        let first = match first {
            FirstFile::At(path) => path.to_owned(),
            FirstFile::Titled(title) => {
                let saved: Snapshot<World, Machine, Screen> = snapshot::decode(bytes)?;
                self.holdings.infer_first(title, saved.world.movie_path())
            }
        };
        if first == self.assets.holdings.first {
            return self.restore(bytes);
        }
        let before =
            std::mem::replace(&mut self.assets, Assets::holding(self.holdings.with_first_at(&first)));
        self.restore(bytes).inspect_err(|_| self.assets = before)
    }

    fn pointer(&mut self) -> Pointer {
        Playback::new(&mut self.world, &mut self.assets, &mut self.screen, &mut Output::default()).pointer()
    }

    fn starts(&mut self) -> Vec<Start> {
        let movies = self.assets.tree().files().filter(|file| is_playable(file));
        movies.map(|file| Start { name: file.path.clone(), detail: String::new() }).collect()
    }

    fn overlays(&mut self) -> Vec<Overlay> {
        overlays(&self.screen)
    }

    fn timeline(&mut self) -> Option<Timeline> {
        Some(self.world.timeline())
    }

    fn save_folder(&self) -> Option<&SaveFolder> {
        Some(&self.world.save_folder)
    }

    fn set_save_folder(&mut self, files: SaveFolder) {
        self.world.save_folder = files;
    }

    fn controls(&self) -> &'static [Control] {
        CONTROLS
    }
}
