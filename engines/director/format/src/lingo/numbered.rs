//! The properties that [`Op::GetNumbered`](super::Op::GetNumbered) and `SetNumbered` reach.
//!
//! The stack holds, from the bottom: the owner's operands, the new value (when setting), the number.

use serde::{Deserialize, Serialize};

use crate::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ChunkKind {
    Char,
    Word,
    Item,
    Line,
}

impl ChunkKind {
    /// Smallest first, which is also their order on the stack.
    pub const ALL: [Self; 4] = [Self::Char, Self::Word, Self::Item, Self::Line];

    pub fn name(self) -> &'static str {
        CHUNKS[self as usize]
    }
}

/// Whose property it is, and so which operands lie on the stack. They are listed from the bottom.
/// A member is its name or number and then, from version 5, its cast library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// No operands.
    Movie,
    /// `the last word in TEXT`: the text.
    LastChunk(ChunkKind),
    /// `the number of words in TEXT`: the text.
    ChunkCount(ChunkKind),
    /// The menu.
    Menu,
    /// The item, then the menu.
    MenuItem,
    /// The channel.
    Sound,
    /// The channel.
    Sprite,
    /// `the number of castMembers` from version 5: the cast library, or 0.
    CastLibrary,
    /// A member.
    Cast,
    /// The eight bounds of a chunk, then a member.
    ChunkOfCast,
    /// A member.
    Field,
    /// The eight bounds of a chunk, then a member.
    ChunkOfField,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Property {
    pub owner: Owner,
    /// As the manual spells it: `locH`, `long date`, `number of menus`. For chunks, the chunk's name.
    pub name: &'static str,
}

const CHUNKS: &[&str] = &["char", "word", "item", "line"];

/// From 0. The other tables count from 1.
#[rustfmt::skip]
const MOVIE: &[&str] = &[
    "floatPrecision", "mouseDownScript", "mouseUpScript", "keyDownScript", "keyUpScript", "timeoutScript",
    "short time", "abbr time", "long time", "short date", "abbr date", "long date",
];

#[rustfmt::skip]
const SPRITE: &[&str] = &[
    "type", "backColor", "bottom", "castNum", "constraint", "cursor", "foreColor", "height", "immediate", "ink",
    "left", "lineSize", "locH", "locV", "movieRate", "movieTime", "pattern", "puppet", "right", "startTime",
    "stopTime", "stretch", "top", "trails", "visible", "volume", "width", "blend", "scriptNum", "moveableSprite",
    "editableText", "scoreColor", "loc", "rect", "memberNum", "castLibNum", "member", "scriptInstanceList",
    "currentTime", "mostRecentCuePoint", "tweened", "name",
];

/// The empty name is a flag that Lingo has no word for.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "beepOn", "buttonStyle", "centerStage", "checkBoxAccess", "checkBoxType", "colorDepth", "colorQD", "exitLock",
    "fixStageSize", "fullColorPermit", "imageDirect", "doubleClick", "key", "lastClick", "lastEvent", "keyCode",
    "lastKey", "lastRoll", "timeoutLapsed", "multiSound", "pauseState", "quickTimePresent", "selEnd", "selStart",
    "soundEnabled", "soundLevel", "stageColor", "", "switchColorDepth", "timeoutKeyDown", "timeoutLength",
    "timeoutMouse", "timeoutPlay", "timer", "preLoadRAM", "videoForWindowsPresent", "netPresent", "safePlayer",
    "soundKeepDevice", "soundMixMedia",
];

const COUNTS: &[&str] =
    &["perFrameHook", "number of castMembers", "number of menus", "number of castLibs", "number of xtras"];

#[rustfmt::skip]
const MEMBER: &[&str] = &[
    "name", "text", "textStyle", "textFont", "textHeight", "textAlign", "textSize", "picture", "hilite", "number",
    "size", "loop", "duration", "controller", "directToStage", "sound", "foreColor", "backColor", "type",
];

pub fn property(version: Version, group: u8, number: i32) -> Option<Property> {
    let number = usize::try_from(number).ok()?;
    let chunk = |first: usize| ChunkKind::ALL.get(number.checked_sub(first)?).copied();
    let (owner, names, first) = match group {
        0 if number < MOVIE.len() => (Owner::Movie, MOVIE, 0),
        0 => (Owner::LastChunk(chunk(MOVIE.len())?), CHUNKS, MOVIE.len()),
        1 => (Owner::ChunkCount(chunk(1)?), CHUNKS, 1),
        2 => (Owner::Menu, &["name", "number of menuItems"][..], 1),
        3 => (Owner::MenuItem, &["name", "checkMark", "enabled", "script"][..], 1),
        4 => (Owner::Sound, &["volume"][..], 1),
        6 => (Owner::Sprite, SPRITE, 1),
        7 => (Owner::Movie, SETTINGS, 1),
        8 if number == 2 && version >= Version::D5 => (Owner::CastLibrary, COUNTS, 1),
        8 => (Owner::Movie, COUNTS, 1),
        // From 13 on, a group for each kind of member.
        9 | 13..=20 => (Owner::Cast, MEMBER, 1),
        10 | 21 => (Owner::ChunkOfCast, MEMBER, 1),
        11 => (Owner::Field, MEMBER, 1),
        12 => (Owner::ChunkOfField, MEMBER, 1),
        _ => return None,
    };
    let name = names.get(number.checked_sub(first)?).filter(|name| !name.is_empty())?;
    Some(Property { owner, name })
}

/// The group and number under which `version` compiles a property, if it has them. Case is ignored.
pub fn find(version: Version, owner: Owner, name: &str) -> Option<(u8, i32)> {
    let groups: &[u8] = match owner {
        Owner::Movie | Owner::CastLibrary | Owner::LastChunk(_) => &[0, 7, 8],
        Owner::ChunkCount(_) => &[1],
        Owner::Menu => &[2],
        Owner::MenuItem => &[3],
        Owner::Sound => &[4],
        Owner::Sprite => &[6],
        Owner::Cast => &[9],
        Owner::ChunkOfCast => &[10],
        Owner::Field => &[11],
        Owner::ChunkOfField => &[12],
    };
    let last = |group| match group {
        6 if version < Version::D5 => 34,
        7 if version < Version::D5 => 35,
        8 if version < Version::D5 => 3,
        9..=12 if version < Version::D5 => 18,
        _ => SPRITE.len() as i32,
    };
    let mut places = groups.iter().flat_map(|&group| (0..=last(group)).map(move |number| (group, number)));
    let (group, number) = places.find(|&(group, number)| {
        property(version, group, number)
            .is_some_and(|found| found.owner == owner && found.name.eq_ignore_ascii_case(name))
    })?;
    let is_of_video = owner == Owner::Cast && (12..=16).contains(&number);
    Some((if is_of_video { 13 } else { group }, number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_names_agree() {
        assert_eq!(property(Version::D4, 6, 0x0d), Some(Property { owner: Owner::Sprite, name: "locH" }));
        assert_eq!(find(Version::D4, Owner::Movie, "TIMER"), Some((7, 0x22)));
        assert_eq!(find(Version::D4, Owner::LastChunk(ChunkKind::Item), "item"), Some((0, 0x0e)));
        assert_eq!(property(Version::D5, 8, 2).unwrap().owner, Owner::CastLibrary);
        assert_eq!(property(Version::D4, 7, 0x1c), None);
    }
}
