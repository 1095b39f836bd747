//! What the window keeps between runs, and where.

pub(crate) mod settings;
pub(crate) mod slots;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use greenroom_player::host::write_whole;
use greenroom_player::{Error, Identity, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Names a game's folders: its engine and its fingerprint.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct GameId {
    pub engine: String,
    fingerprint: u64,
}

impl GameId {
    pub(crate) fn new(engine: &str, identity: &Identity) -> Self {
        Self { engine: engine.into(), fingerprint: identity.fingerprint }
    }

    fn under(&self, folder: &str) -> PathBuf {
        data_folder().join(folder).join(format!("{}-{:016x}", self.engine, self.fingerprint))
    }

    /// Where the game writes its own files.
    pub(crate) fn own_folder(&self) -> PathBuf {
        self.under("games")
    }

    pub(crate) fn slots(&self) -> slots::Slots {
        slots::Slots(self.under("saves"))
    }

    pub(crate) fn cover_path(&self) -> PathBuf {
        self.under("covers").with_extension("png")
    }
}

pub(crate) fn data_folder() -> PathBuf {
    platform_folder("XDG_DATA_HOME", ".local/share")
}

fn settings_folder() -> PathBuf {
    platform_folder("XDG_CONFIG_HOME", ".config")
}

fn platform_folder(variable: &str, in_home: &str) -> PathBuf {
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let home = |folder| Some(env::home_dir()?.join(folder));
    let folder = match env::consts::OS {
        "windows" => named("APPDATA"),
        "macos" => home("Library/Application Support"),
        _ => named(variable).or_else(|| home(in_home)),
    };
    folder.unwrap_or_default().join("greenroom")
}

/// The first of `STEM-001.EXTENSION` and so on that does not exist.
pub(crate) fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut paths = (1u32..).map(|number| folder.join(format!("{stem}-{number:03}.{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

/// A value that mirrors a JSON file.
pub(crate) struct Kept<T> {
    pub value: T,
    written: T,
    /// `None` if an unreadable file lies there, which must not be written over.
    path: Option<PathBuf>,
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned> Kept<T> {
    /// A damaged file is moved aside, and the message says where to.
    pub(crate) fn open(path: PathBuf) -> (Self, Option<String>) {
        let kept = |value: T, path| Self { written: value.clone(), value, path };
        let name = path.display().to_string();
        let damage = match fs::read(&path) {
            Ok(bytes) => match serde_json::from_str(&greenroom_core::typed_text(&bytes)) {
                Ok(value) => return (kept(value, Some(path)), None),
                Err(damage) => damage,
            },
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return (kept(T::default(), Some(path)), None);
            }
            Err(error) => {
                let message = format!("{name} cannot be read ({error}), so changes will not be kept.");
                return (kept(T::default(), None), Some(message));
            }
        };
        let stem = format!("{}-damaged", path.file_stem().unwrap_or_default().display());
        let aside = unused_path(path.parent().unwrap_or(Path::new("")), &stem, "json");
        let (path, outcome) = match fs::rename(&path, &aside) {
            Ok(()) => (Some(path), format!("It is kept as {}, and a new one is begun.", aside.display())),
            Err(error) => (None, format!("It cannot be moved aside ({error}), so changes will not be kept.")),
        };
        (kept(T::default(), path), Some(format!("{name} is damaged ({damage}). {outcome}")))
    }

    /// Writes the file if the value has changed. A failure is not tried again until the next change.
    pub(crate) fn flush(&mut self) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.value != self.written) else { return Ok(()) };
        self.written = self.value.clone();
        let text =
            serde_json::to_string_pretty(&self.value).map_err(|error| Error::invalid(error.to_string()))?;
        write_whole(path, (text + "\n").as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use greenroom_testkit::Scratch;

    use super::settings::Settings;
    use super::*;

    #[test]
    fn each_damaged_file_is_kept_aside_and_reported() {
        let scratch = Scratch::default();
        for (number, text) in [(1, "{\"volume\": 4"), (2, ""), (3, "{\"scaling\": 7}")] {
            let (kept, message) = Kept::<Settings>::open(scratch.write("settings.json", text));
            let aside = format!("settings-damaged-00{number}.json");
            assert!(message.unwrap().contains(&aside) && kept.value == Settings::default());
            assert_eq!(scratch.text(&aside), text);
        }
    }

    #[test]
    fn a_change_keeps_the_fields_of_a_later_release() {
        let scratch = Scratch::default();
        let (mut kept, message) =
            Kept::<Settings>::open(scratch.write("s.json", "\u{feff}{\"shader\": \"crt\"}"));
        kept.value.volume = 40;
        kept.flush().unwrap();
        assert_eq!((message, Kept::<Settings>::open(scratch.join("s.json")).0.value.volume), (None, 40));
        assert!(scratch.text("s.json").contains("\"shader\": \"crt\""));
    }
}
