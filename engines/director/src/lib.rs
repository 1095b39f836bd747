//! Macromedia Director's runtime and tools. The formats, the language and the inks are crates of their own.
//!
//! `world` keeps the state and `draw` makes the pixels; both stand on `scene`. `terms`, `members` and `xtras`
//! are what scripts can reach.
//!
//! The supported API is `greenroom-player`; what is hidden here is public only for the demo, tests and benchmarks.

#[doc(hidden)]
pub mod assets;
mod belongings;
mod catalogue;
mod debugging;
#[doc(hidden)]
pub mod draw;
mod engine;
mod fingerprint;
mod holdings;
mod members;
mod mentions;
mod migration;
mod mods;
mod page;
#[doc(hidden)]
pub mod scene;
mod source;
mod terms;
mod title;
pub mod tools;
mod world;
mod xtras;

pub use engine::open;
pub use fingerprint::{beginnings, detect, former_fingerprints};
#[doc(hidden)]
pub use greenroom_director_format as format;
#[doc(hidden)]
pub use greenroom_lingo as lingo;
pub use mentions::{Relatives, relatives};
#[doc(hidden)]
pub use terms::dictionary;
