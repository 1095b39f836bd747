//! A thread as a save holds it. Nothing here depends on how the machine runs it: each script that is under
//! way is kept whole, in Director's own instructions, and a frame's place counts those.

use std::sync::Arc;

use greenroom_core::{Error, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::broadcast::Broadcast;
use super::thread::{Returns, Thread};
use super::{Callee, Code, Origin};
use crate::format::lingo::Script;
use crate::values::{InstanceId, Value};

#[derive(Serialize, Deserialize)]
struct SavedThread {
    scripts: Vec<SavedScript>,
    frames: Vec<SavedFrame>,
    tells: Vec<Option<Value>>,
    busy_for: u64,
    has_acted: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedScript {
    origin: Origin,
    title: String,
    place: String,
    script: Arc<Script>,
}

#[derive(Serialize, Deserialize)]
struct SavedCallee {
    /// In the thread's `scripts`.
    script: usize,
    handler: usize,
    receiver: Option<InstanceId>,
}

#[derive(Serialize, Deserialize)]
struct SavedFrame {
    callee: SavedCallee,
    next: usize,
    /// Filled up with voids, beyond the `passed` ones.
    arguments: Vec<Value>,
    passed: usize,
    locals: Vec<Value>,
    operands: Vec<Value>,
    tell_base: usize,
    returns: Returns<SavedCallee>,
    shares_variables: bool,
}

impl<C> Returns<C> {
    fn map<D>(&self, mut convert: impl FnMut(&C) -> Option<D>) -> Option<Returns<D>> {
        Some(match self {
            Self::ToCaller => Returns::ToCaller,
            Self::ToNobody => Returns::ToNobody,
            Self::Instead(object) => Returns::Instead(*object),
            Self::ToBroadcast(broadcast) => {
                let calls =
                    broadcast.calls.iter().map(|(callee, object)| Some((convert(callee)?, object.clone())));
                let (arguments, wants_result) = (broadcast.arguments.clone(), broadcast.wants_result);
                Returns::ToBroadcast(
                    Broadcast { calls: calls.collect::<Option<_>>()?, arguments, wants_result }.into(),
                )
            }
        })
    }
}

impl From<&Thread> for SavedThread {
    fn from(thread: &Thread) -> Self {
        let mut codes: Vec<Code> = Vec::new();
        let mut saved = |callee: &Callee| {
            let script = codes.iter().position(|code| code.is_same(&callee.code)).unwrap_or(codes.len());
            codes.extend((script == codes.len()).then(|| callee.code.clone()));
            SavedCallee { script, handler: callee.handler, receiver: callee.receiver }
        };
        let frames = thread.frames.iter().enumerate().filter_map(|(depth, frame)| {
            let routine = frame.callee.code.routine(frame.callee.handler)?;
            let (variables, operands) = thread.slots_of(depth).split_at_checked(routine.variables)?;
            Some(SavedFrame {
                callee: saved(&frame.callee),
                next: frame.next,
                arguments: [&variables[..routine.parameters], &frame.extra].concat(),
                passed: frame.passed,
                locals: variables[routine.parameters..].to_vec(),
                operands: operands.to_vec(),
                tell_base: frame.tell_base,
                returns: frame.returns.map(|callee| Some(saved(callee)))?,
                shares_variables: frame.shares_variables,
            })
        });
        let frames = frames.collect();
        let whole = |code: &Code| SavedScript {
            origin: code.origin().clone(),
            title: code.title().into(),
            place: code.place().into(),
            script: Arc::clone(code.script()),
        };
        let (tells, busy_for, has_acted) = (thread.tells.clone(), thread.busy_for, thread.has_acted);
        Self { scripts: codes.iter().map(whole).collect(), frames, tells, busy_for, has_acted }
    }
}

impl TryFrom<SavedThread> for Thread {
    type Error = Error;

    fn try_from(SavedThread { scripts, frames, tells, busy_for, has_acted }: SavedThread) -> Result<Self> {
        let codes: Vec<_> =
            scripts.into_iter().map(|it| Code::new(it.origin, it.script, it.title, it.place)).collect();
        let callee = |it: &SavedCallee| {
            Some(Callee { receiver: it.receiver, ..codes.get(it.script)?.callee(it.handler) })
        };
        let damaged = || Error::damaged("a suspended script does not fit its code");
        let awaited: Vec<_> =
            frames.iter().skip(1).map(|frame| frame.returns.leaves_result()).chain([false]).collect();
        let (mut thread, mut base) = (Self { tells, busy_for, has_acted, ..Self::default() }, 0);
        for (saved, awaits_result) in frames.into_iter().zip(awaited) {
            let (own, returns) = callee(&saved.callee).zip(saved.returns.map(callee)).ok_or_else(damaged)?;
            let routine = own
                .code
                .routine(own.handler)
                .filter(|it| saved.next < it.heights.len())
                .ok_or_else(damaged)?;
            let (parameters, variables, count) =
                (routine.parameters, routine.variables, saved.arguments.len());
            let end = routine.height_at(saved.next).saturating_sub(awaits_result.into()).max(variables);
            thread.stack.resize(base, Value::Void);
            thread.stack.extend(saved.arguments);
            thread.enter(own, base, count, returns).map_err(|_| damaged())?;
            let slots = &mut thread.stack[base..];
            slots[parameters..variables].iter_mut().zip(saved.locals).for_each(|(slot, value)| *slot = value);
            slots[variables..end].iter_mut().zip(saved.operands).for_each(|(slot, value)| *slot = value);
            let frame = thread.frames.last_mut().ok_or_else(damaged)?;
            (frame.next, frame.passed) = (saved.next, saved.passed);
            (frame.tell_base, frame.shares_variables) = (saved.tell_base, saved.shares_variables);
            base += end;
        }
        let ends = thread
            .frames
            .iter()
            .filter_map(|it| Some(it.base + it.callee.code.routine(it.callee.handler)?.size));
        thread.stack.resize(ends.max().ok_or_else(damaged)?, Value::Void);
        Ok(thread)
    }
}

impl Serialize for Thread {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        SavedThread::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Thread {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        SavedThread::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}
