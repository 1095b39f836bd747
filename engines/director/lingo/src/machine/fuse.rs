//! Finds the longest run of instructions from each place that can be done as one step.

use std::cmp::Ordering;

use super::Control;
use super::link::Routine;
use crate::format::lingo::Op;

/// A place in a handler's part of the stack.
pub(super) type Slot = u16;

/// Which of less, equal and greater pass, as bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Test(u8);

impl Test {
    pub const EQUAL: Self = Self(0b010);
    pub const NOT_EQUAL: Self = Self(0b101);

    fn of(op: &Op) -> Option<Self> {
        Some(match op {
            Op::Less => Self(0b001),
            Op::LessOrEqual => Self(0b011),
            Op::Equal => Self::EQUAL,
            Op::NotEqual => Self::NOT_EQUAL,
            Op::GreaterOrEqual => Self(0b110),
            Op::Greater => Self(0b100),
            _ => return None,
        })
    }

    #[inline]
    pub fn passes(self, order: Ordering) -> bool {
        self.0 >> (order as i8 + 1) & 1 != 0
    }
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Left to `execute`.
    Other,
    Copy {
        to: Slot,
        from: Slot,
    },
    CopyTwo {
        to: Slot,
        first: Slot,
        second: Slot,
    },
    Store {
        to: Slot,
        from: Slot,
    },
    Integer {
        to: Slot,
        value: i32,
    },
    Constant {
        to: Slot,
        place: u32,
    },
    Add {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Subtract {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Multiply {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Divide {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Modulo {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    AddInteger {
        to: Slot,
        left: Slot,
        right: i32,
    },
    MultiplyInteger {
        to: Slot,
        left: Slot,
        right: i32,
    },
    DivideInteger {
        to: Slot,
        left: Slot,
        right: i32,
    },
    ModuloInteger {
        to: Slot,
        left: Slot,
        right: i32,
    },
    And {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Or {
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Compare {
        test: Test,
        to: Slot,
        left: Slot,
        right: Slot,
    },
    CompareInteger {
        test: Test,
        to: Slot,
        left: Slot,
        right: i32,
    },
    JumpUnless {
        test: Test,
        left: Slot,
        right: Slot,
        target: u32,
    },
    JumpUnlessInteger {
        test: Test,
        left: Slot,
        right: i32,
        target: u32,
    },
    Jump {
        target: u32,
    },
    Repeat {
        target: u32,
    },
    /// The end of `repeat with`.
    Count {
        counter: Slot,
        by: i32,
        target: u32,
    },
    GetGlobal {
        to: Slot,
        site: u32,
    },
    SetGlobal {
        from: Slot,
        site: u32,
    },
    GetProperty {
        to: Slot,
        site: u32,
    },
    SetProperty {
        from: Slot,
        site: u32,
    },
    GetField {
        to: Slot,
        object: Slot,
        site: u32,
    },
    SetField {
        object: Slot,
        from: Slot,
        site: u32,
    },
    /// Here and below, a movie's handler of the site's name comes first if the call `is_by_name`.
    GetAt {
        is_by_name: bool,
        to: Slot,
        list: Slot,
        at: Slot,
        site: u32,
    },
    SetAt {
        is_by_name: bool,
        list: Slot,
        at: Slot,
        from: Slot,
        site: u32,
    },
    Call {
        call: CallKind,
        first: Slot,
        site: u32,
    },
    Return {
        from: Option<Slot>,
    },
}

#[derive(Clone, Copy)]
pub(super) enum CallKind {
    Own(u16),
    ByName,
    Method,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub action: Action,
    /// The instruction after the run.
    pub next: u32,
}

#[derive(Clone, Copy)]
enum Operand {
    At(Slot),
    Integer(i32),
}

struct Run<'a> {
    routine: &'a Routine,
    code: &'a [Op],
    /// The instruction that takes the operands.
    at: usize,
    /// The last of them, which the run names in place of pushing them.
    named: &'a [Operand],
}

pub(super) fn fuse(routine: &Routine, code: &[Op], start: usize) -> Step {
    let named: Vec<_> = code[start..].iter().take(3).map_while(|op| operand(routine, op)).collect();
    let longest = (0..=named.len()).rev().find_map(|count| {
        let run = Run { routine, code, at: start + count, named: &named[..count] };
        run.action().filter(|_| routine.size <= Slot::MAX.into())
    });
    let (action, next) = longest.unwrap_or((Action::Other, start + 1));
    Step { action, next: next as u32 }
}

fn operand(routine: &Routine, op: &Op) -> Option<Operand> {
    let (slot, end) = match *op {
        Op::PushInteger(integer) => return Some(Operand::Integer(integer)),
        Op::GetParameter(index) => (usize::from(index), routine.parameters),
        Op::GetLocal(index) => (routine.parameters + usize::from(index), routine.variables),
        _ => return None,
    };
    (slot < end).then_some(Operand::At(slot as Slot))
}

impl Run<'_> {
    /// The `N` operands, if they include all that are named, and the slot of the first.
    fn operands<const N: usize>(&self) -> Option<([Operand; N], Slot)> {
        let first =
            self.routine.height_at(self.at).checked_sub(N).filter(|&it| it >= self.routine.variables)?;
        let pushed = N.checked_sub(self.named.len())?;
        // A jump into the run may have lowered the stack.
        let is_straight = self.routine.height_at(self.at - self.named.len()) == first + pushed;
        let operand = |index: usize| match index.checked_sub(pushed) {
            Some(named) => self.named[named],
            None => Operand::At((first + index) as Slot),
        };
        is_straight.then(|| (std::array::from_fn(operand), first as Slot))
    }

    fn slots<const N: usize>(&self) -> Option<([Slot; N], Slot)> {
        let (operands, first) = self.operands::<N>()?;
        let slots = operands.map(|it| if let Operand::At(slot) = it { Some(slot) } else { None });
        slots.iter().all(Option::is_some).then(|| (slots.map(Option::unwrap_or_default), first))
    }

    fn variable_set_at(&self, at: usize) -> Option<Slot> {
        let read = match *self.code.get(at)? {
            Op::SetParameter(index) => Op::GetParameter(index),
            Op::SetLocal(index) => Op::GetLocal(index),
            _ => return None,
        };
        if let Operand::At(slot) = operand(self.routine, &read)? { Some(slot) } else { None }
    }

    /// Only a loop's own jump goes back, since that is where a script is suspended.
    fn forward(&self, target: u32) -> Option<u32> {
        (target as usize > self.at + 1 || target as usize > self.at && self.named.is_empty())
            .then_some(target)
    }

    /// With the instruction after it.
    fn action(&self) -> Option<(Action, usize)> {
        let (op, site) = (self.code.get(self.at)?, self.routine.places[self.at]);
        let top = || self.slots::<0>().map(|(_, top)| top);
        let action = match op {
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Modulo => return self.arithmetic(op),
            _ if let Some(test) = Test::of(op) => return self.comparison(test),
            Op::Arguments(_) | Op::StatementArguments(_) => return self.call(),
            _ if let Some(to) = self.variable_set_at(self.at) => match self.operands()?.0 {
                [Operand::At(from)] => Action::Store { to, from },
                [Operand::Integer(value)] => Action::Integer { to, value },
            },
            _ if let Some(Operand::At(first)) = operand(self.routine, op) => match self.named {
                [] => Action::Copy { to: top()?, from: first },
                // The second may be an operand of what follows, and then needs no copy.
                &[Operand::At(lower)] if !self.is_named_next() => {
                    Action::CopyTwo { to: self.slots::<1>()?.1, first: lower, second: first }
                }
                _ => return None,
            },
            Op::PushInteger(value) => Action::Integer { to: top()?, value: *value },
            Op::PushFloat(_) | Op::PushString(_) | Op::PushSymbol(_) => {
                Action::Constant { to: top()?, place: site }
            }
            Op::Peek(depth) => {
                let from = top()?.checked_sub(depth.checked_add(1)?)?;
                Action::Copy {
                    to: top()?,
                    from: Some(from).filter(|&it| usize::from(it) >= self.routine.variables)?,
                }
            }
            Op::Negate => self.slots().map(|([left], to)| Action::MultiplyInteger { to, left, right: -1 })?,
            Op::And => self.slots().map(|([left, right], to)| Action::And { to, left, right })?,
            Op::Or => self.slots().map(|([left, right], to)| Action::Or { to, left, right })?,
            Op::Not => self.slots().map(|([left], to)| Action::CompareInteger {
                test: Test::EQUAL,
                to,
                left,
                right: 0,
            })?,
            Op::JumpIfFalse(target) => {
                let ([left], target) = (self.slots()?.0, self.forward(*target)?);
                Action::JumpUnlessInteger { test: Test::NOT_EQUAL, left, right: 0, target }
            }
            Op::Jump(target) => Action::Jump { target: top().and(self.forward(*target))? },
            Op::EndRepeat(target) => top().map(|_| Action::Repeat { target: *target })?,
            Op::GetGlobal(_) => Action::GetGlobal { to: top()?, site },
            Op::GetProperty(_) => Action::GetProperty { to: top()?, site },
            Op::SetGlobal(_) => self.slots().map(|([from], _)| Action::SetGlobal { from, site })?,
            Op::SetProperty(_) => self.slots().map(|([from], _)| Action::SetProperty { from, site })?,
            Op::GetObjectProperty(_) | Op::GetChainedProperty(_) => {
                self.slots().map(|([object], to)| Action::GetField { to, object, site })?
            }
            Op::SetObjectProperty(_) => {
                self.slots().map(|([object, from], _)| Action::SetField { object, from, site })?
            }
            Op::Return | Op::ReturnFromMethod => top().map(|_| Action::Return { from: None })?,
            _ => return None,
        };
        Some((action, self.at + 1))
    }

    fn is_named_next(&self) -> bool {
        let named: Vec<_> =
            self.code[self.at..].iter().take(3).map_while(|op| operand(self.routine, op)).collect();
        (1..=named.len()).any(|count| {
            let run = Run { at: self.at + count, named: &named[..count], ..*self };
            run.code.get(run.at).is_some_and(|op| operand(self.routine, op).is_none())
                && run.action().is_some()
        })
    }

    fn arithmetic(&self, op: &Op) -> Option<(Action, usize)> {
        let (operands, first) = self.operands()?;
        let (to, next) =
            self.variable_set_at(self.at + 1).map_or((first, self.at + 1), |to| (to, self.at + 2));
        let action = match (op, operands) {
            (Op::Add, [Operand::At(left), Operand::At(right)]) => Action::Add { to, left, right },
            (Op::Subtract, [Operand::At(left), Operand::At(right)]) => Action::Subtract { to, left, right },
            (Op::Multiply, [Operand::At(left), Operand::At(right)]) => Action::Multiply { to, left, right },
            (Op::Divide, [Operand::At(left), Operand::At(right)]) => Action::Divide { to, left, right },
            (Op::Modulo, [Operand::At(left), Operand::At(right)]) => Action::Modulo { to, left, right },
            (
                Op::Add,
                [Operand::At(left), Operand::Integer(right)] | [Operand::Integer(right), Operand::At(left)],
            ) => match self.code.get(next) {
                Some(&Op::EndRepeat(target)) if to == left && to != first => {
                    return Some((Action::Count { counter: to, by: right, target }, next + 1));
                }
                _ => Action::AddInteger { to, left, right },
            },
            (Op::Subtract, [Operand::At(left), Operand::Integer(right @ 1..)]) => {
                Action::AddInteger { to, left, right: -right }
            }
            (
                Op::Multiply,
                [Operand::At(left), Operand::Integer(right)] | [Operand::Integer(right), Operand::At(left)],
            ) => Action::MultiplyInteger { to, left, right },
            (Op::Divide, [Operand::At(left), Operand::Integer(right)]) => {
                Action::DivideInteger { to, left, right }
            }
            (Op::Modulo, [Operand::At(left), Operand::Integer(right)]) => {
                Action::ModuloInteger { to, left, right }
            }
            _ => return None,
        };
        Some((action, next))
    }

    fn comparison(&self, test: Test) -> Option<(Action, usize)> {
        let ([Operand::At(left), right], to) = self.operands()? else { return None };
        let target =
            if let Some(&Op::JumpIfFalse(target)) = self.code.get(self.at + 1) { Some(target) } else { None };
        Some(match (right, target.filter(|&target| target as usize > self.at + 1)) {
            (Operand::At(right), Some(target)) => {
                (Action::JumpUnless { test, left, right, target }, self.at + 2)
            }
            (Operand::Integer(right), Some(target)) => {
                (Action::JumpUnlessInteger { test, left, right, target }, self.at + 2)
            }
            (Operand::At(right), None) => (Action::Compare { test, to, left, right }, self.at + 1),
            (Operand::Integer(right), None) => {
                (Action::CompareInteger { test, to, left, right }, self.at + 1)
            }
        })
    }

    fn call(&self) -> Option<(Action, usize)> {
        let call = match self.code.get(self.at + 1)? {
            Op::CallLocal(handler) => CallKind::Own(*handler),
            Op::Call(_) => CallKind::ByName,
            Op::CallMethod(_) => CallKind::Method,
            _ => return None,
        };
        let (place, is_by_name) = (self.routine.places[self.at + 1], matches!(call, CallKind::ByName));
        let (site, is_own) = (&self.routine.sites[place as usize], matches!(call, CallKind::Own(_)));
        let action =
            match (site.name.folded(), site.count, site.wants_result) {
                (_, 1, _) if is_by_name && site.control == Some(Control::Return) => {
                    self.slots().map(|([from], _)| Action::Return { from: Some(from) })?
                }
                _ if site.control == Some(Control::Return) || site.makes_object => return None,
                ("getat", 2, true) if !is_own => self.slots().map(|([list, at], to)| Action::GetAt {
                    is_by_name,
                    to,
                    list,
                    at,
                    site: place,
                })?,
                ("setat", 3, false) if !is_own => self
                    .slots()
                    .map(|([list, at, from], _)| Action::SetAt { is_by_name, list, at, from, site: place })?,
                (_, count, _) => {
                    let first = usize::from(self.slots::<0>()?.1)
                        .checked_sub(count)
                        .filter(|&it| it >= self.routine.variables)?;
                    Action::Call { call, first: first as Slot, site: place }
                }
            };
        Some((action, self.at + 2))
    }
}
