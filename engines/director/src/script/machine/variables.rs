//! Reading and writing whatever `set` and `put` can name.

use serde::{Deserialize, Serialize};

use super::Owner;
use super::execute::Execution;
use crate::format::lingo::{Name, Op, Placement, Script, VariableKind};
use crate::script::values::chunks::Chunk;
use crate::script::values::{Fallible, Fault, InstanceId, Text, Value, Values, fault};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Variable {
    Global(Name),
    Property(Name),
    Parameter(usize),
    Local(usize),
    Field(Value),
}

impl Variable {
    pub fn set_by(op: &Op) -> Option<Self> {
        Some(match op {
            Op::SetGlobal(name) => Self::Global(name.clone()),
            Op::SetProperty(name) => Self::Property(name.clone()),
            Op::SetParameter(index) => Self::Parameter(usize::from(*index)),
            Op::SetLocal(index) => Self::Local(usize::from(*index)),
            _ => return None,
        })
    }
}

fn no_variable() -> Fault {
    Fault("the bytecode names a variable that the handler lacks".into())
}

impl Execution<'_> {
    pub fn pop_variable(&mut self, kind: VariableKind, script: &Script) -> Fallible<Variable> {
        self.pop_scaled_variable(kind, script, script.variable_stride())
    }

    pub fn pop_scaled_variable(
        &mut self,
        kind: VariableKind,
        script: &Script,
        stride: i32,
    ) -> Fallible<Variable> {
        if kind == VariableKind::Field {
            return self.pop_member(script).map(Variable::Field);
        }
        let index = |scaled: i32| (scaled / stride) as usize;
        match (kind, self.pop()?) {
            (VariableKind::Global, Value::Word(name) | Value::Symbol(name)) => Ok(Variable::Global(name)),
            (VariableKind::Property, Value::Word(name) | Value::Symbol(name)) => Ok(Variable::Property(name)),
            (VariableKind::Parameter, Value::Integer(scaled)) => Ok(Variable::Parameter(index(scaled))),
            (VariableKind::Local, Value::Integer(scaled)) => Ok(Variable::Local(index(scaled))),
            _ => fault("the bytecode names a variable wrongly"),
        }
    }

    /// The object whose properties the running handler sees.
    pub fn receiver(&mut self) -> Fallible<InstanceId> {
        let callee = &self.frame()?.callee;
        if let Value::Instance(receiver) = callee.receiver {
            return Ok(receiver);
        }
        let code = callee.code.clone();
        let object = self.machine.script_object(self.host, &code)?;
        self.frame()?.callee.receiver = Value::Instance(object);
        Ok(object)
    }

    /// What a name means in the handler `depth` frames below the top, unless it is a global.
    pub fn visible_variable(&mut self, depth: usize, name: &Name) -> Fallible<Option<Variable>> {
        let Some(frame) = self.thread.frames.iter().rev().nth(depth) else { return Ok(None) };
        let script = frame.callee.code.script(self.host)?;
        let Some(handler) = script.handlers.get(frame.callee.handler) else { return Ok(None) };
        let position = |names: &[Name]| names.iter().position(|other| other == name);
        Ok(position(&script.properties)
            .map(|_| Variable::Property(name.clone()))
            .or_else(|| position(&handler.parameters).map(Variable::Parameter))
            .or_else(|| position(&handler.locals).map(Variable::Local)))
    }

    #[inline]
    pub fn push_variable(&mut self, variable: &Variable) -> Fallible<()> {
        let value = self.read(variable)?;
        if matches!(value, Value::Colour(_) | Value::Date(_)) {
            self.last_read = Some(variable.clone());
        }
        self.push(value);
        Ok(())
    }

    #[inline]
    pub fn read(&mut self, variable: &Variable) -> Fallible<Value> {
        match variable {
            Variable::Local(index) => self.frame()?.locals.get(*index).cloned().ok_or_else(no_variable),
            Variable::Parameter(index) => {
                Ok(self.frame()?.arguments.get(*index).cloned().unwrap_or_default())
            }
            Variable::Global(name) => Ok(self.machine.globals.get(name).cloned().unwrap_or_default()),
            Variable::Property(name) => {
                let receiver = self.receiver()?;
                Ok(self.machine.inherited(receiver, name).cloned().unwrap_or_default())
            }
            Variable::Field(field) => self.host.get(self.machine, &Owner::Field(field.clone()), "text"),
        }
    }

    #[inline]
    pub fn write(&mut self, variable: &Variable, value: Value) -> Fallible<()> {
        let slot = match variable {
            Variable::Local(index) => self.frame()?.locals.get_mut(*index).ok_or_else(no_variable)?,
            Variable::Parameter(index) => self.frame()?.arguments.get_mut(*index).ok_or_else(no_variable)?,
            Variable::Global(name) => self.machine.globals.entry(name.clone()).or_default(),
            Variable::Property(name) => {
                let receiver = self.receiver()?;
                self.machine.property_slot(receiver, name)?
            }
            Variable::Field(field) => return self.set(&Owner::Field(field.clone()), "text", value),
        };
        let changes = *slot != value;
        *slot = value;
        self.thread.has_acted |= changes;
        Ok(())
    }

    /// Changes a variable as text, in place where it can.
    pub fn edit(
        &mut self,
        variable: &Variable,
        change: impl FnOnce(&mut Text, &Values) -> Fallible<()>,
    ) -> Fallible<()> {
        let mut text = self.read(variable).map(|value| self.machine.values.text(&value))?;
        if !matches!(variable, Variable::Field(_)) {
            self.write(variable, Value::Void)?;
        }
        let before = text.len();
        let changed = change(&mut text, &self.machine.values);
        let growth = text.len().saturating_sub(before);
        self.write(variable, text.into())?;
        changed.and(self.machine.values.heap.charge(growth))
    }

    pub fn put(
        &mut self,
        variable: &Variable,
        chunk: Option<Chunk>,
        placement: Placement,
        value: Value,
    ) -> Fallible<()> {
        if chunk.is_none() && placement == Placement::Into {
            return self.write(variable, value);
        }
        let new = self.machine.values.text(&value);
        self.edit(variable, |text, values| chunk.unwrap_or_default().put(text, placement, &new, values))
    }
}
