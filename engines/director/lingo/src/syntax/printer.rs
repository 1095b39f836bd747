//! Writes the tree as text that parses back into it.

use super::words::{PRIMARY_EVENTS, STRING_CONSTANTS};
use super::{Block, COMPARISON, Definition, Expression, LOGIC, Statement, Unit};
use crate::format::lingo::{ChunkKind, Name, Placement};
use crate::format::{Dialect, Version};
use crate::values::chunks::last_of_kind;

/// In the movie's character set, with `\n` after each line.
pub fn print(units: &[Unit], version: Version) -> Vec<u8> {
    let mut printer = Printer { dotted: Dialect::of(version).dot_syntax, ..Printer::default() };
    for unit in units {
        printer.unit(unit);
    }
    // Until here each character stands for one byte, as in a `Name`.
    printer.text.chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect()
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
    dotted: bool,
}

impl Printer {
    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("  ", self.depth).chain([line.trim_end(), "\n"]));
    }

    fn gap(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }

    fn declare(&mut self, keyword: &str, declared: &[Name]) {
        for some in declared.chunks(8) {
            self.line(&format!("{keyword} {}", names(some)));
        }
    }

    fn unit(&mut self, unit: &Unit) {
        if let Some(factory) = &unit.factory {
            self.gap();
            self.line(&format!("factory {factory}"));
        } else {
            self.declare("property", &unit.properties);
        }
        self.declare("global", &unit.globals);
        for (index, Definition { name, parameters, body }) in unit.handlers.iter().enumerate() {
            self.gap();
            let Some(name) = name else {
                body.iter().for_each(|line| self.statement(&line.statement));
                continue;
            };
            let keyword = if unit.factory.is_some() { "method" } else { "on" };
            self.line(&format!("{keyword} {name} {}", names(parameters)));
            if index == 0 && unit.factory.is_some() {
                self.declare("  instance", &unit.properties);
            }
            self.block(body);
            self.line("end");
        }
    }

    fn block(&mut self, block: &Block) {
        self.depth += 1;
        block.iter().for_each(|line| self.statement(&line.statement));
        self.depth -= 1;
    }

    fn section(&mut self, heading: &str, block: &Block) {
        self.line(heading);
        self.block(block);
    }

    fn statement(&mut self, statement: &Statement) {
        let last_line = match statement {
            Statement::Global(globals) => return self.declare("global", globals),
            Statement::Set { target, value }
                if self.dotted && !matches!(target, Expression::PropertyOf(..)) =>
            {
                when(target, value).unwrap_or_else(|| format!("{} = {}", text(target), text(value)))
            }
            Statement::Set { target, value } => {
                when(target, value).unwrap_or_else(|| format!("set {} = {}", text(target), text(value)))
            }
            Statement::Put { value, placement, target } => {
                let placement = match placement {
                    Placement::Into => "into",
                    Placement::After => "after",
                    Placement::Before => "before",
                };
                format!("put {} {placement} {}", text(value), text(target))
            }
            Statement::Delete(chunk) => format!("delete {}", text(chunk)),
            Statement::Hilite(chunk) => format!("hilite {}", text(chunk)),
            Statement::Command(Expression::Call(name, arguments)) => command(name, arguments),
            Statement::Command(call) => text(call),
            Statement::If { arms, otherwise, .. } => {
                for (index, (condition, block)) in arms.iter().enumerate() {
                    let keyword = if index == 0 { "if" } else { "else if" };
                    self.section(&format!("{keyword} {} then", text(condition)), block);
                }
                otherwise.iter().for_each(|block| self.section("else", block));
                "end if".into()
            }
            Statement::Case { value, arms, otherwise } => {
                self.line(&format!("case {} of", tight(value)));
                self.depth += 1;
                arms.iter().for_each(|(labels, block)| self.section(&format!("{}:", list(labels)), block));
                otherwise.iter().for_each(|block| self.section("otherwise:", block));
                self.depth -= 1;
                "end case".into()
            }
            Statement::RepeatWhile { condition, body } => {
                self.section(&format!("repeat while {}", text(condition)), body);
                "end repeat".into()
            }
            Statement::RepeatWith { variable, from, to, down, body } => {
                let direction = if *down { "down to" } else { "to" };
                self.section(
                    &format!("repeat with {variable} = {} {direction} {}", text(from), text(to)),
                    body,
                );
                "end repeat".into()
            }
            Statement::RepeatIn { variable, list, body } => {
                self.section(&format!("repeat with {variable} in {}", text(list)), body);
                "end repeat".into()
            }
            Statement::Tell { window, body } => {
                self.section(&format!("tell {}", text(window)), body);
                "end tell".into()
            }
            Statement::Exit => "exit".into(),
            Statement::ExitRepeat => "exit repeat".into(),
            Statement::NextRepeat => "next repeat".into(),
            Statement::Comment(comment) => format!("-- {comment}"),
        };
        self.line(&last_line);
    }
}

/// The `when` form, which is known by the space that it leaves before its text.
fn when(target: &Expression, value: &Expression) -> Option<String> {
    let (Expression::The(property), Expression::String(script)) = (target, value) else { return None };
    let event = property.as_str().strip_suffix("Script").filter(|event| PRIMARY_EVENTS.contains(event))?;
    script.starts_with(b" ").then(|| format!("when {event} then{}", characters(script)))
}

fn command(name: &Name, arguments: &[Expression]) -> String {
    match (name.folded(), arguments) {
        ("play", []) => "play done".into(),
        ("go" | "play", [Expression::Integer(1), movie]) => format!("{name} movie {}", text(movie)),
        ("go" | "play", [frame, movie]) => format!("{name} frame {} of movie {}", tight(frame), text(movie)),
        ("go", [Expression::Symbol(place)]) if ["loop", "next", "previous"].contains(&place.folded()) => {
            format!("go {place}")
        }
        ("go" | "play", [frame @ Expression::Variable(_)]) => format!("{name} ({})", text(frame)),
        ("open", [document, application]) => format!("open {} with {}", text(document), text(application)),
        ("sound", [Expression::Symbol(verb), rest @ ..]) => format!("sound {verb} {}", list(rest)),
        // Without brackets this would index a variable.
        (command, [Expression::List(_) | Expression::PropertyList(_), ..]) if command != "return" => {
            format!("{name}({})", list(arguments))
        }
        (_, [Expression::Variable(method), ..]) if is_method_name(method) => {
            format!("{name}({})", list(arguments))
        }
        _ => format!("{name} {}", list(arguments)),
    }
}

/// By custom, as in `mNew`. Only the look of a call depends on it.
fn is_method_name(name: &Name) -> bool {
    matches!(name.as_str().as_bytes(), [b'm', b'A'..=b'Z', ..])
}

fn characters(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn names(names: &[Name]) -> String {
    names.iter().map(Name::as_str).collect::<Vec<_>>().join(", ")
}

fn list(values: &[Expression]) -> String {
    values.iter().map(text).collect::<Vec<_>>().join(", ")
}

/// In brackets, unless it plainly ends by itself.
fn tight(value: &Expression) -> String {
    use Expression::*;
    match value {
        Integer(0..) | Float(_) | String(_) | Symbol(_) | Variable(_) | Call(..) | Dot(..) | Method(..)
        | Indexed(..) => text(value),
        _ => format!("({})", text(value)),
    }
}

/// In brackets if it has an operator.
fn operand(value: &Expression) -> String {
    if matches!(value, Expression::Chain { .. }) { tight(value) } else { text(value) }
}

/// What stands before a dot.
fn receiver(value: &Expression) -> String {
    match value {
        Expression::Integer(_) | Expression::Float(_) => format!("({})", text(value)),
        _ => tight(value),
    }
}

fn text(value: &Expression) -> String {
    match value {
        Expression::Integer(value) => value.to_string(),
        Expression::Float(value) => format!("{value:?}"),
        Expression::String(bytes) => {
            match STRING_CONSTANTS.iter().find(|(_, constant)| **constant == **bytes) {
                Some((name, _)) => (*name).into(),
                None => format!("\"{}\"", characters(bytes)),
            }
        }
        Expression::Symbol(name) => format!("#{name}"),
        Expression::Variable(name) => name.to_string(),
        Expression::List(values) => format!("[{}]", list(values)),
        Expression::PropertyList(values) if values.is_empty() => "[:]".into(),
        Expression::PropertyList(values) => {
            let pair = |pair: &[Expression]| pair.iter().map(text).collect::<Vec<_>>().join(": ");
            format!("[{}]", values.chunks(2).map(pair).collect::<Vec<_>>().join(", "))
        }
        Expression::Negate(inner) => format!("-{}", tight(inner)),
        Expression::Not(inner) => format!("not {}", tight(inner)),
        Expression::Chain { first, rest } => {
            let precedence = rest[0].0.precedence;
            let part = |part: &Expression| match part {
                Expression::Chain { rest, .. } if rest[0].0.precedence > precedence.max(COMPARISON) => {
                    text(part)
                }
                Expression::SpriteTest { .. } if precedence > LOGIC => tight(part),
                _ => operand(part),
            };
            rest.iter()
                .fold(part(first), |left, (operator, right)| left + " " + operator.text + " " + &part(right))
        }
        Expression::Chunk { kind: ChunkKind::Char, first, last: None, of }
            if let Expression::Integer(first) = **first
                && let Some(kind) = last_of_kind(first) =>
        {
            format!("the last {} in {}", kind.name(), operand(of))
        }
        Expression::Chunk { kind, first, last, of } => {
            let last = last.as_ref().map(|last| format!(" to {}", tight(last))).unwrap_or_default();
            format!("{} {}{last} of {}", kind.name(), tight(first), operand(of))
        }
        Expression::LastChunk(kind, of) => format!("the last {} in {}", kind.name(), operand(of)),
        Expression::ChunkCount(kind, of) => format!("the number of {}s in {}", kind.name(), operand(of)),
        Expression::Reference { noun, id, within } => match within.as_ref().zip(noun.container()) {
            Some((within, container)) => {
                format!("{} {} of {} {}", noun.word(), tight(id), container.word(), tight(within))
            }
            None => format!("{} {}", noun.word(), tight(id)),
        },
        Expression::SpriteTest { sprite, within, other } => {
            format!(
                "sprite {} {} {}",
                tight(sprite),
                if *within { "within" } else { "intersects" },
                // Bare, the word `sprite` would be read as a part of the test.
                if matches!(&**other, Expression::Call(name, _) if name.folded() == "sprite") {
                    format!("({})", text(other))
                } else {
                    tight(other)
                }
            )
        }
        Expression::The(name) => format!("the {name}"),
        Expression::PropertyOf(name, owner) => format!("the {name} of {}", operand(owner)),
        Expression::Call(name, arguments) => format!("{name}({})", list(arguments)),
        Expression::Dot(object, name) => format!("{}.{name}", receiver(object)),
        Expression::Indexed(object, name, indices) => {
            format!(
                "{}.{name}[{}]",
                receiver(object),
                indices.iter().map(text).collect::<Vec<_>>().join("..")
            )
        }
        Expression::New(kind, arguments) => format!("new {kind}({})", list(arguments)),
        Expression::Method(name, arguments) => match (name.folded(), &arguments[..]) {
            ("getat", [object, index]) => format!("{}[{}]", receiver(object), text(index)),
            (_, [object, rest @ ..]) => format!("{}.{name}({})", receiver(object), list(rest)),
            (_, []) => format!("{name}()"),
        },
    }
}
