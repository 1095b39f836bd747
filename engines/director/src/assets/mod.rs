//! Movies and their media, decoded on demand into a bounded cache.

mod bitmap;
mod films;
mod recent;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use bitmap::{Bitmap, Image};
pub(crate) use films::FilmFrame;
use greenroom_audio::Clip;
use greenroom_core::{Cache, Error, Output, Reader, Result, limits};
use greenroom_files::{File, Tree};
use greenroom_gfx::text::{Fonts, Glyph};
use greenroom_gfx::{Palette, Point};
use recent::Recent;
use serde::{Deserialize, Serialize};

use crate::draw::{Field, Layout, Look};
use crate::format::{
    EmbeddedFont, MemberKind, MemberRef, Movie, PaletteRef, Pixels, Score, StyledText, decode_sound_file,
    pict,
};
use crate::holdings::Holdings;

/// A member of a movie, by the movie's path in the game's tree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AssetId {
    pub file: Arc<str>,
    pub member: MemberRef,
}

impl AssetId {
    /// No member has the number 0, so it can stand for a picture or a sound that is a file of its own.
    pub(crate) fn of_file(path: &str) -> Self {
        Self { file: path.into(), member: MemberRef::new(0) }
    }

    fn is_file(&self) -> bool {
        self.member.number == 0
    }
}

/// `None` remembers a failure, which is then neither tried nor reported again.
type Media<T> = Cache<AssetId, Option<Arc<T>>>;

const MEGABYTE: usize = 1 << 20;

#[derive(Debug)]
pub struct Assets {
    pub(crate) fonts: Fonts,
    /// Of the movie that plays, by their names in lower case.
    pub(crate) embedded_fonts: BTreeMap<String, AssetId>,
    /// By font, size, smoothness and character.
    pub(crate) embedded_glyphs: Cache<(AssetId, u16, bool, char), Glyph>,
    pub(crate) layouts: Recent<Field, Layout>,
    pub(crate) renderings: Recent<(Look, bool), Bitmap>,
    font_files: Media<EmbeddedFont>,
    films: films::Films,
    pub(crate) holdings: Holdings,
    movies: Cache<String, Movie>,
    bitmaps: Media<Bitmap>,
    clips: Media<Clip>,
    palettes: Media<Palette>,
    film_loops: Media<Score>,
    texts: Media<StyledText>,
    problems: Vec<Error>,
}

impl Assets {
    /// `embedded` are a projector's movies, which hide files of the same name.
    pub fn new(tree: &Tree, embedded: impl IntoIterator<Item = File>) -> Self {
        let tree = tree.overlaid(&embedded.into_iter().collect());
        Self::holding(Holdings { tree, first: String::new(), guard: None })
    }

    pub(crate) fn holding(holdings: Holdings) -> Self {
        Self {
            fonts: Fonts::default(),
            embedded_fonts: BTreeMap::new(),
            embedded_glyphs: Cache::new(2 * MEGABYTE),
            layouts: Recent::new(2 * MEGABYTE),
            renderings: Recent::new(limits::CACHE_BYTES / 4),
            font_files: Cache::new(MEGABYTE),
            films: Default::default(),
            holdings,
            movies: Cache::new(limits::CACHE_BYTES / 8),
            bitmaps: Cache::new(limits::CACHE_BYTES),
            clips: Cache::new(limits::CACHE_BYTES / 2),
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
        let movie = Movie::open(file)?;
        self.problems.extend(movie.damage.iter().cloned());
        let size = movie.score.byte_size() + movie.members.len() * 1024;
        Ok(self.movies.insert(path.to_owned(), movie, size))
    }

    /// The shared cast that lies beside a movie.
    pub(crate) fn shared_cast(&self, movie: &str) -> Option<&File> {
        let folder = movie.rsplit_once('/').map_or("", |(folder, _)| folder);
        let names = ["SHARED.DIR", "SHARED.DXR", "Shared Cast"];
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
        let size = |bitmap: &Bitmap| {
            bitmap.pixels.byte_size() + bitmap.bounds().area() as usize + size_of::<Palette>()
        };
        self.remember(
            id,
            |assets| &mut assets.bitmaps,
            size,
            |assets| {
                let (pixels, info) = if id.is_file() {
                    let file = assets.tree().read(&id.file)?;
                    // A PICT file opens with 512 bytes of its application's own.
                    let as_pict = |error| {
                        Reader::big(&file)
                            .at(512)
                            .and_then(|body| pict::read(Reader::big(body.rest())))
                            .or(Err(error))
                    };
                    (Pixels::decode_file(&file).or_else(as_pict)?, None)
                } else {
                    let movie = assets.movie(&id.file)?;
                    let kind = movie.members.get(&id.member).map(|member| &member.kind);
                    (
                        movie.pixels(id.member)?,
                        if let Some(MemberKind::Bitmap(info)) = kind { Some(*info) } else { None },
                    )
                };
                let middle = Point::new(pixels.bounds().right / 2, pixels.bounds().bottom / 2);
                let palette = info.map(|info| info.palette.named_in(id.member.library)).unwrap_or_default();
                Ok(Bitmap::new(
                    pixels,
                    assets.palette(&id.file, palette),
                    info.map_or(middle, |info| info.anchor()),
                ))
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

    pub(crate) fn use_fonts(&mut self, fonts: &BTreeMap<String, AssetId>) {
        if self.embedded_fonts != *fonts {
            self.embedded_fonts.clone_from(fonts);
            self.layouts.clear();
            self.renderings.clear();
        }
    }

    /// As the movie `file` names it. A member that is neither there nor in the shared cast gives the
    /// Mac's system palette.
    pub fn palette(&mut self, file: &str, palette: PaletteRef) -> Arc<Palette> {
        let member = match palette {
            PaletteRef::BuiltIn(palette) => return Arc::new(palette.colours()),
            PaletteRef::Member(member) => member.named_in(1),
        };
        let homes = [Some(file.to_owned()), self.shared_cast(file).map(|shared| shared.path.clone())];
        let is_palette =
            |movie: Arc<Movie>| movie.members.get(&member).is_some_and(|it| it.kind == MemberKind::Palette);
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
                false => assets.movie(&id.file)?.sound(id.member),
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
