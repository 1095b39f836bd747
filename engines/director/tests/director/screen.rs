//! The renderer, on scenes made by hand and at random.

use std::sync::Arc;

use greenroom_core::{Output, Picture, Redraw, Rgb, snapshot};
use greenroom_director::draw::Screen;
use greenroom_director::format::*;
use greenroom_director::scene::CheckMark;
use greenroom_director::scene::{Depth, Display, Look, Quad, Resources, Scene, Sprite};
use greenroom_director_ink::zoom_box::ZoomBox;
use greenroom_gfx::{Point, Rect};
use greenroom_testkit::seeded;
use proptest::prelude::*;
use proptest::sample::select;

use crate::art;

fn draw(screen: &mut Screen, redraw: Redraw, assets: &mut Resources) -> Picture {
    let mut output = Output::default();
    let picture = screen.draw(redraw, assets, &mut output).clone();
    assert_eq!(output.problems, []);
    picture
}

fn block(channel: u16, rect: Rect) -> Sprite {
    Sprite::new(channel, rect, Look::Shape { kind: ShapeKind::Rect, filled: true, pattern: 1, line_size: 0 })
}

fn scene(sprites: impl IntoIterator<Item = Sprite>) -> Scene {
    Scene { sprites: sprites.into_iter().collect(), ..Scene::new(96, 64, Depth::Indexed) }
}

fn black_pixels(picture: &Picture) -> usize {
    picture.pixels().iter().filter(|&&pixel| pixel == Rgb::BLACK.opaque()).count()
}

fn rects() -> impl Strategy<Value = Rect> {
    let side = || prop_oneof![4 => Just(32), 6 => -2..70, 1 => Just(i32::MAX)];
    let place = || prop_oneof![20 => -30..90, 1 => Just(i32::MIN), 1 => Just(i32::MAX - 3)];
    (place(), place(), side(), side())
        .prop_map(|(x, y, width, height)| Rect::sized(Point::new(x, y), width, height))
}

fn looks() -> impl Strategy<Value = Look> {
    use ShapeKind::*;
    let shapes = (select(&[Rect, RoundRect, Oval, LineDown, LineUp][..]), any::<bool>(), 0..66u16, 0..4u8)
        .prop_map(|(kind, filled, pattern, line_size)| Look::Shape { kind, filled, pattern, line_size });
    let fields = || {
        (0..128u8, 0..20usize, 0..20usize, select(&[BoxType::Fixed, BoxType::Scrolling][..])).prop_map(
            |(face, start, end, box_type)| {
                let mut field = art::field(
                    "Some words\rto wrap",
                    50,
                    TextStyle { face: Face(face), ..TextStyle::default() },
                );
                (field.selection, field.info.box_type) = (Some(start..end), box_type);
                field
            },
        )
    };
    let buttons =
        (select(&[ButtonKind::Push, ButtonKind::CheckBox, ButtonKind::Radio][..]), any::<bool>(), fields())
            .prop_map(|(kind, checked, label)| Look::Button { kind, checked, label, mark: CheckMark::Cross });
    prop_oneof![4 => (1..=3u16).prop_map(art::bitmap), 3 => shapes, 1 => fields().prop_map(Look::Field), 1 => buttons]
}

fn sprites() -> impl Strategy<Value = Sprite> {
    let usually = |usual: u8| prop_oneof![3 => Just(usual), 1 => any::<u8>()];
    let rarely = || proptest::bool::weighted(0.2);
    (
        0..6u16,
        rects(),
        select(&Ink::ALL[..]),
        usually(255),
        usually(0),
        usually(255),
        rarely(),
        rarely(),
        looks(),
        (rarely(), rarely()),
        proptest::option::weighted(0.2, any::<[[i8; 2]; 4]>()),
    )
        .prop_map(|(channel, rect, ink, fore, back, blend, trails, hilite, look, flipped, corners)| {
            let quad = corners
                .filter(|_| matches!(look, Look::Bitmap { .. }))
                .map(|corners| Quad::new(corners.map(|corner| corner.map(f64::from))));
            Sprite {
                ink,
                fore_colour: fore.into(),
                back_colour: back.into(),
                blend,
                trails,
                hilite,
                flipped: flipped.into(),
                quad,
                ..Sprite::new(channel, quad.map_or(rect, Quad::bounds), look)
            }
        })
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_zoom_box_begins_as_every_second_pixel_of_its_outline(from in rects(), to in rects()) {
        let mut picture = Picture::new(96, 64);
        let blank = picture.clone();
        ZoomBox::new(from, to, 1).draw(&mut picture);
        for (x, y) in (0..96).flat_map(|x| (0..64).map(move |y| (x, y))) {
            let is_edge = [from.left, from.right.saturating_sub(1)].contains(&x)
                || [from.top, from.bottom.saturating_sub(1)].contains(&y);
            let is_dot = from.contains(Point::new(x, y)) && is_edge && (x + y) % 2 == 0;
            let [drawn, before] = [&picture, &blank].map(|it| it.get(x as usize, y as usize));
            prop_assert_eq!(drawn != before, is_dot, "at {}, {}", x, y);
        }
    }
}

#[derive(Clone, Debug)]
enum Step {
    Add(Sprite),
    Remove(u16),
    Nudge(u16, Point),
    Palette(BuiltInPalette, bool),
    Stage(u8, Depth),
    Transition(Transition),
    ZoomBox(Rect, Rect),
}

fn steps() -> impl Strategy<Value = Step> {
    prop_oneof![
        10 => sprites().prop_map(Step::Add),
        3 => (0..6u16).prop_map(Step::Remove),
        12 => (0..6u16, -9..9, -9..9).prop_map(|(channel, x, y)| Step::Nudge(channel, Point::new(x, y))),
        2 => (select(&BuiltInPalette::ALL[..]), any::<bool>()).prop_map(|(palette, shown)| Step::Palette(palette, shown)),
        1 => (any::<u8>(), select(&[Depth::Indexed, Depth::Direct][..])).prop_map(|(colour, depth)| Step::Stage(colour, depth)),
        1 => (0..54u8, 0..9u8, any::<bool>()).prop_map(|(kind, chunk_size, changing_area_only)| {
            Step::Transition(Transition { kind: TransitionKind(kind), milliseconds: 0, chunk_size, changing_area_only })
        }),
        1 => (rects(), rects()).prop_map(|(from, to)| Step::ZoomBox(from, to)),
    ]
}

fn apply(step: &Step, screen: &mut Screen, assets: &mut Resources) {
    let mut scene = screen.scene().clone();
    match step.clone() {
        Step::Add(sprite) => scene.sprites.push(sprite),
        Step::Remove(channel) => scene.sprites.retain(|sprite| sprite.channel != channel),
        Step::Nudge(channel, by) => (scene.sprites.iter_mut().filter(|sprite| sprite.channel == channel))
            .for_each(|sprite| sprite.rect = sprite.rect.offset(by)),
        Step::Palette(palette, true) => scene.shown_palette = Some(Arc::new(palette.colours())),
        Step::Palette(palette, false) => {
            (scene.palette, scene.shown_palette) = (Arc::new(palette.colours()), None)
        }
        Step::Stage(colour, depth) => (scene.colour, scene.depth) = (colour.into(), depth),
        Step::Transition(transition) => return screen.start_transition(transition),
        Step::ZoomBox(from, to) => screen.zoom_box(from, to, 1),
    }
    scene.sprites.sort_by_key(|sprite| sprite.channel);
    screen.present(scene, assets);
    screen.advance();
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_picture_is_the_same_however_and_whenever_it_is_drawn(steps in proptest::collection::vec(steps(), 40)) {
        let assets = &mut art::assets();
        let [mut dirty, mut full, mut seldom, mut resumed] = [(); 4].map(|()| Screen::new(scene([])));
        for (tick, step) in steps.iter().enumerate() {
            for screen in [&mut dirty, &mut full, &mut seldom, &mut resumed] {
                apply(step, screen, assets);
            }
            let expected = draw(&mut full, Redraw::Full, assets);
            prop_assert!(draw(&mut dirty, Redraw::Changed, assets) == expected, "drawn on every tick, tick {tick}");
            if tick % 7 == 4 {
                resumed = snapshot::decode(&snapshot::encode(&resumed).unwrap()).unwrap();
                prop_assert!(draw(&mut seldom, Redraw::Changed, assets) == expected, "seldom drawn, tick {tick}");
                prop_assert!(draw(&mut resumed, Redraw::Changed, assets) == expected, "resumed, tick {tick}");
            }
        }
    }
}

#[test]
fn a_trail_stays_until_another_sprite_passes_over_it() {
    let (assets, screen) = (&mut art::assets(), &mut Screen::new(scene([])));
    let at = |x| Rect::new(x, 0, x + 10, 10);
    for x in [0, 20, 40] {
        screen.present(scene([Sprite { trails: true, ..block(1, at(x)) }]), assets);
    }
    screen.present(scene([]), assets);
    assert_eq!(black_pixels(&draw(screen, Redraw::Full, assets)), 300);
    let hotspot = Look::Shape { kind: ShapeKind::Rect, filled: false, pattern: 1, line_size: 0 };
    screen.present(scene([block(2, at(20)), Sprite::new(3, at(40), hotspot)]), assets);
    screen.present(scene([]), assets);
    assert_eq!(black_pixels(&draw(screen, Redraw::Changed, assets)), 200);
}

#[test]
fn every_transition_uncovers_the_new_picture_steadily_and_on_time() {
    let assets = &mut art::assets();
    for kind in (1..=52).map(TransitionKind) {
        let screen = &mut Screen::new(scene([]));
        screen.start_transition(Transition {
            kind,
            milliseconds: 500,
            chunk_size: 2,
            changing_area_only: false,
        });
        screen.present(Scene { colour: Colour::BLACK, ..scene([]) }, assets);
        let mut uncovered = Vec::new();
        while screen.busy() {
            uncovered.push(black_pixels(&draw(screen, Redraw::Changed, assets)));
            screen.advance();
        }
        assert_eq!((uncovered.len(), uncovered[0]), (30, 0), "{kind:?}");
        assert!(uncovered.is_sorted() && (1..96 * 64).contains(&uncovered[15]), "{kind:?}: {uncovered:?}");
        assert_eq!(black_pixels(&draw(screen, Redraw::Changed, assets)), 96 * 64);
    }
}

#[test]
fn a_matte_keeps_enclosed_white_and_shapes_the_clickable_area() {
    let assets = &mut art::assets();
    let ring = |x, ink| Sprite { ink, ..Sprite::new(1, Rect::new(x, x, x + 64, x + 64), art::bitmap(1)) };
    let hits =
        [(2, 2), (32, 32), (8, 32)].map(|(x, y)| ring(0, Ink::Matte).contains(Point::new(x, y), assets));
    assert_eq!(hits, [false, true, true]);
    assert!(ring(0, Ink::Copy).contains(Point::new(2, 2), assets));
    assert!(!ring(0, Ink::Matte).intersects(&ring(50, Ink::Matte), assets));
    assert!(ring(0, Ink::Matte).intersects(&ring(50, Ink::Copy), assets));
}

#[test]
fn on_a_32_bit_stage_transparent_is_and_and_ghost_is_or() {
    let assets = &mut art::assets();
    let under = Rgb::hex(0x6699CC);
    let colour = (0..=255).find(|&index| BuiltInPalette::SystemMac.colours()[index] == under).unwrap();
    let mut seen = |ink| {
        let sprite = Sprite { ink, ..Sprite::new(1, Rect::new(0, 0, 32, 32), art::bitmap(3)) };
        let screen = &mut Screen::new(Scene {
            depth: Depth::Direct,
            colour: Colour::Index(colour),
            ..scene([sprite])
        });
        draw(screen, Redraw::Full, assets).get(4, 16).unwrap()
    };
    assert_eq!(seen(Ink::Copy), Rgb::hex(0xAED7FF));
    assert_eq!(seen(Ink::Transparent), Rgb::hex(0xAED7FF & 0x6699CC));
    assert_eq!(seen(Ink::Ghost), Rgb::hex(!0xAED7FF | 0x6699CC));
    assert_eq!(seen(Ink::AddPin), Rgb::WHITE);
}

#[test]
fn text_wraps_at_spaces_and_inside_overlong_words() {
    let assets = &mut art::assets();
    let courier =
        TextStyle { font: "Courier".into(), size: 10, line_height: 12, ascent: 9, ..TextStyle::default() };
    // Seven letters, and the pixel that TEXTWRAP's fields keep spare.
    let layout = art::field("one two abcdefghij\r", 7 * 6 + 1, courier).layout(assets);
    let lines: Vec<_> = layout.lines.iter().map(|line| line.range.clone()).collect();
    assert_eq!(lines, [0..8, 8..15, 15..19, 19..19]);
    assert_eq!((layout.height(), layout.position(10)), (48, Point::new(12, 12)));
    assert_eq!(layout.character_at(Point::new(17, 13)), Some(10));
    assert_eq!(layout.caret_at(Point::new(17, 13)), 11);
}
