//! `info`, `extract` and `check`.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use greenroom_player::host::FolderSink;
use greenroom_player::tools::{self, Findings};
use greenroom_player::{Error, Game, Result, detect};
use serde_json::{Value, json};

use crate::game::Place;
use crate::progress::Bar;
use crate::{Verdict, terminal};

#[derive(clap::Args)]
pub struct Info {
    #[command(flatten)]
    place: Place,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> Result<Verdict> {
        let info = self.place.with_game(|game| tools::info(game, self.place.start.as_deref()))?;
        if self.json {
            terminal::json(&info.json.into());
        } else {
            terminal::print(&format!("{}\n", info.text.trim_end()));
        }
        Ok(Verdict::Done)
    }
}

#[derive(clap::Args)]
pub struct Extract {
    #[command(flatten)]
    place: Place,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace files that are there already and differ
    #[arg(long)]
    force: bool,
}

impl Extract {
    pub fn run(self) -> Result<Verdict> {
        let (place, sink) =
            (&self.place, FolderSink::new(self.output.clone(), self.place.inputs()).replacing(self.force));
        let findings = place.with_game(|game| {
            tools::extract(game, place.start.as_deref(), &sink, &Bar::new("Extracting", 0))
        })?;
        tell_problems(&findings);
        if sink.count() > 0 || findings.errors.is_empty() {
            terminal::line(format_args!(
                "{} written to {}",
                counted(sink.count(), "file"),
                self.output.display()
            ));
        }
        Ok(if findings.errors.is_empty() { Verdict::Done } else { Verdict::Failed })
    }
}

#[derive(clap::Args)]
pub struct Check {
    /// Files, folders, zips, or demo:ENGINE
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Answer in JSON, which holds names and numbers but none of the game's content
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Result<Verdict> {
        let bar = Bar::new("Checking", 0);
        let (mut passed, mut results) = (true, Vec::new());
        for path in &self.paths {
            let mut about = json!({ "engine": null, "fingerprint": null, "files": null });
            let findings = Place::at(path).with_game(|game| {
                let findings = tools::check(game, &bar);
                if self.json {
                    about = game_json(game, findings.as_ref().is_ok_and(|it| it.errors.is_empty()));
                }
                findings
            });
            let findings = findings.unwrap_or_else(Findings::from);
            passed &= findings.errors.is_empty();
            if self.json {
                results.push(findings_json(&path.to_string_lossy(), &about, &findings));
            } else {
                tell_problems(&findings);
                findings.notes.iter().for_each(terminal::line);
                terminal::line(format_args!("{}: {}", path.display(), summary(&findings)));
            }
        }
        drop(bar);
        if self.json {
            let (version, platform) = (env!("CARGO_PKG_VERSION"), format!("{OS} {ARCH}"));
            terminal::json(
                &json!({ "version": version, "platform": platform, "ok": passed, "results": results }),
            );
        }
        Ok(if passed { Verdict::Done } else { Verdict::Failed })
    }
}

fn tell_problems(findings: &Findings) {
    findings.warnings.iter().for_each(|warning| terminal::note(format_args!("warning: {warning}")));
    findings.errors.iter().for_each(|error| terminal::note(format_args!("error: {error}")));
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

fn summary(findings: &Findings) -> String {
    let (errors, warnings) = (findings.errors.len(), findings.warnings.len());
    let verdict = if errors == 0 { "ok".into() } else { format!("failed, {}", counted(errors, "error")) };
    let warnings = if warnings == 0 { String::new() } else { format!(", {}", counted(warnings, "warning")) };
    format!("{verdict}, {} decoded{warnings}", findings.decoded)
}

/// The files of a game that fails show which release it is. Those beside a named file may be anyone's.
fn game_json(game: &Game, has_passed: bool) -> Value {
    let known = detect(game).ok();
    let files = (!has_passed && game.named().is_none())
        .then(|| Value::from_iter(game.tree.files().map(|file| (file.path.clone(), file.data.size()))));
    json!({
        "engine": known.as_ref().map(|(engine, _)| engine.name()),
        "fingerprint": known.map(|(_, identity)| format!("{:016x}", identity.fingerprint)),
        "files": files,
    })
}

fn findings_json(path: &str, about: &Value, findings: &Findings) -> Value {
    let error_json = |error: &Error| {
        use greenroom_player::ErrorKind::*;
        let kind = match error.kind() {
            Damaged => "damaged",
            Unsupported => "unsupported",
            Missing => "missing",
            TooLarge => "too large",
            Io => "io",
            _ => "invalid",
        };
        json!({ "kind": kind, "file": error.file(), "offset": error.offset(), "message": error.to_string() })
    };
    json!({
        "path": path, "ok": findings.errors.is_empty(), "decoded": findings.decoded,
        "engine": about["engine"], "fingerprint": about["fingerprint"], "files": about["files"],
        "errors": findings.errors.iter().map(error_json).collect::<Vec<_>>(),
        "warnings": findings.warnings, "notes": findings.notes,
    })
}
