//! FileIO, as an XObject and as an Xtra. It reads the save folder and then the game, and writes only to the save folder.

mod open_file;

use serde::{Deserialize, Serialize};

use self::open_file::{OpenFile, Status};
pub use self::open_file::{choose_file_to_save, file_to_open};
use super::{Instance, Registered, Xtra, XtraTerms, method, with};
use crate::lingo::terms::Arguments;
use crate::lingo::values::{ExternalId, Fallible, Value};
use crate::world::Playback;
use crate::world::externals::External;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FileIoXtra(OpenFile);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FileIoXObject(OpenFile);

trait HasFile: Registered {
    fn file(&mut self) -> &mut OpenFile;
}

impl HasFile for FileIoXtra {
    fn file(&mut self) -> &mut OpenFile {
        &mut self.0
    }
}

impl HasFile for FileIoXObject {
    fn file(&mut self) -> &mut OpenFile {
        &mut self.0
    }
}

impl OpenFile {
    fn read_byte(&mut self) -> Option<u8> {
        self.contents.get(self.position).copied().inspect(|_| self.position += 1)
    }

    fn delete(&mut self, playback: &mut Playback) -> Value {
        self.unsaved = false;
        let path = playback.own_path(&self.path);
        let deleted = playback.world.save_folder.delete(&path, &mut playback.output);
        if deleted || self.writable { Status::Ok } else { Status::Locked }.into()
    }
}

/// The XObject's names begin with `m`.
fn shared_terms<X: HasFile>(table: &mut XtraTerms, spelled: fn(&str) -> String) {
    let mut row = |name, call: fn(&mut X, &mut Playback, Arguments) -> Fallible<Value>| {
        _ = method(table, &spelled(name), call)
    };
    row("fileName", |it, playback, _| Ok(playback.values().encode(&it.file().path)));
    row("writeString", |it, playback, text| {
        let text = playback.values().text(&text[0]);
        playback.machine.values.heap.charge_outside(text.len()).and_then(|()| it.file().write(&text))
    });
    row("readWord", |it, _, _| Ok(it.file().read_token(b" \t\r\n", b" \t\r\n", false)));
    row("readLine", |it, _, _| Ok(it.file().read_token(b"\n", b"\r", true)));
    row("readFile", |it, playback, _| {
        playback
            .machine
            .values
            .heap
            .charge(it.file().contents.len())
            .map(|()| it.file().read_token(b"", b"", false))
    });
    row("getPosition", |it, _, _| Ok(Value::count(it.file().position)));
    row("setPosition", |it, _, position| {
        let (file, wanted) = (it.file(), position[0].integer()?.max(0) as usize);
        file.position = wanted.min(file.contents.len());
        Ok(if wanted == file.position { Status::Ok } else { Status::EndOfFile }.into())
    });
    row("getLength", |it, _, _| Ok(Value::count(it.file().contents.len())));
    row("status", |it, _, _| Ok(it.file().status.into()));
    row("error", |_, _, code| code[0].integer().map(OpenFile::error_text));
    row("nativeFileName", |_, _, name| Ok(name[0].clone()));
    row("getFinderInfo", |_, _, _| Ok(Value::ascii("TEXT MD93")));
    for name in ["setFinderInfo", "setOverrideDrive"] {
        table.row(&spelled(name)).call(|_, _, _| 0).stored("Files have no type and no drive");
    }
}

impl Xtra for FileIoXObject {
    fn terms(table: &mut XtraTerms) {
        shared_terms::<Self>(table, |name| format!("m{}{}", name[..1].to_uppercase(), &name[1..]));
        table.row("mNew").call(|playback, _, arguments| {
            super::end_tick(playback);
            let [mode, path] = [0, 1].map(|index| playback.values().decode(&arguments[index]));
            let file = match OpenFile::open(playback, &mode, &path) {
                Ok(file) => file,
                Err(status) => return Ok(status),
            };
            playback.machine.values.heap.charge(file.contents.len() + 1024)?;
            playback
                .world
                .externals
                .add(External::Instance(Instance::FileIoXObject(Self(file))))
                .map(Value::External)
        });
        method(table, "mReadToken", |Self(file), playback, arguments| {
            let [breaks, skipped] = [0, 1].map(|index| playback.values().text(&arguments[index]));
            file.read_token(&skipped, &breaks, skipped.is_empty())
        });
        table.missing_methods("mReadPICT");
        method(table, "mWriteChar", |Self(file), _, code| file.write(&[code[0].integer()? as u8]));
        method(table, "mReadChar", |Self(file), _, _| file.read_byte().map_or(-1, i32::from));
        let mut last_act = |name, act: fn(&mut Self, &mut Playback) -> Value| {
            table.row(name).call(move |playback, id, _| {
                let result = with(playback, id, act);
                if let Some(External::Instance(_)) = playback.world.externals.get(id) {
                    playback.world.externals.remove(id);
                }
                result
            });
        };
        last_act("mDelete", |Self(file), playback| file.delete(playback));
        last_act("mDispose", |Self(file), playback| {
            file.flush(playback);
            file.status.into()
        });
    }

    fn byte_size(&self) -> usize {
        self.0.contents.len()
    }

    fn is_busy(&self) -> bool {
        self.0.unsaved
    }

    fn end_tick(&mut self, playback: &mut Playback, _: ExternalId) {
        self.0.flush(playback);
    }
}

impl FileIoXtra {
    fn open(&mut self, playback: &mut Playback, arguments: Arguments, creates: bool) -> Fallible<()> {
        self.0.flush(playback);
        let (path, closed) = (playback.values().decode(&arguments[0]), OpenFile::default());
        self.0 = match (playback.read_file(&path), creates) {
            (Some(contents), false) => {
                OpenFile { path, contents: contents.into(), writable: arguments[1].integer()? != 1, ..closed }
            }
            (None, false) => OpenFile { status: Status::BadName, ..closed },
            (Some(_), true) => OpenFile { status: Status::Exists, ..closed },
            (None, true) => OpenFile { path, unsaved: true, ..closed },
        };
        self.0.flush(playback);
        playback.machine.values.heap.charge(self.0.contents.len())
    }
}

impl Xtra for FileIoXtra {
    fn terms(table: &mut XtraTerms) {
        shared_terms::<Self>(table, str::to_owned);
        method(table, "openFile", |it: &mut Self, playback, arguments| it.open(playback, arguments, false));
        method(table, "createFile", |it: &mut Self, playback, arguments| it.open(playback, arguments, true));
        method(table, "closeFile", |Self(file), playback, _| std::mem::take(file).flush(playback));
        method(table, "delete", |Self(file), playback, _| file.delete(playback));
        method(table, "writeChar", |Self(file), playback, text| {
            file.write(&playback.values().text(&text[0]))
        });
        method(table, "readToken", |Self(file), playback, arguments| {
            let [skipped, breaks] = [0, 1].map(|index| playback.values().text(&arguments[index]));
            file.read_token(&skipped, &breaks, false)
        });
        table.row("version").call(|_, _, _| "FileIO 1.5.1");
        method(table, "writeReturn", |Self(file), _, _| file.write(b"\r"));
        method(table, "readChar", |Self(file), _, _| Vec::from_iter(file.read_byte()));
        table.row("displaySave").call(|playback, _, arguments| {
            let suggested = playback.values().decode(&arguments[1]);
            choose_file_to_save(playback, &suggested)
        });
        table.row("displayOpen").call(|playback, _, _| file_to_open(playback));
        table.idle_methods(
            "setFilterMask setNewlineConversion",
            "No dialog is shown, and bytes are kept as they are",
        );
    }

    fn byte_size(&self) -> usize {
        self.0.contents.len()
    }

    fn is_busy(&self) -> bool {
        self.0.unsaved
    }

    fn end_tick(&mut self, playback: &mut Playback, _: ExternalId) {
        self.0.flush(playback);
    }
}
