//! The player and doors, against the readings of the original that Toyz/rugrats publishes.

use greenroom_core::{Input, Key};
use greenroom_nspace::format::fixed::Bounds;
use greenroom_nspace::format::{Class, Template, Values};

use crate::yard::*;

#[test]
fn a_jump_follows_the_published_arc() {
    let mut play = Yard::open().play(8000, 8000, 0);
    play.tap(Key::Space);
    play.frames_until("player/action", "air");
    assert_eq!(play.number("player/y"), 814);
    assert_eq!(play.watch("player/y"), [668, 544, 442, 362, 304, 268, 253, 260, 289, 340, 413, 508]);
    play.wait(10);
    assert_eq!((play.number("player/y"), play.get("player/action")), (814, "stand".into()));
}

#[test]
fn a_held_jump_is_lifted_for_seven_frames_and_a_part() {
    let mut play = Yard::open().play(8000, 8000, 0);
    play.hold(&[Key::Space]);
    play.frames_until("player/action", "air");
    assert_eq!(play.watch("player/y"), [814 - 150]);
    assert_eq!(play.watch::<7>("player/velocity/y")[5..], [-370, -269]);
}

#[test]
fn the_stick_pushes_in_the_air() {
    let mut play = Yard::open().play(8000, 8000, 0);
    play.act(Key::Space);
    play.hold(&[Key::Up, Key::Left]);
    play.wait(1);
    assert_eq!(play.vector("player/push"), v(-12, 0, 12));
}

#[test]
fn a_running_jump_launches_at_the_published_speed_but_for_one_unit_sideways() {
    let mut play = Yard::open().play(8000, 8000, 1246);
    play.hold(&[Key::Up, Key::Space]);
    play.wait(1);
    let velocity = play.vector("player/velocity");
    assert_eq!((play.number("player/heading"), velocity.y, velocity.z), (1246, -1000, 679));
    // The original has -1 here and we have 0, with a computed sine table in place of the disc's.
    assert!((-1..=0).contains(&velocity.x));
}

#[test]
fn he_turns_160_a_frame() {
    let mut play = Yard::open().play(8000, 8000, 2048);
    play.hold(&[Key::Up, Key::Left]);
    assert_eq!(play.number("player/heading"), 2048);
    assert_eq!(play.watch("player/heading"), [1888, 1728, 1568]);

    let mut play = Yard::open().play(8000, 8000, 2048);
    play.tap(Key::Left);
    assert_eq!(play.watch("player/heading"), [1888; 4]);
}

#[test]
fn more_than_a_quarter_turn_is_made_on_the_spot() {
    let mut play = Yard::open().play(8000, 8000, 0);
    play.hold(&[Key::Down]);
    assert_eq!(play.watch("player/z"), [8000; 7]);
}

#[test]
fn a_stick_near_its_middle_does_nothing() {
    // 2 and 3 of 127 lie on either side of 71 of 4096.
    let turns = |x| {
        let mut play = Yard::open().play(8000, 8000, 0);
        play.frame(&[Input::Stick { x, y: 0 }]);
        play.watch("player/heading") != [0]
    };
    assert_eq!((turns(2), turns(3)), (false, true));
}

#[test]
fn a_wall_met_head_on_stops_him() {
    let mut play = Yard::new(12, 32).play(11000, 19403, 1024);
    play.hold(&[Key::Up]);
    assert_eq!(play.watch("player/x"), [11000, 11170, 11340, 11510, 11680, 11850, 12020, 12020]);
}

#[test]
fn a_slanting_wall_turns_his_step_and_takes_none_of_it() {
    let mut play = Yard::new(12, 32).play(11800, 19403, 512);
    // The reading gives no camera. Its first step, (124, 115), lies along heading 537.
    play.eval("camera 537");
    play.hold(&[Key::Up]);
    assert_eq!(play.watch("player/z"), [19403, 19518, 19688, 19858, 20028]);
    assert_eq!(play.number("player/x"), 11924);
}

#[test]
fn spike_runs_200_a_frame() {
    let mut play = Yard::new(32, 6).on_the_us_disc(4).play(8000, 4500, 0);
    play.hold(&[Key::Up]);
    assert_eq!(play.watch("player/z"), [4500, 4700, 4900, 5100, 5300, 5500, 5700, 5700]);
}

#[test]
fn steps_are_walked_and_ledges_climbed_up_to_their_limits() {
    let outcome = |height, carries| {
        let yard = Yard::open().with(thing(), v(100, 100, 100), 8000, 8700);
        let yard = yard.with(
            Template { flags: Template::CLIMBABLE, ..Template::default() },
            v(2000, 2000, 4000),
            8000,
            14000,
        );
        let mut play = yard.play(8000, 8000, 0);
        play.eval(&format!("put 1 8000 {} 14000", FLOOR + 2000 - height));
        if carries {
            play.act(Key::E)
        } else {
            drop(play.eval("put 0 1000 900 1000"))
        }
        play.hold(&[Key::Up]);
        let has_climbed =
            (0..25).filter(|_| (play.wait(1), play.get("player/action") == "climb").1).count() > 0;
        (FLOOR - play.number("player/floor") == height, has_climbed)
    };
    assert_eq!(
        [256, 257, 1033, 1034].map(|height| outcome(height, false)),
        [(true, false), (true, true), (true, true), (false, false)]
    );
    assert_eq!([521, 522].map(|height| outcome(height, true)), [(true, true), (false, false)]);
}

#[test]
fn a_ledge_of_the_collision_field_is_climbed() {
    let mut play = Yard::open().with_ledge(10, 1024).play(8000, 8000, 0);
    play.hold(&[Key::Up]);
    play.wait(30);
    assert_eq!(play.number("player/floor"), 0);
}

fn with_door(template: Template) -> Yard {
    let leaf = Bounds { min: v(-1000, -1000, -59), max: v(1000, 1000, 59) };
    Yard::open().with_boxes(template, &[leaf], v(7155, 24, 23483))
}

fn hinged(speed: i16, door_open: i16) -> Play {
    let template = Template {
        class: Class::HINGED_DOOR,
        flags: Template::NOT_SOLID,
        values: Values::of_door(speed, door_open, true),
        ..Template::default()
    };
    with_door(template).play(7155, 22400, 0)
}

fn sliding() -> Yard {
    with_door(Template {
        class: Class::SLIDING_DOOR,
        values: Values::of_door(40, -2048, false),
        ..Template::default()
    })
}

#[test]
fn hinged_doors_take_the_published_frames() {
    for (speed, open, frames) in [(512, -896, 53), (512, 1024, 61), (1024, 1024, 31)] {
        let mut play = hinged(speed, open);
        play.tap(Key::F);
        assert_eq!(play.frames_until("objects/0/open", true), Some(frames));
        assert_eq!(play.number("objects/0/swing"), i32::from(open));
    }
    let mut play = hinged(512, -896);
    play.tap(Key::F);
    assert_eq!(play.watch("objects/0/swing"), [-17, -34, -51]);
    play.frames_until("objects/0/open", true);
    play.place(7155, 25000, 2048);
    play.tap(Key::F);
    assert_eq!(play.frames_until("objects/0/open", false), Some(53));
}

#[test]
fn a_door_that_lands_on_its_target_trembles_for_ever_and_ignores_use() {
    let mut play = hinged(32, 1250);
    play.tap(Key::F);
    play.wait(1249);
    play.tap(Key::F);
    assert_eq!(play.watch("objects/0/swing"), [1249, 1250, 1249, 1250]);
}

#[test]
fn a_sliding_door_overshoots() {
    let mut play = sliding().play(7155, 22400, 0);
    play.tap(Key::F);
    assert_eq!(play.frames_until("objects/0/open", true), Some(26));
    assert_eq!(play.number("objects/0/x").abs_diff(7155), 2080);
}

#[test]
fn a_shut_door_stops_a_run_and_a_walk() {
    for (keys, z) in [(&[Key::Up][..], 23020), (&[Key::Up, Key::Shift], 23120)] {
        let mut play = sliding().play(7155, 22000, 0);
        play.hold(keys);
        play.wait(30);
        assert_eq!(play.number("player/z"), z);
    }
}

#[test]
fn random_numbers_are_the_originals() {
    let mut play = Yard::open().play(8000, 8000, 0);
    for state in [0x7cae_9dd4_u32, 0xc583_1547, 0xc119_3aee] {
        assert_eq!(play.eval("random"), (state >> 16 & 255).to_string());
        assert_eq!(play.get("random"), state);
    }
}
