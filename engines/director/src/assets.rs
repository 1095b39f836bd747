//! Movies and their media, decoded on demand into a bounded cache.

use std::sync::{Arc, OnceLock};

use greenroom_audio::Clip;
use greenroom_core::{Cache, Error, Output, Result, Rgb, limits};
use greenroom_files::{File, Tree};
use greenroom_gfx::text::Fonts;
use greenroom_gfx::{Palette, Point, Rect, Surface};
use serde::{Deserialize, Serialize};

use crate::format::{MemberKind, MemberRef, Movie, PaletteRef, Pixels, Score, StyledText};

/// A member of a movie, by the movie's path in the game's tree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AssetId {
    pub file: Arc<str>,
    pub member: MemberRef,
}

#[derive(Debug)]
pub struct Bitmap {
    pub pixels: Pixels,
    /// What its indices mean on a 32-bit stage.
    pub palette: Arc<Palette>,
    /// The registration point, from the top left corner.
    pub anchor: Point,
    matte: OnceLock<Surface<bool>>,
}

impl Bitmap {
    pub fn bounds(&self) -> Rect {
        self.pixels.bounds()
    }

    /// True except on white that is joined to the edge.
    pub fn matte(&self) -> &Surface<bool> {
        self.matte.get_or_init(|| match &self.pixels {
            Pixels::OneBit(pixels) | Pixels::Indexed(pixels) => matte(pixels, 0),
            Pixels::Direct(pixels) => matte(pixels, Rgb::WHITE),
        })
    }
}

fn matte<T: Copy + PartialEq>(pixels: &Surface<T>, white: T) -> Surface<bool> {
    let (width, height) = (pixels.width(), pixels.height());
    let mut solid = pixels.map(|_| true);
    if width * height == 0 {
        return solid;
    }
    let mut spans = vec![(0, 0..width), (height - 1, 0..width)];
    spans.extend((0..height).flat_map(|y| [(y, 0..1), (y, width - 1..width)]));
    while let Some((y, span)) = spans.pop() {
        let (row, solid) = (pixels.row(y), solid.row_mut(y));
        let mut x = span.start;
        while x < span.end {
            if solid[x] && row[x] == white {
                let start = row[..x].iter().rposition(|&pixel| pixel != white).map_or(0, |edge| edge + 1);
                x += row[x..].iter().position(|&pixel| pixel != white).unwrap_or(width - x);
                solid[start..x].fill(false);
                spans.extend(
                    [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < height).map(|y| (y, start..x)),
                );
            }
            x += 1;
        }
    }
    solid
}

/// `None` remembers a failure, which is then neither tried nor reported again.
type Media<T> = Cache<AssetId, Option<Arc<T>>>;

const MEGABYTE: usize = 1 << 20;

#[derive(Debug)]
pub struct Assets {
    pub(crate) fonts: Fonts,
    tree: Tree,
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
        Self {
            fonts: Fonts::default(),
            tree: tree.overlaid(&embedded.into_iter().collect()),
            movies: Cache::new(limits::CACHE_BYTES / 8),
            bitmaps: Cache::new(limits::CACHE_BYTES / 2),
            clips: Cache::new(limits::CACHE_BYTES / 6),
            palettes: Cache::new(MEGABYTE),
            film_loops: Cache::new(MEGABYTE),
            texts: Cache::new(MEGABYTE),
            problems: Vec::new(),
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Hands over what has failed to load since the last call.
    pub fn report(&mut self, output: &mut Output) {
        self.problems.drain(..).for_each(|error| output.report(error));
    }

    pub fn note(&mut self, error: Error) {
        self.problems.push(error);
    }

    pub fn movie(&mut self, path: &str) -> Result<Arc<Movie>> {
        if let Some(movie) = self.movies.get(path) {
            return Ok(movie);
        }
        let file =
            self.tree.get(path).ok_or_else(|| Error::missing("no such movie in the game").in_file(path))?;
        let movie = Movie::open(file)?;
        self.problems.extend(movie.damage.iter().cloned());
        let size = movie.score.byte_size() + movie.members.len() * 1024;
        Ok(self.movies.insert(path.to_owned(), movie, size))
    }

    /// The shared cast that lies beside a movie.
    pub fn shared_cast(&self, movie: &str) -> Option<&File> {
        let folder = movie.rsplit_once('/').map_or("", |(folder, _)| folder);
        let names = ["SHARED.DIR", "SHARED.DXR", "Shared Cast"];
        names.iter().find_map(|name| self.tree.get(&format!("{folder}/{name}")))
    }

    fn load<T>(
        &mut self,
        id: &AssetId,
        cache: fn(&mut Self) -> &mut Media<T>,
        size: fn(&T) -> usize,
        decode: impl FnOnce(&mut Self, &Movie) -> Result<T>,
    ) -> Option<Arc<T>> {
        if let Some(known) = cache(self).get(id) {
            return (*known).clone();
        }
        let decoded = self.movie(&id.file).and_then(|movie| decode(self, &movie));
        let decoded = decoded.map_err(|error| self.problems.push(error)).ok().map(Arc::new);
        cache(self).insert(id.clone(), decoded.clone(), decoded.as_deref().map_or(0, size));
        decoded
    }

    /// Of a bitmap or a picture.
    pub fn bitmap(&mut self, id: &AssetId) -> Option<Arc<Bitmap>> {
        let size = |bitmap: &Bitmap| {
            bitmap.pixels.byte_size() + bitmap.bounds().area() as usize + size_of::<Palette>()
        };
        self.load(
            id,
            |assets| &mut assets.bitmaps,
            size,
            |assets, movie| {
                let pixels = movie.pixels(id.member)?;
                let (palette, anchor) = match movie.members.get(&id.member).map(|member| &member.kind) {
                    Some(MemberKind::Bitmap(info)) => (info.palette, info.anchor()),
                    _ => (
                        PaletteRef::default(),
                        Point::new(pixels.bounds().right / 2, pixels.bounds().bottom / 2),
                    ),
                };
                Ok(Bitmap {
                    pixels,
                    palette: assets.palette(&id.file, palette),
                    anchor,
                    matte: OnceLock::new(),
                })
            },
        )
    }

    /// As the movie `file` names it. A member that is neither there nor in the shared cast gives the
    /// Mac's system palette.
    pub fn palette(&mut self, file: &str, palette: PaletteRef) -> Arc<Palette> {
        let member = match palette {
            PaletteRef::BuiltIn(palette) => return Arc::new(palette.colours()),
            PaletteRef::Member(member) => member,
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
        self.load(id, |assets| &mut assets.clips, Clip::byte_size, |_, movie| movie.sound(id.member))
    }

    /// A WAV or AIFF in the game's tree.
    pub fn sound_file(&mut self, path: &str) -> Option<Arc<Clip>> {
        // No member has the number 0, so it can stand for the file as a whole.
        let id = AssetId { file: path.into(), member: MemberRef::new(0) };
        if let Some(known) = self.clips.get(&id) {
            return (*known).clone();
        }
        let decoded = self.tree.read(path).and_then(|bytes| greenroom_audio::decode_file(&bytes));
        let decoded = decoded.map_err(|error| self.note(error.in_file(path))).ok().map(Arc::new);
        self.clips.insert(id, decoded.clone(), decoded.as_deref().map_or(0, Clip::byte_size));
        decoded
    }

    pub fn film_loop(&mut self, id: &AssetId) -> Option<Arc<Score>> {
        self.load(
            id,
            |assets| &mut assets.film_loops,
            Score::byte_size,
            |_, movie| movie.film_loop(id.member),
        )
    }

    /// Of a field or a button, as the file has it.
    pub fn text(&mut self, id: &AssetId) -> Option<Arc<StyledText>> {
        let size = |text: &StyledText| text.bytes.len() + size_of_val(text.runs.as_slice());
        self.load(id, |assets| &mut assets.texts, size, |_, movie| movie.text(id.member))
    }
}
