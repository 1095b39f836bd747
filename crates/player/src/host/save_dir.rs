use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use greenroom_core::{Error, FileChange, Result, SaveFolder, limits};

use super::whole_file::{is_unfinished, sweep};
use super::{AtPath, Inputs, read, write_whole};

/// The real folder that mirrors a game's [`SaveFolder`].
pub(super) struct SaveDir {
    folder: PathBuf,
    /// Files that were there before, whose letter case is kept.
    found: BTreeMap<String, PathBuf>,
    /// Files that the game wrote itself, which are no inputs wherever they lie.
    own: Vec<PathBuf>,
}

impl SaveDir {
    /// The folder is made when the game first writes.
    pub(super) fn open(folder: &Path) -> Result<(Self, SaveFolder)> {
        let mut paths = Vec::new();
        if folder.exists() {
            paths.extend(fs::read_dir(folder).at_path(folder)?.flatten().map(|entry| entry.path()));
        }
        sweep(folder);
        paths.sort();
        let named = |path: PathBuf| Some((SaveFolder::file_name(&path.file_name()?.to_string_lossy()), path));
        let found: BTreeMap<_, _> = paths
            .into_iter()
            .filter(|path| path.is_file() && !is_unfinished(path))
            .filter_map(named)
            .collect();
        let size: u64 = found.values().flat_map(fs::metadata).map(|metadata| metadata.len()).sum();
        if size > limits::SAVE_FOLDER_BYTES as u64 {
            let limit = limits::SAVE_FOLDER_BYTES;
            return Err(Error::too_large(format!("a save folder of {size} bytes (the limit is {limit})")))
                .at_path(folder);
        }
        let files =
            found.iter().map(|(name, path)| Ok((name.clone(), read(path)?))).collect::<Result<Vec<_>>>()?;
        Ok((Self { folder: folder.into(), found, own: Vec::new() }, SaveFolder::lent(files)))
    }

    pub(super) fn mirror(&mut self, change: &FileChange, inputs: &Inputs) -> Result<()> {
        let name = SaveFolder::file_name(&change.name);
        let path = self.found.get(&name).cloned().unwrap_or_else(|| self.folder.join(name));
        if !self.own.contains(&path) {
            inputs.spare(&path)?;
            self.own.push(path.clone());
        }
        match &change.contents {
            Some(contents) => write_whole(&path, contents),
            None if path.exists() => fs::remove_file(&path).at_path(&path),
            None => Ok(()),
        }
    }
}
