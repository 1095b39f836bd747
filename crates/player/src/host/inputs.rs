use std::path::{Path, PathBuf};

use greenroom_core::{Error, Result};
use greenroom_files::Game;

use super::AtPath;
use crate::tools::recognises;

/// The files and folders that a command reads, and so must not write over.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    paths: Vec<PathBuf>,
    /// Files that are read without their neighbours.
    lone: Vec<PathBuf>,
}

impl Inputs {
    /// A folder stands for every file that is in it.
    pub fn add(&mut self, path: &Path) {
        self.paths.extend(path.canonicalize());
    }

    /// A file that is no game, so that what lies beside it may be written over.
    pub fn add_alone(&mut self, path: &Path) {
        self.lone.extend(path.canonicalize());
    }

    /// Refuses an `output` that is one of the inputs, or a game file that lies with one.
    pub fn spare(&self, output: &Path) -> Result<()> {
        let Some(real) = output.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(()) };
        let beside = |input: &PathBuf| {
            input.is_file() && input.parent().is_some_and(|folder| real.starts_with(folder))
        };
        if self.paths.iter().chain(&self.lone).any(|input| real.starts_with(input))
            || (self.paths.iter().any(beside) && recognises(&Game::open_alone(&real)))
        {
            return Err(Error::invalid("this is an input, and is never written over; choose another name"))
                .at_path(output);
        }
        Ok(())
    }
}
