//! Springs and dashpots.

use greenroom_gfx::{Quat, Turn, Vec3};
use rapier3d::prelude::{RigidBody, RigidBodyHandle, RigidBodySet};
use serde::{Deserialize, Serialize};

use crate::BodyId;
use crate::solid::tame;

/// What the Xtra multiplies the strength and the damping of each kind of dashpot by.
const LINEAR_GAIN: f32 = 151.0;
const ANGULAR_GAIN: f32 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinkId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
    Spring,
    /// Draws two points together.
    LinearDashpot,
    /// Keeps one body turned to the other.
    AngularDashpot,
    /// Holds two points together. Only files have these.
    Pivot,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub id: LinkId,
    pub name: String,
    pub kind: LinkKind,
    /// `None` stands for the world.
    pub bodies: [Option<BodyId>; 2],
    /// In each body.
    pub points: [Vec3; 2],
    /// Of the first body, from the second.
    pub turn: Quat,
    /// A spring's elasticity.
    pub strength: f32,
    pub damping: f32,
    pub rest_length: f32,
    pub acts_on_compression: bool,
    pub acts_on_extension: bool,
}

/// The impulse of a damped spring over `time`, taken at its end so that no stiffness can make it overshoot.
/// `softness` is the speed that a unit of impulse gives.
fn pull(stretch: f32, speed: f32, [strength, damping]: [f32; 2], softness: f32, time: f32) -> f32 {
    let resistance = damping + strength * time;
    -time * (strength * stretch + resistance * speed) / (1.0 + time * resistance * softness)
}

fn turn_softness(body: &RigidBody, axis: Vec3) -> f32 {
    let inertia = body.mass_properties().effective_world_inv_inertia;
    if body.is_dynamic() { tame(inertia.mul_vec(tame(axis))).dot(axis) } else { 0.0 }
}

impl Link {
    pub(crate) fn act(
        &self,
        handles: [Option<RigidBodyHandle>; 2],
        bodies: &mut RigidBodySet,
        time: f32,
        scale: f32,
    ) {
        match self.kind {
            // Rapier has it as a joint.
            LinkKind::Pivot => {}
            LinkKind::AngularDashpot => self.twist(handles, bodies, time, scale),
            LinkKind::Spring => self.tug(handles, bodies, time, None),
            LinkKind::LinearDashpot => [Vec3::X, Vec3::Y, Vec3::Z]
                .into_iter()
                .for_each(|axis| self.tug(handles, bodies, time, Some(axis))),
        }
    }

    /// Along `axis`, or else along the spring.
    fn tug(
        &self,
        handles: [Option<RigidBodyHandle>; 2],
        bodies: &mut RigidBodySet,
        time: f32,
        axis: Option<Vec3>,
    ) {
        let ends = handles.map(|handle| bodies.get(handle?));
        let points = [0, 1].map(|end| {
            ends[end]
                .map_or(self.points[end], |it| tame(it.position().transform_point(tame(self.points[end]))))
        });
        let speeds = [0, 1]
            .map(|end| ends[end].map_or(Vec3::ZERO, |it| tame(it.velocity_at_point(tame(points[end])))));
        let gap = points[0] - points[1];
        let (along, stretch, gain) = match axis {
            Some(axis) => (axis, gap.dot(axis), LINEAR_GAIN),
            None => (gap.normalize_or_zero(), gap.length() - self.rest_length, 1.0),
        };
        if axis.is_none() && !if stretch < 0.0 { self.acts_on_compression } else { self.acts_on_extension } {
            return;
        }
        let softness = |end: usize| {
            let body = ends[end].filter(|body| body.is_dynamic())?;
            Some(
                1.0 / body.mass()
                    + turn_softness(body, (points[end] - tame(body.center_of_mass())).cross(along)),
            )
        };
        let (softness, gains) =
            ((0..2).filter_map(softness).sum(), [self.strength, self.damping].map(|it| it.max(0.0) * gain));
        let impulse = along * pull(stretch, (speeds[0] - speeds[1]).dot(along), gains, softness, time);
        for (end, impulse) in [impulse, -impulse].into_iter().enumerate() {
            if let Some(body) = handles[end].and_then(|handle| bodies.get_mut(handle)) {
                body.apply_impulse_at_point(tame(impulse), tame(points[end]), true);
            }
        }
    }

    fn twist(&self, handles: [Option<RigidBodyHandle>; 2], bodies: &mut RigidBodySet, time: f32, scale: f32) {
        let gains = [self.strength, self.damping].map(|it| it.max(0.0) * ANGULAR_GAIN / (scale * scale));
        for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
            let ends = handles.map(|handle| bodies.get(handle?));
            let [own, other] =
                ends.map(|end| end.map_or(Quat::IDENTITY, |body| body.rotation().normalize_or_identity()));
            let [spin, other_spin] = ends.map(|end| end.map_or(Vec3::ZERO, |body| tame(body.angvel())));
            let Quat { x, y, z, w } = own * (other * self.turn).inverse();
            let angles = Vec3::new(x, y, z) * if w < 0.0 { -2.0 } else { 2.0 };
            let softness = ends.iter().flatten().map(|body| turn_softness(body, axis)).sum();
            let impulse = axis * pull(angles.dot(axis), (spin - other_spin).dot(axis), gains, softness, time);
            for (handle, impulse) in handles.into_iter().zip([impulse, -impulse]) {
                handle
                    .and_then(|it| bodies.get_mut(it))
                    .into_iter()
                    .for_each(|it| it.apply_torque_impulse(tame(impulse), true));
            }
        }
    }
}
