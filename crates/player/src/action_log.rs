//! Actions in the order of their ticks, packed, since a player keeps all of its own for as long as it runs.

use std::{fmt, iter};

use greenroom_core::{Input, Key};

use crate::Action;

/// The most that is read through to find a tick, but for long texts.
const BYTES_BETWEEN_MARKS: usize = 256;

/// Each action is the ticks since the one before, its kind and its values, as numbers of seven bits a byte.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct ActionLog {
    bytes: Vec<u8>,
    marks: Vec<Place>,
    last_tick: u64,
}

/// Between two actions.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Place {
    offset: usize,
    /// That of the action before.
    tick: u64,
}

impl ActionLog {
    /// `tick` is no earlier than any so far.
    pub fn push(&mut self, tick: u64, action: &Action) {
        let offset = self.bytes.len();
        if offset - self.marks.last().map_or(0, |mark| mark.offset) >= BYTES_BETWEEN_MARKS {
            self.marks.push(Place { offset, tick: self.last_tick });
        }
        // The sign goes in the lowest bit, so that small numbers of either sign are short.
        let signed = |number: i32| u64::from(((number << 1) ^ (number >> 31)) as u32);
        let (kind, values, text): (u64, &[u64], &str) = match action {
            &Action::Input(Input::Move { x, y }) => (0, &[signed(x), signed(y)], ""),
            &Action::Input(Input::Look { dx, dy }) => (1, &[signed(dx), signed(dy)], ""),
            &Action::Input(Input::Stick { x, y }) => (2, &[signed(x), signed(y)], ""),
            &Action::Input(Input::Press(key)) => (3, &[key as u64], ""),
            &Action::Input(Input::Release(key)) => (4, &[key as u64], ""),
            Action::Input(Input::Type(text)) => (5, &[text.len() as u64], text),
            Action::Eval(code) => (6, &[code.len() as u64], code),
        };
        for mut number in [tick - self.last_tick, kind].into_iter().chain(values.iter().copied()) {
            while number >= 0x80 {
                self.bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.bytes.push(number as u8);
        }
        self.bytes.extend(text.bytes());
        self.last_tick = tick;
    }

    pub fn last_tick(&self) -> u64 {
        self.last_tick
    }

    /// Those of `tick` and later.
    pub fn since(&self, tick: u64) -> impl Iterator<Item = (u64, Action)> {
        let mut place = self.end_of_those(|own| own < tick);
        iter::from_fn(move || self.read(&mut place).map(|action| (place.tick, action)))
    }

    pub fn drop_after(&mut self, tick: u64) {
        if tick < self.last_tick {
            let end = self.end_of_those(|own| own <= tick);
            self.bytes.truncate(end.offset);
            self.marks.retain(|mark| mark.offset < end.offset);
            self.last_tick = end.tick;
        }
    }

    fn end_of_those(&self, is_early: impl Fn(u64) -> bool) -> Place {
        let marks = &self.marks[..self.marks.partition_point(|mark| is_early(mark.tick))];
        let mut end = marks.last().copied().unwrap_or_default();
        let mut next = end;
        while self.read(&mut next).is_some() && is_early(next.tick) {
            end = next;
        }
        end
    }

    fn read(&self, place: &mut Place) -> Option<Action> {
        place.tick += self.number(place)?;
        Some(Action::Input(match self.number(place)? {
            0 => Input::Move { x: self.signed(place)?, y: self.signed(place)? },
            1 => Input::Look { dx: self.signed(place)?, dy: self.signed(place)? },
            2 => Input::Stick { x: self.signed(place)?, y: self.signed(place)? },
            3 => Input::Press(*Key::ALL.get(self.number(place)? as usize)?),
            4 => Input::Release(*Key::ALL.get(self.number(place)? as usize)?),
            5 => Input::Type(self.text(place)?),
            _ => return self.text(place).map(Action::Eval),
        }))
    }

    fn number(&self, place: &mut Place) -> Option<u64> {
        let rest = self.bytes.get(place.offset..)?;
        let digits = &rest[..=rest.iter().position(|&byte| byte < 0x80)?];
        place.offset += digits.len();
        Some(digits.iter().rev().fold(0, |number, &digit| number << 7 | u64::from(digit & 0x7f)))
    }

    fn signed(&self, place: &mut Place) -> Option<i32> {
        self.number(place).map(|number| (number >> 1) as i32 ^ -((number & 1) as i32))
    }

    fn text(&self, place: &mut Place) -> Option<String> {
        let length = self.number(place)? as usize;
        let text = self.bytes.get(place.offset..)?.get(..length)?;
        place.offset += length;
        Some(String::from_utf8_lossy(text).into())
    }
}

/// They come in the order of their ticks.
impl FromIterator<(u64, Action)> for ActionLog {
    fn from_iter<I: IntoIterator<Item = (u64, Action)>>(actions: I) -> Self {
        let mut log = Self::default();
        actions.into_iter().for_each(|(tick, action)| log.push(tick, &action));
        log
    }
}

impl fmt::Debug for ActionLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.since(0)).finish()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn action() -> impl Strategy<Value = Action> {
        let key = || proptest::sample::select(Key::ALL);
        let input = prop_oneof![
            any::<(i32, i32)>().prop_map(|(x, y)| Input::Move { x, y }),
            Just(Input::Look { dx: i32::MIN, dy: i32::MAX }),
            (-127..128, -127..128).prop_map(|(x, y)| Input::Stick { x, y }),
            key().prop_map(Input::Press),
            key().prop_map(Input::Release),
            ".{0,200}".prop_map(Input::Type),
        ];
        prop_oneof![6 => input.prop_map(Action::Input), 1 => ".*".prop_map(Action::Eval)]
    }

    proptest! {
        #![proptest_config(greenroom_testkit::seeded(40))]

        #[test]
        fn it_behaves_as_a_plain_list(
            mut list in prop::collection::vec((prop_oneof![9 => 1..40u64, 1 => Just(u64::MAX)], action()), 0..200),
            tick in 0..42u64,
        ) {
            list.sort_by_key(|entry| entry.0);
            let mut log = ActionLog::from_iter(list.clone());
            assert!(log.since(tick).eq(list.iter().filter(|entry| entry.0 >= tick).cloned()));
            log.drop_after(tick);
            assert_eq!(log, list.into_iter().filter(|entry| entry.0 <= tick).collect());
        }
    }
}
