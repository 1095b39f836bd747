//! From version 6 a sprite lives for a span of frames, with an object for each of its behaviours.

use greenroom_core::{Problem, limits};

use super::Playback;
use super::channels::SpriteId;
use super::events::{EventKind, Listener, Message};
use super::tasks::Task;
use crate::format::{Behaviour, SpanId};
use crate::lingo::compile;
use crate::lingo::machine::{Code, Outcome, Thread};
use crate::lingo::values::{Fallible, ListKind, Value};

impl Playback {
    /// Channel 0 is the frame's script.
    pub fn behaviours_of(&self, sprite: SpriteId) -> &[Value] {
        let list = self
            .world
            .movie
            .channels
            .behaviours(sprite)
            .and_then(|list| self.values().heap.list_of(list).ok());
        list.map_or(&[], |list| &list.items)
    }

    /// In the order of their channels.
    pub fn listeners(&self, sprites: impl IntoIterator<Item = SpriteId>) -> Vec<Listener> {
        let of = |sprite| {
            self.behaviours_of(sprite).iter().map(move |object| Listener { sprite, object: object.clone() })
        };
        sprites.into_iter().flat_map(of).collect()
    }

    fn tell_behaviours(&mut self, kind: EventKind, sprites: Vec<SpriteId>) {
        let listeners = self.listeners(sprites);
        if !listeners.is_empty() {
            self.requests.push(Task::Send(Message::to_listeners(kind, listeners)));
        }
    }

    /// Of the sprites that the frame at the head lacks; of all, if the movie is over.
    pub fn end_sprites(&mut self, is_over: bool) {
        let frame = if is_over { Default::default() } else { self.scored_frame() };
        let ending = self.world.movie.channels.changing_spans(&frame).map(|(sprite, _)| sprite).collect();
        self.tell_behaviours(EventKind::EndSprite, ending);
    }

    pub fn begin_sprites(&mut self) {
        let frame = self.scored_frame();
        let beginning: Vec<_> = self.world.movie.channels.changing_spans(&frame).collect();
        for &(sprite, span) in &beginning {
            let behaviours = self.make_behaviours(sprite, span).unwrap_or_else(|fault| {
                self.output.report(Problem::script(
                    format!("{}, sprite {}", self.world.movie.cast.path(), sprite.0),
                    fault.0,
                ));
                Value::Void
            });
            self.world.movie.channels.begin(sprite, span, behaviours);
        }
        self.tell_behaviours(
            EventKind::BeginSprite,
            beginning.into_iter().map(|(sprite, _)| sprite).collect(),
        );
    }

    fn make_behaviours(&mut self, sprite: SpriteId, span: SpanId) -> Fallible<Value> {
        let (movie, runs_scripts) = (self.world.movie.cast.movie().clone(), self.world.movie.runs_scripts());
        self.instantiate_behaviours(sprite, movie.score.behaviours(span).filter(|_| runs_scripts))
    }

    /// `setScriptList`
    pub fn replace_behaviours<'a>(
        &mut self,
        sprite: SpriteId,
        new: impl Iterator<Item = Behaviour<'a>>,
    ) -> Fallible<()> {
        let behaviours = self.instantiate_behaviours(sprite, new)?;
        if let Some(channel) = self.world.movie.channels.get_mut(sprite) {
            channel.span.behaviours = behaviours;
        }
        self.tell_behaviours(EventKind::BeginSprite, vec![sprite]);
        Ok(())
    }

    fn instantiate_behaviours<'a>(
        &mut self,
        sprite: SpriteId,
        all: impl Iterator<Item = Behaviour<'a>>,
    ) -> Fallible<Value> {
        let mut objects = Vec::new();
        for behaviour in all {
            let Some(code) = self.world.movie.cast.scripts(behaviour.script.named_in(1)).first().cloned()
            else {
                continue;
            };
            let object = self.machine.instantiate(&code, false)?;
            *self.machine.property_slot(object, &"spriteNum".into())? = sprite.0.into();
            let parameters = self.evaluate(behaviour.parameters);
            let parameters = self
                .machine
                .values
                .heap
                .list_of(&parameters)
                .map(|list| (list.keys.clone(), list.items.clone()))
                .unwrap_or_default();
            for (key, value) in parameters.0.iter().zip(parameters.1) {
                let name = self.values().name(key);
                *self.machine.property_slot(object, &name)? = value;
            }
            objects.push(Value::Instance(object));
            if let Some(callee) = self.machine.method(&objects[objects.len() - 1], &"new".into()) {
                self.start(callee, vec![Value::Instance(object)]);
            }
        }
        if objects.is_empty() {
            Ok(Value::Void)
        } else {
            self.machine.values.heap.new_list(ListKind::Linear, objects)
        }
    }

    /// A literal that the score keeps as text.
    fn evaluate(&mut self, text: &[u8]) -> Value {
        let place = format!("{}, the parameters of a behaviour", self.world.movie.cast.path());
        let script = match compile::expression(text, self.world.movie.cast.movie().config.version, &[]) {
            _ if text.is_empty() => return Value::Void,
            Ok(script) => script,
            Err(error) => {
                self.output.report(Problem::script(place, error.to_string()));
                return Value::Void;
            }
        };
        // What is waiting to run must not interrupt it.
        let (waiting, mut budget) = (std::mem::take(&mut self.requests), limits::INSTRUCTIONS_PER_TICK);
        let callee = Code::compiled(script, &place).callee(0);
        let outcome = Thread::new(callee, Vec::new()).map(|mut thread| thread.run(self, &mut budget));
        self.requests = waiting;
        match outcome {
            Ok(Outcome::Finished(value)) => return value,
            Ok(Outcome::Failed(problem)) => self.output.report(problem),
            _ => {}
        }
        Value::Void
    }
}
