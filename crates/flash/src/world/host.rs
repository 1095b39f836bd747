//! What a host can ask of a player. A script that it starts runs to its end.

use greenroom_core::{Pointer, Random};

use super::node::NodeId;
use super::{Calendar, Pace, Player};
use crate::classes::display::DisplayProperty;
use crate::format::{Text, inward, outward};
use crate::library::Source;
use crate::limits;
use crate::script::builtins::Core;
use crate::script::{Done, Kind, Machine, ObjectId, Value};

/// Of a player that has no movie.
const LATEST_VERSION: u8 = 7;

impl Player {
    /// It has no movie until [`Machine::open`]. The addresses of the game's files begin with `address`.
    pub fn new(seed: u64, calendar: Calendar, address: &str) -> Self {
        let mut player = Self {
            random: Random::new(seed),
            identity: seed,
            first_version: LATEST_VERSION,
            most_calls: limits::CALLS,
            ..Self::default()
        };
        (player.clock.calendar, player.loads.address) = (calendar, address.into());
        player
    }

    /// For [`crate::Scene::owner`].
    pub fn identity(&self) -> u64 {
        self.identity
    }

    pub fn root(&self) -> ObjectId {
        self.first_level().0
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.clock.pace = pace;
    }

    /// For [`Pace::Stepped`].
    pub fn want_frame(&mut self) {
        self.clock.is_frame_wanted = true;
    }

    pub fn end_after(&mut self, frames: u64) {
        self.clock.last_frame = Some(frames);
    }

    pub fn pointer(&self) -> Pointer {
        match self.devices.hovered {
            _ if self.devices.is_pointer_hidden => Pointer::Hidden,
            Some(node) if self[node].field().is_some() => Pointer::Text,
            Some(_) if self.devices.shows_hand => Pointer::Hand,
            _ => Pointer::Arrow,
        }
    }

    pub fn is_over_button(&self) -> bool {
        self.devices.hovered.is_some_and(|node| self[node].field().is_none())
    }
}

impl Machine<'_> {
    /// Puts a movie in the first level, with variables of the host's. An empty source is no movie.
    pub fn open(&mut self, source: &Source, variables: &[(String, String)]) {
        self.movie_id(source);
        let Some(level) = self.level_or_new(0) else { return };
        if !source.is_empty() {
            self.put_movie(level, source, None);
        }
        self[level.0].properties.define("$version", crate::classes::PLAYER_VERSION, 0);
        variables
            .iter()
            .for_each(|(name, value)| self[level.0].properties.define(&inward(name), inward(value), 0));
    }

    /// For a player that only holds objects. It loads files from beside `base`.
    pub fn open_empty(&mut self, base: &Source) {
        self.movie_id(base);
        self.movies.iter_mut().for_each(|loaded| loaded.is_absent = true);
        self.level_or_new(0);
    }

    /// Runs the first frame now, and not in the first tick.
    pub fn begin_now(&mut self, plays: bool) {
        self.clock.note_frame();
        self.set_playing(self.first_level(), plays);
        self.run_frame();
        self.drain(0, self.spent + u64::from(limits::INSTRUCTIONS_PER_TICK));
    }

    /// Acts as a script of the first level, and then runs whatever that has queued.
    fn hosted<T>(&mut self, act: impl FnOnce(&mut Self) -> Done<T>) -> Option<T> {
        let floor = self.thread.frames.len();
        if floor == 0 {
            self.thread.spent = 0;
        }
        let result = self.within(self.first_level(), |m| {
            // A host's paths have dots, whatever the movie's version.
            m.thread
                .frames
                .last_mut()
                .into_iter()
                .for_each(|frame| frame.place.version = frame.place.version.max(5));
            act(m)
        });
        let result = self.settle(result);
        if floor == 0 {
            self.drain(0, u64::MAX);
        }
        self.library.report(self.output);
        result
    }

    /// Acts on the clip at a path, if there is one.
    fn with_clip<T>(&mut self, path: &str, act: impl FnOnce(&mut Self, NodeId) -> Done<T>) -> Option<T> {
        self.hosted(|m| {
            m.find_node(m.base(), &inward(path).into(), true)?.map(|clip| act(m, clip)).transpose()
        })
        .flatten()
    }

    pub fn frame_of(&mut self, path: &str) -> Option<u16> {
        self.with_clip(path, |m, clip| Ok(m[clip].frame()))
    }

    pub fn is_playing(&mut self, path: &str) -> bool {
        self.with_clip(path, |m, clip| Ok(m[clip].clip().is_some_and(|clip| !clip.is_stopped))) == Some(true)
    }

    pub fn play(&mut self, path: &str, plays: bool) {
        self.with_clip(path, |m, clip| Ok(m.set_playing(clip, plays)));
    }

    /// Stops a clip, and lets its stream go on.
    pub fn pause(&mut self, path: &str) {
        self.with_clip(path, |m, clip| Ok(m[clip].clip_mut().map(|clip| clip.is_stopped = true)));
    }

    /// To a frame's number or label.
    pub fn seek(&mut self, path: &str, frame: &Value, plays: bool) {
        self.with_clip(path, |m, clip| m.go_to(clip, frame, 0, plays));
    }

    pub fn run_frame_scripts(&mut self, path: &str, frame: &Value) {
        if self.switches.actions {
            self.with_clip(path, |m, clip| m.call_frame(clip, frame));
        }
    }

    pub fn labels(&mut self, path: &str) -> Vec<(Text, u16)> {
        self.with_clip(path, |m, clip| Ok(m.timeline(clip).labels.clone())).unwrap_or_default()
    }

    pub fn read_variable(&mut self, path: &str) -> Value {
        self.hosted(|m| Ok(m.variable(&inward(path))?.0)).unwrap_or_default()
    }

    pub fn write_variable(&mut self, path: &str, value: Value) {
        self.hosted(|m| m.set_variable(&inward(path), value));
    }

    /// One such as `_x`.
    pub fn read_property(&mut self, path: &str, name: &str) -> Value {
        self.with_clip(
            path,
            |m, clip| Ok(DisplayProperty::named(name).map(|it| m.display_property(clip, it))),
        )
        .into()
    }

    pub fn write_property(&mut self, path: &str, name: &str, value: &Value) {
        self.with_clip(path, |m, clip| {
            DisplayProperty::named(name).map(|it| m.set_display_property(clip, it, value)).transpose()
        });
    }

    /// `new`, for a class by its path. `None` if there is no such class.
    pub fn instantiate(&mut self, class: &str, args: &[Value]) -> Option<Value> {
        self.hosted(|m| {
            let class = match m.variable(class)?.0 {
                Value::Undefined => m.member_of_any_case(m.core(Core::Global), class)?,
                class => class,
            };
            match class.id() {
                Some(class) if m[class].is_function() => m.construct(class, args).map(Some),
                // `Math` and its like are there once only.
                other => Ok(other.map(Value::from)),
            }
        })?
    }

    /// A host's names may have lost their case.
    fn name_in(&self, id: ObjectId, name: &str) -> Text {
        let exact = || self.ancestors_of(id).any(|it| self.own(it, name).is_some()).then(|| name.into());
        let similar = |it: ObjectId| {
            self[it]
                .properties
                .iter()
                .map(|(name, _)| name)
                .find(|known| known.eq_ignore_ascii_case(name))
                .cloned()
        };
        exact().or_else(|| self.ancestors_of(id).find_map(similar)).unwrap_or_else(|| name.into())
    }

    fn member_of_any_case(&mut self, id: ObjectId, name: &str) -> Done {
        self.get(id, &self.name_in(id, name))
    }

    pub fn read_member(&mut self, id: ObjectId, name: &str) -> Value {
        self.hosted(|m| m.object(&id.into()).map(|id| m.member_of_any_case(id, name)).transpose()).into()
    }

    pub fn write_member(&mut self, id: ObjectId, name: &str, value: Value) {
        self.hosted(|m| m.object(&id.into()).map(|id| m.set(id, &m.name_in(id, name), value)).transpose());
    }

    /// `None` if the object has no such method.
    pub fn call_member(&mut self, id: ObjectId, name: &str, args: &[Value]) -> Option<Value> {
        self.hosted(|m| {
            let Some(id) = m.object(&id.into()) else { return Ok(None) };
            let function = m.member_of_any_case(id, name)?.id().filter(|&function| m[function].is_function());
            function.map(|function| m.call(function, id, args)).transpose()
        })?
    }

    pub fn make_list(&mut self, elements: Vec<Value>) -> Value {
        self.new_array(elements).into()
    }

    pub fn make_record(&mut self, fields: Vec<(String, Value)>) -> Value {
        self.new_record(fields.iter().map(|(name, value)| (name.as_str(), value.clone()))).into()
    }

    /// A function whose calls come to the host as messages with this number.
    pub fn make_callback(&mut self, number: u32) -> Value {
        self.new_function(Kind::Callback(number)).into()
    }

    pub fn describe(&mut self, value: &Value) -> String {
        self.hosted(|m| m.text(value)).map(|text| outward(&text).into_owned()).unwrap_or_default()
    }
}
