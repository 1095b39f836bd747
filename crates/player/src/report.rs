//! How play has gone: the verdict, its cause, and the report file.

use greenroom_core::{Ending, Incident, Problem};
use serde_json::json;

use crate::{Player, Verdict};

impl Player {
    /// Why the game has stopped getting anywhere or has quit at once, in plain words, if it has.
    /// A game that is only waiting for the player gives `None`.
    pub fn why_stuck(&self) -> Option<&str> {
        self.diagnosis.cause.as_deref()
    }

    /// The names of the files that the game has asked for and lacks.
    pub fn absent_files(&self) -> Vec<&str> {
        self.diagnosis.absent_files()
    }

    /// Those of [`Self::absent_files`] that are parts of the game, and not what it asked of the web.
    #[doc(hidden)]
    pub fn absent_content(&self) -> Vec<&str> {
        self.diagnosis.absent_content()
    }

    /// The names of the page parameters that the game has asked for.
    pub fn asked_parameters(&self) -> Vec<&str> {
        self.diagnosis.parameters(false)
    }

    /// How play has gone so far.
    pub fn verdict(&self) -> Verdict {
        let has_errors = || self.incidents().iter().any(|it| matches!(it.problem, Problem::Script { .. }));
        match self.ending() {
            _ if self.why_stuck().is_some() => Verdict::Stuck,
            Some(Ending::Error(_)) => Verdict::Faults,
            _ if self.diagnosis.lacks_content() || has_errors() => Verdict::Faults,
            _ => Verdict::Runs,
        }
    }

    /// With those that the host has not yet taken.
    pub(crate) fn incidents(&self) -> Vec<Incident> {
        let mut journal = self.journal.clone();
        journal.enter(&mut self.output.clone());
        journal.entries
    }

    /// How play has gone, as the report file holds it.
    pub fn report(&self) -> serde_json::Value {
        let (mut script_errors, mut unimplemented, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for incident in self.incidents() {
            let list = match incident.problem {
                Problem::Script { .. } => &mut script_errors,
                Problem::Unimplemented { .. } => &mut unimplemented,
                _ => &mut warnings,
            };
            list.push(incident.to_string());
        }
        let (ended, error) = match self.ending() {
            None => ("ticks", None),
            Some(Ending::Quit) => ("quit", None),
            Some(Ending::Error(error)) => ("error", Some(error.to_string())),
        };
        json!({
            "engine": self.engine().name(), "game": self.identity().title, "ticks": self.tick(), "ended": ended,
            "error": error, "script_errors": script_errors, "unimplemented": unimplemented, "warnings": warnings,
            "verdict": self.verdict().name(), "stuck": self.why_stuck(), "last_alert": self.diagnosis.alert,
            "absent_files": self.absent_files(), "addresses": self.diagnosis.addresses(),
            "parameters": self.asked_parameters(),
        })
    }
}
