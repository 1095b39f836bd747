//! How much a file or a script may ask for. Each limit is well above what real games need.

use crate::{Error, Result};

/// The largest file, archive member or decompressed stream that is held in memory.
pub const FILE_BYTES: usize = 512 << 20;
/// How many files and folders a game may have.
pub const TREE_ENTRIES: usize = 500_000;
/// How many files and folders below a named file's folder are taken as its game.
pub const NEIGHBOUR_ENTRIES: usize = 20_000;
pub const PICTURE_SIDE: usize = 16_384;
pub const PICTURE_PIXELS: usize = 32 << 20;
/// How deep containers, expressions, lists and the like may nest.
pub const NESTING: usize = 100;
/// How many script calls may be under way at once.
pub const SCRIPT_DEPTH: usize = 2_000;
/// After this many instructions a script is suspended until the next tick.
pub const INSTRUCTIONS_PER_TICK: u32 = 200_000;
/// A script that runs this long without ending, waiting or polling is stopped.
pub const RUNAWAY_INSTRUCTIONS: u64 = 50_000_000;
/// The longest string, in bytes, or list, in items, that a script may build.
pub const SCRIPT_VALUE_LENGTH: usize = 16 << 20;
/// What all of a game's script values may take together.
pub const SCRIPT_MEMORY_BYTES: usize = 256 << 20;
/// What an engine's cache of decoded assets may hold.
pub const CACHE_BYTES: usize = 48 << 20;
/// What a game may keep in its save folder.
pub const SAVE_FOLDER_BYTES: usize = 64 << 20;

/// The pixel count of a picture whose size came from a file or a script.
pub fn picture_pixels(width: usize, height: usize) -> Result<usize> {
    if width > PICTURE_SIDE || height > PICTURE_SIDE || width * height > PICTURE_PIXELS {
        return Err(Error::too_large(format!(
            "a picture of {width}x{height} (the limits are {PICTURE_SIDE} a side and {PICTURE_PIXELS} pixels)"
        )));
    }
    Ok(width * height)
}

/// A claimed length in bytes, if it may be allocated.
pub fn file_bytes(length: u64) -> Result<usize> {
    match usize::try_from(length) {
        Ok(length) if length <= FILE_BYTES => Ok(length),
        _ => Err(Error::too_large(format!("{length} bytes (the limit is {FILE_BYTES})"))),
    }
}
