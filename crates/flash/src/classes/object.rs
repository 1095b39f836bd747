//! `Object`, `Function`, `Error` and `AsBroadcaster`.

use crate::script::builtins::{Builder, Core};
use crate::script::flags::{BUILT_IN, FIXED, HIDDEN, READ_ONLY};
use crate::script::heap::{Watcher, same_name};
use crate::script::{Call, Done, Invocation, Machine, Object, ObjectId, Property, Value};

fn unwatch(m: &mut Machine<'_>, id: ObjectId, name: &str) -> bool {
    let is_exact = m.is_exact();
    let Some(extras) = &mut m[id].extras else { return false };
    extras.watchers.extract_if(.., |watcher| same_name(&watcher.name, name, is_exact)).count() > 0
}

fn watch(m: &mut Machine<'_>, call: &Call<'_>) -> Done<bool> {
    let name = m.text(call.arg(0))?;
    let Some(function) = call.arg(1).id().filter(|&it| m[it].is_function()) else { return Ok(false) };
    unwatch(m, call.this, &name);
    let watchers = &mut m[call.this].extras.get_or_insert_default().watchers;
    let has_room = watchers.len() < crate::limits::WAITING;
    watchers.extend(has_room.then(|| Watcher { name, function, data: call.arg(2).clone() }));
    Ok(has_room)
}

pub(super) fn add_accessor(
    m: &mut Machine<'_>,
    id: ObjectId,
    name: &str,
    getter: ObjectId,
    setter: Option<ObjectId>,
    flags: u16,
) {
    let (accessor, is_exact) = (Some((getter, setter)), m.is_exact());
    m.heap.note_bytes(crate::script::heap::PROPERTY_BYTES + name.len());
    match m[id].properties.get_mut(name, is_exact) {
        Some(property) => property.accessor = accessor,
        None => m[id].properties.put(name, Property { value: Value::Undefined, flags, accessor }),
    }
}

fn add_property(m: &mut Machine<'_>, call: &Call<'_>) -> Done<bool> {
    let (name, setter) = (m.text(call.arg(0))?, call.arg(2));
    let is_sound = !name.is_empty() && matches!(setter, Value::Null | Value::Object(_));
    let getter = call.arg(1).id().filter(|_| is_sound);
    Ok(getter
        .map(|it| {
            add_accessor(
                m,
                call.this,
                &name,
                it,
                setter.id(),
                if setter.is_nothing() { READ_ONLY } else { 0 },
            )
        })
        .is_some())
}

fn register_class(m: &mut Machine<'_>, call: &Call<'_>) -> Done<bool> {
    let class = call.arg(1).id().filter(|&class| m[class].is_function());
    if call.args.len() < 2 || class.is_none() && !call.arg(1).is_nothing() {
        return Ok(false);
    }
    let (name, is_exact) = (m.text(call.arg(0))?, m[m.base()].version >= 7);
    let (name, classes) =
        (if is_exact { name } else { name.to_lowercase().into() }, &mut m.classes[usize::from(is_exact)]);
    match class {
        Some(class) if classes.len() <= usize::from(u16::MAX) => classes.insert(name, class),
        _ => classes.remove(&name),
    };
    Ok(true)
}

fn forward(m: &mut Machine<'_>, call: &Call<'_>, args: Vec<Value>) -> Done<()> {
    let this = m.boxed(call.arg(0))?.unwrap_or_else(|| m.core(Core::Global));
    m.forwarded = Some(Invocation::new(call.this, this, args));
    Ok(())
}

fn add_core(b: &mut Builder<'_>) {
    b.since(6).class("Function", BUILT_IN, |m, call| match call.args.first() {
        Some(value) => Ok(value.clone()),
        None => Ok(if call.is_new { call.this } else { m.heap.add(Object::default()) }.into()),
    });
    b.since(6).numbered(101, 10).method("call", |m, call| forward(m, call, call.from(1).to_vec()));
    b.method("apply", |m, call| {
        let mut args = Vec::new();
        if let Some(list) = call.arg(1).id() {
            let length = m.length(list)?;
            args =
                (0..m.elements(length)?).map(|index| m.get(list, &index.to_string())).collect::<Done<_>>()?;
        }
        forward(m, call, args)
    });
    b.on("Function", BUILT_IN).alias("constructor", "Function");
    b.on("_global", HIDDEN).numbered(101, 9).class("Object", BUILT_IN, |m, call| {
        match call.arg(0).something() {
            None if call.is_new => Ok(call.this),
            _ => m.object_or_blank(call.arg(0)),
        }
    });
    b.numbered(101, 0).since(6).method("watch", watch);
    b.method("unwatch", |m, call| {
        m.text(call.arg(0)).map(|name| !call.args.is_empty() && unwatch(m, call.this, &name))
    });
    b.method("addProperty", add_property);
    b.since(5).method("valueOf", |_, call| Ok(call.this));
    b.method("toString", |m, call| {
        Ok(if m[call.this].is_function() { "[type Function]" } else { "[object Object]" })
    });
    b.since(6).method("hasOwnProperty", |m, call| {
        m.text(call.arg(0)).map(|name| !call.args.is_empty() && m.own(call.this, &name).is_some())
    });
    b.method("isPrototypeOf", |m, call| {
        Ok(m.boxed(call.arg(0))?.is_some_and(|it| m.ancestors_of(it).skip(1).any(|it| it == call.this)))
    });
    b.method("isPropertyEnumerable", |m, call| {
        m.text(call.arg(0)).map(|name| m.own(call.this, &name).is_some_and(|it| !it.has(HIDDEN)))
    });
    b.unnumbered().since(5).method("toLocaleString", |m, call| m.call_method(call.this, "toString", &[]));
    b.on("Object", FIXED).numbered(101, 8).method("registerClass", register_class);

    b.on("_global", HIDDEN).class("Error", 0, |m, call| {
        call.given(0).map(|it| m.set(call.this, "message", it.clone())).transpose()
    });
    b.value("name", "Error")
        .value("message", "Error")
        .method("toString", |m, call| m.get(call.this, "message"));
}

/// The list of listeners, and where a listener is in it.
fn find_listener(m: &mut Machine<'_>, call: &Call<'_>) -> Done<Option<(ObjectId, Option<i32>)>> {
    let Some(list) = m.get(call.this, "_listeners")?.id() else { return Ok(None) };
    for (index, listener) in (0..).zip(m.all_elements(list)?) {
        if m.equal(&listener, call.arg(0))? {
            return Ok(Some((list, Some(index))));
        }
    }
    Ok(Some((list, None)))
}

fn broadcast(m: &mut Machine<'_>, call: &Call<'_>) -> Done<Option<bool>> {
    let Some(list) = m.get(call.this, "_listeners")?.id().filter(|_| !call.args.is_empty()) else {
        return Ok(None);
    };
    let (name, listeners) = (m.text(call.arg(0))?, m.all_elements(list)?);
    for listener in &listeners {
        match m.object(listener) {
            Some(listener) if name.is_empty() => m.call(listener, listener, call.from(1))?,
            Some(listener) => m.call_method(listener, &name, call.from(1))?,
            None => continue,
        };
    }
    Ok((!listeners.is_empty()).then_some(true))
}

fn add_broadcaster(b: &mut Builder<'_>) {
    b.on("_global", HIDDEN)
        .class("AsBroadcaster", BUILT_IN, |_, _| Ok(()))
        .on("AsBroadcaster", BUILT_IN)
        .since(6);
    b.method("initialize", |m, call| {
        let (target, source) = (m.object_or_blank(call.arg(0))?, m.built_in("AsBroadcaster"));
        for name in ["broadcastMessage", "addListener", "removeListener"] {
            let function = m.stored(source, name);
            m[target].properties.define(name, function, BUILT_IN);
        }
        let listeners = m.new_array([]);
        Ok(m[target].properties.define("_listeners", listeners, BUILT_IN))
    });
    b.method("addListener", |m, call| {
        match find_listener(m, call)? {
            Some((list, Some(index))) => m.set_element(list, index, call.arg(0).clone()),
            Some((list, None)) => _ = m.call_method(list, "push", &[call.arg(0).clone()])?,
            None => {}
        }
        Ok(true)
    });
    b.method("removeListener", |m, call| match find_listener(m, call)? {
        Some((list, Some(index))) => m.call_method(list, "splice", &[index.into(), 1.into()]).map(|_| true),
        _ => Ok(false),
    });
    b.numbered(101, 12).method("broadcastMessage", broadcast);
}

pub fn add(b: &mut Builder<'_>) {
    add_core(b);
    add_broadcaster(b);
}
