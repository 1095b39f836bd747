//! The classes of object, cameras and doors between levels. Each test names its source in Toyz/rugrats.

use greenroom_core::{Key, Output, Redraw, Rgb};
use greenroom_nspace::format::fixed::{Angle, Bounds, Vector};
use greenroom_nspace::format::*;
use serde_json::json;

use crate::things::with_rooms;
use crate::yard::*;

pub fn collectible(kind: i16) -> Template {
    Template { class: Class(12), values: Values::of_collectible(kind), ..Template::default() }
}

fn of_class(class: u8, values: [i16; 8], trigger_radius: u16) -> Template {
    Template { class: Class(class), values: Values(values), trigger_radius, ..Template::default() }
}

/// `goodies.rs`, `fixups.rs`
#[test]
fn class_12_is_collected_and_counted_and_class_11_is_not() {
    let small = v(100, 100, 100);
    let yard = Yard::open().with(collectible(3), small, 8000, 9000).with(collectible(3), small, 20000, 9000);
    let yard = yard.with(collectible(16), small, 8000, 10000).with(collectible(5), small, 20000, 20000);
    let mut play = yard.with(of_class(11, [0; 8], 1), v(500, 900, 100), 8000, 12000).play(8000, 8000, 0);
    assert_eq!([0, 3, 4].map(|object| play.size(object)), [649, 173, 1034]);
    play.hold(&[Key::Up]);
    play.wait(40);
    assert_eq!((play.get("collected"), play.get("count")), (1.into(), json!([1, 2])));
    assert!(play.number("player/z") < 11900);
    assert!(
        play.frames_until("count", ()).is_some_and(|frames| (105..=115).contains(&frames)),
        "1500 dt in all"
    );
}

/// `level-09.md`
#[test]
fn copies_of_a_collectible_take_the_spots_of_their_group() {
    let mut yard =
        Yard::open().with(collectible(4), v(100, 100, 100), 500, 500).placed(|it| it.values = [4, 1, 1]);
    yard = yard.with(collectible(1), v(100, 100, 100), 600, 600).placed(|it| it.values = [9, 0, 0]);
    let spots = (1..)
        .zip([100, 25, 50, 75, 100])
        .map(|(x, threshold)| Spot { position: v(1000 * x, 0, 0), threshold });
    yard.level.landmarks.spots = spots.collect();
    let mut play = yard.start();
    let all = play.eval("bounds");
    assert!((1..=5).all(|x| all.contains(&format!("room 0 at ({x}000, 0, 0)")) == (x > 1)), "{all}");
    assert!(all.lines().count() == 5 && play.object(1).contains("room none"));
}

/// `level-05.md`: template 855 has a step of 50, which the level makes 60, and goes 12288 in 410 fields.
#[test]
fn level_5s_lift_waits_for_a_rider_and_takes_her_down() {
    let lift = Template { flags: 0x4000_0002, ..of_class(11, [0, 50, 0, 0, 12288, 0, 0, 0], 0) };
    let yard = Yard::open().on_the_us_disc(5).with_boxes(
        lift,
        &[Bounds::about(v(2560, 512, 2048))],
        v(8000, -4578, 8000),
    );
    let mut yard = yard.numbered(855);
    yard.level.field.bounds.max.y = 16384;
    yard.level.rooms.0[0].bounds = yard.level.field.bounds;
    yard.level
        .field
        .columns
        .iter_mut()
        .flat_map(|it| it.values_mut())
        .for_each(|stack| stack[0].floor = 12288);
    let mut play = yard.play(20000, 20000, 0);
    assert_eq!(play.watch::<3>("objects/0/y"), [-4578; 3]);
    play.eval("place 8000 -5400 8000");
    assert_eq!(play.frames_until("objects/0/y", 7722), Some(205));
    play.wait(50);
    assert_eq!([play.number("objects/0/y"), play.number("player/floor")], [7722, 7722 - 512]);
}

/// `level-05.md`: template 1156 steps by -32 to -1024 and back, once the player is within 15000.
#[test]
fn a_platform_goes_to_and_fro_once_the_player_has_come_near() {
    let bobbing = Template { flags: 0x1000_0000, ..of_class(11, [0, -32, 0, 0, -1024, 0, 0, 0], 15000) };
    let mut play = Yard::open().with(bobbing, v(500, 24, 500), 25000, 3000).play(3000, 3000, 0);
    play.wait(2);
    let started = play.number("objects/0/y");
    play.place(12000, 3000, 0);
    let heights = play.watch::<80>("objects/0/y");
    assert_eq!((started, heights[1], heights.iter().min(), heights[65]), (1000, 968, Some(&-24), 1000));
}

/// `level-05.md`
#[test]
fn level_5s_doors_rise_512_a_frame_as_she_comes_within_5000() {
    let door = Template { flags: 0x4000_0000, ..of_class(3, [0, -256, 0, 0, 5120, 0, 0, 0], 5000) };
    let yard = Yard::open().on_the_us_disc(5).with(door, v(1000, 1000, 50), 8000, 14000).numbered(843);
    let mut play = yard.play(8000, 9000, 0);
    assert_eq!(play.watch::<2>("objects/0/y"), [24; 2]);
    play.place(8000, 9001, 0);
    assert_eq!(play.watch::<3>("objects/0/y"), [24, -488, -1000]);
    play.wait(60);
    assert!(play.number("objects/0/y") == 24 - 5120 && play.object(0).contains("room none"));
    play.place(8000, 3000, 0);
    assert_eq!(play.frames_until("objects/0/y", 24), Some(11));
}

/// `toys.rs`
#[test]
fn a_spinner_turns_for_each_field_and_a_walker_goes_round_its_posts() {
    let yard = Yard::open().with(of_class(2, [32, 0, 0, 0, 0, 0, 0, 0], 5000), v(100, 100, 100), 8000, 9000);
    let mut yard = yard
        .with(of_class(15, [0; 8], 30000), v(100, 100, 100), 3000, 3000)
        .placed(|it| it.values = [1, 30000, 150]);
    let post = |z, next| Post { position: v(3000, 0, z), neighbours: [next, 0, 0, 0] };
    yard.level.landmarks.posts = vec![post(4000, 2), post(2000, 1)];
    let mut play = yard.play(8000, 8000, 0);
    assert_eq!(play.watch::<3>("objects/0/heading"), [0, 64, 128]);
    assert_eq!(play.watch::<9>("objects/1/z"), [3300, 3400, 3500, 3600, 3700, 3800, 3900, 3900, 3970]);
    assert!(play.watch::<30>("objects/1/z").iter().any(|&z| z < 2200));
}

/// `level-07.md`
#[test]
fn what_reptar_runs_into_becomes_the_next_template() {
    let yard =
        Yard::open().on_the_us_disc(7).with(of_class(14, [0; 8], 15000), v(900, 900, 900), 8000, 11000);
    let rubble = Template { flags: Template::NOT_SOLID, ..Template::default() };
    let mut play = yard.with(rubble, v(900, 90, 900), 30000, 30000).play(8000, 8000, 0);
    play.hold(&[Key::Up]);
    play.wait(10);
    assert!(play.object(0).contains("template 0"));
    play.wait(40);
    assert!(play.object(0).contains("template 1") && play.number("player/z") > 12000);
}

/// `emitters.rs`, `level-01.md`: template 614 sends out model 931 with a period of 10 fields.
#[test]
fn an_emitter_goes_once_its_period_is_past() {
    let tap = Template { emission: 4, ..of_class(10, [10, 0, 1, 1, 5000, 0, 10, 0], 5000) };
    let mut play = Yard::open().with_boxes(tap, &[], v(8000, -4000, 11000)).play(8000, 8000, 0);
    assert_eq!([1, 2, 3].map(|count| play.frames_until("particles", count)), [Some(8), Some(7), Some(7)]);
}

/// `fixups.rs`, `things.rs`, `npc.rs`
#[test]
fn a_placement_may_be_liftable_a_tool_is_never_thrown_and_a_character_is_no_exit() {
    let tool = Template { class: Class(13), ..Template::default() };
    let mut play = Yard::open()
        .with(tool, v(200, 200, 200), 8000, 8800)
        .placed(|it| it.is_liftable = true)
        .play(8000, 8000, 0);
    play.act(Key::E);
    play.act(Key::F);
    assert_eq!(play.get("player/carries"), 0);
    let baby = Template { flags: Template::JOINTED, shape: 2, ..Template::default() };
    let mut play =
        house(Yard::open().with_boxes(baby, &[], v(8000, STANDING, 8800)).placed(|it| it.exit = 2))
            .play(8000, 8000, 0);
    play.act(Key::F);
    assert_eq!(play.get("level"), 1);
}

/// `things.rs`
#[test]
fn a_throw_plays_twice_as_fast() {
    let mut yard = Yard::open().with(thing(), v(200, 200, 200), 8000, 8800);
    let frame = AnimationFrame { duration: 200, ..AnimationFrame::default() };
    yard.level.animations.0.insert(AnimationId(0), vec![frame]);
    yard.more = |disc| {
        disc.executable
            .set_states(SkeletonId(1), &[(StateId(26), [Some(AnimationId(0)), None, None, None])].into())
    };
    let mut play = yard.play(8000, 8000, 0);
    play.act(Key::E);
    play.tap(Key::F);
    assert_eq!(play.frames_until("player/carries", ()), Some(1 + 10));
}

/// `rooms.rs`, `camera.rs`
#[test]
fn a_room_sets_the_cameras_height_or_stands_it_at_a_post() {
    let eye = |level, camera| {
        let mut yard = with_rooms(Yard::open().on_the_us_disc(level), &[0, 10000, 30000], &[1]);
        yard.level.landmarks.posts =
            vec![Post::default(), Post { position: v(2000, -3000, 12000), ..Post::default() }];
        yard.level.landmarks.rooms =
            vec![RoomSettings { room: RoomId(1), cut_scene: 0, camera, post: 2, song: 0 }];
        let mut play = yard.play(8000, 20000, 0);
        play.wait(1);
        play.vector("camera/eye")
    };
    let behind = |above: i32, distance: i32| v(8000, STANDING - above, 20000 - distance);
    for (camera, height) in [(0, 1024), (1, 1024), (6, 200), (7, 500), (8, 1600), (9, 2000), (11, 500)] {
        assert_eq!(eye(1, camera), behind(768 + height, 4096), "{camera}");
    }
    assert_eq!(eye(4, 1), behind(400 + 512, 4096));
    // Reptar's looks up at him from 1000 below and 6400 behind, or as far that way as the floor allows.
    let low = eye(7, 6) - behind(768, 0);
    assert!((low.y * 6400 / -low.z).abs_diff(1000) <= 2, "{low:?}");
    assert_eq!(eye(1, 3), v(2000, -3000, 12000));
}

/// With levels 2, 3, 9, 10 and 15 behind it, and the published spot by the door of level 2.
fn house(yard: Yard) -> Yard {
    let more = |disc: &mut DiscDraft| {
        for number in [2, 3, 9, 10, 15].map(LevelNumber) {
            let mut level = Yard::open().level;
            level.landmarks.rooms = vec![RoomSettings {
                room: RoomId(0),
                cut_scene: if number.0 == 9 { 19 } else { 0 },
                camera: 0,
                post: 0,
                song: 0,
            }];
            level.write(disc, number).unwrap();
            disc.executable.set_start(number, v(4913, STANDING, 20178), Angle::new(2320));
        }
        disc.executable.set_door_spot(LevelNumber(2), v(21914, 779, 10665));
    };
    Yard { more, ..yard.on_the_us_disc(1) }
}

/// `level-01.md`, `gameplay.md`
#[test]
fn the_hubs_doors_have_signs_and_the_hard_ones_wait_for_three_levels() {
    let door = |yard: Yard, exit: u8| {
        yard.with(Template::default(), v(200, 200, 200), 2000 * i32::from(exit), 9000)
            .placed(|it| it.exit = exit)
    };
    let yard =
        [2, 3, 9, 10, 15].into_iter().fold(Yard::open(), door).with(collectible(3), v(9, 9, 9), 4000, 8000);
    let mut play = house(yard).start();
    let visit = |play: &mut Play, level: i32| {
        play.place(2000 * level, 8000, 0);
        let sign = play.get("sign");
        play.tap(Key::F);
        play.wait(1);
        (sign, play.number("level"))
    };
    assert_eq!(
        [3, 15].map(|level| visit(&mut play, level)),
        [(json!("Incident on Aisle 7"), 1), (json!(null), 1)]
    );
    play.place(6000, 8000, 0);
    let red = |play: &mut Play| {
        let picture = play.0.draw(Redraw::Full, &mut Output::default());
        (170..192).any(|y| (230..280).any(|x| picture.get(x, y) == Some(Rgb::hex(0xff0000))))
    };
    assert!(red(&mut play));
    play.place(6000, 6500, 0);
    assert!(!red(&mut play) && play.get("sign").is_null());

    assert_eq!(visit(&mut play, 2), (json!("Grandpa's Teeth"), 2));
    assert_eq!((play.vector("player"), play.number("player/heading")), (v(4913, STANDING, 20178), 2320));
    play.act(Key::H);
    assert_eq!((play.number("level"), play.vector("player")), (1, v(21914, STANDING, 10665)));
    assert!(play.object(5).contains("room none"), "a bar stays found");
    assert_eq!(visit(&mut play, 9).1, 9);
    assert_eq!(play.frames_until("level", 1), Some(1), "cut-scene 19 is an ending");
    visit(&mut play, 10);
    play.act(Key::H);
    assert_eq!(visit(&mut play, 15), (json!("Mirrorland"), 15));
    play.act(Key::H);
    assert_eq!(visit(&mut play, 3).1, 3);
}

/// `mod.md`
#[test]
fn a_faces_flags_say_whether_it_has_a_back_and_how_it_blends() {
    let seen = |flags: u8, is_turned: bool| {
        let mut yard = Yard::open();
        for (z, colour, flags, is_turned) in [(9000, 0x800000, flags, is_turned), (9500, 0x400040, 0, false)]
        {
            yard = yard.with_boxes(Template::default(), &[], v(8000, 0, z));
            let side = if is_turned { -3000 } else { 3000 };
            let vertices: Vec<Vector> =
                vec![v(-side, -3000, 0), v(side, -3000, 0), v(-side, 3000, 0), v(side, 3000, 0)];
            let faces = vec![Face {
                corners: [0, 1, 2, 3],
                is_quad: true,
                colours: [Rgb::hex(colour); 4],
                texture: None,
                flags,
            }];
            *yard.level.models.by_id.values_mut().last().unwrap() =
                Model { radius: 5000, boxes: Vec::new(), mesh: Mesh { vertices, faces } };
        }
        let Rgb { r, b, .. } =
            yard.play(8000, 8000, 0).0.draw(Redraw::Full, &mut Output::default()).get(256, 60).unwrap();
        [r, b].map(|level| (u16::from(level) + 8) / 16)
    };
    assert_eq!([seen(0, false), seen(0, true), seen(1, true)], [[8, 0], [4, 4], [8, 0]]);
    assert_eq!([0x80, 0xa0, 0xc0, 0xe0].map(|flags| seen(flags, false)), [[6, 2], [12, 4], [0, 4], [6, 4]]);
}
