//! Every picture that the demo needs, by name.

use std::sync::Arc;

use crate::camera::{Camera, Lens};
use crate::light::{Setting, World};
use crate::models::people::{self, BOSUN, KEEPER, Stance, WATCHMAN};
use crate::models::{cabin, harbour, things};
use crate::plan::*;
use crate::solids::Model;
use crate::vector::{towards, v};

pub struct Shot {
    pub name: String,
    pub world: Arc<World>,
    pub camera: Camera,
}

#[derive(Default)]
struct Shots(Vec<Shot>);

/// An eye that looks at a model's front, which faces +x, at this height.
fn facing(height: f32, pitch: f32) -> Eye {
    Eye { at: [0.0, 0.0, height], heading: 180.0, pitch }
}

impl Shots {
    fn add(&mut self, name: impl Into<String>, world: &Arc<World>, camera: Camera) {
        self.0.push(Shot { name: name.into(), world: world.clone(), camera });
    }

    /// Lit from over the camera's right shoulder.
    fn sprite(&mut self, name: impl Into<String>, model: Model, eye: Eye, scale: f32, window: [i32; 4]) {
        let world = World::new(model, towards(eye.heading + 222.0, 22.0), Setting::Alone);
        self.add(name, &world.into(), Camera { eye, lens: Lens::Parallel(scale), window, smooths: true });
    }

    fn outdoors(&mut self) {
        let world = World::new(harbour::model(), towards(138.0, 14.0), Setting::Outdoors).into();
        for node in &NODES {
            for (column, row) in (0..TILES[0] * TILES[1]).map(|tile| (tile % TILES[0], tile / TILES[0])) {
                self.add(
                    format!("{} {column} {row}", node.name),
                    &world,
                    Camera::tile(node.eye(0.0, 0.0), column, row),
                );
            }
        }
        for (way, side) in WALKS.iter().flat_map(|way| [(way, 0), (way, 1)]) {
            for frame in 0..way.frames {
                self.add(
                    format!("{} {side} {frame}", way.name),
                    &world,
                    Camera::screen(way.eye(&NODES, side, frame), frame > 0),
                );
            }
        }
        let still = |at, heading, pitch, focal, margin: i32| {
            let window = [-320 - margin, -240 - margin, 320 + margin, 240 + margin];
            Camera { eye: Eye { at, heading, pitch }, lens: Lens::Perspective(focal), window, smooths: true }
        };
        self.add("title", &world, still([-14.0, 27.0, 1.2], -46.0, 13.0, 470.0, 0));
        self.add("ending", &world, still([-1.0, 4.0, 0.6], 133.0, 9.0, 620.0, 0));
        self.add("parlour", &world, still([-5.4, -4.9, 1.6], 262.0, 0.0, 420.0, 0));
        self.add("duel 1", &world, still([9.0, 7.2, 1.5], 112.0, 4.0, 420.0, FLAT_MARGIN));
        self.add("duel 2", &world, still([9.6, 9.6, 1.5], 142.0, 4.0, 420.0, FLAT_MARGIN));
    }

    fn indoors(&mut self) {
        let world = World::new(cabin::model(), towards(14.0, 17.0), Setting::Indoors).into();
        for (scene, frame) in
            SCENES.iter().flat_map(|scene| (0..TURN_FRAMES).map(move |frame| (scene, frame)))
        {
            self.add(
                format!("{} {frame}", scene.name),
                &world,
                Camera::screen(scene.turning(frame), frame % FRAMES_A_VIEW != 0),
            );
        }
        // A walk begins and ends with the pictures of its views.
        for (side, frame) in (1..AISLE.frames - 1).flat_map(|frame| [(0, frame), (1, frame)]) {
            self.add(
                format!("{} {side} {frame}", AISLE.name),
                &world,
                Camera::screen(AISLE.eye(&SCENES, side, frame), true),
            );
        }
    }

    fn people(&mut self) {
        for turn in 0..FACINGS {
            let eye = Eye { heading: 180.0 - 360.0 * turn as f32 / FACINGS as f32, ..facing(0.0, -6.0) };
            self.sprite(
                format!("keeper {turn}"),
                people::person(&KEEPER, Stance::AKIMBO),
                eye,
                125.0,
                [-60, -235, 60, 8],
            );
            for stride in 0..STRIDES {
                let model = people::person(&WATCHMAN, Stance::walking([1.0, 0.0, -1.0, 0.0][stride]));
                self.sprite(format!("watchman {turn} {stride}"), model, eye, 125.0, [-65, -245, 65, 12]);
            }
        }
        let mut head = |name: &str, mouth, blinks, window| {
            let model = people::person(&KEEPER, Stance { mouth, blinks, ..Stance::AKIMBO });
            self.sprite(name, model, Eye { heading: 186.0, ..facing(1.6, 0.0) }, 600.0, window);
        };
        head("bust", 0.0, false, [-260, -140, 260, 260]);
        head("blink", 0.0, true, [-56, -30, 56, 12]);
        head("mouth 0", 0.5, false, [-44, 24, 44, 76]);
        head("mouth 1", 1.0, false, [-44, 24, 44, 76]);
        let guard = Stance {
            hands: [v(0.0, 0.36, 1.0), v(0.4, -0.22, 1.15)],
            blade: Some(v(0.4, 0.45, 0.8)),
            stride: 0.7,
            ..Stance::AKIMBO
        };
        let stances = [
            ("guard", guard),
            (
                "left",
                Stance {
                    hands: [v(0.3, 0.2, 1.2), v(0.0, -0.55, 1.7)],
                    blade: Some(v(-0.2, -0.7, 0.6)),
                    lean: v(0.0, -0.1, 0.0),
                    mouth: 0.5,
                    ..guard
                },
            ),
            (
                "right",
                Stance {
                    hands: [v(-0.1, 0.4, 1.0), v(0.25, 0.3, 1.62)],
                    blade: Some(v(-0.1, 0.8, 0.55)),
                    lean: v(0.0, 0.1, 0.0),
                    mouth: 0.5,
                    ..guard
                },
            ),
            (
                "strike",
                Stance {
                    hands: [v(-0.2, 0.5, 1.3), v(0.6, 0.0, 1.1)],
                    blade: Some(v(0.6, 0.6, -0.4)),
                    lean: v(0.2, 0.0, -0.1),
                    mouth: 1.0,
                    ..guard
                },
            ),
            (
                "open",
                Stance {
                    hands: [v(0.0, 0.62, 1.3), v(0.0, -0.62, 1.2)],
                    blade: Some(v(0.0, -0.8, -0.5)),
                    lean: v(-0.15, 0.0, 0.0),
                    mouth: 0.7,
                    ..guard
                },
            ),
            (
                "hurt",
                Stance {
                    hands: [v(0.24, 0.0, 1.25), v(0.1, -0.5, 0.95)],
                    blade: Some(v(0.2, -0.5, -0.8)),
                    lean: v(-0.1, 0.12, -0.06),
                    mouth: 1.0,
                    blinks: true,
                    ..guard
                },
            ),
            (
                "yield",
                Stance { hands: [v(0.1, 0.45, 1.8), v(0.1, -0.45, 1.8)], blade: None, mouth: 0.3, ..guard },
            ),
        ];
        for (name, stance) in stances {
            self.sprite(
                format!("bosun {name}"),
                people::person(&BOSUN, stance),
                facing(1.2, -4.0),
                270.0,
                [-340, -290, 320, 240],
            );
        }
    }

    fn things(&mut self) {
        for (name, hand, blade) in [
            ("rest", v(0.0, 0.42, 0.16), v(-0.3, -0.25, 0.9)),
            ("left", v(0.0, -0.2, 0.3), v(0.0, -0.55, 0.8)),
            ("right", v(0.0, 0.3, 0.3), v(0.0, 0.4, 0.9)),
            ("thrust", v(0.0, 0.2, 0.3), v(-0.8, -0.28, 0.42)),
        ] {
            self.sprite(
                format!("cutlass {name}"),
                people::sword_arm(hand, blade),
                facing(0.0, 0.0),
                400.0,
                [-280, -410, 300, 0],
            );
        }
        for frame in 0..CHEST_FRAMES {
            let model = things::chest(105.0 * frame as f32 / (CHEST_FRAMES - 1) as f32);
            self.sprite(format!("chest {frame}"), model, facing(0.0, -24.0), 220.0, [-110, -215, 110, 30]);
        }
        self.sprite("plank", things::plank(), facing(0.0, 0.0), 200.0, [-90, -420, 90, 0]);
        self.sprite("chain", things::chain(false), facing(0.0, 0.0), 200.0, [-30, 0, 30, 600]);
        self.sprite("chain locked", things::chain(true), facing(0.0, 0.0), 200.0, [-30, 0, 30, 600]);
        self.sprite("bottles", things::bottles(), facing(0.0, -8.0), 200.0, [-36, -72, 36, 6]);
        self.sprite("gull", things::gull(), facing(0.0, -8.0), 200.0, [-56, -76, 56, 2]);
        self.sprite("key", things::key(), facing(0.0, 0.0), 200.0, [-34, -16, 34, 16]);
    }
}

pub fn all() -> Vec<Shot> {
    let mut shots = Shots::default();
    shots.outdoors();
    shots.indoors();
    shots.people();
    shots.things();
    shots.0
}
