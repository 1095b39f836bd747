//! Input as text: what `--input` reads and `--record` writes.

use std::fmt::{self, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use greenroom_core::{Context, Error, Input, Options, Result, limits, typed_text};

use crate::action_log::ActionLog;

/// One thing done before a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// A key, the mouse or a stick.
    Input(Input),
    /// A console line, in the game's own language.
    Eval(String),
}

/// Actions by tick, and what it takes to replay them. `to_string` gives the file's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputFile {
    seed: u64,
    start: Option<String>,
    parameters: Vec<(String, String)>,
    /// The engine and the fingerprint of the game that it was made with.
    pub(crate) game: Option<(String, u64)>,
    /// The save that it starts from.
    pub(crate) save: Option<Vec<u8>>,
    /// Where a recording stopped.
    ticks: Option<u64>,
    actions: ActionLog,
}

impl InputFile {
    pub(crate) fn recording(options: &Options) -> Self {
        let (start, parameters) = (options.start.clone(), options.parameters.clone());
        Self { seed: options.seed, start, parameters, ticks: Some(0), ..Self::default() }
    }

    /// `tick` is no earlier than any so far.
    pub(crate) fn record(&mut self, tick: u64, action: &Action) {
        self.actions.push(tick, action);
    }

    /// Ends the recording at `tick`, dropping whatever comes later.
    pub(crate) fn end_at(&mut self, tick: u64) {
        self.actions.drop_after(tick);
        self.ticks = Some(tick);
    }

    pub(crate) fn drop_up_to(&mut self, tick: u64) {
        self.actions = self.actions.since(tick).skip_while(|&(own, _)| own == tick).collect();
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark. An error names its line.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = typed_text(bytes)?;
        let (mut file, mut actions) = (Self::default(), Vec::new());
        for (index, line) in text.trim_end_matches('\x1a').lines().enumerate() {
            let line = Line(line.trim_start_matches('\u{feff}'));
            file.parse_line(line, &mut actions).within(|| format!("line {}", index + 1))?;
        }
        actions.sort_by_key(|&(tick, _)| tick);
        file.actions = actions.into_iter().collect();
        let unpack = |packed: Vec<u8>| {
            miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, limits::FILE_BYTES)
                .map_err(|_| Error::damaged("its save lines are incomplete or changed"))
        };
        file.save = file.save.map(unpack).transpose()?;
        Ok(file)
    }

    fn parse_line(&mut self, mut line: Line<'_>, actions: &mut Vec<(u64, Action)>) -> Result<()> {
        let first = line.word();
        match first.to_ascii_lowercase().as_str() {
            "" => {}
            "seed" => self.seed = line.number("the seed", 0..=u64::MAX)?,
            "ticks" => self.ticks = Some(line.number("the last tick", 0..=u64::MAX)?),
            "start" => self.start = Some(line.text()?),
            "game" => {
                let (engine, digits) = (line.word().to_ascii_lowercase(), line.word());
                let fingerprint =
                    u64::from_str_radix(digits, 16).map_err(|_| expected("a fingerprint", digits))?;
                self.game = Some((engine, fingerprint));
            }
            "save" => {
                let (word, packed) = (line.word(), self.save.get_or_insert_default());
                BASE64_STANDARD.decode_vec(word, packed).map_err(|_| expected("base64", word))?;
            }
            "param" => self.parameters.push((line.text()?, line.text()?)),
            _ => {
                let tick = first.parse().ok().filter(|&tick| tick > 0);
                let tick = tick.ok_or_else(|| expected("a tick, counted from 1", first))?;
                actions.push((tick, line.action()?));
            }
        }
        match line.word() {
            "" => Ok(()),
            extra => Err(expected("the end of the line", extra)),
        }
    }

    /// The seed, start and parameters that the file carries.
    pub fn options(&self) -> Options {
        let (start, parameters) = (self.start.clone(), self.parameters.clone());
        Options { seed: self.seed, start, parameters, ..Options::default() }
    }

    /// What applies before step `tick`.
    pub fn at(&self, tick: u64) -> impl Iterator<Item = Action> {
        self.actions.since(tick).map_while(move |(own, action)| (own == tick).then_some(action))
    }

    /// Where a replay ends; 0 if the file is empty.
    pub fn last_tick(&self) -> u64 {
        self.ticks.unwrap_or(0).max(self.actions.last_tick())
    }
}

fn expected(what: &str, found: &str) -> Error {
    let found = if found.is_empty() { "nothing".into() } else { format!("{:?}", format!("{found:.40}")) };
    Error::invalid(format!("expected {what}, found {found}"))
}

/// What is left of a line.
struct Line<'a>(&'a str);

impl<'a> Line<'a> {
    /// Empty at the end and at a comment.
    fn word(&mut self) -> &'a str {
        let rest = self.0.trim_start();
        let (word, rest) =
            rest.split_at(rest.find(|c: char| c.is_whitespace() || c == '#').unwrap_or(rest.len()));
        self.0 = rest;
        word
    }

    fn number<T: FromStr + PartialOrd + fmt::Display>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let word = self.word();
        let number = word.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            expected(&format!("{what}, a whole number from {} to {}", range.start(), range.end()), word)
        })
    }

    fn pair(&mut self, most: i32) -> Result<(i32, i32)> {
        Ok((self.number("X", -most..=most)?, self.number("Y", -most..=most)?))
    }

    fn text(&mut self) -> Result<String> {
        let mut characters = self.0.trim_start().chars();
        // Word processors curl the quotes.
        let close = match characters.next() {
            Some('"') => '"',
            Some('“') => '”',
            _ => return Err(expected("text in double quotes", self.word())),
        };
        let mut text = String::new();
        while let Some(character) = characters.next() {
            if character == close {
                self.0 = characters.as_str();
                return Ok(text);
            }
            let next = characters.clone().next().filter(|_| character == '\\');
            match ESCAPES.iter().find(|(letter, _)| Some(*letter) == next) {
                Some(&(_, meant)) => {
                    text.push(meant);
                    characters.next();
                }
                None => text.push(character),
            }
        }
        Err(Error::invalid("the text has no closing quote"))
    }

    fn action(&mut self) -> Result<Action> {
        let verb = self.word();
        Ok(Action::Input(match verb.to_ascii_lowercase().as_str() {
            "move" => self.pair(FARTHEST).map(|(x, y)| Input::Move { x, y })?,
            "look" => self.pair(FARTHEST).map(|(dx, dy)| Input::Look { dx, dy })?,
            "stick" => self.pair(127).map(|(x, y)| Input::Stick { x, y })?,
            "press" => Input::Press(self.word().parse()?),
            "release" => Input::Release(self.word().parse()?),
            "type" => Input::Type(self.text()?),
            "evaltext" => return self.text().map(Action::Eval),
            "eval" => {
                return match bare_code(std::mem::take(&mut self.0)) {
                    "" => Err(expected("code", "")),
                    code => Ok(Action::Eval(code.into())),
                };
            }
            _ => return Err(expected("move, look, stick, press, release, type or eval", verb)),
        }))
    }
}

/// Far outside any picture, and far from overflowing an engine's sums.
const FARTHEST: i32 = 1_000_000;
const ESCAPES: [(char, char); 5] = [('"', '"'), ('\\', '\\'), ('n', '\n'), ('r', '\r'), ('t', '\t')];

/// Lingo's symbols begin with `#`, so in code only a `#` that stands alone starts a comment.
fn bare_code(line: &str) -> &str {
    let mut quoted = false;
    let comment = line.char_indices().find(|&(at, character)| {
        quoted ^= character == '"';
        character == '#'
            && !quoted
            && line[..at].ends_with(char::is_whitespace)
            && line[at + 1..].chars().next().is_none_or(char::is_whitespace)
    });
    line[..comment.map_or(line.len(), |(at, _)| at)].trim()
}

struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match ESCAPES.iter().find(|(_, meant)| *meant == character) {
                Some((letter, _)) => write!(f, "\\{letter}")?,
                None => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(Input::Move { x, y }) => write!(f, "move {x} {y}"),
            Self::Input(Input::Look { dx, dy }) => write!(f, "look {dx} {dy}"),
            Self::Input(Input::Stick { x, y }) => write!(f, "stick {x} {y}"),
            Self::Input(Input::Press(key)) => write!(f, "press {key}"),
            Self::Input(Input::Release(key)) => write!(f, "release {key}"),
            Self::Input(Input::Type(text)) => write!(f, "type {}", Quoted(text)),
            Self::Eval(code)
                if code.is_empty()
                    || code.contains(['\n', '\r'])
                    || bare_code(&format!(" {code}")) != code =>
            {
                write!(f, "evaltext {}", Quoted(code))
            }
            Self::Eval(code) => write!(f, "eval {code}"),
        }
    }
}

impl fmt::Display for InputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((engine, fingerprint)) = &self.game {
            writeln!(f, "game {engine} {fingerprint:016x}")?;
        }
        writeln!(f, "seed {}", self.seed)?;
        if let Some(start) = &self.start {
            writeln!(f, "start {}", Quoted(start))?;
        }
        for (name, value) in &self.parameters {
            writeln!(f, "param {} {}", Quoted(name), Quoted(value))?;
        }
        if let Some(ticks) = self.ticks {
            writeln!(f, "ticks {ticks}")?;
        }
        self.actions.since(0).try_for_each(|(tick, action)| writeln!(f, "{tick} {action}"))?;
        if let Some(save) = &self.save {
            let packed = miniz_oxide::deflate::compress_to_vec_zlib(save, 6);
            packed.chunks(72).try_for_each(|part| writeln!(f, "save {}", BASE64_STANDARD.encode(part)))?;
        }
        Ok(())
    }
}
