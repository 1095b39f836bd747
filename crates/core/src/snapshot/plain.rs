//! What migrations do to plain data.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Data;
use crate::{Error, Result};

/// Numbers, text, tuples and the like, as plain data.
pub fn data(value: impl Serialize) -> Result<Data> {
    Data::serialized(&value).map_err(|error| Error::damaged(error.to_string()))
}

/// A struct is a map of its fields. A variant is its name, or a map from its name to what it holds.
pub trait Plain {
    fn field(&mut self, name: &str) -> Result<&mut Data>;

    /// Removes a field and gives its value.
    fn take(&mut self, name: &str) -> Result<Data>;

    /// Adds or replaces a field.
    fn put(&mut self, name: &str, value: impl Into<Data>) -> Result<()>;

    fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        let value = self.take(old)?;
        self.put(new, value)
    }

    /// Does nothing to any other variant.
    fn rename_variant(&mut self, old: &str, new: &str);

    /// Visits what a path such as `actors.*.task.Walk?` leads to. `*` is each item of a list or value of a
    /// map, a number is one item, and `Name?` is a variant or field that need not be there. Nulls are skipped.
    fn each(&mut self, path: &str, visit: impl FnMut(&mut Data) -> Result<()>) -> Result<()>;

    fn read<T: DeserializeOwned>(&self) -> Result<T>;
}

impl Plain for Data {
    fn field(&mut self, name: &str) -> Result<&mut Data> {
        let entry = entries(self, name)?.iter_mut().find(|(key, _)| key.as_text() == Some(name));
        entry.map(|(_, value)| value).ok_or_else(|| lacks(name))
    }

    fn take(&mut self, name: &str) -> Result<Data> {
        let entries = entries(self, name)?;
        let place = entries.iter().position(|(key, _)| key.as_text() == Some(name));
        Ok(entries.remove(place.ok_or_else(|| lacks(name))?).1)
    }

    fn put(&mut self, name: &str, value: impl Into<Data>) -> Result<()> {
        match self.field(name) {
            Ok(field) => *field = value.into(),
            Err(_) => entries(self, name)?.push((name.into(), value.into())),
        }
        Ok(())
    }

    fn rename_variant(&mut self, old: &str, new: &str) {
        let name = match self {
            Data::Map(entries) if entries.len() == 1 => &mut entries[0].0,
            name => name,
        };
        if name.as_text() == Some(old) {
            *name = new.into();
        }
    }

    fn each(&mut self, path: &str, mut visit: impl FnMut(&mut Data) -> Result<()>) -> Result<()> {
        walk(self, &path.split('.').filter(|step| !step.is_empty()).collect::<Vec<_>>(), &mut visit)
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T> {
        self.deserialized().map_err(|error| Error::damaged(format!("the saved state is unreadable: {error}")))
    }
}

fn walk(data: &mut Data, path: &[&str], visit: &mut dyn FnMut(&mut Data) -> Result<()>) -> Result<()> {
    match (data, path) {
        (Data::Null, _) => Ok(()),
        (data, []) => visit(data),
        (Data::Array(items), ["*", rest @ ..]) => {
            items.iter_mut().try_for_each(|item| walk(item, rest, visit))
        }
        (Data::Map(entries), ["*", rest @ ..]) => {
            entries.iter_mut().try_for_each(|(_, value)| walk(value, rest, visit))
        }
        (data, [step, rest @ ..]) => match (step.strip_suffix('?'), step.parse::<usize>()) {
            (Some(name), _) => data.field(name).map_or(Ok(()), |inner| walk(inner, rest, visit)),
            (_, Ok(index)) => {
                let item = data.as_array_mut().and_then(|items| items.get_mut(index));
                walk(item.ok_or_else(|| lacks(step))?, rest, visit)
            }
            _ => walk(data.field(step)?, rest, visit),
        },
    }
}

fn entries<'a>(data: &'a mut Data, wanted: &str) -> Result<&'a mut Vec<(Data, Data)>> {
    data.as_map_mut().ok_or_else(|| lacks(wanted))
}

fn lacks(name: &str) -> Error {
    Error::damaged(format!("the saved state lacks the field {name}"))
}
