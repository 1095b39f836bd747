//! Small rules that published games lean on. Each test names where its values come from.

use greenroom_core::{Input, Key, Options, Problem, Rgb};
use greenroom_director::format::Platform;
use greenroom_files::Game;
use greenroom_testkit::{corpus, corpus_test};

use crate::playing::Stage;
use crate::web::{BLANK, add_script, blank, quietly, stage_of};

pub const VERSION_11: &str = "director/web/openshockwave-d115/temp.dcr";

/// Its own script is in JavaScript syntax, which is reported.
pub fn version_11() -> Stage {
    let mut stage = stage_of(VERSION_11, &[]);
    stage.output.problems.clear();
    stage
}

fn game(path: &str) -> Stage {
    Stage::open(&Game::open(&corpus(&format!("director/{path}")), &[]).unwrap(), Options::default())
}

/// As ScummVM's tests record them from the original.
#[corpus_test]
fn numbers_compare_with_strings_and_lists() {
    quietly(
        &mut blank(),
        &[
            ("(0 = \"\") && (VOID = \"0\") && (VOID = 0)", "1 0 1"),
            ("(\"2/\" < 20) && (\"2000 e\" < 25) && (\"test\" > 3000) && (\"2000\" > 25)", "1 1 1 1"),
            ("(point(2, 2) = 2) && (point(2, 3) = 2) && (2 = [2, 2.0, \"2\"])", "1 0 1"),
            ("[[2, 2], 2].getPos(2)", "2"),
        ],
    );
}

#[corpus_test]
fn lists_are_ordered_by_their_items() {
    quietly(
        &mut blank(),
        &[
            // Summer Resort tells which way it scrolls by the first two.
            (
                "(point(0, 16) > 0) && (point(-16, 0) < 0) && (point(-1, 1) > 0) && (point(0, 0) > 0)",
                "1 1 0 0",
            ),
            ("l = [[10, \"a\"], [9, \"c\"], [9, \"b\"]]\nl.sort()", ""),
            ("l", "[[9, \"b\"], [9, \"c\"], [10, \"a\"]]"),
            ("rect(0, 0, 10, 10) + point(1, 2)", "rect(1, 2, 11, 12)"),
        ],
    );
}

/// From Rosetta Code's entries for Lingo, which give the original's output.
#[corpus_test]
fn value_swallows_errors_and_the_movie_can_be_called() {
    let mut stage = blank();
    add_script(
        &mut stage,
        "movie",
        "m",
        "on twice n\nreturn 2 * n\nend\non ring unused, t\nglobal rung\nrung = t.name\nend",
    );
    quietly(
        &mut stage,
        &[
            ("voidP(value(\"float(1) / 0\"))", "1"),
            ("value(\"[\" & QUOTE & \"a\" & RETURN & \"b\" & QUOTE & \"]]: 0\")[1].line.count", "2"),
            ("call(#twice, _movie, 4) && call(#sqrt, _movie, 4.0)", "8 2.0000"),
            ("9.00719925474099e15", "9.00719925474099e15"),
            ("t = timeout().new(\"timer\", 50, #ring)", ""),
        ],
    );
    stage.run(5);
    quietly(&mut stage, &[("rung", "timer")]);
}

/// Each is reported of a published game by dirplayer's history.
#[corpus_test]
fn loose_forms_are_understood() {
    let mut stage = blank();
    add_script(
        &mut stage,
        "parent",
        "p",
        "property tint\non new me\ntint = rgb(1, 2, 3)\nend\non which me\nreturn me.spriteNum\nend",
    );
    quietly(
        &mut stage,
        &[
            ("value(\"\") && value(\"[1,\\2,\" & RETURN & \"3]\")", "0 [1, 2, 3]"),
            ("l = [1]\nl.addAt(5)\no = script(\"p\").new()\no.tint.red = 9", ""),
            ("l && l.max && o.tint", "[1, 5] 5 rgb( 9, 2, 3 )"),
            ("sprite(4).scriptInstanceList.add(o)\nsprite(4).blend = 40\nsprite(4).blend = VOID", ""),
            ("sendSprite(4, #which) && sprite(4)[#tint].red && (4).sprite.blend", "4 9 40"),
            ("_global[#far] = 3\nchannel(4).name = \"kite\"", ""),
            ("far && channel(\"kite\").number", "3 4"),
        ],
    );
    stage.input(&[Input::Press(Key::A)]);
    quietly(&mut stage, &[("keyPressed(256) && keyPressed(257)", "1 0")]);
}

#[corpus_test]
fn a_hidden_sprite_can_be_rolled_over() {
    let mut stage = blank();
    stage.eval("sprite(1).member = new(#shape)\nsprite(1).visible = 0");
    stage.input(&[Input::Move { x: 5, y: 5 }]);
    quietly(&mut stage, &[("rollOver(1) && sprite(1).rollOver && the rollOver", "1 1 0")]);
}

#[corpus_test]
fn version_11_counts_characters_of_any_script() {
    let mut stage = version_11();
    quietly(
        &mut stage,
        &[
            ("numToChar(934) && charToNum(\"Φ\") && \"Hello world äöü\".length", "Φ 934 15"),
            ("byteArray(\"Hello world äöü\").length", "18"),
            (
                "\"aжb\".char[2] && offset(\"b\", \"aжb\") && chars(\"日本語\", 2, 3) && (\"Ж\" = \"ж\")",
                "ж 3 本語 1",
            ),
            ("m = new(#text)\nm.text = \"жж\"", ""),
            ("m.charPosToLoc(3).locH / m.charPosToLoc(2).locH && m.locToCharPos(point(150, 2))", "2 2"),
            ("voidP(member(\"nobody\")) && member(\"nobody\").number", "1 -1"),
        ],
    );
}

#[test]
fn recoding_between_the_narrow_sets_loses_nothing() {
    let all: Vec<u8> = (0..=255).collect();
    assert_eq!(Platform::Mac.recoded(&Platform::Windows.recoded(&all)), all);
    assert_eq!(Platform::Windows.recoded(&Platform::Mac.encode("ä§é")), Platform::Windows.encode("ä§é"));
}

#[corpus_test]
fn a_published_games_handler_goes_on_after_an_error() {
    // The wrapper hands the game an empty record, which it takes for level 0 before it sets the moves.
    let mut stage = game("web/junkbot/wrapper_junkbot.dcr");
    stage.run(600);
    assert!(matches!(stage.output.problems[..], [Problem::Script { .. }]), "{:?}", stage.output.problems);
    assert_eq!(stage.eval("glob.rankdata[#moves]"), "0");
    assert!(stage.engine.eval("[1][2]", &mut stage.output).is_err());
}

#[corpus_test]
fn a_film_loop_can_be_told() {
    let mut stage = game("web/ben10");
    stage.eval("sprite(900).puppet = 1\nsprite(900).member = member(\"anim_text_go\")");
    stage.eval("tell sprite 900\ngo 3\nown = the frame\nend tell");
    assert_eq!(stage.eval("own && (the frame <> 3)"), "3 1");
}

/// Spybot's tutorial fades its arrows until their blend is below 0, and then back.
#[corpus_test]
fn a_blend_beyond_its_range_is_read_back() {
    let lines = [
        ("sprite(9).blend = -10\nsprite(8).blend = 110", ""),
        (
            "sprite(9).blend && sprite(9).blendLevel && sprite(8).blend && sprite(8).blendLevel",
            "-10 0 110 255",
        ),
    ];
    quietly(&mut blank(), &lines);
}

/// Ben 10's second life is a black screen otherwise.
#[corpus_test]
fn an_empty_channel_that_is_given_back_forgets_its_size() {
    let lines = [
        ("m = new(#bitmap)\nm.image = image(4, 3, 32)\nsprite(9).width = 0\nsprite(9).puppet = 0", ""),
        ("sprite(9).puppet = 1\nsprite(9).member = m", ""),
        ("sprite(9).width && sprite(9).height", "4 3"),
    ];
    quietly(&mut blank(), &lines);
}

#[corpus_test]
fn shapes_are_filled_with_the_movies_own_tiles() {
    // The resort's sea is all blues, where our stand-in for that tile is a red wall.
    let mut stage = game("web/ccsr-ep1");
    stage.eval("sprite(199).puppet = 1\nsprite(199).member = \"Tile.1.x\"\nsprite(199).rect = rect(0, 0, 32, 32)\nupdateStage");
    assert!((0..32).all(|at| matches!(stage.pixel(at, at), Rgb { b: 150.., .. })));
}

#[corpus_test]
fn a_text_member_has_its_stored_paper_and_breaks_at_a_line_feed() {
    // Castle Conquest's tally is white letters in copy ink, on a black stage.
    assert_eq!(game("web/castle-conquest").eval("member(\"tallyNames_txt\").bgColor"), "rgb( 0, 0, 0 )");
    let lines = [
        ("m = new(#text)\nm.text = \"a\" & numToChar(10) & \"b\" & RETURN & numToChar(10) & \"c\"", ""),
        ("m.lineCount", "3"),
    ];
    quietly(&mut blank(), &lines);
}

#[corpus_test]
fn a_stretched_bitmap_meets_its_neighbours() {
    // The middle of a window of Habbo's is two rows high, and stretched to 67.
    let mut stage = game("web/habbo-2001");
    stage.run(900);
    assert_eq!(
        stage.eval("sprite(69).bottom && sprite(70).top && sprite(70).bottom && sprite(71).top"),
        "129 129 196 196"
    );
}

#[corpus_test]
fn a_swa_files_cue_points_pass() {
    let plain = std::fs::read(corpus("director/web/sesame-road-trip/sounds/eb6p01n.swa")).unwrap();
    let cue = [&100_u32.to_be_bytes()[..], b"word", &[0; 28]].concat();
    let file =
        [&356_u32.to_be_bytes()[..], &plain[4..320], &1_u32.to_be_bytes(), &cue, &plain[324..]].concat();
    let mut stage = stage_of(BLANK, &[("a.swa", &file)]);
    quietly(
        &mut stage,
        &[
            ("s = new(#swa)\ns.url = \"a.swa\"\ns.play()", ""),
            ("s.cuePointTimes && s.isPastCuePoint(1)", "[100] 0"),
        ],
    );
    stage.run(10);
    quietly(&mut stage, &[("s.isPastCuePoint(1)", "1")]);
}

#[corpus_test]
fn text_is_cut_and_pasted_within_the_game() {
    let mut stage = blank();
    stage.eval("f = new(#field)\nf.text = \"ab\"\nf.editable = 1\nsprite(1).member = f");
    stage.input(&[Key::Control, Key::A, Key::X, Key::V, Key::V].map(Input::Press));
    quietly(
        &mut stage,
        &[("f.copyToClipBoard()\nmember(9).pasteClipBoardInto()", ""), ("member(9).text", "abab")],
    );
}

#[corpus_test]
fn the_consoles_garbage_is_collected_between_its_lines() {
    let mut stage = blank();
    (0..40).for_each(|_| quietly(&mut stage, &[("image(1500, 1500, 32).width", "1500")]));
}

#[corpus_test]
fn a_selection_is_counted_in_characters() {
    let lines = [
        ("m = new(#text)\nm.text = \"жжab\"\nm.editable = 1", ""),
        ("sprite(9).puppet = 1\nsprite(9).member = m\nthe keyboardFocusSprite = 9", ""),
        ("the selStart = 1\nthe selEnd = 3", ""),
        ("the selStart && the selEnd && the selection", "1 3 жa"),
    ];
    quietly(&mut version_11(), &lines);
}

/// As the dictionary describes `queue`, `play` and `playNext`.
#[corpus_test]
fn queued_sounds_wait_for_play_and_then_follow_each_other() {
    let mut stage = game("web/junkbot");
    stage.eval(
        "repeat with library = 1 to the number of castLibs
           repeat with n = 1 to the number of members of castLib library
             if member(n, library).type = #sound then noise = member(n, library)
           end repeat
         end repeat",
    );
    stage.eval("s = sound(8)\nrepeat with n = 1 to 3\ns.queue([#member: noise, #endTime: 50])\nend repeat");
    let progress = "s.isBusy() && s.getPlayList().count";
    assert_eq!(stage.eval(progress), "0 3");
    stage.eval("s.play()");
    stage.run(1);
    assert_eq!(stage.eval(progress), "1 2");
    stage.eval("s.playNext()");
    assert_eq!(stage.eval(progress), "1 1");
    stage.run(12);
    assert_eq!(stage.eval(progress), "0 0");
}
