//! Start-up, walking, animation, drawing, input, speech, sound and saves.

use greenroom_core::{Input, Key, Mark, Options};
use greenroom_files::Game;
use greenroom_grime::format::sound::{self, Header};
use greenroom_grime::format::text_table::{Cipher, TextTable};
use greenroom_grime::tools;

use crate::fixtures::{POST, Play, SKY, assert_near, files, install, m4b, tone};

#[test]
fn archives_are_searched_in_the_retail_order_and_mods_come_first() {
    let order = [
        "datausr.m4b",
        "x-emi-patch.m4b",
        "i9n.m4b",
        "patch.m4b",
        "artMel.m4b",
        "lip.m4b",
        "local.m4b",
        "sfx.m4b",
        "voiceAll.m4b",
    ];
    let holding = |name: &str| {
        m4b(&[("WHO.lua", format!("return '{name}'").as_bytes()), ("_system.lua", b"function BOOT() end")])
    };
    let game =
        |first: usize| Game::from_files(order[first..].iter().map(|name| (name.to_string(), holding(name))));
    let who = |game: &Game| Play::open(game, Options::default()).eval("dofile('who.lua')");
    assert_eq!((0..order.len()).map(|first| who(&game(first))).collect::<Vec<_>>(), order);
    let patch = tools::diff(b"return 'datausr.m4b'", b"return 'patched'").unwrap();
    for (layer, expected) in [
        (files(&[("who.lua", b"return 'loose'")]), "loose"),
        (files(&[("fix.m4b", &m4b(&[("who.lua.patchr", &patch)]))]), "patched"),
    ] {
        let modded = Game { mods: vec![Game::from_files(layer).tree], ..game(0) };
        assert_eq!(who(&modded), expected);
        assert_eq!(greenroom_grime::detect(&modded), greenroom_grime::detect(&game(0)));
    }
}

#[test]
fn a_walk_goes_round_through_the_sectors_by_the_short_way() {
    let mut play = Play::with(&[]);
    play.run("PutActorAt(a, -2, 0, 1) SetActorFollowBoxes(a, 1) WalkActorTo(a, 2, 0, 1)");
    let mut ticks = 0;
    while play.eval("IsActorMoving(a)") == "1" {
        let [x, _, z] = play.ticks(1).triple("GetActorPos(a)");
        assert!(x.abs() > 0.99 || z > 5.99, "off the floor at {x}, {z}");
        ticks += 1;
    }
    assert_near(play.triple("GetActorPos(a)"), [2.0, 0.0, 1.0], 1e-4);
    assert!((ticks as f32 - (2.0 + 2.0 * 26f32.sqrt()) / 3.28 * 60.0).abs() < 2.0, "{ticks}");
}

#[test]
fn animations_blend_by_weight_and_priority_and_skin_the_mesh() {
    let mut play = Play::with(&[]);
    play.run("p = LoadActor() AttachActor(p, a, 'wrist_l') PutActorAt(p, 0, 0, 0)");
    assert_eq!(play.pixel(160, 200), SKY);
    assert_eq!(play.run("PlayActorChore(a, 'left')").ticks(1).pixel(160, 200), [255, 0, 0]);
    assert_near(
        play.run("PlayActorChore(a, 'right')").ticks(1).triple("GetActorWorldPos(p)"),
        [-1.0, 1.0, 0.0],
        1e-5,
    );
    assert_near(
        play.run("c = PlayActorChore(a, 'high', nil, 0, 1)").ticks(30).triple("GetActorWorldPos(p)"),
        [-0.5, 5.0, 0.0],
        1e-3,
    );
    assert_near(play.ticks(40).triple("GetActorWorldPos(p)"), [0.0, 9.0, 0.0], 1e-5);
    assert_eq!(play.run("StopChore(c, 0.5)").ticks(1).eval("IsChorePlaying(c)"), "1");
    assert_eq!(play.run("StopChore(c, 0.6)").eval("IsChorePlaying(c)"), "nil");
}

#[test]
fn sort_order_light_alpha_and_shadow() {
    let mut play = Play::with(&[]);
    assert_eq!(play.pixel(305, 240), POST);
    assert_eq!(play.run("SetActorSortOrder(a, 0)").pixel(305, 240), [255, 0, 0]);
    assert!(play.run("SetLightIntensity('glow', 0.5)").pixel(320, 240)[0].abs_diff(127) <= 1);
    assert!(
        play.run("SetActorGlobalAlpha(a, 2) SetActorGlobalAlpha(a, 0.5)").pixel(320, 240)[2].abs_diff(100)
            <= 2
    );
    assert_eq!(
        (play.pixel(385, 286), play.run("SetActorSortOrder(a, 5) ActorActivateShadow(a, 1)").pixel(385, 286)),
        (SKY, [0; 3])
    );
    assert_eq!(play.run("ActorActivateShadow(a, 0) SetActorRot(a, 0, 180, 0)").pixel(320, 240), SKY);
}

#[test]
fn enabled_keys_reach_the_button_handler() {
    let mut play = Play::with(&[]);
    play.run("up = system.controls.KEY_UP EnableControl(up) system.buttonHandler = function(key, down) print(key == up, down) end");
    assert_eq!(
        play.input(Input::Press(Key::A)).input(Input::Press(Key::Up)).eval("GetControlState(up)"),
        "1"
    );
    assert_eq!(play.input(Input::Release(Key::Up)).output.printed, "1\t1\t\n1\tnil\t\n");
}

#[test]
fn a_line_is_translated_spoken_and_lasts_as_long_as_its_voice() {
    let table = TextTable::read(b"DOELgb01\tAhoy\r\n").write(Cipher::Emi);
    let mut play =
        Play::with(&[("script.tab", &table), ("gb01.wVC", &sound::write_vima(&tone(11_025), Header::Wav))]);
    let silent = play.picture();
    play.run("SayLine(a, '/gb01/Hello')").ticks(29);
    assert_eq!(play.engine.state()["actors"]["a"]["line"], "Ahoy");
    assert!(play.output.sound.iter().any(|sample| sample[0] > 8000) && play.picture() != silent);
    assert_eq!(play.ticks(2).eval("IsMessageGoing()"), "nil");
}

#[test]
fn what_is_not_built_is_reported() {
    let mut play = Play::with(&[]);
    assert_eq!(
        play.eval("StartMovie('intro.m4b') SetGamma() LockChore() return IsMoviePlaying(), 'a' .. nil"),
        "nil\ta(nil)"
    );
    assert_eq!(play.problems(), ["Bink film intro.m4b", "function SetGamma"]);
}

#[test]
fn preferences_and_the_games_own_saves_live_in_the_save_folder() {
    let mut play = Play::with(&[]);
    play.run("WriteRegistryValue('SfxVolume', 80) n = 1 Save('Saves/one.gsv')")
        .ticks(1)
        .run("n = 2 Load(FileFindFirst('*.gsv'))")
        .ticks(1);
    assert_eq!(play.eval("n"), "1");
    let save_folder =
        play.output.file_changes.into_iter().map(|change| (change.name, change.contents.unwrap())).collect();
    let mut later =
        Play::open(&Game::from_files(install(&[])), Options { save_folder, ..Options::default() });
    assert_eq!(later.eval("ReadRegistryValue('sfxvolume')"), "80");
}

#[test]
fn a_task_that_outruns_its_tick_is_saved_and_nothing_runs_in_between() {
    let mut play = Play::with(&[]);
    play.run("n, others = 0, 0 start_script(function() while 1 do others = others + 1 break_here() end end)");
    play.run("start_script(function() foreach({1}, function() while n < 99999 do n = n + 1 end end) seen = others end)").ticks(2);
    assert_eq!(play.eval("n > 0, seen"), "1\tnil");
    let mut resumed = Play::with(&[]);
    resumed.engine.restore(&play.engine.snapshot().unwrap()).unwrap();
    assert_eq!(resumed.ticks(9).eval("n, seen"), "99999\t0");
}

#[test]
fn overlays_show_sectors_and_attachments() {
    let mut play = Play::with(&[]);
    play.run("p = LoadActor('pole') PutActorInSet(p, 'pph') AttachActor(p, a, 'wrist_l') AttachActor(a, p)");
    assert_eq!(play.problems(), ["AttachActor: a cannot hang from itself"]);
    let overlays = play.engine.overlays();
    let marks = |name: &str| &overlays.iter().find(|overlay| overlay.name == name).unwrap().marks;
    let Mark::Outline(west) = &marks("walk sectors")[0] else { panic!("no outline") };
    assert_near([west[0][0], west[0][1], 0.0], [160.0, 240.0 + 320.0 / 6.0, 0.0], 1e-3);
    assert!(matches!(&marks("attachments")[1], Mark::Label(_, text) if text == "pole on a @ wrist_l"));
}

#[test]
fn a_paused_chore_holds_its_pose_and_can_still_fade_out() {
    let mut play = Play::with(&[]);
    play.run("c = PlayActorChore(a, 'eat_pretzel') PauseChore(c)").ticks(90);
    assert_eq!(play.eval("IsChoreValid(c), IsChorePlaying(c), bites"), "1\tnil\tnil");
    assert_eq!(play.run("StopChore(c, 0.25)").ticks(17).eval("GetActorChores(a).count"), "1");
}

#[test]
fn a_walk_can_avoid_another_actor() {
    let mut play = Play::with(&[]);
    play.run("b = LoadActor() PutActorAt(b, 0.1, 0, 5) WalkActorToAvoiding(a, b, 0, 0, 10)");
    let gaps = (0..220).map(|_| {
        greenroom_gfx::Vec3::from(play.ticks(1).triple("GetActorPos(a)")).distance([0.1, 0.0, 5.0].into())
    });
    assert!(gaps.fold(f32::MAX, f32::min) > 1.0);
    assert_eq!(play.eval("GetActorPos(a)"), "0\t0\t10");
}

#[test]
fn the_console_waits_for_a_long_start_up_and_handlers_hear_of_each_view() {
    let system = b"n = 0 while n < 200000 do n = n + 1 end
        system.camChangeHandler = function(old, new) write(old, '>', new, ' ') end
        system.postCamChangeHandler = function(new) write('at', new, ' ') end
        function BOOT() MakeCurrentSet('pph') end";
    let mut play = Play::with(&[("_system.lua", system)]);
    assert_eq!(play.eval("n"), "200000");
    assert_eq!(play.run("PreviousSetup() write('then ')").ticks(1).output.printed, "at0 0>2 then at2 ");
}
