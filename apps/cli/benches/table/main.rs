//! `cargo xtask bench` and `cargo xtask soak`. Linux only; `docs/performance.md` has the methods.

mod browser;
mod codecs;
mod daggerfall;
mod diagnosis;
mod director;
mod dreamfactory;
mod games;
mod grime;
mod lingo;
mod llvmpipe;
mod measure;
mod nspace;
mod rewind;
mod soak;
mod table;
mod tools;
mod worlds;

use std::env;
use std::process::{Command, ExitCode, Stdio};

use table::Row;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Part = fn() -> Result<Vec<Row>>;

/// Each runs in a process of its own, so that its peak memory is its own.
const PARTS: &[(&str, Part)] = &[
    ("director-redraw", director::redraw),
    ("director-scummvm", director::beside_scummvm),
    ("director-games", director::games),
    ("director-alpha", director::alpha_sprites),
    ("director-growth", director::growth),
    ("director-flash", director::games_with_flash),
    ("director-3d-games", director::games_in_3d),
    ("director-3d-llvmpipe", worlds::city),
    ("director-lingo", lingo::beside_lua),
    ("codecs", codecs::beside_ffmpeg),
    ("dreamfactory-sphere", dreamfactory::sphere),
    ("dreamfactory-rooms", dreamfactory::rooms),
    ("dreamfactory-growth", dreamfactory::growth),
    ("daggerfall-hold", daggerfall::hold),
    ("daggerfall-largest", daggerfall::largest),
    ("daggerfall-growth", daggerfall::growth),
    ("grime-diff", grime::diff),
    ("grime-demo", grime::demo),
    ("grime-growth", grime::growth),
    ("nspace-demo", nspace::demo),
    ("nspace-growth", nspace::growth),
    ("rewind", rewind::demos),
    ("debugger", diagnosis::step_back),
    ("scan", diagnosis::scan),
    ("browser-tours", browser::tours),
    ("browser-3d", browser::games_in_3d),
    ("browser-sizes", browser::sizes),
    ("tools-growth", tools::growth),
    ("tools-cores", tools::cores),
];

fn in_own_process(words: &[&str]) -> Result<Vec<Row>> {
    let mut own = Command::new(env::current_exe()?);
    // llvmpipe reads this when it is loaded.
    let output = own.args(words).env("LP_NUM_THREADS", "0").stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{} was not measured", words[1]).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// Runs those of `names` that hold one of `wanted`, or all. Gives whether every one ran and met its targets.
fn tabulate<'a>(mode: &str, names: impl Iterator<Item = &'a str>, wanted: &[&str]) -> bool {
    println!("{}", table::HEAD);
    let mut all_met = true;
    for name in names.filter(|name| wanted.is_empty() || wanted.iter().any(|part| name.contains(part))) {
        let rows = in_own_process(&[mode, name]).inspect_err(|error| eprintln!("error: {error}"));
        rows.iter().flatten().for_each(|row| println!("{row}"));
        all_met &= rows.is_ok_and(|rows| rows.iter().all(Row::is_met));
    }
    all_met
}

fn answer(rows: Vec<Row>) -> Result<bool> {
    println!("{}", serde_json::to_string(&rows)?);
    Ok(true)
}

fn run(words: &[&str]) -> Result<bool> {
    match *words {
        [] => run(&["bench"]),
        ["bench", ref wanted @ ..] => {
            let all_met = tabulate("part", PARTS.iter().map(|part| part.0), wanted);
            println!("\nPeers: {}", measure::peer_versions());
            Ok(all_met)
        }
        ["soak", ref wanted @ ..] => Ok(tabulate("hour", soak::games(), wanted)),
        ["part", name] => answer(PARTS.iter().find(|part| part.0 == name).ok_or("no such part")?.1()?),
        ["hour", game] => answer(soak::hour(game)?),
        _ => Err("run it as `cargo xtask bench [PART...]` or `cargo xtask soak [GAME...]`".into()),
    }
}

fn main() -> ExitCode {
    let words = Vec::from_iter(env::args().skip(1).filter(|word| word != "--bench"));
    let result = run(&Vec::from_iter(words.iter().map(String::as_str)));
    ExitCode::from(u8::from(!result.inspect_err(|error| eprintln!("error: {error}")).unwrap_or(false)))
}
