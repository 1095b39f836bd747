//! A ray tracer. It prints every picture of the demo as a name and a record, each behind its length.
//!
//! The build script compiles it with `rustc` alone, so it can use no other crate.

mod camera;
mod finish;
mod light;
mod models;
mod palette;
#[path = "../src/plan.rs"]
mod plan;
mod shots;
mod solids;
mod tree;
mod vector;

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use shots::Shot;

/// As `picture` in the library reads it.
fn record(shot: &Shot) -> Vec<u8> {
    let (exposure, [left, top, right, bottom]) = (shot.camera.expose(&shot.world), shot.camera.window);
    let (palette, indices) = palette::quantise(&exposure.colours);
    let mut bytes = [right - left, bottom - top, -left, -top].map(i32::to_le_bytes).concat();
    bytes.extend(palette.map(u32::to_le_bytes).as_flattened());
    bytes.extend(indices);
    let bounds = plan::distances().map(|distance| distance * 1.01);
    let level =
        |distance: f32| bounds.partition_point(|&bound| bound < distance).min(plan::CLEAR.into()) as u8;
    bytes.extend(exposure.distances.iter().map(|distance| distance.map_or(plan::CLEAR, level)));
    [&[shot.name.len() as u8], shot.name.as_bytes(), &(bytes.len() as u32).to_le_bytes(), &bytes].concat()
}

fn main() -> io::Result<()> {
    let shots = shots::all();
    let (records, next) = (vec![OnceLock::new(); shots.len()], AtomicUsize::new(0));
    let work = || {
        while let Some((shot, done)) = shots.iter().zip(&records).nth(next.fetch_add(1, Ordering::Relaxed)) {
            done.get_or_init(|| record(shot));
        }
    };
    thread::scope(|scope| {
        (0..thread::available_parallelism().map_or(1, usize::from)).for_each(|_| _ = scope.spawn(work))
    });
    records
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .try_for_each(|record| io::stdout().write_all(&record))
}
