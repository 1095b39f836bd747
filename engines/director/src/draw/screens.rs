//! The stage's screen and each window's.

use std::collections::BTreeMap;

use greenroom_core::Picture;
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

use super::Screen;
use crate::lingo::values::ExternalId;
use crate::scene::canvas::{Canvas, Transfer};
use crate::scene::{Depth, Display, Renderer, Scene};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Screens(BTreeMap<ExternalId, Screen>);

impl Screens {
    pub fn of(&mut self, window: ExternalId) -> &mut Screen {
        self.0.entry(window).or_insert_with(|| Screen::new(Scene::new(1, 1, Depth::Indexed)))
    }
}

impl Renderer for Screens {
    fn display(&mut self, window: ExternalId) -> &mut dyn Display {
        self.of(window)
    }

    fn close(&mut self, window: ExternalId) {
        self.0.remove(&window);
    }

    fn copy_pixels(&self, transfer: &Transfer, onto: &mut Canvas) {
        transfer.apply(onto);
    }
}

/// Lays a window's picture over the stage's.
pub fn paste(whole: &mut Picture, picture: &Picture, corner: Point) {
    let (width, bounds) = (whole.width(), Rect::new(0, 0, whole.width() as i32, whole.height() as i32));
    let area = Rect::sized(corner, picture.width() as i32, picture.height() as i32).intersection(bounds);
    for y in area.top..area.bottom {
        let line =
            &picture.pixels()[(y - corner.y) as usize * picture.width() + (area.left - corner.x) as usize..];
        whole.pixels_mut()[y as usize * width + area.left as usize..][..area.width() as usize]
            .copy_from_slice(&line[..area.width() as usize]);
    }
}
