use crate::{FileChange, Input, Key, Overlay, Picture, Problem, Result, SaveFolder, Start, Timeline};

pub const TICKS_PER_SECOND: u32 = 60;
pub const SAMPLE_RATE: u32 = 44_100;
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Redraw {
    /// Only what changed since the last picture.
    #[default]
    Changed,
    Full,
}

/// What an engine hands the host besides its picture. The host empties it after each tick.
#[derive(Clone, Debug)]
pub struct Output {
    /// Silent unless the engine mixes into it.
    pub sound: [StereoSample; SAMPLES_PER_TICK],
    /// The game's own text output, line ends included.
    pub printed: String,
    pub problems: Vec<Problem>,
    pub shots: Vec<Shot>,
    pub file_changes: Vec<FileChange>,
    pub ending: Option<Ending>,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            sound: [[0; 2]; SAMPLES_PER_TICK],
            printed: String::new(),
            problems: Vec::new(),
            shots: Vec::new(),
            file_changes: Vec::new(),
            ending: None,
        }
    }
}

impl Output {
    pub fn print_line(&mut self, line: &str) {
        self.printed.push_str(line);
        self.printed.push('\n');
    }

    pub fn report(&mut self, problem: impl Into<Problem>) {
        let problem = problem.into();
        // A script in a loop can raise problems far faster than anyone can read them.
        if self.problems.len() < 256 && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Quit,
    /// The game cannot go on.
    Error(crate::Error),
}

/// A picture that the game itself took. The host appends `.png` to the name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shot {
    pub name: String,
    pub picture: Picture,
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
    pub seed: u64,
    /// Named settings that the engine documents.
    pub parameters: Vec<(String, String)>,
    pub save_folder: SaveFolder,
}

/// A recognised game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub title: String,
    /// The same for any copy of the game, whatever its container, letter case and mods.
    pub fingerprint: u64,
}
