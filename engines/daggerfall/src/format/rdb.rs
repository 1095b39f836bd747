//! Dungeon blocks. Places are in block units with y down; angles are in 1/2048 turn.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::{Context, Error, Reader, Result, Writer};

use super::{MeshId, PictureId, name, name_bytes, narrow, triple};

const REFERENCES: usize = 750;
const SECTION: usize = 20 + REFERENCES * 12;
const ROOTS: usize = SECTION + 512;
const OBJECT_BYTES: usize = 25;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub references: Vec<Reference>,
    /// A square grid. Which cell holds an object makes no difference to play.
    pub cells: Vec<Vec<Object>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// Five digits, but for the odd one that is text.
    pub model: String,
    /// Three letters, such as `DOR`.
    pub tag: String,
}

impl Reference {
    pub fn mesh(&self) -> Option<MeshId> {
        self.model.trim().parse().ok().map(MeshId)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    /// In the record that it was read from. Actions name it by this.
    pub offset: i32,
    pub position: [i32; 3],
    pub resource: Resource,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resource {
    Model(Model),
    Light(Light),
    Flat(Flat),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    pub angles: [i32; 3],
    pub reference: u16,
    /// The trigger in the low four bits, and a door's lock above them.
    pub trigger: u32,
    pub sound: u8,
    pub action: Option<Action>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Action {
    pub axis: u8,
    /// In 1/20 s.
    pub duration: u16,
    pub magnitude: u16,
    /// The offset of the next object, if above 0.
    pub next: i32,
    pub kind: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Light {
    /// Their meaning is not known.
    pub flags: u32,
    pub unknown: u32,
    pub radius: u16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flat {
    pub picture: PictureId,
    pub trigger: u16,
    pub magnitude: u8,
    pub sound: u8,
    pub next: i32,
    pub action: u8,
}

impl Object {
    /// What it does when fired. A flat's magnitude serves as its axis too.
    pub fn action(&self) -> Option<Action> {
        let action = match &self.resource {
            Resource::Model(model) => model.action?,
            // In a monster's marker these bytes are the monster's settings.
            Resource::Flat(Flat { picture: PictureId { archive: 199, record: 15 | 16 }, .. }) => return None,
            &Resource::Flat(Flat { magnitude, next, action, .. }) => {
                Action { axis: magnitude, duration: 0, magnitude: magnitude.into(), next, kind: action }
            }
            Resource::Light(_) => return None,
        };
        (action.kind != 0).then_some(action)
    }
}

impl Block {
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.cells.iter().flatten()
    }

    pub fn reference(&self, model: &Model) -> Result<&Reference> {
        self.references.get(usize::from(model.reference)).ok_or_else(|| {
            Error::damaged(format!("a model has reference {} of {}", model.reference, self.references.len()))
        })
    }

    /// Refuses a model whose reference is not there.
    pub(super) fn validated(self) -> Result<Self> {
        for object in self.objects() {
            if let Resource::Model(model) = &object.resource {
                self.reference(model).within(|| format!("object {}", object.offset))?;
            }
        }
        Ok(self)
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::little(bytes);
        reader.skip(4)?;
        let (width, height, roots) = (reader.u32()?, reader.u32()?, reader.u32()?);
        reader.skip(4)?;
        let mut references = reader.records(REFERENCES, 8, |reader| {
            Ok(Reference { model: name(reader, 5)?, tag: name(reader, 3)? })
        })?;
        let count = (width as usize).saturating_mul(height as usize);
        let heads = reader.at(roots as usize)?.records(count, 4, Reader::i32)?;
        let mut seen = BTreeSet::new();
        let mut list = |mut next: i32| {
            let mut objects = Vec::new();
            while next >= 0 {
                let mut at = reader.at(next as usize)?;
                if !seen.insert(next) || seen.len() > bytes.len() / OBJECT_BYTES {
                    return Err(at.damaged("a list of objects runs in a cycle"));
                }
                let offset = std::mem::replace(&mut next, at.i32()?);
                objects.push(read_object(offset, at).within(|| format!("object {offset}"))?);
            }
            Ok(objects)
        };
        let cells: Vec<Vec<_>> = heads.into_iter().map(&mut list).collect::<Result<_>>()?;
        let used = cells.iter().flatten().filter_map(|object| match &object.resource {
            Resource::Model(model) => Some(usize::from(model.reference) + 1),
            _ => None,
        });
        let filled = references.iter().take_while(|reference| !reference.model.starts_with('\u{ff}')).count();
        references.truncate(used.fold(filled, usize::max));
        Self { references, cells }.validated()
    }

    /// Objects get new offsets, and links follow them. A broken link stays broken.
    pub fn write(&self) -> Result<Vec<u8>> {
        let side = self.cells.len().isqrt();
        if self.references.len() > REFERENCES || side * side != self.cells.len() {
            return Err(Error::invalid("a block has at most 750 references, and a square grid of cells"));
        }
        let mut file = Writer::little();
        file.u32(0).u32(side as u32).u32(side as u32).u32(ROOTS as u32).u32(0);
        for reference in &self.references {
            file.bytes(&name_bytes(&reference.model, 5)?).bytes(&name_bytes(&reference.tag, 3)?);
        }
        file.bytes(&vec![0xff; (REFERENCES - self.references.len()) * 8]).pad_to(SECTION);
        // Daggerfall Unity follows the list of unknown use, so it must lead to an entry that ends it.
        file.u32(SECTION as u32 + 56).pad_to(SECTION + 52).bytes(b"DAGR").i32(-1).pad_to(ROOTS);

        let (mut end, mut moved) = (ROOTS + 4 * self.cells.len(), BTreeMap::new());
        for cell in &self.cells {
            file.i32(if cell.is_empty() { -1 } else { narrow(end, "an offset")? });
            for object in cell {
                moved.entry(object.offset).or_insert(narrow::<i32>(end, "an offset")?);
                end += stored_size(object);
            }
        }
        let relink = |next: i32| if next > 0 { moved.get(&next).copied().unwrap_or(1) } else { next };
        for cell in &self.cells {
            let mut previous = -1;
            for (index, object) in cell.iter().enumerate() {
                let next =
                    if index + 1 < cell.len() { (file.position() + stored_size(object)) as i32 } else { -1 };
                let previous = std::mem::replace(&mut previous, file.position() as i32);
                write_object(file.i32(next).i32(previous), object, relink)?;
            }
        }
        file.patch(SECTION + 16, |at| at.u32(end as u32));
        Ok(file.finish())
    }
}

fn read_object(offset: i32, mut reader: Reader) -> Result<Object> {
    reader.skip(4)?;
    let (position, kind, resource) = (triple(&mut reader)?, reader.u8()?, reader.u32()?);
    let mut at = reader.at(resource as usize)?;
    let resource = match kind {
        1 => Resource::Model(Model {
            angles: triple(&mut at)?,
            reference: at.u16()?,
            trigger: at.u32()?,
            sound: at.u8()?,
            action: match at.i32()? {
                ..=0 => None,
                offset => {
                    at.seek(offset as usize)?;
                    let (axis, duration, magnitude) = (at.u8()?, at.u16()?, at.u16()?);
                    Some(Action { axis, duration, magnitude, next: at.i32()?, kind: at.u8()? })
                }
            },
        }),
        2 => Resource::Light(Light { flags: at.u32()?, unknown: at.u32()?, radius: at.u16()? }),
        3 => Resource::Flat(Flat {
            picture: PictureId::unpack(at.u16()?),
            trigger: at.u16()?,
            magnitude: at.u8()?,
            sound: at.u8()?,
            next: at.i32()?,
            action: at.u8()?,
        }),
        _ => return Err(reader.damaged(format!("an object of type {kind}"))),
    };
    Ok(Object { offset, position, resource })
}

fn stored_size(object: &Object) -> usize {
    OBJECT_BYTES
        + match &object.resource {
            Resource::Model(model) => 23 + model.action.map_or(0, |_| 10),
            Resource::Light(_) => 10,
            Resource::Flat(_) => 11,
        }
}

/// What follows the object's two links; its resource and action come straight after.
fn write_object(file: &mut Writer, object: &Object, relink: impl Fn(i32) -> i32) -> Result<()> {
    let [x, y, z] = object.position;
    let resource = file.i32(x).i32(y).i32(z).position() as u32 + 5;
    match &object.resource {
        &Resource::Model(Model { angles: [x, y, z], reference, trigger, sound, action }) => {
            file.u8(1).u32(resource).i32(x).i32(y).i32(z).u16(reference).u32(trigger).u8(sound);
            file.u32(action.map_or(0, |_| resource + 23));
            if let Some(Action { axis, duration, magnitude, next, kind }) = action {
                file.u8(axis).u16(duration).u16(magnitude).i32(relink(next)).u8(kind);
            }
        }
        Resource::Light(light) => {
            file.u8(2).u32(resource).u32(light.flags).u32(light.unknown).u16(light.radius);
        }
        Resource::Flat(flat) => {
            file.u8(3).u32(resource).u16(flat.picture.pack()?).u16(flat.trigger).u8(flat.magnitude);
            file.u8(flat.sound).i32(relink(flat.next)).u8(flat.action);
        }
    }
    Ok(())
}
