use crate::{
    Error, FileChange, Input, Key, Overlay, Picture, Problem, Result, SaveFolder, Start, Timeline, limits,
};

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

/// What an engine hands the host besides its picture. The host empties it after each tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// Silent unless the engine mixes into it.
    pub sound: [StereoSample; SAMPLES_PER_TICK],
    /// The game's own text output, line ends included.
    pub printed: String,
    /// What went wrong while play went on.
    pub problems: Vec<Problem>,
    /// Pictures that the game itself took.
    pub shots: Vec<Shot>,
    /// What the game wrote to its save folder, for the host to keep.
    pub file_changes: Vec<FileChange>,
    /// Set on the tick when the game stops.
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
    #[doc(hidden)]
    pub fn print(&mut self, text: &str) {
        if self.printed.len() < limits::PRINTED_BYTES {
            self.printed.push_str(text);
        } else {
            let limit = limits::PRINTED_BYTES;
            self.report(Error::too_large(format!(
                "over {limit} bytes were printed in a tick; the rest is left out"
            )));
        }
    }

    #[doc(hidden)]
    pub fn print_line(&mut self, line: &str) {
        self.print(&format!("{line}\n"));
    }

    #[doc(hidden)]
    pub fn report(&mut self, problem: impl Into<Problem>) {
        const MOST_PROBLEMS: usize = 256;
        // A script in a loop can raise problems far faster than anyone can read them.
        let problem = problem.into();
        if self.problems.len() > MOST_PROBLEMS || self.problems.contains(&problem) {
            return;
        }
        self.problems.push(match self.problems.len() {
            MOST_PROBLEMS => {
                Error::too_large(format!("over {MOST_PROBLEMS} problems in a tick; the rest are left out"))
                    .into()
            }
            _ => problem,
        });
    }
}

/// Why a game has stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The game itself asked to.
    Quit,
    /// The game cannot go on.
    Error(Error),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn problems_past_the_limit_are_left_out_and_that_is_said() {
        let mut output = Output::default();
        (0..999).for_each(|number| output.report(Problem::script("", number.to_string())));
        assert!(output.problems.len() == 257 && output.problems[256].to_string().contains("left out"));
    }

    #[test]
    fn printing_past_the_limit_is_left_out_and_reported() {
        let mut output = Output::default();
        output.print(&"a".repeat(limits::PRINTED_BYTES));
        assert!(output.problems.is_empty());
        output.print_line("b");
        assert!(output.printed.ends_with('a') && output.problems[0].to_string().contains("left out"));
    }
}
