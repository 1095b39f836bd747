use std::fmt;
use std::sync::Arc;

use greenroom_core::{Error, Result, limits};

/// Bytes that can be read at any offset without being held whole.
pub trait Source: Send + Sync {
    fn size(&self) -> u64;

    /// Fills `buffer`. [`Span`] has checked that the range lies inside.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()>;
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(&self[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

/// A range of a [`Source`]: a file, a fork or an archive's member. Cheap to clone.
#[derive(Clone)]
pub struct Span {
    source: Arc<dyn Source>,
    start: u64,
    size: u64,
}

impl Span {
    pub fn new(source: impl Source + 'static) -> Self {
        Self { size: source.size(), start: 0, source: Arc::new(source) }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn slice(&self, offset: u64, size: u64) -> Result<Self> {
        if offset.checked_add(size).is_none_or(|end| end > self.size) {
            let remaining = self.size.saturating_sub(offset);
            return Err(Error::damaged(format!("cut short: {size} bytes are needed and {remaining} remain"))
                .at(offset));
        }
        Ok(Self { source: Arc::clone(&self.source), start: self.start + offset, size })
    }

    pub fn read(&self, offset: u64, size: u64) -> Result<Vec<u8>> {
        let part = self.slice(offset, size)?;
        let mut bytes = vec![0; limits::file_bytes(size)?];
        self.source.read_at(part.start, &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn read_into(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.source.read_at(self.slice(offset, buffer.len() as u64)?.start, buffer)
    }

    pub fn read_all(&self) -> Result<Vec<u8>> {
        self.read(0, self.size)
    }

    /// The first bytes, or fewer if there are fewer: for recognising a file.
    pub fn head(&self, size: u64) -> Result<Vec<u8>> {
        self.read(0, size.min(self.size))
    }
}

impl From<Vec<u8>> for Span {
    fn from(bytes: Vec<u8>) -> Self {
        Self::new(bytes)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Span({} bytes)", self.size)
    }
}
