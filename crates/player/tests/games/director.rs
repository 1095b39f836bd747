use std::collections::BTreeSet;
use std::fs;

use greenroom_gfx::png;
use greenroom_player::{Ending, ErrorKind, Game, Options, Player, Redraw};
use greenroom_testkit::{assert_known_failures, corpus, corpus_files, corpus_name, corpus_test};
use serde_json::json;

use crate::{first_error, is_long, open, play};

/// The movie's own fault: no script in it defines the handler.
const APPLE_GAME_ERROR: &str = "handler sound_out is not defined";

fn movie(path: &str) -> Player {
    open(&Game::open(&corpus(&format!("director/{path}")), &[]).unwrap(), Options::default())
}

fn place(player: &Player) -> (String, u64) {
    let state = player.state();
    (state["movie"].as_str().unwrap().to_owned(), state["frame"].as_u64().unwrap())
}

#[corpus_test]
fn the_unit_suite_passes_from_the_movie_and_from_the_projector() {
    for start in ["RUNTESTS.DIR", "RUNTESTS.EXE"] {
        let mut player = movie(&format!("director-tests/D4-unit/{start}"));
        let (mut printed, mut shots) = (String::new(), Vec::new());
        while player.ending().is_none() && player.tick() < 200_000 {
            player.step([]);
            let output = player.take_output();
            printed += &output.printed;
            shots.extend(output.shots);
        }
        let count = |word| printed.lines().filter(|line| line.contains(word)).count();
        assert_eq!(player.ending(), Some(&Ending::Quit));
        assert_eq!(player.report()["script_errors"], json!([]));
        assert_eq!((count("UTBeginTest()"), count("[PASS]"), count("[FAIL]")), (25, 194, 0));
        // T_EVNT18 declares 11 assertions, but the scripts in its score hold only the numbers 1 to 9.
        assert_eq!((count("BUILDBOT:"), count("expected 11 asserts, not 9")), (1, 1));
        assert_eq!(shots.len(), 2);
        for shot in shots {
            let original =
                fs::read(corpus(&format!("director/director-tests/D4-unit/SCRBASE/{}.png", shot.name)));
            assert!(shot.picture == png::decode(&original.unwrap()).unwrap(), "{}", shot.name);
        }
    }
}

#[corpus_test]
fn mylk_plays_through_its_seven_movies_to_the_credits() {
    let (mut player, mut places) = (movie("mylk"), Vec::new());
    play(&mut player, include_str!("inputs/mylk.txt"), 4200, |player| places.push(place(player)));
    places.dedup();
    assert_eq!(places.iter().map(|(movie, _)| movie).collect::<BTreeSet<_>>().len(), 7);
    let last = places.iter().rposition(|(movie, _)| movie == "MBARN.DXR").unwrap();
    assert!(places[last].1 >= 628 && places[last + 1] == ("MMAGER.DXR".into(), 310), "{:?}", &places[last..]);
    assert_eq!(
        (&player.report()["script_errors"], &player.report()["unimplemented"]),
        (&json!([]), &json!([]))
    );
}

#[corpus_test]
fn apple_game_plays_a_round() {
    let (mut player, mut credits, mut frames) =
        (movie("dice-age/apple-drop/AppleGame.dir"), Vec::new(), BTreeSet::new());
    play(&mut player, include_str!("inputs/apple-game.txt"), 2400, |player| {
        credits.push(player.state()["globals"]["gCredits"].as_i64().unwrap());
        frames.insert(place(player).1);
    });
    credits.dedup();
    assert_eq!(credits[..7], [6, 5, 4, 3, 2, 1, 0]);
    assert!(frames.contains(&39), "the marker GameOver was not reached");
    let errors = &player.report()["script_errors"];
    assert!(errors[0].as_str().unwrap().contains(APPLE_GAME_ERROR) && errors[1].is_null(), "{errors}");
}

#[corpus_test]
fn every_version_4_movie_runs_and_dirty_redraw_equals_full() {
    let (mut played, mut errors) = (0, Vec::new());
    for path in corpus_files("director") {
        let game = Game::open_alone(&path);
        if !greenroom_player::detect(&game).is_ok_and(|(engine, _)| engine.name() == "director") {
            continue;
        }
        let game = Game::open(&path, &[]).unwrap();
        let mut dirty = match Player::open(&game, Options::default()) {
            Err(error) if error.kind() == ErrorKind::Unsupported => continue,
            Err(error) => {
                errors.push((corpus_name(&path), error.to_string()));
                continue;
            }
            Ok(player) => player,
        };
        if !dirty.eval("version").unwrap().unwrap().starts_with('4') {
            continue;
        }
        let mut full = open(&game, Options::default());
        play(&mut dirty, "", 600, |dirty| {
            full.step([]);
            let (picture, tick) = (dirty.draw(Redraw::Changed), full.tick());
            if is_long() || tick % 15 == 0 {
                assert!(picture == full.draw(Redraw::Full), "{path:?}, tick {tick}");
            }
        });
        played += 1;
        errors.extend(first_error(&path, &dirty));
    }
    assert!(played > 0);
    assert_known_failures(include_str!("known/version-4.txt"), errors);
}

#[corpus_test]
fn strings_order_and_match_as_the_published_tables_say() {
    let table = |path: &str| {
        String::from_utf8_lossy(&fs::read(corpus(&format!("director/director-tests/{path}"))).unwrap())
            .into_owned()
    };
    let numbers = |text: &str| -> Vec<i64> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
    };
    let ranks = |text: &str| {
        numbers(&text.split(['\r', '\n']).filter(|line| line.starts_with("-- \"")).collect::<String>())
    };
    for (name, published) in [("SORT-D4W.DIR", "D4.0w.text"), ("SortingOrder4.0", "D4.0.text")] {
        let mut player = movie(&format!("director-tests/sortingorder/{name}"));
        let printed = play(&mut player, "100 eval calc", 120, |_| {});
        assert_eq!(ranks(&printed)[..512], ranks(&table(&format!("sortingorder/{published}"))), "{name}");
    }
    let mac_pairs = numbers(&table("stringequality/D3-mac-equalitytable.txt"));
    let mac = (0..256)
        .map(|code| mac_pairs.chunks(2).find(|pair| pair[0] == code).map_or(code, |pair| pair[1]))
        .collect();
    let windows = numbers(&table("stringequality/D4-win-equalitytable.txt"));
    for (name, published) in [("EQD4W.DIR", windows), ("D4-mac-equality-movie.bin", mac)] {
        let mut player = movie(&format!("director-tests/stringequality/{name}"));
        let first_equal = |code| {
            player.eval(&format!(
                "repeat with y = 0 to 255\nif numToChar({code}) = numToChar(y) then return y\nend repeat"
            ))
        };
        let ours: Vec<i64> =
            (0..256).map(first_equal).map(|answer| answer.unwrap().unwrap().parse().unwrap()).collect();
        assert_eq!(ours, published, "{name}");
    }
}
