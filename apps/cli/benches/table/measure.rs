//! CPU time and memory: of this process, and of the programs that it runs.

use std::process::Command;
use std::{fmt, fs};

use greenroom_demos::Demo;
use greenroom_player::InputFile;
use greenroom_testkit::Scratch;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::table::rounded;

pub const GREENROOM: &str = env!("CARGO_BIN_EXE_greenroom");

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Seconds(pub f64);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Megabytes(pub f64);

impl Seconds {
    pub fn each(self, count: u32) -> Self {
        Self(self.0 / f64::from(count))
    }
}

impl From<Seconds> for f64 {
    fn from(time: Seconds) -> Self {
        time.0
    }
}

impl From<Megabytes> for f64 {
    fn from(size: Megabytes) -> Self {
        size.0
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(1.0, "s"), (1e-3, "ms")];
        let (size, unit) = units.into_iter().find(|unit| self.0 >= unit.0).unwrap_or((1e-6, "µs"));
        write!(f, "{} {unit}", rounded(self.0 / size))
    }
}

impl fmt::Display for Megabytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} MB", rounded(self.0))
    }
}

/// Of all of this process's threads.
fn cpu_so_far() -> f64 {
    // The kernel brings a thread's count up to date when it gives way.
    std::thread::yield_now();
    let nanoseconds = |task: fs::DirEntry| {
        fs::read_to_string(task.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
    };
    fs::read_dir("/proc/self/task").expect("Linux").flatten().filter_map(nanoseconds).sum::<f64>() / 1e9
}

pub fn cpu(work: impl FnOnce()) -> Seconds {
    let start = cpu_so_far();
    work();
    Seconds(cpu_so_far() - start)
}

/// The least of some rounds, since noise only ever adds.
pub fn least_cpu(rounds: u32, mut work: impl FnMut()) -> Seconds {
    Seconds((0..rounds).map(|_| cpu(&mut work).0).fold(f64::MAX, f64::min))
}

/// Measures at the usual size and at ten times that.
pub fn both_sizes(usual: usize, mut measure: impl FnMut(usize) -> Result<Seconds>) -> Result<[Seconds; 2]> {
    Ok([measure(usual)?, measure(10 * usual)?])
}

fn status(field: &str) -> Megabytes {
    let status = fs::read_to_string("/proc/self/status").expect("Linux");
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    Megabytes(kibibytes.unwrap_or(f64::NAN) * 1024.0 / 1e6)
}

pub fn peak_memory() -> Megabytes {
    status("VmHWM:")
}

pub fn memory_now() -> Megabytes {
    status("VmRSS:")
}

/// So that making a benchmark's input does not count.
pub fn forget_peak() -> Result<()> {
    Ok(fs::write("/proc/self/clear_refs", "5")?)
}

pub struct Usage {
    pub cpu: Seconds,
    pub clock: Seconds,
    pub peak: Megabytes,
}

/// Runs a program to its end, which must be one of `statuses`.
pub fn timed(command: &Command, statuses: &[i32]) -> Result<Usage> {
    // GNU time gives the peak, and bash a time in thousandths.
    let script = r#"TIMEFORMAT='%3U %3S %3R'; time /usr/bin/time -qf %M "$@" >/dev/null"#;
    let mut shell = Command::new("bash");
    shell.args(["-c", script, "-"]).arg(command.get_program()).args(command.get_args()).env("LC_ALL", "C");
    shell.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = shell.current_dir(command.get_current_dir().unwrap_or(".".as_ref())).output()?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let numbers =
        Vec::from_iter(printed.split_whitespace().rev().take(4).filter_map(|word| word.parse::<f64>().ok()));
    match numbers[..] {
        [clock, system, user, peak] if output.status.code().is_some_and(|code| statuses.contains(&code)) => {
            Ok(Usage {
                cpu: Seconds(user + system),
                clock: Seconds(clock),
                peak: Megabytes(peak * 1024.0 / 1e6),
            })
        }
        _ => Err(format!("{command:?} failed: {printed}").into()),
    }
}

/// The quicker of two runs.
pub fn best_run(command: &Command) -> Result<Usage> {
    let (first, second) = (timed(command, &[0])?, timed(command, &[0])?);
    Ok(if first.cpu < second.cpu { first } else { second })
}

pub fn greenroom(verb: &str) -> Command {
    let mut command = Command::new(GREENROOM);
    command.arg(verb);
    command
}

/// A demo's files in a folder named `game`, its `tour.txt` beside it, and the tour's length.
pub fn written_demo(engine: &str) -> Result<(Scratch, u64)> {
    let (demo, scratch) = (Demo::of(engine)?, Scratch::default());
    (demo.files)()?.into_iter().for_each(|(path, bytes)| drop(scratch.write(&format!("game/{path}"), bytes)));
    scratch.write("tour.txt", demo.tour);
    Ok((scratch, InputFile::parse(demo.tour.as_bytes())?.last_tick()))
}

pub fn run_tour(scratch: &Scratch, options: &[&str]) -> Result<Usage> {
    best_run(greenroom("run").args(["game", "--input", "tour.txt"]).args(options).current_dir(scratch.path()))
}

pub fn peer_versions() -> String {
    let mut query = Command::new("dpkg-query");
    query.args([
        "-Wf",
        "${Package} ${Version}, ",
        "scummvm",
        "scummvm-tools",
        "ffmpeg",
        "lua5.4",
        "libosmesa6",
        "chromium",
    ]);
    let printed = query.output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&printed).trim_end_matches(", ").into()
}
