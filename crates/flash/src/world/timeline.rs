//! Playheads: the next frame, and jumps.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::MovieId;
use super::events::{Event, Priority, Work};
use super::node::{Content, Life, NodeId, NodeKind, SCRIPT_DEPTHS};
use crate::format::timeline::{Change, Command, Place, Timeline};
use crate::format::{Character, CharacterId};
use crate::script::{Done, Machine, Value};

/// What frames that are jumped over leave at one depth.
struct Plan {
    place: Place,
    /// Where its character came.
    frame: u16,
    order: usize,
}

impl Machine<'_> {
    pub(crate) fn timeline(&mut self, clip: NodeId) -> Arc<Timeline> {
        let movie = self.movie(self[clip].movie);
        match (
            self[clip].clip().map(|clip| &clip.content),
            self[clip].character.and_then(|id| movie.characters.get(&id)),
        ) {
            (Some(Content::Movie), _) => movie.timeline.clone(),
            (Some(Content::Sprite), Some(Character::Sprite(timeline))) => timeline.clone(),
            _ => Arc::default(),
        }
    }

    /// One frame of everything.
    pub(super) fn run_frame(&mut self) {
        for node in std::mem::take(&mut self.queues.leaving) {
            self.remove(node);
        }
        let mut running = std::mem::take(&mut self.running);
        running.retain(|&clip| self[clip].life != Life::Gone);
        self.running = running.clone();
        for clip in running.into_iter().rev() {
            if self[clip].life == Life::Here {
                self.run_frame_of(clip);
            }
        }
        self.announce_loaded_movies();
        self.thread.stack.clear();
        self.thread.registers = Default::default();
    }

    pub(super) fn run_frame_of(&mut self, node: NodeId) {
        let Some(clip) = self[node].clip() else { return };
        let (has_begun, is_stopped, frame, is_level) =
            (clip.has_begun, clip.is_stopped, clip.frame, self[node].parent.is_none());
        self.count(2);
        if has_begun {
            self.notify(node, Event::ENTER_FRAME);
        } else if !is_level {
            self.notify(node, Event::LOAD);
        }
        if !is_stopped || !has_begun {
            let timeline = self.timeline(node);
            let loops = timeline.loops && (self.switches.loops || node != self.first_level());
            if frame < timeline.length() {
                self.enter_frame(node, &timeline, frame + 1, true);
            } else if loops {
                self.jump_to(node, 1);
            } else {
                self[node].clip_mut().into_iter().for_each(|clip| clip.is_stopped = true);
            }
        }
        if !has_begun {
            self[node].clip_mut().into_iter().for_each(|clip| clip.has_begun = true);
            // A level hears of its loading after its first script, which can thus listen for it.
            if is_level {
                self.notify(node, Event::LOAD);
            }
        }
    }

    fn queue_init_actions(&mut self, clip: NodeId, movie: MovieId, commands: &[Command], may_import: bool) {
        for command in commands {
            match command {
                Command::InitActions(sprite, code)
                    if self
                        .movies
                        .get_mut(usize::from(movie.0))
                        .is_some_and(|loaded| loaded.initialised.insert(*sprite)) =>
                {
                    self.queue(Priority::Initialise, clip, Work::Code(movie, *code));
                }
                Command::Import(url) if may_import => {
                    let base = self.source(movie);
                    let Some(source) = self.library.locate(&base, url) else { continue };
                    let other = self.movie_id(&source);
                    for commands in &self.movie(other).timeline.frames {
                        self.queue_init_actions(clip, other, commands, false);
                    }
                }
                _ => {}
            }
        }
    }

    /// After a jump the frame's characters are in place already.
    fn enter_frame(&mut self, clip: NodeId, timeline: &Timeline, frame: u16, places: bool) {
        self[clip].clip_mut().into_iter().for_each(|clip| clip.frame = frame);
        let (movie, commands) = (self[clip].movie, timeline.commands(frame));
        self.count(commands.len());
        self.queue_init_actions(clip, movie, commands, true);
        for command in commands {
            match command {
                Command::Place(place) if places => self.place(clip, place),
                Command::Remove(depth) if places => self.remove_at(clip, *depth),
                Command::Actions(code) => self.queue(Priority::Ordinary, clip, Work::Code(movie, *code)),
                Command::Sound(cue) => self.play_cue(clip, cue),
                Command::Background(colour) if clip == self.first_level() => {
                    self.stage.background.get_or_insert(*colour);
                }
                _ => {}
            }
        }
        self.follow_stream(clip, timeline);
    }

    fn remove_at(&mut self, clip: NodeId, depth: u16) {
        self.child_at(clip, depth.into()).into_iter().for_each(|child| self.remove(child));
    }

    /// Only one shape can take another's place. Anything else stays what it is.
    fn replace(&mut self, parent: NodeId, node: NodeId, id: CharacterId) {
        if matches!(self[node].kind, NodeKind::Art)
            && let Some(new) =
                self.node_of(self[parent].movie, id).filter(|new| matches!(new.kind, NodeKind::Art))
        {
            (self[node].movie, self[node].character) = (new.movie, new.character);
        }
    }

    fn place(&mut self, clip: NodeId, place: &Place) {
        match (place.change, self.child_at(clip, place.depth.into())) {
            (Change::Add(id), None) => self.add_placed(clip, id, place),
            (Change::Add(_), Some(_)) => {
                self.trace(&format!("Warning: Failed to place object at depth {}.", place.depth))
            }
            (Change::Replace(id), Some(node)) => {
                self.replace(clip, node, id);
                self.apply(node, place);
            }
            (Change::Modify, Some(node)) => self.apply(node, place),
            (_, None) => {}
        }
    }

    /// Whether a node is the very one that the timeline would have placed.
    fn outlasts_rewind(&mut self, clip: NodeId, node: NodeId, plan: Option<&Plan>) -> bool {
        let Some(Place { change: Change::Add(id) | Change::Replace(id), ratio, masks_to, .. }) =
            plan.map(|plan| &plan.place)
        else {
            return self[node].depth >= SCRIPT_DEPTHS;
        };
        let (movie, old) = (self.movie(self[clip].movie), &self[node]);
        let is_same = match movie.characters.get(id) {
            Some(Character::Sprite(_)) if old.clip().is_some_and(|clip| clip.url.is_some()) => true,
            Some(Character::Import { .. }) => old.movie != self[clip].movie,
            _ => old.character == Some(*id),
        };
        let is_art = matches!(old.kind, NodeKind::Art);
        is_same
            && !old.is_made_by_script
            && (is_art || ratio.unwrap_or(0) == old.ratio)
            && old.masks_to == *masks_to
    }

    /// Works out what the frames between leave behind, so that nothing is made only to be removed.
    fn jump_to(&mut self, clip: NodeId, wanted: u16) {
        let (timeline, from, movie) = (self.timeline(clip), self[clip].frame(), self[clip].movie);
        let (to, rewinds) = (wanted.min(timeline.length()), wanted <= from);
        self.stop_stream(clip);
        let (mut plans, mut order) = (BTreeMap::<u16, Plan>::new(), 0);
        for frame in if rewinds { 1..=to } else { from.saturating_add(1)..=to } {
            self.count(1 + timeline.commands(frame).len());
            self.queue_init_actions(clip, movie, timeline.commands(frame), !rewinds);
            for command in timeline.commands(frame) {
                order += 1;
                match command {
                    Command::Place(place) => match plans.get_mut(&place.depth) {
                        Some(plan) => {
                            plan.place.merge(place);
                            plan.frame = if place.change == Change::Modify { plan.frame } else { frame };
                        }
                        None => {
                            _ = plans.insert(place.depth, Plan { place: (**place).clone(), frame, order })
                        }
                    },
                    Command::Remove(depth) => {
                        plans.remove(depth);
                        if !rewinds {
                            self.remove_at(clip, *depth);
                        }
                    }
                    _ => {}
                }
            }
        }
        for node in if rewinds { self[clip].children.clone() } else { Vec::new() } {
            let plan = u16::try_from(self[node].depth).ok().and_then(|depth| plans.get(&depth));
            if self[node].life == Life::Here && !self.outlasts_rewind(clip, node, plan) {
                self.remove(node);
            }
        }
        let mut plans: Vec<_> = plans.into_values().collect();
        plans.sort_by_key(|plan| (plan.frame >= wanted, plan.order));
        let (earlier, own) = plans.split_at(plans.partition_point(|plan| plan.frame < wanted));
        self[clip].clip_mut().into_iter().filter(|_| timeline.length() > 0).for_each(|clip| clip.frame = to);
        earlier.iter().for_each(|plan| self.carry_out(clip, &plan.place, rewinds));
        // A jump past the end shows the last frame without running it.
        if to == wanted {
            self.enter_frame(clip, &timeline, to, false);
        }
        own.iter().for_each(|plan| self.carry_out(clip, &plan.place, rewinds));
    }

    fn carry_out(&mut self, clip: NodeId, place: &Place, rewinds: bool) {
        match (place.change, self.child_at(clip, place.depth.into())) {
            (Change::Add(id) | Change::Replace(id), None) => self.add_placed(clip, id, place),
            (_, Some(node)) if rewinds => {
                let mut whole = Place {
                    matrix: Some(Default::default()),
                    tint: Some(Default::default()),
                    ratio: Some(0),
                    blend: Some(Default::default()),
                    filters: Some(Vec::new()),
                    ..Place::default()
                };
                whole.merge(place);
                self.apply(node, &whole);
            }
            _ => self.place(clip, place),
        }
    }

    pub(crate) fn set_playing(&mut self, clip: NodeId, plays: bool) {
        self[clip].clip_mut().into_iter().for_each(|clip| clip.is_stopped = !plays);
        if !plays {
            self.stop_stream(clip);
        }
    }

    pub(crate) fn go(&mut self, clip: NodeId, frame: u16, plays: bool) {
        self.set_playing(clip, plays);
        if self[clip].clip().is_some_and(|it| it.frame != frame.max(1)) && self[clip].life != Life::Gone {
            self.jump_to(clip, frame.max(1));
        }
    }

    /// `nextFrame` and `prevFrame`.
    pub(crate) fn step(&mut self, clip: NodeId, by: i16) {
        let (frame, last) = (self[clip].frame(), self.timeline(clip).length());
        self.go(clip, frame.saturating_add_signed(by).min(last), false);
    }

    /// To a frame's number, label or path.
    pub(crate) fn go_to(&mut self, start: NodeId, frame: &Value, scene: u16, plays: bool) -> Done<()> {
        if let Some((clip, frame)) = self.find_frame(start, frame)? {
            let frame = frame.wrapping_sub(1).wrapping_add(scene.into()).saturating_add(1);
            if frame > 0 {
                self.go(clip, frame as u16, plays);
            }
        }
        Ok(())
    }
}
