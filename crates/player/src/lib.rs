//! Plays the games of every Greenroom engine. This is the supported Rust API.
//!
//! A [`Player`] reads no clock and opens no path: each step is a tick of 1/60 s, and the same input
//! always gives the same pictures, sound and state. [`host`] adds what needs a file system.
//!
//! ```no_run
//! use greenroom_player::{Action, Game, Input, Key, Options, Player, Redraw};
//!
//! let game = Game::open("MYLK.DXR".as_ref(), &[])?;
//! let mut player = Player::open(&game, Options::default())?;
//! player.step([Action::Input(Input::Press(Key::Space))]);
//! let width = player.draw(Redraw::Changed).width();
//! let sound = player.take_output().sound;
//! let save = player.save()?;
//! # Ok::<(), greenroom_player::Error>(())
//! ```

pub mod compare;
mod engines;
pub mod host;
mod input_file;
mod player;
mod replay;
mod rewind;
mod save;
#[cfg(test)]
mod tests;
pub mod tools;
mod trace;

pub use engines::{EngineKind, detect};
pub use greenroom_core::{
    Control, Ending, Error, ErrorKind, FileChange, Identity, Input, Key, Mark, Options, Output, Overlay,
    Picture, Pointer, Problem, Redraw, Result, Rgb, SAMPLE_RATE, SAMPLES_PER_TICK, SaveFolder, Shot, Span,
    Spot, Start, State, StereoSample, TICKS_PER_SECOND, Timeline, Track,
};
pub use greenroom_files::Game;
pub use input_file::{Action, InputFile};
pub use player::Player;
pub use save::saved_tick;
