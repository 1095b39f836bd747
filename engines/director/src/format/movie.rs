//! A whole movie. Its media stay in the file until they are asked for.

use std::collections::BTreeMap;

use greenroom_audio::Clip;
use greenroom_core::{Context, Error, Reader, Result};
use greenroom_files::File;
use greenroom_gfx::Palette;

use super::lingo::{Script, ScriptContext};
use super::{
    ChunkId, Config, Container, FontMap, Label, Member, MemberKind, MemberRef, Pixels, Score, StyledText,
    Version, palette, sound,
};

#[derive(Clone, Debug)]
pub struct Movie {
    /// In the game's tree.
    pub path: String,
    pub config: Config,
    pub members: BTreeMap<MemberRef, Member>,
    pub score: Score,
    pub labels: Vec<Label>,
    /// By [`Member::script_number`]: the member's script, then the factories that it defines.
    pub scripts: BTreeMap<u32, Vec<Script>>,
    pub fonts: FontMap,
    /// Members, scripts and tables that could not be read and are left out.
    pub damage: Vec<Error>,
    pub container: Container,
}

impl Movie {
    pub fn open(file: &File) -> Result<Self> {
        Self::read(file).in_file(&file.path)
    }

    fn read(file: &File) -> Result<Self> {
        if file.data.size() == 0 && file.resource_fork.is_some() {
            return Err(Error::unsupported("a movie of Director 2 or 3; only version 4 is read"));
        }
        let container = Container::open(&file.data)?;
        container.check_whole()?;
        let config = container.first(b"DRCF").or_else(|| container.first(b"VWCF"));
        let config = Config::read(
            container.read(config.ok_or_else(|| Error::damaged("there is no config chunk"))?)?.reader(),
        )?;
        let score = container.first(b"VWSC").map(|id| container.parse(id, Score::read)).transpose()?;
        let mut movie = Self {
            path: file.path.clone(),
            config,
            members: BTreeMap::new(),
            score: score.unwrap_or_default(),
            labels: Vec::new(),
            scripts: BTreeMap::new(),
            fonts: FontMap::default(),
            damage: Vec::new(),
            container,
        };
        let platform = movie.config.platform;
        movie.labels = movie.optional(b"VWLB", Label::read_all);
        movie.fonts = movie.optional(b"VWFM", |reader| FontMap::read_old(reader, platform));
        let fonts = movie.optional(b"Fmap", |reader| FontMap::read(reader, platform));
        movie.fonts.0.extend(fonts.0);
        movie.read_members()?;
        movie.read_scripts(movie.config.version)?;
        Ok(movie)
    }

    fn keep<T>(&mut self, part: Result<T>) -> Option<T> {
        part.map_err(|error| self.damage.push(error.in_file(&self.path))).ok()
    }

    /// A table that the movie can play without.
    fn optional<T: Default>(&mut self, tag: &[u8; 4], read: impl FnOnce(Reader<'_>) -> Result<T>) -> T {
        let table = self.container.first(tag).map(|id| self.container.parse(id, read));
        table.and_then(|table| self.keep(table)).unwrap_or_default()
    }

    fn read_members(&mut self) -> Result<()> {
        let Some(list) = self.container.first(b"CAS*") else { return Ok(()) };
        let ids = self.container.parse(list, |mut ids| ids.records(ids.remaining() / 4, 4, Reader::u32))?;
        for (number, id) in (self.config.first_member..=u16::MAX).zip(ids).filter(|&(_, id)| id != 0) {
            let (slot, id) = (MemberRef::new(number), ChunkId(id));
            if let Some(member) =
                self.keep(self.container.parse(id, Member::read).within(|| slot.to_string()))
            {
                self.members.insert(slot, Member { chunk: Some(id), ..member });
            }
        }
        Ok(())
    }

    fn read_scripts(&mut self, version: Version) -> Result<()> {
        let container = &self.container;
        let Some(context) = container.first(b"Lctx").or_else(|| container.first(b"LctX")) else {
            return Ok(());
        };
        let parts = container.entries().filter(|(_, entry)| matches!(&entry.tag.0, b"Lscr" | b"Lnam"));
        let parts =
            parts.map(|(id, _)| Ok((id.0, container.read(id)?))).collect::<Result<BTreeMap<_, _>>>()?;
        let part = |id| {
            parts
                .get(&id)
                .map(|chunk| chunk.reader())
                .ok_or_else(|| Error::damaged(format!("there is no chunk {id}")))
        };
        let mut stored =
            container.parse(context, |reader| ScriptContext::read(reader, version, part))?.into_scripts();
        let used: Vec<_> = self.members.values().filter_map(|member| member.script_number).collect();
        for number in used {
            if let Some(scripts) = stored.remove(&number).and_then(|scripts| self.keep(scripts)) {
                self.scripts.insert(number, scripts);
            }
        }
        Ok(())
    }

    /// A member's chunk of this kind, unless it has none or an empty one.
    pub fn media_chunk(&self, slot: MemberRef, tag: &[u8; 4]) -> Option<ChunkId> {
        let id = self.container.child(self.members.get(&slot)?.chunk?, tag)?;
        self.container.entry(id).filter(|entry| entry.length > 0).map(|_| id)
    }

    fn media<T>(
        &self,
        slot: MemberRef,
        tag: &[u8; 4],
        read: impl FnOnce(Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        let absent = || match self.members.get(&slot).and_then(|member| member.link.as_ref()) {
            Some(link) => Error::missing(format!("linked to {}", self.config.platform.decode(&link.file))),
            None => Error::missing(format!("it has no {} chunk", tag.escape_ascii())),
        };
        let media =
            self.media_chunk(slot, tag).ok_or_else(absent).and_then(|id| self.container.parse(id, read));
        media.within(|| slot.to_string()).in_file(&self.path)
    }

    /// Of a bitmap or a picture.
    pub fn pixels(&self, slot: MemberRef) -> Result<Pixels> {
        match self.members.get(&slot).map(|member| &member.kind) {
            Some(MemberKind::Bitmap(info)) if info.rect.is_empty() => Ok(Pixels::Indexed(Default::default())),
            Some(MemberKind::Bitmap(info)) => self.media(slot, b"BITD", |reader| Pixels::read(reader, info)),
            _ => self.media(slot, b"PICT", super::pict::read),
        }
    }

    pub fn palette(&self, slot: MemberRef) -> Result<Palette> {
        self.media(slot, b"CLUT", palette::read)
    }

    pub fn sound(&self, slot: MemberRef) -> Result<Clip> {
        self.media(slot, b"snd ", sound::read)
    }

    /// Of a field or a button.
    pub fn text(&self, slot: MemberRef) -> Result<StyledText> {
        self.media(slot, b"STXT", |reader| StyledText::read(reader, &self.fonts))
    }

    pub fn film_loop(&self, slot: MemberRef) -> Result<Score> {
        self.media(slot, b"SCVW", Score::read)
    }
}
