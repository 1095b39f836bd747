//! Sizes, the nearby list, reach and flights, against the readings that Toyz/rugrats publishes.

use greenroom_core::Key;
use greenroom_nspace::Cylinder;
use greenroom_nspace::format::fixed::{Bounds, Vector};
use greenroom_nspace::format::{Class, Placement, Portal, Room, RoomId, Template, TemplateId, Values};
use serde_json::json;

use crate::yard::*;

const CYLINDER: Cylinder = Cylinder { centre: Vector::ZERO, radius: 750, height: 1800 };

#[test]
fn the_nearby_test_includes_its_boundaries() {
    // 3-4-5, scaled to 750 + 500.
    assert!(CYLINDER.passes(v(750, 0, -1000), 500));
    assert!(!CYLINDER.passes(v(751, 0, -1000), 500));
    for side in [1, -1] {
        assert!(CYLINDER.passes(v(0, side * 2300, 0), 500));
        assert!(!CYLINDER.passes(v(0, side * 2301, 0), 500));
    }
}

#[test]
fn the_nearby_test_wraps_round_in_32_bits() {
    assert!(CYLINDER.passes(v(65536, 0, 1000), 500));
    assert!(!CYLINDER.passes(v(65535, 0, 0), 500));
    // Signed, this square would be negative and pass.
    assert!(!CYLINDER.passes(v(50000, 0, 0), 500));
}

#[test]
fn a_size_of_483_and_of_484_differ() {
    let is_nearby = |half, size| {
        let mut play = Yard::open().with(thing(), half, 8000, 8000 + 750 + 484).play(8000, 8000, 0);
        play.wait(1);
        assert_eq!(play.size(0), size);
        play.get("nearby") == json!([0])
    };
    assert!(!is_nearby(v(279, 279, 279), 483));
    assert!(is_nearby(v(280, 279, 280), 484));
}

#[test]
fn sizes_follow_the_general_rule() {
    let corner = |top| Bounds { min: v(-718, top, -733), max: v(718, 557, 733) };
    let (plain, at) = (Template::default(), v(3000, 0, 3000));
    let mut play = Yard::open()
        .with_boxes(plain, &[], at)
        .with_boxes(
            Template { class: Class(12), values: Values::of_collectible(3), ..plain },
            &[corner(-557)],
            at,
        )
        .with_boxes(plain, &[corner(-557)], at)
        .with_boxes(plain, &[Bounds::about(v(1, 1, 1)), corner(-1000)], at)
        .with_boxes(Template { flags: Template::JOINTED, shape: 2, ..plain }, &[], at)
        .play(8000, 8000, 0);
    assert_eq!([0, 1, 2, 3, 4].map(|object| play.size(object)), [1773, 649, 1167, 1432, 8192]);
    assert!(play.eval("bounds").ends_with("bound (-1773, -1773, -1773) to (1773, 1773, 1773) size 8192"));
}

#[test]
fn only_objects_made_after_a_set_up_change_are_sized_by_it() {
    let mut yard = Yard::open().on_the_us_disc(6).with(Template::default(), v(718, 557, 733), 3000, 3000);
    yard.level.templates.resize(1029, yard.level.templates[0]);
    yard.level.placements = vec![Placement { template: TemplateId(1028), ..yard.level.placements[0] }; 2];
    let mut play = yard.play(8000, 8000, 0);
    assert_eq!([play.size(0), play.size(1)], [1167, 1432]);
}

#[test]
fn the_hubs_blocks_are_hidden_on_the_us_disc_alone() {
    let mut yard = (0..7).fold(Yard::open(), |yard, _| yard.with(thing(), v(100, 100, 100), 8000, 8500));
    yard.level.placements.iter_mut().zip(54..).for_each(|(placement, id)| placement.id = id);
    let nearby = |yard: &Yard| yard.play(8000, 8000, 0).get("nearby");
    assert_eq!(nearby(&yard), json!([0, 1, 2, 3, 4, 5, 6]));
    assert_eq!(nearby(&yard.on_the_us_disc(1)), json!([0, 6]));
}

/// Rooms side by side along z, with portals from the first.
pub fn with_rooms(mut yard: Yard, edges: &[i32], portals: &[u16]) -> Yard {
    let room = |z: &[i32]| Room {
        bounds: Bounds { min: v(0, -8192, z[0]), max: v(32768, 2048, z[1]) },
        ..Room::default()
    };
    yard.level.rooms.0 = edges.windows(2).map(room).collect();
    yard.level.rooms.0[0].portals = portals
        .iter()
        .map(|&room| Portal { corners: [Vector::ZERO; 4], beyond: RoomId(room), closed: false })
        .collect();
    yard
}

#[test]
fn the_nearby_list_goes_by_rooms_newest_first_and_each_hit_to_the_front() {
    let place = |yard: Yard, z| yard.with(thing(), v(100, 100, 100), 8300, z);
    let yard = [8150, 8050, 8250, 8350, 8060, 8160].into_iter().fold(Yard::open(), place);
    let play = with_rooms(yard, &[0, 8100, 8200, 8300, 8400], &[2, 1]).play(8000, 8000, 0);
    // Found as 4 1, then 2, then 5 0. The room of 3 has no portal.
    assert_eq!(play.get("nearby"), json!([0, 5, 2, 1, 4]));
}

#[test]
fn reach_is_as_published() {
    let lifts = |away: i32, heading| {
        let mut play =
            Yard::open().with(thing(), v(333, 333, 334), 8000, 8000 + away).play(8000, 8000, heading);
        assert_eq!(play.size(0), 577);
        play.act(Key::E);
        play.get("player/carries") == 0
    };
    assert!(lifts(1324, 0) && !lifts(1330, 0));
    assert!(lifts(1000, 768) && !lifts(1000, 1024));
    assert!(!lifts(-400, 0));
}

/// With a box in his hands, whose middle is 450 ahead of him.
fn carrying(yard: Yard, z: i32) -> Play {
    let mut play = yard.play(8000, 3000, 0);
    play.act(Key::E);
    play.place(8000, z, 0);
    play.wait(1);
    assert_eq!((play.get("player/carries"), play.number("objects/0/z")), (0.into(), z + 450));
    play
}

fn with_box() -> Yard {
    Yard::open().with(thing(), v(450, 200, 450), 8000, 4000)
}

#[test]
fn a_put_down_is_refused_beside_a_neighbour() {
    let puts_down = |z| {
        let mut play = carrying(with_box().with(thing(), v(256, 256, 256), 8000, z), 12744 - 450);
        play.act(Key::E);
        play.get("player/carries").is_null()
    };
    assert_eq!([13100, 13400, 13500].map(puts_down), [false, false, true]);
}

/// At the start of the flight, before the first frame's gravity.
fn launch(play: &mut Play, key: Key) -> Vector {
    play.tap(key);
    play.frames_until("player/carries", ());
    play.vector("objects/0/velocity") - v(0, 130, 0)
}

#[test]
fn throws_and_put_downs_leave_at_the_published_speeds() {
    // Only the vertical part was read. Forward, the published rule shifts 1737.7 down.
    let mut high = with_box();
    high.level.skeletons.0.values_mut().for_each(|skeleton| skeleton.joints[0].offset.y = -400);
    assert_eq!(
        launch(&mut carrying(Yard { level: high.level.clone(), ..Yard::open() }, 9000), Key::F),
        v(0, -653, 1737)
    );
    assert_eq!(launch(&mut carrying(high, 9000), Key::E), v(0, 0, 109));
}

#[test]
fn he_cannot_jump_for_a_second_after_a_throw() {
    let jumps_after = |frames: usize| {
        let mut play = carrying(with_box(), 9000);
        launch(&mut play, Key::F);
        play.wait(frames - 2);
        play.act(Key::Space);
        play.get("player/action") == "air"
    };
    assert_eq!((jumps_after(29), jumps_after(30)), (false, true));
}

#[test]
fn a_thrown_box_bounces_to_rest_and_a_ball_rolls_on() {
    let distance = |rolls| {
        let yard = Yard::new(32, 64).with(Template { rolls, ..thing() }, v(450, 200, 450), 8000, 4000);
        let mut play = carrying(yard, 9000);
        launch(&mut play, Key::F);
        let falls = play.watch::<16>("objects/0/velocity/y");
        assert!(falls.windows(2).any(|pair| pair[0] > 0 && pair[1] < 0), "no bounce in {falls:?}");
        assert!(play.frames_until("objects/0/velocity", ()).is_some());
        assert_eq!(play.number("objects/0/y"), FLOOR - 200);
        play.number("objects/0/z")
    };
    assert!(distance(true) > distance(false));
}

#[test]
fn a_flight_starts_on_a_rooms_edge_and_not_beyond() {
    let flies = |z| {
        let mut play = carrying(with_rooms(with_box(), &[0, 10_000], &[]), z - 450);
        play.tap(Key::F);
        play.frames_until("player/carries", ());
        let flies = !play.get("objects/0/velocity").is_null();
        play.wait(3);
        assert_eq!(play.vector("objects/0") == v(8000, STANDING, z), !flies);
        flies
    };
    assert_eq!([10_000, 10_001].map(flies), [true, false]);
}

#[test]
fn a_put_down_outside_every_room_is_set_by_the_floor_and_its_least_top() {
    let boxes = [Bounds::about(v(450, 200, 450)), Bounds { min: v(-10, -333, -10), max: v(10, 0, 10) }];
    let yard = Yard::open().with_boxes(thing(), &boxes, v(8000, FLOOR - 200, 4000));
    let mut play = carrying(with_rooms(yard, &[0, 10_000], &[]), 9800);
    play.act(Key::E);
    assert_eq!(play.vector("objects/0"), v(8000, FLOOR - 333, 10_250));
    assert!(play.get("objects/0/velocity").is_null());
}

#[test]
fn a_box_dropped_on_another_rests_on_it_and_is_lifted_first() {
    let mut play =
        carrying(with_box().with(thing(), v(450, 200, 450), 8000, 9700).with_ledge(10, 1024), 3000);
    play.eval("place 8000 -300 10300 2048");
    play.act(Key::E);
    play.frames_until("objects/0/velocity", ());
    assert_eq!((play.get("objects/0/restsOn"), play.number("objects/0/y")), (1.into(), FLOOR - 600));
    play.place(8000, 8700, 0);
    play.act(Key::E);
    assert_eq!(play.get("player/carries"), 0);
}
