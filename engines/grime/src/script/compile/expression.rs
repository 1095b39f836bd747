use greenroom_core::Result;

use super::builder::{Builder, Place};
use super::{BINARY, Compiler, UNARY};
use crate::format::chunk::Constant;
use crate::format::opcodes::{LIST_BATCH, MAP_BATCH, Op};
use crate::script::lexer::Token;

impl Compiler {
    pub(super) fn value(&mut self) -> Result<()> {
        self.operand(0)
    }

    fn operand(&mut self, above: u8) -> Result<()> {
        let place = self.expression(above)?;
        self.open.push(place);
        Ok(())
    }

    /// Pushes them all, but leaves a last call open. Gives their count and the last.
    pub(super) fn expressions(&mut self) -> Result<(usize, Place)> {
        let mut count = 1;
        loop {
            let place = self.expression(0)?;
            let more = self.eat(",");
            if more || place != Place::Call {
                self.open.push(place);
            }
            if !more {
                return Ok((count, place));
            }
            count += 1;
        }
    }

    /// Takes the operators that bind tighter than `above`.
    fn expression(&mut self, above: u8) -> Result<Place> {
        self.nested(|this| {
            let mut place = this.simple()?;
            while let Some(&(_, op, binding)) =
                BINARY.iter().find(|entry| entry.2 > above && this.sees(&[entry.0]))
            {
                this.open.push(std::mem::replace(&mut place, Place::Pushed));
                this.advance();
                if op.jumps() {
                    let jump = this.open.emit(op, 0, -1);
                    this.operand(binding)?;
                    this.open.land(jump);
                } else {
                    this.operand(binding - u8::from(op == Op::Power))?;
                    this.open.emit(op, 0, -1);
                }
            }
            Ok(place)
        })
    }

    fn simple(&mut self) -> Result<Place> {
        let token = self.peek().clone();
        if matches!(token, Token::Name(_) | Token::Fixed("%" | "(")) {
            return self.suffixed();
        }
        if !matches!(
            token,
            Token::Number(_) | Token::Text(_) | Token::Fixed("nil" | "function" | "{" | "-" | "not")
        ) {
            return Err(self.expected("an expression"));
        }
        self.advance();
        match token {
            Token::Number(number) => self.open.push_constant(Constant::Number(number)),
            Token::Text(text) => self.open.push_constant(Constant::Text(text)),
            Token::Fixed("nil") => self.open.adjust(1),
            Token::Fixed("function") => self.function(false)?,
            Token::Fixed("{") => self.table()?,
            sign => {
                self.operand(UNARY)?;
                self.open.emit(if sign == Token::Fixed("-") { Op::Negate } else { Op::Not }, 0, 0);
            }
        }
        Ok(Place::Pushed)
    }

    pub(super) fn variable(&mut self, name: &str) -> Result<Place> {
        if let Some(slot) = self.open.local(name) {
            return Ok(Place::Local(slot));
        }
        if self.outer.iter().any(|outer| outer.local(name).is_some()) {
            return Err(self.error(format!("cannot access `{name}' in an outer scope; its value is %{name}")));
        }
        Ok(Place::Global(self.open.name(name)))
    }

    fn upvalue(&mut self) -> Result<()> {
        let name = self.name()?;
        if self.outer.is_empty() || self.open.local(&name).is_some() {
            return Err(self.error(format!("%{name} is not a variable of an enclosing function")));
        }
        let upvalues = &mut self.open.upvalues;
        let index = upvalues.iter().position(|known| *known == name).unwrap_or(upvalues.len());
        if index == upvalues.len() {
            upvalues.push(name);
        }
        self.open.emit(Op::PushUpvalue, index as u32, 1);
        Ok(())
    }

    pub(super) fn suffixed(&mut self) -> Result<Place> {
        let mut place = if self.eat("%") {
            self.upvalue()?;
            Place::Pushed
        } else if self.eat("(") {
            // Brackets do not cut a call to one result.
            let inner = self.expression(0)?;
            self.expect(")")?;
            if inner == Place::Call {
                inner
            } else {
                self.open.push(inner);
                Place::Pushed
            }
        } else {
            let name = self.name()?;
            self.variable(&name)?
        };
        while self.sees(&[".", "[", ":", "(", "{"]) || matches!(self.peek(), Token::Text(_)) {
            self.open.push(place);
            place = if self.eat(".") {
                let field = self.name()?;
                Place::Field(self.open.name(&field))
            } else if self.eat("[") {
                self.value()?;
                self.expect("]")?;
                Place::Indexed
            } else {
                self.call()?
            };
        }
        Ok(place)
    }

    fn call(&mut self) -> Result<Place> {
        let mut count = 0;
        if self.eat(":") {
            let method = self.name()?;
            let method = self.open.name(&method);
            self.open.emit(Op::PushSelf, method, 1);
            count += 1;
        }
        if matches!(self.peek(), Token::Text(_) | Token::Fixed("{")) {
            self.nested(Self::simple)?;
            count += 1;
        } else {
            self.expect("(")?;
            if !self.sees(&[")"]) {
                let (given, last) = self.expressions()?;
                if last == Place::Call {
                    self.open.keep_results(1);
                }
                count += given;
            }
            self.expect(")")?;
        }
        self.open.emit_counted(Op::Call, 0, count as u8, -1 - count as isize);
        Ok(Place::Call)
    }

    fn sees_key(&self) -> bool {
        let next = self.tokens.get(self.position + 1).map(|next| &next.0);
        self.sees(&["["]) || matches!((self.peek(), next), (Token::Name(_), Some(Token::Fixed("="))))
    }

    /// After the `{`: a list, a record, or one of each with `;` between.
    fn table(&mut self) -> Result<()> {
        let create = self.open.emit(Op::CreateArray, 0, 1);
        let keyed = self.sees_key();
        let mut size = self.table_part(keyed)?;
        if self.eat(";") {
            size += self.table_part(if size == 0 { self.sees_key() } else { !keyed })?;
        }
        self.open.set_operand(create, size.min(0xffff) as u32);
        self.expect("}")
    }

    fn table_part(&mut self, keyed: bool) -> Result<usize> {
        let (mut count, mut waiting, mut more) = (0, 0, !self.sees(&[";", "}"]));
        while more {
            if keyed {
                if self.eat("[") {
                    self.value()?;
                    self.expect("]")?;
                } else {
                    let key = self.name()?;
                    self.open.push_constant(Constant::Text(key.into()));
                }
                self.expect("=")?;
            }
            self.value()?;
            (count, waiting) = (count + 1, waiting + 1);
            more = self.eat(",") && !self.sees(&[";", "}"]);
            if !more || waiting == if keyed { MAP_BATCH } else { LIST_BATCH } {
                let stored = std::mem::take(&mut waiting) as isize;
                match keyed {
                    true => self.open.emit(Op::SetMap, stored as u32 - 1, -2 * stored),
                    false => self.open.emit_counted(
                        Op::SetList,
                        ((count - 1) / LIST_BATCH) as u32,
                        stored as u8,
                        -stored,
                    ),
                };
            }
        }
        Ok(count)
    }

    /// From the parameters to the `end`. Pushes the function.
    pub(super) fn function(&mut self, is_method: bool) -> Result<()> {
        let inner = Builder::new(&self.open.function.file, self.line().try_into().unwrap_or(u16::MAX));
        self.outer.push(std::mem::replace(&mut self.open, inner));
        self.open.locals.extend(is_method.then(|| "self".into()));
        self.expect("(")?;
        let mut more = !self.sees(&[")"]);
        while more && !self.eat("...") {
            let name = self.name()?;
            self.open.locals.push(name);
            more = self.eat(",");
        }
        self.expect(")")?;
        self.open.function.parameters = self.open.locals.len().try_into().unwrap_or(u8::MAX);
        self.open.function.variadic = more;
        self.open.locals.extend(more.then(|| "arg".into()));
        self.open.grow(self.open.locals.len() as isize);
        self.statements()?;
        self.expect("end")?;
        self.close()?;
        let inner = std::mem::replace(&mut self.open, self.outer.pop().unwrap_or_default());
        let function = self.open.constant(Constant::Function(inner.function));
        for name in &inner.upvalues {
            let place = self.variable(name)?;
            self.open.push(place);
        }
        self.open.emit(Op::PushConstant, function, 1);
        if !inner.upvalues.is_empty() {
            self.open.emit(Op::Closure, inner.upvalues.len() as u32, -(inner.upvalues.len() as isize));
        }
        Ok(())
    }
}
