use std::fs::{self, File};
use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use greenroom_core::{Error, Result};
use tempfile::TempPath;

use super::AtPath;

const HIDDEN_PREFIX: &str = ".greenroom-";
const HIDDEN_SUFFIX: &str = ".part";

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    write_dated(path, contents, SystemTime::now())
}

pub(super) fn write_dated(path: &Path, contents: &[u8], time: SystemTime) -> Result<()> {
    let mut file = WholeFile::create(path)?;
    file.append(contents)?;
    file.writer.flush().at_path(path)?;
    if file.rename.is_some() {
        let _ = file.writer.get_ref().set_modified(time);
        // So that a power cut cannot leave the name on an empty file.
        file.writer.get_ref().sync_all().at_path(path)?;
    }
    file.finish()
}

pub(super) fn is_unfinished(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(HIDDEN_PREFIX) && name.ends_with(HIDDEN_SUFFIX)
}

/// Removes what a killed process left half written. A living one holds a lock from before its first byte.
pub(super) fn sweep(folder: &Path) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| is_unfinished(path)) {
        let is_begun = |about: fs::Metadata| {
            let age = about.modified().ok().and_then(|time| time.elapsed().ok());
            about.len() > 0 || age > Some(Duration::from_secs(2))
        };
        if fs::metadata(&path).is_ok_and(is_begun)
            && File::open(&path).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(path);
        }
    }
}

/// Grows under a hidden name, and takes its own only when it is finished.
pub(super) struct WholeFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The hidden name and the one to take. A device or a pipe is written directly, and has none.
    rename: Option<(TempPath, PathBuf)>,
}

impl WholeFile {
    pub(super) fn create(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::invalid("a folder, where a file is wanted")).at_path(path);
        }
        let stream = path.starts_with("/dev/fd") || path == "/dev/stdout" || path == "/dev/stderr";
        if stream || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            let file = File::options().append(true).open(path).at_path(path)?;
            return Ok(Self { path: path.into(), writer: BufWriter::new(file), rename: None });
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = target.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).at_path(path)?;
        let hidden = tempfile::Builder::new()
            .prefix(HIDDEN_PREFIX)
            .suffix(HIDDEN_SUFFIX)
            .make_in(folder, |path| File::create_new(path));
        let (file, hidden) = hidden.at_path(path)?.into_parts();
        // Where there are no locks, nothing is swept either.
        let _ = file.try_lock();
        Ok(Self { path: path.into(), writer: BufWriter::new(file), rename: Some((hidden, target)) })
    }

    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).at_path(&self.path)
    }

    /// Writes over a header whose counts were not known at first. A stream keeps the first one.
    pub(super) fn patch(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        if self.rename.is_none() {
            return Ok(());
        }
        self.writer.seek(SeekFrom::Start(offset)).at_path(&self.path)?;
        self.append(bytes)
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.writer.flush().at_path(&self.path)?;
        let Some((hidden, target)) = self.rename else { return Ok(()) };
        hidden.persist(target).map_err(|failure| failure.error).at_path(&self.path)
    }
}
