//! What the window keeps between runs, and where.

mod kept;
pub(crate) mod settings;

use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use greenroom_player::host::DiskStorage;
use greenroom_player::keeping::{Keeper, Place, Storage, as_known};
use greenroom_player::{Game, Identity, Options, Picture};
use serde::{Deserialize, Serialize};

pub(crate) use self::kept::Kept;
use crate::thumbnail;

/// A game's engine and its fingerprint.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct GameId {
    pub engine: String,
    fingerprint: u64,
}

impl GameId {
    pub(crate) fn new(engine: &str, identity: &Identity) -> Self {
        Self { engine: engine.into(), fingerprint: identity.fingerprint }
    }

    /// The game that this was the id of, though its folder has gained files.
    pub(crate) fn within(&self, game: Game) -> Game {
        as_known(game, &self.engine, self.fingerprint)
    }

    pub(crate) fn key(&self) -> String {
        format!("{}-{:016x}", self.engine, self.fingerprint)
    }

    pub(crate) fn cover_path(&self) -> PathBuf {
        data_folder().join("covers").join(self.key() + ".png")
    }
}

pub(crate) fn saves() -> Box<dyn Storage> {
    Box::new(DiskStorage::new(data_folder()))
}

pub(crate) fn slot_picture(place: &Place) -> Option<Picture> {
    thumbnail::read(&DiskStorage::picture_path(&data_folder(), place))
}

/// Where the save lies that Continue would try first. `keys` are from [`Keeper::keys`].
pub(crate) fn newest_save(keys: &[String]) -> Option<Place> {
    let mut keeper = Keeper::open(saves(), keys, &Options::default());
    let newest = keeper.to_continue(false).ok()?.into_iter().next()?;
    Some(keeper.place(&newest.slot))
}

pub(crate) fn data_folder() -> PathBuf {
    choose_native_strategy().map(|folders| folders.data_dir()).unwrap_or_default().join("greenroom")
}

fn settings_folder() -> PathBuf {
    // The Mac's folder of preferences is the system's to write in.
    let folders = choose_native_strategy().ok().filter(|_| !cfg!(target_os = "macos"));
    folders.map_or_else(data_folder, |folders| folders.config_dir().join("greenroom"))
}

/// The first of `STEM-001.EXTENSION` and so on that does not exist.
pub(crate) fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut paths = (1u32..).map(|number| folder.join(format!("{stem}-{number:03}.{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
