//! Ednox finds the CD, and keeps documents.

use serde::{Deserialize, Serialize};

use super::file_io::{choose_file_to_save, file_to_open};
use super::rows::{NO_DESKTOP, idle, plain};
use super::{Xtra, XtraTerms};
use crate::world::computer::drives::Drive;
use crate::world::computer::files::inside;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Ednox;

impl Xtra for Ednox {
    fn terms(table: &mut XtraTerms) {
        // What the title's installer would have put in WIN.INI.
        plain(table, "GetPathX", |playback, it| {
            let drive =
                if it.text[1].eq_ignore_ascii_case("cdPath") { Drive::Cd(0) } else { Drive::HardDisk };
            playback
                .profile("WIN.INI")
                .get(&it.text[0], &it.text[1])
                .unwrap_or_else(|| playback.root_text(drive).to_lowercase())
        });
        plain(table, "IsCDX", |playback, it| {
            if matches!(playback.drive(&it.text[0]), Some(Drive::Cd(_))) { "0" } else { "-1" }
        });
        plain(table, "SetDriveX", |_, _| "1").stored("The current folder is the game's");
        plain(table, "getDocumentName", |playback, it| {
            playback
                .names_in(&it.text[0], &format!("*{}", it.text[1].trim_start_matches('*')), false)
                .join(",")
        });
        plain(table, "getDocumentFile", |playback, it| {
            playback.read_file(&inside(&it.text[0], &it.text[1])).unwrap_or_default()
        });
        plain(table, "saveDocumentFile", |playback, it| {
            let contents = playback.world.platform().encode(&it.text[2]);
            playback.write_file(&inside(&it.text[0], &it.text[1]), contents).map_or("-1", |()| "")
        });
        plain(table, "deleteDocumentFile", |playback, it| {
            playback.delete_file(&inside(&it.text[0], &it.text[1])).map_or("-1", |()| "")
        });
        plain(table, "SaveX", |playback, it| {
            let (path, contents) =
                (choose_file_to_save(playback, ""), playback.world.platform().encode(&it.text[0]));
            playback.write_file(&path, contents).map_or("-1", |()| "")
        });
        plain(table, "RestoreX", |playback, _| {
            playback.read_file(&file_to_open(playback)).unwrap_or_default()
        });
        plain(table, "mStatus", |_, _| 0);
        idle(table, "EnableTaskSwitch DisableTaskSwitch drawBkgndX", 0, NO_DESKTOP);
        table.missing_methods("playSoundX clearSoundX checkSoundX");
    }
}
