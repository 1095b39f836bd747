//! Every table, for the manual and the inspector.

use super::{COMMANDS, PROPERTIES, cast, image, member, menu, sound, sprite, text, timeout, window};
use crate::lingo::library;
use crate::lingo::terms::Term;
use crate::{members, xtras};

/// Each table that has rows, under its heading.
pub fn dictionary() -> Vec<(String, Vec<Term>)> {
    let of_world = [
        ("Commands and functions", COMMANDS.terms()),
        ("The movie and the system", PROPERTIES.terms()),
        ("Sprites", [sprite::TERMS.terms(), sprite::YIELDING.terms()].concat()),
        ("Sprite channels", sprite::OF_CHANNEL.terms()),
        ("Sound channels", sound::TERMS.terms()),
        ("Cast libraries", cast::TERMS.terms()),
        ("Images", image::TERMS.terms()),
        ("Windows", window::TERMS.terms()),
        ("Timeouts", timeout::TERMS.terms()),
        ("Menus", menu::OF_MENU.terms()),
        ("Menu items", menu::OF_ITEM.terms()),
        ("Every member", [member::OF_SLOT.terms(), member::TERMS.terms()].concat()),
        ("Members with text, and their chunks", text::TERMS.terms()),
    ];
    let of_kinds = members::ALL.iter().flat_map(|kind| {
        [
            (kind.heading().into(), kind.terms().terms()),
            (format!("{}, as sprites", kind.heading()), kind.sprite_terms().terms()),
        ]
    });
    let named = library::dictionary()
        .into_iter()
        .chain(of_world)
        .chain(super::core_objects::dictionary())
        .map(|(heading, terms)| (heading.into(), terms));
    named
        .chain(of_kinds)
        .chain(members::scene3d::dictionary())
        .chain(xtras::dictionary())
        .filter(|(_, terms)| !terms.is_empty())
        .collect()
}
