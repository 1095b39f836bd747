use greenroom_core::Result;
use greenroom_core::tools::Info;
use greenroom_files::Game;
use serde_json::{Value, json};

use super::chosen;
use super::contents::{Directory, Opened};
use crate::format::{Name, NamedSound, Outlook, Permanent, Version};

/// A line for each file. A lone file's lists are given whole.
pub fn info(game: &Game, start: Option<&str>) -> Result<Info> {
    let files = chosen(game, start)?;
    let (mut text, mut described, mut errors) = (String::new(), Vec::new(), Vec::new());
    for file in &files {
        match Opened::new(file) {
            Ok(opened) => {
                text += &summary(&opened, files.len() == 1);
                described.push(describe(&opened));
            }
            Err(error) => errors.push(error),
        }
    }
    if described.is_empty() {
        return Err(errors.remove(0));
    }
    let errors: Vec<_> = errors.iter().map(ToString::to_string).collect();
    text.extend(errors.iter().map(|error| format!("{error}\n")));
    let json = [("files".to_owned(), Value::from(described)), ("unreadable".to_owned(), errors.into())];
    Ok(Info { text, json: json.into_iter().collect() })
}

fn version(file: &Opened) -> u8 {
    if file.container.version == Version::Four { 4 } else { 5 }
}

fn summary(file: &Opened, whole: bool) -> String {
    let lists: Vec<_> = lists(&file.directory).into_iter().filter(|(_, items)| !items.is_empty()).collect();
    let counts: String = lists.iter().map(|(title, items)| format!(", {title}: {}", items.len())).collect();
    let (kind, containers) = (file.kind.word(), file.container.slot_count());
    let mut text =
        format!("{}: a DreamFactory {} {kind}; containers: {containers}{counts}\n", file.path, version(file));
    for (title, items) in lists.iter().filter(|_| whole) {
        text += &format!("\n{title}\n");
        for item in items {
            let fields = item.as_object().into_iter().flatten().filter(|(key, _)| *key != "name");
            let fields: Vec<_> = fields.map(|(key, value)| format!("{key} {value}")).collect();
            let name = item["name"].as_str().unwrap_or_default().replace(char::is_control, " ");
            text += format!("  {name:16}  {}", fields.join("  ")).trim_end();
            text.push('\n');
        }
    }
    text
}

pub(super) fn describe(file: &Opened) -> Value {
    let mut described = json!({"path": file.path, "kind": file.kind.word(), "version": version(file), "containers": file.container.slot_count()});
    for (title, items) in lists(&file.directory) {
        described[title] = items.into();
    }
    described
}

fn each<T>(items: &[T], describe: impl Fn(&T) -> Value) -> Vec<Value> {
    items.iter().map(describe).collect()
}

fn names<T>(items: &[T], name: impl Fn(&T) -> &Name) -> Vec<&Name> {
    items.iter().map(name).collect()
}

fn lists(directory: &Directory) -> Vec<(&'static str, Vec<Value>)> {
    let sounds = |sounds: &[NamedSound]| each(sounds, |sound| json!({"name": sound.name}));
    match directory {
        Directory::Boot(boot) => vec![(
            "permanents",
            each(&boot.permanents, |(name, value)| match value {
                Permanent::Number(number) => json!({"name": name, "value": number}),
                Permanent::Text(text) => json!({"name": name, "value": text}),
            }),
        )],
        Directory::Room(room) => {
            let (mut nodes, mut scenes) = (Vec::new(), Vec::new());
            for place in &room.places {
                let (name, xyz) = (&place.name, place.position);
                match &place.outlook {
                    Outlook::Node { .. } => {
                        nodes.push(json!({"name": name, "xyz": xyz, "exits": room.exits(name).len()}))
                    }
                    Outlook::Scene { views, .. } => scenes
                        .push(json!({"name": name, "xyz": xyz, "views": names(views, |view| &view.name)})),
                }
            }
            let lengths =
                |films: [Option<_>; 2]| films.map(|film| film.map_or(0, |film| room.frames(film).len()));
            vec![
                ("nodes", nodes),
                ("scenes", scenes),
                (
                    "roads",
                    each(
                        &room.roads,
                        |road| json!({"name": road.name, "ends": road.ends, "frames": lengths(road.films)}),
                    ),
                ),
                (
                    "quads",
                    each(&room.quads, |quad| json!({"name": quad.name, "size": [quad.width, quad.height]})),
                ),
                ("stars", each(&room.stars, |star| json!({"name": star.name, "xyz": star.position}))),
                (
                    "routes",
                    each(
                        &room.routes,
                        |route| json!({"name": route.from, "to": route.to, "points": route.points.len()}),
                    ),
                ),
            ]
        }
        Directory::Stage(stage) => vec![(
            "flats",
            each(
                &stage.flats,
                |flat| json!({"name": flat.name, "size": [flat.size.x, flat.size.y], "buttons": names(&flat.buttons, |button| &button.name)}),
            ),
        )],
        Directory::Film(film) => vec![(
            "segments",
            each(&film.0, |segment| {
                json!({
                    "name": segment.header.to_string(), "size": [segment.size.x, segment.size.y], "frames": segment.frames.len(),
                    "sounds": names(&segment.sounds, |sound| &sound.name), "loops": names(&segment.theme.pieces, |piece| &piece.name),
                })
            }),
        )],
        Directory::Troupe(troupe) => {
            let members = each(
                &troupe.members,
                |member| json!({"name": member.name, "ref": member.depth_ref, "poses": names(&member.poses, |pose| &pose.name)}),
            );
            vec![(["props", "actors"][troupe.breed as usize], members)]
        }
        Directory::Puppet(puppet) => vec![
            ("lines", each(&puppet.lines, |line| json!({"name": line.name, "subtitle": line.subtitle}))),
            ("scripts", each(&puppet.scripts, |(name, _)| json!({"name": name}))),
        ],
        Directory::Bank(bank) => {
            vec![("sounds", sounds(&bank.sounds)), ("loops", sounds(&bank.theme.pieces))]
        }
    }
}
