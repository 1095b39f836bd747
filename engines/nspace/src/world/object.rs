//! Placed objects, and segments against their boxes.

use serde::{Deserialize, Serialize};

use super::doors::Door;
use super::field::Contact;
use super::platforms::Platform;
use super::toys::Walker;
use crate::assets::Level;
use crate::format::fixed::{Angles, Bounds, Matrix, ONE, Vector};
use crate::format::{Class, ModelId, RoomId, SkeletonId, Template, TemplateId};

/// The index of its placement among those that were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObjectId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Model(ModelId),
    Character(SkeletonId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Object {
    pub template: TemplateId,
    /// What the level's code calls it.
    pub id: u16,
    pub shape: Shape,
    pub position: Vector,
    pub angles: Angles,
    /// `None` while it is carried, hidden or taken.
    pub room: Option<RoomId>,
    /// In its own frame.
    pub bound: Bounds,
    pub size: i32,
    pub is_drawn: bool,
    pub exit: u8,
    pub(super) rests_on: Option<ObjectId>,
    /// Whatever its template says.
    pub(super) is_placed_liftable: bool,
    pub(super) is_usable: bool,
    /// Whether the player was within its trigger's radius when it was last tested.
    pub(super) is_near: bool,
    pub(super) is_taken: bool,
    pub(super) door: Option<Door>,
    /// `None` until it first moves or is boarded.
    pub(super) platform: Option<Platform>,
    pub(super) walker: Option<Walker>,
    /// The frames since an emitter last went.
    pub(super) idled: u16,
}

/// The size that 0x80046570 gives an object with these boxes.
pub(super) fn size_of_boxes(boxes: &[Bounds]) -> i32 {
    let all = boxes.iter().copied().reduce(Bounds::union).unwrap_or(Bounds::about(Vector::splat(1024)));
    all.min.length().max(all.max.length())
}

/// Where a segment enters a box, in 4096ths of its length, and by which face. `None` if it misses the
/// box or starts inside.
pub(super) fn enters(from: Vector, to: Vector, bounds: Bounds) -> Option<(i32, Vector)> {
    let (mut entry, mut exit) = (None, i64::from(ONE));
    for axis in 0..3 {
        let [start, end, low, high] =
            [from, to, bounds.min, bounds.max].map(|vector| i64::from(vector.axes()[axis]));
        if start.max(end) < low || start.min(end) > high {
            return None;
        }
        let reaches = |plane: i64| ((plane - start) * i64::from(ONE)).checked_div(end - start);
        let (near, far, facing) = if start <= end { (low, high, -ONE) } else { (high, low, ONE) };
        exit = exit.min(reaches(far).unwrap_or(exit));
        if !(low..=high).contains(&start) && reaches(near) > entry.map(|(time, _, _)| time) {
            entry = Some((reaches(near)?, axis, facing));
        }
    }
    let (time, axis, facing) = entry.filter(|&(time, ..)| time <= exit)?;
    Some((time as i32, std::array::from_fn(|other| if other == axis { facing } else { 0 }).into()))
}

impl Object {
    pub fn is_character(&self) -> bool {
        matches!(self.shape, Shape::Character(_))
    }

    pub fn boxes<'a>(&self, level: &'a Level) -> &'a [Bounds] {
        let boxes = match self.shape {
            Shape::Model(model) => level.data.models.by_id.get(&model).map(|model| model.boxes.as_slice()),
            Shape::Character(id) => {
                level.data.skeletons.0.get(&id).map(|skeleton| std::slice::from_ref(&skeleton.body))
            }
        };
        boxes.unwrap_or_default()
    }

    pub(super) fn first_box(&self, level: &Level) -> Bounds {
        self.boxes(level).first().copied().unwrap_or(self.bound)
    }

    pub(super) fn is_liftable(&self, level: &Level) -> bool {
        self.is_placed_liftable || level.template(self.template).liftable
    }

    pub(super) fn is_platform(&self, level: &Level) -> bool {
        level.template(self.template).class == Class::PLATFORM && !self.is_character()
    }

    pub(super) fn is_solid(&self, level: &Level) -> bool {
        !level.template(self.template).has(Template::NOT_SOLID)
    }

    pub fn outward(&self, level: &Level) -> Matrix {
        if self.angles == Angles::default() {
            Matrix::IDENTITY
        } else {
            level.trigonometry.outward(self.angles)
        }
    }

    pub fn to_world(&self, level: &Level, local: Vector) -> Vector {
        self.position + if local == Vector::ZERO { local } else { self.outward(level).apply(local) }
    }

    pub(super) fn inward(&self, level: &Level) -> impl Fn(Vector) -> Vector + use<> {
        let matrix = if self.angles == Angles::default() {
            Matrix::IDENTITY
        } else {
            level.trigonometry.inward(self.angles)
        };
        let position = self.position;
        move |point| matrix.apply(point - position)
    }

    /// The cube of its bound screens a segment before its boxes are tried.
    fn may_meet(&self, from: Vector, to: Vector) -> bool {
        let around = Bounds { min: from.zip(to, i32::min), max: from.zip(to, i32::max) };
        around.grown(self.bound.reach()).holds(self.position)
    }

    /// The first of its boxes that the segment enters, not the nearest (0x80069c40).
    pub(super) fn meet(&self, level: &Level, from: Vector, to: Vector) -> Option<Contact> {
        self.meet_boxes(level, from, to, |_| (from, to))
    }

    /// Like [`Self::meet`], with a segment of its own for each box.
    pub(super) fn meet_boxes(
        &self,
        level: &Level,
        from: Vector,
        to: Vector,
        segment: impl Fn(Bounds) -> (Vector, Vector),
    ) -> Option<Contact> {
        let inward = self.may_meet(from, to).then(|| self.inward(level))?;
        self.boxes(level).iter().find_map(|&bounds| {
            let (from, to) = segment(bounds);
            let (_, face) = enters(inward(from), inward(to), bounds)?;
            Some(self.contact(level, inward(from), inward(to), bounds, face))
        })
    }

    /// The point lies exactly on the face, however coarse the time of entry was.
    fn contact(&self, level: &Level, from: Vector, to: Vector, bounds: Bounds, face: Vector) -> Contact {
        let corner = if face.dot(Vector::splat(1)) > 0 { bounds.max } else { bounds.min };
        let local = from + (to - from).scaled((corner - from).dot(face), (to - from).dot(face));
        Contact { point: self.to_world(level, local), normal: self.outward(level).apply(face) }
    }

    /// The highest of its tops that lies under `from`, no more than `depth` down.
    pub(super) fn top_under(&self, level: &Level, from: Vector, depth: i32) -> Option<i32> {
        let to = from + Vector::down(depth);
        let inward = self.may_meet(from, to).then(|| self.inward(level))?;
        let (from, to) = (inward(from), inward(to));
        let top = |&bounds: &Bounds| {
            enters(from, to, bounds).map(|(_, face)| self.contact(level, from, to, bounds, face).point.y)
        };
        self.boxes(level).iter().filter_map(top).min()
    }

    pub(super) fn holds(&self, level: &Level, point: Vector) -> bool {
        self.may_meet(point, point) && {
            let local = self.inward(level)(point);
            self.boxes(level).iter().any(|bounds| bounds.holds(local))
        }
    }

    /// Whether a box of this lies on top of one of `other` (0x8006c7a0).
    pub(super) fn lies_on(&self, level: &Level, other: &Self) -> bool {
        let inward = other.inward(level);
        self.boxes(level).iter().any(|own| {
            let (middle, half) = (inward(self.to_world(level, own.middle())), own.half());
            let across = half.x.max(half.z);
            let margin = Vector::new(across, half.y * 3 / 2, across);
            other.boxes(level).iter().find(|under| under.grown(margin).holds(middle)).is_some_and(|under| {
                let gap = under.min.y.wrapping_sub(middle.y).wrapping_sub(half.y);
                middle.y.wrapping_sub(half.y) <= under.min.y
                    && gap.saturating_abs() < half.y.min(under.half().y)
            })
        })
    }
}
