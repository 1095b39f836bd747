//! MoveMouse puts the pointer at a point of the screen.

use serde::{Deserialize, Serialize};

use super::rows::plain;
use super::{Xtra, XtraTerms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct MoveMouse;

impl Xtra for MoveMouse {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mSetMouseLoc", |playback, it| {
            playback.place_pointer(greenroom_gfx::Point::new(it.number[0], it.number[1]))
        });
    }
}
