use crate::debugging::Probe;
use crate::{
    Error, FileChange, Incident, Need, Picture, Problem, Reportable, SAMPLES_PER_TICK, StereoSample, limits,
};

const MOST_PROBLEMS: usize = 256;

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
    /// What a web game has asked of the page that shows it.
    pub page_requests: Vec<PageRequest>,
    /// More about the script errors among `problems`.
    #[doc(hidden)]
    pub incidents: Vec<Incident>,
    /// What the game has asked for in this tick, whether or not it had before.
    #[doc(hidden)]
    pub needs: Vec<Need>,
    /// The last message that the game showed in a box of the system's.
    #[doc(hidden)]
    pub alert: Option<String>,
    #[doc(hidden)]
    pub probe: Option<Box<Probe>>,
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
            page_requests: Vec::new(),
            incidents: Vec::new(),
            needs: Vec::new(),
            alert: None,
            probe: None,
        }
    }
}

impl Output {
    /// One of `problems` in full: a script error comes with its tick and the calls that led to it.
    pub fn describe(&self, problem: &Problem) -> String {
        let incident = self.incidents.iter().find(|incident| incident.problem == *problem);
        incident.map_or_else(|| problem.to_string(), Incident::to_string)
    }

    #[doc(hidden)]
    pub fn ask_page(&mut self, request: PageRequest) {
        self.page_requests.extend((self.page_requests.len() < MOST_PROBLEMS).then_some(request));
    }

    #[doc(hidden)]
    pub fn need(&mut self, need: Need) {
        if self.needs.len() < MOST_PROBLEMS && !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }

    /// Reports a script error with what is known of it.
    #[doc(hidden)]
    pub fn report_incident(&mut self, incident: Incident) {
        let problem = incident.problem.clone();
        self.note_incident(incident);
        self.report(problem);
    }

    fn note_incident(&mut self, incident: Incident) {
        if self.incidents.len() < MOST_PROBLEMS
            && self.incidents.iter().all(|it| it.problem != incident.problem)
        {
            self.incidents.push(incident);
        }
    }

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
    pub fn report(&mut self, problem: impl Reportable) {
        problem.need().into_iter().for_each(|need| self.need(need));
        let problem = problem.into();
        if let Problem::Script { message, .. } = &problem {
            self.probe.iter_mut().for_each(|probe| probe.fail(message));
            self.note_incident(Incident::new(problem.clone()));
        }
        // A script in a loop can raise problems far faster than anyone can read them.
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

/// Nothing comes of one unless the host acts on it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PageRequest {
    /// To show another page, in the window or frame that `target` names.
    Navigate { address: String, target: String },
    /// A message for the page's scripts, which is usually a line of JavaScript.
    Event(String),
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
