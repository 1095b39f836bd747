//! What is kept of play, and when: slots, automatic saves, Continue and the game's own files. A front end
//! only stores bytes, behind [`Storage`], and shows them. `docs/player.md` states the policy.

mod keeper;
mod memory;
mod own_files;
mod sitting;
mod slots;
mod storage;
mod thumbnail;

pub use keeper::{Keeper, as_known};
pub use memory::Memory;
pub use sitting::{Resumed, Sitting};
pub use slots::{Card, Slot};
pub use storage::{Change, Place, Shelf, Storage};
pub use thumbnail::{THUMBNAIL_WIDTH, thumbnail};

/// How many times as fast as play fast-forward is, at most.
pub const FAST_SPEED: u64 = 6;
/// Likewise for rewinding.
pub const REWIND_SPEED: u64 = 3;
