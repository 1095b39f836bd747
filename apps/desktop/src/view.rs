//! Where the game's picture lies in the window, and the pointer over it.

use eframe::egui::{self, CursorIcon, CustomCursorImage, Pos2, Rect, Vec2};
use greenroom_player::{Picture, Pointer, Spot};

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub area: Rect,
    /// The picture's size in the game's own pixels.
    pub pixels: Vec2,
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

    /// The largest whole multiple of the picture's width, on the screen's own pixels. Too large a picture stays fitted.
    pub(crate) fn whole(self, pixels_per_point: f32) -> Self {
        let scale = self.scale(pixels_per_point).x;
        if scale < 0.999 {
            return self;
        }
        let size = self.area.size() * (scale + 0.001).floor() / scale;
        let area = Rect::from_center_size(self.area.center(), size);
        let on_pixels =
            |corner: Pos2| (corner * pixels_per_point + Vec2::splat(0.25)).floor() / pixels_per_point;
        let min = on_pixels(area.min);
        Self { area: Rect::from_min_max(min, on_pixels(min + size)), ..self }
    }

    pub(crate) fn place_of(&self, spot: Spot) -> Pos2 {
        self.area.min + Vec2::from(spot) * self.area.size() / self.pixels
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
    fn whole_scaling_leaves_a_border() {
        let view =
            View::fit(Rect::from_min_size(Pos2::ZERO, vec2(1001.0, 700.0)), vec2(320.0, 240.0), 4.0 / 3.0);
        assert_eq!(view.whole(1.0).area, Rect::from_min_size(pos2(180.0, 110.0), vec2(640.0, 480.0)));
    }

    #[test]
    fn a_pointer_grows_with_its_hot_spot() {
        let image = cursor_image(&Picture::new(16, 16), [3, 99], vec2(2.0, 2.0)).unwrap();
        assert_eq!((image.size, image.hotspot, image.rgba.len()), ([32, 32], [6, 30], 4096));
    }
}
