//! Finds the movies that a command is about.

use greenroom_core::{Error, Result};
use greenroom_files::{File, Game, Tree};

use crate::format::Projector;
use crate::title::is_directors;

/// Whether the game is, or holds, a movie or a projector of any version.
pub fn recognises(game: &Game) -> bool {
    match game.named() {
        Some(file) => is_directors(file),
        None => game.tree.files().any(is_directors),
    }
}

pub struct Movies {
    /// The game's files, with the projectors' movies among them.
    pub tree: Tree,
    pub entries: Vec<Result<Entry>>,
}

pub struct Entry {
    pub file: File,
    /// The path of the projector that holds it.
    pub projector: Option<String>,
}

impl Movies {
    /// The movie called `start`, else the named file, else all of them.
    pub fn of(game: &Game, start: Option<&str>) -> Result<Self> {
        let tree = game.modded_tree();
        let named = game.named_file.as_ref().and_then(|path| tree.get(path));
        let mut entries: Vec<_> = match (named, start) {
            (Some(file), None) => entries_of(file),
            _ => tree.files().filter(|file| is_directors(file)).flat_map(entries_of).collect(),
        };
        let embedded = entries.iter().flatten().filter(|entry| entry.projector.is_some());
        let tree = embedded.map(|entry| entry.file.clone()).collect::<Tree>().overlaid(&tree);
        if let Some(start) = start {
            let place = |matches: &dyn Fn(&str) -> bool| {
                entries.iter().position(|entry| entry.as_ref().is_ok_and(|entry| matches(&entry.file.path)))
            };
            let found = place(&|path| path.eq_ignore_ascii_case(start))
                .or_else(|| place(&|path| stem(path) == stem(start)));
            let found =
                found.ok_or_else(|| Error::missing(format!("the game has no movie named {start}")))?;
            entries = vec![entries.swap_remove(found)];
        }
        if entries.is_empty() {
            return Err(Error::missing("there is no Director movie here"));
        }
        Ok(Self { tree, entries })
    }
}

/// Empty for a projector that cannot be read.
pub fn path_of(entry: &Result<Entry>) -> String {
    entry.as_ref().map(|entry| entry.file.path.clone()).unwrap_or_default()
}

fn entries_of(file: &File) -> Vec<Result<Entry>> {
    if !Projector::recognise(&file.data) {
        return vec![Ok(Entry { file: file.clone(), projector: None })];
    }
    let entry = |movie| Ok(Entry { file: movie, projector: Some(file.path.clone()) });
    match Projector::open(file) {
        Ok(projector) => projector.movies.into_iter().map(entry).collect(),
        Err(error) => vec![Err(error.in_file(&file.path))],
    }
}

/// A file's name in lower case, without its extension or the folders of any platform.
pub fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\', ':']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase()
}
