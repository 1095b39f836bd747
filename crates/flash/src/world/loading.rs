//! `getURL`, and loading movies, pictures, variables and sounds from the game's own files.
//! A load ends just before the next frame.

use std::collections::VecDeque;

use greenroom_core::Error;
use serde::{Deserialize, Serialize};

use super::Message;
use super::events::{Event, Priority, Work};
use super::node::{Clip, Content, Life, NodeId, NodeKind};
use crate::classes::global::decode_pairs;
use crate::format::{self, Text, outward};
use crate::library::{Library, Source};
use crate::limits;
use crate::script::builtins::built_in;
use crate::script::{Done, Machine, ObjectId, Value, flags};

/// What `getURL` is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    /// Or a movie, if its window is a level.
    Page,
    Movie,
    Variables {
        into_clip: bool,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Load {
    /// With the `MovieClipLoader` that hears of it.
    Movie(NodeId, Option<ObjectId>),
    Unload(NodeId),
    Variables(NodeId),
    /// For an object's `onData`.
    Text(ObjectId),
    Sound {
        object: ObjectId,
        plays: bool,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Loads {
    waiting: VecDeque<(Text, Load)>,
    /// Since the last frame.
    ended: usize,
    /// The loaders to tell when their movies' first frames have run.
    arrived: Vec<(NodeId, ObjectId)>,
    /// What addresses of the game's files begin with.
    pub address: Text,
}

impl Loads {
    pub fn add_references(&self, found: &mut Vec<ObjectId>) {
        found.extend(self.arrived.iter().flat_map(|(clip, loader)| [clip.0, *loader]));
        for (_, load) in &self.waiting {
            match *load {
                Load::Movie(clip, loader) => found.extend(loader.into_iter().chain([clip.0])),
                Load::Unload(NodeId(id))
                | Load::Variables(NodeId(id))
                | Load::Text(id)
                | Load::Sound { object: id, .. } => found.push(id),
            }
        }
    }
}

impl Machine<'_> {
    pub(crate) fn load(&mut self, url: Text, load: Load) {
        match load {
            Load::Movie(clip, _) if url.is_empty() => self.unload(clip),
            _ if self.loads.waiting.len() < limits::WAITING => self.loads.waiting.push_back((url, load)),
            _ => self.output.report(Error::too_large(format!(
                "a Flash movie has over {} loads under way",
                limits::WAITING
            ))),
        }
    }

    pub(crate) fn get_url(&mut self, url: &Text, window: &Value, request: Request) -> Done<()> {
        let name = self.text(window)?;
        if let Some((_, command)) =
            url.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("fscommand"))
        {
            self.send(Message::Command { name: command.into(), argument: name });
            return Ok(());
        }
        let level = name
            .strip_prefix("_level")
            .and_then(|it| if it.is_empty() { Some(0.0) } else { it.parse::<f64>().ok() });
        let clip = match (level.filter(|level| *level >= 0.0), request) {
            (Some(level), _) if url.is_empty() => self.level(level as i32),
            (Some(level), _) => self.level_or_new(level as i32),
            (None, Request::Movie | Request::Variables { into_clip: true }) => {
                self.find_node(self.target_or_root(), window, true)?
            }
            (None, _) => {
                if url.starts_with("print:") || url.starts_with("printasbitmap:") {
                    self.unimplemented("Flash feature", "printing");
                } else {
                    self.send(Message::Url { url: url.clone(), window: name });
                }
                return Ok(());
            }
        };
        if let Some(clip) = clip {
            self.load(
                url.clone(),
                if matches!(request, Request::Variables { .. }) {
                    Load::Variables(clip)
                } else {
                    Load::Movie(clip, None)
                },
            );
        }
        Ok(())
    }

    /// A movie of its own stays until the next frame.
    pub(crate) fn unload(&mut self, clip: NodeId) {
        match self[clip].clip().map(|clip| &clip.content) {
            Some(Content::Sprite | Content::Empty) => self.reset(clip, Content::Empty, None),
            Some(_) => self.load("".into(), Load::Unload(clip)),
            None => {}
        }
    }

    fn reset(&mut self, node: NodeId, content: Content, url: Option<Text>) {
        self.empty(node);
        let Some(old) = self[node].clip().cloned() else { return };
        let frame = matches!(content, Content::Picture(..)).into();
        let clip = Clip {
            content,
            frame,
            url,
            was_replaced: true,
            handlers: old.handlers,
            levels: old.levels,
            locks_root: old.locks_root,
            ..Clip::default()
        };
        (self[node].kind, self[node].character, self[node].is_hidden) = (NodeKind::Clip(clip), None, false);
    }

    fn fetch(&mut self, url: &str) -> Option<(Source, Vec<u8>)> {
        let base = self.first_source().to_owned();
        let found = self.library.locate(&base, &outward(url));
        let found = found.ok_or_else(|| {
            Error::missing(format!("a Flash movie asks for {url}, which the game lacks"))
                .for_want_of(greenroom_core::Need::Address(outward(url).to_string()))
        });
        let (source, file) = found
            .and_then(|it| Ok((it.clone(), self.library.read(&it)?)))
            .map_err(|error| self.output.report(error))
            .ok()?;
        self.count(100 + file.len() / 64);
        Some((source, file))
    }

    pub(crate) fn url_of(&self, node: NodeId) -> Text {
        let own = self.lineage(node).find_map(|node| self[node].clip()?.url.clone());
        own.unwrap_or_else(|| format!("{}{}", self.loads.address, self.first_source()).into())
    }

    /// Makes a movie a clip's content. It begins in the next frame.
    pub(super) fn put_movie(&mut self, clip: NodeId, source: &Source, url: Option<Text>) {
        self.reset(clip, Content::Movie, url);
        let id = self.movie_id(source);
        let movie = self.movie(id);
        if movie.has_action_script_3 {
            self.unimplemented("Flash feature", "ActionScript 3");
        }
        self.movies.get_mut(usize::from(id.0)).into_iter().for_each(|loaded| loaded.initialised.clear());
        (self[clip].movie, self[clip].version) = (id, movie.version);
        self[clip.0].properties.define(
            "__proto__",
            built_in("MovieClip.prototype", movie.version),
            flags::BUILT_IN,
        );
        if self.first_level() == clip {
            (self.first_version, self.clock.rate, self.stage.background) =
                (movie.version, movie.rate, movie.background);
            self.stage.bounds = movie.stage;
            self.most_calls = movie.most_calls.unwrap_or(limits::CALLS).min(limits::SCRIPT_DEPTH as u16);
        }
    }

    fn load_movie(&mut self, url: &str, clip: NodeId, loader: Option<ObjectId>) -> Done<()> {
        let tell = |m: &mut Self, message: &str, more: &[Value]| {
            let args = [&[message.into(), clip.into()], more].concat();
            loader.map_or(Ok(()), |loader| m.call_method(loader, "broadcastMessage", &args).map(drop))
        };
        let (found, query) = (self.fetch(url), url.split_once('?').map_or("", |(_, query)| query));
        let address = found.as_ref().map_or(url, |(source, _)| source);
        let address: Text =
            format!("{}{address}{}{query}", self.loads.address, if query.is_empty() { "" } else { "?" })
                .into();
        if clip == self.first_level() && found.is_some() {
            for level in self.levels.clone().into_iter().filter(|&level| level != clip) {
                self.drop_level(level);
            }
        }
        self.reset(clip, Content::Empty, Some(address.clone()));
        self[clip.0].properties.retain(|_, property| property.has(flags::PERMANENT));
        let Some((source, file)) = found else {
            self.reset(clip, Content::Failed, Some(address));
            return tell(self, "onLoadError", &["URLNotFound".into(), 0.into()]);
        };
        tell(self, "onLoadStart", &[])?;
        let mut size = file.len();
        if format::recognises(&file) {
            self.put_movie(clip, &source, Some(address));
            decode_pairs(query, self.is_unicode(self.first_version))
                .into_iter()
                .for_each(|(name, value)| self[clip.0].properties.define(&name, value, 0));
        } else if self.library.picture(&source, None).pixels().is_empty() {
            size = 0;
            self.reset(clip, Content::Failed, Some(address));
        } else {
            self.reset(clip, Content::Picture(source, size as u32), Some(address));
        }
        tell(self, "onLoadProgress", &[size.into(), size.into()])?;
        self.loads.arrived.extend(loader.map(|loader| (clip, loader)));
        tell(self, "onLoadComplete", &[0.into()])
    }

    fn drop_level(&mut self, level: NodeId) {
        self.end_life(level);
        self.levels.retain(|&other| other != level);
    }

    /// Whether a movie of this version takes loaded and escaped text as UTF-8, and not in the code page.
    pub fn is_unicode(&self, version: u8) -> bool {
        version >= 6 && !self.truth(&self.stored(self.built_in("System"), "useCodepage"))
    }

    fn end_load(&mut self, url: &str, load: Load) -> Done<()> {
        let is_unicode = self.is_unicode(self.first_version);
        match load {
            Load::Movie(clip, _) | Load::Unload(clip)
                if self[clip].life != Life::Here || self[clip].clip().is_none() => {}
            Load::Movie(clip, loader) => self.load_movie(url, clip, loader)?,
            Load::Unload(level) if self[level].parent.is_none() && level != self.first_level() => {
                self.drop_level(level)
            }
            Load::Unload(clip) => {
                self.reset(clip, Content::Empty, None);
                let home = self[clip].parent.unwrap_or(clip);
                (self[clip].movie, self[clip].version) = (self[home].movie, self[home].version);
            }
            Load::Variables(clip) => {
                if let Some((_, file)) = self.fetch(url) {
                    for (name, value) in decode_pairs(&Library::text(&file, is_unicode), is_unicode) {
                        self.set(clip.0, &name, value)?;
                    }
                    self.notify(clip, Event::DATA);
                }
            }
            Load::Text(object) => {
                let file = self.fetch(url).map(|(_, file)| file);
                if let Some(size) = file.as_ref().map(Vec::len) {
                    self.set(object, "_bytesTotal", size)?;
                    self.set(object, "_bytesLoaded", size)?;
                }
                let text = file.filter(|file| !file.is_empty()).map(|file| Library::text(&file, is_unicode));
                self.queue_method(object, "onHTTPStatus", vec![0.into()]);
                self.queue_method(object, "onData", vec![text.into()]);
            }
            Load::Sound { object, plays } => {
                let found = self.fetch(url).map(|(source, file)| (source, file.len()));
                self.take_loaded_sound(object, found, plays)?;
            }
        }
        Ok(())
    }

    /// False if none is left for this frame.
    pub(super) fn finish_a_load(&mut self) -> bool {
        if self.loads.ended >= limits::LOADS_A_FRAME {
            return false;
        }
        let Some((url, load)) = self.loads.waiting.pop_front() else { return false };
        self.loads.ended += 1;
        let result = self.within(self.first_level(), |m| m.end_load(&url, load));
        self.settle(result);
        true
    }

    pub(super) fn announce_loaded_movies(&mut self) {
        self.loads.ended = 0;
        for (clip, loader) in std::mem::take(&mut self.loads.arrived).into_iter().rev() {
            let work =
                Work::Method(loader, "broadcastMessage".into(), vec!["onLoadInit".into(), clip.into()]);
            self.queue(Priority::Ordinary, self.first_level(), work);
        }
    }
}
