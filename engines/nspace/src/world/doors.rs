//! Doors that turn, slide, swing or rise.

use serde::{Deserialize, Serialize};

use super::object::enters;
use super::{Effect, Object, ObjectId, TIMER_STEP, World};
use crate::assets::Level;
use crate::format::fixed::{Angle, Vector, product};
use crate::format::{Class, Template};

const SLOWEST_SWING: i32 = 256;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Door {
    placed_at: Vector,
    placed_heading: Angle,
    pub is_open: bool,
    pub is_automatic: bool,
    /// Of a hinged door, from its placed heading.
    pub swing: i32,
    target: i32,
    /// Of a sliding door, in its own frame.
    pub slide: Vector,
    wait: i32,
}

impl Door {
    pub(super) fn of(template: &Template, placed_at: Vector, placed_heading: Angle) -> Option<Self> {
        let is_automatic = match template.class {
            Class::HINGED_DOOR => false,
            Class::SLIDING_DOOR => template.has(Template::AUTOMATIC),
            Class::SWINGING_DOOR | Class::RISING_DOOR => true,
            _ => return None,
        };
        Some(Self {
            placed_at,
            placed_heading,
            is_automatic,
            target: template.values.open(),
            ..Self::default()
        })
    }

    /// Returns whether it has come to an end (0x8004f868).
    fn turn(&mut self, level: &Level, template: &Template) -> bool {
        let (shut, open) = (template.values.shut(), template.values.open());
        let mut speed = template.values.step().x;
        if self.is_automatic {
            let progress = (self.swing.wrapping_sub(shut) << 11).checked_div(open - shut).unwrap_or(0);
            speed = SLOWEST_SWING + product(speed, level.trigonometry.sin(progress.into()));
        }
        let (before, step) = (self.swing, product(speed, TIMER_STEP));
        self.swing = self.swing.wrapping_add(if self.swing < self.target { step } else { -step });
        // It must pass the target: one that lands on it exactly trembles there for ever.
        let has_passed = match self.target {
            0 => (before < 0) != (self.swing < 0),
            1.. => self.swing > self.target,
            _ => self.swing < self.target,
        };
        if has_passed {
            self.swing = self.target;
            self.target = if self.target == open { shut } else { open };
        }
        has_passed
    }

    /// The last step may overshoot (0x8004e458).
    fn glide(&mut self, template: &Template) -> bool {
        self.slide += template.values.step().map(|step| if self.is_open { 2 * step } else { -2 * step });
        let sum = self.slide.dot(Vector::splat(1));
        if self.is_open { sum >= template.values.shut().into() } else { sum <= template.values.open().into() }
    }
}

impl World {
    pub(super) fn use_door(&mut self, level: &Level, id: ObjectId) {
        let (heading, is_moving) = (self.player.heading, self.thinkers.contains(&id));
        let Some(Object { door: Some(door), template, angles, position, .. }) = self.object_mut(id) else {
            return;
        };
        let (template, position) = (level.template(*template), *position);
        if is_moving || door.is_automatic {
            return;
        }
        let effect = if template.class == Class::SLIDING_DOOR {
            (template.sound == 2).then_some(if door.is_open {
                Effect::SLIDES_SHUT
            } else {
                Effect::SLIDES_OPEN
            })
        } else {
            // Which way it goes depends on his facing, not on his side of it (0x8004f4a0).
            let (facing, open) =
                (level.trigonometry.cos(heading.plus(-angles.heading.parts())), template.values.open());
            door.target = match door.is_open {
                false if template.values.opens_either_way() && facing > 0 => open,
                false if template.values.opens_either_way() => -open,
                false if facing < 0 => open,
                true if door.swing.signum() * facing.signum() == -open.signum() => template.values.shut(),
                _ => return,
            };
            (template.sound == 1).then_some(if door.is_open {
                Effect::HINGE_CLOSES
            } else {
                Effect::HINGE_OPENS
            })
        };
        self.thinkers.push(id);
        effect.inspect(|&effect| self.sound(effect, position));
    }

    /// Whether an edge of the door passes through the player or a thing near him (0x8006baa8).
    pub(super) fn is_blocked(&self, level: &Level, door: &Object) -> bool {
        let player = &self.player;
        let (inward, body) = (level.trigonometry.inward(player.heading), player.own_body(level));
        let things = || {
            self.nearby()
                .map(|(_, thing)| thing)
                .filter(|thing| thing.is_liftable(level) && !std::ptr::eq(*thing, door))
        };
        let turn = door.outward(level);
        let edge_is_blocked = |(from, to): (Vector, Vector)| {
            enters(inward.apply(from - player.position), inward.apply(to - player.position), body).is_some()
                || things().any(|thing| thing.meet(level, from, to).is_some())
        };
        door.is_solid(level)
            && door.boxes(level).iter().any(|bounds| {
                let corners = bounds.corners().map(|corner| door.position + turn.apply(corner));
                let edges = (0..8)
                    .flat_map(|corner| [1, 2, 4].map(|bit| (corner, corner | bit)))
                    .filter(|(from, to)| from != to);
                edges.map(|(from, to)| (corners[from], corners[to])).any(edge_is_blocked)
            })
    }

    /// Returns whether it stays scheduled.
    pub(super) fn move_door(&mut self, level: &Level, id: ObjectId) -> Option<bool> {
        if self.is_blocked(level, self.object(id)?) {
            return Some(true);
        }
        let object = self.object_mut(id)?;
        let (template, turn) = (level.template(object.template), object.outward(level));
        let (door, slides) = (object.door.as_mut()?, template.class == Class::SLIDING_DOOR);
        if door.wait > 0 {
            door.wait = (door.wait - if slides { 1 } else { TIMER_STEP }).max(0);
            return Some(true);
        }
        let has_ended = if slides { door.glide(&template) } else { door.turn(level, &template) };
        object.position = door.placed_at - turn.apply(door.slide);
        object.angles.heading = door.placed_heading.plus(door.swing);
        door.is_open ^= has_ended;
        let waits = template.has(if door.is_open != slides {
            Template::WAITS_WHEN_OPEN
        } else {
            Template::WAITS_WHEN_SHUT
        });
        if has_ended && door.is_automatic && waits {
            door.wait = if slides { 15 } else { 4096 };
        }
        let (goes_on, has_shut, position) =
            (door.is_automatic || !has_ended, has_ended && !door.is_open, object.position);
        if has_shut && !slides {
            self.sound(Effect::DOOR_SHUT, position);
        }
        Some(goes_on)
    }

    /// Up while the player is near, until it is gone from its room, and down when he is not (0x8004e7fc).
    pub(super) fn raise_door(&mut self, level: &Level, id: ObjectId) -> Option<bool> {
        let object = self.object_mut(id)?;
        let (values, door) = (level.template(object.template).values, object.door.as_mut()?);
        let (step, travel) = (2 * values.step().y.abs(), values.open().abs());
        let (change, end) = if object.is_near { (step, travel) } else { (-step, 0) };
        door.slide = Vector::down(door.slide.y.saturating_add(change).clamp(0, travel));
        (door.is_open, object.position) = (door.slide.y == travel, door.placed_at - door.slide);
        let (room, goes_on) =
            (level.room_at(door.placed_at, None).filter(|_| !door.is_open), door.slide.y != end);
        self.move_to_room(id, room);
        Some(goes_on)
    }
}
