//! The tick. Director's player is recursive: `go` plays the new frame's events and then returns to the
//! handler that called it. A stack of tasks does the same, and can stop anywhere.

use greenroom_core::{Ending, Input, Problem, limits};
use serde::{Deserialize, Serialize};

use super::Playback;
use super::channels::SpriteId;
use super::clock::Instant;
use super::events::{EventKind, Message};
use super::navigation::{Arrival, Destination};
use super::sound::SoundChannel;
use crate::format::lingo::Name;
use crate::script::machine::{Callee, Machine, Outcome, Thread};
use crate::script::values::{ExternalId, Value};

/// What a task takes from the tick's budget, so that frames with no scripts cannot run without end.
const TASK_COST: u32 = 100;
/// A frame may call thousands of behaviours.
const CALL_COST: u32 = 5;

#[derive(Debug, Serialize, Deserialize)]
pub enum Task {
    Script(Thread),
    Send(Message),
    /// Sends a message to an object, if it has a handler for it.
    Tell {
        object: Value,
        message: Name,
        arguments: Vec<Value>,
    },
    Wait(Wait),
    LoadMovie {
        path: String,
        frame: Destination,
    },
    /// Of all sprites, as their movie stops.
    EndSprites,
    StartMovie(Destination),
    /// Takes the score's cells, unless the head has jumped since `jumps` was counted.
    EnterFrame {
        arrival: Arrival,
        jumps: u64,
    },
    /// Follows `endSprite`.
    TakeCells {
        arrival: Arrival,
        jumps: u64,
    },
    /// Follows `beginSprite`.
    PrepareFrame,
    DrawFrame {
        jumps: u64,
    },
    UpdateStage,
    FrameEvents {
        jumps: u64,
    },
    /// Lies under `stepMovie` and `enterFrame` while they run.
    EndFrameEvents,
    /// Moves on a frame, unless the head has jumped.
    Advance {
        jumps: u64,
    },
    /// The end of `play`, unless the handler that resumed has sent the head elsewhere.
    Return {
        path: String,
        frame: u32,
        jumps: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wait {
    Until(Instant),
    Click,
    Sound(SoundChannel),
    /// Until this many of the sound's cue points have passed.
    Cue(SoundChannel, u16),
    /// Until the film stops, or has reached an end more often than this.
    Video(SpriteId, u32),
    /// For a transition, a zoomBox or a palette effect.
    Effects,
}

/// What a command does to the stack of tasks, apart from adding to it.
#[derive(Debug)]
pub enum Control {
    /// Sets everything that is under way aside until `play done`.
    Play,
    PlayDone,
    Quit,
}

impl Task {
    pub fn values(&self) -> Vec<&Value> {
        match self {
            Self::Script(thread) => thread.values().collect(),
            Self::Tell { object, arguments, .. } => arguments.iter().chain([object]).collect(),
            Self::Send(message) => message.values().collect(),
            _ => Vec::new(),
        }
    }
}

impl Playback<'_> {
    pub fn tick(&mut self, machine: &mut Machine, input: &[Input]) {
        let world = &mut *self.world;
        (world.fine_time, world.now) = (world.now, world.now.after_ticks(1));
        for input in input {
            world.devices.apply(input, world.now, world.settings.platform);
        }
        for window in self.world.windows.playing() {
            self.switch_to(window);
            self.screen.advance();
            if self.world.palette.advance() {
                self.show_palette();
            }
            self.follow_mouse();
        }
        self.resume_window();
        while self.budget > 0
            && !self.world.has_quit
            && (self.run_tasks(machine, 0) && self.find_work(machine))
        {}
        self.return_to_stage();
        self.mix_sounds();
        self.flush_files();
        if machine.values.heap.wants_sweep() {
            self.sweep(machine);
        }
        if self.world.has_quit {
            self.output.ending.get_or_insert(Ending::Quit);
        }
    }

    fn sweep(&mut self, machine: &mut Machine) {
        let world = &mut *self.world;
        let tasks = world.tasks.iter().chain(world.head.tasks_set_aside()).flat_map(Task::values);
        let movies = world.channels.values().chain([&world.head.actors]).chain(world.windows.values());
        let reached =
            machine.sweep(tasks.chain(movies).chain(world.settings.values()).chain(world.externals.values()));
        world.externals.retain(&reached);
    }

    /// Runs until only `floor` tasks are left. False if the tick ended first.
    pub(super) fn run_tasks(&mut self, machine: &mut Machine, floor: usize) -> bool {
        while self.world.tasks.len() > floor {
            if self.budget == 0 || self.world.has_quit {
                return false;
            }
            let Some(task) = self.world.tasks.pop() else { break };
            let is_call = matches!(task, Task::Script(_) | Task::Send(_) | Task::Tell { .. });
            self.budget = self.budget.saturating_sub(if is_call { CALL_COST } else { TASK_COST });
            let goes_on = self.run_task(machine, task);
            self.take_requests();
            if !goes_on {
                return false;
            }
        }
        true
    }

    /// With nothing under way: input, then each movie's own work. False if it is time for none.
    fn find_work(&mut self, machine: &mut Machine) -> bool {
        self.budget = self.budget.saturating_sub(TASK_COST);
        self.switch_to(self.world.windows.stage);
        let has_started = self.world.head.has_started;
        if let Some(event) = self.world.devices.queue.pop_front_if(|_| has_started) {
            self.handle(machine, event);
        } else if self.timeout_lapsed() >= self.world.settings.number("timeoutlength").max(1) {
            self.world.settings.timeout_start = self.world.now;
            self.send(EventKind::Timeout);
        } else if !self.ring_timeout()
            && !self.world.windows.playing().into_iter().any(|window| self.find_work_in(machine, window))
        {
            return false;
        }
        self.take_requests();
        true
    }

    /// What the mouse is over, then `idle`, then the end of the frame.
    fn find_work_in(&mut self, machine: &mut Machine, window: ExternalId) -> bool {
        self.switch_to(window);
        let (is_due, now) = (self.frame_is_due(), self.world.now);
        let head = &mut self.world.head;
        if !head.has_started {
            self.requests.push(Task::StartMovie(Destination::Number(1)));
        } else if let Some((path, frame)) = head.next_movie.take() {
            self.go_to_path(frame, Some(path));
        } else if head.idled_at != now || (is_due && !head.has_idled) {
            let is_new_frame = !head.has_idled;
            (head.idled_at, head.has_idled) = (now, true);
            self.refresh_stage();
            self.follow_rollover(machine, is_new_frame);
            self.send(EventKind::Idle);
        } else if is_due {
            self.exit_frame();
        } else {
            return false;
        }
        true
    }

    pub(super) fn timeout_lapsed(&self) -> i32 {
        self.world.now.ticks_since(self.world.settings.timeout_start)
    }

    pub(super) fn take_requests(&mut self) {
        match self.control.take() {
            Some(Control::Play) => self.set_tasks_aside(),
            Some(Control::PlayDone) => self.resume_tasks(),
            Some(Control::Quit) => self.world.has_quit = true,
            None => {}
        }
        let is_nested = |task: &&Task| !matches!(task, Task::Tell { .. });
        if self.world.tasks.len() > limits::SCRIPT_DEPTH
            && self.world.tasks.iter().filter(is_nested).count() > limits::SCRIPT_DEPTH
        {
            let message = format!("events are nested more than {} deep", limits::SCRIPT_DEPTH);
            self.output.report(Problem::script(&**self.world.cast.path(), message));
            self.world.tasks.clear();
            self.requests.clear();
        }
        self.world.tasks.extend(self.requests.drain(..).rev());
    }

    fn run_task(&mut self, machine: &mut Machine, task: Task) -> bool {
        match task {
            Task::Script(thread) => return self.run_thread(machine, thread),
            Task::Wait(wait) if self.is_over(wait) => {}
            Task::Wait(_) => {
                if let Some(Task::Script(thread)) =
                    self.world.tasks.iter_mut().rfind(|task| matches!(task, Task::Script(_)))
                {
                    thread.note_wait();
                }
                self.world.tasks.push(task);
                return false;
            }
            Task::EndSprites => self.end_sprites(machine, true),
            Task::Send(message) => self.deliver(machine, message),
            Task::Tell { object, message, arguments } => {
                if let Ok(Some(callee)) = machine.method(self, &object, &message) {
                    self.start(callee, [vec![object], arguments].concat());
                }
            }
            Task::LoadMovie { path, frame } => self.load_movie(machine, &path, frame),
            Task::StartMovie(frame) => self.start_movie(&frame),
            Task::EnterFrame { arrival, jumps } if jumps == self.world.head.jumps => {
                self.enter_frame(machine, arrival)
            }
            Task::TakeCells { arrival, jumps } if jumps == self.world.head.jumps => {
                self.begin_frame(machine, arrival)
            }
            Task::PrepareFrame => self.prepare_frame(machine),
            Task::DrawFrame { jumps } if jumps == self.world.head.jumps => self.draw_frame(),
            Task::Advance { jumps } if jumps == self.world.head.jumps => self.advance(),
            Task::UpdateStage => self.update_stage(),
            Task::FrameEvents { jumps }
                if jumps == self.world.head.jumps || !self.world.channels.has_spans =>
            {
                self.frame_events()
            }
            Task::Return { path, frame, jumps } if jumps == self.world.head.jumps => {
                let other_movie = (*path != **self.world.cast.path()).then_some(path);
                self.go_to_path(Destination::Number(frame as i32), other_movie);
            }
            Task::Return { .. }
            | Task::EnterFrame { .. }
            | Task::TakeCells { .. }
            | Task::FrameEvents { .. }
            | Task::DrawFrame { .. }
            | Task::Advance { .. }
            | Task::EndFrameEvents => {}
        }
        true
    }

    fn run_thread(&mut self, machine: &mut Machine, mut thread: Thread) -> bool {
        let mut budget = self.budget;
        let outcome = thread.run(machine, self, &mut budget);
        self.budget = budget;
        match outcome {
            Outcome::Interrupted | Outcome::Paused => self.world.tasks.push(Task::Script(thread)),
            Outcome::Failed(ref problem) => self.output.report(problem.clone()),
            Outcome::Finished(_) | Outcome::Aborted => {}
        }
        if !matches!(outcome, Outcome::Interrupted)
            && !self.world.tasks.iter().any(|task| matches!(task, Task::Script(_)))
        {
            (self.stage_updates, self.polled) = (0, false);
        }
        !matches!(outcome, Outcome::Paused)
    }

    pub(super) fn start(&mut self, callee: Callee, arguments: Vec<Value>) {
        let code = callee.code.clone();
        match Thread::new(callee, arguments, self) {
            Ok(thread) => self.requests.push(Task::Script(thread)),
            Err(fault) => self.output.report(Problem::script(code.place(), fault.0)),
        }
    }

    pub(super) fn wait_ticks(&mut self, ticks: i32) {
        self.requests.push(Task::Wait(Wait::Until(self.world.now.after_ticks(ticks))));
    }

    pub(super) fn is_over(&self, wait: Wait) -> bool {
        match wait {
            Wait::Until(instant) => self.world.now >= instant,
            Wait::Click => false,
            Wait::Sound(channel) => !self.world.sounds.is_busy(channel),
            Wait::Cue(channel, count) => {
                self.world.sounds.playing(channel).is_none_or(|it| it.cues_passed >= count)
            }
            Wait::Video(sprite, turns) => self.video_has_ended(sprite, turns),
            Wait::Effects => !self.screen.busy() && !self.world.palette.holds_the_movie(),
        }
    }
}
