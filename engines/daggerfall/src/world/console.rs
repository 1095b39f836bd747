//! The console's few words.

use greenroom_core::{Error, Result};
use greenroom_gfx::Vec3;
use serde_json::json;

use super::state::place;
use super::visit::Aim;
use super::{Gait, Lock, Manager, ObjectId, Visit, flipped};
use crate::assets::Library;

const HELP: &str = "the console knows where, counts, aim, goto X Y Z, goto ID, goto arrival, goto start, \
    face YAW [PITCH], use ID, fire ID, unlock ID, object ID, fly, enable, disable and the facts of rules files";

impl Visit {
    pub(crate) fn console(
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
            ["aim"] => return Ok(Some(self.aimed_at(dungeon).map_or(0, |aim| aim.object.0).to_string())),
            ["goto", "arrival"] => self.arrive(dungeon),
            ["goto", "start"] => {
                self.wake(dungeon).ok_or_else(|| Error::missing("it has no new-game marker"))?
            }
            ["goto", id] => self.put(dungeon, object(id)?.1),
            ["goto", x, y, z] => self.put(dungeon, flipped(Vec3::new(number(x)?, number(y)?, number(z)?))),
            ["face", yaw, ref pitch @ ..] if pitch.len() < 2 => {
                let turn = [number(yaw)?, pitch.first().map_or(Ok(0.0), |pitch| number(pitch))?];
                (self.walker.yaw, self.walker.pitch) = (0.0, 0.0);
                self.walker.turn(turn);
            }
            [verb @ ("use" | "fire" | "unlock"), id] => match (verb, object(id)?.0) {
                ("use", object) => {
                    let is_exit = dungeon.object(object).is_some_and(|it| it.flags.exit);
                    self.use_object(manager, library, Aim { object, is_exit });
                }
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

    pub(crate) fn toggle_flight(&mut self) {
        let flies = self.walker.gait != Gait::Flying;
        self.walker.gait = if flies { Gait::Flying } else { Gait::Falling };
        self.say(if flies { "You fly, and walls do not stop you." } else { "You walk." });
    }
}
