//! Props and actors, which are one kind of thing in two tables.

use greenroom_core::{Error, Result, limits};
use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use super::events::{Receiver, absent};
use super::jobs::Job;
use super::{Play, Shade, World};
use crate::assets::FileId;
use crate::format::{Angle, Breed, Name, Pose, Position};
use crate::script::Value;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenTroupe {
    pub breed: Breed,
    pub file: FileId,
    pub name: Name,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Figure {
    pub breed: Breed,
    pub name: Name,
    pub file: FileId,
    pub member: usize,
    pub pose: usize,
    pub step: usize,
    /// The tick of the pose's first pass.
    pub started: Option<u64>,
    pub ended: bool,
    /// Shown at 1. Hiding everything counts it down.
    pub visibility: i32,
    pub in_room: bool,
    pub is_card: bool,
    pub is_facer: bool,
    pub snaps: bool,
    /// Opacity, in eighths.
    pub ink: i32,
    pub flip: i32,
    pub heading: Angle,
    pub pitch: Angle,
    pub roll: Angle,
    pub position: Position,
    pub screen: Point,
    /// Orders those on the screen, the greatest behind.
    pub layer: i32,
    pub scale: i32,
    pub zclip: i32,
    pub speed: i32,
    pub turn: i32,
    pub value: Value,
    pub owner: Name,
    pub set: Name,
    pub star: Name,
    pub shade: Shade,
}

impl Figure {
    pub fn is_visible(&self) -> bool {
        self.visibility > 0
    }
}

impl World {
    pub(super) fn figure(&mut self, breed: Breed, name: &str) -> Result<&mut Figure> {
        let found = self.figures.iter_mut().find(|figure| figure.breed == breed && figure.name.is(name));
        found.ok_or_else(|| absent(breed.word(), name))
    }

    /// By its file's name, or the one that it gives itself.
    pub(super) fn troupe(&self, breed: Breed, name: &str) -> Result<&OpenTroupe> {
        let open = || self.troupes.iter().filter(|troupe| troupe.breed == breed);
        let found = open()
            .find(|troupe| troupe.file.answers_to(name))
            .or_else(|| open().find(|troupe| troupe.name.is(name)));
        found.ok_or_else(|| absent(breed.kind().word(), name))
    }

    pub(super) fn add_figure(&mut self, figure: Figure) -> Result<()> {
        if self.figures.len() >= limits::FIGURES {
            return Err(Error::too_large(format!("more than {} props and actors", limits::FIGURES)));
        }
        if self.figure(figure.breed, &figure.name).is_err() {
            self.figures.push(figure);
        }
        Ok(())
    }

    /// An event for each member of a file, such as `openprop`.
    fn member_events(&self, file: &FileId, verb: &str) -> Vec<Job> {
        let members = self.figures.iter().filter(|figure| figure.file == *file);
        members
            .map(|figure| {
                Job::send(
                    Receiver::Figure(figure.breed, figure.name.clone()),
                    &format!("{verb}{}", figure.breed.word()),
                )
            })
            .collect()
    }

    pub(super) fn close_troupe(&mut self, breed: Breed, name: &str) -> Result<()> {
        let file = self.troupe(breed, name)?.file.clone();
        let own =
            Job::send(Receiver::Troupe(breed, file.name.clone()), &format!("close{}", breed.kind().word()));
        self.then(self.member_events(&file, "close").into_iter().chain([own, Job::DropTroupe(file)]));
        Ok(())
    }
}

impl Play<'_> {
    pub(super) fn open_troupe(&mut self, breed: Breed, name: &str) -> Result<()> {
        let file = self.find_typed(name, breed.kind())?;
        let troupe = self.assets.troupe(&file, breed)?;
        let world = &mut *self.world;
        if world.troupes.iter().any(|open| open.file == file) {
            return Ok(());
        }
        world.troupes.push(OpenTroupe { breed, file: file.clone(), name: troupe.name.clone() });
        for (member, own) in troupe.members.iter().enumerate() {
            world.add_figure(Figure {
                breed,
                name: own.name.clone(),
                file: file.clone(),
                member,
                in_room: breed == Breed::Actor,
                is_facer: true,
                ink: 8,
                scale: 1000,
                ..Figure::default()
            })?;
        }
        let own =
            Job::send(Receiver::Troupe(breed, file.name.clone()), &format!("open{}", breed.kind().word()));
        world.then([own].into_iter().chain(world.member_events(&file, "open")));
        Ok(())
    }

    /// Gives `read` the figure's poses.
    pub(super) fn with_poses<T>(
        &mut self,
        breed: Breed,
        name: &str,
        read: impl FnOnce(&mut Figure, &[Pose]) -> T,
    ) -> Result<T> {
        let figure = self.world.figure(breed, name)?;
        let troupe = self.assets.troupe(&figure.file, breed)?;
        let poses = troupe.members.get(figure.member).map_or(&[][..], |member| &member.poses);
        Ok(read(figure, poses))
    }

    /// A pose that plays once holds its last step and hears `endanim`; any other goes round (0x42c89e).
    /// A hidden actor plays on, and a hidden prop does not (0x408481).
    pub(super) fn animate(&mut self, events: &mut Vec<Job>) {
        let now = self.world.tick;
        events.extend(self.world.owed_ends.drain(..).map(|figure| Job::send(figure, "endanim")));
        let plays =
            |figure: &&mut Figure| !figure.ended && (figure.breed == Breed::Actor || figure.is_visible());
        for figure in self.world.figures.iter_mut().filter(plays) {
            let Ok(troupe) = self.assets.troupe(&figure.file, figure.breed) else { continue };
            let Some(pose) =
                troupe.members.get(figure.member).and_then(|member| member.poses.get(figure.pose))
            else {
                continue;
            };
            let step = match figure.started {
                None => 0,
                Some(started) if pose.step_ticks > 0 => {
                    (now.saturating_sub(started) / pose.step_ticks as u64) as usize
                }
                Some(_) => figure.step + 1,
            };
            figure.started.get_or_insert(now);
            let count = pose.steps.len().max(1);
            figure.ended = pose.plays_once && step >= count;
            figure.step = if figure.ended { count - 1 } else { step % count };
            if figure.ended {
                self.world.owed_ends.push(Receiver::Figure(figure.breed, figure.name.clone()));
            }
        }
    }
}
