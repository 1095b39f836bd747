//! `check`, `extract` and `compare` on growing input, and on one core and on all.

use std::fmt::Write;
use std::hint::black_box;

use greenroom_core::{Engine, Options, Output, Redraw};
use greenroom_daggerfall::format::{bsa, json};
use greenroom_demos::{Demo, Files};
use greenroom_files::Game;
use greenroom_grime::format::archive::Layout;
use greenroom_player::compare::{Recording, Settings, compare};
use greenroom_player::tools::{self, Sink};
use greenroom_player::{Action, InputFile};
use greenroom_testkit::{Scratch, corpus, corpus_files};

use crate::Result;
use crate::measure::{Seconds, both_sizes, greenroom, least_cpu, timed};
use crate::table::{Row, Target};

type Open = fn(&Game, Options) -> greenroom_core::Result<Box<dyn Engine>>;
/// Makes that many times the usual input.
type Subject = fn(usize) -> Result<Files>;

pub fn drawn_tick(engine: &mut dyn Engine) {
    let mut output = Output::default();
    engine.step(&[], &mut output);
    black_box(engine.draw(Redraw::Changed, &mut output));
}

/// A demo a quarter of the way through its tour.
pub fn demo_under_way(engine: &str, open: Open) -> Result<Box<dyn Engine>> {
    let demo = Demo::of(engine)?;
    let (mut engine, tour) =
        (open(&demo.game()?, Options::default())?, InputFile::parse(demo.tour.as_bytes())?);
    for tick in 1..tour.last_tick() / 4 {
        let input = tour
            .at(tick)
            .filter_map(|action| if let Action::Input(input) = action { Some(input) } else { None });
        engine.step(&Vec::from_iter(input), &mut Output::default());
    }
    Ok(engine)
}

fn copies(count: usize, files: &Files) -> Files {
    let copy = |copy| files.iter().map(move |(name, bytes)| (format!("c{copy}{name}"), bytes.clone()));
    (0..count).flat_map(copy).collect()
}

fn from_corpus(folder: &str, ending: &str) -> Result<Files> {
    let paths = corpus_files(folder).into_iter().filter(|path| path.to_string_lossy().ends_with(ending));
    paths
        .map(|path| Ok((path.file_name().unwrap_or_default().display().to_string(), std::fs::read(path)?)))
        .collect()
}

fn blocks(count: usize) -> Result<Files> {
    let files = from_corpus("daggerfall/blocks", "RDB.json")?;
    let blocks: Vec<_> = files
        .iter()
        .take(60)
        .map(|file| json::read_block(&file.1)?.write())
        .collect::<greenroom_core::Result<_>>()?;
    let record =
        |index: usize| (bsa::Key::Name(format!("N{index:07}.RDB")), blocks[index % blocks.len()].clone());
    Ok(vec![("BLOCKS.BSA".into(), bsa::write(&Vec::from_iter((0..count * blocks.len()).map(record)))?)])
}

fn scripts(count: usize) -> Result<Files> {
    let script = std::fs::read(corpus("grime/grim-mouse/mouse.lua"))?;
    let members = copies(30 * count, &vec![("mouse.lua".into(), script)]);
    Ok(vec![("local.m4b".into(), greenroom_grime::tools::pack(members, Layout::Emi)?)])
}

const SUBJECTS: [(&str, Subject); 5] = [
    ("a movie of 6,000 members", |count| {
        Ok(vec![("A.DIR".into(), crate::director::long_movie(300 * count)?)])
    }),
    ("20 Titanic rooms", |count| Ok(copies(count, &from_corpus("dreamfactory/fan-patches", ".SET")?))),
    ("600 Daggerfall blocks", blocks),
    ("an archive of 300 GrimE scripts", scripts),
    ("20 PlayStation films", |count| Ok(copies(count, &from_corpus("nspace/made-by-other-tools", ".str")?))),
];

struct Discard;

impl Sink for Discard {
    fn write(&self, _: &str, contents: &[u8]) -> greenroom_core::Result<()> {
        black_box(contents);
        Ok(())
    }
}

/// A trace and a table of the same numbers.
fn comparing(ticks: usize, fields: usize) -> Result<Seconds> {
    let names = Vec::from_iter((0..fields).map(|field| format!("x{field}")));
    let (mut trace, mut table) = (String::new(), format!("tick,{}\n", names.join(",")));
    for tick in 1..=ticks {
        let state = Vec::from_iter(names.iter().map(|name| format!("\"{name}\":{tick}"))).join(",");
        writeln!(trace, r#"{{"tick":{tick},"picture":"0","state":{{"player":{{{state}}}}}}}"#)?;
        writeln!(table, "{tick}{}", format!(",{tick}").repeat(fields))?;
    }
    Ok(least_cpu(2, || {
        let [trace, table] =
            [&trace, &table].map(|text| Recording::read(text.as_bytes()).expect("a sound file"));
        for other in [&trace, &table] {
            assert_eq!(
                compare(&trace, other, &Settings::default()).expect("shared fields").first_difference(),
                None
            );
        }
    }))
}

pub fn growth() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (what, subject) in SUBJECTS {
        let games = [Game::from_files(subject(1)?), Game::from_files(subject(10)?)];
        let decodes = |findings: greenroom_core::Result<tools::Findings>| {
            assert!(findings.is_ok_and(|it| it.decoded > 0))
        };
        let check = games.each_ref().map(|game| least_cpu(3, || decodes(tools::check(game, &()))));
        let extract =
            games.each_ref().map(|game| least_cpu(2, || decodes(tools::extract(game, None, &Discard, &()))));
        rows.push(Row::tenfold(&format!("`check` of {what}"), check));
        rows.push(Row::tenfold(&format!("`extract` of {what}"), extract));
    }
    rows.push(Row::tenfold("`compare` of 36,000 ticks", both_sizes(3600, |ticks| comparing(ticks, 20))?));
    rows.push(Row::tenfold("`compare` of 3,000 fields", both_sizes(300, |fields| comparing(100, fields))?));
    Ok(rows)
}

/// By the clock, so the machine must be idle.
pub fn cores() -> Result<Vec<Row>> {
    let (mut rows, scratch) = (Vec::new(), Scratch::default());
    let cores = std::thread::available_parallelism()?.get();
    for (verb, path) in
        [("check", corpus("director/candystand").into_os_string()), ("extract", "demo:dreamfactory".into())]
    {
        let clock = |threads: usize| {
            let mut command = greenroom(verb);
            command.arg(&path).env("RAYON_NUM_THREADS", threads.to_string());
            if verb == "extract" {
                command.arg("-o").arg(scratch.path());
            }
            // Some of those games hold Flash, which fails the check.
            timed(&command, &[0, 1])
        };
        let (one, all) = (clock(1)?, clock(cores)?);
        let subject = if verb == "check" { "seven Shockwave games" } else { "`demo:dreamfactory`" };
        let what = format!("`{verb}` of {subject} on {cores} cores, by the clock");
        rows.push(Row::new(what, all.clock, ("On one", one.clock), Target::None).peak(all.peak, None));
    }
    Ok(rows)
}
