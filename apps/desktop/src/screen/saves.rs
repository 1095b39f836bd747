//! Saving and loading, and the box of slots. `greenroom_player::keeping` decides what is kept.

use eframe::egui::{self, RichText, TextureHandle, vec2};
use greenroom_player::keeping::{Card, Slot};
use greenroom_player::{Error, Result};

use super::{Dialog, Screen};
use crate::storage::slot_picture;
use crate::{theme, thumbnail};

pub(super) struct SlotCard {
    slot: Slot,
    picture: Option<TextureHandle>,
    /// When it was saved, or why it cannot be loaded. `None` for an empty slot.
    about: Option<Result<String>>,
    /// What was pressed once, and is done if it is pressed again.
    asked: Option<SlotAction>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SlotAction {
    Save,
    Load,
    Delete,
}

impl Screen {
    pub(super) fn save(&mut self, slot: &Slot) {
        match self.session.sitting().save(slot) {
            Ok(()) => self.display.notify(format!("{}: saved", slot.label())),
            Err(error) => self.warn(format!("The game was not saved, and the slot is as it was: {error}")),
        }
    }

    pub(crate) fn keep(&mut self) {
        let unkept = self.session.unkept().filter(|_| !self.has_told_unkept).cloned();
        self.has_told_unkept |= unkept.is_some();
        if let Some(error) = self.session.sitting().keep().err().or(unkept) {
            self.warn(format!("Your progress is not being kept. What was kept before is whole.\n\n{error}"));
        }
    }

    pub(super) fn load(&mut self, slot: &Slot) {
        if self
            .session
            .sitting()
            .keeper()
            .and_then(|keeper| keeper.cards())
            .is_ok_and(|cards| cards.iter().all(|card| card.slot != *slot))
        {
            return self.display.notify(format!("{}: empty", slot.label()));
        }
        self.stop_clip();
        let loaded = self.session.sitting().load(slot);
        self.arrive(&slot.label(), loaded);
    }

    pub(crate) fn resume(&mut self) {
        match self.session.sitting().resume(false) {
            Ok(resumed) => {
                resumed.slot.iter().for_each(|slot| self.arrive(&slot.label(), Ok(())));
                if let Some(refusal) = resumed.refusals.first() {
                    self.warn(format!("The newest save was passed over, and is left as it is.\n\n{refusal}"));
                }
            }
            Err(error) => self.arrive("Continue", Err(error)),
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
            self.stop_clip();
            let loaded = save.and_then(|save| self.session.sitting().import(&save));
            self.arrive(&path.to_string_lossy(), loaded);
        }
    }

    fn arrive(&mut self, name: &str, loaded: Result<()>) {
        if let Err(error) = loaded {
            return self.warn(format!("A save was not loaded. {}", error.in_file(name)));
        }
        (self.out_of_step, self.next_tick) = (true, None);
        self.inspector.forget();
        self.display.notify(format!("{name}: loaded"));
    }

    /// The newest automatic save, the slots, and then the other automatic saves.
    pub(super) fn open_saves(&mut self, context: &egui::Context) -> Dialog {
        let sitting = self.session.sitting();
        let unkept = sitting.keep_now().err();
        let cards = sitting.keeper().and_then(|keeper| {
            let kept = keeper.cards()?;
            let card = |slot: Slot| {
                let card = kept.iter().find(|card| card.slot == slot);
                let about = |Card { tick, time, .. }: &Card| {
                    Ok(format!("{} played, {}", theme::clock(tick.clone()?), theme::ago(*time)))
                };
                let picture = card.and_then(|_| slot_picture(&keeper.place(&slot)));
                let picture = picture.map(|picture| thumbnail::texture(context, &picture));
                SlotCard { slot, picture, about: card.map(about), asked: None }
            };
            let mut automatic = kept.iter().map(|card| card.slot.clone()).filter(Slot::is_automatic);
            let newest = automatic.next().unwrap_or_else(|| keeper.current().clone());
            Ok([newest].into_iter().chain(Slot::manual()).chain(automatic).map(card).collect())
        });
        unkept.into_iter().for_each(|error| self.display.notify(format!("No automatic save: {error}")));
        cards
            .map_or_else(|error| Dialog::Warning(format!("The saves cannot be read. {error}")), Dialog::Saves)
    }

    pub(super) fn act_on_slot(&mut self, slot: &Slot, action: SlotAction, context: &egui::Context) {
        self.dialog = None;
        match action {
            SlotAction::Load => self.load(slot),
            SlotAction::Save => self.save(slot),
            SlotAction::Delete => {
                if let Err(error) = self.session.sitting().keeper().and_then(|keeper| keeper.delete(slot)) {
                    self.warn(format!("The save was not deleted. {error}"));
                }
            }
        }
        if action != SlotAction::Load && self.dialog.is_none() {
            self.dialog = Some(self.open_saves(context));
        }
        context.request_repaint();
    }
}

/// What was asked for, and whether to close the box.
pub(super) fn show(context: &egui::Context, cards: &mut [SlotCard]) -> (Option<(Slot, SlotAction)>, bool) {
    theme::dialog(context, "Saves", 760.0, |ui| {
        let (mut chosen, across) = (None, if ui.available_width() < 620.0 { 2 } else { 4 });
        for (number, row) in cards.chunks_mut(across).enumerate() {
            if number > 0 && row[0].slot.is_automatic() && number * across == 1 + Slot::manual().count() {
                ui.label(RichText::new("Other runs, and earlier moments").size(16.0).color(theme::FAINT));
            }
            ui.columns(across, |columns| {
                for (ui, card) in columns.iter_mut().zip(row) {
                    chosen = card.show(ui).map(|action| (card.slot.clone(), action)).or(chosen.take());
                }
            });
            ui.add_space(6.0);
        }
        chosen
    })
}

impl SlotCard {
    fn show(&mut self, ui: &mut egui::Ui) -> Option<SlotAction> {
        let (_, place) = ui.allocate_space(vec2(1.0, 0.7) * ui.available_width());
        thumbnail::paint(ui, self.picture.as_ref(), place, 6.into());
        ui.label(RichText::new(self.slot.label()).color(egui::Color32::WHITE));
        let (about, colour) = match &self.about {
            None => ("Empty".into(), theme::FAINT),
            Some(Ok(about)) => (about.clone(), theme::FAINT),
            Some(Err(error)) => (error.to_string(), theme::RED),
        };
        ui.add(egui::Label::new(RichText::new(about).size(12.0).color(colour)).truncate());
        ui.horizontal(|ui| self.buttons(ui)).inner
    }

    fn buttons(&mut self, ui: &mut egui::Ui) -> Option<SlotAction> {
        if let Some(asked) = self.asked {
            let question = if asked == SlotAction::Save { "Replace?" } else { "Delete?" };
            let is_sure = ui.button(RichText::new(question).color(theme::AMBER)).clicked();
            self.asked = self.asked.filter(|_| !ui.button("Keep").clicked());
            return is_sure.then_some(asked);
        }
        if matches!(self.about, Some(Ok(_))) && ui.add(theme::main_button("Load")).clicked() {
            return Some(SlotAction::Load);
        }
        if !self.slot.is_automatic() && ui.button("Save").clicked() {
            self.asked = self.about.as_ref().map(|_| SlotAction::Save);
            return self.asked.is_none().then_some(SlotAction::Save);
        }
        if self.about.is_some() && ui.button("×").on_hover_text("Delete this save").clicked() {
            self.asked = Some(SlotAction::Delete);
        }
        None
    }
}
