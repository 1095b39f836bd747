//! Starting, finding, pausing and stopping tasks.

use super::{Function, Library};
use crate::script::native::{Outcome, Reply, reply};
use crate::script::tasks::Task;
use crate::script::value::Value;

pub const FUNCTIONS: &[Function] = &[
    // Escape from Monkey Island passes a call's result here, in Meathook's dialogue.
    ("start_script", |c| match c.value(0).is_function() {
        true => reply(Value::Task(c.lua.tasks.start(c.arguments.to_vec())?)),
        false => reply(Value::Nil),
    }),
    ("stop_script", |c| {
        let doomed = c.value(0);
        if !doomed.is_function() && !matches!(doomed, Value::Task(_)) {
            return Err(c.bad_argument(0, "task or function expected"));
        }
        c.lua.tasks.stop(|task| is(task, doomed));
        reply(())
    }),
    ("find_script", |c| {
        let wanted = match c.value(0) {
            value if value.is_function() || matches!(value, Value::Task(_)) => value,
            _ => current(c),
        };
        let found: Vec<_> =
            c.lua.tasks.scripts().filter(|task| is(task, wanted)).map(|task| Value::Task(task.id)).collect();
        reply([found.last().copied().unwrap_or_default(), found.len().into()])
    }),
    ("next_script", |c| {
        let start = c
            .lua
            .tasks
            .scripts()
            .position(|task| Value::Task(task.id) == c.value(0))
            .map_or(0, |place| place + 1);
        reply(c.lua.tasks.scripts().nth(start).map(|task| Value::Task(task.id)))
    }),
    ("identify_script", |c| reply(task(c)?.map(|task| task.function))),
    ("current_script", |c| reply(current(c))),
    ("GetCurrentScript", |c| reply(current(c))),
    ("pause_script", |c| set_paused(c, true)),
    ("unpause_script", |c| set_paused(c, false)),
    // With an argument these two nest.
    ("pause_scripts", |c| {
        let nests = c.flag(0);
        c.lua.tasks.others().for_each(|task| task.held = if nests { task.held.saturating_add(1) } else { 1 });
        reply(())
    }),
    ("unpause_scripts", |c| {
        let nests = c.flag(0);
        c.lua.tasks.others().for_each(|task| task.held = if nests { task.held.saturating_sub(1) } else { 0 });
        reply(())
    }),
    ("break_here", |_| Ok(Reply::Yield)),
    ("sleep_for", |c| {
        let milliseconds = c.integer(0).unwrap_or(0) as f32;
        let own = c.lua.tasks.current.and_then(|id| c.lua.tasks.get_mut(id));
        own.into_iter().for_each(|task| task.sleep_milliseconds = milliseconds);
        Ok(Reply::Yield)
    }),
];

/// By its id or its function.
fn is(task: &Task, wanted: Value) -> bool {
    wanted == Value::Task(task.id) || wanted == task.function
}

fn current(c: &Library) -> Value {
    c.lua.tasks.current.map_or(Value::Nil, Value::Task)
}

fn task<'a>(c: &'a mut Library) -> Result<Option<&'a mut Task>, String> {
    let Value::Task(id) = c.value(0) else { return Err(c.bad_argument(0, "task expected")) };
    Ok(c.lua.tasks.get_mut(id))
}

fn set_paused(c: &mut Library, paused: bool) -> Outcome {
    task(c)?.into_iter().for_each(|task| task.paused = paused);
    reply(())
}
