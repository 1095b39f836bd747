use greenroom_core::Result;

use super::generator::{Generator, Undeclared, Variable};
use crate::format::lingo::{Name, Op};
use crate::syntax::{Expression, Noun, old_cast_number};

/// Commands with a syntax of their own, whose first argument is never a method's name.
const KEYWORD_COMMANDS: [&str; 5] = ["go", "open", "play", "put", "sound"];

impl Generator<'_> {
    pub fn value(&mut self, value: &Expression) -> Result<()> {
        let last = match value {
            Expression::Integer(value) => Op::PushInteger(*value),
            Expression::Float(value) => Op::PushFloat(*value),
            Expression::String(text) => Op::PushString(text.clone()),
            Expression::Symbol(name) => Op::PushSymbol(name.clone()),
            Expression::Variable(name) => match old_cast_number(name) {
                Some(number) if self.known(name).is_none() => Op::PushInteger(number),
                _ => return self.get(name),
            },
            Expression::List(values) => self.gather(values, Op::Arguments).map(|()| Op::MakeList)?,
            Expression::PropertyList(values) => {
                // A key that is no variable is a symbol without its `#`.
                let spelled = |(place, value): (usize, &Expression)| match value {
                    Expression::Variable(name) if place % 2 == 0 && self.known(name).is_none() => {
                        Expression::Symbol(name.clone())
                    }
                    other => other.clone(),
                };
                let values: Vec<_> = values.iter().enumerate().map(spelled).collect();
                self.gather(&values, Op::Arguments).map(|()| Op::MakePropertyList)?
            }
            Expression::Negate(inner) => self.value(inner).map(|()| Op::Negate)?,
            Expression::Not(inner) => self.value(inner).map(|()| Op::Not)?,
            Expression::Chain { first, rest } => {
                self.value(first)?;
                return rest.iter().try_for_each(|(operator, right)| {
                    self.value(right).map(|()| self.emit(operator.op.clone()))
                });
            }
            Expression::Chunk { .. } => {
                let text = self.bounds(value)?;
                self.value(text).map(|()| Op::GetChunk)?
            }
            Expression::Reference { noun: Noun::Field, id, within } => {
                self.member(id, within.as_deref()).map(|()| Op::GetField)?
            }
            Expression::Reference { noun, id, within } => {
                self.value(id)?;
                within.as_ref().map_or(Ok(()), |within| self.value(within))?;
                self.emit(Op::Arguments(1 + u16::from(within.is_some())));
                Op::Call(noun.word().into())
            }
            Expression::SpriteTest { sprite, within, other } => {
                self.value(sprite)?;
                self.value(other)?;
                if *within { Op::Within } else { Op::Intersects }
            }
            Expression::The(_)
            | Expression::PropertyOf(..)
            | Expression::LastChunk(..)
            | Expression::ChunkCount(..) => return self.get_property(value),
            Expression::Call(name, arguments) => return self.call(name, arguments, Op::Arguments),
            Expression::Dot(object, name) => return self.dot(object, name),
            Expression::Method(name, arguments) => return self.method(name, arguments, Op::Arguments),
            Expression::Indexed(object, name, indices) => {
                return self.indexed(object, name, indices, "getProp");
            }
            Expression::New(kind, arguments) => {
                self.gather(arguments, Op::Arguments).map(|()| Op::NewObject(kind.clone()))?
            }
        };
        self.emit(last);
        Ok(())
    }

    pub(crate) fn gather(&mut self, values: &[Expression], list: fn(u16) -> Op) -> Result<()> {
        self.gather_after(0, values, list)
    }

    pub(crate) fn gather_after(
        &mut self,
        pushed: usize,
        values: &[Expression],
        list: fn(u16) -> Op,
    ) -> Result<()> {
        let count = (pushed + values.len()).try_into().map_err(|_| self.error("too many values"))?;
        values.iter().try_for_each(|value| self.value(value))?;
        self.emit(list(count));
        Ok(())
    }

    pub(crate) fn call(&mut self, name: &Name, arguments: &[Expression], list: fn(u16) -> Op) -> Result<()> {
        if name.folded() == "return" {
            self.leave_cases();
        }
        if let [Expression::Variable(method), rest @ ..] = arguments
            && self.may_name_method(name, method)
        {
            if self.scope.undeclared == Undeclared::Callers {
                // Either word may turn out to be a variable of the caller.
                self.reserve_local(method)?;
                if self.known(name).is_none() {
                    self.reserve_local(name)?;
                }
            }
            self.emit(Op::PushSymbol(method.clone()));
            self.gather_after(1, rest, list)?;
            let kind = self.mention(name, self.known(name).unwrap_or(Variable::Global));
            self.emit(Op::CallVariable(kind));
            return Ok(());
        }
        self.gather(arguments, list)?;
        self.emit(match self.scope.handlers.get(name) {
            _ if self.telling => Op::CallTold(name.clone()),
            Some(&index) if name.folded() != "new" || !self.scope.dialect.new_is_built_in => {
                Op::CallLocal(index)
            }
            _ => Op::Call(name.clone()),
        });
        Ok(())
    }

    /// In `name(word)` with an unknown word, only running it shows whether `name` is an object and the
    /// word its method, or `name` a handler and the word a variable.
    fn may_name_method(&self, name: &Name, word: &Name) -> bool {
        let returns_callers = self.scope.undeclared == Undeclared::Callers && name.folded() == "return";
        // A fragment's local may be only a word that an earlier call reserved.
        let is_open = |variable: &Variable| {
            self.scope.undeclared == Undeclared::Callers && matches!(variable, Variable::Local(_))
        };
        let is_value = self.known(word).is_some_and(|variable| !is_open(&variable))
            || old_cast_number(word).is_some()
            || self.assigned.as_ref() == Some(word);
        !(is_value || returns_callers || KEYWORD_COMMANDS.contains(&name.folded()))
    }
}
