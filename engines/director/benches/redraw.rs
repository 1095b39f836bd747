//! One 32x32 sprite moves among 48 busy channels on a 640x480 stage: dirty redraw against a full one.

#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/director/art.rs"]
mod art;

use std::hint::black_box;
use std::time::{Duration, Instant};

use greenroom_core::{Output, Redraw};
use greenroom_director::draw::{Depth, Scene, Screen, Sprite};
use greenroom_director::format::Ink;
use greenroom_gfx::{Point, Rect};

const TICKS: u32 = 200;
const ROUNDS: u32 = 7;

/// A backdrop, 46 overlapping sprites in every ink, and the one that moves.
fn busy_scene(depth: Depth) -> Scene {
    let mut scene = Scene::new(640, 480, depth);
    scene.sprites.push(Sprite::new(1, scene.bounds(), art::bitmap(1)));
    scene.sprites.extend((0..46).zip(Ink::ALL.into_iter().cycle()).map(|(index, ink)| {
        let rect = Rect::sized(Point::new(index % 8 * 78, index / 8 * 76), 96, 96);
        Sprite { ink, ..Sprite::new(index as u16 + 2, rect, art::bitmap(1)) }
    }));
    scene.sprites.push(Sprite { ink: Ink::Matte, ..Sprite::new(48, Rect::default(), art::bitmap(1)) });
    scene
}

/// The time of one tick in the fastest round.
fn time(depth: Depth, redraw: Redraw, speed: u32) -> Duration {
    let (mut scene, mut assets, mut output) = (busy_scene(depth), art::assets(), Output::default());
    let mut screen = Screen::new(scene.clone());
    let round = |_| {
        let start = Instant::now();
        for along in (0..TICKS).map(|tick| (tick * speed) as i32) {
            scene.sprites[47].rect = Rect::sized(Point::new(along, along * 2 / 3), 32, 32);
            screen.present(scene.clone(), &mut assets);
            black_box(screen.draw(redraw, &mut assets, &mut output));
        }
        start.elapsed() / TICKS
    };
    (0..ROUNDS).map(round).min().unwrap_or_default()
}

fn main() {
    for depth in [Depth::Indexed, Depth::Direct] {
        let [full, dirty, still] = [(Redraw::Full, 3), (Redraw::Changed, 3), (Redraw::Changed, 0)]
            .map(|(redraw, speed)| time(depth, redraw, speed));
        let share = 100.0 * dirty.as_secs_f64() / full.as_secs_f64();
        println!(
            "{depth:?}: full {full:.1?}, one sprite moving {dirty:.1?} ({share:.1}%), nothing moving {still:.1?}"
        );
    }
}
