//! Where props and actors are drawn, how large, and what hides them. Each rule is tried on both.

use greenroom_gfx::Rect;

use crate::fixture::*;

/// `#` stands for `prop` or `actor`.
struct Figure(Run, &'static str);

impl Figure {
    fn with(&mut self, lines: &str) -> &mut Run {
        self.0.run(&lines.replace('#', self.1).replace("F,", "\"flag\",").replace("V,", "\"vane\","))
    }
}

/// The flag stands 500,000 ahead, where a scale of 1,570,000 draws it at its own size.
fn both() -> [Figure; 2] {
    ["prop", "actor"].map(|breed| {
        let mut figure = Figure(play(&[]), breed);
        figure.with("#xyz (F, 500000, 0, 0); #scale (F, 1570000); #visible (F, true); #scale (V, 1570000)");
        figure
    })
}

#[test]
fn a_frame_is_drawn_at_scale_times_focal_over_a_thousand_depths() {
    for mut figure in both() {
        assert_eq!(figure.0.covered(), Rect::new(270, 190, 370, 290));
        // The published case: 0.0512 of 100 pixels.
        assert_eq!(figure.with("#scale (F, 80000)").covered().width(), 5);
        assert_eq!(figure.with("#scale (F, 800000)").covered().width(), 51);
        // The size follows the depth along the view, and not the distance.
        assert_eq!(figure.with("#xyz (F, 500000, 301000, 101000)").covered(), Rect::new(103, 151, 154, 202));
        assert!(figure.with("#xyz (F, -500000, 0, 0)").covered().is_empty());
    }
}

#[test]
fn a_side_is_held_to_4096_pixels() {
    for mut figure in both() {
        // Its point is 2,048 pixels left of x = 100, and it would be 64,000 wide.
        figure.with("#scale (F, 200000000); #xyz (F, 100000, 708800, 0)");
        assert_eq!(figure.0.covered(), Rect::new(0, 0, 100, 480));
    }
}

#[test]
fn ref_lowers_the_point_that_gives_the_size() {
    for mut figure in both() {
        figure.with("#visible (F, false); #visible (V, true); #scale (V, 500000); #xyz (V, 500000, 0, 0)");
        let level = figure.0.covered().width();
        // Lowered by -500,000, so at 45° of pitch its depth is 1,500,000 / √2 and not 1,000,000 / √2.
        let pitched =
            figure.with("#xyz (V, 500000, 0, 500000); camerapitch (simpletodeg (45))").covered().width();
        assert_eq!((level, pitched), (32, 15));
    }
}

#[test]
fn sprites_are_sorted_far_first_by_distance_and_not_by_depth() {
    for mut figure in both() {
        // The vane is less deep than the flag, but further away.
        figure.with("#visible (V, true); #xyz (V, 480000, -200000, 0); #scale (V, 6000000)");
        assert_eq!(figure.0.quarters(), [RED, GREEN, BLUE, WHITE]);
        assert_eq!(figure.with("#xyz (V, 480000, -100000, 0)").quarters(), [BLUE; 4]);
    }
}

#[test]
fn the_far_limit_cuts_at_the_distance_less_the_zclip() {
    for mut figure in both() {
        let mut shown = |lines| !figure.with(lines).covered().is_empty();
        assert!(shown("#xyz (F, 1349999, 0, 0)"));
        assert!(!shown("#xyz (F, 1350000, 0, 0)"));
        assert!(!shown("#xyz (F, 1080000, 810000, 0)"));
        assert!(shown("#zclip (F, 1)"));
    }
}

#[test]
fn the_frame_is_nearest_the_facing_less_the_bearing_to_the_camera() {
    for mut figure in both() {
        figure.with("#visible (F, false); #visible (V, true); #xyz (V, 500000, 0, 0)");
        let colours = [180, 260, 10, 100]
            .map(|facing| figure.with(&format!("#deg (V, simpletodeg ({facing}))")).colour(320, 240));
        assert_eq!(colours, [RED, GREEN, BLUE, WHITE]);
        assert_eq!(
            figure.with("#xyz (V, 0, 500000, 0); currentdeg (simpletodeg (90))").colour(320, 240),
            BLUE
        );
    }
}

#[test]
fn camerahi_is_stored_and_plays_no_part() {
    let [mut figure, _] = both();
    let before = figure.0.picture().clone();
    assert_eq!(figure.with("camerahi (90000)").value("camerahi ()"), "90000");
    assert!(*figure.0.picture() == before);
}

#[test]
fn a_card_has_its_hot_spot_on_the_point_and_a_thousandth_of_its_scale_to_a_pixel() {
    for mut figure in both() {
        assert_eq!(
            figure.0.value(&format!("{0}istrue3d (\"flag\") @ {0}isfacer (\"flag\")", figure.1)),
            "01"
        );
        // 100 pixels of 2,000 units, 500,000 away: the published quad's square.
        assert_eq!(
            figure.with("#istrue3d (F, true); #scale (F, 2000000)").covered(),
            Rect::new(256, 176, 384, 304)
        );
        assert_eq!(figure.0.quarters(), [RED, GREEN, BLUE, WHITE]);
    }
}

#[test]
fn a_facer_turns_to_the_camera_and_another_is_square_to_its_own_heading() {
    for mut figure in both() {
        figure.with("#istrue3d (F, true); #xyz (F, 0, 500000, 0); currentdeg (simpletodeg (90))");
        assert_eq!(figure.0.quarters(), [RED, GREEN, BLUE, WHITE]);
        assert!(figure.with("#isfacer (F, false)").covered().is_empty());
        assert_eq!(figure.with("#deg (F, simpletodeg (90))").quarters(), [RED, GREEN, BLUE, WHITE]);
        assert_eq!(figure.with("#deg (F, simpletodeg (270))").quarters(), [GREEN, RED, WHITE, BLUE]);
    }
}

#[test]
fn a_card_rolls_flips_and_pitches() {
    for mut figure in both() {
        // A positive roll turns its right towards up.
        assert_eq!(
            figure.with("#istrue3d (F, true); #roll (F, simpletodeg (90))").quarters(),
            [GREEN, WHITE, RED, BLUE]
        );
        assert_eq!(figure.with("#roll (F, 0); #flip (F, 1)").quarters(), [GREEN, RED, WHITE, BLUE]);
        assert_eq!(figure.with("#flip (F, 2)").quarters(), [BLUE, WHITE, RED, GREEN]);
        // At a quarter turn of pitch, down is (-1, 0, 0): it lies flat, from 400,000 to 600,000, with its top furthest.
        figure.with(
            "#flip (F, 0); #pitch (F, simpletodeg (90)); #scale (F, 2000000); #xyz (F, 500000, 0, -150000)",
        );
        let Rect { top, bottom, .. } = figure.0.covered();
        assert_eq!(
            (top, bottom, figure.0.colour(310, 325), figure.0.colour(330, 355)),
            (320, 360, RED, WHITE)
        );
    }
}

#[test]
fn the_sphere_hides_each_pixel_by_the_depth_along_the_view_less_the_zclip() {
    for mut figure in both() {
        assert_eq!(
            figure.with("currentscene (\"b\"); #xyz (F, 1500000, 0, 0)").quarters(),
            [GREY, GREEN, GREY, WHITE]
        );
        assert_eq!(
            figure.0.value("hittest (makepoint (310, 240)) @ hittest (makepoint (330, 240))"),
            "bflag"
        );
        assert_eq!(figure.with("#zclip (F, 199999)").colour(310, 230), GREY);
        assert_eq!(figure.with("#zclip (F, 200000)").colour(310, 230), RED);
        // Behind all of the depths under it, it is dropped.
        assert!(figure.with("#zclip (F, 0); #xyz (F, 1500000, 200000, 0)").covered().is_empty());
        // 352,000 away, but only 290,000 along the view.
        assert_eq!(figure.with("#xyz (F, 1290000, 200000, 0)").colour(90, 230), RED);
    }
}

#[test]
fn a_film_hides_by_its_own_depths() {
    for mut figure in both() {
        assert_eq!(figure.with("launchexit (\"a\", 1)").ticks(2).quarters(), [GREY, GREEN, GREY, WHITE]);
    }
}

#[test]
fn a_card_is_hidden_by_its_depth_at_each_pixel() {
    for mut figure in both() {
        // Flat, from 200,000 to 400,000 ahead and 100,000 down. Row 346.7 is 300,000 ahead.
        figure.with("currentscene (\"b\"); #istrue3d (F, true); #pitch (F, simpletodeg (90)); #scale (F, 2000000); #xyz (F, 1300000, 0, -100000)");
        assert_eq!(
            [(310, 345), (310, 348), (330, 345)].map(|(x, y)| figure.0.colour(x, y)),
            [GREY, BLUE, GREEN]
        );
    }
}

#[test]
fn ink_is_opacity_in_eighths_and_brightness_is_added() {
    for mut figure in both() {
        for (ink, alpha) in [(1, 31), (4, 127), (7, 223), (8, 255)] {
            assert_eq!(
                figure.with(&format!("#ink (F, {ink})")).colour(330, 250) & 0xff,
                (255 * alpha + 0x40 * (255 - alpha)) / 255
            );
        }
        assert_eq!(
            figure.with("#brightness (F, -16, 32, 999)").quarters(),
            [0xef20ff, 0x00ffff, 0x0020ff, 0xefffff]
        );
        assert_eq!(figure.0.value(&format!("{}brightness (\"flag\", 3)", figure.1)), "255");
        assert_eq!(figure.0.colour(0, 0), GREY);
    }
}

#[test]
fn a_view_that_plays_once_ends_with_endanim() {
    let mut run = play(&[("prop", &telling("endanim", ""))]);
    run.run("propvisible (\"flag\", true); propview (\"flag\", \"once\")");
    assert_eq!(
        (run.watch("proporder (\"flag\", 2)", 6), run.printed()),
        ("1 1 2 2 3 3".into(), String::new())
    );
    assert_eq!(run.ticks(20).printed(), "endanim flag flag");
}
