//! Input files that replay with nothing but the game: recordings that carry their save, and problem reports.

use greenroom_core::{Error, Options, Result};
use greenroom_files::Game;

use crate::former::Recognised;
use crate::player::Origin;
use crate::save::Save;
use crate::{InputFile, Player, saved_tick};

impl Player {
    /// Opens a game where `input` begins: at the save that it carries, if it has one.
    pub fn open_for(game: &Game, input: &InputFile, options: Options) -> Result<Self> {
        let mut game = game.clone();
        if let Some((engine, fingerprint)) = &input.game {
            let known;
            (game, known) = Recognised::seek(&game, engine, *fingerprint)?;
            if !known.answers_to(engine, *fingerprint) {
                return Err(Error::invalid(format!(
                    "the input was recorded with another game: {engine} {fingerprint:016x}, not {} {:016x}",
                    known.kind.name(),
                    known.identity.fingerprint
                )));
            }
        }
        match &input.save {
            Some(save) => Self::resume(&game, save, options),
            None => Self::open(&game, options),
        }
    }

    /// The input so far, with the save that play began from, if it did.
    pub fn replay(&self) -> Result<InputFile> {
        let Some(Origin { save, files, .. }) = self.origins.last() else { return self.replay_from(None) };
        let mut save = Save::read(save)?;
        save.body.files_read = files.clone();
        self.replay_from(Some(&save.write()?))
    }

    /// The input since `save`, which this player made and has not gone back past, with that save.
    pub fn replay_since(&self, save: &[u8]) -> Result<InputFile> {
        self.replay_from(Some(save))
    }

    fn replay_from(&self, save: Option<&[u8]>) -> Result<InputFile> {
        let mut input = self.recording().clone();
        input.drop_up_to(save.map_or(Ok(0), saved_tick)?);
        input.game = Some((self.engine().name().into(), self.identity().fingerprint));
        input.save = save.map(Vec::from);
        Ok(input)
    }

    /// [`Player::replay`] as text, under comments that hold the version and the report.
    pub fn problem_report(&self) -> Result<String> {
        let heading = format!(
            "A problem report from Greenroom {} on {} {}.\nTo see it happen: greenroom run GAME --input THIS_FILE --png last.png\n{:#}",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::ARCH,
            std::env::consts::OS,
            self.report()
        );
        let comments: String = heading.lines().map(|line| format!("# {line}\n")).collect();
        Ok(format!("{comments}{}", self.replay()?))
    }
}
