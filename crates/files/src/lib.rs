//! One case-blind tree of files, whatever holds them.

mod archive;
mod disc;
mod disk;
mod game;
mod guard;
mod links;
mod mac;
mod packed;
mod resource_fork;
mod source;
mod tree;

pub use disc::{CdTrack, Disc, DiscPlace, DiscWriter, RAW_SECTOR_BYTES, SECTOR_BYTES, Volume};
pub use game::Game;
pub use guard::{Company, Guard};
pub use mac::FinderType;
pub use packed::refusal_of_packed;
pub use resource_fork::{Resource, ResourceFork};
pub use source::{Source, Span};
pub use tree::{File, Tree};
