//! The functions that need nothing of the movie.

mod colours_and_dates;
mod geometry;
mod lists;
mod scalars;

pub use colours_and_dates::with_property;
pub use geometry::map as map_point;
pub use lists::{list_property, set_list_property};
pub use scalars::plain_property;

use super::machine::Machine;
use super::values::{Fallible, Value};

/// A call's arguments; those that were left out are void.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [Value]);

impl std::ops::Index<usize> for Arguments<'_> {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        self.0.get(index).unwrap_or(&Value::Void)
    }
}

/// `None` if `name` is not one of ours.
pub fn call(machine: &mut Machine, name: &str, arguments: &[Value]) -> Fallible<Option<Value>> {
    let arguments = Arguments(arguments);
    if let Some(result) = lists::call(machine, name, arguments)? {
        return Ok(Some(result));
    }
    if let Some(result) = scalars::call(&mut machine.values, name, arguments)? {
        return Ok(Some(result));
    }
    match geometry::call(&mut machine.values.heap, name, arguments)? {
        None => colours_and_dates::call(&machine.values, name, arguments),
        result => Ok(result),
    }
}
