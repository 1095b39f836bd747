//! The playback head: frames, tempo, `go`, `play` and changes of movie.

use std::sync::Arc;

use greenroom_core::{Error, Problem, limits};
use serde::{Deserialize, Serialize};

use super::Playback;
use super::cast::Cast;
use super::channels::SpriteId;
use super::clock::Instant;
use super::events::EventKind;
use super::sound::SoundChannel;
use super::tasks::{Control, Task, Wait};
use crate::format::{Frame, MemberKind, MemberRef, Tempo, Transition, Version};
use crate::script::machine::Machine;
use crate::script::values::{Text, Value};

/// `stepMovie` and `enterFrame` are not sent while this many of them are already running.
const FRAME_EVENT_DEPTH: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Destination {
    Number(i32),
    Label(Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrival {
    FirstOfMovie,
    Later,
}

/// Where `play done` leads.
#[derive(Debug, Serialize, Deserialize)]
struct Bookmark {
    path: String,
    frame: u32,
    tasks: Vec<Task>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Head {
    pub frame: u32,
    /// Counts every jump, so that a step which one has overtaken can tell.
    pub jumps: u64,
    pub script: Option<MemberRef>,
    /// Frames a second.
    pub tempo: u16,
    /// Holds until the score next sets a tempo.
    pub puppet_tempo: Option<u16>,
    pub puppet_transition: Option<Transition>,
    pub paused: bool,
    pub has_started: bool,
    pub is_recording: bool,
    /// From version 6, `startMovie` waits for the first frame to be drawn.
    owes_start: bool,
    /// What `gotoNetMovie` has asked for, which waits for the running handlers.
    pub next_movie: Option<(String, Destination)>,
    /// From version 6, `go to the frame` only keeps the head from moving on.
    stays: bool,
    /// `the actorList`; void until it is asked for.
    pub actors: Value,
    /// The sprite that has had `mouseEnter` and no `mouseLeave`.
    pub hovered: Option<SpriteId>,
    pub has_idled: bool,
    pub idled_at: Instant,
    /// `exitFrame` has been sent, and a pause has held the head since.
    has_exited: bool,
    due: Instant,
    /// What the tempo channel or `delay` waits for.
    pub waits: Vec<Wait>,
    /// The frame whose transition and palette effect have been played.
    drawn: u32,
    bookmarks: Vec<Bookmark>,
    playlist: Vec<String>,
}

impl Head {
    pub fn new(playlist: Vec<String>) -> Self {
        Self { frame: 1, playlist, ..Self::default() }
    }

    pub fn tasks_set_aside(&self) -> impl Iterator<Item = &Task> {
        self.bookmarks.iter().flat_map(|bookmark| &bookmark.tasks)
    }
}

impl Playback<'_> {
    pub(super) fn scored_frame(&mut self) -> Arc<Frame> {
        self.world.cast.frame(self.world.head.frame)
    }

    pub(super) fn last_frame(&self) -> u32 {
        self.world.cast.frame_count().max(1)
    }

    pub(super) fn label_frame(&self, name: &[u8]) -> Option<u32> {
        let labels = &self.world.cast.movie().labels;
        labels.iter().find(|label| label.name.eq_ignore_ascii_case(name)).map(|label| label.frame)
    }

    /// `marker(step)`: 0 is the marker at or before the head. Past either end it stays at the last one there.
    pub(super) fn marker(&self, step: i32) -> u32 {
        let labels = &self.world.cast.movie().labels;
        let passed = labels.iter().filter(|label| label.frame <= self.world.head.frame).count() as i64;
        let index = (passed - 1 + i64::from(step)).clamp(0, labels.len().max(1) as i64 - 1);
        labels.get(index as usize).filter(|_| passed > 0 || step != 0).map_or(0, |label| label.frame)
    }

    fn resolve(&mut self, destination: &Destination) -> Option<u32> {
        match destination {
            Destination::Number(number) => {
                Some((*number).max(1) as u32).map(|number| number.min(self.last_frame()))
            }
            Destination::Label(name) => {
                let frame = self.label_frame(name).map(|frame| frame.clamp(1, self.last_frame()));
                if frame.is_none() {
                    let message = format!("there is no marker {:?}", self.world.platform().decode(name));
                    self.output.report(Problem::Asset(format!("{}: {message}", self.world.cast.path())));
                }
                frame
            }
        }
    }

    /// From version 6, the handlers that set a frame up can neither leave it nor draw it.
    pub(super) fn is_preparing(&self) -> bool {
        let prepares =
            |task: &Task| matches!(task, Task::TakeCells { .. } | Task::DrawFrame { .. } | Task::UpdateStage);
        self.world.channels.has_spans && self.world.tasks.iter().any(prepares)
    }

    pub(super) fn go(&mut self, destination: Destination, movie: Option<&str>) {
        if self.world.head.is_recording && movie.is_none() {
            let frame = match destination {
                Destination::Number(number) => Some(number.max(1) as u32),
                Destination::Label(_) => self.resolve(&destination),
            };
            return self.record_at(frame.unwrap_or(self.world.head.frame));
        }
        if self.is_preparing() {
            return;
        }
        if self.world.channels.has_spans
            && movie.is_none()
            && self.resolve(&destination) == Some(self.world.head.frame)
        {
            (self.world.head.stays, self.world.head.paused) = (true, false);
            return;
        }
        let path = movie.map(|name| self.paths().movie(name).ok_or(name));
        match path.transpose() {
            Ok(path) => self.go_to_path(destination, path),
            Err(name) => {
                let missing = Error::missing(format!("the linked movie {name:?} is missing"));
                self.output.report(missing.in_file(&**self.world.cast.path()));
            }
        }
    }

    pub(super) fn go_to_path(&mut self, frame: Destination, path: Option<String>) {
        if let Some(path) = path {
            match self.assets.movie(&path) {
                Ok(_) => {
                    self.world.head.jumps += 1;
                    // A `go` in `stopMovie` must not stop the movie again.
                    if !self.world.tasks.iter().any(|task| matches!(task, Task::LoadMovie { .. })) {
                        self.requests.push(Task::EndSprites);
                        self.send(EventKind::StopMovie);
                    }
                    self.requests.push(Task::LoadMovie { path, frame });
                }
                Err(error) => self.output.report(error),
            }
        } else if let Some(frame) = self.resolve(&frame) {
            let head = &mut self.world.head;
            (head.frame, head.jumps, head.paused) = (frame, head.jumps + 1, false);
            self.requests.push(Task::EnterFrame { arrival: Arrival::Later, jumps: head.jumps });
        }
    }

    pub(super) fn play(&mut self, destination: Destination, movie: Option<&str>) {
        // From a frame script `play done` comes back to the next frame, or the `play` would run again.
        let from_input = matches!(self.world.tasks.iter().rfind(|task| matches!(task, Task::Send(_))), Some(Task::Send(message)) if message.kind.is_input());
        let frame = self.world.head.frame + u32::from(!from_input);
        let bookmark = Bookmark { path: self.world.cast.path().to_string(), frame, tasks: Vec::new() };
        self.go(destination, movie);
        if !self.requests.is_empty() {
            let bookmarks = &mut self.world.head.bookmarks;
            // Some movies use `play` for `go`, and never come back.
            bookmarks.drain(..bookmarks.len().saturating_sub(limits::NESTING));
            bookmarks.push(bookmark);
            self.control = Some(Control::Play);
            if self.world.settings.is_on("timeoutplay") {
                self.world.settings.timeout_start = self.world.now;
            }
        }
    }

    pub(super) fn play_done(&mut self) {
        if !self.world.head.bookmarks.is_empty() {
            self.control = Some(Control::PlayDone);
        }
    }

    pub(super) fn set_tasks_aside(&mut self) {
        if let Some(bookmark) = self.world.head.bookmarks.last_mut() {
            bookmark.tasks = std::mem::take(&mut self.world.tasks);
        }
    }

    /// The handler that called `play` finishes first, and only then does the head go back.
    pub(super) fn resume_tasks(&mut self) {
        let Some(Bookmark { path, frame, tasks }) = self.world.head.bookmarks.pop() else { return };
        self.world.head.jumps += 1;
        self.world.tasks = vec![Task::Return { path, frame, jumps: self.world.head.jumps }];
        self.world.tasks.extend(tasks);
    }

    pub(super) fn load_movie(&mut self, machine: &mut Machine, path: &str, frame: Destination) {
        match Cast::open(self.assets, path) {
            Ok(cast) => {
                let previous = std::mem::replace(&mut self.world.cast, cast);
                self.world.cast.inherit(previous);
                self.world.share_fonts(self.assets);
                if self.world.windows.is_on_stage() {
                    machine.forget_scripts();
                    self.forget_timeouts();
                }
                self.requests.push(Task::StartMovie(frame));
            }
            Err(error) => self.output.report(error),
        }
    }

    pub(super) fn start_movie(&mut self, destination: &Destination) {
        let frame = self.resolve(destination).unwrap_or(1);
        let world = &mut *self.world;
        let movie = world.cast.movie().clone();
        let head = &mut world.head;
        let (bookmarks, playlist) = (std::mem::take(&mut head.bookmarks), std::mem::take(&mut head.playlist));
        let (jumps, puppet_transition) = (head.jumps + 1, head.puppet_transition);
        let (has_spans, actors) = (movie.config.version >= Version::D6, std::mem::take(&mut head.actors));
        *head = Head {
            frame,
            jumps,
            puppet_transition,
            bookmarks,
            playlist,
            actors,
            has_started: true,
            owes_start: has_spans,
            ..Head::default()
        };
        world.channels.has_spans = has_spans;
        head.tempo = world.cast.tempo_at(frame);
        world.channels.start_movie(movie.score.channel_count());
        (world.press, world.editor) = Default::default();
        world.palette.is_puppet = false;
        world.settings.stage_colour = movie.config.stage_colour;
        if world.windows.is_on_stage() {
            world.sounds.start_movie();
            if !world.settings.is_on("fixstagesize") {
                self.place_stage(movie.config.stage);
            }
        }
        self.take_cells();
        self.send(if has_spans { EventKind::PrepareMovie } else { EventKind::StartMovie });
        self.requests.push(Task::EnterFrame { arrival: Arrival::FirstOfMovie, jumps });
    }

    fn take_cells(&mut self) {
        let frame = self.scored_frame();
        self.world.head.script = frame.script;
        self.world.channels.enter_frame(&frame.cells);
    }

    pub(super) fn enter_frame(&mut self, machine: &mut Machine, arrival: Arrival) {
        self.end_sprites(machine, false);
        self.requests.push(Task::TakeCells { arrival, jumps: self.world.head.jumps });
    }

    pub(super) fn begin_frame(&mut self, machine: &mut Machine, arrival: Arrival) {
        if arrival == Arrival::Later {
            self.world.channels.grow_older();
        }
        self.take_cells();
        self.world.head.stays = false;
        self.begin_sprites(machine);
        if arrival == Arrival::Later || self.world.channels.has_spans {
            self.requests.extend(self.may_step().then_some(Task::PrepareFrame));
        }
        self.requests.push(Task::DrawFrame { jumps: self.world.head.jumps });
    }

    /// Not from within the handlers that a step calls.
    pub(super) fn may_step(&self) -> bool {
        !self.world.tasks.iter().any(|task| matches!(task, Task::DrawFrame { .. } | Task::UpdateStage))
    }

    /// Tells `the perFrameHook`, `the actorList` and behaviours that the stage is about to be drawn.
    pub(super) fn prepare_frame(&mut self, machine: &Machine) {
        let settings = &self.world.settings;
        if let Some(object @ Value::Instance(_)) = settings.plain("perframehook") {
            let arguments = vec![(self.world.head.frame as i32).into(), 0.into()];
            self.requests.push(Task::Tell { object, message: "mAtFrame".into(), arguments });
        }
        if let Ok(actors) = machine.values.heap.list_of(&self.world.head.actors) {
            let step = |actor: &Value| Task::Tell {
                object: actor.clone(),
                message: "stepFrame".into(),
                arguments: Vec::new(),
            };
            self.requests.extend(actors.items.iter().map(step));
        }
        if self.world.channels.has_spans {
            self.send(EventKind::PrepareFrame);
        }
    }

    pub(super) fn draw_frame(&mut self) {
        let frame = self.scored_frame();
        let (head, now) = (&mut self.world.head, self.world.now);
        let is_new = std::mem::replace(&mut head.drawn, head.frame) != head.frame;
        if matches!(frame.tempo, Some(Tempo::FramesPerSecond(_))) && is_new {
            head.puppet_tempo = None;
        }
        head.tempo = head.puppet_tempo.unwrap_or(self.world.cast.tempo_at(head.frame));
        // A frame that begins on time starts where the last one ended, between two ticks.
        let start = if head.due <= now && now.ticks_since(head.due) == 0 { head.due } else { now };
        (head.due, head.has_idled, head.has_exited) = (start.after_frame(head.tempo), false, false);
        head.waits.clear();
        self.world.fine_time = self.world.fine_time.max(start);
        let of_member = || match self.world.cast.kind(frame.transition_member?.named_in(1))? {
            MemberKind::Transition(transition) => Some(*transition),
            _ => None,
        };
        head.puppet_transition =
            head.puppet_transition.or(frame.transition.or_else(of_member).filter(|_| is_new));
        self.play_scored_sounds(frame.sounds);
        self.play_scored_palette(frame.palette, is_new);
        self.update_stage();
        if std::mem::take(&mut self.world.head.owes_start) {
            self.send(EventKind::StartMovie);
        }
        self.requests.push(Task::FrameEvents { jumps: self.world.head.jumps });
    }

    pub(super) fn frame_events(&mut self) {
        let wait = match self.scored_frame().tempo {
            Some(Tempo::WaitSeconds(seconds)) => {
                Some(Wait::Until(self.world.now.after_ticks(i32::from(seconds) * 60)))
            }
            Some(Tempo::WaitForClick) => Some(Wait::Click),
            Some(Tempo::WaitForSound(channel)) => SoundChannel::new(channel.into()).map(Wait::Sound),
            Some(Tempo::WaitForCue(channel, cue)) => SoundChannel::new(channel.into()).map(|channel| {
                let next = self
                    .world
                    .sounds
                    .playing(channel)
                    .map_or(0, |playing| playing.cues_passed.saturating_add(1));
                Wait::Cue(channel, if cue == 0 { next } else { cue })
            }),
            Some(Tempo::WaitForVideo(channel)) => self.wait_for_video(channel),
            Some(Tempo::FramesPerSecond(_)) | None => None,
        };
        self.world.head.waits.extend(wait);
        if self.world.tasks.iter().filter(|task| matches!(task, Task::EndFrameEvents)).count()
            < FRAME_EVENT_DEPTH
        {
            self.send(EventKind::StepMovie);
            self.send(EventKind::EnterFrame);
            self.requests.push(Task::EndFrameEvents);
        }
    }

    pub(super) fn frame_is_due(&self) -> bool {
        let head = &self.world.head;
        !head.paused && head.due <= self.world.now && head.waits.iter().all(|&wait| self.is_over(wait))
    }

    pub(super) fn exit_frame(&mut self) {
        if !std::mem::replace(&mut self.world.head.has_exited, true) {
            self.send(EventKind::ExitFrame);
        }
        self.requests.push(Task::Advance { jumps: self.world.head.jumps });
    }

    /// After its last frame a played movie returns, a projector goes on or quits, and a lone movie loops.
    pub(super) fn advance(&mut self) {
        if !self.frame_is_due() {
            return;
        }
        let head = &self.world.head;
        let in_playlist = head.playlist.iter().position(|path| **path == **self.world.cast.path());
        match in_playlist.map(|index| head.playlist.get(index + 1).cloned()) {
            _ if head.stays => self.go_to_path(Destination::Number(head.frame as i32), None),
            _ if head.frame < self.last_frame() => {
                self.go_to_path(Destination::Number(head.frame as i32 + 1), None)
            }
            _ if !head.bookmarks.is_empty() => self.play_done(),
            Some(Some(next)) => self.go_to_path(Destination::Number(1), Some(next)),
            _ if !head.playlist.is_empty() => self.control = Some(Control::Quit),
            _ => self.go_to_path(Destination::Number(1), None),
        }
    }
}
