//! The commands that open a window.

use greenroom_demos::DEMOS;
use greenroom_desktop::{Demo, Failure, Host};
use greenroom_player::host::Setup;
use greenroom_player::{Error, Result};

use crate::game::Place;
use crate::{Verdict, signals, terminal};

const HOST: Host = Host {
    open: |path| Place::at(path).with_game(|game| Ok(game.clone())),
    listen: terminal::listen,
    warn: |message| terminal::note(format_args!("warning: {message}")),
    is_stopping: signals::is_stopping,
};

pub fn play(place: &Place, setup: Setup) -> Result<Verdict> {
    signals::catch()?;
    let no_window = place.with_game(|game| reason(greenroom_desktop::play(game.clone(), setup, HOST)))?;
    no_window.map_or(Ok(Verdict::Done), |reason| {
        Err(Error::invalid(format!("no window can open ({reason}); `greenroom run` plays headless")))
    })
}

/// Gives the reason if no window can open.
pub fn launch() -> Result<Option<String>> {
    let demos = DEMOS.iter().map(|demo| Demo {
        path: format!("demo:{}", demo.engine),
        title: demo.title,
        engine: demo.engine,
        about: demo.about,
        tour: demo.tour,
    });
    signals::catch()?;
    reason(greenroom_desktop::launch(demos.collect(), HOST))
}

fn reason(outcome: Result<(), Failure>) -> Result<Option<String>> {
    match outcome {
        Ok(()) => Ok(None),
        Err(Failure::Game(error)) => Err(error),
        Err(Failure::NoWindow(reason)) => Ok(Some(reason)),
    }
}
