//! The player in a dungeon: what they touch and use, and what comes of it.

use std::collections::BTreeSet;

use greenroom_core::Problem;
use greenroom_gfx::{Bounds, Vec3};
use serde::{Deserialize, Serialize};

use super::solids::Solids;
use super::{
    Action, ActionKind, Dungeon, Flat, Gait, Lock, Manager, Marker, Object, ObjectId, Stimulus, TextId,
    Walker,
};
use crate::assets::{Library, SoundId, folded};

const REACH: f32 = 128.0;
const BLOW: u8 = 4;
const STRIDE: f32 = 90.0;
/// A question's answers are this many records after it.
const ANSWERS: u16 = 256;
/// The published answers to the game's five riddles, taken as well as those in TEXT.RSC.
const KNOWN_ANSWERS: [(u16, &str); 5] =
    [(5404, "bow"), (5406, "one"), (5423, "benefactor"), (5424, "shutup"), (5464, "yes")];

/// What the player asks for in one tick.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    /// Right and ahead, from -1 to 1.
    pub walk: [f32; 2],
    /// Right and up, in 1/2048 turn.
    pub turn: [f32; 2],
    pub runs: bool,
    pub rises: bool,
    pub sinks: bool,
    pub uses: bool,
    pub strikes: bool,
}

#[derive(Clone, Debug)]
pub enum Cue {
    /// From a place, or from the player.
    Sound(SoundId, Option<Vec3>),
    Problem(Problem),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub words: String,
    pub answer: String,
    text: TextId,
    next: Option<ObjectId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Visit {
    pub walker: Walker,
    /// While the dungeon ran.
    pub ticks: u64,
    /// With the ticks that it has left.
    pub message: Option<(String, u32)>,
    /// The dungeon waits while there is one.
    pub question: Option<Question>,
    pub globals: BTreeSet<u8>,
    /// All that traps have dealt.
    pub damage: u32,
    touching: BTreeSet<ObjectId>,
    /// Where a fall out of the dungeon returns to.
    last_footing: Vec3,
    walked: f32,
    #[serde(skip)]
    pub cues: Vec<Cue>,
}

impl Visit {
    /// At the arrival marker, else at the first flat or object that there is.
    pub(crate) fn arrive(&mut self, dungeon: &Dungeon) {
        let marker = dungeon.flats.iter().find(|flat| flat.marker().is_some()).map(|flat| flat.centre);
        let place = dungeon.arrival.or(dungeon.new_game).or(marker).or_else(|| dungeon.centre(ObjectId(1)));
        self.put(dungeon, place.unwrap_or_default());
        self.walker.face_open_space(dungeon);
    }

    pub(super) fn put(&mut self, dungeon: &Dungeon, place: Vec3) {
        self.walker.put(dungeon, place);
        self.last_footing = place;
        // Landing on a teleporter does not set it off.
        self.touching.extend(self.flats_touched(dungeon));
    }

    pub fn step(&mut self, manager: &mut Manager, library: &Library, intent: &Intent) {
        if !manager.is_enabled() {
            if intent.uses {
                manager.enable();
                self.arrive(manager.dungeon());
            }
            return;
        }
        if self.question.is_some() {
            return;
        }
        self.ticks = self.ticks.wrapping_add(1);
        self.message = self.message.take().and_then(|(words, ticks)| Some((words, ticks.checked_sub(1)?)));
        self.ride(manager);
        self.walk(manager.dungeon_mut(), library, intent);
        let aimed = (intent.uses || intent.strikes).then(|| self.aimed_at(manager.dungeon())).flatten();
        match aimed {
            Some(id) if intent.strikes => self.strike(manager.dungeon_mut(), library, id),
            Some(id) => self.use_object(manager, library, id),
            None => {}
        }
    }

    /// Runs the dungeon, and carries the player with what they stand on.
    fn ride(&mut self, manager: &mut Manager) {
        let pose = |manager: &Manager| Some(manager.find_object(self.walker.ground?)?.pose);
        let before = pose(manager);
        manager.step();
        if let Some((before, after)) = before.zip(pose(manager)).filter(|(before, after)| before != after) {
            self.walker.feet = after.point(before.inverse().point(self.walker.feet));
        }
    }

    fn walk(&mut self, dungeon: &mut Dungeon, library: &Library, intent: &Intent) {
        let before = self.walker.clone();
        self.walker.turn(intent.turn);
        let mut touched = self.walker.step(dungeon, intent);
        let Walker { feet, gait, ground, .. } = self.walker;
        match (before.gait, gait) {
            (_, Gait::Walking) => {
                self.walked += feet.distance(before.feet);
                if self.walked > STRIDE {
                    (self.walked, self.last_footing) = (0.0, feet);
                    self.cues.push(Cue::Sound(SoundId::FOOTSTEP, None));
                }
            }
            (Gait::Walking | Gait::Falling, Gait::Swimming) => {
                self.cues.push(Cue::Sound(SoundId::SPLASH, None))
            }
            (_, Gait::Falling | Gait::Swimming)
                if self.ticks.is_multiple_of(30) && feet.y < dungeon.bounds().min.y - 256.0 =>
            {
                self.put(dungeon, self.last_footing);
            }
            _ => {}
        }
        if gait != Gait::Flying {
            touched.extend(self.flats_touched(dungeon));
        }
        let known = std::mem::replace(&mut self.touching, touched.clone());
        for id in touched {
            let is_new = !known.contains(&id);
            if if dungeon.flat(id).is_some() { is_new } else { ground == Some(id) && before.ground != ground }
            {
                self.stimulate(dungeon, library, id, Stimulus::Step);
            }
            if is_new {
                self.stimulate(dungeon, library, id, Stimulus::Bump);
            }
        }
    }

    fn flats_touched(&self, dungeon: &Dungeon) -> Vec<ObjectId> {
        let body = self.walker.bounds();
        working_flats(dungeon).filter(|flat| flat.bounds().meets(&body)).map(|flat| flat.id).collect()
    }

    /// The nearest object under the crosshair and within reach.
    pub(crate) fn aimed_at(&self, dungeon: &Dungeon) -> Option<ObjectId> {
        let (eye, ahead) = (self.walker.eye(), -self.walker.camera().z);
        // What can be used may lie flush with a wall, so it is taken to be a little nearer.
        let objects = [(false, 0.0), (true, 4.0)].into_iter().filter_map(|(works, nearer)| {
            let counts = |object: &Object| !object.flags.hidden && dungeon.responds(object.id) == works;
            let hit = Solids::of(dungeon, Bounds::of([eye, eye + ahead * REACH]), counts)
                .cast(eye, ahead, REACH)?;
            Some((hit.distance - nearer, hit.object))
        });
        let flats = working_flats(dungeon).filter_map(|flat| {
            let distance = (flat.centre - eye).dot(ahead);
            let is_hit =
                (0.0..REACH).contains(&distance) && flat.bounds().distance(eye + ahead * distance) < 2.0;
            // A flat on a wall is half inside it.
            is_hit.then_some((distance - flat.sprite.size[0] / 2.0, flat.id))
        });
        flats.chain(objects).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    pub(crate) fn say(&mut self, words: impl Into<String>) {
        let words = words.into();
        let ticks = 120 + 3 * words.len().min(1000) as u32;
        self.message = Some((words, ticks));
    }

    pub(super) fn use_object(&mut self, manager: &mut Manager, library: &Library, id: ObjectId) {
        let flags = manager.find_object(id).map(|object| object.flags).unwrap_or_default();
        let dungeon = manager.dungeon_mut();
        let (was_open, lock) = (dungeon.is_open(id), dungeon.lock(id));
        self.stimulate(dungeon, library, id, Stimulus::Click);
        if flags.exit {
            manager.disable();
        } else if flags.door && dungeon.is_open(id) == was_open {
            if was_open || dungeon.lock(id) == Lock::NONE {
                self.swing(dungeon, id, !was_open);
            } else {
                self.say(if lock.is_magical() {
                    "Magic holds this lock."
                } else {
                    "It is locked. Strike it to force it."
                });
            }
            self.stimulate(dungeon, library, id, Stimulus::DoorUsed);
        }
    }

    fn strike(&mut self, dungeon: &mut Dungeon, library: &Library, id: ObjectId) {
        self.cues.push(Cue::Sound(SoundId::BLOW, None));
        self.stimulate(dungeon, library, id, Stimulus::Strike);
        if dungeon.door(id).is_none() || dungeon.is_open(id) {
            return;
        }
        let lock = dungeon.lock(id);
        if lock.is_magical() {
            return self.say("Magic holds this lock.");
        }
        dungeon.set_lock(id, Lock(lock.0.saturating_sub(BLOW)));
        if lock.0 > BLOW {
            return self.say("The lock gives a little.");
        }
        self.message = None;
        self.swing(dungeon, id, true);
        self.stimulate(dungeon, library, id, Stimulus::DoorUsed);
    }

    fn swing(&mut self, dungeon: &mut Dungeon, id: ObjectId, open: bool) {
        if dungeon.set_open(id, open) {
            let sound = if open { SoundId::DOOR_OPENS } else { SoundId::DOOR_SHUTS };
            self.cues.push(Cue::Sound(sound, dungeon.centre(id)));
        }
    }

    fn stimulate(&mut self, dungeon: &mut Dungeon, library: &Library, id: ObjectId, stimulus: Stimulus) {
        if dungeon.action_of(id).is_some_and(|action| action.trigger.stimuli().contains(&stimulus)) {
            self.fire(dungeon, library, id);
        }
    }

    /// Fires a chain, unless some of it is still moving.
    pub fn fire(&mut self, dungeon: &mut Dungeon, library: &Library, first: ObjectId) {
        let chain: Vec<_> = dungeon.chain(first).cloned().collect();
        if chain.iter().any(|action| dungeon.is_playing(action)) {
            return;
        }
        for action in chain {
            self.cues.extend(action.sound.map(|sound| Cue::Sound(sound, dungeon.centre(action.source))));
            self.perform(dungeon, library, &action);
            if matches!(action.kind, ActionKind::Question(_)) {
                break;
            }
        }
    }

    fn perform(&mut self, dungeon: &mut Dungeon, library: &Library, action: &Action) {
        let id = action.source;
        match action.kind {
            ActionKind::Slide(_) | ActionKind::Turn(_) => dungeon.set_off(id),
            ActionKind::Text(text) => {
                let words = self.words(library, text);
                self.say(words);
            }
            ActionKind::Question(text) => {
                let words = self.words(library, text);
                self.question = Some(Question { words, answer: String::new(), text, next: action.target });
            }
            // Several of the game's doors name a text that it does not have.
            ActionKind::DoorText(text) => {
                if let Some(words) = text.and_then(|text| library.text(text.0).ok()?.first()) {
                    self.say(words);
                }
            }
            ActionKind::Teleport => {
                let origin = |target| {
                    dungeon.object(target).map(|object| object.pose.origin).or(dungeon.centre(target))
                };
                if let Some(place) = action.target.and_then(origin) {
                    self.put(dungeon, place);
                    self.walker.face_open_space(dungeon);
                }
            }
            ActionKind::Lock if dungeon.lock(id) == Lock::NONE => dungeon.set_lock(id, Lock(16)),
            ActionKind::Unlock => dungeon.set_lock(id, Lock::NONE),
            ActionKind::Open => {
                dungeon.set_lock(id, Lock::NONE);
                self.swing(dungeon, id, true);
            }
            ActionKind::Close if dungeon.is_open(id) => {
                dungeon.set_lock(id, dungeon.door(id).map(|door| door.lock).unwrap_or_default());
                self.swing(dungeon, id, false);
            }
            ActionKind::Hurt => {
                self.damage = self.damage.saturating_add(action.delta as u32);
                self.say("A trap hurts you.");
            }
            ActionKind::SetGlobal(number) => self.globals.extend([number]),
            ActionKind::Other(number) => {
                let name = format!("{number} ({})", action.kind.name());
                self.cues.push(Cue::Problem(Problem::unimplemented("action", name)));
            }
            ActionKind::Lock | ActionKind::Close | ActionKind::PassOn => {}
        }
    }

    fn words(&mut self, library: &Library, TextId(id): TextId) -> String {
        let variants = library.text(id).map_err(|error| self.cues.push(Cue::Problem(error.into())));
        variants.ok().and_then(|variants| variants.first().cloned()).unwrap_or_else(|| format!("[Text {id}]"))
    }

    /// Ends the question. The right answer lets its chain go on.
    pub fn answer(&mut self, dungeon: &mut Dungeon, library: &Library) {
        let Some(Question { answer, text: TextId(id), next, .. }) = self.question.take() else { return };
        let stored = library.text(id.saturating_add(ANSWERS)).unwrap_or_default();
        let stored = stored.iter().flat_map(|variant| variant.split(['\n', ',']));
        let known = KNOWN_ANSWERS.iter().filter(|known| known.0 == id).map(|known| known.1);
        let answer = folded(&answer);
        if answer.is_empty() || !stored.chain(known).any(|right| folded(right) == answer) {
            self.say("Nothing happens.");
        } else if let Some(next) = next {
            self.fire(dungeon, library, next);
        }
    }
}

/// Those with an action. In a monster's marker the action's bytes mean something else.
fn working_flats(dungeon: &Dungeon) -> impl Iterator<Item = &Flat> {
    let flats = dungeon.actions.iter().filter_map(|action| dungeon.flat(action.source));
    flats.filter(|flat| !flat.marker().is_some_and(Marker::is_monster))
}
