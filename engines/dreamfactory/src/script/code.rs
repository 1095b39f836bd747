//! What the machine runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Value, Word};
use crate::format::{Name, Version};

/// A script's handlers.
#[derive(Debug, Default)]
pub struct Program {
    pub handlers: BTreeMap<Name, Arc<Handler>>,
    /// Lines that make no sense, with the reason. Each is an error only if it is reached.
    pub faults: Vec<(u32, String)>,
}

/// A save holds those that are running.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Handler {
    pub version: Version,
    pub parameters: Vec<Name>,
    /// Each with its line.
    pub code: Vec<(Instruction, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    Local,
    Global,
    Permanent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
