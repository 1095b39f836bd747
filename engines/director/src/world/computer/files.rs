//! Files and folders. What was shipped can be read and copied; all that changes is in the save folder.

use greenroom_core::limits;

use super::drives::Drive;
use crate::format::Platform;
use crate::lingo::values::Unit;
use crate::mentions::last_part;
use crate::world::Playback;

pub const WINDOWS_FOLDER: &str = "WINDOWS";
pub const SYSTEM_FOLDER: &str = "System Folder";
/// The save folder holds only files, so an empty one of this name stands for a folder that a script made.
pub const FOLDER_NOTE: &str = "greenroom-folder";
/// A shipped file that is larger is not copied under its own name.
pub const LARGEST_COPY: u64 = 1 << 20;
/// The most files that one call copies or deletes.
const MOST_FILES: usize = 4096;

/// With the numbers that FileXtra gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    CannotDelete = -5,
    CannotRename = -6,
    NoFile = -7,
    IsAFolder = -8,
    CannotCreate = -9,
    DiskFull = -14,
    NoFolder = -15,
    IsAFile = -16,
    CannotMakeFolder = -17,
    CannotDeleteFolder = -18,
    NoDrive = -51,
    NoCd = -61,
    NameTaken = -210,
}

pub type Outcome = Result<(), Failure>;

pub fn inside(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.into()
    } else {
        format!("{}/{name}", folder.trim_end_matches(['\\', ':', '/']))
    }
}

pub fn parent(path: &str) -> &str {
    let path = path.trim_end_matches(['\\', ':', '/']);
    path.rfind(['\\', ':', '/']).map_or("", |end| &path[..=end])
}

/// With DOS's `*` and `?`, whatever the letter case. No pattern matches all.
pub fn matches(pattern: &str, name: &str) -> bool {
    let pattern = pattern.to_lowercase();
    let pattern = if pattern.is_empty() || pattern == "*.*" { "*" } else { &pattern };
    // Whether the pattern so far can match each start of the name.
    let name: Vec<_> = name.to_lowercase().chars().collect();
    let mut fits: Vec<_> = (0..=name.len()).map(|length| length == 0).collect();
    for wanted in pattern.chars().take(limits::MEMBER_NAME_BYTES) {
        let first = fits.iter().position(|&fit| fit).unwrap_or(usize::MAX);
        let next = |length: usize| match wanted {
            '*' => length >= first,
            _ => length > 0 && fits[length - 1] && (wanted == '?' || wanted == name[length - 1]),
        };
        fits = (0..=name.len()).map(next).collect();
    }
    fits[name.len()]
}

impl Playback {
    pub fn separator(&self) -> &'static str {
        if self.world.platform() == Platform::Mac { ":" } else { "\\" }
    }

    pub fn is_made_folder(&self, path: &str) -> bool {
        let own = self.own_path(path);
        !own.is_empty() && self.world.save_folder.list(&own).iter().any(|name| name == FOLDER_NOTE)
    }

    fn is_saved(&self, path: &str) -> bool {
        self.world.save_folder.read(&self.own_path(path)).is_some()
    }

    pub fn file_size(&self, path: &str) -> Option<u64> {
        let saved = self.world.save_folder.read(&self.own_path(path)).map(|bytes| bytes.len() as u64);
        saved.or_else(|| Some(self.assets.tree().get(&self.shipped_file(path)?)?.data.size()))
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.file_size(path).is_some()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        let own = self.own_path(path).to_lowercase();
        let is_systems = [WINDOWS_FOLDER, SYSTEM_FOLDER].iter().any(|top| {
            ["", "/system", "/temp", "/fonts", "/desktop", "/preferences", "/extensions"]
                .iter()
                .any(|inner| own == format!("{}{inner}", top.to_lowercase()))
        });
        is_systems
            || (parent(path).is_empty() && path.contains(':') && self.drive(path).is_some())
            || !self.world.save_folder.list(&own).is_empty()
            || self.shipped_folder(path).is_some()
    }

    /// The names in a folder: those of its folders, or those of its files.
    pub fn names_in(&mut self, folder: &str, pattern: &str, of_folders: bool) -> Vec<String> {
        let mut names = self.list_folder(folder);
        self.count_work(names.len() * 64, Unit::Item);
        let (shipped, own) = (self.shipped_folder(folder), self.own_path(folder));
        let is_folder = |name: &str| {
            shipped
                .as_ref()
                .is_some_and(|shipped| !self.assets.tree().list(&inside(shipped, name)).is_empty())
                || !self.world.save_folder.list(&inside(&own, name)).is_empty()
        };
        names.retain(|name| matches(pattern, name) && is_folder(name) == of_folders);
        names
    }

    pub fn write_file(&mut self, path: &str, contents: Vec<u8>) -> Outcome {
        let is_on_cd = path.contains(':') && matches!(Drive::named(self.cds(), path), Some(Drive::Cd(_)));
        if is_on_cd || last_part(path).is_empty() {
            return Err(Failure::CannotCreate);
        }
        self.count_work(contents.len(), Unit::ScannedByte);
        let written = self.world.save_folder.write(&self.own_path(path), contents, &mut self.output);
        written.map_err(|error| self.output.report(error)).or(Err(Failure::DiskFull))
    }

    pub fn check_file(&self, path: &str) -> Outcome {
        match () {
            () if self.is_file(path) => Ok(()),
            () if !path.trim().is_empty() && self.is_folder(path) => Err(Failure::IsAFolder),
            () => Err(Failure::NoFile),
        }
    }

    pub fn check_folder(&self, path: &str) -> Outcome {
        match () {
            () if !path.trim().is_empty() && self.is_folder(path) => Ok(()),
            () if self.is_file(path) => Err(Failure::IsAFile),
            () => Err(Failure::NoFolder),
        }
    }

    pub fn delete_file(&mut self, path: &str) -> Outcome {
        self.check_file(path)?;
        let was_saved = self.world.save_folder.delete(&self.own_path(path), &mut self.output);
        if was_saved { Ok(()) } else { Err(Failure::CannotDelete) }
    }

    pub fn copy_file(&mut self, from: &str, to: &str) -> Outcome {
        self.check_file(from)?;
        // A title that installs its own media would fill the save folder. They are found where they were shipped.
        let is_large = self.file_size(from).is_some_and(|size| size > LARGEST_COPY);
        if is_large && !self.is_saved(from) && last_part(from).eq_ignore_ascii_case(last_part(to)) {
            return Ok(());
        }
        self.write_file(to, self.read_file(from).ok_or(Failure::NoFile)?)
    }

    pub fn rename_file(&mut self, from: &str, to: &str) -> Outcome {
        self.check_file(from)?;
        match () {
            () if !self.is_saved(from) => Err(Failure::CannotRename),
            () if self.is_saved(to) => Err(Failure::NameTaken),
            () => self.copy_file(from, to).and_then(|()| self.delete_file(from)),
        }
    }

    pub fn make_folder(&mut self, path: &str) -> Outcome {
        if path.trim().is_empty() || self.is_folder(path) || self.is_saved(path) {
            return Err(Failure::CannotMakeFolder);
        }
        self.write_file(&inside(path, FOLDER_NOTE), Vec::new()).or(Err(Failure::CannotMakeFolder))
    }

    /// The folder itself and all below it, as paths from it.
    fn folders_in(&mut self, folder: &str) -> Vec<String> {
        let (mut found, mut next) = (vec![String::new()], 0);
        while let Some(inner) = found.get(next).filter(|_| found.len() < MOST_FILES).cloned() {
            found.extend(
                self.names_in(&inside(folder, &inner), "", true).iter().map(|name| inside(&inner, name)),
            );
            next += 1;
        }
        found
    }

    /// The files that match, and with `is_deep` those in the folders below.
    pub fn delete_files(&mut self, folder: &str, pattern: &str, is_deep: bool) -> Outcome {
        self.check_folder(folder)?;
        for inner in if is_deep { self.folders_in(folder) } else { vec![String::new()] } {
            let inner = inside(folder, &inner);
            for name in self.names_in(&inner, pattern, false) {
                self.delete_file(&inside(&inner, &name))?;
            }
        }
        Ok(())
    }

    /// With `is_deep` it need not be empty.
    pub fn delete_folder(&mut self, folder: &str, is_deep: bool) -> Outcome {
        self.check_folder(folder)?;
        let stays = self.shipped_folder(folder).is_some() || self.own_path(folder).is_empty();
        if stays || !(is_deep || self.list_folder(folder).is_empty()) {
            return Err(Failure::CannotDeleteFolder);
        }
        let folders = self.folders_in(folder);
        self.delete_files(folder, "", true)?;
        for inner in folders {
            let note = self.own_path(&inside(&inside(folder, &inner), FOLDER_NOTE));
            self.world.save_folder.delete(&note, &mut self.output);
        }
        Ok(())
    }

    /// The files that match, and with `is_deep` the folders below.
    pub fn copy_folder(&mut self, from: &str, to: &str, pattern: &str, is_deep: bool) -> Outcome {
        self.check_folder(from)?;
        let mut copied = 0;
        for inner in if is_deep { self.folders_in(from) } else { vec![String::new()] } {
            let (from, to) = (inside(from, &inner), inside(to, &inner));
            if !self.is_folder(&to) {
                self.make_folder(&to)?;
            }
            for name in self.names_in(&from, pattern, false) {
                copied += 1;
                if copied > MOST_FILES {
                    return Err(Failure::DiskFull);
                }
                self.copy_file(&inside(&from, &name), &inside(&to, &name))?;
            }
        }
        Ok(())
    }
}
