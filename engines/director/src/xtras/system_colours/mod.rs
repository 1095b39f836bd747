//! Color changed the colours of Windows' own frames to suit a title's palette.

use serde::{Deserialize, Serialize};

use super::rows::{NO_DESKTOP, idle};
use super::{Xtra, XtraTerms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SystemColours;

impl Xtra for SystemColours {
    fn terms(table: &mut XtraTerms) {
        idle(
            table,
            "mSetOurColors mRestoreColors mGetSysColor mSetSysColor mSetSysColorRGB mSetSysColorIndex mStatus",
            0,
            NO_DESKTOP,
        );
    }
}
