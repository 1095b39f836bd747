use greenroom_core::Key::{C, E, F, M, PageUp, Q, Shift, Space, T, W};
use greenroom_core::{Input, Redraw, Rgb};
use greenroom_daggerfall::format::bsa::{self, Key};
use greenroom_daggerfall::format::rdb::{Flat, Light, Model, Resource};
use greenroom_daggerfall::format::texture::Record;
use greenroom_daggerfall::format::{PictureId, text, texture};
use greenroom_gfx::Surface;

use crate::support::{Play, Yard, acting, cuboid, marker};

fn pixel(play: &mut Play, x: usize, y: usize) -> Rgb {
    play.engine.draw(Redraw::Full, &mut play.output).get(x, y).unwrap()
}

#[test]
fn a_low_ledge_is_a_step_a_higher_one_a_jump_and_a_wall_a_climb() {
    for (ledge, walks, jumps) in [(18, true, true), (44, false, true), (200, false, false)] {
        let mut play = Yard::new().solid([-200, 0, -1000], [200, ledge, -100]).play();
        play.hold(&[W, Shift], 60);
        assert_eq!(play.height() == ledge as f32, walks, "{ledge}");
        assert!(walks || (play.north() - 88.0).abs() < 0.1);
        play.hold(&[W, Space], 1);
        play.hold(&[W], 50);
        assert_eq!(play.height() == ledge as f32, jumps, "{ledge}");
        play.hold(&[W, Space], 170);
        play.hold(&[W], 50);
        assert_eq!(play.height(), ledge as f32);
    }
}

#[test]
fn a_ramp_is_walked_and_a_steep_face_is_not() {
    for (angle, is_walked) in [(170, true), (340, true), (440, false)] {
        let tilted = Model { angles: [angle, 0, 0], ..Model::default() };
        let mut play =
            Yard::new().model(cuboid([-200, -8, -900], [200, 0, 0]), "XXX", [0, 0, -40], tilted).play();
        let state = play.hold(&[W], 100);
        assert_eq!(play.height() > 100.0, is_walked, "{angle}: {state}");
    }
}

#[test]
fn a_low_passage_takes_a_crouch() {
    let mut play = Yard::new().solid([-200, 50, -200], [200, 200, -100]).play();
    play.hold(&[W], 100);
    assert!(play.north() < 100.0);
    play.hold(&[W, C], 40);
    play.hold(&[W], 100);
    assert!(play.north() > 220.0);
}

#[test]
fn flight_passes_walls_and_a_fall_out_of_the_dungeon_comes_back() {
    let mut play = Yard::new().slab("XXX", Model::default()).play();
    play.hold(&[F], 1);
    play.hold(&[W, Space], 230);
    assert!(play.north() > 1100.0 && play.height() > 1000.0);
    play.hold(&[F], 1);
    assert_eq!(play.hold(&[], 300)["gait"], "walking");
    assert_eq!([play.north(), play.height()], [0.0; 2]);
}

#[test]
fn a_swimmer_floats_at_the_blocks_water_level_and_can_dive() {
    let mut yard = Yard::new();
    yard.block.cells[0][1].resource = Resource::Flat(Flat { sound: 30, ..marker(10) });
    let mut play = yard.play();
    assert_eq!(play.hold(&[Space], 300)["gait"], "swimming");
    assert!((240.0 - 64.0..240.0).contains(&play.height()), "the eyes are out and the feet are in");
    play.hold(&[C], 200);
    assert!(play.height() < 2.0);
}

#[test]
fn a_platform_carries_whoever_steps_on_it() {
    for (axis, moved) in [(4, [0.0, 100.0]), (1, [100.0, 0.0]), (2, [-100.0, 0.0])] {
        let mut platform = acting(1, 1, -1);
        platform.action.as_mut().unwrap().axis = axis;
        let mut play =
            Yard::new().model(cuboid([-40, 0, -140], [40, 4, -60]), "XXX", [0; 3], platform).play();
        play.hold(&[W], 30);
        play.hold(&[], 200);
        assert!(
            (play.fact("x") - 1000.0 - moved[0]).abs() < 2.0 && play.height() - 4.0 == moved[1],
            "{axis}"
        );
    }
}

#[test]
fn each_trigger_answers_only_its_own_stimuli() {
    for (trigger, fired) in
        [(0, "---"), (2, "e--"), (6, "e--"), (3, "--w"), (5, "-q-"), (8, "eqw"), (9, "e-w")]
    {
        for (key, letter) in [E, Q, W].into_iter().zip(fired.chars()) {
            let mut play = Yard::new().slab("XXX", acting(trigger, 31, -1)).play();
            play.hold(&[key], 30);
            assert_eq!(play.fact("global4") == 1.0, letter != '-', "trigger {trigger}, {key}");
        }
    }
}

#[test]
fn a_door_opens_with_no_action_and_a_lock_gives_way_unless_it_is_magical() {
    for (lock, blows) in [(0, 0), (2, 1), (6, 3), (10, 99)] {
        let mut play = Yard::new().slab("DOR", Model { trigger: lock << 4, ..Model::default() }).play();
        play.hold(&[E], 1);
        let struck = (0..20).find(|_| play.fact("open3") == 1.0 || play.hold(&[Q], 1).is_null());
        assert_eq!(struck.unwrap_or(99), blows);
        play.hold(&[W], 100);
        assert_eq!(play.north() > 200.0, blows != 99);
    }
}

#[test]
fn a_chain_plays_its_sound_runs_through_a_flat_and_ignores_triggers_while_it_moves() {
    let mut yard = Yard::new();
    yard.slab("XXX", Model { sound: 77, ..acting(2, 30, 4) });
    yard.add([0, 0, 300], Resource::Flat(Flat { action: 30, next: 5, ..marker(19) }));
    yard.model(cuboid([0; 3], [8; 3]), "XXX", [300, 0, 0], acting(0, 1, 3));
    yard.files.push(("DAGGER.SND".into(), bsa::write(&[(Key::Number(77), vec![255; 2000])]).unwrap()));
    let mut play = yard.play();
    play.hold(&[E], 1);
    assert!(play.output.sound[100][0] > 1000);
    play.hold(&[E], 58);
    assert_eq!(play.eval("object 5"), "1304 -104 996");
    play.hold(&[E], 60);
    assert_eq!(play.fact("moved5"), 0.0);
}

#[test]
fn a_teleporter_leads_to_the_next_object() {
    let mut play =
        Yard::new().slab("XXX", acting(3, 14, 4)).add([500, 20, 300], Resource::Flat(marker(19))).play();
    play.hold(&[W], 19);
    play.hold(&[], 30);
    assert_eq!(play.eval("where"), "1500 0 700");
}

#[test]
fn a_riddle_holds_its_chain_until_it_is_answered() {
    let mut yard = Yard::new();
    yard.slab("XXX", Model { sound: 9, ..acting(2, 12, 4) });
    yard.add([0, 0, 300], Resource::Flat(Flat { action: 11, sound: 2, ..marker(19) }));
    let texts = [
        (5409, vec!["Who?".into()]),
        (5665, vec!["me".into(), "No one".into()]),
        (8602, vec!["Right.".into()]),
    ];
    yard.files.push(("TEXT.RSC".into(), text::write(&texts.into()).unwrap()));
    let mut play = yard.play();
    for (answer, reply) in [("wwww\n", "Nothing happens."), ("no ONE\n", "Right.")] {
        assert_eq!(play.hold(&[E], 1)["question"], "Who?");
        assert_eq!(play.input(&[Input::Type(answer.into())])["message"], reply);
    }
    assert_eq!(play.north(), 0.0);
}

#[test]
fn an_exit_stops_the_dungeon_which_is_made_anew_on_entry() {
    let mut yard = Yard::new();
    yard.slab("EXT", Model::default()).model(cuboid([0; 3], [8; 3]), "XXX", [300, 0, 0], acting(0, 1, -1));
    let mut play = yard.play();
    let inside = pixel(&mut play, 300, 100);
    play.eval("fire 4");
    play.hold(&[], 28);
    assert_eq!(play.hold(&[E], 100)["enabled"], false);
    assert!(play.fact("moved4") == 0.5 && pixel(&mut play, 300, 100) != inside);
    play.eval("enable");
    play.hold(&[], 30);
    assert_eq!(play.fact("moved4"), 1.0);
    play.eval("disable");
    assert_eq!(play.hold(&[E], 30)["enabled"], true);
    assert_eq!(play.fact("moved4"), 0.0);
}

#[test]
fn what_is_missing_is_marked_and_reported() {
    let mut yard = Yard::new();
    yard.model(cuboid([0; 3], [8; 3]), "XXX", [0, 48, -100], acting(0, 9, -1)).meshes.pop();
    yard.add([-50, 64, -100], Resource::Flat(Flat { picture: PictureId::new(206, 1), ..marker(0) }));
    let mut play = yard.play();
    for x in [330, 150] {
        let Rgb { r, g, b } = pixel(&mut play, x, 230);
        assert!(r == b && r > 2 * g, "{x} is magenta");
    }
    play.eval("fire 3");
    assert!(
        ["mesh 1001 is missing", "TEXTURE.206 is missing", "action 9 (spell)"]
            .iter()
            .all(|words| play.has_problem(words))
    );
}

#[test]
fn the_torch_and_lights_brighten_what_is_near() {
    let mut yard = Yard::new();
    yard.add([-200, 40, -500], Resource::Light(Light { flags: 0, unknown: 0, radius: 50 }));
    let mut play = yard.play();
    let [near, lit, far] = [(320, 470), (170, 288), (470, 288)];
    let torch = pixel(&mut play, near.0, near.1).r;
    play.hold(&[T], 1);
    let [near, lit, far] = [near, lit, far].map(|(x, y)| pixel(&mut play, x, y).r);
    assert!(near == far && torch > near + 30 && lit > far + 80, "{torch} {near} {lit} {far}");
    let overlays = play.engine.overlays();
    assert_eq!(overlays.iter().find(|overlay| overlay.name == "Lights").unwrap().marks.len(), 4);
}

#[test]
fn a_flat_is_animated_and_cut_out() {
    let mut yard = Yard::new();
    let frames =
        [80, 160].map(|index| Surface::from_fn(40, 40, |x, _| if x < 20 { 0 } else { index })).into();
    yard.files
        .push(("TEXTURE.210".into(), texture::write("", &[Record { frames, ..Record::default() }]).unwrap()));
    let mut play =
        yard.add([0, 64, -100], Resource::Flat(Flat { picture: PictureId::new(210, 0), ..marker(0) })).play();
    let first = pixel(&mut play, 350, 200).r;
    play.hold(&[], 5);
    assert_eq!((first + pixel(&mut play, 350, 200).r, pixel(&mut play, 290, 200)), (240, Rgb::BLACK));
}

#[test]
fn the_map_shows_an_upper_floor_once_it_is_peeled_that_high() {
    let mut yard = Yard::new();
    let mut play = yard.solid([1010, 290, -100], [1200, 300, 100]).play();
    play.hold(&[M], 1);
    assert!(pixel(&mut play, 400, 200).r > 100 && pixel(&mut play, 580, 230).r < 40);
    play.hold(&[PageUp], 45);
    assert!(pixel(&mut play, 580, 230).r > 100);
}

#[test]
fn an_exit_that_is_flush_with_a_wall_can_be_used() {
    let mut play = Yard::new().slab("XXX", Model::default()).slab("EXT", Model::default()).play();
    assert_eq!(play.hold(&[E], 1)["enabled"], false);
}
