//! A member's script as text, with the line of each instruction.

use crate::compile::{LineStarts, script_with_lines};
use crate::decompile;
use crate::format::lingo::{Handler, Script};

/// Director's own tables of lines are gone from a protected movie. So the text is compiled, and a handler
/// that comes out as long as the stored one lends it its lines.
#[derive(Debug)]
pub struct Listing {
    /// In the movie's character set.
    pub text: Vec<u8>,
    /// By script and handler.
    starts: Vec<Vec<Option<LineStarts>>>,
}

impl Listing {
    /// `scripts` are a member's script and its factories. `source` is empty if the movie has none.
    pub fn new(scripts: &[Script], source: &[u8]) -> Self {
        let authors = Some(source).filter(|it| !it.is_empty()).map(|it| Self::fitting(scripts, it.into()));
        let is_whole = |listing: &Self| listing.starts.iter().flatten().all(Option::is_some);
        authors.filter(is_whole).unwrap_or_else(|| Self::fitting(scripts, decompile::script(scripts).text))
    }

    fn fitting(scripts: &[Script], text: Vec<u8>) -> Self {
        let compiled =
            scripts.first().and_then(|it| script_with_lines(&text, it.version).ok()).unwrap_or_default();
        let starts_of = |script: &Script, stored: &Handler| {
            let (ours, starts) = compiled.iter().find(|(ours, _)| ours.factory == script.factory)?;
            let fits = |it: &Handler| it.name == stored.name && it.code.len() == stored.code.len();
            starts.get(ours.handlers.iter().position(fits)?).cloned()
        };
        let starts =
            scripts.iter().map(|it| it.handlers.iter().map(|stored| starts_of(it, stored)).collect());
        Self { starts: starts.collect(), text }
    }

    /// The line of an instruction, and whether the instruction begins a statement.
    pub fn line(&self, script: usize, handler: usize, instruction: usize) -> Option<(u32, bool)> {
        let starts = self.starts.get(script)?.get(handler)?.as_ref()?;
        let passed = starts.partition_point(|&(start, _)| start as usize <= instruction);
        starts.get(passed.checked_sub(1)?).map(|&(start, line)| (line, start as usize == instruction))
    }
}
