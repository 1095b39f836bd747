//! `SharedObject`, as `.sol` files in the save folder. They are in AMF 0, as Flash writes them.

use greenroom_core::{Error, Reader, Result, Writer};

use crate::format::{Text, decoded, outward};
use crate::limits;
use crate::script::builtins::Builder;
use crate::script::flags::{BUILT_IN, PERMANENT};
use crate::script::{Kind, Machine, Object, ObjectId, Value};

const NUMBER: u8 = 0;
const BOOL: u8 = 1;
const TEXT: u8 = 2;
const OBJECT: u8 = 3;
const NULL: u8 = 5;
const UNDEFINED: u8 = 6;
const REFERENCE: u8 = 7;
const ARRAY: u8 = 8;
const END: u8 = 9;
const DATE: u8 = 11;
const LONG_TEXT: u8 = 12;
const SIGNATURE: &[u8] = b"TCSO\0\x04\0\0\0\0";
const MOST_BYTES: usize = 1 << 20;

fn write_name(file: &mut Writer, name: &str) {
    let name = outward(name);
    let name = &name[..name.floor_char_boundary(u16::MAX.into())];
    file.u16(name.len() as u16).bytes(name.as_bytes());
}

/// Functions and clips are left out.
fn kept<'a>(m: &'a Machine<'_>, id: ObjectId) -> impl Iterator<Item = (&'a Text, &'a Value)> {
    m[id]
        .properties
        .listed()
        .filter(|(_, value)| value.id().is_none_or(|id| !m[id].is_function() && m.as_node(id).is_none()))
}

fn write_value(m: &Machine<'_>, file: &mut Writer, value: &Value, written: &mut Vec<ObjectId>, depth: usize) {
    let number = |file: &mut Writer, tag: u8, number: f64| _ = file.u8(tag).bytes(&number.to_be_bytes());
    match value {
        _ if depth > limits::NESTING || file.position() > MOST_BYTES => _ = file.u8(UNDEFINED),
        Value::Undefined => _ = file.u8(UNDEFINED),
        Value::Null => _ = file.u8(NULL),
        Value::Bool(truth) => _ = file.u8(BOOL).u8((*truth).into()),
        Value::Number(value) => number(file, NUMBER, if value.is_nan() { f64::NAN } else { *value }),
        Value::Text(text) if text.len() <= u16::MAX.into() => write_name(file.u8(TEXT), text),
        Value::Text(text) => {
            _ = file.u8(LONG_TEXT).u32(outward(text).len() as u32).bytes(outward(text).as_bytes())
        }
        Value::Object(id) => {
            match (&m[*id].kind, written.iter().take(u16::MAX.into()).position(|known| known == id)) {
                (Kind::Date(time), _) => {
                    number(file, DATE, *time);
                    file.u16(0);
                }
                (_, Some(index)) => _ = file.u8(REFERENCE).u16(index as u16),
                (kind, None) => {
                    written.push(*id);
                    match kind {
                        Kind::Array => file.u8(ARRAY).u32(m.plain_number(&m.stored(*id, "length")) as u32),
                        _ => file.u8(OBJECT),
                    };
                    for (name, value) in kept(m, *id) {
                        write_name(file, name);
                        write_value(m, file, value, written, depth + 1);
                    }
                    file.u16(0).u8(END);
                }
            }
        }
    }
}

/// `None` if it holds nothing.
fn encode(m: &Machine<'_>, name: &str, shared: ObjectId) -> Option<Vec<u8>> {
    let (data, mut file, mut written) = (m.stored(shared, "data").id()?, Writer::big(), Vec::new());
    kept(m, data).next()?;
    write_name(file.bytes(SIGNATURE), name.trim_end_matches(".sol"));
    file.u32(0);
    for (name, value) in kept(m, data) {
        write_name(&mut file, name);
        write_value(m, &mut file, value, &mut written, 0);
        file.u8(0);
    }
    let body = file.finish();
    Some([&[0x00, 0xBF][..], &(body.len() as u32).to_be_bytes(), &body].concat())
}

fn read_name(file: &mut Reader<'_>) -> Result<Text> {
    let length = file.u16()?;
    Ok(decoded(file.bytes(length.into())?, 6))
}

fn read_value(
    m: &mut Machine<'_>,
    file: &mut Reader<'_>,
    read: &mut Vec<ObjectId>,
    depth: usize,
) -> Result<Value> {
    limits::count("objects in one another", depth, limits::NESTING + 1)?;
    Ok(match file.u8()? {
        NUMBER => f64::from_be_bytes(file.array()?).into(),
        BOOL => (file.u8()? != 0).into(),
        TEXT => read_name(file)?.into(),
        LONG_TEXT => {
            file.u32().and_then(|length| file.bytes(length as usize)).map(|bytes| decoded(bytes, 6))?.into()
        }
        NULL => Value::Null,
        UNDEFINED => Value::Undefined,
        REFERENCE => read.get(usize::from(file.u16()?)).copied().into(),
        DATE => {
            let date =
                Object::new(Kind::Date(f64::from_be_bytes(file.array()?)), m.built_in("Date.prototype"));
            file.skip(2).map(|()| m.heap.add(date))?.into()
        }
        tag @ (OBJECT | ARRAY) => {
            let id = if tag == ARRAY { m.new_array([]) } else { m.new_object() };
            if tag == ARRAY {
                m.store(id, "length", file.u32()?.into());
            }
            read.push(id);
            while let name = read_name(file)?
                && !name.is_empty()
            {
                let value = read_value(m, file, read, depth + 1)?;
                m.store(id, &name, value);
            }
            file.skip(1).map(|()| id)?.into()
        }
        tag => return Err(Error::unsupported(format!("a value of type {tag}"))),
    })
}

fn decode(m: &mut Machine<'_>, bytes: &[u8], data: ObjectId) -> Result<()> {
    let (mut file, mut read) = (Reader::big(bytes).at(6 + SIGNATURE.len())?, Vec::new());
    read_name(&mut file).and_then(|_| file.skip(4))?;
    while !file.at_end() {
        let (name, value) = (read_name(&mut file)?, read_value(m, &mut file, &mut read, 0)?);
        m.store(data, &name, value);
        file.skip(1)?;
    }
    Ok(())
}

impl Machine<'_> {
    /// Writes the file if the data have changed since it was last read or written.
    fn flush(&mut self, shared: ObjectId) -> bool {
        let Kind::Shared(name, before) = self[shared].kind.clone() else { return false };
        let file = encode(self, &name, shared);
        let now = file.as_deref().map_or(0, greenroom_core::stable_hash);
        self[shared].kind = Kind::Shared(name.clone(), now);
        let outcome = match file {
            _ if now == before => Ok(()),
            None => Ok(_ = self.save_folder.delete(&name, self.output)),
            Some(file) => limits::count("bytes in a shared object", file.len(), MOST_BYTES)
                .and_then(|()| self.save_folder.write(&name, file, self.output)),
        };
        outcome.map_err(|error| self.output.report(error.in_file(&*name))).is_ok()
    }

    /// Flash writes them when it closes, which a game here never sees coming.
    pub(crate) fn save_shared_objects(&mut self) {
        if self.spent > 0 {
            self.shared
                .values()
                .copied()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|shared| _ = self.flush(shared));
        }
    }
}

pub fn add(b: &mut Builder<'_>) {
    b.class("SharedObject", BUILT_IN, |_, _| Ok(()));
    b.method("flush", |m, call| m.work(1000).map(|()| m.flush(call.this)));
    b.method("getSize", |m, call| {
        let Kind::Shared(name, _) = &m[call.this].kind else { return Ok(None) };
        let size = encode(m, name, call.this).map_or(0, |file| file.len());
        m.work(size).map(|()| Some(size))
    });
    b.method("clear", |m, call| {
        m.stored(call.this, "data")
            .id()
            .into_iter()
            .for_each(|data| m[data].properties.retain(|_, it| it.has(PERMANENT)));
        m.flush(call.this);
        Ok(())
    });
    b.on("SharedObject", BUILT_IN).missing("getRemote").method("getLocal", |m, call| {
        let name = m.text(call.arg(0))?;
        if name.is_empty()
            || name.len() > 200
            || name.contains(|it| "~%&\\;:\"',<>?# ".contains(it))
            || m.shared.len() > limits::CHAIN
        {
            return Ok(Value::Null);
        }
        let name: Text = format!("{}.sol", name.replace('/', "#")).into();
        if let Some(&known) = m.shared.get(&name) {
            return Ok(known.into());
        }
        let (data, mut shared) =
            (m.new_object(), Object::new(Kind::Plain, m.built_in("SharedObject.prototype")));
        if let Some(Err(error)) =
            m.save_folder.read(&name).map(<[u8]>::to_vec).map(|file| decode(m, &file, data))
        {
            m.output.report(error.in_file(&*name));
        }
        shared.properties.define("data", data, PERMANENT);
        let shared = m.heap.add(shared);
        let hash = encode(m, &name, shared).as_deref().map_or(0, greenroom_core::stable_hash);
        m[shared].kind = Kind::Shared(name.clone(), hash);
        m.shared.insert(name, shared);
        Ok(shared.into())
    });
}
