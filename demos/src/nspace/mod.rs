//! Top Shelf: a bear stacks blocks to reach a star, on a PlayStation disc.

mod bear;
mod house;
mod shapes;
mod sounds;
mod textures;
mod toys;

use greenroom_core::Result;
use greenroom_files::DiscWriter;
use greenroom_nspace::format::{Database, DiscDraft, LevelNumber, Release};

use crate::{Demo, Files};

pub const DEMO: Demo = Demo {
    engine: "nspace",
    title: "Top Shelf",
    about: "A toy bear carries, throws and stacks his way to the star on the playroom shelf.",
    files,
    tour: include_str!("tour.txt"),
    won: |state| state["won"] == true,
};

fn files() -> Result<Files> {
    let mut level = Database { video_memory: textures::video_memory(), ..Database::default() };
    house::build(&mut level);
    bear::add(&mut level);
    toys::add(&mut level);

    let mut disc = DiscDraft::new("TOP SHELF");
    level.write(&mut disc, LevelNumber(1))?;
    disc.executable.set_states(bear::SKELETON, &bear::states());
    sounds::add(&mut disc)?;
    disc.add(None, "DATA/DB01/RULES01.TXT", include_bytes!("rules.txt"))?;
    let image = disc.finish(Release::HomeMade.executable())?;
    Ok(vec![
        ("TOPSHELF.BIN".into(), image.bin()),
        ("TOPSHELF.CUE".into(), DiscWriter::cue("TOPSHELF.BIN").into()),
    ])
}
