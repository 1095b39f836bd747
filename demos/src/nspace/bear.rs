//! The player: his skeleton, his parts and his animations.

use std::f32::consts::PI;

use greenroom_nspace::format::fixed::{Bounds, Quaternion, Vector};
use greenroom_nspace::format::{
    AnimationFrame, AnimationId, Database, Joint, Key, ModelId, Skeleton, SkeletonId, StateId, StateTable,
};

use super::shapes::{Solid, v};

pub const SKELETON: SkeletonId = SkeletonId(1);
const FUR: &[u32] = &[0xc88848];
const PALE: &[u32] = &[0xf8dcb0];
const DARK: &[u32] = &[0x281810];
const DUNGAREES: &[u32] = &[0x3878d8];

/// The channel of each joint. The game carries things between channels 15 and 12.
const CHANNELS: [u8; 9] = [0, 1, 2, 13, 15, 10, 12, 5, 6];
const CHEST: u8 = 1;
const ARMS: [u8; 2] = [13, 10];
const LEGS: [u8; 2] = [5, 6];

/// Vertical blanks and events; then, in degrees forward, the chest, each arm and each leg; then how far he sinks.
type Pose = (i32, u16, i32, [i32; 2], [i32; 2], i32);

const STEP: u16 = AnimationFrame::FOOTSTEP;
const REST: Pose = (6, 0, 0, [0, 0], [0, 0], 0);
const CLIMB: &[Pose] =
    &[(8, 0, 10, [160, 160], [30, 0], 0), (12, 0, 35, [70, 70], [70, 10], 0), (10, 0, 5, [0, 0], [0, 20], 0)];

#[rustfmt::skip]
const ANIMATIONS: &[(StateId, &[Pose])] = &[
    (StateId::STAND, &[(12, 0, 0, [0, 0], [0, 0], 0), (40, 0, 4, [8, 8], [0, 0], 8), (40, 0, 0, [0, 0], [0, 0], 0)]),
    (StateId::WALK[0], &[(8, STEP, 4, [-20, 20], [25, -25], 6), (8, 0, 4, [0, 0], [0, 0], -6)]),
    (StateId::WALK[1], &[(8, STEP, 4, [20, -20], [-25, 25], 6), (8, 0, 4, [0, 0], [0, 0], -6)]),
    (StateId::RUN[0], &[(6, STEP, 12, [-50, 55], [50, -45], 10), (4, 0, 12, [0, 0], [0, 0], -30)]),
    (StateId::RUN[1], &[(6, STEP, 12, [55, -50], [-45, 50], 10), (4, 0, 12, [0, 0], [0, 0], -30)]),
    (StateId::CROUCH, &[(2, 0, 10, [-20, -20], [10, 10], 20), (4, 0, 25, [-50, -50], [30, 30], 60), (2, 0, 0, [60, 60], [0, 0], 0)]),
    (StateId::RISE, &[(8, 0, -5, [150, 150], [-15, 20], 0)]),
    (StateId::MOVING_JUMP, &[(8, 0, 5, [140, 100], [50, -35], 0)]),
    (StateId::FALL, &[(10, 0, 0, [130, 130], [20, -20], 0)]),
    (StateId::LAND, &[(2, 0, 15, [40, 40], [20, 20], 30), (2, 0, 20, [20, 20], [25, 25], 60), (4, 0, 0, [0, 0], [0, 0], 0)]),
    (StateId::PICK_UP, &[(12, AnimationFrame::GRAB, 40, [90, 90], [0, 0], 20), REST]),
    (StateId::PUT_DOWN, &[(8, AnimationFrame::GRAB, 6, [100, 100], [0, 0], 0), (10, 0, 0, [0, 0], [0, 0], 0)]),
    (StateId::CARRY, &[(10, 0, 0, [100, 100], [0, 0], 0)]),
    (StateId::THROW, &[(8, 0, -15, [150, 150], [0, 0], 0), (4, AnimationFrame::RELEASE, 15, [125, 125], [0, 0], 0), (8, 0, 0, [30, 30], [0, 0], 0)]),
    (StateId(9), CLIMB),
];

/// The animation of each state. The arms' two play on the second track, and all six climbs are one.
pub fn states() -> StateTable {
    let row = |(index, (state, _)): (usize, &(StateId, _))| {
        let id = Some(AnimationId(index as u16));
        (*state, if is_for_the_arms(*state) { [None, id, None, None] } else { [id, None, None, None] })
    };
    let mut states: StateTable = ANIMATIONS.iter().enumerate().map(row).collect();
    states.extend((10..=14).map(|climb| (StateId(climb), states[&StateId(9)])).collect::<Vec<_>>());
    states
}

fn is_for_the_arms(state: StateId) -> bool {
    state == StateId::CARRY || state == StateId::THROW
}

/// Swings what hangs from a joint forward.
fn swing(channel: u8, degrees: i32) -> Key {
    let half = degrees as f32 * PI / 360.0;
    Key::Turn {
        channel,
        rotation: Quaternion(
            [-libm::sinf(half), 0.0, 0.0, libm::cosf(half)].map(|part| (part * 2048.0) as i32),
        ),
    }
}

fn frames(state: StateId, poses: &[Pose]) -> Vec<AnimationFrame> {
    let mut sunk = 0;
    let frame = |&(blanks, events, chest, arms, legs, sinks): &Pose| {
        let mut keys = vec![swing(CHEST, -chest), swing(ARMS[0], arms[0]), swing(ARMS[1], arms[1])];
        if !is_for_the_arms(state) {
            keys.extend([
                swing(LEGS[0], legs[0]),
                swing(LEGS[1], legs[1]),
                Key::RootMove(Vector::down(sinks - sunk)),
            ]);
        }
        sunk = sinks;
        AnimationFrame { events, duration: 5 * blanks, keys }
    };
    poses.iter().map(frame).collect()
}

pub fn add(level: &mut Database) {
    let ball = |centre, radii, colours| Solid::default().ball(centre, radii, colours);
    let pair = |solid: Solid, at: Vector, radii, colours| {
        solid.ball(at, radii, colours).ball(Vector { x: -at.x, ..at }, radii, colours)
    };
    let skull = ball(v(0, -150, 10), v(215, 180, 190), FUR).ball(v(0, -105, 170), v(90, 68, 80), PALE).ball(
        v(0, -130, 245),
        v(32, 24, 22),
        DARK,
    );
    let head =
        pair(pair(skull, v(160, -305, 0), v(70, 70, 40), FUR), v(85, -195, 170), Vector::splat(24), DARK)
            .add_to(level);
    let hips = ball(v(0, -10, 0), v(200, 160, 175), DUNGAREES)
        .ball(v(0, 10, -185), Vector::splat(55), PALE)
        .add_to(level);
    let chest = ball(v(0, -130, 0), v(175, 170, 150), &[0xe84838, 0xfff4e0]).add_to(level);
    let arm = ball(v(0, 110, 0), v(62, 150, 62), FUR).add_to(level);
    let paw = ball(Vector::ZERO, Vector::splat(60), PALE).add_to(level);
    let leg =
        ball(v(0, 80, 0), v(85, 130, 85), DUNGAREES).ball(v(0, 190, 35), v(85, 52, 120), FUR).add_to(level);

    let joint = |parent: Option<usize>, offset, model: ModelId| Joint { parent, offset, model };
    let joints = vec![
        joint(None, v(0, -300, 0), hips),
        joint(Some(0), v(0, -40, 0), chest),
        joint(Some(1), v(0, -240, 0), head),
        joint(Some(1), v(205, -220, 0), arm),
        joint(Some(3), v(0, 250, 0), paw),
        joint(Some(1), v(-205, -220, 0), arm),
        joint(Some(5), v(0, 250, 0), paw),
        joint(Some(0), v(105, 60, 0), leg),
        joint(Some(0), v(-105, 60, 0), leg),
    ];
    let channels = std::array::from_fn(|channel| {
        CHANNELS.iter().position(|&own| usize::from(own) == channel).map(|joint| joint as u8)
    });
    let body = Bounds { min: v(-250, -620, -250), max: v(250, 300, 250) };
    level.skeletons.0.insert(SKELETON, Skeleton { body, channels, joints });
    level
        .animations
        .0
        .extend((0..).map(AnimationId).zip(ANIMATIONS.iter().map(|(state, poses)| frames(*state, poses))));
}
