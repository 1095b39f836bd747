//! The way of a message: primary handler, sprite, member, frame, movie.

use greenroom_core::Problem;
use serde::{Deserialize, Serialize};

use super::Playback;
use super::channels::SpriteId;
use super::input::{Event, Keystroke};
use super::tasks::{Task, Wait};
use crate::format::MemberRef;
use crate::format::lingo::Name;
use crate::script::compile;
use crate::script::machine::{Callee, Code, Machine};
use crate::script::values::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EventKind {
    StartMovie,
    StopMovie,
    StepMovie,
    EnterFrame,
    ExitFrame,
    Idle,
    Timeout,
    MouseDown,
    MouseUp,
    KeyDown,
    KeyUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Level {
    Primary,
    Sprite,
    Member,
    Frame,
    Movie,
    /// What Director does itself with an event that nobody kept.
    Director,
}

impl EventKind {
    fn name(self) -> &'static str {
        match self {
            Self::StartMovie => "startMovie",
            Self::StopMovie => "stopMovie",
            Self::StepMovie => "stepMovie",
            Self::EnterFrame => "enterFrame",
            Self::ExitFrame => "exitFrame",
            Self::Idle => "idle",
            Self::Timeout => "timeout",
            Self::MouseDown => "mouseDown",
            Self::MouseUp => "mouseUp",
            Self::KeyDown => "keyDown",
            Self::KeyUp => "keyUp",
        }
    }

    pub fn is_input(self) -> bool {
        self >= Self::Timeout
    }

    /// The event whose primary handler is `the name`.
    pub fn with_primary_handler(name: &str) -> Option<Self> {
        let event = name.strip_suffix("script")?;
        let all = [Self::Timeout, Self::MouseDown, Self::MouseUp, Self::KeyDown, Self::KeyUp];
        all.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(event))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Message {
    pub kind: EventKind,
    next: Level,
    /// Whether the handler that has it lets it go on.
    pub passes: bool,
    pub sprite: Option<SpriteId>,
    /// For `mouseUp`, the member that was pressed, whatever its sprite shows now.
    pub member: Option<MemberRef>,
    pub key: Option<Keystroke>,
}

impl Message {
    pub fn new(kind: EventKind) -> Self {
        let next = match kind {
            EventKind::StartMovie | EventKind::StopMovie | EventKind::StepMovie => Level::Movie,
            EventKind::EnterFrame | EventKind::ExitFrame | EventKind::Idle => Level::Frame,
            _ => Level::Primary,
        };
        Self { kind, next, passes: true, sprite: None, member: None, key: None }
    }

    pub fn to_sprite(kind: EventKind, sprite: Option<SpriteId>, member: Option<MemberRef>) -> Self {
        Self { sprite, member, ..Self::new(kind) }
    }
}

impl Playback<'_> {
    pub(super) fn send(&mut self, kind: EventKind) {
        self.requests.push(Task::Send(Message::new(kind)));
    }

    /// `pass` and `dontPassEvent`.
    pub(super) fn set_passes(&mut self, passes: bool) {
        if let Some(Task::Send(message)) = self.world.tasks.last_mut() {
            message.passes = passes;
        }
    }

    /// Each level is looked up only when the message gets there: a handler may have changed the frame.
    pub(super) fn deliver(&mut self, machine: &mut Machine, mut message: Message) {
        let name = Name::new(message.kind.name());
        while message.passes {
            let level = message.next;
            let channel =
                message.sprite.and_then(|sprite| self.world.channels.get(sprite)).filter(|it| !it.is_empty());
            let (script, member) =
                channel.map_or((None, None), |channel| (channel.cell.script, channel.cell.member));
            let member = if message.kind == EventKind::MouseUp { message.member } else { member };
            let (callee, next) = match level {
                Level::Primary => (self.primary_handler(machine, message.kind), Level::Sprite),
                Level::Sprite => {
                    let is_immediate = channel.is_some_and(|channel| channel.immediate);
                    let loose_on = if is_immediate { EventKind::MouseDown } else { EventKind::MouseUp };
                    (self.handler_in(script, &name, message.kind == loose_on), Level::Member)
                }
                Level::Member => (self.handler_in(member, &name, false), Level::Frame),
                Level::Frame => (
                    self.handler_in(self.world.head.script, &name, message.kind == EventKind::ExitFrame),
                    Level::Movie,
                ),
                Level::Movie => (self.world.cast.movie_handler(&name).cloned(), Level::Director),
                Level::Director => return message.key.map_or((), |key| self.type_key(key)),
            };
            message.next = next;
            if let Some(callee) = callee {
                message.passes = level == Level::Primary;
                self.world.tasks.push(Task::Send(message));
                return self.start(callee, Vec::new());
            }
        }
    }

    /// Lines outside any handler, as movies of version 3 have them, answer one event of their own.
    fn handler_in(
        &mut self,
        slot: Option<MemberRef>,
        name: &Name,
        takes_loose_lines: bool,
    ) -> Option<Callee> {
        let code = self.world.cast.scripts(slot?).first()?.clone();
        let named = code.handler(self, Some(name)).ok()?;
        named.or_else(|| code.handler(self, None).ok()?.filter(|_| takes_loose_lines))
    }

    fn primary_handler(&mut self, machine: &Machine, kind: EventKind) -> Option<Callee> {
        let text = self.world.settings.primary_handlers.get(&kind)?.clone();
        self.compile_text(machine, &text, &format!("the {}Script", kind.name()))
    }

    pub(super) fn compile_text(&mut self, machine: &Machine, text: &[u8], place: &str) -> Option<Callee> {
        let globals: Vec<_> = machine.globals.keys().cloned().collect();
        match compile::statements(text, self.world.cast.movie().config.version, &globals) {
            Ok(script) => {
                Some(Callee { code: Code::compiled(script, place), handler: 0, receiver: Value::Void })
            }
            Err(error) => {
                self.output.report(Problem::script(place, error.to_string()));
                None
            }
        }
    }

    pub(super) fn run_menu_script(&mut self, machine: &Machine, text: &[u8]) {
        if let Some(callee) = self.compile_text(machine, text, "a menu item") {
            self.start(callee, Vec::new());
        }
    }

    pub(super) fn handle(&mut self, machine: &mut Machine, event: Event) {
        if let Event::MouseDown(_) | Event::KeyDown(_) = event {
            self.world.head.waits.retain(|&wait| wait != Wait::Click);
            let restarts = if matches!(event, Event::KeyDown(_)) { "timeoutkeydown" } else { "timeoutmouse" };
            if self.world.settings.is_on(restarts) {
                self.world.settings.timeout_start = self.world.now;
            }
        }
        match event {
            Event::MouseDown(at) => self.mouse_down(at),
            Event::MouseUp(at) => self.mouse_up(machine, at),
            Event::KeyDown(key) | Event::KeyUp(key) => {
                self.world.devices.key = key;
                let is_down = matches!(event, Event::KeyDown(_));
                let item =
                    self.world.menu_bar.shortcut(key.character).filter(|_| is_down && key.with_command);
                if let Some(script) = item {
                    return self.run_menu_script(machine, &script);
                }
                let kind = if is_down { EventKind::KeyDown } else { EventKind::KeyUp };
                let message = Message::to_sprite(kind, self.focus(), None);
                self.requests.push(Task::Send(Message { key: is_down.then_some(key), ..message }));
            }
        }
    }
}
