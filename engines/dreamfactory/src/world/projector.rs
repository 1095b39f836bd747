//! Plays a film: a state machine of frames that holds the script until it ends.

use greenroom_audio::Gain;
use greenroom_core::{Result, limits};
use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use super::Play;
use super::input::Event;
use super::jobs::{Job, Progress};
use super::sound::Channel;
use crate::assets::FileId;
use crate::format::{Action, Jump, Name, Segment};

const DEEPEST_CALL: usize = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Projection {
    pub file: FileId,
    pub segment: usize,
    pub frame: usize,
    pub origin: Point,
    held_until: u64,
    /// The frame to go to when a channel falls silent.
    after_sound: Option<(usize, Channel)>,
    returns: Vec<(FileId, usize, usize)>,
}

impl Play<'_> {
    pub(super) fn start_film(&mut self, file: &FileId) -> Result<()> {
        let mut film = Projection::default();
        self.world.action_frames = [false; 2];
        if self.enter_segment(&mut film, file.clone(), 0, 0)? {
            self.world.film = Some(film);
            self.world.then([Job::PlayFilm]);
            // A script that faded out before the film means the film to be seen.
            self.world.darkness = 0;
        }
        Ok(())
    }

    pub(super) fn play_film(&mut self) -> Progress {
        if let Some(mut film) = self.world.film.take() {
            let goes_on = self.project(&mut film);
            if self.reported(goes_on) == Some(true) {
                self.world.film = Some(film);
                self.present();
                return Progress::Waiting;
            }
        }
        [Channel::FilmEffect, Channel::FilmOverlap, Channel::FilmTheme]
            .into_iter()
            .for_each(|channel| self.world.sound.halt(channel));
        Progress::Done
    }

    /// This and the functions below say whether the film goes on.
    fn project(&mut self, film: &mut Projection) -> Result<bool> {
        let stored = self.assets.film(&film.file)?;
        let Some((segment, frame)) =
            stored.0.get(film.segment).and_then(|segment| Some((segment, segment.frames.get(film.frame)?)))
        else {
            return Ok(false);
        };
        while let Some(event) = self.world.input.queue.pop_front() {
            if event.is_escape() && segment.escape_skips {
                return Ok(false);
            }
            if let Event::Click { at, .. } = event
                && let Some((_, jump)) =
                    frame.regions.iter().find(|(area, _)| area.offset(segment.origin).contains(at))
            {
                self.film_sound(film, segment, &jump.sound);
                return self.follow(film, segment, jump);
            }
        }
        let silent = |channel| self.world.sound.is_silent(channel);
        if let Some((next, _)) = film.after_sound.take_if(|(_, channel)| silent(*channel)) {
            return Ok(self.enter_frame(film, segment, next));
        }
        let waits = (!frame.regions.is_empty() && !frame.plays_through)
            || (frame.waits_for_sound && !silent(Channel::FilmEffect))
            || (frame.waits_for_overlaps && !silent(Channel::FilmOverlap));
        if waits || self.world.tick < film.held_until {
            Ok(true)
        } else {
            self.follow(film, segment, &frame.jump)
        }
    }

    fn follow(&mut self, film: &mut Projection, segment: &Segment, jump: &Jump) -> Result<bool> {
        let target = segment.frame_named(&jump.frame);
        let next = match jump.action {
            Action::Exit => usize::MAX,
            Action::GoTo => target.unwrap_or(film.frame + 1),
            Action::Next => film.frame + 1,
            Action::Back => film.frame.saturating_sub(1),
            Action::Chain | Action::Call => {
                if jump.action == Action::Call {
                    limits::count("films within films", film.returns.len() + 1, DEEPEST_CALL)?;
                    film.returns.push((film.file.clone(), film.segment, target.unwrap_or(film.frame + 1)));
                }
                return self.enter_segment(film, self.find_file(&jump.film)?, 0, 0);
            }
            Action::Return => {
                let Some((file, segment, frame)) = film.returns.pop() else { return Ok(false) };
                return self.enter_segment(film, file, segment, frame);
            }
        };
        Ok(self.enter_frame(film, segment, next)
            || self.enter_segment(film, film.file.clone(), film.segment + 1, 0)?)
    }

    /// A segment with no music of its own keeps what is playing.
    fn enter_segment(
        &mut self,
        film: &mut Projection,
        file: FileId,
        index: usize,
        frame: usize,
    ) -> Result<bool> {
        let stored = self.assets.film(&file)?;
        let Some(segment) = stored.0.get(index) else { return Ok(false) };
        self.world.sound.halt(Channel::FilmEffect);
        self.world.sound.halt(Channel::FilmOverlap);
        film.held_until = self.world.tick;
        let pieces = segment.theme.playlist(&segment.theme.order);
        if !pieces.is_empty() {
            self.world.sound.start(Channel::FilmTheme, file.name.clone(), file.clone(), pieces, Gain::FULL);
        }
        (film.file, film.segment, film.origin, film.after_sound) = (file, index, segment.origin, None);
        Ok(self.enter_frame(film, segment, frame))
    }

    fn enter_frame(&mut self, film: &mut Projection, segment: &Segment, index: usize) -> bool {
        let Some(frame) = segment.frames.get(index) else { return false };
        let from = if frame.keeps_deadline { film.held_until.min(self.world.tick) } else { self.world.tick };
        (film.frame, film.held_until) = (index, from + frame.hold.max(segment.least_hold).max(1) as u64);
        for (passed, name) in self.world.action_frames.iter_mut().zip(&segment.action_frames) {
            *passed |= !name.is_empty() && *name == frame.name;
        }
        self.film_sound(film, segment, &frame.jump.sound);
        true
    }

    /// The film's own sounds come before those of the open banks.
    fn film_sound(&mut self, film: &mut Projection, segment: &Segment, name: &Name) {
        match segment.sounds.iter().enumerate().find(|(_, sound)| sound.name == *name) {
            _ if name.is_empty() => {}
            Some((rank, sound)) => {
                let channel = self.world.sound.start_in_film(&film.file, sound, rank);
                let then = segment.frame_named(&sound.then_frame).zip(channel);
                film.after_sound = then.or(film.after_sound.filter(|_| sound.overlaps));
            }
            None => {
                let started = self.start_sound(name, Channel::FilmEffect, Gain::FULL);
                self.reported(started);
            }
        }
    }
}
