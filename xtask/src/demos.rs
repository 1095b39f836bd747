//! Each demo's files, tour and picture, and the list that the page reads.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::{Result, files_under, run};

pub fn write(greenroom: &Path, folder: &Path) -> Result<()> {
    let list = run(Command::new(greenroom).args(["demo", "--list"]))?;
    let demos = list.lines().map(|line| write_one(greenroom, folder, serde_json::from_str(line)?));
    let demos: Value = demos.collect::<Result<_>>()?;
    Ok(fs::write(folder.join("index.json"), format!("{demos:#}\n"))?)
}

fn write_one(greenroom: &Path, folder: &Path, mut demo: Value) -> Result<Value> {
    let engine = demo["engine"].as_str().ok_or("a demo has no engine")?;
    let (game, tour) = (folder.join(engine), folder.join(format!("{engine}.txt")));
    if game.exists() {
        fs::remove_dir_all(&game)?;
    }
    run(Command::new(greenroom).args(["demo", engine, "--output"]).arg(&game))?;
    fs::rename(game.join("tour.txt"), &tour)?;
    let script = fs::read_to_string(&tour)?;
    let ticks = script.lines().filter_map(|line| line.split_whitespace().next()?.parse::<u64>().ok());
    let pictured = (ticks.max().unwrap_or(0) / 3 + 1).to_string();
    run(Command::new(greenroom)
        .arg("run")
        .arg(&game)
        .args(["--no-draw", "--ticks", &pictured, "--input"])
        .args([&tour, Path::new("--png"), &folder.join(format!("{engine}.png"))]))?;
    let header = folder.join("header.jsonl");
    run(Command::new(greenroom).arg("run").arg(&game).args(["--ticks", "1", "--trace"]).arg(&header))?;
    let trace = fs::read_to_string(&header)?;
    fs::remove_file(header)?;
    let header: Value = serde_json::from_str(trace.lines().next().unwrap_or_default())?;
    demo["fingerprint"] = header["fingerprint"].clone();
    let sized = |path: String| Ok(json!({ "size": fs::metadata(game.join(&path))?.len(), "path": path }));
    demo["files"] = files_under(&game)?.into_iter().map(sized).collect::<Result<_>>()?;
    Ok(demo)
}
