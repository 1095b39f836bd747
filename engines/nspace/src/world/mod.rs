//! A level in play, in the original's integers, at 30 frames a second.

mod animator;
mod camera;
mod carrying;
mod changes;
mod collectibles;
mod console;
mod doors;
mod emitters;
mod field;
mod flight;
mod ground;
mod input;
mod journey;
mod nearby;
mod object;
mod platforms;
mod player;
mod rooms;
mod set_up;
mod sound;
mod state;
mod toys;
mod triggers;

pub use animator::{Animator, Placed};
pub use camera::Camera;
pub use input::{CONTROLS, Controller, Pad};
pub use journey::{Journey, Sign, TRAINING};
pub use nearby::Cylinder;
pub use object::{Object, ObjectId, Shape};
use serde::{Deserialize, Serialize};
pub use sound::{Cue, Effect, Sounds, Speaker};

use self::emitters::Particle;
use self::flight::Flight;
use self::player::Player;
use crate::assets::Level;
use crate::format::fixed::Vector;
use crate::format::{LevelNumber, RoomId};

/// A frame's length in 1/300 s.
const DT: i32 = 10;
/// The same on the second clock, which counts 4096 a second.
const TIMER_STEP: i32 = 136;

/// Moves `velocity` on by `dt`, and gives the distance covered (0x8004fbb4).
fn integrate(velocity: &mut Vector, acceleration: Vector, dt: i32) -> Vector {
    let distance =
        velocity.zip(acceleration, |v, a| v.wrapping_mul(dt).wrapping_add(a.wrapping_mul(dt * dt) >> 1) >> 6);
    *velocity += acceleration.map(|a| a.wrapping_mul(dt));
    distance
}

/// The game's own generator.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Random(pub u32);

impl Random {
    /// Seed 0 is the state that the game boots with.
    fn new(seed: u64) -> Self {
        Self(0x02dc_f1a5 ^ seed as u32 ^ (seed >> 32) as u32)
    }

    fn next(&mut self) -> u8 {
        self.0 = self.0.wrapping_mul(0x343fd).wrapping_add(0x26_9ec3);
        (self.0 >> 16) as u8
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct World {
    pub level: LevelNumber,
    pub frame: u32,
    pub player: Player,
    pub camera: Camera,
    /// In the order of their placements, and then the copies.
    pub objects: Vec<Object>,
    /// What each room holds, oldest first. The game goes down them from the other end.
    room_lists: Vec<Vec<ObjectId>>,
    /// In the game's order: the last found comes first.
    nearby: Vec<ObjectId>,
    /// Oldest first, like `room_lists`.
    thinkers: Vec<ObjectId>,
    flights: Vec<Flight>,
    pub particles: Vec<Particle>,
    /// What the player stood on in the frame before.
    ridden: Option<ObjectId>,
    /// The objects that start when the player comes near, once they have been looked for.
    #[serde(skip)]
    triggers: Option<Vec<ObjectId>>,
    /// Whose turn it is to be tested, among the triggers.
    next_trigger: usize,
    /// The room whose settings were last taken.
    entered: Option<RoomId>,
    random: Random,
    pub collected: u32,
    /// How much longer the count of bars shows.
    count_shown: i32,
    /// The sounds of this frame, for the engine to take.
    #[serde(skip)]
    pub cues: Vec<Cue>,
    /// Where an exit that was used in this frame leads.
    #[serde(skip)]
    pub exit: Option<LevelNumber>,
}

impl World {
    pub fn step(&mut self, level: &Level, pad: Pad) {
        self.frame = self.frame.wrapping_add(1);
        self.find_nearby(level);
        self.move_player(level, pad);
        self.board_platforms(level);
        self.enter_room(level);
        self.follow_with_camera(level, pad);
        self.run_thinkers(level);
        self.fly(level);
        self.move_particles(level);
        self.carry(level);
        self.test_triggers(level);
        if pad.goes_home && self.level != LevelNumber::HUB {
            self.exit = Some(LevelNumber::HUB);
        }
    }

    /// Whether a saved world can belong to this level.
    pub fn fits(&self, level: &Level) -> bool {
        self.room_lists.len() == level.data.rooms.0.len()
    }

    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(usize::from(id.0))
    }

    fn object_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.objects.get_mut(usize::from(id.0))
    }

    /// Newest first, its objects before its characters.
    pub fn objects_in(&self, room: RoomId) -> impl Iterator<Item = (ObjectId, &Object)> {
        let list = self.room_lists.get(usize::from(room.0)).map_or(&[][..], Vec::as_slice);
        let of_kind = move |characters: bool| {
            let all = list.iter().rev().filter_map(|&id| Some((id, self.object(id)?)));
            all.filter(move |(_, object)| object.is_character() == characters)
        };
        of_kind(false).chain(of_kind(true))
    }

    fn move_to_room(&mut self, id: ObjectId, room: Option<RoomId>) {
        let Some(old) = self
            .object_mut(id)
            .map(|object| std::mem::replace(&mut object.room, room))
            .filter(|&old| old != room)
        else {
            return;
        };
        if let Some(list) = old.and_then(|old| self.room_lists.get_mut(usize::from(old.0))) {
            list.retain(|&other| other != id);
        }
        if let Some(list) = room.and_then(|room| self.room_lists.get_mut(usize::from(room.0))) {
            list.push(id);
        }
    }

    /// An object that has left every room stays on the list of its last.
    fn update_room(&mut self, level: &Level, id: ObjectId) {
        if let Some(room) =
            self.object(id).map(|object| level.room_at(object.position, object.room).or(object.room))
        {
            self.move_to_room(id, room);
        }
    }
}
