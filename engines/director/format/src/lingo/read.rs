//! Reads `Lscr`: one compiled script.

use std::collections::BTreeSet;

use greenroom_core::{ByteOrder, Context, Error, Reader, Result};

use super::{Handler, Name, NameTable, Op, Script, VariableKind, extended, opcodes};
use crate::Version;

/// The first handler holds the lines that stand outside any handler.
pub(super) const HAS_LOOSE_LINES: u32 = 1 << 9;
/// The kind of constant that holds a whole script, compiled by another engine.
const JAVASCRIPT: u32 = 11;
pub(super) const IS_FACTORY: u32 = 1 << 4;

pub(super) struct StoredScript {
    pub script: Script,
    /// For a factory, the place in the context, from 0, of the script that defines it.
    pub parent: Option<usize>,
}

pub(super) fn script(chunk: Reader<'_>, names: &NameTable, version: Version) -> Result<StoredScript> {
    let chunk = chunk.with_order(ByteOrder::Big);
    let parent = usize::try_from(chunk.at(22)?.i16()?).ok();
    let flags = chunk.at(38)?.u32()?;
    let factory = names.get(chunk.at(48)?.u16()?.into()).filter(|_| flags & IS_FACTORY != 0).cloned();
    let parent = parent.filter(|_| factory.is_some());
    let mut script =
        Script { version, factory, properties: Vec::new(), globals: Vec::new(), handlers: Vec::new() };
    let stride = script.variable_stride() as u32;
    let mut parts = Parts { chunk: &chunk, names, stride, constants: Vec::new(), unread: chunk.remaining() };

    let mut header = chunk.at(60)?;
    script.properties = parts.declared_names(&mut header)?;
    script.globals = parts.declared_names(&mut header)?;
    let (handler_count, mut handlers) = parts.table(&mut header)?;
    let (constant_count, mut constants) = parts.table(&mut header)?;
    header.skip(4)?;
    if version >= Version::D8_5 && constant_count > 0 && constants.clone().u32()? == JAVASCRIPT {
        return Err(greenroom_core::Error::unsupported("a script in JavaScript syntax"));
    }
    let data = header.u32()? as usize;
    parts.constants = constants.records(constant_count, 6, |record| parts.constant(record, data, version))?;
    script.handlers = handlers.records(handler_count, 42, |record| parts.handler(record, version))?;
    if let Some(first) = script.handlers.first_mut().filter(|_| flags & HAS_LOOSE_LINES != 0) {
        first.name = None;
    }
    let calls_nothing = |op: &Op| matches!(*op, Op::CallLocal(index) if usize::from(index) >= handler_count);
    if script.handlers.iter().flat_map(|handler| &handler.code).any(calls_nothing) {
        return Err(chunk.damaged("a call of a handler that the script lacks"));
    }
    if script.factory.is_some() {
        script.properties = instance_variables(&script);
    }
    Ok(StoredScript { script, parent })
}

/// A factory's table of properties holds leftovers among the real names, so the code has to confirm them.
fn instance_variables(factory: &Script) -> Vec<Name> {
    let used =
        factory.handlers.iter().flat_map(|handler| handler.code.windows(2)).filter_map(|pair| match pair {
            [Op::GetProperty(name) | Op::SetProperty(name), _] => Some(name),
            [Op::PushVariableName(_), Op::CallVariable(VariableKind::Global)] => None,
            [Op::PushVariableName(name), _] => Some(name),
            _ => None,
        });
    let me = Name::new("me");
    let mut used: BTreeSet<_> = used.chain([&me]).collect();
    factory.properties.iter().filter(|name| used.remove(name)).cloned().collect()
}

struct Parts<'a> {
    chunk: &'a Reader<'a>,
    names: &'a NameTable,
    stride: u32,
    /// Each as the instruction that pushes it.
    constants: Vec<Op>,
    /// Parts do not overlap in a sound script, so together they are no longer than it is.
    unread: usize,
}

impl<'a> Parts<'a> {
    fn spend(&mut self, bytes: usize) -> Result<()> {
        let left = self.unread.checked_sub(bytes);
        self.unread = left.ok_or_else(|| self.chunk.damaged("the script's parts are longer than it is"))?;
        Ok(())
    }

    /// A count and an offset. The offset of an empty table may be anything.
    fn table(&self, record: &mut Reader<'_>) -> Result<(usize, Reader<'a>)> {
        let (count, offset) = (record.u16()?, record.u32()?);
        Ok((count.into(), self.chunk.at(if count == 0 { 0 } else { offset as usize })?))
    }

    fn names(&mut self, record: &mut Reader<'_>) -> Result<Vec<Option<Name>>> {
        let (count, mut ids) = self.table(record)?;
        self.spend(count * 2)?;
        ids.records(count, 2, |id| Ok(self.names.get(id.u16()?.into()).cloned()))
    }

    fn declared_names(&mut self, record: &mut Reader<'_>) -> Result<Vec<Name>> {
        Ok(self.names(record)?.into_iter().flatten().collect())
    }

    /// Code counts these, so one without a name keeps its place.
    fn numbered_names(&mut self, record: &mut Reader<'_>, kind: &str) -> Result<Vec<Name>> {
        let or_number = |(index, name): (usize, Option<Name>)| match name {
            Some(name) => name,
            None if index == 0 && kind == "parameter" => Name::new("me"),
            None => Name::from(format!("{kind}{index}")),
        };
        Ok(self.names(record)?.into_iter().enumerate().map(or_number).collect())
    }

    fn constant(&mut self, record: &mut Reader<'_>, data: usize, version: Version) -> Result<Op> {
        let kind = if version >= Version::D5 { record.u32()? } else { record.u16()?.into() };
        let value = record.u32()?;
        match kind {
            4 => return Ok(Op::PushInteger(value as i32)),
            1 | 9 => {}
            _ => return Ok(Op::Unknown { opcode: 0x44, operand: kind }),
        }
        let mut stored = self.chunk.at(data.saturating_add(value as usize))?;
        let length = stored.u32()? as usize;
        self.spend(length)?;
        match (kind, length) {
            (1, _) => Ok(Op::PushString(stored.bytes(length.saturating_sub(1))?.into())),
            (_, 8) => Ok(Op::PushFloat(stored.f64()?)),
            (_, 10) => Ok(Op::PushFloat(extended::to_f64(stored.array()?))),
            _ => Err(stored.damaged(format!("a float of {length} bytes"))),
        }
    }

    fn handler(&mut self, record: &mut Reader<'_>, version: Version) -> Result<Handler> {
        let name = self.names.get(record.u16()?.into()).cloned();
        record.skip(2)?;
        let (length, offset) = (record.u32()? as usize, record.u32()? as usize);
        let mut handler = Handler {
            name,
            parameters: self.numbered_names(record, "parameter")?,
            locals: self.numbered_names(record, "local")?,
            globals: self.declared_names(record)?,
            code: Vec::new(),
        };
        record.skip(if version >= Version::D8_5 { 16 } else { 12 })?;
        self.spend(length)?;
        handler.code = self.code(self.chunk.at(offset)?.take(length)?).within(|| {
            handler.name.as_ref().map_or("the first handler".into(), |name| format!("handler {name}"))
        })?;
        Ok(handler)
    }

    fn code(&self, mut bytes: Reader<'_>) -> Result<Vec<Op>> {
        let (mut code, mut starts) = (Vec::new(), Vec::new());
        while !bytes.at_end() {
            starts.push(bytes.position() as u32);
            code.push(self.instruction(&mut bytes)?);
        }
        starts.push(bytes.position() as u32);
        for op in &mut code {
            if let Op::Jump(target) | Op::EndRepeat(target) | Op::JumpIfFalse(target) = op {
                let index = starts.binary_search(target);
                *target = index.map_err(|_| Error::damaged("a jump meets no instruction"))? as u32;
            }
        }
        Ok(code)
    }

    /// Jumps come back with the byte that they aim at.
    fn instruction(&self, bytes: &mut Reader<'_>) -> Result<Op> {
        let start = bytes.position() as u32;
        let first = bytes.u8()?;
        let (operand, signed) = match first >> 6 {
            0 => {
                let known = opcodes::PLAIN.iter().find(|(opcode, _)| *opcode == first);
                return Ok(known.map_or(Op::Unknown { opcode: first, operand: 0 }, |(_, op)| op.clone()));
            }
            1 => bytes.u8().map(|byte| (byte.into(), (byte as i8).into()))?,
            2 => bytes.u16().map(|word| (word.into(), (word as i16).into()))?,
            _ => bytes.u32().map(|long| (long, long as i32))?,
        };
        let opcode = first & 0x3f | 0x40;
        if let Some(naming) = opcodes::naming(opcode) {
            let name = self.names.get(operand).cloned();
            return name.map(naming).ok_or_else(|| bytes.damaged(format!("there is no name {operand}")));
        }
        if opcode == 0x44 {
            let constant = self.constants.get((operand / self.stride) as usize).cloned();
            return constant.ok_or_else(|| bytes.damaged(format!("there is no constant at {operand}")));
        }
        Ok(self.with_number(opcode, operand, signed, start).unwrap_or(Op::Unknown { opcode, operand }))
    }

    fn with_number(&self, opcode: u8, operand: u32, signed: i32, start: u32) -> Option<Op> {
        let count = u16::try_from(operand).ok();
        let variable = u16::try_from(operand / self.stride).ok();
        let kind = opcodes::variable_kind(operand & 0xf);
        let placement = opcodes::placement(operand >> 4);
        Some(match opcode {
            0x41 | 0x6e | 0x6f => Op::PushInteger(signed),
            0x42 => Op::StatementArguments(count?),
            0x43 => Op::Arguments(count?),
            0x4b => Op::GetParameter(variable?),
            0x4c => Op::GetLocal(variable?),
            0x51 => Op::SetParameter(variable?),
            0x52 => Op::SetLocal(variable?),
            0x53 => Op::Jump(start.wrapping_add(operand)),
            0x54 => Op::EndRepeat(start.wrapping_sub(operand)),
            0x55 => Op::JumpIfFalse(start.wrapping_add(operand)),
            0x56 => Op::CallLocal(count?),
            0x58 => Op::CallVariable(kind?),
            0x59 => Op::Put(placement?, kind?),
            0x5a => Op::PutChunk(placement?, kind?),
            0x5b => Op::DeleteChunk(kind?),
            0x5c => Op::GetNumbered(operand.try_into().ok()?),
            0x5d => Op::SetNumbered(operand.try_into().ok()?),
            0x64 => Op::Peek(count?),
            0x65 => Op::Pop(count?),
            0x6d => Op::PushChunkVariable(kind?),
            0x71 => Op::PushFloat(f32::from_bits(operand).into()),
            _ => return None,
        })
    }
}
