//! Misc reads INI files.

use serde::{Deserialize, Serialize};

use super::rows::plain;
use super::{Xtra, XtraTerms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Misc;

impl Xtra for Misc {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mGetProfileString|getProfileString", |playback, it| {
            playback.profile(&it.text[2]).get(&it.text[0], &it.text[1]).unwrap_or_default()
        });
        plain(table, "mIsFilePresent|isFilePresent", |playback, it| playback.is_file(&it.text[0]));
    }
}
