//! What starts when the player comes near, and the list of what is running.

use super::{Effect, ObjectId, World};
use crate::assets::Level;
use crate::format::fixed::Vector;
use crate::format::{Class, Template};

const TRIGGERS_A_FRAME: usize = 5;

/// Across the floor, as the game estimates it (0x8001f57c).
pub(super) fn rough_distance(apart: Vector) -> u32 {
    let [x, z] = [apart.x, apart.z].map(i32::unsigned_abs);
    x.max(z).saturating_add(x.min(z) / 2)
}

fn has_trigger(template: &Template) -> bool {
    !template.has(Template::JOINTED)
        && match template.class {
            Class::SLIDING_DOOR => template.has(Template::AUTOMATIC),
            Class::PLATFORM => !template.has(Template::WAITS_FOR_A_RIDER),
            Class::SWINGING_DOOR | Class::RISING_DOOR => true,
            Class::SPINNER | Class::EMITTER | Class::BREAKABLE | Class::WALKER => true,
            _ => false,
        }
}

impl World {
    /// The latest scheduled thinks first (0x80072bf0).
    pub(super) fn run_thinkers(&mut self, level: &Level) {
        for index in (0..self.thinkers.len()).rev() {
            let id = self.thinkers[index];
            let goes_on = self.object(id).map(|object| (level.template(object.template).class, object.room));
            let goes_on = goes_on.and_then(|(class, room)| match class {
                Class::RISING_DOOR => self.raise_door(level, id),
                // It is carried.
                _ if room.is_none() => Some(true),
                Class::PLATFORM => self.move_platform(level, id),
                Class::SPINNER => self.spin(level, id),
                Class::EMITTER => self.run_emitter(level, id),
                Class::BREAKABLE => self.test_breakable(level, id),
                Class::WALKER => self.walk_posts(level, id),
                _ => self.move_door(level, id),
            });
            if goes_on != Some(true) {
                self.thinkers.remove(index);
            }
        }
    }

    /// A few each frame, in turn, from the last placed to the first (0x80072d38).
    pub(super) fn test_triggers(&mut self, level: &Level) {
        let triggers = self.triggers.take().unwrap_or_else(|| {
            let all = (0..self.objects.len() as u16).map(ObjectId).zip(&self.objects).rev();
            all.filter(|(_, it)| has_trigger(&level.template(it.template))).map(|(id, _)| id).collect()
        });
        for _ in 0..TRIGGERS_A_FRAME.min(triggers.len()) {
            let turn = self.next_trigger % triggers.len();
            self.next_trigger = (turn + 1) % triggers.len();
            self.test_trigger(level, triggers[turn]);
        }
        self.triggers = Some(triggers);
    }

    fn test_trigger(&mut self, level: &Level, id: ObjectId) -> Option<()> {
        let (player, is_running) = (self.player.position, self.thinkers.contains(&id));
        let object = self.object_mut(id)?;
        let (Template { class, trigger_radius, .. }, position) =
            (level.template(object.template), object.position);
        let is_near = rough_distance(position - player) < trigger_radius.into()
            || class == Class::PLATFORM && trigger_radius == 0;
        let was_near = std::mem::replace(&mut object.is_near, is_near);
        match class {
            Class::PLATFORM if is_near && !was_near => self.start_platform(level, id),
            Class::RISING_DOOR if is_near != was_near => {
                self.sound(Effect::DOOR_RISES, position);
                self.thinkers.extend((!is_running).then_some(id));
            }
            Class::PLATFORM | Class::RISING_DOOR => {}
            _ if is_near && !is_running => self.thinkers.push(id),
            // A sliding door that has started never stops.
            _ if !is_near && class != Class::SLIDING_DOOR => self.thinkers.retain(|&other| other != id),
            _ => {}
        }
        Some(())
    }
}
