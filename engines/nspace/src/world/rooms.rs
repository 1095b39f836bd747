//! What entering a room does (0x80077a54).

use super::{Cue, World};
use crate::assets::Level;
use crate::format::{LevelNumber, Release};

/// After these cut-scenes the player is back in the house (0x8007737c).
const ENDINGS: [u8; 18] = [5, 14, 19, 20, 21, 24, 26, 35, 40, 47, 48, 50, 62, 64, 68, 72, 78, 85];

pub(super) fn is_an_ending(level: &Level, cut_scene: u8) -> bool {
    level.release == Release::RugratsUs && level.number != LevelNumber::HUB && ENDINGS.contains(&cut_scene)
}

impl World {
    pub(super) fn enter_room(&mut self, level: &Level) {
        let (room, last) = (self.player.room, std::mem::replace(&mut self.entered, self.player.room));
        for settings in level.data.landmarks.rooms.iter().filter(|it| room != last && Some(it.room) == room) {
            if let song @ 1..=4 = settings.song {
                self.cues.push(Cue::Song(song - 1));
            }
            if is_an_ending(level, settings.cut_scene) {
                self.exit = Some(LevelNumber::HUB);
            }
            self.switch_camera(level, settings, last.is_some());
        }
    }
}
