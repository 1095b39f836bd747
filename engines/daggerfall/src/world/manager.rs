//! Holds one dungeon at a time, and makes it from blocks.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use greenroom_core::{Error, Result, limits};
use greenroom_gfx::{Bounds, Mat4, Quat, Vec3};

use super::{Action, ActionId, BLOCK_SIDE, Destination, Door, Dungeon, Exit, Flags, Flat, Light, LightId};
use super::{Lock, Marker, Object, ObjectId, Shape, Sprite, TextureTable, Water, flipped, radians};
use crate::assets::{Library, Site};
use crate::format::maps::{self, Placement};
use crate::format::rdb::{self, Resource};
use crate::format::{MeshId, PictureId};

const EXIT: MeshId = MeshId(70300);
/// Tagged as a door.
const BRICK_WALL: MeshId = MeshId(72100);
/// They hang far enough from walls to trap the player.
const TAPESTRIES: std::ops::RangeInclusive<u32> = 42500..=42571;

/// `default` initialises it, and dropping it destroys it.
#[derive(Debug, Default)]
pub struct Manager {
    dungeon: Dungeon,
    is_enabled: bool,
    /// Weak, so that objects and flats hold the only references.
    shapes: BTreeMap<Option<MeshId>, Weak<Shape>>,
    sprites: BTreeMap<PictureId, Weak<Sprite>>,
    /// What was missing or damaged, and has been left out or given a stand-in.
    pub problems: Vec<Error>,
}

/// The value that `known` has, or a new one that it then has.
fn shared<K: Ord, V>(known: &mut BTreeMap<K, Weak<V>>, key: K, make: impl FnOnce() -> V) -> Arc<V> {
    let slot = known.entry(key).or_default();
    let value = slot.upgrade().unwrap_or_else(|| Arc::new(make()));
    *slot = Arc::downgrade(&value);
    value
}

impl Manager {
    /// Releases every reference, and leaves an empty, disabled dungeon.
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// In place of the last one, and disabled. A block that cannot be read is left out, unless all are.
    pub fn create(&mut self, library: &Library, site: &Site) -> Result<()> {
        self.reset();
        self.dungeon.name = site.name().into();
        if let Some(place) = site.place() {
            let location = &place.location;
            self.dungeon.textures = TextureTable::of(place);
            self.dungeon.destination = Some(Destination {
                location: location.name.clone(),
                region: maps::region_name(place.region),
                exterior_id: location.exterior_id,
                world: location.world,
            });
        }
        let placements = site.placements();
        if placements.len() > limits::LEVEL_BLOCKS {
            return Err(Error::too_large(format!("{} has {} blocks", site.name(), placements.len())));
        }
        let failures = placements.iter().filter_map(|placement| self.load_block(library, placement).err());
        let failures: Vec<_> = failures.collect();
        if failures.len() == placements.len() {
            let empty = || Error::damaged("the dungeon has no blocks");
            return Err(failures.into_iter().next().unwrap_or_else(empty).within(site.name()));
        }
        self.problems.extend(failures);
        Ok(())
    }

    /// Adds a block to the current dungeon.
    pub fn load_block(&mut self, library: &Library, placement: &Placement) -> Result<()> {
        let block = library.block(&placement.name)?;
        if self.next_id().0 as usize + self.dungeon.lights.len() + block.objects().count()
            > limits::LEVEL_OBJECTS
        {
            return Err(Error::too_large(format!("more than {} objects", limits::LEVEL_OBJECTS))
                .within(&placement.name));
        }
        let [x, z] = placement.grid.map(|square| f32::from(square) * BLOCK_SIDE);
        let origin = flipped(Vec3::new(x, 0.0, z));
        let (first_action, first_door) = (self.dungeon.actions.len(), self.dungeon.doors.len());
        let (mut ids, mut nexts, mut water) = (BTreeMap::new(), Vec::new(), None);
        for object in block.objects() {
            let (id, mut tag) = (self.next_id(), "");
            let place = origin + flipped(object.position.map(|part| part as f32).into());
            match &object.resource {
                Resource::Light(light) => {
                    let (id, range) =
                        (LightId(self.dungeon.lights.len() as u32 + 1), f32::from(light.radius));
                    self.dungeon.lights.push(Light {
                        id,
                        flags: light.flags,
                        position: place,
                        range: 3.0 * range,
                    });
                    continue;
                }
                Resource::Model(model) => {
                    let reference = block.reference(model)?;
                    if reference.mesh() == Some(EXIT) && !placement.start {
                        continue;
                    }
                    tag = &reference.tag;
                    self.add_object(library, reference, model, place);
                }
                Resource::Flat(flat) => {
                    self.add_flat(library, flat.picture, place, placement.start);
                    if Marker::of(flat.picture) == Some(Marker::ARRIVAL) {
                        water.get_or_insert(flat.sound);
                    }
                }
            }
            ids.entry(object.offset).or_insert(id);
            if let Some(action) =
                Action::new(ActionId(self.dungeon.actions.len() as u32 + 1), id, object, tag)
            {
                self.dungeon.actions.push(action);
                nexts.push(object.action().map(|record| record.next).filter(|&next| next > 0));
            }
        }
        for (action, next) in self.dungeon.actions[first_action..].iter_mut().zip(nexts) {
            action.target = next.and_then(|next| ids.get(&next).copied());
        }
        if let Some(level @ 1..) = water {
            let far = origin + Vec3::new(BLOCK_SIDE, 8.0 * f32::from(level), -BLOCK_SIDE);
            self.dungeon.waters.push(Water(Bounds::of([origin, far])));
        }
        self.hide_twin_doors(first_door);
        Ok(())
    }

    fn next_id(&self) -> ObjectId {
        ObjectId((self.dungeon.objects.len() + self.dungeon.flats.len()) as u32 + 1)
    }

    fn add_object(&mut self, library: &Library, reference: &rdb::Reference, model: &rdb::Model, home: Vec3) {
        let (id, mesh) = (self.next_id(), reference.mesh());
        let shape = shared(&mut self.shapes, mesh, || {
            let unnumbered = || Error::missing(format!("mesh {:?} is not a number", reference.model));
            let shape = mesh.ok_or_else(unnumbered).and_then(|id| Ok(Shape::new(id, &library.mesh(id)?)));
            shape.map_err(|error| self.problems.push(error)).unwrap_or_else(|()| Shape::stand_in(mesh))
        });
        let flags = Flags {
            door: ["DOR", "DDR", "NEW", "CAV"].contains(&reference.tag.as_str()) && mesh != Some(BRICK_WALL),
            exit: mesh == Some(EXIT),
            hidden: false,
            solid: !shape.is_stand_in && !mesh.is_some_and(|id| TAPESTRIES.contains(&id.0)),
        };
        if flags.door {
            self.dungeon.doors.push(Door { object: id, lock: Lock::of_trigger(model.trigger) });
        }
        if flags.exit {
            self.dungeon.exits.push(Exit { object: id, destination: self.dungeon.destination.clone() });
        }
        let [x, y, z] = model.angles.map(|angle| radians((angle % 2048) as f32));
        let rotation = Quat::about(Vec3::Z, -z) * Quat::about(Vec3::X, x) * Quat::about(Vec3::Y, y);
        let pose = Mat4::placed(home, rotation);
        let bounds = shape.bounds.transformed(&pose);
        self.dungeon.objects.push(Object { id, shape, flags, home, rotation, pose, bounds });
    }

    fn add_flat(&mut self, library: &Library, picture: PictureId, home: Vec3, is_start: bool) {
        let (id, marker) = (self.next_id(), Marker::of(picture));
        let sprite = shared(&mut self.sprites, picture, || {
            let record = marker.is_none().then(|| library.picture(picture));
            let record = record.and_then(|record| record.map_err(|error| self.problems.push(error)).ok());
            Sprite::new(picture, record.as_ref())
        });
        match marker.filter(|_| is_start) {
            Some(Marker::ARRIVAL) => self.dungeon.arrival = self.dungeon.arrival.or(Some(home)),
            Some(Marker::NEW_GAME) => self.dungeon.new_game = self.dungeon.new_game.or(Some(home)),
            _ => {}
        }
        let flags = Flags { hidden: marker.is_some(), ..Flags::default() };
        self.dungeon.flats.push(Flat { id, sprite, flags, home, centre: home });
    }

    /// Adjoining blocks may each have a door in the one doorway. The one with an action stays.
    fn hide_twin_doors(&mut self, first_new: usize) {
        let dungeon = &self.dungeon;
        let standing = |doors: &[Door]| -> Vec<_> {
            let objects = doors.iter().filter_map(|door| dungeon.object(door.object));
            objects.filter(|door| door.flags.solid).map(|door| (door.id, door.bounds.centre())).collect()
        };
        let (old, new) = (standing(&dungeon.doors[..first_new]), standing(&dungeon.doors[first_new..]));
        let twins = new.iter().filter_map(|&(id, centre)| {
            let (other, _) = old.iter().find(|other| other.1.distance(centre) < 24.0)?;
            [id, *other].into_iter().find(|&id| dungeon.action_of(id).is_none())
        });
        let twins: Vec<_> = twins.collect();
        for object in self.dungeon.objects.iter_mut().filter(|object| twins.contains(&object.id)) {
            (object.flags.hidden, object.flags.solid) = (true, false);
        }
    }

    pub fn find_object(&self, id: ObjectId) -> Option<&Object> {
        self.dungeon.object(id)
    }

    /// `letter` is an index into `NWLSBM`.
    pub fn block_file_name(letter: u8, number: u16) -> Option<String> {
        maps::block_file_name(letter, number)
    }

    pub(crate) fn enable(&mut self) {
        self.is_enabled = true;
    }

    /// The dungeon is hidden and does not run, and keeps its state.
    pub(crate) fn disable(&mut self) {
        self.is_enabled = false;
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    pub fn dungeon(&self) -> &Dungeon {
        &self.dungeon
    }

    pub(crate) fn dungeon_mut(&mut self) -> &mut Dungeon {
        &mut self.dungeon
    }

    /// One tick of doors and platforms.
    pub fn step(&mut self) {
        if self.is_enabled {
            self.dungeon.advance();
        }
    }
}
