//! Runs instructions that do not jump on a stack of expressions.

use greenroom_core::{Error, Result, limits};

use super::dots;
use crate::format::lingo::numbered::{self, Owner};
use crate::format::lingo::{ChunkKind, Handler, Name, Op, Script, VariableKind};
use crate::syntax::{Expression, Noun, OPERATORS, Statement};

enum Entry {
    Value(Expression),
    Arguments { values: Vec<Expression>, of_command: bool },
}

pub struct Stack<'a> {
    script: &'a Script,
    handler: &'a Handler,
    /// Each with how deeply it nests.
    entries: Vec<(Entry, usize)>,
    /// Of what the present instruction has taken.
    deepest: usize,
}

pub(crate) fn unfamiliar(what: &str) -> Error {
    Error::unsupported(format!("cannot be decompiled: {what}"))
}

fn unless_zero(value: Expression) -> Option<Box<Expression>> {
    (value != Expression::Integer(0)).then(|| value.into())
}

impl<'a> Stack<'a> {
    pub fn new(script: &'a Script, handler: &'a Handler) -> Self {
        Self { script, handler, entries: Vec::new(), deepest: 0 }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    fn entry(&mut self) -> Option<Entry> {
        let (entry, depth) = self.entries.pop()?;
        self.deepest = self.deepest.max(depth);
        Some(entry)
    }

    fn push(&mut self, entry: Entry) -> Result<Option<Statement>> {
        if self.deepest > 2 * limits::NESTING {
            return Err(unfamiliar("an expression nests too deeply"));
        }
        self.entries.push((entry, self.deepest + 1));
        Ok(None)
    }

    pub(crate) fn pop(&mut self) -> Result<Expression> {
        match self.entry() {
            Some(Entry::Value(value)) => Ok(value),
            _ => Err(unfamiliar("a value is missing")),
        }
    }

    fn boxed(&mut self) -> Result<Box<Expression>> {
        self.pop().map(Box::new)
    }

    fn arguments(&mut self) -> Result<(Vec<Expression>, bool)> {
        match self.entry() {
            Some(Entry::Arguments { values, of_command }) => Ok((values, of_command)),
            _ => Err(unfamiliar("arguments are missing")),
        }
    }

    fn call(&mut self, make: impl FnOnce(Vec<Expression>) -> Expression) -> Result<Option<Statement>> {
        let (values, of_command) = self.arguments()?;
        if of_command {
            Ok(Some(Statement::Command(make(values))))
        } else {
            self.push(Entry::Value(make(values)))
        }
    }

    /// The variable that an instruction reads or sets.
    pub(crate) fn variable(&self, op: &Op) -> Result<Name> {
        let name = match op {
            Op::GetGlobal(name) | Op::SetGlobal(name) | Op::GetProperty(name) | Op::SetProperty(name) => {
                Some(name)
            }
            Op::GetParameter(index) | Op::SetParameter(index) => {
                self.handler.parameters.get(usize::from(*index))
            }
            Op::GetLocal(index) | Op::SetLocal(index) => self.handler.locals.get(usize::from(*index)),
            _ => None,
        };
        name.cloned().ok_or_else(|| unfamiliar("a variable is missing"))
    }

    fn member(&mut self, noun: Noun) -> Result<Expression> {
        let within = if self.script.dialect().cast_libraries { unless_zero(self.pop()?) } else { None };
        Ok(Expression::Reference { noun, id: self.boxed()?, within })
    }

    fn container(&mut self, kind: VariableKind) -> Result<Expression> {
        self.scaled_container(kind, self.script.variable_stride())
    }

    fn scaled_container(&mut self, kind: VariableKind, stride: i32) -> Result<Expression> {
        if kind == VariableKind::Field {
            return self.member(Noun::Field);
        }
        let name = match (kind, self.pop()?) {
            (VariableKind::Parameter | VariableKind::Local, Expression::Integer(scaled)) => {
                let index = u16::try_from(scaled / stride).unwrap_or(u16::MAX);
                let op = if kind == VariableKind::Local { Op::GetLocal } else { Op::GetParameter };
                self.variable(&op(index))?
            }
            (_, Expression::Variable(name) | Expression::Symbol(name)) => name,
            _ => return Err(unfamiliar("a variable is missing")),
        };
        Ok(Expression::Variable(name))
    }

    fn chunk(&mut self, mut of: Expression) -> Result<Expression> {
        for kind in ChunkKind::ALL.into_iter().rev() {
            let last = unless_zero(self.pop()?);
            if let Some(first) = unless_zero(self.pop()?) {
                of = Expression::Chunk { kind, first, last, of: of.into() };
            }
        }
        Ok(of)
    }

    fn chunk_of(&mut self, kind: VariableKind) -> Result<Expression> {
        self.container(kind).and_then(|whole| self.chunk(whole))
    }

    fn numbered(&mut self, group: u8, number: &Expression) -> Result<Expression> {
        let version = self.script.version;
        let Expression::Integer(number) = *number else { return Err(unfamiliar("a property has no number")) };
        let property = numbered::property(version, group, number)
            .ok_or_else(|| unfamiliar(&format!("property {number} of group {group}")))?;
        let cast = if self.script.dialect().cast_libraries { Noun::Member } else { Noun::Cast };
        let plain = |noun, id| Expression::Reference { noun, id, within: None };
        let owner = match property.owner {
            Owner::Movie => return Ok(Expression::The(property.name.into())),
            Owner::LastChunk(kind) => return Ok(Expression::LastChunk(kind, self.boxed()?)),
            Owner::ChunkCount(kind) => return Ok(Expression::ChunkCount(kind, self.boxed()?)),
            Owner::CastLibrary => match unless_zero(self.pop()?) {
                Some(library) => plain(Noun::CastLib, library),
                None => return Ok(Expression::The(property.name.into())),
            },
            Owner::Menu => plain(Noun::Menu, self.boxed()?),
            Owner::MenuItem => {
                Expression::Reference { noun: Noun::MenuItem, within: Some(self.boxed()?), id: self.boxed()? }
            }
            Owner::Sound => plain(Noun::Sound, self.boxed()?),
            Owner::Sprite => plain(Noun::Sprite, self.boxed()?),
            Owner::Cast => self.member(cast)?,
            Owner::ChunkOfCast => self.member(cast).and_then(|whole| self.chunk(whole))?,
            Owner::Field => self.member(Noun::Field)?,
            Owner::ChunkOfField => self.chunk_of(VariableKind::Field)?,
        };
        Ok(Expression::PropertyOf(property.name.into(), owner.into()))
    }

    fn property_of(&mut self, name: &Name) -> Result<Expression> {
        let (object, name) = (self.boxed()?, name.clone());
        let dotted = self.script.dialect().dot_syntax;
        Ok(if dotted { Expression::Dot(object, name) } else { Expression::PropertyOf(name, object) })
    }

    /// Gives the statement that the instruction completes, if it does.
    pub fn run(&mut self, op: &Op) -> Result<Option<Statement>> {
        self.deepest = 0;
        Ok(Some(match op {
            Op::Return | Op::ReturnFromMethod => Statement::Exit,
            Op::SetGlobal(_) | Op::SetProperty(_) | Op::SetParameter(_) | Op::SetLocal(_) => {
                Statement::Set { value: self.pop()?, target: Expression::Variable(self.variable(op)?) }
            }
            Op::SetMovieProperty(name) => {
                Statement::Set { value: self.pop()?, target: Expression::The(name.clone()) }
            }
            Op::SetObjectProperty(name) => {
                Statement::Set { value: self.pop()?, target: self.property_of(name)? }
            }
            Op::SetNumbered(group) => {
                let number = self.pop()?;
                Statement::Set { value: self.pop()?, target: self.numbered(*group, &number)? }
            }
            &Op::Put(placement, kind) => Statement::Put {
                target: self.scaled_container(kind, self.script.put_stride())?,
                placement,
                value: self.pop()?,
            },
            &Op::PutChunk(placement, kind) => {
                Statement::Put { target: self.chunk_of(kind)?, placement, value: self.pop()? }
            }
            Op::DeleteChunk(kind) => Statement::Delete(self.chunk_of(*kind)?),
            Op::HiliteChunk => Statement::Hilite(self.chunk_of(VariableKind::Field)?),
            _ => return self.run_call(op),
        }))
    }

    fn run_call(&mut self, op: &Op) -> Result<Option<Statement>> {
        match op {
            Op::Arguments(count) | Op::StatementArguments(count) => {
                let mut values = (0..*count).map(|_| self.pop()).collect::<Result<Vec<_>>>()?;
                values.reverse();
                self.push(Entry::Arguments { values, of_command: matches!(op, Op::StatementArguments(_)) })
            }
            Op::Call(name) | Op::CallTold(name) => self.call(|values| Expression::Call(name.clone(), values)),
            Op::CallMethod(name) => {
                let (values, of_command) = self.arguments()?;
                match dots::call(name, values, of_command) {
                    dots::Dotted::Statement(statement) => Ok(Some(statement)),
                    dots::Dotted::Value(value) => self.push(Entry::Value(value)),
                }
            }
            Op::NewObject(kind) => self.call(|values| Expression::New(kind.clone(), values)),
            Op::Swap => {
                let below =
                    self.entries.len().checked_sub(2).ok_or_else(|| unfamiliar("a value is missing"))?;
                self.entries.swap(below, below + 1);
                Ok(None)
            }
            Op::CallLocal(index) => {
                let name =
                    self.script.handlers.get(usize::from(*index)).and_then(|handler| handler.name.clone());
                let name = name.ok_or_else(|| unfamiliar("a called handler has no name"))?;
                self.call(|values| Expression::Call(name, values))
            }
            Op::CallVariable(kind) => {
                let Expression::Variable(name) = self.container(*kind)? else {
                    return Err(unfamiliar("a field is called"));
                };
                self.call(|mut values| {
                    if let Some(Expression::Symbol(method)) = values.first() {
                        values[0] = Expression::Variable(method.clone());
                    }
                    Expression::Call(name, values)
                })
            }
            _ => self.value(op).and_then(|value| self.push(Entry::Value(value))),
        }
    }

    fn value(&mut self, op: &Op) -> Result<Expression> {
        Ok(match op {
            Op::PushInteger(value) => Expression::Integer(*value),
            Op::PushFloat(value) => Expression::Float(*value),
            Op::PushString(text) => Expression::String(text.clone()),
            Op::PushSymbol(name) => Expression::Symbol(name.clone()),
            Op::PushVariableName(name) | Op::GetTopLevelProperty(name) => Expression::Variable(name.clone()),
            Op::GetGlobal(_) | Op::GetProperty(_) | Op::GetParameter(_) | Op::GetLocal(_) => {
                Expression::Variable(self.variable(op)?)
            }
            Op::PushChunkVariable(kind) => self.scaled_container(*kind, 1)?,
            Op::Negate => Expression::Negate(self.boxed()?),
            Op::Not => Expression::Not(self.boxed()?),
            Op::MakeList => Expression::List(self.arguments()?.0),
            Op::MakePropertyList => Expression::PropertyList(self.arguments()?.0),
            Op::GetChunk => self.pop().and_then(|whole| self.chunk(whole))?,
            Op::GetField => self.member(Noun::Field)?,
            Op::Intersects | Op::Within => Expression::SpriteTest {
                other: self.boxed()?,
                within: *op == Op::Within,
                sprite: self.boxed()?,
            },
            Op::GetNumbered(group) => self.pop().and_then(|number| self.numbered(*group, &number))?,
            Op::GetMovieProperty(name) => Expression::The(name.clone()),
            Op::GetThe(name) => match self.arguments()?.0 {
                none if none.is_empty() => Expression::The(name.clone()),
                values => Expression::Call(name.clone(), values),
            },
            Op::GetObjectProperty(name) | Op::GetChainedProperty(name) => self.property_of(name)?,
            _ => {
                let operator = OPERATORS.iter().find(|operator| operator.op == *op);
                let operator = operator.ok_or_else(|| unfamiliar(&format!("{op:?}")))?;
                let right = self.pop()?;
                let right_depth = std::mem::take(&mut self.deepest);
                let joined = self.pop()?.joined(operator, right);
                let lengthened = matches!(&joined, Expression::Chain { rest, .. } if rest.len() > 1);
                self.deepest = right_depth.max(self.deepest - usize::from(lengthened));
                joined
            }
        })
    }
}
