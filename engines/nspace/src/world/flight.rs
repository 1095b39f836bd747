//! Things in the air: falling, bouncing, rolling and coming to rest (0x80087c5c).

use serde::{Deserialize, Serialize};

use super::field::{Contact, Way};
use super::{DT, Effect, ObjectId, World, integrate};
use crate::assets::Level;
use crate::format::fixed::{ONE, Vector, product};

const GRAVITY: i32 = 13;
const LEAST_LEAD: i32 = 10;
const LOST_IN_A_BOUNCE: i32 = 95;
const SLOWEST_BOUNCE: i32 = 477;
const LOST_ROLLING: i32 = 15;
const FASTEST: i32 = 16_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flight {
    pub thing: ObjectId,
    pub velocity: Vector,
    radius: i32,
    /// Along the floor, with no gravity.
    is_rolling: bool,
}

fn reflected(velocity: Vector, normal: Vector) -> Vector {
    velocity - normal.scaled(2 * velocity.dot(normal), normal.dot(normal))
}

impl World {
    /// A flight starts only in a room, the first that holds its start (0x8008864c). Returns whether it did.
    pub(super) fn start_flight(&mut self, level: &Level, id: ObjectId, way: Vector, speed: i32) -> bool {
        let Some(thing) = self.object(id) else { return false };
        if level.room_at(thing.to_world(level, thing.bound.middle()), None).is_none() {
            return false;
        }
        let velocity = level.trigonometry.unit(way).map(|axis| axis.wrapping_mul((speed << 16) / 6000) >> 12);
        let flight =
            Flight { thing: id, velocity, radius: thing.first_box(level).reach().y, is_rolling: false };
        self.flights.retain(|flight| flight.thing != id);
        self.flights.push(flight);
        self.object_mut(id).into_iter().for_each(|thing| thing.rests_on = None);
        true
    }

    /// The nearest object, unless the world is nearer on all three axes (0x80086668).
    fn flight_meets(
        &self,
        level: &Level,
        id: ObjectId,
        from: Vector,
        to: Vector,
    ) -> Option<(Contact, Option<ObjectId>)> {
        let rooms = self.object(id)?.room.into_iter().flat_map(|room| level.with_neighbours(room, true));
        let others = rooms
            .flat_map(|room| self.objects_in(room))
            .filter(|&(other, object)| other != id && object.is_solid(level));
        let contacts =
            others.filter_map(|(other, object)| Some((object.meet(level, from, to)?, Some(other))));
        let object = contacts.min_by_key(|(contact, _)| (contact.point - from).length());
        let distances = |contact: Contact| (contact.point - from).axes().map(i32::unsigned_abs);
        let is_nearer = |wall: Contact, other: Contact| {
            distances(wall).iter().zip(distances(other)).all(|(&a, b)| a < b || a == 0 && b == 0)
        };
        match level.way(from, to) {
            Way::Blocked(wall) if object.is_none_or(|(other, _)| is_nearer(wall, other)) => {
                Some((wall, None))
            }
            _ => object,
        }
    }

    /// Returns whether it flies on.
    fn fly_one(&mut self, level: &Level, flight: &mut Flight) -> Option<bool> {
        let (id, tables) = (flight.thing, &level.trigonometry);
        let (from, template) =
            self.object(id).map(|thing| (thing.position, level.template(thing.template)))?;
        let gravity = if flight.is_rolling { 0 } else { GRAVITY };
        let mut position = from + integrate(&mut flight.velocity, Vector::down(gravity), DT);
        flight.velocity = flight.velocity.map(|axis| axis.clamp(-FASTEST, FASTEST));
        let lead = tables.with_length(flight.velocity, flight.radius.max(LEAST_LEAD));
        let met = self
            .flight_meets(level, id, from, position + lead)
            .filter(|(contact, _)| contact.normal.dot(flight.velocity) < 0);
        if let Some((contact, _)) = met {
            position = contact.point + tables.with_length(contact.normal, flight.radius.max(1));
        }
        if !level.is_open(position) {
            // Wedged, as between a wall and a box: it drops where it was.
            (position, flight.velocity) = (from, Vector::down(flight.velocity.y.max(0)));
        }
        let below = position + Vector::down(flight.radius.saturating_add(LEAST_LEAD));
        let support = (met.is_some() || flight.is_rolling)
            .then(|| self.flight_meets(level, id, position, below))
            .flatten();
        let speed = flight.velocity.length();
        let mut rests = !level.is_open(position);
        if let Some((contact, _)) = met {
            let is_slow = speed < SLOWEST_BOUNCE
                || (template.rolls && flight.velocity.y < SLOWEST_BOUNCE && contact.normal.y < -ONE / 2);
            if support.is_some() && is_slow && !flight.is_rolling {
                (rests, flight.is_rolling, flight.velocity.y) = (!template.rolls, template.rolls, 0);
            } else {
                let kept = product((speed - LOST_IN_A_BOUNCE).max(0), template.bounce.min(4095).into());
                flight.velocity = tables.with_length(reflected(flight.velocity, contact.normal), kept);
            }
            self.sound(Effect(template.sound), position);
        }
        if flight.is_rolling {
            let speed = flight.velocity.with_y(0).length();
            flight.velocity =
                flight.velocity.with_y(0).scaled((speed - LOST_ROLLING).max(0).into(), speed.into());
            flight.is_rolling = support.is_some();
            rests |= flight.is_rolling && speed <= LOST_ROLLING;
        }
        let thing = self.object_mut(id)?;
        thing.position = position;
        if flight.is_rolling {
            // It turns through the angle that its rim covers; 652 is a turn over two pi.
            thing.angles.heading =
                if rests { thing.angles.heading } else { tables.heading_of(flight.velocity) };
            thing.angles.pitch =
                thing.angles.pitch.plus(((position - from).length() % 4096) * -652 / flight.radius.max(1));
        }
        let under = support.and_then(|(_, under)| under).filter(|_| rests);
        let under = under.filter(|&under| {
            self.object(id).zip(self.object(under)).is_some_and(|(thing, under)| thing.lies_on(level, under))
        });
        self.object_mut(id)?.rests_on = under;
        self.update_room(level, id);
        Some(!rests)
    }

    pub(super) fn fly(&mut self, level: &Level) {
        let mut flights = std::mem::take(&mut self.flights);
        flights.retain_mut(|flight| self.fly_one(level, flight).unwrap_or(false));
        self.flights = flights;
    }
}
