//! The game's picture, the messages over it, and the pointer.

use std::time::{Duration, Instant};

use eframe::egui::viewport::CursorGrab;
use eframe::egui::{
    self, Align2, Color32, ColorImage, CustomCursorImage, Rect, TextureHandle, TextureOptions, Vec2,
    ViewportCommand,
};
use greenroom_player::host::Session;
use greenroom_player::{Picture, Pointer};

use crate::controls::Controls;
use crate::storage::settings::Scaling;
use crate::theme;
use crate::view::{View, cursor_icon, cursor_image};

/// The picture's hash, how often each pixel is repeated, and how the graphics card stretches the result.
type Upload = (u64, usize, TextureOptions);

#[derive(Default)]
pub(super) struct Display {
    pub view: View,
    texture: Option<(TextureHandle, Upload)>,
    cursor: Option<(Pointer, Vec2, Option<CustomCursorImage>)>,
    notice: Option<(String, Instant)>,
}

pub(super) fn picture(session: &mut Session) -> &Picture {
    let redraw = session.setup().redraw.unwrap_or_default();
    session.player().draw(redraw)
}

/// The picture's size in its own pixels, and its width over its height as shown.
pub(super) fn shape(session: &mut Session) -> (Vec2, f32) {
    let aspect = session.player().aspect();
    shape_of(picture(session), aspect)
}

fn shape_of(picture: &Picture, aspect: Option<f32>) -> (Vec2, f32) {
    let size = egui::vec2(picture.width().max(1) as f32, picture.height().max(1) as f32);
    (size, aspect.unwrap_or(size.x / size.y))
}

fn enlarged(picture: &Picture, times: usize) -> ColorImage {
    let size = [picture.width() * times, picture.height() * times];
    if times == 1 {
        return ColorImage::from_rgba_premultiplied(size, picture.bytes());
    }
    let mut pixels = Vec::with_capacity(size[0] * size[1]);
    for row in picture.pixels().chunks(picture.width()) {
        let start = pixels.len();
        for &[r, g, b, _] in row {
            pixels.extend(std::iter::repeat_n(Color32::from_rgb(r, g, b), times));
        }
        (1..times).for_each(|_| pixels.extend_from_within(start..start + size[0]));
    }
    ColorImage::new(size, pixels)
}

impl Display {
    /// `past` is shown in place of the game's own picture.
    pub(super) fn paint(
        &mut self,
        ui: &egui::Ui,
        session: &mut Session,
        past: Option<&Picture>,
        scaling: Scaling,
    ) {
        let (room, density, aspect) = (ui.max_rect(), ui.ctx().pixels_per_point(), session.player().aspect());
        let picture = past.unwrap_or_else(|| picture(session));
        let (pixels, aspect) = shape_of(picture, aspect);
        let fitted = View::fit(room, pixels, aspect);
        self.view = if scaling == Scaling::Whole { fitted.whole(density) } else { fitted };
        ui.painter().rect_filled(room, 0, Color32::BLACK);
        let (size, largest) = ([picture.width(), picture.height()], ui.input(|input| input.max_texture_side));
        if size.iter().any(|&side| side == 0 || side > largest) {
            return self.notify(format!("A picture of {}x{} cannot be shown", size[0], size[1]));
        }
        let scale = self.view.scale(density);
        let is_even = (scale - scale.round()).abs().max_elem() < 0.002;
        let (times, filter) = match scaling {
            Scaling::Smooth => (1, TextureOptions::LINEAR),
            _ if is_even || scale.min_elem() >= 4.0 => (1, TextureOptions::NEAREST),
            // Repeating pixels first leaves only their edges to be blended, so all look equally wide.
            _ => ((scale.x.ceil() as usize).clamp(1, largest / size[0].max(size[1])), TextureOptions::LINEAR),
        };
        let upload = (picture.hash(), times, filter);
        let (texture, uploaded) = self
            .texture
            .get_or_insert_with(|| (ui.ctx().load_texture("game", enlarged(picture, times), filter), upload));
        if std::mem::replace(uploaded, upload) != upload {
            texture.set(enlarged(picture, times), filter);
        }
        let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        ui.painter().image(texture.id(), self.view.area, whole, Color32::WHITE);
    }

    pub(super) fn notify(&mut self, text: String) {
        self.notice = Some((text, Instant::now()));
    }

    pub(super) fn paint_messages(&mut self, ui: &egui::Ui, badge: Option<String>) {
        // A longer text stays longer.
        self.notice
            .take_if(|(text, since)| since.elapsed() > Duration::from_millis(2_000 + 40 * text.len() as u64));
        let notice = self.notice.as_ref().map(|(text, _)| theme::plain(text));
        if notice.is_some() {
            ui.ctx().request_repaint_after(Duration::from_millis(500));
        }
        let room = ui.max_rect().shrink(20.0);
        for (text, corner) in [(badge, Align2::RIGHT_TOP), (notice, Align2::LEFT_TOP)] {
            let Some(text) = text else { continue };
            let text =
                ui.painter().layout(text, egui::FontId::proportional(16.0), Color32::WHITE, room.width());
            let place = corner.align_size_within_rect(text.size(), room);
            ui.painter().rect_filled(
                place.expand2(egui::vec2(10.0, 6.0)),
                6,
                theme::GROUND.gamma_multiply(0.9),
            );
            ui.painter().galley(place.min, text, Color32::WHITE);
        }
    }

    /// `pointer` is the game's, while it plays.
    pub(super) fn show_pointer(
        &mut self,
        context: &egui::Context,
        pointer: Option<Pointer>,
        controls: &mut Controls,
    ) {
        let (place, focused) = context.input(|input| (input.pointer.hover_pos(), input.focused));
        let captured = pointer == Some(Pointer::Captured) && focused;
        if std::mem::replace(&mut controls.captured, captured) != captured {
            // No way of holding the pointer works everywhere.
            let hold = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            context.send_viewport_cmd(ViewportCommand::CursorGrab(if captured {
                hold
            } else {
                CursorGrab::None
            }));
            if captured {
                self.notify("The game has the mouse. Pause to free it.".into());
            }
        }
        if let Some(spot) = controls.pad_pointer.filter(|_| pointer.is_some()) {
            let place = self.view.place_of(spot.into());
            context.debug_painter().circle(place, 6.0, Color32::WHITE, (2.0, Color32::BLACK));
        }
        let over = captured || (focused && place.is_some_and(|place| self.view.area.contains(place)));
        let pointer = pointer.filter(|_| over).unwrap_or(Pointer::Arrow);
        if pointer != Pointer::Arrow {
            context.set_cursor_icon(cursor_icon(&pointer));
        }
        let scale = self.view.scale(context.pixels_per_point());
        if self.cursor.as_ref().is_none_or(|(shown, at, _)| (shown, *at) != (&pointer, scale)) {
            let image = match &pointer {
                Pointer::Custom { picture, hot_spot } => cursor_image(picture, *hot_spot, scale),
                _ => None,
            };
            self.cursor = Some((pointer, scale, image));
        }
        context.set_cursor_image(self.cursor.as_ref().and_then(|(.., image)| image.clone()));
    }
}
