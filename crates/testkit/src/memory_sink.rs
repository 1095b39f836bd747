use std::collections::BTreeMap;
use std::sync::Mutex;

use greenroom_core::tools::Sink;
use greenroom_core::{Result, locked};

/// Keeps what `extract` writes.
#[derive(Default)]
pub struct MemorySink(Mutex<Vec<(String, Vec<u8>)>>);

impl MemorySink {
    /// What was written since this was last asked, in the order of writing.
    pub fn take(&self) -> Vec<(String, Vec<u8>)> {
        std::mem::take(&mut locked(&self.0))
    }

    pub fn by_path(self) -> BTreeMap<String, Vec<u8>> {
        self.take().into_iter().collect()
    }
}

impl Sink for MemorySink {
    fn write(&self, path: &str, contents: &[u8]) -> Result<()> {
        locked(&self.0).push((path.into(), contents.into()));
        Ok(())
    }
}
