//! Moonglass, a Director 4 movie: mirrors lead a moonbeam to the buds of five gardens.

mod art;
mod cast;
mod score;
mod sounds;

use greenroom_core::{Result, State};
use greenroom_director::tools::MovieBuilder;

use crate::{Demo, Files};

pub const DEMO: Demo = Demo {
    engine: "director",
    title: "Moonglass",
    about: "Turn mirrors to lead a moonbeam to every bud in the glasshouse.",
    files,
    tour: include_str!("tour.txt"),
    won,
};

fn files() -> Result<Files> {
    let mut movie = MovieBuilder::new(640, 480);
    let cast = cast::add(&mut movie)?;
    score::lay_out(&mut movie, &cast)?;
    Ok(vec![("MOONGLAS.DIR".into(), movie.finish()?)])
}

fn won(state: &State) -> bool {
    state.get("globals").is_some_and(|globals| globals["gWon"] == 1)
}
