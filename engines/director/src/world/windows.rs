//! Movies in windows.

use greenroom_core::{Result, limits};
use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use super::events::EventKind;
use super::externals::External;
use super::movies::Movie;
use super::{Playback, World};
use crate::lingo::library::map_point;
use crate::lingo::values::{ExternalId, Value};
use crate::world::paths::absent_module;

#[derive(Debug, Serialize, Deserialize)]
pub struct Windows {
    /// Where the tasks that are under way were left.
    resumes_in: ExternalId,
    /// Back to front.
    pub shown: Vec<ExternalId>,
    /// Their movies go once no script is running.
    forgotten: Vec<ExternalId>,
}

impl Windows {
    pub fn new(stage: ExternalId) -> Self {
        Self { resumes_in: stage, shown: Vec::new(), forgotten: Vec::new() }
    }
}

impl World {
    pub fn stage(&self) -> ExternalId {
        self.movie.stage().window
    }

    pub fn front_window(&self) -> ExternalId {
        self.windows.shown.last().copied().unwrap_or(self.stage())
    }

    /// The stage first.
    pub fn playing_windows(&self) -> Vec<ExternalId> {
        self.movie.all().filter(|movie| self.plays(movie)).map(|movie| movie.window).collect()
    }

    fn plays(&self, movie: &Movie) -> bool {
        !self.windows.forgotten.contains(&movie.window)
            && movie.host.is_none_or(|host| self.movie.channel_of(host).is_some())
    }

    /// The frontmost window that keeps the mouse and the keys from all others.
    pub fn modal_window(&self) -> Option<ExternalId> {
        let is_modal = |id: &ExternalId| match self.externals.get(*id) {
            Some(External::Window { properties, .. }) => {
                properties.get(&"modal".into()).is_some_and(Value::is_true)
            }
            _ => false,
        };
        self.windows.shown.iter().copied().rfind(is_modal)
    }

    pub fn notify(&mut self, window: ExternalId, kind: EventKind) {
        let stage = self.stage();
        if let Some(movie) = self.movie.all_mut().find(|movie| movie.window == window && window != stage)
            && movie.dialect().window_events
        {
            movie.notices.retain(|&other| other != kind);
            movie.notices.push(kind);
        }
    }

    /// Puts a window at a place among those that are shown, from the back; or nowhere.
    pub fn place_window(&mut self, window: ExternalId, place: Option<usize>) {
        let (front, shown) = (self.front_window(), &mut self.windows.shown);
        let was_shown = shown.contains(&window);
        shown.retain(|&other| other != window);
        place.inspect(|&place| shown.insert(place.min(shown.len()), window));
        if was_shown != place.is_some() {
            self.notify(window, if was_shown { EventKind::CloseWindow } else { EventKind::OpenWindow });
        }
        if front != self.front_window() {
            self.notify(front, EventKind::DeactivateWindow);
            self.notify(self.front_window(), EventKind::ActivateWindow);
        }
    }

    pub fn forget_window(&mut self, window: ExternalId) {
        if window != self.stage() {
            self.windows.shown.retain(|&other| other != window);
            self.windows.forgotten.extend(self.movie.get(window).map(|movie| movie.window));
            self.externals.remove(window);
        }
    }

    /// A point of the stage, as the active movie counts it.
    pub fn to_movie(&self, on_stage: Point) -> Point {
        let in_window = on_stage + self.movie.stage().rect.top_left() - self.movie.rect.top_left();
        self.movie
            .draw_rect
            .map_or(in_window, |drawn| map_point(in_window, drawn, self.movie.source_bounds()))
    }

    pub fn to_stage(&self, in_movie: Point) -> Point {
        let in_window = self
            .movie
            .draw_rect
            .map_or(in_movie, |drawn| map_point(in_movie, self.movie.source_bounds(), drawn));
        in_window + self.movie.rect.top_left() - self.movie.stage().rect.top_left()
    }

    pub fn mouse(&self) -> Point {
        self.to_movie(self.devices.mouse)
    }

    /// The frontmost at a point of the stage, or one that holds the mouse.
    pub fn window_at(&self, at: Point) -> ExternalId {
        let at = at + self.movie.stage().rect.top_left();
        let front_to_back = || self.windows.shown.iter().rev().filter_map(|&id| self.movie.get(id));
        let holder = front_to_back().find(|movie| movie.press.is_some());
        holder
            .or_else(|| front_to_back().find(|movie| movie.rect.contains(at)))
            .map_or(self.stage(), |it| it.window)
    }
}

impl Playback {
    /// Gives the window that was active, or `None` if this one has no movie.
    pub fn switch_to(&mut self, window: ExternalId) -> Option<ExternalId> {
        let previous = self.world.movie.activate(window)?;
        self.machine.values.dialect = *self.dialect();
        Some(previous)
    }

    pub fn in_window<T>(&mut self, window: ExternalId, act: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let previous = self.switch_to(window)?;
        let result = act(self);
        self.switch_to(previous);
        Some(result)
    }

    /// A linked movie in this window takes a click that one of its sprites has a use for.
    pub fn mouse_owner(&mut self, window: ExternalId, at: Point) -> ExternalId {
        let listens =
            |movie: &&Movie| movie.host.is_some_and(|host| host.window == window) && movie.runs_scripts();
        let linked: Vec<_> = self.world.movie.all().rev().filter(listens).map(|movie| movie.window).collect();
        let wants = |it: &mut Self| {
            it.world.movie.press.is_some() || it.active_sprite_at(it.world.to_movie(at)).is_some()
        };
        linked.into_iter().find(|&linked| self.in_window(linked, wants) == Some(true)).unwrap_or(window)
    }

    pub fn resume_window(&mut self) {
        self.switch_to(self.world.windows.resumes_in);
    }

    pub fn return_to_stage(&mut self) {
        let stage = self.world.stage();
        self.world.windows.resumes_in = self.switch_to(stage).unwrap_or(stage);
        if self.world.tasks.is_empty() {
            let ended = self.world.movie.all().filter(|movie| !self.world.plays(movie));
            for window in ended.map(|movie| movie.window).collect::<Vec<_>>() {
                self.world.movie.remove(window);
                self.world.externals.remove(window);
                self.renderer.close(window);
            }
            self.world.windows.forgotten.clear();
            self.world.windows.resumes_in = stage;
        }
    }

    /// The movie starts when the running handlers are done.
    pub fn load_window(&mut self, window: ExternalId, name: &str) -> Result<()> {
        if self.world.movie.get(window).is_some() {
            return Ok(());
        }
        limits::count("windows and linked movies", self.world.movie.all().len(), limits::WINDOWS)?;
        let path = self.paths().movie(name).ok_or_else(|| absent_module("linked movie", name))?;
        let mut movie = Movie::open(window, &mut self.assets, &path)?;
        movie.channels.start_movie(movie.cast.movie().score.channel_count());
        self.world.movie.insert(movie);
        self.note_movies();
        Ok(())
    }
}
