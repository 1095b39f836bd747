//! A movie's scripts as lists of actions.

use std::fmt::Write;

use swf::avm1::types::Action;

use crate::format::code::{Extent, Op, Operand, Variable};
use crate::format::timeline::{Command, Handler, Timeline};
use crate::format::{Character, Movie, Text};
use crate::limits;

fn of_timeline(timeline: &Timeline, owner: &str, found: &mut Vec<(String, Extent)>) {
    let handler = |it: &Handler| {
        format!(
            "{:?}",
            swf::ClipEventFlag::from_bits_truncate(it.events).iter_names().map(|it| it.0).collect::<Vec<_>>()
        )
    };
    for (frame, command) in
        (1..).zip(&timeline.frames).flat_map(|(frame, all)| all.iter().map(move |command| (frame, command)))
    {
        match command {
            Command::Actions(code) => found.push((format!("{owner}frame {frame}"), *code)),
            Command::InitActions(id, code) => {
                found.push((format!("sprite {}, before its first use", id.0), *code))
            }
            Command::Place(place) => {
                found.extend(place.handlers.iter().map(|it| {
                    (format!("{owner}frame {frame}, depth {}, {}", place.depth, handler(it)), it.code)
                }));
            }
            _ => {}
        }
    }
}

/// Each with where it belongs.
pub fn scripts(movie: &Movie) -> Vec<(String, Extent)> {
    let mut found = Vec::new();
    of_timeline(&movie.timeline, "", &mut found);
    for (id, character) in &movie.characters {
        match character {
            Character::Sprite(timeline) => of_timeline(timeline, &format!("sprite {}, ", id.0), &mut found),
            Character::Button(button) => found.extend(button.handlers.iter().map(|it| {
                let conditions = swf::ButtonActionCondition::from_bits_truncate(it.events as u16);
                (
                    format!(
                        "button {}, {:?}, key {}",
                        id.0,
                        conditions.iter_names().map(|it| it.0).collect::<Vec<_>>(),
                        it.key
                    ),
                    it.code,
                )
            })),
            _ => {}
        }
    }
    found
}

fn variable(variable: &Variable) -> String {
    match variable {
        Variable::Named(name) => name.to_string(),
        Variable::Register(number) => format!("r{number}"),
    }
}

/// Gives the offset of the first damaged action, if there is one.
pub fn list(movie: &Movie, Extent(mut at, end): Extent, text: &mut String) -> Option<u32> {
    let (mut pool, mut ends) = (std::sync::Arc::<[Text]>::default(), Vec::new());
    while at < end && text.len() < limits::PRINTED_BYTES {
        ends.retain(|&end| at < end);
        let (instruction, indent) = (movie.instruction(at), "  ".repeat(ends.len().min(limits::LAYERS)));
        let operand = |operand: &Operand| match operand {
            Operand::Text(text) => format!("{text:?}"),
            Operand::Constant(index) => {
                pool.get(usize::from(*index)).map_or(format!("c{index}"), |text| format!("{text:.200?}"))
            }
            Operand::Register(number) => format!("r{number}"),
            Operand::Number(number) => number.to_string(),
            Operand::Bool(truth) => truth.to_string(),
            other => format!("{other:?}").to_lowercase(),
        };
        let (line, body) = match &instruction.op {
            Op::Damaged => return Some(at),
            Op::Plain(Action::Jump(it)) => {
                (format!("Jump {}", instruction.next.wrapping_add_signed(it.offset.into())), None)
            }
            Op::Plain(Action::If(it)) => {
                (format!("If {}", instruction.next.wrapping_add_signed(it.offset.into())), None)
            }
            Op::Plain(Action::StoreRegister(it)) => (format!("StoreRegister r{}", it.register), None),
            Op::Plain(action) => (format!("{action:?}"), None),
            Op::Push(operands) => {
                (format!("Push {}", operands.iter().map(operand).collect::<Vec<_>>().join(", ")), None)
            }
            Op::Pool(constants) => {
                pool = constants.clone();
                (format!("ConstantPool of {}", pool.len()), None)
            }
            Op::Function(it) => (
                format!(
                    "Function {}({})",
                    it.name,
                    it.parameters.iter().map(variable).collect::<Vec<_>>().join(", ")
                ),
                Some(it.body),
            ),
            Op::With(body) => ("With".into(), Some(*body)),
            Op::Try(it) => (
                format!("Try to {}, finally from {}", it.body.1, it.finally.0),
                Some(Extent(it.body.0, it.finally.1)),
            ),
            other => (format!("{other:?}"), None),
        };
        _ = writeln!(text, "{at:>7}  {indent}{line}");
        ends.extend(body.map(|body| body.1));
        at = body.map_or(instruction.next, |body| body.0.max(at + 1));
    }
    None
}
