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
//!
//! | To | Use |
//! |---|---|
//! | Open a game | [`Game::open`] or [`Game::from_bytes`], then [`Player::open`] |
//! | Play | [`Player::step`] 60 times a second, then [`Player::draw`] and [`Player::take_output`] |
//! | Save and rewind | [`Player::save`] and [`Player::resume`]; [`Player::keep_rewind`] and [`Player::rewind`] |
//! | Record and replay | [`Player::recording`] and [`InputFile`] |
//! | Learn why a game does not play | [`Player::why_stuck`] and [`Player::report`] |
//! | Look inside a game | [`tools`] |
//! | Set a run beside the original's | [`compare`] |
//!
//! `examples/embed.rs` is a whole host. The feature `chd` reads CHD disc images, and `threads` lets
//! [`tools`] use all cores.
//!
//! What these pages show keeps working in later releases. Hidden items, and the other `greenroom-` crates,
//! may change.

mod action_log;
pub mod compare;
#[doc(hidden)]
pub mod debugger;
mod diagnosis;
mod engines;
mod explorer;
mod former;
pub mod host;
mod input_file;
mod journal;
#[doc(hidden)]
pub mod keeping;
mod player;
mod replay;
mod report;
mod rewind;
mod save;
mod strangers;
#[cfg(test)]
mod tests;
pub mod tools;
mod trace;

pub use diagnosis::Verdict;
pub use engines::{EngineKind, detect};
#[doc(hidden)]
pub use explorer::Explorer;
pub use greenroom_core::{
    Control, Ending, Error, ErrorKind, FileChange, Identity, Input, Key, Mark, Options, Output, Overlay,
    PageRequest, Picture, Pointer, Problem, Redraw, Result, Rgb, SAMPLE_RATE, SAMPLES_PER_TICK, SaveFolder,
    Shot, Span, Spot, Start, State, StereoSample, TICKS_PER_SECOND, Timeline, Track,
};
pub use greenroom_files::Game;
pub use input_file::{Action, InputFile};
pub use player::Player;
pub use save::saved_tick;
