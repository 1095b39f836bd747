//! Rules that dreamrefactory needed to play RedJack to its end. Each test names the rule or the file there.

use greenroom_core::{Input, Key, Options};
use greenroom_files::Game;

use crate::fixture::*;

/// typedName
#[test]
fn a_bare_file_name_gets_the_ending_of_its_kind() {
    let mut run = play(&[]);
    run.run(
        "closeshopfile (\"things\"); closecastfile (\"folk\"); closetrackfile (\"sounds\"); closesetfile ()",
    );
    run.run("openshopfile (\"things\"); opencastfile (\"folk\"); opentrackfile (\"sounds\"); opensetfile (\"hall\")");
    run.run("openstagefile (\"fight\"); openpuppetfile (\"pat\")");
    let open =
        "countshops () @ countcasts () @ counttracks () @ currentset () @ currentstage () @ currentpuppet ()";
    assert_eq!(run.value(open), "111hallfightpat");
}

/// redjack/src/input.ts: arrowUp; builtins/df5-ui.ts: key
#[test]
fn the_boot_script_hears_a_key_go_up() {
    let mut run = play(&[("boot", "code keyup (released)\nmessage (released)\nendcode")]);
    assert_eq!(run.input(&[Input::Press(Key::Left), Input::Press(Key::Enter)]).printed(), "");
    assert_eq!(run.value("key (\"left\") @ key (\"Return\") @ key (\"a\") @ key (\"nonsense\")"), "1100");
    assert_eq!(run.input(&[Input::Release(Key::Left), Input::Release(Key::Up)]).printed(), "left");
}

/// starStopsWalk, stopWalkAll, deleteClosesActor and pathWalksNeedRoute
#[test]
fn what_ends_a_walk() {
    let mut run = play(&[("actor", &telling("closeactor", ""))]);
    let mut walks = |then: &str| run.run("walktostar (\"flag\", \"there\")").run(then).value("countwalks ()");
    assert_eq!(
        ["actorstar (\"flag\", \"here\")", "actorstar (\"flag\")", "stopwalk (\"all\")"].map(&mut walks),
        ["0", "1", "1"]
    );
    assert_eq!(walks("makeloop (\"actor\", \"flag\", \"ring\", 9); actordelete (\"flag\")"), "0");
    assert_eq!(
        (run.printed(), run.value("countloops () @ actorexists (\"flag\")")),
        ("closeactor flag flag".into(), "00".into())
    );
    let refusal = run.engine.eval("walkonpath (\"vane\", \"here\", \"here\")", &mut run.output).unwrap_err();
    assert_eq!(refusal.to_string(), "walkonpath: no route joins here and here");
}

/// firstRegionWins; builtins/maze.ts: pointinquad
#[test]
fn the_first_button_and_the_topmost_quad_are_hit() {
    let mut run = play(&[]);
    assert_eq!(
        run.value(
            "pointinquad (\"knob\", makepoint (352, 272)) @ pointinquad (\"door\", makepoint (352, 272))"
        ),
        "10"
    );
    assert_eq!(
        run.run("closesetfile (); openstagefile (\"fight\")").value("hittest (makepoint (15, 25))"),
        "go"
    );
}

/// pointInPropIsBox
#[test]
fn pointinprop_asks_the_rectangle_even_behind_the_scenery() {
    let mut run = play(&[]);
    run.run("currentscene (\"b\")");
    for breed in ["prop", "actor"] {
        run.run(&format!("{breed}xyz (\"flag\", 1500000, 0, 0); {breed}scale (\"flag\", 1000000); {breed}visible (\"flag\", true)"));
    }
    let asked = |x| {
        format!(
            "pointinprop (\"flag\", makepoint ({x}, 240)) @ pointinactor (\"flag\", makepoint ({x}, 240))"
        )
    };
    assert_eq!([330, 310, 200].map(|x| run.value(&asked(x))), ["11", "10", "00"]);
}

/// endAnimTargets and endAnimsOwed. The view is three steps of two ticks.
#[test]
fn endanim_comes_a_pass_late_and_to_a_prop_only_while_it_is_shown() {
    let says = |who: &str| format!("code endanim ()\nmessage (\"{who}\")\nendcode");
    let mut run = play(&[("prop", &says("prop")), ("actor", &says("actor"))]);
    run.run("propview (\"flag\", \"once\"); actorpose (\"flag\", \"once\")");
    assert_eq!([7, 1, 20].map(|ticks| run.ticks(ticks).printed()), ["", "actor", ""]);
    assert_eq!(run.run("propvisible (\"flag\", true)").ticks(8).printed(), "prop");
}

/// session-events.ts: runHandlerChain
#[test]
fn a_closed_rooms_scripts_stop_answering() {
    let (door, passes) =
        (telling("poke", "opensetfile (\"hall\", \"b\")\npasscode"), telling("poke", "passcode"));
    let mut run = play(&[("quad", &door), ("a", &passes), ("room", &passes), ("library", &passes)]);
    assert_eq!(run.run("sendtoquad (\"door\", poke ())").printed(), "poke door door; poke boot door");
}

/// session-events.ts: runHandlerChain
#[test]
fn only_exitcode_keeps_a_key() {
    let router = "code keydown (pressed)\nsendtoscene (\"a\", keydown (pressed))\nendcode";
    let (ends, room) = (telling("keydown", ""), telling("keydown", "if given = \"up\"\nexitcode\nendif"));
    let mut run = play(&[("boot", router), ("a", &ends), ("room", &room), ("library", &ends)]);
    assert_eq!(run.key(Key::Left).printed(), "keydown a a; keydown hall a; keydown boot a");
    assert_eq!(run.key(Key::Up).printed(), "keydown a a; keydown hall a");
}

/// session-events.ts: buildEventChain
#[test]
fn an_event_for_a_stage_or_a_flat_reaches_the_boot_script() {
    let mut run = play(&[("boot", &telling("poke", ""))]);
    run.run("openstagefile (\"fight\"); sendtostage (poke ()); sendtoflat (\"fight 1\", poke ()); sendtoprop (\"flag\", poke ())");
    assert_eq!(run.printed(), "poke boot ; poke boot fight 1");
}

/// maze.ts: camera
#[test]
fn a_nodes_camera_has_no_roll() {
    let mut run = play(&[]);
    assert_ne!(run.run("launchexit (\"a\", 2)").ticks(5).value("cameraroll ()"), "0");
    assert_eq!(run.ticks(10).value("currentscene () @ cameraroll ()"), "c0");
}

/// interp.ts
#[test]
fn booleans_join_as_numbers_and_dividing_by_zero_is_no_error() {
    assert_eq!(play(&[]).value("\"a\" @ true @ false @ 1 / 0"), "a100");
}

/// refusesBusySaves and abandonRunning
#[test]
fn the_player_picks_a_save_which_is_refused_in_a_talk_or_on_a_road_and_a_load_ends_the_script() {
    let keys = "code keydown (pressed)\nif pressed = \"s\"\nsavegame (\"1\")\nelse\nopengame (\"1\")\nendif\nmessage (pressed)\nendcode";
    let mut run = play(&[("boot", keys)]);
    let row = |index: i32| 370 + 24 * index;
    for index in 0..2 {
        assert_eq!(run.run(&format!("n = {index}")).key(Key::S).ticks(3).printed(), "");
        assert_eq!(run.click(99, row(index)).printed(), "s");
    }
    assert_eq!(run.run("n = 9").key(Key::L).click(99, row(4)).value("n") + &run.printed(), "9l");
    assert_eq!(
        [1, 0].map(|index| run.key(Key::L).click(99, row(index)).value("n") + &run.printed()),
        ["1", "0"]
    );
    run.output.file_changes.clear();
    for busy in ["launchroad (\"east\", true, 4)", "openpuppetfile (\"pat\")"] {
        assert_eq!(run.run(busy).key(Key::S).click(99, row(0)).printed(), "s");
    }
    assert!(run.output.file_changes.is_empty());
}

/// builtins/df5-files.ts
#[test]
fn discs_are_listed_and_text_files_and_the_registry_are_kept() {
    let mut disc: Files =
        files(&[]).into_iter().map(|(name, bytes)| (format!("RJDisk1/data/{name}"), bytes)).collect();
    disc.push(("RJDisk1/notes.txt".into(), b"one\r\ntwo\nthree".into()));
    disc.push(("RJDisk3/more.txt".into(), Vec::new()));
    let game = Game::from_files(disc);
    let mut run = Run::of(&game);
    let listed = "countfilenames () @ indextofilename (1) @ countfoldernames () @ indextofoldername (1)";
    let mut list = |start: &str| run.run(&format!("buildfilenames (\"{start}\")")).value(listed);
    assert_eq!(
        ["RJDisk1:", "rjdisk1:Data:f", "RJDisk2:"].map(&mut list),
        ["1notes.txt1data", "2fight.stag0", "00"]
    );
    assert_eq!(run.value("volumename (\"A:b:c.d\") @ filename (\"A:b:c.d\") @ copylocal (\"pat.pupp\", \"C:\", false, true)"), "Ac.d1");

    run.run("opentextfile (\"notes.txt\"); addtextstring (\"2\", 2); addtextstring (\"four\", 0); savetextfile (\"mine\")");
    assert_eq!(run.value("counttextstrings () @ indextotextstring (3)"), "4three");
    assert_eq!(run.output.file_changes[0].contents.as_deref(), Some(&b"one\r\n2\r\nthree\r\nfour"[..]));

    run.run("registrystring (\"Hero\", \"Nick\"); registrynumber (\"day\", 3)");
    let kept = run.output.file_changes.drain(..).map(|change| (change.name, change.contents.unwrap()));
    run.engine =
        greenroom_dreamfactory::open(&game, Options { save_folder: kept.collect(), ..Options::default() })
            .unwrap();
    assert_eq!(run.value("registrystring (\"hero\") @ registrynumber (\"day\") @ registrystring (\"x\") @ registrynumber (\"x\")"), "Nick30");
}

#[test]
fn whatever_a_bound_leaves_out_is_reported() {
    for (call, reported) in [
        ("drawstring (\"a\", n)", "texts on the screen"),
        ("multiplesound (\"hum\")", "sounds at once"),
        ("puppetbevel (\"a\", n)", "bevels"),
    ] {
        let script = format!("code keydown (pressed)\nfor n = 1 to 300\n{call}\nendfor\nendcode");
        assert!(play(&[("boot", &script)]).key(Key::Up).ticks(3).problems()[0].contains(reported), "{call}");
    }
    let mut busy = play(&[]);
    busy.run("delay (99)");
    (0..9).for_each(|_| _ = busy.key(Key::Up));
    assert!(busy.problems()[0].contains("presses waiting"));
}
