//! Goals and hints for levels of engines that have no language. `docs/file-formats.md` has the syntax.
//!
//! Internal to Greenroom: it has no stable API, apart from what `greenroom-player` re-exports.
//!
//! ```
//! use greenroom_rules::{Progress, Rules};
//!
//! let text = b"hint Find the key.\nwhen keys >= 1 win You have it!";
//! let rules = Rules::parse(text, |fact| fact == "keys")?;
//! let mut progress = Progress::default();
//! rules.step(&mut progress, |_| Some(1.0));
//! assert_eq!((progress.won(), progress.text()), (true, Some("You have it!")));
//! # Ok::<(), greenroom_core::Error>(())
//! ```

mod caption;
mod parse;

use std::collections::BTreeSet;

pub use caption::{Anchor, caption};
use greenroom_core::{Picture, State};
use greenroom_gfx::text::Fonts;
use serde::{Deserialize, Serialize};

/// A level without a rules file has the default: none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules(Vec<Rule>);

#[derive(Clone, Debug, PartialEq)]
struct Rule {
    conditions: Vec<Condition>,
    effect: Effect,
}

#[derive(Clone, Debug, PartialEq)]
struct Condition {
    fact: String,
    /// Whether it holds when the fact is below, at and above `value`.
    holds: [bool; 3],
    value: f64,
}

#[derive(Clone, Debug, PartialEq)]
enum Effect {
    Hint(String),
    Win(String),
    Mark(String),
}

/// What the rules have come to. It belongs in the engine's snapshot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    text: Option<String>,
    won: bool,
    marks: BTreeSet<String>,
}

impl Rules {
    /// Call once a tick. `facts` gives the engine's numbers; a condition on one that is `None` fails.
    pub fn step(&self, progress: &mut Progress, facts: impl Fn(&str) -> Option<f64>) {
        if progress.won {
            return;
        }
        let mut shown = None;
        for rule in &self.0 {
            if !rule.conditions.iter().all(|condition| condition.is_met(&progress.marks, &facts, self)) {
                continue;
            }
            match &rule.effect {
                Effect::Mark(name) => drop(progress.marks.insert(name.clone())),
                Effect::Hint(text) => shown = Some(text),
                Effect::Win(text) => {
                    (shown, progress.won) = (Some(text), true);
                    break;
                }
            }
        }
        progress.text = shown.filter(|text| !text.is_empty()).cloned();
    }

    fn has_mark(&self, name: &str) -> bool {
        self.0.iter().any(|rule| matches!(&rule.effect, Effect::Mark(mark) if mark == name))
    }
}

impl Condition {
    fn is_met(&self, marks: &BTreeSet<String>, facts: impl Fn(&str) -> Option<f64>, rules: &Rules) -> bool {
        let mark = || rules.has_mark(&self.fact).then(|| f64::from(marks.contains(&self.fact)));
        let order = facts(&self.fact).or_else(mark).and_then(|number| number.partial_cmp(&self.value));
        order.is_some_and(|order| self.holds[(order as i8 + 1) as usize])
    }
}

impl Progress {
    /// Gives a trace's state its `hint` and `won`.
    pub fn add_to(&self, state: &mut State) {
        (state["hint"], state["won"]) = (self.text().into(), self.won.into());
    }

    pub fn won(&self) -> bool {
        self.won
    }

    /// The hint that stands, or the words of the win.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Draws the hint at the foot of the picture, or the win in its middle.
    pub fn draw(&self, fonts: &mut Fonts, picture: &mut Picture) {
        if let Some(text) = &self.text {
            caption(text, if self.won { Anchor::Middle } else { Anchor::Bottom }, fonts, picture);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> greenroom_core::Result<Rules> {
        Rules::parse(text.as_bytes(), |fact| fact == "x")
    }

    #[test]
    fn the_last_hint_shows_and_marks_and_wins_last() {
        let text = "\u{feff}# A walk\r\nhint Go  on. #1\r\n\r\nWHEN X>5 Mark Far\n\
                    when far == 1\thint Come back.\nwhen far != 0 and x <= -1.5 win Home.";
        let (rules, mut progress) = (parse(text).unwrap(), Progress::default());
        let seen = [-2.0, 6.0, 0.0, -1.5, 9.0].map(|x| {
            rules.step(&mut progress, |fact| (fact == "x").then_some(x));
            (progress.text().unwrap().to_owned(), progress.won())
        });
        let expected = [
            ("Go  on. #1", false),
            ("Come back.", false),
            ("Come back.", false),
            ("Home.", true),
            ("Home.", true),
        ];
        assert_eq!(seen, expected.map(|(text, won)| (text.to_owned(), won)));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (line, word) in [
            ("when y > 1 hint a", "\"y\""),
            ("when x ~ 1 hint a", "comparison"),
            ("when x > one hint a", "\"one\""),
            ("when x > 1 say a", "\"say\""),
            ("when x > 1 mark x", "already"),
        ] {
            let message = parse(&format!("\n{line}")).unwrap_err().to_string();
            assert!(message.starts_with("line 2: ") && message.contains(word), "{message}");
        }
    }

    #[test]
    fn a_long_caption_wraps_inside_the_picture() {
        let mut picture = Picture::new(320, 240);
        caption(&"word ".repeat(30), Anchor::Bottom, &mut Fonts::default(), &mut picture);
        let lit = |x: usize, y: usize| picture.get(x, y).unwrap().r > 128;
        assert!((0..240).filter(|&y| (0..320).any(|x| lit(x, y))).count() > 15);
        assert!((0..240).all(|y| !lit(2, y) && !lit(317, y)));
    }
}
