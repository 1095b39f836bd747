//! A disc's levels, and the pictures and sounds among a game's files.

use greenroom_core::Result;
use greenroom_core::tools::Info;
use greenroom_files::Game;
use serde_json::json;

use super::{levels, media_files};
use crate::assets::Level;
use crate::title::level_name;

pub fn info(game: &Game, start: Option<&str>) -> Result<Info> {
    let mut info = Info::default();
    if let Some((disc, numbers)) = levels(game, start)? {
        info.text = format!(
            "A disc of {} sectors, with the executable {}\n",
            disc.image.sector_count(),
            disc.release.executable()
        );
        let mut described = Vec::new();
        for number in numbers {
            let name = level_name(disc.release, number);
            let data = match Level::read(&disc, number) {
                Ok(level) => level.data,
                Err(error) if start.is_some() => return Err(error),
                Err(error) => {
                    info.text += &format!("  {number}: {error}\n");
                    continue;
                }
            };
            let (rooms, placements, models) = (
                data.rooms.0.len(),
                data.placements.len() + data.landmarks.counts().iter().sum::<usize>(),
                data.models.by_id.len(),
            );
            info.text += &format!(
                "  {:>2} {name:<28} {rooms} rooms, {placements} placements, {models} models\n",
                number.0
            );
            described.push(json!({
                "number": number, "name": name, "rooms": rooms, "placements": placements, "models": models,
                "skeletons": data.skeletons.0.len(), "animations": data.animations.0.len(),
            }));
        }
        info.json.extend([
            ("executable".into(), disc.release.executable().into()),
            ("levels".into(), described.into()),
        ]);
    }
    let media = media_files(game);
    for (medium, file) in media.iter().filter(|_| start.is_none()) {
        info.text += &format!("{}: {}, {} bytes\n", file.path, medium.name(), file.data.size());
    }
    info.json.insert(
        "media".into(),
        media.iter().map(|(medium, file)| json!({ "path": file.path, "kind": medium.name() })).collect(),
    );
    Ok(info)
}
