//! `run` and `play`.

use std::path::PathBuf;

use greenroom_player::host::{Session, Setup};
use greenroom_player::tools::Progress;
use greenroom_player::{Error, Redraw, Result};

use crate::game::Place;
use crate::progress::Bar;
use crate::{Verdict, signals, terminal};

const USUAL_TICKS: u64 = 600;

#[derive(clap::Args)]
struct Shared {
    #[command(flatten)]
    place: Place,
    /// The random seed [default: the input file's, else 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A setting that the engine documents; repeatable
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parameter)]
    parameters: Vec<(String, String)>,
    /// The game's own save folder [default: an empty one for run, one in your data folder for play]
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    /// Replay an input file
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Start from a save; tick numbers go on from it, and earlier input is skipped
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// The tick to stop at
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// After the last tick, run CODE in the game's language and print an expression's value; repeatable
    #[arg(long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    evals: Vec<String>,
    /// Draw every pixel on every tick
    #[arg(long)]
    full_redraw: bool,

    /// Write the last picture
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    png: Option<PathBuf>,
    /// Write an animated GIF (.gif) or PNG (.png, .apng)
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    video: Option<PathBuf>,
    /// Write the sound
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    wav: Option<PathBuf>,
    /// Where pictures that the game itself takes go, and the window's screenshots, clips and reports
    #[arg(long, value_name = "DIR", help_heading = "Outputs")]
    shots: Option<PathBuf>,
    /// Write the input as a file that replays alone
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    record: Option<PathBuf>,
    /// Write each tick's state and picture hash, as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    trace: Option<PathBuf>,
    /// Write how the run ended, its script errors and the unimplemented features that it met, as JSON
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    report: Option<PathBuf>,
    /// Save after the last tick
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    save: Option<PathBuf>,
}

fn parameter(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

impl Shared {
    fn into_parts(self) -> (Place, Setup) {
        let mut setup = Setup::default();
        setup.inputs = self.place.inputs();
        setup.start = self.place.start.clone();
        setup.seed = self.seed;
        setup.parameters = self.parameters;
        setup.save_dir = self.save_dir;
        setup.input = self.input;
        setup.load = self.load;
        setup.ticks = self.ticks;
        setup.evals = self.evals;
        setup.redraw = self.full_redraw.then_some(Redraw::Full);
        setup.png = self.png;
        setup.video = self.video;
        setup.wav = self.wav;
        setup.shots = self.shots;
        setup.record = self.record;
        setup.trace = self.trace;
        setup.report = self.report;
        setup.save = self.save;
        (self.place, setup)
    }
}

#[derive(clap::Args)]
pub struct Run {
    /// Draw only the pictures that are asked for
    #[arg(long, conflicts_with = "full_redraw", display_order = 100)]
    no_draw: bool,
    #[command(flatten)]
    shared: Shared,
}

impl Run {
    pub fn run(self) -> Result<Verdict> {
        let (place, mut setup) = self.shared.into_parts();
        if !self.no_draw {
            setup.redraw.get_or_insert(Redraw::Changed);
        }
        signals::catch()?;
        let mut session = place.with_game(|game| Session::open(game, setup, terminal::listen))?;
        let first = session.player().tick();
        let input_end = session.setup().input.as_ref().map(|_| session.input().last_tick());
        let counts_frames = session.setup().parameters.iter().any(|(name, _)| name == "frames");
        let ends_itself = counts_frames && session.player().engine().name() == "flash";
        let usual = if ends_itself { u64::MAX } else { first.saturating_add(USUAL_TICKS) };
        let last = session.setup().ticks.or(input_end).unwrap_or(usual);
        if last < first && session.setup().ticks.is_some() {
            terminal::note(format_args!(
                "warning: the save is at tick {first}, which is past --ticks {last}"
            ));
        }
        let bar = Bar::new("Playing", last.saturating_sub(first));
        while !session.is_over() && session.player().tick() < last {
            if signals::is_stopping() {
                return Err(Error::invalid("stopped by a signal; no output was written"));
            }
            session.step(Vec::new())?;
            bar.step_done("");
        }
        drop(bar);
        session
            .player()
            .why_stuck()
            .into_iter()
            .for_each(|cause| terminal::note(format_args!("stuck: {cause}")));
        session.finish().map(|()| Verdict::Done)
    }
}

#[derive(clap::Args)]
pub struct Play {
    #[command(flatten)]
    shared: Shared,
}

impl Play {
    #[cfg(feature = "window")]
    pub fn run(self) -> Result<Verdict> {
        let (place, setup) = self.shared.into_parts();
        crate::window::play(&place, setup)
    }

    #[cfg(not(feature = "window"))]
    pub fn run(self) -> Result<Verdict> {
        Err(Error::invalid("this build has no window; `greenroom run` plays headless"))
    }
}
