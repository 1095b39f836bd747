//! Scripts that wait their turn, and the events that queue them.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use swf::ClipEventFlag as Flag;

use super::MovieId;
use super::node::{Life, NodeId};
use crate::format::Text;
use crate::format::code::Extent;
use crate::limits;
use crate::script::thread::Returns;
use crate::script::{Done, Invocation, Machine, ObjectId, Value, flags};

/// What `onClipEvent` or `on` calls it, and the method that hears of it too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Event(pub Flag, pub &'static str);

impl Event {
    pub const LOAD: Self = Self(Flag::LOAD, "onLoad");
    pub const ENTER_FRAME: Self = Self(Flag::ENTER_FRAME, "onEnterFrame");
    pub const UNLOAD: Self = Self(Flag::UNLOAD, "onUnload");
    pub const DATA: Self = Self(Flag::DATA, "onData");
    pub const MOUSE_MOVE: Self = Self(Flag::MOUSE_MOVE, "onMouseMove");
    pub const MOUSE_DOWN: Self = Self(Flag::MOUSE_DOWN, "onMouseDown");
    pub const MOUSE_UP: Self = Self(Flag::MOUSE_UP, "onMouseUp");
    pub const KEY_DOWN: Self = Self(Flag::KEY_DOWN, "onKeyDown");
    pub const KEY_UP: Self = Self(Flag::KEY_UP, "onKeyUp");
    pub const PRESS: Self = Self(Flag::PRESS, "onPress");
    pub const RELEASE: Self = Self(Flag::RELEASE, "onRelease");
    pub const RELEASE_OUTSIDE: Self = Self(Flag::RELEASE_OUTSIDE, "onReleaseOutside");
    pub const ROLL_OVER: Self = Self(Flag::ROLL_OVER, "onRollOver");
    pub const ROLL_OUT: Self = Self(Flag::ROLL_OUT, "onRollOut");
    pub const DRAG_OVER: Self = Self(Flag::DRAG_OVER, "onDragOver");
    pub const DRAG_OUT: Self = Self(Flag::DRAG_OUT, "onDragOut");
    /// A clip that listens for any of these acts as a button.
    pub const OF_BUTTONS: [Self; 7] = [
        Self::PRESS,
        Self::RELEASE,
        Self::RELEASE_OUTSIDE,
        Self::ROLL_OVER,
        Self::ROLL_OUT,
        Self::DRAG_OVER,
        Self::DRAG_OUT,
    ];
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Work {
    Code(MovieId, Extent),
    Method(ObjectId, Text, Vec<Value>),
    Function(ObjectId, Vec<Value>),
    /// Makes the clip one of its registered class.
    Construct,
}

impl Work {
    pub fn add_references(&self, found: &mut Vec<ObjectId>) {
        if let Self::Method(id, _, args) | Self::Function(id, args) = self {
            found.extend(args.iter().filter_map(Value::id).chain([*id]));
        }
    }
}

#[derive(Clone, Copy)]
pub enum Priority {
    Initialise,
    Construct,
    Ordinary,
    /// Ordinary, but it runs even if its clip has been removed.
    Farewell,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Task {
    clip: NodeId,
    work: Work,
    outlives_clip: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Queues {
    /// Each is emptied before the next gets a turn.
    tasks: [VecDeque<Task>; 3],
    /// What is removed as the next frame begins.
    pub leaving: Vec<NodeId>,
}

impl Queues {
    pub fn add_references(&self, found: &mut Vec<ObjectId>) {
        found.extend(self.leaving.iter().map(|node| node.0));
        for task in self.tasks.iter().flatten() {
            found.push(task.clip.0);
            task.work.add_references(found);
        }
    }
}

impl Machine<'_> {
    pub(crate) fn queue(&mut self, priority: Priority, clip: NodeId, work: Work) {
        let is_heard = self.switches.actions && !self.thread.is_halted;
        let queue = &mut self.queues.tasks[(priority as usize).min(Priority::Ordinary as usize)];
        if is_heard && queue.len() < limits::QUEUED_SCRIPTS {
            queue.push_back(Task { clip, work, outlives_clip: matches!(priority, Priority::Farewell) });
        }
    }

    pub(crate) fn queue_method(&mut self, id: ObjectId, name: &str, args: Vec<Value>) {
        self.queue(Priority::Farewell, self.first_level(), Work::Method(id, name.into(), args));
    }

    /// To the listeners of a broadcaster.
    pub(crate) fn queue_broadcast(&mut self, id: ObjectId, message: &str, args: &[Value]) {
        self.queue_method(id, "broadcastMessage", [&[message.into()], args].concat());
    }

    fn handlers(&self, clip: NodeId, events: Flag) -> Vec<(MovieId, Extent)> {
        let Some((movie, handlers)) = self[clip].clip().map(|clip| &clip.handlers) else { return Vec::new() };
        handlers.iter().filter(|it| it.events & events.bits() != 0).map(|it| (*movie, it.code)).collect()
    }

    pub(super) fn queue_handlers(&mut self, clip: NodeId, events: Flag) {
        for event in events.iter() {
            let priority = match event {
                Flag::INITIALIZE => Priority::Initialise,
                Flag::CONSTRUCT => Priority::Construct,
                Flag::UNLOAD => Priority::Farewell,
                _ => Priority::Ordinary,
            };
            self.handlers(clip, event)
                .into_iter()
                .for_each(|(movie, code)| self.queue(priority, clip, Work::Code(movie, code)));
        }
    }

    pub(super) fn queue_construction(&mut self, clip: NodeId) {
        self.queue_handlers(clip, Flag::INITIALIZE);
        self.queue(Priority::Construct, clip, Work::Construct);
    }

    pub(crate) fn notify(&mut self, node: NodeId, event: Event) {
        self.queue_handlers(node, event.0);
        let needs_focus = event == Event::KEY_DOWN || event == Event::KEY_UP;
        if self[node].version >= 6 && (!needs_focus || self.devices.focus == Some(node)) {
            let priority = if event == Event::UNLOAD { Priority::Farewell } else { Priority::Ordinary };
            self.queue(priority, node, Work::Method(node.0, event.1.into(), Vec::new()));
        }
    }

    /// Pushes a task's frames.
    fn start_task(&mut self, Task { clip, work, .. }: Task) -> Done<()> {
        if let Work::Code(movie, code) = work {
            self.begin(clip, movie, code);
            return Ok(());
        }
        self.begin(clip, self[clip].movie, Extent::default());
        let (call, handlers) = match work {
            Work::Method(id, name, args) => (self.method(id, &name, args, false)?, Vec::new()),
            Work::Function(function, args) => (Some(Invocation::new(function, (), args)), Vec::new()),
            _ => {
                let class = self.class_of(clip);
                if let Some(class) = class {
                    let prototype = self.get(class, "prototype")?;
                    self[clip.0].properties.define("__proto__", prototype, flags::BUILT_IN);
                }
                (
                    class.map(|class| self.construction_of(clip.0, class, Vec::new())),
                    self.handlers(clip, Flag::CONSTRUCT),
                )
            }
        };
        call.map(|call| self.enter(call, Returns::Nothing)).transpose()?;
        handlers.into_iter().rev().for_each(|(movie, code)| self.begin(clip, movie, code));
        Ok(())
    }

    /// Runs what is queued above the frames up to `floor`. False if `budget` was spent first.
    pub(super) fn drain(&mut self, floor: usize, budget: u64) -> bool {
        loop {
            let mut outcome = Ok(());
            if self.thread.frames.len() <= floor {
                let Some(task) = self.queues.tasks.iter_mut().find_map(VecDeque::pop_front) else {
                    return true;
                };
                if self.thread.is_halted || !task.outlives_clip && self[task.clip].life != Life::Here {
                    continue;
                }
                outcome = self.work(2).and_then(|()| self.start_task(task));
            }
            match outcome.and_then(|()| self.run(floor, budget)) {
                Ok(None) => return false,
                result => {
                    self.thread.frames.truncate(floor);
                    self.settle(result);
                }
            }
        }
    }
}
