//! The cast browser, and the sprite that was picked on the stage.

use eframe::egui::{self, ColorImage, RichText, TextureHandle, TextureOptions};
use greenroom_player::debugger::{Debugger, Exhibit};
use greenroom_player::{Player, Result};

use super::debugging::{Request, variables};
use crate::theme;

const LIST_HEIGHT: f32 = 170.0;
const ROW_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub(super) struct Cast {
    /// Whether the next click on the picture is ours, and not the game's.
    pub is_picking: bool,
    /// Listed again when it is `None`.
    pub members: Option<Vec<String>>,
    filter: String,
    shown: Option<(Exhibit, Option<TextureHandle>)>,
}

impl Cast {
    pub(super) fn exhibit(&mut self, context: &egui::Context, exhibit: Result<Option<Exhibit>>) {
        let nothing = |title: String| Exhibit { title, ..Exhibit::default() };
        let exhibit = exhibit.unwrap_or_else(|error| Some(nothing(error.to_string())));
        let exhibit = exhibit.unwrap_or_else(|| nothing("Nothing is there.".into()));
        let largest = context.input(|input| input.max_texture_side);
        let picture = exhibit
            .picture
            .as_ref()
            .filter(|it| [it.width(), it.height()].iter().all(|side| (1..=largest).contains(side)));
        let texture = picture.map(|picture| {
            let image =
                ColorImage::from_rgba_unmultiplied([picture.width(), picture.height()], picture.bytes());
            context.load_texture("exhibit", image, TextureOptions::LINEAR)
        });
        self.shown = Some((exhibit, texture));
    }

    pub(super) fn show(
        &mut self,
        ui: &mut egui::Ui,
        debugger: &mut Debugger,
        player: &Player,
    ) -> Option<Request> {
        ui.horizontal(|ui| {
            ui.toggle_value(&mut self.is_picking, "Pick a sprite")
                .on_hover_text("Then click it on the stage");
            ui.add(
                egui::TextEdit::singleline(&mut self.filter)
                    .hint_text("Find a member")
                    .desired_width(f32::INFINITY),
            );
        });
        let members = self.members.get_or_insert_with(|| debugger.members(player).unwrap_or_default());
        if members.is_empty() {
            ui.weak("This engine has no cast.");
        }
        let filter = self.filter.to_lowercase();
        let found: Vec<_> =
            members.iter().enumerate().filter(|(_, title)| title.to_lowercase().contains(&filter)).collect();
        let list = egui::ScrollArea::vertical()
            .id_salt("members")
            .max_height(LIST_HEIGHT)
            .auto_shrink([false, true]);
        let clicked = list.show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
            let button = |title| egui::Button::new(theme::plain(title)).frame_when_inactive(false).truncate();
            found[rows]
                .iter()
                .filter(|(_, title)| ui.add(button(title)).clicked())
                .fold(None, |_, (index, _)| Some(*index))
        });
        if let Some(index) = clicked.inner {
            self.exhibit(ui.ctx(), debugger.member(player, index));
        }
        ui.separator();
        let (exhibit, texture) = self.shown.as_ref()?;
        let details = egui::ScrollArea::vertical().id_salt("exhibit").auto_shrink(false);
        details.show(ui, |ui| show_exhibit(ui, exhibit, texture.as_ref())).inner
    }
}

fn show_exhibit(ui: &mut egui::Ui, exhibit: &Exhibit, texture: Option<&TextureHandle>) -> Option<Request> {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding.y = 1.0;
    ui.label(RichText::new(theme::plain(&exhibit.title)).color(theme::GREEN));
    if let Some(texture) = texture {
        let room = egui::vec2(ui.available_width(), 200.0);
        ui.add(egui::Image::new(texture).max_size(room).bg_fill(egui::Color32::GRAY));
    }
    let mut request = None;
    for script in &exhibit.scripts {
        if ui.add(egui::Button::new(theme::plain(script)).truncate()).clicked() {
            request = Some(Request::Open(script.clone()));
        }
    }
    let asked = variables(ui, exhibit.variables.iter());
    let is_new = |name: &str| exhibit.variables.iter().all(|variable| variable.name != name);
    for (name, value) in exhibit.properties.iter().filter(|(name, _)| is_new(name)) {
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().button_padding.x);
            ui.monospace(name);
            ui.add(
                egui::Label::new(RichText::new(theme::plain(value)).monospace().color(theme::FAINT))
                    .truncate(),
            );
        });
    }
    asked.or(request)
}
