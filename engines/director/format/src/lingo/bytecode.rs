//! Director's own instructions, one for one, with names and constants looked up and jumps counted in
//! instructions. The reader and the compiler make these; the writer, decompiler and machine take them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Name;
use crate::{Dialect, Version};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub version: Version,
    /// Set if this is a factory, whose handlers are its methods and whose properties its instance variables.
    pub factory: Option<Name>,
    pub properties: Vec<Name>,
    pub globals: Vec<Name>,
    pub handlers: Vec<Handler>,
}

impl Script {
    pub fn dialect(&self) -> Dialect {
        Dialect::of(self.version)
    }

    /// What a parameter's or local's index is multiplied by when it is pushed to name that variable.
    pub fn variable_stride(&self) -> i32 {
        match self.version {
            version if version >= Version::D8_5 => 1,
            version if version >= Version::D5 => 8,
            _ => 6,
        }
    }

    /// The same for [`Op::Put`], which stopped scaling before the other instructions did.
    pub fn put_stride(&self) -> i32 {
        if self.version >= Version::D7 { 1 } else { self.variable_stride() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handler {
    /// `None` for the lines of a script that stand outside any handler.
    pub name: Option<Name>,
    pub parameters: Vec<Name>,
    pub locals: Vec<Name>,
    pub globals: Vec<Name>,
    pub code: Vec<Op>,
}

/// Says what the values on the stack name: a variable by name or scaled index, or a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VariableKind {
    /// 1 and 2
    Global,
    /// 3
    Property,
    /// 4
    Parameter,
    /// 5
    Local,
    /// 6. From version 5 a cast library lies above the member.
    Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Placement {
    Into,
    After,
    Before,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    /// 0x01
    Return,
    /// 0x02
    ReturnFromMethod,
    /// 0x04
    Multiply,
    Add,
    Subtract,
    Divide,
    Modulo,
    Negate,
    /// 0x0a
    Join,
    JoinWithSpace,
    Less,
    LessOrEqual,
    NotEqual,
    Equal,
    /// 0x10
    Greater,
    GreaterOrEqual,
    And,
    Or,
    Not,
    Contains,
    Starts,
    /// 0x17. The first and last char, word, item and line, then the text.
    GetChunk,
    HiliteChunk,
    Intersects,
    Within,
    GetField,
    /// 0x1c
    StartTell,
    EndTell,
    MakeList,
    MakePropertyList,
    /// 0x21
    Swap,
    /// 0x03, 0x41, 0x6e, 0x6f, or a constant (0x44)
    PushInteger(i32),
    /// 0x71, or a constant
    PushFloat(f64),
    /// A constant, in the movie's character set.
    PushString(Arc<[u8]>),
    /// 0x42: gathers the arguments of a call whose result is not wanted.
    StatementArguments(u16),
    /// 0x43
    Arguments(u16),
    /// 0x45
    PushSymbol(Name),
    /// 0x46
    PushVariableName(Name),
    /// 0x48, 0x49
    GetGlobal(Name),
    GetProperty(Name),
    GetParameter(u16),
    GetLocal(u16),
    /// 0x4e, 0x4f
    SetGlobal(Name),
    SetProperty(Name),
    SetParameter(u16),
    SetLocal(u16),
    /// 0x53. Targets index the handler's code.
    Jump(u32),
    EndRepeat(u32),
    JumpIfFalse(u32),
    /// 0x56. Indexes the script's handlers.
    CallLocal(u16),
    Call(Name),
    /// 0x58: `name(mMethod, ...)`, where the name may be a variable that holds an object.
    CallVariable(VariableKind),
    /// 0x59
    Put(Placement, VariableKind),
    PutChunk(Placement, VariableKind),
    DeleteChunk(VariableKind),
    /// 0x5c: a property by its group, with its number on the stack.
    GetNumbered(u8),
    SetNumbered(u8),
    /// 0x5f
    GetMovieProperty(Name),
    SetMovieProperty(Name),
    GetObjectProperty(Name),
    SetObjectProperty(Name),
    /// 0x63
    CallTold(Name),
    Peek(u16),
    Pop(u16),
    /// 0x66: `the name`, above an empty argument list.
    GetThe(Name),
    /// 0x67: `object.name(...)`.
    CallMethod(Name),
    /// 0x6d. A parameter's or local's index is not scaled for this.
    PushChunkVariable(VariableKind),
    /// 0x70
    GetChainedProperty(Name),
    /// 0x72
    GetTopLevelProperty(Name),
    /// 0x73
    NewObject(Name),
    Unknown {
        opcode: u8,
        operand: u32,
    },
}
