//! Files that are found only by asking for them by name.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Mutex, OnceLock};

use greenroom_core::{Error, Result, locked};

use crate::tree::fold;
use crate::{File, Span};

/// A script can make up names without end, and each may cost a request.
const MOST_QUESTIONS: usize = 4_096;

type Fetch = dyn Fn(&str) -> Option<Span> + Send + Sync;

pub(crate) struct Links {
    fetch: Box<Fetch>,
    /// Filled in order, so that a file can be lent while others are added.
    files: Vec<OnceLock<File>>,
    answers: Mutex<Answers>,
}

#[derive(Default)]
struct Answers {
    /// Places in `files`, by folded path.
    found: BTreeMap<String, usize>,
    /// As spelled, since the other side may mind letter case.
    absent: BTreeSet<String>,
}

impl Links {
    pub(crate) fn new(fetch: impl Fn(&str) -> Option<Span> + Send + Sync + 'static) -> Self {
        Self {
            fetch: Box::new(fetch),
            files: vec![OnceLock::new(); MOST_QUESTIONS],
            answers: Mutex::default(),
        }
    }

    pub(crate) fn get(&self, path: &str) -> Result<Option<&File>> {
        let path = path.trim_matches('/');
        let Answers { found, absent } = &mut *locked(&self.answers);
        if let Some(&place) = found.get(&fold(path)) {
            return Ok(self.files[place].get());
        }
        let stays_inside =
            path.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains('\\'));
        if !stays_inside || absent.contains(path) {
            return Ok(None);
        }
        if found.len() + absent.len() >= MOST_QUESTIONS {
            return Err(Error::too_large(format!(
                "the game has asked for {MOST_QUESTIONS} files, and no more are fetched"
            )));
        }
        let Some(data) = (self.fetch)(path) else {
            absent.insert(path.into());
            return Ok(None);
        };
        let place = found.len();
        found.insert(fold(path), place);
        Ok(Some(self.files[place].get_or_init(|| File::new(path, data))))
    }
}

impl fmt::Debug for Links {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Links")
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Tree;

    #[test]
    fn a_path_is_asked_for_once_and_never_one_that_leads_out() {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&asked);
        let tree = Tree::from_iter([File::new("main.dcr", vec![1])]).linking(move |path| {
            log.lock().unwrap().push(path.to_owned());
            (path == "us/Logo.png").then(|| vec![2].into())
        });
        let tree = tree.overlaid(&Tree::default());
        let paths =
            ["MAIN.DCR", "us/Logo.png", "US/LOGO.PNG", "gone", "gone", "../up", "us/../../up", "..\\up", ""];
        let found = paths.map(|path| tree.read(path).map_or(0, |bytes| bytes[0]));
        assert_eq!(found, [1, 2, 2, 0, 0, 0, 0, 0, 0]);
        assert_eq!(*asked.lock().unwrap(), ["us/Logo.png", "gone"]);
        assert!(tree.paths().eq(["main.dcr"]));

        assert!(tree.take_omissions().is_empty());
        (0..MOST_QUESTIONS).for_each(|number| _ = tree.get(&number.to_string()));
        assert!(tree.take_omissions()[0].cause().contains("no more are fetched"));
    }
}
