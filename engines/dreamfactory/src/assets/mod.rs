//! The game's files by name, and a bounded cache of what is decoded from them.

pub mod panorama;

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_audio::Clip;
use greenroom_core::{Cache, Context, Error, Need, Result, limits};
use greenroom_files::{File, Game, Tree};
use greenroom_gfx::Palette;
use greenroom_gfx::text::Fonts;
use serde::{Deserialize, Serialize};

use crate::assets::panorama::{Layer, Panorama};
use crate::format::{
    Bank, Breed, Container, Film, Name, Puppet, Room, Slot, Sphere, Sprite, Stage, Step, Troupe, Version,
    read_sound, read_tokens,
};
use crate::script::{Program, tokenise};

/// A file as scripts name it: without its folder. The disc tells copies apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId {
    pub name: Name,
    disc: Name,
}

impl FileId {
    pub fn named(name: &str) -> Self {
        Self { name: name.rsplit([':', '/', '\\']).next().unwrap_or(name).into(), disc: Name::default() }
    }

    pub fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.name.is(name) || self.stem().eq_ignore_ascii_case(name)
    }
}

/// Where a script's text is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    File(FileId, Slot),
    StandIn,
    StandInLibrary,
    Console(Arc<str>),
}

type Key = (FileId, Slot, usize, TypeId);
type Decoded = Result<Arc<dyn Any + Send + Sync>>;

pub struct Assets {
    /// The mods, topmost first, and then the game; each with its paths by file name.
    layers: Vec<(Tree, BTreeMap<Name, Vec<String>>)>,
    cache: Cache<Key, Decoded>,
    /// The console's last line, which is asked for again after each command in it.
    console: Option<(Arc<str>, Arc<Program>)>,
    pub fonts: Fonts,
    /// Odd records that were left out, until they are reported.
    pub faults: Vec<Error>,
}

/// Whether a folder above the file, or the volume that holds it, has the disc's name.
pub fn is_on_disc(file: &File, disc: &str) -> bool {
    let volume = || file.on_disc.as_ref()?.disc.volume_name().ok();
    file.folder().split('/').any(|folder| folder.eq_ignore_ascii_case(disc))
        || volume().is_some_and(|volume| volume.eq_ignore_ascii_case(disc))
}

impl Assets {
    pub fn new(game: &Game) -> Self {
        let layers = game.mods.iter().rev().chain([&game.tree]).map(|tree| {
            let mut paths = BTreeMap::<_, Vec<_>>::new();
            tree.paths()
                .for_each(|path| paths.entry(FileId::named(path).name).or_default().push(path.to_owned()));
            for copies in paths.values_mut() {
                copies.sort_by_key(|path| Some(path) != game.named_file.as_ref());
            }
            (tree.clone(), paths)
        });
        Self {
            layers: layers.collect(),
            cache: Cache::new(limits::CACHE_BYTES),
            console: None,
            fonts: Fonts::default(),
            faults: Vec::new(),
        }
    }

    pub fn names(&self) -> Vec<&Name> {
        self.layers.iter().flat_map(|(_, paths)| paths.keys()).collect()
    }

    fn copies(&self, name: &Name) -> Vec<&File> {
        let found = self.layers.iter().find_map(|(tree, paths)| Some((tree, paths.get(name)?)));
        found.map_or(Vec::new(), |(tree, paths)| paths.iter().filter_map(|path| tree.get(path)).collect())
    }

    /// Finds a file that a script asks for while `disc` is in the drive.
    pub fn find(&self, name: &str, disc: &Name) -> Result<FileId> {
        let id = FileId::named(name);
        let need = || Need::File(id.name.to_string());
        match self.copies(&id.name).len() {
            0 if disc.is_empty() || self.has_disc(disc) => {
                Err(Error::missing(format!("the game has no file {name}")).for_want_of(need()))
            }
            0 => Err(Error::missing(format!("the game has no file {name}; its disc {disc} is missing"))
                .for_want_of(need())),
            1 => Ok(id),
            _ => Ok(FileId { disc: disc.clone(), ..id }),
        }
    }

    /// Of a file that is no container, such as a text file.
    pub fn bytes(&self, id: &FileId) -> Result<Vec<u8>> {
        self.file(id)?.read()
    }

    fn file(&self, id: &FileId) -> Result<&File> {
        let copies = self.copies(&id.name);
        let on_disc = copies.iter().find(|file| !id.disc.is_empty() && is_on_disc(file, &id.disc));
        on_disc.or(copies.first()).copied().ok_or_else(|| Error::missing("no such file in the game"))
    }

    /// The files and the folders on a disc whose paths begin as `start` does, such as `RJDisk1:movies:`.
    pub fn listing(&self, start: &str) -> [Vec<Name>; 2] {
        let start = start.to_ascii_lowercase();
        let parts: Vec<_> = start.split([':', '/', '\\']).collect();
        let mut found = [BTreeSet::new(), BTreeSet::new()];
        let [disc, folders @ .., first_letters] = &parts[..] else { return Default::default() };
        let files =
            self.layers.iter().flat_map(|(tree, _)| tree.files()).filter(|file| is_on_disc(file, disc));
        for file in files {
            let path: Vec<_> = file.path.split('/').collect();
            let root = path.iter().position(|part| part.eq_ignore_ascii_case(disc)).map_or(0, |at| at + 1);
            if let Some((above, [name, below @ ..])) = path[root..].split_at_checked(folders.len())
                && above.iter().zip(folders).all(|(own, wanted)| own.eq_ignore_ascii_case(wanted))
                && name.to_ascii_lowercase().starts_with(first_letters)
                && !name.starts_with('.')
            {
                found[usize::from(!below.is_empty())].insert(Name::from(*name));
            }
        }
        found.map(Vec::from_iter)
    }

    pub fn file_count(&self) -> usize {
        self.layers.iter().map(|(_, paths)| paths.len()).sum()
    }

    fn has_disc(&self, disc: &str) -> bool {
        self.layers.iter().any(|(tree, _)| tree.files().any(|file| is_on_disc(file, disc)))
    }

    fn cached<T: Any + Send + Sync>(
        &mut self,
        (file, slot, variant): (&FileId, Slot, usize),
        load: impl FnOnce(&mut Self) -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        let key = (file.clone(), slot, variant, TypeId::of::<T>());
        let decoded = self.cache.get(&key).unwrap_or_else(|| match load(self).in_file(&file.name) {
            Ok((value, size)) => self.cache.insert(key, Ok(Arc::new(value)), size),
            Err(error) => self.cache.insert(key, Err(error), 0),
        });
        (*decoded).clone()?.downcast().map_err(|_| Error::invalid("an asset of another type"))
    }

    pub fn container(&mut self, id: &FileId) -> Result<Arc<Container>> {
        self.cached((id, Slot::HEADER, 0), |assets| {
            let container = Container::open(assets.file(id)?)?;
            let size = 8 * container.slot_count();
            Ok((container, size))
        })
    }

    fn decoded<T: Any + Send + Sync>(
        &mut self,
        key: (&FileId, Slot, usize),
        read: impl FnOnce(&Container) -> Result<T>,
        size: impl FnOnce(&T) -> usize,
    ) -> Result<Arc<T>> {
        self.cached(key, |assets| {
            let container = assets.container(key.0)?;
            let value = read(&container)?;
            assets
                .faults
                .extend(container.take_faults().into_iter().map(|fault| fault.in_file(&*key.0.name)));
            let size = size(&value);
            Ok((value, size))
        })
    }

    pub fn room(&mut self, file: &FileId) -> Result<Arc<Room>> {
        self.decoded((file, Slot::HEADER, 0), Room::read, Room::byte_size)
    }

    pub fn stage(&mut self, file: &FileId) -> Result<Arc<Stage>> {
        self.decoded((file, Slot::HEADER, 0), Stage::read, |stage| 4096 + 512 * stage.flats.len())
    }

    pub fn troupe(&mut self, file: &FileId, breed: Breed) -> Result<Arc<Troupe>> {
        let size = |troupe: &Troupe| 4096 * troupe.members.len();
        self.decoded((file, Slot::HEADER, breed as usize), |container| Troupe::read(container, breed), size)
    }

    pub fn film(&mut self, file: &FileId) -> Result<Arc<Film>> {
        self.decoded((file, Slot::HEADER, 0), Film::read, |film| {
            film.0.iter().map(|segment| 256 * segment.frames.len()).sum()
        })
    }

    pub fn puppet(&mut self, file: &FileId) -> Result<Arc<Puppet>> {
        let size = |puppet: &Puppet| puppet.lines.iter().map(|line| size_of_val(line.poses.as_slice())).sum();
        self.decoded((file, Slot::HEADER, 0), Puppet::read, size)
    }

    pub fn bank(&mut self, file: &FileId) -> Result<Arc<Bank>> {
        self.decoded((file, Slot::HEADER, 0), Bank::read, |bank| 4096 + 128 * bank.sounds.len())
    }

    pub fn sound(&mut self, file: &FileId, slot: Slot) -> Result<Arc<Clip>> {
        self.decoded((file, slot, 0), |container| read_sound(container, slot), Clip::byte_size)
    }

    pub fn sprite(&mut self, file: &FileId, slot: Slot) -> Result<Arc<Sprite>> {
        self.decoded(
            (file, slot, 0),
            |container| Sprite::read(container, slot),
            |sprite| 1024 + sprite.pixels.byte_size(),
        )
    }

    pub fn panorama(&mut self, file: &FileId, slot: Slot, layer: Layer) -> Result<Arc<Panorama>> {
        let read = |container: &Container| Panorama::read(container, &Sphere::read(container, slot)?, layer);
        self.decoded((file, slot, layer as usize), read, |_| Panorama::BYTES)
    }

    /// The last of `pictures`, each a delta from the one before. `reel` tells a file's films apart.
    pub fn frame(
        &mut self,
        file: &FileId,
        reel: usize,
        pictures: &[Slot],
        palette: Option<&Palette>,
    ) -> Result<Arc<Step>> {
        let variant = |index: usize| (reel << 16) ^ index;
        let known = (0..pictures.len()).rev().find(|&index| {
            self.cache.get(&(file.clone(), pictures[index], variant(index), TypeId::of::<Step>())).is_some()
        });
        let mut frame: Option<Arc<Step>> = None;
        for (index, &slot) in pictures.iter().enumerate().skip(known.unwrap_or(0)) {
            let read = |container: &Container| Step::read(container, slot, frame.as_deref(), palette);
            frame = Some(self.decoded((file, slot, variant(index)), read, Step::byte_size)?);
        }
        frame.ok_or_else(|| Error::missing("a film with no pictures").in_file(&*file.name))
    }

    pub fn program(&mut self, origin: &Origin) -> Result<Arc<Program>> {
        let parse = |source: &str| {
            tokenise(source, Version::Five).map(|tokens| Program::parse(&tokens, Version::Five))
        };
        let mut built_in = |index, source| {
            self.cached((&FileId::default(), Slot::HEADER, index), |_| Ok((parse(source)?, 0)))
        };
        match origin {
            Origin::StandIn => built_in(0, include_str!("stand_in.dfs")),
            Origin::StandInLibrary => built_in(1, include_str!("stand_in_library.dfs")),
            Origin::Console(source) => match &self.console {
                Some((last, program)) if Arc::ptr_eq(last, source) => Ok(program.clone()),
                _ => Ok(self.console.insert((source.clone(), parse(source)?.into())).1.clone()),
            },
            Origin::File(file, slot) => self.cached((file, *slot, 0), |assets| {
                let container = assets.container(file)?;
                let tokens = if container.has(*slot) { read_tokens(&container, *slot)? } else { Vec::new() };
                Ok((Program::parse(&tokens, container.version), 64 * tokens.len()))
            }),
        }
    }
}
