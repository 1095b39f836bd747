//! The public conformance cases: each movie must trace what Flash Player does.

use std::fs;

use greenroom_core::{Engine, Options, Output, Random, Redraw};
use greenroom_files::Game;
use greenroom_testkit::{assert_known_failures, corpus, corpus_test};

/// Each case's name and how many frames it runs.
fn cases() -> Vec<(String, String)> {
    let table = fs::read_to_string(corpus("flash/cases.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|row| row.split('\t').map(String::from).collect::<Vec<_>>());
    rows.map(|row| (row[0].clone(), row[2].clone())).collect()
}

fn open(name: &str, frames: &str) -> Box<dyn Engine> {
    let game = Game::open(&corpus(&format!("flash/avm1/{name}/test.swf")), &[]).unwrap();
    greenroom_flash::open(
        &game,
        Options { parameters: vec![("frames".into(), frames.into())], ..Options::default() },
    )
    .unwrap()
}

/// What it prints until it ends. `between` runs after each tick.
fn printed(mut engine: Box<dyn Engine>, mut between: impl FnMut(&mut Box<dyn Engine>)) -> String {
    let mut output = Output::default();
    while output.ending.is_none() {
        engine.step(&[], &mut output);
        between(&mut engine);
    }
    output.printed
}

#[corpus_test]
fn the_cases_print_what_flash_player_does() {
    let failures = cases().into_iter().filter_map(|(name, frames)| {
        let expected = fs::read_to_string(corpus(&format!("flash/avm1/{name}/output.txt")))
            .unwrap()
            .replace("\r\n", "\n");
        let printed = printed(open(&name, &frames), |_| {});
        let same = printed.lines().zip(expected.lines()).take_while(|(ours, theirs)| ours == theirs).count();
        let [ours, theirs] = [&printed, &expected].map(|text| text.lines().nth(same));
        (printed != expected).then(|| (name, format!("line {}: {ours:?} for {theirs:?}", same + 1)))
    });
    assert_known_failures(include_str!("known/cases.txt"), failures);
}

#[corpus_test]
fn the_cases_print_the_same_when_they_are_drawn_and_saved_after_every_tick() {
    for (name, frames) in cases().into_iter().filter(|(_, frames)| frames.parse::<u32>().unwrap() <= 15) {
        let resumed = printed(open(&name, &frames), |engine| {
            engine.draw(Redraw::Changed, &mut Output::default());
            let save = engine.snapshot().unwrap();
            engine.restore(&save).unwrap();
        });
        assert!(resumed == printed(open(&name, &frames), |_| {}), "{name}");
    }
}

#[corpus_test]
fn damaged_cases_give_no_panic_and_a_dirty_redraw_equals_a_full_one() {
    let (mut random, rounds) =
        (Random::new(1), if std::env::var_os("GREENROOM_LONG").is_some() { 20 } else { 1 });
    for (name, _) in cases().iter().cycle().take(260 * rounds) {
        let mut file = fs::read(corpus(&format!("flash/avm1/{name}/test.swf"))).unwrap();
        if file[0] == b'C' {
            file = [b"F", &file[1..8], &miniz_oxide::inflate::decompress_to_vec_zlib(&file[8..]).unwrap()]
                .concat();
        }
        // Most of a large file is its fonts.
        for _ in 0..4 {
            let at = 21 + random.below(file.len().min(3000) as u32 - 21) as usize;
            file[at] = [0, 0x7f, 0xff, random.below(256) as u8][random.below(4) as usize];
        }
        let game = Game::from_files([("a.swf".into(), file)]);
        let _ = greenroom_flash::tools::check(&game, &());
        let Ok(mut engine) = greenroom_flash::open(&game, Options::default()) else { continue };
        let mut output = Output::default();
        for _ in 0..3 {
            (0..3).for_each(|_| engine.step(&[], &mut output));
            engine.draw(Redraw::Changed, &mut output);
        }
        let changed = engine.draw(Redraw::Changed, &mut output).clone();
        assert!(changed == *engine.draw(Redraw::Full, &mut output), "{name}");
    }
}
