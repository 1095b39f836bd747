//! Xio copies and deletes files.

use serde::{Deserialize, Serialize};

use super::rows::{idle, plain};
use super::{Xtra, XtraTerms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Xio;

impl Xtra for Xio {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mDeleteFile", |playback, it| playback.delete_file(&it.text[0]).is_ok());
        plain(table, "mCopyFile", |playback, it| playback.copy_file(&it.text[0], &it.text[1]).is_ok());
        idle(table, "mUnlock", 1, "No licence is asked for");
    }
}
