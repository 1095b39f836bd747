//! Compiled Lua, as GrimE stores it.

use greenroom_core::{Context, Error, Reader, Result, Writer, limits};

use super::fields::{ReadFields, WriteFields, decode_text, encode_text};
use super::opcodes::{Instruction, assemble, disassemble};

const SIGNATURE: &[u8] = b"\x1bLua";
/// Version 3.1, with numbers of four bytes.
const DIALECT: [u8; 2] = [0x31, 4];
/// What the games' scripts have as their test number.
const TEST_BYTES: &[u8] = b"F\x0a\xbf\x17";
const VARIADIC: u8 = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    pub file: String,
    /// Where it is defined; 0 for a whole chunk.
    pub line: u16,
    pub stack_size: u8,
    pub parameters: u8,
    /// Further arguments arrive in the table `arg`.
    pub variadic: bool,
    pub code: Vec<Instruction>,
    pub constants: Vec<Constant>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    /// A slot that an optimiser has emptied.
    Nil,
    Number(f32),
    Text(Vec<u8>),
    Function(Function),
}

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// A file holds one chunk or several, which run in turn.
pub fn read(bytes: &[u8]) -> Result<Vec<Function>> {
    let (mut from, mut chunks) = (Reader::big(bytes), Vec::new());
    while chunks.is_empty() || recognises(from.rest()) {
        if from.bytes(4).ok() != Some(SIGNATURE) {
            return Err(Error::unsupported("not compiled Lua"));
        }
        if from.array()? != DIALECT {
            return Err(Error::unsupported("compiled Lua of another version than GrimE's 3.1"));
        }
        from.skip(TEST_BYTES.len())?;
        chunks.push(read_function(&mut from, "", 0)?);
    }
    Ok(chunks)
}

fn read_string(from: &mut Reader) -> Result<Vec<u8>> {
    let length = from.u16()?;
    Ok(from.bytes(length.into())?.iter().map(|byte| !byte).take_while(|&byte| byte != 0).collect())
}

fn read_function(from: &mut Reader, outer_file: &str, depth: usize) -> Result<Function> {
    if depth > limits::NESTING {
        return Err(from.damaged("functions nest too deeply"));
    }
    let (line, file, code_bytes) = (from.u16()?, decode_text(&read_string(from)?), from.count()?);
    let file = if file.is_empty() { outer_file.into() } else { file };
    let code_at = from.position() as u64;
    let mut code = from.take(code_bytes)?;
    let [stack_size, arguments] = code.array()?;
    let code = disassemble(code.rest()).map_err(|error| Error::damaged(error.cause()).at(code_at));
    let code = code.within(|| format!("the function at line {line}"))?;
    let count = from.u16()?;
    let mut constants = from.records(count.into(), 1, |from| match from.u8()? {
        b'N' => Ok(Constant::Number(f32::from_le_bytes(from.array()?))),
        b'S' => read_string(from).map(Constant::Text),
        b'F' | 0..=7 => Ok(Constant::Nil),
        other => Err(from.damaged(format!("a constant of kind {other}"))),
    })?;
    for _local_name in 0..from.u16()? {
        from.skip(2).and_then(|()| read_string(from))?;
    }
    while from.u8()? == b'#' {
        let index = from.u16()?;
        let slot =
            constants.get_mut(usize::from(index)).ok_or_else(|| from.damaged("a function has no slot"))?;
        *slot = Constant::Function(read_function(from, &file, depth + 1)?);
    }
    if code.iter().any(|step| step.op.names_constant() && step.operand as usize >= constants.len()) {
        return Err(Error::damaged("an instruction names a constant that is not there").at(code_at));
    }
    let variadic = arguments >= VARIADIC;
    let parameters = if variadic { arguments - VARIADIC } else { arguments };
    Ok(Function { file, line, stack_size, parameters, variadic, code, constants })
}

pub fn write(main: &Function) -> Result<Vec<u8>> {
    let mut to = Writer::big();
    write_function(to.bytes(SIGNATURE).bytes(&DIALECT).bytes(TEST_BYTES), main)?;
    Ok(to.finish())
}

fn write_count(to: &mut Writer, count: usize, what: &str) -> Result<()> {
    to.u16(count.try_into().map_err(|_| Error::invalid(format!("compiled Lua cannot hold {count} {what}")))?);
    Ok(())
}

fn write_string(to: &mut Writer, text: &[u8]) -> Result<()> {
    write_count(to, text.len() + 1, "bytes in one string")?;
    text.iter().chain(&[0]).fold(to, |to, byte| to.u8(!byte));
    Ok(())
}

fn write_function(to: &mut Writer, function: &Function) -> Result<()> {
    write_string(to.u16(function.line), &encode_text(&function.file))?;
    let code = assemble(&function.code)?;
    let arguments = function.parameters + if function.variadic { VARIADIC } else { 0 };
    to.count(code.len() + 2).u8(function.stack_size).u8(arguments).bytes(&code);
    write_count(to, function.constants.len(), "constants in one function")?;
    for constant in &function.constants {
        match constant {
            Constant::Nil => _ = to.u8(b'N').u32(0),
            Constant::Number(number) => _ = to.u8(b'N').bytes(&number.to_le_bytes()),
            Constant::Text(text) => write_string(to.u8(b'S'), text)?,
            Constant::Function(_) => _ = to.u8(b'F'),
        }
    }
    to.u16(0);
    for (index, constant) in function.constants.iter().enumerate() {
        if let Constant::Function(inner) = constant {
            write_function(to.u8(b'#').u16(index as u16), inner)?;
        }
    }
    to.u8(b'$');
    Ok(())
}
