//! `greenroom grime`: the tools for modding.

use std::path::{Path, PathBuf};

use greenroom_grime::format::archive::Layout;
use greenroom_grime::format::set::Set;
use greenroom_grime::script::Lines;
use greenroom_grime::tools;
use greenroom_player::host::{Inputs, write_whole};
use greenroom_player::{Error, Game, Result};

use crate::{Verdict, terminal};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Pack a folder's files into an M4B archive; `extract` unpacks one
    Pack {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Write Grim Fandango's LAB layout
        #[arg(long)]
        grim: bool,
    },
    /// Make a PatchR file that turns OLD into NEW
    Diff {
        old: PathBuf,
        new: PathBuf,
        #[arg(short, long, value_name = "PATCH")]
        output: PathBuf,
    },
    /// Apply a PatchR file
    Patch {
        old: PathBuf,
        patch: PathBuf,
        #[arg(short, long, value_name = "NEW")]
        output: PathBuf,
    },
    /// Show what a patch does to a script, as a unified diff of its source
    ShowPatch { old: PathBuf, patch: PathBuf },
    /// Compile Lua source to GrimE's bytecode
    Compile {
        source: PathBuf,
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        /// Lay the output out like this compiled script, so that a patch between them is small
        #[arg(long, value_name = "OLD")]
        base: Option<PathBuf>,
        /// Keep line numbers, for error messages
        #[arg(long)]
        lines: bool,
    },
    /// Print compiled Lua as source
    Decompile { file: PathBuf },
    /// Run Lua source or bytecode, and the tasks that it starts
    Lua {
        file: PathBuf,
        /// Stop tasks that are still running after this many frames of 1/60 s
        #[arg(long, value_name = "N", default_value_t = 36_000)]
        frames: u64,
    },
    /// Print a set as text
    Set {
        file: PathBuf,
        /// Write it as a binary set instead
        #[arg(short, long, value_name = "SETB")]
        output: Option<PathBuf>,
    },
    /// List the engine's Lua functions, and which are built
    Functions,
}

fn at<T>(path: &Path, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.in_file(path.to_string_lossy()))
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Remembers what it has read, so that no output replaces it.
#[derive(Default)]
struct Files(Inputs);

impl Files {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.0.add_alone(path);
        greenroom_player::host::read(path)
    }

    /// An earlier copy of the output is left out.
    fn read_folder(&mut self, folder: &Path, output: &Path) -> Result<Vec<(String, Vec<u8>)>> {
        let (mut files, mut waiting, output) =
            (Vec::new(), vec![folder.to_owned()], output.canonicalize().ok());
        while let Some(place) = waiting.pop() {
            for entry in at(&place, place.read_dir().map_err(Error::from))? {
                let path = at(&place, entry.map_err(Error::from))?.path();
                if path.is_dir() && !path.is_symlink() {
                    waiting.push(path);
                } else if path.is_file() {
                    let bytes = greenroom_player::host::read(&path)?;
                    if path.canonicalize().ok() != output || !bytes.starts_with(b"LABN") {
                        self.0.add_alone(&path);
                        files.push((
                            path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/"),
                            bytes,
                        ));
                    }
                }
            }
        }
        Ok(files)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> Result<()> {
        self.0.spare(path).and_then(|()| write_whole(path, contents))
    }
}

impl Verb {
    pub fn run(self) -> Result<Verdict> {
        let mut files = Files::default();
        match self {
            Self::Pack { folder, output, grim } => {
                let members = files.read_folder(&folder, &output)?;
                files
                    .write(&output, &tools::pack(members, if grim { Layout::Grim } else { Layout::Emi })?)?;
            }
            Self::Diff { old, new, output } => {
                let patch = tools::diff(&files.read(&old)?, &files.read(&new)?)?;
                files.write(&output, &patch)?;
            }
            Self::Patch { old, patch, output } => {
                let new = at(&patch, tools::patch(&files.read(&old)?, &files.read(&patch)?))?;
                files.write(&output, &new)?;
            }
            Self::ShowPatch { old, patch } => {
                terminal::print(&at(
                    &patch,
                    tools::show_patch(&name(&old), &files.read(&old)?, &files.read(&patch)?),
                )?);
            }
            Self::Compile { source, output, base, lines } => {
                let old = base.as_ref().map(|base| files.read(base)).transpose()?;
                let lines = if lines { Lines::Kept } else { Lines::Dropped };
                let compiled = tools::compile(&files.read(&source)?, &name(&source), old.as_deref(), lines);
                files.write(&output, &at(base.as_ref().unwrap_or(&source), compiled)?)?;
            }
            Self::Decompile { file } => terminal::print(&at(&file, tools::decompile(&files.read(&file)?))?),
            Self::Lua { file, frames } => {
                let (script, beside) = (files.read(&file)?, Game::open(&file, &[]).unwrap_or_default().tree);
                if !at(&file, tools::run_lua(&script, &name(&file), beside, frames, &mut terminal::listen))? {
                    return Ok(Verdict::Failed);
                }
            }
            Self::Set { file, output: None } => {
                terminal::print(&at(&file, tools::set_text(&files.read(&file)?))?)
            }
            Self::Set { file, output: Some(output) } => {
                let set = at(&file, Set::read(&files.read(&file)?))?;
                files.write(&output, &set.write())?;
            }
            Self::Functions => terminal::print(&tools::function_table()),
        }
        Ok(Verdict::Done)
    }
}
