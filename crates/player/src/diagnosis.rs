//! Notices that a game has stopped getting anywhere, and gives the likeliest cause in plain words.

use std::collections::BTreeSet;

use greenroom_core::{Attention, Engine, Need, Output, Problem, TICKS_PER_SECOND};

const SECOND: u64 = TICKS_PER_SECOND as u64;
const LOOK_EVERY: u64 = SECOND / 4;
/// With no new scene for this long, a game is standing still.
const PATIENCE: u64 = 4 * SECOND;
/// A title card may stand for a while, so a cause that could be a coincidence needs this long.
const LONG_PATIENCE: u64 = 15 * SECOND;
/// A game that quits by itself within this time has refused to start.
const AT_ONCE: u64 = 30 * SECOND;
const MOST_SCENES: usize = 4096;
const MOST_NEEDS: usize = 512;

/// How play has gone, in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    Runs,
    /// It plays on, past a script error, an absent file, or something that cannot be shown or heard.
    Faults,
    /// It has stopped getting anywhere, or quit at once.
    Stuck,
}

impl Verdict {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Runs => "runs",
            Self::Faults => "faults",
            Self::Stuck => "stuck",
        }
    }
}

/// The ticks when something first and last happened.
#[derive(Clone, Copy)]
struct Times {
    first: u64,
    last: u64,
}

impl Times {
    fn at(tick: u64) -> Self {
        Self { first: tick, last: tick }
    }

    fn keep_coming(self, now: u64) -> bool {
        self.last + 2 * SECOND >= now && self.first + 2 * SECOND <= self.last
    }
}

#[derive(Default)]
pub(crate) struct Diagnosis {
    scenes: BTreeSet<u64>,
    /// When the last new scene was seen.
    advanced_at: u64,
    /// The earliest first.
    needs: Vec<(Need, Times)>,
    /// The latest.
    error: Option<(Problem, Times)>,
    pub alert: Option<String>,
    alerted_at: Option<u64>,
    has_had_input: bool,
    pub cause: Option<String>,
}

fn list(names: &[&str]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}

/// The file at an address, unless a program answers there.
fn file_at(address: &str) -> Option<&str> {
    const PROGRAMS: [&str; 9] = ["php", "php3", "asp", "aspx", "cgi", "pl", "jsp", "cfm", "do"];
    let path = address.split(['?', '#']).next()?;
    let path = path.split_once("://").map_or(Some(path), |(_, rest)| Some(rest.split_once('/')?.1))?;
    let name = path.rsplit(['/', '\\']).next()?;
    (!PROGRAMS.contains(&name.rsplit_once('.')?.1.to_lowercase().as_str())).then_some(name)
}

/// Lower is likelier to stop a game.
fn rank(need: &Need) -> u8 {
    match need {
        Need::Module(_) => 0,
        Need::Server(_) => 1,
        Need::Feature { kind, .. } if is_seen_or_heard(kind) => 2,
        Need::File(_) | Need::Address(_) => 3,
        Need::Parameter { .. } => 4,
        Need::Feature { .. } => 5,
    }
}

fn is_seen_or_heard(kind: &str) -> bool {
    kind.ends_with("member") || kind.ends_with("codec")
}

impl Diagnosis {
    pub(crate) fn note_input(&mut self) {
        self.has_had_input = true;
    }

    /// After a rewind or a load. What was asked for stays known.
    pub(crate) fn jump_to(&mut self, tick: u64) {
        self.needs.iter_mut().for_each(|(_, times)| *times = Times::at(0));
        self.alerted_at = None;
        (self.scenes, self.advanced_at, self.error, self.cause) = (BTreeSet::new(), tick, None, None);
    }

    /// Takes what the engine has asked for, and stamps its errors with the tick.
    pub(crate) fn hear(&mut self, tick: u64, output: &mut Output) {
        for need in output.needs.drain(..) {
            match self.needs.iter().position(|(known, _)| *known == need) {
                Some(place) => self.needs[place].1.last = tick,
                None if self.needs.len() < MOST_NEEDS => self.needs.push((need, Times::at(tick))),
                None => {}
            }
        }
        for incident in output.incidents.iter_mut().filter(|incident| incident.tick.is_none()) {
            incident.tick = Some(tick);
            match &mut self.error {
                Some((_, times)) if times.last + 2 * SECOND >= tick => times.last = tick,
                error => *error = Some((incident.problem.clone(), Times::at(tick))),
            }
        }
        self.alerted_at = output.alert.as_ref().map(|_| tick).or(self.alerted_at);
        self.alert = output.alert.take().or(self.alert.take());
    }

    /// After each tick.
    pub(crate) fn watch(&mut self, tick: u64, engine: &mut dyn Engine, output: &mut Output) {
        let Some(scene) = tick.is_multiple_of(LOOK_EVERY).then(|| engine.scene()).flatten() else { return };
        if self.scenes.len() == MOST_SCENES {
            self.scenes.clear();
        }
        if let Some(cause) = self.lost_server(tick) {
            self.cause = Some(cause);
        } else if self.scenes.insert(scene) {
            (self.advanced_at, self.cause) = (tick, None);
        } else if tick >= self.advanced_at + PATIENCE && tick.is_multiple_of(SECOND) {
            let attention = engine.attention(output);
            self.hear(tick, output);
            self.cause = self.why_standing(tick, &attention);
        }
    }

    /// A game that has just complained of a refused connection may well go on moving behind its message.
    fn lost_server(&self, now: u64) -> Option<String> {
        let alerted = self.alerted_at.filter(|at| now < at + LONG_PATIENCE)?;
        let is_cause = |(need, times): &&(Need, Times)| {
            matches!(need, Need::Server(_)) && (times.last..times.last + PATIENCE).contains(&alerted)
        };
        self.needs.iter().find(is_cause).map(|(need, _)| self.sentence(need))
    }

    fn why_standing(&self, now: u64, attention: &Attention) -> Option<String> {
        let is_deaf = !attention.is_on_the_player();
        let is_long = is_deaf && !attention.is_busy && now >= self.advanced_at + LONG_PATIENCE;
        let is_recent = |times: &Times| times.last + PATIENCE >= self.advanced_at;
        let stops = |(need, times): &&(Need, Times)| match need {
            Need::Module(_) | Need::Server(_) => is_recent(times) || is_deaf && !attention.is_busy,
            Need::Parameter { is_given: true, .. } => false,
            Need::Feature { .. } => {
                is_deaf && times.keep_coming(now) && !attention.is_busy || is_long && is_recent(times)
            }
            _ => is_deaf && times.keep_coming(now) || is_long,
        };
        let need =
            self.needs.iter().filter(stops).min_by_key(|(need, times)| (rank(need), !is_recent(times)));
        let error = self
            .error
            .as_ref()
            .filter(|(_, times)| is_deaf && times.keep_coming(now) || is_long && is_recent(times));
        let (cause, names_parameters) = match (need, error) {
            (Some((need, _)), error) if error.is_none() || rank(need) < 4 => (
                self.sentence(need),
                matches!(need, Need::Parameter { .. } | Need::Module(_) | Need::Server(_)),
            ),
            (_, error) => (format!("A script fails: {}.", error?.0), false),
        };
        let also = Some(self.parameters(true)).filter(|names| !names.is_empty() && !names_parameters);
        Some(
            cause
                + &also
                    .map(|names| format!(" It also asked for {}.", named_parameters(&names)))
                    .unwrap_or_default(),
        )
    }

    /// When the game has quit.
    pub(crate) fn note_quit(&mut self, tick: u64) {
        let lack = self
            .needs
            .iter()
            .map(|(need, _)| need)
            .filter(|need| rank(need) < 4)
            .min_by_key(|need| rank(need));
        let asked = self.parameters(false);
        if self.has_had_input
            || tick > AT_ONCE
            || (self.alert.is_none() && lack.is_none() && asked.is_empty())
        {
            return self.cause = None;
        }
        let saying = self
            .alert
            .as_ref()
            .map(|alert| format!(", saying \"{}\"", Vec::from_iter(alert.split_whitespace()).join(" ")));
        let absent = self.parameters(true);
        let parameters = match (&absent[..], &asked[..]) {
            (_, []) => None,
            ([], asked) => Some(format!("It asked for {}.", named_parameters(asked))),
            (absent, _) => Some(format!("It expects {}.", named_parameters(absent))),
        };
        let first = format!("It quit at once{}.", saying.unwrap_or_default());
        let sentences: Vec<_> =
            [first].into_iter().chain(parameters).chain(lack.map(|need| self.sentence(need))).collect();
        self.cause = Some(sentences.join(" "));
    }

    fn sentence(&self, need: &Need) -> String {
        let waiting = |name: &str| format!("It is waiting for {name}, which is not among its files.");
        let serving = |address: &str| format!("It needs a server at {address}.");
        match need {
            Need::Module(name) | Need::File(name) => waiting(name),
            Need::Address(address) => file_at(address).map_or_else(|| serving(address), waiting),
            Need::Server(address) => serving(address),
            Need::Parameter { .. } => format!("It expects {}.", named_parameters(&self.parameters(true))),
            Need::Feature { kind, name } if kind.ends_with("member") => {
                format!("It waits for a member of a kind that is not built: {name}.")
            }
            Need::Feature { kind, name } => {
                format!("It waits for something that is not built: {kind} {name}.")
            }
        }
    }

    fn named<'a>(&'a self, name: impl Fn(&'a Need) -> Option<&'a str>) -> Vec<&'a str> {
        let mut seen = BTreeSet::new();
        self.needs
            .iter()
            .filter_map(|(need, _)| name(need))
            .filter(|name| seen.insert(name.to_lowercase()))
            .collect()
    }

    pub(crate) fn parameters(&self, only_absent: bool) -> Vec<&str> {
        self.named(|need| match need {
            Need::Parameter { name, is_given } if !(only_absent && *is_given) => Some(name),
            _ => None,
        })
    }

    pub(crate) fn absent_files(&self) -> Vec<&str> {
        self.named(|need| match need {
            Need::Module(name) | Need::File(name) => Some(name),
            Need::Address(address) => file_at(address),
            _ => None,
        })
    }

    pub(crate) fn absent_content(&self) -> Vec<&str> {
        self.named(|need| if let Need::Module(name) | Need::File(name) = need { Some(name) } else { None })
    }

    pub(crate) fn addresses(&self) -> Vec<&str> {
        self.named(|need| if let Need::Address(it) | Need::Server(it) = need { Some(it) } else { None })
    }

    /// Whether the player is missing something that the game would have shown or played.
    pub(crate) fn lacks_content(&self) -> bool {
        self.needs.iter().any(|(need, _)| match need {
            Need::Module(_) | Need::File(_) => true,
            Need::Feature { kind, .. } => is_seen_or_heard(kind),
            _ => false,
        })
    }
}

fn named_parameters(names: &[&str]) -> String {
    format!("the page parameter{} {}", if names.len() == 1 { "" } else { "s" }, list(names))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_is_a_files_or_a_servers() {
        let addresses =
            ["levels/1.xml?a=b", "http://a.com/b/c.txt", "http://a.com", "scores.PHP?x=1.txt", "a.com/top"];
        assert_eq!(addresses.map(super::file_at), [Some("1.xml"), Some("c.txt"), None, None, None]);
    }
}
