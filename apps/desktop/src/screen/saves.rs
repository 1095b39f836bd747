//! Saving and loading, and the box of slots.

use eframe::egui::{self, RichText, TextureHandle, vec2};
use greenroom_player::{Error, Result, TICKS_PER_SECOND, saved_tick};

use super::{Dialog, Screen};
use crate::storage::slots::Slot;
use crate::{theme, thumbnail};

pub(super) const AUTOMATIC_GAP: u64 = 30 * TICKS_PER_SECOND as u64;
/// A game that was only glanced at does not replace the automatic save.
const GLANCE: u64 = 5 * TICKS_PER_SECOND as u64;

pub(super) struct SlotCard {
    slot: Slot,
    picture: Option<TextureHandle>,
    /// When it was saved, or why it cannot be loaded. `None` for an empty slot.
    about: Option<Result<String>>,
    /// Whether Save was pressed once on a slot that is in use.
    is_asking: bool,
}

pub(super) enum Wish {
    Save(Slot),
    Load(Slot),
}

impl Screen {
    pub(super) fn save(&mut self, slot: Slot) {
        if self.session.player().ending().is_some() {
            return self.display.notify("A game that has stopped cannot be saved; rewind first".into());
        }
        match self.slots.write(slot, self.session.player()) {
            Ok(()) => self.display.notify(format!("{}: saved", slot.label())),
            Err(error) => self.warn(format!("The game was not saved, and the slot is as it was. {error}")),
        }
    }

    /// Saves if play is `gap` ticks from the last automatic save.
    pub(super) fn save_automatically(&mut self, gap: u64) -> Result<()> {
        let player = self.session.player();
        let (tick, is_running) = (player.tick(), player.ending().is_none() && player.tick() >= GLANCE);
        let Some(last) = self.saved_at.as_mut().filter(|last| is_running && last.abs_diff(tick) >= gap)
        else {
            return Ok(());
        };
        *last = tick;
        self.slots.write(Slot::Automatic, player)
    }

    pub(super) fn load(&mut self, slot: Slot) {
        if self.slots.written(slot).is_none() {
            return self.display.notify(format!("{}: empty", slot.label()));
        }
        let save = self.slots.read(slot);
        self.go_to(&slot.label(), save);
    }

    /// Goes to the newest save that is whole.
    pub(crate) fn resume(&mut self) {
        for slot in self.slots.newest_first() {
            let save = self.slots.read(slot);
            if self.go_to(&slot.label(), save) {
                break;
            }
        }
    }

    pub(super) fn load_dropped(&mut self, context: &egui::Context) {
        if let Some(path) =
            context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            let save = match std::fs::metadata(&path) {
                Ok(metadata) if metadata.len() > 256 << 20 => Err(Error::unsupported("not a Greenroom save")),
                _ => std::fs::read(&path).map_err(Error::from),
            };
            self.go_to(&path.to_string_lossy(), save);
        }
    }

    fn go_to(&mut self, name: &str, save: Result<Vec<u8>>) -> bool {
        self.stop_clip();
        if let Err(error) = save.and_then(|save| self.session.load(&self.game, &save)) {
            self.warn(format!("A save was not loaded. {}", error.in_file(name)));
            return false;
        }
        let player = self.session.player();
        player.keep_rewind();
        self.saved_at = self.saved_at.map(|_| player.tick());
        (self.out_of_step, self.next_tick) = (true, None);
        self.inspector.forget();
        self.display.notify(format!("{name}: loaded"));
        true
    }

    pub(super) fn slot_cards(&self, context: &egui::Context) -> Vec<SlotCard> {
        let card = |slot| {
            let about = self.slots.written(slot).map(|time| {
                Ok(format!(
                    "{} played, {}",
                    theme::clock(saved_tick(&self.slots.read(slot)?)?),
                    theme::ago(time)
                ))
            });
            let picture = self.slots.picture(slot).filter(|_| about.is_some());
            SlotCard {
                slot,
                picture: picture.map(|it| thumbnail::texture(context, &it)),
                about,
                is_asking: false,
            }
        };
        Slot::all().map(card).collect()
    }

    pub(super) fn grant(&mut self, wish: Wish, context: &egui::Context) {
        self.dialog = None;
        match wish {
            Wish::Load(slot) => self.load(slot),
            Wish::Save(slot) => {
                self.save(slot);
                let cards = self.slot_cards(context);
                self.dialog.get_or_insert(Dialog::Saves(cards));
            }
        }
        context.request_repaint();
    }
}

/// What was asked for, and whether to close the box.
pub(super) fn show(context: &egui::Context, cards: &mut [SlotCard]) -> (Option<Wish>, bool) {
    theme::dialog(context, "Saves", 760.0, |ui| {
        let (mut wish, across) = (None, if ui.available_width() < 520.0 { 2 } else { 4 });
        for row in cards.chunks_mut(across) {
            ui.columns(across, |columns| {
                for (ui, card) in columns.iter_mut().zip(row) {
                    wish = card.show(ui).or(wish.take());
                }
            });
            ui.add_space(6.0);
        }
        wish
    })
}

impl SlotCard {
    fn show(&mut self, ui: &mut egui::Ui) -> Option<Wish> {
        let (_, place) = ui.allocate_space(vec2(1.0, 0.7) * ui.available_width());
        thumbnail::paint(ui, self.picture.as_ref(), place, 6.into());
        ui.label(RichText::new(self.slot.label()).color(egui::Color32::WHITE));
        let (about, colour) = match &self.about {
            None => ("Empty".into(), theme::FAINT),
            Some(Ok(about)) => (about.clone(), theme::FAINT),
            Some(Err(error)) => (error.to_string(), theme::RED),
        };
        ui.add(egui::Label::new(RichText::new(about).size(12.0).color(colour)).truncate());
        let buttons = |ui: &mut egui::Ui| {
            if matches!(self.about, Some(Ok(_))) && ui.add(theme::main_button("Load")).clicked() {
                return Some(Wish::Load(self.slot));
            }
            let label =
                if self.is_asking { RichText::new("Replace?").color(theme::AMBER) } else { "Save".into() };
            let pressed = self.slot != Slot::Automatic && ui.button(label).clicked();
            let is_sure = pressed && (self.about.is_none() || std::mem::replace(&mut self.is_asking, true));
            is_sure.then_some(Wish::Save(self.slot))
        };
        ui.horizontal(buttons).inner
    }
}
