//! The world as a trace shows it, and as rules read it.

use greenroom_core::State;
use greenroom_gfx::Vec3;
use serde_json::{Map, json};

use super::{Gait, Manager, ObjectId, Visit, flipped};

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0 + 0.0
}

/// In the files' axes.
pub(super) fn place(point: Vec3) -> [f64; 3] {
    flipped(point).to_array().map(rounded)
}

impl Visit {
    pub fn fact(&self, manager: &Manager, name: &str) -> Option<f64> {
        let (dungeon, [x, y, z]) = (manager.dungeon(), place(self.walker.feet));
        let (word, number) =
            name.split_at(name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(name.len()));
        Some(match (word, number) {
            ("x", "") => x,
            ("y", "") => y,
            ("z", "") => z,
            ("swimming", "") => (self.walker.gait == Gait::Swimming).into(),
            ("flying", "") => (self.walker.gait == Gait::Flying).into(),
            ("left", "") => (!manager.is_enabled()).into(),
            ("damage", "") => self.damage.into(),
            ("doors", "") => dungeon.open_doors().count() as f64,
            ("global", _) => self.globals.contains(&number.parse().ok()?).into(),
            ("open", _) => dungeon.is_open(ObjectId(number.parse().ok()?)).into(),
            ("moved", _) => dungeon.travelled(dungeon.action_of(ObjectId(number.parse().ok()?))?).into(),
            _ => return None,
        })
    }

    pub fn state(&self, manager: &Manager) -> State {
        let (dungeon, walker) = (manager.dungeon(), &self.walker);
        let moved = dungeon.actions.iter().map(|action| (action.source.0, dungeon.travelled(action)));
        let moved = moved.filter(|&(_, part)| part > 0.0).map(|(id, part)| (id.to_string(), json!(part)));
        json!({
            "dungeon": dungeon.name, "enabled": manager.is_enabled(), "position": place(walker.feet),
            "yaw": rounded(walker.yaw), "pitch": rounded(walker.pitch), "gait": walker.gait,
            "ground": walker.ground, "moved": Map::from_iter(moved), "open": Vec::from_iter(dungeon.open_doors()),
            "globals": self.globals, "damage": self.damage, "message": self.message.as_ref().map(|shown| &shown.0),
            "question": self.question.as_ref().map(|question| &question.words),
        })
    }
}
