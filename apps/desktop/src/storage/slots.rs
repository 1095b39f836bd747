//! A game's saves: for each slot an ordinary save file, and a small picture beside it.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use greenroom_player::host::{write_png, write_whole};
use greenroom_player::{Error, Picture, Player, Result};

use crate::thumbnail;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Automatic,
    Quick,
    Numbered(u8),
}

impl Slot {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [Self::Automatic, Self::Quick].into_iter().chain((1..=6).map(Self::Numbered))
    }

    pub(crate) fn label(self) -> String {
        match self {
            Self::Automatic => "Automatic save".into(),
            Self::Quick => "Quick save".into(),
            Self::Numbered(number) => format!("Slot {number}"),
        }
    }
}

pub(crate) struct Slots(pub PathBuf);

impl Slots {
    pub(crate) fn path(&self, slot: Slot) -> PathBuf {
        self.0.join(match slot {
            Slot::Automatic => "auto.sav".into(),
            Slot::Quick => "quick.sav".into(),
            Slot::Numbered(number) => format!("slot-{number}.sav"),
        })
    }

    pub(crate) fn write(&self, slot: Slot, player: &mut Player) -> Result<()> {
        let picture = self.path(slot).with_extension("png");
        write_whole(&self.path(slot), &player.save()?)?;
        // No picture is better than the last save's.
        if write_png(&picture, &thumbnail::of(player)).is_err() {
            let _ = fs::remove_file(picture);
        }
        Ok(())
    }

    pub(crate) fn read(&self, slot: Slot) -> Result<Vec<u8>> {
        fs::read(self.path(slot)).map_err(|error| Error::from(error).in_file(slot.label()))
    }

    pub(crate) fn picture(&self, slot: Slot) -> Option<Picture> {
        thumbnail::read(&self.path(slot).with_extension("png"))
    }

    /// `None` for an empty slot.
    pub(crate) fn written(&self, slot: Slot) -> Option<SystemTime> {
        fs::metadata(self.path(slot)).and_then(|metadata| metadata.modified()).ok()
    }

    pub(crate) fn newest_first(&self) -> Vec<Slot> {
        let mut slots: Vec<_> = Slot::all().filter(|&slot| self.written(slot).is_some()).collect();
        slots.sort_by_cached_key(|&slot| std::cmp::Reverse(self.written(slot)));
        slots
    }
}
