//! The numbers of the instructions, in tables that serve both reading and writing.

use super::{Name, Op, Placement, VariableKind};

/// Instructions without an operand.
pub static PLAIN: [(u8, Op); 32] = [
    (0x01, Op::Return),
    (0x02, Op::ReturnFromMethod),
    (0x03, Op::PushInteger(0)),
    (0x04, Op::Multiply),
    (0x05, Op::Add),
    (0x06, Op::Subtract),
    (0x07, Op::Divide),
    (0x08, Op::Modulo),
    (0x09, Op::Negate),
    (0x0a, Op::Join),
    (0x0b, Op::JoinWithSpace),
    (0x0c, Op::Less),
    (0x0d, Op::LessOrEqual),
    (0x0e, Op::NotEqual),
    (0x0f, Op::Equal),
    (0x10, Op::Greater),
    (0x11, Op::GreaterOrEqual),
    (0x12, Op::And),
    (0x13, Op::Or),
    (0x14, Op::Not),
    (0x15, Op::Contains),
    (0x16, Op::Starts),
    (0x17, Op::GetChunk),
    (0x18, Op::HiliteChunk),
    (0x19, Op::Intersects),
    (0x1a, Op::Within),
    (0x1b, Op::GetField),
    (0x1c, Op::StartTell),
    (0x1d, Op::EndTell),
    (0x1e, Op::MakeList),
    (0x1f, Op::MakePropertyList),
    (0x21, Op::Swap),
];

/// The instruction of this number, if its operand is a name.
pub fn naming(opcode: u8) -> Option<fn(Name) -> Op> {
    Some(match opcode {
        0x45 => Op::PushSymbol,
        0x46 => Op::PushVariableName,
        0x48 | 0x49 => Op::GetGlobal,
        0x4a => Op::GetProperty,
        0x4e | 0x4f => Op::SetGlobal,
        0x50 => Op::SetProperty,
        0x57 => Op::Call,
        0x5f => Op::GetMovieProperty,
        0x60 => Op::SetMovieProperty,
        0x61 => Op::GetObjectProperty,
        0x62 => Op::SetObjectProperty,
        0x63 => Op::CallTold,
        0x66 => Op::GetThe,
        0x67 => Op::CallMethod,
        0x70 => Op::GetChainedProperty,
        0x72 => Op::GetTopLevelProperty,
        0x73 => Op::NewObject,
        _ => return None,
    })
}

pub fn variable_kind(number: u32) -> Option<VariableKind> {
    Some(match number {
        1 | 2 => VariableKind::Global,
        3 => VariableKind::Property,
        4 => VariableKind::Parameter,
        5 => VariableKind::Local,
        6 => VariableKind::Field,
        _ => return None,
    })
}

pub fn placement(number: u32) -> Option<Placement> {
    Some(match number {
        1 => Placement::Into,
        2 => Placement::After,
        3 => Placement::Before,
        _ => return None,
    })
}
