//! Movies in windows. The world holds the parts of whichever movie is being acted on, and the others'
//! wait here, so that all that knows one movie works on any.

use std::collections::BTreeMap;
use std::mem::swap;

use greenroom_core::{Error, Output, Picture, Redraw, Result, limits};
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

use super::cast::Cast;
use super::channels::Channels;
use super::editing::Editor;
use super::mouse::Press;
use super::navigation::Head;
use super::palette::StagePalette;
use super::{Playback, World};
use crate::assets::Assets;
use crate::draw::{Scene, Screen};
use crate::format::Colour;
use crate::script::values::{ExternalId, Value};

/// What each movie has of its own.
#[derive(Debug, Serialize, Deserialize)]
struct Theatre {
    cast: Cast,
    head: Head,
    channels: Channels,
    press: Option<Press>,
    editor: Editor,
    palette: StagePalette,
    rect: Rect,
    colour: Colour,
    screen: Screen,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Windows {
    pub stage: ExternalId,
    /// Whose movie the world holds. Between ticks it is the stage.
    pub active: ExternalId,
    /// Where the tasks that are under way were left.
    resumes_in: ExternalId,
    waiting: BTreeMap<ExternalId, Theatre>,
    /// Back to front.
    pub shown: Vec<ExternalId>,
    /// Their movies go once no script is running.
    forgotten: Vec<ExternalId>,
}

impl Windows {
    pub fn new(stage: ExternalId) -> Self {
        Self {
            stage,
            active: stage,
            resumes_in: stage,
            waiting: BTreeMap::new(),
            shown: Vec::new(),
            forgotten: Vec::new(),
        }
    }

    pub fn is_on_stage(&self) -> bool {
        self.active == self.stage
    }

    pub fn has_movie(&self, window: ExternalId) -> bool {
        window == self.active || self.waiting.contains_key(&window)
    }

    /// The stage first.
    pub fn playing(&self) -> Vec<ExternalId> {
        let mut all: Vec<_> = self
            .waiting
            .keys()
            .copied()
            .chain([self.active])
            .filter(|id| !self.forgotten.contains(id))
            .collect();
        all.sort();
        all
    }

    pub fn forget(&mut self, window: ExternalId) {
        self.shown.retain(|&other| other != window);
        self.forgotten.extend(Some(window).filter(|&window| window != self.stage));
    }

    pub fn casts(&self) -> impl Iterator<Item = &Cast> {
        self.waiting.values().map(|theatre| &theatre.cast)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.waiting.values().flat_map(|theatre| theatre.channels.values().chain([&theatre.head.actors]))
    }

    pub fn relink(&mut self, assets: &mut Assets) -> Result<()> {
        self.waiting.values_mut().try_for_each(|theatre| theatre.cast.relink(assets))
    }
}

impl World {
    /// The stage's picture with the open windows over it, if there are any.
    pub fn draw_windows(
        &mut self,
        stage: &Picture,
        redraw: Redraw,
        assets: &mut Assets,
        output: &mut Output,
    ) -> Option<Picture> {
        let mut whole = (!self.windows.shown.is_empty()).then(|| stage.clone())?;
        let (width, bounds) = (whole.width(), Rect::new(0, 0, whole.width() as i32, whole.height() as i32));
        for window in &self.windows.shown {
            let Some(theatre) = self.windows.waiting.get_mut(window) else { continue };
            let (corner, picture) = (
                theatre.rect.top_left() - self.settings.stage.top_left(),
                theatre.screen.draw(redraw, assets, output),
            );
            let area =
                Rect::sized(corner, picture.width() as i32, picture.height() as i32).intersection(bounds);
            for y in area.top..area.bottom {
                let line = &picture.pixels()
                    [(y - corner.y) as usize * picture.width() + (area.left - corner.x) as usize..];
                whole.pixels_mut()[y as usize * width + area.left as usize..][..area.width() as usize]
                    .copy_from_slice(&line[..area.width() as usize]);
            }
        }
        Some(whole)
    }
}

impl Playback<'_> {
    /// Gives the window that was active, or `None` if this one has no movie.
    pub(super) fn switch_to(&mut self, window: ExternalId) -> Option<ExternalId> {
        let (previous, world) = (self.world.windows.active, &mut *self.world);
        if window != previous {
            let mut theatre = world.windows.waiting.remove(&window)?;
            world.devices.shift_origin(world.settings.stage.top_left() - theatre.rect.top_left());
            swap(&mut theatre.cast, &mut world.cast);
            swap(&mut theatre.head, &mut world.head);
            swap(&mut theatre.channels, &mut world.channels);
            swap(&mut theatre.press, &mut world.press);
            swap(&mut theatre.editor, &mut world.editor);
            swap(&mut theatre.palette, &mut world.palette);
            swap(&mut theatre.rect, &mut world.settings.stage);
            swap(&mut theatre.colour, &mut world.settings.stage_colour);
            swap(&mut theatre.screen, self.screen);
            world.windows.waiting.insert(previous, theatre);
            world.windows.active = window;
        }
        Some(previous)
    }

    pub(super) fn in_window<T>(&mut self, window: ExternalId, act: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let previous = self.switch_to(window)?;
        let result = act(self);
        self.switch_to(previous);
        Some(result)
    }

    pub(super) fn resume_window(&mut self) {
        self.switch_to(self.world.windows.resumes_in);
    }

    pub(super) fn return_to_stage(&mut self) {
        let stage = self.world.windows.stage;
        self.world.windows.resumes_in = self.switch_to(stage).unwrap_or(stage);
        if self.world.tasks.is_empty() {
            let windows = &mut self.world.windows;
            windows.forgotten.drain(..).for_each(|window| drop(windows.waiting.remove(&window)));
            windows.resumes_in = stage;
        }
    }

    /// The movie starts when the running handlers are done.
    pub(super) fn load_window(&mut self, window: ExternalId, name: &str) -> Result<()> {
        self.world.windows.forgotten.retain(|&other| other != window);
        if self.world.windows.has_movie(window) {
            return Ok(());
        }
        if self.world.windows.waiting.len() >= limits::WINDOWS {
            return Err(Error::too_large(format!("more than {} windows", limits::WINDOWS)));
        }
        let path = self
            .paths()
            .movie(name)
            .ok_or_else(|| Error::missing(format!("the linked movie {name:?} is missing")))?;
        let cast = Cast::open(self.assets, &path)?;
        let (config, mut channels) = (cast.movie().config.clone(), Channels::default());
        channels.start_movie(cast.movie().score.channel_count());
        let theatre = Theatre {
            cast,
            head: Head::new(Vec::new()),
            channels,
            press: None,
            editor: Editor::default(),
            palette: StagePalette::new(config.palette, self.assets.palette(&path, config.palette)),
            rect: config.stage,
            colour: config.stage_colour,
            screen: Screen::new(Scene::new(1, 1, self.world.settings.depth)),
        };
        self.world.windows.waiting.insert(window, theatre);
        self.world.share_fonts(self.assets);
        Ok(())
    }

    /// The frontmost at a point of the stage, or one that holds the mouse.
    pub(super) fn window_at(&self, at: Point) -> ExternalId {
        let (windows, at) = (&self.world.windows, at + self.world.settings.stage.top_left());
        let front_to_back =
            || windows.shown.iter().rev().filter_map(|id| Some((*id, windows.waiting.get(id)?)));
        let holder = front_to_back().find(|(_, theatre)| theatre.press.is_some());
        holder
            .or_else(|| front_to_back().find(|(_, theatre)| theatre.rect.contains(at)))
            .map_or(windows.stage, |(id, _)| id)
    }
}
