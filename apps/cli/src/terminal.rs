//! All that is printed passes through here, so that no name from a game can drive the terminal.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::sync::OnceLock;

use greenroom_player::{Error, Output, Problem, Result};

use crate::progress;

/// The first failure to write results. Work goes on, since it may have files to write too.
static FAILURE: OnceLock<Error> = OnceLock::new();

/// Results and the game's own output, as they are: line ends are the caller's.
pub fn print(text: &str) {
    let text = escaped(&text.replace("\r\n", "\n").replace('\r', "\n"), &['\n', '\t']);
    let written = progress::aside(|| {
        let mut stdout = io::stdout().lock();
        stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
    });
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        let _ = FAILURE.set(Error::from(error).in_file("standard output"));
    }
}

/// One line of results.
pub fn line(text: impl Display) {
    print(&(one_line(&text.to_string()) + "\n"));
}

pub fn json(value: &serde_json::Value) {
    print(&format!("{value:#}\n"));
}

/// One line on standard error.
pub fn note(text: impl Display) {
    let text = one_line(&text.to_string()) + "\n";
    let _ = progress::aside(|| io::stderr().write_all(text.as_bytes()));
}

/// Shows what a running game prints, and its problems.
pub fn listen(output: &Output) {
    if !output.printed.is_empty() {
        print(&output.printed);
    }
    for problem in &output.problems {
        let kind = match problem {
            Problem::Script { .. } => "script error",
            Problem::Unimplemented { .. } => "unimplemented",
            _ => "warning",
        };
        note(format_args!("{kind}: {}", output.describe(problem)));
    }
}

pub fn finish() -> Result<()> {
    FAILURE.get().cloned().map_or(Ok(()), Err)
}

pub fn one_line(text: &str) -> String {
    escaped(text, &[])
}

/// In JSON's spelling, so that JSON stays valid.
fn escaped(text: &str, kept: &[char]) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (character.is_control() || reorders) && !kept.contains(&character) {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}
