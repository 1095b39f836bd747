//! Flash's own bounds, besides those that every engine shares.

pub use greenroom_core::limits::*;

/// The calls under way, unless a movie asks for another number. This is Flash's own limit.
pub const CALLS: u16 = 256;
/// How deep built-in functions may call back into scripts or into each other.
pub const CALLBACKS: usize = 256;
/// The links of a chain of prototypes or scopes. This is Flash's own limit.
pub const CHAIN: usize = 255;
/// The elements that one call of a built-in function works on.
pub const ELEMENTS: usize = 1 << 21;
/// The shapes, clips, buttons and fields that exist at once.
pub const NODES: usize = 100_000;
/// The scripts that wait their turn.
pub const QUEUED_SCRIPTS: usize = 200_000;
/// The movies that one player has loaded.
pub const MOVIES: usize = 4096;
/// The timers, loads or messages that wait at once.
pub const WAITING: usize = 4096;
/// The loads that end between two frames.
pub const LOADS_A_FRAME: usize = 64;
/// The sounds that play at once. This is Flash's own limit.
pub const VOICES: usize = 32;
/// The lines and curves that a script draws in one clip.
pub const DRAWN_STEPS: usize = 100_000;
/// The characters of a text field.
pub const FIELD_LENGTH: usize = 1 << 18;
/// The side of a stage, in pixels.
pub const STAGE_SIDE: i32 = 4096;
/// The pixels that are rasterised and painted for one picture.
pub const PAINTED_PIXELS: u64 = if cfg!(fuzzing) { 20_000_000 } else { 1_000_000_000 };
/// The masks and filtered groups that lie in one another.
pub const LAYERS: usize = 16;
/// How many times larger a compressed file may become. Deflate can do no better.
pub const INFLATION: usize = 1100;
