//! The commands that open a window.

use std::env;
use std::path::{Path, PathBuf};

use greenroom_demos::DEMOS;
use greenroom_desktop::{Entry, Failure};
use greenroom_player::host::{Session, Setup};
use greenroom_player::{EngineKind, Error, Result, detect};

use crate::game::Place;
use crate::{Verdict, terminal};

pub fn play(place: &Place, setup: Setup) -> Result<Verdict> {
    match greenroom_desktop::play(open(place, setup)?) {
        Ok(()) => Ok(Verdict::Done),
        Err(Failure::Game(error)) => Err(error),
        Err(Failure::NoWindow(reason)) => {
            Err(Error::invalid(format!("no window can open ({reason}); `greenroom run` plays headless")))
        }
    }
}

/// Gives the reason if no window can open.
pub fn launch() -> Result<Option<String>> {
    let entries = DEMOS.iter().map(|demo| {
        let engine = EngineKind::all().iter().find(|engine| engine.name() == demo.engine);
        Entry {
            title: demo.title.into(),
            engine: engine.map_or(demo.engine, EngineKind::title).into(),
            about: demo.about.into(),
            open: Box::new(|| open_path(format!("demo:{}", demo.engine).as_ref())),
        }
    });
    match greenroom_desktop::launch(entries.collect(), open_path) {
        Ok(()) => Ok(None),
        Err(Failure::Game(error)) => Err(error),
        Err(Failure::NoWindow(reason)) => Ok(Some(reason)),
    }
}

fn open_path(path: &Path) -> Result<Session> {
    let (place, mut setup) = (Place::at(path), Setup::default());
    setup.inputs = place.inputs();
    open(&place, setup)
}

fn open(place: &Place, mut setup: Setup) -> Result<Session> {
    place.with_game(|game| {
        // A recording must replay alone, so it starts from an empty save folder, as `run` does.
        if setup.save_dir.is_none() && setup.input.is_none() && setup.record.is_none() {
            let (engine, identity) = detect(game)?;
            let name = format!("greenroom/games/{}-{:016x}", engine.name(), identity.fingerprint);
            setup.save_dir = data_folder().map(|folder| folder.join(name));
        }
        Session::open(game, setup, terminal::listen)
    })
}

fn data_folder() -> Option<PathBuf> {
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    match env::consts::OS {
        "windows" => named("APPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Application Support")),
        _ => named("XDG_DATA_HOME").or_else(|| Some(env::home_dir()?.join(".local/share"))),
    }
}
