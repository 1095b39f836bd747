//! The frames of a movie or a sprite, and buttons.

use serde::{Deserialize, Serialize};
use swf::PlaceObjectAction;

use super::code::Extent;
use super::effect::{Blend, Filter};
use super::sound::{Cue, Stream};
use super::{CharacterId, Text, decoded};
use crate::units::{Matrix, Rgba, Tint};

#[derive(Debug, Default)]
pub struct Timeline {
    pub frames: Vec<Vec<Command>>,
    /// What its header says, which scripts are told.
    pub declared_frames: u16,
    pub labels: Vec<(Text, u16)>,
    pub stream: Option<Stream>,
    /// One without an end tag does not loop.
    pub loops: bool,
    pub byte_size: u32,
}

impl Timeline {
    pub fn length(&self) -> u16 {
        self.frames.len() as u16
    }

    /// Frames count from 1.
    pub fn commands(&self, frame: u16) -> &[Command] {
        self.frames.get(usize::from(frame).wrapping_sub(1)).map_or(&[], Vec::as_slice)
    }

    pub fn labelled(&self, label: &str) -> Option<u16> {
        self.labels.iter().find(|(name, _)| name.eq_ignore_ascii_case(label)).map(|&(_, frame)| frame)
    }
}

#[derive(Debug)]
pub enum Command {
    Place(Box<Place>),
    Remove(u16),
    Actions(Extent),
    /// What runs once, before a sprite is first used.
    InitActions(CharacterId, Extent),
    /// The address of a movie from which characters are taken.
    Import(Text),
    Sound(Cue),
    Background(Rgba),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Change {
    Add(CharacterId),
    Replace(CharacterId),
    #[default]
    Modify,
}

#[derive(Clone, Debug, Default)]
pub struct Place {
    pub depth: u16,
    pub change: Change,
    pub matrix: Option<Matrix>,
    pub tint: Option<Tint>,
    pub ratio: Option<u16>,
    pub blend: Option<Blend>,
    pub filters: Option<Vec<Filter>>,
    pub name: Option<Text>,
    /// It is a mask for everything up to this depth.
    pub masks_to: Option<u16>,
    pub handlers: Vec<Handler>,
}

/// The code of `onClipEvent` or `on`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Handler {
    /// A clip's `ClipEventFlag`s, or a button's `ButtonActionCondition`s.
    pub events: u32,
    pub key: u8,
    pub code: Extent,
}

impl Place {
    pub(super) fn read(it: &swf::PlaceObject<'_>, file: &[u8], version: u8) -> Option<Self> {
        let change = match it.action {
            PlaceObjectAction::Place(id) => Change::Add(CharacterId(id)),
            PlaceObjectAction::Replace(id) => Change::Replace(CharacterId(id)),
            PlaceObjectAction::Modify => Change::Modify,
            PlaceObjectAction::None => return None,
        };
        let handlers = it.clip_actions.iter().flat_map(|all| {
            all.records.iter().map(|record| Handler {
                events: (record.events & all.all_event_flags).bits(),
                key: record.key_code.unwrap_or(0),
                code: Extent::of(record.action_data, file),
            })
        });
        Some(Self {
            depth: it.depth,
            change,
            matrix: it.matrix.map(Matrix::from),
            tint: it.color_transform.map(Tint::from),
            ratio: it.ratio,
            blend: it.blend_mode.map(Blend::from),
            filters: it.filters.as_ref().map(|filters| filters.iter().map(Filter::from).collect()),
            name: it.name.map(|name| decoded(name.as_bytes(), version)),
            masks_to: it.clip_depth,
            handlers: handlers.collect(),
        })
    }

    /// Takes in what a later tag for the same depth says.
    pub fn merge(&mut self, later: &Self) {
        if let Change::Add(id) | Change::Replace(id) = later.change {
            self.change = if matches!(self.change, Change::Add(_)) { Change::Add(id) } else { later.change };
        }
        self.matrix = later.matrix.or(self.matrix);
        self.tint = later.tint.or(self.tint);
        self.ratio = later.ratio.or(self.ratio);
        self.blend = later.blend.or(self.blend);
        self.filters = later.filters.clone().or(self.filters.take());
    }
}

#[derive(Debug)]
pub struct Button {
    /// Each with the states that show it.
    pub parts: Vec<(swf::ButtonState, Place)>,
    pub handlers: Vec<Handler>,
    /// A press that began elsewhere can end on it.
    pub is_menu_item: bool,
    /// For leaving, entering, pressing and releasing it.
    pub sounds: [Option<Cue>; 4],
}

impl Button {
    pub(super) fn read(it: &swf::Button<'_>, file: &[u8]) -> Self {
        let part = |record: &swf::ButtonRecord| {
            let place = Place {
                depth: record.depth,
                change: Change::Add(CharacterId(record.id)),
                matrix: Some(record.matrix.into()),
                tint: Some(record.color_transform.into()),
                blend: Some(record.blend_mode.into()),
                filters: Some(record.filters.iter().map(Filter::from).collect()),
                ..Place::default()
            };
            (record.states, place)
        };
        let handler = |action: &swf::ButtonAction<'_>| Handler {
            events: action.conditions.bits().into(),
            key: action.key_press().map_or(0, u8::from),
            code: Extent::of(action.action_data, file),
        };
        Self {
            parts: it.records.iter().map(part).collect(),
            handlers: it.actions.iter().map(handler).collect(),
            is_menu_item: it.is_track_as_menu,
            sounds: Default::default(),
        }
    }
}
