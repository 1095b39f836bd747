//! Angles, the camera, exits, scenes, roads and the chain of events.

use greenroom_core::{Input, Key, Mark};

use crate::fixture::*;

#[test]
fn angles_are_masked_fractions_of_a_turn() {
    let mut run = play(&[]);
    for (code, expected) in [
        ("degmask (-1)", 16_777_215),
        ("simpletodeg (90)", 4_194_304),
        ("degtosimple (simpletodeg (271))", 270),
        ("degtosimple (4265445)", 91),
        ("degdiff (16777215, 3)", 4),
        ("degdiff (0, simpletodeg (270))", 4_194_304),
        ("calcturn (10, 16777000, 100)", 16_777_126),
        ("calcturn (10, 50, 100)", 50),
        ("calcrgb (255, 128, 1)", 0xff8001),
    ] {
        assert_eq!(run.value(code), expected.to_string(), "{code}");
    }
}

#[test]
fn looking_down_is_just_under_a_whole_turn() {
    let mut run = play(&[]);
    assert_eq!(run.run("camerapitch (-5)").value("camerapitch ()"), "16777211");
    assert_eq!(run.value("camerapitch () < simpletodeg (180)"), "false");
}

fn point(run: &mut Run, at: &str) -> String {
    run.value(&format!("pointx (calcpoint ({at})) @ \" \" @ pointy (calcpoint ({at}))"))
}

#[test]
fn the_focal_length_is_half_the_width_over_the_tangent_of_half_the_view() {
    let mut run = play(&[]);
    run.run("camerafov (64 * 65536)");
    // 320 x 101 / 500 is 64.64, which is cut and not rounded.
    assert_eq!(point(&mut run, "500000, 101000, -101000"), "256 304");
    assert_eq!(point(&mut run, "-500000, 0, 0"), "32000 32000");
    // 320 / tan 30° is 554.3.
    assert_eq!(point(run.run("camerafov (simpletodeg (60))"), "500000, 100000, 0"), "210 240");
}

#[test]
fn the_camera_has_a_heading_a_pitch_and_a_roll() {
    let mut run = play(&[]);
    assert_eq!(point(run.run("currentdeg (simpletodeg (90))"), "101000, 500000, 0"), "384 240");
    assert_eq!(
        point(run.run("currentdeg (0); camerapitch (simpletodeg (45))"), "500000, 0, 500000"),
        "320 240"
    );
    // At a quarter turn of roll, left is +z.
    assert_eq!(
        point(run.run("camerapitch (0); cameraroll (simpletodeg (90))"), "500000, 0, 101000"),
        "256 240"
    );
}

#[test]
fn a_quad_covers_the_published_pixels_and_the_last_listed_wins() {
    let mut run = play(&[]);
    let mut at = |x, y| run.value(&format!("hittest (makepoint ({x}, {y})) @ \" \" @ result ()"));
    assert_eq!([at(257, 177), at(383, 303)], ["door quad"; 2]);
    assert_eq!([at(255, 240), at(385, 240), at(320, 175), at(320, 305)], ["a scene"; 4]);
    assert_eq!(at(352, 272), "knob quad");
    // Its left edge is in view, and its right edge is behind the camera.
    assert_eq!(
        run.run("currentdeg (simpletodeg (85)); camerafov (simpletodeg (170))")
            .value("hittest (makepoint (639, 240))"),
        "a"
    );
}

#[test]
fn events_go_quad_node_room_stage_boot() {
    let (passes, forward) =
        (telling("poke", "passcode"), "code mousedown (at)\nsendtoquad (hittest (at), poke ())\nendcode");
    let chain = ["quad", "a", "room", "stage", "library"].map(|name| (name, &*passes));
    let mut run = play(&[&chain[..], &[("boot", forward)]].concat());
    run.run("openstagefile (\"fight.stag\")").click(320, 240);
    assert_eq!(run.printed(), "poke door door; poke a door; poke hall door; poke fight door; poke boot door");

    let mut run = play(&[("a", &telling("poke", "")), ("room", &passes), ("boot", forward)]);
    assert_eq!(run.click(320, 240).printed(), "poke a door");
}

#[test]
fn idle_runs_on_every_frame_at_a_node_and_the_engine_moves_nothing() {
    let mut run = play(&[("boot", "code idle ()\nglobal idles\nidles = idles + 1\nendcode")]);
    assert_eq!(run.watch("idles", 3), "2 3 4");
    run.input(&[Input::Move { x: 0, y: 240 }]).key(Key::Left).key(Key::Up).ticks(5);
    assert_eq!(run.value("currentdeg () @ currentview () @ currentscene ()"), "0nodea");
    // A frame lasts `framerate` ticks.
    assert_eq!(run.run("framerate (3); idles = 0").watch("idles", 7), "1 1 1 2 2 2 3");
}

#[test]
fn exits_are_the_films_that_end_elsewhere_in_road_order() {
    let mut run = play(&[]);
    assert_eq!(run.value("countexits (\"a\") @ countexits (\"b\") @ countexits (\"c\")"), "211");
    assert_eq!(run.value("indextoexit (\"a\", 2, 1)"), "4194304");
    assert_eq!(run.value("nearexit (\"a\", simpletodeg (350)) @ nearexit (\"a\", simpletodeg (60))"), "12");
    assert_eq!(run.value("nodescroll (25, 0, camerafov (), 10) @ currentdeg ()"), "110");
    assert_eq!(run.value("nodescroll (10, 0, camerafov (), 10)"), "false");
}

#[test]
fn launchexit_walks_the_film_between_the_closing_and_opening_events() {
    let events = telling("openscene", "") + &telling("closescene", "");
    let mut run = play(&[("a", &events), ("c", &events)]);
    run.printed();
    run.run("launchexit (\"a\", 2)");
    assert_eq!((run.printed(), run.value("currentview ()")), ("closescene a a".into(), "moving".into()));
    assert_eq!(run.watch("cameraxyz (3)", ROAD_FRAMES), "0 1 2 3 4 5 6 7 8 9");
    assert_eq!(run.ticks(1).printed(), "openscene c c");
    assert_eq!(
        run.value("currentview () @ cameraxyz (2) @ \" \" @ currentdeg ()"),
        format!("node1000000 {}", degrees(99).parts())
    );
}

#[test]
fn a_scene_turns_to_its_next_view_and_walks_the_road_ahead() {
    let mut run = play(&[]);
    run.run("opensetfile (\"hall.sett\", \"s1\", \"v0\"); currentscene (\"right\")");
    assert_eq!(run.watch("currentview ()", 3), "moving v3 v3");
    // No road leaves this view.
    assert_eq!(run.run("currentscene (\"strait\")").watch("currentview ()", 1), "v3");
    assert_eq!(
        run.run("currentscene (\"left\")").watch("currentview () @ degtosimple (currentdeg ())", 2),
        "moving315 v00"
    );
    assert_eq!(
        run.run("currentscene (\"strait\")").watch("currentscene () @ currentview ()", 5),
        "s1moving s1moving s1moving s1moving s2v0"
    );
}

const END_ROAD: &str = "code endroad ()\nmessage (cameraxyz (3))\nendcode";

#[test]
fn pass_k_of_a_road_shows_frame_k_less_one_and_it_arrives_where_it_began_unannounced() {
    let mut run = play(&[("a", &(telling("openscene", "") + &telling("closescene", "")))]);
    run.printed();
    run.run("launchroad (\"north\", true, 4)");
    assert_eq!(run.watch("cameraxyz (3)", 9), "0 1 2 3 4 5 6 7 8");
    assert_eq!(run.value("currentview ()"), "moving");
    // The next-to-last frame was the last one shown, and the camera keeps its angles.
    assert_eq!(run.ticks(1).value("currentscene () @ currentview () @ cameraxyz (3)"), "anode0");
    assert_eq!((run.value("currentdeg ()"), run.printed()), (degrees(98).parts().to_string(), String::new()));
    assert_eq!(run.run("launchroad (\"north\", false, 4)").watch("degtosimple (currentdeg ())", 1), "270");
}

#[test]
fn endroad_comes_n_frames_before_the_end_with_n_held_to_4_and_64() {
    for (n, frames_left) in [(0, 4), (10, 10), (1000, 64)] {
        let mut run = play(&[("a", END_ROAD)]);
        run.run(&format!("launchroad (\"long\", true, {n})")).ticks(90);
        assert_eq!(run.printed(), (79 - frames_left).to_string());
    }
}

#[test]
fn a_second_launch_takes_over_n_frames_on() {
    let mut run = play(&[]);
    run.run("launchroad (\"long\", true, 4)").ticks(2).run("launchroad (\"east\", true, 5)");
    assert_eq!(run.watch("cameraxyz (3)", 8), "2 3 4 5 6 0 1 2");
}

#[test]
fn currentscene_drops_a_road_and_so_does_a_handler_that_leaves() {
    for (leave, place) in [
        ("currentscene (\"a\")", "a"),
        ("currentscene (\"b\")", "b"),
        ("opensetfile (\"hall.sett\", \"c\")", "c"),
    ] {
        let mut run = play(&[("a", &format!("code endroad ()\n{leave}\nendcode"))]);
        run.run("launchroad (\"east\", true, 8)");
        assert_eq!(
            run.watch("currentscene () @ currentview ()", 3),
            format!("amoving {place}node {place}node")
        );
    }
}

#[test]
fn a_room_opens_at_its_first_place_if_the_named_one_is_absent() {
    let mut run = play(&[]);
    assert_eq!(
        run.run("currentscene (\"b\"); opensetfile (\"RJDisk1:HALL.SETT\", \"node99\")")
            .value("currentscene ()"),
        "a"
    );
}

#[test]
fn the_inspector_gets_starts_quads_and_depths() {
    let mut run = play(&[]);
    let starts: Vec<_> =
        run.engine.starts().into_iter().map(|start| format!("{} {}", start.name, start.detail)).collect();
    assert_eq!(starts, ["hall.sett room", "fight.stag stage", "clip.move film"]);
    let marks = |run: &mut Run, name| {
        run.engine.overlays().into_iter().find(|overlay| overlay.name == name).unwrap().marks
    };
    assert_eq!(marks(&mut run, "quads")[0], Mark::rectangle([256.0, 176.0], [384.0, 304.0]));
    assert_eq!(marks(&mut run, "depth"), []);
    let depths = marks(run.run("currentscene (\"b\")"), "depth");
    assert!(depths.contains(&Mark::Label([40.0, 40.0], "3.0".into())));
    assert!(depths.contains(&Mark::Path(vec![[318.0, 98.0], [318.0, 102.0]])));
}
