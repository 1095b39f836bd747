//! FindWin and FindSys give Windows' folder, where a title keeps its settings.

use serde::{Deserialize, Serialize};

use super::rows::plain;
use super::{Xtra, XtraTerms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FindWindows;

impl Xtra for FindWindows {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mDo", |playback, _| playback.system_folder("", ""));
    }
}
