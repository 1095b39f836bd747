//! Takes the tables that define Sorenson 1 and Indeo 3 from the OxideAV crates. The decoders are our own.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use oxideav_indeo::indeo3::CodebookSeedArea;
use oxideav_svq::svq1_blocktree::Svq1Level::{L0, L1, L2, L3, L4, L5};
use oxideav_svq::svq1_codebook as sorenson;
use oxideav_svq::svq1_vlc::{Svq1Half, inter_stage_count_table, intra_stage_count_table};

/// Intra, then inter; in each the sizes from the smallest, and each vector row by row.
fn sorenson_vectors() -> Vec<u8> {
    let mut bytes = Vec::new();
    for half in [Svq1Half::Intra, Svq1Half::Inter] {
        for (level, length) in [(L0, 8), (L1, 16), (L2, 32), (L3, 64)] {
            for stored in sorenson::codebook_half(level, half).expect("a codebook").chunks(length) {
                let start = bytes.len();
                bytes.resize(start + length, 0);
                for (index, &value) in stored.iter().enumerate() {
                    bytes[start + sorenson::vector_byte_to_raster(level, index)] = value as u8;
                }
            }
        }
    }
    bytes
}

fn sorenson_codes() -> String {
    let (mut text, levels) = (String::new(), [L0, L1, L2, L3, L4, L5]);
    for (name, words) in [
        ("INTRA_MEANS", sorenson::SVQ1_VLC_INTRA_MEAN.0.as_slice()),
        ("INTER_MEANS", &sorenson::SVQ1_VLC_INTER_MEAN.0),
        ("MOTIONS", &sorenson::SVQ1_VLC_MV_COMPONENT.0),
    ] {
        writeln!(text, "const {name}: &[(u16, u8)] = &{words:?};").unwrap();
    }
    let stages = [intra_stage_count_table, inter_stage_count_table].map(|table| levels.map(|it| table(it).0));
    writeln!(text, "const STAGE_COUNTS: [[[(u16, u8); 8]; 6]; 2] = {stages:?};").unwrap();
    text
}

/// For each of the 24 tables: a count, a signed side of its square of quads, and that many pairs.
fn indeo_pairs() -> Vec<u8> {
    let mut bytes = Vec::new();
    for table in CodebookSeedArea::load().blocks() {
        bytes.extend([table.count, table.expand as u8]);
        bytes.extend(table.pairs.iter().flat_map(|pair| [pair.a as u8, pair.b as u8]));
    }
    bytes
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var_os("OUT_DIR").expect("Cargo sets it");
    let folder = Path::new(&folder);
    fs::write(folder.join("sorenson_vectors"), sorenson_vectors())?;
    fs::write(folder.join("sorenson_codes.rs"), sorenson_codes())?;
    fs::write(folder.join("indeo_pairs"), indeo_pairs())
}
