use crate::debugging::Debuggee;
use crate::{Attention, Input, Key, Output, Overlay, Picture, Result, SaveFolder, Start, Timeline};

/// Every engine is stepped at this rate, whatever its game's own.
pub const TICKS_PER_SECOND: u32 = 60;
/// Stereo samples a second.
pub const SAMPLE_RATE: u32 = 44_100;
/// The length of [`Output::sound`].
pub const SAMPLES_PER_TICK: usize = (SAMPLE_RATE / TICKS_PER_SECOND) as usize;

/// Left, then right.
pub type StereoSample = [i16; 2];

/// A game's state, named as the game names it: what a trace holds for each tick.
pub type State = serde_json::Value;

/// A running game. The host owns time: an engine never sleeps, reads a clock or opens a path.
pub trait Engine {
    /// Applies `input`, then runs one tick of 1/60 s.
    fn step(&mut self, input: &[Input], output: &mut Output);

    /// The picture as of the last tick. Whether this is called changes nothing in the game;
    /// `output` only takes problems with assets that are first decoded here.
    fn draw(&mut self, redraw: Redraw, output: &mut Output) -> &Picture;

    fn state(&self) -> State;

    /// Runs a console line between ticks. An expression gives its value.
    fn eval(&mut self, code: &str, output: &mut Output) -> Result<Option<String>>;

    /// Everything that play has changed, with assets by id. See [`crate::snapshot`].
    fn snapshot(&self) -> Result<Vec<u8>>;

    /// Goes to a snapshot of the same game. On an error nothing has changed.
    fn restore(&mut self, snapshot: &[u8]) -> Result<()>;

    /// The path by which the state knows the game's first file, if the state holds paths.
    fn first_file(&self) -> Option<&str> {
        None
    }

    /// [`Self::restore`], for a snapshot that may have been made with the game under another name or folder.
    fn restore_moved(&mut self, snapshot: &[u8], _first: FirstFile<'_>) -> Result<()> {
        self.restore(snapshot)
    }

    /// The files that the game has written for itself, if its engine lets it write any.
    fn save_folder(&self) -> Option<&SaveFolder> {
        None
    }

    /// Puts the player's files in place of those that a snapshot held.
    fn set_save_folder(&mut self, _files: SaveFolder) {}

    fn pointer(&mut self) -> Pointer {
        Pointer::Arrow
    }

    /// Width over height of the shown picture, if its pixels are not square.
    fn aspect(&self) -> Option<f32> {
        None
    }

    fn controls(&self) -> &'static [Control];

    /// The places where this game can begin, if it has several.
    fn starts(&mut self) -> Vec<Start> {
        Vec::new()
    }

    /// Every overlay that the engine has, empty ones too, for the last picture. Changes nothing in the game.
    fn overlays(&mut self) -> Vec<Overlay> {
        Vec::new()
    }

    fn timeline(&mut self) -> Option<Timeline> {
        None
    }

    /// A number for the scene that the game is in. A game that shows no new one may be stuck.
    fn scene(&self) -> Option<u64> {
        None
    }

    /// Changes nothing in the game. `output` takes what the scene lacks.
    fn attention(&mut self, _output: &mut Output) -> Attention {
        Attention { hears: true, ..Attention::default() }
    }

    /// The keys that the game's own scripts look for, besides [`Self::controls`].
    fn keys(&self) -> Vec<Key> {
        Vec::new()
    }

    fn debuggee(&mut self) -> Option<&mut dyn Debuggee> {
        None
    }
}

/// What a save tells of [`Engine::first_file`].
#[derive(Clone, Copy, Debug)]
pub enum FirstFile<'a> {
    At(&'a str),
    /// Release ce64598 kept only the game's title.
    Titled(&'a str),
}

/// How much of a picture to draw again. Both give the same pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Redraw {
    /// Only what changed since the last picture.
    #[default]
    Changed,
    Full,
}

/// How the host shows the pointer over the picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pointer {
    Arrow,
    Hidden,
    /// Hidden and held, so that motion arrives as [`Input::Look`].
    Captured,
    Text,
    Crosshair,
    Cell,
    Wait,
    Hand,
    /// In the game's own pixels, with alpha.
    Custom {
        picture: Picture,
        hot_spot: [i32; 2],
    },
}

/// One line of the card that shows an engine's controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Control {
    pub keys: &'static [Key],
    pub action: &'static str,
}

/// How to open a game.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The movie, room, set, dungeon or level.
    pub start: Option<String>,
    /// The same seed and input give the same game.
    pub seed: u64,
    /// Named settings that the engine documents.
    pub parameters: Vec<(String, String)>,
    /// The files that the game wrote for itself in earlier runs.
    pub save_folder: SaveFolder,
}

/// A recognised game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub title: String,
    /// The same for any copy of the game, whatever its container, letter case and mods.
    pub fingerprint: u64,
}
