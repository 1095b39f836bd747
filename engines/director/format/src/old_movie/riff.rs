//! Windows movies of version 3 (`.MMM`): the Mac's resources, as the chunks of a RIFF file.

use greenroom_core::{Reader, Result};
use greenroom_files::{Resource, ResourceFork, Span};

use crate::Platform;

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"RIFF") && head.get(8..12) == Some(b"RMMP")
}

/// `CFTC` lists the chunks. Each begins with its number and its name.
pub fn resources(file: &Span) -> Result<ResourceFork> {
    let table = file.read(20, Reader::little(&file.read(16, 4)?).u32()?.into())?;
    let (mut table, mut resources) = (Reader::little(&table).with_origin(20).at(4)?, Vec::new());
    while table.remaining() >= 16 {
        let (tag, size, id, offset) =
            (table.array::<4>()?, table.u32()?, table.u32()?, u64::from(table.u32()?));
        let kind = match &tag.map(|letter| letter.to_ascii_uppercase()) {
            [0, 0, 0, 0] => break,
            b"CFTC" => continue,
            b"SND " => *b"snd ",
            other => *other,
        };
        let chunk = file.slice(offset + 8, size.into())?;
        let head = chunk.head(5 + 255)?;
        let name = Reader::big(&head).at(4)?.pascal()?;
        let start = (5 + name.len() as u64).next_multiple_of(2).min(chunk.size());
        let data = chunk.slice(start, chunk.size() - start)?;
        resources.push(Resource { kind, id: id as i16, name: None, data });
    }
    Ok(ResourceFork { resources })
}

/// What the movie was called on the Mac, which is how other movies' scripts still name it.
pub fn mac_name(file: &Span) -> Option<String> {
    let fork = recognises(&file.head(12).ok()?).then(|| resources(file))?.ok()?;
    let names = fork.of_kind(*b"MCNM").next()?.data.head(256).ok()?;
    Some(Platform::Mac.decode(Reader::big(&names).pascal().ok()?))
}
