//! The world as a trace shows it.

use greenroom_core::State;
use serde_json::json;

use super::World;

impl World {
    pub fn state(&self) -> State {
        let room = self.room.as_ref().map(|room| {
            json!({
                "set": room.name, "scene": room.place_name, "view": room.view_name(),
                "xyz": room.camera.position, "deg": room.camera.heading, "pitch": room.camera.pitch,
                "fov": room.camera.fov,
            })
        });
        let stage = self.stage.as_ref().map(|stage| json!({"stage": stage.name, "flat": stage.flat, "origin": [stage.origin.x, stage.origin.y]}));
        let shown = self.figures.iter().filter(|figure| figure.is_visible());
        let figures: Vec<_> = shown.map(|figure| json!({figure.breed.word(): figure.name, "xyz": figure.position, "step": figure.step})).collect();
        json!({
            "frame": self.frame, "room": room, "stage": stage, "visible": figures, "globals": self.globals,
            "movie": self.film.as_ref().map(|film| &film.file.name),
            "puppet": self.talk.file.as_ref().map(|file| &file.name),
        })
    }
}
