//! Rows for native code, whose arguments are plain strings and numbers.

use crate::lingo::terms::{IntoValue, Row, Table};
use crate::world::Playback;

/// A call's first arguments, each read both ways. Those that were left out are empty, and 0.
pub struct Given {
    pub text: [String; 6],
    pub number: [i32; 6],
}

/// Adds the row of a method or a function that keeps no state of its own.
pub fn plain<'t, R: 'static, T: IntoValue + 'static>(
    table: &'t mut Table<Playback, R>,
    name: &str,
    call: impl Fn(&mut Playback, &Given) -> T + Send + Sync + 'static,
) -> &'t mut Row<Playback, R> {
    table.row(name).call(move |playback, _, arguments| {
        let given = given(playback, arguments);
        call(playback, &given)
    })
}

pub fn given(playback: &mut Playback, arguments: crate::lingo::terms::Arguments) -> Given {
    // What FileIO has written in this tick is to be seen.
    super::end_tick(playback);
    let text = |index| arguments.0.get(index).map(|it| playback.values().decode(it)).unwrap_or_default();
    Given {
        text: std::array::from_fn(text),
        number: std::array::from_fn(|index| arguments[index].integer().unwrap_or(0)),
    }
}

/// A row for each word, which gives `answer` and does nothing, for this reason.
pub fn idle<R: 'static>(table: &mut Table<Playback, R>, names: &str, answer: i32, reason: &'static str) {
    for name in names.split_whitespace() {
        table.row(name).call(move |_, _, _| answer).stored(reason);
    }
}

pub const NO_DESKTOP: &str = "There is no desktop, and no other program";
pub const NO_TRAY: &str = "Every disc stays in its drive";
pub const NO_DATES: &str = "Files have no dates: all are as new as the game's clock";
