//! The instructions.

use std::cmp::Ordering;

use greenroom_core::{Problem, limits};

use super::{Activity, Frame, Machine, Thread};
use crate::format::opcodes::{Instruction, LIST_BATCH, Op};
use crate::script::heap::{Closure, Prototype};
use crate::script::native::Host;
use crate::script::tags::{self, Event};
use crate::script::value::{Value, readable};

const NOT_A_TABLE: &str = "indexed expression not a table";
const BROKEN: &str = "the bytecode is damaged";

/// Why a function's straight run of instructions ends.
enum Exit {
    /// The function lies at `base` in the stack.
    Call { base: usize, wanted: u32 },
    /// A call of a tag method, whose result goes below the receiver.
    FindMethod { base: usize },
    /// The results start here.
    Return(usize),
    /// To let the machine look at its budget and its memory.
    Pause,
    /// Only under a probe.
    Stepped,
}

#[inline]
fn pop(stack: &mut Vec<Value>) -> Value {
    stack.pop().unwrap_or_default()
}

fn call_method(stack: &mut Vec<Value>, method: Value, arguments: &[Value], wanted: u32) -> Exit {
    let base = stack.len();
    stack.push(method);
    stack.extend_from_slice(arguments);
    Exit::Call { base, wanted }
}

/// Where the top `count` values start.
fn below(stack: &[Value], count: usize) -> Result<usize, &'static str> {
    stack.len().checked_sub(count).ok_or(BROKEN)
}

impl Machine {
    /// Runs the top frame until it calls or returns. Returns whether the thread must yield.
    pub(super) fn execute(
        &mut self,
        thread: &mut Thread,
        function: Value,
        mut next: usize,
        base: usize,
        host: &mut dyn Host,
    ) -> Result<bool, String> {
        let prototype = self.heap.prototype(function).ok_or(BROKEN)?.clone();
        let exit = match host.output().probe {
            None => self.run::<false>(&mut thread.stack, &prototype, function, &mut next, base + 1),
            Some(_) => loop {
                self.step_probe(thread, function, next, host);
                match self.run::<true>(&mut thread.stack, &prototype, function, &mut next, base + 1) {
                    Ok(Exit::Stepped) => {}
                    exit => break exit,
                }
            },
        };
        let frame = thread.frames.last_mut().ok_or(BROKEN)?;
        frame.activity = Activity::Running { function, next };
        match exit? {
            Exit::Pause if thread.stack.len() > limits::SCRIPT_STACK_VALUES => Err("stack overflow".into()),
            Exit::Pause | Exit::Stepped => Ok(false),
            Exit::Return(first) => {
                let wanted = frame.wanted;
                thread.frames.pop();
                thread.deliver(first, base, wanted);
                Ok(false)
            }
            Exit::FindMethod { base } => {
                thread.frames.push(Frame { base, wanted: 1, activity: Activity::FindingMethod });
                self.call(thread, base, 1, host)
            }
            Exit::Call { base, wanted } => {
                let callee = thread.stack.get(base).copied().unwrap_or_default();
                if callee.is_nil()
                    && self.skips_calls_of_nil
                    && self.method(callee, Event::Function).is_none()
                {
                    let message =
                        format!("call expression not a function{}", self.missing_callee(&prototype, next));
                    host.output().report(Problem::script(self.place(thread), message));
                    self.charge(200);
                    thread.deliver(thread.stack.len(), base, wanted);
                    return Ok(false);
                }
                self.call(thread, base, wanted, host).map_err(|message| match callee {
                    Value::Nil => message + &self.missing_callee(&prototype, next),
                    _ => message,
                })
            }
        }
    }

    /// Names the variable that the call before `next` took its function from, where that is plain.
    fn missing_callee(&self, prototype: &Prototype, next: usize) -> String {
        let code = prototype.code.0.get(..next).unwrap_or_default();
        let Some((call, before)) = code.split_last().filter(|(call, _)| call.op == Op::Call) else {
            return String::new();
        };
        let mut above = i64::from(call.count);
        for step in before.iter().rev() {
            if (above == 0 || above == 1 && step.op == Op::PushSelf) && step.op.names_constant() {
                let name = prototype.constants.get(step.operand as usize).copied().unwrap_or_default();
                return format!(" (`{}' is nil)", readable(&self.show(name)));
            }
            above -= match step.op {
                _ if above <= 0 => break,
                Op::PushNil
                | Op::PushNumber
                | Op::PushConstant
                | Op::PushUpvalue
                | Op::PushLocal
                | Op::GetGlobal => 1,
                Op::GetDotted | Op::Negate | Op::Not => 0,
                _ => break,
            };
        }
        String::new()
    }

    fn run<const ONE_STEP: bool>(
        &mut self,
        stack: &mut Vec<Value>,
        prototype: &Prototype,
        function: Value,
        next: &mut usize,
        locals: usize,
    ) -> Result<Exit, String> {
        let constant = |index: u32| prototype.constants.get(index as usize).copied().unwrap_or_default();
        let mut has_stepped = false;
        loop {
            if ONE_STEP && std::mem::replace(&mut has_stepped, true) {
                return Ok(Exit::Stepped);
            }
            let &Instruction { op, operand, count, .. } = prototype.code.0.get(*next).ok_or(BROKEN)?;
            *next += 1;
            self.budget -= 1;
            let mut exit = None;
            match op {
                Op::End => return Ok(Exit::Return(stack.len())),
                Op::Return => return Ok(Exit::Return(locals + operand as usize)),
                Op::Call => {
                    return Ok(Exit::Call { base: below(stack, usize::from(count) + 1)?, wanted: operand });
                }
                Op::PushNil if stack.len() > limits::SCRIPT_STACK_VALUES => return Ok(Exit::Pause),
                Op::PushNil => stack.resize(stack.len() + 1 + usize::from(operand as u8), Value::Nil),
                Op::PushNumber => stack.push(Value::Number(operand as f32)),
                Op::PushConstant => stack.push(constant(operand)),
                Op::PushLocal => stack.push(*stack.get(locals + operand as usize).ok_or(BROKEN)?),
                Op::SetLocal => *stack.get_mut(locals + operand as usize).ok_or(BROKEN)? = pop(stack),
                Op::Pop => stack.truncate(below(stack, operand as usize + 1)?),
                Op::PushUpvalue => {
                    let Value::Closure(slot) = function else { return Err(BROKEN.into()) };
                    let upvalue = self
                        .heap
                        .closures
                        .get(slot)
                        .and_then(|closure| closure.upvalues.get(operand as usize));
                    stack.push(*upvalue.ok_or(BROKEN)?);
                }
                Op::Closure if operand == 0 => {}
                Op::Closure => {
                    let Value::Function(function) = pop(stack) else { return Err(BROKEN.into()) };
                    let upvalues = stack.split_off(below(stack, operand as usize)?);
                    stack.push(self.heap.new_closure(Closure { function, upvalues }));
                }
                Op::GetGlobal => {
                    let value = self.heap.get(self.globals, constant(operand));
                    match self.method(value, Event::GetGlobal) {
                        Some(method) => {
                            return Ok(call_method(stack, method, &[constant(operand), value], 1));
                        }
                        None => stack.push(value),
                    }
                }
                Op::SetGlobal => {
                    let (name, new) = (constant(operand), pop(stack));
                    let old = self.heap.get(self.globals, name);
                    match self.method(old, Event::SetGlobal) {
                        Some(method) => return Ok(call_method(stack, method, &[name, old, new], 0)),
                        None => self.heap.set(self.globals, name, new),
                    }
                }
                Op::GetTable | Op::GetDotted => {
                    let key = if op == Op::GetTable { pop(stack) } else { constant(operand) };
                    let table = pop(stack);
                    exit = self.get_table(stack, table, key)?;
                }
                Op::PushSelf => {
                    let at = below(stack, 1)?;
                    if let Some(Exit::Call { base, .. }) =
                        self.get_table(stack, stack[at], constant(operand))?
                    {
                        return Ok(Exit::FindMethod { base });
                    }
                    stack.swap(at, at + 1);
                }
                Op::SetLine => {}
                Op::SetTable | Op::SetTableBelow => {
                    let value = pop(stack);
                    let at = below(stack, 2 + operand as usize)?;
                    let (table, key) = (stack[at], stack[at + 1]);
                    if op == Op::SetTable {
                        stack.truncate(at);
                    }
                    match self.method(table, Event::SetTable) {
                        Some(method) => return Ok(call_method(stack, method, &[table, key, value], 0)),
                        None => self.set_table(table, key, value)?,
                    }
                }
                Op::CreateArray => stack.push(self.heap.new_table([])),
                Op::SetList => {
                    let at = below(stack, usize::from(count) + 1)?;
                    for (index, &item) in (operand as usize * LIST_BATCH + 1..).zip(&stack[at + 1..]) {
                        self.heap.set(stack[at], index.into(), item);
                    }
                    stack.truncate(at + 1);
                }
                Op::SetMap => {
                    let at = below(stack, 2 * operand as usize + 3)?;
                    for &[key, _] in stack[at + 1..].as_chunks().0 {
                        // The pairs are stored last first, so of two with one key the first wins.
                        let first = stack[at + 1..].as_chunks::<2>().0.iter().find(|pair| pair[0] == key);
                        self.set_table(stack[at], key, first.map_or(Value::Nil, |pair| pair[1]))?;
                    }
                    stack.truncate(at + 1);
                }
                Op::Not => {
                    let value = pop(stack);
                    stack.push(value.is_nil().into());
                }
                Op::Equal | Op::NotEqual => {
                    let equal = pop(stack) == pop(stack);
                    stack.push((equal == (op == Op::Equal)).into());
                }
                Op::Or | Op::And if stack.last().is_some_and(|top| top.is_nil() == (op == Op::And)) => {
                    *next = operand as usize
                }
                Op::Or | Op::And => _ = pop(stack),
                Op::Jump => *next = operand as usize,
                Op::JumpUnless | Op::LoopIf | Op::LoopUnless => {
                    if pop(stack).is_nil() != (op == Op::LoopIf) {
                        *next = operand as usize;
                        if self.budget <= 0 || self.heap.wants_collection() {
                            return Ok(Exit::Pause);
                        }
                    }
                }
                _ => {
                    let right = if op == Op::Negate { Value::Nil } else { pop(stack) };
                    let left = pop(stack);
                    match self.operate(op, left, right)? {
                        Some(result) => stack.push(result),
                        None => return self.operator_method(stack, op, left, right),
                    }
                    exit = (op == Op::Concat).then_some(Exit::Pause);
                }
            }
            if let Some(exit) = exit {
                return Ok(exit);
            }
        }
    }

    #[inline]
    fn get_table(
        &mut self,
        stack: &mut Vec<Value>,
        table: Value,
        key: Value,
    ) -> Result<Option<Exit>, &'static str> {
        let method = match self.method(table, Event::GetTable) {
            Some(method) => method,
            None => {
                let value = self.heap.table(table).ok_or(NOT_A_TABLE)?.get(key);
                let Some(method) = value.is_nil().then(|| self.method(table, Event::Index)).flatten() else {
                    stack.push(value);
                    return Ok(None);
                };
                method
            }
        };
        Ok(Some(call_method(stack, method, &[table, key], 1)))
    }

    /// With no tag methods.
    #[inline]
    pub(in crate::script) fn set_table(
        &mut self,
        table: Value,
        key: Value,
        value: Value,
    ) -> Result<(), &'static str> {
        match (table, key) {
            (Value::Table(_), Value::Nil) => return Err("unexpected type to index table"),
            (Value::Table(_), _) => self.heap.set(table, key, value),
            _ => return Err(NOT_A_TABLE),
        }
        Ok(())
    }

    /// `None` if the operands need a tag method.
    #[inline]
    fn operate(&mut self, op: Op, left: Value, right: Value) -> Result<Option<Value>, &'static str> {
        if let (Value::Text(left), Value::Text(right)) = (left, right) {
            self.charge(self.heap.bytes(left).len().min(self.heap.bytes(right).len()) / 128);
        }
        let arithmetic = |operation: fn(f32, f32) -> f32| {
            Some(Value::Number(operation(self.heap.to_number(left)?, self.heap.to_number(right)?)))
        };
        let order = || match (left, right) {
            (Value::Number(left), Value::Number(right)) => {
                Some(left.partial_cmp(&right).unwrap_or(Ordering::Greater))
            }
            (Value::Text(left), Value::Text(right)) => {
                Some(self.heap.bytes(left).cmp(&self.heap.bytes(right)))
            }
            _ => None,
        };
        Ok(match op {
            Op::Add => arithmetic(|left, right| left + right),
            Op::Subtract => arithmetic(|left, right| left - right),
            Op::Multiply => arithmetic(|left, right| left * right),
            Op::Divide => arithmetic(|left, right| left / right),
            Op::Negate => self.heap.to_number(left).map(|number| Value::Number(-number)),
            Op::Less => order().map(|order| order.is_lt().into()),
            Op::LessOrEqual => order().map(|order| order.is_le().into()),
            Op::Greater => order().map(|order| order.is_gt().into()),
            Op::GreaterOrEqual => order().map(|order| order.is_ge().into()),
            Op::Concat => return self.concatenate(left, right),
            _ => None,
        })
    }

    fn concatenate(&mut self, left: Value, right: Value) -> Result<Option<Value>, &'static str> {
        let Some((left, right)) = self.heap.to_bytes(left).zip(self.heap.to_bytes(right)) else {
            return Ok(None);
        };
        if left.len() + right.len() > limits::SCRIPT_VALUE_LENGTH {
            return Err("string too long");
        }
        if self.heap.is_exhausted() {
            return Err("not enough memory");
        }
        self.charge(8 + (left.len() + right.len()) / 32);
        Ok(Some(self.heap.text([left, right].concat())))
    }

    fn operator_method(
        &mut self,
        stack: &mut Vec<Value>,
        op: Op,
        left: Value,
        right: Value,
    ) -> Result<Exit, String> {
        let event = match op {
            Op::Add => Event::Add,
            Op::Subtract => Event::Sub,
            Op::Multiply => Event::Mul,
            Op::Divide => Event::Div,
            Op::Power => Event::Pow,
            Op::Negate => Event::Unm,
            Op::Less => Event::Lt,
            Op::LessOrEqual => Event::Le,
            Op::Greater => Event::Gt,
            Op::GreaterOrEqual => Event::Ge,
            _ => Event::Concat,
        };
        let method = self
            .method(left, event)
            .or(self.method(right, event))
            .or(self.tags.method(tags::USERDATA, event));
        let method = method.ok_or(match event {
            Event::Concat => "unexpected type for concatenation",
            Event::Lt | Event::Le | Event::Gt | Event::Ge => "unexpected type in comparison",
            _ => "unexpected type in arithmetic operation",
        })?;
        Ok(call_method(stack, method, &[left, right, self.heap.text(event.name())], 1))
    }
}
