//! One step: the bodies that matter go to Rapier, and come back moved.

use std::collections::BTreeMap;

use greenroom_core::limits;
use greenroom_gfx::{Turn, Vec3};
use rapier3d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, MassProperties, PairFilterContext, PhysicsHooks,
    PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle, SolverFlags, SphericalJointBuilder,
};

use crate::solid::{FARTHEST, pose, tame};
use crate::{Body, BodyId, LinkKind, Shapes, Simulation};

/// As a share of the tolerance, which for On the Run is 0.35: its car rides over triggers at 0.21, and its shadow at 0.25.
const RESTING_GAP: f32 = 0.9;

#[derive(Clone, Copy, Debug)]
pub struct Collision {
    pub bodies: [BodyId; 2],
    pub point: Vec3,
    /// From the second body towards the first.
    pub normal: Vec3,
    /// At which they were closing, in metres a second.
    pub speed: f32,
}

impl Collision {
    pub fn reversed(self) -> Self {
        Self { bodies: [self.bodies[1], self.bodies[0]], normal: -self.normal, ..self }
    }
}

/// A collider's user data are its body's place in the simulation.
struct Filter<'a>(&'a Simulation);

impl PhysicsHooks for Filter<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [one, other] =
            [pair.collider1, pair.collider2].map(|it| &self.0.bodies[pair.colliders[it].user_data as usize]);
        self.0.collide(one, other).then(SolverFlags::default)
    }
}

fn within(number: f32, most: f32) -> f32 {
    number.max(0.0).min(most)
}

impl Simulation {
    /// The places of the active bodies, and of all that they may disturb or meet in this time.
    fn involved(&self, time: f32) -> Vec<usize> {
        let is_moving = |place: &usize| self.bodies[*place].is_active && self.bodies[*place].can_move();
        let (mut found, mut others): (Vec<_>, Vec<_>) = (0..self.bodies.len()).partition(is_moving);
        let speed = |body: &Body| {
            (body.velocity + body.force * (time / body.mass)).length() + body.spin.length() * body.radius()
        };
        let fastest = found.iter().map(|&place| speed(&self.bodies[place])).fold(0.0, f32::max);
        let margin = (fastest + self.gravity.length() * time) * time + 2.0 * self.tolerance;
        let reaches: Vec<_> = self
            .bodies
            .iter()
            .take(if found.is_empty() { 0 } else { usize::MAX })
            .map(|it| it.reach(0.0))
            .collect();
        let mut next = 0;
        while let Some(body) = found.get(next).map(|&place| &self.bodies[place]) {
            next += 1;
            if body.can_move() {
                let links = self.links.iter().filter(|link| link.bodies.contains(&Some(body.id)));
                let (reach, linked): (_, Vec<_>) =
                    (body.reach(margin), links.flat_map(|link| link.bodies).flatten().collect());
                found.extend(others.extract_if(.., |&mut it| {
                    reaches[it].meets(&reach) || linked.contains(&self.bodies[it].id)
                }));
            }
        }
        found.sort_unstable();
        found
    }

    fn rigid(&self, body: &Body, time: f32) -> RigidBody {
        let place = pose(body.position, body.turn);
        if !body.can_move() {
            return RigidBodyBuilder::fixed().pose(place).build();
        }
        let (inertia, size) =
            (body.inertia.max(Vec3::splat(1e-9)) * body.mass, body.bounds.max - body.bounds.min);
        let turning = (inertia.x + inertia.y + inertia.z) / 3.0 * self.scale * self.scale;
        let mass = MassProperties::with_principal_inertia_frame(
            tame(body.centre_of_mass),
            body.mass,
            inertia.to_array().into(),
            body.inertia_frame.normalize_or_identity(),
        );
        RigidBodyBuilder::dynamic()
            .pose(place)
            .linvel(tame(body.velocity))
            .angvel(tame(body.spin))
            .additional_mass_properties(mass)
            .linear_damping(within(self.drag[0] / body.mass, FARTHEST))
            .angular_damping(within(self.drag[1] / turning, FARTHEST))
            .ccd_enabled(body.velocity.length() * time > size.x.min(size.y).min(size.z) / 2.0)
            .can_sleep(false)
            .build()
    }

    fn stage(
        &self,
        involved: &[usize],
        time: f32,
        substeps: u32,
        shapes: &mut dyn Shapes,
    ) -> (PhysicsWorld, Vec<RigidBodyHandle>) {
        let (mut world, tolerance) = (PhysicsWorld::new(), within(self.tolerance, 1e5).max(1e-6));
        world.gravity = tame(self.gravity);
        let laws = &mut world.integration_parameters;
        // Havok's usual tolerance is a tenth of its unit.
        (laws.dt, laws.length_unit, laws.normalized_prediction_distance) = (time, 10.0 * tolerance, 0.1);
        laws.normalized_max_linear_velocity = FARTHEST / laws.length_unit;
        laws.num_solver_iterations = 16u32.div_ceil(substeps).clamp(2, 8) as usize;
        let mut handles = Vec::new();
        for (place, body) in involved.iter().map(|&place| (place, &self.bodies[place])) {
            let handle = world.bodies.insert(self.rigid(body, time));
            for (at, solid) in body.solids(shapes) {
                let collider = ColliderBuilder::new(solid.clone())
                    .position(*at)
                    .density(0.0)
                    .friction(within(body.friction, 100.0))
                    .restitution(within(body.restitution, 100.0))
                    .friction_combine_rule(CoefficientCombineRule::Multiply)
                    .restitution_combine_rule(CoefficientCombineRule::Multiply)
                    // In Havok things come to rest a little apart, and games cast rays through that gap.
                    .contact_skin(if body.can_move() { 0.0 } else { tolerance * RESTING_GAP })
                    .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
                    .user_data(place as u128);
                world.colliders.insert_with_parent(collider, handle, &mut world.bodies);
            }
            world.bodies[handle].recompute_mass_properties_from_colliders(&world.colliders);
            handles.push(handle);
        }
        (world, handles)
    }

    /// Gives the hardest collision of each pair of bodies that touched, and how many bodies took part.
    pub fn step(&mut self, time: f32, substeps: u32, shapes: &mut dyn Shapes) -> (Vec<Collision>, usize) {
        let (time, substeps) = (within(time, 10.0), substeps.clamp(1, limits::PHYSICS_SUBSTEPS));
        let (involved, part) = (self.involved(time), time / substeps as f32);
        self.time += f64::from(time);
        if involved.is_empty() || part < 1e-7 {
            return (Vec::new(), 0);
        }
        for body in
            self.bodies.iter_mut().filter(|body| body.force != Vec3::ZERO || body.torque != Vec3::ZERO)
        {
            let (force, torque) = (std::mem::take(&mut body.force), std::mem::take(&mut body.torque));
            body.push(force * part);
            body.twist(torque * part);
        }
        let ((mut world, handles), mut collisions) =
            (self.stage(&involved, part, substeps, shapes), BTreeMap::new());
        let handle_of = |id: Option<BodyId>| Some(handles[involved.binary_search(&self.place(id?)?).ok()?]);
        for pivot in self.links.iter().filter(|link| link.kind == LinkKind::Pivot) {
            let mut end = |id: Option<BodyId>| match id {
                Some(_) => handle_of(id),
                None => Some(world.bodies.insert(RigidBodyBuilder::fixed())),
            };
            if let Some((one, other)) = end(pivot.bodies[0]).zip(end(pivot.bodies[1])) {
                let [own, others] = pivot.points.map(tame);
                let joint = SphericalJointBuilder::new()
                    .local_anchor1(own)
                    .local_anchor2(others)
                    .contacts_enabled(false);
                world.impulse_joints.insert(one, other, joint, true);
            }
        }
        for _ in 0..substeps {
            for link in self
                .links
                .iter()
                .filter(|link| link.bodies.iter().all(|&id| id.is_none() || handle_of(id).is_some()))
            {
                link.act(link.bodies.map(handle_of), &mut world.bodies, part, self.scale);
            }
            let motion = |body: &RigidBody| [body.linvel(), body.angvel(), body.center_of_mass()].map(tame);
            let before: Vec<_> = handles.iter().map(|&handle| motion(&world.bodies[handle])).collect();
            world.step_with_events(&Filter(self), &());
            for pair in world.contact_pairs().filter(|pair| pair.total_impulse_magnitude() > 0.0) {
                let Some((manifold, contact)) = pair.find_deepest_contact() else { continue };
                let places =
                    [pair.collider1, pair.collider2].map(|it| world.colliders[it].user_data as usize);
                let point =
                    tame(world.colliders[pair.collider1].position().transform_point(contact.local_p1));
                let [own, other] = places.map(|place| {
                    let [velocity, spin, centre] = before[involved.partition_point(|&it| it < place)];
                    velocity + spin.cross(point - centre)
                });
                let (bodies, normal) =
                    (places.map(|place| self.bodies[place].id), -tame(manifold.data.normal));
                let new = Collision {
                    bodies,
                    point,
                    normal,
                    speed: (other - own).dot(normal).max(0.0) * self.scale,
                };
                let new = if bodies[0] < bodies[1] { new } else { new.reversed() };
                let known: &mut Collision = collisions.entry(new.bodies).or_insert(new);
                *known = if new.speed > known.speed { new } else { *known };
            }
        }
        for (&place, moved) in involved.iter().zip(handles.iter().map(|&handle| &world.bodies[handle])) {
            if let Some(body) = self.bodies.get_mut(place).filter(|body| body.can_move()) {
                (body.position, body.turn) =
                    (tame(moved.translation()), moved.rotation().normalize_or_identity());
                (body.velocity, body.spin) = (tame(moved.linvel()), tame(moved.angvel()));
                body.note_rest(time, self.tolerance / 4.0, 1.0 / self.deactivation[0]);
            }
        }
        (collisions.into_values().collect(), involved.len())
    }
}

impl Body {
    /// One that has stayed within `slack` of a place for `patience` seconds stops.
    fn note_rest(&mut self, time: f32, slack: f32, patience: f32) {
        let (position, turn, rested) = self.rest;
        let change = self.turn * turn.inverse();
        if self.position.distance(position)
            + Vec3::new(change.x, change.y, change.z).length() * 2.0 * self.radius()
            > slack
        {
            (self.rest, self.is_active) = ((self.position, self.turn, 0.0), true);
        } else if self.is_active && rested >= patience {
            (self.is_active, self.velocity, self.spin) = (false, Vec3::ZERO, Vec3::ZERO);
        } else {
            self.rest.2 += time;
        }
    }
}
