//! What a scan has learned of one game, and the folder where that is kept.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use greenroom_player::host::{read, write_whole};
use greenroom_player::{Error, Result};
use serde::{Deserialize, Serialize};

use super::Limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Standing {
    Runs,
    Faults,
    Stuck,
    Refused,
}

impl Standing {
    pub(super) const ALL: [Self; 4] = [Self::Runs, Self::Faults, Self::Stuck, Self::Refused];

    pub(super) fn name(self) -> &'static str {
        ["runs", "faults", "stuck", "refused"][self as usize]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub path: String,
    pub verdict: Standing,
    pub title: Option<String>,
    pub engine: Option<String>,
    pub version: Option<String>,
    pub ticks: u64,
    /// The likeliest first.
    pub causes: Vec<String>,
    pub missing_features: Vec<String>,
    /// These lie under OUT.
    pub pictures: Vec<String>,
    pub input: Option<String>,
}

pub(super) fn tally(outcomes: &[Outcome]) -> String {
    let count = |verdict| outcomes.iter().filter(|it| it.verdict == verdict).count();
    Standing::ALL.map(|verdict| format!("{}: {}", verdict.name(), count(verdict))).join(", ")
}

pub(super) struct Job {
    pub path: PathBuf,
    output: PathBuf,
    /// Under OUT. Its name changes with the game's files, the limits and the program, so nothing stale is used.
    folder: String,
}

fn hash_files(path: &Path, depth: usize, hasher: &mut DefaultHasher) {
    const DEEPEST: usize = 3;
    let about = path.metadata().ok().filter(|about| about.is_file());
    (path, about.map(|about| (about.len(), about.modified().ok()))).hash(hasher);
    let inside = path.read_dir().into_iter().flatten().flatten().filter(|_| depth < DEEPEST);
    let mut inside: Vec<_> = inside.map(|entry| entry.path()).collect();
    inside.sort();
    inside.iter().for_each(|path| hash_files(path, depth + 1, hasher));
}

impl Job {
    pub(super) fn new(path: PathBuf, output: &Path, limits: Limits) -> Self {
        let mut hasher = DefaultHasher::new();
        format!("{limits:?}").hash(&mut hasher);
        hash_files(&std::env::current_exe().unwrap_or_default(), 0, &mut hasher);
        let holds_output = std::path::absolute(&path)
            .is_ok_and(|it| std::path::absolute(output).is_ok_and(|out| out.starts_with(it)));
        hash_files(&path, if holds_output { usize::MAX } else { 0 }, &mut hasher);
        Self { path, output: output.into(), folder: format!("games/{:016x}", hasher.finish()) }
    }

    pub(super) fn blank(&self, verdict: Standing) -> Outcome {
        let (title, engine, version, ticks, causes, missing_features, pictures, input) = Default::default();
        let path = self.path.to_string_lossy().into();
        Outcome { path, verdict, title, engine, version, ticks, causes, missing_features, pictures, input }
    }

    /// A file's place as the sheet names it, and as the system does.
    pub(super) fn place(&self, name: &str) -> (String, PathBuf) {
        let inside = format!("{}/{name}", self.folder);
        (inside.clone(), self.output.join(inside))
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        serde_json::from_slice(&read(&self.place("result.json").1).ok()?).ok()
    }

    pub(super) fn keep(&self, outcome: &Outcome) -> Result<()> {
        let text = serde_json::to_vec(outcome).map_err(|error| Error::invalid(error.to_string()))?;
        write_whole(&self.place("result.json").1, &text)
    }
}
