//! Tries each term of the dictionary, and keeps the table in the docs current.

use std::fmt::Write;
use std::path::Path;

use greenroom_core::{Options, Output, Problem};
use greenroom_director::format::Version;
use greenroom_director::lingo::terms::{Support, Term};
use greenroom_files::Game;
use greenroom_testkit::{corpus, corpus_test};

/// A movie of version 8 with nothing in it.
pub const BLANK: &str = "director/dice-age/lingoclub-lessons/Day_01/blank.dir";
const MEMBERS: &str = r#"repeat with kind in [#bitmap, #field, #text, #shape, #vectorShape, #sound, #swa, #script]
new(kind).name = string(kind)
end repeat
member("script").scriptText = "on a" & RETURN & "end"
member("script").name = "s"
sprite(1).member = member("text")"#;

/// A complaint about the arguments shows that the term is known.
fn is_known(game: &Game, line: &str) -> bool {
    let (mut engine, mut output) =
        (greenroom_director::open(game, Options::default()).unwrap(), Output::default());
    engine.step(&[], &mut output);
    engine.eval(MEMBERS, &mut output).unwrap();
    let error = engine.eval(line, &mut output).err().map(|error| error.to_string()).unwrap_or_default();
    assert!(!error.contains("line 1:"), "{line}: {error}");
    let is_unknown = |problem: &Problem| {
        [" of ", "handler or Xtra"].iter().any(|words| problem.to_string().contains(words))
    };
    !error.contains("is not defined")
        && !error.contains("has no property")
        && !output.problems.iter().any(is_unknown)
}

#[corpus_test]
fn every_term_of_the_manual_is_known() {
    let (game, mut unknown) = (Game::open_alone(&corpus(BLANK)), Vec::new());
    assert!(!is_known(&game, "noSuchThing(1)") && !is_known(&game, "sprite(1).noSuchThing"));
    for section in include_str!("dictionary.txt").split("\n[").skip(1) {
        let (template, terms) = section.split_once("] ").unwrap().1.split_once('\n').unwrap();
        let lines = terms
            .split_whitespace()
            .map(|term| if term.ends_with(')') { term.into() } else { template.replace('@', term) });
        unknown.extend(lines.filter(|line| !is_known(&game, line)));
    }
    assert_eq!(unknown, [""; 0]);
}

fn row(term: &Term) -> String {
    let names: Vec<_> = term.names.iter().map(|name| format!("`{name}`")).collect();
    let uses =
        [(term.is_read, "get"), (term.is_set, "set"), (term.is_called, "call"), (term.is_indexed, "index")];
    let uses: Vec<_> = uses.into_iter().filter_map(|(has, word)| has.then_some(word)).collect();
    let since = if term.since > Version::D4 { format!(", from {}", term.since) } else { String::new() };
    let support = match term.support {
        Support::Built => "Built".into(),
        Support::Stored(reason) => format!("No effect. {reason}"),
        Support::Missing => "Missing".into(),
    };
    format!("| {} | {}{since} | {support} |\n", names.join(", "), uses.join(", "))
}

#[test]
fn the_table_of_terms_is_current() {
    let (mut tables, mut totals) = (String::new(), [0; 3]);
    for (heading, mut terms) in greenroom_director::dictionary() {
        terms.sort_by(|one, other| one.names.cmp(&other.names));
        for term in &terms {
            totals[usize::from(term.support != Support::Built)
                + usize::from(term.support == Support::Missing)] += 1;
        }
        let rows: String = terms.iter().map(row).collect();
        write!(tables, "\n## {heading}\n\n| Term | Use | Support |\n|---|---|---|\n{rows}").unwrap();
    }
    let [built, stored, missing] = totals;
    let page = format!(
        "# Lingo's terms\n\n\
         These are the rows that the player itself looks terms up in: {built} are built, {stored} have no effect, and {missing} are\n\
         missing. A term with no effect is accepted, and a property of that kind keeps what is put in it or reads as a constant. A\n\
         missing term is listed in the report and reads as 0, and the handler goes on. Keywords and events are in\n\
         [director.md](director.md). A test writes this page when it is run with `GREENROOM_UPDATE=1`.\n{tables}"
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/director-lingo.md");
    if std::env::var_os("GREENROOM_UPDATE").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().replace('\r', "") == page,
        "docs/director-lingo.md is out of date"
    );
}
