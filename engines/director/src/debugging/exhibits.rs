//! Members and sprites, for the inspector's cast browser.

use greenroom_core::Picture;
use greenroom_core::debugging::{Exhibit, Variable, Watched};

use crate::format::MemberRef;
use crate::lingo::machine::{Code, Owner};
use crate::lingo::values::Value;
use crate::members::scene3d::outline;
use crate::terms::shown_properties;
use crate::world::Playback;
use crate::world::channels::SpriteId;

pub(super) fn member_title(playback: &Playback, slot: MemberRef) -> String {
    let Some(member) = playback.world.movie.cast.member(slot) else { return slot.to_string() };
    format!("{slot}, {}  {}", member.kind.name(), playback.world.platform().decode(&member.name))
}

fn picture(playback: &mut Playback, slot: MemberRef) -> Option<Picture> {
    let bitmap = match playback.image_of(slot) {
        Some(image) => image.bitmap(&mut playback.assets),
        None => playback.kind_of(slot)?.drawing(playback, slot)?.rendered(true, &mut playback.assets),
    }?;
    Some(bitmap.pixels.rgba(&bitmap.palette).to_picture(|pixel| pixel))
}

fn script_names(playback: &mut Playback, codes: &[Code]) -> Vec<String> {
    codes.iter().filter_map(|code| playback.listings.name(&mut playback.assets, code)).collect()
}

pub(super) fn member(playback: &mut Playback, slot: MemberRef) -> Exhibit {
    let code = playback.world.movie.cast.scripts(slot).first().cloned();
    Exhibit {
        title: member_title(playback, slot),
        picture: picture(playback, slot),
        properties: [
            shown_properties(playback, &Owner::Member(Value::Member(slot))),
            outline(playback, slot),
        ]
        .concat(),
        variables: Vec::new(),
        scripts: script_names(playback, code.as_slice()),
    }
}

/// Read from the channel itself, since a term may make a value or count as work.
pub(super) fn sprite_variables(playback: &Playback, number: i32) -> Vec<Variable> {
    let channels = &playback.world.movie.channels;
    let Some(channel) = channels.id(number).and_then(|sprite| channels.get(sprite)) else {
        return Vec::new();
    };
    let cell = &channel.cell;
    let properties = [
        ("member", cell.member.map_or("none".into(), |slot| slot.to_string())),
        ("loc", format!("point({}, {})", cell.location.x, cell.location.y)),
        ("locH", cell.location.x.to_string()),
        ("locV", cell.location.y.to_string()),
        ("locZ", channel.layer.unwrap_or(number).to_string()),
        ("width", cell.width.to_string()),
        ("height", cell.height.to_string()),
        ("visible", u8::from(!channel.hidden).to_string()),
        ("puppet", u8::from(channel.puppet).to_string()),
        ("ink", cell.ink.number().to_string()),
        ("blend", ((u32::from(cell.blend) * 100 + 127) / 255).to_string()),
        ("foreColor", cell.fore_colour.to_string()),
        ("backColor", cell.back_colour.to_string()),
    ];
    let watched = |name: &str| Watched::Sprite { number, property: name.into() };
    properties
        .into_iter()
        .map(|(name, value)| Variable { name: name.into(), value, watched: watched(name) })
        .collect()
}

pub(super) fn sprite(playback: &mut Playback, sprite: SpriteId) -> Exhibit {
    let (number, movie) = (i32::from(sprite.0), &playback.world.movie);
    let cell = movie.channels.get(sprite).map(|channel| channel.cell).unwrap_or_default();
    let (mut codes, mut variables) = (Vec::new(), sprite_variables(playback, number));
    for behaviour in playback.behaviours_of(sprite) {
        if let Value::Instance(id) = *behaviour
            && let Ok(object) = playback.values().heap.instance(id)
        {
            codes.push(object.code.clone());
            variables.extend(playback.fields(id, &format!("{}.", object.code.title())));
        }
    }
    let slots = [cell.script, cell.member].into_iter().flatten();
    codes.extend(slots.filter_map(|slot| movie.cast.scripts(slot.named_in(1)).first().cloned()));
    let shows = cell.member.map(|slot| format!(": {}", member_title(playback, slot)));
    Exhibit {
        title: format!("Sprite {number}{}", shows.unwrap_or_default()),
        picture: cell.member.and_then(|slot| picture(playback, slot)),
        properties: shown_properties(playback, &Owner::Sprite(number)),
        variables,
        scripts: script_names(playback, &codes),
    }
}
