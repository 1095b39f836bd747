//! Pieces of source, with what is needed to join them.

use crate::format::opcodes::Op;
use crate::script::compile::{BINARY, UNARY};
use crate::script::lexer::is_name;

const LITERAL: u8 = 8;
/// Binds so tightly that it can be indexed or called.
const PREFIX: u8 = 9;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Plain,
    /// A string that is also a name.
    Word(String),
    Function,
    /// A function whose first parameter is called `self`.
    Method,
    /// A further result of the call below it.
    Result,
    /// A further nil of the one instruction that pushed the nil below it.
    Padding,
    /// The receiver of a method, which the callee's text already holds.
    Receiver,
    /// A constructor, and whether its last part has keys.
    Table(Option<bool>),
}

#[derive(Clone, Debug, Default)]
pub struct Expression {
    pub text: String,
    binding: u8,
    pub kind: Kind,
}

impl Expression {
    pub fn prefix(text: String) -> Self {
        Self { text, binding: PREFIX, kind: Kind::Plain }
    }

    pub fn literal(text: impl Into<String>, kind: Kind) -> Self {
        Self { text: text.into(), binding: LITERAL, kind }
    }

    pub fn number(number: f32) -> Self {
        let text = match number.abs() {
            size if size.is_nan() => "(0 / 0)".into(),
            f32::INFINITY => "1e99".into(),
            size if size != 0.0 && !(1e-6..1e15).contains(&size) => format!("{size:e}"),
            size => size.to_string(),
        };
        let size = Self::literal(text, Kind::Plain);
        if number < 0.0 { size.unary("-") } else { size }
    }

    pub fn string(bytes: &[u8]) -> Self {
        let escape = |&byte: &u8| match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' => byte.escape_ascii().to_string(),
            b' '..=b'~' => char::from(byte).into(),
            _ => format!("\\{byte:03}"),
        };
        let inner: String = bytes.iter().map(escape).collect();
        Self::literal(format!("\"{inner}\""), if is_name(bytes) { Kind::Word(inner) } else { Kind::Plain })
    }

    fn binding_at_least(self, binding: u8) -> String {
        if self.binding >= binding { self.text } else { format!("({})", self.text) }
    }

    pub fn followed_by(self, suffix: &str) -> Self {
        Self::prefix(self.binding_at_least(PREFIX) + suffix)
    }

    /// With a dot, if the key allows one.
    pub fn field(self, key: &Self) -> Self {
        match &key.kind {
            Kind::Word(name) => self.followed_by(&format!(".{name}")),
            _ => self.index(key),
        }
    }

    pub fn index(self, key: &Self) -> Self {
        self.followed_by(&format!("[{}]", key.text))
    }

    pub fn unary(self, sign: &str) -> Self {
        Self {
            text: format!("{sign}{}", self.binding_at_least(UNARY + 1)),
            binding: UNARY,
            kind: Kind::Plain,
        }
    }

    pub fn binary(self, op: Op, right: Self) -> Self {
        let (sign, _, binding) = BINARY.into_iter().find(|entry| entry.1 == op).unwrap_or(BINARY[0]);
        let to_right = u8::from(op == Op::Power);
        let text = self.binding_at_least(binding + to_right) + " " + sign + " ";
        Self { text: text + &right.binding_at_least(binding + 1 - to_right), binding, kind: Kind::Plain }
    }

    pub fn as_key(&self) -> String {
        match &self.kind {
            Kind::Word(name) => name.clone(),
            _ => format!("[{}]", self.text),
        }
    }

    /// Adds items to a constructor. Returns whether it is one.
    pub fn extend_table(&mut self, items: &[String], keyed: bool) -> bool {
        let Kind::Table(last) = self.kind else { return false };
        self.text.pop();
        self.text += last.map_or("", |last| if last == keyed { ", " } else { "; " });
        self.text += &(items.join(", ") + "}");
        self.kind = Kind::Table(Some(keyed));
        true
    }
}

pub fn list(values: &[Expression]) -> String {
    let shown = values.iter().filter(|value| !matches!(value.kind, Kind::Result | Kind::Receiver));
    shown.map(|value| value.text.as_str()).collect::<Vec<_>>().join(", ")
}

pub enum Statement {
    Plain(String),
    Return(String),
    /// Without its last `end`, so that an `else` that holds only this can become `elseif`.
    If(String),
    /// The lines inside a `do`.
    Scope(String),
}

pub fn indented(lines: &str) -> String {
    lines.lines().map(|line| format!("    {line}\n")).collect()
}

pub fn lines(statements: Vec<Statement>) -> String {
    let count = statements.len();
    let line = |(index, statement): (usize, Statement)| match statement {
        Statement::Return(text) if index + 1 < count => format!("do {text} end\n"),
        Statement::Plain(text) | Statement::Return(text) => text + "\n",
        Statement::If(text) => text + "end\n",
        Statement::Scope(text) => format!("do\n{}end\n", indented(&text)),
    };
    let mut text = String::new();
    for line in statements.into_iter().enumerate().map(line) {
        // Else the bracket would call what the line before ends with.
        if line.starts_with('(') && text.pop().is_some() {
            text += ";\n";
        }
        text += &line;
    }
    text
}

/// The body of a loop or a branch, which needs no `do` around its own locals.
pub fn body(mut statements: Vec<Statement>) -> String {
    if let Some(Statement::Scope(text)) = statements.last() {
        let inner = Statement::Plain(text.trim_end().into());
        statements.pop();
        statements.push(inner);
    }
    indented(&lines(statements))
}
