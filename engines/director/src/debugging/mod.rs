//! Lingo as a debugger and a report see it: lines, calls and variables.

mod exhibits;
mod listings;

use greenroom_core::debugging::{Call, Debuggee, Exhibit, Line, Running, Variable, Watched};
use greenroom_core::{Incident, Problem};

pub(crate) use self::listings::Listings;
use crate::lingo::machine::{Activation, Origin, Thread};
use crate::lingo::values::{InstanceId, Value};
use crate::world::Playback;
use crate::world::tasks::Task;

const MOST_CALLERS: usize = 8;
const MOST_CALLS_SHOWN: usize = 64;

/// A thread that is running, over those that wait for it.
struct View<'a> {
    playback: &'a mut Playback,
    thread: &'a Thread,
}

/// The outermost first.
fn activations<'a>(tasks: &'a [Task], thread: &'a Thread) -> impl DoubleEndedIterator<Item = Activation<'a>> {
    let waiting = tasks.iter().filter_map(|task| if let Task::Script(it) = task { Some(it) } else { None });
    waiting.chain([thread]).flat_map(Thread::activations)
}

fn handler_name(call: &Activation) -> Option<String> {
    Some(call.callee.definition()?.name.as_ref()?.to_string())
}

fn locals<'a>(call: &Activation<'a>) -> impl Iterator<Item = (String, &'a Value)> + use<'a> {
    let names = call.callee.definition().into_iter().flat_map(|it| it.parameters.iter().chain(&it.locals));
    names.map(ToString::to_string).zip(call.variables)
}

impl Playback {
    fn shown(&self, value: &Value) -> String {
        self.values().heap.work.uncounted(|| self.values().shown(value))
    }

    fn fields(&self, object: InstanceId, owner: &str) -> Vec<Variable> {
        let instances = self.values().heap.lineage(object);
        let properties =
            instances.flat_map(|(id, it)| it.properties.iter().map(move |property| (id, property)));
        let variable = |(id, (name, value)): (InstanceId, &(crate::format::lingo::Name, Value))| Variable {
            name: format!("{owner}{name}"),
            value: self.shown(value),
            watched: Watched::Field { object: id.0, name: name.to_string() },
        };
        properties.map(variable).collect()
    }

    /// All but the locals.
    fn watched(&self, watched: &Watched) -> Option<String> {
        match watched {
            Watched::Global(name) => {
                Some(self.shown(self.machine.globals.get(&name.as_str().into()).unwrap_or(&Value::Void)))
            }
            Watched::Field { object, name } => {
                let object = self.values().heap.instance(InstanceId(*object)).ok()?;
                object.property(&name.as_str().into()).map(|value| self.shown(value))
            }
            Watched::Sprite { number, property } => exhibits::sprite_variables(self, *number)
                .into_iter()
                .find(|it| it.name == *property)
                .map(|it| it.value),
            Watched::Local { .. } => None,
        }
    }

    pub fn step_probe(&mut self, thread: &Thread) {
        let Self { world, listings, assets, .. } = self;
        let depth = activations(&world.tasks, thread).count();
        // Text that `do` runs belongs to the line of the `do`.
        let found = thread.activations().rev().enumerate().find_map(|(below, call)| {
            let (line, begins) =
                listings.line(assets, call.callee, call.next.saturating_sub(below.min(1)))?;
            Some((line, depth - below, begins && below == 0))
        });
        let Some(((line, depth, begins), mut probe)) =
            found.and_then(|it| Some((it, self.output.probe.take()?)))
        else {
            return;
        };
        probe.step(line, depth, begins, &mut View { playback: self, thread });
        self.output.probe = Some(probe);
    }

    pub fn rest_probe(&mut self, thread: &Thread) {
        let Some(mut probe) = self.output.probe.take() else { return };
        probe.rest(|watched| View { playback: self, thread }.read(watched));
        self.output.probe = Some(probe);
    }

    /// Adds the member's name, the line and the calls to what the machine says of an error.
    pub fn report_failure(&mut self, thread: &Thread, problem: &Problem) {
        let Self { world, listings, assets, .. } = self;
        let is_stored = |call: &Activation| matches!(call.callee.code.origin(), Origin::Stored { .. });
        let is_named = thread.activations().any(|call| is_stored(&call));
        let calls = activations(&world.tasks, thread).rev().filter(|call| is_stored(call) || !is_named);
        let mut text = None;
        let places = calls.take(1 + MOST_CALLERS).enumerate().map(|(index, call)| {
            let (code, line) =
                (&call.callee.code, listings.line(assets, call.callee, call.next.saturating_sub(1)));
            if index == 0 {
                text = line.as_ref().and_then(|(line, _)| listings.text_of_line(assets, code, line.number));
            }
            let script = line.as_ref().map_or(code.place(), |(line, _)| &line.script).to_owned();
            let handler = handler_name(&call).map(|name| format!(", handler {name}"));
            let line = line.map(|(line, _)| format!(", line {}", line.number));
            script + &handler.unwrap_or_default() + &line.unwrap_or_default()
        });
        let mut callers: Vec<_> = places.collect();
        let problem = match problem {
            Problem::Script { message, .. } if !callers.is_empty() => {
                Problem::script(callers.remove(0), message)
            }
            other => other.clone(),
        };
        self.output.report_incident(Incident { line: text, callers, ..Incident::new(problem) });
    }
}

impl Running for View<'_> {
    fn calls(&mut self) -> Vec<Call> {
        let Playback { world, listings, assets, .. } = &mut *self.playback;
        let line = |(below, call): (usize, Activation)| -> Option<Line> {
            Some(listings.line(assets, call.callee, call.next.saturating_sub(below.min(1)))?.0)
        };
        let lines: Vec<_> = activations(&world.tasks, self.thread).rev().enumerate().map(line).collect();
        let (playback, depths) = (&*self.playback, (1..=lines.len()).rev());
        let calls = activations(&playback.world.tasks, self.thread).rev().zip(lines).zip(depths);
        let described = calls.take(MOST_CALLS_SHOWN).map(|((call, line), depth)| {
            let own = locals(&call).map(|(name, value)| Variable {
                value: playback.shown(value),
                watched: Watched::Local { depth, name: name.clone() },
                name,
            });
            let properties =
                call.callee.receiver.into_iter().flat_map(|object| playback.fields(object, "me."));
            let name = handler_name(&call).unwrap_or_else(|| call.callee.code.title().into());
            Call { name, line, variables: own.chain(properties).collect() }
        });
        described.collect()
    }

    fn globals(&mut self) -> Vec<Variable> {
        let mut variables = Vec::new();
        for (name, value) in self.playback.machine.globals.iter() {
            let (name, watched) = (name.to_string(), Watched::Global(name.to_string()));
            let fields = if let Value::Instance(id) = value {
                self.playback.fields(*id, &format!("{name}."))
            } else {
                Vec::new()
            };
            variables.extend(
                [Variable { name, value: self.playback.shown(value), watched }].into_iter().chain(fields),
            );
        }
        variables
    }

    fn read(&mut self, watched: &Watched) -> Option<String> {
        let Watched::Local { depth, name } = watched else { return self.playback.watched(watched) };
        let call = activations(&self.playback.world.tasks, self.thread).nth(depth.checked_sub(1)?)?;
        locals(&call).find(|(own, _)| own == name).map(|(_, value)| self.playback.shown(value))
    }
}

impl Debuggee for Playback {
    fn scripts(&mut self) -> Vec<String> {
        let casts = self.world.movie.all().map(|movie| &movie.cast);
        let codes =
            casts.flat_map(|cast| cast.slots().into_iter().filter_map(|slot| cast.scripts(slot).first()));
        codes.filter_map(|code| self.listings.name(&mut self.assets, code)).collect()
    }

    fn source(&mut self, script: &str) -> Option<String> {
        self.scripts();
        self.listings.text(&mut self.assets, script)
    }

    fn read(&mut self, watched: &Watched) -> Option<String> {
        self.watched(watched)
    }

    fn members(&mut self) -> Vec<String> {
        self.world.movie.cast.slots().into_iter().map(|slot| exhibits::member_title(self, slot)).collect()
    }

    fn member(&mut self, index: usize) -> Option<Exhibit> {
        let slot = *self.world.movie.cast.slots().get(index)?;
        Some(exhibits::member(self, slot))
    }

    fn sprite_at(&mut self, [x, y]: [i32; 2]) -> Option<Exhibit> {
        let sprite = Playback::sprite_at(self, greenroom_gfx::Point::new(x, y), |_, _| true)?;
        Some(exhibits::sprite(self, sprite))
    }
}
