//! XML and HTML as Flash reads them: it checks little, and numbers its errors in its own way.

use crate::format::inward;

/// `XML.status`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    OpenData = -2,
    OpenDeclaration = -3,
    OpenDocumentType = -4,
    OpenComment = -5,
    MalformedElement = -6,
    OpenAttribute = -8,
    UnclosedElement = -9,
    UnopenedElement = -10,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Text(String),
    /// Of a CDATA section.
    Data(String),
    Open {
        name: &'a str,
        attributes: Vec<(&'a str, String)>,
        is_empty: bool,
    },
    Close(&'a str),
    Declaration(&'a str),
    DocumentType(&'a str),
    Comment,
}

const ENTITIES: [(&str, char); 6] =
    [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", '\u{A0}')];

pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match ENTITIES.iter().find(|entity| entity.1 == character) {
            Some((name, _)) => escaped.extend(["&", name, ";"]),
            None => escaped.push(character),
        }
    }
    escaped
}

fn unescaped(text: &str) -> String {
    let entity = |name: &str| match name.strip_prefix('#') {
        Some(number) => char::from_u32(
            number.strip_prefix('x').map_or(number.parse(), |hex| u32::from_str_radix(hex, 16)).ok()?,
        ),
        None => ENTITIES.iter().find(|entity| entity.0 == name).map(|entity| entity.1),
    };
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
            Some((character, rest)) => plain.extend([&*inward(&character.to_string()), rest]),
            None => plain.extend(["&", piece]),
        }
    }
    plain
}

pub struct Tokens<'a> {
    rest: &'a str,
    /// An attribute's value needs no quotes.
    is_forgiving: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, is_forgiving: false }
    }

    pub fn forgiving(text: &'a str) -> Self {
        Self { rest: text, is_forgiving: true }
    }

    /// Up to and with `end`.
    fn through(&mut self, end: &str, status: Status) -> Result<&'a str, Status> {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(end).ok_or(status)? + end.len());
        Ok(taken)
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest;
        let ends = |&(at, it): &(usize, char)| {
            it.is_ascii_whitespace() || it == '>' || it == '=' || rest[at..].starts_with("/>")
        };
        let (word, after) = rest.split_at(rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at));
        self.rest = after.trim_ascii_start();
        word
    }

    fn skip(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn element(&mut self) -> Result<Token<'a>, Status> {
        let (name, mut attributes) = (self.word(), Vec::new());
        loop {
            let is_empty = self.skip("/>");
            if is_empty || self.skip(">") {
                return Ok(Token::Open { name, attributes, is_empty });
            }
            let attribute = self.word();
            if attribute.is_empty() || !self.skip("=") {
                return Err(Status::MalformedElement);
            }
            self.rest = self.rest.trim_ascii_start();
            let value = match ["\"", "'"].into_iter().find(|quote| self.skip(quote)) {
                Some(quote) => self.through(quote, Status::OpenAttribute)?.trim_end_matches(quote),
                None if self.is_forgiving => self.word(),
                None => return Err(Status::MalformedElement),
            };
            attributes.push((attribute, unescaped(value)));
            self.rest = self.rest.trim_ascii_start();
        }
    }

    fn token(&mut self) -> Result<Token<'a>, Status> {
        let begins =
            |mark: &str| self.rest.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark));
        if begins("<!--") {
            self.through("-->", Status::OpenComment).map(|_| Token::Comment)
        } else if begins("<![CDATA[") {
            self.through("]]>", Status::OpenData)
                .map(|all| Token::Data(all["<![CDATA[".len()..all.len() - "]]>".len()].into()))
        } else if begins("<!DOCTYPE") {
            let mut depth = 0;
            let end = self.rest.find(|it| {
                depth += i32::from(it == '<') - i32::from(it == '>');
                depth == 0
            });
            let all;
            (all, self.rest) = self.rest.split_at(end.ok_or(Status::OpenDocumentType)? + 1);
            Ok(Token::DocumentType(all))
        } else if begins("<?xml") {
            self.through("?>", Status::OpenDeclaration).map(Token::Declaration)
        } else if begins("<?") {
            self.through(">", Status::MalformedElement).map(|_| Token::Comment)
        } else if self.skip("</") {
            self.through(">", Status::MalformedElement)
                .map(|all| Token::Close(all.trim_end_matches('>').trim_ascii()))
        } else if self.skip("<") {
            self.element()
        } else {
            let text;
            (text, self.rest) = self.rest.split_at(self.rest.find('<').unwrap_or(self.rest.len()));
            Ok(Token::Text(unescaped(text)))
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Result<Token<'a>, Status>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.rest.is_empty()).then(|| self.token().inspect_err(|_| self.rest = ""))
    }
}
