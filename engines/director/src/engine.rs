//! A movie as an [`Engine`].

use std::any::Any;

use greenroom_core::debugging::Debuggee;
use greenroom_core::{
    Attention, Control, Engine, Error, FirstFile, Input, Key, Options, Output, Overlay, Picture, Pointer,
    Redraw, Result, SaveFolder, Start, State, Timeline,
};
use greenroom_files::Game;
use serde::{Deserialize, Serialize};

use crate::assets::Assets;
use crate::catalogue;
use crate::draw::{Screens, overlays, paste};
use crate::fingerprint::detect;
use crate::holdings::Holdings;
use crate::lingo::machine::Machine;
use crate::lingo::values::Value;
use crate::migration::{SCHEMA, stage_movie_path};
use crate::scene::Resources;
use crate::title::{Title, is_playable};
use crate::world::{CONTROLS, Playback, World};

struct Director {
    /// As the game came.
    holdings: Holdings,
    playback: Playback,
    /// The stage with windows over it.
    composed: Picture,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot<W = World, M = Machine, S = Screens> {
    world: W,
    machine: M,
    screens: S,
}

pub fn open(game: &Game, mut options: Options) -> Result<Box<dyn Engine>> {
    let known = detect(game).and_then(Result::ok).and_then(|identity| catalogue::entry(identity.fingerprint));
    let known_start = known
        .as_ref()
        .and_then(|it| it.start)
        .filter(|start| game.named_file.is_none() && game.tree.find(start).is_some());
    let title = Title::find(game, options.start.as_deref().or(known_start))
        .ok_or_else(|| Error::missing("no Director movie"))??;
    // The player's parameters override the page's, and those the catalogue's.
    for (name, value) in title.parameters.iter().chain(known.iter().flat_map(|it| &it.parameters)) {
        if options.parameters.iter().all(|(given, _)| !given.eq_ignore_ascii_case(name)) {
            options.parameters.push((name.clone(), value.clone()));
        }
    }
    let holdings = Holdings::new(game, &title);
    let mut assets = Resources::new(Assets::holding(holdings.clone()));
    if !title.others.is_empty() {
        let others = title.others.join(", ");
        assets.note(Error::invalid(format!(
            "this is {}; `--start` chooses another movie of its pages: {others}",
            title.start
        )));
    }
    let world = World::new(&mut assets, &title.start, title.playlist, options)?;
    let mut machine = Machine::new(world.platform(), *world.movie.dialect());
    *machine.globals.slot(&"version".into()) = Value::ascii(&world.settings.version.to_string());
    let mut playback = Playback::new(world, machine, assets, Box::new(Screens::default()));
    playback.present_scene(playback.world.empty_scene());
    Ok(Box::new(Director { holdings, playback, composed: Picture::default() }))
}

impl Director {
    fn playing<T>(&mut self, output: &mut Output, act: impl FnOnce(&mut Playback) -> T) -> T {
        self.playback.begin();
        std::mem::swap(&mut self.playback.output, output);
        let result = act(&mut self.playback);
        std::mem::swap(&mut self.playback.output, output);
        self.playback.assets.report(output);
        result
    }
}

impl Engine for Director {
    fn step(&mut self, input: &[Input], output: &mut Output) {
        self.playing(output, |playback| playback.tick(input));
    }

    fn draw(&mut self, redraw: Redraw, output: &mut Output) -> &Picture {
        let Playback { world, assets, renderer, .. } = &mut self.playback;
        if world.windows.shown.is_empty() {
            return renderer.display(world.stage()).draw(redraw, assets, output);
        }
        self.composed.clone_from(renderer.display(world.stage()).draw(redraw, assets, output));
        for movie in world.windows.shown.iter().filter_map(|&window| world.movie.get(window)) {
            let corner = movie.rect.top_left() - world.movie.stage().rect.top_left();
            paste(&mut self.composed, renderer.display(movie.window).draw(redraw, assets, output), corner);
        }
        &self.composed
    }

    fn state(&self) -> State {
        self.playback.state()
    }

    fn eval(&mut self, code: &str, output: &mut Output) -> Result<Option<String>> {
        self.playing(output, |playback| playback.console(code))
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        let Playback { world, machine, renderer, .. } = &self.playback;
        SCHEMA.encode(&Snapshot {
            world,
            machine,
            screens: (&**renderer as &dyn Any).downcast_ref::<Screens>(),
        })
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let playback = &mut self.playback;
        let Snapshot { mut world, machine, screens }: Snapshot =
            SCHEMA.decode(bytes, &mut playback.assets)?;
        world.relink(&machine, &mut playback.assets)?;
        (playback.world, playback.machine, playback.renderer) = (world, machine, Box::new(screens));
        playback.note_movies();
        Ok(())
    }

    fn first_file(&self) -> Option<&str> {
        Some(&self.playback.assets.holdings.first)
    }

    fn restore_moved(&mut self, bytes: &[u8], first: FirstFile<'_>) -> Result<()> {
        let first = match first {
            FirstFile::At(path) => path.to_owned(),
            FirstFile::Titled(title) => self.holdings.infer_first(title, &stage_movie_path(bytes)?),
        };
        if first == self.playback.assets.holdings.first {
            return self.restore(bytes);
        }
        let moved = Resources::new(Assets::holding(self.holdings.with_first_at(&first)));
        let before = std::mem::replace(&mut self.playback.assets, moved);
        self.restore(bytes).inspect_err(|_| self.playback.assets = before)
    }

    fn pointer(&mut self) -> Pointer {
        // Not through `playing`: the assets' problems must wait for a call that has an output.
        self.playback.begin();
        self.playback.pointer()
    }

    fn starts(&mut self) -> Vec<Start> {
        let movies = self.playback.assets.tree().files().filter(|file| is_playable(file));
        movies.map(|file| Start { name: file.path.clone(), detail: String::new() }).collect()
    }

    fn overlays(&mut self) -> Vec<Overlay> {
        let Playback { world, renderer, .. } = &mut self.playback;
        (&mut **renderer as &mut dyn Any)
            .downcast_mut::<Screens>()
            .map(|it| overlays(it.of(world.stage())))
            .unwrap_or_default()
    }

    fn timeline(&mut self) -> Option<Timeline> {
        Some(self.playback.world.movie.timeline())
    }

    fn scene(&self) -> Option<u64> {
        Some(self.playback.scene_number())
    }

    fn attention(&mut self, output: &mut Output) -> Attention {
        self.playing(output, Playback::attention)
    }

    fn keys(&self) -> Vec<Key> {
        self.playback.sought_keys()
    }

    fn debuggee(&mut self) -> Option<&mut dyn Debuggee> {
        Some(&mut self.playback)
    }

    fn save_folder(&self) -> Option<&SaveFolder> {
        Some(&self.playback.world.save_folder)
    }

    fn set_save_folder(&mut self, files: SaveFolder) {
        self.playback.world.save_folder = files;
    }

    fn controls(&self) -> &'static [Control] {
        CONTROLS
    }
}
