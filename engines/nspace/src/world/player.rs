//! The player: the stick, walking, climbing and jumping (0x8005a068).

use serde::{Deserialize, Serialize};

use super::ground::{Probes, Step};
use super::{Animator, DT, Effect, ObjectId, Pad, TIMER_STEP, World, integrate};
use crate::assets::Level;
use crate::format::fixed::{Angle, Bounds, ONE, Vector, product};
use crate::format::{AnimationFrame, RoomId, Skeleton, SkeletonId, StateId};

const DEAD_ZONE: i32 = 71;
const CLIMB: i32 = 1033;
const CLIMB_CARRYING: i32 = 521;
const LAUNCH: i32 = -1000;
const GRAVITY: i32 = 14;
const LIFTED_GRAVITY: i32 = 9;
const LIFT_CLOCK: i32 = 1024;
const FASTEST_FALL: i32 = 4096;
const AIR_PUSH: i32 = 12;
const AIR_DRAG: i32 = 32;
pub(super) const SPIKE: SkeletonId = SkeletonId(6);
const REPTAR: SkeletonId = SkeletonId(9);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Stand,
    Move,
    /// Before a jump, with the speed that it will have along the heading.
    Crouch {
        forward: i32,
    },
    /// `lift` is what is left of the clock of a held jump.
    Air {
        lift: i32,
        has_met_something: bool,
    },
    Land,
    Climb {
        from: Vector,
        to: Vector,
        time: i32,
    },
    PickUp(ObjectId),
    PutDown,
}

/// What differs between characters.
struct Gait {
    run: i32,
    walk: i32,
    turn_rate: i32,
    step_limit: i32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    /// Of the body's origin, which the animation moves up and down.
    pub position: Vector,
    pub heading: Angle,
    pub(super) speed: i32,
    /// In the air, in the body's frame.
    pub(super) velocity: Vector,
    /// The stick's push in the air, before it is turned.
    pub(super) push: Vector,
    pub(super) action: Action,
    pub floor: i32,
    pub(super) stands_on: Option<ObjectId>,
    pub room: Option<RoomId>,
    pub carried: Option<ObjectId>,
    /// From the hand to the carried thing, in the body's frame.
    pub(super) grip: Vector,
    pub(super) is_throwing: bool,
    pub(super) jump_lock: i32,
    pub animator: Animator,
    /// The origin less the floor.
    feet: i32,
}

impl Player {
    pub(super) fn new(character: SkeletonId, skeleton: &Skeleton) -> Self {
        Self {
            position: Vector::ZERO,
            heading: Angle::default(),
            speed: 0,
            velocity: Vector::ZERO,
            push: Vector::ZERO,
            action: Action::Stand,
            floor: 0,
            stands_on: None,
            room: None,
            carried: None,
            grip: Vector::ZERO,
            is_throwing: false,
            jump_lock: 0,
            animator: Animator::new(character),
            feet: skeleton.joints.first().map_or(0, |root| i32::from(root.offset.y as i16)),
        }
    }

    fn gait(&self) -> Gait {
        match self.animator.character {
            SPIKE => Gait { run: 20, walk: 10, turn_rate: 298, step_limit: 750 },
            REPTAR => Gait { run: 10, walk: 10, turn_rate: 1025, step_limit: 256 },
            _ => Gait { run: 17, walk: 8, turn_rate: 1025, step_limit: 256 },
        }
    }

    pub(super) fn own_body(&self, level: &Level) -> Bounds {
        level.data.skeletons.0.get(&self.animator.character).map(|skeleton| skeleton.body).unwrap_or_default()
    }

    /// Between the feet.
    pub(super) fn foot(&self) -> Vector {
        match self.action {
            Action::Air { .. } | Action::Climb { .. } => self.position - Vector::down(self.feet),
            _ => self.position.with_y(self.floor),
        }
    }

    /// The origin without the animation's bob.
    pub(super) fn steady_position(&self) -> Vector {
        self.foot() + Vector::down(self.feet)
    }
}

impl World {
    /// On the floor under the point, with the camera behind him.
    pub(super) fn place_player(&mut self, level: &Level, position: Vector, heading: Angle) {
        let player = &mut self.player;
        (player.position, player.heading, player.room) = (position, heading, level.room_at(position, None));
        (player.action, player.speed, player.velocity) = (Action::Stand, 0, Vector::ZERO);
        self.find_nearby(level);
        let lower = position - Vector::down(self.player.feet);
        (self.player.floor, self.player.stands_on) = self.support(level, position).unwrap_or((lower.y, None));
        self.player.position.y = self.player.floor.wrapping_add(self.player.feet);
        self.reset_camera(level, heading);
    }

    fn probes(&self, level: &Level, step_limit: i32) -> Probes {
        let head = self.player.steady_position().y.wrapping_add(self.player.own_body(level).min.y);
        Probes { body: self.body(level), foot: self.player.foot(), head, step_limit }
    }

    fn begin(&mut self, level: &Level, action: Action, state: StateId) {
        self.player.action = action;
        self.player.animator.play(level, state);
    }

    pub(super) fn move_player(&mut self, level: &Level, pad: Pad) {
        self.player.jump_lock = self.player.jump_lock.saturating_sub(DT).max(0);
        let events = self.player.animator.advance(level);
        let has_ended = self.player.animator.has_ended(level, false);
        self.go_on_throwing(level, events);
        let action = self.player.action;
        match action {
            Action::Stand | Action::Move => self.on_the_ground(level, pad, events),
            Action::Crouch { forward } if has_ended => self.launch(level, forward, StateId::RISE),
            Action::Air { lift, has_met_something } => self.in_the_air(level, pad, lift, has_met_something),
            Action::Climb { from, to, time } => self.climb(level, from, to, time.saturating_add(DT)),
            Action::PickUp(thing) if has_ended || events & AnimationFrame::GRAB != 0 => {
                self.take(level, thing)
            }
            Action::PutDown if has_ended || events & AnimationFrame::GRAB != 0 => self.put_down(level),
            _ => {}
        }
        if has_ended && matches!(action, Action::Land | Action::PickUp(_) | Action::PutDown) {
            self.begin(level, Action::Stand, StateId::STAND);
        }
        let player = &mut self.player;
        if !matches!(player.action, Action::Air { .. } | Action::Climb { .. }) {
            player.position.y =
                player.floor.wrapping_add(player.feet).wrapping_add(player.animator.root_drop(level));
        }
        player.room = level.room_at(player.position, player.room).or(player.room);
        self.collect(level);
    }

    /// Sets the speed, and gives the heading that is wanted (0x8005be24).
    fn read_stick(&mut self, level: &Level, pad: Pad) -> Angle {
        let (player, size) = (&mut self.player, pad.stick.length().min(ONE));
        let wanted = if size < DEAD_ZONE {
            player.heading
        } else {
            self.camera.heading.plus(level.trigonometry.heading_of(pad.stick).parts())
        };
        let factor = if pad.walks { player.gait().walk } else { player.gait().run };
        let turns_on_the_spot = player.heading.turn_to(wanted).abs() > Angle::QUARTER;
        player.speed = if size < DEAD_ZONE || turns_on_the_spot { 0 } else { (size * factor) >> 12 };
        wanted
    }

    fn on_the_ground(&mut self, level: &Level, pad: Pad, events: u16) {
        let wanted = self.read_stick(level, pad);
        let (gait, speed) = (self.player.gait(), self.player.speed);
        if pad.acts && !self.player.is_throwing {
            self.act(level);
        } else if pad.grabs
            && !self.player.is_throwing
            && let Some((action, state)) = self.grab(level)
        {
            self.player.speed = 0;
            return self.begin(level, action, state);
        }
        let was_moving = self.player.action == Action::Move;
        let is_free = speed > 0 && self.walk(level, was_moving);
        if !matches!(self.player.action, Action::Stand | Action::Move) {
            return;
        }
        if pad.jumps && self.player.jump_lock == 0 {
            return match speed > gait.walk {
                true => self.launch(level, 40 * speed, StateId::MOVING_JUMP),
                false => self.begin(level, Action::Crouch { forward: 12 * speed }, StateId::CROUCH),
            };
        }
        let halves = if speed > gait.walk { StateId::RUN } else { StateId::WALK };
        match is_free {
            true if halves.contains(&self.player.animator.state()) => self.player.action = Action::Move,
            true => self.begin(level, Action::Move, halves[0]),
            false => self.begin(level, Action::Stand, StateId::STAND),
        }
        if is_free && events & AnimationFrame::FOOTSTEP != 0 {
            self.footstep();
        }
        // The step is taken before the turn.
        let rate = (gait.turn_rate * DT) >> 6;
        self.player.heading =
            self.player.heading.plus(self.player.heading.turn_to(wanted).clamp(-rate, rate));
        self.follow_floor(level, gait.step_limit);
    }

    /// From rest the way is only tried. Returns whether it is open.
    fn walk(&mut self, level: &Level, takes_step: bool) -> bool {
        let probes = self.probes(level, self.player.gait().step_limit);
        let way = level.trigonometry.outward(self.player.heading).apply(Vector::FORWARD);
        match self.try_step(level, &probes, way, self.player.speed * DT) {
            Step::Taken(step) => {
                let knee = probes.foot + step - Vector::down(probes.step_limit + 1);
                let is_open = level.is_open(knee);
                self.player.position += if takes_step && is_open { step } else { Vector::ZERO };
                is_open
            }
            Step::Held(obstacle) => {
                let reach = if self.player.carried.is_some() { CLIMB_CARRYING } else { CLIMB };
                if let Some(to) = self.ledge(level, &probes, obstacle, reach) {
                    self.player.heading = level.trigonometry.heading_of(-obstacle.contact.normal);
                    self.begin(
                        level,
                        Action::Climb { from: probes.foot, to, time: 0 },
                        StateId::climb(probes.foot.y.wrapping_sub(to.y)),
                    );
                    self.player.position = probes.foot + Vector::down(self.player.feet);
                }
                false
            }
        }
    }

    fn follow_floor(&mut self, level: &Level, step_limit: i32) {
        match self.support(level, self.player.foot() - Vector::down(step_limit + 1)) {
            Some((floor, _)) if floor.wrapping_sub(self.player.floor) > step_limit => {
                (self.player.floor, self.player.stands_on) = (floor, None);
                self.player.velocity = Vector::new(0, 0, 12 * self.player.speed);
                self.begin(level, Action::Air { lift: 0, has_met_something: false }, StateId::FALL);
            }
            Some(support) => (self.player.floor, self.player.stands_on) = support,
            None => {}
        }
    }

    /// Up in the first two thirds of the animation, and forward in the second half.
    fn climb(&mut self, level: &Level, from: Vector, to: Vector, time: i32) {
        let length = i64::from(self.player.animator.length(level, self.player.animator.state()).max(DT));
        let share = |parts: i64, of: i64| (to - from).scaled(parts.clamp(0, of), of);
        let (up, forward) =
            (share(3 * i64::from(time), 2 * length), share(2 * i64::from(time) - length, length));
        self.player.position = from + forward.with_y(up.y) + Vector::down(self.player.feet);
        self.player.action = Action::Climb { from, to, time };
        if i64::from(time) >= length {
            self.player.floor = to.y;
            self.begin(level, Action::Stand, StateId::STAND);
            self.follow_floor(level, self.player.gait().step_limit);
        }
    }

    /// The speed goes out into the world and back, and loses a little on the way (0x80060f1c).
    fn launch(&mut self, level: &Level, forward: i32, state: StateId) {
        let (tables, heading) = (&level.trigonometry, self.player.heading);
        let in_world = tables.with_length(tables.outward(heading).apply(Vector::FORWARD), forward);
        self.player.velocity = tables.inward(heading).apply(in_world) + Vector::down(LAUNCH);
        self.player.stands_on = None;
        self.begin(level, Action::Air { lift: LIFT_CLOCK, has_met_something: false }, state);
        self.sound(Effect::JUMP, self.player.position);
    }

    /// Gives this frame's move in the body's frame, and what is left of the lift (0x80061330).
    fn accelerate(&mut self, level: &Level, pad: Pad, lift: i32, has_met_something: bool) -> (Vector, i32) {
        let (tables, player) = (&level.trigonometry, &mut self.player);
        player.push =
            if has_met_something { Vector::ZERO } else { pad.stick.map(|axis| product(axis, AIR_PUSH)) };
        let push =
            tables.inward(player.heading).apply(tables.outward(self.camera.heading).apply(player.push));
        let across = Vector::new(push.x / 2, 0, push.z) - player.velocity.map(|axis| product(axis, AIR_DRAG));
        let lift = if pad.holds_jump && player.velocity.y < 0 && !has_met_something { lift } else { 0 };
        // The frame in which the clock runs out is flown in two parts, each rounded down.
        let lifted = lift.clamp(0, TIMER_STEP);
        let time = |timer: i32| if timer == TIMER_STEP { DT } else { timer * 300 / 4096 };
        let first = integrate(&mut player.velocity, across.with_y(LIFTED_GRAVITY), time(lifted));
        let second = integrate(&mut player.velocity, across.with_y(GRAVITY), time(TIMER_STEP - lifted));
        player.velocity.y = player.velocity.y.min(FASTEST_FALL);
        (first + second, lift.saturating_sub(lifted))
    }

    /// Across first, then up or down (0x8005f1b4).
    fn in_the_air(&mut self, level: &Level, pad: Pad, lift: i32, mut has_met_something: bool) {
        let (step, lift) = self.accelerate(level, pad, lift, has_met_something);
        let across = level.trigonometry.outward(self.player.heading).apply(step.with_y(0));
        let probes = self.probes(level, 0);
        if across != Vector::ZERO {
            let way = level.trigonometry.unit(across);
            let wanted = way.map(|axis| product(axis, across.length())).with_y(0);
            let taken = match self.try_step(level, &probes, way, across.length()) {
                Step::Taken(step) if step == wanted => Some(across),
                Step::Taken(along_wall) => Some(along_wall),
                Step::Held(_) => None,
            };
            match taken.filter(|&step| level.is_open(probes.foot + step - Vector::down(1))) {
                Some(step) => self.player.position += step,
                // A wall only takes his way across while he still rises along it.
                None if self.player.velocity.y < 0 => {}
                None => {
                    (self.player.velocity, has_met_something) = (Vector::down(self.player.velocity.y), true)
                }
            }
        }
        let foot = self.player.foot();
        let (floor, on) = self.support(level, foot - Vector::down(1)).unwrap_or((foot.y, None));
        self.player.floor = floor;
        if step.y >= floor.wrapping_sub(foot.y) && step.y >= 0 {
            (self.player.stands_on, self.player.velocity, self.player.speed) = (on, Vector::ZERO, 0);
            self.sound(Effect::LANDING, foot);
            return self.begin(level, Action::Land, StateId::LAND);
        }
        let head = foot.with_y(probes.head.wrapping_add(step.y));
        if step.y < 0
            && (!level.is_open(head)
                || self.solids_nearby(level).any(|(_, object)| object.holds(level, head)))
        {
            (self.player.velocity.y, has_met_something) = (0, true);
        } else {
            self.player.position += Vector::down(step.y);
        }
        self.player.action = Action::Air { lift, has_met_something };
    }
}
