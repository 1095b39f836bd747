//! Global variables, in slots that instructions remember.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::format::lingo::Name;
use crate::values::Value;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Name, Value>", into = "BTreeMap<Name, Value>")]
pub struct Globals {
    slots: Vec<(Name, Value)>,
    places: BTreeMap<Name, usize>,
}

impl Globals {
    pub fn get(&self, name: &Name) -> Option<&Value> {
        self.places.get(name).map(|&place| &self.slots[place].1)
    }

    /// One that does not exist yet is made.
    pub fn slot(&mut self, name: &Name) -> &mut Value {
        let place = *self.places.entry(name.clone()).or_insert_with(|| {
            self.slots.push((name.clone(), Value::Void));
            self.slots.len() - 1
        });
        &mut self.slots[place].1
    }

    /// `hint` is where the caller found it last.
    #[inline]
    pub(super) fn find(&mut self, name: &Name, hint: &Cell<usize>) -> Option<&mut Value> {
        if self.slots.get(hint.get()).is_none_or(|(own, _)| own != name) {
            hint.set(*self.places.get(name)?);
        }
        self.slots.get_mut(hint.get()).map(|(_, value)| value)
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.places.iter().map(|(name, &place)| (name, &self.slots[place].1))
    }

    pub fn names(&self) -> Vec<Name> {
        self.places.keys().cloned().collect()
    }

    pub fn retain(&mut self, keeps: impl Fn(&Name) -> bool) {
        *self = BTreeMap::from_iter(self.slots.drain(..).filter(|(name, _)| keeps(name))).into();
    }
}

impl From<BTreeMap<Name, Value>> for Globals {
    fn from(values: BTreeMap<Name, Value>) -> Self {
        Self { places: values.keys().cloned().zip(0..).collect(), slots: values.into_iter().collect() }
    }
}

impl From<Globals> for BTreeMap<Name, Value> {
    fn from(globals: Globals) -> Self {
        globals.slots.into_iter().collect()
    }
}
