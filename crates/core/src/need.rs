//! What an engine tells of a game that may have stopped getting anywhere.

/// Something that a game asked for. It was not there, unless it is a parameter that says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// A file of scripts or scenes, which the game can hardly go on without.
    Module(String),
    /// A connection that would stay open.
    Server(String),
    Parameter {
        name: String,
        is_given: bool,
    },
    File(String),
    /// On the web.
    Address(String),
    /// As in [`crate::Problem::Unimplemented`].
    Feature {
        kind: &'static str,
        name: String,
    },
}

/// What a game would take notice of just now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attention {
    /// A pixel of each thing that takes clicks.
    pub spots: Vec<[i32; 2]>,
    /// Whether it takes keys, or clicks anywhere.
    pub hears: bool,
    /// Whether a sound or a film is playing, which it may be waiting out.
    pub is_busy: bool,
}

impl Attention {
    pub fn is_on_the_player(&self) -> bool {
        self.hears || !self.spots.is_empty()
    }
}
