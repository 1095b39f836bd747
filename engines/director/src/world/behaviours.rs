//! From version 6 a sprite lives for a span of frames, with an object for each of its behaviours.

use greenroom_core::{Problem, limits};

use super::Playback;
use super::channels::SpriteId;
use super::events::{EventKind, Listener, Message};
use super::tasks::Task;
use crate::format::SpanId;
use crate::script::compile;
use crate::script::machine::{Callee, Code, Machine, Outcome, Thread};
use crate::script::values::{Fallible, ListKind, Value};

impl Playback<'_> {
    /// Channel 0 is the frame's script.
    pub(super) fn behaviours_of<'m>(&self, machine: &'m Machine, sprite: SpriteId) -> &'m [Value] {
        let list =
            self.world.channels.behaviours(sprite).and_then(|list| machine.values.heap.list_of(list).ok());
        list.map_or(&[], |list| &list.items)
    }

    /// In the order of their channels.
    pub(super) fn listeners(
        &self,
        machine: &Machine,
        sprites: impl IntoIterator<Item = SpriteId>,
    ) -> Vec<Listener> {
        let of = |sprite| {
            self.behaviours_of(machine, sprite)
                .iter()
                .map(move |object| Listener { sprite, object: object.clone() })
        };
        sprites.into_iter().flat_map(of).collect()
    }

    fn tell_behaviours(&mut self, machine: &Machine, kind: EventKind, sprites: Vec<SpriteId>) {
        let listeners = self.listeners(machine, sprites);
        if !listeners.is_empty() {
            self.requests.push(Task::Send(Message::to_listeners(kind, listeners)));
        }
    }

    /// Of the sprites that the frame at the head lacks; of all, if the movie is over.
    pub(super) fn end_sprites(&mut self, machine: &Machine, is_over: bool) {
        let frame = if is_over { Default::default() } else { self.scored_frame() };
        let ending = self.world.channels.changing_spans(&frame).map(|(sprite, _)| sprite).collect();
        self.tell_behaviours(machine, EventKind::EndSprite, ending);
    }

    pub(super) fn begin_sprites(&mut self, machine: &mut Machine) {
        let frame = self.scored_frame();
        let beginning: Vec<_> = self.world.channels.changing_spans(&frame).collect();
        for &(sprite, span) in &beginning {
            let behaviours = self.make_behaviours(machine, sprite, span).unwrap_or_else(|fault| {
                self.output.report(Problem::script(
                    format!("{}, sprite {}", self.world.cast.path(), sprite.0),
                    fault.0,
                ));
                Value::Void
            });
            self.world.channels.begin(sprite, span, behaviours);
        }
        self.tell_behaviours(
            machine,
            EventKind::BeginSprite,
            beginning.into_iter().map(|(sprite, _)| sprite).collect(),
        );
    }

    fn make_behaviours(&mut self, machine: &mut Machine, sprite: SpriteId, span: SpanId) -> Fallible<Value> {
        let (movie, mut objects) = (self.world.cast.movie().clone(), Vec::new());
        for behaviour in movie.score.behaviours(span) {
            let Some(code) = self.world.cast.scripts(behaviour.script.named_in(1)).first().cloned() else {
                continue;
            };
            let object = machine.instantiate(self, &code, false)?;
            *machine.property_slot(object, &"spriteNum".into())? = sprite.0.into();
            let parameters = self.evaluate(machine, behaviour.parameters);
            let parameters = machine
                .values
                .heap
                .list_of(&parameters)
                .map(|list| (list.keys.clone(), list.items.clone()))
                .unwrap_or_default();
            for (key, value) in parameters.0.iter().zip(parameters.1) {
                *machine.property_slot(object, &machine.values.decode(key).into())? = value;
            }
            objects.push(Value::Instance(object));
            if let Some(callee) = machine.method(self, &objects[objects.len() - 1], &"new".into())? {
                self.start(callee, vec![Value::Instance(object)]);
            }
        }
        if objects.is_empty() {
            Ok(Value::Void)
        } else {
            machine.values.heap.new_list(ListKind::Linear, objects)
        }
    }

    /// A literal that the score keeps as text.
    fn evaluate(&mut self, machine: &mut Machine, text: &[u8]) -> Value {
        let place = format!("{}, the parameters of a behaviour", self.world.cast.path());
        let script = match compile::expression(text, machine.values.version, &[]) {
            _ if text.is_empty() => return Value::Void,
            Ok(script) => script,
            Err(error) => {
                self.output.report(Problem::script(place, error.to_string()));
                return Value::Void;
            }
        };
        // What is waiting to run must not interrupt it.
        let (waiting, mut budget) = (std::mem::take(&mut self.requests), limits::INSTRUCTIONS_PER_TICK);
        let callee = Callee { code: Code::compiled(script, &place), handler: 0, receiver: Value::Void };
        let outcome =
            Thread::new(callee, Vec::new(), self).map(|mut thread| thread.run(machine, self, &mut budget));
        self.requests = waiting;
        match outcome {
            Ok(Outcome::Finished(value)) => return value,
            Ok(Outcome::Failed(problem)) => self.output.report(problem),
            _ => {}
        }
        Value::Void
    }
}
