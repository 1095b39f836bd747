//! What a person can do: `person.cos` and its animations.

use greenroom_gfx::Vec3;
use greenroom_grime::format::animation::{Animation, Channel, Key, Keys};
use greenroom_grime::format::costume::{Chore, Costume, Track, TrackKind};
use greenroom_grime::rotation::Angles;

use super::cast::place;
use crate::Files;

/// An animation track's keys.
const PLAY: f32 = 1.0;
const LOOP: f32 = 3.0;

struct Action {
    name: &'static str,
    seconds: f32,
    repeats: bool,
    priority: u32,
    /// A joint with `.y` or `.z` for yaw or roll in place of pitch, and its degrees at even steps.
    /// A limb swings forward with a negative pitch. `drop` lowers the hips, in hundredths.
    curves: &'static [(&'static str, &'static [i16])],
    /// Lua, and when it runs.
    cues: &'static [(&'static str, f32)],
}

#[rustfmt::skip]
const ACTIONS: [Action; 10] = [
    Action { name: "rest", seconds: 3.0, repeats: true, priority: 0, cues: &[], curves: &[
        ("chest", &[0, 2, 0]), ("shoulder_l.z", &[-4, -7, -4]), ("shoulder_r.z", &[4, 7, 4]),
        ("elbow_l", &[-10, -15, -10]), ("elbow_r", &[-14, -9, -14]),
    ] },
    Action { name: "walk", seconds: 1.0, repeats: true, priority: 1, cues: &[("footfall()", 0.02), ("footfall()", 0.52)], curves: &[
        ("hip_l", &[-30, -4, 24, -12, -30]), ("knee_l", &[6, 8, 18, 62, 6]),
        ("hip_r", &[24, -12, -30, -4, 24]), ("knee_r", &[18, 62, 6, 8, 18]),
        ("shoulder_l", &[26, 0, -28, 0, 26]), ("elbow_l", &[-12, -22, -42, -22, -12]),
        ("shoulder_r", &[-28, 0, 26, 0, -28]), ("elbow_r", &[-42, -22, -12, -22, -42]),
        ("chest.y", &[-7, 0, 7, 0, -7]), ("drop", &[6, 0, 6, 0, 6]),
    ] },
    Action { name: "shuffle", seconds: 0.6, repeats: true, priority: 1, cues: &[], curves: &[
        ("hip_l", &[0, -16, 0, 0, 0]), ("knee_l", &[0, 34, 0, 0, 0]),
        ("hip_r", &[0, 0, 0, -16, 0]), ("knee_r", &[0, 0, 0, 34, 0]),
    ] },
    Action { name: "pole", seconds: 1.6, repeats: true, priority: 2, cues: &[("stroke_begun = TRUE", 0.3), ("splash()", 0.45)], curves: &[
        ("chest", &[0, 2, 16, 22, 0]), ("shoulder_r", &[-40, -55, -38, -8, -40]), ("elbow_r", &[-55, -45, -40, -60, -55]),
        ("wrist_r", &[98, 94, 80, 78, 98]), ("shoulder_l", &[-50, -70, -60, -40, -50]), ("elbow_l.z", &[75, 70, 70, 80, 75]),
        ("hip_l", &[-14, -14, -24, -26, -14]), ("knee_l", &[12, 12, 26, 28, 12]), ("hip_r", &[10, 10, 12, 12, 10]),
    ] },
    Action { name: "stoop", seconds: 1.0, repeats: false, priority: 3, cues: &[("drop_pole()", 0.5)], curves: &[
        ("chest", &[0, 52, 0]), ("drop", &[0, 26, 0]), ("shoulder_r", &[-40, -56, 0]), ("wrist_r", &[60, 104, 0]),
        ("hip_l", &[0, -50, 0]), ("knee_l", &[0, 92, 0]), ("hip_r", &[0, -44, 0]), ("knee_r", &[0, 92, 0]),
    ] },
    Action { name: "point", seconds: 2.0, repeats: false, priority: 2, cues: &[], curves: &[
        ("shoulder_r", &[0, -48, -36, -52, -40, 0]), ("elbow_r", &[-10, -70, -50, -76, -56, -10]),
    ] },
    Action { name: "eat_twist", seconds: 2.4, repeats: false, priority: 2, curves: &[
        ("chest", &[0, 22, 6, 0, 0, 0, 0]), ("shoulder_l", &[0, -68, -40, -52, -58, -52, -30]),
        ("elbow_l", &[-10, -12, -80, -112, -118, -112, -100]), ("wrist_l.z", &[0, 0, 20, 60, 66, 60, 30]),
        ("jaw", &[0, 0, 0, 26, 0, 26, 0]),
    ], cues: &[("take_twist()", 0.42), ("PlaySound('crunch')", 1.35), ("PlaySound('crunch')", 2.1)] },
    Action { name: "breathe", seconds: 1.5, repeats: false, priority: 2, cues: &[("light_beacon()", 0.85)], curves: &[
        ("chest", &[0, -16, -20, 20, 18, 0]), ("head", &[0, -10, -16, -36, -34, 0]), ("jaw", &[0, 8, 8, 30, 30, 0]),
        ("shoulder_l", &[0, -20, -24, 44, 40, 0]), ("shoulder_r", &[0, -20, -24, 44, 40, 0]),
    ] },
    Action { name: "mouth_wide", seconds: 1.0, repeats: true, priority: 3, cues: &[], curves: &[("jaw", &[24, 24])] },
    Action { name: "mouth_round", seconds: 1.0, repeats: true, priority: 3, cues: &[], curves: &[("jaw", &[12, 12])] },
];

impl Action {
    fn keys<const N: usize>(&self, curve: &[i16], value: impl Fn(f32) -> [f32; N]) -> Vec<Key<N>> {
        let step = self.seconds / (curve.len() - 1) as f32;
        curve
            .iter()
            .zip(0u8..)
            .map(|(&amount, index)| Key { value: value(amount.into()), seconds: f32::from(index) * step })
            .collect()
    }

    fn animation(&self) -> Animation {
        let channel = |&(name, curve): &(&str, &[i16])| {
            let (joint, axis) = name.split_once('.').unwrap_or((name, "x"));
            let turn = |degrees: f32| {
                Angles::from(["x", "y", "z"].map(|own| if own == axis { degrees } else { 0.0 }))
                    .to_quat()
                    .to_array()
            };
            let (joint, keys) = match joint {
                "drop" => (
                    "hips",
                    Keys::Translations(
                        self.keys(curve, |drop| (place("hips") - Vec3::Y * (drop / 100.0)).into()),
                    ),
                ),
                _ => (joint, Keys::Rotations(self.keys(curve, turn))),
            };
            Channel { joint: joint.into(), priority: self.priority, keys }
        };
        Animation {
            name: self.name.into(),
            seconds: self.seconds,
            channels: self.curves.iter().map(channel).collect(),
        }
    }

    fn chore(&self) -> Chore {
        let motion = Track::new(
            TrackKind::Animation,
            &format!("{}.anim", self.name),
            &[(0.0, if self.repeats { LOOP } else { PLAY })],
        );
        let cues =
            self.cues.iter().map(|&(code, seconds)| Track::new(TrackKind::LuaCode, code, &[(seconds, 1.0)]));
        Chore {
            name: self.name.into(),
            seconds: Some(self.seconds),
            tracks: [motion].into_iter().chain(cues).collect(),
        }
    }
}

pub fn files() -> Files {
    let costume = Costume { chores: ACTIONS.iter().map(Action::chore).collect() };
    let animations =
        ACTIONS.iter().map(|action| (format!("{}.animb", action.name), action.animation().write()));
    animations.chain([("person.cosb".into(), costume.write())]).collect()
}
