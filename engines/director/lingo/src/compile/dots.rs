//! Dot syntax. What stands before a dot is found, not copied, so that a change to it reaches its holder.

use greenroom_core::Result;

use super::generator::Generator;
use crate::format::lingo::{ChunkKind, Name, Op, Placement};
use crate::syntax::Expression;

fn is_chunk(name: &Name) -> bool {
    name.folded() == "paragraph" || ChunkKind::ALL.iter().any(|kind| kind.name() == name.folded())
}

impl Generator<'_> {
    /// Pushes what stands before a dot.
    pub(crate) fn receiver(&mut self, object: &Expression) -> Result<()> {
        match object {
            Expression::Dot(inner, name) if !is_count(object) => {
                self.receiver(inner).map(|()| self.emit(Op::GetChainedProperty(name.clone())))
            }
            Expression::Indexed(inner, name, indices) => self.indexed(inner, name, indices, "getPropRef"),
            _ => self.value(object),
        }
    }

    /// Pushes the object and the name of `object.name[...]`.
    fn holder(&mut self, object: &Expression, name: &Name, may_change: bool) -> Result<()> {
        match object {
            Expression::Variable(variable) if may_change && is_chunk(name) => {
                let kind = self.variable(variable).map(|found| self.mention_scaled(variable, found, 1))?;
                self.emit(Op::PushChunkVariable(kind));
            }
            _ => self.receiver(object)?,
        }
        self.emit(Op::PushSymbol(name.clone()));
        Ok(())
    }

    pub fn indexed(
        &mut self,
        object: &Expression,
        name: &Name,
        indices: &[Expression],
        call: &str,
    ) -> Result<()> {
        self.holder(object, name, call != "getProp")?;
        self.gather_after(2, indices, Op::Arguments).map(|()| self.emit(Op::CallMethod(call.into())))
    }

    pub(crate) fn dot(&mut self, object: &Expression, name: &Name) -> Result<()> {
        match object {
            Expression::Dot(holder, inner) if name.folded() == "count" => {
                self.holder(holder, inner, false)?;
                self.emit_all([Op::Arguments(2), Op::CallMethod(name.clone())]);
            }
            _ => self.receiver(object).map(|()| self.emit(Op::GetObjectProperty(name.clone())))?,
        }
        Ok(())
    }

    /// The first argument is the object.
    pub(crate) fn method(
        &mut self,
        name: &Name,
        arguments: &[Expression],
        list: fn(u16) -> Op,
    ) -> Result<()> {
        let [object, rest @ ..] = arguments else { return Err(self.error("expected an object")) };
        self.receiver(object)?;
        self.gather_after(1, rest, list).map(|()| self.emit(Op::CallMethod(name.clone())))
    }

    pub(crate) fn put_indexed(
        &mut self,
        value: &Expression,
        placement: Placement,
        target: &Expression,
    ) -> Result<()> {
        self.value(value)?;
        self.receiver(target)?;
        let call = match placement {
            Placement::Into => "setContents",
            Placement::After => "setContentsAfter",
            Placement::Before => "setContentsBefore",
        };
        self.emit_all([Op::Swap, Op::StatementArguments(2), Op::CallMethod(call.into())]);
        Ok(())
    }
}

fn is_count(value: &Expression) -> bool {
    matches!(value, Expression::Dot(object, name) if name.folded() == "count" && matches!(**object, Expression::Dot(..)))
}
