//! One test for each bug that ResidualVM had, against what the retail game does.

use greenroom_core::Options;
use greenroom_files::Game;
use greenroom_grime::script::Lines;
use greenroom_grime::tools;

use crate::fixtures::{Play, SKY, assert_near, files, install, m4b};

#[test]
fn herman_stops_and_does_not_walk_backwards_after_a_turn() {
    let mut play = Play::with(&[]);
    play.run("PutActorAt(a, -2, 0, 0) SetActorFollowBoxes(a, 1) WalkActorTo(a, -2, 0, 6)").ticks(30);
    let stopped = play.triple("GetActorPos(a)");
    assert_near(stopped, [-2.0, 0.0, 1.64], 0.01);
    play.run("ActorStopMoving(a) SetActorRot(a, 0, 180, 0, 1)").ticks(60);
    assert_eq!((play.triple("GetActorPos(a)"), play.eval("IsActorMoving(a)").as_str()), (stopped, "nil"));
    assert_eq!(play.eval("GetActorRot(a)"), "0\t180\t0");
}

#[test]
fn an_actor_in_pph_closer_is_not_in_pph_close() {
    let mut play = Play::with(&[]);
    play.run("PutActorAt(a, 2, 0, 2)");
    assert_eq!(play.eval("IsActorInSector(a, 'pph_close')"), "nil");
    assert_eq!(play.eval("IsActorInSector(a, 'pph_closer')"), "4\tpph_closer\t8192");
}

#[test]
fn get_actor_sector_filters_by_type_at_the_world_position() {
    let mut play = Play::with(&[]);
    play.run(
        "raft = LoadActor('raft') PutActorAt(raft, 4, 0, 0) AttachActor(a, raft) PutActorAt(a, -2, 0, 2)",
    );
    assert_eq!(play.eval("GetActorSector(a, CAMERA)"), "4\tpph_closer\t8192");
    assert_eq!(play.eval("GetActorSector(a, WALK)"), "2\teast\t4096");
    assert_eq!(play.eval("GetActorSector(a, HOT)"), "nil");
}

#[test]
fn guybrush_can_leave_pegnose_petes_house() {
    let mut play = Play::with(&[]);
    play.run(
        "function TrackGuybrush()
            while 1 do
                if not IsActorInSector(a, box or '') then
                    local id id, box = GetActorSector(a, CAMERA)
                    if box then MakeCurrentSetup(box) end
                end
                break_here()
            end
        end
        PutActorAt(a, -2, 0, 1) SetActorFollowBoxes(a, 1) start_script(TrackGuybrush)",
    );
    let setups = ["2", "-2"]
        .map(|x| play.run(&format!("WalkActorTo(a, {x}, 0, 1)")).ticks(300).engine.state()["setup"].clone());
    assert_eq!(setups, ["pph_closer", "pph_close"]);
}

#[test]
fn a_setup_with_no_background_shows_the_default_picture() {
    let mut play = Play::with(&[]);
    assert_eq!(play.pixel(5, 5), SKY);
    play.run("MakeCurrentSetup(2)");
    assert!(![SKY, [0; 3]].contains(&play.pixel(5, 5)) && play.pixel(5, 5) != play.pixel(0, 5));
    assert_eq!((play.pixel(320, 240), play.problems().len()), ([255, 0, 0], 0));
}

#[test]
fn the_manatee_keeps_its_place_when_attached_to_a_turned_parent() {
    let mut play = Play::with(&[]);
    play.run("b = LoadActor('b') PutActorAt(b, 1, 0, 0) SetActorRot(b, 0, 90, 0) PutActorAt(a, 3, 0, 0) AttachActor(a, b)");
    assert_near(play.triple("GetActorPos(a)"), [0.0, 0.0, 2.0], 1e-6);
    assert_near(play.triple("GetActorWorldPos(a)"), [3.0, 0.0, 0.0], 1e-6);
    assert_near(play.triple("GetActorRot(a)"), [0.0, -90.0, 0.0], 1e-3);
}

#[test]
fn the_pole_stays_where_it_is_when_detached_from_a_chain() {
    let mut play = Play::with(&[]);
    play.run("raft, pole = LoadActor('raft'), LoadActor('pole') AttachActor(a, raft) AttachActor(pole, a, 'wrist_l')");
    play.run("SetActorRot(raft, 0, 30, 0) SetActorSortOrder(raft, 35) PutActorAt(a, 0, 0, 2) PutActorAt(pole, 0, 0, 2) DetachActor(pole)");
    assert_near(play.triple("GetActorPos(pole)"), [2.0, 1.0, 12f32.sqrt()], 1e-5);
    assert_near(play.triple("GetActorRot(pole)"), [0.0, 30.0, 0.0], 1e-3);
    assert_eq!(play.eval("GetActorSortOrder(pole)"), "35");
}

#[test]
fn the_pretzel_follows_the_wrist_and_vanishes_when_its_chores_stop() {
    let mut play = Play::with(&[]);
    play.run("p, bowl = LoadActor('p'), LoadActor('bowl') PutActorInSet(p, 'pph') PlayActorChore(p, 'wear_default', 'meathook.cos')");
    play.run("AttachActor(p, bowl) DetachActor(p) AttachActor(p, a, 'wrist_l') PutActorAt(p, 3, -1, 0)");
    assert_eq!(play.pixel(480, 240), [0, 255, 0]);
    play.run("PlayActorChore(a, 'eat_pretzel', 'drunk.cos')").ticks(31);
    assert_near(play.triple("GetActorWorldPos(p)"), [3.0, 1.0, 0.0], 0.01);
    assert_eq!((play.pixel(480, 200), play.run("StopActorChores(p)").pixel(480, 200)), ([0, 255, 0], SKY));
}

#[test]
fn the_drunk_can_wear_meathooks_costume_or_none() {
    let mut play = Play::with(&[]);
    assert_eq!(play.pixel(320, 240), [255, 0, 0]);
    assert_eq!(
        play.run("StopActorChores(a) PlayActorChore(a, 'wear_default', 'meathook.cos')").pixel(320, 240),
        [0, 255, 0]
    );
    // The rest chore starts again by itself, and must not bring the body back.
    assert_eq!(play.run("SetActorRestChore(a, 'left') StopActorChores(a)").ticks(5).pixel(320, 240), SKY);
}

#[test]
fn play_chore_runs_eat_pretzel_with_all_its_tracks() {
    let mut play = Play::with(&[]);
    play.run("chore = PlayActorChore(a, 'eat_pretzel', 'drunk.cos')").ticks(20);
    assert_eq!(
        (play.eval("bites, IsChorePlaying(chore)").as_str(), play.output.printed.as_str()),
        ("1\t1", "")
    );
    play.ticks(45);
    assert_eq!(
        (play.eval("bites, IsChorePlaying(chore)").as_str(), play.output.printed.trim()),
        ("2\tnil", "crunch")
    );
}

#[test]
fn the_free_demo_boots_and_reads_nil_from_an_empty_registry() {
    let system = b"function BOOT() volume = ReadRegistryValue('SfxVolume') or 'unset' end";
    let game = Game::from_files(files(&[("MagDemo.lab", &m4b(&[("_system.lua", system)]))]));
    assert_eq!(greenroom_grime::detect(&game).unwrap().unwrap().title, "Escape from Monkey Island (demo)");
    let mut play = Play::open(&game, Options::default());
    assert_eq!((play.eval("volume").as_str(), play.problems().len()), ("unset", 0));
}

#[test]
fn emi_jump_starts_jump_script_after_boot() {
    let jumps =
        b"function jump_script(n) if n == 2 then dock() elseif n == 7 then seen = type(a) .. n end end";
    let game = Game::from_files(install(&[("_jumpscripts.lua", jumps)]));
    let mut play = Play::open(&game, Options { start: Some("jump:7".into()), ..Options::default() });
    assert_eq!(play.eval("seen"), "actor7");
    let starts: Vec<_> = play.engine.starts().into_iter().map(|start| start.name).collect();
    assert_eq!(starts, ["jump:2", "jump:7", "pph"]);
}

/// The blog's way to mend a script: compile on a base, diff, pack, and play.
#[test]
fn a_patch_made_with_the_tools_is_applied_as_its_script_loads() {
    let compiled =
        |source: &str, base| tools::compile(source.as_bytes(), "_options.lua", base, Lines::Dropped).unwrap();
    let old = compiled("volume = ReadRegistryValue('SfxVolume')", None);
    let patch = tools::diff(&old, &compiled("volume = prefs.sfxvolume", Some(&old))).unwrap();
    let other_edition = tools::diff(b"another file", b"volume = 1").unwrap();
    let mut game = install(&[("_options.lua", &old)]);
    game.push((
        "residualvm-emi-patch.m4b".into(),
        m4b(&[("_options.lua.patchr", &other_edition), ("_options.lua_1.patchr", &patch)]),
    ));
    let mut play = Play::open(&Game::from_files(game), Options::default());
    assert_eq!(play.eval("prefs = {sfxvolume = 80} dofile('_OPTIONS.lua') return volume"), "80");
    assert_eq!(
        tools::show_patch("_options.lua", &old, &patch).unwrap(),
        "--- a/_options.lua\n+++ b/_options.lua\n@@ -1 +1 @@\n-volume = ReadRegistryValue(\"SfxVolume\")\n+volume = prefs.sfxvolume\n"
    );
}
