//! Saltmarrow, a DreamFactory 5 game: talk your way aboard the Magpie, and fight for her captain's chest.

mod films;
mod pictures;
mod puppet;
mod rooms;
mod sounds;
mod troupes;

use greenroom_core::{Context, Result, State};
use greenroom_dreamfactory::format::{Boot, ContainerWriter, Kind, Permanent, Slot};
use greenroom_dreamfactory::script::compile;

use crate::{Demo, Files};

pub const DEMO: Demo = Demo {
    engine: "dreamfactory",
    title: "Saltmarrow",
    about: "Talk your way aboard a pirate ship at sunset, and fight for her captain's chest.",
    files,
    tour: include_str!("tour.txt"),
    won,
};

macro_rules! sources {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("scripts/", $name, ".dfs")))),*] };
}

const SCRIPTS: &[(&str, &str)] = sources!("boot" "library" "harbour" "deck" "spyglass" "hatch" "pull" "cabin" "chain" "chest" "things" "keeper" "watchman" "talk" "duel");

fn script(name: &str) -> Result<Vec<u8>> {
    compile(SCRIPTS.iter().find(|(own, _)| *own == name).map_or("", |(_, source)| source)).in_file(name)
}

fn boot() -> Result<Vec<u8>> {
    let mut file = ContainerWriter::new(Kind::Boot);
    file.set(Slot::MAIN, script("boot")?);
    file.set(Boot::LIBRARY, script("library")?);
    Ok(Boot { permanents: vec![("scrollspeed".into(), Permanent::Number(3))] }.write(file))
}

fn files() -> Result<Files> {
    let files = [
        ("Saltmarrow/bootfile.boot", boot()?),
        ("data/harbour.sett", rooms::harbour()?),
        ("data/cabin.sett", rooms::cabin()?),
        ("data/duel.stag", films::duel()?),
        ("data/things.shop", troupes::things()?),
        ("data/duel.shop", troupes::duellists()?),
        ("data/folk.cast", troupes::folk()?),
        ("data/tansy.pupp", puppet::tansy()?),
        ("data/harbour.trak", sounds::bank()),
        ("movies/title.move", films::title()?),
        ("movies/ending.move", films::ending()?),
    ];
    Ok(files.map(|(path, bytes)| (path.into(), bytes)).into())
}

fn won(state: &State) -> bool {
    state["globals"]["won"] == true
}
