//! The standard library. Functions that call back into scripts are in `prelude.lua`, so that they can yield.

mod basic;
mod io;
mod maths;
mod pattern;
pub mod printf;
mod strings;
mod tasks;

use std::collections::HashMap;
use std::sync::LazyLock;

use greenroom_core::Result;
pub use io::Files;

use super::machine::Machine;
use super::native::{Call, Host, Outcome};
use super::tags::{self, Event};
use super::value::Value;

/// The prelude's name, which errors pass over.
pub const FILE: &str = "(library)";
/// The global that runs its arguments one after another.
pub const IN_TURN: &str = "  in turn";

type Library<'a, 'b> = Call<'a, dyn Host + 'b>;
type Function = (&'static str, fn(&mut Library<'_, '_>) -> Outcome);

const GROUPS: [&[Function]; 5] =
    [basic::FUNCTIONS, strings::FUNCTIONS, maths::FUNCTIONS, io::FUNCTIONS, tasks::FUNCTIONS];

static BY_NAME: LazyLock<HashMap<&[u8], Function>> = LazyLock::new(|| {
    GROUPS.into_iter().flatten().map(|function| (function.0.as_bytes(), *function)).collect()
});

pub fn install(lua: &mut Machine, host: &mut dyn Host) -> Result<()> {
    GROUPS.into_iter().flatten().for_each(|function| lua.register(function.0));
    lua.set_global("PI", std::f32::consts::PI);
    let power = lua.native("math_pow");
    _ = lua.tags.set(tags::USERDATA, Event::Pow, power);
    let prelude = lua.load(include_bytes!("prelude.lua"), FILE)?;
    lua.run_now(prelude, host).map(drop)
}

pub fn is_standard(name: &str) -> bool {
    BY_NAME.contains_key(name.as_bytes())
}

pub fn call(lua: &mut Machine, host: &mut dyn Host, name: &[u8], arguments: &[Value]) -> Outcome {
    match BY_NAME.get(name) {
        Some(&(name, function)) => function(&mut Call { lua, host, name, arguments }),
        None => host.call(lua, name, arguments),
    }
}
