//! The crosshair, messages, questions and hints.

use greenroom_core::{Picture, Rgb};
use greenroom_gfx::text::Fonts;
use greenroom_rules::{Anchor, caption};

use super::Scene;
use crate::world::Stimulus;

pub fn draw(scene: &Scene, fonts: &mut Fonts, picture: &mut Picture) {
    let (dungeon, visit) = (scene.manager.dungeon(), scene.visit);
    if !scene.manager.is_enabled() {
        let outside = match dungeon.exits.first().and_then(|exit| exit.destination.as_ref()) {
            Some(place) => format!("You stand outside {}, in {}.", place.location, place.region),
            None => format!("You have left {}.", dungeon.name),
        };
        let anchor = if scene.progress.won() { Anchor::Bottom } else { Anchor::Middle };
        caption(&format!("{outside}\nPress E to go back in."), anchor, fonts, picture);
        if scene.progress.won() {
            scene.progress.draw(fonts, picture);
        }
    } else if let Some(question) = &visit.question {
        caption(&format!("{}\n\n> {}_", question.words, question.answer), Anchor::Middle, fonts, picture);
    } else if scene.map.is_none() {
        let is_usable = visit.aimed_at(dungeon).is_some_and(|id| {
            dungeon.object(id).is_some_and(|object| object.flags.door || object.flags.exit)
                || dungeon
                    .action_of(id)
                    .is_some_and(|action| action.trigger.stimuli().contains(&Stimulus::Click))
        });
        crosshair(is_usable, picture);
        if let Some((words, _)) = &visit.message {
            caption(words, Anchor::Top, fonts, picture);
        }
        scene.progress.draw(fonts, picture);
    }
}

/// A dot, which opens into a gold cross over what can be used.
fn crosshair(is_usable: bool, picture: &mut Picture) {
    let (width, middle) = (picture.width(), picture.height() / 2 * picture.width() + picture.width() / 2);
    let (arm, colour) = if is_usable { (3..8, Rgb::hex(0xffd060)) } else { (0..2, Rgb::hex(0xb0a890)) };
    for step in arm.flat_map(|along| [along, along * width]) {
        picture.pixels_mut()[middle - step] = colour.opaque();
        picture.pixels_mut()[middle + step] = colour.opaque();
    }
}
