//! Reading and writing properties: prototypes, getters, watchers, arrays' lengths and clips' own names.

use std::collections::BTreeSet;

use super::builtins::Core;
use super::heap::{PROPERTY_BYTES, same_name};
use super::number::{wrapped, wrapping_integer};
use super::{Done, Fault, Kind, Machine, Object, ObjectId, Property, Value, flags};
use crate::classes::display::DisplayProperty;
use crate::format::Text;
use crate::limits;
use crate::world::node::Life;

/// How often a getter, a setter or a watcher may be entered at once, from version 7. Earlier it is once.
const REENTRIES: usize = 65;

impl Machine<'_> {
    pub(crate) fn new_object(&mut self) -> ObjectId {
        let prototype = self.core(Core::ObjectPrototype);
        self.heap.add(Object::new(Kind::Plain, prototype))
    }

    pub(crate) fn new_record<'n>(&mut self, fields: impl IntoIterator<Item = (&'n str, Value)>) -> ObjectId {
        let id = self.new_object();
        fields.into_iter().for_each(|(name, value)| self[id].properties.define(name, value, 0));
        id
    }

    pub(crate) fn new_array(&mut self, elements: impl IntoIterator<Item = Value>) -> ObjectId {
        let prototype = self.core(Core::ArrayPrototype);
        let id = self.heap.add(Object::new(Kind::Plain, prototype));
        self.make_array(id, elements);
        id
    }

    pub(crate) fn make_array(&mut self, id: ObjectId, elements: impl IntoIterator<Item = Value>) {
        let (object, mut length) = (&mut self[id], 0_usize);
        for element in elements {
            object.properties.define(&length.to_string(), element, 0);
            length += 1;
        }
        object.properties.define("length", length, flags::BUILT_IN);
        self.heap.note_bytes(length * PROPERTY_BYTES);
        self.make(id, Kind::Array);
    }

    /// An object keeps the first kind that a constructor gives it.
    pub(crate) fn make(&mut self, id: ObjectId, kind: Kind) {
        if matches!(self[id].kind, Kind::Plain) {
            self[id].kind = kind;
        }
    }

    pub(crate) fn own(&self, id: ObjectId, name: &str) -> Option<&Property> {
        self[id].properties.get(name, self.is_exact())
    }

    /// What is stored, whatever a getter or a prototype would say.
    pub(crate) fn stored(&self, id: ObjectId, name: &str) -> Value {
        self.own(id, name).map(|property| property.value.clone()).unwrap_or_default()
    }

    /// A reference to a clip is a type of its own, which cannot be a prototype or a function.
    pub(super) fn plain_object(&self, value: &Value) -> Option<ObjectId> {
        value.id().filter(|&id| !matches!(&self[id].kind, Kind::Node(node) if node.clip().is_some()))
    }

    pub(crate) fn prototype_of(&self, id: ObjectId) -> Option<ObjectId> {
        let direct = |id: &ObjectId| match self[*id].properties.iter().next() {
            Some((name, first)) if **name == *"__proto__" => self.plain_object(&first.value),
            _ => self.plain_object(&self.own(*id, "__proto__")?.value),
        };
        match self[id].kind {
            Kind::Super(this, depth) => std::iter::successors(Some(this), direct).nth(usize::from(depth) + 1),
            _ => direct(&id),
        }
    }

    /// Itself, then its prototypes.
    pub(crate) fn ancestors_of(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(Some(id), |&id| self.prototype_of(id)).take(limits::CHAIN)
    }

    /// The object that is meant, and where its properties are first sought.
    fn receiver(&self, id: ObjectId) -> (ObjectId, Option<ObjectId>) {
        if let Kind::Super(this, _) = self[id].kind { (this, self.prototype_of(id)) } else { (id, Some(id)) }
    }

    /// Calls what stands guard over a property, unless that is running too often already.
    fn call_guard(
        &mut self,
        (holder, name): (ObjectId, &str),
        guard: ObjectId,
        this: ObjectId,
        args: &[Value],
    ) -> Done<Option<Value>> {
        if matches!(self[guard].kind, Kind::Native(_)) {
            return self.call(guard, this, args).map(Some);
        }
        let running = self
            .guarded
            .iter()
            .filter(|(id, known)| *id == holder && same_name(known, name, self.is_exact()));
        if !self[guard].is_function() || running.count() >= if self.version() >= 7 { REENTRIES } else { 1 } {
            return Ok(None);
        }
        self.guarded.push((holder, name.into()));
        let result = self.call(guard, this, args);
        self.guarded.pop();
        result.map(Some)
    }

    /// A property's value, and how many prototypes up it was.
    pub(crate) fn find(&mut self, id: ObjectId, name: &str, may_resolve: bool) -> Done<Option<(Value, u8)>> {
        let ((this, first), version) = (self.receiver(id), self.version());
        let (mut next, mut depth) = (first, 0);
        while let Some(holder) = next {
            if usize::from(depth) == limits::CHAIN {
                return Err(Fault::Stopped(format!("an object has over {} prototypes", limits::CHAIN)));
            }
            if let Some(property) = self.own(holder, name).filter(|property| property.is_seen_by(version)) {
                let stored = property.value.clone();
                let got =
                    property.accessor.map(|(getter, _)| self.call_guard((holder, name), getter, this, &[]));
                return Ok(Some((got.transpose()?.flatten().unwrap_or(stored), depth)));
            }
            if let Some(value) = self.as_node(holder).and_then(|node| self.member_of_node(node, name)) {
                return Ok(Some((value, depth)));
            }
            (next, depth) = (self.prototype_of(holder), depth + 1);
        }
        let mut holders =
            first.filter(|_| may_resolve).into_iter().flat_map(|first| self.ancestors_of(first));
        let resolver = holders.find_map(|holder| self.plain_object(&self.own(holder, "__resolve")?.value));
        drop(holders);
        resolver.map(|resolver| Ok((self.call(resolver, this, &[name.into()])?, 0))).transpose()
    }

    pub(crate) fn get(&mut self, id: ObjectId, name: &str) -> Done {
        Ok(self.find(id, name, true)?.map(|(value, _)| value).unwrap_or_default())
    }

    pub(crate) fn get_number(&mut self, id: ObjectId, name: &str) -> Done<f64> {
        let value = self.get(id, name)?;
        self.number(&value)
    }

    pub(crate) fn has(&mut self, id: ObjectId, name: &str) -> bool {
        let id = self.receiver(id).0;
        let node = self.as_node(id);
        node.is_none_or(|node| self[node].life != Life::Gone)
            && self.ancestors_of(id).any(|it| self.own(it, name).is_some())
            || node.is_some_and(|node| self.node_has(node, name))
    }

    pub(crate) fn set(&mut self, id: ObjectId, name: &str, value: impl Into<Value>) -> Done<()> {
        self.set_value(id, name, value.into())
    }

    fn set_value(&mut self, id: ObjectId, name: &str, mut value: Value) -> Done<()> {
        if name.is_empty() {
            return Ok(());
        }
        let ((this, first), version, mut outcome) = (self.receiver(id), self.version(), Ok(()));
        let mut watchers = self[this].extras.iter().flat_map(|extras| &extras.watchers);
        if let Some(watcher) = watchers.find(|watcher| same_name(&watcher.name, name, version >= 7)).cloned()
        {
            let old = self.ancestors_of(this).find_map(|it| self.own(it, name)).map(|it| it.value.clone());
            let args = [name.into(), old.unwrap_or_default(), value.clone(), watcher.data];
            match self.call_guard((this, name), watcher.function, this, &args) {
                Ok(new) => value = new.unwrap_or(value),
                Err(fault) => (value, outcome) = (Value::Undefined, Err(fault)),
            }
        }
        let own = self.own(this, name).map(|property| property.accessor);
        if own.is_none() {
            let accessor = |holder| {
                Some((holder, self.own(holder, name).filter(|it| it.is_seen_by(version))?.accessor?))
            };
            if let Some((holder, (_, setter))) =
                first.and_then(|first| self.ancestors_of(first).find_map(accessor))
            {
                return setter.map_or(Ok(()), |setter| {
                    self.call_guard((holder, name), setter, this, &[value]).map(drop)
                });
            }
        }
        match self[id].kind {
            Kind::Super(..) => return outcome,
            Kind::Array if name == "length" => {
                let length = self.integer(&value)?;
                self.cut(id, length);
            }
            Kind::Array => {
                wrapping_integer(name.trim_ascii_start(), 10)
                    .into_iter()
                    .for_each(|index| self.lengthen(id, index));
            }
            Kind::Node(_) => {
                self.note_variable(id, name, &value)?;
                if let (None, Some(node), Some(property)) =
                    (own, self.as_node(id), DisplayProperty::named(name))
                {
                    return self.set_display_property(node, property, &value).and(outcome);
                }
            }
            _ => {}
        }
        if let Some(Some((_, Some(setter)))) = own {
            self.call_guard((id, name), setter, this, &[value.clone()])?;
        }
        self.store(id, name, value);
        outcome
    }

    /// Passes by setters and watchers.
    pub(crate) fn store(&mut self, id: ObjectId, name: &str, value: Value) {
        let is_exact = self.is_exact();
        match self[id].properties.get_mut(name, is_exact) {
            Some(property) if property.has(flags::READ_ONLY) => {}
            Some(property) => (property.value, property.flags) = (value, property.flags & !flags::VERSIONS),
            None => {
                self.heap.note_bytes(PROPERTY_BYTES + name.len());
                self[id].properties.define(name, value, 0);
            }
        }
    }

    pub(crate) fn delete(&mut self, id: ObjectId, name: &str) -> bool {
        let (can, is_exact) =
            (self.own(id, name).is_some_and(|it| !it.has(flags::PERMANENT)), self.is_exact());
        if can {
            let moved = self[id].properties.remove(name, is_exact);
            self.count(moved / 16);
        }
        can
    }

    /// In the order of `for`..`in`: its prototypes' first, then its own from the newest, then its children.
    pub(crate) fn names(&mut self, id: ObjectId) -> Vec<Text> {
        let (mut names, mut seen) = (Vec::new(), BTreeSet::new());
        for holder in self.ancestors_of(id).take_while(|_| !matches!(self[id].kind, Kind::Super(..))) {
            if let Some(node) = self.as_node(holder) {
                names.extend(self[node].children.iter().filter_map(|&child| self[child].name.clone()));
            }
            for (name, property) in self[holder].properties.iter() {
                let key: Text = if self.is_exact() { name.clone() } else { name.to_lowercase().into() };
                if seen.insert(key) && !property.has(flags::HIDDEN) {
                    names.push(name.clone());
                }
            }
        }
        self.count(seen.len() + names.len());
        names.reverse();
        names
    }

    pub(crate) fn length(&mut self, id: ObjectId) -> Done<i32> {
        self.integer(&self.stored(id, "length"))
    }

    pub(crate) fn element(&self, id: ObjectId, index: i32) -> Value {
        self.stored(id, &index.to_string())
    }

    pub(crate) fn all_elements(&mut self, id: ObjectId) -> Done<Vec<Value>> {
        let length = self.length(id)?;
        Ok((0..self.elements(length)?).map(|index| self.element(id, index)).collect())
    }

    pub(crate) fn set_element(&mut self, id: ObjectId, index: i32, value: Value) {
        if matches!(self[id].kind, Kind::Array) {
            self.lengthen(id, index);
        }
        self.store(id, &index.to_string(), value);
    }

    fn stored_length(&self, id: ObjectId) -> i32 {
        wrapped(self.plain_number(&self.stored(id, "length")))
    }

    fn lengthen(&mut self, id: ObjectId, index: i32) {
        if index >= self.stored_length(id) {
            self.set_length(id, index.wrapping_add(1));
        }
    }

    pub(crate) fn delete_elements(&mut self, id: ObjectId, range: std::ops::Range<i32>) {
        if range.len() <= 2 {
            return range.for_each(|index| _ = self.delete(id, &index.to_string()));
        }
        let count = self[id].properties.iter().len();
        self.count(count);
        let is_in = |name: &str| {
            name.parse().is_ok_and(|index: i32| range.contains(&index) && index.to_string() == name)
        };
        self[id].properties.retain(|name, property| property.has(flags::PERMANENT) || !is_in(name));
    }

    fn cut(&mut self, id: ObjectId, length: i32) {
        self.delete_elements(id, length.max(0)..self.stored_length(id));
    }

    pub(crate) fn set_length(&mut self, id: ObjectId, length: i32) {
        if matches!(self[id].kind, Kind::Array) {
            self.cut(id, length);
        }
        self.store(id, "length", length.into());
    }
}
