//! Values and the operators on them.

use std::fmt;

use greenroom_core::{Error, Result};
use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use super::Word;
use crate::format::{Angle, Name, Version};

/// Strings are Pascal's.
const LONGEST_TEXT: usize = 255;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Number(i32),
    /// What an action gives. It counts as 0, and the console does not print it.
    Nothing,
    Truth(bool),
    Text(Name),
}

impl Default for Value {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl Value {
    pub fn number(&self) -> i32 {
        match self {
            Self::Nothing => 0,
            Self::Truth(truth) => (*truth).into(),
            Self::Number(number) => *number,
            Self::Text(text) => {
                let text = text.trim_start();
                let digits = text
                    .strip_prefix(['-', '+'])
                    .unwrap_or(text)
                    .chars()
                    .map_while(|digit| digit.to_digit(10));
                let size = digits.fold(0i32, |sum, digit| sum.wrapping_mul(10).wrapping_add(digit as i32));
                if text.starts_with('-') { size.wrapping_neg() } else { size }
            }
        }
    }

    pub fn truth(&self) -> bool {
        if let Self::Text(text) = self { !text.is_empty() } else { self.number() != 0 }
    }

    pub fn text(&self) -> Name {
        if let Self::Text(text) = self { text.clone() } else { self.to_string().into() }
    }

    pub fn point(&self) -> Point {
        Point::new(self.number() >> 16, (self.number() as i16).into())
    }

    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(_), _) | (_, Self::Text(_)) => self.text() == other.text(),
            _ => self.number() == other.number(),
        }
    }

    /// True and false join as 1 and 0.
    fn joinable(&self) -> Self {
        if let Self::Truth(truth) = *self { Self::Number(truth.into()) } else { self.clone() }
    }

    /// Version 4 refuses operands of the wrong type; version 5 converts them.
    pub fn combine(&self, operator: Word, other: &Self, version: Version) -> Result<Self> {
        let fits = |value: &Self| match operator {
            // What a missing thing answers stands for any type.
            _ if *value == Self::Nothing => true,
            Word::Equal | Word::Unequal => true,
            Word::Join => matches!(value, Self::Text(_)),
            Word::And | Word::Or => matches!(value, Self::Truth(_)),
            _ => matches!(value, Self::Number(_)),
        };
        if version == Version::Four && !(fits(self) && fits(other)) {
            return Err(Error::invalid(format!("{self} {} {other} mixes types", operator.name(version))));
        }
        let (left, right) = (self.number(), other.number());
        Ok(match operator {
            Word::Plus => left.wrapping_add(right).into(),
            Word::Minus => left.wrapping_sub(right).into(),
            Word::Times => left.wrapping_mul(right).into(),
            Word::Divide if right == 0 && version == Version::Four => {
                return Err(Error::invalid("division by zero"));
            }
            Word::Divide if right == 0 => 0.into(),
            Word::Divide => left.wrapping_div(right).into(),
            Word::And => (self.truth() && other.truth()).into(),
            Word::Or => (self.truth() || other.truth()).into(),
            Word::Join => format!("{}{}", self.joinable(), other.joinable()).into(),
            Word::Equal => self.equals(other).into(),
            Word::Unequal => (!self.equals(other)).into(),
            Word::Greater => (left > right).into(),
            Word::Less => (left < right).into(),
            Word::AtLeast => (left >= right).into(),
            _ => (left <= right).into(),
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => 0.fmt(f),
            Self::Truth(truth) => truth.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

macro_rules! conversions {
    ($($type:ty, |$from:pat_param| $value:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($from: $type) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    (), |()| Self::Nothing;
    bool, |truth| Self::Truth(truth);
    i32, |number| Self::Number(number);
    usize, |count| Self::Number(count as i32);
    Angle, |angle| Self::Number(angle.parts());
    Point, |point| Self::Number(point.x << 16 | point.y & 0xffff);
    Name, |text| Self::Text(text);
    &str, |text| Self::Text(text.char_indices().nth(LONGEST_TEXT).map_or(text, |(end, _)| &text[..end]).into());
    String, |text| text.as_str().into();
}
