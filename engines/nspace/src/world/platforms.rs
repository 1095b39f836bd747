//! Platforms, which step along each axis to the end of their range and back (0x8004ee00).

use serde::{Deserialize, Serialize};

use super::{Object, ObjectId, World};
use crate::assets::Level;
use crate::format::fixed::Vector;
use crate::format::{Template, TemplateId};

/// Level 5's. Left alone, it does not come back up past its middle (0x8004efdc).
const LIFT: TemplateId = TemplateId(855);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Platform {
    pub gone: Vector,
    is_outward: [bool; 3],
}

impl Platform {
    fn ends(&self, range: Vector) -> [bool; 3] {
        [0, 1, 2].map(|axis| {
            match (self.gone.axes()[axis].unsigned_abs(), range.axes()[axis].unsigned_abs()) {
                (_, 0) => true,
                (gone, range) if self.is_outward[axis] => gone >= range,
                (gone, _) => gone == 0,
            }
        })
    }

    fn turn(&mut self, ends: [bool; 3]) {
        self.is_outward = [0, 1, 2].map(|axis| self.is_outward[axis] != ends[axis]);
    }
}

impl World {
    /// 0x8004f228
    pub(super) fn start_platform(&mut self, level: &Level, id: ObjectId) {
        let is_moving = self.thinkers.contains(&id);
        let Some(object) = self.object_mut(id).filter(|_| !is_moving) else { return };
        let platform = object.platform.get_or_insert_default();
        platform.turn(platform.ends(level.template(object.template).values.range()));
        self.thinkers.push(id);
    }

    /// Landing on a platform that waits for a rider starts it; staying on does not start it again (0x800627a0).
    pub(super) fn board_platforms(&mut self, level: &Level) {
        let before = std::mem::replace(&mut self.ridden, self.player.stands_on);
        let waits = |object: &Object| {
            object.is_platform(level) && level.template(object.template).has(Template::WAITS_FOR_A_RIDER)
        };
        if let Some(id) = self.ridden.filter(|&id| before != Some(id) && self.object(id).is_some_and(waits)) {
            self.start_platform(level, id);
        }
    }

    /// Returns whether it stays scheduled.
    pub(super) fn move_platform(&mut self, level: &Level, id: ObjectId) -> Option<bool> {
        let (object, is_ridden) = (self.object(id)?, self.player.stands_on == Some(id));
        if !is_ridden && self.is_blocked(level, object) {
            return Some(true);
        }
        let (template, top) = (level.template(object.template), object.first_box(level));
        let is_over = top.holds(object.inward(level)(self.player.position).with_y(top.min.y));
        let is_left = !is_ridden && !is_over;
        let is_held = is_left && object.template == LIFT && level.is_one_of(&[5]);
        let (step, range) = (template.values.step(), template.values.range());
        let platform = self.object_mut(id)?.platform.get_or_insert_default();
        let ends = platform.ends(range);
        let mut by = Vector::from([0, 1, 2].map(|axis| match (ends[axis], platform.is_outward[axis]) {
            (true, _) => 0,
            (_, true) => step.axes()[axis],
            _ => -step.axes()[axis],
        }));
        if is_held && platform.gone.y < range.y / 2 {
            by.y = 0;
        }
        platform.gone += by;
        let goes_on = template.has(Template::TO_AND_FRO);
        if goes_on && !(is_left && template.has(Template::WAITS_FOR_A_RIDER)) {
            platform.turn(ends);
        }
        for moved in self.load_of(level, id).into_iter().chain([id]) {
            self.object_mut(moved)?.position += by;
            self.update_room(level, moved);
        }
        if is_ridden {
            self.player.position += by;
            self.player.floor = self.player.floor.wrapping_add(by.y);
        }
        Some(goes_on || is_held || ends.contains(&false))
    }
}
