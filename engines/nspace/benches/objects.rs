//! What a tick costs as objects pile up in a room that the player is not in.

#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/nspace/yard.rs"]
mod yard;

use std::time::{Duration, Instant};

use greenroom_core::Key;
use greenroom_nspace::fixed::Bounds;
use greenroom_nspace::format::Room;
use yard::{Yard, thing, v};

const FRAMES: u32 = 20_000;

fn tick(far_objects: i32) -> Duration {
    let mut yard = (0..20).fold(Yard::open(), |yard, x| yard.with(thing(), v(200, 200, 200), 600 * x, 9000));
    yard = yard.with(thing(), v(200, 200, 200), 1000, 30_000);
    let far = yard.level.placements[20];
    yard.level.placements.extend((1..far_objects).map(|_| far));
    let room = |near, far| Room {
        bounds: Bounds { min: v(0, -8192, near), max: v(32_768, 2048, far) },
        ..Room::default()
    };
    yard.level.rooms.0 = vec![room(0, 20_000), room(20_000, 32_768)];
    let round = |_| {
        let mut play = yard.play(8000, 8000, 0);
        play.hold(&[Key::Left]);
        let start = Instant::now();
        play.wait(FRAMES as usize);
        start.elapsed() / (2 * FRAMES)
    };
    (0..7).map(round).min().unwrap_or_default()
}

fn main() {
    let (usual, tenfold) = (tick(300), tick(3000));
    let ratio = tenfold.as_secs_f64() / usual.as_secs_f64();
    println!("a tick with 300 objects elsewhere: {usual:.1?}; with 3,000: {tenfold:.1?} ({ratio:.2} times)");
}
