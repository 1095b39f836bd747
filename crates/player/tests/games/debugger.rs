//! Errors, the debugger and mods, on small movies of our own.

use greenroom_director::format::{Pixels, ScriptType};
use greenroom_director::tools::MovieBuilder;
use greenroom_gfx::{Surface, png};
use greenroom_player::debugger::{Debugger, Line, Step, Watched};
use greenroom_player::{Game, Options, Picture, Player, Redraw, Rgb, tools};
use greenroom_testkit::{MemorySink, Scratch};

use crate::{open, play};

const SCRIPT: &str = "A.DIR, script of member 1 \"rules\"";
const RULES: &str = "\
-- A comment, which decompiled text lacks.
global turns, score

on exitFrame
  set turns = turns + 1
  if turns = 1 then
    set score = 0
  else if turns = 3 then
    set score = bonus(turns) + 1
    set the locH of sprite 1 = 40
  else if turns = 9 then
    put bonus(0)
  end if
end

on bonus n
  set half = 30 / n
  return half
end";

fn movie(is_protected: bool) -> Vec<u8> {
    let mut movie = MovieBuilder::new(64, 32);
    let rules = movie.script("rules", ScriptType::Movie, RULES).unwrap();
    if is_protected {
        movie.draft.members.get_mut(&rules).unwrap().record.script_source.clear();
    }
    let dot = movie.bitmap("dot", Pixels::Indexed(Surface::from_fn(4, 4, |_, _| 255)));
    movie.sprite(1, 1..=1, movie.cell(dot, 10, 10));
    movie.finish().unwrap()
}

fn started(is_protected: bool) -> (Player, Debugger) {
    let game = Game::from_files([("A.DIR".to_owned(), movie(is_protected))]);
    let mut player = open(&game, Options::default());
    let debugger = Debugger::new(&game, &mut player).unwrap();
    (player, debugger)
}

fn play_to_a_stop(player: &mut Player, debugger: &mut Debugger) {
    while debugger.stop().is_none() {
        assert!(player.tick() < 100);
        debugger.arm(player);
        player.step([]);
        debugger.check(player).unwrap();
    }
}

/// The text of the line that it stands before.
fn line(player: &Player, debugger: &mut Debugger) -> String {
    let Line { script, number } = debugger.stop().unwrap().line.clone();
    debugger.source(player, &script).unwrap().unwrap().lines().nth(number as usize - 1).unwrap().trim().into()
}

#[test]
fn an_error_has_its_line_its_tick_and_its_calls() {
    for (is_protected, [failed, called]) in [(false, [17, 12]), (true, [16, 11])] {
        let (mut player, _) = started(is_protected);
        play(&mut player, "", 60, |_| {});
        let error = player.report()["script_errors"][0].as_str().unwrap().to_owned();
        // The first frame begins in tick 1, and nine frames of four ticks end in tick 37.
        let details = format!(
            "(at tick 37; in `set half = 30 / n`; called from {SCRIPT}, handler exitFrame, line {called})"
        );
        assert!(error.starts_with(&format!("{SCRIPT}, handler bonus, line {failed}: ")), "{error}");
        assert!(error.ends_with(&details), "{error}");
    }
}

#[test]
fn steps_go_into_over_out_and_back_across_ticks() {
    let (mut player, mut debugger) = started(false);
    debugger.breakpoints.insert(Line { script: SCRIPT.into(), number: 9 });
    play_to_a_stop(&mut player, &mut debugger);
    debugger.step(&player, Step::Into).unwrap();
    let calls = &debugger.stop().unwrap().capture.calls;
    assert_eq!(Vec::from_iter(calls.iter().map(|call| &call.name)), ["bonus", "exitFrame"]);
    assert_eq!(Vec::from_iter(calls[0].variables.iter().map(|it| &it.value)), ["3", "<Void>"]);
    debugger.step(&player, Step::Out).unwrap();
    assert_eq!(line(&player, &mut debugger), "set the locH of sprite 1 = 40");
    assert!(debugger.run_back(&player).unwrap());
    debugger.step(&player, Step::Over).unwrap();
    assert_eq!(debugger.stop().unwrap().line.number, 10);
    let back = [(); 7].map(|()| {
        assert!(debugger.step_back(&player).unwrap());
        debugger.stop().map(|stop| (stop.tick, stop.line.number)).unwrap()
    });
    assert_eq!(back, [(13, 18), (13, 17), (13, 9), (13, 8), (13, 6), (13, 5), (9, 11)]);
    assert_eq!(player.tick(), 13);
}

#[test]
fn a_protected_movie_stops_on_its_error_and_tells_who_changed_what() {
    let (mut player, mut debugger) = started(true);
    debugger.stops_on_errors = true;
    play_to_a_stop(&mut player, &mut debugger);
    assert_eq!(line(&player, &mut debugger), "set half = 30 / n");
    let score = Watched::Global("score".into());
    assert_eq!(
        debugger.find_change(&player, "score", &score).unwrap(),
        "This line changes score from 0 to 11"
    );
    assert_eq!(line(&player, &mut debugger), "set score = bonus(turns) + 1");
    debugger.find_change(&player, "score", &score).unwrap();
    assert_eq!((debugger.stop().unwrap().tick, line(&player, &mut debugger)), (5, "set score = 0".into()));

    debugger.forget();
    let sprite = debugger.sprite_at(&player, [10, 10]).unwrap().unwrap();
    assert_eq!(sprite.picture.map(|picture| picture.width()), Some(4));
    assert_eq!(debugger.members(&player).unwrap().len(), 2);
}

#[test]
fn edited_scripts_and_pictures_are_mods_and_unedited_ones_change_nothing() {
    let scratch = Scratch::default();
    let path = scratch.write("game/A.DIR", movie(true));
    let sink = MemorySink::default();
    tools::extract(&Game::open(&path, &[]).unwrap(), None, &sink, &()).unwrap();
    sink.take().into_iter().for_each(|(name, bytes)| _ = scratch.write(&format!("out/{name}"), bytes));
    let result = |mods: &[&str]| {
        let mods: Vec<_> = mods.iter().map(|name| scratch.join(name)).collect();
        let mut player = open(&Game::open(&path, &mods).unwrap(), Options::default());
        play(&mut player, "", 2, |_| {});
        let picture = player.draw(Redraw::Changed).clone();
        play(&mut player, "", 30, |_| {});
        (player.eval("score").unwrap().unwrap(), picture, player.report()["warnings"].to_string())
    };
    assert!(result(&["out"]) == result(&[]));

    let script = "out/A.DIR/0001-rules.ls";
    scratch.write(script, scratch.text(script).replace("30 /", "60 /").replace('\n', "\r\n"));
    let mut red = Picture::new(8, 8);
    red.pixels_mut().fill([255, 0, 0, 255]);
    scratch.write("out/A.DIR/0002-dot.png", png::encode(&red).unwrap());
    for mods in [&["out"][..], &["out/A.DIR"], &[script, "out/A.DIR/0002-dot.png"]] {
        let (score, picture, _) = result(mods);
        assert_eq!((&*score, picture.get(15, 15)), ("21", Some(Rgb::hex(0xFF0000))), "{mods:?}");
    }
    scratch.write(script, "on exitFrame\n  if then\nend");
    let (score, _, warnings) = result(&["out"]);
    assert!(score == "11" && warnings.contains("0001-rules.ls") && warnings.contains("line 2"), "{warnings}");
}
