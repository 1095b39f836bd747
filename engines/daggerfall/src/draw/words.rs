//! The crosshair, messages, questions and hints, and the card that shows outside.

use greenroom_core::{Picture, Rgb};
use greenroom_gfx::Vec3;
use greenroom_gfx::text::Fonts;
use greenroom_rules::{Anchor, caption};

use super::Scene;
use crate::world::Stimulus;

pub const WAYS_SHOWN: usize = 7;

pub fn draw(scene: &Scene, fonts: &mut Fonts, picture: &mut Picture) {
    let (dungeon, visit) = (scene.manager.dungeon(), scene.visit);
    if !scene.manager.is_enabled() {
        dawn(picture);
        caption(&format!("You stand outside {}.", dungeon.name), Anchor::Top, fonts, picture);
        caption(&ways(scene), Anchor::Bottom, fonts, picture);
        if scene.progress.won() {
            scene.progress.draw(fonts, picture);
        }
    } else if let Some(question) = &visit.question {
        caption(&format!("{}\n\n> {}_", question.words, question.answer), Anchor::Middle, fonts, picture);
    } else if scene.map.is_none() {
        let is_usable = visit.aimed_at(dungeon).is_some_and(|aim| {
            aim.is_exit
                || dungeon.door(aim.object).is_some()
                || dungeon
                    .action_of(aim.object)
                    .is_some_and(|action| action.trigger.stimuli().contains(&Stimulus::Click))
        });
        crosshair(is_usable, picture);
        if let Some((words, _)) = &visit.message {
            caption(words, Anchor::Top, fonts, picture);
        }
        scene.progress.draw(fonts, picture);
    }
}

/// The page of the list of dungeons that holds the chosen one.
fn ways(scene: &Scene) -> String {
    if scene.ways.len() < 2 {
        return "E goes back in.".into();
    }
    let page = scene.ways.iter().enumerate().skip(scene.choice / WAYS_SHOWN * WAYS_SHOWN).take(WAYS_SHOWN);
    let lines = page.map(|(line, way)| {
        if line == scene.choice { format!("> {} <\n", way.name) } else { format!("{}\n", way.name) }
    });
    lines.collect::<String>() + "\nThe arrows choose a dungeon, and E enters it."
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

/// Three ranges of hills under a morning sky. The world outside is not built.
fn dawn(picture: &mut Picture) {
    let (width, height) = (picture.width(), picture.height() as f32);
    let ridges = Vec::from_iter((0..width).map(|x| {
        [0.0, 1.0, 2.0].map(|range: f32| {
            let along = x as f32 / height * (7.0 - 2.0 * range) + 2.0 * range;
            0.66 + 0.09 * range + 0.03 * libm::sinf(along) + 0.012 * libm::sinf(along * 2.7)
        })
    }));
    for (y, row) in picture.pixels_mut().chunks_mut(width).enumerate() {
        let down = y as f32 / height;
        let sky =
            Vec3::new(36.0, 60.0, 116.0).lerp(Vec3::new(255.0, 196.0, 128.0), (down * down * 2.2).min(1.0));
        let layers = [0.0, 0.5, 0.75, 0.95].map(|land| {
            Rgb::from(sky.lerp(Vec3::new(14.0, 28.0, 36.0), land).to_array().map(|part| part as u8)).opaque()
        });
        for (pixel, ridges) in row.iter_mut().zip(&ridges) {
            *pixel = layers[ridges.iter().filter(|&&ridge| ridge < down).count()];
        }
    }
}
