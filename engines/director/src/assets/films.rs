//! Linked films: their indexes, their sound and the frames that are on the stage.

use std::sync::Arc;

use greenroom_audio::Clip;
use greenroom_core::{Cache, Error, limits};
use greenroom_gfx::{Point, Rect, Surface};
use greenroom_video::{Decoder, Film};
use serde::{Deserialize, Serialize};

use super::recent::Recent;
use super::{AssetId, Assets, Bitmap, Media};
use crate::format::{MemberRef, PaletteRef, Pixels};

const MOST_DECODERS: usize = 8;

/// Its pixels follow from the file alone, so a save need not hold them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilmFrame {
    pub file: Arc<str>,
    /// The track and its frame, both from 0; `None` where the film has no picture.
    pub place: Option<(usize, usize)>,
    /// What is left after cropping, in the film's size as it is shown.
    pub part: Rect,
}

#[derive(Debug)]
pub(super) struct Films {
    indexes: Media<Film>,
    sounds: Media<Clip>,
    frames: Recent<FilmFrame, Bitmap>,
    /// By file and track. The latest used comes last.
    decoders: Vec<((Arc<str>, usize), Decoder)>,
}

impl Default for Films {
    fn default() -> Self {
        Self {
            indexes: Cache::new(limits::CACHE_BYTES / 8),
            sounds: Cache::new(limits::CACHE_BYTES / 2),
            frames: Recent::new(limits::CACHE_BYTES / 12),
            decoders: Vec::new(),
        }
    }
}

impl Assets {
    pub fn film(&mut self, file: &str) -> Option<Arc<Film>> {
        let open = |assets: &mut Self| {
            Film::open(assets.tree().get(file).ok_or_else(|| Error::missing("no such film"))?)
        };
        self.remember(&AssetId::of_file(file), |assets| &mut assets.films.indexes, Film::byte_size, open)
    }

    pub(crate) fn film_sound(&mut self, file: &Arc<str>, track: usize) -> Option<Arc<Clip>> {
        let (film, id) =
            (self.film(file)?, AssetId { file: file.clone(), member: MemberRef::new(track as u16) });
        let track = film.tracks.get(track)?;
        self.remember(&id, |assets| &mut assets.films.sounds, Clip::byte_size, |_| film.sound(track))
    }

    pub(super) fn film_frame(&mut self, wanted: &FilmFrame) -> Option<Arc<Bitmap>> {
        if let Some(known) = self.films.frames.find(wanted) {
            return Some(known);
        }
        let ((number, frame), film) = (wanted.place?, self.film(&wanted.file)?);
        let (track, palette) = (film.tracks.get(number)?, self.palette(&wanted.file, PaletteRef::default()));
        let (key, decoders) = ((wanted.file.clone(), number), &mut self.films.decoders);
        let known = decoders.iter().position(|(other, _)| *other == key).map(|index| decoders.remove(index));
        decoders.drain(..decoders.len().saturating_sub(MOST_DECODERS - 1));
        decoders.push(known.unwrap_or((key, Decoder::default())));
        let (_, decoder) = decoders.last_mut()?;
        let pixels =
            decoder.picture(&film, track, frame).ok().filter(|it| !it.bounds().is_empty()).map(|whole| {
                let [width, height] = film.size().map(usize::from);
                let part = wanted.part.intersection(Rect::new(0, 0, width as i32, height as i32));
                if part == whole.bounds() && [whole.width(), whole.height()] == [width, height] {
                    return whole.clone();
                }
                Surface::from_fn(part.width().max(0) as usize, part.height().max(0) as usize, |x, y| {
                    let row = whole.row((part.top as usize + y) * whole.height() / height);
                    row[(part.left as usize + x) * whole.width() / width]
                })
            });
        self.problems.extend(decoder.take_damage().map(|error| error.in_file(&*wanted.file)));
        let bitmap = Bitmap::new(Pixels::Direct(pixels?), palette, Point::ZERO);
        let size = bitmap.pixels.byte_size();
        Some(self.films.frames.keep(wanted.clone(), bitmap, size))
    }
}
