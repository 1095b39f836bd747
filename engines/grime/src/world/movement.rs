//! Walking and turning.

use greenroom_gfx::Vec3;
use serde::{Deserialize, Serialize};

use super::actor::Actor;
use super::chore::Stride;
use super::floor::Floor;
use super::rotation::{Angles, shortest_turn, yaw_of};

/// How much faster than its rate an actor turns to keep up with its path.
const BRISK: f32 = 5.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Turn {
    Steady {
        to: Angles,
        speed: f32,
    },
    /// The heading has already jumped, and the yaw that shows trails it.
    Trailing {
        to: f32,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Movement {
    /// Units and degrees a second.
    pub walk_rate: f32,
    pub turn_rate: f32,
    pub follows_boxes: bool,
    pub has_followed_boxes: bool,
    /// The corners still to reach, last first.
    path: Vec<Vec3>,
    turn: Option<Turn>,
    /// What scripts have made it do in this frame.
    stride: Stride,
}

impl Default for Movement {
    fn default() -> Self {
        Self {
            walk_rate: 0.3,
            turn_rate: 100.0,
            follows_boxes: false,
            has_followed_boxes: false,
            path: Vec::new(),
            turn: None,
            stride: Stride::Resting,
        }
    }
}

impl Movement {
    pub fn is_walking(&self) -> bool {
        !self.path.is_empty()
    }

    pub fn is_turning(&self) -> bool {
        self.turn.is_some()
    }

    pub fn path(&self) -> impl Iterator<Item = Vec3> {
        self.path.iter().rev().copied()
    }

    pub fn stop_walking(&mut self) {
        self.path.clear();
    }

    pub fn stop(&mut self) {
        (self.path, self.turn) = (Vec::new(), None);
    }

    fn note_turn(&mut self, degrees: f32) {
        if self.stride != Stride::Walking && degrees != 0.0 {
            self.stride = if degrees < 0.0 { Stride::TurningLeft } else { Stride::TurningRight };
        }
    }
}

/// Returns whether the angle has arrived.
fn approach(angle: &mut f32, to: f32, step: f32) -> bool {
    let left = shortest_turn(*angle, to);
    let arrives = left.abs() <= step || step <= 0.0 || !left.is_finite();
    *angle = if arrives { to } else { *angle + step.copysign(left) };
    arrives
}

impl Actor {
    fn floor<'a>(&self, floor: &'a Floor) -> Option<&'a Floor> {
        (self.movement.follows_boxes && self.attachment.is_none() && !floor.is_empty()).then_some(floor)
    }

    pub fn forward(&self) -> Vec3 {
        Angles { yaw: self.angles.yaw, ..Angles::default() }.to_quat().rotate(Vec3::Z)
    }

    /// Its present yaw, if the point is right above or below it.
    pub fn yaw_to(&self, point: Vec3) -> f32 {
        let way = point - self.position;
        if way.x.abs() + way.z.abs() > 1e-6 { yaw_of(way) } else { self.angles.yaw }
    }

    pub fn face(&mut self, angles: Angles) {
        (self.angles, self.movement.turn) = (angles, None);
    }

    pub fn start_turn(&mut self, to: Angles) {
        self.movement.turn = (to != self.angles).then_some(Turn::Steady { to, speed: BRISK });
    }

    /// One frame's worth, to the right if positive.
    pub fn turn(&mut self, direction: f32, seconds: f32) {
        let degrees = self.movement.turn_rate * seconds * direction;
        self.face(Angles { yaw: self.angles.yaw + degrees, ..self.angles });
        self.movement.note_turn(degrees);
    }

    /// One frame of `TurnActorTo`, as measured in the original. Returns whether to call again.
    pub fn turn_towards(&mut self, yaw: f32, seconds: f32) -> bool {
        let left = shortest_turn(self.angles.yaw, yaw);
        let step = self.movement.turn_rate * seconds;
        match self.movement.turn {
            Some(Turn::Trailing { to }) if shortest_turn(to, yaw).abs() < 1e-3 => false,
            _ if left < -step => {
                self.movement.turn = Some(Turn::Trailing { to: yaw });
                true
            }
            _ => {
                self.movement.turn = None;
                self.movement.note_turn(left);
                !approach(&mut self.angles.yaw, yaw, step)
            }
        }
    }

    pub fn walk_to(&mut self, goal: Vec3, floor: &Floor) {
        self.movement.path =
            self.floor(floor).map_or_else(|| vec![goal], |floor| floor.path(self.position, goal));
        self.movement.path.retain(|corner| corner.distance(self.position) > 1e-5);
        self.movement.path.reverse();
    }

    /// Adds a corner beside `obstacle` to the first leg that comes within `clearance` of it.
    pub fn walk_around(&mut self, obstacle: Vec3, clearance: f32, goal: Vec3, floor: &Floor) {
        self.walk_to(goal, floor);
        let corners: Vec<_> = [self.position].into_iter().chain(self.movement.path()).collect();
        let detour = corners.windows(2).find_map(|leg| {
            let (way, offset) = (Vec3 { y: 0.0, ..leg[1] - leg[0] }, obstacle - leg[0]);
            let side = Vec3::Y.cross(way).normalised();
            let meets = (0.0..way.dot(way)).contains(&offset.dot(way)) && offset.dot(side).abs() < clearance;
            let sides = [-1.0, 1.0]
                .map(|sign| obstacle + side * (sign * (1.5 * clearance).copysign(offset.dot(side))));
            let room = |point: &Vec3| {
                self.floor(floor).is_none_or(|floor| floor.nearest(*point).distance(obstacle) >= clearance)
            };
            sides.into_iter().find(room).filter(|_| meets)
        });
        if let Some(detour) = detour {
            self.walk_to(detour, floor);
            let from = self.movement.path.first().copied().unwrap_or(self.position);
            let onward = self.floor(floor).map_or_else(|| vec![goal], |floor| floor.path(from, goal));
            self.movement.path.splice(..0, onward.into_iter().rev());
        }
    }

    /// One frame's worth. At the floor's edge it slides along.
    pub fn walk_along(&mut self, direction: Vec3, seconds: f32, floor: &Floor) {
        let wanted = self.position + direction * (self.movement.walk_rate * seconds);
        self.position = self.floor(floor).map_or(wanted, |floor| floor.slide(self.position, wanted));
        self.movement.stop_walking();
        self.movement.stride = Stride::Walking;
    }

    /// Goes on with a walk and a turn. Gives what the actor has done in this frame.
    pub(super) fn move_on(&mut self, seconds: f32, floor: &Floor) -> Stride {
        let mut reach = self.movement.walk_rate.abs() * seconds;
        while let Some(&corner) = self.movement.path.last() {
            let (distance, to) =
                (corner.distance(self.position), Angles { yaw: self.yaw_to(corner), ..self.angles });
            self.start_turn(to);
            self.movement.stride = Stride::Walking;
            if distance > reach {
                self.position = self.position.lerp(corner, reach / distance);
                break;
            }
            (self.position, reach) = (corner, reach - distance);
            self.movement.path.pop();
            self.movement.turn = None;
        }
        if let Some(floor) = self.floor(floor) {
            self.position = floor.nearest(self.position);
        }
        let (step, before) = (self.movement.turn_rate * seconds, self.angles.yaw);
        let Angles { pitch, yaw, roll } = &mut self.angles;
        self.movement.turn.take_if(|turn| match *turn {
            Turn::Steady { to, speed } => {
                approach(pitch, to.pitch, step * speed)
                    & approach(yaw, to.yaw, step * speed)
                    & approach(roll, to.roll, step * speed)
            }
            Turn::Trailing { to } => {
                let arrived = approach(yaw, to, step);
                *yaw += shortest_turn(*yaw, to) / 10.0;
                arrived
            }
        });
        self.movement.note_turn(shortest_turn(before, self.angles.yaw));
        std::mem::take(&mut self.movement.stride)
    }
}
