//! Arithmetic, angles, points and strings.

use greenroom_core::windows_1252;
use greenroom_gfx::Point;

use super::{Arguments, Command, give};
use crate::format::{Angle, Position};
use crate::script::Value;
use crate::script::Word::{self, *};

/// Two places, as packed points or as their coordinates.
fn two_places(given: &Arguments) -> greenroom_core::Result<[Position; 2]> {
    let ground = |x, y| Position([x, y, 0]);
    Ok(match given.values.len() {
        6.. => [given.position(0)?, given.position(3)?],
        4.. => [ground(given.number(0)?, given.number(1)?), ground(given.number(2)?, given.number(3)?)],
        _ => [given.point(0)?, given.point(1)?].map(|Point { x, y }| ground(x, y)),
    })
}

/// With no separator, each character is a word.
fn words(text: &str, separator: &str) -> Vec<String> {
    if separator.is_empty() {
        text.chars().map(String::from).collect()
    } else {
        text.split(separator).map(String::from).collect()
    }
}

pub(super) fn find(word: Word) -> Option<Command> {
    Some(match word {
        Random => |play, given| give(play.world.draw_lot(given.number(0)?)),
        Sqrt => |_, given| give(given.number(0)?.max(0).isqrt()),
        CalcMod => |_, given| give(given.number(0)?.checked_rem_euclid(given.number(1)?).unwrap_or(0)),
        CalcAnd => |_, given| give(given.number(0)? & given.number(1)?),
        CalcOr => |_, given| give(given.number(0)? | given.number(1)?),
        CalcRgb => {
            |_, given| give(given.position(0)?.0.iter().fold(0, |colour, level| colour << 8 | level & 0xff))
        }
        SimpleToDeg => |_, given| give((i64::from(given.number(0)?) * i64::from(Angle::TURN) / 360) as i32),
        DegToSimple => |_, given| give((i64::from(given.number(0)?) * 360 / i64::from(Angle::TURN)) as i32),
        DegMask => |_, given| give(given.angle(0)?),
        DegDiff => |_, given| give(given.angle(0)?.distance(given.angle(1)?)),
        CalcTurn => |_, given| give(given.angle(0)?.towards(given.angle(1)?, given.number(2)?)),
        CalcDeg => |_, given| two_places(given).map(|[from, to]| from.bearing(to).into()),
        CalcDist => |_, given| two_places(given).map(|[from, to]| (from.distance(to) as i32).into()),
        CalcVectX => |_, given| give((given.angle(0)?.sin_cos().1 * f64::from(given.number(1)?)) as i32),
        CalcVectY => |_, given| give((given.angle(0)?.sin_cos().0 * f64::from(given.number(1)?)) as i32),
        MakePoint => |_, given| give(given.pixel(0)?),
        PointX => |_, given| give(given.point(0)?.x),
        PointY => |_, given| give(given.point(0)?.y),
        StringToNum => |_, given| give(given.number(0)?),
        NumToString => |_, given| give(given.number(0)?.to_string()),
        StringLength => |_, given| give(given.name(0)?.chars().count()),
        StringToAscii => {
            |_, given| give(windows_1252::encode(&given.name(0)?).first().map_or(0, |&code| i32::from(code)))
        }
        AsciiToString => |_, given| give(windows_1252::decode(&[given.number(0)? as u8])),
        Substring => |_, given| {
            let text = given.name(0)?.to_ascii_lowercase();
            give(
                text.find(&given.name(1)?.to_ascii_lowercase())
                    .map_or(Value::from(-1), |at| (text[..at].chars().count() + 1).into()),
            )
        },
        FindWord => |_, given| {
            let index = (given.number(2)? as usize).wrapping_sub(1);
            give(words(&given.name(0)?, &given.name(1)?).into_iter().nth(index).unwrap_or_default())
        },
        PutWord => |_, given| {
            let (separator, new) = (given.name(1)?, given.name(3)?.to_string());
            let (mut words, index) =
                (words(&given.name(0)?, &separator), given.number(2)?.clamp(1, 256) as usize - 1);
            if !separator.is_empty() {
                words.resize(words.len().max(index + 1), String::new());
                words[index] = new;
            } else if index <= words.len() {
                words.insert(index, new);
            } else {
                words.clear();
            }
            give(words.join(&separator))
        },
        _ => return None,
    })
}
