//! Movies and their members in open formats.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use greenroom_audio::wav;
use greenroom_core::tools::{Findings, Job, Progress, Sink};
use greenroom_core::{Error, Picture, Result, Rgb, locked};
use greenroom_files::Game;
use greenroom_gfx::{Palette, Surface, png};

use super::check::note_member;
use super::contents::{Entry, Movies, path_of};
use super::listing;
use crate::assets::Assets;
use crate::format::{Member, MemberRef, Movie, PaletteRef, Pixels};
use crate::members::{self, Media};
use crate::mods::{file_stem, script_text, text};
use crate::scene::Resources;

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
    let (assets, mut job) = (Mutex::new(Resources::new(Assets::new(&tree, []))), Job::extracting(sink));
    job.each_step(&entries, progress, path_of, |entry, job| {
        let entry = entry.as_ref().map_err(Error::clone);
        match job.findings.note(entry.and_then(|entry| Ok((Movie::open(&entry.file)?, entry)))) {
            Some((movie, entry)) => {
                Extraction { movie: &movie, assets: &assets, palettes: Mutex::default() }.movie(entry, job)
            }
            None => Ok(()),
        }
    })?;
    Ok(job.findings)
}

struct Extraction<'a> {
    movie: &'a Movie,
    assets: &'a Mutex<Resources>,
    /// Those that are members. Finding one may open the shared cast.
    palettes: Mutex<BTreeMap<MemberRef, Arc<Palette>>>,
}

impl Extraction<'_> {
    /// Fails only if the sink does.
    fn movie(&self, entry: &Entry, job: &mut Job) -> Result<()> {
        let (movie, mut folder) = (self.movie, self.movie.path.clone());
        if let Some(projector) = &entry.projector {
            folder = format!("{projector}/{}", entry.file.name());
            job.write(&format!("{folder}/{}", entry.file.name()), &entry.file.read()?)?;
        }
        job.findings.errors.extend(movie.damage.iter().cloned());
        let mut labels = BTreeMap::new();
        for label in &movie.labels {
            labels.entry(label.frame).or_insert(&label.name);
        }
        let label = |frame| labels.get(&frame).map(|name| text(movie, name));
        job.write(&format!("{folder}/movie.json"), format!("{:#}\n", listing::movie(movie)).as_bytes())?;
        job.write(&format!("{folder}/score.txt"), listing::score(&movie.score, label).as_bytes())?;
        job.each(&Vec::from_iter(&movie.members), |&(&slot, member), job| {
            let library = if slot.library == 1 { String::new() } else { format!("cast{}/", slot.library) };
            let path = |extension| format!("{folder}/{library}{}.{extension}", file_stem(movie, slot));
            let media = self.media(slot, member);
            if let Ok(Some((extension, contents))) = &media {
                job.write(&path(*extension), contents)?;
            }
            if let Some(source) = self.script(slot, &mut job.findings) {
                job.write(&path("ls"), source.as_bytes())?;
            }
            note_member(&mut job.findings, movie, slot, media.map(drop));
            Ok(())
        })?;
        Ok(())
    }

    fn media(&self, slot: MemberRef, member: &Member) -> Result<Option<(&'static str, Vec<u8>)>> {
        let movie = self.movie;
        Ok(Some(match members::of(&member.kind).decode(movie, slot, member)? {
            Media::None => return Ok(None),
            Media::Picture { pixels, palette, uses_alpha } => {
                ("png", self.picture(pixels, palette, uses_alpha)?)
            }
            Media::Drawing(look) => {
                let Some(drawn) = look.rendered(true, &mut locked(self.assets)) else { return Ok(None) };
                ("png", png::encode(&picture(&drawn.pixels.rgba(&drawn.palette), true))?)
            }
            Media::Palette(palette) => ("png", png::encode_palette(&palette)?),
            Media::Sound(clip) => ("wav", wav::encode(&clip)),
            Media::Text(styled) => ("txt", text(movie, &styled.bytes).into()),
            Media::Score(score) => ("txt", listing::score(&score, |_| None).into()),
            Media::File(extension, bytes) => (extension, bytes),
        }))
    }

    fn palette(&self, palette: PaletteRef) -> Arc<Palette> {
        match palette {
            PaletteRef::BuiltIn(palette) => Arc::new(palette.colours()),
            PaletteRef::Member(member) => {
                let find = || locked(self.assets).palette(&self.movie.path, palette);
                Arc::clone(locked(&self.palettes).entry(member).or_insert_with(find))
            }
        }
    }

    fn picture(&self, pixels: Pixels, palette: PaletteRef, uses_alpha: bool) -> Result<Vec<u8>> {
        match pixels {
            Pixels::OneBit(pixels) => {
                png::encode_indexed(&pixels, &self.palette(PaletteRef::default()), None)
            }
            Pixels::Indexed(pixels) => png::encode_indexed(&pixels, &self.palette(palette), None),
            Pixels::Direct(pixels) => png::encode(&pixels.to_picture(Rgb::opaque)),
            Pixels::Alpha(pixels) => png::encode(&picture(&pixels, uses_alpha)),
        }
    }

    fn script(&self, slot: MemberRef, findings: &mut Findings) -> Option<String> {
        let movie = self.movie;
        let (text, failures) = script_text(movie, slot)?;
        let placed = |error: Error| error.within(slot.to_string()).in_file(&movie.path);
        findings.errors.extend(failures.into_iter().map(placed));
        Some(text)
    }
}

fn picture(pixels: &Surface<[u8; 4]>, uses_alpha: bool) -> Picture {
    pixels.to_picture(|[r, g, b, opacity]| [r, g, b, if uses_alpha { opacity } else { 255 }])
}
