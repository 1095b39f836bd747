//! The byte arrays of version 11.5.

use greenroom_core::limits;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize};

use super::{Instance, Xtra, XtraTerms, method, with};
use crate::format::Version;
use crate::lingo::terms::{Arguments, Symbol};
use crate::lingo::values::{ExternalId, Fallible, Fault, Unit, Value, fault};
use crate::terms::Commands;
use crate::world::Playback;
use crate::world::externals::External;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ByteArray {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    /// From 0. Scripts count from 1.
    position: usize,
    is_big_endian: bool,
}

fn make(playback: &mut Playback, bytes: Vec<u8>) -> Fallible<ExternalId> {
    playback.machine.values.heap.charge_outside(bytes.len() + 1024)?;
    playback
        .world
        .externals
        .add(External::Instance(Instance::ByteArray(ByteArray { bytes, ..ByteArray::default() })))
}

fn length_of(value: &Value) -> Fallible<usize> {
    let length = value.integer()?.max(0) as usize;
    limits::count("bytes in a byte array", length, limits::SCRIPT_VALUE_LENGTH)?;
    Ok(length)
}

impl ByteArray {
    fn read(&mut self, length: usize) -> Fallible<&[u8]> {
        let Some(bytes) = self.bytes.get(self.position..).and_then(|rest| rest.get(..length)) else {
            return fault("a read went past the end of a byte array");
        };
        self.position += length;
        Ok(bytes)
    }

    /// Least significant byte first.
    fn read_number<const N: usize>(&mut self) -> Fallible<[u8; N]> {
        let mut number = [0; N];
        number.copy_from_slice(self.read(N)?);
        if self.is_big_endian {
            number.reverse();
        }
        Ok(number)
    }

    fn write(&mut self, playback: &mut Playback, bytes: &[u8]) -> Fallible<()> {
        let end = self.position.saturating_add(bytes.len());
        limits::count("bytes in a byte array", end, limits::SCRIPT_VALUE_LENGTH)?;
        playback.machine.values.heap.charge_outside(end.saturating_sub(self.bytes.len()))?;
        playback.count_work(bytes.len(), Unit::CopiedByte);
        self.bytes.resize(self.bytes.len().max(end), 0);
        self.bytes[self.position..end].copy_from_slice(bytes);
        self.position = end;
        Ok(())
    }

    fn write_number<const N: usize>(&mut self, playback: &mut Playback, mut number: [u8; N]) -> Fallible<()> {
        if self.is_big_endian {
            number.reverse();
        }
        self.write(playback, &number)
    }

    /// It ends at a zero byte.
    fn read_text(&mut self, playback: &mut Playback, length: usize) -> Fallible<Vec<u8>> {
        playback.count_work(length, Unit::FormattedByte);
        Ok(playback
            .world
            .platform()
            .narrowed(self.read(length)?.split(|&byte| byte == 0).next().unwrap_or_default()))
    }

    fn byte(&mut self, place: &Value) -> Fallible<&mut u8> {
        let byte = self.bytes.get_mut((place.integer()? as usize).wrapping_sub(1));
        byte.ok_or_else(|| Fault("the position is outside a byte array".into()))
    }

    /// From a position, for a length; with neither, all.
    fn part(&self, arguments: Arguments) -> Fallible<&[u8]> {
        let rest = self.bytes.get(length_of(&arguments[0])?.saturating_sub(1)..).unwrap_or_default();
        Ok(if arguments[1].is_void() { rest } else { &rest[..length_of(&arguments[1])?.min(rest.len())] })
    }

    fn replace(&mut self, playback: &mut Playback, bytes: Vec<u8>) -> Fallible<()> {
        playback.count_work(self.bytes.len() + bytes.len(), Unit::FormattedByte);
        playback.machine.values.heap.charge_outside(bytes.len())?;
        (self.bytes, self.position) = (bytes, 0);
        Ok(())
    }
}

fn properties(table: &mut XtraTerms) {
    let get = |read: fn(&ByteArray) -> Value| {
        move |playback: &mut Playback, id| with(playback, id, |it: &mut ByteArray, _| read(it))
    };
    table.row("length|count").get(get(|it| Value::count(it.bytes.len())));
    table.row("bytesRemaining").get(get(|it| Value::count(it.bytes.len().saturating_sub(it.position))));
    table.row("position").get(get(|it| Value::count(it.position.saturating_add(1)))).set(
        |playback, id, place: i32| {
            with(playback, id, |it: &mut ByteArray, _| {
                it.position = (place.max(1) as usize - 1).min(it.bytes.len())
            })
        },
    );
    table
        .row("endian")
        .get(get(|it| Value::symbol(if it.is_big_endian { "bigEndian" } else { "littleEndian" })))
        .set(|playback, id, order: Value| {
            with(playback, id, |it: &mut ByteArray, _| it.is_big_endian = order.is_word("bigEndian"))
        });
    table.row("ilk").get(|_, _| Symbol("byteArray")).call(|_, _, asked| match asked.0 {
        [] => Value::symbol("byteArray"),
        _ => asked[0].is_word("byteArray").into(),
    });
}

fn numbers(table: &mut XtraTerms) {
    method(table, "getAt", |it: &mut ByteArray, _, place| it.byte(&place[0]).copied());
    method(table, "setAt", |it: &mut ByteArray, _, new| {
        let byte = new[1].integer()? as u8;
        it.byte(&new[0]).map(|place| *place = byte)
    });
    method(table, "readBoolean", |it: &mut ByteArray, _, _| Ok(it.read(1)?[0] != 0));
    method(table, "writeBoolean", |it: &mut ByteArray, playback, new| {
        it.write(playback, &[new[0].is_true().into()])
    });
    macro_rules! of_type {
        ($($name:literal: $stored:ty as $shown:ty, $convert:ident;)*) => {$(
            method(table, concat!("read", $name), |it: &mut ByteArray, _, _| Ok(<$shown>::from(<$stored>::from_le_bytes(it.read_number()?))));
            method(table, concat!("write", $name), |it: &mut ByteArray, playback, new| {
                it.write_number(playback, (new[0].$convert()? as $stored).to_le_bytes())
            });
        )*};
    }
    of_type! {
        "Int8": i8 as i32, integer;
        "Int16": i16 as i32, integer;
        "Int32": i32 as i32, integer;
        "Float32": f32 as f64, float;
        "Float64": f64 as f64, float;
    }
}

fn runs(table: &mut XtraTerms) {
    method(table, "readRawString", |it: &mut ByteArray, playback, length| {
        it.read_text(playback, length_of(&length[0])?)
    });
    method(table, "readString", |it: &mut ByteArray, playback, _| {
        it.read_number().and_then(|length| it.read_text(playback, u32::from_le_bytes(length) as usize))
    });
    method(table, "writeRawString", |it: &mut ByteArray, playback, new| {
        let mut text = playback.values().decode(&new[0]).into_bytes();
        text.resize(if new[1].is_void() { text.len() } else { length_of(&new[1])? }, 0);
        it.write(playback, &text)
    });
    method(table, "writeString", |it: &mut ByteArray, playback, new| {
        let text = playback.values().decode(&new[0]);
        it.write_number(playback, (text.len() as u32).to_le_bytes())
            .and_then(|()| it.write(playback, text.as_bytes()))
    });
    method(table, "readByteArray", |it: &mut ByteArray, playback, length| {
        make(playback, it.read(length_of(&length[0])?)?.into())
    });
    table.row("writeByteArray").call(|playback, id, arguments| {
        let part = match arguments[0] {
            Value::External(other) => {
                with(playback, other, |it: &mut ByteArray, _| it.part(arguments.rest()).map(Vec::from))
            }
            _ => None,
        };
        let part = part.unwrap_or_else(|| fault("expected a byte array"))?;
        Ok(with(playback, id, |it: &mut ByteArray, playback| it.write(playback, &part)))
    });
    method(table, "toHexString", |it: &mut ByteArray, playback, range| {
        playback.count_work(it.part(range)?.len() * 3, Unit::FormattedByte);
        Ok(it.part(range)?.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" "))
    });
    method(table, "compress", |it: &mut ByteArray, playback, _| {
        it.replace(playback, compress_to_vec_zlib(&it.bytes, 6))
    });
    method(table, "uncompress", |it: &mut ByteArray, playback, _| {
        let bytes = decompress_to_vec_zlib_with_limit(&it.bytes, limits::SCRIPT_VALUE_LENGTH);
        it.replace(
            playback,
            bytes.map_err(|error| Fault(format!("a byte array cannot be uncompressed: {error}")))?,
        )
    });
}

impl Xtra for ByteArray {
    fn terms(table: &mut XtraTerms) {
        [properties, numbers, runs].into_iter().for_each(|add_rows| add_rows(table));
    }

    fn commands(table: &mut Commands) {
        table.row("byteArray").since(Version::D11).call(|playback, (), arguments| match &arguments[0] {
            text @ Value::String(_) => make(playback, playback.values().decode(text).into_bytes()),
            length => make(playback, vec![arguments[1].integer()? as u8; length_of(length)?]),
        });
    }

    fn byte_size(&self) -> usize {
        self.bytes.len()
    }
}
