//! A file as FileIO has it open.

use greenroom_core::Result;
use serde::{Deserialize, Serialize};

use crate::lingo::values::{Fallible, Text, Value};
use crate::mentions::strings;
use crate::world::Playback;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Ok = 0,
    DiskFull = -34,
    BadName = -37,
    NotOpen = -38,
    EndOfFile = -39,
    NotFound = -43,
    Locked = -44,
    Exists = -122,
}

impl Status {
    fn message(code: i32) -> &'static str {
        let all = [
            (Self::Ok, "OK"),
            (Self::DiskFull, "Volume full"),
            (Self::BadName, "Bad file name"),
            (Self::NotOpen, "File not open"),
            (Self::EndOfFile, "End of file"),
            (Self::NotFound, "File not found"),
            (Self::Locked, "File is locked"),
            (Self::Exists, "File already exists"),
        ];
        all.iter().find(|(status, _)| *status as i32 == code).map_or("Unknown error", |(_, message)| message)
    }
}

impl From<Status> for Value {
    fn from(status: Status) -> Self {
        (status as i32).into()
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct OpenFile {
    pub path: String,
    pub contents: Text,
    pub position: usize,
    pub writable: bool,
    /// Written to since it last went to the save folder.
    pub unsaved: bool,
    pub status: Status,
}

/// What a file dialog answers when the script suggests no name.
pub const CHOSEN_FILE: &str = "saved.txt";

/// Holds the name of the last file that was written through a dialog.
const LAST_CHOSEN_FILE: &str = "greenroom-dialog";

fn write_file(playback: &mut Playback, path: &str, contents: Vec<u8>) -> Result<()> {
    let path = playback.own_path(path);
    let is_chosen =
        playback.world.chosen_file.as_ref().is_some_and(|chosen| playback.own_path(chosen) == path);
    let files = &mut playback.world.save_folder;
    files.write(&path, contents, &mut playback.output)?;
    if is_chosen && files.read(LAST_CHOSEN_FILE) != Some(path.as_bytes()) {
        files.write(LAST_CHOSEN_FILE, path.into(), &mut playback.output)?;
    }
    Ok(())
}

/// What a dialog for saving answers.
pub fn choose_file_to_save(playback: &mut Playback, suggested: &str) -> String {
    playback
        .world
        .chosen_file
        .insert(if suggested.is_empty() { CHOSEN_FILE } else { suggested }.into())
        .clone()
}

/// What a dialog for opening answers: the file that was last chosen for saving, in this run or an earlier one.
pub fn file_to_open(playback: &Playback) -> String {
    let files = &playback.world.save_folder;
    let noted = files.read(LAST_CHOSEN_FILE).map(|name| String::from_utf8_lossy(name).replace('/', "\\"));
    // A folder of release ce64598 has no such note. There `setPref` made the .txt files that no script names.
    let is_saved_game = |name: &String| {
        !name.ends_with(".txt")
            || name == CHOSEN_FILE
            || strings(playback.world.movie.cast.movie()).any(|text| text.eq_ignore_ascii_case(name))
    };
    let unnoted = || files.list("").into_iter().filter(is_saved_game).find(|name| files.read(name).is_some());
    playback.world.chosen_file.clone().or(noted).or_else(unnoted).unwrap_or_default()
}

impl OpenFile {
    /// `mNew`. A mode that begins with `?` would ask the user for a file.
    pub fn open(playback: &mut Playback, mode: &str, path: &str) -> Result<Self, Value> {
        let mode = mode.to_ascii_lowercase();
        let asks = mode.starts_with('?');
        let mode = mode.trim_start_matches('?');
        let path = match (asks, mode) {
            (false, _) if path.is_empty() => return Err(Status::BadName.into()),
            (false, _) => path.to_owned(),
            (true, "read") => file_to_open(playback),
            (true, _) => choose_file_to_save(playback, path),
        };
        let contents = match (mode, playback.read_file(&path)) {
            ("read", None) => return Err(Status::NotFound.into()),
            ("read" | "append", contents) => Text::from(contents.unwrap_or_default()),
            ("write", _) => Text::default(),
            _ => return Err(Status::BadName.into()),
        };
        let (writable, position) = (mode != "read", if mode == "append" { contents.len() } else { 0 });
        Ok(Self { path, contents, position, writable, unsaved: writable, status: Status::Ok })
    }

    pub fn error_text(code: i32) -> Value {
        Value::ascii(Status::message(code))
    }

    pub fn flush(&mut self, playback: &mut Playback) {
        if std::mem::take(&mut self.unsaved)
            && let Err(error) = write_file(playback, &self.path, self.contents.to_vec())
        {
            self.status = Status::DiskFull;
            playback.output.report(error);
        }
    }

    /// Passes over bytes in `skipped`, then reads up to one in `breaks`.
    pub fn read_token(&mut self, skipped: &[u8], breaks: &[u8], keeps_break: bool) -> Value {
        let rest = self.contents.get(self.position..).unwrap_or_default();
        let start = rest.iter().take_while(|byte| skipped.contains(byte)).count();
        let length = rest[start..].iter().take_while(|byte| !breaks.contains(byte)).count();
        let end = (start + length + usize::from(keeps_break)).min(rest.len());
        self.status = if rest.is_empty() { Status::EndOfFile } else { Status::Ok };
        self.position += end;
        rest[start..end].into()
    }

    pub fn write(&mut self, bytes: &[u8]) -> Fallible<Value> {
        if !self.writable {
            return Ok(Status::Locked.into());
        }
        let start = self.position.min(self.contents.len());
        self.contents.splice(start..(start + bytes.len()).min(self.contents.len()), bytes)?;
        (self.position, self.unsaved) = (start + bytes.len(), true);
        Ok(Status::Ok.into())
    }
}
