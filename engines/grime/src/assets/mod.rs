//! Decoded files, loaded when they are asked for.

pub mod install;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

use greenroom_audio::Clip;
use greenroom_core::{Cache, Context, Output, Problem, Result, limits};
use greenroom_gfx::text;

use crate::assets::install::Install;
use crate::format::animation::Animation;
use crate::format::costume::Costume;
use crate::format::font::Font;
use crate::format::lip::LipSync;
use crate::format::mesh::Mesh;
use crate::format::music_map::{CuePoints, MusicMap};
use crate::format::set::Set;
use crate::format::skeleton::Skeleton;
use crate::format::sprite::Sprite;
use crate::format::text_table::TextTable;
use crate::format::{fold_name, sound};

type Shared = Arc<dyn Any + Send + Sync>;

pub trait Asset: Sized + Any + Send + Sync {
    fn decode(bytes: &[u8], assets: &Assets) -> Result<Self>;

    fn byte_size(&self, file_size: usize) -> usize {
        3 * file_size
    }
}

macro_rules! plain_assets {
    ($($kind:ty),*) => {$(
        impl Asset for $kind {
            fn decode(bytes: &[u8], _: &Assets) -> Result<Self> {
                Self::read(bytes)
            }
        }
    )*};
}

plain_assets!(Animation, Costume, CuePoints, Font, LipSync, Mesh, Set, Skeleton, Sprite);

impl Asset for Clip {
    fn decode(bytes: &[u8], _: &Assets) -> Result<Self> {
        sound::read(bytes)
    }

    fn byte_size(&self, _: usize) -> usize {
        Clip::byte_size(self)
    }
}

pub struct Assets {
    pub install: Install,
    pub texts: TextTable,
    pub music: MusicMap,
    /// By kind and name. A failure is kept too, so that it is not tried on every frame.
    cache: RefCell<Cache<(&'static str, String), Option<Shared>>>,
    /// Apart, since one long piece of music would push all else out.
    sounds: RefCell<Cache<(&'static str, String), Option<Shared>>>,
    default_font: RefCell<Option<Arc<Font>>>,
    problems: RefCell<Vec<Problem>>,
    /// See [`Self::charge`].
    work: Cell<usize>,
}

impl Assets {
    pub fn new(install: Install) -> Self {
        let mut assets = Self {
            problems: RefCell::new(install.errors.iter().cloned().map(Problem::from).collect()),
            install,
            texts: TextTable::default(),
            music: MusicMap::default(),
            cache: RefCell::new(Cache::new(limits::CACHE_BYTES)),
            sounds: RefCell::new(Cache::new(2 * limits::CACHE_BYTES)),
            default_font: RefCell::default(),
            work: Cell::default(),
        };
        if assets.has("script.tab") {
            assets.texts = assets
                .noted(assets.read("script.tab"))
                .map(|bytes| TextTable::read(&bytes))
                .unwrap_or_default();
        }
        // Each CD has its own map, under the same name.
        let maps = assets
            .install
            .names()
            .filter(|name| name.ends_with(".imt"))
            .flat_map(|name| assets.install.all(name).iter().rev());
        let maps: Vec<_> = maps.filter_map(|entry| assets.noted(entry.file.read())).collect();
        assets.music.pieces = maps.iter().flat_map(|bytes| MusicMap::read(bytes).pieces).collect();
        assets
    }

    /// Counts work as instructions of the script that asked for it. What is cached must make no difference.
    pub fn charge(&self, steps: usize) {
        self.work.set(self.work.get().wrapping_add(steps));
    }

    pub fn work(&self) -> usize {
        self.work.get()
    }

    pub fn has(&self, name: &str) -> bool {
        self.charge(20);
        self.install.find(name).is_some()
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        if self.install.withholds(name) {
            self.report(Problem::Asset(format!(
                "{name} is withheld, since it may not be the game's; put the game in a folder of its own and open that folder"
            )));
        }
        let loaded = self.install.load(name)?;
        loaded.misfit.into_iter().for_each(|misfit| self.report(Problem::Asset(misfit)));
        Ok(loaded.bytes)
    }

    /// A file that is absent or damaged is reported.
    pub fn get<T: Asset>(&self, name: &str) -> Option<Arc<T>> {
        self.charge(10);
        let key = (std::any::type_name::<T>(), fold_name(name));
        let cache = if key.0 == std::any::type_name::<Clip>() { &self.sounds } else { &self.cache };
        let known = cache.borrow_mut().get(&key);
        let entry = known.unwrap_or_else(|| {
            let decoded =
                self.read(name).and_then(|bytes| Ok((T::decode(&bytes, self).in_file(name)?, bytes.len())));
            let decoded = self.noted(decoded);
            let size = name.len() + decoded.as_ref().map_or(0, |(asset, length)| asset.byte_size(*length));
            cache.borrow_mut().insert(key, decoded.map(|(asset, _)| Arc::new(asset) as Shared), size)
        });
        Option::clone(&entry)?.downcast().ok()
    }

    /// The named font, or else one of our own.
    pub fn font(&self, name: Option<&str>) -> Arc<Font> {
        name.and_then(|name| self.get(name)).unwrap_or_else(|| {
            let face = text::Font { bold: true, ..text::Font::new(text::Family::Sans, 15) };
            self.default_font.borrow_mut().get_or_insert_with(|| Arc::new(Font::outlined(face))).clone()
        })
    }

    pub fn noted<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report(error.into())).ok()
    }

    pub fn report(&self, problem: Problem) {
        let mut problems = self.problems.borrow_mut();
        if problems.len() < 256 && !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    pub fn hand_over_problems(&self, output: &mut Output) {
        self.problems.take().into_iter().for_each(|problem| output.report(problem));
    }
}
