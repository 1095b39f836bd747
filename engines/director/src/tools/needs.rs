//! What movies need from outside themselves, found without playing them.

use std::collections::BTreeSet;

use greenroom_files::Tree;
use serde_json::{Value, json};

use super::check::links;
use super::contents::stem;
use crate::format::Movie;
use crate::format::lingo::{Name, Op};
use crate::lingo::terms::Support;
use crate::mentions::{handlers, last_part};
use crate::xtras::{self, Form};
use crate::{members, terms};

#[derive(Default)]
pub(super) struct Needs {
    files: BTreeSet<String>,
    parameters: BTreeSet<String>,
    members: BTreeSet<String>,
    xtras: BTreeSet<String>,
    /// Every name that a script calls or reads, and every handler and property that one defines.
    used: BTreeSet<Name>,
    defined: BTreeSet<Name>,
}

impl Needs {
    pub(super) fn add(&mut self, movie: &Movie, tree: &Tree) {
        let present: BTreeSet<_> = tree.paths().map(stem).collect();
        let absent = links(movie).into_iter().filter(|link| !present.contains(&stem(link)));
        self.files.extend(absent.map(|link| last_part(&link).into()));
        let unbuilt = movie.members.values().filter(|member| !members::of(&member.kind).is_built());
        self.members.extend(unbuilt.map(|member| member.kind.name().into()));
        for (script, handler) in handlers(movie) {
            self.defined.extend(handler.name.iter().chain(&script.properties).cloned());
            for code in handler.code.windows(3) {
                if let [Op::PushString(text), Op::Arguments(_), Op::Call(name) | Op::CallMethod(name)] = code
                {
                    self.note_call(name, movie.config.platform.decode(text));
                }
            }
            self.used.extend(handler.code.iter().filter_map(|op| match op {
                Op::Call(name) | Op::CallMethod(name) | Op::GetThe(name) | Op::GetMovieProperty(name) => {
                    Some(name.clone())
                }
                _ => None,
            }));
        }
    }

    fn note_call(&mut self, name: &Name, argument: String) {
        match name.folded() {
            "externalparamvalue" => _ = self.parameters.insert(argument),
            "xtra" if !xtras::names(Form::Xtra).any(|own| own.eq_ignore_ascii_case(&argument)) => {
                self.xtras.insert(argument);
            }
            _ => {}
        }
    }

    /// Those that no table has but as missing.
    fn terms(&self) -> BTreeSet<String> {
        let rows = terms::dictionary().into_iter().flat_map(|(_, terms)| terms);
        let (missing, built): (Vec<_>, Vec<_>) = rows.partition(|term| term.support == Support::Missing);
        let built: BTreeSet<_> = built.iter().flat_map(|term| &term.names).chain(&self.defined).collect();
        let missing = missing.iter().flat_map(|term| &term.names);
        missing
            .filter(|name| self.used.contains(name) && !built.contains(name))
            .map(Name::to_string)
            .collect()
    }

    pub(super) fn json(&self) -> Value {
        json!({
            "files": self.files, "parameters": self.parameters, "members": self.members, "xtras": self.xtras,
            "terms": self.terms(),
        })
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let lists = [
            ("Files that are absent", &self.files),
            ("Page parameters that it asks for", &self.parameters),
            ("Kinds of member that are not built", &self.members),
            ("Xtras that are not built", &self.xtras),
            ("Terms that are not built", &self.terms()),
        ];
        let filled = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let joined = |names: &BTreeSet<String>| Vec::from_iter(names.iter().map(String::as_str)).join(", ");
        let lines: Vec<_> = filled.map(|(title, names)| format!("  {title}: {}", joined(names))).collect();
        (!lines.is_empty()).then(|| "\nNeeds".into()).into_iter().chain(lines).collect()
    }
}
