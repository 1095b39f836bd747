//! Compiles the ray tracer, runs it, and packs its pictures.
//!
//! The tracer is not this script itself, since a package is built without the workspace's profiles:
//! Cargo would leave it unoptimised, and it would run for many minutes.

use std::env;
use std::error::Error;
use std::path::PathBuf;
use std::process::{Command, Stdio};

fn run(command: &mut Command) -> Result<Vec<u8>, Box<dyn Error>> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if output.status.success() { Ok(output.stdout) } else { Err(format!("{command:?} failed").into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=tracer");
    println!("cargo::rerun-if-changed=src/plan.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    let tracer = folder.join(format!("tracer{}", env::consts::EXE_SUFFIX));
    run(Command::new(env::var_os("RUSTC").ok_or("Cargo sets RUSTC")?)
        .args(["--edition=2024", "-Copt-level=3", "--cap-lints=allow", "tracer/main.rs", "-o"])
        .arg(&tracer))?;

    let (printed, mut archive) = (run(&mut Command::new(tracer))?, Vec::new());
    let mut rest = printed.as_slice();
    while let Some(&name_length) = rest.first() {
        let (name, after) = rest.split_at(1 + usize::from(name_length));
        let (length, after) = after.split_first_chunk().ok_or("the tracer's output is cut short")?;
        let (record, after) = after.split_at(u32::from_le_bytes(*length) as usize);
        let packed = miniz_oxide::deflate::compress_to_vec(record, 4);
        archive.extend([name, &(packed.len() as u32).to_le_bytes(), &packed].concat());
        rest = after;
    }
    Ok(std::fs::write(folder.join("pictures.bin"), archive)?)
}
