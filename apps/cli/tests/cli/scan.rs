//! `scan`, and finding the games of a collection.

use std::ops::ControlFlow;

use greenroom_director::format::ScriptType;
use greenroom_director::tools::MovieBuilder;
use greenroom_player::host::finder::{Finder, identify, relocate};
use greenroom_testkit::Scratch;
use serde_json::Value;

use crate::{done, refused, run};

/// A button that stays on its frame, with `source` as the movie's script.
fn movie(source: &str, on_click: &str) -> Vec<u8> {
    let mut movie = MovieBuilder::new(400, 300);
    movie.script("main", ScriptType::Movie, source).unwrap();
    let square = movie.rectangle("square", 6, 6, true);
    let script = (!on_click.is_empty()).then(|| movie.script("", ScriptType::Score, on_click).unwrap());
    movie.sprite(1, 1..=1, greenroom_director::format::Cell { script, ..movie.cell(square, 300, 200) });
    movie.finish().unwrap()
}

fn collection() -> Scratch {
    let scratch = Scratch::default();
    scratch.write("games/fine/a.dir", movie("", "on mouseUp\nquit"));
    scratch.write("games/<b>faulty/a.dir", movie("", "on mouseUp\nput 1 / 0"));
    scratch.write("games/waiting/a.dir", movie("on exitFrame\ngo to movie \"attic\"", ""));
    scratch.write("games/two movies/start.dir", movie("on exitFrame\ngo to movie \"next\"", ""));
    scratch.write("games/two movies/next.dir", movie("", "on mouseUp\nbeep"));
    scratch.write("games/broken.dcr", "XFIR and no more");
    scratch
}

#[test]
fn each_game_gets_its_verdict_and_a_fault_can_be_replayed() {
    let scratch = collection();
    let answer: Value =
        serde_json::from_str(&done(&scratch, "scan games --json --ticks 600 -o out")).unwrap();
    let results = answer["results"].as_array().unwrap();
    let verdicts = results
        .iter()
        .map(|it| format!("{} {}", it["path"].as_str().unwrap(), it["verdict"].as_str().unwrap()));
    assert_eq!(
        Vec::from_iter(verdicts),
        [
            "games/<b>faulty faults",
            "games/broken.dcr refused",
            "games/fine runs",
            "games/two movies runs",
            "games/waiting stuck"
        ]
    );
    assert_eq!(results[4]["causes"][0], "It is waiting for attic, which is not among its files.");
    assert_eq!((&results[2]["engine"], &results[2]["version"]), (&"director".into(), &"4.0.4".into()));
    let replayed =
        run(&scratch, &format!("run games/<b>faulty --input out/{}", results[0]["input"].as_str().unwrap()));
    assert!(replayed.stderr.contains(results[0]["causes"][0].as_str().unwrap()), "{replayed:?}");
    let sheet = scratch.text("out/index.html");
    assert!(sheet.contains("&lt;b&gt;faulty") && !sheet.contains("<b>faulty"));
    assert!(sheet.contains(results[2]["pictures"][0].as_str().unwrap()));
}

#[test]
fn a_second_scan_tries_only_what_has_changed_and_spares_a_strangers_page() {
    let scratch = collection();
    done(&scratch, "scan games --ticks 600 -o out");
    for folder in std::fs::read_dir(scratch.join("out/games")).unwrap() {
        let path = folder.unwrap().path().join("result.json");
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("\"runs\"", "\"refused\""))
            .unwrap();
    }
    scratch.write("games/waiting/attic.dir", movie("", "on mouseUp\nbeep 2"));
    assert!(
        done(&scratch, "scan games --ticks 600 -o out").contains("runs: 1, faults: 1, stuck: 0, refused: 3")
    );
    scratch.write("site/index.html", "mine");
    assert!(refused(&scratch, "scan games -o site").contains("not made by a scan"));
}

#[test]
fn a_game_that_passes_a_limit_gets_a_verdict_too() {
    let scratch = Scratch::default();
    let hoarder = "global l\non exitFrame\nset s = \"a\"\nrepeat with i = 1 to 22\nset s = s & s\nend repeat\nset l = [l, s]";
    scratch.write("games/a.dir", movie(hoarder, ""));
    assert!(done(&scratch, "scan games -o out --time-limit 0").contains("did not answer within 0 s"));
    if cfg!(target_os = "linux") {
        assert!(
            done(&scratch, "scan games -o out --memory-limit 100").contains("It needs more than 100 MB.")
        );
    }
}

#[test]
fn a_collection_gives_each_game_once_and_a_moved_one_is_found() {
    let scratch = Scratch::default();
    let engines = |path: &str| {
        let found = Finder::new(&mut |_, _| ControlFlow::Continue(())).games(&scratch.join(path));
        found.map(|found| Vec::from_iter(found.into_iter().map(|it| it.engine)))
    };
    for demo in greenroom_demos::DEMOS {
        for (path, contents) in (demo.files)().unwrap() {
            scratch.write(&format!("shelf/{}/{path}", demo.engine), contents);
        }
        assert_eq!(engines(&format!("shelf/{}", demo.engine)).unwrap(), [demo.engine]);
    }
    scratch.write("notes/a.txt", "hello");
    assert_eq!(engines("").unwrap(), ["daggerfall", "director", "dreamfactory", "grime", "nspace"]);
    let message = engines("notes").unwrap_err();
    assert!(message.contains("Found: 1 file (1 .txt)") && message.contains("ARENA2"), "{message}");

    let old = scratch.write("shelf/loose/one.dir", movie("on a", ""));
    scratch.write("shelf/loose/two.dir", movie("on b", ""));
    assert_eq!(engines("shelf/loose").unwrap().len(), 2);
    let identity = identify(&old).unwrap().identity;
    for new in ["shelf/loose/renamed.dir", "shelf/attic/one.dir"].map(|path| scratch.write(path, "")) {
        std::fs::rename(&old, &new).unwrap();
        assert_eq!(
            relocate(&old, |found| found.identity.fingerprint == identity.fingerprint),
            Some(new.clone())
        );
        std::fs::rename(&new, &old).unwrap();
    }
}

#[greenroom_testkit::corpus_test]
fn a_web_games_rooms_belong_to_the_movie_that_its_page_shows() {
    let hotel = greenroom_testkit::corpus("director/web/habbo-2001");
    let found = Finder::new(&mut |_, _| ControlFlow::Continue(())).games(&hotel).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|game| &game.path)), [&hotel]);
}

#[test]
fn a_blank_movie_is_stuck_unless_it_is_heard() {
    let scratch = Scratch::default();
    for (name, source) in [("heard", "on startMovie\nbeep"), ("silent", "")] {
        let mut movie = MovieBuilder::new(400, 300);
        movie.script("main", ScriptType::Movie, source).unwrap();
        movie.frame(1);
        scratch.write(&format!("games/{name}/a.dir"), movie.finish().unwrap());
    }
    let answer: Value =
        serde_json::from_str(&done(&scratch, "scan games --json --ticks 120 -o out")).unwrap();
    assert_eq!([0, 1].map(|game| answer["results"][game]["verdict"].as_str().unwrap()), ["runs", "stuck"]);
}
