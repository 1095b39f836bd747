//! Objects. The built-in ones are shared by all players, each of which keeps only those that it has changed.

use std::collections::BTreeMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use indexmap::{Equivalent, IndexMap};
use serde::{Deserialize, Serialize};

use super::Value;
use super::builtins::BUILTINS;
use super::thread::Closure;
use crate::classes::sound::SoundObject;
use crate::classes::xml::XmlNode;
use crate::format::Text;
use crate::format::effect::Filter;
use crate::limits;
use crate::world::node::{Node, NodeId};
use crate::world::text::Format;

/// A built-in object is saved by a hash of its name, so that a later release finds it again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct ObjectId(u32);

const BUILT_IN: u32 = 1 << 31;

impl ObjectId {
    /// It is no object, and reads as an empty one.
    pub(crate) const NOWHERE: Self = Self(BUILT_IN - 1);

    pub(super) fn built_in(index: usize) -> Self {
        Self(BUILT_IN | index as u32)
    }

    pub(super) fn built_in_index(self) -> Option<usize> {
        self.0.checked_sub(BUILT_IN).map(|index| index as usize)
    }
}

impl From<ObjectId> for u64 {
    fn from(id: ObjectId) -> Self {
        id.built_in_index().map_or(id.0.into(), |index| BUILTINS.saved_name(index))
    }
}

impl From<u64> for ObjectId {
    fn from(saved: u64) -> Self {
        if saved < BUILT_IN.into() {
            Self(saved as u32)
        } else {
            BUILTINS.saved_as(saved).unwrap_or(Self::NOWHERE)
        }
    }
}

/// As `ASSetPropFlags` numbers them.
pub mod flags {
    pub const HIDDEN: u16 = 1;
    pub const PERMANENT: u16 = 2;
    pub const READ_ONLY: u16 = 4;
    pub const BUILT_IN: u16 = HIDDEN | PERMANENT;
    pub const FIXED: u16 = BUILT_IN | READ_ONLY;
    pub(in crate::script) const VERSIONS: u16 = !FIXED;

    /// What hides a property from earlier versions.
    pub fn since(version: u8) -> u16 {
        match version {
            ..=5 => 0,
            6 => 0x80,
            7 => 0x500,
            later => 0x1000 << (later.min(10) - 8),
        }
    }

    pub(super) fn unseen_by(version: u8) -> u16 {
        match version {
            ..=4 => 0x7FF8,
            5 => 0x7480,
            6 => 0x7500,
            7 => 0x7000,
            8 => 0x6000,
            9 => 0x4000,
            _ => 0,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "(Value, u16, Option<Accessor>)", into = "(Value, u16, Option<Accessor>)")]
pub struct Property {
    pub value: Value,
    pub flags: u16,
    pub accessor: Option<Accessor>,
}

/// A getter, and perhaps a setter.
pub type Accessor = (ObjectId, Option<ObjectId>);

impl From<(Value, u16, Option<Accessor>)> for Property {
    fn from((value, flags, accessor): (Value, u16, Option<Accessor>)) -> Self {
        Self { value, flags, accessor }
    }
}

impl From<Property> for (Value, u16, Option<Accessor>) {
    fn from(property: Property) -> Self {
        (property.value, property.flags, property.accessor)
    }
}

impl Property {
    pub fn is_seen_by(&self, version: u8) -> bool {
        self.flags & flags::unseen_by(version) == 0
    }

    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}

/// Before version 7, letter case makes no difference to a name.
pub fn same_name(one: &str, other: &str, is_exact: bool) -> bool {
    let lower = |text| str::chars(text).flat_map(char::to_lowercase);
    one == other
        || !is_exact && (one.eq_ignore_ascii_case(other) || !one.is_ascii() && lower(one).eq(lower(other)))
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Key(Text);

struct Sought<'a>(&'a str, bool);

impl Hash for Sought<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let folded = self.0.bytes().rev().take(256).filter(u8::is_ascii).map(|byte| u64::from(byte | 0x20));
        state.write_u64(
            folded.fold(0, |hash, byte| (hash ^ byte).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23)),
        );
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Sought(&self.0, true).hash(state);
    }
}

impl Equivalent<Key> for Sought<'_> {
    fn equivalent(&self, key: &Key) -> bool {
        same_name(self.0, &key.0, self.1)
    }
}

#[derive(Default)]
struct Hashed(u64);

impl Hasher for Hashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {}

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

/// In the order in which they were made.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<(Text, Property)>")]
pub struct Properties(IndexMap<Key, Property, BuildHasherDefault<Hashed>>);

impl From<Vec<(Text, Property)>> for Properties {
    fn from(list: Vec<(Text, Property)>) -> Self {
        Self(list.into_iter().map(|(name, property)| (Key(name), property)).collect())
    }
}

impl Serialize for Properties {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl Properties {
    /// An exact match comes first, so that names which differ only in case are found alike after a load.
    fn position(&self, name: &str, is_exact: bool) -> Option<usize> {
        let found = self.0.get_full(&Sought(name, is_exact))?;
        Some(if *found.1.0 == *name {
            found.0
        } else {
            self.0.get_index_of(&Sought(name, true)).unwrap_or(found.0)
        })
    }

    pub fn get(&self, name: &str, is_exact: bool) -> Option<&Property> {
        self.position(name, is_exact).map(|index| &self.0[index])
    }

    pub fn get_mut(&mut self, name: &str, is_exact: bool) -> Option<&mut Property> {
        self.position(name, is_exact).map(|index| &mut self.0[index])
    }

    pub fn put(&mut self, name: &str, property: Property) {
        self.0.insert(Key(name.into()), property);
    }

    pub fn define(&mut self, name: &str, value: impl Into<Value>, flags: u16) {
        self.put(name, Property { value: value.into(), flags, accessor: None });
    }

    /// Gives how many others had to move.
    pub fn remove(&mut self, name: &str, is_exact: bool) -> usize {
        let index = self.position(name, is_exact).unwrap_or(usize::MAX);
        self.0.shift_remove_index(index);
        self.0.len().saturating_sub(index)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &Property) -> bool) {
        self.0.retain(|name, property| keep(&name.0, property));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Text, &Property)> + ExactSizeIterator {
        self.0.iter().map(|(name, property)| (&name.0, property))
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Property> {
        self.0.values_mut()
    }

    /// Those that `for`..`in` finds, oldest first.
    pub fn listed(&self) -> impl DoubleEndedIterator<Item = (&Text, &Value)> {
        self.iter().filter(|(_, it)| !it.has(flags::HIDDEN)).map(|(name, it)| (name, &it.value))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Plain,
    Array,
    /// A Boolean, a Number or a String.
    Boxed(Value),
    Date(f64),
    Closure(Box<Closure>),
    /// It does what this built-in function does.
    Native(ObjectId),
    /// Its calls go to the host, under this number.
    Callback(u32),
    /// `this`, seen from so many prototypes up.
    Super(ObjectId, u8),
    /// A function's variables, or with an object what a `with` opens.
    Scope {
        outer: Option<ObjectId>,
        with: Option<ObjectId>,
    },
    Node(Box<Node>),
    Xml(Box<XmlNode>),
    Format(Format),
    Sound(Box<SoundObject>),
    Transform(NodeId),
    /// Four multipliers and four offsets.
    ColourTransform(Box<[f64; 8]>),
    Filter(Box<Filter>),
    /// With its file in the save folder, and a hash of what that holds.
    Shared(Text, u64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watcher {
    pub name: Text,
    pub function: ObjectId,
    pub data: Value,
}

/// What few objects have.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Extras {
    pub watchers: Vec<Watcher>,
    /// They can be declared once only.
    pub interfaces: Option<Vec<ObjectId>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Object {
    pub kind: Kind,
    pub properties: Properties,
    pub extras: Option<Box<Extras>>,
}

impl Object {
    pub fn new(kind: Kind, prototype: impl Into<Value>) -> Self {
        let mut object = Self::bare(kind);
        object.properties.define("__proto__", prototype, flags::BUILT_IN);
        object
    }

    pub fn bare(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Closure(_) | Kind::Native(_) | Kind::Callback(_))
    }

    fn add_references(&self, found: &mut Vec<ObjectId>) {
        for (_, property) in self.properties.iter() {
            found.extend(property.value.id());
            found.extend(
                property.accessor.iter().flat_map(|&(getter, setter)| [Some(getter), setter]).flatten(),
            );
        }
        if let Some(extras) = &self.extras {
            found.extend(extras.watchers.iter().flat_map(|it| [Some(it.function), it.data.id()]).flatten());
            found.extend(extras.interfaces.iter().flatten());
        }
        match &self.kind {
            Kind::Closure(closure) => closure.place.add_references(found),
            Kind::Super(id, _) | Kind::Transform(NodeId(id)) => found.push(*id),
            Kind::Scope { outer, with } => found.extend(outer.iter().chain(with)),
            Kind::Node(node) => node.add_references(found),
            Kind::Xml(node) => node.add_references(found),
            _ => {}
        }
    }

    fn byte_size(&self) -> usize {
        let text = |value: &Value| if let Value::Text(text) = value { text.len() } else { 0 };
        let own = match &self.kind {
            Kind::Boxed(value) => text(value),
            Kind::Node(node) => node.byte_size(),
            Kind::Xml(node) => node.text.as_ref().map_or(0, |text| text.len()),
            _ => 0,
        };
        OBJECT_BYTES
            + own
            + self
                .properties
                .iter()
                .map(|(name, it)| PROPERTY_BYTES + name.len() + text(&it.value))
                .sum::<usize>()
    }
}

const OBJECT_BYTES: usize = 256;
pub const PROPERTY_BYTES: usize = 112;
const FEWEST_BETWEEN_SWEEPS: u32 = 500;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Heap {
    objects: Vec<Option<Object>>,
    free: Vec<u32>,
    changed: Changed,
    /// How many more objects may be made before a sweep is worth its while.
    allowance: u32,
    /// What has been asked for since everything was last measured.
    unmeasured: u64,
    /// Takes the changes to objects that do not exist, which only a forged save can name.
    #[serde(skip)]
    nowhere: Object,
}

/// Saved in the order of their saved names, which does not depend on the release.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<(ObjectId, Object)>")]
struct Changed(BTreeMap<ObjectId, Object>);

impl From<Vec<(ObjectId, Object)>> for Changed {
    fn from(list: Vec<(ObjectId, Object)>) -> Self {
        Self(list.into_iter().collect())
    }
}

impl Serialize for Changed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list: Vec<_> = self.0.iter().collect();
        list.sort_by_key(|(id, _)| u64::from(**id));
        list.serialize(serializer)
    }
}

impl Heap {
    pub fn add(&mut self, object: Object) -> ObjectId {
        self.note_bytes(OBJECT_BYTES + PROPERTY_BYTES * object.properties.iter().len());
        self.allowance = self.allowance.saturating_sub(1);
        let index = self.free.pop().map(|index| index as usize).filter(|&index| index < self.objects.len());
        let index = index.unwrap_or_else(|| {
            self.objects.push(None);
            self.objects.len() - 1
        });
        self.objects[index] = Some(object);
        ObjectId(index as u32)
    }

    /// Of all that are not as they were built in.
    pub fn ids(&self) -> impl Iterator<Item = ObjectId> {
        (0..self.objects.len() as u32).map(ObjectId).chain(self.changed.0.keys().copied())
    }

    pub fn note_bytes(&mut self, bytes: usize) {
        self.unmeasured = self.unmeasured.saturating_add(bytes as u64);
    }

    pub fn byte_size(&self) -> usize {
        self.objects.iter().flatten().chain(self.changed.0.values()).map(Object::byte_size).sum()
    }

    /// It measures only now and then.
    #[inline]
    pub fn is_over_limit(&mut self) -> bool {
        if self.unmeasured < limits::SCRIPT_MEMORY_BYTES as u64 / 4 {
            return false;
        }
        self.unmeasured = 0;
        self.byte_size() > limits::SCRIPT_MEMORY_BYTES
    }

    pub fn wants_sweep(&self) -> bool {
        self.allowance == 0
    }

    /// Frees what cannot be reached from `roots` or from a built-in object.
    pub fn sweep(&mut self, mut roots: Vec<ObjectId>) {
        self.changed.0.values().for_each(|object| object.add_references(&mut roots));
        let mut reached = vec![false; self.objects.len()];
        while let Some(ObjectId(index)) = roots.pop() {
            if reached.get_mut(index as usize).is_some_and(|reached| !std::mem::replace(reached, true)) {
                self[ObjectId(index)].add_references(&mut roots);
            }
        }
        self.objects.truncate(reached.iter().rposition(|&it| it).map_or(0, |last| last + 1));
        self.free = (0..self.objects.len() as u32).rev().filter(|&index| !reached[index as usize]).collect();
        self.free.iter().for_each(|&index| self.objects[index as usize] = None);
        self.allowance = FEWEST_BETWEEN_SWEEPS.max((self.objects.len() - self.free.len()) as u32 / 2);
    }
}

impl Index<ObjectId> for Heap {
    type Output = Object;

    #[inline]
    fn index(&self, id: ObjectId) -> &Object {
        static NOTHING: LazyLock<Object> = LazyLock::new(Object::default);
        match id.built_in_index() {
            None => self.objects.get(id.0 as usize).and_then(Option::as_ref),
            Some(index) => self.changed.0.get(&id).or_else(|| BUILTINS.object(index)),
        }
        .unwrap_or_else(|| &NOTHING)
    }
}

impl IndexMut<ObjectId> for Heap {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        match id.built_in_index() {
            Some(index) => self
                .changed
                .0
                .entry(id)
                .or_insert_with(|| BUILTINS.object(index).cloned().unwrap_or_default()),
            None => self.objects.get_mut(id.0 as usize).and_then(Option::as_mut).unwrap_or(&mut self.nowhere),
        }
    }
}
