//! LabelDrv finds the letter of the drive that holds a disc.

use serde::{Deserialize, Serialize};

use super::rows::{idle, plain};
use super::{Xtra, XtraTerms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct LabelDrive;

impl Xtra for LabelDrive {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mGetDrive", |playback, it| {
            playback.drive(&it.text[0]).map(|drive| drive.letter().to_string()).unwrap_or_default()
        });
        idle(table, "mSetRange", 0, "Every drive is searched");
    }
}
