//! Copies the substitute fonts without the tables and glyphs that nothing reads, which a browser would have to fetch.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

include!("src/western.rs");

/// Shaping, mathematics and the names of glyphs.
const UNUSED: [&[u8; 4]; 5] = [b"GDEF", b"GPOS", b"GSUB", b"MATH", b"post"];
const HEADER_BYTES: usize = 12;
/// A table's tag, checksum, offset and length.
const RECORD_BYTES: usize = 16;

fn number(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn records(font: &[u8]) -> impl Iterator<Item = &[u8]> {
    font[HEADER_BYTES..].chunks(RECORD_BYTES).take(number(&font[4..6]))
}

fn trimmed(font: &[u8], keeps_kerning: bool) -> Vec<u8> {
    let is_unused = |tag: &[u8]| UNUSED.iter().any(|it| *it == tag) || tag == b"kern" && !keeps_kerning;
    let kept = Vec::from_iter(records(font).filter(|record| !is_unused(&record[..4])));
    let count = kept.len() as u16;
    let search_range = 16 << count.ilog2();
    let header = [count, search_range, count.ilog2() as u16, 16 * count - search_range].map(u16::to_be_bytes);
    let (mut directory, mut tables) = ([&font[..4], header.as_flattened()].concat(), Vec::new());
    for record in &kept {
        let offset = (HEADER_BYTES + kept.len() * RECORD_BYTES + tables.len()) as u32;
        directory.extend([&record[..8], &offset.to_be_bytes(), &record[12..]].concat());
        tables.extend(&font[number(&record[8..12])..][..number(&record[12..])]);
        tables.resize(tables.len().next_multiple_of(4), 0);
    }
    [directory, tables].concat()
}

/// The glyphs that a composite one is made of.
fn components(glyph: &[u8]) -> Vec<usize> {
    let (mut found, mut at, mut has_more) = (Vec::new(), 10, glyph.starts_with(&[0xFF, 0xFF]));
    while has_more {
        let flags = number(&glyph[at..][..2]);
        found.push(number(&glyph[at + 2..][..2]));
        let extras =
            [(0x01, 2), (0x08, 2), (0x40, 4), (0x80, 8)].into_iter().filter(|(flag, _)| flags & flag != 0);
        (at, has_more) = (at + 6 + extras.map(|(_, bytes)| bytes).sum::<usize>(), flags & 0x20 != 0);
    }
    found
}

/// The other glyphs become empty, and keep their numbers. Zeros take no room once they are compressed.
fn western(font: &[u8]) -> Option<Vec<u8>> {
    let face = ttf_parser::Face::parse(font, 0).ok()?;
    let table = |tag: &[u8]| records(font).find(|it| it.starts_with(tag)).map(|it| number(&it[8..12]));
    let (glyphs, places, is_long) = (table(b"glyf")?, table(b"loca")?, font[table(b"head")? + 51] == 1);
    let (width, unit) = if is_long { (4, 1) } else { (2, 2) };
    let start = |glyph: usize| glyphs + unit * number(&font[places + width * glyph..][..width]);
    let ids = ('\0'..='\u{ffff}').filter(|&it| is_western(it)).filter_map(|it| face.glyph_index(it));
    let (mut waiting, mut kept) =
        (Vec::from_iter(ids.map(|id| usize::from(id.0)).chain([0])), BTreeSet::new());
    while let Some(glyph) = waiting.pop() {
        if kept.insert(glyph) {
            waiting.extend(components(&font[start(glyph)..start(glyph + 1)]));
        }
    }
    let (count, metrics) = (usize::from(face.number_of_glyphs()), table(b"hmtx")?);
    // The last advance is also that of every later glyph.
    let own_advances = usize::from(face.tables().hhea.number_of_metrics) - 1;
    let (mut subset, mut length) = (font.to_vec(), 0);
    subset[start(0)..start(count)].fill(0);
    for glyph in 0..count {
        if kept.contains(&glyph) {
            let outline = &font[start(glyph)..start(glyph + 1)];
            subset[glyphs + length..][..outline.len()].copy_from_slice(outline);
            length += outline.len();
        } else if glyph < own_advances {
            subset[metrics + 4 * glyph..][..4].fill(0);
        }
        let end = ((length / unit) as u32).to_be_bytes();
        subset[places + width * (glyph + 1)..][..width].copy_from_slice(&end[4 - width..]);
    }
    Some(subset)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    let write = |name: &str, font: Vec<u8>| fs::write(folder.join(name).with_extension("ttf"), font);
    for (name, font) in [
        ("sans", dejavu::sans::regular()),
        ("sans-bold", dejavu::sans::bold()),
        ("serif", dejavu::serif::regular()),
        ("serif-bold", dejavu::serif::bold()),
        ("mono", dejavu::sans_mono::regular()),
        ("mono-bold", dejavu::sans_mono::bold()),
    ] {
        write(name, trimmed(font, false))?;
        write(&format!("{name}-western"), trimmed(&western(font).ok_or("a font cannot be read")?, false))?;
    }
    // No crate holds these fonts alone. Each family comes as regular, bold, and then the italics.
    let bundled = oxml_layout::bundled_fonts::bundled_font_data();
    for (name, family) in
        [("arial", "Liberation Sans"), ("times", "Liberation Serif"), ("courier", "Liberation Mono")]
    {
        for (weight, (_, font)) in
            ["", "-bold"].into_iter().zip(bundled.iter().filter(|(own, _)| *own == family))
        {
            write(&format!("{name}{weight}"), trimmed(&western(font).ok_or("a font cannot be read")?, true))?;
        }
    }
    Ok(())
}
