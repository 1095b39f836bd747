//! Bytecode to source, by running it on a stack of text.
//!
//! Nothing marks a local's declaration: a value is one if it is still on the stack when a statement
//! ends, or is read by its slot.

mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use greenroom_core::{Context, Error, Result, limits};

use crate::format::chunk::{Constant, Function};
use crate::format::opcodes::{ALL_RESULTS, Instruction, Op};
use text::{Expression, Kind, Statement, body, indented, lines, list};

/// Compiles back to the same instructions. The names of locals are not in the bytecode, so they are made up.
pub fn decompile(main: &Function) -> Result<String> {
    let mut globals = BTreeSet::new();
    collect_globals(main, &mut globals);
    Decompiler::new(main, &globals, Vec::new(), 0, 0).source()
}

fn collect_globals<'a>(function: &'a Function, globals: &mut BTreeSet<&'a [u8]>) {
    for step in function.code.iter().filter(|step| matches!(step.op, Op::GetGlobal | Op::SetGlobal)) {
        if let Some(Constant::Text(name)) = function.constants.get(step.operand as usize) {
            globals.insert(name);
        }
    }
    for constant in &function.constants {
        if let Constant::Function(inner) = constant {
            collect_globals(inner, globals);
        }
    }
}

/// Whether the first parameter is used as an object, and can be called `self` without a clash.
fn looks_like_method(function: &Function) -> bool {
    let mut globals = BTreeSet::new();
    collect_globals(function, &mut globals);
    let on_first = |pair: &[Instruction]| {
        (pair[0].op, pair[0].operand) == (Op::PushLocal, 0)
            && matches!(pair[1].op, Op::GetDotted | Op::PushSelf)
    };
    function.parameters > 0
        && function.code.windows(2).any(on_first)
        && !globals.contains(b"self".as_slice())
        && !function.code.iter().any(|step| step.op == Op::Closure)
}

fn strange() -> Error {
    Error::unsupported("code that no Lua source compiles to")
}

struct Decompiler<'a> {
    function: &'a Function,
    globals: &'a BTreeSet<&'a [u8]>,
    upvalues: Vec<Expression>,
    /// How many functions, and how many functions and blocks, lie around.
    level: usize,
    depth: usize,
    /// The backward jumps, by where they lead.
    loops: BTreeMap<usize, Vec<usize>>,
    /// Names, and which statement of its block declares each.
    locals: Vec<(String, usize)>,
    /// The stack above the locals.
    pending: Vec<Expression>,
    statements: Vec<Statement>,
    /// Function constants that are already written out.
    written: BTreeSet<u32>,
}

impl<'a> Decompiler<'a> {
    fn new(
        function: &'a Function,
        globals: &'a BTreeSet<&'a [u8]>,
        upvalues: Vec<Expression>,
        level: usize,
        depth: usize,
    ) -> Self {
        let mut loops: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, step) in function.code.iter().enumerate() {
            if matches!(step.op, Op::LoopIf | Op::LoopUnless) {
                loops.entry(step.operand as usize).or_default().push(index);
            }
        }
        let (locals, pending, statements, written) = Default::default();
        Self { function, globals, upvalues, level, depth, loops, locals, pending, statements, written }
    }

    fn source(&mut self) -> Result<String> {
        let statements = self.block(0..self.function.code.len().saturating_sub(1), false);
        Ok(lines(statements.within(|| format!("the function at line {}", self.function.line))?))
    }

    fn new_local(&mut self, stem: &str) -> String {
        let mut name = match (self.level, self.locals.len() + 1) {
            (0, slot) => format!("top{slot}"),
            (1, slot) => format!("{stem}{slot}"),
            (level, slot) => format!("{stem}{slot}_{level}"),
        };
        while self.globals.contains(name.as_bytes()) {
            name.push('_');
        }
        self.locals.push((name.clone(), self.statements.len()));
        name
    }

    /// Makes locals of pending values until there are `count`.
    fn declare(&mut self, count: usize) {
        while self.locals.len() < count && !self.pending.is_empty() {
            let further = self.pending[1..]
                .iter()
                .take_while(|value| matches!(value.kind, Kind::Result | Kind::Padding));
            let values: Vec<_> = self.pending.drain(..=further.count()).collect();
            let names: Vec<_> = values.iter().map(|_| self.new_local("local")).collect();
            let value =
                if values[0].text == "nil" { String::new() } else { format!(" = {}", values[0].text) };
            self.statements.push(Statement::Plain(format!("local {}{value}", names.join(", "))));
        }
    }

    fn add(&mut self, statement: Statement) {
        self.declare(usize::MAX);
        self.statements.push(statement);
    }

    fn pop(&mut self) -> Result<Expression> {
        // A value that waited while surplus ones were dropped was taken for a local.
        self.pending.pop().or_else(|| Some(Expression::prefix(self.locals.pop()?.0))).ok_or_else(strange)
    }

    fn pop_many(&mut self, count: usize) -> Result<Vec<Expression>> {
        let mut values = (0..count).map(|_| self.pop()).collect::<Result<Vec<_>>>()?;
        values.reverse();
        Ok(values)
    }

    fn local(&mut self, slot: u32) -> Result<Expression> {
        self.declare(slot as usize + 1);
        Ok(Expression::prefix(self.locals.get(slot as usize).ok_or_else(strange)?.0.clone()))
    }

    fn constant(&self, index: u32) -> Result<Expression> {
        Ok(match self.function.constants.get(index as usize) {
            Some(Constant::Text(text)) => Expression::string(text),
            Some(Constant::Number(number)) => Expression::number(*number),
            Some(Constant::Nil) => Expression::literal("nil", Kind::Plain),
            _ => return Err(strange()),
        })
    }

    fn word(&self, index: u32) -> Result<String> {
        let Kind::Word(name) = self.constant(index)?.kind else { return Err(strange()) };
        Ok(name)
    }

    /// With `ends_in_value`, the last value stays pending: it is a loop's condition.
    fn block(&mut self, range: Range<usize>, ends_in_value: bool) -> Result<Vec<Statement>> {
        if self.depth > 3 * limits::NESTING || range.start > range.end {
            return Err(strange());
        }
        self.declare(usize::MAX);
        self.depth += 1;
        let outer = std::mem::take(&mut self.statements);
        // Each `and` or `or` that waits for its right side: where that ends, and the left side.
        let mut open: Vec<(usize, Op, Expression)> = Vec::new();
        let mut at = range.start;
        while at < range.end {
            let step = self.function.code[at];
            let is_repeat = |&&end: &&usize| end < range.end && self.function.code[end].op == Op::LoopUnless;
            at = match self.loops.get(&at).and_then(|ends| ends.iter().rfind(is_repeat)) {
                Some(&end) if end >= at => self.repeat_loop(at..end)?,
                _ if matches!(step.op, Op::And | Op::Or) => {
                    open.push((step.operand as usize, step.op, self.pop()?));
                    at + 1
                }
                _ => self.step(at, range.end)?,
            };
            while let Some((_, op, left)) = open.pop_if(|waiting| waiting.0 == at) {
                let right = self.pop()?;
                self.pending.push(left.binary(op, right));
            }
        }
        if !open.is_empty() || at != range.end {
            return Err(strange());
        }
        if !ends_in_value {
            self.declare(usize::MAX);
        }
        self.depth -= 1;
        Ok(std::mem::replace(&mut self.statements, outer))
    }

    fn repeat_loop(&mut self, range: Range<usize>) -> Result<usize> {
        let inside = body(self.block(range.clone(), true)?);
        let condition = self.pop()?.text;
        self.add(Statement::Plain(format!("repeat\n{inside}until {condition}")));
        Ok(range.end + 1)
    }

    fn while_loop(&mut self, jump: usize, test: usize, limit: usize) -> Result<usize> {
        let is_while =
            |&&end: &&usize| (test..limit).contains(&end) && self.function.code[end].op == Op::LoopIf;
        let end =
            *self.loops.get(&(jump + 1)).and_then(|ends| ends.iter().find(is_while)).ok_or_else(strange)?;
        let inside = body(self.block(jump + 1..test, false)?);
        self.block(test..end, true)?;
        let condition = self.pop()?.text;
        self.add(Statement::Plain(format!("while {condition} do\n{inside}end")));
        Ok(end + 1)
    }

    fn branches(&mut self, jump: usize, otherwise: usize, limit: usize) -> Result<usize> {
        if !(jump + 1..=limit).contains(&otherwise) {
            return Err(strange());
        }
        let condition = self.pop()?.text;
        let last = self.function.code[otherwise - 1];
        let end = Some(last.operand as usize)
            .filter(|end| last.op == Op::Jump && (otherwise..=limit).contains(end));
        let taken = body(self.block(jump + 1..otherwise - usize::from(end.is_some()), false)?);
        let rest = self.block(otherwise..end.unwrap_or(otherwise), false)?;
        let rest = match rest.as_slice() {
            [] => String::new(),
            [Statement::If(text)] => format!("else{text}"),
            _ => format!("else\n{}", body(rest)),
        };
        self.add(Statement::If(format!("if {condition} then\n{taken}{rest}")));
        Ok(end.unwrap_or(otherwise))
    }

    /// Stores that follow each other are one assignment, last target first.
    fn assignment(&mut self, start: usize, limit: usize) -> Result<usize> {
        let is_store = |step: &&Instruction| {
            matches!(step.op, Op::SetLocal | Op::SetGlobal | Op::SetTable | Op::SetTableBelow)
        };
        let stores: Vec<_> = self.function.code[start..limit].iter().take_while(is_store).collect();
        let mut values = self.pop_many(stores.len())?;
        let mut targets = Vec::new();
        for store in &stores {
            targets.push(match store.op {
                Op::SetLocal => self.local(store.operand)?.text,
                Op::SetGlobal => self.word(store.operand)?,
                _ => {
                    let key = self.pop()?;
                    self.pop()?.field(&key).text
                }
            });
        }
        targets.reverse();
        while values.pop_if(|value| value.kind == Kind::Padding).is_some() {
            values.pop_if(|value| value.kind == Kind::Plain && value.text == "nil");
        }
        let target = targets.join(", ");
        let parts: Vec<_> = target.split('.').collect();
        let is_path = parts.len() <= 2 && parts.iter().all(|part| super::lexer::is_name(part.as_bytes()));
        let after_keyword = |value: &Expression| value.text.trim_start_matches("function").to_owned();
        self.add(Statement::Plain(match (values.as_slice(), parts.as_slice()) {
            ([value], [table, name]) if is_path && value.kind == Kind::Method => {
                let rest = after_keyword(value);
                format!(
                    "function {table}:{name}({}",
                    rest.trim_start_matches("(self").trim_start_matches(", ")
                )
            }
            ([value], _) if is_path && value.kind == Kind::Function => {
                format!("function {target}{}", after_keyword(value))
            }
            ([], _) => format!("{target} = nil"),
            _ => format!("{target} = {}", list(&values)),
        }));
        let leaves_tables = stores.iter().any(|store| store.op == Op::SetTableBelow);
        Ok(start + stores.len() + usize::from(leaves_tables))
    }

    fn function(&mut self, inner: &'a Function, at: usize) -> Result<usize> {
        if !self.written.insert(self.function.code[at].operand) {
            return Err(strange());
        }
        let closure = self.function.code.get(at + 1).filter(|next| next.op == Op::Closure);
        let upvalues = self.pop_many(closure.map_or(0, |closure| closure.operand as usize))?;
        let stored_in_table = self.function.code.get(at + 1).is_some_and(|next| next.op == Op::SetTable);
        let is_method = stored_in_table && looks_like_method(inner);
        let mut decompiler = Self::new(inner, self.globals, upvalues, self.level + 1, self.depth + 1);
        decompiler.locals.extend(is_method.then(|| ("self".into(), 0)));
        (u8::from(is_method)..inner.parameters).for_each(|_| drop(decompiler.new_local("arg")));
        let mut parameters: Vec<_> = decompiler.locals.iter().map(|local| local.0.clone()).collect();
        if inner.variadic {
            parameters.push("...".into());
            decompiler.locals.push(("arg".into(), 0));
        }
        let text = format!("function({})\n{}end", parameters.join(", "), indented(&decompiler.source()?));
        self.pending.push(Expression::literal(text, if is_method { Kind::Method } else { Kind::Function }));
        Ok(at + 1 + usize::from(closure.is_some()))
    }

    fn close_scope(&mut self, count: usize) -> Result<()> {
        self.declare(usize::MAX);
        let kept = self.locals.len().checked_sub(count).ok_or_else(strange)?;
        let first = self.locals[kept].1.min(self.statements.len());
        self.locals.truncate(kept);
        let inside = lines(self.statements.split_off(first));
        self.statements.push(Statement::Scope(inside));
        Ok(())
    }

    fn extend_table(&mut self, count: usize, keyed: bool) -> Result<()> {
        let values = self.pop_many(count << usize::from(keyed))?;
        let items: Vec<_> = match keyed {
            true => values.chunks(2).map(|pair| format!("{} = {}", pair[0].as_key(), pair[1].text)).collect(),
            false => values.into_iter().map(|value| value.text).collect(),
        };
        self.pending
            .last_mut()
            .is_some_and(|table| table.extend_table(&items, keyed))
            .then_some(())
            .ok_or_else(strange)
    }

    fn call(&mut self, arguments: u8, results: u32) -> Result<()> {
        let arguments = self.pop_many(arguments.into())?;
        let call = self.pop()?.followed_by(&format!("({})", list(&arguments)));
        match results {
            0 => self.add(Statement::Plain(call.text)),
            ALL_RESULTS => self.pending.push(call),
            _ => self.pending.extend(
                [call].into_iter().chain((1..results).map(|_| Expression::literal("nil", Kind::Result))),
            ),
        }
        Ok(())
    }

    /// Gives the index of the next instruction to look at.
    fn step(&mut self, at: usize, limit: usize) -> Result<usize> {
        let Instruction { op, operand, count, .. } = self.function.code[at];
        if self.pending.len() + self.locals.len() > 1024 {
            return Err(strange());
        }
        let value = match op {
            Op::Jump => return self.while_loop(at, operand as usize, limit),
            Op::JumpUnless => return self.branches(at, operand as usize, limit),
            Op::SetLocal | Op::SetGlobal | Op::SetTable | Op::SetTableBelow => {
                return self.assignment(at, limit);
            }
            Op::Pop => return self.close_scope(operand as usize + 1).map(|()| at + 1),
            Op::SetList => return self.extend_table(count.into(), false).map(|()| at + 1),
            Op::SetMap => return self.extend_table(operand as usize + 1, true).map(|()| at + 1),
            Op::Call => return self.call(count, operand).map(|()| at + 1),
            Op::Return => {
                self.declare(operand as usize);
                let values = list(&std::mem::take(&mut self.pending));
                self.add(Statement::Return(format!("return {values}").trim_end().into()));
                return Ok(at + 1);
            }
            Op::PushNil => {
                let kinds = (0..=operand).map(|index| if index == 0 { Kind::Plain } else { Kind::Padding });
                self.pending.extend(kinds.map(|kind| Expression::literal("nil", kind)));
                return Ok(at + 1);
            }
            Op::PushConstant => match self.function.constants.get(operand as usize) {
                Some(Constant::Function(inner)) => return self.function(inner, at),
                _ => self.constant(operand)?,
            },
            Op::PushNumber => Expression::number(operand as f32),
            Op::PushUpvalue => Expression::prefix(format!(
                "%{}",
                self.upvalues.get(operand as usize).ok_or_else(strange)?.text
            )),
            Op::PushLocal => self.local(operand)?,
            Op::GetGlobal => Expression::prefix(self.word(operand)?),
            Op::GetDotted => self.pop()?.field(&self.constant(operand)?),
            Op::GetTable => {
                let key = self.pop()?;
                self.pop()?.index(&key)
            }
            Op::PushSelf => {
                let method = self.pop()?.followed_by(&format!(":{}", self.word(operand)?));
                self.pending.push(method);
                Expression::literal("", Kind::Receiver)
            }
            Op::CreateArray => Expression::literal("{}", Kind::Table(None)),
            Op::Negate => self.pop()?.unary("-"),
            Op::Not => self.pop()?.unary("not "),
            Op::End | Op::And | Op::Or | Op::LoopIf | Op::LoopUnless | Op::Closure | Op::SetLine => {
                return Err(strange());
            }
            _ => {
                let right = self.pop()?;
                self.pop()?.binary(op, right)
            }
        };
        self.pending.push(value);
        Ok(at + 1)
    }
}
