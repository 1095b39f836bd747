//! Start-up, files, handlers and saves. Each rule is ResidualVM's at 6d4f810e, from the file that the test names.

use greenroom_core::{Input, Key, Options};
use greenroom_files::Game;

use crate::fixtures::{POST, Play, SKY, install, m4b, run_lua};
use crate::residual_media::{SHOW, with_sprite};

/// grim.cpp:423; lua/ldo.cpp:241.
#[test]
fn boot_is_called_whatever_became_of_the_system_script_and_a_call_of_nil_is_skipped() {
    let system = b"function BOOT() first = lacking(1) second = 2 end\nerror('early')";
    let mut play = Play::with(&[("_system.lua", system)]);
    assert_eq!(play.eval("first, second"), "nil\t2");
    let skipped = "_system.lua:1: call expression not a function (`lacking' is nil)";
    assert_eq!(play.problems(), ["_system.lua:2: early", skipped]);
}

/// lab.cpp: `parseMonkey4FileTable`.
#[test]
fn a_file_of_the_same_name_in_another_folder_is_not_taken() {
    let mut game = install(&[("one/x.lua", b"return 1"), ("atwo/x.lua", b"return 0")]);
    game.push(("sfx.m4b".into(), m4b(&[("two/x.lua", b"return 2"), ("x.lua", b"return 3")])));
    let mut play = Play::open(&Game::from_files(game), Options::default());
    assert_eq!(play.eval("dofile('one/x.lua'), dofile('TWO\\\\x.lua'), dofile('x.lua')"), "1\t2\t3");
}

/// grim.cpp: `savegameSave`; lua_v1.cpp: `GetSaveGameData`; emi/emi.cpp: `storeSaveGameImage`.
#[test]
fn a_save_holds_the_strings_and_the_thumbnail_that_its_menu_shows() {
    let mut play = with_sprite("specialty9");
    play.run("system.saveGameCallback = function() local t = {'noon', 'pph.set'} t[0] = 'Ahoy' SubmitSaveGameData(t) end");
    play.run("ScreenshotForSavegame() MakeCurrentSetup(2) Save('Saves/efmi000.gsv')").ticks(1);
    assert_eq!(
        play.eval("local t = GetSaveGameData('efmi000.gsv') return t[0], t[1], t[2], t[3]"),
        "Ahoy\tnoon\tpph.set\tnil"
    );
    assert_eq!(play.eval("GetSaveGameData('x')[2], ThumbnailFromFile(9, 'x')"), "mo.set\tnil");
    assert_eq!(play.run(SHOW).eval("ThumbnailFromFile(9, 'efmi000.gsv')"), "1");
    // The screen takes 160 of the texture's 256 columns.
    assert_eq!([76, 159, 161].map(|column| play.pixel(192 + column, 130)), [POST, SKY, [0; 3]]);
}

/// lua/liolib.cpp; lua/lbuiltin.cpp:528; lua/lmathlib.cpp:145.
#[test]
fn the_librarys_globals_and_file_handles() {
    assert_eq!(
        run_lua("print(_VERSION, _TRIGMODE, _INPUT == _STDIN, _OUTPUT == _STDOUT)"),
        "Lua 3.1 (alpha) deg 1 1"
    );
    assert_eq!(run_lua("print_stack('why') write(_STDERR, 'on')"), "on !Lua: why");
    let two_at_once =
        "a = writeto('a') b = writeto('b') write(a, 'A1\\nA2') write('B') writeto() writeto(a) writeto()
        a = readfrom('a') readfrom('b') print(read(a), read()) _INPUT = a print(read()) readfrom() read(a)";
    assert_eq!(run_lua(two_at_once), "A1 B A2 !t.lua:2: cannot access a closed file");
}

/// grim_controls.cpp:268 and 275; grim.cpp:1060.
#[test]
fn handlers_are_no_tasks_and_hear_only_letters_digits_and_spaces() {
    let mut play = Play::with(&[]);
    assert_eq!(play.eval("system.controls.joy_selected"), "0");
    play.run("system.characterHandler = function(typed) pause_scripts() write(typed, next_script(nil) and '?' or '') end");
    play.run("system.exitHandler = function() write('<exit>') end");
    assert_eq!(
        play.input(Input::Type("a, B7é".into())).input(Input::Press(Key::Q)).output.printed,
        "a B7<exit>"
    );
}

/// detection.cpp, which has the size of each edition's `artAll.m4b`.
#[test]
fn an_edition_that_is_not_english_is_international() {
    let international = |size: usize| {
        let mut game = install(&[]);
        game[1].1.resize(size, 0);
        Play::open(&Game::from_files(game), Options::default()).eval("AreWeInternational()")
    };
    assert_eq!([18_515_664, 18_512_568].map(international), ["nil", "1"]);
}

#[test]
fn whatever_a_bound_leaves_out_is_reported() {
    for (call, reported) in [
        ("BlastText('a')", "blasted texts"),
        ("PushActorCostume(a, 'drunk.cos')", "costumes of one actor"),
        ("ImPushState(0)", "stacked states of music"),
        ("PlaySound('a')", "sounds at once"),
        ("MakeTextObject(strrep('a ', 3000))", "a string is cut at 4096 bytes"),
        ("local b = LoadActor() AttachActor(b, a) a = b", "actors hanging from each other"),
    ] {
        let mut play = Play::with(&[]);
        play.run(&format!("local n = 0 while n < 257 do n = n + 1 {call} end")).ticks(1);
        assert!(
            play.problems().iter().any(|problem| problem.contains(reported)),
            "{call}: {:?}",
            play.problems()
        );
    }
}

#[test]
fn a_checks_report_names_the_unbuilt_functions_and_holds_none_of_the_games_words() {
    use greenroom_grime::script::Lines;
    use greenroom_grime::tools;

    let script =
        tools::compile(b"function secret() SetReverb('secret') end", "a.lua", None, Lines::Kept).unwrap();
    let game = Game::from_files(install(&[("a.lua", &script), ("script.tab", b"DOELgb01\tsecret\r\n")]));
    let report = format!("{:?}", tools::check(&game, &()).unwrap());
    assert!(report.contains("not built: SetReverb") && !report.contains("secret"), "{report}");
}
