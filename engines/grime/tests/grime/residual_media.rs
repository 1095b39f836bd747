//! Sound, text and the screen. Each rule and number is ResidualVM's at 6d4f810e, from the file that the test names.

use greenroom_audio::Clip;
use greenroom_gfx::{Point, Rect, text};
use greenroom_grime::format::costume::{Chore, Costume, Track, TrackKind};
use greenroom_grime::format::font::Font;
use greenroom_grime::format::sound::{self, Header};
use greenroom_grime::format::sprite::Sprite;
use greenroom_grime::format::tile::Depth;

use crate::fixtures::{POST, Play, SKY, background, set, tone};

/// A second at one level.
fn hum() -> Vec<u8> {
    sound::write_aiff(&Clip::mono(22_050, vec![8000; 22_050]))
}

fn level(play: &Play) -> i16 {
    play.output.sound[5][0]
}

/// States 1 and 2 are in step and loop from 800 ms back to 200. State 3 has no cue points.
fn with_music() -> Play {
    let map = ".cuebutton id 1 x 0 y 0 sync 4 type state\n.playfile trim 127 \"one.wav\"\n\
        .cuebutton id 2 x 0 y 0 sync 4 type state\n.playfile trim 127 \"two.wav\"\n\
        .cuebutton id 3 x 0 y 0 sync 0 type state\n.playfile trim 127 \"end.wav\"\n";
    let (cues, hum) = (b".start 100.0\r\n.jump 800.0 200.0\r\n", hum());
    Play::with(&[
        ("FullMonkeyMap.imt", map.as_bytes()),
        ("one.m4b", &hum),
        ("one.jmm", cues),
        ("two.m4b", &hum),
        ("two.jmm", cues),
        ("end.m4b", &hum),
        ("hum.aif", &hum),
        ("hut.setb", &set().write()),
    ])
}

/// emi/sound/mp3track.cpp: `parseJMMFile` and `openSound`; emi/sound/emisound.cpp: `setMusicState`.
#[test]
fn music_starts_and_loops_at_its_cue_points_and_keeps_its_place_in_step() {
    let mut play = with_music();
    let asked = "ImGetMillisecondPosition(s), ImStateHasLooped(s), ImStateHasEnded(s)";
    assert_eq!(play.run("s = 1 ImSetState(s)").ticks(30).eval(asked), "600\tnil\tnil");
    assert_eq!(play.ticks(18).eval(asked), "300\t1\tnil");
    assert_eq!(play.run("s = 2 ImSetState(s)").ticks(6).eval(asked), "400\tnil\tnil");
    assert_eq!(play.run("s = 3 ImSetState(s)").ticks(30).eval(asked), "500\tnil\tnil");
    assert_eq!(play.ticks(31).eval(asked), "0\tnil\t1");
}

/// emi/sound/emisound.cpp: `updateTrack`, `pushStateToStack` and `popStateFromStack`.
#[test]
fn music_fades_by_half_each_second() {
    let mut play = with_music();
    assert_eq!(level(play.run("ImSetState(1)").ticks(1)), 8000);
    assert!(level(play.run("ImPushState(0)").ticks(61)).abs_diff(4000) < 64);
    assert_eq!(level(play.ticks(62)), 0);
    assert!(level(play.run("ImPopState()").ticks(31)).abs_diff(2000) < 64);
}

/// emi/sound/track.cpp: `play` and `updatePosition`; grim.cpp: `setSet`.
#[test]
fn a_loaded_sound_is_not_restarted_falls_off_in_a_line_and_stops_with_its_set() {
    let mut play = with_music();
    play.run("s = LoadSound('hum') PlayLoadedSound(s)").ticks(40);
    assert_eq!(play.run("PlayLoadedSound(s)").ticks(21).eval("IsSoundPlaying(s)"), "nil");
    let mut at = |z: i32| level(play.run(&format!("PlayLoadedSoundFrom(s, 0, 1, {z} - 6, 1, 100)")).ticks(1));
    assert_eq!([at(25), at(50), at(100)], [6000, 4000, 0]);
    assert_eq!(play.eval("MakeCurrentSet('hut') return IsSoundPlaying(s)"), "nil");
}

/// emi/lua_v2.cpp: `RenderModeUser`; emi/sound/emisound.cpp: `pause`.
#[test]
fn a_menu_freezes_the_world_and_its_sounds_but_not_the_music() {
    let mut play = with_music();
    play.run("PlaySound('hum', 100) WalkActorTo(a, 0, 0, 9) RenderModeUser(1)").ticks(90);
    assert_eq!((level(&play), play.eval("GetActorPos(a)").as_str()), (0, "0\t0\t0"));
    assert_eq!(level(play.run("RenderModeUser(nil)").ticks(1)), 8000);
    assert_eq!(level(play.run("ImSetState(1) RenderModeUser(1)").ticks(1)), 8000);
    assert_ne!(play.eval("GetActorPos(a)"), "0\t0\t0");
}

/// The box around what `code` changes on the screen.
fn changed(play: &mut Play, code: &str) -> Rect {
    let (before, after) = (play.picture(), play.run(code).picture());
    let pixels = before.pixels().iter().zip(after.pixels()).zip(0..).filter(|((old, new), _)| old != new);
    pixels.fold(Rect::default(), |all, (_, at)| all.union(Rect::sized(Point::new(at % 640, at / 640), 1, 1)))
}

/// gfx_tinygl.cpp: `createTextObject`.
#[test]
fn text_stands_on_its_y_and_our_glyphs_fit_the_picture_that_the_source_makes_for_them() {
    let text = changed(&mut Play::with(&[]), "MakeTextObject('HE', {x = 0, y = 0})");
    assert_eq!(text.bottom, 241, "the outline lies below the baseline");
    let font = Font::outlined(text::Font::new(text::Family::Serif, 16));
    for glyph in font.glyphs.values() {
        assert!(glyph.corner[0] >= 0 && i16::from(glyph.corner[1]) + font.baseline >= 0);
        assert!(glyph.pixels.width() <= glyph.advance as usize + 1);
    }
}

/// actor.cpp: `sayLine`; textobject.cpp: `setupText`; lua_v1_text.cpp: `ExpireText`.
#[test]
fn a_placed_line_has_y_downwards_and_hangs_from_its_foot_and_its_voice_outlasts_it() {
    let mut play = Play::with(&[("gb01.wVC", &sound::write_vima(&tone(11_025), Header::Wav))]);
    let silent = play.picture();
    let line = changed(&mut play, "SayLine(a, '/gb01/Hello', {x = 0.5, y = 0.5})");
    // A line's height above 360 is its baseline, as gfx_opengl.cpp's `drawTextObject` has it.
    assert!((336..=343).contains(&line.bottom) && (line.left + line.right).abs_diff(960) < 6, "{line:?}");
    assert_eq!(play.run("ExpireText()").ticks(2).eval("IsMessageGoing(a)"), "1");
    assert!(play.picture() == silent);
}

/// lua_v1_text.cpp: `SayLine`; actor.cpp: `shutUp` and `isTalkingForeground`.
#[test]
fn background_lines_stop_counting_when_one_of_them_ends() {
    let mut play = Play::with(&[]);
    let mut going = |flag: &str| {
        play.run(&format!("b = LoadActor() SayLine(a, 'one'{flag}) SayLine(b, 'two'{flag}) ShutUpActor(b)"));
        play.eval("IsMessageGoing(), IsMessageGoing(a)")
    };
    assert_eq!([", {background = 1}", ", 1"].map(&mut going), ["nil\t1", "1\t1"]);
}

/// textobject.cpp: `setupText`.
#[test]
fn text_wraps_at_the_screens_edge_and_loses_its_trailing_spaces() {
    let mut play = Play::with(&[]);
    let mut size = |words: &str, style: &str| {
        let [width, height, _] = play
            .triple(&format!("nil local t, w, h = MakeTextObject({words}, {{{style}}}) x, y, z = w, h, 0"));
        [width, height]
    };
    let long = "strrep('word ', 40)";
    for (style, most) in
        [("x = 0.5", 160.0), ("x = 0.5, center = 1", 320.0), ("x = 0.5, rjustify = 1", 480.0)]
    {
        assert!((most - 55.0..=most).contains(&size(long, style)[0]), "{style}");
    }
    assert!(size("strrep('m', 40)", "x = 0.5")[0] <= 160.0);
    assert_eq!(size("'word  \\r'", ""), size("'word'", ""));
}

/// emi/emi.cpp: `pushText` and `popText`.
#[test]
fn a_text_that_is_put_aside_can_still_be_changed_and_killed() {
    let mut play = Play::with(&[]);
    play.run(
        "one, two = MakeTextObject('one'), nil two = MakeTextObject('two') PushText() MakeTextObject('menu')",
    );
    play.run("ChangeTextObject(one, 'changed') KillTextObject(two)");
    assert_eq!(play.engine.state()["text"].to_string(), r#"["menu"]"#);
    assert_eq!(play.run("PopText()").engine.state()["text"].to_string(), r#"["changed"]"#);

    let (silent, spoken) = (play.run("PurgeText()").picture(), play.run("SayLine(a, 'Hello')").picture());
    assert!(silent != spoken && play.run("PushText()").picture() == silent);
    assert!(play.run("PopText()").picture() == spoken);
}

/// An overworld actor `s` whose sprite covers the 256 pixels from (192, 112), and is depth-tested.
pub fn with_sprite(texture: &str) -> Play {
    let sprite = Sprite {
        texture: texture.into(),
        size: [0.8; 2],
        colours: [[255; 4]; 4],
        uvs: [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
        flags: Sprite::DEPTH_TESTED,
        ..Sprite::default()
    };
    let tracks = vec![Track::new(TrackKind::Sprite, "slide.spr", &[(0.0, 1.0)])];
    let costume = Costume { chores: vec![Chore { name: "show".into(), seconds: None, tracks }] };
    let mut play = Play::with(&[("slide.sprb", &sprite.write()), ("slide.cosb", &costume.write())]);
    play.run("s = LoadActor('s') PutActorInOverworld(s) PutActorAt(s, 0, 0, 1)");
    play
}

pub const SHOW: &str = "PlayActorChore(s, 'show', 'slide.cos')";

/// gfx_base.cpp: `makeScreenTextures`; gfx_opengl.cpp: `drawSprite`.
#[test]
fn the_screen_is_copied_into_specialty_textures_and_a_sprite_writes_its_depth() {
    let mut play = with_sprite("specialty1");
    assert_eq!(play.eval("MakeScreenTextures(0), MakeScreenTextures()"), "1\tnil");
    // Texture 1 starts at x = 256, so the post at x = 305 is its column 49.
    play.run(SHOW);
    assert_eq!([play.pixel(192 + 49, 120), play.pixel(305, 120)], [POST, SKY]);
    play.run("SetActorSortOrder(s, 9) PutActorInOverworld(a) PutActorAt(a, 0, -1, 2)");
    assert_eq!((play.pixel(305, 120), play.problems().len()), (SKY, 0));
}

/// set.cpp: `loadBackground`.
#[test]
fn a_setup_with_no_background_shows_the_games_default_room() {
    let mut play = Play::with(&[("dfltroom.til", &background().write(Depth::Bits32, 1))]);
    assert_eq!(play.run("MakeCurrentSetup(2)").pixel(5, 5), SKY);
}

/// lua_v1_graphics.cpp; iris.cpp: `update`; gfx_opengl.cpp: `dimRegion` and `drawPolygon`.
#[test]
fn shapes_dimming_and_the_iris() {
    let mut play = Play::with(&[]);
    assert_eq!(changed(&mut play, "BlastRect(-1, 1, -0.5, 0.5, {filled = 1})"), Rect::new(0, 0, 161, 121));
    assert_eq!(play.ticks(1).run("DimRegion(0, 0, 9, 9, 0.5)").pixel(5, 5), [38; 3]);
    assert_eq!(play.ticks(1).pixel(5, 5), SKY);
    assert_eq!(
        changed(&mut play, "DrawPolygon({-1, 1, -0.5, 1, -1, 0.5, -0.5, 0.5})"),
        Rect::new(0, 0, 161, 121)
    );
    play.run("IrisDown(100, 100, 1000)").ticks(30);
    assert_eq!([play.pixel(49, 200), play.pixel(50, 200), play.pixel(370, 130)], [[0; 3], SKY, [0; 3]]);
    assert_eq!([play.ticks(40).pixel(100, 100), play.run("IrisUp(0, 0, 0)").pixel(100, 100)], [[0; 3], SKY]);
}
