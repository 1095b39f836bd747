//! Tasks: scripts that take turns, once a frame.

use greenroom_core::{Error, Problem, Result, limits};
use serde::{Deserialize, Serialize};

use super::machine::{Machine, Stop, Thread};
use super::native::Host;
use super::value::{TaskId, Value};

const RUNAWAY: &str = "stopped after running too long without a break_here";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Task {
    pub id: TaskId,
    pub function: Value,
    pub thread: Thread,
    pub paused: bool,
    /// How many `pause_scripts` hold it.
    pub held: u32,
    pub sleep_milliseconds: f32,
    /// It has had its turn in this frame.
    pub rested: bool,
    /// It tells a handler of some input. Scripts neither see it nor hold it up, as if it were a plain call.
    is_handler: bool,
    /// It is the error method, told of another task's end.
    mourns: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tasks {
    /// In the order of their turns.
    list: Vec<Task>,
    last_id: TaskId,
    /// The running task, or one that was suspended in the middle of its turn.
    pub(super) current: Option<TaskId>,
    /// The tasks that an error has ended in this frame.
    #[serde(skip)]
    pub failed: Vec<TaskId>,
    /// Instructions run in this frame.
    spent: u64,
}

impl Tasks {
    pub fn iter(&self) -> std::slice::Iter<'_, Task> {
        self.list.iter()
    }

    /// Those that scripts can find.
    pub(super) fn scripts(&self) -> impl Iterator<Item = &Task> {
        self.list.iter().filter(|task| !task.is_handler)
    }

    pub(super) fn others(&mut self) -> impl Iterator<Item = &mut Task> {
        self.list.iter_mut().filter(|task| Some(task.id) != self.current && !task.is_handler)
    }

    pub(super) fn get_mut(&mut self, id: TaskId) -> Option<&mut Task> {
        self.list.iter_mut().find(|task| task.id == id)
    }

    fn position(&self, id: Option<TaskId>) -> Option<usize> {
        self.list.iter().position(|task| Some(task.id) == id)
    }

    /// `call` is a function and its arguments. The task goes right after its starter, or else first.
    pub fn start(&mut self, call: Vec<Value>) -> Result<TaskId, String> {
        if self.list.len() >= limits::SCRIPT_TASKS {
            return Err("too many tasks".into());
        }
        self.last_id.0 = self.last_id.0.wrapping_add(1);
        let (id, function) = (self.last_id, call.first().copied().unwrap_or_default());
        let place = self.position(self.current).map_or(0, |starter| starter + 1);
        self.list.insert(place, Task { id, function, thread: Thread::calling(call), ..Task::default() });
        Ok(id)
    }

    pub fn start_handler(&mut self, call: Vec<Value>) -> Result<(), String> {
        let id = self.start(call)?;
        self.get_mut(id).into_iter().for_each(|task| task.is_handler = true);
        Ok(())
    }

    /// A task cannot stop itself.
    pub(super) fn stop(&mut self, doomed: impl Fn(&Task) -> bool) {
        self.list.retain(|task| Some(task.id) == self.current || task.is_handler || !doomed(task));
    }

    /// Whether a task is in the middle of its turn.
    pub fn is_busy(&self) -> bool {
        self.current.is_some()
    }

    pub fn begin_frame(&mut self, milliseconds: f32) {
        (self.spent, self.failed) = (0, Vec::new());
        for task in &mut self.list {
            task.rested = task.sleep_milliseconds > 0.0;
            task.sleep_milliseconds = (task.sleep_milliseconds - milliseconds).max(0.0);
        }
    }

    fn next_due(&self, from: usize) -> Option<TaskId> {
        let (earlier, later) = self.list.split_at(from.min(self.list.len()));
        later
            .iter()
            .chain(earlier)
            .find(|task| !task.rested && !task.paused && task.held == 0)
            .map(|task| task.id)
    }
}

impl Machine {
    /// Gives the turn to `tasks.current`. The thread comes back too, if the task has ended.
    fn take_turn(&mut self, id: TaskId, host: &mut dyn Host) -> (Stop, Task) {
        let mut thread =
            self.tasks.get_mut(id).map(|task| std::mem::take(&mut task.thread)).unwrap_or_default();
        let before = self.budget;
        self.charge(self.tasks.list.len() / 16);
        let mut stop = self.resume(&mut thread, host);
        self.rest_probe(&thread, host);
        self.tasks.spent += before.abs_diff(self.budget);
        if matches!(stop, Stop::Suspended) && self.tasks.spent >= limits::RUNAWAY_INSTRUCTIONS {
            stop = Stop::Failed { place: self.place(&thread), message: RUNAWAY.into() };
            // Else tasks that start each other without end would never finish the frame.
            self.tasks.list.iter_mut().for_each(|task| task.rested = true);
            self.tasks.spent = 0;
        }
        let Some(place) = self.tasks.position(Some(id)) else { return (stop, Task::default()) };
        if matches!(stop, Stop::Returned | Stop::Failed { .. }) {
            return (stop, Task { thread, ..self.tasks.list.remove(place) });
        }
        let task = &mut self.tasks.list[place];
        (task.thread, task.rested) = (thread, matches!(stop, Stop::Yielded));
        // One that gives way is a script from then on.
        task.is_handler &= !task.rested;
        (stop, Task::default())
    }

    /// Runs each task that has not had its turn in this frame. If the tick's budget ends first, the
    /// tasks stay busy, and the next call goes on from there.
    pub fn run_tasks(&mut self, host: &mut dyn Host) {
        self.budget = limits::INSTRUCTIONS_PER_TICK.into();
        self.tasks.current = self.tasks.current.or_else(|| self.tasks.next_due(0));
        while let Some(id) = self.tasks.current.filter(|_| host.output().ending.is_none()) {
            let place = self.tasks.position(Some(id)).unwrap_or(0);
            let (stop, ended) = self.take_turn(id, host);
            match stop {
                Stop::Suspended => break,
                Stop::Failed { place, message } => {
                    if let Some(method) = self.error_method.filter(|method| !method.is_nil() && !ended.mourns)
                        && let Ok(id) = self.tasks.start(vec![method, self.heap.text(&message)])
                    {
                        self.tasks.get_mut(id).into_iter().for_each(|task| task.mourns = true);
                    }
                    self.tasks.failed.push(id);
                    host.output().report(Problem::script(place, message));
                }
                Stop::Returned | Stop::Yielded => {}
            }
            self.tasks.current = self.tasks.next_due(place);
        }
        self.files.flush(host);
    }

    /// Runs a call to its end, outside the frame. If it gives way it stays as a task, with no results.
    pub fn run_now(&mut self, call: Vec<Value>, host: &mut dyn Host) -> Result<Vec<Value>> {
        let id = self.tasks.start(call).map_err(Error::invalid)?;
        let interrupted = (self.tasks.current.replace(id), std::mem::take(&mut self.tasks.spent));
        self.budget = limits::RUNAWAY_INSTRUCTIONS as i64;
        let (stop, ended) = self.take_turn(id, host);
        (self.tasks.current, self.tasks.spent) = interrupted;
        self.files.flush(host);
        match stop {
            Stop::Failed { place, message } => Err(Error::invalid(message).in_file(place)),
            _ => Ok(ended.thread.results().to_vec()),
        }
    }
}
