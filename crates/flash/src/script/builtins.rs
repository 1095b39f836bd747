//! The table of built-in objects, and how classes add to it.
//!
//! It is there twice, since movies before version 7 have a `_global` of their own.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use greenroom_core::stable_hash;

use super::{Call, Done, Kind, Machine, Object, ObjectId, Property, Value, flags};

pub type Native = Box<dyn Fn(&mut Machine<'_>, &Call<'_>) -> Done + Send + Sync>;

pub static BUILTINS: LazyLock<Builtins> = LazyLock::new(|| {
    let mut builtins = Builtins::default();
    for _ in 0..2 {
        builtins.realm_size = builtins.entries.len();
        let mut builder = Builder { builtins: &mut builtins, on: ObjectId::NOWHERE, flags: 0, number: None };
        builder.add("_global", Object::default(), None);
        let object = builder.add("Object.prototype", Object::default(), None);
        for name in ["Function.prototype", "Array.prototype"] {
            builder.add(name, Object::new(Kind::Plain, object), None);
        }
        crate::classes::add_all(&mut builder);
    }
    builtins.saved = (0..builtins.entries.len()).map(|index| (builtins.saved_name(index), index)).collect();
    builtins
});

/// The first objects of each half of the table.
#[derive(Clone, Copy)]
pub enum Core {
    Global,
    ObjectPrototype,
    FunctionPrototype,
    ArrayPrototype,
}

struct Entry {
    name: String,
    object: Object,
    native: Option<Native>,
}

#[derive(Default)]
pub struct Builtins {
    entries: Vec<Entry>,
    realm_size: usize,
    /// These two count within a half.
    named: BTreeMap<String, usize>,
    numbered: BTreeMap<(u32, u32), usize>,
    saved: BTreeMap<u64, usize>,
}

impl Builtins {
    pub(super) fn object(&self, index: usize) -> Option<&Object> {
        self.entries.get(index).map(|entry| &entry.object)
    }

    pub(super) fn native(&self, id: ObjectId) -> Option<&Native> {
        self.entries.get(id.built_in_index()?)?.native.as_ref()
    }

    pub(super) fn saved_name(&self, index: usize) -> u64 {
        let name = self.entries.get(index).map_or("", |entry| &entry.name);
        (stable_hash(name.as_bytes()) | 1 << 63) & !1 | u64::from(index >= self.realm_size)
    }

    pub(super) fn saved_as(&self, name: u64) -> Option<ObjectId> {
        self.saved.get(&name).copied().map(ObjectId::built_in)
    }

    fn id(&self, index: usize, version: u8) -> ObjectId {
        ObjectId::built_in(index + if version >= 7 { self.realm_size } else { 0 })
    }
}

impl Machine<'_> {
    pub(crate) fn core(&self, which: Core) -> ObjectId {
        BUILTINS.id(which as usize, self.version())
    }

    /// By its path, such as `MovieClip.prototype`, whatever scripts have since put there.
    pub(crate) fn built_in(&self, name: &str) -> ObjectId {
        built_in(name, self.version())
    }

    /// As `ASnative` numbers it.
    pub(crate) fn numbered_native(&self, table: u32, index: u32) -> Option<ObjectId> {
        BUILTINS.numbered.get(&(table, index)).map(|&index| BUILTINS.id(index, self.version()))
    }
}

pub fn built_in(name: &str, version: u8) -> ObjectId {
    BUILTINS.named.get(name).map_or(ObjectId::NOWHERE, |&index| BUILTINS.id(index, version))
}

pub trait Function<R>: Fn(&mut Machine<'_>, &Call<'_>) -> Done<R> + Send + Sync + 'static {}

impl<R, F: Fn(&mut Machine<'_>, &Call<'_>) -> Done<R> + Send + Sync + 'static> Function<R> for F {}

fn boxed<R: Into<Value>>(function: impl Function<R>) -> Native {
    Box::new(move |m, call| function(m, call).map(Into::into))
}

/// Adds properties to one object at a time.
pub struct Builder<'a> {
    builtins: &'a mut Builtins,
    on: ObjectId,
    flags: u16,
    number: Option<(u32, u32)>,
}

impl Builder<'_> {
    fn entry(&mut self, id: ObjectId) -> &mut Entry {
        &mut self.builtins.entries[id.built_in_index().unwrap_or(0)]
    }

    fn add(&mut self, name: &str, object: Object, native: Option<Native>) -> ObjectId {
        let index = self.builtins.entries.len();
        self.builtins.named.entry(name.into()).or_insert(index);
        self.builtins.entries.push(Entry { name: name.into(), object, native });
        ObjectId::built_in(index)
    }

    fn find(&self, name: &str) -> Option<ObjectId> {
        let index = self.builtins.named.get(name)? + self.builtins.realm_size;
        (index < self.builtins.entries.len()).then(|| ObjectId::built_in(index))
    }

    pub fn id(&self, name: &str) -> ObjectId {
        self.find(name).unwrap_or(ObjectId::NOWHERE)
    }

    fn path(&mut self, name: &str) -> String {
        match self.entry(self.on).name.as_str() {
            "_global" => name.into(),
            owner => format!("{owner}.{name}"),
        }
    }

    fn function(&mut self, name: &str, native: Native) -> ObjectId {
        let (path, index) = (self.path(name), self.builtins.entries.len());
        if let Some((table, next)) = &mut self.number {
            self.builtins.numbered.entry((*table, *next)).or_insert(index);
            *next += 1;
        }
        let mut function =
            Object::new(Kind::Native(ObjectId::built_in(index)), self.id("Function.prototype"));
        function.properties.define("constructor", self.find("Function"), flags::BUILT_IN);
        self.add(&path, function, Some(native))
    }

    /// What follows goes to this object, with these flags.
    pub fn on(&mut self, name: &str, flags: u16) -> &mut Self {
        (self.on, self.flags, self.number) = (self.id(name), flags, None);
        self
    }

    /// What follows is hidden from earlier versions.
    pub fn since(&mut self, version: u8) -> &mut Self {
        self.flags = self.flags & !flags::VERSIONS | flags::since(version);
        self
    }

    /// The functions that follow have these numbers for `ASnative`, one after another.
    pub fn numbered(&mut self, table: u32, first: u32) -> &mut Self {
        self.number = Some((table, first));
        self
    }

    pub fn unnumbered(&mut self) -> &mut Self {
        self.number = None;
        self
    }

    fn put(&mut self, name: &str, value: Value, accessor: Option<(ObjectId, Option<ObjectId>)>) -> &mut Self {
        let flags = self.flags;
        self.entry(self.on).object.properties.put(name, Property { value, flags, accessor });
        self
    }

    pub fn value(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.put(name, value.into(), None)
    }

    /// Another name for a built-in object.
    pub fn alias(&mut self, name: &str, path: &str) -> &mut Self {
        self.value(name, self.id(path))
    }

    pub fn method<R: Into<Value>>(
        &mut self,
        name: &str,
        function: impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<R> + Send + Sync + 'static,
    ) -> &mut Self {
        let function = self.function(name, boxed(function));
        self.value(name, function)
    }

    /// A function that only `ASnative` gives.
    pub fn unnamed<R: Into<Value>>(
        &mut self,
        name: &str,
        function: impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<R> + Send + Sync + 'static,
    ) -> &mut Self {
        self.function(name, boxed(function));
        self
    }

    pub fn getter<R: Into<Value>>(
        &mut self,
        name: &str,
        get: impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<R> + Send + Sync + 'static,
    ) -> &mut Self {
        let getter = self.function(name, boxed(get));
        self.put(name, Value::Undefined, Some((getter, None)))
    }

    pub fn accessor<R: Into<Value>>(
        &mut self,
        name: &str,
        get: impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<R> + Send + Sync + 'static,
        set: impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<()> + Send + Sync + 'static,
    ) -> &mut Self {
        let accessor =
            (self.function(name, boxed(get)), Some(self.function(&format!("{name}="), boxed(set))));
        self.put(name, Value::Undefined, Some(accessor))
    }

    /// Methods that are reported when they are called.
    pub fn missing(&mut self, names: &str) -> &mut Self {
        for name in names.split_whitespace() {
            let path = self.path(name).replace(".prototype", "");
            self.method(name, move |m, _| Ok(m.unimplemented("ActionScript function", &path)));
        }
        self
    }

    /// Adds an object, to which what follows goes.
    pub fn object(&mut self, name: &str, kind: Kind, flags: u16) -> &mut Self {
        let (path, prototype) =
            (self.path(name), if matches!(kind, Kind::Array) { "Array" } else { "Object" });
        let id = self.add(&path, Object::new(kind, self.id(&format!("{prototype}.prototype"))), None);
        self.value(name, id).on(&path, flags)
    }

    /// Adds a class, to whose prototype what follows goes.
    pub fn class<R: Into<Value>>(
        &mut self,
        name: &str,
        flags: u16,
        constructor: impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<R> + Send + Sync + 'static,
    ) -> &mut Self {
        let path = self.path(name) + ".prototype";
        let plain = Object::new(Kind::Plain, self.id("Object.prototype"));
        let prototype = self.find(&path).unwrap_or_else(|| self.add(&path, plain, None));
        let class = self.function(name, boxed(constructor));
        self.entry(class).object.properties.define("prototype", prototype, flags::BUILT_IN);
        self.entry(prototype).object.properties.define("constructor", class, flags::BUILT_IN);
        self.value(name, class).on(&path, flags)
    }

    pub fn extends(&mut self, class: &str) -> &mut Self {
        let prototype = self.id(&format!("{class}.prototype"));
        self.entry(self.on).object.properties.define("__proto__", prototype, flags::BUILT_IN);
        self
    }

    /// As `AsBroadcaster.initialize` does.
    pub fn broadcasts(&mut self) -> &mut Self {
        let (owner, before) = (self.entry(self.on).name.clone(), self.flags);
        self.on(&owner, flags::BUILT_IN);
        for name in ["broadcastMessage", "addListener", "removeListener"] {
            self.alias(name, &format!("AsBroadcaster.{name}"));
        }
        self.object("_listeners", Kind::Array, flags::BUILT_IN).value("length", 0).on(&owner, before)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_built_in_object_has_a_saved_name_of_its_own() {
        assert_eq!(super::BUILTINS.saved.len(), super::BUILTINS.entries.len());
    }
}
