//! ActionScript's built-in classes, a file each.

mod array;
mod colour;
mod date;
mod devices;
pub mod display;
mod drawing;
mod filters;
mod geometry;
pub mod global;
mod loading;
mod movie_clip;
mod numbers;
mod object;
mod rectangle;
mod shared_object;
pub mod sound;
mod string;
mod system;
mod text_field;
mod text_format;
pub mod xml;

use crate::script::builtins::Builder;

/// What a movie is told that it runs in.
pub const PLAYER_VERSION: &str = "WIN 8,0,42,0";

/// A class comes after those that it uses.
pub fn add_all(b: &mut Builder<'_>) {
    let classes: [fn(&mut Builder<'_>); _] = [
        object::add,
        global::add,
        array::add,
        string::add,
        numbers::add,
        date::add,
        system::add,
        movie_clip::add,
        drawing::add,
        colour::add,
        text_field::add,
        text_format::add,
        sound::add,
        xml::add,
        loading::add,
        devices::add,
        shared_object::add,
        rectangle::add,
        geometry::add,
        filters::add,
    ];
    for add in classes {
        add(b.on("_global", crate::script::flags::HIDDEN));
    }
}
