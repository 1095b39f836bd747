//! A rigid body.

use std::sync::OnceLock;

use greenroom_gfx::{Affine3, Bounds, Quat, Turn, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{MassProperties, SharedShape};
use serde::{Deserialize, Serialize};

use crate::solid::tame;
use crate::{Part, Shapes};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BodyId(pub u32);

/// Frees a body that a script moves into another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Corrector {
    pub is_enabled: bool,
    pub max_tries: u32,
    pub max_distance: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub id: BodyId,
    pub name: String,
    /// Of its model's origin.
    pub position: Vec3,
    pub turn: Quat,
    pub velocity: Vec3,
    /// In radians a second.
    pub spin: Vec3,
    /// These two act in the first part of the next step.
    pub force: Vec3,
    pub torque: Vec3,
    pub mass: f32,
    pub restitution: f32,
    pub friction: f32,
    pub is_pinned: bool,
    /// One that is not stays as it is until an active one comes near.
    pub is_active: bool,
    /// It collides with nothing.
    pub is_ghost: bool,
    /// In the body.
    pub centre_of_mass: Vec3,
    pub corrector: Corrector,
    /// For each unit of mass, about the axes that `inertia_frame` gives.
    pub(crate) inertia: Vec3,
    pub(crate) inertia_frame: Quat,
    pub(crate) bounds: Bounds,
    /// Whether a convex mesh of it is taken as filled. A fixed one may be a room.
    is_solid: bool,
    /// A place that it has stayed near, and for how many seconds.
    pub(crate) rest: (Vec3, Quat, f32),
    #[serde(skip)]
    solids: OnceLock<Vec<(Pose, SharedShape)>>,
}

impl Body {
    /// It is pinned if it has no mass.
    pub(crate) fn new(id: BodyId, name: &str, mass: f32, parts: &[Part]) -> Self {
        let bounds = Bounds::of(parts.iter().map(Part::bounds).flat_map(|it| [it.min, it.max]));
        let solids = parts.iter().filter(|_| mass > 0.0).filter_map(|part| part.filled().solid());
        let whole: MassProperties =
            solids.map(|(pose, solid)| solid.mass_properties(1.0).transform_by(&pose)).sum();
        let (inertia, least) = (
            tame(whole.principal_inertia()) / whole.mass(),
            bounds.min.distance(bounds.max).max(1e-3) / 20.0,
        );
        let has_volume = inertia.is_finite() && whole.mass() > 0.0;
        Self {
            id,
            name: name.into(),
            position: Vec3::ZERO,
            turn: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            mass,
            restitution: 0.3,
            friction: 0.5,
            is_pinned: mass <= 0.0,
            is_active: mass > 0.0,
            is_ghost: false,
            centre_of_mass: if has_volume { tame(whole.local_com) } else { bounds.centre() },
            corrector: Corrector { is_enabled: false, max_tries: 10, max_distance: 100.0 },
            inertia: if has_volume {
                inertia.max(Vec3::splat(least * least / 4.0))
            } else {
                Vec3::splat(30.0 * least * least)
            },
            inertia_frame: whole.principal_inertia_local_frame.normalize_or_identity(),
            is_solid: mass > 0.0,
            bounds,
            rest: (Vec3::ZERO, Quat::IDENTITY, 0.0),
            solids: OnceLock::new(),
        }
    }

    pub(crate) fn solids(&self, shapes: &mut dyn Shapes) -> &[(Pose, SharedShape)] {
        let solid = |part: &Part| {
            if self.is_solid && part.is_convex_mesh() { part.filled().solid() } else { part.solid() }
        };
        self.solids.get_or_init(|| shapes.parts(self.id).iter().filter_map(solid).collect())
    }

    pub fn can_move(&self) -> bool {
        !self.is_pinned && self.mass > 1e-9 && self.mass.is_finite()
    }

    pub fn place(&self) -> Affine3 {
        Affine3::from_rotation_translation(self.turn, self.position)
    }

    pub(crate) fn reach(&self, margin: f32) -> Bounds {
        let Bounds { min, max } = self.bounds.transformed(&self.place());
        Bounds { min: min - Vec3::splat(margin), max: max + Vec3::splat(margin) }
    }

    pub(crate) fn radius(&self) -> f32 {
        self.bounds.min.distance(self.bounds.max) / 2.0
    }

    pub fn wake(&mut self) {
        (self.is_active, self.rest.2) = (self.can_move(), 0.0);
    }

    fn about_own_axes(&self, vector: Vec3, factors: Vec3) -> Vec3 {
        let frame = self.turn * self.inertia_frame;
        frame.mul_vec3(frame.inverse().mul_vec3(vector) * factors)
    }

    /// In the world's units.
    pub fn angular_momentum(&self) -> Vec3 {
        self.about_own_axes(self.spin, self.inertia * self.mass)
    }

    pub fn push(&mut self, impulse: Vec3) {
        if self.can_move() {
            self.velocity += impulse / self.mass;
            self.wake();
        }
    }

    /// In the world's units.
    pub fn twist(&mut self, impulse: Vec3) {
        if self.can_move() {
            self.spin +=
                self.about_own_axes(impulse, self.inertia.to_array().map(|it| 1.0 / (it * self.mass)).into());
            self.wake();
        }
    }

    /// From the centre of mass to a point of the body, in the world.
    pub fn lever(&self, point: Vec3) -> Vec3 {
        self.turn.mul_vec3(point - self.centre_of_mass)
    }
}
