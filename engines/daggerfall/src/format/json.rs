//! Daggerfall Unity's world data: one block or location to a JSON file.

use greenroom_core::{Error, Result, typed_text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::PictureId;
use super::climate::Climate;
use super::maps::{DUNGEON_TYPES, Layout, Location, Placement};
use super::rdb::{self, Block, Resource};

/// Structs whose fields are named as Unity names them, and may be left out.
macro_rules! records {
    ($(struct $name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Serialize, Deserialize)]
        #[serde(default, rename_all = "PascalCase")]
        struct $name { $($field: $kind),* }
    )*};
}

records! {
    struct BlockFile { rdb_block: Option<RdbBlock> }
    struct RdbBlock { model_reference_list: Option<Vec<Reference>>, object_root_list: Option<Vec<Root>> }
    struct Reference { model_id: Option<String>, model_id_num: u32, description: Option<String> }
    struct Root { rdb_objects: Option<Vec<Object>> }
    struct Object { position: i32, x_pos: i32, y_pos: i32, z_pos: i32, r#type: Value, resources: Resources }
    struct Resources { model_resource: Option<Model>, light_resource: Option<Light>, flat_resource: Option<Flat> }
    struct Action { axis: u8, duration: u16, magnitude: u16, next_object_offset: i32, flags: u8 }
    struct Light { unknown1: u32, unknown2: u32, radius: u16 }
    struct Flat {
        texture_archive: u16, texture_record: u8, flags: u16, magnitude: u8, sound_index: u8,
        next_object_offset: i32, action: u8,
    }
    struct LocationFile {
        name: Option<String>, region_index: u8, location_index: u32, map_table_data: Table, exterior: Part,
        dungeon: Part, climate: Weather,
    }
    struct Table { map_id: i32, latitude: u16, longitude: u32, dungeon_type: Value }
    struct Part { record_element: Element, blocks: Option<Vec<Square>> }
    struct Element { header: Header }
    struct Header { x: i32, y: i32, location_id: u16 }
    struct Square { x: i8, z: i8, is_starting_block: bool, block_name: String }
    struct Weather { world_climate: u8 }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Model {
    x_rotation: i32,
    y_rotation: i32,
    z_rotation: i32,
    model_index: u16,
    #[serde(rename = "TriggerFlag_StartingLock")]
    trigger: u32,
    sound_index: u8,
    action_resource: Option<Action>,
}

/// Comments and trailing commas, which people leave when they edit, become spaces.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let mut text = typed_text(bytes)?;
    // What cannot be stripped is no JSON, and the parser says where.
    let _ = json_strip_comments::strip(&mut text);
    serde_json::from_slice(&with_whole_numbers(text)).map_err(|error| Error::damaged(error.to_string()))
}

/// Scripts write `5.0` for 5. The fraction becomes spaces, so that an error still gives the right column.
fn with_whole_numbers(json: String) -> Vec<u8> {
    let (mut json, mut is_quoted, mut at) = (json.into_bytes(), false, 0);
    while let Some(&byte) = json.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => is_quoted = !is_quoted,
            b'.' if !is_quoted => {
                let end = at + 1 + json[at + 1..].iter().take_while(|&&digit| digit == b'0').count();
                if end > at + 1 && !json.get(end).is_some_and(u8::is_ascii_alphanumeric) {
                    json[at..end].fill(b' ');
                }
            }
            _ => {}
        }
        at += 1;
    }
    json
}

pub fn read_block(bytes: &[u8]) -> Result<Block> {
    let block = parse::<BlockFile>(bytes)?.rdb_block.unwrap_or_default();
    let roots = block.object_root_list.ok_or_else(|| Error::damaged("it has no RdbBlock.ObjectRootList"))?;
    let reference = |reference: Reference| rdb::Reference {
        // Unity goes by the number, so that is what a modder edits.
        model: match reference.model_id_num {
            0 => reference.model_id.unwrap_or_default(),
            number => format!("{number:05}"),
        },
        tag: reference.description.unwrap_or_default(),
    };
    let references = block.model_reference_list.into_iter().flatten().map(reference).collect();
    let cell = |root: Root| root.rdb_objects.into_iter().flatten().map(read_object).collect();
    Block { references, cells: roots.into_iter().map(cell).collect::<Result<_>>()? }.validated()
}

fn read_object(object: Object) -> Result<rdb::Object> {
    let Resources { model_resource, light_resource, flat_resource } = object.resources;
    let is = |name: &str, number: u8| {
        object.r#type.as_str().is_some_and(|own| own.eq_ignore_ascii_case(name)) || object.r#type == number
    };
    let resource = match (model_resource, light_resource, flat_resource) {
        (Some(model), ..) if is("Model", 1) => Resource::Model(rdb::Model {
            angles: [model.x_rotation, model.y_rotation, model.z_rotation],
            reference: model.model_index,
            trigger: model.trigger,
            sound: model.sound_index,
            action: (model.action_resource)
                .map(|Action { axis, duration, magnitude, next_object_offset: next, flags: kind }| {
                    rdb::Action { axis, duration, magnitude, next, kind }
                })
                .filter(|action| *action != rdb::Action::default()),
        }),
        (_, Some(light), _) if is("Light", 2) => Resource::Light(rdb::Light {
            flags: light.unknown1,
            unknown: light.unknown2,
            radius: light.radius,
        }),
        (.., Some(flat)) if is("Flat", 3) => Resource::Flat(rdb::Flat {
            picture: PictureId::new(flat.texture_archive, flat.texture_record),
            trigger: flat.flags,
            magnitude: flat.magnitude,
            sound: flat.sound_index,
            next: flat.next_object_offset,
            action: flat.action,
        }),
        _ => {
            let cause = format!("object {} has no resource of type {}", object.position, object.r#type);
            return Err(Error::damaged(cause));
        }
    };
    Ok(rdb::Object {
        offset: object.position,
        position: [object.x_pos, object.y_pos, object.z_pos],
        resource,
    })
}

/// With the fields that [`read_block`] reads.
pub fn write_block(name: &str, block: &Block) -> Vec<u8> {
    let references = block.references.iter().map(|reference| Reference {
        model_id: Some(reference.model.clone()),
        model_id_num: reference.mesh().map_or(0, |id| id.0),
        description: Some(reference.tag.clone()),
    });
    let roots =
        block.cells.iter().map(|cell| json!({ "RdbObjects": Vec::from_iter(cell.iter().map(write_object)) }));
    let block =
        json!({ "ModelReferenceList": Vec::from_iter(references), "ObjectRootList": Vec::from_iter(roots) });
    format!("{:#}\n", json!({ "Name": name, "Type": "Rdb", "RdbBlock": block })).into_bytes()
}

fn write_object(object: &rdb::Object) -> Value {
    let (kind, resource) = match &object.resource {
        &Resource::Model(rdb::Model {
            angles: [x_rotation, y_rotation, z_rotation],
            reference,
            trigger,
            sound,
            action,
        }) => {
            let rdb::Action { axis, duration, magnitude, next, kind } = action.unwrap_or_default();
            let action_resource =
                Some(Action { axis, duration, magnitude, next_object_offset: next, flags: kind });
            let (model_index, sound_index) = (reference, sound);
            (
                "Model",
                json!(Model {
                    x_rotation,
                    y_rotation,
                    z_rotation,
                    model_index,
                    trigger,
                    sound_index,
                    action_resource
                }),
            )
        }
        Resource::Light(light) => {
            ("Light", json!(Light { unknown1: light.flags, unknown2: light.unknown, radius: light.radius }))
        }
        Resource::Flat(flat) => (
            "Flat",
            json!(Flat {
                texture_archive: flat.picture.archive,
                texture_record: flat.picture.record,
                flags: flat.trigger,
                magnitude: flat.magnitude,
                sound_index: flat.sound,
                next_object_offset: flat.next,
                action: flat.action,
            }),
        ),
    };
    let ([x, y, z], field) = (object.position, format!("{kind}Resource"));
    json!({ "Position": object.offset, "XPos": x, "YPos": y, "ZPos": z, "Type": kind, "Resources": { field: resource } })
}

/// A location with what the game's own files keep apart from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub region: u8,
    /// Among the region's locations.
    pub index: u32,
    pub climate: Climate,
    pub location: Location,
}

pub fn read_location(bytes: &[u8]) -> Result<Place> {
    let file: LocationFile = parse(bytes)?;
    let (table, outside) = (file.map_table_data, file.exterior.record_element.header);
    let placement = |square: Square| Placement {
        grid: [square.x, square.z],
        name: square.block_name.to_ascii_uppercase(),
        start: square.is_starting_block,
    };
    let blocks: Vec<_> = file.dungeon.blocks.into_iter().flatten().map(placement).collect();
    let kind = (0..)
        .zip(DUNGEON_TYPES)
        .find(|&(number, name)| table.dungeon_type == name || table.dungeon_type == number);
    let location = Location {
        name: file.name.ok_or_else(|| Error::damaged("the location has no Name"))?,
        map_id: table.map_id,
        longitude: table.longitude,
        latitude: table.latitude,
        dungeon_type: kind.map_or(u8::MAX, |(number, _)| number),
        exterior_id: outside.location_id,
        world: [outside.x, outside.y],
        dungeon: (!blocks.is_empty())
            .then_some(Layout { id: file.dungeon.record_element.header.location_id, blocks }),
    };
    Ok(Place {
        region: file.region_index,
        index: file.location_index,
        climate: Climate(file.climate.world_climate),
        location,
    })
}
