//! One game's saves in a storage.

use std::cmp::Reverse;

use greenroom_core::{Error, Options, Result, SaveFolder, TICKS_PER_SECOND, stable_hash};
use greenroom_files::Game;

use super::own_files::{ADOPTED, OwnFiles};
use super::slots::surplus;
use super::{Card, Change, Place, Shelf, Slot, Storage, thumbnail};
use crate::Player;
use crate::former::Recognised;
use crate::save::Run;

/// Between automatic saves, in milliseconds. A large one is made half as often.
const GAP: u64 = 1_000;
const LARGE_SAVE_BYTES: usize = 1 << 20;
/// How often an automatic save is left behind, as a way back from a dead end.
const PASSED_GAP: u64 = 120_000;
/// A file that is sought in vain this early is one that the game needed to load.
const LOADING_TICKS: u64 = 30 * TICKS_PER_SECOND as u64;
/// The automatic saves of release ce64598.
const SINGLE_AUTOMATIC: [&str; 2] = ["auto", "aside"];

/// A folder that has gained files may seem to be another game. This gives the one that it was known as.
pub fn as_known(game: Game, engine: &str, fingerprint: u64) -> Game {
    Recognised::seek(&game, engine, fingerprint).map_or(game, |(game, _)| game)
}

/// Play from one beginning or load to the next. It has an automatic save of its own.
struct Line {
    slot: Slot,
    run: Run,
    /// The automatic save that it goes on from, until its own is written.
    parent: Option<(Slot, Vec<u8>)>,
    /// The tick of its last automatic save.
    saved_tick: Option<u64>,
    is_rewinding: bool,
    passed_at: u64,
    has_quick_save: bool,
}

pub struct Keeper {
    storage: Box<dyn Storage>,
    key: String,
    pub(super) files: Option<OwnFiles>,
    parameters: Vec<(String, String)>,
    line: Line,
    /// When the next automatic save may be made.
    due: u64,
    /// The last time that was given out. None is given twice.
    latest: u64,
    pub(super) failure: Option<Error>,
}

impl Keeper {
    /// The names under which a game's data may lie: its own, then those of its former fingerprints.
    pub fn keys(game: &Game) -> Result<Vec<String>> {
        let Recognised { kind, identity, former } = Recognised::new(game)?;
        let fingerprints = [identity.fingerprint].into_iter().chain(former);
        Ok(fingerprints.map(|fingerprint| format!("{}-{fingerprint:016x}", kind.name())).collect())
    }

    /// `keys` are from [`Self::keys`], and `options` those that the game is opened with.
    pub fn open(storage: Box<dyn Storage>, keys: &[String], options: &Options) -> Self {
        let opened_as = stable_hash(format!("{:?}", (&options.start, &options.parameters)).as_bytes());
        let run = Run { played_at: 0, first_tick: 0, opened_as, lacked: Vec::new() };
        let now = storage.now();
        let mut keeper = Self {
            line: Line::new(Slot::Quick, run, now),
            key: keys.first().cloned().unwrap_or_default(),
            files: None,
            parameters: options.parameters.clone(),
            due: now + GAP,
            latest: 0,
            failure: None,
            storage,
        };
        keeper.line.slot = Slot::End(keeper.new_id());
        let adopted = keys.iter().try_for_each(|key| keeper.adopt(key));
        keeper.failure = adopted.and_then(|()| keeper.storage.outcome(true)).err();
        keeper
    }

    /// From now on also keeps the game's own files, and gives those that it has.
    pub fn keep_files(&mut self) -> Result<SaveFolder> {
        Ok(self.files.insert(OwnFiles::open(&mut *self.storage, &self.key)?).folder())
    }

    /// Copies what lies under a former key, once, and renames the automatic save of release ce64598.
    fn adopt(&mut self, key: &str) -> Result<()> {
        let is_former = key != self.key;
        let note = Place { shelf: Shelf::Files, game: self.key.clone(), name: format!("{ADOPTED}{key}") };
        if is_former && self.storage.read(&note)?.is_some() {
            return Ok(());
        }
        let (saves, own) =
            (self.storage.list(Shelf::Saves, key)?, self.storage.list(Shelf::Saves, &self.key)?);
        let mut changes = Vec::new();
        for (name, time) in &saves {
            let from = Place { shelf: Shelf::Saves, game: key.into(), name: name.clone() };
            let is_single = SINGLE_AUTOMATIC.contains(&name.as_str());
            // The desktop keeps `auto` as a second name for its newest.
            let is_twin = || {
                saves
                    .iter()
                    .any(|other| matches!(Slot::named(&other.0), Some(Slot::End(_))) && other.1 == *time)
            };
            if if is_single { is_twin() } else { !is_former } {
                continue;
            }
            let vacant = Slot::named(name).filter(|_| own.iter().all(|(taken, _)| taken != name));
            let to = self.place(&vacant.unwrap_or_else(|| Slot::End(format!("{time}-{name}"))));
            changes.push(Change::Copy { from: from.clone(), to, unless: Vec::new() });
            if !is_former {
                changes.push(Change::Remove { only: self.storage.read(&from)?, place: from });
            }
        }
        if is_former {
            let own = self.storage.list(Shelf::Files, &self.key)?;
            let files = self.storage.list(Shelf::Files, key)?.into_iter();
            for (name, _) in files.filter(|(name, _)| own.iter().all(|(taken, _)| taken != name)) {
                let [from, to] = [key, &self.key].map(|game| Place {
                    shelf: Shelf::Files,
                    game: game.into(),
                    name: name.clone(),
                });
                changes.push(Change::Copy { from, to, unless: Vec::new() });
            }
            if !changes.is_empty() {
                changes.push(Change::Put {
                    place: note,
                    bytes: Vec::new(),
                    picture: None,
                    time: self.storage.now(),
                });
            }
        }
        self.storage.commit(changes);
        Ok(())
    }

    pub fn place(&self, slot: &Slot) -> Place {
        Place { shelf: Shelf::Saves, game: self.key.clone(), name: slot.name() }
    }

    pub fn read(&mut self, slot: &Slot) -> Result<Vec<u8>> {
        let place = self.place(slot);
        self.storage.read(&place)?.ok_or_else(|| Error::missing("it is empty").in_file(slot.label()))
    }

    /// The slots that are in use, newest first.
    pub fn cards(&mut self) -> Result<Vec<Card>> {
        let mut listed = self.storage.list(Shelf::Saves, &self.key)?;
        listed.sort_by_key(|&(_, time)| Reverse(time));
        let slots = listed.into_iter().filter_map(|(name, time)| Some((Slot::named(&name)?, time)));
        Ok(slots.map(|(slot, time)| Card::new(slot.clone(), time, self.read(&slot))).collect())
    }

    /// What Continue tries, in order. With `is_strict`, only saves of the game as it was opened this time.
    pub fn to_continue(&mut self, is_strict: bool) -> Result<Vec<Card>> {
        let mut cards = self.cards()?;
        cards.retain(|card| match &card.run {
            Some(run) => !is_strict || run.opened_as == self.line.run.opened_as,
            None => !is_strict || card.tick.is_err() || card.parameters == self.parameters,
        });
        cards.sort_by_key(|card| Reverse(card.rank()));
        Ok(cards)
    }

    /// The slot that this run's automatic save is in.
    pub fn current(&self) -> &Slot {
        &self.line.slot
    }

    pub fn delete(&mut self, slot: &Slot) -> Result<()> {
        self.commit_now(vec![Change::Remove { place: self.place(slot), only: None }])
    }

    fn commit_now(&mut self, changes: Vec<Change>) -> Result<()> {
        self.settle(true);
        self.storage.commit(changes);
        self.storage.outcome(true)
    }

    pub(super) fn settle(&mut self, wait: bool) {
        if let Err(error) = self.storage.outcome(wait) {
            self.was_not_kept();
            self.failure = Some(error);
        }
    }

    /// A change has failed, so the automatic save is made again even if play stands still.
    pub fn was_not_kept(&mut self) {
        self.line.saved_tick = None;
    }

    fn time(&mut self) -> u64 {
        self.latest = self.storage.now().max(self.latest + 1);
        self.latest
    }

    fn new_id(&mut self) -> String {
        format!("{}-{:x}", self.time(), self.storage.player_number())
    }

    /// The player has done something, so this run is the one to continue.
    pub(super) fn note_play(&mut self) {
        self.line.run.played_at = self.storage.now().max(self.latest);
    }

    /// Play has jumped to `tick`, perhaps by loading the save `from`.
    pub(super) fn begin_line(&mut self, tick: u64, from: Option<(Slot, Vec<u8>)>) {
        let before =
            from.as_ref().and_then(|(slot, bytes)| Card::new(slot.clone(), 0, Ok(bytes.clone())).run);
        let parent = from.filter(|(slot, _)| matches!(slot, Slot::End(_)));
        let first_tick =
            if parent.is_some() { before.as_ref().map_or(0, |run| run.first_tick) } else { tick };
        let lacked = before.map(|run| run.lacked).unwrap_or_default();
        let run = Run { played_at: self.time(), first_tick, opened_as: self.line.run.opened_as, lacked };
        self.line = Line { parent, ..Line::new(Slot::End(self.new_id()), run, self.latest) };
    }

    pub(super) fn write_file(&mut self, change: greenroom_core::FileChange) {
        self.files.iter_mut().for_each(|files| files.write(&mut *self.storage, change.clone()));
    }

    /// What the slot held becomes an automatic save, so nothing is lost even to a key that was hit by mistake.
    pub(super) fn save(&mut self, slot: &Slot, player: &mut Player) -> Result<()> {
        let is_superseded = *slot != Slot::Quick || self.line.has_quick_save;
        let aside = if is_superseded { Slot::Passed(self.new_id()) } else { Slot::End(self.new_id()) };
        let (place, bytes, time) = (self.place(slot), player.save()?, self.time());
        self.commit_now(vec![
            Change::Copy { from: place.clone(), to: self.place(&aside), unless: vec![bytes.clone()] },
            Change::Put { place, bytes, picture: Some(thumbnail(player)), time },
        ])?;
        self.line.has_quick_save |= *slot == Slot::Quick;
        (self.line.run.played_at, self.line.run.first_tick, self.line.saved_tick) =
            (time, player.tick(), None);
        Ok(())
    }

    /// Makes the automatic save and looks for other players' files, if it is time to or `is_urgent`.
    pub(super) fn keep(&mut self, game: &Game, player: &mut Player, is_urgent: bool) -> Result<()> {
        let now = self.storage.now();
        // A clock that is put back must not put saving off.
        if !is_urgent && (now..=now + 2 * GAP).contains(&self.due.saturating_sub(1)) {
            return Ok(());
        }
        self.due = now + GAP;
        let theirs = self.files.as_mut().map(|files| files.refresh(&mut *self.storage)).transpose();
        theirs.iter().flatten().for_each(|files| player.lay_files(files));
        let tick = player.tick();
        if self.line.saved_tick != Some(tick) && tick > 0 && player.ending().is_none() {
            let lacked = &mut self.line.run.lacked;
            // A save that is loaded on purpose, now that the file is there, is one to go on from.
            lacked.retain(|name| !game.tree.has_named(name));
            if tick <= LOADING_TICKS {
                lacked.extend(game.tree.lacked());
                lacked.sort();
                lacked.dedup();
            }
            self.save_automatically(player)?;
        }
        theirs.map(drop)
    }

    fn save_automatically(&mut self, player: &mut Player) -> Result<()> {
        let (tick, time, place) = (player.tick(), self.time(), self.place(&self.line.slot));
        let is_rewinding = self.line.saved_tick.is_some_and(|saved| tick < saved);
        let is_passing =
            (is_rewinding && !self.line.is_rewinding) || time >= self.line.passed_at + PASSED_GAP;
        let mut changes = Vec::new();
        if is_passing {
            let passed = Slot::Passed(self.new_id());
            changes.push(Change::Copy { from: place.clone(), to: self.place(&passed), unless: Vec::new() });
            self.line.passed_at = time;
        }
        let bytes = player.save_in(Some(self.line.run.clone()))?;
        self.due += if bytes.len() > LARGE_SAVE_BYTES { GAP } else { 0 };
        changes.push(Change::Put { place, bytes, picture: Some(thumbnail(player)), time });
        if let Some((parent, bytes)) = self.line.parent.take() {
            let passed = Slot::Passed(self.new_id());
            changes.push(Change::Copy {
                from: self.place(&parent),
                to: self.place(&passed),
                unless: Vec::new(),
            });
            changes.push(Change::Remove { place: self.place(&parent), only: Some(bytes) });
        }
        if is_passing || self.line.saved_tick.is_none() {
            for card in surplus(&self.cards().unwrap_or_default()) {
                if card.slot != self.line.slot
                    && let Ok(bytes) = self.read(&card.slot)
                {
                    changes.push(Change::Remove { place: self.place(&card.slot), only: Some(bytes) });
                }
            }
        }
        (self.line.saved_tick, self.line.is_rewinding) = (Some(tick), is_rewinding);
        self.storage.commit(changes);
        Ok(())
    }
}

impl Line {
    fn new(slot: Slot, run: Run, now: u64) -> Self {
        Self {
            slot,
            run,
            parent: None,
            saved_tick: None,
            is_rewinding: false,
            passed_at: now,
            has_quick_save: false,
        }
    }
}
