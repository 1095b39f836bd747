//! Rooms (SETT).

use std::collections::BTreeMap;

use greenroom_core::{Reader, Result};
use greenroom_gfx::{Palette, Point};
use serde::{Deserialize, Serialize};

use super::fields::Fields;
use super::{Angle, Camera, Container, Name, Position, Region, Slot, Version, room_v4};

/// An index into [`Room::places`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlaceId(pub usize);

/// An index into [`Room::paths`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PathId(pub usize);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    pub name: Name,
    pub script: Option<Slot>,
    /// No sprite is drawn at this distance or past it.
    pub far_limit: i32,
    pub places: Vec<Place>,
    pub roads: Vec<Road>,
    pub paths: Vec<CameraPath>,
    pub quads: Vec<Quad>,
    pub stars: Vec<Star>,
    pub routes: Vec<Route>,
    /// Only a version 4 room has these: one palette, a view smaller than the screen, and a scene and view to start at.
    pub palette: Option<Palette>,
    pub viewport: Option<Point>,
    pub start: Option<(Name, Name)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub name: Name,
    pub position: Position,
    pub script: Option<Slot>,
    pub outlook: Outlook,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outlook {
    /// Roads name a node by its `id`.
    Node { id: i32, sphere: Slot },
    /// The first film turns right and the second left.
    Scene { turns: [Option<PathId>; 2], views: Vec<View> },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub name: Name,
    pub id: i32,
    pub heading: Angle,
    pub road: Option<PathId>,
    /// Read only from version 4.
    pub paintings: Vec<Region>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Road {
    pub name: Name,
    /// The ids of two nodes or views.
    pub ends: [i32; 2],
    /// Forward, then back.
    pub films: [Option<PathId>; 2],
}

/// A film in a room (CMOV).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CameraPath {
    pub destination: Option<PlaceId>,
    pub frames: Vec<PathFrame>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PathFrame {
    pub camera: Camera,
    pub picture: Option<Slot>,
    /// In a turn, the view that this frame shows.
    pub view: Option<usize>,
}

/// A rectangle that a click can find. Its stored (X, Y, Z) is the room's (Z, -X, -Y); its angles are radians.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quad {
    pub name: Name,
    pub script: Option<Slot>,
    pub stored_point: Position,
    pub heading: f64,
    pub pitch: f64,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Star {
    pub name: Name,
    pub position: Position,
}

/// An authored walk (DRIV) between two stars.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub from: Name,
    pub to: Name,
    /// Each with its distance from the one before.
    pub points: Vec<(Position, i32)>,
}

impl Place {
    pub fn views(&self) -> &[View] {
        match &self.outlook {
            Outlook::Scene { views, .. } => views,
            Outlook::Node { .. } => &[],
        }
    }
}

pub(super) const ROAD: i32 = 0;
pub(super) const SCENE: i32 = 1;
pub(super) const NODE: i32 = 2;

/// Gives each film one id, however often it is named.
#[derive(Default)]
pub(super) struct PathSlots(BTreeMap<Slot, PathId>);

impl PathSlots {
    pub fn id(&mut self, slot: Option<Slot>) -> Option<PathId> {
        let next = PathId(self.0.len());
        Some(*self.0.entry(slot?).or_insert(next))
    }

    pub fn read(self, read: impl FnMut(Slot) -> Result<CameraPath>) -> Result<Vec<CameraPath>> {
        let mut slots: Vec<_> = self.0.into_iter().collect();
        slots.sort_by_key(|(_, id)| id.0);
        slots.into_iter().map(|(slot, _)| slot).map(read).collect()
    }
}

impl Room {
    pub fn read(file: &Container) -> Result<Self> {
        if file.version == Version::Four {
            return room_v4::read(file);
        }
        let (mut room, map) = file.parse(Slot::HEADER, b"MAZE", |maze| {
            let (name, script, far_limit) = (maze.name(0x74)?, maze.link(0x64)?, maze.long(0x10a)?);
            Ok((Self { name, script, far_limit, ..Self::default() }, maze.slot(0x68)?))
        })?;
        let (mut paths, mut place_slots) = (PathSlots::default(), Vec::new());
        file.parse(map, b"MAPR", |map| {
            let count = map.long(0x10)?.saturating_add(map.long(0x14)?).saturating_add(map.long(0x18)?);
            map.each(0x2c, count, 64, |record| {
                Ok(file.survive(room.read_map_record(file, record, &mut paths, &mut place_slots)))
            })
        })?;
        room.paths = paths.read(|slot| {
            Ok(file
                .survive(file.parse(slot, b"CMOV", |film| read_path(film, &place_slots)))
                .unwrap_or_default())
        })?;
        for slot in file.slots() {
            match file.tag(slot).as_ref() {
                Some(tag @ b"BLI3") => {
                    room.quads.extend(file.survive(file.parse(slot, tag, read_quads)).into_iter().flatten())
                }
                Some(tag @ b"MARK") => {
                    _ = file.survive(file.parse(slot, tag, |marks| room.read_stars(file, marks)))
                }
                _ => {}
            }
        }
        Ok(room)
    }

    fn read_map_record(
        &mut self,
        file: &Container,
        record: &Reader,
        paths: &mut PathSlots,
        place_slots: &mut Vec<Slot>,
    ) -> Result<()> {
        let (name, own) = (record.name(32)?, record.slot(16)?);
        let film = |slot: Option<Slot>| slot.filter(|&slot| file.tag(slot) == Some(*b"CMOV"));
        let films = [film(record.link(20)?), film(record.link(24)?)];
        let outlook = match record.short(2)? {
            ROAD => {
                let (ends, films) = ([record.long(8)?, record.long(12)?], films.map(|slot| paths.id(slot)));
                self.roads.push(Road { name, ends, films });
                return Ok(());
            }
            NODE => Outlook::Node {
                id: file.parse(own, b"NODE", |node| node.long(0x30))?,
                sphere: record.slot(20)?,
            },
            SCENE => {
                let turns = films.map(|slot| paths.id(slot));
                let views = file.parse(own, b"SCEN", |scene| {
                    scene.each(0x4c, scene.long(0x48)?, 56, |view| {
                        let (name, id, heading) = (view.name(40)?, view.long(32)?, view.long(16)?.into());
                        Ok(View {
                            name,
                            id,
                            heading,
                            road: paths.id(film(view.link(4)?)),
                            paintings: Vec::new(),
                        })
                    })
                })?;
                Outlook::Scene { turns, views }
            }
            other => return Err(record.damaged(format!("a place of type {other}"))),
        };
        place_slots.push(own);
        self.places.push(Place { name, position: record.position_at(4)?, script: record.link(28)?, outlook });
        Ok(())
    }

    fn read_stars(&mut self, file: &Container, marks: &Reader) -> Result<()> {
        for mark in marks.table(0x20, marks.long(0x18)?, 66)? {
            let from = mark.name(0x12)?;
            self.stars.push(Star { name: from.clone(), position: mark.position_at(6)? });
            let Ok(Some(route)) = mark.link(0x22) else { continue };
            let to = mark.name(0x32)?;
            self.stars.push(Star { name: to.clone(), position: mark.position_at(0x26)? });
            let points = file.parse(route, b"DRIV", |route| {
                route.each(0x34, route.long(0x20)?, 16, |point| Ok((point.position_at(0)?, point.long(12)?)))
            });
            self.routes.extend(file.survive(points).map(|points| Route { from, to, points }));
        }
        Ok(())
    }

    pub fn place(&self, name: &str) -> Option<(PlaceId, &Place)> {
        self.places
            .iter()
            .enumerate()
            .find(|(_, place)| place.name.is(name))
            .map(|(at, place)| (PlaceId(at), place))
    }

    /// The first of that name (0x444550).
    pub fn star(&self, name: &str) -> Option<Position> {
        self.stars.iter().find(|star| star.name.is(name)).map(|star| star.position)
    }

    pub fn frames(&self, path: PathId) -> &[PathFrame] {
        self.paths.get(path.0).map_or(&[], |path| &path.frames)
    }

    /// The films, in road order, of the roads that touch a node and end elsewhere.
    pub fn exits(&self, node: &str) -> Vec<PathId> {
        let Some((here, Place { outlook: Outlook::Node { id, .. }, .. })) = self.place(node) else {
            return Vec::new();
        };
        let films =
            self.roads.iter().filter(|road| road.ends.contains(id)).flat_map(|road| road.films).flatten();
        films
            .filter(|film| self.paths.get(film.0).is_some_and(|path| path.destination != Some(here)))
            .collect()
    }

    pub(crate) fn byte_size(&self) -> usize {
        4096 + self.paths.iter().map(|path| size_of_val(path.frames.as_slice())).sum::<usize>()
    }
}

fn read_path(film: &Reader, place_slots: &[Slot]) -> Result<CameraPath> {
    let place = |slot: Option<Slot>| place_slots.iter().position(|&own| Some(own) == slot).map(PlaceId);
    let frames = film.each(0x2c, film.long(0x1c)?, 112, |frame| {
        let angle = |at| frame.long(at).map(Angle::new);
        let (heading, pitch, roll, fov) = (angle(68)?, angle(72)?, angle(76)?, angle(80)?);
        Ok(PathFrame {
            camera: Camera { position: frame.position_at(56)?, heading, pitch, roll, fov },
            picture: frame.link(88)?,
            view: frame.long(100).ok().and_then(|view| view.try_into().ok()),
        })
    })?;
    Ok(CameraPath { destination: place(film.link(0x14)?).or(place(film.link(0x20)?)), frames })
}

fn read_quads(quads: &Reader) -> Result<Vec<Quad>> {
    quads.each(0x20, quads.long(0x18)?, 80, |quad| {
        Ok(Quad {
            name: quad.name(0x1c)?,
            script: quad.link(8)?,
            stored_point: quad.position_at(0x2c)?,
            heading: quad.double(0x38)?,
            pitch: quad.double(0x40)?,
            width: quad.long(0x48)?,
            height: quad.long(0x4c)?,
        })
    })
}
