//! What the original changes as it sets a level up, from `fixups.rs` and the pages of levels in Toyz/rugrats.

use greenroom_core::Key;
use greenroom_nspace::format::fixed::{Bounds, Vector};
use greenroom_nspace::format::*;

use crate::things::with_rooms;
use crate::yard::*;

fn lone(level: u8, template: u16, position: Vector) -> Yard {
    Yard::open()
        .on_the_us_disc(level)
        .with_boxes(Template::default(), &[Bounds::about(v(100, 100, 100))], position)
        .numbered(template)
}

#[test]
fn the_props_of_opening_cut_scenes_are_put_away() {
    let hidden: [(u8, &[u16]); 4] = [
        (1, &[127, 514, 608, 609, 1776, 350, 354, 5555]),
        (5, &[130, 1492, 8801]),
        (9, &[91, 800, 804]),
        (12, &[14]),
    ];
    for (level, ids) in hidden {
        let place = |yard: Yard, &id: &u16| {
            yard.with(Template::default(), v(9, 9, 9), 900, 900).placed(|it| it.id = id)
        };
        let all =
            ids.iter().chain(&[600]).fold(Yard::open().on_the_us_disc(level), place).start().eval("bounds");
        assert_eq!(all.matches("room none").count(), ids.len(), "{all}");
    }
    let hub = |id| lone(1, 1, v(21782, -542, -14483)).placed(|it| it.id = id).start().object(0);
    assert!(hub(14).contains("at (47762, 727, 32948)"));
    assert!(hub(80).contains("room 0 at (21782, 746, -14483)"), "outside every room, it is given room 0");
}

#[test]
fn objects_are_moved_changed_and_copied() {
    for (level, template, from, expected) in [
        (3, 98, v(5, 6, 7), &["at (5, 6, -16000)"][..]),
        (3, 100, v(2549, 516, -13770), &["template 623"]),
        (3, 100, v(2549, 516, 0), &["template 100"]),
        (3, 624, v(5, 6, 7), &["at (5, 6, 7)", &format!("at ({}, 6, 7)", 0x16f97)]),
        (4, 203, v(-226_738, 0, 0x1334a), &["-400"]),
        (10, 527, v(0x3b50, 0, -135), &[&format!("at ({}, 0, -135)", 0x3f38)]),
        (15, 54, v(5, 6, 7), &["at (5, 6, 7)", "at (5, 6, 3000)", &format!("at ({}, 6, 3000)", 0x55f0)]),
        (20, 27, v(0x73f9, 152, 3088), &[&format!("152, {})", 0x1400)]),
    ] {
        let all = lone(level, template, from).start().eval("bounds");
        assert!(
            all.lines().count() == expected.len()
                && all.lines().zip(expected).all(|(line, words)| line.contains(words)),
            "{all}"
        );
    }
    for (z, x) in [(500, 5), (1500, 0x4268)] {
        assert!(
            with_rooms(lone(13, 112, v(5, 0, z)), &[0, 1000, 2000], &[])
                .start()
                .object(0)
                .contains(&format!("at ({x}, "))
        );
    }
}

/// A second object of the template is sized by the changed box.
#[test]
fn boxes_are_changed() {
    for (level, template, x, corner) in [
        (3, 883, 0x1bd56, v(100, 100, 2000)),
        (23, 1264, 0, v(4000, 2000, 1000)),
        (27, 232, 0, v(100, 100, 3100)),
        (28, 1168, 0, v(2000, 100, 100)),
    ] {
        let mut yard = lone(level, template, v(x, 0, 0));
        yard.level.placements.push(yard.level.placements[0]);
        assert_eq!(yard.start().size(1), corner.length(), "{template}");
    }
}

#[test]
fn nothing_is_used_in_level_18() {
    for (level, opens) in [(13, true), (18, false)] {
        let door = Template {
            class: Class::SLIDING_DOOR,
            values: Values::of_door(40, -2048, false),
            ..Template::default()
        };
        let mut play =
            Yard::open().on_the_us_disc(level).with(door, v(1000, 1000, 50), 8000, 8900).play(8000, 8000, 0);
        play.act(Key::F);
        assert_eq!(play.get("objects/0/moving"), opens);
    }
}

#[test]
fn level_12_is_played_with_skeleton_44() {
    let mut yard = Yard::open().on_the_us_disc(12);
    yard.level.skeletons.0.remove(&SkeletonId(1));
    let tommy = Template { flags: Template::JOINTED, shape: 1, ..Template::default() };
    assert_eq!(
        yard.with_boxes(tommy, &[], v(30898, STANDING, 14662)).start().vector("player"),
        v(30898, STANDING, 14662)
    );
}

#[test]
fn too_many_copies_are_refused_by_name() {
    let yard = Yard::open()
        .with(crate::roaming::collectible(3), v(9, 9, 9), 900, 900)
        .placed(|it| it.values = [60000, 0, 1]);
    let error = greenroom_nspace::open(&yard.game(), Default::default()).err().unwrap();
    assert!(error.to_string().contains("60000 objects"), "{error}");
}
