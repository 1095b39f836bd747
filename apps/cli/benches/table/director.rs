//! Director: redrawing, real games, and movies, lists and strings of growing size.

#[allow(dead_code, reason = "shared with the tests")]
#[path = "../../../../engines/director/tests/director/art.rs"]
mod art;

use std::hint::black_box;
use std::process::Command;
use std::sync::Arc;

use greenroom_core::{Options, Output, Redraw};
use greenroom_director::assets::{Assets, Bitmap, Image};
use greenroom_director::draw::Screen;
use greenroom_director::format::{Ink, Pixels};
use greenroom_director::scene::{Depth, Display, Look, Resources, Scene, Sprite};
use greenroom_director::tools::MovieBuilder;
use greenroom_files::{Game, Tree};
use greenroom_gfx::{Point, Rect, Surface};
use greenroom_testkit::{Scratch, corpus, corpus_files};

use crate::Result;
use crate::games::{GAMES, GAMES_IN_3D, GAMES_WITH_FLASH, LARGE_GAMES, Played};
use crate::measure::{Seconds, best_run, both_sizes, greenroom, least_cpu, peak_memory, timed};
use crate::table::{Row, Target};

const TICKS: u32 = 120;

/// A backdrop, 46 overlapping sprites in every ink, and one that moves.
fn busy_tick(depth: Depth, redraw: Redraw) -> Seconds {
    let mut scene = Scene::new(640, 480, depth);
    scene.sprites.push(Sprite::new(1, scene.bounds(), art::bitmap(1)));
    scene.sprites.extend((0..46).zip(Ink::ALL.into_iter().cycle()).map(|(index, ink)| {
        let rect = Rect::sized(Point::new(index % 8 * 78, index / 8 * 76), 96, 96);
        Sprite { ink, ..Sprite::new(index as u16 + 2, rect, art::bitmap(1)) }
    }));
    scene.sprites.push(Sprite { ink: Ink::Matte, ..Sprite::new(48, Rect::default(), art::bitmap(1)) });
    let (mut screen, mut assets, mut output) = (Screen::new(scene.clone()), art::assets(), Output::default());
    let round = || {
        for along in (0..TICKS as i32).map(|tick| tick * 5) {
            scene.sprites[47].rect = Rect::sized(Point::new(along, along * 2 / 3), 32, 32);
            screen.present(scene.clone(), &mut assets);
            black_box(screen.draw(redraw, &mut assets, &mut output));
        }
    };
    least_cpu(3, round).each(TICKS)
}

pub fn redraw() -> Result<Vec<Row>> {
    let row = |(depth, bits)| {
        let (what, full) =
            (format!("Director: one sprite moves among 48, {bits} bits"), busy_tick(depth, Redraw::Full));
        Row::new(what, busy_tick(depth, Redraw::Changed), ("Full redraw", full), Target::AtMost(0.05))
    };
    Ok([(Depth::Indexed, 8), (Depth::Direct, 32)].map(row).into())
}

pub fn beside_scummvm() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (folder, movie) in [
        ("mylk", "MYLK.DXR"),
        ("dice-age/apple-drop", "AppleGame.dir"),
        ("director-tests/D4-win", "SOFT1.DXR"),
    ] {
        let (scratch, folder) = (Scratch::default(), format!("director/{folder}"));
        for file in corpus_files(&folder) {
            scratch.write(&file.strip_prefix(corpus(&folder))?.to_string_lossy(), std::fs::read(&file)?);
        }
        // ScummVM knows a test movie by this file.
        scratch.write("D4-win", "");
        let ours = best_run(greenroom("run").args([movie, "--ticks", "600"]).current_dir(scratch.path()))?;
        let mut scummvm = Command::new("timeout");
        scummvm.args([
            "--foreground",
            "-s",
            "KILL",
            "10",
            "/usr/games/scummvm",
            "-c",
            "scummvm.ini",
            "-p",
            ".",
        ]);
        scummvm.args([&format!("--start-movie={movie}"), "director"]).current_dir(scratch.path());
        scummvm
            .envs([("SDL_VIDEODRIVER", "dummy"), ("SDL_AUDIODRIVER", "dummy")])
            .env("HOME", scratch.path());
        let theirs = timed(&scummvm, &[124, 137])?;
        let what = |measure| format!("Director: ten seconds of `{movie}`, {measure}");
        rows.push(Row::new(what("CPU"), ours.cpu, ("ScummVM", theirs.cpu), Target::AtMost(0.2)));
        rows.push(Row::new(what("memory"), ours.peak, ("ScummVM", theirs.peak), Target::AtMost(0.5)));
    }
    Ok(rows)
}

/// Plays the game's whole input. Gives its row, and the time of a tick.
fn on_one_thread(what: String, game: Played, least: f64, most_memory: f64) -> Result<(Row, f64)> {
    let (ticks, mut run) = (game.input()?.last_tick(), greenroom("run"));
    run.arg(game.path()).args(["--input", &game.input_path()]).env("RAYON_NUM_THREADS", "1");
    let usage = timed(&run, &[0])?;
    let row = Row::real_time(what, usage.cpu, ticks, least).peak(usage.peak, Some(most_memory));
    Ok((row, usage.cpu.0 / ticks as f64))
}

pub fn games() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (index, game) in GAMES.into_iter().enumerate() {
        let note = if index < LARGE_GAMES { "" } else { ", the slowest of eight small games" };
        rows.push(on_one_thread(format!("Director: {}{note}", game.name), game, 10.0, 150.0)?);
    }
    rows[LARGE_GAMES..].sort_by(|one, other| other.1.total_cmp(&one.1));
    Ok(rows.into_iter().take(LARGE_GAMES + 1).map(|row| row.0).collect())
}

pub fn games_with_flash() -> Result<Vec<Row>> {
    heavy_games("Flash in Director", &GAMES_WITH_FLASH, 5.0)
}

pub fn games_in_3d() -> Result<Vec<Row>> {
    heavy_games("Shockwave 3D", &GAMES_IN_3D, 2.0)
}

fn heavy_games(kind: &str, games: &[Played], least: f64) -> Result<Vec<Row>> {
    games
        .iter()
        .map(|&game| Ok(on_one_thread(format!("{kind}: {}", game.name), game, least, 300.0)?.0))
        .collect()
}

pub fn alpha_sprites() -> Result<Vec<Row>> {
    let pixels = Surface::from_fn(32, 32, |x, _| [200, 40, 40, x as u8 * 8]);
    let image = Image::Made(Arc::new(Bitmap::of_pixels(pixels)));
    let look = Look::Bitmap { image, mask: None, alpha_threshold: Some(0) };
    let (mut assets, mut output) = (Resources::new(Assets::new(&Tree::default(), [])), Output::default());
    let mut screen = Screen::new(Scene::new(640, 480, Depth::Direct));
    let spent = least_cpu(5, || {
        for tick in 0..TICKS as i32 {
            let sprite = |index: i32| {
                let at = Point::new((index * 37 + tick * 3) % 608, (index * 91 + tick * 2) % 448);
                Sprite::new(index as u16, Rect::sized(at, 32, 32), look.clone())
            };
            let sprites = (1..=1000).map(sprite).collect();
            screen.present(Scene { sprites, ..Scene::new(640, 480, Depth::Direct) }, &mut assets);
            black_box(screen.draw(Redraw::Changed, &mut assets, &mut output));
        }
    });
    let row = Row::real_time("Director: drawing 1,000 moving alpha sprites", spent, TICKS.into(), 4.0);
    Ok(vec![row.peak(peak_memory(), None)])
}

/// Each frame has a label, a script and a picture of its own.
pub fn long_movie(frames: usize) -> Result<Vec<u8>> {
    let mut movie = MovieBuilder::new(320, 240);
    for frame in 1..=frames as u32 {
        let pixels = Surface::from_fn(48, 48, |x, y| (x * y + frame as usize) as u8);
        let picture = movie.bitmap(&format!("picture {frame}"), Pixels::Indexed(pixels));
        movie.sprite(1, frame..=frame, movie.cell(picture, 160, 120));
        movie.label(frame, &format!("at {frame}"));
        let script =
            format!("on exitFrame\nset x = the number of cast \"picture {frame}\"\npuppetTempo 60\nend");
        movie.frame_script(frame, &script)?;
    }
    Ok(movie.finish()?)
}

pub fn growth() -> Result<Vec<Row>> {
    let game_of = |movie| Game::from_files([("A.DIR".to_owned(), movie)]);
    let played = both_sizes(300, |frames| {
        let game = game_of(long_movie(frames)?);
        Ok(least_cpu(3, || {
            let mut engine = greenroom_director::open(&game, Options::default()).expect("our own movie");
            (0..frames).for_each(|_| crate::tools::drawn_tick(&mut *engine));
        }))
    })?;
    let mut rows = vec![Row::tenfold("Director, playing 3,000 frames with 6,000 members", played)];
    let game = game_of(MovieBuilder::new(8, 8).finish()?);
    for (what, start, step) in [
        ("a list", "[]", "append x, i"),
        ("a sorted property list", "[:]\nsort x", "addProp x, i, i"),
        ("a string, by `&`", "EMPTY", "set x = x & \"ab\""),
        ("a string, by `put after`", "EMPTY", "put \"ab\" after x"),
    ] {
        let times = both_sizes(20_000, |count| {
            let code = format!("set x = {start}\nrepeat with i = 1 to {count}\n{step}\nend repeat");
            let mut engine = greenroom_director::open(&game, Options::default())?;
            Ok(least_cpu(5, || drop(engine.eval(&code, &mut Output::default()).expect("sound Lingo"))))
        })?;
        rows.push(Row::tenfold(&format!("Lingo, 200,000 additions to {what}"), times));
    }
    Ok(rows)
}
