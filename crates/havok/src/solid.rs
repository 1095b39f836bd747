//! The shapes of bodies, and Rapier's forms of them.

use std::sync::Arc;

use greenroom_gfx::{Affine3, Bounds, Quat, Turn, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::shape::TriMeshFlags;
use rapier3d::prelude::SharedShape;

use crate::BodyId;

/// Nothing is further away, or faster. Rapier's arithmetic holds within this.
pub(crate) const FARTHEST: f32 = 1e7;

#[derive(Clone, Debug)]
pub enum Shape {
    Sphere(f32),
    /// By half of each side.
    Box(Vec3),
    /// The least convex shape that holds the points.
    Hull(Arc<[Vec3]>),
    Mesh(Arc<[Vec3]>, Arc<[[u32; 3]]>),
    /// Solid behind the points whose product with the normal, plus the offset, is 0.
    Plane {
        normal: Vec3,
        offset: f32,
    },
}

#[derive(Clone, Debug)]
pub struct Part {
    pub shape: Shape,
    pub position: Vec3,
    pub turn: Quat,
}

/// The host keeps where each body's shape came from, so that saves need not hold meshes.
pub trait Shapes {
    fn parts(&mut self, body: BodyId) -> Vec<Part>;
}

pub(crate) fn tame(vector: Vec3) -> Vec3 {
    if vector.is_finite() {
        vector.min(Vec3::splat(FARTHEST)).max(Vec3::splat(-FARTHEST))
    } else {
        Vec3::ZERO
    }
}

pub(crate) fn pose(position: Vec3, turn: Quat) -> Pose {
    Pose::from_parts(tame(position), turn.normalize_or_identity())
}

fn cuboid(half: Vec3) -> SharedShape {
    let half = tame(half).max(Vec3::splat(1e-4));
    SharedShape::cuboid(half.x, half.y, half.z)
}

impl Part {
    pub fn new(shape: Shape) -> Self {
        Self { shape, position: Vec3::ZERO, turn: Quat::IDENTITY }
    }

    pub fn scaled(&self, by: f32) -> Self {
        let scaled = |points: &[Vec3]| points.iter().map(|&point| point * by).collect();
        let shape = match &self.shape {
            Shape::Sphere(radius) => Shape::Sphere(radius * by),
            Shape::Box(half) => Shape::Box(*half * by),
            Shape::Hull(points) => Shape::Hull(scaled(points)),
            Shape::Mesh(points, faces) => Shape::Mesh(scaled(points), faces.clone()),
            &Shape::Plane { normal, offset } => Shape::Plane { normal, offset: offset * by },
        };
        Self { shape, position: self.position * by, turn: self.turn }
    }

    /// In its body.
    pub(crate) fn bounds(&self) -> Bounds {
        let own = match &self.shape {
            Shape::Sphere(radius) => Bounds::around(Vec3::ZERO, Vec3::splat(*radius)),
            Shape::Box(half) => Bounds::around(Vec3::ZERO, *half),
            Shape::Hull(points) | Shape::Mesh(points, _) => Bounds::of(points.iter().copied().map(tame)),
            Shape::Plane { .. } => Bounds::around(Vec3::ZERO, Vec3::splat(FARTHEST)),
        };
        own.transformed(&Affine3::from_rotation_translation(self.turn, self.position))
    }

    /// A mesh as its hull, since only that has a volume.
    pub(crate) fn filled(&self) -> Self {
        match &self.shape {
            Shape::Mesh(points, _) => Self { shape: Shape::Hull(points.clone()), ..*self },
            _ => self.clone(),
        }
    }

    /// Whether it is a mesh that its hull would equal. Two meshes are only skins, and pass through each other easily.
    pub(crate) fn is_convex_mesh(&self) -> bool {
        const MOST_TESTS: usize = 1 << 20;
        let Shape::Mesh(points, faces) = &self.shape else { return false };
        let Bounds { min, max } = self.bounds();
        let has_all_behind = |face: &[u32; 3]| {
            let [Some(&a), Some(&b), Some(&c)] = face.map(|corner| points.get(corner as usize)) else {
                return false;
            };
            let normal = (b - a).cross(c - a).normalize_or_zero();
            points.iter().all(|&point| (point - a).dot(normal) <= min.distance(max) * 1e-3)
        };
        points.len().saturating_mul(faces.len()) <= MOST_TESTS && faces.iter().all(has_all_behind)
    }

    pub(crate) fn solid(&self) -> Option<(Pose, SharedShape)> {
        let points = |points: &[Vec3]| points.iter().copied().map(tame).collect::<Vec<_>>();
        let (offset, solid) = match &self.shape {
            Shape::Sphere(radius) => (Vec3::ZERO, SharedShape::ball(FARTHEST.min(*radius).max(1e-4))),
            Shape::Box(half) => (Vec3::ZERO, cuboid(*half)),
            &Shape::Plane { normal, offset } => {
                let normal = Some(normal.normalize_or_zero()).filter(|&normal| normal != Vec3::ZERO)?;
                (normal * -offset, SharedShape::halfspace(tame(normal)))
            }
            Shape::Hull(all) => {
                let bounds = Bounds::of(all.iter().copied().map(tame));
                let (half, length) = ((bounds.max - bounds.min) / 2.0, bounds.min.distance(bounds.max));
                let is_near = |a: Vec3, b: Vec3| a.distance(b) <= length * 1e-4;
                // A box is quicker and steadier as a box, and what is flat has no hull.
                let is_box =
                    bounds.corners().iter().all(|&corner| all.iter().any(|&point| is_near(point, corner)));
                let is_flat = half.x.min(half.y).min(half.z) <= length * 1e-4 || all.len() < 4;
                let hull = (!is_box && !is_flat).then(|| SharedShape::convex_hull(&points(all))).flatten();
                hull.map_or_else(|| (bounds.centre(), cuboid(half)), |hull| (Vec3::ZERO, hull))
            }
            Shape::Mesh(all, faces) => {
                let has_area =
                    |face: &&[u32; 3]| match face.map(|corner| all.get(corner as usize).copied().map(tame)) {
                        [Some(a), Some(b), Some(c)] => (b - a).cross(c - a).normalize_or_zero() != Vec3::ZERO,
                        _ => false,
                    };
                let faces: Vec<_> = faces.iter().filter(has_area).copied().collect();
                (
                    Vec3::ZERO,
                    SharedShape::trimesh_with_flags(
                        points(all),
                        faces,
                        TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED,
                    )
                    .ok()?,
                )
            }
        };
        Some((pose(self.position + self.turn.mul_vec3(offset), self.turn), solid))
    }
}
