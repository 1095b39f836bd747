//! Small pictures of games, for the library and the save slots.

use std::path::Path;

use eframe::egui::{self, Color32, ColorImage, CornerRadius, Rect, TextureHandle, TextureOptions, Vec2};
use greenroom_player::Picture;
use greenroom_player::keeping::THUMBNAIL_WIDTH;

pub(crate) fn read(path: &Path) -> Option<Picture> {
    let picture = greenroom_gfx::png::decode(&std::fs::read(path).ok()?).ok()?;
    [picture.width(), picture.height()]
        .iter()
        .all(|side| (1..=2 * THUMBNAIL_WIDTH).contains(side))
        .then_some(picture)
}

pub(crate) fn texture(context: &egui::Context, picture: &Picture) -> TextureHandle {
    let image = ColorImage::from_rgba_premultiplied([picture.width(), picture.height()], picture.bytes());
    context.load_texture("thumbnail", image, TextureOptions::LINEAR)
}

/// Fills `place`, cutting off what does not fit.
pub(crate) fn paint(ui: &egui::Ui, texture: Option<&TextureHandle>, place: Rect, corners: CornerRadius) {
    ui.painter().rect_filled(place, corners, Color32::from_black_alpha(140));
    if let Some(texture) = texture {
        let part = place.size() / texture.resolution_vec2();
        let part = Rect::from_center_size(Vec2::splat(0.5).to_pos2(), part / part.max_elem());
        egui::Image::new(texture).uv(part).corner_radius(corners).paint_at(ui, place);
    }
}
