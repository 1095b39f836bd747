//! VolumeList, an XFCN, gives the Mac's volumes, a line each.

use serde::{Deserialize, Serialize};

use super::rows::plain;
use super::{Xtra, XtraTerms};
use crate::terms::Commands;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct VolumeList;

impl Xtra for VolumeList {
    fn terms(_: &mut XtraTerms) {}

    fn commands(table: &mut Commands) {
        plain(table, "VolumeList", |playback, _| {
            playback.drives().map(|it| playback.volume_name(it)).collect::<Vec<_>>().join("\r")
        });
    }
}
