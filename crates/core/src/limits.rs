//! How much a file or a script may ask for. Each limit is well above what real games need.
//! `docs/limits.md` says what happens past one.

use crate::{Error, Result};

/// The largest file, archive member or decompressed stream that is held in memory.
pub const FILE_BYTES: usize = 512 << 20;
/// How many files and folders a game may have.
pub const TREE_ENTRIES: usize = 500_000;
/// How many files and folders below a named file's folder are taken as its game.
pub const NEIGHBOUR_ENTRIES: usize = 20_000;
/// The width or height of a picture.
pub const PICTURE_SIDE: usize = 16_384;
/// The pixels of one picture.
pub const PICTURE_PIXELS: usize = 32 << 20;
/// How deep containers, expressions, lists and the like may nest.
pub const NESTING: usize = 100;
/// How many script calls may be under way at once.
pub const SCRIPT_DEPTH: usize = 2_000;
/// After this many instructions a script is suspended until the next tick.
pub const INSTRUCTIONS_PER_TICK: u32 = 200_000;
/// A script that runs this long without ending, waiting or polling is stopped.
/// A fuzzer makes many endless loops, and is spared the wait.
pub const RUNAWAY_INSTRUCTIONS: u64 = if cfg!(fuzzing) { 400_000 } else { 50_000_000 };
/// The longest string, in bytes, or list, in items, that a script may build.
pub const SCRIPT_VALUE_LENGTH: usize = 16 << 20;
/// What all of a game's script values may take together.
pub const SCRIPT_MEMORY_BYTES: usize = 256 << 20;
/// What an engine's cache of decoded assets may hold.
pub const CACHE_BYTES: usize = 48 << 20;
/// What a game may keep in its save folder.
pub const SAVE_FOLDER_BYTES: usize = 64 << 20;
/// What a game may print in one tick.
pub const PRINTED_BYTES: usize = 16 << 20;

// Files

/// The size of a rules file, since every rule is tried on every tick.
pub const RULES_BYTES: usize = 32 << 10;
/// How many archives, each alone in the one before, are opened.
pub const ARCHIVE_NESTING: usize = 3;
/// The name of an archive's member.
pub const MEMBER_NAME_BYTES: usize = 1024;
/// How many pixels a picture's file may claim for each of its bytes.
pub const PIXELS_A_BYTE: usize = 4096;
/// The pixels of all the frames of one texture.
pub const TEXTURE_PIXELS: usize = 4 << 20;
/// The pixels of all of a background's layers: a hundred screens.
pub const BACKGROUND_PIXELS: usize = 100 * 640 * 480;
/// The quads of all of a background's layers.
pub const BACKGROUND_QUADS: usize = 1 << 16;
/// The numbers that one section of a rich text's styles may unpack to.
pub const RICH_TEXT_NUMBERS: usize = 1 << 20;
/// The outlines that one glyph may be put together from.
pub const GLYPH_PARTS: u32 = 64;
/// The samples that the runs of a packed sound may unpack to.
pub const SOUND_SAMPLES: usize = 16 << 20;
/// A film's index, once it is unpacked.
pub const FILM_INDEX_BYTES: usize = 32 << 20;
/// The frames of all of a film's tracks: nine hours at 30 a second.
pub const FILM_SAMPLES: usize = 1 << 20;
/// How many times longer a film's edits may make its sound.
pub const FILM_SOUND_GROWTH: usize = 16;
/// The layers of a background, or the parts of a mesh, that is exported.
pub const EXPORTED_PARTS: usize = 256;

// Levels

/// The blocks of one level. Real ones have at most 22.
pub const LEVEL_BLOCKS: usize = 256;
/// The objects of one level. Real ones have a few hundred in a block.
pub const LEVEL_OBJECTS: usize = 50_000;
/// All of a level's textures: four times a console's video memory.
pub const LEVEL_TEXELS: u64 = 8 << 20;
/// How far a chain of actions is followed to show what a lever works.
pub const CHAIN_LINKS: usize = 64;
/// The samples of a block's faces, and the faces over one place, when ways through it are sought.
pub const SURVEY_SAMPLES: usize = 1 << 20;
pub const SURVEY_DEPTH: usize = 4096;
/// How often rooms are entered through portals for one picture.
pub const PORTAL_VISITS: usize = 1000;
/// The points at which a segment is tested for a collision.
pub const SEGMENT_SAMPLES: i32 = 256;
/// The collision boxes of one model.
pub const MODEL_BOXES: usize = 256;
/// The lights of a set.
pub const LIGHTS: usize = 256;
/// The joints of a skeleton.
pub const JOINTS: usize = 512;
/// The sectors of a set.
pub const SECTORS: usize = 1024;
/// The crossings between sectors that a path is sought through.
pub const WALK_DOORS: usize = 8192;
/// How deep film loops may hold film loops.
pub const FILM_LOOP_NESTING: usize = 4;
/// The sprites on a stage, with those of its film loops.
pub const SPRITES: usize = 4096;
/// The side of a scaled sprite, in pixels.
pub const SPRITE_SIDE: f64 = 4096.0;
/// The corners of a sector.
pub const SECTOR_CORNERS: usize = 256;

// 3D worlds

/// The vertices, faces and changes of detail of all of a 3D file's meshes, and the keys of its motions.
pub const WORLD_RECORDS: usize = 4 << 20;
/// The nodes, resources, shaders, textures or motions of one 3D world, and the bodies of its physics.
pub const WORLD_THINGS: usize = 20_000;
/// The faces of a mesh that a script makes.
pub const MESH_FACES: usize = 1 << 18;
/// The triangles of one picture of a 3D world.
pub const DRAWN_TRIANGLES: usize = 1 << 19;
/// The side of a texture as it is drawn. A larger one is scaled down.
pub const TEXTURE_SIDE: usize = 2048;
/// The particles of one emitter.
pub const PARTICLES: usize = 100_000;
/// The parts of one step of physics.
pub const PHYSICS_SUBSTEPS: u32 = 200;

// Script machines

/// The values on one task's stack.
pub const SCRIPT_STACK_VALUES: usize = 1 << 18;
/// The tasks that run side by side.
pub const SCRIPT_TASKS: usize = 4096;
/// The types that scripts may define.
pub const SCRIPT_TAGS: usize = 10_000;
/// The variables of one scope, with arrays' elements.
pub const SCRIPT_VARIABLES: usize = 20_000;
/// The settings that scripts store and read back.
pub const SCRIPT_SETTINGS: usize = 1000;
/// The steps of one search for a pattern.
pub const PATTERN_STEPS: usize = 100_000_000;
/// How deep a search for a pattern may backtrack.
pub const PATTERN_DEPTH: usize = 200;
/// The longest string that is read as a number.
pub const NUMBER_BYTES: usize = 1024;
/// The events that wait for their handlers.
pub const WAITING_EVENTS: usize = 1024;
/// How much of a string is kept when it is joined to what is no string.
pub const FALLBACK_TEXT_BYTES: usize = 1 << 16;

// What scripts make

/// The plug-in objects, images and the like that exist at once.
pub const HOST_OBJECTS: usize = 100_000;
/// The windows that are open at once.
pub const WINDOWS: usize = 64;
/// The network requests that are remembered. Older ones are forgotten.
pub const NET_REQUESTS: usize = 256;
/// The files that a script has downloaded under names of its own.
pub const DOWNLOADS: usize = 4096;
/// The vertices of a vector shape.
pub const SHAPE_VERTICES: usize = 10_000;
/// The queued sounds and turns of loops that a channel starts in one tick.
pub const SOUND_STARTS_PER_TICK: usize = 64;
/// The sounds that are mixed, and the states of music that are stacked.
pub const SOUNDS_AT_ONCE: usize = 64;
/// The props and actors that are open at once.
pub const FIGURES: usize = 2000;
/// The actors, texts, sounds and so on of one kind.
pub const THINGS_OF_A_KIND: usize = 8192;
/// The costumes of one actor.
pub const COSTUMES: usize = 64;
/// The chores that one actor plays at once.
pub const CHORES: usize = 64;
/// The texts that are drawn over one picture, or stacked for later.
pub const SCREEN_TEXTS: usize = 256;
/// How much of one text is laid out.
pub const SCREEN_TEXT_BYTES: usize = 4096;
/// The sounds that wait in one channel's queue.
pub const QUEUED_SOUNDS: usize = 2_000;
/// The lines of the text that defines the menus.
pub const MENU_LINES: usize = 1000;

/// The pixel count of a picture whose size came from a file or a script.
pub fn picture_pixels(width: usize, height: usize) -> Result<usize> {
    if width > PICTURE_SIDE || height > PICTURE_SIDE || width * height > PICTURE_PIXELS {
        return Err(Error::too_large(format!(
            "a picture of {width}x{height} (the limits are {PICTURE_SIDE} a side and {PICTURE_PIXELS} pixels)"
        )));
    }
    Ok(width * height)
}

/// Refuses more `things` than `limit`.
pub fn count(things: &str, count: usize, limit: usize) -> Result<()> {
    if count > limit {
        return Err(Error::too_large(format!("{count} {things} (the limit is {limit})")));
    }
    Ok(())
}

/// A claimed length in bytes, if it may be allocated.
pub fn file_bytes(length: u64) -> Result<usize> {
    match usize::try_from(length) {
        Ok(length) if length <= FILE_BYTES => Ok(length),
        _ => Err(Error::too_large(format!("{length} bytes (the limit is {FILE_BYTES})"))),
    }
}
