//! Sound, films, pointers and odd records, as dreamrefactory has them. Each test names the rule or the file there.

use greenroom_core::{Input, Pointer};
use greenroom_dreamfactory::format::*;
use greenroom_dreamfactory::tools;
use greenroom_files::Game;

use crate::fixture::*;

fn levels(run: &Run) -> [i16; 2] {
    run.output.sound[100]
}

fn with(name: &str, bytes: Vec<u8>) -> Game {
    Game::from_files(files(&[]).into_iter().filter(|file| file.0 != name).chain([(name.into(), bytes)]))
}

/// Sound N is named N, lasts 30 ticks and has the level 1024 times 2 to the N. Each frame lasts two ticks.
fn film_of(sounds: &[NamedSound], frames: &[(&str, FilmFrame)]) -> Vec<u8> {
    let mut file = ContainerWriter::new(Kind::Film);
    let sounds = sounds.iter().zip(0..).map(|(sound, index)| NamedSound {
        name: format!("{index}").into(),
        slot: file.add(write_sound(22_050, &[1024 << index; 11_025], Codec::Delta16)),
        ..sound.clone()
    });
    let sounds = sounds.collect();
    let picture = file.add(plain(640, 480, RED).write(None).unwrap());
    let frame = |(sound, frame): &(&str, FilmFrame)| FilmFrame {
        picture,
        jump: Jump { sound: (*sound).into(), ..Jump::default() },
        ..frame.clone()
    };
    Film(vec![Segment {
        least_hold: 2,
        sounds,
        frames: frames.iter().map(frame).collect(),
        ..Segment::default()
    }])
    .write(file)
}

fn playing(film: Vec<u8>) -> Run {
    let mut run = Run::of(&with("clip.move", film));
    run.run("playmovie (\"clip.move\")");
    run
}

fn length(mut run: Run) -> usize {
    (0..200).take_while(|_| !run.ticks(1).engine.state()["movie"].is_null()).count() + 1
}

/// movie-voices-v5.ts
#[test]
fn a_film_sounds_one_plain_sound_and_the_two_highest_that_overlap() {
    let overlaps = NamedSound { overlaps: true, ..NamedSound::default() };
    let sounds = [overlaps.clone(), overlaps.clone(), overlaps, NamedSound::default()];
    let mut run =
        playing(film_of(&sounds, &["3", "0", "1", "2", "0", ""].map(|cue| (cue, FilmFrame::default()))));
    assert_eq!([(); 4].map(|()| levels(run.ticks(2))[0] / 1024), [8 + 1, 8 + 1 + 2, 8 + 2 + 4, 8 + 2 + 4]);
}

/// movie-voices-v5.ts: moviePanV5. A pan of 64 takes 6.93 dB off the right.
#[test]
fn a_films_sound_loops_and_has_a_pan() {
    let sound = NamedSound { loops: true, pan: -64, ..NamedSound::default() };
    let mut run = playing(film_of(&[sound], &[("0", FilmFrame { hold: 99, ..FilmFrame::default() })]));
    assert_eq!(levels(run.ticks(70)), [1024, 460]);
}

/// df/mov-v5.ts: waitsForEffects and holdsDeadline
#[test]
fn a_frame_waits_for_overlaps_or_keeps_to_its_deadline() {
    let overlaps = [NamedSound { overlaps: true, ..NamedSound::default() }];
    let waits = ("0", FilmFrame { waits_for_overlaps: true, ..FilmFrame::default() });
    let then = |keeps_deadline| {
        let next = ("", FilmFrame { hold: 40, keeps_deadline, ..FilmFrame::default() });
        length(playing(film_of(&overlaps, &[waits.clone(), next])))
    };
    assert_eq!([then(false), then(true)], [31 + 40, 2 + 40]);
}

/// sound-channels-v5.ts; closedSoundsStopCrickets
#[test]
fn a_loop_is_not_started_twice_and_a_plain_sound_takes_over_only_its_own_channel() {
    let mut run = play(&[]);
    let mut level = |code: &str| levels(run.run(code).ticks(1))[0] / 8192;
    assert_eq!(level("multiplesound (\"hum\"); singlesound (\"hum\"); singlesound (\"hum\")"), 2);
    assert_eq!(
        level("haltsound (); soundloop (\"hum\", true); multiplesound (\"hum\"); singlesound (\"hum\")"),
        1
    );
    assert_eq!(
        run.run("makecricket (\"hum\", 0, 0, 9, 0, 0); closetrackfile (\"sounds\")")
            .value("countcrickets ()"),
        "0"
    );
}

/// puppetParamSeeds
#[test]
fn answers_are_white_in_a_red_frame_until_puppetparam_says_otherwise() {
    let mut run = play(&[]);
    let colours = |run: &mut Run| {
        run.input(&[Input::Move { x: 99, y: 370 }]);
        let mut row: Vec<_> = (20..80).map(|x| run.colour(x, 372)).collect();
        row.sort_unstable();
        [row[row.len() - 1], run.colour(99, 360)]
    };
    run.run("puppetbevel (\"||||HHH\", 1); puppetevent (-1)");
    assert_eq!(
        (colours(&mut run), run.value("puppetparam (3) @ \" \" @ puppetparam (4)")),
        ([WHITE, RED], "16777215 16711680".into())
    );
    assert_eq!(colours(run.run("puppetparam (3, calcrgb (255, 0, 0)); puppetparam (4, 255)")), [RED, BLUE]);
}

/// redjack/src/cursor-art.ts has these names.
#[test]
fn each_way_to_go_has_its_own_pointer() {
    let (mut run, mut seen) = (play(&[]), vec![Pointer::Arrow]);
    for name in ["goup", "godown", "goleft", "goright", "gostraight", "crosshair"] {
        let pointer = run.run(&format!("cursor (\"{name}\")")).engine.pointer();
        assert!(!seen.contains(&pointer), "{name}");
        seen.push(pointer);
    }
}

/// Changes the bytes at `offset` in the first container that has the tag.
fn spoilt(mut file: Vec<u8>, tag: &[u8; 4], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let at = file.windows(4).position(|own| own.iter().eq(tag.iter().rev())).unwrap() - 4 + offset;
    file[at..at + bytes.len()].copy_from_slice(bytes);
    file
}

/// df/sett.ts and df/mov-v5.ts
#[test]
fn an_odd_record_is_left_out_and_reported() {
    let clip = || film(&[("first", RED), ("last", WHITE)]);
    for (name, bytes, cause) in [
        ("hall.sett", spoilt(room(&[]), b"MAPR", 0x2c + 64 * 4 + 2, &[9]), "a place of type 9"),
        ("clip.move", spoilt(clip(), b"MFRM", 4, b"XXXX"), "MFRM"),
        ("clip.move", spoilt(clip(), b"STEP", 0x18, &[1, 1]), "the pixels end at"),
    ] {
        let game = with(name, bytes);
        let mut run = Run::of(&game);
        assert_eq!(run.run("playmovie (\"clip.move\")").ticks(1).colour(0, 0), RED);
        let (problems, errors) = (run.problems(), tools::check(&game, &()).unwrap().errors);
        assert!(problems.len() == 1 && problems[0].contains(cause), "{problems:?}");
        assert!(errors.len() == 1 && errors[0].to_string().contains(cause), "{errors:?}");
    }
}

/// df/mov-v5.ts
#[test]
fn a_films_count_of_sounds_is_read_only_at_0x1c() {
    let film = spoilt(film_of(&[NamedSound::default()], &[("", FilmFrame::default())]), b"MSND", 0x1c, &[0]);
    let game = with("clip.move", film);
    assert_eq!(
        Film::read(&Container::open(game.tree.get("clip.move").unwrap()).unwrap()).unwrap().0[0].sounds,
        []
    );
}

#[test]
fn a_checks_report_holds_none_of_the_games_words() {
    let game =
        Game::from_files(files(&[("room", "code secret ()\nplaympeg (\"secret\") // secret\nendcode")]));
    let report = format!("{:?}", tools::check(&game, &()).unwrap());
    assert!(
        report.contains("plaympeg") && !report.contains("secret") && !report.contains("Hello"),
        "{report}"
    );
}
