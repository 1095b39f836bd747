//! RearWindow hid the desktop around the stage, and measures the screen.

use serde::{Deserialize, Serialize};

use super::rows::{NO_DESKTOP, idle, plain};
use super::{Xtra, XtraTerms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RearWindow;

impl Xtra for RearWindow {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mGetScreenTop|mGetScreenLeft|mGetMemoryNeeded", |_, _| 0);
        plain(table, "mGetScreenBottom", |playback, _| playback.screen().bottom);
        plain(table, "mGetScreenRight", |playback, _| playback.screen().right);
        plain(table, "mGetAppName", |_, _| "Projector");
        idle(
            table,
            "mPatToWindow mIndexColorToWindow mRGBColorToWindow mCastToWindow mPICTToWindow mPICTtoCenter",
            0,
            NO_DESKTOP,
        );
    }
}
