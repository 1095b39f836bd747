//! The fields that EMI's binary formats share.

pub(crate) use greenroom_core::windows_1252::{decode as decode_text, encode as encode_text};
use greenroom_core::{Reader, Result, Writer};

pub(super) trait ReadFields: Sized {
    fn count(&mut self) -> Result<usize>;
    fn fixed_string(&mut self, width: usize) -> Result<String>;
    /// A length, then that many bytes, the last of them a zero.
    fn string(&mut self) -> Result<String>;
    fn floats<const N: usize>(&mut self) -> Result<[f32; N]>;
    /// One 32-bit number for each channel.
    fn wide_colour<const N: usize>(&mut self) -> Result<[u8; N]>;
    fn list<T>(&mut self, least_size: usize, read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>>;
}

impl ReadFields for Reader<'_> {
    fn count(&mut self) -> Result<usize> {
        Ok(self.u32()? as usize)
    }

    fn fixed_string(&mut self, width: usize) -> Result<String> {
        self.padded(width).map(decode_text)
    }

    fn string(&mut self) -> Result<String> {
        let length = self.count()?;
        self.fixed_string(length)
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = self.f32()?;
        }
        Ok(floats)
    }

    fn wide_colour<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut colour = [0; N];
        for channel in &mut colour {
            *channel = self.u32()? as u8;
        }
        Ok(colour)
    }

    fn list<T>(&mut self, least_size: usize, read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.count()?;
        self.records(count, least_size, read)
    }
}

pub(super) trait WriteFields {
    fn count(&mut self, count: usize) -> &mut Self;
    fn fixed_string(&mut self, text: &str, width: usize) -> &mut Self;
    fn string(&mut self, text: &str) -> &mut Self;
    fn floats(&mut self, floats: &[f32]) -> &mut Self;
    fn wide_colour(&mut self, colour: &[u8]) -> &mut Self;
    fn list<T>(&mut self, items: &[T], write: impl for<'a> Fn(&'a mut Self, &T) -> &'a mut Self)
    -> &mut Self;
}

impl WriteFields for Writer {
    fn count(&mut self, count: usize) -> &mut Self {
        self.u32(count as u32)
    }

    fn fixed_string(&mut self, text: &str, width: usize) -> &mut Self {
        self.padded(&encode_text(text), width - 1).u8(0)
    }

    fn string(&mut self, text: &str) -> &mut Self {
        let bytes = encode_text(text);
        self.count(bytes.len() + 1).bytes(&bytes).u8(0)
    }

    fn floats(&mut self, floats: &[f32]) -> &mut Self {
        floats.iter().fold(self, |writer, &float| writer.f32(float))
    }

    fn wide_colour(&mut self, colour: &[u8]) -> &mut Self {
        colour.iter().fold(self, |writer, &channel| writer.u32(channel.into()))
    }

    fn list<T>(
        &mut self,
        items: &[T],
        write: impl for<'a> Fn(&'a mut Self, &T) -> &'a mut Self,
    ) -> &mut Self {
        items.iter().fold(self.count(items.len()), write)
    }
}
