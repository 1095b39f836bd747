//! `scan`: tries every game of a collection, each in a process of its own.

mod outcome;
mod sheet;
mod trial;

use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use greenroom_player::host::finder::Finder;
use greenroom_player::host::write_whole;
use greenroom_player::tools::Progress;
use greenroom_player::{Error, Result};
use serde_json::json;

use self::outcome::{Job, Outcome, Standing};
pub use self::trial::Trial;
use crate::progress::Bar;
use crate::{Verdict, signals, terminal};

/// In OUT. It shows that the folder is a scan's, and may be written in again.
const MARK: &str = ".greenroom-scan";

#[derive(clap::Args)]
pub struct Scan {
    /// A folder of games
    #[arg(value_name = "DIR")]
    collection: PathBuf,
    /// The folder for the contact sheet; a scan that was interrupted goes on in it
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
    /// How many games to try at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<std::num::NonZero<usize>>,
}

#[derive(clap::Args, Clone, Copy, Debug)]
struct Limits {
    /// How long to play each game
    #[arg(long, value_name = "N", default_value_t = 3600)]
    ticks: u64,
    /// The seed of the games and of the input
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The most time for one game, which is played for half of that at most
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    time_limit: u64,
    /// The most memory for one game, on Linux and macOS
    #[arg(long, value_name = "MB", default_value_t = 2048)]
    memory_limit: u64,
}

impl Scan {
    pub fn run(self) -> Result<Verdict> {
        signals::catch()?;
        let jobs = self.find()?;
        self.claim_output()?;
        let (bar, next) = (Bar::new("Playing", jobs.len() as u64), AtomicUsize::new(0));
        let work = || -> Result<()> {
            while let Some(job) =
                jobs.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !signals::is_stopping())
            {
                if job.outcome().is_none() {
                    self.try_game(job)?;
                }
                bar.step_done(&job.path.to_string_lossy());
            }
            Ok(())
        };
        let count = self.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
        thread::scope(|scope| {
            let workers: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|it| std::panic::resume_unwind(it)))
        })?;
        drop(bar);
        let outcomes: Vec<_> = jobs.iter().filter_map(Job::outcome).collect();
        let page = self.output.join("index.html");
        write_whole(&page, sheet::page(&self.collection, &outcomes).as_bytes())?;
        if signals::is_stopping() {
            return Err(Error::invalid("stopped by a signal; the same command goes on from here"));
        }
        self.tell(&outcomes, &page);
        Ok(Verdict::Done)
    }

    /// What was passed over is tried too, so that it gets its verdict and its reason.
    fn find(&self) -> Result<Vec<Job>> {
        let within = |error: Error| error.in_file(self.collection.to_string_lossy());
        fs::metadata(&self.collection).map_err(|error| within(error.into()))?;
        let (bar, output) = (Bar::new("Looking", 0), self.output.canonicalize().ok());
        let mut watch = |_, place: &Path| {
            bar.add_work(1);
            bar.step_done(&place.to_string_lossy());
            if signals::is_stopping() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut finder = Finder::new(&mut watch);
        let games = finder.games(&self.collection);
        let refused = finder.refused.into_iter().map(|(path, _)| path);
        let mut paths: Vec<_> = games.iter().flatten().map(|game| game.path.clone()).chain(refused).collect();
        paths.retain(|path| {
            output.as_ref().is_none_or(|it| !path.canonicalize().is_ok_and(|path| path.starts_with(it)))
        });
        paths.sort();
        paths.dedup();
        if let (Err(message), true) = (games, paths.is_empty()) {
            message.lines().for_each(|line| terminal::note(format_args!("warning: {line}")));
            paths.extend(self.collection.is_file().then(|| self.collection.clone()));
        }
        Ok(paths.into_iter().map(|path| Job::new(path, &self.output, self.limits)).collect())
    }

    fn claim_output(&self) -> Result<()> {
        let mark = self.output.join(MARK);
        match ["index.html", "games"].map(|name| self.output.join(name)).iter().find(|path| path.exists()) {
            Some(path) if !mark.exists() => {
                Err(Error::invalid("it was not made by a scan; choose another folder")
                    .in_file(path.to_string_lossy()))
            }
            _ => write_whole(&mark, b""),
        }
    }

    /// The child keeps its own outcome. One that dies or hangs is given one.
    fn try_game(&self, job: &Job) -> Result<()> {
        let Limits { ticks, seed, time_limit, memory_limit } = self.limits;
        let limits =
            [("ticks", ticks), ("seed", seed), ("time-limit", time_limit), ("memory-limit", memory_limit)];
        let mut errors = tempfile::tempfile()?;
        let mut child = Command::new(env::current_exe()?)
            .arg("try")
            .args(limits.map(|(name, value)| format!("--{name}={value}")))
            .arg("--")
            .args([&job.path, &self.output])
            .env("RAYON_NUM_THREADS", "1")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(errors.try_clone()?)
            .spawn()?;
        let started = Instant::now();
        let is_late = || started.elapsed() > Duration::from_secs(time_limit);
        while child.try_wait()?.is_none() && !is_late() && !signals::is_stopping() {
            thread::sleep(Duration::from_millis(5));
        }
        let _ = child.kill();
        let status = child.wait()?;
        if job.outcome().is_some() || signals::is_stopping() {
            return Ok(());
        }
        let mut said = String::new();
        std::io::Seek::rewind(&mut errors).and_then(|()| errors.take(2000).read_to_string(&mut said))?;
        let said = Vec::from_iter(said.split_whitespace()).join(" ");
        let (standing, cause) = match status.code() {
            Some(1) => return Err(Error::invalid(said.trim_start_matches("error: "))),
            _ if is_late() => (Standing::Stuck, format!("It did not answer within {time_limit} s.")),
            _ if said.contains("memory allocation") => {
                (Standing::Faults, format!("It needs more than {memory_limit} MB."))
            }
            _ => (Standing::Faults, format!("Greenroom failed on it ({status}). {said}")),
        };
        job.keep(&Outcome { causes: vec![cause], ..job.blank(standing) })
    }

    fn tell(&self, outcomes: &[Outcome], page: &Path) {
        if self.json {
            return terminal::json(&json!({ "results": outcomes }));
        }
        for Outcome { verdict, path, causes, .. } in outcomes {
            let cause = causes.first().map(|cause| format!(": {cause}")).unwrap_or_default();
            terminal::line(format_args!("{:8}{path}{cause}", verdict.name()));
        }
        terminal::line(format_args!("{}. See {}", outcome::tally(outcomes), page.display()));
    }
}
