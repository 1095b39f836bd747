//! The `greenroom` command.

mod compare;
mod daggerfall;
mod demo;
mod game;
mod grime;
mod inspect;
mod progress;
mod run;
mod scan;
mod signals;
mod terminal;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use greenroom_player::Result;

/// Plays and takes apart games of 1990s engines, from the games' own files.
///
/// With no command, opens the launcher with the demos. Where no window can open, plays each demo's
/// tour headless and writes pictures of it.
#[derive(Parser)]
#[command(name = "greenroom", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

const AFTER_HELP: &str = "\
Examples:
  greenroom play demo:director
  greenroom run GAME.DIR --ticks 300 --png stage.png
  greenroom extract game.zip -o assets

Exit status: 0 done; 1 bad input or a failed check; 2 wrong usage.";

/// An engine's own tools join as one module and one line: `#[command(subcommand)] Name(name::Verb)`.
#[derive(Subcommand)]
enum Command {
    /// Play a game in a window
    ///
    /// F1 shows the controls, F5 and F8 save and load, F6 rewinds, and F9 pauses and frees the mouse.
    /// With Shift held, these keys go to the game.
    Play(run::Play),
    /// Play a game headless, as fast as it goes
    ///
    /// Runs until --ticks, else the end of --input, else for 600 ticks; sooner if the game quits.
    /// A tick is 1/60 s.
    Run(run::Run),
    /// Say what a game or file is and list what it holds
    Info(inspect::Info),
    /// Convert a game's pictures, sounds and scripts to open formats
    Extract(inspect::Extract),
    /// Decode everything and list what is damaged or unsupported
    Check(inspect::Check),
    /// Try every game in a collection, and give each a verdict
    ///
    /// Each game is played headless, with input that seeks out what can be clicked. The verdict is runs,
    /// faults, stuck or refused. OUT/index.html shows them all, with pictures and causes.
    Scan(scan::Scan),
    #[command(hide = true)]
    Try(scan::Trial),
    /// Find the first tick and field where two traces or tables differ
    ///
    /// Each file is a trace from --trace, or a CSV table with a tick column and one column a field.
    /// Exits with 1 if they differ, share no field or no tick, or if one is cut short.
    Compare(compare::Compare),
    /// Write a demo's game files, and tour.txt, an input file that wins it
    Demo(demo::Write),
    /// Tools for Daggerfall's dungeons
    #[command(subcommand)]
    Daggerfall(daggerfall::Verb),
    /// Pack, patch, compile and decompile the files of LucasArts GrimE
    #[command(subcommand)]
    Grime(grime::Verb),
    /// Print a script that completes greenroom's commands and options in a shell
    ///
    /// For example: greenroom completions bash > ~/.local/share/bash-completion/completions/greenroom
    Completions { shell: Shell },
}

/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Done,
    /// What failed has been said.
    Failed,
}

fn dispatch(command: Option<Command>) -> Result<Verdict> {
    match command {
        None => demo::show(),
        Some(Command::Play(command)) => command.run(),
        Some(Command::Run(command)) => command.run(),
        Some(Command::Info(command)) => command.run(),
        Some(Command::Extract(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Scan(command)) => command.run(),
        Some(Command::Try(command)) => command.run(),
        Some(Command::Compare(command)) => command.run(),
        Some(Command::Demo(command)) => command.run(),
        Some(Command::Daggerfall(verb)) => verb.run(),
        Some(Command::Grime(verb)) => verb.run(),
        Some(Command::Completions { shell }) => Ok(print_completions(shell)),
    }
}

fn print_completions(shell: Shell) -> Verdict {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "greenroom", &mut script);
    terminal::print(&String::from_utf8_lossy(&script));
    Verdict::Done
}

fn main() -> ExitCode {
    let code =
        match dispatch(Arguments::parse().command).and_then(|verdict| terminal::finish().map(|()| verdict)) {
            Ok(Verdict::Done) => ExitCode::SUCCESS,
            Ok(Verdict::Failed) => ExitCode::FAILURE,
            Err(error) => {
                terminal::note(format_args!("error: {error}"));
                ExitCode::FAILURE
            }
        };
    signals::obey();
    code
}
