//! The objects near the player, and which of them he would touch.

use super::{Object, ObjectId, World};
use crate::assets::Level;
use crate::format::fixed::{Angle, Bounds, Vector};

/// How far past his depth the player reaches (0x800c4308).
const REACH: i32 = 1800;

#[derive(Clone, Copy, Debug)]
pub struct Cylinder {
    pub centre: Vector,
    pub radius: i32,
    /// Up and down from the centre.
    pub height: i32,
}

impl Cylinder {
    /// Three times the body's half extents (0x80062ed4).
    fn about(centre: Vector, body: Bounds) -> Self {
        let reach = body.reach().map(|extent| extent.wrapping_mul(3));
        Self { centre, radius: reach.x.max(reach.z), height: reach.y }
    }

    /// The nearby test (0x8006abbc), on the middle of an object's bound. The squares wrap, so an object
    /// that is far enough away passes again.
    pub fn passes(&self, middle: Vector, size: i32) -> bool {
        let apart = middle - self.centre;
        let squared = |length: i32| (length as u32).wrapping_mul(length as u32);
        squared(apart.x).wrapping_add(squared(apart.z)) <= squared(size.wrapping_add(self.radius))
            && apart.y.unsigned_abs() <= size.wrapping_add(self.height) as u32
    }
}

impl World {
    /// The player's room, then each portal's room; every hit goes to the front (0x8006add8).
    pub(super) fn find_nearby(&mut self, level: &Level) {
        let cylinder = Cylinder::about(self.player.position, self.body(level));
        let mut nearby = std::mem::take(&mut self.nearby);
        nearby.clear();
        let rooms = self.player.room.into_iter().flat_map(|room| level.with_neighbours(room, true));
        for (id, object) in rooms.flat_map(|room| self.objects_in(room)) {
            if cylinder.passes(object.to_world(level, object.bound.middle()), object.size)
                && !nearby.contains(&id)
            {
                nearby.push(id);
            }
        }
        nearby.reverse();
        self.nearby = nearby;
    }

    pub fn nearby(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.nearby.iter().filter_map(|&id| Some((id, self.object(id)?)))
    }

    pub(super) fn solids_nearby<'a>(
        &'a self,
        level: &'a Level,
    ) -> impl Iterator<Item = (ObjectId, &'a Object)> {
        self.nearby().filter(|(_, object)| object.is_solid(level))
    }

    /// What lies on an object, which is in its room or the next.
    pub(super) fn load_of(&self, level: &Level, id: ObjectId) -> Vec<ObjectId> {
        let rooms = self
            .object(id)
            .and_then(|object| object.room)
            .into_iter()
            .flat_map(|room| level.with_neighbours(room, true));
        rooms
            .flat_map(|room| self.objects_in(room))
            .filter(|(_, other)| other.rests_on == Some(id))
            .map(|(load, _)| load)
            .collect()
    }

    /// The nearest object in front, among those that can be lifted or used (0x800631d8).
    pub(super) fn target(&self, level: &Level) -> Option<ObjectId> {
        let player = &self.player;
        let reach = self.body(level).reach().z.saturating_add(REACH);
        let mut best: Option<(ObjectId, &Object, i32)> = None;
        for (id, object) in self.nearby() {
            let is_usable = object.is_usable && (object.door.is_some() || object.exit != 0);
            if !(is_usable || object.is_liftable(level))
                || player.stands_on == Some(id)
                || !self.load_of(level, id).is_empty()
            {
                continue;
            }
            // A door's place is its hinge or its middle; he reaches for the nearest part of it.
            let local = object.inward(level)(player.position);
            let nearest_part = || {
                object.to_world(
                    level,
                    local
                        .zip(object.first_box(level).min, i32::max)
                        .zip(object.first_box(level).max, i32::min),
                )
            };
            let apart =
                if object.door.is_some() { nearest_part() } else { object.position } - player.position;
            let distance = apart.with_y(0).length();
            let is_in_reach = (-4095..=511).contains(&apart.y)
                && distance <= reach
                && player.heading.turn_to(level.trigonometry.heading_of(apart)).abs() < Angle::QUARTER;
            match best {
                Some((_, under, _)) if under.door.is_none() && object.lies_on(level, under) => best = None,
                Some((_, over, nearest)) if distance >= nearest || over.lies_on(level, object) => continue,
                _ => {}
            }
            best = is_in_reach.then_some((id, object, distance)).or(best);
        }
        best.map(|(id, ..)| id)
    }
}
