use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use greenroom_core::{Error, Result};
use greenroom_files::Game;

use super::AtPath;
use crate::tools::recognises;

/// The files and folders that a command reads, and so must not write over.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    paths: Vec<PathBuf>,
    /// Input files and saves.
    scripts: Vec<PathBuf>,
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

    pub(super) fn add_script(&mut self, path: &Path) {
        self.scripts.extend(path.canonicalize());
    }

    /// As [`Self::spare`], and beside a game that was named by a file it also refuses any file of a kind that
    /// Greenroom does not write: that may be a cue sheet, or a text that the game reads.
    pub fn spare_neighbours(&self, output: &Path) -> Result<()> {
        self.spare(output)?;
        let Some(real) = output.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(()) };
        if self.paths.iter().any(|input| lies_with(&real, input)) && !is_an_output(&real) {
            let cause = "this lies with the game and is no output of Greenroom's, so it is never written over; choose another name";
            return Err(Error::invalid(cause)).at_path(output);
        }
        Ok(())
    }

    /// Refuses an `output` that is one of the inputs, or a game file that lies with one.
    pub fn spare(&self, output: &Path) -> Result<()> {
        let Some(real) = output.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(()) };
        let read = || self.paths.iter().chain(&self.scripts);
        if read().chain(&self.lone).any(|input| real.starts_with(input))
            || (read().any(|input| lies_with(&real, input)) && recognises(&Game::open_alone(&real)))
        {
            return Err(Error::invalid("this is an input, and is never written over; choose another name"))
                .at_path(output);
        }
        Ok(())
    }
}

fn lies_with(file: &Path, input: &Path) -> bool {
    input.is_file() && input.parent().is_some_and(|folder| file.starts_with(folder))
}

fn is_an_output(path: &Path) -> bool {
    const BEGINNINGS: [&[u8]; 10] = [
        b"GRNRMSAV",
        b"{\"format\":\"greenroom-",
        b"{\n  \"absent_files\": ",
        b"{\n  \"ended\": ",
        b"{\n  \"engine\": ",
        b"seed ",
        b"game ",
        b"\x89PNG",
        b"GIF89a",
        b"<svg",
    ];
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(32).read_to_end(&mut head)).is_ok()
        && (head.is_empty()
            || head.get(8..12) == Some(b"WAVE")
            || BEGINNINGS.iter().any(|it| head.starts_with(it)))
}
