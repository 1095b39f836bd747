use greenroom_core::{Error, Input, Options, Output, Result, SaveFolder};
use greenroom_files::Game;

use super::{Keeper, Slot};
use crate::{Action, InputFile, Player};

/// A game being played: first by an input file, if there is one, and then by the player.
pub struct Sitting {
    game: Game,
    player: Player,
    script: InputFile,
    /// `None` keeps nothing.
    keeper: Option<Keeper>,
    /// What a script plays is not the player's, and is not kept.
    is_watching: bool,
    is_failing: bool,
}

/// How Continue went.
#[derive(Debug, Default)]
pub struct Resumed {
    pub slot: Option<Slot>,
    /// Why each newer save was passed over. It is left as it is.
    pub refusals: Vec<Error>,
}

impl Sitting {
    pub fn new(game: Game, mut player: Player, script: InputFile, mut keeper: Option<Keeper>) -> Self {
        let is_watching = player.tick() < script.last_tick();
        if let Some(keeper) = &mut keeper {
            player.keep_rewind();
            keeper.files.iter().filter(|_| !is_watching).for_each(|files| player.lay_files(&files.folder()));
            if player.tick() > 0 {
                keeper.begin_line(player.tick(), None);
            }
        }
        Self { game, player, script, keeper, is_watching, is_failing: false }
    }

    pub fn player(&mut self) -> &mut Player {
        &mut self.player
    }

    pub(crate) fn set_game(&mut self, game: Game) {
        self.game = game;
    }

    pub fn playing(&self) -> &Player {
        &self.player
    }

    pub fn script(&self) -> &InputFile {
        &self.script
    }

    pub fn keeper(&mut self) -> Result<&mut Keeper> {
        self.keeper.as_mut().ok_or_else(|| Error::invalid("this run keeps no saves"))
    }

    pub fn is_replaying(&self) -> bool {
        self.player.tick() < self.script.last_tick() && self.player.ending().is_none()
    }

    pub fn is_watching(&self) -> bool {
        self.is_watching
    }

    /// Runs one tick. `live` actions count once the script has ended.
    pub fn step(&mut self, live: Vec<Action>) {
        let live = if self.is_replaying() { Vec::new() } else { live };
        if live.iter().any(is_deliberate) {
            self.take_over();
        }
        self.player.step(self.script.at(self.player.tick().saturating_add(1)).chain(live));
    }

    /// Drops the rest of the script. From here play is the player's, with the player's files.
    pub fn take_over(&mut self) {
        let Some(keeper) = &mut self.keeper else { return };
        if std::mem::take(&mut self.is_watching) {
            self.script = InputFile::default();
            keeper.begin_line(self.player.tick(), None);
            keeper.files.iter().for_each(|files| self.player.lay_files(&files.folder()));
        }
        keeper.note_play();
    }

    /// [`Player::take_output`], keeping what the game has written.
    pub fn take_output(&mut self) -> Output {
        let output = self.player.take_output();
        if let Some(keeper) = self.keeper.as_mut().filter(|_| !self.is_watching) {
            output.file_changes.iter().for_each(|change| keeper.write_file(change.clone()));
        }
        output
    }

    /// Call for each frame, paused or not. Gives a failure to write when it first happens.
    pub fn keep(&mut self) -> Result<()> {
        self.save_automatically(false);
        let failure = self.keeper.as_mut().and_then(|keeper| keeper.failure.take());
        failure.filter(|_| !std::mem::replace(&mut self.is_failing, true)).map_or(Ok(()), Err)
    }

    /// Whether a write has failed since the last that was asked for and succeeded.
    pub fn is_failing(&self) -> bool {
        self.is_failing
    }

    /// Call when play is left or hidden. Waits for the storage.
    pub fn keep_now(&mut self) -> Result<()> {
        self.save_automatically(true);
        self.keeper.as_mut().and_then(|keeper| keeper.failure.take()).map_or(Ok(()), Err)
    }

    fn save_automatically(&mut self, is_urgent: bool) {
        let Some(keeper) = &mut self.keeper else { return };
        if !self.is_watching
            && let Err(error) = keeper.keep(&self.game, &mut self.player, is_urgent)
        {
            keeper.failure = Some(error);
        }
        keeper.settle(is_urgent);
    }

    /// The front end asks first, if a numbered slot is in use.
    pub fn save(&mut self, slot: &Slot) -> Result<()> {
        if self.player.ending().is_some() {
            return Err(Error::invalid("a game that has stopped cannot be saved; rewind first"));
        } else if self.is_replaying() {
            return Err(Error::invalid("a tour or a replay is not saved until you play on from it"));
        }
        self.take_over();
        self.keeper()?;
        self.keeper.iter_mut().try_for_each(|keeper| keeper.save(slot, &mut self.player))?;
        self.is_failing = false;
        self.save_automatically(true);
        Ok(())
    }

    /// Goes to a save from anywhere. On an error play goes on as it was.
    pub fn import(&mut self, save: &[u8]) -> Result<()> {
        self.go_to(save.into(), None)
    }

    pub fn load(&mut self, slot: &Slot) -> Result<()> {
        let save = self.keeper()?.read(slot)?;
        self.go_to(save, Some(slot.clone())).map_err(|error| error.in_file(slot.label()))
    }

    /// Begins anew.
    pub fn restart(&mut self, options: Options) -> Result<()> {
        let player = Player::open(&self.game, Options { save_folder: self.files(), ..options })?;
        self.jump(player, None);
        Ok(())
    }

    /// Continue: goes to where the player last was. See [`Keeper::to_continue`].
    pub fn resume(&mut self, is_strict: bool) -> Result<Resumed> {
        let mut resumed = Resumed::default();
        for card in self.keeper()?.to_continue(is_strict)? {
            let lacked = card.run.iter().flat_map(|run| &run.lacked);
            let loaded = match lacked.into_iter().find(|name| self.game.tree.has_named(name)) {
                Some(name) => {
                    let cause =
                        format!("it was made without {name}, which the game now has; it is among the saves");
                    Err(Error::invalid(cause).in_file(card.slot.label()))
                }
                None => self.load(&card.slot),
            };
            match loaded {
                Ok(()) => return Ok(Resumed { slot: Some(card.slot), ..resumed }),
                Err(error) => resumed.refusals.push(error),
            }
        }
        Ok(resumed)
    }

    fn files(&self) -> SaveFolder {
        let kept = self.keeper.as_ref().and_then(|keeper| keeper.files.as_ref());
        kept.map_or_else(|| self.player.files(), |files| files.folder())
    }

    fn go_to(&mut self, save: Vec<u8>, slot: Option<Slot>) -> Result<()> {
        let player =
            Player::resume(&self.game, &save, Options { save_folder: self.files(), ..Options::default() })?;
        // A folder also opens a save of another game in it, which must not get among this one's.
        if player.identity().fingerprint != self.player.identity().fingerprint && self.keeper.is_some() {
            let title = &player.identity().title;
            return Err(Error::invalid(format!(
                "a save of another game in this folder: open {title} to load it"
            )));
        }
        self.jump(player, slot.zip(Some(save)));
        Ok(())
    }

    /// What is left behind is saved first.
    fn jump(&mut self, player: Player, from: Option<(Slot, Vec<u8>)>) {
        self.save_automatically(true);
        (self.player, self.script, self.is_watching) = (player, InputFile::default(), false);
        if let Some(keeper) = &mut self.keeper {
            self.player.keep_rewind();
            keeper.begin_line(self.player.tick(), from);
        }
        self.save_automatically(true);
    }
}

/// A pointer that only passes over a window does not make it the one that is being played.
fn is_deliberate(action: &Action) -> bool {
    !matches!(action, Action::Input(Input::Move { .. } | Input::Release(_) | Input::Stick { x: 0, y: 0 }))
}
