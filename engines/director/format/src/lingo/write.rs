//! Writes Director 4's `Lscr` and `Lctx`.

use greenroom_core::{Error, Result, Writer};

use super::read::{HAS_LOOSE_LINES, IS_FACTORY};
use super::{Handler, Name, NameTable, Op, Placement, Script, VariableKind, extended, opcodes};
use crate::Version;

const HEADER_BYTES: usize = 92;
const CONTEXT_HEADER_BYTES: u16 = 42;
const STRIDE: usize = 6;
const IS_MOVIE_SCRIPT: u32 = 1 << 1;
const HAS_FACTORY: u32 = 1 << 8;
const ABSENT: u16 = 0xffff;

/// Where a script stands in its cast.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// In the context, from 0.
    pub index: u16,
    /// For a factory, the index of the script that defines it.
    pub parent: Option<u16>,
    pub member: u16,
    pub is_movie_script: bool,
    pub has_factory: bool,
}

/// From the ids of the `Lnam` chunk and of the `Lscr` chunks.
pub fn context(names: u32, scripts: &[u32]) -> Vec<u8> {
    let count = scripts.len() as u32;
    let mut chunk = Writer::big();
    chunk.zeros(8).u32(count).u32(count).u16(CONTEXT_HEADER_BYTES).u16(12).zeros(8).i32(-1);
    chunk.u32(names).u16(count as u16).u16(0).u16(ABSENT);
    for &id in scripts {
        // 4 marks an entry in use.
        chunk.u32(0).u32(id).u16(4).u16(ABSENT);
    }
    chunk.finish()
}

pub fn script(script: &Script, standing: Standing, names: &mut NameTable) -> Result<Vec<u8>> {
    if script.version >= Version::D5 {
        return Err(Error::unsupported(format!("writing scripts of Director {}", script.version)));
    }
    let mut encoder = Encoder { chunk: Writer::big(), names, constants: Vec::new() };
    encoder.chunk.zeros(HEADER_BYTES);
    let mut records = Writer::big();
    for handler in &script.handlers {
        encoder.handler(handler, &mut records)?;
    }
    let mut tables = Writer::big();
    encoder.name_list(&script.properties, &mut tables)?;
    encoder.name_list(&script.globals, &mut tables)?;
    tables.u16(short(script.handlers.len())?).u32(encoder.chunk.position() as u32);
    encoder.chunk.bytes(&records.finish());
    encoder.constants(&mut tables)?;

    let flags = [
        (standing.is_movie_script, IS_MOVIE_SCRIPT),
        (standing.has_factory, HAS_FACTORY),
        (script.factory.is_some(), IS_FACTORY),
        (script.handlers.first().is_some_and(|first| first.name.is_none()), HAS_LOOSE_LINES),
    ];
    let flags = flags.iter().filter(|(set, _)| *set).map(|(_, flag)| flag).sum();
    let factory = encoder.optional_name(script.factory.as_ref())?;
    let length = encoder.chunk.position() as u32;
    encoder.chunk.patch(8, |header| {
        header.u32(length).u32(length).u16(HEADER_BYTES as u16).u16(standing.index).u16(1);
        header.u16(standing.parent.unwrap_or(ABSENT)).u16(ABSENT).zeros(12).u32(flags).u16(0);
        header.u32(standing.member.into()).u16(factory).u16(0).u32(length).u32(0).bytes(&tables.finish())
    });
    Ok(encoder.chunk.finish())
}

fn short(number: usize) -> Result<u16> {
    number.try_into().map_err(|_| Error::too_large("a script is too long for Director 4"))
}

fn variable_number(kind: VariableKind) -> usize {
    (1..=6).find(|&number| opcodes::variable_kind(number) == Some(kind)).unwrap_or(0) as usize
}

fn put_operand(placement: Placement, kind: VariableKind) -> usize {
    (placement as usize + 1) << 4 | variable_number(kind)
}

struct Encoder<'a> {
    chunk: Writer,
    names: &'a mut NameTable,
    constants: Vec<Op>,
}

impl Encoder<'_> {
    fn optional_name(&mut self, name: Option<&Name>) -> Result<u16> {
        name.map_or(Ok(ABSENT), |name| self.names.id(name))
    }

    fn name_list(&mut self, list: &[Name], record: &mut Writer) -> Result<()> {
        record.u16(short(list.len())?).u32(self.chunk.position() as u32);
        for name in list {
            self.chunk.u16(self.names.id(name)?);
        }
        Ok(())
    }

    fn handler(&mut self, handler: &Handler, record: &mut Writer) -> Result<()> {
        let code = self.code(&handler.code)?;
        record.u16(self.optional_name(handler.name.as_ref())?).u16(ABSENT);
        record.u32(code.len() as u32).u32(self.chunk.position() as u32);
        self.chunk.bytes(&code).align(2);
        for list in [&handler.parameters, &handler.locals, &handler.globals] {
            self.name_list(list, record)?;
        }
        // The table of line lengths is empty, but readers expect it to lie before the next part.
        record.zeros(8).u32(self.chunk.position() as u32);
        self.chunk.zeros(2);
        Ok(())
    }

    fn constants(&mut self, header: &mut Writer) -> Result<()> {
        header.u16(short(self.constants.len())?).u32(self.chunk.position() as u32);
        let mut data = Writer::big();
        for constant in &self.constants {
            let offset = data.position() as u32;
            match constant {
                Op::PushString(text) => {
                    self.chunk.u16(1).u32(offset);
                    data.u32(text.len() as u32 + 1).bytes(text).u8(0).align(2);
                }
                Op::PushFloat(value) => {
                    self.chunk.u16(9).u32(offset);
                    data.u32(10).bytes(&extended::from_f64(*value));
                }
                Op::PushInteger(value) => _ = self.chunk.u16(4).i32(*value),
                _ => {}
            }
        }
        header.u32(data.position() as u32).u32(self.chunk.position() as u32);
        self.chunk.bytes(&data.finish());
        Ok(())
    }

    /// Jumps always take two bytes, so that they can be filled in last.
    fn code(&mut self, code: &[Op]) -> Result<Vec<u8>> {
        let (mut bytes, mut starts) = (Writer::big(), Vec::new());
        for op in code {
            starts.push(bytes.position());
            match (op, opcodes::PLAIN.iter().find(|(_, plain)| plain == op)) {
                (_, Some((opcode, _))) => bytes.u8(*opcode),
                (Op::Jump(_), _) => bytes.u8(0x93).u16(0),
                (Op::EndRepeat(_), _) => bytes.u8(0x94).u16(0),
                (Op::JumpIfFalse(_), _) => bytes.u8(0x95).u16(0),
                (&Op::PushInteger(value @ -0x80..0x80), _) => bytes.u8(0x41).i8(value as i8),
                (&Op::PushInteger(value @ -0x8000..0x8000), _) => bytes.u8(0x81).i16(value as i16),
                _ => match self.with_operand(op)? {
                    (opcode, operand @ ..0x100) => bytes.u8(opcode).u8(operand as u8),
                    (opcode, operand) => bytes.u8(opcode + 0x40).u16(short(operand)?),
                },
            };
        }
        starts.push(bytes.position());
        for (op, &start) in code.iter().zip(&starts) {
            if let Op::Jump(target) | Op::EndRepeat(target) | Op::JumpIfFalse(target) = *op {
                let target =
                    starts.get(target as usize).ok_or_else(|| Error::invalid("a jump out of a handler"))?;
                let distance = short(target.abs_diff(start))?;
                bytes.patch(start + 1, |at| at.u16(distance));
            }
        }
        Ok(bytes.finish())
    }

    fn with_operand(&mut self, op: &Op) -> Result<(u8, usize)> {
        let mut named = |opcode, name| self.names.id(name).map(|id| (opcode, usize::from(id)));
        let scaled = |index: &u16| usize::from(*index) * STRIDE;
        Ok(match op {
            Op::StatementArguments(count) => (0x42, (*count).into()),
            Op::Arguments(count) => (0x43, (*count).into()),
            Op::PushInteger(_) | Op::PushFloat(_) | Op::PushString(_) => {
                self.constants.push(op.clone());
                (0x44, (self.constants.len() - 1) * STRIDE)
            }
            Op::PushSymbol(name) => named(0x45, name)?,
            Op::PushVariableName(name) => named(0x46, name)?,
            Op::GetGlobal(name) => named(0x49, name)?,
            Op::GetProperty(name) => named(0x4a, name)?,
            Op::GetParameter(index) => (0x4b, scaled(index)),
            Op::GetLocal(index) => (0x4c, scaled(index)),
            Op::SetGlobal(name) => named(0x4f, name)?,
            Op::SetProperty(name) => named(0x50, name)?,
            Op::SetParameter(index) => (0x51, scaled(index)),
            Op::SetLocal(index) => (0x52, scaled(index)),
            Op::CallLocal(index) => (0x56, (*index).into()),
            Op::Call(name) => named(0x57, name)?,
            Op::CallVariable(kind) => (0x58, variable_number(*kind)),
            Op::Put(placement, kind) => (0x59, put_operand(*placement, *kind)),
            Op::PutChunk(placement, kind) => (0x5a, put_operand(*placement, *kind)),
            Op::DeleteChunk(kind) => (0x5b, variable_number(*kind)),
            Op::GetNumbered(group) => (0x5c, (*group).into()),
            Op::SetNumbered(group) => (0x5d, (*group).into()),
            Op::GetMovieProperty(name) => named(0x5f, name)?,
            Op::SetMovieProperty(name) => named(0x60, name)?,
            Op::GetObjectProperty(name) => named(0x61, name)?,
            Op::SetObjectProperty(name) => named(0x62, name)?,
            Op::CallTold(name) => named(0x63, name)?,
            Op::Peek(depth) => (0x64, (*depth).into()),
            Op::Pop(count) => (0x65, (*count).into()),
            Op::GetThe(name) => named(0x66, name)?,
            _ => return Err(Error::unsupported(format!("Director 4 has no instruction {op:?}"))),
        })
    }
}
