//! The calls that are under way, and the loop that runs them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Done, Fault, Machine, ObjectId, Value};
use crate::format::Text;
use crate::format::code::{self, Extent, Function, Op, Run, Try};
use crate::limits;
use crate::world::MovieId;
use crate::world::node::{Life, NodeId};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thread {
    pub frames: Vec<Frame>,
    /// All scripts of a frame share it.
    pub stack: Vec<Value>,
    pub registers: [Value; 4],
    /// The last one that was declared, with which the next script begins.
    pub pool: Option<Pool>,
    /// Instructions since there was last nothing to run.
    pub spent: u64,
    pub has_polled: bool,
    pub is_halted: bool,
}

/// Constants, by the action that declares them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pool {
    pub movie: MovieId,
    pub at: u32,
    #[serde(skip)]
    pub constants: Option<Arc<[Text]>>,
}

/// What code needs to know of where it stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub movie: MovieId,
    pub version: u8,
    pub pool: Option<Pool>,
    /// The innermost. After the outermost come `timeline` and `_global`.
    pub scope: Option<ObjectId>,
    pub timeline: NodeId,
    /// The clip that the code belongs to.
    pub base: NodeId,
}

impl Place {
    pub(super) fn add_references(&self, found: &mut Vec<ObjectId>) {
        found.extend(self.scope.into_iter().chain([self.timeline.0, self.base.0]));
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Closure {
    pub place: Place,
    /// Of the action that defines it.
    pub at: u32,
    #[serde(skip)]
    pub function: Option<Arc<Function>>,
}

/// What becomes of a call's result.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Returns {
    Nothing,
    Value,
    /// This new object is pushed in its place.
    Object(ObjectId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Completion {
    /// Goes on at this offset.
    Jump(u32),
    Return(Value),
    Throw(Value),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BlockKind {
    /// With the scope to go back to.
    With(Option<ObjectId>),
    /// With the height of the stack. The `catch` is taken out once it has begun.
    Try(Try, u32),
    /// With what it has put off.
    Finally(Completion),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub code: Extent,
    pub kind: BlockKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame {
    pub place: Place,
    /// From the next action to the end.
    pub code: Extent,
    /// Innermost last.
    pub blocks: Vec<Block>,
    /// What `tellTarget` names, which may be nothing.
    pub target: Option<NodeId>,
    pub this: Value,
    pub callee: Option<ObjectId>,
    pub registers: Vec<Value>,
    pub returns: Returns,
    pub is_constructor: bool,
}

impl Thread {
    pub fn add_references(&self, found: &mut Vec<ObjectId>) {
        found.extend(self.stack.iter().chain(&self.registers).filter_map(Value::id));
        for frame in &self.frames {
            frame.place.add_references(found);
            found.extend(frame.registers.iter().chain([&frame.this]).filter_map(Value::id));
            found.extend(frame.callee.into_iter().chain(frame.target.map(|target| target.0)));
            if let Returns::Object(id) = frame.returns {
                found.push(id);
            }
            found.extend(frame.blocks.iter().filter_map(|block| match &block.kind {
                BlockKind::Finally(Completion::Return(value) | Completion::Throw(value)) => value.id(),
                _ => None,
            }));
        }
    }
}

impl Machine<'_> {
    /// Of the code that is running.
    pub(crate) fn version(&self) -> u8 {
        self.thread.frames.last().map_or(self.first_version, |frame| frame.place.version)
    }

    /// Whether names differ by their letters' case.
    pub(crate) fn is_exact(&self) -> bool {
        self.version() >= 7
    }

    pub(crate) fn base(&self) -> NodeId {
        self.thread.frames.last().map_or_else(|| self.first_level(), |frame| frame.place.base)
    }

    pub(crate) fn target(&self) -> Option<NodeId> {
        self.thread.frames.last().map_or_else(|| Some(self.first_level()), |frame| frame.target)
    }

    pub(crate) fn target_or_root(&self) -> NodeId {
        self.target().unwrap_or_else(|| self.root_of(self.base()))
    }

    /// Begins a timeline's own code.
    pub(crate) fn begin(&mut self, clip: NodeId, movie: MovieId, code: Extent) {
        let (version, pool) = (self[clip].version, self.thread.pool.clone());
        self.thread.frames.push(Frame {
            place: Place { movie, version, pool, scope: None, timeline: clip, base: clip },
            code,
            blocks: Vec::new(),
            target: Some(clip),
            this: clip.into(),
            callee: None,
            registers: Vec::new(),
            returns: Returns::Nothing,
            is_constructor: false,
        });
    }

    /// Acts as a script of `clip` would.
    pub(crate) fn within<T>(&mut self, clip: NodeId, act: impl FnOnce(&mut Self) -> T) -> T {
        let floor = self.thread.frames.len();
        self.begin(clip, self[clip].movie, Extent::default());
        let result = act(self);
        self.thread.frames.truncate(floor);
        result
    }

    /// Counts one more level of Rust's own stack.
    pub(crate) fn nested<T>(&mut self, act: impl FnOnce(&mut Self) -> Done<T>) -> Done<T> {
        if self.callbacks >= limits::CALLBACKS {
            return Err(Fault::Stopped(format!("calls are nested more than {} deep", limits::CALLBACKS)));
        }
        self.callbacks += 1;
        let result = act(self);
        self.callbacks -= 1;
        result
    }

    /// Runs the frames above `floor` to their end.
    pub(crate) fn finish(&mut self, floor: usize) -> Done {
        let result = self.nested(|m| m.run(floor, u64::MAX));
        self.thread.frames.truncate(floor);
        result.map(Option::unwrap_or_default)
    }

    /// Runs until only `floor` frames are left. Gives `None` if `budget` was spent first.
    pub(crate) fn run(&mut self, floor: usize, budget: u64) -> Done<Option<Value>> {
        let (mut cursor, mut index): (Option<(MovieId, Run)>, usize) = (None, 0);
        while let Some(frame) = self.thread.frames.get(floor..).and_then(<[Frame]>::last) {
            let (movie, Extent(at, end)) = (frame.place.movie, frame.code);
            let completion = match frame.blocks.last() {
                _ if self.thread.is_halted => Completion::Return(Value::Undefined),
                Some(block) if !block.code.holds(at) => Completion::Jump(at),
                None if at >= end => Completion::Return(Value::Undefined),
                _ if self.spent >= budget => return Ok(None),
                _ => {
                    let known = cursor.as_ref().filter(|(of, _)| *of == movie).and_then(|(_, run)| {
                        if run.get(index).is_some_and(|next| next.at == at) {
                            Some(index)
                        } else {
                            code::position(run, at)
                        }
                    });
                    let (_, run) = match (known, &mut cursor) {
                        (Some(found), Some(cursor)) => {
                            index = found;
                            cursor
                        }
                        (_, cursor) => {
                            let (run, found) = self.movie(movie).run(Extent(at, end));
                            index = found;
                            cursor.insert((movie, run))
                        }
                    };
                    let instruction = &run[index];
                    index += 1;
                    self.go_to_offset(instruction.next);
                    match self.work(1).and_then(|()| self.execute(&instruction.op, at)) {
                        Ok(None) => continue,
                        Ok(Some(value)) => Completion::Return(value),
                        Err(Fault::Thrown(value)) => Completion::Throw(value),
                        Err(stopped) => return Err(stopped),
                    }
                }
            };
            if let Some(result) = self.unwind(completion, floor)? {
                return Ok(Some(result));
            }
        }
        Ok(Some(Value::Undefined))
    }

    pub(super) fn go_to_offset(&mut self, offset: u32) {
        if let Some(frame) = self.thread.frames.last_mut() {
            frame.code.0 = offset;
        }
    }

    /// Leaves blocks and frames until something takes `completion`. Gives a result if that is the caller at `floor`.
    fn unwind(&mut self, mut completion: Completion, floor: usize) -> Done<Option<Value>> {
        while let Some(frame) = self.thread.frames.last_mut() {
            if let Completion::Jump(at) = completion
                && frame.blocks.last().is_none_or(|block| block.code.holds(at))
            {
                frame.code.0 = at;
                return Ok(None);
            }
            let Some(block) = frame.blocks.pop() else {
                let returns = frame.returns;
                self.thread.frames.pop();
                let value = match (completion, returns) {
                    (Completion::Throw(value), _) if self.thread.frames.len() <= floor => {
                        return Err(Fault::Thrown(value));
                    }
                    (thrown @ Completion::Throw(_), _) => {
                        completion = thrown;
                        continue;
                    }
                    (_, Returns::Object(id)) => id.into(),
                    (Completion::Return(value), _) => value,
                    (Completion::Jump(_), _) => Value::Undefined,
                };
                if self.thread.frames.len() <= floor {
                    return Ok(Some(value));
                }
                if !matches!(returns, Returns::Nothing) {
                    self.thread.stack.push(value);
                }
                if !self.has_lost_base() {
                    return Ok(None);
                }
                completion = Completion::Return(Value::Undefined);
                continue;
            };
            match (block.kind, &completion) {
                (BlockKind::With(outer), _) => frame.place.scope = outer,
                (BlockKind::Finally(put_off), Completion::Jump(at)) if *at == block.code.1 => {
                    completion = put_off
                }
                (BlockKind::Finally(_), _) => {}
                (
                    BlockKind::Try(Try { catch: Some((variable, code)), body, finally }, height),
                    Completion::Throw(value),
                ) => {
                    frame.code.0 = code.0;
                    frame.blocks.push(Block {
                        code,
                        kind: BlockKind::Try(Try { catch: None, body, finally }, height),
                    });
                    self.thread.stack.truncate(height as usize);
                    match &variable {
                        code::Variable::Register(register) => self.set_register(*register, value.clone()),
                        code::Variable::Named(name) => self.set_variable(name, value.clone())?,
                    }
                    return Ok(None);
                }
                (BlockKind::Try(Try { body, finally, .. }, _), _) => {
                    if matches!(completion, Completion::Jump(at) if (body.0..finally.1).contains(&at)) {
                        completion = Completion::Jump(finally.1);
                    }
                    if finally.0 < finally.1 {
                        frame.code.0 = finally.0;
                        frame.blocks.push(Block { code: finally, kind: BlockKind::Finally(completion) });
                        return Ok(None);
                    }
                }
            }
        }
        Ok(Some(Value::Undefined))
    }

    /// After a call, code whose clip has been removed goes no further.
    pub(super) fn has_lost_base(&self) -> bool {
        self[self.base()].life == Life::Gone
    }

    pub(super) fn register(&self, number: u8) -> Value {
        let own = self.thread.frames.last().and_then(|frame| frame.registers.get(usize::from(number)));
        own.or(self.thread.registers.get(usize::from(number))).cloned().unwrap_or_default()
    }

    pub(super) fn set_register(&mut self, number: u8, value: Value) {
        let Thread { frames, registers, .. } = &mut self.thread;
        let own = frames.last_mut().and_then(|frame| frame.registers.get_mut(usize::from(number)));
        if let Some(register) = own.or(registers.get_mut(usize::from(number))) {
            *register = value;
        }
    }

    pub(super) fn constant(&mut self, number: u16) -> Value {
        let Some(pool) = self.thread.frames.last().and_then(|frame| frame.place.pool.as_ref()) else {
            return Value::Undefined;
        };
        if let Some(constants) = &pool.constants {
            return constants.get(usize::from(number)).cloned().into();
        }
        let (movie, at) = (pool.movie, pool.at);
        let (run, index) = self.movie(movie).run(Extent(at, at));
        let constants =
            if let Op::Pool(constants) = &run[index].op { constants.clone() } else { Arc::default() };
        if let Some(frame) = self.thread.frames.last_mut() {
            frame.place.pool = Some(Pool { movie, at, constants: Some(constants) });
        }
        self.constant(number)
    }
}
