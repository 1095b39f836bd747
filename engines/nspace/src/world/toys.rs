//! Spinners, walkers and what breaks. Each runs while the player is within its trigger's radius.

use serde::{Deserialize, Serialize};

use super::{Effect, ObjectId, Shape, World};
use crate::assets::Level;
use crate::format::fixed::{Angles, Vector};
use crate::format::{Placement, TemplateId};

const SHARPEST_TURN: i32 = 512;
/// How near his body a thing breaks, since he is stopped a step short of it.
const BREAKING_REACH: i32 = 256;
/// It leaves no rubble.
const FLIMSY: TemplateId = TemplateId(1240);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Walker {
    post: u8,
    last_post: u8,
    /// In a frame.
    speed: u16,
    reach: u16,
}

impl Walker {
    pub(super) fn of(placement: &Placement) -> Self {
        let [post, speed, reach] = placement.values;
        Self { post: post as u8, last_post: 0, speed: speed / 300, reach }
    }
}

impl World {
    /// By its template's step for each of the frame's two fields (0x8004e2ac).
    pub(super) fn spin(&mut self, level: &Level, id: ObjectId) -> Option<bool> {
        let object = self.object_mut(id)?;
        let (step, Angles { heading, pitch, roll }) =
            (level.template(object.template).values.step(), object.angles);
        object.angles = Angles {
            heading: heading.plus(2 * step.x),
            pitch: pitch.plus(2 * step.y),
            roll: roll.plus(2 * step.z),
        };
        self.emit(level, id);
        Some(true)
    }

    /// From a post to the first of its neighbours that it did not come from (0x8004dba0).
    pub(super) fn walk_posts(&mut self, level: &Level, id: ObjectId) -> Option<bool> {
        let (tables, is_blocked) = (&level.trigonometry, self.is_blocked(level, self.object(id)?));
        let object = self.object_mut(id)?;
        let walker = object.walker.as_mut().filter(|walker| walker.reach > 10)?;
        let post = level.data.landmarks.post(walker.post)?;
        let way = (post.position - object.position).with_y(0);
        if way.length() < walker.reach.into() {
            let next = post.neighbours.into_iter().find(|&next| next != 0 && next != walker.last_post);
            (walker.post, walker.last_post) = (next.unwrap_or(walker.last_post), walker.post);
        } else if !is_blocked {
            let turn = object.angles.heading.turn_to(tables.heading_of(way));
            object.angles.heading = object.angles.heading.plus(turn.clamp(-SHARPEST_TURN, SHARPEST_TURN));
            object.position +=
                tables.outward(object.angles.heading).apply(Vector::new(0, 0, walker.speed.into()));
            self.update_room(level, id);
        }
        Some(true)
    }

    /// What he runs into takes the next model and the next template, which are its rubble's (0x8004d7c4).
    pub(super) fn test_breakable(&mut self, level: &Level, id: ObjectId) -> Option<bool> {
        let (object, body) = (self.object(id)?, self.player.own_body(level).reach());
        let (local, across) =
            (object.inward(level)(self.player.position), body.x.max(body.z) + BREAKING_REACH);
        let is_met =
            object.boxes(level).iter().any(|it| it.grown(Vector::new(across, body.y, across)).holds(local));
        let (Shape::Model(mut model), true) = (object.shape, is_met && object.is_solid(level)) else {
            return Some(true);
        };
        let (template, position) = (object.template, object.position);
        if template == FLIMSY {
            self.move_to_room(id, None);
        } else {
            model.0 = model.0.wrapping_add(1);
            let object = self.object_mut(id)?;
            (object.shape, object.template) = (Shape::Model(model), TemplateId(template.0.wrapping_add(1)));
        }
        let crash = Effect(91 + (self.random.next() & 1));
        self.sound(crash, position);
        Some(false)
    }
}
