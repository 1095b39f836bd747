//! Tries each term of the dictionary, and keeps the table in the docs current.

use std::fmt::Write;
use std::path::Path;

use greenroom_core::{Options, Output, Problem};
use greenroom_files::Game;
use greenroom_testkit::{corpus, corpus_test};

/// A movie of version 8 with nothing in it.
pub const BLANK: &str = "director/dice-age/lingoclub-lessons/Day_01/blank.dir";
const MEMBERS: &str = r#"repeat with kind in [#bitmap, #field, #text, #shape, #vectorShape, #sound, #script]
new(kind).name = string(kind)
end repeat
member("script").scriptText = "on a" & RETURN & "end"
member("script").name = "s"
sprite(1).member = member("text")"#;

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Built,
    Reported,
    Missing,
}

/// A complaint about the arguments shows that the term is known.
fn standing(game: &Game, line: &str) -> Standing {
    let (mut engine, mut output) =
        (greenroom_director::open(game, Options::default()).unwrap(), Output::default());
    engine.step(&[], &mut output);
    engine.eval(MEMBERS, &mut output).unwrap();
    let error = engine.eval(line, &mut output).err().map(|error| error.to_string()).unwrap_or_default();
    assert!(!error.contains("line 1:"), "{line}: {error}");
    if error.contains("is not defined") || error.contains("has no property") {
        Standing::Missing
    } else if output.problems.iter().any(|problem| matches!(problem, Problem::Unimplemented { .. })) {
        Standing::Reported
    } else {
        Standing::Built
    }
}

#[corpus_test]
fn the_table_of_terms_is_current() {
    let game = Game::open_alone(&corpus(BLANK));
    assert!(standing(&game, "noSuchThing(1)") == Standing::Missing);
    assert!(standing(&game, "sprite(1).noSuchThing") == Standing::Missing);
    let (mut rows, mut totals) = (String::new(), [0; 3]);
    for section in include_str!("dictionary.txt").split("\n[").skip(1) {
        let (heading, rest) = section.split_once("] ").unwrap();
        let (template, terms) = rest.split_once('\n').unwrap();
        let mut cells = [const { Vec::new() }; 3];
        for term in terms.split_whitespace() {
            let line = if term.ends_with(')') { term.into() } else { template.replace('@', term) };
            let column = standing(&game, &line) as usize;
            cells[column].push(term.split('(').next().unwrap());
            totals[column] += 1;
        }
        writeln!(rows, "| {heading} | {} |", cells.map(|terms| terms.join(", ")).join(" | ")).unwrap();
    }
    let [built, reported, missing] = totals;
    let table = format!(
        "# Lingo's terms\n\n\
         Of the terms below, {built} are built, {reported} are accepted and reported, and {missing} are script errors. A test\n\
         makes this table by trying each one; `GREENROOM_UPDATE=1` rewrites it. \"Built\" includes settings that a movie can\n\
         read and set but that change nothing here, such as those for memory and streaming. Keywords, events, digital\n\
         video and FileIO are in [director.md](director.md).\n\n\
         | Of | Built | Reported | Not built |\n|---|---|---|---|\n{rows}"
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/director-lingo.md");
    if std::env::var_os("GREENROOM_UPDATE").is_some() {
        std::fs::write(&path, &table).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap().replace('\r', ""), table);
}
