//! The stand-in for native code that we cannot run.

use serde::{Deserialize, Serialize};

use super::{Form, Xtra, XtraTerms};
use crate::format::lingo::Name;
use crate::lingo::values::{ExternalId, Value};
use crate::terms::Request;
use crate::world::Playback;

#[derive(Debug, Serialize, Deserialize)]
pub struct Absent {
    pub name: Name,
    pub form: Form,
}

impl Xtra for Absent {
    fn terms(_: &mut XtraTerms) {}
}

/// Any call is taken for one of its methods, but for those that ask about the value itself.
pub fn ask(
    playback: &mut Playback,
    id: ExternalId,
    library: &Name,
    name: &Name,
    request: Request,
) -> Option<Value> {
    match (request, name.folded()) {
        (Request::Get | Request::Set(_), _) => Some(0.into()),
        (_, "objectp" | "voidp" | "ilk" | "string" | "put") => None,
        (_, method) => {
            let zero = playback.unimplemented("Xtra", library.as_str());
            Some(if method == "new" { Value::External(id) } else { zero })
        }
    }
}
