//! What a loose file is, and what is in it.

use greenroom_audio::{decode_file, file_kind, wav};
use greenroom_core::tools::Job;
use greenroom_core::{Context, Error, Picture, Reader, Result, Rgb};
use greenroom_files::File;
use greenroom_gfx::{image, png};
use greenroom_video::{Film, decode_still};
use serde_json::{Value, json};

use crate::{films, worlds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Film,
    /// With its format's name.
    Sound(&'static str),
    Pict,
    QuickTimeImage,
    CommonPicture,
    World,
    Physics,
}

/// A QTIF file is two atoms: an image description and its data.
fn quicktime_image(bytes: &[u8]) -> Result<Picture> {
    let atom = |wanted: &[u8; 4]| {
        let mut atoms = Reader::big(bytes);
        loop {
            let (size, tag) = (atoms.u32()? as usize, atoms.array()?);
            let body = atoms.take(size.saturating_sub(8).min(atoms.remaining()))?;
            if tag == *wanted {
                return Ok::<_, Error>(body);
            }
        }
    };
    Ok(decode_still(atom(b"idsc")?, atom(b"idat")?)?.to_picture(Rgb::opaque))
}

/// A PICT at its own resolution, a QTIF, or a picture of a common kind.
pub fn decode_picture(bytes: &[u8]) -> Result<Picture> {
    match Medium::of_picture(bytes) {
        Some(Medium::Pict) => Ok(greenroom_pict::read_file(bytes)?.pixels.to_picture(Rgb::opaque)),
        Some(Medium::QuickTimeImage) => quicktime_image(bytes),
        _ => image::decode(bytes),
    }
}

impl Medium {
    fn of_picture(head: &[u8]) -> Option<Self> {
        match head {
            [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] | [b'G', b'I', b'F', b'8', ..] => {
                Some(Self::CommonPicture)
            }
            [_, _, _, _, b'i', b'd', b's', b'c', ..] | [_, _, _, _, b'i', b'd', b'a', b't', ..] => {
                Some(Self::QuickTimeImage)
            }
            _ => greenroom_pict::start_in(head).map(|_| Self::Pict),
        }
    }

    pub fn of(file: &File) -> Option<Self> {
        let head = file.data.head(528).ok()?;
        // Too many files begin as an MP3's frame does.
        let is_sure = |kind: &&str| *kind != "MP3" || file.path.to_lowercase().ends_with(".mp3");
        let sound = || file_kind(&head).filter(is_sure).map(Self::Sound);
        let world = greenroom_w3d::File::recognise(&head).then_some(Self::World);
        let physics = greenroom_havok::hke::Scene::recognise(&head).then_some(Self::Physics);
        let film = || Film::recognises(file).then_some(Self::Film);
        world.or(physics).or_else(film).or_else(sound).or_else(|| Self::of_picture(&head))
    }

    pub fn describe(self, file: &File) -> Result<(String, Value)> {
        let picture = |format: &str, [width, height]: [usize; 2]| {
            let json = json!({ "kind": "picture", "format": format, "width": width, "height": height });
            (format!("picture ({format}), {width}x{height}"), json)
        };
        Ok(match self {
            Self::Film => films::describe(&Film::open(file)?),
            Self::World => worlds::describe(file)?,
            Self::Physics => worlds::describe_physics(file)?,
            Self::Sound(format) => {
                let clip = decode_file(&file.read()?)?;
                let (seconds, rate) = (clip.frames() as f64 / f64::from(clip.rate.max(1)), clip.rate);
                let (channels, sides) = if clip.stereo { (2, "stereo") } else { (1, "mono") };
                let json = json!({ "kind": "sound", "format": format, "seconds": seconds, "rate": rate, "channels": channels });
                (format!("sound ({format}), {seconds:.2} s, {rate} Hz, {sides}"), json)
            }
            Self::Pict => {
                let drawing = greenroom_pict::read_file(&file.read()?)?;
                picture(
                    &format!("PICT {}", drawing.version),
                    [drawing.pixels.width(), drawing.pixels.height()],
                )
            }
            Self::QuickTimeImage | Self::CommonPicture => {
                let decoded = decode_picture(&file.read()?)?;
                let format = if self == Self::QuickTimeImage { "QTIF" } else { "PNG, JPEG or GIF" };
                picture(format, [decoded.width(), decoded.height()])
            }
        })
    }

    pub fn decode(self, file: &File, job: &mut Job) {
        let mut convert = || match self {
            Self::World => worlds::decode(file, job),
            Self::Physics => worlds::check_physics(file, job),
            Self::Sound(_) => {
                job.write(&format!("{}.wav", file.path), &wav::encode(&decode_file(&file.read()?)?))
            }
            _ => {
                let picture = decode_picture(&file.read()?)?;
                if job.is_extracting() {
                    job.write(&format!("{}.png", file.path), &png::encode(&picture)?)
                } else {
                    Ok(())
                }
            }
        };
        if self == Self::Film {
            return films::decode_film(file, job);
        }
        let converted = convert().in_file(&file.path);
        job.findings.note(converted);
    }
}
