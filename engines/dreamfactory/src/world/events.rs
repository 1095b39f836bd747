//! Who hears an event, and in what order.

use greenroom_core::{Error, Problem, Result, limits};
use serde::{Deserialize, Serialize};

use super::Play;
use super::input::Event;
use super::jobs::Job;
use super::machine::{Activation, Caller, Frame};
use crate::assets::{FileId, Origin};
use crate::format::{Boot, Breed, Name, Slot};
use crate::script::{Value, Word};

/// A script in a chain, and the name that `me` gives in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub origin: Origin,
    pub name: Name,
    /// For a room's script: the visit to the room that it belongs to.
    pub room_visit: Option<u32>,
}

impl Link {
    pub fn new(origin: Origin, name: impl Into<Name>) -> Self {
        Self { origin, name: name.into(), room_visit: None }
    }

    pub fn is_boot(&self) -> bool {
        self.name.is("boot")
    }
}

/// Each kind is looked for only among its own: one name may be a room's, a cast's and a quad's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Receiver {
    Boot,
    Library,
    Room,
    Place(Name),
    Quad(Name),
    Painting { place: Name, view: Name, name: Name },
    Stage,
    Flat(Name),
    Button { flat: Name, name: Name },
    Figure(Breed, Name),
    Troupe(Breed, Name),
    Puppet(Name),
}

impl Receiver {
    pub fn of(command: Word, names: &[Value]) -> Option<Self> {
        use Word::*;
        let name = |index: usize| names.get(index).map(Value::text).unwrap_or_default();
        Some(match command {
            SendToBoot | SendToBootFx => Self::Boot,
            SendToPost | SendToPostFx => Self::Library,
            SendToSet | SendToSetFx => Self::Room,
            SendToScene | SendToSceneFx => Self::Place(name(0)),
            SendToQuad | SendToQuadFx => Self::Quad(name(0)),
            SendToPainting | SendToPaintingFx => {
                Self::Painting { place: name(0), view: name(1), name: name(2) }
            }
            SendToStage | SendToStageFx => Self::Stage,
            SendToFlat | SendToFlatFx => Self::Flat(name(0)),
            SendToButton | SendToButtonFx => Self::Button { flat: name(0), name: name(1) },
            SendToProp | SendToPropFx => Self::Figure(Breed::Prop, name(0)),
            SendToActor | SendToActorFx => Self::Figure(Breed::Actor, name(0)),
            SendToShop | SendToShopFx => Self::Troupe(Breed::Prop, name(0)),
            SendToCast | SendToCastFx => Self::Troupe(Breed::Actor, name(0)),
            SendToPuppet | SendToPuppetFx => Self::Puppet(name(0)),
            _ => return None,
        })
    }

    /// What `target` gives, if a thing is addressed and not a file.
    fn thing(&self) -> Option<&Name> {
        match self {
            Self::Place(name) | Self::Quad(name) | Self::Flat(name) | Self::Figure(_, name) => Some(name),
            Self::Painting { name, .. } | Self::Button { name, .. } => Some(name),
            _ => None,
        }
    }
}

pub(super) fn absent(kind: &str, name: &str) -> Error {
    Error::missing(format!("no {kind} is named {name}"))
}

fn link(file: &FileId, script: Option<Slot>, name: &Name) -> Option<Link> {
    Some(Link::new(Origin::File(file.clone(), script?), name.clone()))
}

impl Play<'_> {
    /// Quad, node, room, stage, library; button, flat, stage, library; prop, shop, library; actor, cast, library.
    pub(super) fn chain(&mut self, receiver: &Receiver) -> Result<Vec<Link>> {
        let boot_name = Name::from("boot");
        let here = self.world.room.as_ref().map(|maze| maze.place_name.clone()).unwrap_or_default();
        let (own, next) = match receiver {
            Receiver::Library => {
                let library =
                    self.world.boot.as_ref().and_then(|boot| link(boot, Some(Boot::LIBRARY), &boot_name));
                let stand_in = self.world.alone.then_some(Link::new(Origin::StandInLibrary, boot_name));
                return Ok(library.into_iter().chain(stand_in).collect());
            }
            Receiver::Boot => match &self.world.boot {
                Some(boot) if !self.world.alone => {
                    (link(boot, Some(Slot::MAIN), &boot_name), Receiver::Library)
                }
                _ => (Some(Link::new(Origin::StandIn, boot_name)), Receiver::Library),
            },
            Receiver::Stage if self.world.stage.is_none() => (None, Receiver::Library),
            Receiver::Stage => {
                let (file, stage) = self.open_stage()?;
                (link(&file, stage.script, &stage.name), Receiver::Library)
            }
            Receiver::Flat(name) => {
                let (file, stage) = self.open_stage()?;
                (
                    link(&file, stage.flat(name).ok_or_else(|| absent("flat", name))?.script, name),
                    Receiver::Stage,
                )
            }
            Receiver::Button { flat, name } => {
                let (file, stage) = self.open_stage()?;
                let button =
                    stage.flat(flat).and_then(|flat| flat.buttons.iter().find(|button| button.name == *name));
                (
                    link(&file, button.ok_or_else(|| absent("button", name))?.script, name),
                    Receiver::Flat(flat.clone()),
                )
            }
            Receiver::Room | Receiver::Place(_) if self.world.room.is_none() => (None, Receiver::Stage),
            Receiver::Room => {
                let (file, room) = self.open_room()?;
                (link(&file, room.script, &room.name), Receiver::Stage)
            }
            Receiver::Place(name) => {
                let (file, room) = self.open_room()?;
                (
                    link(&file, room.place(name).ok_or_else(|| absent("scene", name))?.1.script, name),
                    Receiver::Room,
                )
            }
            Receiver::Quad(name) => {
                let (file, room) = self.open_room()?;
                let quad =
                    room.quads.iter().find(|quad| quad.name == *name).ok_or_else(|| absent("quad", name))?;
                (link(&file, quad.script, name), Receiver::Place(here))
            }
            Receiver::Painting { place, view, name } => {
                let painting =
                    self.view(place, view)?.paintings.into_iter().find(|painting| painting.name == *name);
                let script = painting.ok_or_else(|| absent("painting", name))?.script;
                (link(&self.open_room()?.0, script, name), Receiver::Place(place.clone()))
            }
            Receiver::Figure(breed, name) => {
                let figure = self.world.figure(*breed, name)?;
                let (file, member) = (figure.file.clone(), figure.member);
                let script =
                    self.assets.troupe(&file, *breed)?.members.get(member).and_then(|member| member.script);
                (link(&file, script, name), Receiver::Troupe(*breed, file.name.clone()))
            }
            Receiver::Troupe(breed, name) => {
                let open = self.world.troupe(*breed, name)?.clone();
                (
                    link(&open.file, self.assets.troupe(&open.file, *breed)?.script, &open.name),
                    Receiver::Library,
                )
            }
            Receiver::Puppet(name) => {
                let (file, puppet) = self.open_puppet()?;
                let script = puppet.scripts.iter().position(|(own, _)| own == name || name.is_empty());
                let script = script.ok_or_else(|| absent("puppet script", name))?;
                let next = if script == 0 { Receiver::Library } else { Receiver::Puppet(Name::default()) };
                (link(&file, Some(puppet.scripts[script].1), name), next)
            }
        };
        let in_room = matches!(
            receiver,
            Receiver::Room | Receiver::Place(_) | Receiver::Quad(_) | Receiver::Painting { .. }
        );
        let own = own.map(|own| Link { room_visit: in_room.then_some(self.world.room_visit), ..own });
        Ok(own.into_iter().chain(self.chain(&next)?).collect())
    }

    /// Starts the first script of the frame's chain that has its handler. Says whether there was one.
    pub(super) fn begin(&mut self, mut frame: Activation, as_receiver: bool) -> Result<bool> {
        if self.world.stack.len() >= limits::SCRIPT_DEPTH {
            return Err(Error::too_large(format!("{} calls deep: too much recursion", limits::SCRIPT_DEPTH)));
        }
        self.world.check_memory()?;
        while let Some(link) = frame.chain.first() {
            let program = self.assets.program(&link.origin);
            let program = self.reported(program).unwrap_or_default();
            // A library handler that forwards its event must not get it back.
            let forwards = |running: &Activation| {
                link.is_boot()
                    && running.handler == frame.handler
                    && running.chain.first().is_some_and(|own| own.origin == link.origin)
            };
            if let Some(handler) = program.handlers.get(&frame.handler)
                && !(as_receiver && self.world.activations().any(forwards))
            {
                let values = frame.arguments.iter().cloned().chain(std::iter::repeat(Value::default()));
                let locals = handler.parameters.iter().cloned().zip(values).collect();
                let me = if as_receiver { link.name.clone() } else { frame.me };
                self.world.stack.push(Frame::Code(Box::new(Activation {
                    me,
                    locals,
                    code: handler.clone(),
                    is_sent: as_receiver && frame.caller == Caller::Script,
                    next: 0,
                    operands: Vec::new(),
                    ..frame
                })));
                return Ok(true);
            }
            frame.chain.remove(0);
        }
        Ok(false)
    }

    pub(super) fn send(
        &mut self,
        receiver: &Receiver,
        handler: Name,
        arguments: Vec<Value>,
        caller: Caller,
    ) -> Result<()> {
        let sender = self.world.activations().next_back().map(|frame| frame.me.clone());
        let target = receiver.thing().cloned().or(sender).unwrap_or_default();
        let mut chain = self.chain(receiver)?;
        // What is sent to a stage or its parts may also be the boot script's to answer.
        if matches!(receiver, Receiver::Stage | Receiver::Flat(_) | Receiver::Button { .. })
            && !self.world.alone
        {
            chain.retain(|link| !link.is_boot());
            chain.extend(self.chain(&Receiver::Boot)?);
        }
        self.begin(Activation { chain, handler, arguments, target, caller, ..Activation::default() }, true)
            .map(drop)
    }

    pub(super) fn pass_on(&mut self, mut frame: Activation) -> Result<()> {
        frame.chain.drain(..frame.chain.len().min(1));
        // A room's scripts stop answering once it is closed.
        let open = self.world.room.as_ref().map(|_| self.world.room_visit);
        frame.chain.retain(|link| link.room_visit.is_none() || link.room_visit == open);
        self.begin(frame, true).map(drop)
    }

    /// A bare call looks along the caller's chain, then in the stage and the boot script.
    pub(super) fn call(&mut self, handler: Name, arguments: Vec<Value>) -> Result<()> {
        let Some(running) = self.world.activations().next_back() else { return Ok(()) };
        let (chain, me, target) = (running.chain.clone(), running.me.clone(), running.target.clone());
        let frame = Activation {
            chain,
            handler: handler.clone(),
            arguments,
            me,
            target,
            caller: Caller::Script,
            ..Activation::default()
        };
        if self.begin(frame.clone(), false)? {
            return Ok(());
        }
        let chain = [self.chain(&Receiver::Stage)?, self.chain(&Receiver::Boot)?].concat();
        if self.begin(Activation { chain, ..frame }, false)? {
            Ok(())
        } else if self.world.alone && self.answer.is_none() {
            self.output.report(Problem::unimplemented("boot handler", &*handler));
            Ok(())
        } else {
            Err(absent("handler", &handler))
        }
    }

    /// With nothing running, the boot script gets the next input, or else `idle`. Input waits out a walk or a turn.
    pub(super) fn next_event(&mut self) {
        let world = &mut *self.world;
        world.busy = 0;
        if world.room.as_ref().is_some_and(|maze| maze.holds_input()) {
            return world.then([Job::Pass]);
        }
        let (handler, argument) = match world.input.queue.pop_front() {
            Some(Event::Click { at, button }) => {
                world.input.button = button;
                ("mousedown", at.into())
            }
            Some(Event::Key { name, repeats }) => {
                (if repeats { "keyrepeat" } else { "keydown" }, name.into())
            }
            Some(Event::KeyUp { name }) => ("keyup", name.into()),
            None => return world.then([Job::send(Receiver::Boot, "idle"), Job::PassUnlessPast(world.frame)]),
        };
        world.then([Job::Send { to: Receiver::Boot, handler: handler.into(), arguments: vec![argument] }]);
    }
}
