//! The game's files, with mods laid over them, read when they are asked for.

mod atlas;
pub mod kind;
mod repairs;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

pub use atlas::{Atlas, Site};
pub(crate) use atlas::{Way, folded, full_name};
use greenroom_audio::Clip;
use greenroom_core::{Context, Error, Result, stable_hash};
use greenroom_files::{File, Game, Span, Tree};
use greenroom_gfx::Palette;
use kind::Kind;
pub(crate) use repairs::Repaired;

use crate::format::arch3d::Mesh;
use crate::format::bsa::{Archive, Key};
use crate::format::rdb::Block;
use crate::format::text::Texts;
use crate::format::{MeshId, json, packed, palette, sound, text, texture};

/// The program, which a user may well name to play the game.
const PROGRAMS: [&str; 2] = ["FALL.EXE", "DAGGER.EXE"];

#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: Kind,
    pub file: File,
    /// 0 for the game's own, then each mod in turn.
    pub layer: usize,
}

/// Actions name a sound by its record's number; the game's own sounds go by their place in the archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum SoundId {
    Number(u8),
    Index(u16),
}

impl SoundId {
    pub const BLOW: Self = Self::Index(7);
    pub const DOOR_SHUTS: Self = Self::Index(24);
    pub const DOOR_OPENS: Self = Self::Index(25);
    pub const FOOTSTEP: Self = Self::Index(309);
    pub const SPLASH: Self = Self::Index(342);
    /// Drips, winds, far doors and the like.
    pub const BACKGROUND: std::ops::RangeInclusive<u16> = 63..=76;
    pub const BUBBLES: Self = Self::Index(114);
    pub const LAPPING: Self = Self::Index(439);
    pub const FIRE: Self = Self::Index(420);
}

#[derive(Debug, Default)]
pub struct Library {
    /// By name in upper case, without folders. A JSON block stands under the block's name.
    entries: BTreeMap<String, Entry>,
    /// The one file that the user named, unless it stands for the whole game.
    named: Option<String>,
    archives: [OnceLock<Result<Option<Archive>>>; 4],
    texts: OnceLock<Result<Texts>>,
}

impl Library {
    /// `None` if the game has nothing of Daggerfall's.
    pub fn open(game: &Game) -> Option<Self> {
        let named =
            game.named().filter(|file| !PROGRAMS.contains(&file.name().to_ascii_uppercase().as_str()));
        let named = match named {
            Some(file) => Some(Entry { kind: Kind::of_named(file)?, file: file.clone(), layer: 0 }),
            None => None,
        };
        let mut library = Self::default();
        library.lay(&game.tree, 0);
        if let Some(entry) = named {
            library.named = Some(library.insert(entry));
        } else if !library.entries.iter().any(|(name, entry)| entry.kind.is_telling(name)) {
            return None;
        }
        (1..).zip(&game.mods).for_each(|(layer, tree)| library.lay(tree, layer));
        Some(library)
    }

    /// Of two files with one name, the one nearer the root counts.
    fn lay(&mut self, tree: &Tree, layer: usize) {
        let kind = |path: &str| Kind::of_name(&path.rsplit('/').next()?.to_ascii_uppercase());
        let mut known: Vec<_> = tree.paths().filter_map(|path| Some((path, kind(path)?))).collect();
        known.sort_by_key(|(path, _)| std::cmp::Reverse(path.matches('/').count()));
        for (path, kind) in known {
            if let Some(file) = tree.get(path) {
                self.insert(Entry { kind, file: file.clone(), layer });
            }
        }
    }

    fn insert(&mut self, entry: Entry) -> String {
        let name = match &entry.kind {
            Kind::Block(name) => name.clone(),
            Kind::Mesh(id) => format!("{id}.3D"),
            _ => entry.file.name().to_ascii_uppercase(),
        };
        self.entries.insert(name.clone(), entry);
        name
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.entries.iter().map(|(name, entry)| (name.as_str(), entry))
    }

    pub fn named(&self) -> Option<(&str, &Entry)> {
        let name = self.named.as_deref()?;
        Some((name, self.entries.get(name)?))
    }

    pub fn file(&self, name: &str) -> Option<&File> {
        self.entries.get(name).map(|entry| &entry.file)
    }

    /// Decodes a loose file, and names it in any error.
    pub fn decode<T>(&self, name: &str, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let file = self.file(name).ok_or_else(|| absent(name))?;
        decode(&file.read()?).in_file(&file.path)
    }

    /// One of the game's four archives: loose, else out of PACKED.DAT.
    pub fn archive(&self, name: &str) -> Result<Option<&Archive>> {
        let slot =
            [kind::BLOCKS, kind::MAPS, kind::MESHES, kind::SOUNDS].iter().position(|known| *known == name);
        let Some(slot) = slot else { return Ok(None) };
        let open = || match (self.file(name), self.file(kind::PACKED)) {
            (Some(file), _) => Archive::open(&file.data).map(Some).in_file(&file.path),
            (None, Some(file)) => open_packed(&file.data, name).in_file(&file.path),
            (None, None) => Ok(None),
        };
        self.archives[slot].get_or_init(open).as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    fn record<T>(
        &self,
        archive: &str,
        key: Key,
        what: &str,
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let record = self.archive(archive)?.and_then(|archive| archive.get(&key));
        let record = record.ok_or_else(|| Error::missing(format!("{what} {key} is missing")))?;
        record.read_all().and_then(|bytes| decode(&bytes)).within(|| format!("{what} {key}")).in_file(archive)
    }

    pub(crate) fn block_names(&self) -> BTreeSet<String> {
        let loose = self.entries().filter(|(_, entry)| matches!(entry.kind, Kind::Block(_)));
        let stored = self.archive(kind::BLOCKS).into_iter().flatten().flat_map(|archive| &archive.records);
        let stored = stored.map(|record| record.key.to_string().to_ascii_uppercase());
        loose.map(|(name, _)| name.into()).chain(stored.filter(|name| name.ends_with(".RDB"))).collect()
    }

    /// A loose block hides the archive's.
    pub fn block(&self, name: &str) -> Result<Block> {
        match self.file(name) {
            Some(file) if file.path.to_ascii_uppercase().ends_with(".RDB") => self.decode(name, Block::read),
            Some(_) => self.decode(name, json::read_block),
            None => self.record(kind::BLOCKS, Key::Name(name.into()), "block", Block::read),
        }
    }

    /// As it is played. A loose block is taken as it is.
    pub(crate) fn repaired_block(&self, name: &str) -> Result<Repaired> {
        let archive = self.archive(kind::BLOCKS).ok().flatten().filter(|_| self.file(name).is_none());
        let record = archive.and_then(|archive| archive.position(&Key::Name(name.into())));
        Ok(repairs::repaired(self.block(name)?, name, record))
    }

    pub fn mesh(&self, id: MeshId) -> Result<Mesh> {
        match format!("{id}.3D") {
            name if self.file(&name).is_some() => self.decode(&name, Mesh::read),
            _ => self.record(kind::MESHES, Key::Number(id.0), "mesh", Mesh::read),
        }
    }

    pub fn palette(&self) -> Result<Palette> {
        self.decode(kind::PALETTE, palette::read)
    }

    pub fn picture(&self, id: crate::format::PictureId) -> Result<texture::Record> {
        let name = texture::file_name(id.archive);
        let read = || self.decode(&name, |bytes| texture::read_record(bytes, id.record.into()));
        let record = texture::solid(id.archive, id.record).map_or_else(read, Ok)?;
        if record.frames.first().is_none_or(|frame| frame.pixels().is_empty()) {
            return Err(Error::missing(format!("record {} has no pixels", id.record)).in_file(name));
        }
        Ok(record)
    }

    pub fn sound(&self, id: SoundId) -> Result<Clip> {
        let archive = self.archive(kind::SOUNDS)?.ok_or_else(|| absent(kind::SOUNDS))?;
        let (record, number) = match id {
            SoundId::Number(number) => (archive.get(&Key::Number(number.into())), number.into()),
            SoundId::Index(index) => {
                (archive.records.get(usize::from(index)).map(|record| &record.data), index)
            }
        };
        let bytes = record
            .ok_or_else(|| Error::missing(format!("sound {number} is missing")))
            .and_then(Span::read_all);
        Ok(sound::read(&bytes.in_file(kind::SOUNDS)?))
    }

    pub fn texts(&self) -> Result<&Texts> {
        self.texts.get_or_init(|| self.decode(kind::TEXTS, text::read)).as_ref().map_err(Error::clone)
    }

    /// A text's variants.
    pub fn text(&self, id: u16) -> Result<&[String]> {
        let missing = || Error::missing(format!("text {id} is missing")).in_file(kind::TEXTS);
        self.texts()?.get(&id).map(Vec::as_slice).ok_or_else(missing)
    }

    /// The name of the rules file that is called after `site`.
    pub(crate) fn rules_of(&self, site: &Site) -> Option<&str> {
        let wanted = folded(site.name().trim_end_matches(".RDB"));
        self.entries
            .keys()
            .map(String::as_str)
            .find(|name| name.strip_suffix(".RULES").is_some_and(|stem| folded(stem) == wanted))
    }

    /// Of the names and sizes of the blocks; `None` if there is neither a block nor a location.
    pub(crate) fn fingerprint(&self) -> Result<Option<u64>> {
        if let Some(archive) = self.archive(kind::BLOCKS)? {
            return Ok(Some(archive.hash));
        }
        let loose = self.entries().filter(|(_, entry)| matches!(entry.kind, Kind::Block(_) | Kind::Location));
        let names: String = loose.map(|(name, _)| name).collect();
        Ok((!names.is_empty()).then(|| stable_hash(names.as_bytes())))
    }
}

fn absent(name: &str) -> Error {
    Error::missing(format!("{name} is missing"))
}

fn open_packed(file: &Span, name: &str) -> Result<Option<Archive>> {
    let member = packed::members(file)?.into_iter().find(|member| member.name.eq_ignore_ascii_case(name));
    member.map(|member| Archive::open(&member.read()?.into()).within(|| name)).transpose()
}
