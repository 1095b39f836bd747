//! What the machine runs.

use std::collections::BTreeMap;

use super::{Value, Word};
use crate::format::{Name, Version};

/// A script's handlers.
#[derive(Debug, Default)]
pub struct Program {
    pub version: Version,
    pub handlers: BTreeMap<Name, Handler>,
    /// Lines that make no sense, with the reason. Each is an error only if it is reached.
    pub faults: Vec<(u32, String)>,
}

#[derive(Debug, Default)]
pub struct Handler {
    pub parameters: Vec<Name>,
    /// Each with its line.
    pub code: Vec<(Instruction, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Local,
    Global,
    Permanent,
}

#[derive(Clone, Debug)]
pub enum Instruction {
    Push(Value),
    Me,
    Target,
    Load(Name),
    Store(Name),
    /// These take the index from the stack.
    LoadElement(Name),
    StoreElement(Name),
    Declare(Scope, Name),
    Dump(Scope, Name),
    Not,
    Negate,
    Operate(Word),
    Pop,
    Jump(usize),
    JumpUnless(usize),
    /// If the top of the stack has this truth, leaves that as the result and jumps.
    ShortCircuit(bool, usize),
    /// Takes a counter, a limit and a step, and says whether the loop goes on.
    InRange,
    /// These take their count of arguments, and leave one value.
    Call(Name, usize),
    Command(Word, usize),
    /// The command, how many arguments name the receiver, the handler, and how many it takes.
    Send(Word, usize, Name, usize),
    Return,
    Pass,
    Fault(String),
}
