//! The game's state and rules. Y is up, and a yaw of 0 faces +z.

pub mod actor;
pub mod bindings;
pub mod chore;
pub mod collision;
pub mod floor;
pub mod input;
mod movement;
pub mod pose;
pub mod rotation;
pub mod scene;
pub mod screen;
pub mod sound;
mod state;
pub mod text;

use std::collections::BTreeMap;

use greenroom_core::{Result, SaveFolder, limits};
use serde::{Deserialize, Serialize};

use serde_bytes::ByteBuf;

use crate::assets::Assets;
use actor::Actor;
use chore::Cue;

macro_rules! ids {
    ($($name:ident $tag:literal),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl Id for $name {
            const TAG: i32 = i32::from_be_bytes(*$tag);

            fn new(number: u32) -> Self {
                Self(number)
            }

            fn number(self) -> u32 {
                self.0
            }
        }
    )*};
}

/// What scripts hold a thing by.
pub trait Id: Copy + Ord {
    const TAG: i32;
    fn new(number: u32) -> Self;
    fn number(self) -> u32;
}

ids!(ActorId b"ACTR", ChoreId b"CHOR", TextId b"TEXT", SoundId b"AIFF", LayerId b"LAYR", FontId b"FONT", ShapeId b"PRIM", Colour b"COLR");

impl Colour {
    pub const WHITE: Self = Self(u32::MAX);

    pub fn of([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_be_bytes([255, red, green, blue]))
    }

    pub fn channels(self) -> [u8; 3] {
        let [_, channels @ ..] = self.0.to_be_bytes();
        channels
    }
}

/// Things of one kind, oldest first. No id is used twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pool<I: Ord, T> {
    pub items: BTreeMap<I, T>,
    last: u32,
}

impl<I: Ord, T> Default for Pool<I, T> {
    fn default() -> Self {
        Self { items: BTreeMap::new(), last: 0 }
    }
}

impl<I: Id, T> Pool<I, T> {
    /// `None` if it is full.
    pub fn add(&mut self, item: T) -> Option<I> {
        self.last = self.last.checked_add(1).filter(|_| self.items.len() < limits::THINGS_OF_A_KIND)?;
        self.items.insert(I::new(self.last), item);
        Some(I::new(self.last))
    }

    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(&id)
    }

    pub fn get_mut(&mut self, id: I) -> Option<&mut T> {
        self.items.get_mut(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.items.iter().map(|(id, item)| (*id, item))
    }
}

/// One frame of a `.til` file, drawn among the actors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    pub file: String,
    pub sort_order: i32,
    pub frame: i32,
}

/// A line, a rectangle or a polygon on the screen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub kind: ShapeKind,
    pub corners: [[i32; 2]; 2],
    /// A polygon is two lines, and this is its second.
    pub more_corners: Option<[[i32; 2]; 2]>,
    pub colour: Colour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShapeKind {
    Line,
    Outline,
    Filled,
}

/// A registry value or a preference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Setting {
    Number(f32),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    Save(String),
    Load(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct World {
    pub ticks: u64,
    pub frame_milliseconds: f32,
    pub sets: scene::Sets,
    pub actors: Pool<ActorId, Actor>,
    pub selected: Option<ActorId>,
    pub last_chore: ChoreId,
    pub layers: Pool<LayerId, Layer>,
    pub shapes: Pool<ShapeId, Shape>,
    pub writing: text::Writing,
    pub sounds: sound::Sounds,
    pub controls: input::Controls,
    /// From 0 to 1. The overworld and text are drawn over it.
    pub dimming: f32,
    /// A menu is up, so only the overworld's actors move.
    pub overworld_only: bool,
    /// `RenderModeUser`: scripts run and the world is drawn, but nothing in it moves.
    pub is_frozen: bool,
    pub screen: screen::Screen,
    pub files: SaveFolder,
    /// What the scripts have given for the save that is being made.
    pub save_strings: Vec<ByteBuf>,
    /// What `FileFindNext` has yet to give, last first.
    pub found_files: Vec<String>,
    pub active_disc: i32,
    /// Carried out when the frame has ended.
    pub request: Option<Request>,
}

impl World {
    pub fn frame_seconds(&self) -> f32 {
        self.frame_milliseconds / 1000.0
    }

    pub fn is_present(&self, actor: &Actor) -> bool {
        actor.in_overworld || actor.set == self.sets.current
    }

    /// An error if scripts have made as many things of some kind as they may.
    fn has_room(&self) -> Result<()> {
        let counts = [
            ("actors", self.actors.items.len()),
            ("layers", self.layers.items.len()),
            ("primitives", self.shapes.items.len()),
            ("texts", self.writing.texts.items.len()),
            ("fonts", self.writing.fonts.items.len()),
            ("sounds", self.sounds.pool.items.len()),
        ];
        counts
            .into_iter()
            .try_for_each(|(things, count)| limits::count(things, count + 1, limits::THINGS_OF_A_KIND))
    }

    /// Loaded sounds and walks stop, and the old set forgets its changes unless it is locked.
    pub fn enter_set(&mut self, name: String) {
        self.sounds.pool.items.values_mut().filter(|sound| sound.kept).for_each(|sound| sound.voice = None);
        self.actors.items.values_mut().for_each(|actor| actor.movement.stop_walking());
        self.sets.changes.entry(name.clone()).or_default();
        let left = self.sets.current.replace(name);
        self.sets.changes.retain(|name, changes| changes.is_locked || Some(name) != left.as_ref());
    }

    /// What follows the scripts' turns in a frame. Gives what chores ask of Lua.
    pub fn update(&mut self, assets: &Assets) -> Vec<Cue> {
        assets.noted(self.has_room());
        let (seconds, mut cues) = (self.frame_seconds(), Vec::new());
        if self.is_frozen {
            return cues;
        }
        self.screen.iris.iter_mut().for_each(|iris| iris.elapsed += self.frame_milliseconds);
        let floor = self.sets.scene(assets).map(|scene| scene.floor()).unwrap_or_default();
        let ids: Vec<_> = self.actors.items.keys().copied().collect();
        for id in ids {
            self.update_speech(id, assets);
            let Some(actor) = self.actors.get(id).filter(|actor| actor.in_overworld || !self.overworld_only)
            else {
                continue;
            };
            let present = self.is_present(actor);
            let gaze = self.gaze(id, assets).filter(|_| present);
            let Some(actor) = self.actors.get_mut(id) else { continue };
            if !present && actor.set.is_some() {
                actor.movement.forget_frame();
                continue;
            }
            let nowhere = floor::Floor::default();
            let stride = actor.move_on(seconds, if present { &floor } else { &nowhere });
            if present {
                actor.head.follow(gaze, seconds);
                actor.chores.keep_up(stride, &mut self.last_chore, assets);
                actor.chores.advance(seconds * actor.time_scale, assets, &mut cues);
            }
        }
        self.writing.expire(self.frame_milliseconds);
        cues
    }
}
