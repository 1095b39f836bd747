use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize, Serializer};
use serde_bytes::ByteBuf;

use crate::{Error, Output, Result, limits, locked, stable_hash};

/// Stands between a path's parts in a file's name.
const SEPARATOR: &str = "%2f";
const LONGEST_NAME: usize = 100;
/// Files that Greenroom keeps about the game's files, and that no listing shows.
const NOTES: &str = "greenroom-";

/// The files that a game writes for itself. They are part of the engine's state; the host mirrors
/// each [`FileChange`] to a real folder, if it has one.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct SaveFolder {
    /// By name. An empty entry under a name with a `/` before it says that the game wrote that file with no folder.
    files: BTreeMap<String, Arc<ByteBuf>>,
    /// Those from a folder that may hold other things too. A state leaves them out until the game reads them.
    #[serde(skip)]
    lent: BTreeSet<String>,
    /// Which of them it has read. Copies share it, so that an earlier one learns what a replay will need.
    #[serde(skip)]
    read: Arc<Mutex<BTreeSet<String>>>,
}

/// `name` is a plain file name that is safe on every platform. No `contents` means deleted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub name: String,
    pub contents: Option<Vec<u8>>,
}

impl SaveFolder {
    /// The last part of a path, in lower case and safe on every platform. A file in a folder is kept under
    /// its parts joined by `%2f`, so no path can lead out.
    pub fn file_name(path: &str) -> String {
        let last = path.rsplit(['/', '\\', ':']).next().unwrap_or_default();
        let safe = |c: char| if c.is_control() || "<>\"|?*".contains(c) { '_' } else { c };
        let name = last.trim_matches([' ', '.']).to_lowercase();
        let name: String = name.chars().map(safe).take(LONGEST_NAME).collect();
        let stem = name.split('.').next().unwrap_or_default();
        let device =
            matches!(stem.trim_end_matches(char::is_numeric), "con" | "prn" | "aux" | "nul" | "com" | "lpt");
        if name.is_empty() || device { format!("_{name}") } else { name }
    }

    /// What stands before the names of the files in a folder. A drive's letter does not count.
    fn prefix(folder: &str) -> String {
        let folder = folder.get(2..).filter(|_| folder.as_bytes()[1] == b':').unwrap_or(folder);
        let parts = folder.split(['/', '\\', ':']).filter(|part| !part.trim_matches([' ', '.']).is_empty());
        let prefix: String = parts.map(|part| Self::file_name(part) + SEPARATOR).collect();
        if prefix.len() > LONGEST_NAME * 3 / 5 {
            return format!("{:016x}{SEPARATOR}", stable_hash(prefix.as_bytes()));
        }
        prefix
    }

    fn name_for_writing(path: &str) -> String {
        let folder = path.rfind(['/', '\\', ':']).map_or("", |end| &path[..=end]);
        Self::file_name(&(Self::prefix(folder) + &Self::file_name(path)))
    }

    /// Release ce64598 dropped a path's folders. Such a file answers for any folder, until the game writes
    /// one of that name.
    fn may_be_of_any_folder(&self, name: &str) -> bool {
        let namesake = format!("{SEPARATOR}{name}");
        !name.contains(SEPARATOR)
            && !self.files.contains_key(&format!("/{name}"))
            && !self.files.keys().any(|other| other.ends_with(&namesake))
    }

    fn name_for_reading(&self, path: &str) -> String {
        let (name, flat) = (Self::name_for_writing(path), Self::file_name(path));
        if !self.files.contains_key(&name) && self.may_be_of_any_folder(&flat) { flat } else { name }
    }

    pub fn read(&self, path: &str) -> Option<&[u8]> {
        let name = self.name_for_reading(path);
        let contents = self.files.get(&name)?;
        if self.lent.contains(&name) {
            locked(&self.read).insert(name);
        }
        Some(contents)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str).filter(|name| !name.starts_with('/'))
    }

    /// The files and folders directly in `folder`.
    #[doc(hidden)]
    pub fn list(&self, folder: &str) -> Vec<String> {
        let prefix = Self::prefix(folder);
        let shown = || self.names().filter(|name| !name.starts_with(NOTES));
        let inside = shown().filter_map(|name| name.strip_prefix(&prefix)?.split(SEPARATOR).next());
        let names: BTreeSet<_> = inside.collect();
        names.into_iter().map(String::from).collect()
    }

    /// Files from a folder that may hold other things too. None gets into a save unless the game uses it.
    #[doc(hidden)]
    pub fn lent(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let folder = Self::from_iter(files);
        Self { lent: folder.files.keys().cloned().collect(), ..folder }
    }

    /// The lent files that the game has yet to read.
    #[doc(hidden)]
    pub fn unread(&self) -> Self {
        let mut unread = self.clone();
        unread.files.retain(|name, _| self.lent.contains(name) && !locked(&self.read).contains(name));
        unread
    }

    /// These files, with those of `top` laid over them.
    #[doc(hidden)]
    pub fn overlaid(&self, top: &Self) -> Self {
        let mut all = top.clone();
        all.lent.retain(|name| !self.files.contains_key(name));
        self.files
            .iter()
            .for_each(|(name, contents)| _ = all.files.entry(name.clone()).or_insert(contents.clone()));
        all
    }

    #[doc(hidden)]
    pub fn write(&mut self, path: &str, contents: Vec<u8>, output: &mut Output) -> Result<()> {
        let name = Self::name_for_writing(path);
        let others = self.files.iter().filter(|(other, _)| **other != name && !other.starts_with('/'));
        // Each file counts as at least a disc block, which also bounds their number.
        let used: usize = others.map(|(_, contents)| contents.len().max(4096)).sum();
        if used + contents.len() > limits::SAVE_FOLDER_BYTES {
            let limit = limits::SAVE_FOLDER_BYTES;
            return Err(
                Error::too_large(format!("the save folder is limited to {limit} bytes")).in_file(name)
            );
        }
        output.file_changes.retain(|change| change.name != name);
        output.file_changes.push(FileChange { name: name.clone(), contents: Some(contents.clone()) });
        if !name.contains(SEPARATOR) {
            self.files.insert(format!("/{name}"), Arc::default());
        }
        self.lent.remove(&name);
        self.files.insert(name, Arc::new(contents.into()));
        Ok(())
    }

    /// Returns whether the file was there.
    #[doc(hidden)]
    pub fn delete(&mut self, path: &str, output: &mut Output) -> bool {
        let name = self.name_for_reading(path);
        let existed = self.read(path).is_some();
        if existed {
            self.files.remove(&name);
            self.files.remove(&format!("/{name}"));
            output.file_changes.push(FileChange { name, contents: None });
        }
        existed
    }
}

impl Serialize for SaveFolder {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct SaveFolder<'a> {
            files: BTreeMap<&'a String, &'a ByteBuf>,
        }
        let read = locked(&self.read).clone();
        let used = self.files.iter().filter(|(name, _)| !self.lent.contains(*name) || read.contains(*name));
        SaveFolder { files: used.map(|(name, contents)| (name, &**contents)).collect() }.serialize(serializer)
    }
}

impl PartialEq for SaveFolder {
    fn eq(&self, other: &Self) -> bool {
        self.files == other.files
    }
}

impl Eq for SaveFolder {}

impl FromIterator<(String, Vec<u8>)> for SaveFolder {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (Self::file_name(&path), Arc::new(bytes.into())));
        Self { files: files.collect(), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leads_out_of_the_folder() {
        let paths = ["../../etc/Passwd", "C:\\GAME\\HI.TXT", "HD:Folder:..", "NUL.txt"];
        assert_eq!(paths.map(SaveFolder::file_name), ["passwd", "hi.txt", "_", "_nul.txt"]);
        let names = paths.map(SaveFolder::name_for_writing);
        assert_eq!(names, ["etc%2fpasswd", "game%2fhi.txt", "hd%2ffolder%2f_", "_nul.txt"]);
    }

    #[test]
    fn folders_stay_apart_and_a_flat_folder_is_still_found() {
        let (mut files, output) =
            (SaveFolder::from_iter([("old.dat".into(), vec![1])]), &mut Output::default());
        files.write("ann/save.dat", vec![2], output).unwrap();
        files.write("top.dat", vec![3], output).unwrap();
        let found = ["ann/old.dat", "ANN\\Save.dat", "bob/save.dat", "save.dat", "top.dat", "bob/top.dat"];
        assert_eq!(found.map(|path| files.read(path).map_or(0, |bytes| bytes[0])), [1, 2, 0, 0, 3, 0]);
        assert_eq!(
            (files.list("").join(" "), files.list("Ann/").join(" ")),
            ("ann old.dat top.dat".into(), "save.dat".into())
        );
    }
}
