//! Source text to tokens. Lines that start with `$` are the preprocessor's.

use greenroom_core::{Error, Result, limits};

const KEYWORDS: [&str; 16] = [
    "and", "do", "else", "elseif", "end", "function", "if", "local", "nil", "not", "or", "repeat", "return",
    "then", "until", "while",
];
/// Longer ones first.
const SYMBOLS: [&str; 25] = [
    "...", "..", "==", "~=", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "^", "%", "(", ")", "{", "}",
    "[", "]", ";", ":", ",", ".",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A keyword or a symbol.
    Fixed(&'static str),
    Name(String),
    Number(f32),
    Text(Vec<u8>),
    End,
}

pub struct Tokens {
    /// With their lines. The last is [`Token::End`].
    pub list: Vec<(Token, u32)>,
    /// The source says `$debug`.
    pub debug: bool,
}

pub fn is_name(text: &[u8]) -> bool {
    text.first().is_some_and(|first| !first.is_ascii_digit())
        && text.iter().all(|&byte| is_name_byte(byte))
        && !KEYWORDS.iter().any(|word| word.as_bytes() == text)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn at_line(line: u32, cause: impl Into<String>) -> Error {
    Error::invalid(cause).within(format!("line {line}"))
}

struct Lexer<'a> {
    rest: &'a [u8],
    line: u32,
    /// For each open `$if`, whether its present branch is taken.
    branches: Vec<bool>,
    debug: bool,
}

/// `defined` tells `$if` whether a global has a value.
pub fn tokens(source: &[u8], defined: &dyn Fn(&str) -> bool) -> Result<Tokens> {
    let rest = source.strip_prefix(b"\xef\xbb\xbf").unwrap_or(source);
    let (mut lexer, mut list) = (Lexer { rest, line: 1, branches: Vec::new(), debug: false }, Vec::new());
    if rest.starts_with(b"#") {
        lexer.take_while(|byte| byte != b'\n');
    }
    lexer.preprocess(defined)?;
    while let Some(&first) = lexer.rest.first() {
        if first == b'\n' {
            lexer.next_byte();
            lexer.preprocess(defined)?;
        } else if first.is_ascii_whitespace() || first == 0x1a {
            lexer.next_byte();
        } else if lexer.eat(b"--") {
            lexer.take_while(|byte| byte != b'\n');
        } else {
            let line = lexer.line;
            list.push((lexer.token(first).map_err(|cause| at_line(line, cause))?, line));
        }
    }
    if !lexer.branches.is_empty() {
        return Err(at_line(lexer.line, "the source ends inside a $if"));
    }
    list.push((Token::End, list.last().map_or(1, |last| last.1)));
    Ok(Tokens { list, debug: lexer.debug })
}

impl<'a> Lexer<'a> {
    fn next_byte(&mut self) -> Option<u8> {
        let byte = *self.rest.split_off_first()?;
        self.line += u32::from(byte == b'\n');
        Some(byte)
    }

    fn eat(&mut self, text: &[u8]) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.iter().take_while(|&&byte| wanted(byte)).count());
        taken
    }

    /// At the start of a line, passes over directives and the lines that they switch off.
    fn preprocess(&mut self, defined: &dyn Fn(&str) -> bool) -> Result<()> {
        while !self.rest.is_empty() && (self.rest[0] == b'$' || self.branches.contains(&false)) {
            let text = String::from_utf8_lossy(self.take_while(|byte| byte != b'\n'));
            let mut words = text.split_whitespace().filter(|_| text.starts_with('$'));
            let (line, active) = (self.line, !self.branches.contains(&false));
            let stray = || at_line(line, "there is no $if for this");
            match words.next() {
                Some("$if" | "$ifnot") if self.branches.len() > limits::NESTING => {
                    Err(at_line(line, "too many nested $ifs"))?
                }
                Some(word @ ("$if" | "$ifnot")) => {
                    let holds = words.next().is_some_and(|name| name == "1" || defined(name));
                    self.branches.push(holds == (word == "$if"));
                }
                Some("$else") => *self.branches.last_mut().ok_or_else(stray)? ^= true,
                Some("$end") => _ = self.branches.pop().ok_or_else(stray)?,
                Some("$debug") if active => self.debug = true,
                Some("$endinput") if active => (self.rest, self.branches) = (&[], Vec::new()),
                Some("$debug" | "$nodebug" | "$endinput") | None => {}
                Some(other) => return Err(at_line(line, format!("there is no directive {other}"))),
            }
            self.next_byte();
        }
        Ok(())
    }

    fn token(&mut self, first: u8) -> Result<Token, String> {
        match self.rest {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [b'"' | b'\'', ..] => self.quoted(first).map(Token::Text),
            [b'[', b'[', ..] => self.bracketed().map(Token::Text),
            _ if is_name_byte(first) => {
                let name = String::from_utf8_lossy(self.take_while(is_name_byte));
                let keyword = KEYWORDS.into_iter().find(|word| *word == name);
                Ok(keyword.map_or_else(|| Token::Name(name.into()), Token::Fixed))
            }
            _ => {
                let symbol = SYMBOLS.into_iter().find(|symbol| self.eat(symbol.as_bytes()));
                symbol.map(Token::Fixed).ok_or_else(|| format!("unexpected `{}'", first.escape_ascii()))
            }
        }
    }

    fn number(&mut self) -> Result<Token, String> {
        let start = self.rest;
        self.take_while(|byte| byte.is_ascii_digit() || byte == b'.');
        if self.eat(b"e") || self.eat(b"E") {
            _ = self.eat(b"+") || self.eat(b"-");
            self.take_while(|byte| byte.is_ascii_digit());
        }
        let text = String::from_utf8_lossy(&start[..start.len() - self.rest.len()]);
        text.parse().map(Token::Number).map_err(|_| format!("`{text}' is not a number"))
    }

    fn quoted(&mut self, quote: u8) -> Result<Vec<u8>, String> {
        let mut text = Vec::new();
        self.next_byte();
        loop {
            text.push(match self.next_byte() {
                None | Some(b'\n') => return Err("unfinished string".into()),
                Some(byte) if byte == quote => return Ok(text),
                Some(b'\\') => self.escape()?,
                Some(byte) => byte,
            });
        }
    }

    fn escape(&mut self) -> Result<u8, String> {
        let digits = self.rest.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
        if digits > 0 {
            let code = (0..digits)
                .filter_map(|_| self.next_byte())
                .fold(0u32, |sum, digit| sum * 10 + u32::from(digit - b'0'));
            return code.try_into().map_err(|_| format!("there is no character {code}"));
        }
        self.eat(b"\r");
        let byte = self.next_byte().ok_or("unfinished string")?;
        Ok(b"abtnvfr".iter().position(|&letter| letter == byte).map_or(byte, |place| 7 + place as u8))
    }

    fn bracketed(&mut self) -> Result<Vec<u8>, String> {
        let (mut text, mut depth) = (Vec::new(), 0);
        self.eat(b"[[");
        loop {
            if self.eat(b"[[") {
                depth += 1;
                text.extend(b"[[");
            } else if self.eat(b"]]") {
                if depth == 0 {
                    return Ok(text);
                }
                depth -= 1;
                text.extend(b"]]");
            } else if self.rest.starts_with(b"\r\n") {
                self.next_byte();
            } else {
                text.push(self.next_byte().ok_or("unfinished long string")?);
            }
        }
    }
}
