use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use greenroom_core::{Error, Result};

use super::AtPath;

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    let mut file = WholeFile::create(path)?;
    file.append(contents)?;
    file.sync()?;
    file.finish()
}

/// Grows under a hidden name, and takes its own only when it is finished.
pub(super) struct WholeFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The hidden name and the one to take. A device or a pipe is written directly, and has none.
    rename: Option<(PathBuf, PathBuf)>,
}

impl WholeFile {
    pub(super) fn create(path: &Path) -> Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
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
        let (hidden, file) = loop {
            let number = MADE.fetch_add(1, Ordering::Relaxed);
            let hidden = folder.join(format!(".greenroom-{}-{number}.part", std::process::id()));
            match File::create_new(&hidden) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => break (hidden, file.at_path(path)?),
            }
        };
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

    /// Waits for the disk, so that a power cut cannot leave the name on an empty file.
    fn sync(&mut self) -> Result<()> {
        self.writer.flush().at_path(&self.path)?;
        self.rename.iter().try_for_each(|_| self.writer.get_ref().sync_all()).at_path(&self.path)
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.writer.flush().at_path(&self.path)?;
        if let Some((hidden, target)) = &self.rename {
            fs::rename(hidden, target).at_path(&self.path)?;
        }
        self.rename = None;
        Ok(())
    }
}

impl Drop for WholeFile {
    fn drop(&mut self) {
        if let Some((hidden, _)) = &self.rename {
            let _ = fs::remove_file(hidden);
        }
    }
}
