//! The game's own saves. The original asks for a file; here the player picks one of four.

use greenroom_core::{Context, Result, SaveFolder};

use super::jobs::{Job, Progress};
use super::{Play, World};

const FILES: [&str; 4] = ["savegame.save", "savegame2.save", "savegame3.save", "savegame4.save"];
const CANCEL: i32 = -1;

impl Play<'_> {
    /// With no name the player is asked. It is refused in a talk or on a road (0x43c9b6, 0x43c9e9).
    pub(super) fn save_game(&mut self, name: Option<&str>) -> Result<()> {
        match name {
            _ if self.world.talk.file.is_some() => {
                self.note("The game cannot be saved during a talk.".into())
            }
            _ if self.world.room.as_ref().is_some_and(|maze| maze.motion.is_some()) => {
                self.note("The game cannot be saved on the way.".into())
            }
            Some(name) => self.write_game(name)?,
            None => self.offer_saves(true),
        }
        Ok(())
    }

    pub(super) fn open_game(&mut self, name: Option<&str>) -> Result<()> {
        match name {
            Some(name) => self.read_game(name)?,
            None => self.offer_saves(false),
        }
        Ok(())
    }

    /// Where and when it was made.
    fn describe(&mut self, name: &str) -> String {
        match self.world.save_folder.read(name).map(|bytes| World::load(bytes, self.assets)) {
            None => "Empty".into(),
            Some(Err(_)) => "Unreadable".into(),
            Some(Ok(saved)) => {
                let room = saved.room.map(|maze| format!("{}, {}", maze.name, maze.place_name));
                let place = room.or(saved.stage.map(|stage| stage.name.to_string())).unwrap_or_default();
                format!("{place}, after {}:{:02}", saved.tick / 3600, saved.tick / 60 % 60)
            }
        }
    }

    fn offer_saves(&mut self, to_write: bool) {
        let labels: Vec<_> =
            FILES.iter().zip(1..).map(|(name, at)| format!("{at}. {}", self.describe(name))).collect();
        let answers: Vec<_> =
            labels.iter().map(String::as_str).zip(0..).chain([("Cancel", CANCEL)]).collect();
        let question = if to_write { "Save in place of which game?" } else { "Open which game?" };
        self.ask(question.into(), &answers, Job::ChooseSave { to_write });
    }

    pub(super) fn choose_save(&mut self, to_write: bool) -> Result<Progress> {
        let cancelled = self.world.input.queue.iter().any(|event| event.is_escape());
        let chosen = self.clicked_bevel().or(cancelled.then_some(CANCEL));
        let talk = &mut self.world.talk;
        talk.choosing = chosen.is_none();
        if chosen.is_some() {
            (talk.bevels, talk.caption) = Default::default();
        }
        self.present();
        let Some(chosen) = chosen else {
            // A script may have faded the screen out before it asked.
            self.world.shown.darkness = 0;
            return Ok(Progress::Waiting);
        };
        match FILES.get(chosen as usize) {
            Some(name) if to_write => self.write_game(name)?,
            Some(name) => self.read_game(name)?,
            None => {}
        }
        Ok(Progress::Done)
    }

    fn write_game(&mut self, name: &str) -> Result<()> {
        let saved = World { stack: Vec::new(), save_folder: SaveFolder::default(), ..self.world.clone() };
        self.world.save_folder.write(name, saved.save()?, self.output)?;
        self.keep_permanents()
    }

    /// The scripts that were running are abandoned.
    fn read_game(&mut self, name: &str) -> Result<()> {
        let Some(bytes) = self.world.save_folder.read(name) else { return Ok(()) };
        let saved = World::load(bytes, self.assets).in_file(name)?;
        let World { save_folder, permanents, input, tick, busy, .. } = std::mem::take(self.world);
        *self.world = World { save_folder, permanents, input, tick, busy, darkness: 0, ..saved };
        self.world.loops.iter_mut().for_each(|own| own.due_tick = 0);
        self.present();
        Ok(())
    }
}
