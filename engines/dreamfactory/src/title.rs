//! Finds what to play among a game's files.

use greenroom_core::{Context, Error, Identity, Result, stable_hash};
use greenroom_files::{File, Game};

use crate::assets::{FileId, is_on_disc};
use crate::format::{Container, Kind, Slot, Version};

pub(crate) struct Title<'a> {
    /// The game's own boot file, if it has one that we run.
    pub boot: Option<&'a File>,
    /// A file that is played alone, under the stand-in for a boot script.
    pub lone: Option<&'a File>,
}

/// The named file, or else every file of the game whose name and first bytes are DreamFactory's.
pub(crate) fn files(game: &Game) -> Vec<&File> {
    let by_name =
        game.tree.paths().filter(|path| Kind::by_name(path).is_some()).filter_map(|path| game.tree.get(path));
    match game.named() {
        Some(file) => [file].into_iter().filter(|file| Container::recognises(file)).collect(),
        None => by_name.filter(|file| Container::recognises(file)).collect(),
    }
}

impl<'a> Title<'a> {
    pub fn find(game: &'a Game) -> Option<Result<Self>> {
        let files = files(game);
        let boot = || {
            game.tree
                .paths()
                .find(|path| Kind::by_name(path) == Some((Kind::Boot, Version::Five)))
                .and_then(|path| game.tree.get(path))
        };
        let first = *files.first()?;
        if game.named().is_some() {
            return match Container::open(first).map(|file| (file.kind, file.version)) {
                Ok((Some(Kind::Boot), Version::Five)) => Some(Ok(Self { boot: Some(first), lone: None })),
                Ok((Some(Kind::Room | Kind::Stage), _) | (Some(Kind::Film), Version::Five)) => {
                    Some(Ok(Self { boot: boot(), lone: Some(first) }))
                }
                Ok(_) => None,
                Err(error) => Some(Err(error)),
            };
        }
        if let Some(boot) = boot() {
            return Some(Ok(Self { boot: Some(boot), lone: None }));
        }
        if is_on_disc(first, "RJDisk2") || is_on_disc(first, "RJDisk3") {
            return Some(Err(Error::missing(
                "RedJack's first disc, RJDisk1, is missing; it holds bootfile.boot",
            )));
        }
        let of_kind = |kind| {
            files.iter().copied().find(|file| Kind::by_name(&file.path).is_some_and(|(own, _)| own == kind))
        };
        Some(Ok(Self { boot: None, lone: Some(of_kind(Kind::Room).or_else(|| of_kind(Kind::Stage))?) }))
    }

    fn identity(&self) -> Result<Identity> {
        let file = self.lone.or(self.boot).ok_or_else(|| Error::missing("no file to play"))?;
        let container = Container::open(file)?;
        let known = [Slot::HEADER, Slot::MAIN, Slot(2)].into_iter().filter(|&slot| container.has(slot));
        let blocks: Result<Vec<_>> = known.map(|slot| Ok(container.block(slot)?.bytes)).collect();
        let folder =
            file.folder().rsplit('/').next().filter(|folder| self.lone.is_none() && !folder.is_empty());
        let title = folder.map_or(FileId::named(&file.path).stem().to_owned(), String::from);
        Ok(Identity { title, fingerprint: stable_hash(&blocks.in_file(&file.path)?.concat()) })
    }
}

pub fn detect(game: &Game) -> Option<Result<Identity>> {
    Some(Title::find(game)?.and_then(|title| title.identity()))
}
