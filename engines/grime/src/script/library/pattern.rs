//! Lua 3.1's patterns. They have `*`, `-` and `?`; `+` is an ordinary character.

use std::ops::Range;

use greenroom_core::limits;

type Result<T> = std::result::Result<T, &'static str>;

fn in_class(byte: u8, class: u8) -> bool {
    let holds = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == 0x0b,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        _ => return byte == class,
    };
    holds == class.is_ascii_lowercase()
}

/// Splits off the first item: a character, a class or a set.
pub fn first_item(pattern: &[u8]) -> Result<(&[u8], &[u8])> {
    let length = match pattern {
        [b'%'] | [] => return Err("incorrect pattern (ends with `%')"),
        [b'%', ..] => 2,
        [b'[', rest @ ..] => {
            let mut end = 1 + usize::from(rest.starts_with(b"^"));
            loop {
                end += 1 + usize::from(pattern.get(end) == Some(&b'%'));
                if *pattern.get(end).ok_or("incorrect pattern (missing `]')")? == b']' {
                    break end + 1;
                }
            }
        }
        _ => 1,
    };
    Ok(pattern.split_at(length))
}

pub fn item_matches(item: &[u8], byte: u8) -> bool {
    match item {
        [b'.'] => true,
        [b'%', class] => in_class(byte, *class),
        [b'[', b'^', set @ .., b']'] => !in_set(set, byte),
        [b'[', set @ .., b']'] => in_set(set, byte),
        _ => item == [byte],
    }
}

fn in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let found;
        (found, set) = match set {
            [] => return false,
            [b'%', class, rest @ ..] => (in_class(byte, *class), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [one, rest @ ..] => (*one == byte, rest),
        };
        if found {
            return true;
        }
    }
}

pub struct Matcher<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    pub anchored: bool,
    /// Starts, and the ends of those that are closed.
    captures: Vec<(usize, Option<usize>)>,
    pub steps: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(text: &'a [u8], pattern: &'a [u8]) -> Self {
        let rest = pattern.strip_prefix(b"^");
        Self {
            text,
            pattern: rest.unwrap_or(pattern),
            anchored: rest.is_some(),
            captures: Vec::new(),
            steps: 0,
        }
    }

    /// The first match from `start` on.
    pub fn find(&mut self, start: usize) -> Result<Option<Range<usize>>> {
        for start in start..=if self.anchored { start } else { self.text.len() } {
            self.captures.clear();
            if let Some(end) = self.rest(start, self.pattern, 0)? {
                return Ok(Some(start..end));
            }
        }
        Ok(None)
    }

    pub fn captures(&self) -> Result<Vec<&'a [u8]>> {
        (b'1'..).take(self.captures.len()).map(|digit| self.capture(digit)).collect()
    }

    pub fn capture(&self, digit: u8) -> Result<&'a [u8]> {
        match self.captures.get(usize::from(digit.wrapping_sub(b'1'))) {
            Some(&(start, Some(end))) => Ok(&self.text[start..end]),
            _ => Err("invalid capture index"),
        }
    }

    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Option<usize> {
        let mut depth = 1;
        let inside = self.text[at..].strip_prefix(&[open])?;
        let length = inside.iter().position(|&byte| {
            self.steps += 1;
            depth += if byte == close { -1 } else { i32::from(byte == open) };
            depth == 0
        });
        Some(at + length? + 2)
    }

    /// Where a match of `pattern` at `at` ends.
    fn rest(&mut self, mut at: usize, mut pattern: &[u8], depth: usize) -> Result<Option<usize>> {
        loop {
            self.steps += 1;
            if self.steps > limits::PATTERN_STEPS || depth > limits::PATTERN_DEPTH || self.captures.len() > 9
            {
                return Err("pattern too complex");
            }
            let advanced;
            (advanced, pattern) = match pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok(Some(at).filter(|_| at == self.text.len())),
                [b'(', rest @ ..] => {
                    self.captures.push((at, None));
                    let end = self.rest(at, rest, depth + 1)?;
                    self.captures.pop_if(|_| end.is_none());
                    return Ok(end);
                }
                [b')', rest @ ..] => {
                    let open = self
                        .captures
                        .iter()
                        .rposition(|capture| capture.1.is_none())
                        .ok_or("invalid pattern capture")?;
                    self.captures[open].1 = Some(at);
                    let end = self.rest(at, rest, depth + 1)?;
                    self.captures[open].1 = end.map(|_| at);
                    return Ok(end);
                }
                [b'%', b'b', open, close, rest @ ..] => (self.balanced(at, *open, *close), rest),
                [b'%', digit @ b'0'..=b'9', rest @ ..] => {
                    let captured = self.capture(*digit)?;
                    (self.text[at..].starts_with(captured).then_some(at + captured.len()), rest)
                }
                _ => match first_item(pattern)? {
                    (item, [kind @ (b'*' | b'-' | b'?'), rest @ ..]) => {
                        return self.repeated(at, item, *kind, rest, depth + 1);
                    }
                    (item, rest) => {
                        (self.text.get(at).filter(|&&byte| item_matches(item, byte)).map(|_| at + 1), rest)
                    }
                },
            };
            let Some(next) = advanced else { return Ok(None) };
            at = next;
        }
    }

    fn repeated(
        &mut self,
        at: usize,
        item: &[u8],
        kind: u8,
        rest: &[u8],
        depth: usize,
    ) -> Result<Option<usize>> {
        let text = self.text;
        let fits = |at: usize| text.get(at).is_some_and(|&byte| item_matches(item, byte));
        let most = if kind == b'?' { 1 } else { usize::MAX };
        let mut end =
            if kind == b'-' { at } else { at + (at..).take(most).take_while(|&at| fits(at)).count() };
        loop {
            if let Some(found) = self.rest(end, rest, depth)? {
                return Ok(Some(found));
            }
            match kind {
                b'-' if fits(end) => end += 1,
                b'*' | b'?' if end > at => end -= 1,
                _ => return Ok(None),
            }
        }
    }
}
