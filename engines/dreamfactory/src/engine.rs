//! A game as an [`Engine`].

use std::collections::BTreeSet;

use greenroom_core::debugging::{Debuggee, Watched};
use greenroom_core::{
    Control, Engine, Error, Input, Options, Output, Overlay, Picture, Pointer, Redraw, Result, SaveFolder,
    Start, State,
};
use greenroom_files::Game;

use crate::assets::Assets;
use crate::draw::{Screen, cursor};
use crate::format::{Kind, Version};
use crate::title::Title;
use crate::world::{CONTROLS, Play, World};

struct DreamFactory {
    assets: Assets,
    world: World,
    screen: Screen,
}

pub fn open(game: &Game, options: Options) -> Result<Box<dyn Engine>> {
    let title = Title::find(game).ok_or_else(|| Error::missing("no DreamFactory game"))??;
    let mut assets = Assets::new(game);
    let world = World::new(&title, &mut assets, options)?;
    Ok(Box::new(DreamFactory { assets, world, screen: Screen::default() }))
}

impl Engine for DreamFactory {
    fn step(&mut self, input: &[Input], output: &mut Output) {
        Play::new(&mut self.world, &mut self.assets, output).tick(input);
        self.assets.faults.drain(..).for_each(|fault| output.report(fault));
    }

    fn draw(&mut self, redraw: Redraw, output: &mut Output) -> &Picture {
        let picture = self.screen.draw(&self.world.shown, redraw, &mut self.assets, output);
        self.assets.faults.drain(..).for_each(|fault| output.report(fault));
        picture
    }

    fn state(&self) -> State {
        self.world.state()
    }

    fn eval(&mut self, code: &str, output: &mut Output) -> Result<Option<String>> {
        Play::new(&mut self.world, &mut self.assets, output).console(code)
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        self.world.save()
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        self.world = World::load(bytes, &mut self.assets)?;
        Ok(())
    }

    fn pointer(&mut self) -> Pointer {
        self.world.cursor().map_or(Pointer::Hidden, cursor::pointer)
    }

    fn starts(&mut self) -> Vec<Start> {
        let starts = self.assets.names().into_iter().filter_map(|name| match Kind::by_name(name)? {
            (kind @ (Kind::Room | Kind::Stage), _) | (kind @ Kind::Film, Version::Five) => Some((kind, name)),
            _ => None,
        });
        let sorted = starts.collect::<BTreeSet<_>>().into_iter();
        sorted.map(|(kind, name)| Start { name: name.to_string(), detail: kind.word().into() }).collect()
    }

    fn overlays(&mut self) -> Vec<Overlay> {
        self.world.overlays(&mut self.assets)
    }

    fn save_folder(&self) -> Option<&SaveFolder> {
        Some(&self.world.save_folder)
    }

    fn set_save_folder(&mut self, files: SaveFolder) {
        self.world.set_save_folder(files);
    }

    fn controls(&self) -> &'static [Control] {
        CONTROLS
    }

    fn debuggee(&mut self) -> Option<&mut dyn Debuggee> {
        Some(self)
    }
}

impl Debuggee for DreamFactory {
    fn scripts(&mut self) -> Vec<String> {
        self.world.scripts(&mut self.assets)
    }

    fn source(&mut self, script: &str) -> Option<String> {
        self.world.source(script, &mut self.assets)
    }

    fn read(&mut self, watched: &Watched) -> Option<String> {
        self.world.watched(watched)
    }
}
