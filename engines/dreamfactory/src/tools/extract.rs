use greenroom_audio::wav;
use greenroom_core::tools::{Findings, Progress, Sink};
use greenroom_core::{Result, Rgb};
use greenroom_files::Game;
use greenroom_gfx::{Palette, Picture, png};

use super::contents::{Asset, Opened};
use super::{chosen, info};
use crate::format::Sprite;
use crate::panorama::{Layer, Panorama};
use crate::script::decompile;

/// Gives each file a folder with `contents.json` and, named by container and name, its assets:
/// pictures, depths and panoramas as `.png`, sounds as `.wav` and scripts as `.dfs`.
pub fn extract(
    game: &Game,
    start: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (files, mut findings) = (chosen(game, start)?, Findings::default());
    progress.add_work(files.len());
    for file in &files {
        if let Some(opened) = findings.note(Opened::new(file)) {
            sink.write(
                &format!("{}/contents.json", file.path),
                format!("{:#}\n", info::describe(&opened)).as_bytes(),
            )?;
            opened.decode(&mut findings, &mut |name, asset| {
                let mut converted = convert(&opened, asset)?.into_iter();
                converted.try_for_each(|(ending, bytes)| {
                    sink.write(&format!("{}/{name}{ending}", file.path), &bytes)
                })
            })?;
        }
        progress.step_done(&file.path);
    }
    Ok(findings)
}

/// Each file's ending and contents.
fn convert(file: &Opened, asset: Asset) -> Result<Vec<(&'static str, Vec<u8>)>> {
    Ok(match asset {
        Asset::Picture(step) if step.pixels.bounds().is_empty() => Vec::new(),
        Asset::Sprite(sprite) if sprite.pixels.bounds().is_empty() => Vec::new(),
        Asset::Picture(step) => {
            let mut files = vec![(".png", png::encode_indexed(&step.pixels, &step.palette(), None)?)];
            if let Some(depths) = &step.depths {
                let greys = (0..=255).map(|level| Rgb::new(level, level, level)).collect();
                files.push((" depth.png", png::encode_indexed(&depths.levels, &greys, None)?));
            }
            files
        }
        Asset::Sphere(sphere) => {
            let flat = |layer| Panorama::read(&file.container, sphere, layer);
            // Nearer is brighter: white at one world unit, and half as bright at four.
            let grey = |distance: u32| [(255.0 / (distance as f32 / 1e5).sqrt()) as u8; 3];
            let colours = flat(Layer::Colour)?.unrolled(u32::to_ne_bytes);
            let depths = flat(Layer::Distance)?.unrolled(|distance| Rgb::from(grey(distance)).opaque());
            vec![(".png", png::encode(&colours)?), (" depth.png", png::encode(&depths)?)]
        }
        Asset::Sprite(sprite) => vec![(".png", sprite_png(sprite)?)],
        Asset::Sound(clip) => vec![(".wav", wav::encode(clip))],
        Asset::Script(tokens) => vec![(".dfs", decompile(tokens, file.container.version).into())],
    })
}

/// An index that the sprite does not use stands for clear. One that uses all 256 is written with alpha.
fn sprite_png(sprite: &Sprite) -> Result<Vec<u8>> {
    let (palette, mut used) = (Palette(sprite.table.map(Rgb::hex)), [false; 256]);
    sprite.pixels.pixels().iter().flatten().for_each(|&index| used[usize::from(index)] = true);
    if let Some(clear) = (0..=u8::MAX).rfind(|&index| !used[usize::from(index)]) {
        return png::encode_indexed(
            &sprite.pixels.map(|index| index.unwrap_or(clear)),
            &palette,
            Some(clear),
        );
    }
    let mut picture = Picture::new(sprite.pixels.width(), sprite.pixels.height());
    for (pixel, index) in picture.pixels_mut().iter_mut().zip(sprite.pixels.pixels()) {
        *pixel = index.map_or([0; 4], |index| palette[index].opaque());
    }
    png::encode(&picture)
}
