//! The problems of a run, each once, in the order in which they came.

use std::collections::BTreeSet;

use greenroom_core::{Error, Incident, Output, Problem};

/// A message can hold a changing value, so even distinct problems need a bound.
const MOST_PROBLEMS: usize = 2_000;

#[derive(Clone, Default)]
pub(crate) struct Journal {
    pub entries: Vec<Incident>,
    known: BTreeSet<Problem>,
}

impl Journal {
    /// Leaves in `output` only the problems that are new.
    pub(crate) fn enter(&mut self, output: &mut Output) {
        let Output { problems, incidents, .. } = output;
        problems.retain_mut(|problem| {
            if self.known.len() + 1 >= MOST_PROBLEMS && !self.known.contains(problem) {
                *problem =
                    Error::too_large(format!("over {MOST_PROBLEMS} problems; the rest are left out")).into();
            }
            let is_new = self.known.insert(problem.clone());
            if is_new {
                let incident = incidents.iter().find(|incident| incident.problem == *problem).cloned();
                self.entries.push(incident.unwrap_or_else(|| Incident::new(problem.clone())));
            }
            is_new
        });
    }
}
