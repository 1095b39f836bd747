//! Compiles source in one pass, to the instructions that the original compiler gives.

mod builder;
mod expression;
mod statement;

use greenroom_core::{Context, Error, Result, limits};

use super::lexer::{self, Token, at_line};
use crate::format::chunk::Function;
use crate::format::opcodes::Op;
use builder::Builder;

/// Whether the code keeps its line numbers, which the games' own scripts do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    Kept,
    /// Unless the source says `$debug`.
    Dropped,
}

/// The operators, their instructions and how tightly they bind.
pub(super) const BINARY: [(&str, Op, u8); 14] = [
    ("and", Op::And, 1),
    ("or", Op::Or, 1),
    ("==", Op::Equal, 2),
    ("~=", Op::NotEqual, 2),
    ("<", Op::Less, 2),
    ("<=", Op::LessOrEqual, 2),
    (">", Op::Greater, 2),
    (">=", Op::GreaterOrEqual, 2),
    ("..", Op::Concat, 3),
    ("+", Op::Add, 4),
    ("-", Op::Subtract, 4),
    ("*", Op::Multiply, 5),
    ("/", Op::Divide, 5),
    ("^", Op::Power, 7),
];
pub(super) const UNARY: u8 = 6;

pub fn compile(source: &[u8], file: &str, lines: Lines) -> Result<Function> {
    compile_with(source, file, lines, &|_| false)
}

pub(super) fn compile_with(
    source: &[u8],
    file: &str,
    lines: Lines,
    defined: &dyn Fn(&str) -> bool,
) -> Result<Function> {
    let tokens = lexer::tokens(source, defined).in_file(file)?;
    let mut compiler = Compiler {
        keeps_lines: lines == Lines::Kept || tokens.debug,
        tokens: tokens.list,
        position: 0,
        depth: 0,
        open: Builder::new(file, 0),
        outer: Vec::new(),
    };
    compiler.statements().in_file(file)?;
    if *compiler.peek() != Token::End {
        return Err(compiler.expected("a statement").in_file(file));
    }
    compiler.close().in_file(file)?;
    Ok(compiler.open.function)
}

struct Compiler {
    tokens: Vec<(Token, u32)>,
    position: usize,
    depth: usize,
    keeps_lines: bool,
    open: Builder,
    /// The functions around the open one, outermost first.
    outer: Vec<Builder>,
}

impl Compiler {
    fn peek(&self) -> &Token {
        &self.tokens[self.position].0
    }

    fn line(&self) -> u32 {
        self.tokens[self.position].1
    }

    fn advance(&mut self) {
        if self.keeps_lines {
            self.open.line = self.line().try_into().unwrap_or(u16::MAX);
        }
        self.position = (self.position + 1).min(self.tokens.len() - 1);
    }

    fn sees(&self, fixed: &[&str]) -> bool {
        matches!(self.peek(), Token::Fixed(word) if fixed.contains(word))
    }

    fn eat(&mut self, fixed: &str) -> bool {
        self.sees(&[fixed]).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, fixed: &str) -> Result<()> {
        if self.eat(fixed) { Ok(()) } else { Err(self.expected(&format!("`{fixed}'"))) }
    }

    fn name(&mut self) -> Result<String> {
        let Token::Name(name) = self.peek().clone() else { return Err(self.expected("a name")) };
        self.advance();
        Ok(name)
    }

    fn error(&self, cause: impl Into<String>) -> Error {
        at_line(self.line(), cause)
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.peek() {
            Token::Fixed(word) => format!("`{word}'"),
            Token::Name(name) => format!("`{name}'"),
            Token::Number(number) => number.to_string(),
            Token::Text(_) => "a string".into(),
            Token::End => "the end".into(),
        };
        self.error(format!("expected {what}, not {found}"))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= 2 * limits::NESTING {
            return Err(self.error("blocks or expressions nest too deeply"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn close(&mut self) -> Result<()> {
        self.open.emit(Op::End, 0, 0);
        let (most, parameters) = (self.open.most_height, self.open.function.parameters);
        self.open.function.stack_size = u8::try_from(most)
            .ok()
            .filter(|_| parameters < 64)
            .ok_or_else(|| self.error("a function has too many variables or arguments"))?;
        Ok(())
    }
}
