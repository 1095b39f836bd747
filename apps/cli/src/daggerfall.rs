//! `greenroom daggerfall`.

use std::path::PathBuf;

use greenroom_player::Result;
use greenroom_player::host::write_whole;
use greenroom_player::tools::daggerfall;

use crate::game::Place;
use crate::{Verdict, terminal};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Draw a dungeon's floor plans, with its doors, exits, markers, teleporters and levers
    Map {
        #[command(flatten)]
        place: Place,
        /// The SVG file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
}

impl Verb {
    pub fn run(self) -> Result<Verdict> {
        let Self::Map { place, output } = self;
        place.inputs().spare_neighbours(&output)?;
        let (svg, problems) =
            place.with_game(|game| daggerfall::floor_plans(game, place.start.as_deref()))?;
        problems.iter().for_each(|problem| terminal::note(format_args!("warning: {problem}")));
        write_whole(&output, svg.as_bytes()).map(|()| Verdict::Done)
    }
}
