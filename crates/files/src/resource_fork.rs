//! The Macintosh resource fork, as laid out in Inside Macintosh: More Macintosh Toolbox.

use std::collections::BTreeMap;

use encoding_rs::MACINTOSH;
use greenroom_core::{Context, Error, Reader, Result, Writer};

use crate::Span;

const DATA_START: usize = 256;
const MAP_HEADER_SIZE: usize = 28;
const TYPE_SIZE: usize = 8;
const REFERENCE_SIZE: usize = 12;
const NO_NAME: u16 = 0xffff;

#[derive(Clone, Debug)]
pub struct Resource {
    pub kind: [u8; 4],
    pub id: i16,
    pub name: Option<String>,
    pub data: Span,
}

/// Reading one reads only its map.
#[derive(Clone, Debug, Default)]
pub struct ResourceFork {
    /// In the map's order.
    pub resources: Vec<Resource>,
}

impl ResourceFork {
    pub fn read(fork: &Span) -> Result<Self> {
        Self::read_map(fork).within(|| "resource fork")
    }

    fn read_map(fork: &Span) -> Result<Self> {
        let header = fork.read(0, 16)?;
        let mut header = Reader::big(&header);
        let (data_start, map_start) = (u64::from(header.u32()?), u64::from(header.u32()?));
        let map = fork.read(map_start, header.at(12)?.u32()?.into())?;
        let map = Reader::big(&map).with_origin(map_start);
        let (types_start, names_start) = (usize::from(map.at(24)?.u16()?), usize::from(map.at(26)?.u16()?));
        let mut types = map.at(types_start)?;
        let mut resources = Vec::new();
        // Counts are stored less one.
        for _ in 0..types.u16()?.wrapping_add(1) {
            let (kind, count) = (types.array()?, usize::from(types.u16()?) + 1);
            let mut references = map.at(types_start + usize::from(types.u16()?))?;
            if (resources.len() + count) * REFERENCE_SIZE > map.remaining() {
                return Err(types.damaged("more resources than the map can hold"));
            }
            for _ in 0..count {
                let id = references.i16()?;
                let name = match references.u16()? {
                    NO_NAME => None,
                    offset => Some(map.at(names_start + usize::from(offset))?.pascal()?),
                };
                let name = name.map(|name| MACINTOSH.decode_without_bom_handling(name).0.into_owned());
                let start = data_start + u64::from(references.u32()? & 0xff_ffff);
                references.skip(4)?;
                let size = Reader::big(&fork.read(start, 4)?).u32()?;
                resources.push(Resource { kind, id, name, data: fork.slice(start + 4, size.into())? });
            }
        }
        Ok(Self { resources })
    }

    pub fn get(&self, kind: [u8; 4], id: i16) -> Option<&Resource> {
        self.of_kind(kind).find(|resource| resource.id == id)
    }

    pub fn of_kind(&self, kind: [u8; 4]) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(move |resource| resource.kind == kind)
    }

    pub fn write(&self) -> Result<Vec<u8>> {
        let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for resource in &self.resources {
            kinds.entry(resource.kind).or_default().push(resource);
        }
        let too_large = || Error::too_large("more than a resource fork can hold");
        let short = |offset: usize| i16::try_from(offset).map_err(|_| too_large());
        let [mut data, mut types, mut references, mut names] = [(); 4].map(|()| Writer::big());
        let references_start = 2 + kinds.len() * TYPE_SIZE;
        types.i16(short(kinds.len())? - 1);
        for (kind, resources) in &kinds {
            types.bytes(kind).i16(short(resources.len() - 1)?);
            types.i16(short(references_start + references.position())?);
            for resource in resources {
                references.i16(resource.id);
                if let Some(name) = &resource.name {
                    references.i16(short(names.position())?);
                    names.pascal(&MACINTOSH.encode(name).0);
                } else {
                    references.u16(NO_NAME);
                }
                if data.position() > 0xff_ffff {
                    return Err(too_large());
                }
                references.u32(data.position() as u32).u32(0);
                let bytes = resource.data.read_all()?;
                data.u32(bytes.len() as u32).bytes(&bytes);
            }
        }
        let names_start = MAP_HEADER_SIZE + types.position() + references.position();
        let header =
            [DATA_START, DATA_START + data.position(), data.position(), names_start + names.position()];
        let header = header.map(|field| (field as u32).to_be_bytes()).concat();
        let mut fork = Writer::big();
        fork.bytes(&header).pad_to(DATA_START).bytes(&data.finish());
        fork.bytes(&header).zeros(8).u16(MAP_HEADER_SIZE as u16).i16(short(names_start)?);
        fork.bytes(&types.finish()).bytes(&references.finish()).bytes(&names.finish());
        Ok(fork.finish())
    }
}
