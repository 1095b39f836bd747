use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Big,
    Little,
}

/// A cursor over untrusted bytes. Its errors carry the offset in the file.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    origin: u64,
    order: ByteOrder,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], order: ByteOrder) -> Self {
        Self { bytes, position: 0, origin: 0, order }
    }

    pub fn big(bytes: &'a [u8]) -> Self {
        Self::new(bytes, ByteOrder::Big)
    }

    pub fn little(bytes: &'a [u8]) -> Self {
        Self::new(bytes, ByteOrder::Little)
    }

    /// Says where in the file these bytes begin.
    pub fn with_origin(self, origin: u64) -> Self {
        Self { origin, ..self }
    }

    pub fn with_order(self, order: ByteOrder) -> Self {
        Self { order, ..self }
    }

    pub fn order(&self) -> ByteOrder {
        self.order
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn remaining(&self) -> usize {
        self.bytes.len() - self.position
    }

    pub fn at_end(&self) -> bool {
        self.remaining() == 0
    }

    /// The unread bytes, which stay unread.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    /// An error at the cursor.
    pub fn damaged(&self, cause: impl Into<String>) -> Error {
        Error::damaged(cause).at(self.origin.saturating_add(self.position as u64))
    }

    pub fn seek(&mut self, position: usize) -> Result<()> {
        if position > self.bytes.len() {
            return Err(self.damaged(format!("an offset of {position} in {} bytes", self.bytes.len())));
        }
        self.position = position;
        Ok(())
    }

    /// A second cursor over the same bytes.
    pub fn at(&self, position: usize) -> Result<Self> {
        let mut reader = self.clone();
        reader.seek(position)?;
        Ok(reader)
    }

    pub fn skip(&mut self, length: usize) -> Result<()> {
        self.bytes(length).map(drop)
    }

    #[inline]
    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        let Some(bytes) = self.rest().get(..length) else { return Err(self.cut_short(length)) };
        self.position += length;
        Ok(bytes)
    }

    #[cold]
    fn cut_short(&self, length: usize) -> Error {
        self.damaged(format!("cut short: {length} bytes are needed and {} remain", self.remaining()))
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.bytes(N)?);
        Ok(array)
    }

    /// Takes the next bytes as a reader of their own.
    pub fn take(&mut self, length: usize) -> Result<Self> {
        let origin = self.origin.saturating_add(self.position as u64);
        Ok(Self { bytes: self.bytes(length)?, position: 0, origin, order: self.order })
    }

    /// A field of fixed width, up to its first zero.
    pub fn padded(&mut self, width: usize) -> Result<&'a [u8]> {
        Ok(self.bytes(width)?.split(|&byte| byte == 0).next().unwrap_or_default())
    }

    /// Bytes up to a zero, which is passed over.
    pub fn zero_terminated(&mut self) -> Result<&'a [u8]> {
        let end = self.rest().iter().position(|&byte| byte == 0);
        let length = end.ok_or_else(|| self.damaged("a string has no end"))?;
        self.padded(length + 1)
    }

    /// Bytes behind a one-byte length.
    pub fn pascal(&mut self) -> Result<&'a [u8]> {
        let length = self.u8()?;
        self.bytes(length.into())
    }

    /// Reads `count` records of at least `least_size` bytes. A count that cannot fit is refused
    /// before anything is allocated.
    pub fn records<T>(
        &mut self,
        count: usize,
        least_size: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if count.saturating_mul(least_size.max(1)) > self.remaining() {
            return Err(self.damaged(format!("{count} records do not fit in {} bytes", self.remaining())));
        }
        (0..count).map(|_| read(self)).collect()
    }
}

/// The counterpart of [`Reader`].
#[derive(Clone, Debug)]
pub struct Writer {
    bytes: Vec<u8>,
    order: ByteOrder,
}

impl Writer {
    pub fn new(order: ByteOrder) -> Self {
        Self { bytes: Vec::new(), order }
    }

    pub fn big() -> Self {
        Self::new(ByteOrder::Big)
    }

    pub fn little() -> Self {
        Self::new(ByteOrder::Little)
    }

    pub fn order(&self) -> ByteOrder {
        self.order
    }

    pub fn position(&self) -> usize {
        self.bytes.len()
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    pub fn zeros(&mut self, count: usize) -> &mut Self {
        self.pad_to(self.position() + count)
    }

    pub fn pad_to(&mut self, position: usize) -> &mut Self {
        self.bytes.resize(position.max(self.position()), 0);
        self
    }

    pub fn align(&mut self, multiple: usize) -> &mut Self {
        self.pad_to(self.position().next_multiple_of(multiple))
    }

    /// A field of fixed width: cut or filled with zeros.
    pub fn padded(&mut self, bytes: &[u8], width: usize) -> &mut Self {
        let kept = bytes.len().min(width);
        self.bytes(&bytes[..kept]).zeros(width - kept)
    }

    /// At most 255 bytes behind their length.
    pub fn pascal(&mut self, bytes: &[u8]) -> &mut Self {
        let kept = bytes.len().min(255);
        self.u8(kept as u8).bytes(&bytes[..kept])
    }

    /// Writes over what stands at `position`: a length or an offset that was not known then.
    pub fn patch(&mut self, position: usize, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let mut patch = Self::new(self.order);
        write(&mut patch);
        let end = position + patch.position();
        self.pad_to(end).bytes[position..end].copy_from_slice(&patch.bytes);
        self
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

macro_rules! numbers {
    ($($name:ident),*) => {
        impl Reader<'_> {$(
            #[inline]
            pub fn $name(&mut self) -> Result<$name> {
                let bytes = self.array()?;
                Ok(match self.order {
                    ByteOrder::Big => $name::from_be_bytes(bytes),
                    ByteOrder::Little => $name::from_le_bytes(bytes),
                })
            }
        )*}

        impl Writer {$(
            #[inline]
            pub fn $name(&mut self, value: $name) -> &mut Self {
                match self.order {
                    ByteOrder::Big => self.bytes(&value.to_be_bytes()),
                    ByteOrder::Little => self.bytes(&value.to_le_bytes()),
                }
            }
        )*}
    };
}

numbers!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_count_from_the_start_of_the_file() {
        let mut outer = Reader::big(&[0, 1, 2, 3, 4]).with_origin(100);
        outer.skip(2).unwrap();
        let mut inner = outer.take(3).unwrap();
        assert_eq!(inner.u16(), Ok(0x0203));
        assert_eq!(inner.u16().unwrap_err().offset(), Some(104));
    }

    #[test]
    fn an_absurd_count_is_refused() {
        assert!(Reader::little(&[0; 8]).records(usize::MAX, 4, Reader::u32).is_err());
    }

    #[test]
    fn a_patch_keeps_the_byte_order() {
        let mut writer = Writer::little();
        writer.u16(0).pascal(b"ab").align(2).patch(0, |at| at.u16(0x0102));
        assert_eq!(writer.finish(), [2, 1, 2, b'a', b'b', 0]);
    }
}
