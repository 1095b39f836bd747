use greenroom_player::Key;
use serde::{Deserialize, Serialize};

/// What the player's own keys and buttons do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Command {
    Controls,
    Saves,
    Inspector,
    Clip,
    QuickSave,
    Rewind,
    FastForward,
    QuickLoad,
    Pause,
    Step,
    FullScreen,
    Screenshot,
    WriteInput,
    Report,
    Leave,
}

impl Command {
    pub(crate) const ALL: [Self; 15] = [
        Self::Controls,
        Self::Saves,
        Self::Inspector,
        Self::Clip,
        Self::QuickSave,
        Self::Rewind,
        Self::FastForward,
        Self::QuickLoad,
        Self::Pause,
        Self::Step,
        Self::FullScreen,
        Self::Screenshot,
        Self::WriteInput,
        Self::Report,
        Self::Leave,
    ];

    fn row(self) -> (&'static str, Option<Key>) {
        match self {
            Self::Controls => ("Controls", Some(Key::F1)),
            Self::Saves => ("Saves", Some(Key::F2)),
            Self::Inspector => ("Inspector", Some(Key::F3)),
            Self::Clip => ("Record a clip", Some(Key::F4)),
            Self::QuickSave => ("Quick save", Some(Key::F5)),
            Self::Rewind => ("Hold to rewind", Some(Key::F6)),
            Self::FastForward => ("Hold to fast-forward", Some(Key::F7)),
            Self::QuickLoad => ("Quick load", Some(Key::F8)),
            Self::Pause => ("Pause", Some(Key::F9)),
            Self::Step => ("Step one tick", Some(Key::F10)),
            Self::FullScreen => ("Full screen", Some(Key::F11)),
            Self::Screenshot => ("Screenshot", Some(Key::F12)),
            Self::WriteInput => ("Write the input so far", None),
            Self::Report => ("Report a problem", None),
            Self::Leave => ("Leave the game", None),
        }
    }

    pub(crate) fn label(self) -> &'static str {
        self.row().0
    }

    pub(crate) fn usual_key(self) -> Option<Key> {
        self.row().1
    }
}
