//! DreamFactory: a turning sphere beside ffmpeg's v360 filter, many rooms, and many props.

#[path = "../../../../engines/dreamfactory/tests/dreamfactory/globe.rs"]
mod globe;

use std::hint::black_box;
use std::process::Command;

use greenroom_core::{Engine, Options, Output, Redraw};
use greenroom_files::{File, Game, Span};
use greenroom_testkit::Scratch;

use crate::Result;
use crate::measure::{Seconds, both_sizes, cpu, forget_peak, least_cpu, peak_memory, timed};
use crate::table::{Row, Target};
use crate::tools::{demo_under_way, drawn_tick};

const FRAMES: u32 = 120;
const ROOMS: u32 = 200;

fn globes() -> Result<Box<dyn Engine>> {
    let room = Span::from(globe::room());
    let tree = (0..ROOMS).map(|number| File::new(format!("{number}.sett"), room.clone())).collect();
    let mut engine = greenroom_dreamfactory::open(&Game { tree, ..Game::default() }, Options::default())?;
    engine.step(&[], &mut Output::default());
    forget_peak().map(|()| engine)
}

fn run_and_draw(engine: &mut dyn Engine, line: &str) {
    let mut output = Output::default();
    engine.eval(line, &mut output).expect("a sound line");
    black_box(engine.draw(Redraw::Full, &mut output));
}

/// A frame with a changing yaw. A run of one frame pays for the start, and is taken off.
fn v360() -> Result<Seconds> {
    let scratch = Scratch::default();
    scratch.write("globe.pgm", globe::unrolled());
    scratch.write("commands", String::from_iter((0..=FRAMES).map(|frame| format!("{frame} v360 yaw 3;\n"))));
    let run = |frames: u32| {
        let view = "v360=e:flat:w=640:h=480:h_fov=90:v_fov=73.74:interp=near";
        let filter = format!("format=gbrp,loop=-1:1,setpts=N/TB,sendcmd=f=commands,{view}");
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-threads", "1", "-filter_threads", "1", "-r", "1", "-i", "globe.pgm", "-vf", &filter]);
        ffmpeg.args(["-frames:v", &frames.to_string(), "-f", "null", "-"]).current_dir(scratch.path());
        timed(&ffmpeg, &[0]).map(|usage| usage.cpu.0)
    };
    Ok(Seconds(run(FRAMES + 1)? - run(1)?).each(FRAMES))
}

pub fn sphere() -> Result<Vec<Row>> {
    let (mut engine, theirs) = (globes()?, v360()?);
    let mut frame =
        |line| least_cpu(7, || (0..FRAMES).for_each(|_| run_and_draw(&mut *engine, line))).each(FRAMES);
    let turning = frame("currentdeg (currentdeg () + simpletodeg (3))");
    let tilting = frame("camerapitch (degmask (camerapitch () + 9000))");
    Ok(vec![
        Row::new(
            "DreamFactory: a frame of turning",
            turning,
            ("ffmpeg's `v360`", theirs),
            Target::AtLeast(25.0),
        ),
        Row::new("DreamFactory: a frame of tilting", tilting, ("Turning", turning), Target::None),
    ])
}

pub fn rooms() -> Result<Vec<Row>> {
    let mut engine = globes()?;
    let mut visit = |number| {
        run_and_draw(&mut *engine, &format!("opensetfile (\"{number}.sett\")"));
        // This loads the depths too.
        black_box(engine.overlays());
    };
    let [first, rest] =
        [1..21, 21..ROOMS].map(|rooms| cpu(|| rooms.clone().for_each(&mut visit)).each(rooms.len() as u32));
    let row =
        Row::new("DreamFactory: entering each of 200 rooms", rest, ("The first 20", first), Target::None);
    Ok(vec![row.peak(peak_memory(), Some(200.0))])
}

pub fn growth() -> Result<Vec<Row>> {
    let times = both_sizes(25, |count| {
        let mut engine = demo_under_way("dreamfactory", greenroom_dreamfactory::open)?;
        for number in 0..count {
            let name = format!("\"g{number}\"");
            for line in [
                format!("propinstance (\"gull\", {name})"),
                format!("propxyz ({name}, {}, 255000, 60000)", number as i32 * 500 - 60_000),
                format!("propvisible ({name}, true)"),
            ] {
                engine.eval(&line, &mut Output::default())?;
            }
        }
        Ok(least_cpu(3, || {
            for _ in 0..FRAMES {
                run_and_draw(&mut *engine, "currentdeg (currentdeg () + simpletodeg (3))");
                drawn_tick(&mut *engine);
            }
        }))
    })?;
    Ok(vec![Row::tenfold("DreamFactory, turning among 250 props", times)])
}
