//! The compiler and the decompiler. A stored script is its source, word for word.

use std::fmt::Write;

use greenroom_core::{Error, Result, windows_1252};

use super::{Program, Word};
use crate::format::{Token, Version, write_tokens};

const DEEPEST_INDENT: u32 = 255;

/// A version 5 script container. Unlike a shipped script, the source must be faultless.
pub fn compile(source: &str) -> Result<Vec<u8>> {
    let tokens = tokenise(source, Version::Five)?;
    match Program::parse(&tokens, Version::Five).faults.into_iter().next() {
        Some((line, fault)) => Err(Error::invalid(fault).within(format!("line {line}"))),
        None => Ok(write_tokens(&tokens)),
    }
}

fn in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub fn tokenise(source: &str, version: Version) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    for (index, line) in
        source.trim_start_matches('\u{feff}').replace("\r\n", "\n").split(['\n', '\r']).enumerate()
    {
        let mut rest = line.trim_start();
        if index > 0 {
            let columns: u32 = line[..line.len() - rest.len()]
                .chars()
                .map(|blank| if blank == '\t' { 4 } else { 1 })
                .take(1024)
                .sum();
            tokens.push(Token::LineEnd(columns / 4));
        }
        while !rest.is_empty() {
            let token = next_token(&mut rest, version)
                .map_err(|cause| Error::invalid(cause).within(format!("line {}", index + 1)))?;
            tokens.push(token);
            rest = rest.trim_start();
        }
    }
    Ok(tokens)
}

fn next_token(rest: &mut &str, version: Version) -> Result<Token, String> {
    let text = *rest;
    let word_end =
        |from: usize| text[from..].find(|character| !in_name(character)).map_or(text.len(), |at| from + at);
    let (token, length) = match text.chars().next().unwrap_or_default() {
        '/' if text.starts_with("//") => {
            (Token::Comment(text[2..].chars().take(255).collect::<String>().into()), text.len())
        }
        quote @ ('"' | '`') => {
            let (inside, length) = quoted(text, quote)?;
            (if quote == '"' { Token::Text(inside.into()) } else { Token::Name(inside.into()) }, length)
        }
        '#' => (
            Token::Word(
                text[1..word_end(1)]
                    .parse()
                    .ok()
                    .filter(|id| matches!(id, 1 | 4000..25_000))
                    .ok_or("# needs an id")?,
            ),
            word_end(1),
        ),
        '0'..='9' => {
            let digits = &text[..word_end(0)];
            (
                Token::Number(digits.parse().map_err(|_| format!("{digits} is not a 32-bit number"))?),
                digits.len(),
            )
        }
        first if in_name(first) => {
            let name = &text[..word_end(0)];
            if name.len() > 255 {
                return Err("a name is longer than 255 characters".into());
            }
            (
                Word::named(name, version).map_or(Token::Name(name.into()), |word| Token::Word(word as u16)),
                name.len(),
            )
        }
        other => [2, 1]
            .into_iter()
            .find_map(|length| Some((Token::Word(Word::named(text.get(..length)?, version)? as u16), length)))
            .ok_or_else(|| format!("{other:?} has no meaning here"))?,
    };
    *rest = &text[length..];
    Ok(token)
}

/// A doubled quote stands for itself, and the control pictures for the line ends that a string may hold.
fn quoted(text: &str, quote: char) -> Result<(String, usize), String> {
    let (mut inside, mut characters) = (String::new(), text.char_indices().skip(1).peekable());
    while let Some((at, character)) = characters.next() {
        if character == quote && characters.next_if(|&(_, next)| next == quote).is_none() {
            if inside.chars().count() > 255 || !windows_1252::can_encode(&inside) {
                return Err("a string holds at most 255 characters, all of Windows-1252".into());
            }
            return Ok((inside, at + 1));
        }
        inside.push(match character {
            '␍' => '\r',
            '␊' => '\n',
            other => other,
        });
    }
    Err("a string has no closing quote".into())
}

/// [`tokenise`] gives the same tokens back.
pub fn decompile(tokens: &[Token], version: Version) -> String {
    let quote = |text: &str, mark: &str| {
        format!("{mark}{}{mark}", text.replace(mark, &mark.repeat(2)).replace('\r', "␍").replace('\n', "␊"))
    };
    let (mut source, mut spaced, mut after_value) = (String::new(), false, false);
    for token in tokens {
        let word = if let Token::Word(id) = token { Word::from_id(*id) } else { None };
        let word = word.filter(|word| version == Version::Five || !word.is_new());
        let closes = matches!(word, Some(Word::Close | Word::CloseIndex));
        if spaced && !closes && word != Some(Word::Comma) && !matches!(token, Token::LineEnd(_)) {
            source.push(' ');
        }
        let plain = |name: &str| {
            name.starts_with(|first: char| !first.is_ascii_digit())
                && name.chars().all(in_name)
                && Word::named(name, version).is_none()
        };
        _ = match token {
            Token::Text(text) => write!(source, "{}", quote(text, "\"")),
            Token::Number(number) => write!(source, "{number}"),
            Token::Name(name) if plain(name) => write!(source, "{name}"),
            Token::Name(name) => write!(source, "{}", quote(name, "`")),
            Token::LineEnd(indent) => {
                write!(source, "\n{}", "\t".repeat((*indent).min(DEEPEST_INDENT) as usize))
            }
            Token::Comment(text) => write!(source, "//{}", text.replace(['\r', '\n'], " ")),
            Token::Word(id) => {
                match word.map(|word| word.name(version)).filter(|name| Word::named(name, version) == word) {
                    Some(name) => write!(source, "{name}"),
                    None => write!(source, "#{id}"),
                }
            }
        };
        let negates = word == Some(Word::Minus) && !after_value;
        spaced = !negates
            && !matches!(word, Some(Word::Open | Word::OpenIndex))
            && !matches!(token, Token::LineEnd(_));
        after_value = closes || matches!(token, Token::Number(_) | Token::Name(_) | Token::Text(_));
    }
    source
}
