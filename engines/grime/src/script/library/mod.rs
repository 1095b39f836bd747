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
    for (name, words) in [("_VERSION", "Lua 3.1 (alpha)"), ("_TRIGMODE", "deg")] {
        let words = lua.heap.text(words);
        lua.set_global(name, words);
    }
    io::install(lua);
    let power = lua.native("math_pow");
    _ = lua.tags.set(tags::USERDATA, Event::Pow, power);
    let prelude = lua.load(include_bytes!("prelude.lua"), FILE)?;
    lua.run_now(prelude, host).map(drop)
}

pub fn is_standard(name: &str) -> bool {
    BY_NAME.contains_key(name.as_bytes())
}

/// What a call counts against the tick's budget, so that an endless loop of slow ones is soon stopped.
fn cost(lua: &Machine, name: &[u8], arguments: &[Value]) -> usize {
    let length = |value: &Value| if let Value::Text(slot) = value { lua.heap.bytes(*slot).len() } else { 0 };
    let bytes = |skipped: usize| arguments.iter().skip(skipped).map(length).sum::<usize>();
    4 + match name {
        // These look at only a part of their first argument, or count their own steps.
        b"strlen" | b"strsub" | b"strbyte" | b"ascii" | b"type" | b"tag" | b"next" => 0,
        b"strfind" | b"gsub" => 10 + bytes(1),
        b"date" | b"setfallback" | b"settagmethod" | b"gettagmethod" | b"copytagmethods" => 200 + bytes(0),
        _ if name.ends_with(b"_script") || name.ends_with(b"_scripts") => 10 + lua.tasks.iter().len() / 4,
        _ => 6 + bytes(0) / 16,
    }
}

pub fn call(lua: &mut Machine, host: &mut dyn Host, name: &[u8], arguments: &[Value]) -> Outcome {
    let work_before = host.work();
    lua.charge(cost(lua, name, arguments));
    let outcome = match BY_NAME.get(name) {
        Some(&(name, function)) => function(&mut Call { lua, host, name, arguments }),
        None => host.call(lua, name, arguments),
    };
    lua.charge(host.work().wrapping_sub(work_before));
    outcome
}
