//! A value that mirrors a JSON file, which another window or a later release may write too.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use greenroom_player::host::write_whole;
use greenroom_player::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::unused_path;

pub(crate) struct Kept<T> {
    pub value: T,
    written: T,
    path: PathBuf,
}

enum Trouble {
    Damaged(String),
    /// It must be left as it is.
    Closed(String),
}

fn read(path: &Path) -> Result<Value, Trouble> {
    let text = match fs::read(path) {
        Ok(bytes) => {
            greenroom_core::typed_text(&bytes).map_err(|error| Trouble::Damaged(error.to_string()))?
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(json!({})),
        Err(error) => return Err(Trouble::Closed(format!("cannot be read ({error})"))),
    };
    let fields: Map<_, _> =
        serde_json::from_str(&text).map_err(|error| Trouble::Damaged(error.to_string()))?;
    match fields.get("version").and_then(Value::as_u64) {
        Some(version @ 2..) => {
            Err(Trouble::Closed(format!("is of version {version}, from a newer release of Greenroom")))
        }
        _ => Ok(fields.into()),
    }
}

/// Copies to `pointer` in `whole` as much of `part` as a `T` can hold, and names the rest.
fn take_known<T: DeserializeOwned>(
    whole: &mut Value,
    pointer: &str,
    part: &Value,
    unknown: &mut Vec<String>,
) {
    let parts: Vec<(String, &Value)> = match part {
        Value::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), value)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        _ => Vec::new(),
    };
    for (name, value) in parts {
        let inner = format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1"));
        let mut adds = |value: Value| {
            let mut with = whole.clone();
            match with.pointer_mut(pointer) {
                Some(Value::Object(fields)) => _ = fields.insert(name.clone(), value),
                Some(Value::Array(items)) => items.push(value),
                _ => {}
            }
            T::deserialize(&with).map(|_| *whole = with).is_ok()
        };
        let emptied = if value.is_array() { json!([]) } else { json!({}) };
        if adds(value.clone()) {
            continue;
        } else if part.is_object() && (value.is_object() || value.is_array()) && adds(emptied) {
            take_known::<T>(whole, &inner, value, unknown);
        } else {
            unknown.push(inner[1..].replace('/', "."));
        }
    }
}

/// Makes in `file` the change from `old` to `new`, and no other.
fn merge(file: &mut Value, old: &Value, new: &Value) {
    match (file, new) {
        _ if old == new => {}
        (Value::Object(file), Value::Object(fields)) => {
            file.retain(|name, _| old.get(name).is_none() || fields.contains_key(name));
            for (name, value) in fields.iter().filter(|(name, value)| old.get(name) != Some(value)) {
                match file.get_mut(name) {
                    Some(stored) => merge(stored, &old[name], value),
                    None => _ = file.insert(name.clone(), value.clone()),
                }
            }
        }
        (Value::Array(file), Value::Array(items)) => {
            let is = |stored: &Value, item: &Value| {
                item.as_object()
                    .map_or(stored == item, |item| item.iter().all(|(name, value)| stored[name] == *value))
            };
            let old = old.as_array().map_or(&[][..], Vec::as_slice);
            let [before, after] = [old, items].map(HashSet::<_>::from_iter);
            let removed: Vec<_> = old.iter().filter(|item| !after.contains(item)).collect();
            file.retain(|stored| !removed.iter().any(|item| is(stored, item)));
            let added = items
                .iter()
                .filter(|item| !before.contains(item) && !file.iter().any(|stored| is(stored, item)));
            file.extend(added.cloned().collect::<Vec<_>>());
        }
        (file, _) => *file = new.clone(),
    }
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned> Kept<T> {
    /// A damaged file is moved aside, and the message says where to. What is not understood stays in the file.
    pub(crate) fn open(path: PathBuf) -> (Self, Option<String>) {
        let (value, trouble) = match read(&path) {
            Ok(file) => Self::understood(&file),
            Err(Trouble::Closed(cause)) => (T::default(), Some(format!("{cause}, and is left as it is."))),
            Err(Trouble::Damaged(damage)) => {
                let stem = format!("{}-damaged", path.file_stem().unwrap_or_default().display());
                let aside = unused_path(path.parent().unwrap_or(Path::new("")), &stem, "json");
                let outcome = match fs::rename(&path, &aside) {
                    Ok(()) => format!("It is kept as {}, and a new one is begun.", aside.display()),
                    Err(error) => format!("It cannot be moved aside ({error}), so changes will not be kept."),
                };
                (T::default(), Some(format!("is damaged ({damage}). {outcome}")))
            }
        };
        let message = trouble.map(|trouble| format!("{} {trouble}", path.display()));
        (Self { written: value.clone(), value, path }, message)
    }

    fn understood(file: &Value) -> (T, Option<String>) {
        if let Ok(value) = T::deserialize(file) {
            return (value, None);
        }
        let (mut known, mut unknown) = (json!({}), Vec::new());
        take_known::<T>(&mut known, "", file, &mut unknown);
        let message = format!(
            "has parts that this release does not know, and leaves as they are: {}.",
            unknown.join(", ")
        );
        (T::deserialize(&known).unwrap_or_default(), Some(message))
    }

    /// Writes what has changed. A failure is not tried again until the next change.
    pub(crate) fn flush(&mut self) -> Result<()> {
        if self.value == self.written {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.written, self.value.clone());
        // Where a folder can be locked, two windows take turns.
        let _turn =
            self.path.parent().map(|folder| fs::File::open(folder).and_then(|it| it.lock().map(|()| it)));
        let mut file = read(&self.path).map_err(|trouble| {
            let (Trouble::Damaged(cause) | Trouble::Closed(cause)) = trouble;
            Error::invalid(cause).in_file(self.path.to_string_lossy())
        })?;
        merge(&mut file, &json!(before), &json!(self.value));
        write_whole(&self.path, format!("{file:#}\n").as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use greenroom_player::Key;
    use greenroom_testkit::Scratch;

    use super::*;
    use crate::command::Command;
    use crate::storage::settings::{Scaling, Settings};

    #[test]
    fn each_damaged_file_is_kept_aside_and_reported() {
        let scratch = Scratch::default();
        for (number, text) in [(1, "{\"volume\": 4"), (2, ""), (3, "[7]")] {
            let (kept, message) = Kept::<Settings>::open(scratch.write("settings.json", text));
            let aside = format!("settings-damaged-00{number}.json");
            assert!(message.unwrap().contains(&aside) && kept.value == Settings::default());
            assert_eq!(scratch.text(&aside), text);
        }
    }

    #[test]
    fn a_change_keeps_the_fields_and_values_of_a_later_release() {
        let scratch = Scratch::default();
        let mut later =
            json!({ "shader": 1, "scaling": "crt", "volume": 7, "hot_keys": { "warp": "f2", "pause": "p" } });
        let (mut kept, message) = Kept::<Settings>::open(scratch.write("s.json", format!("\u{feff}{later}")));
        assert!(message.unwrap().ends_with("hot_keys.warp, scaling."));
        assert_eq!((kept.value.volume, kept.value.hot_keys.key(Command::Pause)), (7, Some(Key::P)));
        (kept.value.volume, later["volume"]) = (40, 40.into());
        kept.flush().unwrap();
        assert_eq!(serde_json::from_str::<Value>(&scratch.text("s.json")).unwrap(), later);
    }

    #[test]
    fn a_later_version_is_refused_by_name_and_left() {
        let scratch = Scratch::default();
        let (mut kept, message) = Kept::<Settings>::open(scratch.write("s.json", "{\"version\": 2}"));
        kept.value.volume = 40;
        assert!(message.unwrap().contains("newer release") && kept.flush().is_err());
        assert_eq!(scratch.text("s.json"), "{\"version\": 2}");
    }

    #[test]
    fn the_settings_of_the_first_release_open_whole() {
        let scratch = Scratch::default();
        let (kept, message) =
            Kept::<Settings>::open(scratch.write("s.json", include_str!("released/settings.json")));
        let Settings { scaling, volume, .. } = kept.value;
        assert_eq!((message, scaling, volume), (None, Scaling::Smooth, 40));
        assert_eq!(json!(kept.value), serde_json::from_str::<Value>(&scratch.text("s.json")).unwrap());
    }
}
