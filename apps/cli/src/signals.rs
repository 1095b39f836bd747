//! A signal asks play to stop, so that it can save or clean up first. A second one ends the process at once.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use greenroom_player::Result;
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

#[cfg(unix)]
const LOST_TERMINAL: &[i32] = &[signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const LOST_TERMINAL: &[i32] = &[];

pub fn catch() -> Result<()> {
    let was_asked = Arc::<AtomicBool>::default();
    for &signal in TERM_SIGNALS.iter().chain(LOST_TERMINAL) {
        flag::register_conditional_default(signal, was_asked.clone())?;
        flag::register(signal, was_asked.clone())?;
        flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
    }
    Ok(())
}

pub fn is_stopping() -> bool {
    SIGNAL.load(Ordering::Relaxed) != 0
}

/// Ends the process as the signal would have, if one came.
pub fn obey() {
    if is_stopping() {
        let _ = signal_hook::low_level::emulate_default_handler(SIGNAL.load(Ordering::Relaxed) as i32);
    }
}
