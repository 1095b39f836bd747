//! The fights' stage, colour, the keyboard and films.

use greenroom_core::{Input, Key};

use crate::fixture::*;

fn on_stage(scripts: Scripts) -> Run {
    let mut run = play(scripts);
    run.run("closesetfile (); openstagefile (\"fight.stag\")");
    run
}

#[test]
fn stageflat_reads_and_changes_the_flat() {
    let mut run = on_stage(&[("flat", &(telling("openflat", "") + &telling("closeflat", "")))]);
    assert_eq!(run.run("stageflat (\"fight 2\")").value("findword (stageflat (), \" \", 2)"), "2");
    assert_eq!(
        run.printed(),
        "openflat fight 1 fight 1; closeflat fight 1 fight 1; openflat fight 2 fight 2"
    );
    assert_eq!(run.colour(0, 0), 0x808080);
}

#[test]
fn stageorigin_moves_the_stage_and_snapped_props() {
    let mut run = on_stage(&[]);
    run.run("propxy (\"flag\", 320, 240); propvisible (\"flag\", true); stageorigin (30, 20)");
    assert_eq!([run.colour(29, 100), run.colour(100, 19), run.colour(30, 20)], [0, 0, GREY]);
    assert_eq!(run.value("hittest (makepoint (45, 45))"), "go");
    assert_eq!(run.quarters(), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(run.run("propsnap (\"flag\", true)").quarters(), [RED; 4]);
    // Closing puts it back, and with no stage it does nothing.
    assert_eq!(run.run("closestagefile (); stageorigin (30, 20)").quarters(), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(run.run("openstagefile (\"fight.stag\")").colour(0, 0), GREY);
    assert!(run.problems().is_empty());
}

#[test]
fn the_screens_brightness_is_added_and_held_to_255() {
    let mut run = on_stage(&[]);
    assert_eq!(run.run("screenbrightness (100, -16, -999)").colour(0, 0), 0xa43000);
    assert_eq!(run.value("screenbrightness (3)"), "-255");
}

#[test]
fn contrast_is_a_gamma() {
    let mut run = on_stage(&[]);
    // 255 (64 / 255)^(m / (256 - m)) for m = 128, 64 and 192.
    assert_eq!(run.run("screencontrast (0, 64, -64)").colour(0, 0), u32::from_be_bytes([0, 64, 160, 4]));
    // m is held to 0 and 256.
    assert_eq!(run.run("screencontrast (500, -500, 5)").colour(0, 0), u32::from_be_bytes([0, 255, 0, 71]));
}

#[test]
fn spacebar_is_the_key_held_now() {
    let mut run = play(&[(
        "boot",
        "code mousedown (at)\nwhile not spacebar ()\nendwhile\nmessage (\"skipped\")\nendcode",
    )]);
    assert_eq!(run.click(0, 0).key(Key::Space).ticks(3).printed(), "");
    assert_eq!(run.input(&[Input::Press(Key::Space)]).printed(), "skipped");
    assert_eq!(run.watch("spacebar ()", 2), "true true");
    assert_eq!(run.input(&[Input::Release(Key::Space)]).value("spacebar ()"), "false");
}

const FILM: &str =
    "code keydown (pressed)\nplaymovie (\"clip.move\")\nmessage (actionframe (1), actionframe (2))\nendcode";

#[test]
fn a_film_holds_its_frames_waits_for_a_click_and_then_returns_to_the_script() {
    let mut run = play(&[("boot", FILM)]);
    assert_eq!([run.key(Key::Up).ticks(4).colour(0, 0), run.ticks(1).colour(0, 0)], [RED, GREEN]);
    assert_eq!(run.ticks(50).click(400, 0).colour(0, 0), GREEN);
    assert_eq!((run.click(100, 0).colour(0, 0), run.printed()), (WHITE, String::new()));
    assert_eq!((run.ticks(6).printed(), run.colour(0, 0)), ("true false".into(), GREY));
    assert_eq!(run.key(Key::Up).key(Key::Escape).printed(), "false false");
}

#[test]
fn a_wipe_reveals_the_new_picture_over_its_ticks() {
    let script = "code keydown (pressed)\nstageflat (\"fight 2\")\nvisualeffect (wiperight, 4)\nendcode";
    let mut run = on_stage(&[("boot", script)]);
    run.key(Key::Up).ticks(1);
    assert_eq!([run.colour(319, 0), run.colour(320, 0)], [0x808080, GREY]);
}
