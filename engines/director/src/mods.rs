//! Members as `extract` writes them, laid back over their movies once a person has edited them.

use std::collections::BTreeMap;

use greenroom_audio::Clip;
use greenroom_core::{Context, Error, Picture, Reader, Result, Rgb, typed_text};
use greenroom_files::{File, Tree};
use greenroom_gfx::{Palette, Rect, Surface, png};

use crate::format::{MemberKind, MemberRef, Movie, Pixels, decode_sound_file};
use crate::lingo::{compile, decompile};
use crate::mentions::last_part;

/// A file named `MOVIE/castN/0012-name.ext`, with or without its folders.
#[derive(Debug)]
struct Edited {
    movie: Option<String>,
    library: Option<u16>,
    /// The file's name without its extension.
    stem: String,
    extension: String,
    file: File,
}

#[derive(Debug, Default)]
pub(crate) struct Mods {
    /// By the member's number, the topmost last.
    files: BTreeMap<u16, Vec<Edited>>,
    first_movie: String,
}

pub(crate) fn text(movie: &Movie, bytes: &[u8]) -> String {
    movie.config.platform.decode(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// The member's number and name, as a file's name begins.
pub(crate) fn file_stem(movie: &Movie, slot: MemberRef) -> String {
    let name = movie.members.get(&slot).map(|member| text(movie, &member.name)).unwrap_or_default();
    let name = name.replace(|letter: char| !letter.is_alphanumeric(), " ");
    let name: String =
        name.split_whitespace().flat_map(|word| ["-", word]).flat_map(str::chars).take(48).collect();
    format!("{:04}{name}", slot.number)
}

/// The author's text where the movie keeps it, or else decompiled, with the handlers that could not be.
pub(crate) fn script_text(movie: &Movie, slot: MemberRef) -> Option<(String, Vec<Error>)> {
    let source = &movie.members.get(&slot)?.script_source;
    if !source.is_empty() {
        return Some((text(movie, source), Vec::new()));
    }
    let decompiled = decompile::script(movie.scripts.get(&slot)?);
    Some((text(movie, &decompiled.text), decompiled.failures))
}

impl Edited {
    fn at(path: &str, tree: &Tree) -> Option<(u16, Self)> {
        let mut parts = path.rsplit('/').peekable();
        let (stem, extension) = parts.next()?.rsplit_once('.')?;
        let number = stem.split('-').next().filter(|digits| digits.len() >= 4)?.parse().ok()?;
        let library = parts.peek().and_then(|folder| folder.strip_prefix("cast")?.parse().ok());
        let movie = parts.nth(library.is_some().into()).map(String::from);
        let (stem, extension, file) = (stem.into(), extension.to_lowercase(), tree.get(path)?.clone());
        Some((number, Self { movie, library, stem, extension, file }))
    }
}

impl Mods {
    pub(crate) fn new(mods: &[Tree], first_movie: &str) -> Self {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for (number, edited) in
            mods.iter().flat_map(|tree| tree.paths().filter_map(|path| Edited::at(path, tree)))
        {
            files.entry(number).or_default().push(edited);
        }
        Self { files, first_movie: last_part(first_movie).into() }
    }

    /// A file that has lost its folders is known by the member's name in its own.
    fn find(&self, movie: &Movie, slot: MemberRef, extension: &str) -> Option<&File> {
        let is_named = |name: &str| name.eq_ignore_ascii_case(last_part(&movie.path));
        let fits = |it: &&Edited| match &it.movie {
            Some(name) => is_named(name) && it.library.unwrap_or(1) == slot.library,
            None if it.stem.contains('-') => {
                it.library.is_none_or(|library| library == slot.library) && it.stem == file_stem(movie, slot)
            }
            None => is_named(&self.first_movie) && it.library.unwrap_or(1) == slot.library,
        };
        let files = self.files.get(&slot.number)?.iter().filter(|it| it.extension == extension);
        files.rev().find(fits).map(|it| &it.file)
    }

    /// Gives a movie its edited scripts, and its edited pictures' sizes. What fails is left as it was.
    pub(crate) fn apply(&self, movie: &mut Movie) {
        let slots = movie.members.keys().filter(|slot| self.files.contains_key(&slot.number));
        for slot in Vec::from_iter(slots.copied()) {
            let script = self.find(movie, slot, "ls").map(|it| recompile(movie, slot, it).in_file(&it.path));
            let picture = self.find(movie, slot, "png").map(|it| resize(movie, slot, it).in_file(&it.path));
            movie.damage.extend(script.into_iter().chain(picture).filter_map(Result::err));
        }
    }

    pub(crate) fn picture(&self, movie: &Movie, slot: MemberRef) -> Result<Option<Picture>> {
        let file = self.find(movie, slot, "png");
        file.map(|file| file.read().and_then(|bytes| png::decode(&bytes)).in_file(&file.path)).transpose()
    }

    /// The edited one, or else the movie's own.
    pub(crate) fn sound(&self, movie: &Movie, slot: MemberRef) -> Result<Clip> {
        let Some(file) = self.find(movie, slot, "wav") else { return movie.sound(slot) };
        let edited = file.read().and_then(|bytes| decode_sound_file(&bytes)).in_file(&file.path)?;
        // Only the stored one has its loop.
        let is_same = |stored: &Clip| (stored.rate, &stored.samples) == (edited.rate, &edited.samples);
        Ok(movie.sound(slot).ok().filter(is_same).unwrap_or(edited))
    }
}

fn recompile(movie: &mut Movie, slot: MemberRef, file: &File) -> Result<()> {
    let edited = typed_text(&file.read()?)?;
    if script_text(movie, slot).is_some_and(|(stored, _)| stored.trim_end() == edited.trim_end()) {
        return Ok(());
    }
    let stored = movie.scripts.get(&slot).and_then(|scripts| scripts.first());
    let (version, source) = (
        stored.map_or(movie.config.version, |it| it.version),
        movie.config.platform.encode(&edited.replace('\n', "\r")),
    );
    movie.scripts.insert(slot, compile::script(&source, version)?);
    movie.members.entry(slot).and_modify(|member| member.script_source = source);
    Ok(())
}

fn resize(movie: &mut Movie, slot: MemberRef, file: &File) -> Result<()> {
    const SIZE_IN_HEADER: usize = 16;
    let Some(MemberKind::Bitmap(info)) = movie.members.get_mut(&slot).map(|member| &mut member.kind) else {
        return Ok(());
    };
    let head = file.data.head(24)?;
    let mut size = Reader::big(&head).at(SIZE_IN_HEADER)?;
    let [width, height] = [size.u32()?, size.u32()?].map(u16::try_from);
    if let (Ok(width), Ok(height), true) =
        (width, height, head.starts_with(b"\x89PNG") && !info.rect.is_empty())
    {
        info.rect = Rect::sized(info.rect.top_left(), width.into(), height.into());
    }
    Ok(())
}

/// An edited picture in the stored one's form, so that inks and palettes treat it alike.
pub(crate) fn fitted(edited: &Picture, stored: &Pixels, palette: &Palette) -> Pixels {
    let (width, height) = (edited.width(), edited.height());
    let rgba = Surface::from_fn(width, height, |x, y| edited.pixels()[y * width + x]);
    let rgb = rgba.map(|[r, g, b, opacity]| if opacity < 128 { Rgb::WHITE } else { Rgb::new(r, g, b) });
    let shown = stored.rgba(palette);
    let is_same = |(edited, shown): (&[u8; 4], &[u8; 4])| {
        edited == shown || edited[..3] == shown[..3] && edited[3] == 255
    };
    let is_unedited =
        shown.bounds() == rgba.bounds() && rgba.pixels().iter().zip(shown.pixels()).all(is_same);
    match stored {
        _ if is_unedited => stored.clone(),
        Pixels::Alpha(_) => Pixels::Alpha(rgba),
        Pixels::Direct(_) => Pixels::Direct(rgb),
        Pixels::OneBit(_) if rgb.pixels().iter().all(|it| [Rgb::WHITE, Rgb::BLACK].contains(it)) => {
            Pixels::OneBit(rgb.map(|colour| if colour == Rgb::WHITE { 0 } else { 255 }))
        }
        Pixels::OneBit(_) | Pixels::Indexed(_) => {
            let index_of: BTreeMap<_, _> =
                (0..=255).rev().map(|index| (palette[index].opaque(), index)).collect();
            let indices: Option<_> =
                rgb.pixels().iter().map(|it| index_of.get(&it.opaque()).copied()).collect();
            let indexed = indices.and_then(|indices| Surface::from_pixels(width, height, indices).ok());
            indexed.map_or(Pixels::Direct(rgb), Pixels::Indexed)
        }
    }
}
