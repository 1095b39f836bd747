//! Xtras. FileIO is built in; any other is reported by name, and every call on it gives 0.

use super::External;
use crate::format::lingo::Name;
use crate::script::library::Arguments;
use crate::script::values::{Fallible, Value, Values};
use crate::world::Playback;

impl Playback<'_> {
    pub(in crate::world) fn xtra_command(
        &mut self,
        values: &Values,
        name: &Name,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let id = match (name.folded(), &arguments[0]) {
            ("xtra", xtra) => {
                let xtra = if *xtra == Value::Integer(1) {
                    "fileio".into()
                } else {
                    Name::from(values.decode(xtra))
                };
                return self.world.externals.intern(External::Xtra(xtra)).map(|id| Some(Value::External(id)));
            }
            ("getosdirectory", _) => return Ok(Some(values.encode(&self.path_text("")))),
            ("objectp" | "voidp" | "ilk" | "string" | "put", _) => return Ok(None),
            (_, &Value::External(id)) => id,
            _ => return Ok(None),
        };
        match self.world.externals.get(id) {
            Some(External::Xtra(xtra)) if xtra.folded() == "fileio" && name.folded() == "new" => self
                .world
                .externals
                .add(External::FileXtra(Default::default()))
                .map(|id| Some(Value::External(id))),
            Some(External::Xtra(xtra)) => {
                self.output.report(greenroom_core::Problem::unimplemented("Xtra", xtra.as_str()));
                Ok(Some(if name.folded() == "new" { arguments[0].clone() } else { 0.into() }))
            }
            Some(External::FileXtra(_)) => {
                let call = |file: &mut super::OpenFile, playback: &mut Self| {
                    file.call_as_xtra(playback, values, name.folded(), Arguments(&arguments.0[1..]))
                };
                self.with_file(id, call).unwrap_or(Ok(None))
            }
            _ => Ok(None),
        }
    }
}
