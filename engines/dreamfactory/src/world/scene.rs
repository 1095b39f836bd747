//! What is on the screen, as a list that names assets and holds no pixels.

use std::sync::Arc;

use greenroom_core::Result;
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

use super::Play;
use super::figures::Figure;
use crate::assets::{Assets, FileId};
use crate::format::{Angle, Breed, Camera, Name, Outlook, PathId, Position, Slot, Step};
use crate::script::Word;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub size: Point,
    /// From the back.
    pub backdrops: Vec<(Backdrop, Shade)>,
    pub camera: Camera,
    /// From the back.
    pub sprites: Vec<Placed>,
    /// Darkened, behind text.
    pub panels: Vec<Rect>,
    /// Round the answer that the pointer is on, with its colour.
    pub outline: Option<(Rect, u32)>,
    pub letterings: Vec<Lettering>,
    pub shade: Shade,
    pub darkness: i32,
    pub transition: Option<Box<Transition>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Backdrop {
    Sphere(FileId, Slot),
    Picture(FileId, Reel, Point),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reel {
    Flat(Slot),
    Path { path: PathId, frame: usize },
    Film { segment: usize, frame: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    pub file: FileId,
    pub sprite: Slot,
    pub stand: Stand,
    pub flip: i32,
    pub alpha: u8,
    pub shade: Shade,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stand {
    OnScreen(Point),
    Sprite { position: Position, scale: i32, zclip: i32, depth_ref: i32 },
    Card { position: Position, scale: i32, zclip: i32, heading: Angle, pitch: Angle, roll: Angle },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lettering {
    pub text: Name,
    /// The left end of the baseline.
    pub pen: Point,
    pub colour: u32,
    pub size: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transition {
    pub from: Scene,
    pub effect: Word,
    pub step: i32,
    pub steps: i32,
}

/// For red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shade {
    pub brightness: [i32; 3],
    pub contrast: [i32; 3],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shades {
    pub screen: Shade,
    pub room: Shade,
    pub stage: Shade,
    pub film: Shade,
    pub puppet: Shade,
}

impl Reel {
    /// `None`: the frame has no picture, and is black.
    pub fn picture(self, file: &FileId, assets: &mut Assets) -> Result<Option<Arc<Step>>> {
        match self {
            Self::Flat(slot) => {
                let stage = assets.stage(file)?;
                assets.frame(file, 0, &[slot], stage.palette.as_ref()).map(Some)
            }
            Self::Path { path, frame } => {
                let room = assets.room(file)?;
                let frames = room.frames(path).get(..=frame).filter(|frames| frames[frame].picture.is_some());
                let pictures =
                    frames.map(|frames| frames.iter().filter_map(|frame| frame.picture).collect::<Vec<_>>());
                pictures
                    .map(|pictures| assets.frame(file, path.0, &pictures, room.palette.as_ref()))
                    .transpose()
            }
            Self::Film { segment, frame } => {
                let film = assets.film(file)?;
                let frames = film.0.get(segment).and_then(|segment| segment.frames.get(..=frame));
                let pictures =
                    frames.map(|frames| frames.iter().map(|frame| frame.picture).collect::<Vec<_>>());
                pictures.map(|pictures| assets.frame(file, segment, &pictures, None)).transpose()
            }
        }
    }
}

impl Play<'_> {
    pub(super) fn present(&mut self) {
        let world = &*self.world;
        let mut scene = Scene {
            size: world.shown.size,
            letterings: world.letterings.clone(),
            shade: world.shades.screen,
            darkness: world.darkness,
            ..Scene::default()
        };
        if let Some(film) = &world.film {
            let picture = Backdrop::Picture(
                film.file.clone(),
                Reel::Film { segment: film.segment, frame: film.frame },
                film.origin,
            );
            (scene.backdrops, scene.letterings) = (vec![(picture, world.shades.film)], Vec::new());
        } else {
            scene.backdrops.extend(self.stage_backdrop().map(|flat| (flat, self.world.shades.stage)));
            scene.backdrops.extend(self.room_backdrop().map(|view| (view, self.world.shades.room)));
            scene.camera = self.world.room.as_ref().map(|maze| maze.camera).unwrap_or_default();
            scene.sprites = self.placed_figures().into_iter().map(|(_, _, placed)| placed).collect();
            self.show_talk(&mut scene);
        }
        self.world.shown = scene;
    }

    fn stage_backdrop(&mut self) -> Option<Backdrop> {
        let open = self.world.stage.as_ref().filter(|stage| stage.visible)?;
        let picture = self.assets.stage(&open.file).ok()?.flat(&open.flat)?.picture?;
        Some(Backdrop::Picture(open.file.clone(), Reel::Flat(picture), open.origin))
    }

    pub(super) fn room_backdrop(&mut self) -> Option<Backdrop> {
        let maze = self.world.room.as_ref().filter(|maze| maze.visible)?;
        match (maze.shot, &self.assets.room(&maze.file).ok()?.places.get(maze.place.0)?.outlook) {
            (Some((path, frame)), _) => {
                Some(Backdrop::Picture(maze.file.clone(), Reel::Path { path, frame }, Point::ZERO))
            }
            (None, Outlook::Node { sphere, .. }) => Some(Backdrop::Sphere(maze.file.clone(), *sphere)),
            (None, Outlook::Scene { .. }) => None,
        }
    }

    /// Those in the room by their distance, far first, and then those on the screen.
    pub(super) fn placed_figures(&mut self) -> Vec<(Breed, Name, Placed)> {
        let visible: Vec<_> =
            self.world.figures.iter().filter(|figure| figure.is_visible()).cloned().collect();
        let eye = self.world.room.as_ref().map(|maze| maze.camera.position).unwrap_or_default();
        let mut placed: Vec<_> =
            visible.iter().filter_map(|figure| Some((figure, self.place(figure)?))).collect();
        placed.sort_by_key(|(figure, _)| {
            let distance =
                if figure.in_room { eye.distance(figure.position) as i64 } else { figure.layer.into() };
            (!figure.in_room, -distance)
        });
        placed.into_iter().map(|(figure, placed)| (figure.breed, figure.name.clone(), placed)).collect()
    }

    pub(super) fn place(&mut self, figure: &Figure) -> Option<Placed> {
        let troupe = self.assets.troupe(&figure.file, figure.breed).ok()?;
        let member = troupe.members.get(figure.member)?;
        let &Figure { position, scale, zclip, roll, .. } = figure;
        let (stand, facing) = if figure.in_room {
            let here = |set: &Name, file: &FileId| {
                figure.set.is_empty() || figure.set == *set || file.answers_to(&figure.set)
            };
            let maze =
                self.world.room.as_ref().filter(|maze| maze.visible && here(&maze.name, &maze.file))?;
            let eye = maze.camera.position;
            // 0x42cb7e
            if eye.distance(position).trunc() - f64::from(zclip)
                >= self.assets.room(&maze.file).ok()?.far_limit.into()
            {
                return None;
            }
            let stand = if figure.is_card {
                let half = |bit: i32| if figure.flip & bit == 0 { Angle::default() } else { Angle::HALF };
                let heading = if figure.is_facer { eye.bearing(position) } else { figure.heading };
                Stand::Card {
                    position,
                    scale,
                    zclip,
                    heading: heading + half(1),
                    pitch: figure.pitch + half(2),
                    roll,
                }
            } else {
                Stand::Sprite { position, scale, zclip, depth_ref: member.depth_ref }
            };
            // Frames are told apart in 256ths of a turn (0x41df00).
            (stand, Angle::new((figure.heading - position.bearing(eye)).parts() & 0xff_0000))
        } else {
            // 0x416420
            let origin =
                self.world.stage.as_ref().filter(|_| figure.snaps).map_or(Point::ZERO, |stage| stage.origin);
            (
                Stand::OnScreen(Point::new(figure.screen.x + origin.x, figure.screen.y + origin.y)),
                figure.heading,
            )
        };
        let sprite = member.poses.get(figure.pose)?.frame(figure.step, facing)?.sprite;
        let alpha = (figure.ink.clamp(0, 8) * 32 - 1).max(0) as u8;
        Some(Placed {
            file: figure.file.clone(),
            sprite,
            stand,
            flip: figure.flip,
            alpha,
            shade: figure.shade,
        })
    }
}
