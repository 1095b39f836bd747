//! Where the game's picture lies in the window, and the pointer over it.

use eframe::egui::{self, CursorIcon, CustomCursorImage, Pos2, Rect, Vec2};
use greenroom_player::{Picture, Pointer};

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub area: Rect,
    /// The picture's size in the game's own pixels.
    pixels: Vec2,
}

impl Default for View {
    fn default() -> Self {
        Self { area: Rect::ZERO, pixels: Vec2::ZERO }
    }
}

impl View {
    /// As large as fits in the middle of `room`.
    pub(crate) fn fit(room: Rect, pixels: Vec2, aspect: f32) -> Self {
        let height = room.height().min(room.width() / aspect);
        Self { area: Rect::from_center_size(room.center(), egui::vec2(height * aspect, height)), pixels }
    }

    /// The game's pixel under a place in the window, or the nearest one.
    pub(crate) fn pixel_at(&self, place: Pos2) -> [i32; 2] {
        let exact = (place - self.area.min) * self.pixels / self.area.size();
        [0, 1].map(|axis| (exact[axis] as i32).min(self.pixels[axis] as i32 - 1).max(0))
    }

    /// How many of the screen's pixels one of the game's covers, each way.
    pub(crate) fn scale(&self, pixels_per_point: f32) -> Vec2 {
        self.area.size() / self.pixels * pixels_per_point
    }
}

pub(crate) fn cursor_icon(pointer: &Pointer) -> CursorIcon {
    match pointer {
        Pointer::Hidden | Pointer::Captured => CursorIcon::None,
        Pointer::Text => CursorIcon::Text,
        Pointer::Crosshair => CursorIcon::Crosshair,
        Pointer::Cell => CursorIcon::Cell,
        Pointer::Wait => CursorIcon::Wait,
        Pointer::Hand => CursorIcon::PointingHand,
        _ => CursorIcon::Default,
    }
}

/// A game's own pointer, enlarged as its picture is.
pub(crate) fn cursor_image(picture: &Picture, hot_spot: [i32; 2], scale: Vec2) -> Option<CustomCursorImage> {
    const LARGEST: usize = 256;
    let from = [picture.width(), picture.height()];
    picture.pixels().first()?;
    let size = [0, 1].map(|axis| ((from[axis] as f32 * scale[axis]).round() as usize).clamp(1, LARGEST));
    let pixels = (0..size[0] * size[1]).flat_map(|index| {
        let (x, y) = (index % size[0] * from[0] / size[0], index / size[0] * from[1] / size[1]);
        picture.pixels()[y * from[0] + x]
    });
    let hotspot = [0, 1]
        .map(|axis| ((hot_spot[axis].max(0) as usize).min(from[axis] - 1) * size[axis] / from[axis]) as u16);
    Some(CustomCursorImage { rgba: pixels.collect(), size: size.map(|side| side as u16), hotspot })
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    #[test]
    fn tall_pixels_fill_a_wide_window_at_four_to_three() {
        let view = View::fit(
            Rect::from_min_size(pos2(0.0, 30.0), vec2(1000.0, 600.0)),
            vec2(320.0, 200.0),
            4.0 / 3.0,
        );
        assert_eq!(view.area, Rect::from_min_max(pos2(100.0, 30.0), pos2(900.0, 630.0)));
        let places = [pos2(500.0, 330.0), pos2(0.0, 0.0), pos2(999.0, 630.0)];
        assert_eq!(places.map(|place| view.pixel_at(place)), [[160, 100], [0, 0], [319, 199]]);
    }

    #[test]
    fn a_pointer_grows_with_its_hot_spot() {
        let image = cursor_image(&Picture::new(16, 16), [3, 99], vec2(2.0, 2.0)).unwrap();
        assert_eq!((image.size, image.hotspot, image.rgba.len()), ([32, 32], [6, 30], 4096));
    }
}
