//! Joins an entry to libFuzzer. `fuzz/run` prepares the subjects, and `docs/testing.md` says how to use it.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::{env, fs};

use greenroom_core::{Random, stable_hash};
use greenroom_fuzz_entries::{ENTRIES, Entry, Subjects};
pub use libfuzzer_sys;

/// If it is set, an input that panics is kept under the panic's place in the source, and fuzzing goes on.
const KEEP_GOING: &str = "GREENROOM_FUZZ_KEEP_GOING";
/// A folder to take in the demo's place, such as a movie of a later Director with a `tour.txt`.
const SUBJECT: &str = "GREENROOM_FUZZ_SUBJECT";

#[macro_export]
macro_rules! target {
    ($name:literal) => {
        use $crate::libfuzzer_sys;
        libfuzzer_sys::fuzz_target!(init: $crate::begin($name), |input: &[u8]| $crate::run($name, input));
        libfuzzer_sys::fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate($name, input, size, most, seed)
        });
    };
}

thread_local! {
    static SUBJECTS: RefCell<Subjects> = RefCell::new(Subjects::new(load));
    static PANIC: RefCell<(String, String)> = RefCell::default();
}

fn folder(kind: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(kind).join(name)
}

fn entry(name: &str) -> &'static Entry {
    ENTRIES.iter().find(|entry| entry.name == name).expect("an entry for each target")
}

fn load(name: &str) -> Vec<(String, Vec<u8>)> {
    let root = env::var_os(SUBJECT).map_or_else(|| folder("subjects", name), PathBuf::from);
    let (mut files, mut pending) = (Vec::new(), vec![root.clone()]);
    assert!(root.is_dir(), "{} is absent: run fuzz/run first", root.display());
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                files.push((path.strip_prefix(&root).unwrap().display().to_string(), fs::read(path).unwrap()))
            }
        }
    }
    files
}

/// Writes the seeds, unless that has been done.
pub fn begin(name: &str) {
    let (corpus, done) = (folder("corpus", name), folder("corpus", &format!("{name}.seeded")));
    if !done.exists() {
        fs::create_dir_all(&corpus).unwrap();
        for seed in SUBJECTS.with_borrow_mut(|subjects| entry(name).seeds(subjects)) {
            fs::write(corpus.join(format!("seed-{:016x}", stable_hash(&seed))), seed).unwrap();
        }
        fs::write(done, "").unwrap();
    }
    if env::var_os(KEEP_GOING).is_some() {
        panic::set_hook(Box::new(|panic| {
            let place = panic.location().map(|place| format!("{}-{}", place.file(), place.line()));
            let place = place.unwrap_or_default().rsplit('/').take(3).collect::<Vec<_>>().join("-");
            PANIC.set((place, format!("{panic:.600}\n{}", std::backtrace::Backtrace::capture())));
        }));
    }
}

pub fn run(name: &str, input: &[u8]) {
    let attempt = || SUBJECTS.with_borrow_mut(|subjects| entry(name).run(subjects, input));
    if panic::catch_unwind(AssertUnwindSafe(attempt)).is_err() {
        let (place, message) = PANIC.take();
        let path = folder("artifacts", name).join(format!("panic-{place}"));
        if !path.exists() {
            eprintln!("{message}");
            fs::write(path, input).unwrap();
        }
    }
}

/// Changes bytes, or now and then adds statements.
pub fn mutate(name: &str, input: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = Random::new(seed.into());
    let is_code = name.ends_with("script") && !input.starts_with(b"\x1b");
    let Some(sentence) = entry(name).sentence.filter(|_| random.below(10) < if is_code { 6 } else { 1 })
    else {
        return libfuzzer_sys::fuzzer_mutate(input, size, most);
    };
    let kept = if is_code && size < 600 { size } else { 0 };
    let added: String = (0..=random.below(10)).map(|_| format!("\n\n{}", sentence(&mut random))).collect();
    let end = (kept + added.len()).min(most).max(kept);
    input[kept..end].copy_from_slice(&added.as_bytes()[..end - kept]);
    end
}
