use greenroom_core::{Picture, Result};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shelf {
    Saves,
    /// Those that games write for themselves.
    Files,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub shelf: Shelf,
    /// `ENGINE-FINGERPRINT`, perhaps with a folder below it.
    pub game: String,
    pub name: String,
}

/// The conditions are tried when the change is made, since another player may share the storage.
#[derive(Clone, Debug)]
pub enum Change {
    /// Whole or not at all.
    Put { place: Place, bytes: Vec<u8>, picture: Option<Picture>, time: u64 },
    /// With its picture and its time. Does nothing if `from` is absent or holds one of `unless`.
    Copy { from: Place, to: Place, unless: Vec<Vec<u8>> },
    /// Does nothing if it holds other bytes than `only`.
    Remove { place: Place, only: Option<Vec<u8>> },
}

/// Where a front end keeps bytes. Times are milliseconds since 1970.
pub trait Storage {
    fn now(&self) -> u64;

    /// A number that no other player of this storage is likely to have.
    fn player_number(&self) -> u32;

    /// Names and times.
    fn list(&mut self, shelf: Shelf, game: &str) -> Result<Vec<(String, u64)>>;

    fn read(&mut self, place: &Place) -> Result<Option<Vec<u8>>>;

    /// Makes the changes in order, perhaps later, and none after one that fails.
    fn commit(&mut self, changes: Vec<Change>);

    /// A failure since the last call. With `wait`, after all changes have been tried.
    fn outcome(&mut self, wait: bool) -> Result<()>;
}
