use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Error, Output, Result, limits};

/// The files that a game writes for itself. They are part of the engine's state; the host mirrors
/// each [`FileChange`] to a real folder, if it has one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveFolder {
    files: BTreeMap<String, ByteBuf>,
}

/// `name` is a plain file name that is safe on every platform. No `contents` means deleted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub name: String,
    pub contents: Option<Vec<u8>>,
}

impl SaveFolder {
    /// The name under which a game's path is kept: its last part, in lower case. The folder is flat,
    /// so no path can lead out of it.
    pub fn file_name(path: &str) -> String {
        let last = path.rsplit(['/', '\\', ':']).next().unwrap_or_default();
        let safe = |c: char| if c.is_control() || "<>\"|?*".contains(c) { '_' } else { c };
        let name: String = last.trim_matches([' ', '.']).to_lowercase().chars().map(safe).take(100).collect();
        let stem = name.split('.').next().unwrap_or_default();
        let device =
            matches!(stem.trim_end_matches(char::is_numeric), "con" | "prn" | "aux" | "nul" | "com" | "lpt");
        if name.is_empty() || device { format!("_{name}") } else { name }
    }

    pub fn read(&self, path: &str) -> Option<&[u8]> {
        self.files.get(&Self::file_name(path)).map(|contents| contents.as_slice())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// These files, with those of `top` laid over them.
    #[doc(hidden)]
    pub fn overlaid(&self, top: &Self) -> Self {
        let mut files = self.files.clone();
        files.extend(top.files.clone());
        Self { files }
    }

    #[doc(hidden)]
    pub fn write(&mut self, path: &str, contents: Vec<u8>, output: &mut Output) -> Result<()> {
        let name = Self::file_name(path);
        let others = self.files.iter().filter(|(other, _)| **other != name);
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
        self.files.insert(name, contents.into());
        Ok(())
    }

    /// Returns whether the file was there.
    #[doc(hidden)]
    pub fn delete(&mut self, path: &str, output: &mut Output) -> bool {
        let name = Self::file_name(path);
        let existed = self.files.remove(&name).is_some();
        if existed {
            output.file_changes.push(FileChange { name, contents: None });
        }
        existed
    }
}

impl FromIterator<(String, Vec<u8>)> for SaveFolder {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        Self {
            files: files.into_iter().map(|(path, bytes)| (Self::file_name(&path), bytes.into())).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leads_out_of_the_folder() {
        let names =
            ["../../etc/Passwd", "C:\\GAME\\HI.TXT", "HD:Folder:..", "NUL.txt"].map(SaveFolder::file_name);
        assert_eq!(names, ["passwd", "hi.txt", "_", "_nul.txt"]);
    }
}
