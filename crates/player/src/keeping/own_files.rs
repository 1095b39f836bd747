//! The files that a game writes for itself, in a storage that other players may write to as well.

use std::collections::BTreeMap;

use greenroom_core::{FileChange, Result, SaveFolder};

use super::{Change, Place, Shelf, Storage};

/// Begins the name of a note that a former fingerprint's data has been copied.
pub(super) const ADOPTED: &str = "greenroom-adopted-";

#[derive(Default)]
struct File {
    /// Its name in the storage, whose letter case may differ.
    stored_as: Option<String>,
    time: Option<u64>,
    /// What the storage was last seen to hold.
    seen: Option<Vec<u8>>,
    /// What the game last wrote, until the storage is seen to have changed.
    written: Option<Option<Vec<u8>>>,
}

pub(super) struct OwnFiles {
    game: String,
    files: BTreeMap<String, File>,
}

impl OwnFiles {
    pub(super) fn open(storage: &mut dyn Storage, game: &str) -> Result<Self> {
        let mut files = Self { game: game.into(), files: BTreeMap::new() };
        files.refresh(storage).map(|_| files)
    }

    pub(super) fn folder(&self) -> SaveFolder {
        let contents = |file: &File| file.written.as_ref().unwrap_or(&file.seen).clone();
        self.files.iter().filter_map(|(name, file)| Some((name.clone(), contents(file)?))).collect()
    }

    /// What another player wrote in the meantime is set aside, not written over.
    pub(super) fn write(&mut self, storage: &mut dyn Storage, FileChange { name, contents }: FileChange) {
        let file = self.files.entry(name.clone()).or_default();
        let (time, number) = (storage.now(), storage.player_number());
        let aside = Place {
            shelf: Shelf::Files,
            game: format!("{}/replaced", self.game),
            name: format!("{time}-{number:x}-{name}"),
        };
        let place = Place {
            shelf: Shelf::Files,
            game: self.game.clone(),
            name: file.stored_as.clone().unwrap_or(name),
        };
        let own = file.written.replace(contents.clone()).flatten().into_iter().chain(file.seen.clone());
        let change = match contents {
            Some(bytes) => Change::Put { place: place.clone(), bytes, picture: None, time },
            None => Change::Remove { place: place.clone(), only: None },
        };
        storage.commit(vec![Change::Copy { from: place, to: aside, unless: own.collect() }, change]);
    }

    /// Writes again what did not reach the storage. Gives what other players have written since the last call.
    pub(super) fn refresh(&mut self, storage: &mut dyn Storage) -> Result<SaveFolder> {
        let listed = storage.list(Shelf::Files, &self.game)?.into_iter();
        let listed = listed.filter(|(name, _)| !name.starts_with(ADOPTED));
        let mut listed: BTreeMap<_, _> =
            listed.map(|entry| (SaveFolder::file_name(&entry.0), entry)).collect();
        listed.keys().for_each(|name| _ = self.files.entry(name.clone()).or_default());
        let (mut theirs, mut unkept) = (Vec::new(), Vec::new());
        for (name, file) in &mut self.files {
            let (stored_as, time) = listed.remove(name).unzip();
            if time == file.time && file.written.is_none() {
                continue;
            }
            let place =
                stored_as.clone().map(|name| Place { shelf: Shelf::Files, game: self.game.clone(), name });
            let stored = place.map(|place| storage.read(&place)).transpose()?.flatten();
            match file.written.take() {
                Some(written) if written == stored => {}
                Some(contents) if stored == file.seen => {
                    unkept.push(FileChange { name: name.clone(), contents })
                }
                _ => theirs.extend(stored.clone().map(|bytes| (name.clone(), bytes))),
            }
            *file = File { stored_as, time, seen: stored, written: None };
        }
        unkept.into_iter().for_each(|change| self.write(storage, change));
        Ok(theirs.into_iter().collect())
    }
}
