//! Finds the archives and loose files that a command is about.

use greenroom_core::tools::Findings;
use greenroom_core::{Context, Result};
use greenroom_files::{File, Game};

use super::convert::decode;
use super::kind::{HEAD_BYTES, Kind};
use crate::format::archive::{self, Archive};
use crate::format::{fold_name, gzip};
use crate::title::may_be_install;

const OWN_ENDINGS: [&str; 11] =
    ["patchr", "lua", "set", "setb", "til", "cosb", "meshb", "sklb", "animb", "sprb", "laf"];

/// What a file holds under its gzip wrapper decides, so this is a guess from its head.
pub fn kind_of(file: &File) -> Kind {
    Kind::of(&file.path, &file.data.head(HEAD_BYTES).unwrap_or_default())
}

fn is_own(file: &File) -> bool {
    archive::recognises(&file.data)
        || file.data.head(HEAD_BYTES).is_ok_and(|head| Kind::of(&file.path, &head).is_own(&head))
}

pub fn recognises(game: &Game) -> bool {
    let ends_as_own =
        |path: &&str| fold_name(path).rsplit_once('.').is_some_and(|parts| OWN_ENDINGS.contains(&parts.1));
    match game.named() {
        Some(file) => is_own(file),
        None => {
            may_be_install(game)
                || game.tree.paths().filter(ends_as_own).filter_map(|path| game.tree.get(path)).any(is_own)
        }
    }
}

/// The named file alone, or all that is GrimE's in a folder.
#[derive(Default)]
pub struct Contents {
    pub archives: Vec<(String, Archive)>,
    pub loose: Vec<File>,
    pub findings: Findings,
    /// A whole game's folder, and not one file or a few.
    pub is_install: bool,
}

impl Contents {
    pub fn of(game: &Game) -> Result<Self> {
        let is_install = game.named_file.is_none() && may_be_install(game);
        let (mut contents, tree) = (Self { is_install, ..Self::default() }, game.modded_tree());
        for file in game.named().map_or_else(|| tree.files().collect(), |file| vec![file]) {
            if archive::recognises(&file.data) {
                match Archive::open(&file.data).in_file(&file.path) {
                    Err(error) if game.named_file.is_some() => return Err(error),
                    opened => contents
                        .archives
                        .extend(contents.findings.note(opened).map(|archive| (file.path.clone(), archive))),
                }
            } else if is_own(file) || is_install && kind_of(file) != Kind::Other {
                contents.loose.push(file.clone());
            } else if is_install && crate::assets::install::has_archive_name(&file.path) {
                contents.findings.errors.push(
                    greenroom_core::Error::damaged("neither an archive, music nor a film")
                        .in_file(&file.path),
                );
            }
        }
        Ok(contents)
    }

    /// Each with the path of its archive, if it has one.
    pub fn files(&self) -> impl Iterator<Item = (Option<&str>, &File)> {
        let members = self
            .archives
            .iter()
            .flat_map(|(path, archive)| archive.members.iter().map(|member| (Some(path.as_str()), member)));
        members.chain(self.loose.iter().map(|file| (None, file)))
    }
}

pub fn full_name(archive: Option<&str>, file: &File) -> String {
    archive.map_or_else(|| file.path.clone(), |archive| format!("{archive}/{}", file.path))
}

pub fn summary(file: &File, name: &str) -> Result<String> {
    let bytes = file.data.read_all().and_then(gzip::unwrap).in_file(name)?;
    decode(Kind::of(name, &bytes), name, &bytes).map(|decoded| decoded.summary).in_file(name)
}
