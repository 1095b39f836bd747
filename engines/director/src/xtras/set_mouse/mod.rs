//! SetMouse puts the pointer at a point of the screen.

use serde::{Deserialize, Serialize};

use super::rows::plain;
use super::{Xtra, XtraTerms};
use crate::terms::Commands;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SetMouse;

impl Xtra for SetMouse {
    fn terms(_: &mut XtraTerms) {}

    fn commands(table: &mut Commands) {
        plain(table, "SetMouse", |playback, it| {
            playback.place_pointer(greenroom_gfx::Point::new(it.number[0], it.number[1]))
        });
    }
}
