//! Copies the substitute fonts without the tables that nothing reads, which a browser would have to fetch.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

/// Shaping, kerning, mathematics and the names of glyphs.
const UNUSED: [&[u8; 4]; 6] = [b"GDEF", b"GPOS", b"GSUB", b"kern", b"MATH", b"post"];
const HEADER_BYTES: usize = 12;
/// A table's tag, checksum, offset and length.
const RECORD_BYTES: usize = 16;

fn trimmed(font: &[u8]) -> Vec<u8> {
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte));
    let records = font[HEADER_BYTES..].chunks(RECORD_BYTES).take(number(&font[4..6]));
    let kept = Vec::from_iter(records.filter(|record| !UNUSED.iter().any(|tag| record.starts_with(*tag))));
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

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    for (name, font) in [
        ("sans", dejavu::sans::regular()),
        ("sans-bold", dejavu::sans::bold()),
        ("serif", dejavu::serif::regular()),
        ("serif-bold", dejavu::serif::bold()),
        ("mono", dejavu::sans_mono::regular()),
        ("mono-bold", dejavu::sans_mono::bold()),
    ] {
        fs::write(folder.join(name).with_extension("ttf"), trimmed(font))?;
    }
    Ok(())
}
