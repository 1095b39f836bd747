//! The console's few words.

use greenroom_core::{Error, Result};

use super::{ObjectId, World};
use crate::assets::Level;
use crate::format::fixed::Vector;

const WORDS: &str = "place X Y Z [HEADING], camera HEADING, put OBJECT X Y Z, bounds, nearby, player, random";

fn text(vector: Vector) -> String {
    format!("({}, {}, {})", vector.x, vector.y, vector.z)
}

impl World {
    fn describe(&self, ids: impl Iterator<Item = ObjectId>) -> String {
        let line = |id: ObjectId| {
            let object = self.object(id)?;
            let room = object.room.map_or("none".into(), |room| room.0.to_string());
            let (at, min, max) = (text(object.position), text(object.bound.min), text(object.bound.max));
            Some(format!(
                "object {} id {} template {} room {room} at {at} bound {min} to {max} size {}",
                id.0, object.id, object.template.0, object.size
            ))
        };
        ids.filter_map(line).collect::<Vec<_>>().join("\n")
    }

    pub fn console(&mut self, level: &Level, line: &str) -> Result<Option<String>> {
        let unknown =
            || Error::invalid(format!("{line:?} is not understood; the console's words are: {WORDS}"));
        let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let word = words.next().ok_or_else(unknown)?.to_ascii_lowercase();
        let numbers: Vec<i32> =
            words.map(|number| number.parse().map_err(|_| unknown())).collect::<Result<_>>()?;
        match (word.as_str(), numbers.as_slice()) {
            ("place", &[x, y, z]) => self.place_player(level, Vector::new(x, y, z), self.player.heading),
            ("place", &[x, y, z, heading]) => self.place_player(level, Vector::new(x, y, z), heading.into()),
            ("camera", &[heading]) => self.reset_camera(level, heading.into()),
            ("put", &[object, x, y, z]) => {
                let absent = || Error::invalid(format!("there is no object {object}"));
                let id = ObjectId(object.try_into().map_err(|_| absent())?);
                self.object_mut(id).ok_or_else(absent)?.position = Vector::new(x, y, z);
                self.update_room(level, id);
            }
            ("bounds", []) => return Ok(Some(self.describe((0..self.objects.len() as u16).map(ObjectId)))),
            ("nearby", []) => return Ok(Some(self.describe(self.nearby.iter().copied()))),
            ("player", []) => {
                return Ok(Some(format!(
                    "{} heading {}",
                    text(self.player.position),
                    self.player.heading.parts()
                )));
            }
            ("random", []) => return Ok(Some(self.random.next().to_string())),
            _ => return Err(unknown()),
        }
        Ok(None)
    }
}
