//! Actions, decoded in short runs as they are reached. A place in a script is an offset in the file,
//! since a jump may land anywhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use swf::avm1::read::Reader;
use swf::avm1::types::{Action, CatchVar, DefineFunction2, FunctionFlags, Value};

use super::{Text, decoded};

const RUN_ACTIONS: usize = 64;
/// In bytes of the file, over all runs that are kept.
const KEPT_BYTES: usize = 4 << 20;

/// From an offset up to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent(pub u32, pub u32);

impl Extent {
    /// Where `part` lies in `file`.
    pub(super) fn of(part: &[u8], file: &[u8]) -> Self {
        let start = part.as_ptr().addr().wrapping_sub(file.as_ptr().addr()).min(file.len());
        Self(start as u32, (start + part.len()).min(file.len()) as u32)
    }

    pub fn bytes(self, file: &[u8]) -> &[u8] {
        file.get(self.0 as usize..self.1 as usize).unwrap_or_default()
    }

    pub fn holds(self, offset: u32) -> bool {
        (self.0..self.1).contains(&offset)
    }
}

#[derive(Debug)]
pub enum Operand {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Text(Text),
    Register(u8),
    Constant(u16),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Variable {
    Named(Text),
    Register(u8),
}

#[derive(Debug)]
pub struct Function {
    pub name: Text,
    pub parameters: Vec<Variable>,
    pub registers: u8,
    pub flags: FunctionFlags,
    pub body: Extent,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Try {
    pub body: Extent,
    pub catch: Option<(Variable, Extent)>,
    /// It may be empty. The whole statement ends where this does.
    pub finally: Extent,
}

#[derive(Debug)]
pub enum Op {
    /// One that holds no text and no code.
    Plain(Action<'static>),
    Push(Box<[Operand]>),
    Pool(Arc<[Text]>),
    Function(Arc<Function>),
    With(Extent),
    Try(Box<Try>),
    GetUrl(Text, Text),
    GotoLabel(Text),
    SetTarget(Text),
    Unknown(u8),
    Damaged,
}

#[derive(Debug)]
pub struct Instruction {
    pub at: u32,
    pub next: u32,
    pub op: Op,
}

pub type Run = Arc<[Instruction]>;

/// An action of one byte borrows nothing, which its type shows only if the byte is static.
fn short(code: u8, version: u8) -> Op {
    static CODES: [u8; 128] = {
        let (mut codes, mut code) = ([0; 128], 0);
        while code < codes.len() {
            (codes[code], code) = (code as u8, code + 1);
        }
        codes
    };
    let bytes = CODES.get(usize::from(code)..).unwrap_or_default();
    Reader::new(bytes, version).read_action().map_or(Op::Damaged, Op::Plain)
}

pub(super) fn instruction(file: &[u8], at: u32, version: u8) -> Instruction {
    let bytes = file.get(at as usize..).unwrap_or_default();
    let mut reader = Reader::new(bytes, version);
    let action = reader.read_action();
    let mut next = (file.len() - reader.get_ref().len()) as u32;
    let text = |it: &swf::SwfStr| decoded(it.as_bytes(), version);
    let function = |it: DefineFunction2<'_>| {
        let variable = |it: &swf::avm1::types::FunctionParam<'_>| {
            it.register_index
                .map_or_else(|| Variable::Named(text(it.name)), |it| Variable::Register(it.get()))
        };
        Op::Function(Arc::new(Function {
            name: text(it.name),
            parameters: it.params.iter().map(variable).collect(),
            registers: it.register_count,
            flags: it.flags,
            body: Extent::of(it.actions, file),
        }))
    };
    let operand = |value: &Value<'_>| match *value {
        Value::Undefined => Operand::Undefined,
        Value::Null => Operand::Null,
        Value::Bool(it) => Operand::Bool(it),
        Value::Int(it) => Operand::Number(it.into()),
        Value::Float(it) => Operand::Number(it.into()),
        Value::Double(it) => Operand::Number(it),
        Value::Str(it) => Operand::Text(text(it)),
        Value::Register(it) => Operand::Register(it),
        Value::ConstantPool(it) => Operand::Constant(it),
    };
    let op = match action {
        Err(_) => Op::Damaged,
        Ok(Action::Push(it)) => Op::Push(it.values.iter().map(operand).collect()),
        Ok(Action::ConstantPool(it)) => Op::Pool(it.strings.into_iter().map(text).collect()),
        Ok(Action::DefineFunction(it)) => function(it.into()),
        Ok(Action::DefineFunction2(it)) => function(it),
        Ok(Action::With(it)) => Op::With(Extent::of(it.actions, file)),
        Ok(Action::Try(it)) => {
            let catch = it.catch_body.map(|(variable, body)| {
                let variable = match variable {
                    CatchVar::Var(name) => Variable::Named(text(name)),
                    CatchVar::Register(register) => Variable::Register(register),
                };
                (variable, Extent::of(body, file))
            });
            let body = Some(Extent::of(it.try_body, file))
                .filter(|body| body.1 <= next)
                .unwrap_or(Extent(next, next));
            let finally = Extent(next.saturating_sub(it.finally_body.map_or(0, <[u8]>::len) as u32), next);
            Op::Try(Box::new(Try { body, catch, finally }))
        }
        Ok(Action::GetUrl(it)) => Op::GetUrl(text(it.url), text(it.target)),
        Ok(Action::GotoLabel(it)) => Op::GotoLabel(text(it.label)),
        Ok(Action::SetTarget(it)) => Op::SetTarget(text(it.target)),
        Ok(Action::Unknown(it)) => Op::Unknown(it.opcode),
        Ok(Action::Call) => Op::Plain(Action::Call),
        Ok(Action::GetUrl2(it)) => Op::Plain(Action::GetUrl2(it)),
        Ok(Action::GotoFrame(it)) => Op::Plain(Action::GotoFrame(it)),
        Ok(Action::GotoFrame2(it)) => Op::Plain(Action::GotoFrame2(it)),
        Ok(Action::If(it)) => Op::Plain(Action::If(it)),
        Ok(Action::Jump(it)) => Op::Plain(Action::Jump(it)),
        Ok(Action::StoreRegister(it)) => Op::Plain(Action::StoreRegister(it)),
        Ok(Action::WaitForFrame(it)) => Op::Plain(Action::WaitForFrame(it)),
        Ok(Action::WaitForFrame2(it)) => Op::Plain(Action::WaitForFrame2(it)),
        Ok(_) => short(bytes.first().copied().unwrap_or(0), version),
    };
    next = next.max(at.saturating_add(1));
    Instruction { at, next, op }
}

/// The runs that have been decoded, by their first offsets.
#[derive(Debug, Default)]
pub(super) struct Runs {
    runs: BTreeMap<u32, Run>,
    bytes: usize,
}

pub fn position(run: &Run, at: u32) -> Option<usize> {
    run.binary_search_by_key(&at, |instruction| instruction.at).ok()
}

impl Runs {
    /// A run, and where in it the action at `at` is.
    pub fn find(&mut self, file: &[u8], Extent(at, end): Extent, version: u8) -> (Run, usize) {
        if let Some((_, run)) = self.runs.range(..=at).next_back()
            && let Some(index) = position(run, at)
        {
            return (run.clone(), index);
        }
        let goes_on = |last: &Instruction| {
            let has_body = matches!(last.op, Op::Function(_) | Op::With(_) | Op::Try(_));
            let ends = has_body || matches!(last.op, Op::Damaged | Op::Plain(Action::Jump(_) | Action::End));
            (!ends && last.next < end && !self.runs.contains_key(&last.next))
                .then(|| instruction(file, last.next, version))
        };
        let run: Run =
            std::iter::successors(Some(instruction(file, at, version)), goes_on).take(RUN_ACTIONS).collect();
        self.bytes += run.last().map_or(0, |last| last.next.saturating_sub(at) as usize);
        if self.bytes > KEPT_BYTES {
            *self = Self::default();
        }
        self.runs.insert(at, run.clone());
        (run, 0)
    }
}
