use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::Host;
use crate::assets::{AssetId, Assets};
use crate::format::lingo::{Name, Script};
use crate::script::values::{Fallible, Value};
use greenroom_core::{Error, Result};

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
                (part, member) == (other_part, other)
            }
            (Self::Compiled(one), Self::Compiled(other)) => one == other,
            _ => false,
        }
    }
}

/// A script that can be named in a save. It outlives its movie for as long as something runs it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Code(Arc<Named>);

#[derive(Debug, Serialize, Deserialize)]
struct Named {
    origin: Origin,
    /// The member's or factory's name.
    title: String,
    /// How an error names it.
    place: String,
    #[serde(skip)]
    script: OnceLock<Arc<Script>>,
}

impl Code {
    pub fn new(origin: Origin, script: Arc<Script>, title: String, place: String) -> Self {
        Self(Arc::new(Named { origin, title, place, script: script.into() }))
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

    pub fn loaded(&self) -> Option<&Arc<Script>> {
        self.0.script.get()
    }

    #[inline]
    pub fn script(&self, host: &mut dyn Host) -> Fallible<&Arc<Script>> {
        Ok(self.loaded().map_or_else(|| self.load(host.assets()), Ok)?)
    }

    /// Finds the script again after a save was loaded.
    pub fn load(&self, assets: &mut Assets) -> Result<&Arc<Script>> {
        let script = match &self.0.origin {
            Origin::Stored { member, part } => {
                let movie = assets.movie(&member.file)?;
                let script = movie.scripts.get(&member.member).and_then(|scripts| scripts.get(*part));
                Arc::new(script.ok_or_else(|| Error::missing(format!("{} is gone", self.place())))?.clone())
            }
            Origin::Compiled(script) => Arc::clone(script),
        };
        Ok(self.0.script.get_or_init(|| script))
    }

    /// `None` names the lines outside any handler.
    pub fn handler(&self, host: &mut dyn Host, name: Option<&Name>) -> Fallible<Option<Callee>> {
        let index = self.script(host)?.handlers.iter().position(|handler| handler.name.as_ref() == name);
        Ok(index.map(|handler| Callee { code: self.clone(), handler, receiver: Value::Void }))
    }
}

/// A handler that has been found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Callee {
    pub code: Code,
    pub handler: usize,
    /// The object whose properties it sees. Void stands for the script's own.
    pub receiver: Value,
}
