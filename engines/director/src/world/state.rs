//! The world as a trace shows it.

use greenroom_core::State;
use serde_json::{Map, json};

use super::Playback;
use crate::lingo::values::{ListKind, Value, Values};

/// How many values of one global are shown, however its lists nest.
const MOST_VALUES: usize = 256;
const DEEPEST: usize = 6;

fn to_json(values: &Values, value: &Value, depth: usize, room: &mut usize) -> State {
    *room = room.saturating_sub(1);
    let mut inner = |value| (*room > 0).then(|| to_json(values, value, depth + 1, room));
    match value {
        Value::Void => State::Null,
        Value::Integer(integer) => json!(integer),
        Value::Float(float) => json!(float),
        Value::String(_) => values.decode(value).into(),
        Value::List(_) | Value::Instance(_) if depth >= DEEPEST => "...".into(),
        Value::List(id) => match values.heap.list(*id) {
            Ok(list) if list.kind == ListKind::Property => list
                .keys
                .iter()
                .zip(&list.items)
                .map_while(|(key, item)| Some((values.decode(key), inner(item)?)))
                .collect(),
            Ok(list) => list.items.iter().map_while(inner).collect(),
            Err(_) => State::Null,
        },
        Value::Instance(id) => {
            let properties = values.heap.instance(*id).into_iter().flat_map(|object| &object.properties);
            properties
                .filter(|(name, _)| name.folded() != "me")
                .map_while(|(name, item)| Some((name.to_string(), inner(item)?)))
                .collect()
        }
        other => values.platform.decode(&values.literal(other)).into(),
    }
}

impl Playback {
    pub fn state(&self) -> State {
        let global = |value| {
            let mut room = MOST_VALUES;
            to_json(&self.machine.values, value, 0, &mut room)
        };
        let globals: Map<_, _> =
            self.machine.globals.iter().map(|(name, value)| (name.to_string(), global(value))).collect();
        let sprites = self.world.movie.channels.iter().filter(|(_, channel)| !channel.is_empty()).map(
            |(sprite, channel)| {
                let cell = &channel.cell;
                let sprite_state = json!({
                    "castNum": cell.member.map_or(0, |member| member.lingo_number()),
                    "locH": cell.location.x,
                    "locV": cell.location.y,
                    "ink": cell.ink.number(),
                    "puppet": channel.puppet,
                    "visible": !channel.hidden,
                });
                (sprite.0.to_string(), sprite_state)
            },
        );
        json!({
            "movie": self.world.movie.cast.path().rsplit('/').next().map(str::to_uppercase),
            "frame": self.world.movie.playhead.frame,
            "paused": self.world.movie.playhead.paused,
            "globals": globals,
            "sprites": sprites.collect::<Map<_, _>>(),
            "soundBusy": self.world.sounds.busy_channels().collect::<Vec<_>>(),
        })
    }
}
