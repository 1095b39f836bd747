//! Discs, `info`, `extract` and `check`.

use greenroom_dreamfactory::format::{Container, Slot};
use greenroom_dreamfactory::{detect, script, tools};
use greenroom_files::{DiscWriter, Game};
use greenroom_testkit::MemorySink;

use crate::fixture::*;

/// The game on the first disc, and a `death.move` of its own colour on each.
fn discs(numbers: &[usize], as_images: bool) -> Game {
    let files = numbers.iter().flat_map(|&number| {
        let mut files =
            if number == 1 { files(&[]) } else { vec![(format!("room{number}.sett"), room(&[]))] };
        files.push((
            "movies/death.move".into(),
            film(&vec![("", [RED, GREEN, BLUE][number - 1]); if number == 1 { 50 } else { 3 }]),
        ));
        if !as_images {
            return files
                .into_iter()
                .map(|(path, bytes)| (format!("RJDisk{number}/{path}"), bytes))
                .collect();
        }
        let mut disc = DiscWriter::new(&format!("RJDISK{number}"));
        files.iter().for_each(|(path, bytes)| _ = disc.add(path, bytes).unwrap());
        vec![(format!("cd {number}.iso"), disc.iso())]
    });
    Game::from_files(files)
}

fn errors(game: &Game) -> String {
    tools::check(game, &()).unwrap().errors.iter().map(|error| format!("{error}\n")).collect()
}

#[test]
fn three_discs_are_one_game_and_the_path_chooses_between_copies() {
    for as_images in [false, true] {
        let mut run = Run::of(&discs(&[1, 2, 3], as_images));
        for (disc, colour) in [(2, GREEN), (3, BLUE), (1, RED)] {
            run.run(&format!("path (5, \"RJDisk{disc}:movies:\"); playmovie (\"death.move\")"));
            assert_eq!(run.colour(0, 0), colour);
            run.ticks(20);
        }
        assert!(run.run("opensetfile (\"ROOM3.SETT\")").problems().is_empty());
    }
}

#[test]
fn a_missing_disc_is_named() {
    for as_images in [false, true] {
        let game = discs(&[1, 3], as_images);
        let mut run = Run::of(&game);
        let refused = run
            .run("path (5, \"RJDisk2:\")")
            .engine
            .eval("opensetfile (\"room2.sett\")", &mut Default::default());
        assert!(
            refused.unwrap_err().to_string().ends_with("no file room2.sett; its disc RJDisk2 is missing")
        );
        assert!(errors(&game).starts_with("RedJack's disc RJDisk2 is missing\n"));
        assert!(
            detect(&discs(&[2, 3], as_images))
                .unwrap()
                .unwrap_err()
                .to_string()
                .contains("RJDisk1, is missing")
        );
    }
}

#[test]
fn check_tells_published_figures_that_hold_from_those_that_do_not() {
    let game = discs(&[1, 2, 3], false);
    let (notes, errors) = (tools::check(&game, &()).unwrap().notes.join("\n"), errors(&game));
    for note in ["death.move on RJDisk1: frames: 50, as published", "MAPR in 2: 3 of 3, as published"] {
        assert!(notes.contains(note), "{notes}");
    }
    for error in [
        ".sett files: 3, but published as 41",
        "RJDisk2: frames: 3, but published as 60",
        "no file shed.sett",
        "(0, \"hall a\"), but",
    ] {
        assert!(errors.contains(error), "{errors}");
    }
}

#[test]
fn a_damaged_container_is_named_and_play_goes_on() {
    let mut files = files(&[]);
    assert_eq!(errors(&Game::from_files(files.clone())), "");
    let sprite = files[2].1.windows(4).position(|tag| tag == b"IRPS").unwrap();
    files[2].1[sprite + 0x16..][..2].copy_from_slice(&[0xff; 2]);
    files[4].1.truncate(2000);
    let game = Game::from_files(files);
    let errors = errors(&game);
    assert!(
        errors.contains("things.shop: container 2: damaged at offset ")
            && errors.contains("fight.stag: damaged at offset 4: cut short"),
        "{errors}"
    );
    let mut run = Run::of(&game);
    assert_eq!(
        run.run("propxy (\"flag\", 320, 240); propvisible (\"flag\", true)").ticks(2).colour(320, 240),
        GREY
    );
    assert!(run.problems()[0].starts_with("things.shop: container 2: damaged"));
}

#[test]
fn check_lists_the_unbuilt_commands_that_scripts_use() {
    let game = Game::from_files(files(&[("room", "code a ()\ncountmenus (random (2))\nendcode")]));
    assert_eq!(
        tools::check(&game, &()).unwrap().warnings,
        ["scripts use commands that are not built: countmenus"]
    );
}

#[test]
fn info_and_extract_give_what_was_written() {
    let (game, kept) =
        (Game::from_files(files(&[("prop", &telling("poke", "passcode"))])), MemorySink::default());
    let info = tools::info(&game, Some("hall")).unwrap();
    assert!(
        info.text.contains("nodes: 3, scenes: 2, roads: 4, quads: 2, stars: 2, routes: 1"),
        "{}",
        info.text
    );
    assert_eq!(info.json["files"][0]["nodes"][0]["exits"], 2);
    for name in ["things", "sounds"] {
        assert_eq!(tools::extract(&game, Some(name), &kept, &()).unwrap().errors, []);
    }
    let kept = kept.by_path();
    let picture = greenroom_gfx::png::decode(&kept["things.shop/0002 flag still.png"]).unwrap();
    assert_eq!((picture.pixels()[0], picture.pixels()[99]), ([255, 0, 0, 255], [0, 255, 0, 255]));
    let stored =
        Container::open(game.tree.get("things.shop").unwrap()).unwrap().block(Slot(7)).unwrap().bytes;
    assert_eq!(script::compile(str::from_utf8(&kept["things.shop/0007 flag.dfs"]).unwrap()).unwrap(), stored);
    assert_eq!(kept["sounds.trak/0003 hum.wav"].len(), 44 + 2 * 2205);
}

#[test]
fn the_command_table_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/dreamfactory-commands.md");
    if std::env::var_os("GREENROOM_UPDATE").is_some() {
        std::fs::write(path, tools::command_table()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == tools::command_table(),
        "run this test with GREENROOM_UPDATE=1"
    );
}
