//! What a trace shows of a player.

use greenroom_core::State;
use serde_json::{Map, json};

use super::Player;
use super::node::NodeId;
use crate::format::outward;
use crate::script::Value;
use crate::units::pixels;

impl Player {
    fn state_of(&self, node: NodeId) -> State {
        let plain = |value: &Value| match value {
            Value::Bool(truth) => Some(json!(truth)),
            Value::Number(number) => Some(json!(number)),
            Value::Text(text) => Some(json!(outward(text))),
            _ => None,
        };
        let variables: Map<_, _> = self[node.0]
            .properties
            .listed()
            .filter_map(|(name, it)| Some((name.to_string(), plain(it)?)))
            .collect();
        let clips = self[node].children.iter().filter(|&&child| self[child].clip().is_some());
        let clips: Map<_, _> = clips
            .filter_map(|&child| Some((self[child].name.as_deref()?.to_owned(), self.state_of(child))))
            .collect();
        let [x, y] = self[node].matrix.shift.map(pixels);
        let mut state = json!({"frame": self[node].frame(), "x": x, "y": y});
        for (name, part) in
            [("variables", variables), ("clips", clips)].into_iter().filter(|(_, part)| !part.is_empty())
        {
            state[name] = part.into();
        }
        state
    }

    /// Each level's frame, plain variables and clips.
    pub fn state(&self) -> State {
        self.levels
            .iter()
            .map(|&level| (self.path_of(level), self.state_of(level)))
            .collect::<Map<_, _>>()
            .into()
    }
}
