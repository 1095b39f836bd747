//! One game in the window: its pace, its picture and the bar above it.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::viewport::CursorGrab;
use eframe::egui::{
    self, Color32, CustomCursorImage, Event, Rect, TextureHandle, TextureOptions, Vec2, ViewportCommand,
};
use greenroom_player::host::{Session, write_png};
use greenroom_player::{Error, Picture, Pointer, Result, TICKS_PER_SECOND};

use crate::controls::{Command, Controls};
use crate::sound::Speaker;
use crate::view::{View, cursor_icon, cursor_image};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// A machine that is further behind than this slows the game down instead of catching up.
const LONGEST_LAG: Duration = Duration::from_millis(120);
const BAR_HEIGHT: f32 = 28.0;

pub(crate) struct Screen {
    session: Session,
    speaker: Speaker,
    controls: Controls,
    view: View,
    /// The picture on the graphics card, with its hash and how it is filtered.
    texture: Option<(TextureHandle, u64, TextureOptions)>,
    cursor: Option<(Pointer, Vec2, Option<CustomCursorImage>)>,
    next_tick: Option<Instant>,
    paused: bool,
    notice: Option<(String, Instant)>,
    error: Option<Error>,
}

impl Screen {
    pub(crate) fn new(session: Session) -> Self {
        Self {
            session,
            speaker: Speaker::open(),
            controls: Controls::default(),
            view: View::default(),
            texture: None,
            cursor: None,
            next_tick: None,
            paused: false,
            notice: None,
            error: None,
        }
    }

    pub(crate) fn title(&mut self) -> String {
        format!("{} - Greenroom", self.session.player().identity().title.replace(char::is_control, " "))
    }

    fn picture(&mut self) -> &Picture {
        let redraw = self.session.setup().redraw.unwrap_or_default();
        self.session.player().draw(redraw)
    }

    /// The picture's size in its own pixels, and its width over its height as shown.
    fn shape(&mut self) -> (Vec2, f32) {
        let picture = self.picture();
        let size = egui::vec2(picture.width().max(1) as f32, picture.height().max(1) as f32);
        (size, self.session.player().aspect().unwrap_or(size.x / size.y))
    }

    /// A whole multiple of the picture that fits a small screen.
    pub(crate) fn window_size(&mut self) -> Vec2 {
        let (size, aspect) = self.shape();
        let shown = egui::vec2(size.x, size.x / aspect);
        let room = (egui::vec2(1280.0, 800.0) / shown).min_elem();
        shown * if room >= 1.0 { room.floor() } else { room } + egui::vec2(0.0, BAR_HEIGHT)
    }

    /// Keys go to the game alone, or Tab and Space would work the bar's buttons too.
    pub(crate) fn take_events(&mut self, events: &mut Vec<Event>) {
        self.controls.hear(events, &self.view);
        events.retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_)));
    }

    pub(crate) fn finish(self) -> Result<()> {
        let finished = self.session.finish();
        self.error.map_or(finished, Err)
    }

    pub(crate) fn show(&mut self, ui: &mut egui::Ui) -> ControlFlow<()> {
        let context = ui.ctx().clone();
        let full_screen = ui.input(|input| input.viewport().fullscreen == Some(true));
        let mut stopped = false;
        if !full_screen || self.paused {
            stopped = egui::Panel::top("bar").exact_size(BAR_HEIGHT).show(ui, |ui| self.bar(ui)).inner;
        }
        for command in std::mem::take(&mut self.controls.commands) {
            match command {
                Command::Pause => self.paused = !self.paused,
                Command::FullScreen => context.send_viewport_cmd(ViewportCommand::Fullscreen(!full_screen)),
                Command::Screenshot => self.screenshot(),
            }
            context.request_repaint();
        }
        self.advance(&context);
        egui::CentralPanel::no_frame().show(ui, |ui| self.paint(ui));
        let over = stopped || self.error.is_some() || self.session.is_over();
        self.show_pointer(&context, !over && !self.paused);
        if over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Whether Stop was pressed.
    fn bar(&mut self, ui: &mut egui::Ui) -> bool {
        let buttons = [
            (if self.paused { "Resume (F9)" } else { "Pause (F9)" }, Command::Pause),
            ("Full screen (F11)", Command::FullScreen),
            ("Screenshot (F12)", Command::Screenshot),
        ];
        let contents = |ui: &mut egui::Ui| {
            let stopped = ui.button("Stop").clicked();
            for (label, command) in buttons {
                if ui.button(label).clicked() {
                    self.controls.commands.push(command);
                }
            }
            ui.label("Controls").on_hover_ui(|ui| {
                for control in self.session.player().controls() {
                    let keys: Vec<_> = control.keys.iter().map(|key| key.name()).collect();
                    ui.label(format!("{}: {}", keys.join(", "), control.action));
                }
                ui.label("With Shift, F9, F11 and F12 go to the game.");
            });
            if let Some(reason) = self.speaker.silence() {
                ui.weak("No sound").on_hover_text(reason);
            }
            stopped
        };
        ui.horizontal_centered(contents).inner
    }

    fn advance(&mut self, context: &egui::Context) {
        if self.paused {
            self.next_tick = None;
            return self.controls.drop_presses();
        }
        let now = Instant::now();
        let mut next = self.next_tick.unwrap_or(now).max(now.checked_sub(LONGEST_LAG).unwrap_or(now));
        while next <= now && !self.session.is_over() && self.error.is_none() {
            match self.session.step(self.controls.take()) {
                Ok(sound) => self.speaker.play(&sound),
                Err(error) => self.error = Some(error),
            }
            next += TICK;
        }
        self.next_tick = Some(next);
        context.request_repaint_after(next.saturating_duration_since(Instant::now()));
    }

    fn paint(&mut self, ui: &mut egui::Ui) {
        let (room, (pixels, aspect)) = (ui.max_rect(), self.shape());
        self.view = View::fit(room, pixels, aspect);
        // Sharp where pixels come out even, or too large for the unevenness to show.
        let scale = self.view.scale(ui.ctx().pixels_per_point());
        let sharp = scale.min_elem() >= 3.0 || (scale - scale.round()).abs().max_elem() < 0.002;
        let filter = if sharp { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        let (old, largest) = (self.texture.take(), ui.input(|input| input.max_texture_side));
        let picture = self.picture();
        let (hash, size) = (picture.hash(), [picture.width(), picture.height()]);
        let image = || egui::ColorImage::from_rgba_premultiplied(size, picture.bytes());
        let texture = match old {
            _ if size.iter().any(|&side| side == 0 || side > largest) => None,
            Some((texture, old_hash, old_filter)) if (old_hash, old_filter) == (hash, filter) => {
                Some(texture)
            }
            Some((mut texture, ..)) => {
                texture.set(image(), filter);
                Some(texture)
            }
            None => Some(ui.ctx().load_texture("game", image(), filter)),
        };
        ui.painter().rect_filled(room, 0, Color32::BLACK);
        if let Some(texture) = texture {
            let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
            let tint = if self.paused { Color32::GRAY } else { Color32::WHITE };
            ui.painter().image(texture.id(), self.view.area, whole, tint);
            self.texture = Some((texture, hash, filter));
        } else {
            self.notify(format!("A picture of {}x{} cannot be shown", size[0], size[1]));
        }
        self.paint_notice(ui, room);
    }

    fn paint_notice(&mut self, ui: &egui::Ui, room: Rect) {
        self.notice.take_if(|(_, since)| since.elapsed() > Duration::from_secs(3));
        let notice = self.notice.as_ref().map(|(text, _)| text.as_str());
        if let Some(text) = notice.or(self.paused.then_some("Paused")) {
            let text = ui.painter().layout(
                text.into(),
                egui::FontId::proportional(16.0),
                Color32::WHITE,
                room.width() - 32.0,
            );
            let place = Rect::from_min_size(room.min + Vec2::splat(16.0), text.size());
            ui.painter().rect_filled(place.expand(6.0), 4, Color32::from_black_alpha(200));
            ui.painter().galley(place.min, text, Color32::WHITE);
            ui.ctx().request_repaint_after(Duration::from_secs(1));
        }
    }

    fn notify(&mut self, text: String) {
        self.notice = Some((text, Instant::now()));
    }

    fn show_pointer(&mut self, context: &egui::Context, playing: bool) {
        let pointer = if playing { self.session.player().pointer() } else { Pointer::Arrow };
        let (place, focused) = context.input(|input| (input.pointer.hover_pos(), input.focused));
        let captured = pointer == Pointer::Captured && focused;
        if std::mem::replace(&mut self.controls.captured, captured) != captured {
            // No way of holding the pointer works everywhere.
            let hold = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            context.send_viewport_cmd(ViewportCommand::CursorGrab(if captured {
                hold
            } else {
                CursorGrab::None
            }));
        }
        let over = captured || (focused && place.is_some_and(|place| self.view.area.contains(place)));
        let pointer = if over { pointer } else { Pointer::Arrow };
        context.set_cursor_icon(cursor_icon(&pointer));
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

    fn screenshot(&mut self) {
        let folder = self.session.setup().shots.clone().unwrap_or_default();
        let mut names = (1u32..).map(|number| folder.join(format!("greenroom-{number:03}.png")));
        let path: PathBuf = names.find(|path| !path.exists()).unwrap_or_default();
        let notice = match write_png(&path, self.picture()) {
            Ok(()) => format!("Saved {}", std::path::absolute(&path).unwrap_or(path).display()),
            Err(error) => error.to_string(),
        };
        self.notify(notice);
    }
}
