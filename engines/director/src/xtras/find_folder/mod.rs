//! FindFolder, an XFCN, gives a folder of the Mac's system by its first letter.

use serde::{Deserialize, Serialize};

use super::rows::plain;
use super::{Xtra, XtraTerms};
use crate::terms::Commands;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FindFolder;

impl Xtra for FindFolder {
    fn terms(_: &mut XtraTerms) {}

    fn commands(table: &mut Commands) {
        plain(table, "FindFolder", |playback, it| {
            let folder = match it.text[0].to_lowercase().chars().next() {
                Some('p') => "Preferences",
                Some('e') => "Extensions",
                Some('f') => "Fonts",
                Some('d') => "Desktop",
                Some('y') => "Temp",
                _ => "",
            };
            playback.system_folder("", folder)
        });
    }
}
