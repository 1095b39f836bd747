//! Director 2 and 3, projectors, and the Xtras of CD-ROM titles.

use std::fs;

use greenroom_core::Picture;
use greenroom_gfx::{Rect, png};
use greenroom_player::{Ending, Game, InputFile, Options, Player, Redraw};
use greenroom_testkit::{corpus, corpus_files, corpus_test};
use serde_json::json;

use crate::shockwave::random_input;
use crate::{first_error, open, play};

fn movie(path: &str) -> Player {
    open(&Game::open(&corpus(&format!("director/{path}")), &[]).unwrap(), Options::default())
}

fn eval(player: &mut Player, code: &str) -> String {
    player.eval(code).unwrap().unwrap_or_default()
}

fn click_sprite(player: &mut Player, channel: u16) -> String {
    let mut middle = |sides: [&str; 2]| {
        let [near, far] = sides.map(|side| format!("the {side} of sprite {channel}"));
        eval(player, &format!("({near} + {far}) / 2")).parse().unwrap()
    };
    let (x, y): (i32, i32) = (middle(["left", "right"]), middle(["top", "bottom"]));
    let tick = player.tick() + 1;
    play(player, &format!("{tick} move {x} {y}\n{tick} press mouse\n{tick} release mouse"), tick + 60, |_| {})
}

/// Whether `area` of a picture of the original is ours, with its corner at `left`, `top`.
fn agrees(ours: &Picture, shot: &str, area: Rect, [left, top]: [i32; 2]) -> bool {
    let bytes = fs::read(corpus(&format!("director/shots/hackers/{shot}"))).unwrap();
    let decoded = png::decode(&bytes).ok();
    // The others are BMP files of 512x384, 32 bits deep.
    let of_bmp =
        |x, y| [2, 1, 0].map(|part| bytes[usize::from(bytes[10]) + 4 * ((383 - y) * 512 + x) + part]);
    let theirs = |x, y| decoded.as_ref().map_or_else(|| Some(of_bmp(x, y).into()), |shot| shot.get(x, y));
    let mut places = (area.top..area.bottom).flat_map(|y| (area.left..area.right).map(move |x| (x, y)));
    places.all(|(x, y)| theirs(x as usize, y as usize) == ours.get((x + left) as usize, (y + top) as usize))
}

#[corpus_test]
fn hackers_plays_each_section_and_looks_like_the_original() {
    // The laptop covers the rest of a backdrop. Two of the pictures have their first 64 columns a row too high.
    let (above, right) = (Rect::new(0, 0, 512, 30), Rect::new(64, 0, 512, 30));
    let mut shots = vec![
        (1859, "1101442.bmp", right, [0, 0]),
        (1859, "203.png.png", Rect::new(0, 0, 346, 214), [73, 56]),
        (2408, "251.png.png", Rect::new(0, 0, 119, 214), [73, 56]),
        (3066, "1126072.bmp", above, [0, 0]),
        (4173, "1150702.bmp", right, [0, 0]),
        (5040, "871.png", above, [0, 0]),
    ];
    let (mut player, input) = (movie("discs/hackers/HACKERS.EXE"), include_str!("inputs/hackers.txt"));
    let mut sections =
        ["main", "cast.wizzy", "filmmakers", "dir", "credits", "notes.wizzy", "prod.notes"].to_vec();
    sections.extend(["game intro", "game play", "game.win.wizzy", "quit"]);
    let last = InputFile::parse(input.as_bytes()).unwrap().last_tick();
    play(&mut player, input, last + 1200, |player| {
        let tick = player.tick();
        shots.retain(|&(due, name, area, at)| {
            due != tick || !agrees(player.draw(Redraw::Changed), name, area, at)
        });
        if tick % 10 == 0 && player.ending().is_none() {
            sections.retain(|label| eval(player, &format!("marker(0) = label(\"{label}\")")) != "1");
        }
    });
    assert_eq!((shots, sections, player.ending()), (vec![], vec![], Some(&Ending::Quit)));
    assert_eq!(
        (&player.report()["script_errors"], &player.report()["unimplemented"]),
        (&json!([]), &json!([]))
    );
}

#[corpus_test]
fn movies_of_director_2_and_3_take_a_minute_of_random_input() {
    let (input, mut errors) = (random_input(3600), Vec::new());
    let files = ["D2-mac", "D3-mac"].map(|folder| corpus_files(&format!("director/director-tests/{folder}")));
    let movies: Vec<_> = files
        .concat()
        .into_iter()
        .filter(|path| !["README.md", "D2-mac", "D3-mac"].iter().any(|it| path.ends_with(it)))
        .collect();
    for path in &movies {
        let mut player = open(&Game::open(path, &[]).unwrap(), Options::default());
        play(&mut player, &input, 3600, |player| {
            if player.tick() % 120 == 0 {
                let changed = player.draw(Redraw::Changed).clone();
                assert!(changed == *player.draw(Redraw::Full), "{path:?}, tick {}", player.tick());
            }
        });
        assert_eq!(player.report()["unimplemented"], json!([]), "{path:?}");
        errors.extend(first_error(path, &player));
    }
    assert_eq!(movies.len(), 22);
    assert_eq!(errors, []);
}

#[corpus_test]
fn old_movies_print_what_the_original_printed() {
    let numbers = |text: &str| -> Vec<u32> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
    };
    let published = |path: &str| {
        let bytes = fs::read(corpus(&format!("director/director-tests/{path}"))).unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        numbers(
            &text.split(['\r', '\n']).filter(|line| !line.contains("Welcome")).collect::<Vec<_>>().join(" "),
        )
    };
    let printed =
        play(&mut movie("director-tests/sortingorder/SortingOrder2.0.bin"), "9 eval calc", 99, |_| {});
    assert_eq!(numbers(&printed), published("sortingorder/D2.0.text"));
    for (path, button, table) in [
        ("sortingorder/SortingOrder3.0.bin", 2, "sortingorder/D3.1.text"),
        ("stringequality/D3-mac-equality-movie.bin", 1, "stringequality/D3-mac-equalitytable.txt"),
    ] {
        let mut player = movie(&format!("director-tests/{path}"));
        play(&mut player, "", 10, |_| {});
        assert_eq!(numbers(&click_sprite(&mut player, button)), published(table), "{path}");
    }
}

#[corpus_test]
fn an_old_movie_calls_the_macros_of_its_shared_cast() {
    let folder = corpus("director/director-tests/buildbot-tests");
    let game = Game::open(&folder.join("D3-mac"), &[folder.join("D3-mac-replay")]).unwrap();
    let mut player = open(&game, Options::default());
    let printed = play(&mut player, "", 600, |_| {});
    // The rest of the log that it compares is stale: it has a line that none of the scripts prints.
    assert!(printed.starts_with("-- \"Line is correct: 1\""), "{printed}");
    assert_eq!(player.ending(), Some(&Ending::Quit));
}

#[corpus_test]
fn every_projector_and_screen_saver_plays() {
    let folders = ["projectors", "spacejam-saver-mac", "spacejam-saver-win"];
    let mut played = 0;
    for path in folders.map(|folder| corpus_files(&format!("director/discs/{folder}"))).concat() {
        if path.extension().is_some_and(|it| it == "rsrc") {
            continue;
        }
        let mut player = open(&Game::open(&path, &[]).unwrap(), Options::default());
        play(&mut player, "", 200, |_| {});
        assert_eq!(first_error(&path, &player), None);
        played += 1;
    }
    assert_eq!(played, 9);
}

#[corpus_test]
fn the_file_xtra_demo_does_what_its_buttons_say() {
    let mut player = movie("discs/filextra-demo/FILEXTRA.DIR");
    play(&mut player, "", 10, |_| {});
    let done = "successful completion";
    // The page, the button's channel, what is typed, and the field of the answer with what it must hold.
    for (page, button, typed, answer, expected) in [
        ("drive", 20, &[][..], "drivelist", r#"["Game", "Game CD"]"#),
        ("drive", 14, &[("driveNm1", "Game")], "returnmessage", done),
        ("drive", 14, &[("driveNm1", "Q:")], "returnmessage", "Specified drive does not exist"),
        ("drive", 16, &[("driveNm2", "Game")], "returnvalue", "524288000"),
        ("drive", 18, &[("driveNm3", "Game")], "returnmessage", "Specified drive is not a CD-ROM"),
        ("drive", 18, &[("driveNm3", "Game CD")], "returnmessage", done),
        ("dir", 15, &[("dirname1", "Game:a")], "returnmessage", "Directory not found"),
        ("dir", 17, &[("dirname2", "Game:a")], "returnmessage", done),
        ("dir", 17, &[("dirname2", "Game:a:b")], "returnmessage", done),
        ("dir", 15, &[], "returnmessage", done),
        (
            "file",
            24,
            &[("filename5", "Game:FILEXTRA.DIR"), ("filename6", "Game:a:one")],
            "returnmessage",
            done,
        ),
        ("file", 15, &[("filename1", "Game:a:one")], "returnmessage", done),
        ("file", 29, &[("filenameFMD", "Game:a:one")], "returnmessage", "Mon Jan 01 12:00:12 1996"),
        ("file", 17, &[("filename3", "Game:a:one"), ("filename4", "Game:a:two")], "returnmessage", done),
        ("file", 15, &[], "returnmessage", "File not found"),
        ("dir", 23, &[("dirname5", "Game:a"), ("dirname6", "Game:flat")], "returnmessage", done),
        ("dir", 33, &[("dirname9", "Game:flat")], "filelist", r#"["two"]"#),
        ("dir", 28, &[("dirname7", "Game:a"), ("dirname8", "Game:deep")], "returnmessage", done),
        ("dir", 33, &[("dirname9", "Game:deep")], "filelist", r#"["b:", "two"]"#),
        ("dir", 19, &[("dirname3", "Game:deep")], "returnmessage", "Could not delete specified directory"),
        ("dir", 21, &[("dirname4", "Game:deep")], "returnmessage", done),
        ("file", 22, &[("filename2", "Game:flat:two")], "returnmessage", done),
        ("dir", 19, &[("dirname3", "Game:flat")], "returnmessage", done),
        ("file", 36, &[], "returnmessage", "test.txt"),
    ] {
        eval(&mut player, &format!("go \"{page}\"\nput \"?\" into field \"{answer}\""));
        for (field, text) in typed {
            eval(&mut player, &format!("put \"{text}\" into field \"{field}\""));
        }
        click_sprite(&mut player, button);
        assert_eq!(
            eval(&mut player, &format!("field \"{answer}\"")).trim(),
            expected,
            "{page} {button} {typed:?}"
        );
    }
    assert_eq!(
        (&player.report()["script_errors"], &player.report()["unimplemented"]),
        (&json!([]), &json!([]))
    );
}
