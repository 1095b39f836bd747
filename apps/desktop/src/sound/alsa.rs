//! ALSA, loaded at run time so that a build needs no headers and a run needs no library.
//!
//! This is sound because each signature is that of ALSA's headers, whose ABI is fixed for
//! `libasound.so.2`; the library outlives every call; the handle stays on one thread and is not
//! used once closed; and each write passes a live buffer with its true count of frames.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::{Mutex, Weak};

use greenroom_core::locked;
use greenroom_player::{SAMPLE_RATE, StereoSample};
use libloading::{Library, Symbol};

use super::Queue;

type Pcm = *mut c_void;
type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int;
type Close = unsafe extern "C" fn(Pcm) -> c_int;
type Logger = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
type SetLogger = unsafe extern "C" fn(Logger) -> Option<Logger>;

extern "C" fn stay_quiet(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

const PLAYBACK: c_int = 0;
const NATIVE_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 50_000;

/// Plays until the queue is dropped.
pub(super) fn play(queue: &Weak<Mutex<Queue>>) -> Result<(), String> {
    let unloadable = |_| "libasound.so.2 is not installed".to_owned();
    let refused = |code: c_int| format!("no sound device: {}", std::io::Error::from_raw_os_error(-code));
    // SAFETY: see the top of this file.
    unsafe {
        // Never unloaded: its plugins may leave threads behind.
        let library = std::mem::ManuallyDrop::new(Library::new("libasound.so.2").map_err(unloadable)?);
        let open: Symbol<Open> = library.get(b"snd_pcm_open").map_err(unloadable)?;
        let set_params: Symbol<SetParams> = library.get(b"snd_pcm_set_params").map_err(unloadable)?;
        let write: Symbol<Write> = library.get(b"snd_pcm_writei").map_err(unloadable)?;
        let recover: Symbol<Recover> = library.get(b"snd_pcm_recover").map_err(unloadable)?;
        let close: Symbol<Close> = library.get(b"snd_pcm_close").map_err(unloadable)?;

        // With no sound card, ALSA would print a page about its configuration.
        if let Ok(set_logger) = library.get::<SetLogger>(b"snd_lib_error_set_local") {
            set_logger(stay_quiet);
        }
        let mut pcm = std::ptr::null_mut();
        let mut code = open(&mut pcm, c"default".as_ptr(), PLAYBACK, 0);
        if code < 0 {
            return Err(refused(code));
        }
        code = set_params(pcm, NATIVE_S16, INTERLEAVED, 2, SAMPLE_RATE, 1, LATENCY_MICROSECONDS);
        while code >= 0
            && let Some(block) = next_block(queue)
        {
            let mut rest = block.as_slice();
            while code >= 0 && !rest.is_empty() {
                match write(pcm, rest.as_ptr().cast(), rest.len() as c_ulong) {
                    written @ 0.. => rest = &rest[written as usize..],
                    failure => code = recover(pcm, failure as c_int, 1),
                }
            }
        }
        close(pcm);
        if code < 0 { Err(refused(code)) } else { Ok(()) }
    }
}

fn next_block(queue: &Weak<Mutex<Queue>>) -> Option<[StereoSample; 441]> {
    // A real device holds us back for the block's 10 ms; ALSA's null device would let us spin.
    std::thread::sleep(std::time::Duration::from_millis(2));
    let queue = queue.upgrade()?;
    let mut queue = locked(&queue);
    Some(std::array::from_fn(|_| queue.pop()))
}
