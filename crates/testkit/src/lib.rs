//! What tests share.
//!
//! ```text
//! #[corpus_test]
//! fn the_movie_opens() { let path = corpus("director/mylk/MYLK.DXR"); ... }
//!
//! #[program_test("ffprobe")]
//! fn the_sound_is_read() { let output = Command::new("ffprobe")...unwrap(); ... }
//!
//! proptest! { #![proptest_config(seeded(64))] ... }
//! ```

mod films;
mod known_failures;
mod memory_sink;
mod shape;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

pub use films::avi;
pub use greenroom_testkit_macros::{corpus_test, program_test};
pub use known_failures::assert_known_failures;
pub use memory_sink::MemorySink;
use proptest::test_runner::{Config, RngSeed};
pub use shape::assert_shape;

/// A file or folder of the corpus. Fails the test if it is absent.
pub fn corpus(path: &str) -> PathBuf {
    let path = Path::new(greenroom_testkit_macros::corpus_folder!()).join(path);
    path.canonicalize().unwrap_or_else(|error| panic!("the corpus lacks {}: {error}", path.display()))
}

/// Every file under a folder of the corpus, in order.
pub fn corpus_files(folder: &str) -> Vec<PathBuf> {
    let (mut files, mut pending) = (Vec::new(), vec![corpus(folder)]);
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.expect("a readable corpus").path())),
            Err(_) => files.push(path),
        }
    }
    files.sort();
    files
}

/// The game's fingerprint and the engine's state, out of a save of format 1.
pub fn released_save(save: &[u8]) -> (u64, Vec<u8>) {
    use greenroom_core::snapshot::{Data, Plain, decode};

    const ENGINE_NAME_AT: usize = 20;
    let after_name = &save[ENGINE_NAME_AT + 1 + usize::from(save[ENGINE_NAME_AT])..];
    let (fingerprint, body) = after_name.split_first_chunk().expect("a whole header");
    let state = decode::<Data>(body).and_then(|mut body| body.take("state")).expect("a save's body");
    (u64::from_le_bytes(*fingerprint), state.into_bytes().expect("a state"))
}

/// How a list of known failures names a file of the corpus: by its path below its engine's folder.
pub fn corpus_name(path: &Path) -> String {
    let within = path.strip_prefix(corpus("")).unwrap_or(path);
    within.iter().skip(1).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The same `cases` on every run, and no regression files.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1994), failure_persistence: None, ..Config::default() }
}

/// An empty folder that is removed afterwards, unless the test fails.
pub struct Scratch(PathBuf);

impl Default for Scratch {
    fn default() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let name = format!("greenroom-test-{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        let path = std::env::temp_dir().join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir(&path).expect("a writable temporary folder");
        Self(path)
    }
}

impl Scratch {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn join(&self, path: &str) -> PathBuf {
        self.0.join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&self.0)).expect("a writable scratch folder");
        fs::write(&path, contents).expect("a writable scratch folder");
        path
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).expect("UTF-8 text")
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}
