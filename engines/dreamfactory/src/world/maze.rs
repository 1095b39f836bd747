//! The open room: where the camera stands, and the films that move it.

use std::sync::Arc;

use greenroom_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::Play;
use super::events::{Receiver, absent};
use super::jobs::Job;
use crate::assets::FileId;
use crate::format::{Angle, Camera, Name, Outlook, PathId, PlaceId, Room, View};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Maze {
    pub file: FileId,
    pub name: Name,
    pub visible: bool,
    pub place: PlaceId,
    pub place_name: Name,
    /// `None` at a node.
    pub view: Option<Name>,
    pub camera: Camera,
    /// The film and frame on the screen; `None` shows the node's sphere.
    pub shot: Option<(PathId, usize)>,
    pub motion: Option<Motion>,
}

/// `next` is the frame that the next pass shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Motion {
    Walk {
        path: PathId,
        next: usize,
    },
    Turn {
        path: PathId,
        next: usize,
    },
    /// `endroad` comes `lead` frames before the end.
    Road {
        path: PathId,
        next: usize,
        lead: usize,
        queued: Option<QueuedRoad>,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct QueuedRoad {
    path: PathId,
    lead: usize,
    at_frame: usize,
}

impl Maze {
    /// 0x441e4c
    pub fn view_name(&self) -> Name {
        if self.motion.is_some() { "moving".into() } else { self.view.clone().unwrap_or("node".into()) }
    }

    pub fn holds_input(&self) -> bool {
        matches!(self.motion, Some(Motion::Walk { .. } | Motion::Turn { .. }))
    }

    /// The camera takes the frame's (0x435490).
    fn show(&mut self, room: &Room, path: PathId, index: usize) {
        if let Some(frame) = room.frames(path).get(index) {
            let fov = if frame.camera.fov == Angle::default() { Angle::QUARTER } else { frame.camera.fov };
            (self.camera, self.shot) = (Camera { fov, ..frame.camera }, Some((path, index)));
        }
    }

    /// At a node the camera keeps its angles. In a scene it takes the named view, or else the nearest (0x434550).
    fn stand(&mut self, room: &Room, id: PlaceId, view: &str) {
        let Some(place) = room.places.get(id.0) else { return };
        (self.place, self.place_name, self.motion, self.shot, self.view) =
            (id, place.name.clone(), None, None, None);
        self.camera.position = place.position;
        let Outlook::Scene { turns, views } = &place.outlook else { return };
        let nearest = views
            .iter()
            .enumerate()
            .min_by_key(|(_, own)| (!own.name.is(view), own.heading.distance(self.camera.heading)));
        self.view = Some(nearest.map(|(_, view)| view.name.clone()).unwrap_or_default());
        if let Some((index, view)) = nearest {
            self.camera.heading = view.heading;
            if let Some((path, frame)) =
                turns[1].or(turns[0]).and_then(|path| Some((path, marked_frame(room, path, index)?)))
            {
                self.show(room, path, frame);
            }
        }
    }

    /// `launchroad` (0x441af0)
    pub fn launch_road(&mut self, path: PathId, lead: i32) {
        let lead = lead.clamp(4, 64) as usize;
        match &mut self.motion {
            Some(Motion::Road { next, queued, .. }) => {
                *queued = Some(QueuedRoad { path, lead, at_frame: *next + lead })
            }
            motion => *motion = Some(Motion::Road { path, next: 0, lead, queued: None }),
        }
    }
}

fn marked_frame(room: &Room, path: PathId, view: usize) -> Option<usize> {
    room.frames(path).iter().position(|frame| frame.view == Some(view))
}

impl Play<'_> {
    pub(super) fn maze(&mut self) -> Result<&mut Maze> {
        self.world.room.as_mut().ok_or_else(|| Error::missing("no set is open"))
    }

    pub(super) fn open_room(&mut self) -> Result<(FileId, Arc<Room>)> {
        let file = self.maze()?.file.clone();
        self.assets.room(&file).map(|room| (file, room))
    }

    pub(super) fn view(&mut self, place: &str, name: &str) -> Result<View> {
        let room = self.open_room()?.1;
        let view =
            room.place(place).and_then(|(_, place)| place.views().iter().find(|view| view.name.is(name)));
        view.cloned().ok_or_else(|| absent("view", name))
    }

    /// A place that the room lacks opens it at its first, as one shipped script needs.
    pub(super) fn start_room(&mut self, file: &FileId, place: &Name, view: &Name) -> Result<()> {
        let room = self.assets.room(file)?;
        let (place, view) =
            room.start.clone().filter(|_| place.is_empty()).unwrap_or((place.clone(), view.clone()));
        let name = if room.name.is_empty() { file.stem().into() } else { room.name.clone() };
        let mut maze = Maze { file: file.clone(), name, visible: true, ..Maze::default() };
        maze.stand(&room, room.place(&place).map_or(PlaceId(0), |(id, _)| id), &view);
        let place = Receiver::Place(maze.place_name.clone());
        (self.world.room, self.world.letterings) = (Some(maze), Vec::new());
        self.world.room_visit = self.world.room_visit.wrapping_add(1);
        self.world.then([Job::send(Receiver::Room, "openset"), Job::send(place, "openscene")]);
        Ok(())
    }

    pub(super) fn enter(&mut self, place: &Name, view: &str) -> Result<()> {
        let room = self.open_room()?.1;
        self.maze()?.stand(&room, room.place(place).ok_or_else(|| absent("scene", place))?.0, view);
        self.world.then([Job::send(Receiver::Place(place.clone()), "openscene")]);
        Ok(())
    }

    /// The scene hears `closescene` first.
    pub(super) fn leave_scene(&mut self, next: Job) -> Result<()> {
        let here = Receiver::Place(self.maze()?.place_name.clone());
        self.world.then([Job::send(here, "closescene"), next]);
        Ok(())
    }

    /// `currentscene` with an argument (0x43ffd0), which drops a launched road.
    pub(super) fn go(&mut self, way: &Name) -> Result<()> {
        let room = self.open_room()?.1;
        let maze = self.maze()?;
        let view = maze.view.clone().unwrap_or_default();
        if matches!(maze.motion, Some(Motion::Road { .. })) {
            maze.stand(&room, maze.place, &view);
        }
        let Some(side) = ["right", "left", "strait"].iter().position(|own| way.is(own)) else {
            room.place(way).ok_or_else(|| absent("scene", way))?;
            return if *way == maze.place_name {
                Ok(())
            } else {
                self.leave_scene(Job::Enter { place: way.clone(), view })
            };
        };
        let outlook = room.places.get(maze.place.0).map(|place| &place.outlook);
        let (Some(Outlook::Scene { turns, views }), None) = (outlook, &maze.motion) else { return Ok(()) };
        let motion = views.iter().position(|own| own.name == view).and_then(|index| match turns.get(side) {
            Some(&path) => Some(Motion::Turn { path: path?, next: marked_frame(&room, path?, index)? + 1 }),
            None => Some(Motion::Walk { path: views[index].road?, next: 0 }),
        });
        motion.map_or(Ok(()), |motion| self.leave_scene(Job::Launch(motion)))
    }

    pub(super) fn face_view(&mut self, view: &str) -> Result<()> {
        let (room, maze) = (self.open_room()?.1, self.maze()?);
        maze.stand(&room, maze.place, view);
        Ok(())
    }

    /// Shows one more frame of the film that is playing.
    pub(super) fn travel(&mut self, events: &mut Vec<Job>) -> Result<()> {
        let Some(motion) = self.world.room.as_mut().and_then(|maze| maze.motion.take()) else {
            return Ok(());
        };
        let (room, maze) = (self.open_room()?.1, self.maze()?);
        let event = match motion {
            Motion::Walk { path, next } if next < room.frames(path).len() => {
                maze.show(&room, path, next);
                maze.motion = Some(Motion::Walk { path, next: next + 1 });
                None
            }
            Motion::Walk { path, .. } => {
                let (last, from_scene) = (maze.shot, maze.view.is_some());
                maze.stand(
                    &room,
                    room.paths.get(path.0).and_then(|path| path.destination).unwrap_or(maze.place),
                    "",
                );
                if maze.view.is_none() {
                    maze.camera.roll = Angle::default();
                }
                // Between scenes the last frame stays up (0x434d40). Version 4's are coarse, so it shows the view.
                if let (Some((path, index)), true) =
                    (last, from_scene && maze.view.is_some() && room.palette.is_none())
                {
                    maze.show(&room, path, index);
                }
                Some("openscene")
            }
            Motion::Turn { path, next } => {
                let index = next % room.frames(path).len().max(1);
                maze.show(&room, path, index);
                let views = room.places.get(maze.place.0).map_or(&[][..], |place| place.views());
                // A turn stops at the first frame that is marked with a view (0x434b00).
                let reached = room.frames(path).get(index).and_then(|frame| views.get(frame.view?));
                match reached {
                    Some(view) if room.palette.is_some() => maze.stand(&room, maze.place, &view.name),
                    Some(view) => maze.view = Some(view.name.clone()),
                    None => maze.motion = Some(Motion::Turn { path, next: index + 1 }),
                }
                reached.map(|_| "openscene")
            }
            // 0x439620
            Motion::Road { mut path, mut next, mut lead, mut queued } => {
                if let Some(road) = queued.take_if(|road| next >= road.at_frame.min(room.frames(path).len()))
                {
                    (path, next, lead) = (road.path, 0, road.lead);
                }
                let length = room.frames(path).len();
                if next + 1 >= length && queued.is_none() {
                    maze.stand(&room, maze.place, &maze.view.clone().unwrap_or_default());
                    return Ok(());
                }
                maze.show(&room, path, next);
                maze.motion = Some(Motion::Road { path, next: next + 1, lead, queued });
                (next + 1 + lead == length).then_some("endroad")
            }
        };
        events.extend(event.map(|event| Job::send(Receiver::Place(maze.place_name.clone()), event)));
        Ok(())
    }
}
