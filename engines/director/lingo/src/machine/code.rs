//! Scripts as the machine holds them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use greenroom_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::link::Routine;
use crate::format::lingo::{Handler, Name, NameMap, Script};
use crate::format::{AssetId, Version};
use crate::values::InstanceId;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Origin {
    /// A member's script (part 0) or one of the factories that it defines.
    Stored { member: AssetId, part: usize },
    /// Compiled during play, so it is saved whole.
    Compiled(Arc<Script>),
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stored { member, part }, Self::Stored { member: other, part: other_part }) => {
                (part, member.member, &member.file) == (other_part, other.member, &other.file)
            }
            (Self::Compiled(one), Self::Compiled(other)) => Arc::ptr_eq(one, other) || one == other,
            _ => false,
        }
    }
}

/// A script with its handlers, each linked when it is first called.
struct Program {
    script: Arc<Script>,
    handlers: NameMap<usize>,
    routines: Vec<OnceCell<Routine>>,
}

impl Program {
    fn new(script: Arc<Script>) -> Rc<Self> {
        // Of two handlers with one name, the first counts.
        let named = script.handlers.iter().enumerate().rev();
        let handlers = named.filter_map(|(index, handler)| Some((handler.name.clone()?, index))).collect();
        Rc::new(Self {
            handlers,
            routines: script.handlers.iter().map(|_| OnceCell::new()).collect(),
            script,
        })
    }
}

/// A script that can be named in a save. It outlives its movie for as long as something runs it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Code(Rc<Named>);

#[derive(Serialize, Deserialize)]
struct Named {
    origin: Origin,
    /// The member's or factory's name.
    title: String,
    /// How an error names it.
    place: String,
    /// Empty only between a load and [`Loader::load`].
    #[serde(skip)]
    program: OnceCell<Rc<Program>>,
}

static NO_SCRIPT: LazyLock<Arc<Script>> = LazyLock::new(|| {
    let (properties, globals, handlers) = Default::default();
    Arc::new(Script { version: Version::D4, factory: None, properties, globals, handlers })
});

impl Code {
    pub fn new(origin: Origin, script: Arc<Script>, title: String, place: String) -> Self {
        Self(Rc::new(Named { origin, title, place, program: Program::new(script).into() }))
    }

    pub fn compiled(script: Script, place: &str) -> Self {
        let script = Arc::new(script);
        Self::new(Origin::Compiled(Arc::clone(&script)), script, place.into(), place.into())
    }

    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub fn title(&self) -> &str {
        &self.0.title
    }

    pub fn place(&self) -> &str {
        &self.0.place
    }

    #[inline]
    pub fn script(&self) -> &Arc<Script> {
        self.0.program.get().map_or_else(|| &*NO_SCRIPT, |program| &program.script)
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    #[inline]
    pub(super) fn routine(&self, handler: usize) -> Option<&Routine> {
        let Program { script, routines, .. } = &**self.0.program.get()?;
        Some(routines.get(handler)?.get_or_init(|| Routine::link(script, &script.handlers[handler])))
    }

    pub fn callee(&self, handler: usize) -> Callee {
        Callee { code: self.clone(), handler, receiver: None }
    }

    #[inline]
    pub fn handler(&self, name: &Name) -> Option<Callee> {
        self.0.program.get()?.handlers.get(name).map(|&handler| self.callee(handler))
    }

    /// The lines outside any handler.
    pub fn loose_lines(&self) -> Option<Callee> {
        self.script()
            .handlers
            .iter()
            .position(|handler| handler.name.is_none())
            .map(|index| self.callee(index))
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.place())
    }
}

type FindScript<'a> = dyn FnMut(&AssetId, usize) -> Result<Option<Script>> + 'a;

/// Finds scripts again after a load. Objects of one script come to share it.
pub struct Loader<'a> {
    find: &'a mut FindScript<'a>,
    found: BTreeMap<(AssetId, usize), Rc<Program>>,
}

impl<'a> Loader<'a> {
    pub fn new(find: &'a mut FindScript<'a>) -> Self {
        Self { find, found: BTreeMap::new() }
    }

    pub fn load(&mut self, code: &Code) -> Result<()> {
        let program = match code.origin() {
            Origin::Compiled(script) => Program::new(Arc::clone(script)),
            Origin::Stored { member, part } => match self.found.get(&(member.clone(), *part)) {
                Some(program) => Rc::clone(program),
                None => {
                    let gone = || Error::missing(format!("{} is gone", code.place()));
                    let program = Program::new((self.find)(member, *part)?.ok_or_else(gone)?.into());
                    Rc::clone(self.found.entry((member.clone(), *part)).or_insert(program))
                }
            },
        };
        code.0.program.get_or_init(|| program);
        Ok(())
    }
}

/// A handler that has been found.
#[derive(Clone, Debug)]
pub struct Callee {
    pub code: Code,
    pub handler: usize,
    /// The object whose properties it sees, if not the script's own.
    pub receiver: Option<InstanceId>,
}

impl Callee {
    pub fn definition(&self) -> Option<&Handler> {
        self.code.script().handlers.get(self.handler)
    }
}

/// The handlers and factories that any script of a movie can call by name.
#[derive(Debug)]
pub struct MovieScripts {
    /// No two have the same, so a call site can tell whether what it found last still holds.
    pub(super) edition: u64,
    pub(super) callees: Vec<Callee>,
    pub(super) places: NameMap<usize>,
    factories: NameMap<Code>,
}

impl Default for MovieScripts {
    fn default() -> Self {
        static EDITIONS: AtomicU64 = AtomicU64::new(1);
        let (callees, places, factories) = Default::default();
        Self { edition: EDITIONS.fetch_add(1, Ordering::Relaxed), callees, places, factories }
    }
}

impl MovieScripts {
    /// Of two with one name, the first that is added counts.
    pub fn add(&mut self, code: &Code, is_movie_script: bool) {
        if let Some(name) = &code.script().factory {
            self.factories.entry(name.clone()).or_insert_with(|| code.clone());
            return;
        }
        for (index, handler) in code.script().handlers.iter().enumerate().filter(|_| is_movie_script) {
            if let Some(name) = handler.name.as_ref().filter(|name| !self.places.contains_key(name)) {
                self.places.insert(name.clone(), self.callees.len());
                self.callees.push(code.callee(index));
            }
        }
    }

    pub fn handler(&self, name: &Name) -> Option<&Callee> {
        self.callees.get(*self.places.get(name)?)
    }

    pub(super) fn factory(&self, name: &Name) -> Option<&Code> {
        self.factories.get(name)
    }
}
