//! `demo`, and the bare command.

use std::path::{Path, PathBuf};

use greenroom_demos::{DEMOS, Demo};
use greenroom_player::host::{spare_if_different, write_png, write_whole};
use greenroom_player::tools::Progress;
use greenroom_player::{EngineKind, InputFile, Player, Redraw, Result};
use serde_json::json;

use crate::progress::Bar;
use crate::{Verdict, signals, terminal};

const PICTURES_OF_A_TOUR: u64 = 6;

#[derive(clap::Args)]
pub struct Write {
    /// Whose demo to write
    #[arg(value_parser = DEMOS.iter().map(|demo| demo.engine).collect::<Vec<_>>(), ignore_case = true)]
    #[arg(required_unless_present = "list")]
    engine: Option<String>,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR", required_unless_present = "list")]
    output: Option<PathBuf>,
    /// Replace files that are there already and differ
    #[arg(long, conflicts_with = "list")]
    force: bool,
    /// List the demos instead, as JSON Lines
    #[arg(long, conflicts_with_all = ["engine", "output"])]
    list: bool,
}

impl Write {
    pub fn run(self) -> Result<Verdict> {
        let (Some(engine), Some(output)) = (self.engine, self.output) else { return Ok(list()) };
        let demo = Demo::of(&engine)?;
        let files = (demo.files)()?.into_iter().chain([("tour.txt".into(), demo.tour.into())]);
        let files: Vec<_> = files.map(|(path, contents)| (output.join(path), contents)).collect();
        if !self.force {
            files.iter().try_for_each(|(path, contents)| spare_if_different(path, contents))?;
        }
        for (path, contents) in files {
            write_whole(&path, &contents)?;
            terminal::line(path.display());
        }
        Ok(Verdict::Done)
    }
}

fn list() -> Verdict {
    for Demo { engine, title, about, .. } in DEMOS {
        let kind = EngineKind::all().iter().find(|kind| kind.name() == *engine);
        let engine_title = kind.map(EngineKind::title);
        terminal::line(
            json!({ "engine": engine, "engine_title": engine_title, "title": title, "about": about }),
        );
    }
    Verdict::Done
}

/// Opens the launcher, or else plays the tours headless.
pub fn show() -> Result<Verdict> {
    #[cfg(feature = "window")]
    let Some(reason) = crate::window::launch()? else { return Ok(Verdict::Done) };
    #[cfg(not(feature = "window"))]
    let reason = "this build has none";
    terminal::note(format_args!("No window can open ({reason}), so each demo plays its tour headless."));
    let folder = tempfile::Builder::new().prefix("greenroom-").tempdir()?.keep();
    let mut verdict = Verdict::Done;
    for demo in DEMOS {
        let (won, ticks) = tour(demo, &folder)?;
        terminal::line(format_args!(
            "{} ({}): {} in {ticks} ticks",
            demo.title,
            demo.engine,
            if won { "won" } else { "not won" }
        ));
        verdict = if won { verdict } else { Verdict::Failed };
    }
    terminal::line(format_args!("Pictures are in {}", folder.display()));
    Ok(verdict)
}

/// Whether the tour won, and how many ticks it took.
fn tour(demo: &Demo, folder: &Path) -> Result<(bool, u64)> {
    let tour = InputFile::parse(demo.tour.as_bytes())?;
    let mut player = Player::open(&demo.game()?, tour.options())?;
    let bar = Bar::new("Playing", tour.last_tick());
    for number in 1..=PICTURES_OF_A_TOUR {
        while player.tick() < tour.last_tick() * number / PICTURES_OF_A_TOUR && player.ending().is_none() {
            signals::obey();
            player.step(tour.at(player.tick() + 1));
            terminal::listen(&player.take_output());
            bar.step_done(demo.title);
        }
        write_png(&folder.join(format!("{}-{number}.png", demo.engine)), player.draw(Redraw::Changed))?;
    }
    Ok(((demo.won)(&player.state()), player.tick()))
}
