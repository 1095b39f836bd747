//! FixPalette told QuickTime that the stage's palette had changed.

use serde::{Deserialize, Serialize};

use super::rows::idle;
use super::{Xtra, XtraTerms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FixPalette;

impl Xtra for FixPalette {
    fn terms(table: &mut XtraTerms) {
        idle(table, "mPatchIt", 0, "A film always has its own colours");
    }
}
