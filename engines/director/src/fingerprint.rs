//! What tells one game from another: its first movie and, behind a loader, the movie that is loaded.

use greenroom_core::{Context, Error, Identity, Result, stable_hash};
use greenroom_files::{File, Game, Tree};

use crate::catalogue;
use crate::mentions::Destinations;
use crate::source::open_movie;
use crate::title::{Title, is_directors, is_playable, stem};

/// A longer file counts by this much of its start, and its size.
const HASHED_BYTES: u64 = 16 << 20;
/// A first movie this small may be a stub that many games share.
const STUB_BYTES: u64 = 64 << 10;

pub fn detect(game: &Game) -> Option<Result<Identity>> {
    Some(Title::find(game, None)?.and_then(|title| {
        let first = first_file(game, &title)?;
        let mut hashes = Vec::new();
        for file in
            [first].into_iter().chain(title.embedded.iter().skip(1)).chain(loaded_by(first, &game.tree))
        {
            // An old Mac movie is all in its resource fork.
            let data = file.resource_fork.as_ref().filter(|_| file.data.size() == 0).unwrap_or(&file.data);
            hashes.extend(stable_hash(&data.head(HASHED_BYTES).in_file(&file.path)?).to_le_bytes());
            hashes.extend(data.size().to_le_bytes());
        }
        let fingerprint = stable_hash(&hashes);
        Ok(Identity {
            title: catalogue::entry(fingerprint).map_or(stem(first.name()), |it| it.title).into(),
            fingerprint,
        })
    }))
}

/// That of release ce64598, which covered the start of the first movie alone.
pub fn former_fingerprints(game: &Game) -> Vec<u64> {
    let title = Title::without_pages(game);
    let head = title.and_then(|title| first_file(game, &title).ok()?.data.head(1 << 16).ok());
    head.iter().map(|head| stable_hash(head)).collect()
}

/// The paths of the files that may each be named as a game.
pub fn beginnings(game: &Game) -> Vec<String> {
    game.tree.files().filter(|file| is_directors(file)).map(|file| file.path.clone()).collect()
}

fn first_file<'a>(game: &'a Game, title: &'a Title) -> Result<&'a File> {
    let file = title.embedded.first().or_else(|| game.tree.get(&title.first));
    file.ok_or_else(|| Error::missing("no Director movie"))
}

/// If `first` is a loader, the largest movie that it goes to. A loader is smaller than what it loads.
fn loaded_by<'a>(first: &File, tree: &'a Tree) -> Option<&'a File> {
    const MOST_NAMES: usize = 16;
    const LARGEST_LOADER: u64 = 1 << 20;
    let size = Some(first.data.size()).filter(|size| *size <= LARGEST_LOADER)?;
    let destinations = Destinations::of(&open_movie(first).ok()?);
    if !destinations.fetches && size > STUB_BYTES {
        return None;
    }
    let find = |name: &String| {
        let spellings =
            [name.clone()].into_iter().chain(["dcr", "dxr", "dir"].map(|it| format!("{}.{it}", stem(name))));
        let file =
            |name: String| tree.get(&format!("{}/{name}", first.folder())).or_else(|| tree.find(&name));
        spellings.filter_map(file).find(|file| is_playable(file))
    };
    let movies = destinations.names.iter().take(MOST_NAMES).filter_map(find);
    movies.filter(|file| file.data.size() > size).max_by_key(|file| file.data.size())
}
