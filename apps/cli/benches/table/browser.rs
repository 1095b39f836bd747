//! Chromium beside the desktop, and how much a page fetches. `apps/web/tests/speed.js` measures.

use std::process::{Command, Stdio};

use serde::de::DeserializeOwned;

use crate::Result;
use crate::games::{GAMES, GAMES_IN_3D, Played};
use crate::measure::{GREENROOM, Megabytes, Seconds};
use crate::table::{Row, Target};

fn measured<T: DeserializeOwned>(what: &str, games: &[Played]) -> Result<T> {
    let mut node = Command::new("node");
    node.args([concat!(env!("CARGO_MANIFEST_DIR"), "/../web/tests/speed.js"), what]);
    for game in games {
        node.arg(game.path()).arg(game.input_path());
    }
    let output = node.env("GREENROOM_PROGRAM", GREENROOM).stderr(Stdio::inherit()).output()?;
    Ok(serde_json::from_slice(&output.stdout)?)
}

pub fn tours() -> Result<Vec<Row>> {
    let tour = |(engine, browser, desktop): (String, f64, f64)| {
        let what = format!("Browser: the tour of `demo:{engine}`");
        Row::new(what, Seconds(browser), ("Desktop", Seconds(desktop)), Target::AtMost(2.0))
    };
    Ok(measured::<Vec<_>>("tours", &[])?.into_iter().map(tour).collect())
}

pub fn games_in_3d() -> Result<Vec<Row>> {
    let row = |(game, seconds): (Played, f64)| {
        Ok(Row::real_time(
            format!("Browser: {}", game.name),
            Seconds(seconds),
            game.input()?.last_tick(),
            1.0,
        ))
    };
    GAMES_IN_3D.into_iter().zip(measured::<Vec<f64>>("times", &GAMES_IN_3D)?).map(row).collect()
}

pub fn sizes() -> Result<Vec<Row>> {
    let mut sizes = Vec::from_iter(GAMES.iter().zip(measured::<Vec<Megabytes>>("sizes", &GAMES)?));
    sizes.sort_by(|one, other| one.1.0.total_cmp(&other.1.0));
    let row = |(which, place): (&str, usize)| {
        let (Played { name, .. }, size) = sizes[place];
        let what = format!("Browser: the player with gzip, for the 2D game that needs {which} ({name})");
        Row::new(what, size, ("Allowed", Megabytes(2.0)), Target::AtMost(1.0))
    };
    Ok([("least", 0), ("most", sizes.len() - 1)].map(row).into())
}
