//! What does not change while a level is played.

use std::collections::BTreeMap;

use greenroom_core::{Context, Result};

use crate::format::fixed::{Angle, Vector};
use crate::format::trigonometry::Trigonometry;
use crate::format::{
    Database, Disc, LevelNumber, Release, RoomId, SkeletonId, StateTable, Template, TemplateId,
};

pub struct Level {
    pub number: LevelNumber,
    pub release: Release,
    /// With the set-up's changes to templates and models, once a world has been made of it.
    pub data: Database,
    pub trigonometry: Trigonometry,
    pub states: BTreeMap<SkeletonId, StateTable>,
    pub default_start: (Vector, Angle),
}

impl Level {
    pub fn read(disc: &Disc, number: LevelNumber) -> Result<Self> {
        let (data, executable) = (Database::read(disc, number)?, &disc.executable);
        let tables = || {
            let states = data
                .skeletons
                .0
                .keys()
                .filter_map(|&character| Some((character, executable.states(character).ok()?)));
            Ok::<_, greenroom_core::Error>((
                executable.trigonometry()?,
                states.collect(),
                executable.start(number)?,
            ))
        };
        let (trigonometry, states, default_start) = tables().in_file(disc.release.executable())?;
        Ok(Self { number, release: disc.release, data, trigonometry, states, default_start })
    }

    pub fn template(&self, id: TemplateId) -> Template {
        self.data.templates.get(usize::from(id.0)).copied().unwrap_or_default()
    }

    /// Whether it is one of these levels of the US disc.
    pub fn is_one_of(&self, numbers: &[u8]) -> bool {
        self.release == Release::RugratsUs && numbers.contains(&self.number.0)
    }

    /// A room, then the room beyond each of its portals.
    pub fn with_neighbours(&self, room: RoomId, through_closed: bool) -> impl Iterator<Item = RoomId> {
        let portals = self.data.rooms.get(room).into_iter().flat_map(|room| &room.portals);
        [room]
            .into_iter()
            .chain(portals.filter(move |portal| through_closed || !portal.closed).map(|portal| portal.beyond))
    }

    /// The hinted room, its open portals' rooms, then the first that holds the point (0x8002b660).
    pub fn room_at(&self, point: Vector, hint: Option<RoomId>) -> Option<RoomId> {
        let near = hint.into_iter().flat_map(|hint| self.with_neighbours(hint, false));
        let mut all = near.chain(self.data.rooms.iter().map(|(id, _)| id));
        all.find(|&id| self.data.rooms.get(id).is_some_and(|room| room.bounds.holds(point)))
    }
}
