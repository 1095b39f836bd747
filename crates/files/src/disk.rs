//! Files and folders of the host.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use greenroom_core::{Error, Result, limits, windows_1252};

use crate::Source;
use crate::tree::Stored;

/// Opened for each read, so that a tree of any size holds no handles.
pub(crate) struct DiskFile {
    path: PathBuf,
    size: u64,
}

impl DiskFile {
    /// A file that cannot be reached is empty, and reading it gives the reason.
    pub(crate) fn new(path: &Path) -> Self {
        Self { path: path.into(), size: fs::metadata(path).map_or(0, |metadata| metadata.len()) }
    }
}

impl Source for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let mut file = fs::File::open(&self.path)?;
        file.seek(SeekFrom::Start(offset))?;
        Ok(file.read_exact(buffer)?)
    }
}

/// Names copied from old discs are often not UTF-8.
pub(crate) fn name_text(name: &OsStr) -> String {
    match name.to_str() {
        Some(name) => name.into(),
        None => windows_1252::decode(name.as_encoded_bytes()),
    }
}

/// Every file under `root`.
pub(crate) fn list_all(root: &Path) -> Result<Vec<(String, Stored)>> {
    fs::read_dir(root)?;
    let limit = limits::TREE_ENTRIES;
    match list(root, limit) {
        (files, true) => Ok(files),
        (_, false) => Err(Error::too_large(format!("more than {limit} files and folders"))),
    }
}

/// The files nearest `root`. It may be someone's whole home folder, so the search stops early.
/// Also says whether that was all of them.
pub(crate) fn list_nearest(root: &Path) -> (Vec<(String, Stored)>, bool) {
    list(root, limits::NEIGHBOUR_ENTRIES)
}

/// Breadth first, until `budget` entries are seen. Also says whether that was all of them.
fn list(root: &Path, budget: usize) -> (Vec<(String, Stored)>, bool) {
    let (mut files, mut seen) = (Vec::new(), 0);
    let (mut entered, real_root) = (BTreeSet::new(), root.canonicalize().unwrap_or_default());
    // Links wait until the end, so that a folder with two names is listed under its real one.
    let (mut folders, mut links) = (VecDeque::from([(String::new(), root.to_owned())]), VecDeque::new());
    while let Some((prefix, folder)) = folders.pop_front().or_else(|| links.pop_front()) {
        if seen > budget {
            break;
        }
        let Ok(real) = folder.canonicalize() else { continue };
        let leads_back = !prefix.is_empty() && real_root.starts_with(&real);
        if leads_back || !entered.insert(real) {
            continue;
        }
        let most = if prefix.is_empty() { limits::TREE_ENTRIES } else { budget - seen };
        let mut entries: Vec<_> =
            fs::read_dir(&folder).into_iter().flatten().flatten().take(most + 1).collect();
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        seen += entries.len();
        for entry in entries {
            let (name, path) = (name_text(&entry.file_name()), entry.path());
            let Ok(own) = entry.file_type() else { continue };
            let target =
                if own.is_symlink() { fs::metadata(&path).map(|to| to.file_type()) } else { Ok(own) };
            match target {
                Ok(kind) if kind.is_file() => files.push((format!("{prefix}{name}"), Stored::Disk(path))),
                Ok(kind) if kind.is_dir() && (!name.starts_with('.') || name == ".AppleDouble") => {
                    let queue = if own.is_symlink() { &mut links } else { &mut folders };
                    queue.push_back((format!("{prefix}{name}/"), path));
                }
                _ => {}
            }
        }
    }
    (files, seen <= budget)
}
