//! Shockwave 3D's W3D files, and Havok's HKE files.

use greenroom_core::tools::Job;
use greenroom_core::{Error, Result};
use greenroom_files::File;
use greenroom_havok::hke;
use greenroom_w3d::{Alone, Source, tools};
use serde_json::{Value, json};

fn read(file: &File) -> Result<Alone> {
    greenroom_w3d::File::read(&file.read()?, &Source::default()).map(Alone::new)
}

fn note(problems: Vec<Error>, file: &File, job: &mut Job) {
    job.findings.errors.extend(problems.into_iter().map(|error| error.in_file(&file.path)));
}

pub fn describe(file: &File) -> Result<(String, Value)> {
    let mut library = read(file)?;
    let file = library.file.clone();
    let (counts, (tree, nodes)) = (tools::counts(&file), tools::tree(&file.world, &mut library));
    let mut json = json!({ "kind": "world", "format": "W3D", "nodes": nodes });
    counts.into_iter().for_each(|(name, count)| json[name] = count.into());
    let counts = counts.map(|(name, count)| format!("{name} {count}")).join(", ");
    Ok((format!("3D world (W3D): {counts}\n{}", tree.trim_end()), json))
}

pub fn decode(file: &File, job: &mut Job) -> Result<()> {
    let mut library = read(file)?;
    note(tools::check(&library.file), file, job);
    if !job.is_extracting() {
        return Ok(());
    }
    job.write(&format!("{}.glb", file.path), &tools::glb(&mut library)?)
}

pub fn describe_physics(file: &File) -> Result<(String, Value)> {
    let bodies = hke::Scene::read(&file.read()?)?.bodies;
    let line = |body: &hke::Body| match body.mass > 0.0 {
        true => format!("\n  {}: {} kg", body.name, body.mass),
        false => format!("\n  {}: fixed", body.name),
    };
    let text =
        format!("physics (HKE): rigid bodies {}{}", bodies.len(), String::from_iter(bodies.iter().map(line)));
    let bodies = Value::from_iter(bodies.iter().map(|body| json!({ "name": body.name, "mass": body.mass })));
    Ok((text, json!({ "kind": "physics", "format": "HKE", "bodies": bodies })))
}

pub fn check_physics(file: &File, job: &mut Job) -> Result<()> {
    hke::Scene::read(&file.read()?).map(|scene| note(scene.problems, file, job))
}
