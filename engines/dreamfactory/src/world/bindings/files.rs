//! The discs' listings, text files and the registry.

use greenroom_core::{Context, limits, snapshot, windows_1252};
use serde::{Deserialize, Serialize};

use super::{Arguments, Command, give};
use crate::assets::FileId;
use crate::format::Name;
use crate::script::Value;
use crate::script::Word::{self, *};
use crate::world::{Play, Variables};

/// In the game's save folder.
const REGISTRY_FILE: &str = "registry";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Files {
    /// The files and the folders that `buildfilenames` found.
    listing: [Vec<Name>; 2],
    /// The one text file that is open.
    lines: Vec<Name>,
}

/// A value that was never written is `absent`.
fn registry(play: &mut Play, given: &Arguments, absent: Value) -> greenroom_core::Result<Value> {
    let (name, stored) = (given.name(0)?, play.world.save_folder.read(REGISTRY_FILE));
    play.work += 500 + 2 * stored.map_or(0, <[u8]>::len);
    let mut values: Variables =
        stored.map(snapshot::decode).transpose().in_file(REGISTRY_FILE)?.unwrap_or_default();
    let Some(value) = given.get(1) else { return Ok(values.remove(&name).unwrap_or(absent)) };
    values
        .insert(name, if given.word == RegistryString { value.text().into() } else { value.number().into() });
    limits::count("values in the registry", values.len(), limits::SCRIPT_SETTINGS)?;
    give(play.world.save_folder.write(REGISTRY_FILE, snapshot::encode(&values)?, play.output)?)
}

/// A file that is not there leaves the open one as it is (0x40aef0).
fn open_text(play: &mut Play, given: &Arguments) -> greenroom_core::Result<Value> {
    let name = given.name(0)?;
    let bytes = match (play.world.save_folder.read(&name), play.find_file(&name)) {
        (Some(own), _) => own.to_vec(),
        (None, Ok(file)) => play.assets.bytes(&file)?,
        (None, Err(_)) => return give(()),
    };
    play.work += 500 + bytes.len();
    let text = windows_1252::decode(&bytes).replace("\r\n", "\r");
    let lines = text.split(['\r', '\n']).filter(|_| !text.is_empty());
    limits::count("lines of a text file", lines.clone().count(), limits::SCRIPT_VARIABLES)?;
    play.world.files.lines = lines.map(|line| Value::from(line).text()).collect();
    give(())
}

pub(super) fn find(word: Word) -> Option<Command> {
    Some(match word {
        BuildFileNames => |play, given| {
            play.work += 50 * play.assets.file_count();
            play.world.files.listing = play.assets.listing(&given.name(0)?);
            give(())
        },
        CountFileNames | IndexToFileName => {
            |play, given| given.list(play.world.files.listing[0].iter().cloned())
        }
        CountFolderNames | IndexToFolderName => {
            |play, given| given.list(play.world.files.listing[1].iter().cloned())
        }
        FileName => |_, given| give(FileId::named(&given.name(0)?).name),
        VolumeName => |_, given| give(given.name(0)?.split(':').next().unwrap_or_default()),
        // Files are found wherever they lie, so a copy is as good as made.
        CopyLocal => |play, given| give(play.find_file(&given.name(0)?).is_ok()),
        FileExists => |play, given| {
            let name = given.name(0)?;
            give(play.find_file(&name).is_ok() || play.world.save_folder.read(&name).is_some())
        },
        DeleteFile => |play, given| {
            play.world.save_folder.delete(&given.name(0)?, play.output);
            give(())
        },
        OpenTextFile => open_text,
        SaveTextFile => |play, given| {
            let lines: Vec<&str> = play.world.files.lines.iter().map(|line| &**line).collect();
            let bytes = windows_1252::encode(&lines.join("\r\n")).to_vec();
            play.work += 2000 + bytes.len();
            give(play.world.save_folder.write(&given.name(0)?, bytes, play.output)?)
        },
        CleanTextFile => |play, _| {
            play.world.files.lines.clear();
            give(())
        },
        // It replaces a line, or else goes at the end (0x40b0d0).
        AddTextString => |play, given| {
            let (line, lines) = (given.name(0)?, &mut play.world.files.lines);
            limits::count("lines of a text file", lines.len(), limits::SCRIPT_VARIABLES)?;
            match lines.get_mut((given.number(1)? as usize).wrapping_sub(1)) {
                Some(old) => *old = line,
                None => lines.push(line),
            }
            give(())
        },
        CountTextStrings | IndexToTextString => |play, given| {
            play.work += play.world.files.lines.len();
            given.list(play.world.files.lines.iter().cloned())
        },
        RegistryString => |play, given| registry(play, given, "".into()),
        RegistryNumber => |play, given| registry(play, given, 0.into()),
        _ => return None,
    })
}
