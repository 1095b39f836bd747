//! Scripts as they are stored: tokens of eight bytes, then their strings.

use std::collections::BTreeMap;

use greenroom_core::{Context, Result, Writer};

use super::fields::{Fields, encode_text};
use super::{Container, Name, Slot};

const TEXT: u16 = 3;
const NUMBER: u16 = 4;
const NAME: u16 = 5;
const LINE_END: u16 = 6;
const COMMENT: u16 = 7;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Text(Name),
    Number(u32),
    Name(Name),
    /// With the indent of the next line.
    LineEnd(u32),
    Comment(Name),
    /// A keyword, an operator or a command, by its id.
    Word(u16),
}

pub fn read_tokens(file: &Container, slot: Slot) -> Result<Vec<Token>> {
    let block = file.block(slot)?;
    let (mut reader, mut tokens) = (block.reader(), Vec::new());
    let mut read = || {
        if block.tag().is_some() {
            return Err(reader.damaged("a script is expected here"));
        }
        while !reader.at_end() {
            let (start, id) = (reader.position(), reader.u16()?);
            if id == 0 {
                return Ok(());
            }
            let operand = reader.u32()?;
            reader.skip(2)?;
            let text = || reader.name(start.saturating_add(operand as usize));
            tokens.push(match id {
                TEXT => Token::Text(text()?),
                NUMBER => Token::Number(operand),
                NAME => Token::Name(text()?),
                LINE_END => Token::LineEnd(operand),
                COMMENT => Token::Comment(text()?),
                1 | 4000..25_000 => Token::Word(id),
                _ => return Err(reader.damaged(format!("a token with id {id}"))),
            });
        }
        if tokens.is_empty() { Ok(()) } else { Err(reader.damaged("the script has no end")) }
    };
    read().within(|| slot.to_string())?;
    Ok(tokens)
}

pub fn write_tokens(tokens: &[Token]) -> Vec<u8> {
    let (mut stream, mut pool, mut pooled) = (Writer::little(), Writer::little(), BTreeMap::new());
    for (index, token) in tokens.iter().enumerate() {
        let mut offset = |text: &Name| {
            let start = *pooled.entry(text.to_string()).or_insert(pool.position());
            if start == pool.position() {
                pool.pascal(&encode_text(text));
            }
            (8 * (tokens.len() + 1 - index) + start) as u32
        };
        let (id, operand) = match token {
            Token::Text(text) => (TEXT, offset(text)),
            Token::Number(number) => (NUMBER, *number),
            Token::Name(name) => (NAME, offset(name)),
            Token::LineEnd(indent) => (LINE_END, *indent),
            Token::Comment(text) => (COMMENT, offset(text)),
            Token::Word(id) => (*id, 0),
        };
        stream.u16(id).u32(operand).u16(0);
    }
    stream.zeros(8).bytes(&pool.finish());
    stream.finish()
}
