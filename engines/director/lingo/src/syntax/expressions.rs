use greenroom_core::Result;

use super::lexer::Token;
use super::words::{CONNECTIVES, STRING_CONSTANTS, is_function};
use super::{COMPARISON, Expression, LOGIC, Noun, OPERATORS, Parser};
use crate::format::lingo::numbered::{self, Owner};
use crate::format::lingo::{ChunkKind, Name};
use crate::values::chunks::LAST;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expression> {
        self.binding_at_least(LOGIC)
    }

    fn binding_at_least(&mut self, precedence: u8) -> Result<Expression> {
        self.operand().and_then(|left| self.operators_after(left, precedence))
    }

    fn operators_after(&mut self, mut left: Expression, precedence: u8) -> Result<Expression> {
        while let Some(next) =
            OPERATORS.iter().find(|next| next.precedence >= precedence && self.at(next.text))
        {
            self.position += 1;
            left = left.joined(next, self.binding_at_least(next.precedence + 1)?);
        }
        Ok(left)
    }

    fn awaiting_of<T>(&mut self, awaits: bool, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.awaits_of, awaits);
        let parsed = parse(self);
        self.awaits_of = outer;
        parsed
    }

    pub(super) fn before_of<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.awaiting_of(true, parse)
    }

    /// Values between commas, and the mark that closes them.
    pub(super) fn list_until(&mut self, close: &str) -> Result<Vec<Expression>> {
        let mut values = Vec::new();
        while !self.at(close) {
            values.push(self.awaiting_of(false, Self::expression)?);
            if !self.take(",") {
                break;
            }
        }
        self.expect(close).map(|()| values)
    }

    /// A value with no operator between its parts.
    pub(super) fn operand(&mut self) -> Result<Expression> {
        self.nested(|parser| {
            let mut value = parser.primary()?;
            while parser.dialect.dot_syntax && (parser.at(".") || parser.at("[")) {
                parser.deepen()?;
                value = parser.dotted(value)?;
            }
            Ok(value)
        })
    }

    fn boxed_operand(&mut self) -> Result<Box<Expression>> {
        self.operand().map(Box::new)
    }

    fn dotted(&mut self, object: Expression) -> Result<Expression> {
        let (name, close) = if self.take("[") {
            (Name::new("getAt"), "]")
        } else {
            self.expect(".")?;
            let name = self.name()?;
            if self.take("[") {
                let mut indices = vec![self.awaiting_of(false, Self::expression)?];
                if self.take("..") {
                    indices.push(self.awaiting_of(false, Self::expression)?);
                }
                return self.expect("]").map(|()| Expression::Indexed(object.into(), name, indices));
            }
            if !self.take("(") {
                return Ok(Expression::Dot(object.into(), name));
            }
            (name, ")")
        };
        Ok(Expression::Method(name, [object].into_iter().chain(self.list_until(close)?).collect()))
    }

    pub(super) fn begins_operand(&self, ahead: usize) -> bool {
        match self.peek(ahead) {
            Token::Word(word) => !CONNECTIVES.contains(&word.folded()),
            Token::Symbol(_) | Token::Integer(_) | Token::Float(_) | Token::String(_) => true,
            Token::Mark(mark) => *mark == "(",
            Token::Stray(_) | Token::LineEnd | Token::TextEnd => false,
        }
    }

    pub(super) fn chunk_kind(&self) -> Option<ChunkKind> {
        ChunkKind::ALL.into_iter().find(|kind| self.at(kind.name()))
    }

    fn primary(&mut self) -> Result<Expression> {
        // Without a value after it, `line` or `window` is a variable.
        if self.begins_operand(1) {
            if let Some(kind) = self.chunk_kind() {
                return self.chunk(kind);
            }
            if let Some(noun) = Noun::ALL.into_iter().find(|noun| self.at(noun.word())) {
                return self.reference(noun);
            }
        }
        let token = self.peek(0).clone();
        self.position += 1;
        Ok(match token {
            Token::Integer(value) => Expression::Integer(value),
            Token::Float(value) => Expression::Float(value),
            Token::String(text) => Expression::String(text),
            Token::Symbol(name) => Expression::Symbol(name),
            Token::Mark("-") => Expression::Negate(self.boxed_operand()?),
            Token::Mark("+") => self.operand()?,
            Token::Mark("[") => self.awaiting_of(false, Self::list)?,
            Token::Mark("(") => {
                let inner = self.awaiting_of(false, Self::expression)?;
                self.expect(")").map(|()| inner)?
            }
            Token::Word(word) if !["then", "else", "of", "into"].contains(&word.folded()) => {
                self.word(word)?
            }
            _ => {
                self.position -= 1;
                return Err(self.expected("a value"));
            }
        })
    }

    fn word(&mut self, word: Name) -> Result<Expression> {
        if let Some((_, text)) =
            STRING_CONSTANTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.folded()))
        {
            return Ok(Expression::String((*text).into()));
        }
        Ok(match word.folded() {
            "not" => Expression::Not(self.boxed_operand()?),
            "the" => self.the()?,
            "new"
                if self.dialect.dot_syntax && matches!(self.peek(0), Token::Word(_)) && self.sees(1, "(") =>
            {
                let kind = self.name()?;
                self.expect("(")?;
                Expression::New(kind, self.list_until(")")?)
            }
            "true" => Expression::Integer(1),
            "false" => Expression::Integer(0),
            _ if self.take("(") => Expression::Call(word, self.list_until(")")?),
            "void" | "pi" if self.dialect.void_and_pi => Expression::Call(word, Vec::new()),
            "space" if self.dialect.space_constant => Expression::Call(word, Vec::new()),
            _ => Expression::Variable(word),
        })
    }

    fn list(&mut self) -> Result<Expression> {
        if self.take_all(&[":", "]"]) {
            return Ok(Expression::PropertyList(Vec::new()));
        }
        let (mut values, mut has_properties) = (Vec::new(), false);
        while !self.at("]") {
            let value = self.expression()?;
            has_properties |= values.is_empty() && self.at(":");
            if has_properties {
                self.expect(":")?;
                values.push(value);
                values.push(self.expression()?);
            } else {
                values.push(value);
            }
            if !self.take(",") {
                break;
            }
        }
        self.expect("]")?;
        Ok(if has_properties { Expression::PropertyList(values) } else { Expression::List(values) })
    }

    fn chunk(&mut self, kind: ChunkKind) -> Result<Expression> {
        self.position += 1;
        let first = self.before_of(Self::expression)?.into();
        let last = if self.take("to") { Some(self.before_of(Self::expression)?.into()) } else { None };
        self.expect("of")?;
        Ok(Expression::Chunk { kind, first, last, of: self.boxed_operand()? })
    }

    fn goes_on_naming(&self) -> bool {
        self.at("within")
            || self.at("intersects")
            || (self.at("of") && (self.sees(1, "castLib") || self.sees(1, "menu")))
    }

    /// What is changed by `set`, `put` or `delete`.
    pub(super) fn target(&mut self) -> Result<Expression> {
        let mut target = self.operand()?;
        if let Expression::LastChunk(kind, of) = target {
            let first = Expression::Integer(LAST - kind as i32).into();
            return Ok(Expression::Chunk { kind: ChunkKind::Char, first, last: None, of });
        }
        // No value follows a target, so in `the ink of sprite n + 1` the sum can only be the sprite's number.
        if let Expression::PropertyOf(_, owner) = &mut target
            && let Expression::Reference { id, within: None, .. } = &mut **owner
        {
            **id = self.operators_after((**id).clone(), COMPARISON + 1)?;
        }
        Ok(target)
    }

    fn reference(&mut self, noun: Noun) -> Result<Expression> {
        let word = self.name()?;
        let ends = |ahead: usize| self.tokens.get(self.position + ahead - 1).map(|placed| placed.end);
        let is_function = self.dialect.noun_functions && ends(1) == ends(0).map(|end| end + 1);
        let id = if self.take("(") {
            match <[_; 1]>::try_from(self.list_until(")")?) {
                // `member(1)` is a call, and `member (1)` is not.
                Ok(arguments) if is_function && noun != Noun::Field && !self.goes_on_naming() => {
                    return Ok(Expression::Call(word, arguments.into()));
                }
                Ok([id]) => id.into(),
                Err(arguments) => return Ok(Expression::Call(word, arguments)),
            }
        } else {
            self.before_of(Self::boxed_operand)?
        };
        if noun == Noun::Sprite && (self.at("within") || self.at("intersects")) {
            let within = self.name()?.folded() == "within";
            self.take("sprite");
            return Ok(Expression::SpriteTest { sprite: id, within, other: self.boxed_operand()? });
        }
        let contained = noun.container().is_some_and(|container| self.take_all(&["of", container.word()]));
        Ok(Expression::Reference { noun, id, within: contained.then(|| self.boxed_operand()).transpose()? })
    }

    fn the(&mut self) -> Result<Expression> {
        for kind in ChunkKind::ALL {
            for preposition in ["in", "of"] {
                if self.take_all(&["last", kind.name(), preposition]) {
                    return Ok(Expression::LastChunk(kind, self.boxed_operand()?));
                }
                if self.take_all(&["number", "of", &format!("{}s", kind.name()), preposition]) {
                    return Ok(Expression::ChunkCount(kind, self.boxed_operand()?));
                }
            }
        }
        let name = self.property_name()?;
        let needs_no_owner =
            is_function(&name) || numbered::find(self.version, Owner::Movie, name.as_str()).is_some();
        if (self.awaits_of && (needs_no_owner || self.ends_line(1))) || !self.take("of") {
            return Ok(Expression::The(name));
        }
        let owner = self.operand()?;
        Ok(match name.folded() {
            "sqrt" => Expression::Call(name, vec![owner]),
            _ => Expression::PropertyOf(name, owner.into()),
        })
    }

    /// Joins the names of several words.
    fn property_name(&mut self) -> Result<Name> {
        for things in ["castMembers", "castLibs", "menuItems", "menus", "xtras"] {
            if self.take_all(&["number", "of", things]) {
                return Ok(format!("number of {things}").into());
            }
        }
        if self.take_all(&["number", "of", "members"]) {
            return Ok("number of castMembers".into());
        }
        let name = self.name()?;
        let form = match name.folded() {
            "abbr" | "abbrev" | "abbreviated" => "abbr",
            form @ ("long" | "short") => form,
            _ => return Ok(name),
        };
        let measure = ["date", "time"].into_iter().find(|measure| self.take(measure));
        Ok(measure.map_or(name.clone(), |measure| format!("{form} {measure}").into()))
    }
}
