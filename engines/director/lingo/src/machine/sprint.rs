//! The inner loop. It does the steps that `fuse` found for as long as their values are of the usual types.
//! A step that meets anything else has changed nothing, and its instructions are left to `execute`.

use std::cmp::Ordering;
use std::mem::take;

use greenroom_core::limits;

use super::fuse::{Action, CallKind, Slot, Test};
use super::link::{Routine, Site};
use super::thread::{Returns, Thread};
use super::{Callee, Host, Machine, MovieScripts};
use crate::values::{Arithmetic, Heap, InstanceId, ListKind, Value};

/// Why a handler's steps were left.
enum Exit {
    /// With the number of instructions that `execute` is to do.
    Stuck(usize),
    Call {
        callee: Callee,
        first: usize,
        count: usize,
        wants_result: bool,
    },
    Return(Option<Slot>),
    Stepped,
}

enum Lapped {
    /// Another handler is on top.
    Switched,
    Stepped,
    Stuck(usize),
}

/// Runs until the budget is spent, or gives the number of instructions that it cannot do.
pub(super) fn sprint(
    thread: &mut Thread,
    machine: &mut Machine,
    scripts: &MovieScripts,
    budget: &mut i64,
) -> usize {
    while *budget > 0 {
        if let Lapped::Stuck(instructions) = lap::<false>(thread, machine, scripts, budget) {
            return instructions;
        }
    }
    0
}

/// As [`sprint`], with the host looking on. The budget is checked at the same places, so the game is the same.
#[cold]
pub(super) fn walk(
    thread: &mut Thread,
    host: &mut dyn Host,
    scripts: &MovieScripts,
    budget: &mut i64,
) -> usize {
    let mut is_within_lap = false;
    while *budget > 0 || is_within_lap {
        host.observe(thread);
        is_within_lap = match lap::<true>(thread, host.machine(), scripts, budget) {
            Lapped::Stuck(instructions) => return instructions,
            Lapped::Stepped => true,
            Lapped::Switched => false,
        };
    }
    0
}

#[inline(always)]
fn lap<const ONE_STEP: bool>(
    thread: &mut Thread,
    machine: &mut Machine,
    scripts: &MovieScripts,
    budget: &mut i64,
) -> Lapped {
    let depth = thread.frames.len();
    let Some(frame) = thread.frames.last_mut() else { return Lapped::Stuck(1) };
    let Some(routine) = frame.callee.code.routine(frame.callee.handler) else { return Lapped::Stuck(1) };
    let Some(slots) = thread.stack.get_mut(frame.base..frame.base + routine.size) else {
        return Lapped::Stuck(1);
    };
    let may_return = depth > 1
        && matches!(frame.returns, Returns::ToCaller | Returns::ToNobody)
        && !frame.shares_variables
        && frame.tell_base == thread.tells.len();
    let lap =
        Lap { routine, callee: &frame.callee, scripts, may_call: depth < limits::SCRIPT_DEPTH, may_return };
    match lap.run::<ONE_STEP>(slots, machine, &mut frame.next, &mut thread.has_acted, budget) {
        Exit::Stuck(instructions) => return Lapped::Stuck(instructions),
        Exit::Stepped => return Lapped::Stepped,
        Exit::Call { callee, first, count, wants_result } => {
            let base = frame.base + first;
            if thread.enter(callee, base, count, Returns::of(wants_result)).is_err() {
                // `execute` meets the same fault, and names it.
                thread.frames.last_mut().into_iter().for_each(|frame| frame.next -= 2);
                return Lapped::Stuck(2);
            }
        }
        Exit::Return(from) => {
            let result = from.map(|from| take(&mut slots[usize::from(from)])).unwrap_or_default();
            slots[..routine.variables].iter_mut().for_each(release);
            match frame.returns {
                Returns::ToCaller => slots[0] = result,
                _ if result.is_void() => {}
                _ => machine.result = result,
            }
            thread.frames.pop();
        }
    }
    Lapped::Switched
}

/// A string that nothing else holds can grow in place.
#[inline(always)]
fn release(slot: &mut Value) {
    if let Value::String(_) = slot {
        *slot = Value::Void;
    }
}

/// `None` for what `execute` keeps track of as it is read.
#[inline(always)]
fn copied(value: &Value) -> Option<Value> {
    Some(match value {
        Value::Integer(integer) => Value::Integer(*integer),
        Value::List(id) => Value::List(*id),
        Value::Instance(id) => Value::Instance(*id),
        Value::Colour(_) | Value::Date(_) => return None,
        other => other.clone(),
    })
}

/// Unlike `=`, it calls nothing to drop a plain value.
#[inline(always)]
fn put(slot: &mut Value, value: Value) {
    match slot {
        Value::String(_) | Value::Symbol(_) | Value::Word(_) | Value::Part(_) => *slot = value,
        _ => std::mem::forget(std::mem::replace(slot, value)),
    }
}

/// Returns whether that changed it.
#[inline(always)]
fn store(slot: &mut Value, value: Value) -> bool {
    let changes = match (&*slot, &value) {
        (Value::Integer(old), Value::Integer(new)) => old != new,
        (old, new) => old != new,
    };
    put(slot, value);
    changes
}

#[inline(always)]
fn float(value: &Value) -> Option<f64> {
    match *value {
        Value::Float(float) => Some(float),
        Value::Integer(integer) => Some(integer.into()),
        _ => None,
    }
}

fn on_floats(operator: Arithmetic, left: &Value, right: &Value) -> Option<Value> {
    let (left, right) = (float(left)?, float(right)?);
    Some(Value::Float(match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide if right != 0.0 => left / right,
        Arithmetic::Divide | Arithmetic::Modulo => return None,
    }))
}

#[inline(always)]
fn passes(test: Test, left: &Value, right: &Value) -> Option<bool> {
    Some(test.passes(match (left, right) {
        (Value::Integer(left), Value::Integer(right)) => left.cmp(right),
        (Value::Symbol(left), Value::Symbol(right)) if test == Test::EQUAL || test == Test::NOT_EQUAL => {
            if left == right {
                Ordering::Equal
            } else {
                Ordering::Less
            }
        }
        _ => float(left)?.partial_cmp(&float(right)?)?,
    }))
}

/// Of an object or its nearest ancestor that has it.
#[inline(always)]
fn property<'a>(heap: &'a mut Heap, object: InstanceId, site: &Site) -> Option<&'a mut Value> {
    let is_hinted =
        heap.find_instance(object)?.properties.get(site.hint.get()).is_some_and(|it| it.0 == site.name);
    let holder = if is_hinted { object } else { seek_property(heap, object, site)? };
    heap.find_instance_mut(holder)?.properties.get_mut(site.hint.get()).map(|(_, value)| value)
}

fn seek_property(heap: &Heap, object: InstanceId, site: &Site) -> Option<InstanceId> {
    heap.lineage(object).find_map(|(id, instance)| {
        site.hint.set(instance.properties.iter().position(|(name, _)| *name == site.name)?);
        Some(id)
    })
}

/// The first of a list's keys that is this symbol, if only symbols come before it. A long search is work
/// that must be counted.
#[inline(always)]
fn symbol_place(keys: &[Value], wanted: &crate::format::lingo::Name) -> Option<usize> {
    let place = keys.iter().take(32).position(|key| !matches!(key, Value::Symbol(name) if name != wanted))?;
    matches!(keys[place], Value::Symbol(_)).then_some(place)
}

/// `object.name`
#[inline(always)]
fn field<'a>(heap: &'a mut Heap, object: &Value, site: &Site) -> Option<&'a mut Value> {
    match *object {
        Value::Instance(id) => property(heap, id, site),
        Value::List(id) => {
            let list = heap.find_list_mut(id)?;
            list.items.get_mut(symbol_place(&list.keys, &site.name)?)
        }
        _ => None,
    }
}

/// `list[at]`, unless setting it could unsort the list.
#[inline(always)]
fn item<'a>(heap: &'a mut Heap, list: &Value, at: &Value, is_set: bool) -> Option<&'a mut Value> {
    let Value::List(id) = *list else { return None };
    let list = heap.find_list_mut(id)?;
    let index = match at {
        Value::Integer(position) if !is_set || !list.sorted || list.kind == ListKind::Property => {
            (*position as usize).wrapping_sub(1)
        }
        Value::Symbol(name) if !list.sorted => symbol_place(&list.keys, name)?,
        _ => return None,
    };
    list.items.get_mut(index)
}

/// One handler's run, up to a call or a return.
struct Lap<'a> {
    routine: &'a Routine,
    callee: &'a Callee,
    scripts: &'a MovieScripts,
    may_call: bool,
    may_return: bool,
}

impl Lap<'_> {
    #[inline(always)]
    fn callee(&self, machine: &Machine, call: CallKind, site: &Site, first: &Value) -> Option<Callee> {
        match (first, call) {
            _ if !self.may_call => None,
            (Value::Instance(_), _) if let Some(method) = machine.method(first, &site.name) => Some(method),
            (Value::Word(_), _) | (_, CallKind::Method) => None,
            (_, CallKind::Own(handler)) => Some(Callee { handler: handler.into(), ..self.callee.clone() }),
            (Value::Symbol(_), _) if machine.values.dialect.objects_by_name => None,
            (_, CallKind::ByName) => site.movie_handler(self.scripts).cloned(),
        }
    }

    #[inline(always)]
    fn run<const ONE_STEP: bool>(
        &self,
        slots: &mut [Value],
        machine: &mut Machine,
        place: &mut usize,
        acted: &mut bool,
        budget: &mut i64,
    ) -> Exit {
        let Routine { steps, sites, constants, variables, .. } = self.routine;
        let (steps, variables, has_polled) = (&steps[..], *variables, machine.has_polled);
        let (mut at, mut has_acted) = (*place, *acted);
        // Instructions are counted by where they lie, so only a jump has to adjust this.
        let mut limit = *budget + at as i64;
        let mut has_stepped = false;
        let exit = loop {
            if ONE_STEP && std::mem::replace(&mut has_stepped, true) {
                break Exit::Stepped;
            }
            let Some(step) = steps.get(at) else { break Exit::Stuck(1) };
            let next = step.next as usize;
            macro_rules! sure {
                ($value:expr) => {
                    match $value {
                        Some(value) => value,
                        None => break Exit::Stuck(next - at),
                    }
                };
            }
            macro_rules! slot {
                ($slot:expr) => {
                    slots[usize::from($slot)]
                };
            }
            // An operand is used up, and a variable is copied.
            macro_rules! taken {
                ($from:expr) => {
                    match &mut slot!($from) {
                        Value::Integer(integer) => Value::Integer(*integer),
                        operand if usize::from($from) >= variables => take(operand),
                        variable => sure!(copied(variable)),
                    }
                };
            }
            macro_rules! set_integer {
                ($to:expr, $value:expr) => {{
                    let (value, is_variable) = ($value, usize::from($to) < variables);
                    match &mut slot!($to) {
                        Value::Integer(old) => {
                            has_acted |= (std::mem::replace(old, value) != value) & is_variable
                        }
                        other => {
                            put(other, Value::Integer(value));
                            has_acted |= is_variable;
                        }
                    }
                }};
            }
            macro_rules! compute {
                ($operator:ident, $to:expr, $left:expr, $right:expr) => {
                    match (&slot!($left), $right) {
                        (&Value::Integer(left), &Value::Integer(right)) => {
                            set_integer!($to, sure!(Arithmetic::$operator.on_integers(left, right)))
                        }
                        (left, right) => {
                            let result = sure!(on_floats(Arithmetic::$operator, left, right));
                            has_acted |= store(&mut slot!($to), result) & (usize::from($to) < variables);
                        }
                    }
                };
            }
            macro_rules! jump {
                ($target:expr) => {{
                    limit += $target as i64 - next as i64;
                    at = $target as usize;
                }};
            }
            macro_rules! repeat {
                ($target:expr) => {{
                    has_acted = false;
                    jump!($target);
                    if limit <= at as i64 {
                        break Exit::Stuck(0);
                    }
                    continue;
                }};
            }
            let constant = |integer| std::mem::ManuallyDrop::new(Value::Integer(integer));
            let heap = &mut machine.values.heap;
            match step.action {
                Action::Other => break Exit::Stuck(1),
                Action::Copy { to, from } => {
                    let value = sure!(copied(&slot!(from)));
                    put(&mut slot!(to), value);
                }
                Action::CopyTwo { to, first, second } => {
                    let value = sure!(copied(&slot!(first)));
                    put(&mut slot!(to), value);
                    let value = sure!(copied(&slot!(second)));
                    put(&mut slot!(to + 1), value);
                }
                Action::Store { to, from } => {
                    let value = taken!(from);
                    has_acted |= store(&mut slot!(to), value);
                }
                Action::Integer { to, value } => set_integer!(to, value),
                Action::Constant { to, place } => put(&mut slot!(to), constants[place as usize].clone()),
                Action::Add { to, left, right } => compute!(Add, to, left, &slot!(right)),
                Action::Subtract { to, left, right } => compute!(Subtract, to, left, &slot!(right)),
                Action::Multiply { to, left, right } => compute!(Multiply, to, left, &slot!(right)),
                Action::Divide { to, left, right } => compute!(Divide, to, left, &slot!(right)),
                Action::Modulo { to, left, right } => compute!(Modulo, to, left, &slot!(right)),
                Action::AddInteger { to, left, right } => compute!(Add, to, left, &*constant(right)),
                Action::MultiplyInteger { to, left, right } => {
                    compute!(Multiply, to, left, &*constant(right))
                }
                Action::DivideInteger { to, left, right } => compute!(Divide, to, left, &*constant(right)),
                Action::ModuloInteger { to, left, right } => compute!(Modulo, to, left, &*constant(right)),
                Action::And { to, left, right } => {
                    set_integer!(
                        to,
                        i32::from((sure!(float(&slot!(left))) != 0.0) & (sure!(float(&slot!(right))) != 0.0))
                    )
                }
                Action::Or { to, left, right } => {
                    set_integer!(
                        to,
                        i32::from((sure!(float(&slot!(left))) != 0.0) | (sure!(float(&slot!(right))) != 0.0))
                    )
                }
                Action::Compare { test, to, left, right } => {
                    set_integer!(to, i32::from(sure!(passes(test, &slot!(left), &slot!(right)))))
                }
                Action::CompareInteger { test, to, left, right } => {
                    set_integer!(to, i32::from(sure!(passes(test, &slot!(left), &constant(right)))))
                }
                Action::JumpUnless { test, left, right, target } => {
                    if !sure!(passes(test, &slot!(left), &slot!(right))) {
                        jump!(target);
                        continue;
                    }
                }
                Action::JumpUnlessInteger { test, left, right, target } => {
                    if !sure!(passes(test, &slot!(left), &constant(right))) {
                        jump!(target);
                        continue;
                    }
                }
                Action::Jump { target } => {
                    jump!(target);
                    continue;
                }
                Action::Repeat { .. } | Action::Count { .. } if has_polled => break Exit::Stuck(next - at),
                Action::Repeat { target } => repeat!(target),
                Action::Count { counter, by, target } => {
                    let Value::Integer(count) = &mut slot!(counter) else { break Exit::Stuck(next - at) };
                    *count = count.wrapping_add(by);
                    repeat!(target)
                }
                Action::GetGlobal { to, site } => {
                    let site = &sites[site as usize];
                    put(&mut slot!(to), sure!(copied(sure!(machine.globals.find(&site.name, &site.hint)))));
                }
                Action::SetGlobal { from, site } => {
                    let site = &sites[site as usize];
                    has_acted |= store(sure!(machine.globals.find(&site.name, &site.hint)), taken!(from));
                }
                Action::GetProperty { to, site } => {
                    let value = sure!(property(heap, sure!(self.callee.receiver), &sites[site as usize]));
                    put(&mut slot!(to), sure!(copied(value)));
                }
                Action::SetProperty { from, site } => {
                    let held = sure!(property(heap, sure!(self.callee.receiver), &sites[site as usize]));
                    has_acted |= store(held, taken!(from));
                }
                Action::GetField { to, object, site } => {
                    let value = sure!(copied(sure!(field(heap, &slot!(object), &sites[site as usize]))));
                    put(&mut slot!(to), value);
                }
                Action::SetField { object, from, site } => {
                    put(sure!(field(heap, &slot!(object), &sites[site as usize])), taken!(from));
                    has_acted = true;
                }
                Action::GetAt { is_by_name: true, site, .. }
                | Action::SetAt { is_by_name: true, site, .. }
                    if sites[site as usize].movie_handler(self.scripts).is_some() =>
                {
                    break Exit::Stuck(next - at);
                }
                Action::GetAt { to, list, at: position, .. } => {
                    let value = sure!(copied(sure!(item(heap, &slot!(list), &slot!(position), false))));
                    put(&mut slot!(to), value);
                }
                Action::SetAt { list, at: position, from, .. } => {
                    put(sure!(item(heap, &slot!(list), &slot!(position), true)), taken!(from));
                    has_acted = true;
                }
                Action::Call { call, first, site } => {
                    let site = &sites[site as usize];
                    let argument = if site.count == 0 { &Value::Void } else { &slot!(first) };
                    let callee = sure!(self.callee(machine, call, site, argument));
                    at = next;
                    break Exit::Call {
                        callee,
                        first: first.into(),
                        count: site.count,
                        wants_result: site.wants_result,
                    };
                }
                Action::Return { from } => {
                    if !self.may_return || from.is_some_and(|from| matches!(slot!(from), Value::Word(_))) {
                        break Exit::Stuck(next - at);
                    }
                    at = next;
                    break Exit::Return(from);
                }
            }
            at = next;
        };
        (*place, *acted, *budget) = (at, has_acted, limit - at as i64);
        exit
    }
}
