//! The camera, which trails the player on a leash and is pulled in front of walls.

use serde::{Deserialize, Serialize};

use super::field::Way;
use super::{Pad, World};
use crate::assets::Level;
use crate::format::RoomId;
use crate::format::fixed::{Angle, Vector};

const DISTANCE: i32 = 4096;
const NEAREST: i32 = 1024;
const AIM_ABOVE_PLAYER: i32 = 768;
const EYE_ABOVE_AIM: i32 = 1024;
const WALL_CLEARANCE: i32 = 200;
/// It closes this share of a gap each frame.
const EASE: i32 = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Camera {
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
        self.player.steady_position() - Vector::down(AIM_ABOVE_PLAYER)
    }

    pub(super) fn reset_camera(&mut self, level: &Level, heading: Angle) {
        self.camera = Camera { aim: self.wanted_aim(), heading, reach: i32::MAX, ..Camera::default() };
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
        let anchor =
            aim + level.trigonometry.outward(heading).apply(Vector::new(0, -EYE_ABOVE_AIM, -DISTANCE));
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
