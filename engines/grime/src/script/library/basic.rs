//! Values, tables, globals, tags, errors and chunks.

use greenroom_core::{Problem, Result, limits};

use super::{Function, Library};
use crate::format::chunk;
use crate::script::machine::Guard;
use crate::script::native::{Outcome, Reply, reply};
use crate::script::tags::{self, Event, tag_of};
use crate::script::value::{Value, readable};

pub const FUNCTIONS: &[Function] = &[
    ("assert", |c| match c.flag(0) {
        true => reply(()),
        false => Err(format!("assertion failed!  {}", c.string(1).unwrap_or_default()).trim_end().into()),
    }),
    ("error", |c| Err(c.string(0).unwrap_or_else(|| "(no message)".into()))),
    ("seterrormethod", |c| reply(set_error_method(c, c.value(0)))),
    ("  report", report),
    ("print_stack", report),
    ("  nothing", |_| reply(())),
    ("call", call),
    ("dofile", |c| {
        let name = c.need_string(0)?;
        let chunk = c.host.read(&name).and_then(|bytes| load(c, &bytes, &name));
        run_chunk(c, chunk)
    }),
    ("dostring", |c| {
        let chunk = load(c, &c.need_bytes(0)?, "(string)");
        run_chunk(c, chunk)
    }),
    ("collectgarbage", |c| {
        c.lua.charge(c.lua.heap.live_bytes / 64);
        c.lua.heap.ask_for_collection();
        reply(0)
    }),
    ("print", |c| {
        for &value in c.arguments {
            let text = c.lua.show(value);
            c.lua.charge(text.len());
            c.host.output().print(&(readable(&text) + "\t"));
        }
        c.host.output().print_line("");
        reply(())
    }),
    ("tostring", |c| c.reply_text(c.lua.show(c.value(0)))),
    ("tonumber", |c| match c.integer(1).unwrap_or(10) {
        10 => reply(c.number(0)),
        base @ 2..=36 => {
            reply(u32::from_str_radix(c.need_string(0)?.trim(), base as u32).ok().map(|whole| whole as f32))
        }
        _ => Err(c.bad_argument(1, "base out of range")),
    }),
    ("type", |c| {
        let is_actor = matches!(c.value(0), Value::User(tag, _) if tag.to_be_bytes() == *b"ACTR");
        let name = c.text(if is_actor { "actor" } else { c.value(0).type_name() });
        reply([name, tag_of(c.value(0), &c.lua.heap).into()])
    }),
    ("next", |c| next(c, c.need_table(0)?, c.value(1))),
    ("nextvar", |c| next(c, c.lua.globals(), c.value(0))),
    ("rawgettable", |c| reply(c.lua.heap.get(c.need_table(0)?, c.value(1)))),
    ("rawsettable", |c| {
        c.lua.set_table(c.value(0), c.value(1), c.value(2))?;
        reply(c.value(0))
    }),
    ("rawgetglobal", |c| reply(global(c)?.1)),
    ("rawsetglobal", set_global),
    ("getglobal", |c| {
        let (name, value) = global(c)?;
        match c.lua.method(value, Event::GetGlobal) {
            Some(method) => Ok(Reply::Call(vec![method, name, value], None)),
            None => reply(value),
        }
    }),
    ("setglobal", |c| {
        let (name, old) = global(c)?;
        match c.lua.method(old, Event::SetGlobal) {
            Some(method) => Ok(Reply::Call(vec![method, name, old, c.value(1)], None)),
            None => set_global(c),
        }
    }),
    ("tag", |c| reply(tag_of(c.value(0), &c.lua.heap))),
    ("newtag", |c| reply(c.lua.tags.new_tag()?)),
    ("settag", |c| {
        let (table, tag) = (c.need_table(0)?, tag(c, 1)?);
        if tag >= tags::NIL {
            return Err(format!("tag {tag} is not result of `newtag'"));
        }
        if let Value::Table(slot) = table {
            c.lua.heap.tables.get_mut(slot).into_iter().for_each(|table| table.tag = Some(tag));
        }
        reply(table)
    }),
    ("gettagmethod", |c| reply(c.lua.tags.method(tag(c, 0)?, Event::named(&c.need_string(1)?)?))),
    ("settagmethod", |c| {
        let (tag, event) = (tag(c, 0)?, Event::named(&c.need_string(1)?)?);
        note_unbuilt(c, event);
        reply(c.lua.tags.set(tag, event, c.value(2))?)
    }),
    ("copytagmethods", |c| {
        let (to, from) = (tag(c, 0)?, tag(c, 1)?);
        for event in Event::ALL {
            let method = c.lua.tags.method(from, event).unwrap_or_default();
            _ = c.lua.tags.set(to, event, method);
        }
        reply(to)
    }),
    ("setfallback", set_fallback),
];

fn report(c: &mut Library) -> Outcome {
    let problem = Problem::script("Lua", c.string(0).unwrap_or_default());
    c.host.output().report(problem);
    reply(())
}

fn note_unbuilt(c: &mut Library, event: Event) {
    if event == Event::Gc {
        c.host.output().report(Problem::unimplemented("tag method", "gc"));
    }
}

fn tag(c: &Library, index: usize) -> Result<i32, String> {
    c.lua.tags.check(c.need_number(index)? as i32)
}

/// The name and the value.
fn global(c: &mut Library) -> Result<(Value, Value), String> {
    let name = c.text(c.need_bytes(0)?);
    Ok((name, c.lua.heap.get(c.lua.globals(), name)))
}

fn set_global(c: &mut Library) -> Outcome {
    let (name, globals, value) = (global(c)?.0, c.lua.globals(), c.value(1));
    c.lua.heap.set(globals, name, value);
    reply(value)
}

fn next(c: &mut Library, table: Value, key: Value) -> Outcome {
    let rest = c.lua.heap.table(table).map_or(Ok(&[][..]), |table| table.after(key))?;
    let cleared = rest.iter().take_while(|entry| entry.1.is_nil()).count();
    let pair = rest.get(cleared).copied();
    c.lua.charge(cleared / 8);
    reply(pair.map(|(key, value)| [key, value]))
}

/// Gives the old one.
fn set_error_method(c: &mut Library, method: Value) -> Value {
    let report = c.lua.native("  report");
    std::mem::replace(&mut c.lua.error_method, Some(method).filter(|&method| method != report))
        .unwrap_or(report)
}

fn load(c: &mut Library, bytes: &[u8], file: &str) -> Result<Vec<Value>> {
    c.lua.charge(200 + if chunk::recognises(bytes) { bytes.len() / 2 } else { 2 * bytes.len() });
    c.lua.load(bytes, file)
}

/// A chunk that fails, or cannot be loaded, gives nil.
fn run_chunk(c: &mut Library, chunk: Result<Vec<Value>>) -> Outcome {
    let call = match chunk {
        Ok(call) => call,
        Err(error) if c.lua.error_method.is_some() => vec![c.lua.native("error"), c.text(error.to_string())],
        Err(error) => {
            let text = error.to_string();
            let (place, message) = text.split_once(": ").unwrap_or((c.name, &text));
            c.host.output().report(Problem::script(place, message));
            return reply(Value::Nil);
        }
    };
    Ok(Reply::Call(call, Some(Guard { catches: true, confirms: true, ..Guard::default() })))
}

fn call(c: &mut Library) -> Outcome {
    let (table, options) = (c.need_table(1)?, c.string(2).unwrap_or_default());
    let heap = &c.lua.heap;
    let items = (1..=limits::SCRIPT_STACK_VALUES + 1).map(|index| heap.get(table, index.into()));
    let mut call = vec![c.value(0)];
    match heap.to_number(heap.field(table, "n")) {
        Some(count) => call.extend(items.take(count as usize)),
        None => call.extend(items.take_while(|item| !item.is_nil())),
    }
    c.lua.charge(call.len());
    let error_method = c.arguments.get(3).copied();
    let guard =
        Guard { catches: options.contains('x'), error_method, packs: options.contains('p'), confirms: false };
    Ok(Reply::Call(call, Some(guard)))
}

/// Lua 2.5's way to set tag methods, which the games' scripts use.
fn set_fallback(c: &mut Library) -> Outcome {
    let (name, method) = (c.need_string(0)?, c.value(1));
    if !method.is_function() {
        return Err(c.bad_argument(1, "function expected"));
    }
    let (shown, events) = match name.as_str() {
        "error" => return reply(set_error_method(c, method)),
        "getglobal" => {
            let old = c.lua.tags.set(tags::NIL, Event::GetGlobal, method)?;
            return reply(if old.is_nil() { c.lua.native("  nothing") } else { old });
        }
        "arith" => (Event::Pow, Event::Add..=Event::Unm),
        "order" => (Event::Lt, Event::Lt..=Event::Ge),
        _ => Event::named(&name).map(|event| (event, event..=event))?,
    };
    note_unbuilt(c, shown);
    let old = c.lua.tags.method(tags::NIL, shown).or(c.lua.tags.method(tags::USERDATA, shown));
    Event::ALL
        .into_iter()
        .filter(|event| events.contains(event))
        .for_each(|event| c.lua.tags.set_fallback(event, method));
    reply(old.unwrap_or_else(|| {
        c.lua.native(if matches!(shown, Event::Index | Event::Gc) { "  nothing" } else { "error" })
    }))
}
