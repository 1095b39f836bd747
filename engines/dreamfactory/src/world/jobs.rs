//! The engine's own steps between scripts. They wait on the stack, as scripts do.

use std::sync::Arc;

use greenroom_core::{Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

use super::events::Receiver;
use super::machine::{Caller, Frame};
use super::maze::Motion;
use super::{OpenStage, Play};
use crate::assets::FileId;
use crate::format::{Breed, Name, Stage};
use crate::script::Value;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Job {
    Send {
        to: Receiver,
        handler: Name,
        arguments: Vec<Value>,
    },
    /// Services everything once, updates the screen and waits out the frame.
    Pass,
    /// A pass, if there has been none since that frame.
    PassUnlessPast(i32),
    FinishPass,
    WaitUntil(u64),
    OpenRoom {
        file: FileId,
        place: Name,
        view: Name,
    },
    Enter {
        place: Name,
        view: Name,
    },
    Launch(Motion),
    /// Sends the closing events, and then drops what was open.
    LeaveRoom,
    DropRoom,
    OpenStage(FileId),
    EnterFlat(Name),
    LeaveStage,
    DropStage,
    DropTroupe(FileId),
    /// With its walk and its loop.
    DropActor(Name),
    DropPuppet,
    StartFilm(FileId),
    PlayFilm,
    Speak,
    Choose {
        until: Option<u64>,
        is_dialog: bool,
    },
    /// Waits for the player to choose one of the game's saves.
    ChooseSave {
        to_write: bool,
    },
    Fade {
        from: i32,
        to: i32,
        step: i32,
        steps: i32,
    },
    Transition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Done,
    Waiting,
}

impl Job {
    pub fn send(to: Receiver, handler: &str) -> Self {
        Self::Send { to, handler: handler.into(), arguments: Vec::new() }
    }
}

impl Play<'_> {
    pub(super) fn open_stage(&mut self) -> Result<(FileId, Arc<Stage>)> {
        let file = self.world.stage.as_ref().ok_or_else(|| Error::missing("no stage is open"))?.file.clone();
        self.assets.stage(&file).map(|stage| (file, stage))
    }

    /// Runs the job on top of the stack. One that waits stays there.
    pub(super) fn run_job(&mut self) -> Progress {
        let Some(Frame::Job(mut job)) = self.world.stack.pop() else { return Progress::Done };
        let progress = self.work(&mut job);
        let progress = self.reported(progress).unwrap_or(Progress::Done);
        if progress == Progress::Waiting {
            self.world.stack.push(Frame::Job(job));
        }
        progress
    }

    fn work(&mut self, job: &mut Job) -> Result<Progress> {
        let world = &mut *self.world;
        match job {
            Job::Send { to, handler, arguments } => {
                match self.send(to, handler.clone(), std::mem::take(arguments), Caller::Engine) {
                    // An earlier event may have closed the receiver.
                    Err(error) if error.kind() != ErrorKind::Missing => return Err(error),
                    _ => {}
                }
            }
            Job::PassUnlessPast(frame) if *frame != world.frame => {}
            Job::Pass | Job::PassUnlessPast(_) => self.pass(),
            Job::FinishPass => {
                world.then([Job::WaitUntil(world.tick + world.frame_rate.max(1) as u64)]);
                self.present();
            }
            Job::WaitUntil(tick) if world.tick < *tick => return Ok(Progress::Waiting),
            Job::WaitUntil(_) => {}
            Job::OpenRoom { file, place, view } => self.start_room(file, place, view)?,
            Job::Enter { place, view } => self.enter(place, view)?,
            Job::Launch(motion) => world.room.iter_mut().for_each(|maze| maze.motion = Some(motion.clone())),
            Job::LeaveRoom => {
                if let Some(maze) = &world.room {
                    let place = Receiver::Place(maze.place_name.clone());
                    world.then([
                        Job::send(place, "closescene"),
                        Job::send(Receiver::Room, "closeset"),
                        Job::DropRoom,
                    ]);
                }
            }
            Job::DropRoom => world.room = None,
            Job::OpenStage(file) => {
                let stage = self.assets.stage(file)?;
                let flat = stage.flats.first().map(|flat| flat.name.clone()).unwrap_or_default();
                let (file, name) = (file.clone(), stage.name.clone());
                world.stage =
                    Some(OpenStage { file, name, flat: flat.clone(), visible: true, ..OpenStage::default() });
                world.letterings.clear();
                world.then([
                    Job::send(Receiver::Stage, "openstage"),
                    Job::send(Receiver::Flat(flat), "openflat"),
                ]);
            }
            Job::EnterFlat(flat) => {
                world.stage.iter_mut().for_each(|stage| stage.flat = flat.clone());
                world.letterings.clear();
                world.then([Job::send(Receiver::Flat(flat.clone()), "openflat")]);
            }
            Job::LeaveStage => {
                if let Some(stage) = &world.stage {
                    let flat = Receiver::Flat(stage.flat.clone());
                    world.then([
                        Job::send(flat, "closeflat"),
                        Job::send(Receiver::Stage, "closestage"),
                        Job::DropStage,
                    ]);
                }
            }
            Job::DropStage => (world.stage, world.letterings) = (None, Vec::new()),
            Job::DropTroupe(file) => {
                world.troupes.retain(|troupe| troupe.file != *file);
                world.figures.retain(|figure| figure.file != *file);
            }
            Job::DropActor(name) => {
                let actor = Receiver::Figure(Breed::Actor, name.clone());
                world.figures.retain(|figure| figure.breed != Breed::Actor || figure.name != *name);
                world.walks.retain(|walk| walk.actor != *name);
                world.loops.retain(|own| own.to != actor);
            }
            Job::ChooseSave { to_write } => return self.choose_save(*to_write),
            Job::DropPuppet => world.talk = Default::default(),
            Job::StartFilm(file) => self.start_film(file)?,
            Job::PlayFilm => return Ok(self.play_film()),
            Job::Speak => return Ok(self.speak()),
            Job::Choose { until, is_dialog } => return Ok(self.choose(*until, *is_dialog)),
            Job::Fade { from, to, step, steps } if *step < *steps => {
                *step += 1;
                world.darkness = *from + (*to - *from) * *step / *steps;
                world.shown.darkness = world.darkness;
                return Ok(Progress::Waiting);
            }
            Job::Fade { .. } => {}
            Job::Transition => match &mut world.shown.transition {
                Some(transition) if transition.step + 1 < transition.steps => {
                    transition.step += 1;
                    return Ok(Progress::Waiting);
                }
                transition => *transition = None,
            },
        }
        Ok(Progress::Done)
    }

    /// Walks, then crickets, then loops (0x41b360); then animations and the room's film.
    fn pass(&mut self) {
        self.world.frame = self.world.frame.wrapping_add(1);
        let mut events = Vec::new();
        self.service_walks(&mut events);
        self.service_crickets();
        self.world.service_loops(&mut events);
        self.animate(&mut events);
        let travelled = self.travel(&mut events);
        self.reported(travelled);
        events.push(Job::FinishPass);
        self.world.then(events);
    }
}
