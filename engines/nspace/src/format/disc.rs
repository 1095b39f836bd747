//! A game disc: its executable, and the files that the executable's table numbers.

use greenroom_core::{Context, Error, Result};
use greenroom_files::{DiscWriter, File, Game, Tree};

use super::{Executable, FileNumber, LevelNumber, Part};

/// Which disc this is, and so which of the original's set-up changes apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    /// Rugrats: Search for Reptar, SLUS-00650.
    RugratsUs,
    /// Made with [`DiscDraft`]: the same tables at the same addresses, and no code.
    HomeMade,
}

impl Release {
    pub const ALL: [Self; 2] = [Self::RugratsUs, Self::HomeMade];

    pub fn executable(self) -> &'static str {
        match self {
            Self::RugratsUs => "SLUS_006.50",
            Self::HomeMade => "NSPACE.EXE",
        }
    }
}

pub struct Disc {
    pub release: Release,
    pub executable: Executable,
    pub image: greenroom_files::Disc,
    /// The disc's files by name, and those of mods.
    pub tree: Tree,
    mods: Vec<Tree>,
}

impl Disc {
    /// Whether these are the files of any release of the engine, in any container.
    pub fn recognises(game: &Game) -> bool {
        let has = |path: &str| game.tree.get(path).is_some();
        game.named().is_none()
            && (has(&Part::Templates.path(LevelNumber(0)))
                || Release::ALL.iter().any(|release| has(release.executable())))
    }

    pub fn open(game: &Game) -> Result<Self> {
        let found = Release::ALL
            .into_iter()
            .find_map(|release| Some((release, game.tree.get(release.executable())?)));
        let Some((release, file)) = found else {
            let is_executable = |path: &&str| {
                !path.contains('/') && path.starts_with(['S', 's']) && path.as_bytes().get(4) == Some(&b'_')
            };
            let other = game
                .tree
                .paths()
                .find(is_executable)
                .map_or("no executable".into(), |name| format!("the executable {name}"));
            return Err(Error::unsupported(format!(
                "a disc of another region or release, with {other}; only the US one (SLUS-00650) is read"
            )));
        };
        let image = file.on_disc.as_ref().map(|place| place.disc.clone());
        let image = image.ok_or_else(|| {
            Error::unsupported(
                "loose files; the game reads by sector, so it needs its disc as BIN/CUE or CHD",
            )
        })?;
        if !image.is_raw() {
            return Err(Error::unsupported(
                "an image of 2048-byte sectors, which has lost the disc's sound; copy the disc again as BIN/CUE or CHD",
            ));
        }
        let executable = Executable::read(file.read()?).in_file(&file.path)?;
        Ok(Self { release, executable, image, tree: game.modded_tree(), mods: game.mods.clone() })
    }

    /// `None` for an unused entry of the table.
    pub fn file(&self, number: FileNumber) -> Result<Option<Vec<u8>>> {
        let entry = self.executable.file(number).in_file(self.release.executable())?;
        entry
            .map(|(sector, size)| self.checked_data(sector, size).within(|| format!("file {}", number.0)))
            .transpose()
    }

    fn checked_data(&self, sector: u32, size: u32) -> Result<Vec<u8>> {
        if u64::from(sector) + u64::from(size.div_ceil(2048)) > self.image.sector_count().into() {
            return Err(Error::damaged(format!(
                "{size} bytes from sector {sector} lie past the end of the image"
            )));
        }
        self.image.data(sector, size.into()).read_all()
    }

    /// A mod replaces a file by having one of the same name.
    pub(crate) fn modded(&self, path: &str) -> Option<&File> {
        let name = path.rsplit('/').next().unwrap_or(path);
        self.mods.iter().rev().find_map(|files| files.get(path).or_else(|| files.find(name)))
    }

    pub fn part(&self, part: Part, level: LevelNumber) -> Result<Option<Vec<u8>>> {
        let path = part.path(level);
        self.modded(&path)
            .map_or_else(|| self.file(part.number(level)).in_file(&path), |file| file.read().map(Some))
    }
}

/// A Mode 2 disc while it is being written.
pub struct DiscDraft {
    pub executable: Executable,
    writer: DiscWriter,
}

impl DiscDraft {
    pub fn new(volume: &str) -> Self {
        Self { executable: Executable::blank(), writer: DiscWriter::new(volume) }
    }

    /// A number that is already taken keeps its file.
    pub fn add(&mut self, number: Option<FileNumber>, path: &str, contents: &[u8]) -> Result<()> {
        if number.map(|number| self.executable.file(number)).transpose()?.flatten().is_none() {
            let sector = self.writer.add(path, contents)?;
            number.inspect(|&number| self.executable.set_file(number, sector, contents.len() as u32));
        }
        Ok(())
    }

    pub fn finish(mut self, executable_name: &str) -> Result<DiscWriter> {
        self.writer.add(executable_name, self.executable.bytes())?;
        Ok(self.writer)
    }
}
