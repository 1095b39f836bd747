//! Misc_X, Sanctuary Woods' files and folders.

use serde::{Deserialize, Serialize};

use super::file_xtra::code;
use super::rows::{NO_DESKTOP, idle, plain};
use super::{Xtra, XtraTerms};
use crate::world::computer::drives::{Drive, FREE_BYTES};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct MiscX;

impl Xtra for MiscX {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mBootName", |playback, _| {
            playback.root_text(Drive::HardDisk).trim_end_matches([':', '\\']).to_owned()
        });
        plain(table, "mWindowsDirectory|mPrefsFolder", |playback, _| {
            playback.system_folder("", "Preferences")
        });
        plain(table, "mFileExists", |playback, it| playback.is_file(&it.text[0]));
        plain(table, "mCopyFile", |playback, it| playback.copy_file(&it.text[0], &it.text[1]).is_ok());
        plain(table, "mFolderExists", |playback, it| playback.check_folder(&it.text[0]).is_ok());
        plain(table, "mInsureFolder", |playback, it| {
            if playback.is_folder(&it.text[0]) { 0 } else { code(playback.make_folder(&it.text[0])) }
        });
        plain(table, "mDeleteFolder", |playback, it| _ = playback.delete_folder(&it.text[0], true));
        plain(table, "mFileList", |playback, it| playback.names_in(&it.text[0], "", false).join("\r"));
        plain(table, "mSpaceOnVol", |playback, it| {
            if playback.drive(&it.text[0]) == Some(Drive::HardDisk) { FREE_BYTES } else { 0 }
        });
        plain(table, "mAsk", |_, it| it.text[1].clone())
            .stored("No dialog is shown, and its suggestion is taken");
        plain(table, "mAnswer", |playback, it| {
            playback.alert(
                ["Alert", &it.text[0], "alert"],
                Some(format!("alert: {}", it.text[0].replace('\r', "\n"))),
            );
            it.text[1..4].iter().find(|button| !button.is_empty()).cloned()
        })
        .stored("The message is shown, and its first button is taken");
        idle(table, "mDeleteGroup", 0, NO_DESKTOP);
    }
}
