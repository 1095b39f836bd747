//! Saves that release ce64598 wrote, of the game in `frozen/game`. They are never made again.
//! What is expected is what that release printed and showed as it played on from each.

use std::path::Path;

use greenroom_core::{Options, Output, Redraw};
use greenroom_files::Game;
use greenroom_testkit::released_save;

use crate::playing::Stage;

const PRINTED: &str = r#"-- "row 20 9770"
-- "row 21 30486"
-- "row 22 68913"
-- "begun and 68913"
-- "wiped"
-- "film 60 3"
-- "pane 3"
"#;

fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/director/frozen").join(name)).unwrap()
}

fn stage() -> Stage {
    let files =
        ["A.DIR", "PANE.DIR", "clip.mov"].map(|name| (name.to_owned(), frozen(&format!("game/{name}"))));
    Stage::open(&Game::from_files(files), Options { start: Some("A.DIR".into()), ..Options::default() })
}

#[test]
fn saves_inside_scripts_a_transition_and_a_film_play_on() {
    for (name, lines_printed, picture) in [
        ("script.sav", 0, None),
        ("method.sav", 1, None),
        ("transition.sav", 4, Some(0x13a4_f7b5_41db_eb59)),
        ("film.sav", 5, Some(0x20cf_538d_f5b4_cacd)),
    ] {
        let mut stage = stage();
        stage.engine.restore(&released_save(&frozen(name)).1).unwrap();
        stage.output = Output::default();
        stage.run(10);
        let shown = stage.engine.draw(Redraw::Changed, &mut stage.output).hash();
        assert!(picture.is_none_or(|picture| picture == shown), "{name}");
        stage.run(200);
        assert!(
            stage.output.printed.lines().eq(PRINTED.lines().skip(lines_printed)),
            "{name}: {}",
            stage.output.printed
        );
        assert_eq!(stage.output.problems, []);
    }
}

#[test]
fn a_save_at_every_tick_changes_nothing() {
    let mut stage = stage();
    for _ in 0..200 {
        let state = stage.engine.snapshot().unwrap();
        stage.engine.restore(&state).unwrap();
        stage.run(1);
    }
    assert_eq!(stage.output.printed, PRINTED);
}
