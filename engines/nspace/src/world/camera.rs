//! The camera, which trails the player on a leash and is pulled in front of walls, or stands at a room's post.

use serde::{Deserialize, Serialize};

use super::field::Way;
use super::player::SPIKE;
use super::{Pad, World};
use crate::assets::Level;
use crate::format::fixed::{Angle, Vector};
use crate::format::{RoomId, RoomSettings};

const NEAREST: i32 = 1024;
const AIM_ABOVE_PLAYER: i32 = 768;
const AIM_ABOVE_SPIKE: i32 = 400;
const FOLLOWS: u8 = 1;
const FIXED: u8 = 3;
const WALL_CLEARANCE: i32 = 200;
/// It closes this share of a gap each frame.
const EASE: i32 = 8;

/// What the rooms have made of the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Mode {
    /// With the kind that sets its height.
    Following(u8),
    Fixed(Vector),
}

impl Default for Mode {
    fn default() -> Self {
        Self::Following(FOLLOWS)
    }
}

/// From the aim to the eye, before it is turned (0x80025e90, 0x800291f8).
fn leash(level: &Level, kind: u8) -> Vector {
    let height = match kind {
        _ if level.is_one_of(&[7]) => return Vector::new(0, 1000, -6400),
        6 => 200,
        7 | 11 => 500,
        8 => 1600,
        9 => 2000,
        _ if level.is_one_of(&[4, 15]) => 512,
        _ => 1024,
    };
    Vector::new(0, -height, -4096)
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Camera {
    mode: Mode,
    pub eye: Vector,
    pub aim: Vector,
    /// What the stick is turned by.
    pub heading: Angle,
    /// The far end of the leash, which goes through walls where the eye does not.
    anchor: Vector,
    /// How much of the way to the anchor the eye is.
    reach: i32,
    pub room: Option<RoomId>,
}

impl World {
    fn wanted_aim(&self) -> Vector {
        let above = if self.player.animator.character == SPIKE { AIM_ABOVE_SPIKE } else { AIM_ABOVE_PLAYER };
        self.player.steady_position() - Vector::down(above)
    }

    /// A new kind of camera starts behind the player, unless the level has only just begun (0x80077c88).
    pub(super) fn switch_camera(&mut self, level: &Level, settings: &RoomSettings, snaps: bool) {
        let mode = match settings.camera {
            // Level 5 keeps its posts for floating, which is not built.
            FIXED if !level.is_one_of(&[5]) => {
                level.data.landmarks.post(settings.post).map(|post| Mode::Fixed(post.position))
            }
            kind @ (FOLLOWS | 6..=13) if !level.is_one_of(&[20, 21]) => Some(Mode::Following(kind)),
            _ => None,
        };
        if let Some(mode) = mode.filter(|&mode| mode != self.camera.mode) {
            self.camera.mode = mode;
            self.reset_camera(
                level,
                if snaps && settings.camera != 13 { self.player.heading } else { self.camera.heading },
            );
        }
    }

    pub(super) fn reset_camera(&mut self, level: &Level, heading: Angle) {
        self.camera = Camera {
            mode: self.camera.mode,
            aim: self.wanted_aim(),
            heading,
            reach: i32::MAX,
            ..Camera::default()
        };
        self.place_eye(level);
    }

    pub(super) fn follow_with_camera(&mut self, level: &Level, pad: Pad) {
        if pad.resets_camera {
            return self.reset_camera(level, self.player.heading);
        }
        let (aim, camera) = (self.wanted_aim(), &mut self.camera);
        if aim.with_y(0) != camera.aim.with_y(0) {
            camera.heading = level.trigonometry.heading_of(aim - camera.anchor);
        }
        camera.aim = aim.with_y(camera.aim.y.wrapping_add(aim.y.wrapping_sub(camera.aim.y) / (EASE / 2)));
        self.place_eye(level);
    }

    fn place_eye(&mut self, level: &Level) {
        let (aim, heading) = (self.camera.aim, self.camera.heading);
        let kind = match self.camera.mode {
            Mode::Following(kind) => kind,
            Mode::Fixed(eye) => {
                let (heading, room) =
                    (level.trigonometry.heading_of(aim - eye), level.room_at(eye, self.player.room));
                return self.camera = Camera { eye, anchor: eye, heading, room, ..self.camera.clone() };
            }
        };
        let anchor = aim + level.trigonometry.outward(heading).apply(leash(level, kind));
        let wall = if let Way::Blocked(contact) = level.way(aim, anchor) { Some(contact) } else { None };
        let rooms = self.player.room.into_iter().flat_map(|room| level.with_neighbours(room, true));
        let doors = rooms.flat_map(|room| self.objects_in(room)).filter(|(_, object)| object.door.is_some());
        let met = doors.filter_map(|(_, door)| door.meet(level, aim, anchor)).chain(wall);
        let length = (anchor - aim).length();
        let free = met
            .map(|contact| (contact.point - aim).length().saturating_sub(WALL_CLEARANCE).max(1))
            .min()
            .unwrap_or(length);
        let camera = &mut self.camera;
        // In at once, and out again slowly.
        camera.reach = camera
            .reach
            .min(free)
            .saturating_add((free.saturating_sub(camera.reach).max(0) + EASE - 1) / EASE);
        (camera.anchor, camera.eye) =
            (anchor, aim + (anchor - aim).scaled(camera.reach.into(), length.into()));
        // With its back to a wall it rises, to keep its least distance.
        let raised = camera.eye - Vector::down(NEAREST.saturating_sub(camera.reach).max(0));
        if level.is_open(raised) {
            camera.eye = raised;
        }
        camera.room = level.room_at(camera.eye, camera.room.or(self.player.room)).or(self.player.room);
    }
}
