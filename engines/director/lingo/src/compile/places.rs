//! What can be read and also changed: properties, fields and chunks.

use greenroom_core::Result;

use super::generator::Generator;
use crate::format::lingo::numbered::{self, Owner};
use crate::format::lingo::{ChunkKind, Name, Op, Placement, VariableKind};
use crate::syntax::{Expression, Noun, is_function};

/// How a property is reached once its owner is on the stack.
enum Access {
    Numbered((u8, i32)),
    Movie(Name),
    Object(Name),
}

type Bounds<'a> = [Option<&'a Expression>; 8];

/// Takes chunks off the outside for as long as each lies in a larger kind. Gives what they are of.
fn split_chunks(mut value: &Expression) -> (Bounds<'_>, &Expression) {
    let (mut bounds, mut outer) = ([None; 8], None::<ChunkKind>);
    while let Expression::Chunk { kind, first, last, of } = value
        && outer < Some(*kind)
    {
        bounds[*kind as usize * 2] = Some(&**first);
        bounds[*kind as usize * 2 + 1] = last.as_deref();
        (outer, value) = (Some(*kind), of);
    }
    (bounds, value)
}

impl Generator<'_> {
    fn value_or_zero(&mut self, value: Option<&Expression>) -> Result<()> {
        self.value(value.unwrap_or(&Expression::Integer(0)))
    }

    /// Pushes the eight bounds of a chunk, and gives what it is of.
    pub fn bounds<'e>(&mut self, chunk: &'e Expression) -> Result<&'e Expression> {
        let (bounds, whole) = split_chunks(chunk);
        bounds.into_iter().try_for_each(|bound| self.value_or_zero(bound))?;
        Ok(whole)
    }

    pub fn member(&mut self, id: &Expression, library: Option<&Expression>) -> Result<()> {
        self.value(id)?;
        if self.scope.dialect.cast_libraries { self.value_or_zero(library) } else { Ok(()) }
    }

    /// Pushes what names a holder of text.
    fn container(&mut self, container: &Expression, stride: i32) -> Result<VariableKind> {
        match container {
            Expression::Variable(name) => {
                self.variable(name).map(|variable| self.mention_scaled(name, variable, stride))
            }
            Expression::Reference { noun: Noun::Field | Noun::Cast | Noun::Member, id, within } => {
                self.member(id, within.as_deref()).map(|()| VariableKind::Field)
            }
            _ => Err(self.error("expected a variable or a field")),
        }
    }

    fn chunk_of_container(&mut self, chunk: &Expression) -> Result<VariableKind> {
        let whole = self.bounds(chunk)?;
        self.container(whole, self.scope.stride)
    }

    pub(crate) fn assign(
        &mut self,
        value: &Expression,
        placement: Placement,
        target: &Expression,
    ) -> Result<()> {
        match (placement, target) {
            (Placement::Into, Expression::Variable(name)) => {
                self.assigned = Some(name.clone());
                self.value(value).and_then(|()| self.set(name))?;
                self.assigned = None;
            }
            (Placement::Into, Expression::The(_) | Expression::PropertyOf(..) | Expression::Dot(..)) => {
                let access = self.owner(target)?;
                self.value(value)?;
                match access {
                    Access::Numbered((group, number)) => {
                        self.emit_all([Op::PushInteger(number), Op::SetNumbered(group)])
                    }
                    Access::Movie(name) => self.emit(Op::SetMovieProperty(name)),
                    Access::Object(name) => self.emit(Op::SetObjectProperty(name)),
                }
            }
            (Placement::Into, Expression::Method(name, arguments)) if name.folded() == "getat" => {
                let arguments = [&arguments[..], std::slice::from_ref(value)].concat();
                self.method(&"setAt".into(), &arguments, Op::StatementArguments)?;
            }
            (_, Expression::Chunk { .. }) => {
                self.value(value)?;
                self.chunk_of_container(target).map(|kind| self.emit(Op::PutChunk(placement, kind)))?;
            }
            _ => {
                self.value(value)?;
                self.container(target, self.scope.put_stride)
                    .map(|kind| self.emit(Op::Put(placement, kind)))?;
            }
        }
        Ok(())
    }

    pub fn delete(&mut self, chunk: &Expression) -> Result<()> {
        self.chunk_of_container(chunk).map(|kind| self.emit(Op::DeleteChunk(kind)))
    }

    pub fn hilite(&mut self, chunk: &Expression) -> Result<()> {
        if self.chunk_of_container(chunk)? != VariableKind::Field {
            return Err(self.error("only a field's text can be hilited"));
        }
        self.emit(Op::HiliteChunk);
        Ok(())
    }

    pub(crate) fn get_property(&mut self, property: &Expression) -> Result<()> {
        if let Expression::The(name) = property
            && is_function(name)
        {
            self.emit_all([Op::Arguments(0), Op::GetThe(name.clone())]);
            return Ok(());
        }
        match self.owner(property)? {
            Access::Numbered((group, number)) => {
                self.emit_all([Op::PushInteger(number), Op::GetNumbered(group)])
            }
            Access::Movie(name) => self.emit(Op::GetMovieProperty(name)),
            Access::Object(name) => self.emit(Op::GetObjectProperty(name)),
        }
        Ok(())
    }

    /// Pushes the owner of a property.
    fn owner(&mut self, property: &Expression) -> Result<Access> {
        let version = self.scope.version;
        let (owner, kind, text) = match property {
            Expression::The(name) => {
                if let Some(place) = numbered::find(version, Owner::CastLibrary, name.as_str()) {
                    return self.value_or_zero(None).map(|()| Access::Numbered(place));
                }
                let place = numbered::find(version, Owner::Movie, name.as_str());
                return Ok(place.map_or_else(|| Access::Movie(name.clone()), Access::Numbered));
            }
            Expression::Dot(object, name) => {
                return self.receiver(object).map(|()| Access::Object(name.clone()));
            }
            Expression::PropertyOf(name, object) => {
                return match self.numbered_owner(name, object)? {
                    Some(place) => Ok(Access::Numbered(place)),
                    None => self.value(object).map(|()| Access::Object(name.clone())),
                };
            }
            Expression::LastChunk(kind, text) => (Owner::LastChunk(*kind), kind, text),
            Expression::ChunkCount(kind, text) => (Owner::ChunkCount(*kind), kind, text),
            _ => return Err(self.error("expected a property")),
        };
        self.value(text)?;
        let place = numbered::find(version, owner, kind.name());
        place.map(Access::Numbered).ok_or_else(|| self.error("expected a kind of chunk"))
    }

    /// Pushes nothing unless the property has a number.
    fn numbered_owner(&mut self, name: &Name, object: &Expression) -> Result<Option<(u8, i32)>> {
        let is_chunk = matches!(object, Expression::Chunk { .. });
        let Expression::Reference { noun, id, within } = split_chunks(object).1 else { return Ok(None) };
        let owner = match (noun, is_chunk) {
            (Noun::Cast | Noun::Member, false) => Owner::Cast,
            (Noun::Cast | Noun::Member, true) => Owner::ChunkOfCast,
            (Noun::Field, false) => Owner::Field,
            (Noun::Field, true) => Owner::ChunkOfField,
            (Noun::CastLib, false) => Owner::CastLibrary,
            (Noun::Menu, false) => Owner::Menu,
            (Noun::MenuItem, false) if within.is_some() => Owner::MenuItem,
            (Noun::Sound, false) => Owner::Sound,
            (Noun::Sprite, false) => Owner::Sprite,
            _ => return Ok(None),
        };
        let Some(place) = numbered::find(self.scope.version, owner, name.as_str()) else { return Ok(None) };
        if is_chunk {
            self.bounds(object)?;
        }
        if matches!(noun, Noun::Cast | Noun::Member | Noun::Field) {
            self.member(id, within.as_deref())?;
        } else {
            [id].into_iter().chain(within).try_for_each(|operand| self.value(operand))?;
        }
        Ok(Some(place))
    }
}
