//! Movies and their media, decoded on demand into a bounded cache.

mod bitmap;
mod films;
pub(crate) mod flash;
mod recent;
mod worlds;

use std::sync::Arc;

pub use bitmap::{Animation, Bitmap, Image, Matching, PaletteId};
pub(crate) use films::FilmFrame;
use greenroom_audio::Clip;
use greenroom_core::{Cache, Error, Output, Result, limits};
use greenroom_files::{File, Tree};
use greenroom_gfx::{Palette, Point};
pub(crate) use recent::Recent;
pub use worlds::{Rendering, source_of};

pub use crate::format::AssetId;
use crate::format::{
    CuePoint, EmbeddedFont, Movie, PaletteRef, Pixels, Score, StyledText, decode_animation, decode_sound_file,
};
use crate::holdings::Holdings;
use crate::mods;
use crate::source::open_movie;

/// `None` remembers a failure, which is then neither tried nor reported again.
type Media<T> = Cache<AssetId, Option<Arc<T>>>;

const MEGABYTE: usize = 1 << 20;

#[derive(Debug)]
pub struct Assets {
    font_files: Media<EmbeddedFont>,
    films: films::Films,
    worlds: worlds::Worlds,
    pub(crate) flash: flash::Flash,
    pub(crate) holdings: Holdings,
    movies: Cache<String, Movie>,
    bitmaps: Media<Bitmap>,
    recoloured: Cache<(AssetId, PaletteId), Bitmap>,
    matched: Recent<Arc<Matching>, Bitmap>,
    animations: Media<Animation>,
    clips: Media<Clip>,
    cue_points: Media<Vec<CuePoint>>,
    palettes: Media<Palette>,
    film_loops: Media<Score>,
    texts: Media<StyledText>,
    problems: Vec<Error>,
}

impl Assets {
    /// `embedded` are a projector's movies, which hide files of the same name.
    pub fn new(tree: &Tree, embedded: impl IntoIterator<Item = File>) -> Self {
        let tree = tree.overlaid(&embedded.into_iter().collect());
        Self::holding(Holdings {
            cds: Vec::new(),
            tree,
            first: String::new(),
            guard: None,
            mods: Arc::default(),
        })
    }

    pub(crate) fn holding(holdings: Holdings) -> Self {
        Self {
            font_files: Cache::new(MEGABYTE),
            films: Default::default(),
            worlds: Default::default(),
            flash: flash::Flash::new(&holdings.tree),
            holdings,
            movies: Cache::new(limits::CACHE_BYTES / 8),
            bitmaps: Cache::new(limits::CACHE_BYTES),
            recoloured: Cache::new(limits::CACHE_BYTES / 2),
            matched: Recent::new(limits::CACHE_BYTES / 4),
            animations: Cache::new(limits::CACHE_BYTES),
            clips: Cache::new(limits::CACHE_BYTES / 2),
            cue_points: Cache::new(MEGABYTE),
            palettes: Cache::new(MEGABYTE),
            film_loops: Cache::new(MEGABYTE),
            texts: Cache::new(MEGABYTE),
            problems: Vec::new(),
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.holdings.tree
    }

    /// Hands over what has failed to load since the last call.
    pub(crate) fn report(&mut self, output: &mut Output) {
        self.problems.drain(..).for_each(|error| output.report(error));
        self.flash.library.report(output);
        self.holdings.guard.iter().flat_map(|guard| guard.refusals()).for_each(|error| output.report(error));
    }

    pub fn note(&mut self, error: Error) {
        self.problems.push(error);
    }

    pub fn movie(&mut self, path: &str) -> Result<Arc<Movie>> {
        if let Some(movie) = self.movies.get(path) {
            return Ok(movie);
        }
        let file =
            self.tree().get(path).ok_or_else(|| Error::missing("no such movie in the game").in_file(path))?;
        let mut movie = open_movie(file)?;
        self.holdings.mods.apply(&mut movie);
        self.problems.extend(movie.damage.iter().cloned());
        let size = movie.score.byte_size() + movie.members.len() * 1024;
        Ok(self.movies.insert(path.to_owned(), movie, size))
    }

    /// The shared cast that lies beside a movie.
    pub(crate) fn shared_cast(&self, movie: &str) -> Option<&File> {
        if self.tree().is_remote() && movie.to_lowercase().ends_with(".dcr") {
            return None;
        }
        let folder = movie.rsplit_once('/').map_or("", |(folder, _)| folder);
        let names = ["SHARED.DIR", "SHARED.DXR", "Shared Cast", "SHARDCST.MMM"];
        names.iter().find_map(|name| self.tree().get(&format!("{folder}/{name}")))
    }

    fn load<T>(
        &mut self,
        id: &AssetId,
        cache: fn(&mut Self) -> &mut Media<T>,
        size: fn(&T) -> usize,
        decode: impl FnOnce(&mut Self, &Movie) -> Result<T>,
    ) -> Option<Arc<T>> {
        self.remember(id, cache, size, |assets| {
            assets.movie(&id.file).and_then(|movie| decode(assets, &movie))
        })
    }

    fn remember<T>(
        &mut self,
        id: &AssetId,
        cache: fn(&mut Self) -> &mut Media<T>,
        size: fn(&T) -> usize,
        decode: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<Arc<T>> {
        if let Some(known) = cache(self).get(id) {
            return (*known).clone();
        }
        let decoded = decode(self).map_err(|error| error.in_file(&*id.file));
        let decoded = decoded.map_err(|error| self.problems.push(error)).ok().map(Arc::new);
        cache(self).insert(id.clone(), decoded.clone(), decoded.as_deref().map_or(0, size));
        decoded
    }

    /// Of a bitmap or a picture.
    pub fn bitmap(&mut self, id: &AssetId) -> Option<Arc<Bitmap>> {
        self.remember(
            id,
            |assets| &mut assets.bitmaps,
            Bitmap::byte_size,
            |assets| {
                let mut edited = None;
                let (pixels, info) = if id.is_file() {
                    (Pixels::decode_file(&assets.tree().read(&id.file)?)?, None)
                } else {
                    let movie = assets.movie(&id.file)?;
                    edited = assets.holdings.mods.picture(&movie, id.member)?;
                    // The stored pixels may not fill the size of the edited picture.
                    let file = assets.tree().get(&id.file).filter(|_| edited.is_some());
                    let unedited = |error| open_movie(file.ok_or(error)?)?.pixels(id.member);
                    (movie.pixels(id.member).or_else(unedited)?, movie.bitmap_info(id.member))
                };
                let middle = Point::new(pixels.bounds().right / 2, pixels.bounds().bottom / 2);
                let palette = info.map(|info| info.palette.named_in(id.member.library)).unwrap_or_default();
                let palette = assets.palette(&id.file, palette);
                let pixels = edited.map(|edited| mods::fitted(&edited, &pixels, &palette)).unwrap_or(pixels);
                Ok(Bitmap::new(pixels, palette, info.map_or(middle, |info| info.anchor())))
            },
        )
    }

    pub fn recoloured(&mut self, id: &AssetId, palette: &PaletteId) -> Option<Arc<Bitmap>> {
        let key = (id.clone(), palette.clone());
        if let Some(bitmap) = self.recoloured.get(&key) {
            return Some(bitmap);
        }
        let colours = match palette {
            PaletteId::BuiltIn(number) => self.palette("", PaletteRef::from_number(*number)?),
            PaletteId::Asset(id) => self.palette(&id.file, PaletteRef::Member(id.member)),
        };
        let stored = self.bitmap(id)?;
        let bitmap = Bitmap::new(stored.pixels.clone(), colours, stored.anchor);
        Some(self.recoloured.insert(key, bitmap, stored.byte_size()))
    }

    pub fn animation(&mut self, id: &AssetId) -> Option<Arc<Animation>> {
        let size = |frames: &Animation| frames.iter().map(|(frame, _)| frame.pixels.byte_size()).sum();
        self.remember(
            id,
            |assets| &mut assets.animations,
            size,
            |assets| {
                let file = if id.is_file() {
                    assets.tree().read(&id.file)?
                } else {
                    assets.movie(&id.file)?.gif(id.member)?
                };
                let frames = decode_animation(&file)?.into_iter();
                Ok(frames.map(|frame| (Bitmap::of_pixels(frame.pixels).into(), frame.milliseconds)).collect())
            },
        )
    }

    pub fn font(&mut self, id: &AssetId) -> Option<Arc<EmbeddedFont>> {
        self.load(
            id,
            |assets| &mut assets.font_files,
            EmbeddedFont::byte_size,
            |_, movie| movie.font(id.member),
        )
    }

    /// As the movie `file` names it. A member that is neither there nor in the shared cast gives the
    /// Mac's system palette.
    pub fn palette(&mut self, file: &str, palette: PaletteRef) -> Arc<Palette> {
        let member = match palette {
            PaletteRef::BuiltIn(palette) => return Arc::new(palette.colours()),
            PaletteRef::Member(member) => member.named_in(1),
        };
        let homes = [Some(file.to_owned()), self.shared_cast(file).map(|shared| shared.path.clone())];
        let is_palette = |movie: Arc<Movie>| movie.media_chunk(member, b"CLUT").is_some();
        let home = homes.into_iter().flatten().find(|home| self.movie(home).is_ok_and(is_palette));
        let found = home.and_then(|home| {
            let id = AssetId { file: home.into(), member };
            self.load(&id, |assets| &mut assets.palettes, size_of_val, |_, movie| movie.palette(member))
        });
        found.unwrap_or_else(|| self.palette(file, PaletteRef::default()))
    }

    pub fn clip(&mut self, id: &AssetId) -> Option<Arc<Clip>> {
        self.remember(
            id,
            |assets| &mut assets.clips,
            Clip::byte_size,
            |assets| match id.is_file() {
                true => decode_sound_file(&assets.tree().read(&id.file)?),
                false => {
                    let movie = assets.movie(&id.file)?;
                    assets.holdings.mods.sound(&movie, id.member)
                }
            },
        )
    }

    pub fn cue_points(&mut self, id: &AssetId) -> Option<Arc<Vec<CuePoint>>> {
        self.remember(
            id,
            |assets| &mut assets.cue_points,
            |cues| size_of_val(cues.as_slice()),
            |assets| match id.is_file() {
                true => Ok(assets.tree().get(&id.file).and_then(CuePoint::of_swa).unwrap_or_default()),
                false => assets.movie(&id.file)?.cue_points(id.member),
            },
        )
    }

    pub fn film_loop(&mut self, id: &AssetId) -> Option<Arc<Score>> {
        self.load(
            id,
            |assets| &mut assets.film_loops,
            Score::byte_size,
            |_, movie| movie.film_loop(id.member),
        )
    }

    /// Of a field, a button or a text member, as the file has it.
    pub fn text(&mut self, id: &AssetId) -> Option<Arc<StyledText>> {
        let size = |text: &StyledText| text.bytes.len() + size_of_val(text.runs.as_slice());
        self.load(id, |assets| &mut assets.texts, size, |_, movie| movie.text(id.member))
    }
}
