//! Small pictures of games, for the library and the save slots.

use std::path::Path;

use eframe::egui::{self, Color32, ColorImage, CornerRadius, Rect, TextureHandle, TextureOptions, Vec2};
use greenroom_player::{Picture, Player, Redraw};

const WIDTH: usize = 400;

/// The last picture with square pixels, each the mean of those that it covers.
pub(crate) fn of(player: &mut Player) -> Picture {
    let aspect = player.aspect();
    let picture = player.draw(Redraw::Changed);
    let (wide, high) = (picture.width(), picture.height());
    if picture.pixels().is_empty() {
        return Picture::new(1, 1);
    }
    let height = ((WIDTH as f32 / aspect.unwrap_or(wide as f32 / high as f32)) as usize).clamp(1, 2 * WIDTH);
    let covered = |place: usize, to: usize, from: usize| place * from / to..((place + 1) * from).div_ceil(to);
    let mut small = Picture::new(WIDTH, height);
    for (index, pixel) in small.pixels_mut().iter_mut().enumerate() {
        let (columns, rows) = (covered(index % WIDTH, WIDTH, wide), covered(index / WIDTH, height, high));
        let (count, mut sums) = (columns.len() * rows.len(), [0; 4]);
        for source in rows.flat_map(|y| &picture.pixels()[y * wide..][columns.clone()]) {
            sums.iter_mut().zip(source).for_each(|(sum, &part)| *sum += usize::from(part));
        }
        *pixel = sums.map(|sum| (sum / count) as u8);
    }
    small
}

pub(crate) fn read(path: &Path) -> Option<Picture> {
    let picture = greenroom_gfx::png::decode(&std::fs::read(path).ok()?).ok()?;
    [picture.width(), picture.height()].iter().all(|side| (1..=2 * WIDTH).contains(side)).then_some(picture)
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
