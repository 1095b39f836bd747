//! The world as a trace shows it.

use greenroom_core::State;
use serde_json::{Map, json};

use super::World;
use crate::assets::Assets;
use crate::script::{Machine, Value, readable};

/// With the digits that the float has, and no point if it is whole.
fn number(value: f32) -> State {
    if f64::from(value as i32) == f64::from(value) {
        json!(value as i32)
    } else {
        json!(value.to_string().parse::<f64>().ok())
    }
}

impl World {
    pub fn state(&self, lua: &Machine, assets: &Assets) -> State {
        let mut actors = Map::new();
        for (id, actor) in self.actors.iter() {
            let chores: Vec<_> = actor
                .chores
                .playing
                .iter()
                .filter_map(|playing| Some(playing.name.load(assets)?.name.clone()))
                .collect();
            let parent = actor.attachment.as_ref().and_then(|attachment| self.actors.get(attachment.parent));
            let described = json!({
                "set": actor.set,
                "pos": actor.position.to_array().map(number),
                "worldpos": self.placement(id, assets).position.to_array().map(number),
                "rot": actor.angles.to_array().map(number),
                "parent": parent.map(|parent| &parent.name),
                "joint": actor.attachment.as_ref().and_then(|attachment| attachment.joint.as_ref()),
                "shown": actor.is_shown(assets),
                "moving": actor.movement.is_walking(),
                "chores": chores,
                "line": actor.speech.as_ref().map(|speech| &speech.words),
            });
            let taken = actors.contains_key(&actor.name);
            actors.insert(
                if taken { format!("{}#{}", actor.name, id.0) } else { actor.name.clone() },
                described,
            );
        }
        let plain = |(name, value): (Value, Value)| {
            let value = match value {
                Value::Number(value) => number(value),
                Value::Text(_) => readable(&lua.show(value)).into(),
                _ => return None,
            };
            Some((readable(&lua.show(name)), value))
        };
        let globals: Map<_, _> =
            lua.heap.table(lua.globals()).iter().flat_map(|table| table.pairs()).filter_map(plain).collect();
        let scene = self.sets.scene(assets);
        json!({
            "set": self.sets.current,
            "setup": scene.as_ref().and_then(|scene| Some(&scene.setup()?.name)),
            "actors": actors,
            "text": self.writing.shown().map(|text| &text.words).collect::<Vec<_>>(),
            "music": self.sounds.state,
            "tasks": lua.tasks.iter().count(),
            "globals": globals,
        })
    }
}
