//! From version 1 of the state to version 2.

use greenroom_core::snapshot::{Data, Plain};
use greenroom_core::{Error, Result};

/// Version 1 stored an instruction as its family's place in a list. These are their first opcodes in Lua 3.1.
const OPCODES: [u8; 42] = [
    0, 1, 3, 8, 18, 21, 30, 40, 41, 51, 61, 65, 74, 84, 85, 86, 89, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100,
    101, 102, 103, 104, 105, 107, 109, 111, 113, 115, 117, 120, 123, 124, 126,
];

pub fn migrate(state: &mut Data, (): &mut ()) -> Result<()> {
    state.rename("booted", "has_booted")?;
    state.each("lua.heap.functions.slots.*.code", renumber)
}

fn renumber(code: &mut Data) -> Result<()> {
    let damaged = || Error::damaged("a saved function has an unknown instruction");
    for [op, ..] in code.as_bytes_mut().ok_or_else(damaged)?.as_chunks_mut::<8>().0 {
        *op = *OPCODES.get(usize::from(*op)).ok_or_else(damaged)?;
    }
    Ok(())
}
