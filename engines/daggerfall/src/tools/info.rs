//! What a game, a dungeon or a file holds.

use std::collections::BTreeSet;

use greenroom_core::tools::Info;
use greenroom_core::{Context, Result};
use greenroom_files::Game;
use serde_json::{Value, json};

use super::{created, names_a_site};
use crate::assets::kind::{self, Kind};
use crate::assets::{Atlas, Entry, Library, Site, full_name};
use crate::format::bsa::Archive;
use crate::format::json::{Place, read_location};
use crate::format::{climate, maps, packed, palette, text, texture};
use crate::world::flipped;

fn answer(lines: Vec<String>, json: Value) -> Info {
    Info { text: lines.join("\n"), json: json.as_object().cloned().unwrap_or_default() }
}

/// `start` names one dungeon or block, or else is searched for among names and regions.
pub fn info(game: &Game, start: Option<&str>) -> Result<Info> {
    let library = crate::title::library(game)?;
    let atlas = Atlas::read(&library);
    let Some(start) = start else {
        return match (atlas.named(), library.named()) {
            (Some(site), _) => dungeon(&library, site),
            (_, Some((name, entry))) if name != kind::MAPS || names_a_site(&library) => {
                file(&library, name, entry)
            }
            _ => {
                library.archive(kind::MAPS)?;
                Ok(list(&atlas, atlas.dungeons().collect(), true))
            }
        };
    };
    match (atlas.exact(start)?, atlas.search(start)) {
        (Some(site), _) => dungeon(&library, &site),
        (None, found) if found.is_empty() => dungeon(&library, &atlas.find(Some(start))?),
        (None, found) => Ok(list(&atlas, found, false)),
    }
}

fn place_json(place: &Place) -> Value {
    json!({
        "name": place.location.name, "region": maps::region_name(place.region),
        "start": format!("{}-{}", place.region, place.index), "type": place.location.kind(),
        "map_id": place.location.map_id, "climate": place.climate.0,
        "dungeon_id": place.location.dungeon.as_ref().map(|layout| layout.id),
    })
}

fn list(atlas: &Atlas, places: Vec<&Place>, with_blocks: bool) -> Info {
    let mut lines = vec![format!("Daggerfall dungeons: {}", places.len())];
    lines.extend(places.iter().map(|place| {
        let (key, blocks) = (format!("{}-{}", place.region, place.index), place.location.dungeon.as_ref());
        let blocks = blocks.map_or(0, |layout| layout.blocks.len());
        format!("  {key:8} {} ({}, {blocks} blocks)", full_name(place), place.location.kind())
    }));
    let mut json = json!({ "kind": "game", "dungeons": Vec::from_iter(places.into_iter().map(place_json)) });
    if with_blocks {
        let names = Vec::from_iter(atlas.blocks().iter().map(String::as_str));
        lines.push(format!("Blocks: {}", names.len()));
        lines.extend(names.chunks(8).map(|row| format!("  {}", row.join(" "))));
        json["blocks"] = json!(names);
    }
    lines.extend(atlas.errors.iter().map(|error| format!("Not read: {error}")));
    json["problems"] = atlas.errors.iter().map(ToString::to_string).collect();
    answer(lines, json)
}

fn dungeon(library: &Library, site: &Site) -> Result<Info> {
    let manager = created(library, site)?;
    let (dungeon, placements) = (manager.dungeon(), site.placements());
    let (counts, meshes) =
        (dungeon.counts(), BTreeSet::from_iter(dungeon.objects.iter().map(|object| object.shape.id)));
    let mut lines = vec![
        site.place().map_or_else(
            || format!("Daggerfall block {}", site.name()),
            |place| {
                format!(
                    "Daggerfall dungeon {} ({}, climate {})",
                    full_name(place),
                    place.location.kind(),
                    place.climate.0
                )
            },
        ),
        format!(
            "{} objects of {} meshes, {} flats, {} lights, {} actions, {} doors, {} exits",
            counts.objects,
            meshes.len(),
            counts.flats,
            counts.lights,
            counts.actions,
            counts.doors,
            counts.exits
        ),
        format!("Texture archives: {:?}", dungeon.textures.archives),
        "Blocks:".into(),
    ];
    lines.extend(placements.iter().map(|block| {
        format!(
            "  {} at {}, {}{}",
            block.name,
            block.grid[0],
            block.grid[1],
            if block.start { " (start)" } else { "" }
        )
    }));
    lines.extend((counts.actions > 0).then(|| "Actions, by object:".into()));
    let mut actions = Vec::new();
    for action in &dungeon.actions {
        let place =
            flipped(dungeon.centre(action.source).unwrap_or_default()).to_array().map(|part| part as i32);
        let amount = action.moves().then(|| format!(" {} in {} s", action.delta, action.duration));
        let next = action.target.map(|target| format!(", then {}", target.0));
        let (id, kind) = (action.source.0, action.kind.name());
        lines.push(format!(
            "  {id:5} at {place:?}: {kind}{}{}",
            amount.unwrap_or_default(),
            next.unwrap_or_default()
        ));
        actions.push(json!({
            "id": action.id, "source": action.source, "target": action.target, "type": kind, "trigger": action.trigger,
            "duration": (f64::from(action.duration) * 20.0).round() / 20.0, "delta": action.delta, "position": place,
        }));
    }
    if let Some(first) = manager.problems.first() {
        lines.push(format!("Missing or damaged: {}, such as: {first}", manager.problems.len()));
    }
    let mut json = site.place().map_or_else(|| json!({ "name": site.name() }), place_json);
    json["kind"] = if site.place().is_some() { "dungeon" } else { "block" }.into();
    (json["counts"], json["meshes"], json["actions"]) = (json!(counts), meshes.len().into(), actions.into());
    (json["texture_table"], json["exits"]) = (json!(dungeon.textures.archives), json!(dungeon.exits));
    let block =
        |block: &maps::Placement| json!({ "name": block.name, "grid": block.grid, "start": block.start });
    json["blocks"] = placements.iter().map(block).collect();
    json["problems"] = manager.problems.iter().map(ToString::to_string).collect();
    Ok(answer(lines, json))
}

fn file(library: &Library, name: &str, entry: &Entry) -> Result<Info> {
    let sized =
        |name: String, size: u64| (format!("{name:14} {size} bytes"), json!({ "name": name, "size": size }));
    let (kind, records): (_, Vec<_>) = match &entry.kind {
        Kind::Archive => {
            let records = Archive::open(&entry.file.data).in_file(&entry.file.path)?.records;
            (
                "archive",
                records.iter().map(|record| sized(record.key.to_string(), record.data.size())).collect(),
            )
        }
        Kind::Packed => {
            let members = packed::members(&entry.file.data).in_file(&entry.file.path)?;
            (
                "packed archive",
                members.into_iter().map(|member| sized(member.name, member.size.into())).collect(),
            )
        }
        Kind::Textures(_) => {
            let records = library.decode(name, texture::read)?;
            let described = records.iter().enumerate().map(|(index, record)| {
                let (width, height) =
                    record.frames.first().map_or((0, 0), |frame| (frame.width(), frame.height()));
                let frames = record.frames.len();
                (
                    format!("{index:3} {width}x{height}, {frames} frames"),
                    json!({ "width": width, "height": height, "frames": frames }),
                )
            });
            ("texture archive", described.collect())
        }
        Kind::Texts => {
            let first_line =
                |variants: &[String]| variants.concat().lines().next().unwrap_or_default().to_owned();
            let texts = library.decode(name, text::read)?.into_iter();
            (
                "texts",
                texts
                    .map(|(id, all)| {
                        (format!("{id:5} {}", first_line(&all)), json!({ "id": id, "variants": all }))
                    })
                    .collect(),
            )
        }
        Kind::Palette => ("palette", library.decode(name, palette::read).map(|_| Vec::new())?),
        Kind::Climate => ("climate map", library.decode(name, climate::read).map(|_| Vec::new())?),
        Kind::Mesh(id) => ("mesh", library.mesh(*id).map(|_| Vec::new())?),
        Kind::Location => {
            ("location with no dungeon", library.decode(name, read_location).map(|_| Vec::new())?)
        }
        Kind::Block(_) | Kind::Rules => ("file", Vec::new()),
    };
    let count = if records.is_empty() { String::new() } else { format!(": {} records", records.len()) };
    let (lines, records): (Vec<_>, Vec<_>) =
        records.into_iter().map(|(line, json)| (format!("  {line}"), json)).unzip();
    let heading = format!("Daggerfall {kind} {}{count}", entry.file.name());
    Ok(answer(
        [vec![heading], lines].concat(),
        json!({ "kind": kind, "name": entry.file.name(), "records": records }),
    ))
}
