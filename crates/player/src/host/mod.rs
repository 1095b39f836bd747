//! Playing with a file system: the files that a run reads and writes.

mod disk_storage;
#[doc(hidden)]
pub mod finder;
mod folder_sink;
mod inputs;
mod save_dir;
mod session;
mod video;
mod wav_file;
mod whole_file;

#[doc(hidden)]
pub use disk_storage::DiskStorage;
pub use folder_sink::{FolderSink, spare_if_different};
pub use inputs::Inputs;
pub use session::{Session, Setup};
pub use whole_file::write_whole;

use std::path::Path;

use greenroom_core::{Context, Error, Picture, Result, limits};

/// Writes a picture as a PNG, whole or not at all.
pub fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    write_whole(path, &greenroom_gfx::png::encode(picture).at_path(path)?)
}

/// A whole file, if it is within the limit of size.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    use std::io::Read;
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).at_path(path)?;
    file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).at_path(path)?;
    limits::file_bytes(bytes.len() as u64).at_path(path)?;
    Ok(bytes)
}

trait AtPath<T> {
    fn at_path(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> AtPath<T> for Result<T, E> {
    fn at_path(self, path: &Path) -> Result<T> {
        self.in_file(&path.to_string_lossy())
    }
}
