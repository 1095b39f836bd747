//! TEXT.RSC: numbered texts, each with one or more variants.

use std::collections::BTreeMap;

use greenroom_core::{Context, Error, Reader, Result, Writer};

use super::narrow;

const END: u8 = 0xfe;
const NEXT_VARIANT: u8 = 0xff;
const CENTRED_LINE: u8 = 0xfd;

/// Lines end in `\n`; fonts and positions are dropped.
pub type Texts = BTreeMap<u16, Vec<String>>;

pub fn read(bytes: &[u8]) -> Result<Texts> {
    let mut reader = Reader::little(bytes);
    // The table's last entry only marks the end.
    let count = (usize::from(reader.u16()?) / 6).saturating_sub(1);
    let (mut texts, mut room) = (Texts::new(), bytes.len().saturating_mul(16));
    for (id, offset) in reader.records(count, 6, |reader| Ok((reader.u16()?, reader.u32()?)))? {
        let mut record = reader.at(offset as usize)?;
        let variants = read_variants(&mut record).within(|| format!("text {id}"))?;
        room = (room.checked_sub(record.position() - offset as usize))
            .ok_or_else(|| record.damaged("the texts overlap"))?;
        texts.entry(id).or_insert(variants);
    }
    Ok(texts)
}

fn read_variants(reader: &mut Reader) -> Result<Vec<String>> {
    let (mut variants, mut text) = (Vec::new(), String::new());
    loop {
        match reader.u8()? {
            code @ (END | NEXT_VARIANT) => {
                variants.push(std::mem::take(&mut text).trim_end().into());
                if code == END {
                    return Ok(variants);
                }
            }
            0 | 0xf6 | 0xfc | CENTRED_LINE => text.push('\n'),
            0xf9 | 0xfb if reader.rest().first() != Some(&END) => reader.skip(1)?,
            letter @ 0x20..0x7f => text.push(letter.into()),
            _ => {}
        }
    }
}

pub fn write(texts: &Texts) -> Result<Vec<u8>> {
    let (mut file, mut body) = (Writer::little(), Vec::new());
    let table = 6 * (texts.len() + 1);
    file.u16(narrow(table, "a table size")?);
    for (&id, variants) in texts {
        file.u16(id).u32((2 + table + body.len()) as u32);
        for (index, text) in variants.iter().enumerate() {
            if !text.bytes().all(|byte| matches!(byte, b'\n' | 0x20..0x7f)) {
                return Err(Error::invalid(format!("text {id} is not plain ASCII")));
            }
            body.extend((index > 0).then_some(NEXT_VARIANT));
            body.extend(text.bytes().map(|byte| if byte == b'\n' { CENTRED_LINE } else { byte }));
        }
        body.push(END);
    }
    file.u16(u16::MAX).u32((2 + table + body.len()) as u32).bytes(&body);
    Ok(file.finish())
}
