//! Drawing and creating dungeons, in CPU time. Needs the corpus, and Linux's `/proc`.
//!
//! `docs/performance.md` has the method.

#[path = "../tests/daggerfall/reference.rs"]
mod reference;

use std::fs;
use std::hint::black_box;

use greenroom_core::{Engine, Input, Key, Options, Output, Redraw};
use greenroom_daggerfall::assets::{Atlas, Library};
use greenroom_daggerfall::format::bsa::{self, Key as Record};
use greenroom_daggerfall::format::texture::{self, Record as Picture};
use greenroom_daggerfall::format::{MeshId, json};
use greenroom_daggerfall::world::Manager;
use greenroom_files::Game;
use greenroom_gfx::Surface;
use greenroom_testkit::Scratch;

const LARGEST: &str = "Wayrest";
/// Names the folder of the largest dungeon, for a process that only plays it.
const FOLDER: &str = "GREENROOM_BENCH_FOLDER";

/// For each of `count` runs, in milliseconds.
fn cost(count: u32, mut work: impl FnMut()) -> f64 {
    let now = || {
        fs::read_to_string("/proc/self/schedstat").unwrap().split(' ').next().unwrap().parse::<f64>().unwrap()
    };
    let start = now();
    (0..count).for_each(|_| work());
    (now() - start) / 1e6 / f64::from(count)
}

fn megabytes(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    status.split(field).nth(1).unwrap().split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1000.0
}

/// A tick and its picture, turning once round.
fn frame_cost(engine: &mut dyn Engine) -> f64 {
    let mut output = Output::default();
    cost(256, || {
        engine.step(&[Input::Look { dx: 8, dy: 0 }], &mut output);
        black_box(engine.draw(Redraw::Full, &mut output));
    })
}

fn hold(files: Vec<(String, Vec<u8>)>) {
    let mut engine = greenroom_daggerfall::open(&Game::from_files(files), Options::default()).unwrap();
    println!("The Hold's export, lit: {:.2} ms a frame", frame_cost(&mut *engine));
    for _ in 0..2 {
        engine.step(&[Input::Press(Key::T), Input::Release(Key::T)], &mut Output::default());
    }
    println!("The Hold's export, unlit: {:.2} ms a frame", frame_cost(&mut *engine));
}

/// Wayrest's real blocks. Its meshes are not in the corpus, so each is one of the Hold's parts.
fn write_largest(folder: &Scratch) {
    let location = reference::read("locations/location-23-601.json");
    let names = json::read_location(&location)
        .unwrap()
        .location
        .dungeon
        .unwrap()
        .blocks
        .into_iter()
        .map(|block| block.name);
    let read = |name| json::read_block(&reference::read(&format!("blocks/{name}.json"))).unwrap();
    let blocks = Vec::from_iter(names.map(|name| (read(name.clone()), name)));
    let (parts, textures) = reference::Glb::hold().as_meshes();
    let ids = blocks.iter().flat_map(|block| &block.0.references).filter_map(|reference| reference.mesh());
    let meshes =
        ids.map(|MeshId(id)| (Record::Number(id), parts[id as usize % parts.len()].1.write().unwrap()));
    folder.write("ARCH3D.BSA", bsa::write(&Vec::from_iter(meshes)).unwrap());
    let records = blocks.iter().map(|(block, name)| (Record::Name(name.clone()), block.write().unwrap()));
    folder.write("BLOCKS.BSA", bsa::write(&Vec::from_iter(records)).unwrap());
    folder.write("location-23-601.json", location);
    let sprite =
        Picture { frames: vec![Surface::from_fn(24, 24, |x, y| (x * y) as u8); 2], ..Picture::default() };
    let sprites = texture::write("", &vec![sprite; 64]).unwrap();
    (90..400).for_each(|archive| drop(folder.write(&texture::file_name(archive), &sprites)));
    textures.into_iter().for_each(|(name, bytes)| drop(folder.write(&name, bytes)));
}

fn largest(game: &Game) {
    let frame = frame_cost(&mut *greenroom_daggerfall::open(game, Options::default()).unwrap());
    println!("{LARGEST}: {frame:.2} ms a frame, {:.0} MB at the peak", megabytes("VmHWM:"));
    let library = Library::open(game).unwrap();
    let site = Atlas::read(&library).find(Some(LARGEST)).unwrap();
    let create = || Manager::default().create(&library, &site).unwrap();
    let (creation, before) = (cost(20, create), megabytes("VmRSS:"));
    println!("{LARGEST}: created in {creation:.1} ms, or {:.1} frames", creation / frame);
    cost(1000, create);
    println!("After 1,000 more, memory has gone from {before:.2} to {:.2} MB", megabytes("VmRSS:"));
}

fn main() {
    if let Some(folder) = std::env::var_os(FOLDER) {
        return largest(&Game::open(folder.as_ref(), &[]).unwrap());
    }
    hold(reference::exported_hold());
    let folder = Scratch::default();
    write_largest(&folder);
    let status =
        std::process::Command::new(std::env::current_exe().unwrap()).env(FOLDER, folder.path()).status();
    assert!(status.unwrap().success());
}
