//! The terms that need nothing of the movie.

mod colours;
mod dates;
mod geometry;
mod lists;
mod numbers;
mod objects;
mod space;
mod strings;
mod types;

use std::sync::LazyLock;

pub use geometry::map as map_point;
pub(crate) use lists::{list_property, set_list_property};

use crate::format::Colour;
use crate::machine::{Control, Machine};
use crate::terms::{Table, Term};
use crate::values::{Date, InstanceId, ListId, ListKind};

type Functions = Table<Machine, ()>;

/// With one argument, each can also be written as a property: `"12".integer`.
pub(crate) static FUNCTIONS: LazyLock<Functions> = LazyLock::new(|| {
    Table::of(&[numbers::functions, strings::functions, types::functions, dates::functions])
});
pub(crate) static CONSTRUCTORS: LazyLock<Functions> = LazyLock::new(|| {
    Table::of(&[lists::functions, geometry::functions, space::functions, colours::functions])
});
pub(crate) static LIST: LazyLock<Table<Machine, ListId>> =
    LazyLock::new(|| Table::of(&[lists::methods, geometry::methods]));
static VECTOR: LazyLock<Table<Machine, ListId>> = LazyLock::new(|| Table::of(&[space::vector_terms]));
static TRANSFORM: LazyLock<Table<Machine, ListId>> = LazyLock::new(|| Table::of(&[space::transform_terms]));
pub(crate) static OBJECT: LazyLock<Table<Machine, InstanceId>> =
    LazyLock::new(|| Table::of(&[objects::terms]));
pub(crate) static COLOUR: LazyLock<Table<Machine, Colour>> = LazyLock::new(|| Table::of(&[colours::terms]));
pub(crate) static DATE: LazyLock<Table<Machine, Date>> = LazyLock::new(|| Table::of(&[dates::terms]));

/// What a vector or a transform has besides any list's terms.
#[inline]
pub(crate) fn spatial_terms(machine: &Machine, id: ListId) -> Option<&'static Table<Machine, ListId>> {
    match machine.values.heap.list(id).ok()?.kind {
        ListKind::Vector => Some(&VECTOR),
        ListKind::Transform => Some(&TRANSFORM),
        _ => None,
    }
}

/// Each of the language's own tables, under its heading in the manual.
pub fn dictionary() -> Vec<(&'static str, Vec<Term>)> {
    vec![
        ("Handlers and messages", Control::terms()),
        ("Functions of numbers and strings", FUNCTIONS.terms()),
        ("Functions that make values", CONSTRUCTORS.terms()),
        ("Lists, points and rects", LIST.terms()),
        ("Vectors", VECTOR.terms()),
        ("Transforms", TRANSFORM.terms()),
        ("Script objects", OBJECT.terms()),
        ("Colours", COLOUR.terms()),
        ("Dates", DATE.terms()),
    ]
}
