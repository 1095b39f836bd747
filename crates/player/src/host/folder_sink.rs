use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use greenroom_core::tools::Sink;
use greenroom_core::{Error, Result, locked};

use super::whole_file::WholeFile;
use super::{AtPath, Inputs};

/// Writes files under one folder. No name leads out of it, and no file replaces a different one.
#[derive(Debug)]
pub struct FolderSink {
    folder: PathBuf,
    inputs: Inputs,
    replaces: bool,
    /// In lower case, since some file systems ignore it. Each has the last number given to a namesake.
    written: Mutex<BTreeMap<String, usize>>,
}

impl FolderSink {
    /// The folder is made with the first file.
    pub fn new(folder: PathBuf, inputs: Inputs) -> Self {
        Self { folder, inputs, replaces: false, written: Mutex::default() }
    }

    /// Lets it replace files that were there before, but for the inputs.
    pub fn replacing(self, replaces: bool) -> Self {
        Self { replaces, ..self }
    }

    /// How many files have been written.
    pub fn count(&self) -> usize {
        locked(&self.written).len()
    }

    fn unused_name(&self, wanted: &str) -> String {
        let mut written = locked(&self.written);
        let (stem, extension) = split_extension(wanted);
        let (mut name, mut number) =
            (wanted.to_owned(), written.get(&wanted.to_lowercase()).copied().unwrap_or(1));
        while written.contains_key(&name.to_lowercase()) {
            number += 1;
            name = format!("{stem}-{number}{extension}");
        }
        written.extend([(name.to_lowercase(), 1), (wanted.to_lowercase(), number)]);
        name
    }
}

impl Sink for FolderSink {
    fn write(&self, path: &str, contents: &[u8]) -> Result<()> {
        let path = self.folder.join(self.unused_name(&safe_path(path)));
        self.inputs.spare(&path)?;
        if !self.replaces {
            spare_if_different(&path, contents)?;
        }
        let mut file = WholeFile::create(&path)?;
        file.append(contents)?;
        file.finish()
    }
}

/// Refuses to put `contents` in the place of a file that holds something else.
pub fn spare_if_different(path: &Path, contents: &[u8]) -> Result<()> {
    match fs::metadata(path) {
        Ok(there) if there.len() != contents.len() as u64 || fs::read(path).at_path(path)? != contents => {
            Err(Error::invalid("a different file is there already; choose another folder, or give --force"))
                .at_path(path)
        }
        _ => Ok(()),
    }
}

fn split_extension(name: &str) -> (&str, &str) {
    let dot = name.rfind('.').filter(|&dot| name.len() - dot <= 12 && !name[dot..].contains('/'));
    name.split_at(dot.unwrap_or(name.len()))
}

fn safe_path(path: &str) -> String {
    let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).map(safe_name).collect();
    if parts.is_empty() { "_".into() } else { parts.join("/") }
}

/// A name that every platform takes as a plain file's.
pub(super) fn safe_name(name: &str) -> String {
    let unsafe_character = |c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c);
    let name = name.trim_end_matches([' ', '.']).replace(unsafe_character, "_");
    let (stem, extension) = split_extension(&name);
    let first = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let device = matches!(
        first.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    let guard = if name.is_empty() || device { "_" } else { "" };
    format!("{guard}{}{extension}", &stem[..stem.floor_char_boundary(200)])
}
