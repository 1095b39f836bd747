//! A turning view of a sphere at 640x480, against ffmpeg's v360 filter; and memory over many rooms.

#[path = "../tests/dreamfactory/globe.rs"]
mod globe;

use std::fs;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use greenroom_core::{Engine, Options, Output, Redraw, Result};
use greenroom_files::{File, Game, Span};
use greenroom_testkit::Scratch;

const FRAMES: u32 = 120;
const ROUNDS: usize = 15;
const ROOMS: usize = 200;

/// Milliseconds for a frame in the fastest round, script and all.
fn ours(engine: &mut dyn Engine, line: &str) -> Result<f64> {
    let mut fastest = f64::MAX;
    for _ in 0..ROUNDS {
        let (start, mut output) = (Instant::now(), Output::default());
        for _ in 0..FRAMES {
            engine.eval(line, &mut output)?;
            black_box(engine.draw(Redraw::Full, &mut output));
        }
        fastest = fastest.min(start.elapsed().as_secs_f64());
    }
    Ok(1000.0 * fastest / f64::from(FRAMES))
}

/// Milliseconds of CPU for a frame, less those of a run of one frame, which pays for the start.
fn v360(scratch: &Scratch, turning: bool) -> Option<f64> {
    let commands: String =
        (0..=FRAMES).filter(|_| turning).map(|frame| format!("{frame} v360 yaw 3;\n")).collect();
    scratch.write("commands", commands + "9999 v360 yaw 0;\n");
    let seconds = |frames: u32| {
        let filter = "format=gbrp,loop=-1:1,setpts=N/TB,sendcmd=f=commands,v360=e:flat:w=640:h=480:h_fov=90:v_fov=73.74:interp=near";
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args([
            "-benchmark",
            "-threads",
            "1",
            "-filter_threads",
            "1",
            "-r",
            "1",
            "-i",
            "globe.pgm",
            "-vf",
            filter,
        ]);
        let ran = ffmpeg
            .args(["-frames:v", &frames.to_string(), "-f", "null", "-"])
            .current_dir(scratch.path())
            .output()
            .ok()?;
        String::from_utf8_lossy(&ran.stderr).split_once("utime=")?.1.split_once('s')?.0.parse::<f64>().ok()
    };
    Some(1000.0 * (seconds(FRAMES + 1)? - seconds(1)?) / f64::from(FRAMES))
}

fn main() -> Result<()> {
    let room = Span::from(globe::room());
    let tree = (0..ROOMS).map(|number| File::new(format!("{number}.sett"), room.clone())).collect();
    let (mut engine, mut output) = (
        greenroom_dreamfactory::open(&Game { tree, ..Game::default() }, Options::default())?,
        Output::default(),
    );
    engine.step(&[], &mut output);
    let turning = ours(&mut *engine, "currentdeg (currentdeg () + simpletodeg (3))")?;
    let tilting = ours(&mut *engine, "camerapitch (degmask (camerapitch () + 9000))")?;
    println!("ours: turning {turning:.2} ms a frame; tilting, which makes every ray anew, {tilting:.2} ms");

    let start = Instant::now();
    for number in 0..ROOMS {
        engine.eval(&format!("opensetfile (\"{number}.sett\")"), &mut output)?;
        black_box(engine.draw(Redraw::Full, &mut output));
        // This loads the depths too.
        black_box(engine.overlays());
    }
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map_or("unknown", str::trim);
    println!("{ROOMS} rooms, {:.0?} each: peak memory {peak}", start.elapsed() / ROOMS as u32);

    let scratch = Scratch::default();
    scratch.write("globe.pgm", globe::unrolled());
    match v360(&scratch, true).zip(v360(&scratch, false)) {
        Some((changing, fixed)) => println!(
            "v360: changing yaw {changing:.1} ms, {:.0} times ours; fixed view {fixed:.2} ms",
            changing / turning
        ),
        None => println!("ffmpeg did not run"),
    }
    Ok(())
}
