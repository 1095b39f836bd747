//! The list of the user's games, as library.json keeps it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use greenroom_player::host::finder::Found;
use serde::{Deserialize, Serialize};

use crate::storage::GameId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub path: PathBuf,
    pub title: String,
    #[serde(flatten)]
    pub id: GameId,
}

impl From<Found> for Entry {
    fn from(found: Found) -> Self {
        Self { path: found.path, id: GameId::new(found.engine, &found.identity), title: found.identity.title }
    }
}

/// How a game's last play went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Play {
    /// In milliseconds since 1970.
    pub time: u64,
    pub verdict: String,
    pub cause: Option<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Library {
    pub games: Vec<Entry>,
    /// By [`GameId::key`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub plays: BTreeMap<String, Play>,
}
