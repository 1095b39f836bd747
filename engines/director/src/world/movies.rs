//! The open movies: the stage's, those in windows, and linked ones.

use std::ops::{Deref, DerefMut};

use greenroom_core::{Error, Result};
use greenroom_gfx::Rect;
use serde::{Deserialize, Serialize};

use super::cast::Cast;
use super::channels::{Channel, Channels, SpriteId};
use super::editing::Editor;
use super::events::EventKind;
use super::mouse::Press;
use super::navigation::Playhead;
use super::palette::StagePalette;
use crate::assets::Assets;
use crate::format::{Colour, Dialect, FilmLoopInfo, MemberRef};
use crate::lingo::values::ExternalId;

#[derive(Debug, Serialize, Deserialize)]
pub struct Movie {
    /// The object that stands for the place where it plays.
    pub window: ExternalId,
    pub cast: Cast,
    pub playhead: Playhead,
    pub channels: Channels,
    pub press: Option<Press>,
    pub editor: Editor,
    pub palette: StagePalette,
    /// On the screen.
    pub rect: Rect,
    /// Where the whole of its stage is drawn within `rect`, once a script has set that.
    pub draw_rect: Option<Rect>,
    pub colour: Colour,
    /// The events of its window, which wait for it to start.
    pub notices: Vec<EventKind>,
    /// Of a linked movie.
    pub host: Option<Hosting>,
}

/// The sprite that a linked movie plays in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hosting {
    pub window: ExternalId,
    pub sprite: SpriteId,
    pub member: MemberRef,
    pub info: FilmLoopInfo,
    /// The sprite's, when the movie last drew a frame.
    pub age: u32,
}

impl Hosting {
    pub fn is_same_sprite(self, other: Self) -> bool {
        (self.window, self.sprite, self.member) == (other.window, other.sprite, other.member)
    }
}

impl Movie {
    pub fn open(window: ExternalId, assets: &mut Assets, path: &str) -> Result<Self> {
        let cast = Cast::open(assets, path)?;
        let config = cast.movie().config.clone();
        Ok(Self {
            window,
            cast,
            playhead: Playhead::new(),
            channels: Channels::default(),
            press: None,
            editor: Editor::default(),
            palette: StagePalette::new(config.palette, assets.palette(path, config.palette)),
            rect: config.stage,
            draw_rect: None,
            colour: config.stage_colour,
            notices: Vec::new(),
            host: None,
        })
    }

    /// Its stage, from the origin.
    pub fn source_bounds(&self) -> Rect {
        let stage = self.cast.movie().config.stage;
        Rect::new(0, 0, stage.width(), stage.height())
    }

    pub fn runs_scripts(&self) -> bool {
        self.host.is_none_or(|host| host.info.runs_scripts)
    }

    pub fn dialect(&self) -> &Dialect {
        self.cast.dialect()
    }
}

/// By their windows, in ascending order, so the stage's is the first. It dereferences to the active one.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<Movie>")]
pub struct Movies {
    entries: Vec<Movie>,
    /// Between ticks it is the stage's.
    active: usize,
}

impl Movies {
    pub fn new(stage: Movie) -> Self {
        Self { entries: vec![stage], active: 0 }
    }

    pub fn stage(&self) -> &Movie {
        &self.entries[0]
    }

    pub fn is_on_stage(&self) -> bool {
        self.active == 0
    }

    pub fn all(&self) -> std::slice::Iter<'_, Movie> {
        self.entries.iter()
    }

    pub fn all_mut(&mut self) -> std::slice::IterMut<'_, Movie> {
        self.entries.iter_mut()
    }

    pub fn get(&self, window: ExternalId) -> Option<&Movie> {
        self.all().find(|movie| movie.window == window)
    }

    /// `None` once that sprite has gone, or shows another member.
    pub fn channel_of(&self, host: Hosting) -> Option<&Channel> {
        self.get(host.window)?
            .channels
            .get(host.sprite)
            .filter(|channel| channel.cell.member == Some(host.member))
    }

    /// Gives the window that was active, or `None` if this one has no movie.
    pub fn activate(&mut self, window: ExternalId) -> Option<ExternalId> {
        let previous = self.window;
        self.active = self.all().position(|movie| movie.window == window)?;
        Some(previous)
    }

    pub fn insert(&mut self, movie: Movie) {
        let place = self.entries.partition_point(|other| other.window < movie.window).max(1);
        self.entries.insert(place, movie);
        self.active += usize::from(place <= self.active);
    }

    /// The stage's stays, and becomes the active one.
    pub fn remove(&mut self, window: ExternalId) {
        let stage = self.stage().window;
        self.entries.retain(|movie| movie.window != window || window == stage);
        self.active = 0;
    }
}

impl Deref for Movies {
    type Target = Movie;

    fn deref(&self) -> &Movie {
        &self.entries[self.active]
    }
}

impl DerefMut for Movies {
    fn deref_mut(&mut self) -> &mut Movie {
        &mut self.entries[self.active]
    }
}

impl Serialize for Movies {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.entries.serialize(serializer)
    }
}

impl TryFrom<Vec<Movie>> for Movies {
    type Error = Error;

    fn try_from(entries: Vec<Movie>) -> Result<Self> {
        if entries.is_empty() {
            Err(Error::damaged("the stage has no movie"))
        } else {
            Ok(Self { entries, active: 0 })
        }
    }
}
