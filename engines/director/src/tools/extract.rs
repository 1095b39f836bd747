use greenroom_audio::wav;
use greenroom_core::tools::{Findings, Progress, Sink};
use greenroom_core::{Error, Picture, Result, Rgb};
use greenroom_files::Game;
use greenroom_gfx::{Point, Surface, png};

use super::check::note_member;
use super::listing;
use super::movies::{Entry, Movies};
use crate::assets::Assets;
use crate::draw::Look;
use crate::format::{Member, MemberKind, MemberRef, Movie, PaletteRef, Pixels};
use crate::script::decompile;

/// Gives each movie a folder with `movie.json`, `score.txt` and, named by number and name, its members:
/// pictures and palettes as `.png`, sounds as `.wav`, text and film loops as `.txt`, scripts as `.ls`.
/// A projector's movies are also written whole.
pub fn extract(
    game: &Game,
    start: Option<&str>,
    sink: &dyn Sink,
    progress: &dyn Progress,
) -> Result<Findings> {
    let Movies { tree, entries } = Movies::of(game, start)?;
    let mut job = Extraction { assets: Assets::new(&tree, []), sink, findings: Findings::default() };
    progress.add_work(entries.len());
    for entry in entries {
        let path = entry.as_ref().map(|entry| entry.file.path.clone()).unwrap_or_default();
        if let Some((movie, entry)) =
            job.findings.note(entry.and_then(|entry| Ok((Movie::open(&entry.file)?, entry))))
        {
            job.movie(&movie, &entry)?;
        }
        progress.step_done(&path);
    }
    Ok(job.findings)
}

struct Extraction<'a> {
    assets: Assets,
    sink: &'a dyn Sink,
    findings: Findings,
}

impl Extraction<'_> {
    /// Fails only if the sink does.
    fn movie(&mut self, movie: &Movie, entry: &Entry) -> Result<()> {
        let mut folder = movie.path.clone();
        if let Some(projector) = &entry.projector {
            folder = format!("{projector}/{}", entry.file.name());
            self.sink.write(&format!("{folder}/{}", entry.file.name()), &entry.file.read()?)?;
        }
        self.findings.errors.extend(movie.damage.iter().cloned());
        let label = |frame| {
            movie.labels.iter().find(|label| label.frame == frame).map(|label| text(movie, &label.name))
        };
        self.sink
            .write(&format!("{folder}/movie.json"), format!("{:#}\n", listing::movie(movie)).as_bytes())?;
        self.sink.write(&format!("{folder}/score.txt"), listing::score(&movie.score, label).as_bytes())?;
        for (&slot, member) in &movie.members {
            let name = text(movie, &member.name).replace(|letter: char| !letter.is_alphanumeric(), " ");
            let name: String =
                name.split_whitespace().flat_map(|word| ["-", word]).flat_map(str::chars).take(48).collect();
            let library = if slot.library == 1 { String::new() } else { format!("cast{}/", slot.library) };
            let path = |extension| format!("{folder}/{library}{:04}{name}.{extension}", slot.number);
            let media = self.media(movie, slot, member);
            if let Ok(Some((extension, contents))) = &media {
                self.sink.write(&path(*extension), contents)?;
            }
            if let Some(source) = self.script(movie, slot, member) {
                self.sink.write(&path("ls"), source.as_bytes())?;
            }
            note_member(&mut self.findings, movie, slot, media.map(drop));
        }
        Ok(())
    }

    fn media(
        &mut self,
        movie: &Movie,
        slot: MemberRef,
        member: &Member,
    ) -> Result<Option<(&'static str, Vec<u8>)>> {
        Ok(Some(match member.kind {
            MemberKind::Bitmap(info) if info.rect.is_empty() => return Ok(None),
            MemberKind::Bitmap(info) => {
                ("png", self.picture(movie, slot, info.palette.named_in(slot.library), info.uses_alpha)?)
            }
            MemberKind::Picture { .. } => ("png", self.picture(movie, slot, movie.config.palette, false)?),
            MemberKind::Palette => {
                let swatches = Surface::from_fn(16, 16, |x, y| (y * 16 + x) as u8);
                ("png", png::encode_indexed(&swatches, &movie.palette(slot)?, None)?)
            }
            MemberKind::Sound { .. } => ("wav", wav::encode(&movie.sound(slot)?)),
            MemberKind::VectorShape(ref shape) => {
                let size = Point::new(shape.bounds().width(), shape.bounds().height());
                let drawn = Look::VectorShape { shape: shape.clone(), size }.rendered(true, &mut self.assets);
                let Some(drawn) = drawn else { return Ok(None) };
                ("png", png::encode(&picture(&drawn.pixels.rgba(&drawn.palette), true))?)
            }
            MemberKind::Font | MemberKind::Xtra { .. } => {
                let Some(chunk) = movie.media_chunk(slot, b"XMED") else { return Ok(None) };
                (
                    if member.kind == MemberKind::Font { "pfr" } else { "bin" },
                    movie.container.read(chunk)?.bytes,
                )
            }
            MemberKind::Field(_) | MemberKind::Button(..) | MemberKind::Text(_) => {
                ("txt", text(movie, &movie.text(slot)?.bytes).into())
            }
            MemberKind::FilmLoop(_) => ("txt", listing::score(&movie.film_loop(slot)?, |_| None).into()),
            MemberKind::Other(code) => {
                return Err(Error::unsupported(format!("a member of type {code}")).within(slot.to_string()));
            }
            MemberKind::Shape(_)
            | MemberKind::Movie(_)
            | MemberKind::Video(_)
            | MemberKind::Script(_)
            | MemberKind::Transition(_) => {
                return Ok(None);
            }
        }))
    }

    fn picture(
        &mut self,
        movie: &Movie,
        slot: MemberRef,
        palette: PaletteRef,
        uses_alpha: bool,
    ) -> Result<Vec<u8>> {
        match movie.pixels(slot)? {
            Pixels::OneBit(pixels) => {
                png::encode_indexed(&pixels, &self.assets.palette(&movie.path, PaletteRef::default()), None)
            }
            Pixels::Indexed(pixels) => {
                png::encode_indexed(&pixels, &self.assets.palette(&movie.path, palette), None)
            }
            Pixels::Direct(pixels) => png::encode(&picture(&pixels.map(Rgb::opaque), false)),
            Pixels::Alpha(pixels) => png::encode(&picture(&pixels, uses_alpha)),
        }
    }

    /// The author's text where the movie keeps it, or else decompiled.
    fn script(&mut self, movie: &Movie, slot: MemberRef, member: &Member) -> Option<String> {
        if !member.script_source.is_empty() {
            return Some(text(movie, &member.script_source));
        }
        let decompiled = decompile::script(movie.scripts.get(&slot)?);
        let placed = |error: Error| error.within(slot.to_string()).in_file(&movie.path);
        self.findings.errors.extend(decompiled.failures.into_iter().map(placed));
        Some(text(movie, &decompiled.text))
    }
}

fn text(movie: &Movie, bytes: &[u8]) -> String {
    movie.config.platform.decode(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

fn picture(pixels: &Surface<[u8; 4]>, uses_alpha: bool) -> Picture {
    let mut picture = Picture::new(pixels.width(), pixels.height());
    picture
        .pixels_mut()
        .iter_mut()
        .zip(pixels.pixels())
        .for_each(|(pixel, &[r, g, b, opacity])| *pixel = [r, g, b, if uses_alpha { opacity } else { 255 }]);
    picture
}
