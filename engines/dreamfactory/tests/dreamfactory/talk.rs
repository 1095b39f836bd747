//! Puppets and sound.

use greenroom_core::Key;

use crate::fixture::*;

const TALK: &str = r#"
code converse ()
	puppetspeak ("hello")
	puppetbevel ("Yes", 101)
	puppetbevel ("No", 102)
	message (puppetevent (-1))
	message (puppetevent (10))
endcode
"#;

fn levels(run: &mut Run) -> [i16; 2] {
    run.output.sound[100]
}

#[test]
fn a_puppet_speaks_thirty_poses_a_second_and_waits_for_an_answer() {
    let start = "code keydown (pressed)\nopenpuppetfile (\"pat.pupp\")\nsendtopuppet (\"talk\", converse ())\nendcode";
    let mut run = play(&[("boot", start), ("puppet", TALK)]);
    assert_eq!([run.key(Key::Up).ticks(3).colour(100, 100), run.ticks(1).colour(100, 100)], [RED, GREEN]);
    assert_eq!(levels(&mut run), [8192; 2]);
    // The line ends at its tenth tick, and the idle line comes 20 later.
    assert_eq!([25, 1, 2].map(|ticks| run.ticks(ticks).colour(100, 100)), [RED, GREEN, RED]);
    assert_eq!(run.ticks(100).click(100, 100).printed(), "");
    assert_eq!(run.click(100, 395).ticks(12).printed(), "102; -2");
}

#[test]
fn a_sound_ends_and_a_theme_goes_round() {
    let mut run = play(&[]);
    assert_eq!(run.run("singlesound (\"hum\")").ticks(5).value("sounddone ()"), "false");
    assert_eq!(run.ticks(2).value("sounddone ()"), "true");
    assert_eq!(levels(run.ticks(1)), [0; 2]);
    assert_eq!(levels(run.run("playtheme (\"sounds\")").ticks(50)), [8192; 2]);
    assert_eq!(levels(run.run("halttheme ()").ticks(1)), [0; 2]);
}

#[test]
fn a_cricket_is_heard_on_its_side_and_within_its_radius() {
    let mut run = play(&[]);
    let [left, right] = levels(
        run.run("soundloop (\"hum\", true); makecricket (\"hum\", 0, 100000, 400000, 0, 0)").ticks(20),
    );
    assert!(left > right && right > 0 && left < 8192, "{left} {right}");
    assert_eq!(levels(run.run("currentscene (\"b\")").ticks(2)), [0; 2]);
}
