//! A game's web page, whose `embed` or `object` tag names the movie and gives it its parameters.

use greenroom_files::{File, Tree};
use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::title::is_playable;
use crate::world::paths::Paths;

const LARGEST_PAGE: usize = 1 << 20;

pub(crate) type Parameters = Vec<(String, String)>;

pub(crate) struct Embedding {
    /// As the page spells it.
    pub source: String,
    /// Its path in the game's tree, if it is there.
    pub movie: Option<String>,
    pub parameters: Parameters,
}

pub(crate) fn is_page(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    [".htm", ".html", ".shtml", ".php", ".asp"].iter().any(|ending| path.ends_with(ending))
}

/// Of each Director movie that the page shows.
pub(crate) fn embeddings(page: &File, tree: &Tree) -> Vec<Embedding> {
    let text = page.data.head(LARGEST_PAGE as u64).unwrap_or_default();
    let embedding = |parameters: Parameters| {
        let source = parameters.iter().find(|(name, _)| name.eq_ignore_ascii_case("src"))?.1.clone();
        let (paths, file) =
            (Paths::beside(tree, &page.path), source.split(['?', '#']).next()?.replace("%20", " "));
        let movie = paths.movie(&file).filter(|path| tree.get(path).is_some_and(is_playable));
        (movie.is_some() || file.to_ascii_lowercase().ends_with(".dcr")).then_some(Embedding {
            source,
            movie,
            parameters,
        })
    };
    tags(&String::from_utf8_lossy(&text), true).into_iter().filter_map(embedding).collect()
}

fn tags(html: &str, reads_scripts: bool) -> Vec<Parameters> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let (mut found, mut in_script, mut emitter) =
        (Vec::<Parameters>::new(), false, DefaultEmitter::default());
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                let attribute =
                    |name: &[u8]| tag.attributes.get(name).map(|value| text(value)).unwrap_or_default();
                in_script = &**tag.name == b"script";
                match (&tag.name[..], found.last_mut()) {
                    (b"embed" | b"object", _) => found
                        .push(tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect()),
                    (b"param", Some(object)) => object.push((attribute(b"name"), attribute(b"value"))),
                    _ => {}
                }
            }
            Token::String(script) if in_script && reads_scripts => found.extend(written_by(&text(&script))),
            Token::EndTag(_) => in_script = false,
            _ => {}
        }
    }
    found
}

/// By Adobe's `AC_SW_RunContent("src", ...)`, or by `document.write`.
fn written_by(script: &str) -> Vec<Parameters> {
    let pairs = |call: &str| {
        let arguments = literals(call.split(");").next().unwrap_or_default());
        arguments.as_chunks().0.iter().cloned().map(|[name, value]| (name, value)).collect()
    };
    script.split("RunContent").skip(1).map(pairs).chain(tags(&literals(script).concat(), false)).collect()
}

/// The strings of a script, in order.
fn literals(script: &str) -> Vec<String> {
    let (mut found, mut rest) = (Vec::new(), script.chars());
    while let Some(quote) = rest.find(|mark| matches!(mark, '"' | '\'')) {
        let mut literal = String::new();
        while let Some(next) = rest.next().filter(|&next| next != quote && next != '\n') {
            literal.extend(if next == '\\' {
                rest.next().map(|it| if it == 'n' { ' ' } else { it })
            } else {
                Some(next)
            });
        }
        found.push(literal);
    }
    found
}
