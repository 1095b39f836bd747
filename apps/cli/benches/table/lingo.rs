//! The same small programs in Lingo and in Lua 5.4. Each has a function `work`, and both must give one answer.

use std::process::Command;

use greenroom_core::{Engine, Options, Output};
use greenroom_files::Game;
use greenroom_testkit::corpus;

use crate::Result;
use crate::measure::{Seconds, least_cpu};
use crate::table::{Row, Target};

const ROUNDS: u32 = 15;
/// Any movie that knows dot syntax would do.
const MOVIE: &str = "director/dice-age/lingoclub-web/race.dir";

macro_rules! program {
    ($what:literal, $file:literal) => {
        ($what, include_str!(concat!("lingo/", $file, ".ls")), include_str!(concat!("lingo/", $file, ".lua")))
    };
}

const PROGRAMS: [(&str, &str, &str); 6] = [
    program!("recursive calls", "calls"),
    program!("an integer loop", "loop"),
    program!("reading and writing a list", "list"),
    program!("property lists", "properties"),
    program!("methods of objects with an ancestor", "methods"),
    program!("building strings", "strings"),
];

/// A line `-- parent NAME` begins a parent script. What comes before the first is a movie script.
fn install(engine: &mut dyn Engine, program: &str) -> Result<()> {
    for (index, part) in program.split("-- parent ").enumerate() {
        let (kind, (name, source)) = match index {
            0 => ("movie", ("Program", part)),
            _ => ("parent", part.split_once('\n').ok_or("a parent script with no lines")?),
        };
        let text = source.replace('"', "\" & QUOTE & \"").replace('\n', "\" & RETURN & \"");
        let code = format!(
            "made = new(#script)\nmade.name = \"{name}\"\nmade.scriptType = #{kind}\nmade.scriptText = \"{text}\""
        );
        engine.eval(&code, &mut Output::default())?;
    }
    Ok(())
}

fn in_lingo(game: &Game, program: &str) -> Result<(String, Seconds)> {
    // An engine for each round, so that each does the same work.
    let round = || -> Result<(String, Seconds)> {
        let mut engine = greenroom_director::open(game, Options::default())?;
        install(&mut *engine, program)?;
        let mut answer = Ok(None);
        let time = least_cpu(1, || answer = engine.eval("work()", &mut Output::default()));
        Ok((answer?.unwrap_or_default(), time))
    };
    let rounds = (0..ROUNDS).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(rounds.into_iter().min_by(|(_, one), (_, other)| one.0.total_cmp(&other.0)).ok_or("no round")?)
}

fn in_lua(program: &str) -> Result<(String, Seconds)> {
    let rounds = format!(
        "local least = math.huge
        for _ = 1, {ROUNDS} do
          local start = os.clock()
          work()
          least = math.min(least, os.clock() - start)
        end
        print(work(), least)"
    );
    let output = Command::new("lua5.4").args(["-e", program, "-e", &rounds]).output()?;
    let printed = String::from_utf8(output.stdout)?;
    let (answer, least) = printed.trim().split_once('\t').ok_or("lua5.4 failed")?;
    Ok((answer.into(), Seconds(least.parse()?)))
}

pub fn beside_lua() -> Result<Vec<Row>> {
    let game = Game::from_files([("A.DIR".to_owned(), std::fs::read(corpus(MOVIE))?)]);
    let row = |(what, lingo, lua): (&str, &str, &str)| {
        let ((answer, ours), (expected, theirs)) = (in_lingo(&game, lingo)?, in_lua(lua)?);
        if answer != expected {
            return Err(format!("{what}: Lingo gives {answer} and Lua {expected}").into());
        }
        Ok(Row::new(format!("Lingo: {what}"), ours, ("Lua 5.4", theirs), Target::AtMost(3.0)))
    };
    PROGRAMS.into_iter().map(row).collect()
}
