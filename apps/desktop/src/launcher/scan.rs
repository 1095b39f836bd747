//! Finding the games in what the user pointed at.

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use greenroom_player::tools::recognises;
use greenroom_player::{Error, Game, detect};
use serde::{Deserialize, Serialize};

use crate::storage::GameId;
use crate::theme::counted;

const DEEPEST: usize = 5;
/// Only these are tried as games of their own in a folder. A file that is named is known by its content.
const CONTAINERS: [&str; 7] = ["zip", "7z", "iso", "cue", "chd", "img", "dcr"];
const SEVERAL_DISCS: [&str; 2] = ["dreamfactory", "grime"];
const NEEDS: &str = "Director needs a movie or a projector; DreamFactory its discs with the BOOTFILE, or a room; \
    Daggerfall the ARENA2 folder; GrimE its .m4b archives; and n-Space the disc as BIN/CUE or CHD.";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Found {
    pub path: PathBuf,
    pub title: String,
    #[serde(flatten)]
    pub id: GameId,
}

/// Hears how far the scan is, from 0 to 1, and where. It may stop the scan.
type Watch<'a> = &'a mut dyn FnMut(f32, &Path) -> ControlFlow<()>;

pub(super) struct Scan<'a> {
    watch: Watch<'a>,
    /// Containers that hold no playable game, each with the reason.
    pub refused: Vec<Error>,
}

fn identify(path: &Path) -> Result<Found, Error> {
    let (engine, identity) =
        detect(&Game::open(path, &[])?).map_err(|error| error.in_file(path.to_string_lossy()))?;
    Ok(Found { path: path.into(), id: GameId::new(engine.name(), &identity), title: identity.title })
}

impl<'a> Scan<'a> {
    pub(super) fn new(watch: Watch<'a>) -> Self {
        Self { watch, refused: Vec::new() }
    }

    /// The games at `path`, or a message on why there are none.
    pub(super) fn games(&mut self, path: &Path) -> Result<Vec<Found>, String> {
        let found = if path.is_dir() { self.folder(path, 0, [0.0, 1.0]) } else { Vec::new() };
        if !found.is_empty() {
            return Ok(found);
        }
        identify(path).map(|found| vec![found]).map_err(|error| explain(path, &error))
    }

    fn folder(&mut self, folder: &Path, depth: usize, [from, to]: [f32; 2]) -> Vec<Found> {
        let mut entries: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        entries.retain(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
        entries.sort();
        let (mut parts, mut contained, mut has_loose_files) = (Vec::new(), Vec::new(), false);
        let (mut volumes, refused_before) = (0, self.refused.len());
        let share = |index: usize| from + (to - from) * index as f32 / entries.len() as f32;
        for (index, path) in entries.iter().enumerate() {
            let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            if (self.watch)(share(index), path).is_break() {
                return [parts, contained].concat();
            } else if path.is_dir() {
                volumes += 1;
                if depth < DEEPEST {
                    parts.extend(self.folder(path, depth + 1, [share(index), share(index + 1)]));
                }
            } else if CONTAINERS.contains(&extension.as_str()) {
                volumes += 1;
                contained.extend(identify(path).map_err(|error| self.refused.push(error)));
            } else if path.is_file() && !has_loose_files {
                has_loose_files = recognises(&Game::open_alone(path));
            }
        }
        // A game's own folders, and each of its discs, can look like a game too.
        let all = || parts.iter().chain(&contained);
        let are_discs =
            volumes > 1 && SEVERAL_DISCS.iter().any(|&name| all().all(|part| part.id.engine == name));
        let is_one_game = has_loose_files || are_discs || all().count() == 0;
        if let Some(whole) = is_one_game.then(|| identify(folder).ok()).flatten() {
            // A stray file that is recognised does not make a collection into one of its games.
            if are_discs || all().all(|part| part.id != whole.id) || all().count() == 1 {
                parts.retain(|part| part.id.engine != whole.id.engine);
                contained.retain(|part| !are_discs && part.id != whole.id);
                parts.insert(0, whole);
                self.refused.truncate(refused_before);
            }
        }
        [parts, contained].concat()
    }
}

/// What is wrong, what is there, and what each engine would need.
fn explain(path: &Path, error: &Error) -> String {
    let Ok(game) = Game::open(path, &[]) else { return error.to_string() };
    let names: Vec<_> = game.named().map_or_else(|| game.tree.paths().collect(), |file| vec![file.name()]);
    let mut kinds = BTreeMap::<String, usize>::new();
    for extension in names.iter().filter_map(|name| Path::new(name).extension()) {
        *kinds.entry(extension.to_string_lossy().to_lowercase()).or_default() += 1;
    }
    let mut kinds: Vec<_> = kinds.into_iter().collect();
    kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let kinds: Vec<_> = kinds.iter().take(6).map(|(kind, count)| format!("{count} .{kind}")).collect();
    let kinds = if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
    format!("{error}\nFound: {}{kinds}.\n{NEEDS}", counted(names.len(), "file"))
}

#[cfg(test)]
mod tests {
    use greenroom_testkit::Scratch;

    use super::*;

    fn scan(path: &Path) -> Result<Vec<String>, String> {
        let found = Scan::new(&mut |_, _| ControlFlow::Continue(())).games(path)?;
        Ok(found.into_iter().map(|found| found.id.engine).collect())
    }

    #[test]
    fn a_collection_gives_each_game_once() {
        let scratch = Scratch::default();
        for demo in greenroom_demos::DEMOS {
            for (path, contents) in (demo.files)().unwrap() {
                scratch.write(&format!("shelf/{}/{path}", demo.engine), contents);
            }
            assert_eq!(scan(&scratch.join(&format!("shelf/{}", demo.engine))).unwrap(), [demo.engine]);
        }
        scratch.write("notes/a.txt", "hello");
        let mut engines: Vec<_> = greenroom_demos::DEMOS.iter().map(|demo| demo.engine).collect();
        engines.sort_unstable();
        assert_eq!(scan(scratch.path()).unwrap(), engines);
        let message = scan(&scratch.join("notes")).unwrap_err();
        assert!(message.contains("Found: 1 file (1 .txt)") && message.contains("ARENA2"), "{message}");
    }
}
