//! What the player's body meets: the floor under it, and what its three probes find ahead.

use super::field::{Contact, Way};
use super::{ObjectId, World};
use crate::assets::Level;
use crate::format::Template;
use crate::format::fixed::{Angle, Bounds, Vector, product};

/// Under this angle between the way back and a wall's normal, the wall is met head-on (0x8005e1f4).
const HEAD_ON: i32 = 384;
/// A face whose normal points up by more than this is a floor (0x80064444).
const STEEPEST_FLOOR: i32 = -1403;
/// How far past a face the top behind it is looked for.
const PAST_THE_FACE: i32 = 32;
const DEEPEST_DROP: i32 = 32_768;

#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub contact: Contact,
    pub object: Option<ObjectId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Along the way that was asked for, or along a wall.
    Taken(Vector),
    /// Met head-on, or with no way along it.
    Held(Obstacle),
}

/// The body as the probes use it.
#[derive(Clone, Copy, Debug)]
pub struct Probes {
    pub body: Bounds,
    /// Between the feet.
    pub foot: Vector,
    pub head: i32,
    /// The highest step that is no obstacle.
    pub step_limit: i32,
}

impl World {
    /// The highest floor or top under a point, and whose top it is.
    pub(super) fn support(&self, level: &Level, from: Vector) -> Option<(i32, Option<ObjectId>)> {
        let floor = level.column(from).filter(|column| from.y < column.floor)?.floor;
        let tops = self.solids_nearby(level).filter(|(_, object)| !object.is_character());
        let tops =
            tops.filter_map(|(id, object)| Some((object.top_under(level, from, DEEPEST_DROP)?, Some(id))));
        tops.chain([(floor, None)]).min_by_key(|&(top, _)| top)
    }

    fn obstacle_towards(&self, level: &Level, probes: &Probes, offset: Vector) -> Option<Obstacle> {
        let knee = probes.foot.y.wrapping_sub(probes.step_limit).wrapping_sub(1);
        let segment = |y: i32| (probes.foot.with_y(y), probes.foot.with_y(y) + offset);
        let wall = [knee, probes.head.min(knee)].into_iter().find_map(|y| {
            match level.way(segment(y).0, segment(y).1) {
                Way::Blocked(contact) if contact.normal.y > STEEPEST_FLOOR => {
                    Some(Obstacle { contact, object: None })
                }
                _ => None,
            }
        });
        // Each box is tried at its own middle, kept between the head and the knee (0x80063d3c).
        let objects = self.solids_nearby(level).filter_map(|(id, object)| {
            let height =
                |bounds: Bounds| object.to_world(level, bounds.middle()).y.max(probes.head).min(knee);
            let contact = object.meet_boxes(level, segment(probes.head).0, segment(knee).1, |bounds| {
                segment(height(bounds))
            })?;
            Some(Obstacle { contact, object: Some(id) })
        });
        wall.into_iter()
            .chain(objects)
            .min_by_key(|obstacle| (obstacle.contact.point - probes.foot).with_y(0).length())
    }

    /// The middle probe and one to each side, the body's depth past the step (0x80064a34).
    fn obstacle(&self, level: &Level, probes: &Probes, way: Vector, length: i32) -> Option<(Obstacle, i32)> {
        let (tables, reach) = (&level.trigonometry, probes.body.reach());
        let turn = tables.outward(tables.heading_of(way));
        let ahead = |side: i32| turn.apply(Vector::new(side, 0, reach.z.wrapping_add(length)));
        let obstacle = [0, reach.x, -reach.x]
            .into_iter()
            .find_map(|side| self.obstacle_towards(level, probes, ahead(side)))?;
        Some((
            obstacle,
            tables.acos(facing(tables.unit(-way), tables.unit(obstacle.contact.normal.with_y(0)))),
        ))
    }

    /// A step of `length` along the unit `way`. A slanting wall turns it and takes none of its length.
    pub(super) fn try_step(&self, level: &Level, probes: &Probes, way: Vector, length: i32) -> Step {
        let along = |way: Vector| Step::Taken(way.map(|axis| product(axis, length)).with_y(0));
        let Some((obstacle, slant)) = self.obstacle(level, probes, way, length) else { return along(way) };
        if slant >= Angle::QUARTER {
            return along(way);
        }
        let tables = &level.trigonometry;
        let (back, normal) = (tables.unit(-way), tables.unit(obstacle.contact.normal.with_y(0)));
        let across = Vector::new(normal.z, 0, -normal.x);
        let tangent = if across.dot(back) < 0 { across } else { -across };
        match self.obstacle(level, probes, tangent, length) {
            _ if slant < HEAD_ON => Step::Held(obstacle),
            // Rounding can graze the same wall again.
            Some((_, again)) if again < Angle::QUARTER - 64 => Step::Held(obstacle),
            _ => along(tangent),
        }
    }

    /// Where the feet come to stand after climbing what is in the way, if it is no higher than `reach`.
    pub(super) fn ledge(
        &self,
        level: &Level,
        probes: &Probes,
        obstacle: Obstacle,
        reach: i32,
    ) -> Option<Vector> {
        let may_climb = |id| {
            self.object(id).is_some_and(|object| level.template(object.template).has(Template::CLIMBABLE))
        };
        let inwards = |length| {
            obstacle.contact.point - level.trigonometry.with_length(obstacle.contact.normal.with_y(0), length)
        };
        let top_at = |point: Vector| {
            let from = point.with_y(probes.foot.y.wrapping_sub(reach).wrapping_sub(1));
            let (top, on) = self.support(level, from)?;
            let head = point.with_y(top.wrapping_add(probes.head).wrapping_sub(probes.foot.y));
            let is_clear = level.is_open(head)
                && !self
                    .solids_nearby(level)
                    .any(|(_, object)| object.holds(level, from) || object.holds(level, head));
            (is_clear && top < probes.foot.y.wrapping_sub(probes.step_limit) && on.is_none_or(may_climb))
                .then_some(point.with_y(top))
        };
        let edge = top_at(inwards(PAST_THE_FACE)).filter(|_| obstacle.object.is_none_or(may_climb))?;
        top_at(inwards(probes.body.reach().z.min(250))).or(Some(edge))
    }
}

/// The cosine between two units, each product cut short as the original's is (0x800763d0).
fn facing(one: Vector, other: Vector) -> i32 {
    one.zip(other, product).axes().into_iter().fold(0, i32::wrapping_add)
}
