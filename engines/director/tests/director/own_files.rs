//! What a game may see, what it writes, and what tells it from another.

use greenroom_core::{FirstFile, Options};
use greenroom_director::format::ScriptType;
use greenroom_director::tools::MovieBuilder;
use greenroom_files::Game;
use greenroom_testkit::Scratch;

use crate::playing::Stage;

fn movie(source: &str) -> Vec<u8> {
    let mut builder = MovieBuilder::new(200, 100);
    builder.script("library", ScriptType::Movie, source).unwrap();
    builder.finish().unwrap()
}

fn leading_to(name: &str) -> Vec<u8> {
    movie(&format!("on leave\ngo to movie \"{name}\""))
}

fn game(files: &[(&str, &[u8])]) -> Game {
    Game::from_files(files.iter().map(|(path, bytes)| (path.to_string(), bytes.to_vec())))
}

fn fingerprint(files: &[(&str, &[u8])]) -> u64 {
    greenroom_director::detect(&game(files)).unwrap().unwrap().fingerprint
}

fn read(stage: &mut Stage, path: &str) -> String {
    stage.eval(&format!("set f = FileIO(mNew, \"read\", {path})"));
    if stage.eval("objectP(f)") == "1" { stage.eval("f(mReadFile)") } else { "absent".into() }
}

fn write(stage: &mut Stage, mode: &str, path: &str, text: &str) {
    stage.eval(&format!("set f = FileIO(mNew, \"{mode}\", {path})\nf(mWriteString, \"{text}\")"));
}

fn listing(stage: &mut Stage) -> String {
    let names = (1..9).map(|place| stage.eval(&format!("getNthFileNameInFolder(the pathName, {place})")));
    names.collect::<Vec<_>>().join(" ").trim().into()
}

fn restarted(stage: &Stage, game: &Game) -> Stage {
    let files = stage.output.file_changes.iter().map(|it| (it.name.clone(), it.contents.clone().unwrap()));
    Stage::open(game, Options { save_folder: files.collect(), ..Options::default() })
}

#[test]
fn a_movie_among_documents_sees_only_those_that_are_its_own() {
    let seen = |folder: &str, opened: &str| {
        let scratch = Scratch::default();
        scratch.write(&format!("{folder}/MAZE.DIR"), movie("on load n\nput \"level\" & n & \".txt\""));
        scratch.write(&format!("{folder}/other.dir"), movie(""));
        for name in ["level1.txt", "diary.txt", "taxes/2025.txt", ".secret"] {
            scratch.write(&format!("{folder}/{name}"), "text");
        }
        let game = Game::open(&scratch.join(&format!("{folder}/{opened}")), &[]).unwrap();
        let mut stage = Stage::open(&game, Options::default());
        let paths = ["level1.txt", "diary.txt", "C:\\taxes\\2025.txt", "2025.txt", ".secret"];
        let read = paths.map(|path| read(&mut stage, &format!("\"{path}\"")) == "text");
        let listed = listing(&mut stage);
        stage.eval("go to movie \"other\"");
        stage.run(5);
        assert_eq!(stage.eval("the movieName"), "other.dir");
        let said = stage.output.problems.iter().any(|it| it.to_string().contains("diary.txt: "));
        (read, listed, said)
    };
    assert_eq!(seen("Downloads", "MAZE.DIR"), ([false; 5], "MAZE.DIR".into(), true));
    assert_eq!(
        seen("stuff", "MAZE.DIR"),
        ([true, false, false, false, false], "level1.txt MAZE.DIR other.dir".into(), true)
    );
    for (read, _, said) in [seen("stuff", ""), seen("Maze", "MAZE.DIR")] {
        assert_eq!((read, said), ([true; 5], false));
    }
}

#[test]
fn written_files_keep_their_folders_however_the_game_came() {
    let first = movie("");
    let deep = game(&[("note.txt", b""), ("m/A.DIR", &first), ("m/b/data.txt", b"shipped")]);
    let mut stage = Stage::open(&deep, Options::default());
    write(&mut stage, "write", "the pathName & \"a:data.txt\"", "ann");
    write(&mut stage, "write", "the pathName & \"c:data.txt\"", "never closed");
    let mut stage = restarted(&stage, &game(&[("A.DIR", &first), ("b/data.txt", b"shipped")]));
    let read =
        ["a", "b", "c"].map(|folder| read(&mut stage, &format!("the pathName & \"{folder}:data.txt\"")));
    assert_eq!(read, ["ann", "shipped", "never closed"]);
    assert_eq!(listing(&mut stage), "a A.DIR b c");
}

#[test]
fn a_dialog_opens_the_game_that_was_saved_and_not_a_preference() {
    let game = game(&[("A.DIR", &movie(""))]);
    let mut stage = Stage::open(&game, Options::default());
    stage.eval("setPref(\"audio\", \"on\")");
    write(&mut stage, "?write", "\"mine.txt\"", "level 9");
    let mut stage = restarted(&stage, &game);
    stage.eval("set f = FileIO(mNew, \"?read\", \"TEXT\")");
    assert_eq!(stage.eval("f(mReadFile)"), "level 9");
    assert_eq!(listing(&mut stage), "A.DIR audio.txt mine.txt");
}

#[test]
fn a_state_is_restored_wherever_the_game_now_lies_and_whatever_it_is_named() {
    let (first, second) = (leading_to("second"), movie(""));
    let placed = |folder: &str, name: &str| {
        let (at, beside) = (format!("{folder}{name}"), format!("{folder}SECOND.DIR"));
        Stage::open(&game(&[("note.txt", b""), (&at, &first), (&beside, &second)]), Options::default())
    };
    for (before, after) in [("", "sub/m/"), ("sub/m/", ""), ("a/m/", "m/")] {
        for has_left in [false, true] {
            let mut old = placed(before, "OLD.DIR");
            if has_left {
                old.eval("leave");
                old.run(5);
            }
            let state = old.engine.snapshot().unwrap();
            for told in [FirstFile::At(old.engine.first_file().unwrap()), FirstFile::Titled("OLD")] {
                let mut new = placed(after, "NEW.DIR");
                new.engine.restore_moved(&state, told).unwrap();
                assert_eq!(new.eval("the movieName"), if has_left { "SECOND.DIR" } else { "OLD.DIR" });
                new.eval("go to movie \"old\"");
                new.run(5);
                assert_eq!(new.eval("the movieName"), "OLD.DIR", "{before} {after} {told:?}");
            }
        }
    }
}

#[test]
fn a_stray_intro_changes_no_fingerprint() {
    let (hub, room, stray) = (leading_to("room"), movie(""), movie("on other\nbeep"));
    let own = [("HUB.DIR", &hub[..]), ("ROOM.DIR", &room)];
    assert_eq!(fingerprint(&own), fingerprint(&[own[0], own[1], ("INTRO.DIR", &stray)]));
}

#[test]
fn games_differ_past_their_start_and_behind_one_loader() {
    let padded = |last: u8| [movie(""), vec![0; 1 << 17], vec![last]].concat();
    assert_ne!(fingerprint(&[("A.DIR", &padded(1))]), fingerprint(&[("A.DIR", &padded(2))]));
    let loader = movie(
        "on startMovie\nset code = \"ab\"\nfetch(code & \"game\")\non fetch name\ngotoNetMovie(name & \".dcr\")",
    );
    let behind = |last| fingerprint(&[("load.dcr", &loader), ("abgame.dcr", &padded(last))]);
    assert_ne!(behind(1), behind(2));
}
