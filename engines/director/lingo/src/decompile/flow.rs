//! Finds `if`, `repeat`, `case` and `tell` in the jumps.

use greenroom_core::{Result, limits};

use super::line;
use super::stack::{Stack, unfamiliar};
use crate::format::lingo::{Handler, Op, Script};
use crate::syntax::{Block, Expression, Line, Statement};

/// Each `else if` counts, so this is more than text may nest.
const DEPTH: usize = 3 * limits::NESTING;

pub fn body(script: &Script, handler: &Handler) -> Result<Block> {
    let code = &handler.code[..];
    let end = code.len() - usize::from(matches!(code.last(), Some(Op::Return | Op::ReturnFromMethod)));
    Flow { code, stack: Stack::new(script, handler), at: 0, repeat: None, depth: 0 }.block(end)
}

#[derive(Clone, Copy)]
struct Repeat {
    next: usize,
    exit: usize,
}

struct Flow<'a> {
    code: &'a [Op],
    stack: Stack<'a>,
    at: usize,
    repeat: Option<Repeat>,
    depth: usize,
}

impl Flow<'_> {
    /// Up to `end`, or up to an `EndTell`.
    fn lines(&mut self, end: usize) -> Result<Block> {
        self.depth += 1;
        if self.depth > DEPTH {
            return Err(unfamiliar("statements nest too deeply"));
        }
        let mut block = Block::new();
        while let Some(op) = self.code.get(self.at).filter(|op| self.at < end && **op != Op::EndTell) {
            self.at += 1;
            let statement = match *op {
                Op::JumpIfFalse(target) => Some(self.branch(target as usize, end, &mut block)?),
                // Director jumps over the `otherwise` of a `case` that has no labels.
                Op::Jump(target) if self.stack.len() == 1 && self.ends_case(target as usize) => {
                    self.check_target(target as usize, end)?;
                    self.at = target as usize;
                    None
                }
                Op::Pop(1) if self.stack.len() == 1 => {
                    Some(Statement::Case { value: self.stack.pop()?, arms: Vec::new(), otherwise: None })
                }
                Op::Jump(target) => Some(self.leave(target as usize)?),
                // The values of the `case`s that a jump or a `return` leaves.
                Op::Pop(_) => None,
                Op::Peek(0) => Some(self.walk_or_case(end)?),
                Op::StartTell => Some(self.tell(end)?),
                _ => self.stack.run(op)?,
            };
            block.extend(statement.map(line));
        }
        self.depth -= 1;
        Ok(block)
    }

    fn block(&mut self, end: usize) -> Result<Block> {
        let block = self.lines(end)?;
        if self.at == end && self.stack.len() == 0 {
            Ok(block)
        } else {
            Err(unfamiliar("a block does not end"))
        }
    }

    fn tell(&mut self, end: usize) -> Result<Statement> {
        let tell = Statement::Tell { window: self.stack.pop()?, body: self.lines(end)? };
        self.at += 1;
        Ok(tell)
    }

    fn leave(&self, target: usize) -> Result<Statement> {
        match self.repeat {
            Some(repeat) if target == repeat.exit => Ok(Statement::ExitRepeat),
            Some(repeat) if target == repeat.next => Ok(Statement::NextRepeat),
            _ => Err(unfamiliar("a jump belongs to no statement")),
        }
    }

    fn ends_case(&self, at: usize) -> bool {
        self.code.get(at) == Some(&Op::Pop(1))
    }

    fn check_target(&self, target: usize, end: usize) -> Result<()> {
        if (self.at..=end).contains(&target) { Ok(()) } else { Err(unfamiliar("a jump leaves its block")) }
    }

    fn is_jumped_to(&self, target: usize) -> bool {
        self.is_jumped_to_before(target, target)
    }

    fn is_jumped_to_before(&self, target: usize, end: usize) -> bool {
        let between = self.code.get(self.at..end).unwrap_or_default();
        between.iter().any(|op| matches!(*op, Op::Jump(to) | Op::JumpIfFalse(to) if to as usize == target))
    }

    /// Reads an arm that is skipped by a jump to `skip`. Gives where its own last jump goes, if it has one.
    fn arm(&mut self, skip: usize, end: usize, is_of_case: bool) -> Result<(Block, Option<usize>)> {
        self.check_target(skip, end)?;
        let onward = match self.code[skip - 1] {
            Op::Jump(to)
                if (skip..=end).contains(&(to as usize))
                    && skip > self.at
                    && (!is_of_case || self.ends_case(to as usize))
                    && !self.is_jumped_to_before(skip, skip - 1) =>
            {
                Some(to as usize)
            }
            _ => None,
        };
        let block = self.block(skip - usize::from(onward.is_some()))?;
        self.at = skip;
        Ok((block, onward))
    }

    fn branch(&mut self, target: usize, end: usize, before: &mut Block) -> Result<Statement> {
        self.check_target(target, end)?;
        let condition = self.stack.pop()?;
        if matches!(self.code[target - 1], Op::EndRepeat(top) if (top as usize) < self.at) {
            return self.count_or_while(condition, target, before);
        }
        let (block, onward) = self.arm(target, end, false)?;
        let mut arms = vec![(condition, block)];
        let mut otherwise = onward.map(|end| self.block(end)).transpose()?;
        if let Some([Line { statement: Statement::If { arms: more, otherwise: last, .. }, .. }]) =
            otherwise.as_deref_mut()
        {
            arms.append(more);
            otherwise = last.take();
        }
        Ok(Statement::If { arms, arm_lines: Vec::new(), otherwise })
    }

    fn loop_body(&mut self, repeat: Repeat) -> Result<Block> {
        let outer = self.repeat.replace(repeat);
        let body = self.block(repeat.next)?;
        (self.repeat, self.at) = (outer, repeat.exit);
        Ok(body)
    }

    fn count_or_while(
        &mut self,
        condition: Expression,
        exit: usize,
        before: &mut Block,
    ) -> Result<Statement> {
        if let [.., Op::PushInteger(step @ (1 | -1)), get, Op::Add, set, _] = &self.code[self.at..exit]
            && let Some(Statement::Set { target, value: from }) = before.last().map(|line| &line.statement)
            && let Expression::Variable(variable) = target
            && let Expression::Chain { first, rest } = &condition
            && let [(test, to)] = &rest[..]
            && **first == *target
            && test.op == if *step == 1 { Op::LessOrEqual } else { Op::GreaterOrEqual }
            && [get, set].iter().all(|op| self.stack.variable(op).as_ref() == Ok(variable))
            && !self.is_jumped_to(exit - 1)
        {
            let (variable, from, to) = (variable.clone(), from.clone(), to.clone());
            before.pop();
            let body = self.loop_body(Repeat { next: exit - 5, exit })?;
            return Ok(Statement::RepeatWith { variable, from, to, down: *step < 0, body });
        }
        Ok(Statement::RepeatWhile { condition, body: self.loop_body(Repeat { next: exit - 1, exit })? })
    }

    fn walk_or_case(&mut self, end: usize) -> Result<Statement> {
        use Op::{Arguments, Call, JumpIfFalse, LessOrEqual, Peek, PushInteger};
        let value = self.stack.pop()?;
        let [
            Arguments(1),
            Call(_),
            PushInteger(1),
            Peek(0),
            Peek(2),
            LessOrEqual,
            JumpIfFalse(exit),
            fetch @ ..,
        ] = &self.code[self.at..]
        else {
            return self.case(value, end);
        };
        let [Peek(2), Peek(1), Arguments(2), Call(_), set, ..] = fetch else {
            return Err(unfamiliar("a loop does not read its list"));
        };
        let (variable, exit) = (self.stack.variable(set)?, *exit as usize);
        self.at += 12;
        self.check_target(exit, end)?;
        let body = self.loop_body(Repeat { next: exit - 3, exit })?;
        self.at += 1;
        Ok(Statement::RepeatIn { variable, list: value, body })
    }

    /// After a `Peek`: the label, whether it is its arm's last, and where the jump after it goes.
    fn label(&mut self) -> Result<(Expression, bool, usize)> {
        loop {
            match self.code.get(self.at..).unwrap_or_default() {
                [test @ (Op::Equal | Op::NotEqual), Op::JumpIfFalse(target), ..] => {
                    self.at += 2;
                    return Ok((self.stack.pop()?, *test == Op::Equal, *target as usize));
                }
                [op, ..] if self.stack.run(op)?.is_none() => self.at += 1,
                _ => return Err(unfamiliar("a case has no label")),
            }
        }
    }

    fn case(&mut self, value: Expression, end: usize) -> Result<Statement> {
        let (mut arms, mut labels, mut otherwise) = (Vec::new(), Vec::new(), None);
        loop {
            let (label, is_last, skip) = self.label()?;
            labels.push(label);
            if is_last {
                let (block, onward) = self.arm(skip, end, true)?;
                arms.push((std::mem::take(&mut labels), block));
                if self.code.get(self.at) != Some(&Op::Peek(0)) {
                    otherwise = onward.map(|end| self.block(end)).transpose()?.or(otherwise);
                    break;
                }
            }
            self.at += 1;
        }
        if self.code.get(self.at) != Some(&Op::Pop(1)) {
            return Err(unfamiliar("a case does not end"));
        }
        self.at += 1;
        Ok(Statement::Case { value, arms, otherwise })
    }
}
