//! Buddy API's files and folders.

use crate::lingo::terms::Items;
use crate::terms::Commands;
use crate::world::computer::drives::Drive;
use crate::world::computer::files::{Failure, Outcome};
use crate::xtras::file_io::{choose_file_to_save, file_to_open};
use crate::xtras::rows::{NO_DATES, idle, plain};

/// What the functions that copy give.
fn copying_code(outcome: Outcome) -> i32 {
    match outcome {
        Ok(()) => 0,
        Err(Failure::NoFile | Failure::NoFolder | Failure::IsAFolder | Failure::IsAFile) => 1,
        Err(Failure::NameTaken) => 6,
        Err(Failure::CannotMakeFolder) => 5,
        Err(_) => 2,
    }
}

pub fn commands(table: &mut Commands) {
    plain(table, "baFileExists", |playback, it| playback.is_file(&it.text[0]));
    plain(table, "baFolderExists", |playback, it| playback.check_folder(&it.text[0]).is_ok());
    plain(table, "baFileSize", |playback, it| {
        playback.file_size(&it.text[0]).map_or(-1, |size| size.min(i32::MAX as u64) as i32)
    });
    plain(table, "baCreateFolder", |playback, it| {
        playback.is_folder(&it.text[0]) || playback.make_folder(&it.text[0]).is_ok()
    });
    plain(table, "baDeleteFolder", |playback, it| playback.delete_folder(&it.text[0], false).is_ok());
    plain(table, "baRenameFile", |playback, it| playback.rename_file(&it.text[0], &it.text[1]).is_ok());
    plain(table, "baDeleteFile|baRecycleFile", |playback, it| {
        playback.delete_file(&it.text[0]) != Err(Failure::CannotDelete)
    });
    plain(table, "baCopyFile", |playback, it| {
        let is_kept = it.text[2].eq_ignore_ascii_case("IfNotExist") && playback.is_file(&it.text[1]);
        copying_code(if is_kept {
            Err(Failure::NameTaken)
        } else {
            playback.copy_file(&it.text[0], &it.text[1])
        })
    });
    for (copy, delete, is_deep) in [("baCopyXFiles", "baDeleteXFiles", false), ("baXCopy", "baXDelete", true)]
    {
        plain(table, copy, move |playback, it| {
            copying_code(playback.copy_folder(&it.text[0], &it.text[1], &it.text[2], is_deep))
        });
        plain(table, delete, move |playback, it| {
            playback.delete_files(&it.text[0], &it.text[1], is_deep).is_ok()
        });
    }
    plain(table, "baFileList", |playback, it| Items(playback.names_in(&it.text[0], &it.text[1], false)));
    plain(table, "baFolderList", |playback, it| Items(playback.names_in(&it.text[0], "", true)));
    plain(table, "baFileAttributes", |playback, it| {
        if matches!(Drive::named(playback.cds(), &it.text[0]), Some(Drive::Cd(_))) { "r" } else { "" }
    });
    plain(table, "baShortFileName|baLongFileName", |_, it| it.text[0].clone());
    plain(table, "baTempFileName", |playback, it| {
        let named =
            |number: u32| format!("{}{}{number:04}.TMP", playback.system_folder("TEMP", "Temp"), it.text[0]);
        (1..100).map(named).find(|path| !playback.is_file(path))
    });
    plain(table, "baGetFilename", |playback, it| match it.text[0].eq_ignore_ascii_case("save") {
        true => choose_file_to_save(playback, &it.text[2]),
        false => file_to_open(playback),
    });
    plain(table, "baGetFolder", |playback, _| playback.path_text(""));
    idle(
        table,
        "baSetFileAttributes baSetCurrentDir",
        1,
        "Files have no lock, and the current folder is the game's",
    );
    idle(table, "baFileAge baFileDate baFileVersion", 0, NO_DATES);
}
