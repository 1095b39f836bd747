//! Version 4 rooms (SET), which have only scenes.

use greenroom_core::{Reader, Result};
use greenroom_gfx::Point;

use super::fields::Fields;
use super::room::PathSlots;
use super::{
    Angle, Camera, CameraPath, Container, Outlook, PathFrame, Place, PlaceId, Position, Region, Road, Room,
    Slot, View,
};

/// Version 4 containers carry no tag.
const ANY: &[u8; 4] = b"    ";

/// Stored in 256ths of a turn.
fn angle(record: &Reader, at: usize) -> Result<Angle> {
    Ok(Angle::new(record.short(at)? << 16))
}

fn position(record: &Reader, at: usize) -> Result<Position> {
    Ok(Position([record.short(at)?, record.short(at + 2)?, record.short(at + 4)?]))
}

pub(super) fn read(file: &Container) -> Result<Room> {
    file.parse(Slot::HEADER, ANY, |header| {
        let (mut paths, mut place_slots) = (PathSlots::default(), Vec::new());
        let (scenes, count) = (header.slot(0x60)?, header.long(0x64)?);
        let mut places = file.parse(scenes, ANY, |scenes| {
            scenes.each(0, count, 42, |scene| {
                place_slots.push(scene.slot(10)?);
                let views = file.parse(scene.slot(10)?, ANY, |views| read_views(file, views))?;
                let outlook =
                    Outlook::Scene { turns: [paths.id(scene.link(14)?), paths.id(scene.link(18)?)], views };
                Ok(Place {
                    name: scene.name(26)?,
                    position: position(scene, 4)?,
                    script: scene.link(22)?,
                    outlook,
                })
            })
        })?;
        let roads = file.parse(header.slot(0x54)?, ANY, |roads| {
            roads.each(8, roads.long(4)?, 16, |road| {
                let films = [paths.id(road.link(4)?), paths.id(road.link(8)?)];
                file.parse(road.slot(0)?, ANY, |about| {
                    Ok(Road { name: about.name(62)?, ends: [about.long(6)?, about.long(10)?], films })
                })
            })
        })?;
        for place in &mut places {
            let Outlook::Scene { views, .. } = &mut place.outlook else { continue };
            for view in views {
                let mut ends = roads.iter().flat_map(|road| road.ends.into_iter().zip(road.films));
                view.road = ends.find(|(end, _)| *end == view.id).and_then(|(_, film)| film);
            }
        }
        Ok(Room {
            name: header.name(0x70)?,
            script: header.link(0x5c)?,
            places,
            roads,
            paths: paths.read(|slot| file.parse(slot, ANY, |ring| read_ring(ring, &place_slots)))?,
            palette: Some(header.old_palette(0xf2)?),
            viewport: Some(Point::new(header.short(0x84)?, header.short(0x86)?)),
            start: header.name(0xa0e).ok().zip(header.name(0xa1e).ok()),
            ..Room::default()
        })
    })
}

fn read_views(file: &Container, views: &Reader) -> Result<Vec<View>> {
    views.each(52, views.long(48)?, 46, |view| {
        let paintings = view.link(26)?.map(|slot| {
            file.parse(slot, ANY, |list| {
                list.each(8, list.long(0)?, 36, |painting| {
                    Ok(Region {
                        name: painting.name(20)?,
                        area: painting.rect(8)?,
                        script: painting.link(16)?,
                    })
                })
            })
        });
        let paintings = paintings.transpose()?.unwrap_or_default();
        Ok(View { name: view.name(30)?, id: view.long(22)?, heading: angle(view, 8)?, road: None, paintings })
    })
}

fn read_ring(ring: &Reader, place_slots: &[Slot]) -> Result<CameraPath> {
    let frames = ring.each(12, ring.long(4)?, 60, |frame| {
        let camera =
            Camera { position: position(frame, 32)?, heading: angle(frame, 38)?, ..Camera::default() };
        let at_rest = frame.long(40)? > 0;
        let view = frame.long(56)?.try_into().ok().filter(|_| at_rest);
        Ok(PathFrame { camera, picture: frame.link(44)?, view })
    })?;
    let destination = ring.slot(8)?;
    Ok(CameraPath {
        destination: place_slots.iter().position(|&slot| slot == destination).map(PlaceId),
        frames,
    })
}
