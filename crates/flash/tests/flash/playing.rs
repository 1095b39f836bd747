//! Movies that are made for one rule each.

use greenroom_core::{Engine, Input, Key, Options, Output, Redraw, Rgb};
use greenroom_files::Game;
use greenroom_flash::tools::assemble;
use greenroom_flash::{SCHEMA, Snapshot};

fn open(words: &str) -> Box<dyn Engine> {
    greenroom_flash::open(&Game::from_files([("a.swf".into(), assemble(8, words))]), Options::default())
        .unwrap()
}

fn run(engine: &mut dyn Engine, ticks: u32) -> Output {
    let mut output = Output::default();
    (0..ticks).for_each(|_| engine.step(&[], &mut output));
    output
}

/// A red square of 10 pixels, in a clip.
const SQUARE: &str = "1 'clip 2 createEmptyMovieClip() pop  16711680 1 $clip .beginFill() pop
    0 10 2 $clip .lineTo() pop  10 10 2 $clip .lineTo() pop  10 0 2 $clip .lineTo() pop  0 $clip .endFill() pop";

#[test]
fn a_long_script_is_suspended_and_goes_on_from_a_save() {
    let words = "{ 0 =i :again $i 1 + =i $i 100000 < if:again $i return } =count 0 count() trace stop";
    let mut first = open(words);
    assert_eq!(run(&mut *first, 2).printed, "");
    let mut second = open(words);
    second.restore(&first.snapshot().unwrap()).unwrap();
    for engine in [&mut first, &mut second] {
        assert_eq!(run(&mut **engine, 20).printed, "100000\n");
    }
    assert!(first.snapshot() == second.snapshot());
}

#[test]
fn an_endless_loop_and_an_endless_recursion_are_stopped_and_reported() {
    for (words, ticks) in [(":again goto:again", 300), ("{ 0 again() } =again 0 again()", 2)] {
        let output = run(&mut *open(&format!("{words} 'after trace")), ticks);
        assert_eq!((&*output.printed, output.problems.len()), ("", 1), "{words}");
    }
}

#[test]
fn what_is_not_built_is_reported_by_name() {
    let output = run(&mut *open("0 new:XMLSocket pop 'after trace stop"), 2);
    assert_eq!(output.printed, "after\n");
    assert!(output.problems[0].to_string().contains("XMLSocket"));
}

#[test]
fn escapes_are_utf_8_from_version_6_unless_the_code_page_is_asked_for() {
    for (version, asking, printed) in
        [(8, "", "é\n%C3%A9\n"), (8, "$System 1 .useCodepage=", "Ã©\n%C3%A9\n"), (5, "", "Ã©\n%C3%A9\n")]
    {
        let words = format!("{asking} '%C3%A9 1 unescape() =text $text trace $text 1 escape() trace stop");
        let game = Game::from_files([("a.swf".into(), assemble(version, &words))]);
        let mut engine = greenroom_flash::open(&game, Options::default()).unwrap();
        assert_eq!(run(&mut *engine, 2).printed, printed, "{version} {asking}");
    }
}

#[test]
fn a_clip_is_drawn_where_it_is_and_takes_clicks_there() {
    let mut engine = open(&format!("{SQUARE} $clip {{ $this 30 ._x= }} .onRelease= stop"));
    let mut output = run(&mut *engine, 2);
    let (red, white) = (Some(Rgb::new(255, 0, 0)), Some(Rgb::new(255, 255, 255)));
    for (x, shown) in [(11, [red, white, white]), (9, [white, white, red])] {
        for input in [Input::Move { x, y: 5 }, Input::Press(Key::Mouse), Input::Release(Key::Mouse)] {
            engine.step(&[input], &mut output);
        }
        let picture = engine.draw(Redraw::Changed, &mut output);
        assert_eq!([9, 10, 30].map(|x| picture.get(x, 5)), shown);
    }
}

#[test]
fn a_shared_object_is_kept_in_the_save_folder() {
    let words = "'scores 1 $SharedObject .getLocal() =kept  $kept .data .best trace
        $kept .data 7 .best=  0 $kept .flush() pop stop";
    let (mut first, mut second) = (open(words), open(words));
    assert_eq!(run(&mut *first, 2).printed, "undefined\n");
    second.set_save_folder(first.save_folder().unwrap().clone());
    assert_eq!(run(&mut *second, 2).printed, "7\n");
}

#[test]
fn the_saved_shape_is_recorded() {
    let shapes = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shapes");
    greenroom_testkit::assert_shape::<Snapshot>(shapes, SCHEMA.version(), 1);
}

#[test]
fn a_lost_advert_has_ended_where_any_other_lost_movie_has_not() {
    for (name, has_ended) in [("stinger", "true\n"), ("level", "false\n")] {
        let words = format!(
            "1 'clip 2 createEmptyMovieClip() pop  '/games/{name}.swf 1 $clip .loadMovie() pop
            {{ 1 $clip ._currentframe < trace }} =look  500 $look 2 setInterval() pop stop"
        );
        let printed = run(&mut *open(&words), 50).printed;
        assert_eq!(printed, has_ended);
    }
}

fn pixels_after<const N: usize>(words: &str, places: [(usize, usize); N]) -> [Rgb; N] {
    let mut engine = open(&format!("{SQUARE} {words} stop"));
    let mut output = run(&mut *engine, 2);
    let picture = engine.draw(Redraw::Changed, &mut output);
    places.map(|(x, y)| picture.get(x, y).unwrap())
}

/// By the formulas of the SWF specification.
#[test]
fn blend_modes_join_a_red_square_to_the_colour_under_it() {
    let under = "3368601 1 $_root .beginFill() pop  0 20 2 $_root .lineTo() pop  20 20 2 $_root .lineTo() pop
        20 0 2 $_root .lineTo() pop  0 $_root .endFill() pop";
    for (mode, over_336699) in [
        ("multiply", 0x330000),
        ("screen", 0xff6699),
        ("lighten", 0xff6699),
        ("darken", 0x330000),
        ("difference", 0xcc6699),
        ("add", 0xff6699),
        ("subtract", 0x006699),
        ("invert", 0xcc9966),
        ("overlay", 0x660033),
        ("hardlight", 0xff0000),
    ] {
        let shown = pixels_after(&format!("{under} $clip '{mode} .blendMode="), [(5, 5), (15, 15)]);
        assert_eq!(shown, [over_336699, 0x336699].map(Rgb::hex), "{mode}");
    }
}

#[test]
fn filters_recolour_a_square_and_cast_its_shadow() {
    let filtered = |arguments: &str, class: &str| {
        format!("$clip {arguments} $flash .filters '{class} #53 1 #42 .filters=")
    };
    // Last first: the rows of alpha, blue, green and red. Blue is taken from red.
    let matrix = "0 1 0 0 0  0 0 0 0 1  0 0 0 0 0  0 0 0 0 0  20 #42 1";
    assert_eq!(
        pixels_after(&filtered(matrix, "ColorMatrixFilter"), [(5, 5), (15, 5)]),
        [Rgb::hex(0xff), Rgb::WHITE]
    );
    // Unblurred, opaque and black, at an angle of 0 and a distance of 4.
    let shadow =
        pixels_after(&filtered("0 0 1 0 0 4 6", "DropShadowFilter"), [(9, 5), (13, 5), (14, 5), (5, 10)]);
    assert_eq!(shadow, [Rgb::hex(0xff0000), Rgb::BLACK, Rgb::WHITE, Rgb::WHITE]);
}
