//! The world as a trace shows it, and as a level's rules read it.

use greenroom_core::State;
use serde_json::{Map, json};

use super::player::Action;
use super::{Object, ObjectId, World};
use crate::assets::Level;
use crate::format::Class;
use crate::format::fixed::Vector;

fn axes(vector: Vector) -> State {
    json!({ "x": vector.x, "y": vector.y, "z": vector.z })
}

impl Action {
    fn name(self) -> &'static str {
        match self {
            Self::Stand => "stand",
            Self::Move => "move",
            Self::Crouch { .. } => "crouch",
            Self::Air { .. } => "air",
            Self::Land => "land",
            Self::Climb { .. } => "climb",
            Self::PickUp(_) => "pickUp",
            Self::PutDown => "putDown",
        }
    }
}

impl World {
    fn object_state(&self, id: ObjectId, object: &Object) -> State {
        let mut state = axes(object.position);
        state["heading"] = object.angles.heading.parts().into();
        match &object.door {
            Some(door) => {
                (state["open"], state["swing"], state["moving"]) =
                    (door.is_open.into(), door.swing.into(), self.thinkers.contains(&id).into())
            }
            None => {
                state["velocity"] = self
                    .flights
                    .iter()
                    .find(|flight| flight.thing == id)
                    .map(|flight| axes(flight.velocity))
                    .into();
                state["restsOn"] = json!(object.rests_on);
            }
        }
        state
    }

    pub fn state(&self, level: &Level) -> State {
        let player = &self.player;
        let movable = (0..=u16::MAX).map(ObjectId).zip(&self.objects).filter(|(_, it)| {
            it.door.is_some()
                || it.is_liftable(level)
                || it.is_platform(level)
                || it.walker.is_some()
                || level.template(it.template).class == Class::SPINNER
        });
        json!({
            "level": self.level,
            "frame": self.frame,
            "player": {
                "x": player.position.x, "y": player.position.y, "z": player.position.z,
                "heading": player.heading, "speed": player.speed, "action": player.action.name(),
                "velocity": axes(player.velocity), "push": axes(player.push),
                "room": player.room, "floor": player.floor, "standsOn": player.stands_on, "carries": player.carried,
            },
            "camera": { "eye": axes(self.camera.eye), "heading": self.camera.heading },
            "nearby": self.nearby,
            "objects": movable.map(|(id, object)| (id.0.to_string(), self.object_state(id, object))).collect::<Map<_, _>>(),
            "collected": self.collected,
            "count": self.count(level),
            "particles": self.particles.len(),
            "random": self.random.0,
        })
    }

    /// What a rules file may ask about. Objects are named by the ids of their placements.
    pub fn fact(&self, level: &Level, name: &str) -> Option<i32> {
        let id_of = |object: Option<ObjectId>| {
            object.and_then(|object| self.object(object)).map_or(0, |object| object.id.into())
        };
        let player = &self.player;
        Some(match name {
            "x" => player.position.x,
            "y" => player.position.y,
            "z" => player.position.z,
            "floor" => player.foot().y,
            "room" => player.room.map_or(-1, |room| room.0.into()),
            "carries" => id_of(player.carried),
            "collected" => self.collected as i32,
            "flying" => self.flights.len() as i32,
            "stacked" => self.nearby().filter(|(_, object)| object.rests_on.is_some()).count() as i32,
            _ => self
                .collectibles(level, name.strip_prefix("collected")?.parse().ok()?)
                .filter(|it| it.1)
                .count() as i32,
        })
    }
}
