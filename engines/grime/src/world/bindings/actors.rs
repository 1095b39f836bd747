//! Making, placing, moving and attaching actors.

use greenroom_gfx::Vec3;

use super::{Answer, Function, Request, give, handle, set};
use crate::script::Value;
use crate::world::actor::{Actor, Attachment};
use crate::world::floor::Floor;
use crate::world::pose::Gaze;
use crate::world::rotation::{Angles, degrees_between, yaw_of};
use crate::world::scene::set_file;
use crate::world::{ActorId, Id};

/// Scripts give walking rates in metres, and sets are in feet.
const FEET_A_METRE: f32 = 3.28;
const NO_LIGHTING: i32 = 3;

pub const FUNCTIONS: &[Function] = &[
    ("LoadActor", |c| {
        let name = c.string(0).map_or("<unnamed>".into(), |name| name.chars().take(256).collect());
        give(c.host.world.actors.add(Actor { name, ..Actor::default() }).map(handle))
    }),
    ("UnloadActor", |c| {
        c.host.world.unload(c.id(0)?, c.host.assets);
        None
    }),
    ("SetSelectedActor", |c| set(c.id(0), &mut c.host.world.selected)),
    ("GetCameraActor", |c| give(c.host.world.selected.map(handle))),
    ("PutActorInSet", |c| {
        c.actor()?.set = c.string(1).filter(|name| !name.is_empty()).as_deref().map(set_file);
        give(c.flag(1))
    }),
    ("PutActorInOverworld", |c| set(true, &mut c.actor()?.in_overworld)),
    ("RemoveActorFromOverworld", |c| set(false, &mut c.actor()?.in_overworld)),
    ("ClearOverworld", |c| {
        c.host.world.actors.items.values_mut().for_each(|actor| actor.in_overworld = false);
        None
    }),
    ("PutActorAt", |c| {
        let (position, actor) = (c.point(1)?, c.actor()?);
        actor.movement.stop_walking();
        set(position, &mut actor.position)
    }),
    ("GetActorPos", |c| give(c.actor()?.position)),
    ("GetActorWorldPos", |c| give(c.target(0)?)),
    ("GetActorRot", |c| give(c.actor()?.angles.to_array())),
    ("SetActorRot", |c| {
        let (angles, gradual, actor) = (c.point(1)?.to_array().into(), c.flag(4), c.actor()?);
        if gradual {
            actor.start_turn(angles)
        } else {
            actor.face(angles)
        }
        None
    }),
    ("SetActorPitch", |c| set(c.finite(1)?, &mut c.actor()?.angles.pitch)),
    ("SetActorRoll", |c| set(c.finite(1)?, &mut c.actor()?.angles.roll)),
    ("AttachActor", attach),
    ("DetachActor", |c| c.host.world.detach(c.id(0)?, c.host.assets).and(None)),
    ("SetActorVisibility", |c| set(c.flag(1), &mut c.actor()?.visible)),
    ("SetActorScale", |c| set(c.finite(1).unwrap_or(1.0), &mut c.actor()?.scale)),
    ("SetActorTimeScale", |c| set(c.finite(1).unwrap_or(1.0).max(0.0), &mut c.actor()?.time_scale)),
    ("GetActorTimeScale", |c| give(c.actor()?.time_scale)),
    ("SetActorLighting", |c| set(c.integer(1)? != NO_LIGHTING, &mut c.actor()?.lit)),
    ("SetActorGlobalAlpha", |c| {
        let value = c.finite(1)?;
        c.actor()?.alpha.set(value);
        None
    }),
    ("SetActorLocalAlpha", |c| {
        let (corner, value) = (c.number(1)? as u8, c.finite(2)?);
        c.actor()?.corner_alphas.entry(corner).or_default().set(value);
        None
    }),
    ("SetActorSortOrder", |c| {
        c.actor()?.sort_order = c.integer(1)?;
        set(false, &mut c.actor()?.takes_parent_order)
    }),
    ("GetActorSortOrder", |c| give(c.host.world.sort_order(c.id(0)?, c.host.assets))),
    ("ActorActivateShadow", |c| {
        set((c.integer(1) == Some(1)).then(|| c.string(2).unwrap_or_default()), &mut c.actor()?.shadow)
    }),
    ("SetActorWalkRate", |c| set(c.finite(1)? * FEET_A_METRE, &mut c.actor()?.movement.walk_rate)),
    ("GetActorWalkRate", |c| give(c.actor()?.movement.walk_rate / FEET_A_METRE)),
    // The voodoo lady's chair has a rate of 1, and turns at the usual one.
    ("SetActorTurnRate", |c| {
        set(
            c.finite(1).map(|rate| if rate == 1.0 { 100.0 } else { rate })?,
            &mut c.actor()?.movement.turn_rate,
        )
    }),
    ("SetActorFollowBoxes", |c| {
        let (follows, movement) = (c.flag(1), &mut c.actor()?.movement);
        movement.has_followed_boxes |= follows;
        set(follows, &mut movement.follows_boxes)
    }),
    ("WalkActorTo", |c| {
        let (goal, floor) = (c.target(1)?, floor(c)?);
        c.lua.charge(floor.path_cost());
        c.actor()?.walk_to(goal, &floor);
        None
    }),
    // It passes to one side of the other actor, where the floor has room.
    ("WalkActorToAvoiding", |c| {
        let (goal, obstacle, floor) = (c.target(2)?, c.target(1)?, floor(c)?);
        let radius = |id| Some(c.host.world.actors.get(id)?.girth(c.host.assets));
        let clearance = radius(c.id(0)?)? + radius(c.id(1)?)?;
        c.lua.charge(3 * floor.path_cost());
        c.actor()?.walk_around(obstacle, clearance, goal, &floor);
        None
    }),
    ("WalkActorForward", |c| {
        let direction = c.actor()?.forward();
        walk_along(c, direction)
    }),
    // Across and away, as the camera sees them.
    ("WalkActorVector", |c| {
        let camera = c.host.world.sets.camera(c.host.assets).rotation.rotate(Vec3::Z);
        let facing = Angles {
            yaw: yaw_of(camera) + yaw_of(Vec3::new(c.finite(1)?, 0.0, c.finite(3)?)),
            ..Angles::default()
        };
        c.actor()?.start_turn(facing);
        walk_along(c, facing.to_quat().rotate(Vec3::Z))
    }),
    ("ActorStopMoving", |c| {
        c.actor()?.movement.stop();
        None
    }),
    ("IsActorMoving", |c| give(c.actor()?.movement.is_walking())),
    ("IsActorTurning", |c| give(c.actor()?.movement.is_turning())),
    ("IsActorResting", |c| {
        give(c.actor().map(|actor| !actor.movement.is_walking() && !actor.movement.is_turning())?)
    }),
    // 1 is to the left.
    ("TurnActor", |c| {
        let (direction, seconds, actor) = (c.finite(1)?.trunc(), c.host.world.frame_seconds(), c.actor()?);
        actor.movement.stop_walking();
        actor.turn(-direction, seconds);
        None
    }),
    ("TurnActorTo", |c| {
        let (yaw, seconds) = (yaw_to_target(c)?, c.host.world.frame_seconds());
        give(c.actor()?.turn_towards(yaw, seconds))
    }),
    ("PointActorAt", |c| {
        let (yaw, actor) = (yaw_to_target(c)?, c.actor()?);
        actor.face(Angles { yaw, ..actor.angles });
        None
    }),
    ("GetActorYawToPoint", |c| give(yaw_to_target(c)?)),
    ("GetAngleBetweenActors", |c| give(angle_to(c, c.id(0)?, c.id(1)?))),
    // An actor that has never kept to the floor has none, which the scripts' shadows rely on.
    ("GetActorPuckVector", |c| {
        let (adds_position, actor) = (c.flag(1), c.actor()?);
        let start = if adds_position { actor.position } else { Vec3::ZERO };
        give(actor.movement.has_followed_boxes.then(|| start + actor.forward()))
    }),
    ("GetVisibleThings", |c| {
        let (viewer, world): (ActorId, _) = (c.id(0).or(c.host.world.selected)?, &*c.host.world);
        let seen = world.actors.iter().filter(|&(id, actor)| {
            world.is_present(actor) && (id == viewer || angle_to(c, viewer, id) < 90.0)
        });
        let pairs: Vec<_> = seen.map(|(id, _)| (Value::User(ActorId::TAG, id.0), true.into())).collect();
        c.lua.charge(30 * world.actors.items.len());
        give(c.lua.heap.new_table(pairs))
    }),
    ("SetActorHead", |c| {
        let (joint, offset, head) = (c.string(1)?, c.point(2).unwrap_or_default(), &mut c.actor()?.head);
        (head.joint, head.offset) = (Some(joint), offset);
        None
    }),
    ("SetActorHeadLimits", |c| {
        let (limits, head) = (c.point(1)?, &mut c.actor()?.head);
        (head.most_yaw, head.most_up, head.most_down) = (limits.x / 2.0, limits.y, limits.z);
        None
    }),
    ("SetActorLookRate", |c| set(c.finite(1)?, &mut c.actor()?.head.rate)),
    ("GetActorLookRate", |c| give(c.actor()?.head.rate)),
    ("ActorLookAt", |c| {
        let target = c.id(1).map(Gaze::Actor).or(c.point(1).map(Gaze::Point));
        let rate = c.finite(if c.number(1).is_some() { 4 } else { 2 }).filter(|&rate| rate > 0.0);
        let head = &mut c.actor()?.head;
        (head.target, head.rate) = (target, rate.unwrap_or(head.rate));
        None
    }),
];

fn attach(c: &mut Request) -> Answer {
    let (child, parent, joint) = (c.id(0)?, c.id(1)?, c.string(2).filter(|joint| !joint.is_empty()));
    let (holder, held) = (c.host.world.actors.get(parent)?, c.host.world.actors.get(child)?.name.clone());
    if let Some(name) = joint
        .as_ref()
        .filter(|name| holder.is_shown(c.host.assets) && holder.joint(name, c.host.assets).is_none())
    {
        c.warn(format!("{} has no joint {name}", holder.name));
    }
    if c.host.world.attach(child, Attachment { parent, joint }, c.host.assets).is_none() {
        c.warn(format!("{held} cannot hang from itself"));
    }
    None
}

/// What the first argument walks on.
fn floor(c: &Request) -> Option<Floor> {
    let (world, actor) = (&*c.host.world, c.host.world.actors.get(c.id(0)?)?);
    Some(
        world
            .sets
            .scene(c.host.assets)
            .filter(|_| world.is_present(actor))
            .map(|scene| scene.floor())
            .unwrap_or_default(),
    )
}

fn walk_along(c: &mut Request, direction: Vec3) -> Answer {
    let (seconds, floor) = (c.host.world.frame_seconds(), floor(c)?);
    c.actor()?.walk_along(direction, seconds, &floor);
    None
}

/// The target is in the world, and the yaw is relative to what the actor hangs from.
fn yaw_to_target(c: &Request) -> Option<f32> {
    let (point, actor) = (c.target(1)?, c.host.world.actors.get(c.id(0)?)?);
    let anchor = actor.attachment.as_ref().map(|attachment| c.host.world.anchor(attachment, c.host.assets));
    Some(actor.yaw_to(anchor.map_or(point, |anchor| anchor.inverse().matrix().point(point))))
}

/// From straight ahead, on the level.
fn angle_to(c: &Request, viewer: ActorId, other: ActorId) -> f32 {
    let [viewer, other] = [viewer, other].map(|id| c.host.world.placement(id, c.host.assets));
    degrees_between(
        Vec3 { y: 0.0, ..viewer.rotation.rotate(Vec3::Z) },
        Vec3 { y: 0.0, ..other.position - viewer.position },
    )
}
