use greenroom_core::Result;

use super::generator::{Generator, Loop};
use crate::format::lingo::{Name, Op, Placement};
use crate::syntax::{Block, Expression, Statement};

impl Generator<'_> {
    pub fn block(&mut self, block: &Block) -> Result<()> {
        block.iter().try_for_each(|line| {
            self.begin_line(line.number);
            self.statement(&line.statement)
        })
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Global(names) => names.iter().for_each(|name| self.declare_global(name)),
            Statement::Set { target: Expression::Indexed(object, name, indices), value } => {
                self.indexed(object, name, &[&indices[..], std::slice::from_ref(value)].concat(), "setProp")?;
            }
            Statement::Put {
                value,
                placement,
                target: target @ (Expression::Indexed(..) | Expression::Call(..)),
            } if self.scope.dialect.dot_syntax => {
                self.put_indexed(value, *placement, target)?;
            }
            Statement::Delete(chunk @ Expression::Indexed(..)) => {
                self.method(&"delete".into(), std::slice::from_ref(chunk), Op::StatementArguments)?;
            }
            Statement::Set { target, value } => self.assign(value, Placement::Into, target)?,
            Statement::Put { value, placement, target } => self.assign(value, *placement, target)?,
            Statement::Delete(chunk) => self.delete(chunk)?,
            Statement::Hilite(chunk) => self.hilite(chunk)?,
            Statement::Command(Expression::Call(name, arguments)) => {
                self.call(name, arguments, Op::StatementArguments)?;
            }
            Statement::Command(Expression::Method(name, arguments)) => {
                self.method(name, arguments, Op::StatementArguments)?;
            }
            Statement::Command(Expression::New(kind, arguments)) => {
                self.gather(arguments, Op::StatementArguments)?;
                self.emit(Op::NewObject(kind.clone()));
            }
            Statement::Command(_) => return Err(self.error("a value is not a command")),
            Statement::If { arms, arm_lines, otherwise } => {
                self.conditional(arms, arm_lines, otherwise.as_ref())?
            }
            Statement::Case { value, arms, otherwise } => self.case(value, arms, otherwise.as_ref())?,
            Statement::RepeatWhile { condition, body } => {
                let top = self.here();
                self.value(condition)?;
                self.repeat(top, |_| Ok(()), body, |_| Ok(()))?;
            }
            Statement::RepeatWith { variable, from, to, down, body } => {
                self.value(from)?;
                self.set(variable)?;
                self.count(variable, to, *down, body)?;
            }
            Statement::RepeatIn { variable, list, body } => self.walk(variable, list, body)?,
            Statement::Tell { window, body } => {
                self.value(window)?;
                self.emit(Op::StartTell);
                let outer = std::mem::replace(&mut self.telling, true);
                self.block(body)?;
                self.telling = outer;
                self.emit(Op::EndTell);
            }
            Statement::Exit => self.exit(),
            Statement::ExitRepeat => self.leave(|repeat| &mut repeat.exits)?,
            Statement::NextRepeat => self.leave(|repeat| &mut repeat.nexts)?,
            Statement::Comment(_) => {}
        }
        Ok(())
    }

    fn conditional(
        &mut self,
        arms: &[(Expression, Block)],
        lines: &[u32],
        otherwise: Option<&Block>,
    ) -> Result<()> {
        let mut ends = Vec::new();
        for (index, (condition, block)) in arms.iter().enumerate() {
            lines.get(index).into_iter().for_each(|&line| self.begin_line(line));
            self.value(condition)?;
            let skip = self.jump(Op::JumpIfFalse);
            self.block(block)?;
            if index + 1 < arms.len() || otherwise.is_some() {
                ends.push(self.jump(Op::Jump));
            }
            self.land([skip]);
        }
        otherwise.map_or(Ok(()), |block| self.block(block))?;
        self.land(ends);
        Ok(())
    }

    fn case(
        &mut self,
        value: &Expression,
        arms: &[(Vec<Expression>, Block)],
        otherwise: Option<&Block>,
    ) -> Result<()> {
        self.value(value)?;
        self.loops.last_mut().into_iter().for_each(|repeat| repeat.cases += 1);
        self.cases += 1;
        let mut ends = Vec::new();
        for (index, (labels, block)) in arms.iter().enumerate() {
            let mut tests = Vec::new();
            for (place, label) in labels.iter().enumerate() {
                self.emit(Op::Peek(0));
                self.value(label)?;
                self.emit(if place + 1 < labels.len() { Op::NotEqual } else { Op::Equal });
                tests.push(self.jump(Op::JumpIfFalse));
            }
            let skip = tests.pop();
            self.land(tests);
            self.block(block)?;
            if index + 1 < arms.len() || otherwise.is_some() {
                ends.push(self.jump(Op::Jump));
            }
            self.land(skip);
        }
        otherwise.map_or(Ok(()), |block| self.block(block))?;
        self.loops.last_mut().into_iter().for_each(|repeat| repeat.cases -= 1);
        self.cases -= 1;
        self.land(ends);
        self.emit(Op::Pop(1));
        Ok(())
    }

    /// The rest of a loop whose condition, begun at `top`, is on the stack.
    fn repeat(
        &mut self,
        top: u32,
        prepare: impl FnOnce(&mut Self) -> Result<()>,
        body: &Block,
        advance: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let exits = vec![self.jump(Op::JumpIfFalse)];
        self.loops.push(Loop { exits, ..Loop::default() });
        prepare(self)?;
        self.block(body)?;
        let jumps = self.loops.pop().unwrap_or_default();
        self.land(jumps.nexts);
        advance(self)?;
        self.emit(Op::EndRepeat(top));
        self.land(jumps.exits);
        Ok(())
    }

    fn count(&mut self, variable: &Name, to: &Expression, down: bool, body: &Block) -> Result<()> {
        let top = self.here();
        self.begin_line(self.line);
        self.get(variable)?;
        self.value(to)?;
        self.emit(if down { Op::GreaterOrEqual } else { Op::LessOrEqual });
        let advance = |code: &mut Self| {
            code.emit(Op::PushInteger(if down { -1 } else { 1 }));
            code.get(variable)?;
            code.emit(Op::Add);
            code.set(variable)
        };
        self.repeat(top, |_| Ok(()), body, advance)
    }

    /// The list, its length and the index stay on the stack.
    fn walk(&mut self, variable: &Name, list: &Expression, body: &Block) -> Result<()> {
        self.value(list)?;
        self.emit_all([Op::Peek(0), Op::Arguments(1), Op::Call("count".into()), Op::PushInteger(1)]);
        let top = self.here();
        self.begin_line(self.line);
        self.emit_all([Op::Peek(0), Op::Peek(2), Op::LessOrEqual]);
        let fetch = |code: &mut Self| {
            code.emit_all([Op::Peek(2), Op::Peek(1), Op::Arguments(2), Op::Call("getAt".into())]);
            code.set(variable)
        };
        self.repeat(top, fetch, body, |code| {
            code.emit_all([Op::PushInteger(1), Op::Add]);
            Ok(())
        })?;
        self.emit(Op::Pop(3));
        Ok(())
    }

    fn leave(&mut self, waiting: fn(&mut Loop) -> &mut Vec<usize>) -> Result<()> {
        let mut repeat = self.loops.pop().ok_or_else(|| self.error("this is not inside a `repeat`"))?;
        if repeat.cases > 0 {
            self.emit(Op::Pop(repeat.cases));
        }
        waiting(&mut repeat).push(self.jump(Op::Jump));
        self.loops.push(repeat);
        Ok(())
    }
}
