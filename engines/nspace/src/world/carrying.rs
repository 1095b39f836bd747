//! Picking up, carrying, putting down and throwing.

use super::field::Way;
use super::player::Action;
use super::{Object, ObjectId, World};
use crate::assets::Level;
use crate::format::fixed::{Bounds, Vector};
use crate::format::{AnimationFrame, Class, LevelNumber, StateId};

/// The channels of the hand that a thing follows, and of the other.
const HANDS: [usize; 2] = [15, 12];
const THROW_WAY: Vector = Vector::new(0, -384, 1024);
const THROW_SPEED: i32 = 170;
const PUT_DOWN_SPEED: i32 = 10;
const JUMP_LOCK: i32 = 300;

impl World {
    fn carried(&self) -> Option<(ObjectId, &Object)> {
        self.player.carried.and_then(|id| Some((id, self.object(id)?)))
    }

    /// The player's box, grown to take in what he carries (0x80067ba4).
    pub(super) fn body(&self, level: &Level) -> Bounds {
        let own = self.player.own_body(level);
        let Some((_, thing)) = self.carried() else { return own };
        let offset =
            level.trigonometry.inward(self.player.heading).apply(thing.position - self.player.position);
        thing
            .boxes(level)
            .iter()
            .fold(own, |body, bounds| body.union(bounds.moved(offset.map(|axis| axis.clamp(-8192, 8192)))))
    }

    fn hands(&self, level: &Level) -> [Vector; 2] {
        let player = &self.player;
        let pose = player.animator.pose(level, player.position, player.heading.into());
        let skeleton = level.data.skeletons.0.get(&player.animator.character);
        HANDS.map(|hand| {
            skeleton
                .and_then(|it| pose.get(usize::from(it.channels[hand]?)))
                .map_or(player.position, |joint| joint.position)
        })
    }

    /// Circle: what the player begins to do.
    pub(super) fn grab(&mut self, level: &Level) -> Option<(Action, StateId)> {
        if self.player.carried.is_some() {
            return self.has_room_to_put_down(level).then_some((Action::PutDown, StateId::PUT_DOWN));
        }
        let target = self.target(level)?;
        if self.object(target)?.is_liftable(level) {
            return Some((Action::PickUp(target), StateId::PICK_UP));
        }
        self.use_object(level, target);
        None
    }

    /// Triangle.
    pub(super) fn act(&mut self, level: &Level) {
        let is_tool = |thing: &Object| level.template(thing.template).class == Class::TOOL;
        if self.carried().is_some_and(|(_, thing)| !is_tool(thing)) {
            self.player.is_throwing = true;
            self.player.animator.play_upper(level, Some(StateId::THROW));
        } else if let Some(target) = self.target(level) {
            self.use_object(level, target);
        }
    }

    fn use_object(&mut self, level: &Level, id: ObjectId) {
        match self.object(id).filter(|object| object.is_usable).map(|object| object.exit) {
            Some(0) => self.use_door(level, id),
            exit => self.exit = exit.map(LevelNumber),
        }
    }

    /// 0x800601e4
    pub(super) fn take(&mut self, level: &Level, id: ObjectId) {
        let Some(thing) = self.object(id).filter(|_| self.player.carried.is_none()) else { return };
        let depth = thing
            .boxes(level)
            .iter()
            .map(|bounds| bounds.max.z.wrapping_sub(bounds.min.z))
            .max()
            .unwrap_or(0);
        let [hand, other] = self.hands(level);
        let to_middle =
            level.trigonometry.inward(self.player.heading).apply((other - hand).map(|axis| axis / 2));
        (self.player.carried, self.player.grip) = (Some(id), to_middle + Vector::new(0, 0, depth / 2));
        let load = self.load_of(level, id);
        self.flights.retain(|flight| flight.thing != id);
        self.move_to_room(id, None);
        self.nearby.retain(|&other| other != id);
        for fallen in load {
            self.start_flight(level, fallen, Vector::ZERO, 0);
        }
        self.player.animator.play_upper(level, Some(StateId::CARRY));
    }

    /// Where the original draws him, a thing takes its place at his hand (0x8005ff88).
    pub(super) fn carry(&mut self, level: &Level) {
        let Some(id) = self.player.carried else { return };
        let (heading, [hand, _]) = (self.player.heading, self.hands(level));
        let position = hand + level.trigonometry.outward(heading).apply(self.player.grip);
        if let Some(thing) = self.object_mut(id) {
            (thing.position, thing.angles, thing.rests_on) = (position, heading.into(), None);
        }
    }

    /// 0x80063888
    fn has_room_to_put_down(&self, level: &Level) -> bool {
        self.carried().is_none_or(|(_, thing)| {
            let own = thing.first_box(level);
            let (middle, margin) =
                (thing.to_world(level, own.middle()), Vector::splat(own.half().x.max(own.half().z)));
            !self.solids_nearby(level).any(|(_, other)| {
                let local = other.inward(level)(middle);
                other.boxes(level).iter().any(|bounds| bounds.grown(margin).holds(local))
            })
        })
    }

    fn let_go(&mut self, level: &Level, id: ObjectId, position: Vector) {
        self.player.carried = None;
        if let Some(thing) = self.object_mut(id) {
            thing.position = position;
        }
        self.move_to_room(id, level.room_at(position, self.player.room).or(self.player.room));
    }

    /// 0x80062ac4
    pub(super) fn put_down(&mut self, level: &Level) {
        let Some((id, thing)) = self.carried() else { return };
        let (from, turn) = (self.player.position, level.trigonometry.outward(self.player.heading));
        let far_end = from + turn.apply(Vector::new(0, 0, self.body(level).max.z));
        let wall = if let Way::Blocked(contact) = level.way(from, far_end) { Some(contact) } else { None };
        let object = self.solids_nearby(level).find_map(|(_, object)| object.meet(level, from, far_end));
        let met = wall.into_iter().chain(object).min_by_key(|contact| (contact.point - from).length());
        let position =
            thing.position + met.map_or(Vector::ZERO, |contact| (contact.point - far_end).with_y(0));
        let least_top = thing.boxes(level).iter().map(|bounds| bounds.min.y).min().unwrap_or(0);
        self.let_go(level, id, position);
        self.player.animator.play_upper(level, None);
        if !self.start_flight(level, id, turn.apply(Vector::FORWARD), PUT_DOWN_SPEED) {
            // 0x8005fdb4
            self.let_go(level, id, position.with_y(self.player.floor.wrapping_add(least_top)));
        }
    }

    /// 0x80060b44
    pub(super) fn go_on_throwing(&mut self, level: &Level, events: u16) {
        if !self.player.is_throwing {
            return;
        }
        let has_ended = self.player.animator.has_ended(level, true);
        if let Some((id, thing)) =
            self.carried().filter(|_| has_ended || events & AnimationFrame::RELEASE != 0)
        {
            // With a wall between them, it leaves from half way (0x80060a64).
            let (from, held) = (self.player.position, thing.position);
            let is_behind_wall = matches!(level.way(from, held), Way::Blocked(_));
            self.let_go(level, id, if is_behind_wall { from + (held - from).scaled(1, 2) } else { held });
            self.player.jump_lock = JUMP_LOCK;
            self.start_flight(
                level,
                id,
                level.trigonometry.outward(self.player.heading).apply(THROW_WAY),
                THROW_SPEED,
            );
        }
        if has_ended {
            self.player.is_throwing = false;
            self.player.animator.play_upper(level, None);
        }
    }
}
