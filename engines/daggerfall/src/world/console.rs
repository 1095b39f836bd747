//! A visit as numbers and words: traces, the facts of rules files, and the console.

use greenroom_core::{Error, Result, State};
use greenroom_gfx::Vec3;
use serde_json::{Map, json};

use super::{Gait, Lock, Manager, ObjectId, Visit, flipped};
use crate::assets::Library;

const HELP: &str = "the console knows where, counts, aim, goto X Y Z, goto ID, goto arrival, goto start, \
    face YAW [PITCH], use ID, fire ID, unlock ID, object ID, fly, enable, disable and the facts of rules files";

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0 + 0.0
}

/// In the files' axes.
fn place(point: Vec3) -> [f64; 3] {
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

    pub fn console(
        &mut self,
        manager: &mut Manager,
        library: &Library,
        line: &str,
    ) -> Result<Option<String>> {
        let line = line.to_lowercase();
        let dungeon = manager.dungeon();
        let number = |word: &str| {
            let value = word.parse::<f32>().ok().filter(|value| value.abs() < 1e6);
            value.ok_or_else(|| Error::invalid(format!("{word:?} is not a number within a million of 0")))
        };
        let object = |word: &str| {
            let found = word.parse().ok().map(ObjectId).and_then(|id| Some((id, dungeon.centre(id)?)));
            found.ok_or_else(|| Error::invalid(format!("no object has the id {word}")))
        };
        let shown = |point| Ok(Some(place(point).map(|part| part.to_string()).join(" ")));
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["where"] => return shown(self.walker.feet),
            ["object", id] => return shown(object(id)?.1),
            ["counts"] => return Ok(Some(json!(dungeon.counts()).to_string())),
            ["aim"] => return Ok(Some(self.aimed_at(dungeon).map_or(0, |id| id.0).to_string())),
            ["goto", "arrival"] => self.arrive(dungeon),
            ["goto", "start"] => {
                self.put(
                    dungeon,
                    dungeon.new_game.ok_or_else(|| Error::missing("it has no new-game marker"))?,
                );
                self.walker.face_open_space(dungeon);
            }
            ["goto", id] => self.put(dungeon, object(id)?.1),
            ["goto", x, y, z] => self.put(dungeon, flipped(Vec3::new(number(x)?, number(y)?, number(z)?))),
            ["face", yaw, ref pitch @ ..] if pitch.len() < 2 => {
                let turn = [number(yaw)?, pitch.first().map_or(Ok(0.0), |pitch| number(pitch))?];
                (self.walker.yaw, self.walker.pitch) = (0.0, 0.0);
                self.walker.turn(turn);
            }
            [verb @ ("use" | "fire" | "unlock"), id] => match (verb, object(id)?.0) {
                ("use", id) => self.use_object(manager, library, id),
                ("fire", id) => self.fire(manager.dungeon_mut(), library, id),
                (_, id) => manager.dungeon_mut().set_lock(id, Lock::NONE),
            },
            ["fly"] => self.toggle_flight(),
            ["enable"] => manager.enable(),
            ["disable"] => manager.disable(),
            _ => {
                let unknown = || Error::invalid(format!("{line:?} is not understood; {HELP}"));
                return Ok(Some(self.fact(manager, line.trim()).ok_or_else(unknown)?.to_string()));
            }
        }
        Ok(None)
    }

    pub fn toggle_flight(&mut self) {
        let flies = self.walker.gait != Gait::Flying;
        self.walker.gait = if flies { Gait::Flying } else { Gait::Falling };
        self.say(if flies { "You fly, and walls do not stop you." } else { "You walk." });
    }
}
