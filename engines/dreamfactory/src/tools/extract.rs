//! A game's files in open formats.

use greenroom_audio::wav;
use greenroom_core::tools::{Findings, Job, Progress, Sink};
use greenroom_core::{Result, Rgb};
use greenroom_files::{File, Game};
use greenroom_gfx::{Palette, png};

use super::contents::{Asset, Opened};
use super::{chosen, info};
use crate::assets::panorama::{Layer, Panorama};
use crate::format::Sprite;
use crate::script::decompile;

/// Gives each file a folder with `contents.json` and, named by container and name, its assets:
/// pictures, depths and panoramas as `.png`, sounds as `.wav` and scripts as `.dfs`.
pub fn extract(
    game: &Game,
    start: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (files, mut job) = (chosen(game, start)?, Job::extracting(sink));
    job.each_step(&files, progress, |file| file.path.clone(), write_file)?;
    Ok(job.findings)
}

fn write_file(file: &File, job: &mut Job) -> Result<()> {
    let Some(opened) = job.findings.note(Opened::new(file)) else { return Ok(()) };
    job.write(
        &format!("{}/contents.json", file.path),
        format!("{:#}\n", info::describe(&opened)).as_bytes(),
    )?;
    opened.decode(job, &|name, asset, job| {
        let mut converted = convert(&opened, asset)?.into_iter();
        converted.try_for_each(|(ending, bytes)| job.write(&format!("{}/{name}{ending}", file.path), &bytes))
    })?;
    Ok(())
}

/// Each file's ending and contents.
fn convert(file: &Opened, asset: Asset) -> Result<Vec<(&'static str, Vec<u8>)>> {
    Ok(match asset {
        Asset::Picture(step) if step.pixels.bounds().is_empty() => Vec::new(),
        Asset::Sprite(sprite) if sprite.pixels.bounds().is_empty() => Vec::new(),
        Asset::Picture(step) => {
            let mut files = vec![(".png", png::encode_indexed(&step.pixels, &step.palette(), None)?)];
            if let Some(depths) = &step.depths {
                files.push((" depth.png", png::encode_indexed(&depths.levels, &Palette::greys(), None)?));
            }
            files
        }
        Asset::Sphere(sphere) => {
            let flat = |layer| Panorama::read(&file.container, sphere, layer);
            // Nearer is brighter: white at one world unit, and half as bright at four.
            let grey = |distance: u32| [(255.0 / (distance as f32 / 1e5).sqrt()) as u8; 3];
            let colours = flat(Layer::Colour)?.unrolled(u32::to_le_bytes);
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
    png::encode(&sprite.pixels.to_picture(|index| index.map_or([0; 4], |index| palette[index].opaque())))
}
