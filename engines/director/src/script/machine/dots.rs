//! What dot syntax compiles `thing.name[index]` to: `getProp`, `getPropRef`, `setProp` and `count` with the
//! name as a symbol, and the commands on a chunk that such a call has found.

use std::sync::Arc;

use super::Owner;
use super::execute::Execution;
use super::variables::Variable;
use crate::format::lingo::{ChunkKind, Name, Placement};
use crate::script::library;
use crate::script::values::chunks::Chunk;
use crate::script::values::{Fallible, Part, Text, Value, fault};

fn chunk_kind(name: &Name) -> Option<ChunkKind> {
    let paragraphs = (name.folded() == "paragraph").then_some(ChunkKind::Line);
    ChunkKind::ALL.into_iter().find(|kind| kind.name() == name.folded()).or(paragraphs)
}

/// `range` is one index, or the first and the last.
fn narrowed(mut chunk: Chunk, kind: ChunkKind, range: &[Value]) -> Fallible<Chunk> {
    let range = library::Arguments(range);
    // An index of 0 would mean that the kind is not named at all.
    chunk.0[kind as usize] =
        (Some(range[0].integer()?).filter(|&first| first != 0).unwrap_or(-1), range[1].integer()?);
    Ok(chunk)
}

impl Execution<'_> {
    pub fn text_of(&mut self, part: &Part) -> Fallible<Text> {
        let whole = self.read(&part.whole)?;
        let values = &self.machine.values;
        Ok(if part.chunk == Chunk::default() {
            values.text(&whole)
        } else {
            values.chunk(&values.text(&whole), part.chunk)
        })
    }

    /// A variable that was pushed for its chunks' sake may hold anything.
    pub fn settled(&mut self, value: &Value) -> Fallible<Value> {
        match value {
            Value::Part(part) if part.chunk == Chunk::default() => self.read(&part.whole),
            Value::Part(part) => self.text_of(part).map(Value::from),
            other => Ok(other.clone()),
        }
    }

    /// The owner of a chunk's style, if it lies in a member.
    pub fn styled(part: &Part) -> Option<Owner> {
        let Variable::Field(member) = &part.whole else { return None };
        Some(Owner::ChunkOfField(member.clone(), part.chunk))
    }

    fn as_part(&mut self, value: &Value) -> Fallible<Option<Part>> {
        let member =
            |member: &Value| Part { whole: Variable::Field(member.clone()), chunk: Chunk::default() };
        Ok(match value {
            Value::Part(part) if part.chunk != Chunk::default() => Some((**part).clone()),
            Value::Part(part) => match self.read(&part.whole)? {
                held @ Value::Member(_) => Some(member(&held)),
                Value::List(_) | Value::Instance(_) => None,
                _ => Some((**part).clone()),
            },
            Value::Member(_) => Some(member(value)),
            _ => None,
        })
    }

    fn on_chunks(
        &mut self,
        call: &str,
        object: &Value,
        kind: ChunkKind,
        rest: &[Value],
    ) -> Fallible<Option<Value>> {
        let part = self.as_part(object)?;
        match (call, part, rest) {
            ("getpropref", Some(part), _) => {
                return Ok(Some(Value::Part(Arc::new(Part {
                    chunk: narrowed(part.chunk, kind, rest)?,
                    ..part
                }))));
            }
            ("setprop", Some(part), [range @ .., new]) => {
                return self
                    .put(&part.whole, Some(narrowed(part.chunk, kind, range)?), Placement::Into, new.clone())
                    .map(|()| Some(Value::Void));
            }
            _ => {}
        }
        let text = match (self.as_part(object)?, object) {
            (Some(part), _) => self.text_of(&part)?,
            (None, Value::List(_) | Value::Instance(_) | Value::Part(_)) => return Ok(None),
            (None, other) => self.machine.values.text(other),
        };
        let values = &self.machine.values;
        Ok(Some(match call {
            "count" => Value::count(values.chunk_count(&text, kind)),
            "setprop" => return fault("expected a variable or a member"),
            _ => values.chunk(&text, narrowed(Chunk::default(), kind, rest)?).into(),
        }))
    }

    /// `None` if the call is not one of these.
    pub fn dotted_call(&mut self, call: &str, arguments: &[Value]) -> Fallible<Option<Value>> {
        let placement = match call {
            "setcontents" => Some(Placement::Into),
            "setcontentsafter" => Some(Placement::After),
            "setcontentsbefore" => Some(Placement::Before),
            _ => None,
        };
        match (call, arguments) {
            (_, [Value::Part(part), new]) if let Some(placement) = placement => {
                self.put(&part.whole, Some(part.chunk), placement, new.clone())?
            }
            ("delete", [Value::Part(part)]) => {
                self.edit(&part.whole, |text, values| part.chunk.delete(text, values))?
            }
            ("hilite", [Value::Part(part)]) if let Some(owner) = Self::styled(part) => {
                self.set(&owner, "selected", true.into())?
            }
            ("count", [object, Value::Symbol(name), rest @ ..])
            | ("getprop" | "getpropref", [object, Value::Symbol(name), rest @ ..])
            | ("setprop", [object, Value::Symbol(name), rest @ ..])
                if rest.len() >= usize::from(call != "count") + usize::from(call == "setprop") =>
            {
                if let Some(kind) = chunk_kind(name)
                    && let Some(result) = self.on_chunks(call, object, kind, rest)?
                {
                    return Ok(Some(result));
                }
                return self.on_items(call, object, name, rest).map(Some);
            }
            ("getpropref", [object, Value::Symbol(name)]) => return self.property(object, name).map(Some),
            _ => return Ok(None),
        }
        Ok(Some(Value::Void))
    }

    fn on_items(&mut self, call: &str, object: &Value, name: &Name, rest: &[Value]) -> Fallible<Value> {
        let list = self.property(object, name)?;
        let function = match call {
            "count" => "count",
            "setprop" => "setat",
            _ => "getat",
        };
        let arguments = [std::slice::from_ref(&list), rest].concat();
        let result = library::call(self.machine, function, &arguments)?.unwrap_or_default();
        // The world hands out copies of its points and lists.
        if call == "setprop" && !matches!(self.settled(object)?, Value::List(_) | Value::Instance(_)) {
            self.set_property(object, name, list)?;
        }
        Ok(result)
    }

    /// `object.name`
    pub fn property(&mut self, object: &Value, name: &Name) -> Fallible<Value> {
        if matches!(object, Value::Member(_)) && name.folded() == "selectedtext" {
            let ends = self.machine.property(self.host, object, &"selection".into())?;
            let ends = self.machine.values.heap.point(&ends)?;
            let chunk =
                Chunk::of(ChunkKind::Char, ends.x.saturating_add(1), if ends.y == 0 { -1 } else { ends.y });
            return Ok(Value::Part(Arc::new(Part { whole: Variable::Field(object.clone()), chunk })));
        }
        let Value::Part(part) = object else { return self.machine.property(self.host, object, name) };
        match Self::styled(part).filter(|_| name.folded() != "length") {
            Some(_) if name.folded() == "ref" => Ok(object.clone()),
            Some(owner) => self.host.get(self.machine, &owner, name.folded()),
            None => self.settled(object).and_then(|value| self.machine.property(self.host, &value, name)),
        }
    }

    pub fn set_property(&mut self, object: &Value, name: &Name, value: Value) -> Fallible<()> {
        self.thread.has_acted = true;
        match object {
            Value::Part(part) if let Some(owner) = Self::styled(part) => {
                self.set(&owner, name.folded(), value)
            }
            // These are values here, so what holds one gets the changed copy.
            Value::Colour(_) | Value::Date(_) => match library::with_property(object, name.folded(), &value)?
            {
                Some(changed) => self
                    .last_read
                    .take()
                    .filter(|variable| self.read(variable).as_ref() == Ok(object))
                    .map_or(Ok(()), |variable| self.write(&variable, changed)),
                None => fault(format!("{} has no property {name}", object.kind())),
            },
            _ => self
                .settled(object)
                .and_then(|object| self.machine.set_property(self.host, &object, name, value)),
        }
    }
}
