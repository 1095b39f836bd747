//! The library on a disk: for each save an ordinary save file, with a small picture beside it.

use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use greenroom_core::{Error, Result};

use super::whole_file::{is_unfinished, sweep, write_dated};
use super::{AtPath, read};
use crate::keeping::{Change, Place, Shelf, Slot, Storage};

/// A second name for the newest automatic save, for `--load`.
const NEWEST: &str = "auto.sav";

/// Writes on a thread of its own, so that play does not wait for the disk.
pub struct DiskStorage {
    root: PathBuf,
    writing: Option<JoinHandle<Result<()>>>,
    failure: Option<Error>,
}

impl DiskStorage {
    pub fn new(root: PathBuf) -> Self {
        Self { root, writing: None, failure: None }
    }

    pub fn picture_path(root: &Path, place: &Place) -> PathBuf {
        path_of(root, place).with_extension("png")
    }

    fn wait(&mut self) {
        let ended = self.writing.take().map(JoinHandle::join);
        let ended = ended.map(|ended| ended.unwrap_or_else(|_| Err(Error::invalid("the write broke off"))));
        self.failure = self.failure.take().or(ended.and_then(Result::err));
    }
}

impl Drop for DiskStorage {
    fn drop(&mut self) {
        self.wait();
    }
}

fn folder_of(root: &Path, shelf: Shelf, game: &str) -> PathBuf {
    root.join(if shelf == Shelf::Saves { "saves" } else { "games" }).join(game)
}

fn path_of(root: &Path, Place { shelf, game, name }: &Place) -> PathBuf {
    folder_of(root, *shelf, game).join(if *shelf == Shelf::Saves {
        format!("{name}.sav")
    } else {
        name.clone()
    })
}

fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    read(path).map(Some).or_else(|error| if path.exists() { Err(error) } else { Ok(None) })
}

/// No picture is better than that of the save before.
fn set_picture(save: &Path, png: Option<Vec<u8>>, time: SystemTime) {
    let path = save.with_extension("png");
    if png.is_none_or(|png| write_dated(&path, &png, time).is_err()) {
        let _ = fs::remove_file(path);
    }
}

/// Unless it is the only name of its save, which an earlier release may have written just now.
fn unlink_newest(beside: &Path, twin_time: Option<SystemTime>) {
    let newest = beside.with_file_name(NEWEST);
    let others =
        beside.parent().into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let mut others = others.filter(|path| *path != newest && path.extension().is_some_and(|it| it == "sav"));
    let time = modified(&newest);
    if time == twin_time || others.any(|path| modified(&path) == time) {
        let _ = fs::remove_file(newest);
    }
}

fn apply(root: &Path, change: Change) -> Result<()> {
    match change {
        Change::Put { place, bytes, picture, time } => {
            let (path, time) = (path_of(root, &place), UNIX_EPOCH + Duration::from_millis(time));
            let before = modified(&path);
            write_dated(&path, &bytes, time)?;
            if place.shelf == Shelf::Saves {
                if matches!(Slot::named(&place.name), Some(Slot::End(_))) {
                    unlink_newest(&path, before);
                    let _ = fs::hard_link(&path, path.with_file_name(NEWEST));
                }
                set_picture(&path, picture.and_then(|it| greenroom_gfx::png::encode(&it).ok()), time);
            }
        }
        Change::Copy { from, to, unless } => {
            let (source, path) = (path_of(root, &from), path_of(root, &to));
            if let Some(bytes) = read_if_there(&source)?.filter(|bytes| !unless.contains(bytes)) {
                let time = modified(&source).unwrap_or_else(SystemTime::now);
                write_dated(&path, &bytes, time)?;
                if to.shelf == Shelf::Saves {
                    set_picture(&path, fs::read(source.with_extension("png")).ok(), time);
                }
            }
        }
        Change::Remove { place, only } => {
            let path = path_of(root, &place);
            if only.is_some() && only != read_if_there(&path)? {
                return Ok(());
            }
            let time = modified(&path);
            fs::remove_file(&path)
                .or_else(|error| if error.kind() == NotFound { Ok(()) } else { Err(error) })
                .at_path(&path)?;
            if place.shelf == Shelf::Saves {
                let _ = fs::remove_file(path.with_extension("png"));
                if modified(&path.with_file_name(NEWEST)) == time {
                    unlink_newest(&path, time);
                }
            }
        }
    }
    Ok(())
}

impl Storage for DiskStorage {
    fn now(&self) -> u64 {
        milliseconds(SystemTime::now())
    }

    fn player_number(&self) -> u32 {
        use std::hash::{BuildHasher, RandomState};
        RandomState::new().hash_one(()) as u32
    }

    fn list(&mut self, shelf: Shelf, game: &str) -> Result<Vec<(String, u64)>> {
        self.wait();
        let folder = folder_of(&self.root, shelf, game);
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        sweep(&folder);
        let listed = fs::read_dir(&folder).at_path(&folder)?.flatten().filter_map(|entry| {
            let name = entry.file_name().into_string().ok().filter(|_| !is_unfinished(&entry.path()))?;
            let name = if shelf == Shelf::Saves { name.strip_suffix(".sav")?.into() } else { name };
            Some((name, milliseconds(modified(&entry.path())?)))
        });
        Ok(listed.collect())
    }

    fn read(&mut self, place: &Place) -> Result<Option<Vec<u8>>> {
        self.wait();
        read_if_there(&path_of(&self.root, place))
    }

    fn commit(&mut self, changes: Vec<Change>) {
        self.wait();
        let root = self.root.clone();
        self.writing =
            Some(thread::spawn(move || changes.into_iter().try_for_each(|change| apply(&root, change))));
    }

    fn outcome(&mut self, wait: bool) -> Result<()> {
        if wait || self.writing.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait();
        }
        self.failure.take().map_or(Ok(()), Err)
    }
}
