//! The way of a message: primary handler, behaviours, member, frame, movie.

use std::sync::LazyLock;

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

macro_rules! event_kinds {
    ($($kind:ident $name:literal),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum EventKind { $($kind),* }

        static NAMES: LazyLock<Vec<Name>> = LazyLock::new(|| vec![$(Name::new($name)),*]);
    };
}

#[rustfmt::skip]
event_kinds!(
    PrepareMovie "prepareMovie", StartMovie "startMovie", StopMovie "stopMovie", StepMovie "stepMovie",
    StreamStatus "streamStatus", BeginSprite "beginSprite", EndSprite "endSprite", PrepareFrame "prepareFrame",
    EnterFrame "enterFrame", ExitFrame "exitFrame", CuePassed "cuePassed", Idle "idle", Timeout "timeout", KeyDown "keyDown",
    KeyUp "keyUp", MouseDown "mouseDown", MouseUp "mouseUp", MouseUpOutside "mouseUpOutside", MouseEnter "mouseEnter",
    MouseWithin "mouseWithin", MouseLeave "mouseLeave", RightMouseDown "rightMouseDown", RightMouseUp "rightMouseUp",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Level {
    Primary,
    Sprite,
    AllSprites,
    Member,
    Frame,
    Movie,
    /// What Director does itself with an event that nobody kept.
    Director,
}

impl EventKind {
    pub fn name(self) -> &'static Name {
        &NAMES[self as usize]
    }

    pub fn is_input(self) -> bool {
        self >= Self::Timeout
    }

    pub fn mouse_event_names() -> &'static [Name] {
        &NAMES[Self::MouseDown as usize..]
    }

    /// The event whose primary handler is `the name`.
    pub fn with_primary_handler(name: &str) -> Option<Self> {
        let event = name.strip_suffix("script")?;
        [Self::Timeout, Self::MouseDown, Self::MouseUp, Self::KeyDown, Self::KeyUp]
            .into_iter()
            .find(|kind| kind.name().folded() == event)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Listener {
    pub sprite: SpriteId,
    pub object: Value,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Message {
    pub kind: EventKind,
    next: Level,
    /// The behaviours that are still to have it, the next one last.
    listeners: Vec<Listener>,
    /// Whether the handler that has it lets it go on.
    pub passes: bool,
    pub sprite: Option<SpriteId>,
    /// For `mouseUp`, the member that was pressed, whatever its sprite shows now.
    pub member: Option<MemberRef>,
    pub key: Option<Keystroke>,
    arguments: Vec<Value>,
    /// Of an event of a frame, from version 6: it is over once the head has jumped.
    jumps: Option<u64>,
}

impl Message {
    pub fn new(kind: EventKind) -> Self {
        use EventKind::*;
        let next = match kind {
            PrepareMovie | StartMovie | StopMovie | StepMovie | StreamStatus => Level::Movie,
            PrepareFrame | EnterFrame | ExitFrame | CuePassed => Level::AllSprites,
            Idle => Level::Frame,
            _ => Level::Primary,
        };
        let (listeners, arguments) = Default::default();
        Self {
            kind,
            next,
            listeners,
            passes: true,
            sprite: None,
            member: None,
            key: None,
            arguments,
            jumps: None,
        }
    }

    pub fn to_sprite(kind: EventKind, sprite: Option<SpriteId>, member: Option<MemberRef>) -> Self {
        Self { sprite, member, ..Self::new(kind) }
    }

    /// And to nobody else.
    pub fn to_listeners(kind: EventKind, mut listeners: Vec<Listener>) -> Self {
        listeners.reverse();
        Self { listeners, next: Level::Director, ..Self::new(kind) }
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.listeners.iter().map(|listener| &listener.object).chain(&self.arguments)
    }
}

impl Playback<'_> {
    pub(super) fn send(&mut self, kind: EventKind) {
        use EventKind::*;
        let is_of_frame = self.world.channels.has_spans && matches!(kind, EnterFrame | ExitFrame);
        self.requests.push(Task::Send(Message {
            jumps: is_of_frame.then_some(self.world.head.jumps),
            ..Message::new(kind)
        }));
        if matches!(kind, PrepareMovie | StartMovie | StopMovie | PrepareFrame | ExitFrame) {
            self.relay_to_targets(kind);
        }
    }

    /// `pass` and `dontPassEvent`.
    pub(super) fn set_passes(&mut self, passes: bool) {
        if let Some(Task::Send(message)) = self.world.tasks.last_mut() {
            message.passes = passes;
        }
    }

    /// Not even the sprite's other behaviours get it.
    pub(super) fn stop_event(&mut self) {
        if let Some(Task::Send(message)) = self.world.tasks.last_mut() {
            if message.next == Level::Frame && !message.kind.is_input() {
                let sprite = message.sprite;
                return message.listeners.retain(|listener| Some(listener.sprite) != sprite);
            }
            message.passes = false;
            message.listeners.clear();
        }
    }

    /// The next behaviour that has a handler for the message, and that a jump has not ended meanwhile.
    fn next_listener(&mut self, machine: &Machine, message: &mut Message) -> Option<(Callee, Listener)> {
        while let Some(listener) = message.listeners.pop() {
            if let Ok(Some(callee)) = machine.method(self, &listener.object, message.kind.name())
                && self.behaviours_of(machine, listener.sprite).contains(&listener.object)
            {
                return Some((callee, listener));
            }
        }
        None
    }

    /// Each level is looked up only when the message gets there: a handler may have changed the frame.
    pub(super) fn deliver(&mut self, machine: &mut Machine, mut message: Message) {
        let (name, has_spans) = (message.kind.name(), self.world.channels.has_spans);
        loop {
            if let Some((callee, listener)) = self.next_listener(machine, &mut message) {
                // Sprites cannot keep an event of the frame from the frame's script.
                let is_broadcast = message.next == Level::Frame && !message.kind.is_input();
                message.passes = is_broadcast;
                message.sprite = if is_broadcast { Some(listener.sprite) } else { message.sprite };
                let arguments =
                    [listener.object].into_iter().chain(message.arguments.iter().cloned()).collect();
                self.world.tasks.push(Task::Send(message));
                return self.start(callee, arguments);
            }
            if !message.passes || message.jumps.is_some_and(|jumps| jumps != self.world.head.jumps) {
                return;
            }
            let level = message.next;
            let channel =
                message.sprite.and_then(|sprite| self.world.channels.get(sprite)).filter(|it| !it.is_empty());
            let (script, member) =
                channel.map_or((None, None), |channel| (channel.cell.script, channel.cell.member));
            let member = if message.kind == EventKind::MouseUp { message.member } else { member };
            let is_immediate = channel.is_some_and(|channel| channel.immediate);
            let mut behaviours_in = |sprites: &mut dyn Iterator<Item = SpriteId>| {
                message.listeners = self.listeners(machine, sprites);
                message.listeners.reverse();
            };
            match level {
                Level::Sprite => behaviours_in(&mut message.sprite.into_iter()),
                Level::AllSprites if has_spans => {
                    behaviours_in(&mut self.world.channels.iter().map(|(sprite, _)| sprite))
                }
                Level::Frame => behaviours_in(&mut [SpriteId::FRAME].into_iter()),
                _ => {}
            }
            let (callee, next) = match level {
                Level::Primary => (self.primary_handler(machine, message.kind), Level::Sprite),
                Level::Sprite => {
                    let loose_on = if is_immediate { EventKind::MouseDown } else { EventKind::MouseUp };
                    (self.handler_in(script, name, message.kind == loose_on), Level::Member)
                }
                Level::AllSprites => (None, Level::Frame),
                Level::Member => (self.handler_in(member, name, false), Level::Frame),
                Level::Frame => {
                    let script = self.world.head.script.filter(|_| !has_spans);
                    (self.handler_in(script, name, message.kind == EventKind::ExitFrame), Level::Movie)
                }
                Level::Movie => (self.world.cast.movie_handler(name).cloned(), Level::Director),
                Level::Director => return message.key.map_or((), |key| self.type_key(key)),
            };
            message.next = next;
            if let Some(callee) = callee {
                message.passes = level == Level::Primary;
                let arguments = message.arguments.clone();
                self.world.tasks.push(Task::Send(message));
                return self.start(callee, arguments);
            }
        }
    }

    /// Lines outside any handler, as movies of version 3 have them, answer one event of their own.
    pub(super) fn handler_in(
        &mut self,
        slot: Option<MemberRef>,
        name: &Name,
        takes_loose_lines: bool,
    ) -> Option<Callee> {
        let code = self.world.cast.scripts(slot?.named_in(1)).first()?.clone();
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

    /// The mouse goes to the window under it, and keys to the one in front.
    fn route(&mut self, event: Event) -> Event {
        let (windows, origin) = (&self.world.windows, self.world.settings.stage.top_left());
        let window = match event {
            Event::MouseDown(at)
            | Event::MouseUp(at)
            | Event::RightMouseDown(at)
            | Event::RightMouseUp(at) => self.window_at(at),
            Event::KeyDown(_) | Event::KeyUp(_) => windows.shown.last().copied().unwrap_or(windows.stage),
            Event::CuePassed(..) | Event::StreamStatus(_) => windows.stage,
        };
        self.switch_to(window);
        let (mut event, shift) = (event, origin - self.world.settings.stage.top_left());
        if let Event::MouseDown(at)
        | Event::MouseUp(at)
        | Event::RightMouseDown(at)
        | Event::RightMouseUp(at) = &mut event
        {
            *at = *at + shift;
        }
        event
    }

    pub(super) fn handle(&mut self, machine: &mut Machine, event: Event) {
        let event = self.route(event);
        if let Event::MouseDown(_) | Event::KeyDown(_) = event {
            self.world.head.waits.retain(|&wait| wait != Wait::Click);
            let restarts = if matches!(event, Event::KeyDown(_)) { "timeoutkeydown" } else { "timeoutmouse" };
            if self.world.settings.is_on(restarts) {
                self.world.settings.timeout_start = self.world.now;
            }
        }
        match event {
            Event::MouseDown(at) => self.mouse_down(machine, at),
            Event::RightMouseDown(at) => self.right_click(machine, EventKind::RightMouseDown, at),
            Event::RightMouseUp(at) => self.right_click(machine, EventKind::RightMouseUp, at),
            Event::CuePassed(channel, number, name) => {
                let arguments =
                    vec![Value::symbol(&format!("sound{}", channel.number())), number.into(), name.into()];
                self.requests.push(Task::Send(Message { arguments, ..Message::new(EventKind::CuePassed) }));
            }
            Event::StreamStatus(_) if !self.world.net.tells_status => {}
            Event::StreamStatus(request) => {
                let arguments = self
                    .stream_status(&request.into())
                    .into_iter()
                    .flatten()
                    .map(|(_, value)| value)
                    .collect();
                self.requests
                    .push(Task::Send(Message { arguments, ..Message::new(EventKind::StreamStatus) }));
            }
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
