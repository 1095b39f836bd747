//! n-Space: the demo, a large disc image, and many objects.

#[allow(dead_code, reason = "shared with the tests")]
#[path = "../../../../engines/nspace/tests/nspace/yard.rs"]
mod yard;

use greenroom_core::Key;
use greenroom_files::RAW_SECTOR_BYTES;
use greenroom_nspace::format::Room;
use greenroom_nspace::format::fixed::Bounds;
use yard::{Yard, thing, v};

use crate::Result;
use crate::measure::{Seconds, both_sizes, least_cpu, run_tour, written_demo};
use crate::table::{Row, Target};

const FRAMES: u32 = 5_000;

pub fn demo() -> Result<Vec<Row>> {
    let (scratch, ticks) = written_demo("nspace")?;
    let (drawn, undrawn) = (run_tour(&scratch, &[])?, run_tour(&scratch, &["--no-draw"])?);
    let image = std::fs::File::options().write(true).open(scratch.join("game/TOPSHELF.BIN"))?;
    image.set_len(600_000_000u64.next_multiple_of(RAW_SECTOR_BYTES as u64))?;
    let padded = run_tour(&scratch, &["--no-draw"])?;
    Ok(vec![
        Row::real_time("n-Space: the demo's tour", drawn.cpu, ticks, 10.0).peak(drawn.peak, None),
        Row::real_time("n-Space: the same, undrawn", undrawn.cpu, ticks, 200.0).peak(undrawn.peak, None),
        Row::new(
            "n-Space: the same, from an image of 600 MB",
            padded.cpu,
            ("Its own", undrawn.cpu),
            Target::None,
        )
        .peak(padded.peak, Some(100.0)),
    ])
}

/// A tick with so many objects in the player's room, and so many in another.
fn tick(near: usize, far: usize) -> Seconds {
    let mut yard = Yard::open().with(thing(), v(100, 100, 100), 1000, 30_000);
    let object = yard.level.placements.remove(0);
    let place = |index: usize, first_z: i32| {
        let mut placed = object;
        (placed.position.x, placed.position.z) =
            (500 + index as i32 % 60 * 500, first_z + index as i32 / 60 % 20 * 500);
        placed
    };
    yard.level.placements.extend((0..near).map(|index| place(index, 9_000)));
    yard.level.placements.extend((0..far).map(|index| place(index, 21_000)));
    let room = |near, far| Room {
        bounds: Bounds { min: v(0, -8192, near), max: v(32_768, 2048, far) },
        ..Room::default()
    };
    yard.level.rooms.0 = vec![room(0, 20_000), room(20_000, 32_768)];
    let mut play = yard.play(8000, 8000, 0);
    play.hold(&[Key::Left]);
    least_cpu(9, || play.wait(FRAMES as usize)).each(2 * FRAMES)
}

pub fn growth() -> Result<Vec<Row>> {
    let what = "n-Space: a tick with 3,000 objects in another room";
    Ok(vec![
        Row::new(what, tick(20, 3000), ("With 300", tick(20, 300)), Target::AtMost(1.1)),
        Row::tenfold(
            "n-Space, a tick with 600 objects in the room",
            both_sizes(60, |count| Ok(tick(count, 0)))?,
        ),
    ])
}
