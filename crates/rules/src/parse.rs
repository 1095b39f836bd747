use greenroom_core::{Context, Error, Result, limits, typed_text};

use crate::{Condition, Effect, Rule, Rules};

const COMPARISONS: [(&str, [bool; 3]); 7] = [
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
    ("=", [false, true, false]),
];

impl Rules {
    /// `is_fact` says whether the engine supplies a fact of that name, which is in lower case.
    pub fn parse(bytes: &[u8], is_fact: impl Fn(&str) -> bool) -> Result<Self> {
        limits::count("bytes of rules", bytes.len(), limits::RULES_BYTES)?;
        let text = typed_text(bytes)?;
        let lines = (1..).zip(text.lines().map(str::trim));
        let lines: Vec<(usize, _)> =
            lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).collect();
        let rules = lines.iter().map(|(number, line)| Line(line).rule().within(|| format!("line {number}")));
        let rules = Self(rules.collect::<Result<_>>()?);
        for ((number, _), rule) in lines.iter().zip(&rules.0) {
            rules.check_names(rule, &is_fact).within(|| format!("line {number}"))?;
        }
        Ok(rules)
    }

    fn check_names(&self, rule: &Rule, is_fact: impl Fn(&str) -> bool) -> Result<()> {
        let mut names = rule.conditions.iter().map(|condition| &condition.fact);
        match (names.find(|name| !is_fact(name) && !self.has_mark(name)), &rule.effect) {
            (Some(name), _) => Err(Error::invalid(format!("no fact or mark is named {name:?}"))),
            (_, Effect::Mark(name)) if is_fact(name) => {
                Err(Error::invalid(format!("{name:?} is already a fact")))
            }
            _ => Ok(()),
        }
    }
}

/// What is left of a line.
struct Line<'a>(&'a str);

impl Line<'_> {
    fn word(&mut self) -> String {
        let end = self.0.find(|letter: char| letter.is_whitespace() || "<>=!".contains(letter));
        let (word, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = rest.trim_start();
        word.to_lowercase()
    }

    fn rule(mut self) -> Result<Rule> {
        let mut conditions = Vec::new();
        let mut word = self.word();
        while word == if conditions.is_empty() { "when" } else { "and" } {
            conditions.push(self.condition()?);
            word = self.word();
        }
        let effect = match word.as_str() {
            "hint" => Effect::Hint(self.0.into()),
            "win" => Effect::Win(self.0.into()),
            "mark" => match self.word() {
                name if !name.is_empty() && self.0.is_empty() => Effect::Mark(name),
                _ => return Err(Error::invalid("mark takes one name")),
            },
            _ => return Err(Error::invalid(format!("expected hint, win or mark, not {word:?}"))),
        };
        Ok(Rule { conditions, effect })
    }

    fn condition(&mut self) -> Result<Condition> {
        let fact = self.word();
        let found = COMPARISONS.iter().find_map(|&(sign, holds)| Some((self.0.strip_prefix(sign)?, holds)));
        let absent = || Error::invalid(format!("expected a comparison (< <= == != >= >) after {fact:?}"));
        let (rest, holds) = found.ok_or_else(absent)?;
        self.0 = rest.trim_start();
        let word = self.word();
        let value = word.parse().ok().filter(|value: &f64| value.is_finite());
        let value = value.ok_or_else(|| Error::invalid(format!("expected a number, not {word:?}")))?;
        Ok(Condition { fact, holds, value })
    }
}
