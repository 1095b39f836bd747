//! Time: when frames are due, `setInterval`, `getTimer` and the date.

use greenroom_core::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

use super::events::{Priority, Work};
use super::node::Life;
use crate::limits;
use crate::script::{Machine, ObjectId};

/// Times are in sixtieths of a millisecond, so that a tick is a whole number of them.
const MILLISECOND: u64 = TICKS_PER_SECOND as u64;
const TICK: u64 = 1000;
const SHORTEST_INTERVAL: u64 = 10 * MILLISECOND;
/// The frame rates that Flash keeps to, in 256ths.
const RATES: [u16; 2] = [3, 120 * 256];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pace {
    /// The first movie's.
    #[default]
    Own,
    /// Frames a second.
    Fixed(u16),
    /// A frame each time that the host asks for one.
    Stepped,
}

/// The date when a player begins.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Calendar {
    /// Since 1970, in universal time.
    pub milliseconds: i64,
    /// How far local time is ahead of that.
    pub zone_minutes: i16,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Timer {
    id: i32,
    due: u64,
    /// Without one it rings once.
    period: Option<u64>,
    work: Work,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Clock {
    /// It stands still while a script is suspended, and `stalled` runs instead.
    now: u64,
    stalled: u64,
    next_frame: u64,
    pub(super) pace: Pace,
    pub(super) is_frame_wanted: bool,
    /// The first movie's, in 256ths.
    pub(super) rate: u16,
    pub(super) frames: u64,
    /// No frame runs after this one.
    pub(super) last_frame: Option<u64>,
    pub calendar: Calendar,
    timers: Vec<Timer>,
    last_timer: i32,
}

impl Clock {
    pub fn add_references(&self, found: &mut Vec<ObjectId>) {
        self.timers.iter().for_each(|timer| timer.work.add_references(found));
    }

    pub fn milliseconds(&self) -> u64 {
        self.now.saturating_add(self.stalled) / MILLISECOND
    }

    pub fn add_timer(&mut self, work: Work, milliseconds: i32, repeats: bool) -> Option<i32> {
        let period = (milliseconds.max(0) as u64 * MILLISECOND).max(SHORTEST_INTERVAL);
        (self.timers.len() < limits::WAITING).then(|| {
            self.last_timer = self.last_timer.wrapping_add(1);
            let due = self.now.saturating_add(period);
            self.timers.push(Timer { id: self.last_timer, due, period: repeats.then_some(period), work });
            self.last_timer
        })
    }

    pub fn remove_timer(&mut self, id: i32) {
        self.timers.retain(|timer| timer.id != id);
    }

    /// When the next frame is, if that is known.
    fn frame_time(&self) -> Option<u64> {
        if self.pace == Pace::Stepped {
            self.is_frame_wanted.then_some(self.now)
        } else {
            Some(self.next_frame.max(self.now))
        }
    }

    pub(super) fn note_frame(&mut self) {
        let rate = if let Pace::Fixed(rate) = self.pace { rate.saturating_mul(256) } else { self.rate };
        let rate = if rate == 0 { 60 * 256 } else { rate.clamp(RATES[0], RATES[1]) };
        self.next_frame = self.now.saturating_add(1000 * MILLISECOND * 256 / u64::from(rate));
        (self.frames, self.is_frame_wanted) = (self.frames.saturating_add(1), false);
    }
}

impl Machine<'_> {
    /// `getTimer`. A loop that waits on it and cannot be suspended sees time pass all the same.
    pub(crate) fn read_timer(&mut self) -> f64 {
        self.thread.has_polled = true;
        if self.spent > 2 * u64::from(limits::INSTRUCTIONS_PER_TICK) {
            self.clock.stalled = self.clock.stalled.saturating_add(1);
        }
        self.clock.milliseconds() as f64
    }

    fn ring(&mut self, index: usize) {
        let timer = &mut self.clock.timers[index];
        let (work, due) = (timer.work.clone(), timer.due);
        timer.due = due.saturating_add(timer.period.unwrap_or(0).max(1));
        let is_last = timer.period.is_none();
        let is_orphan = matches!(work, Work::Method(id, ..) if self.as_node(id).is_some_and(|it| self[it].life == Life::Gone));
        if is_last || is_orphan {
            self.clock.timers.remove(index);
        }
        self.clock.now = self.clock.now.max(due);
        self.count(10 + self.clock.timers.len() / 8);
        self.queue(Priority::Farewell, self.first_level(), work);
    }

    /// Plays one tick. False once the last frame that was asked for has had its time.
    pub fn tick(&mut self) -> bool {
        let (end, budget) =
            (self.clock.now.saturating_add(TICK), self.spent + u64::from(limits::INSTRUCTIONS_PER_TICK));
        let mut goes_on = true;
        while self.drain(0, budget) && self.spent < budget {
            self.thread.spent = 0;
            let frame = self.clock.frame_time().filter(|&due| due < end);
            let timers =
                self.clock.timers.iter().enumerate().filter(|(_, timer)| timer.due < frame.unwrap_or(end));
            let timer = timers.min_by_key(|(_, timer)| timer.due).map(|(index, _)| index);
            if let Some(input) = self.devices.queue.pop_front() {
                self.take_input(input);
            } else if let Some(index) = timer {
                self.ring(index);
            } else if std::mem::take(&mut self.devices.is_due_a_look) {
                self.follow_mouse();
                self.read_bound_variables();
            } else if let Some(due) = frame {
                self.clock.now = due;
                if self.finish_a_load() {
                    continue;
                }
                if self.clock.last_frame.is_some_and(|last| self.clock.frames >= last) {
                    goes_on = false;
                    break;
                }
                self.clock.note_frame();
                self.run_frame();
                self.devices.is_due_a_look = true;
            } else {
                self.clock.now = end;
                break;
            }
        }
        self.clock.stalled = self.clock.stalled.saturating_add(end.saturating_sub(self.clock.now));
        if std::mem::take(&mut self.thread.has_polled) {
            self.thread.spent = 0;
        }
        if self.heap.wants_sweep() {
            self.sweep();
        }
        self.save_shared_objects();
        self.library.report(self.output);
        goes_on
    }
}
