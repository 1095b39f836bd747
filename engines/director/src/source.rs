//! Movies of versions 2 and 3 keep their Lingo only as text, so it is compiled when they are opened.

use greenroom_core::{Context, Result};
use greenroom_files::File;

use crate::format::{Dialect, Movie};
use crate::lingo::compile;

/// [`Movie::open`], with the scripts of any version.
pub(crate) fn open_movie(file: &File) -> Result<Movie> {
    let mut movie = Movie::open(file)?;
    let version = movie.config.version;
    if Dialect::of(version).bytecode {
        return Ok(movie);
    }
    for (&slot, member) in
        movie.members.iter().filter(|(_, member)| !member.script_source.trim_ascii().is_empty())
    {
        match compile::script(&member.script_source, version).within(|| slot.to_string()).in_file(&file.path)
        {
            Ok(scripts) => drop(movie.scripts.insert(slot, scripts)),
            Err(error) => movie.damage.push(error),
        }
    }
    Ok(movie)
}
