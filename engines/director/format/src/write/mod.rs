//! Writes Director 4 movies. Each part mirrors the reader of the same name.

mod cast;
mod config;
mod container;
mod media;
mod score;

use std::collections::BTreeMap;

use greenroom_audio::Clip;
use greenroom_core::{ByteOrder, Context, Error, Result, Rgb, Writer};
use greenroom_gfx::{Palette, Point, Rect};

pub(super) use self::container::ContainerWriter;
use super::lingo::write::{self as lingo, Standing};
use super::lingo::{NameTable, Script};
use super::{
    ChunkId, Config, FontMap, Frame, Label, Member, MemberKind, MemberRef, Pixels, ScriptType, StyledText,
};

/// A whole movie in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub config: Config,
    pub members: BTreeMap<MemberRef, DraftMember>,
    pub frames: Vec<Frame>,
    pub labels: Vec<Label>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DraftMember {
    /// Its script number is given when it is written.
    pub record: Member,
    pub media: Option<Media>,
    /// Its script, then the factories that it defines.
    pub scripts: Vec<Script>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Media {
    Pixels(Pixels),
    Palette(Box<Palette>),
    Text(StyledText),
    Sound(Clip),
    FilmLoop(Vec<Frame>),
}

impl Draft {
    /// `RIFX` if `order` is big, else `XFIR`.
    pub fn write(&self, order: ByteOrder) -> Result<Vec<u8>> {
        let numbers = || self.members.keys().map(|slot| slot.number);
        let (first, last) = (numbers().min().unwrap_or(1), numbers().max().unwrap_or(0));
        let mut parts = Parts { file: ContainerWriter::new(order), ..Parts::default() };
        parts.file.add(Some(ChunkId::MOVIE), b"VWCF", config::write(&self.config, first, last));
        let mut list = Writer::big();
        for slot in (first..=last).map(MemberRef::new) {
            let id =
                self.members.get(&slot).map(|member| parts.member(slot, member, &self.config)).transpose();
            list.u32(id.within(|| slot.to_string())?.map_or(0, |id| id.0));
        }
        let Parts { mut file, names, scripts, fonts } = parts;
        let names = file.add(None, b"Lnam", names.write());
        let mut own = |tag, bytes| file.add(Some(ChunkId::MOVIE), tag, bytes);
        own(b"CAS*", list.finish());
        own(b"Lctx", lingo::context(names.0, &scripts));
        own(b"Fmap", media::font_map(&fonts, self.config.platform));
        own(b"VWSC", score::frames(&self.frames));
        if !self.labels.is_empty() {
            own(b"VWLB", score::labels(&self.labels)?);
        }
        file.finish()
    }
}

#[derive(Default)]
struct Parts {
    file: ContainerWriter,
    names: NameTable,
    /// Chunk ids.
    scripts: Vec<u32>,
    fonts: FontMap,
}

impl Parts {
    fn member(&mut self, slot: MemberRef, member: &DraftMember, config: &Config) -> Result<ChunkId> {
        let mut record = Member { script_number: self.scripts(slot, member)?, ..member.record.clone() };
        if config.protected {
            record.script_source.clear();
        }
        let media = match (&member.media, &mut record.kind) {
            (None, _) => None,
            (Some(Media::Pixels(pixels)), MemberKind::Bitmap(info)) => {
                Some((b"BITD", media::bitmap(pixels, info)?))
            }
            (Some(Media::Pixels(_)), _) => return Err(Error::invalid("only a bitmap can hold pixels")),
            (Some(Media::Palette(palette)), _) => Some((b"CLUT", media::palette(palette))),
            (Some(Media::Text(text)), _) => Some((b"STXT", media::text(text, &mut self.fonts))),
            (Some(Media::Sound(clip)), _) => Some((b"snd ", media::sound(clip)?)),
            (Some(Media::FilmLoop(frames)), _) => Some((b"SCVW", score::frames(frames))),
        };
        let id = self.file.add(None, b"CASt", cast::write(&record));
        if let Some((tag, bytes)) = media {
            self.file.add(Some(id), tag, bytes);
        }
        Ok(id)
    }

    fn scripts(&mut self, slot: MemberRef, member: &DraftMember) -> Result<Option<u32>> {
        let own = self.scripts.len() as u16;
        for (index, script) in (own..=u16::MAX).zip(&member.scripts) {
            let standing = Standing {
                index,
                parent: (index > own).then_some(own),
                member: slot.number,
                is_movie_script: index == own && member.record.kind == MemberKind::Script(ScriptType::Movie),
                has_factory: index == own && member.scripts.len() > 1,
            };
            let bytes = lingo::script(script, standing, &mut self.names)?;
            self.scripts.push(self.file.add(None, b"Lscr", bytes).0);
        }
        Ok((!member.scripts.is_empty()).then_some(u32::from(own) + 1))
    }
}

/// The Mac's basic records.
trait QuickDraw {
    fn point(&mut self, point: Point) -> &mut Self;
    fn rect(&mut self, rect: Rect) -> &mut Self;
    fn colour(&mut self, colour: Rgb) -> &mut Self;
}

impl QuickDraw for Writer {
    fn point(&mut self, point: Point) -> &mut Self {
        self.i16(point.y as i16).i16(point.x as i16)
    }

    fn rect(&mut self, rect: Rect) -> &mut Self {
        self.point(rect.top_left()).point(Point::new(rect.right, rect.bottom))
    }

    fn colour(&mut self, Rgb { r, g, b }: Rgb) -> &mut Self {
        self.bytes(&[r, r, g, g, b, b])
    }
}

/// The bits whose conditions hold.
fn bits<const N: usize>(flags: [(bool, u8); N]) -> u8 {
    flags.into_iter().filter(|&(set, _)| set).fold(0, |all, (_, bit)| all | bit)
}

/// Bitmaps and the config count built-in palettes from 0.
fn stored_palette(palette: super::PaletteRef) -> i16 {
    palette.number() + i16::from(palette.number() < 0)
}
