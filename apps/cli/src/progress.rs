//! A progress bar on standard error, where that is a terminal.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use greenroom_player::tools::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::terminal;

/// Work that is quicker than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> std::sync::MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the bar away while `print` runs.
pub fn aside<T>(print: impl FnOnce() -> T) -> T {
    match shown().clone() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

pub struct Bar {
    bar: ProgressBar,
    started: Instant,
}

impl Bar {
    pub fn new(verb: &'static str, steps: u64) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {eta} {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(steps), ProgressDrawTarget::hidden());
        Self { bar: bar.with_style(style).with_prefix(verb), started: Instant::now() }
    }
}

impl Progress for Bar {
    fn add_work(&self, steps: usize) {
        self.bar.inc_length(steps as u64);
    }

    fn step_done(&self, name: &str) {
        if self.started.elapsed() > PATIENCE {
            shown().get_or_insert_with(|| {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
                self.bar.clone()
            });
        }
        if !name.is_empty() {
            self.bar.set_message(terminal::one_line(name));
        }
        self.bar.inc(1);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        shown().take();
        self.bar.finish_and_clear();
    }
}
