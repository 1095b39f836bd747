//! What a game may see of a folder that holds other things too.

use std::fmt::Debug;
use std::path::Path;

use crate::File;

/// Whose the files of a tree are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Company {
    /// All are the game's: it came as a folder or a container, or lies in a folder that is named after it.
    #[default]
    Alone,
    /// One file was named, and its neighbours may be anyone's.
    Unknown,
    /// It lies in a folder such as Downloads, where no document is taken for the game's.
    Strangers,
}

impl Company {
    /// Of the files in `folder`, if `file` was named in it.
    pub(crate) fn of(folder: &Path, file: Option<&str>) -> Self {
        let folder = folder.canonicalize().unwrap_or_default();
        let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let name = letters(&folder.file_name().unwrap_or_default().to_string_lossy());
        let common = ["desktop", "documents", "download", "downloads", "mydocuments", "temp", "tmp"];
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        if common.contains(&name.as_str()) || home == Some(folder) {
            return Self::Strangers;
        }
        let Some(file) = file else { return Self::Alone };
        let stem = letters(file.rsplit_once('.').map_or(file, |(stem, _)| stem));
        let is_namesake = stem == name || (name.len() >= 4 && stem.starts_with(&name));
        if is_namesake { Self::Alone } else { Self::Unknown }
    }
}

/// Decides for each file of a [`crate::Tree`]. `path` is the one that it had when the guard was set.
pub trait Guard: Debug + Send + Sync {
    /// Whether it is given to one who asks for it by name.
    fn lends(&self, path: &str, file: &File) -> bool;

    /// Whether it shows in listings.
    fn lists(&self, path: &str) -> bool;
}
