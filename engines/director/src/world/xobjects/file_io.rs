//! FileIO, as an XObject and as an Xtra. It reads the save folder and then the game, and writes only to the save folder.

use greenroom_core::Error;
use serde::{Deserialize, Serialize};

use crate::mentions::strings;
use crate::script::library::Arguments;
use crate::script::values::{Fallible, Text, Value, Values};
use crate::world::Playback;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Status {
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
    path: String,
    contents: Text,
    position: usize,
    writable: bool,
    /// Written to since it last went to the save folder.
    pub unsaved: bool,
    status: Status,
}

/// What a file dialog answers when the script suggests no name.
const CHOSEN_FILE: &str = "saved.txt";

/// Holds the name of the last file that was written through a dialog.
const LAST_CHOSEN_FILE: &str = "greenroom-dialog";

impl Playback<'_> {
    fn write_file(&mut self, path: &str, contents: Vec<u8>) -> Result<(), Error> {
        let path = self.own_path(path);
        let is_chosen = self.world.chosen_file.as_ref().is_some_and(|chosen| self.own_path(chosen) == path);
        let files = &mut self.world.save_folder;
        files.write(&path, contents, self.output)?;
        if is_chosen && files.read(LAST_CHOSEN_FILE) != Some(path.as_bytes()) {
            files.write(LAST_CHOSEN_FILE, path.into(), self.output)?;
        }
        Ok(())
    }

    /// What a dialog for opening answers: the file that was last chosen for saving, in this run or an earlier one.
    fn file_to_open(&self) -> String {
        let files = &self.world.save_folder;
        let noted = files.read(LAST_CHOSEN_FILE).map(|name| String::from_utf8_lossy(name).replace('/', "\\"));
        // A folder of release ce64598 has no such note. There `setPref` made the .txt files that no script names.
        let is_saved_game = |name: &String| {
            !name.ends_with(".txt")
                || name == CHOSEN_FILE
                || strings(self.world.cast.movie()).any(|text| text.eq_ignore_ascii_case(name))
        };
        let unnoted =
            || files.list("").into_iter().filter(is_saved_game).find(|name| files.read(name).is_some());
        self.world.chosen_file.clone().or(noted).or_else(unnoted).unwrap_or_default()
    }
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
            (true, "read") => playback.file_to_open(),
            (true, _) => playback
                .world
                .chosen_file
                .insert(if path.is_empty() { CHOSEN_FILE } else { path }.into())
                .clone(),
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
            && let Err(error) = playback.write_file(&self.path, self.contents.to_vec())
        {
            self.status = Status::DiskFull;
            playback.output.report(error);
        }
    }

    /// Passes over bytes in `skipped`, then reads up to one in `breaks`.
    fn read_token(&mut self, skipped: &[u8], breaks: &[u8], keeps_break: bool) -> Value {
        let rest = self.contents.get(self.position..).unwrap_or_default();
        let start = rest.iter().take_while(|byte| skipped.contains(byte)).count();
        let length = rest[start..].iter().take_while(|byte| !breaks.contains(byte)).count();
        let end = (start + length + usize::from(keeps_break)).min(rest.len());
        self.status = if rest.is_empty() { Status::EndOfFile } else { Status::Ok };
        self.position += end;
        rest[start..end].into()
    }

    fn write(&mut self, bytes: &[u8]) -> Fallible<Value> {
        if !self.writable {
            return Ok(Status::Locked.into());
        }
        let start = self.position.min(self.contents.len());
        self.contents.splice(start..(start + bytes.len()).min(self.contents.len()), bytes)?;
        (self.position, self.unsaved) = (start + bytes.len(), true);
        Ok(Status::Ok.into())
    }

    /// The Xtra opens and closes files by methods of their own. The rest are the XObject's, without their `m`.
    pub fn call_as_xtra(
        &mut self,
        playback: &mut Playback,
        values: &Values,
        method: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let path = || values.decode(&arguments[0]);
        match method {
            "openfile" | "createfile" => {
                self.flush(playback);
                let (contents, creates) = (playback.read_file(&path()), method == "createfile");
                *self = match (contents, creates) {
                    (Some(contents), false) => Self {
                        path: path(),
                        contents: contents.into(),
                        writable: arguments[1].integer()? != 1,
                        ..Self::default()
                    },
                    (None, false) => Self { status: Status::BadName, ..Self::default() },
                    (Some(_), true) => Self { status: Status::Exists, ..Self::default() },
                    (None, true) => Self { path: path(), unsaved: true, ..Self::default() },
                };
                self.flush(playback);
            }
            "closefile" => {
                self.flush(playback);
                *self = Self::default();
            }
            "displaysave" => {
                return Ok(Some(
                    values.encode(
                        playback.world.chosen_file.insert(
                            Some(values.decode(&arguments[1]))
                                .filter(|name| !name.is_empty())
                                .unwrap_or(CHOSEN_FILE.into()),
                        ),
                    ),
                ));
            }
            "displayopen" => return Ok(Some(values.encode(&playback.file_to_open()))),
            "error" => return Ok(Some(Self::error_text(arguments[0].integer()?))),
            "writechar" => return self.write(&values.text(&arguments[0])).map(Some),
            "writereturn" => return self.write(b"\r").map(Some),
            "readchar" => {
                return Ok(self
                    .call(playback, values, "mreadchar", arguments)?
                    .and_then(|byte| byte.integer().ok())
                    .map(|byte| Vec::from_iter(u8::try_from(byte).ok()).into()));
            }
            "setfiltermask" | "setnewlineconversion" => {}
            _ => return self.call(playback, values, &format!("m{method}"), arguments),
        }
        Ok(Some(Value::Void))
    }

    /// `None` if there is no such method.
    pub fn call(
        &mut self,
        playback: &mut Playback,
        values: &Values,
        method: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let (first, second) = (values.text(&arguments[0]), values.text(&arguments[1]));
        Ok(Some(match method {
            "mfilename" => values.encode(&self.path),
            "mwritechar" => self.write(&[arguments[0].integer()? as u8])?,
            "mwritestring" => self.write(&first)?,
            "mreadchar" => {
                let byte = self.contents.get(self.position).copied();
                self.position += usize::from(byte.is_some());
                byte.map_or((-1).into(), Value::from)
            }
            "mreadword" => self.read_token(b" \t\r\n", b" \t\r\n", false),
            "mreadline" => self.read_token(b"\n", b"\r", true),
            "mreadfile" => self.read_token(b"", b"", false),
            "mreadtoken" => self.read_token(&second, &first, second.is_empty()),
            "mgetposition" => Value::count(self.position),
            "msetposition" => {
                let wanted = arguments[0].integer()?.max(0) as usize;
                self.position = wanted.min(self.contents.len());
                if wanted == self.position { Status::Ok } else { Status::EndOfFile }.into()
            }
            "mgetlength" => Value::count(self.contents.len()),
            "mgetfinderinfo" => Value::ascii("TEXT MD93"),
            "msetfinderinfo" | "msetoverridedrive" => Status::Ok.into(),
            "mnativefilename" => arguments[0].clone(),
            "mstatus" => self.status.into(),
            "mdelete" => {
                self.unsaved = false;
                let path = playback.own_path(&self.path);
                let deleted = playback.world.save_folder.delete(&path, playback.output);
                if deleted || self.writable { Status::Ok } else { Status::Locked }.into()
            }
            "mdispose" => {
                self.flush(playback);
                self.status.into()
            }
            _ => return Ok(None),
        }))
    }
}
