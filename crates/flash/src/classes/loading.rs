//! `LoadVars` and `MovieClipLoader`. Nothing is sent anywhere: an address means a file of the game.

use super::global::{decode_pairs, escape};
use super::movie_clip::byte_size;
use crate::script::builtins::Builder;
use crate::script::flags::{BUILT_IN, HIDDEN};
use crate::script::{Done, Machine, Object, ObjectId, Value};
use crate::world::loading::{Load, Request};
use crate::world::node::NodeId;

pub(super) fn begin_load(m: &mut Machine<'_>, object: ObjectId, url: &Value) -> Done<bool> {
    let Some(url) = url.something().map(|url| m.text(url)).transpose()? else { return Ok(false) };
    for (name, value) in
        [("_bytesLoaded", 0.into()), ("_bytesTotal", Value::Undefined), ("loaded", false.into())]
    {
        if m.has(object, name) {
            m.set(object, name, value)?
        } else {
            m[object].properties.define(name, value, BUILT_IN)
        }
    }
    m.load(url, Load::Text(object));
    Ok(true)
}

/// What `XML` and `LoadVars` share.
pub(super) fn add_progress(b: &mut Builder<'_>) {
    b.method("sendAndLoad", |m, call| {
        call.arg(1).id().map_or(Ok(false), |target| begin_load(m, target, call.arg(0)))
    });
    b.method("getBytesLoaded", |m, call| m.get(call.this, "_bytesLoaded"))
        .method("getBytesTotal", |m, call| m.get(call.this, "_bytesTotal"));
    // Headers would go with a request, and none is made.
    b.method("addRequestHeader", |_, _| Ok(())).method("onLoad", |_, _| Ok(()));
    b.value("contentType", "application/x-www-form-urlencoded");
}

/// A clip, its path, or a level's number.
fn target(m: &mut Machine<'_>, value: &Value, may_be_new: bool) -> Done<Option<NodeId>> {
    let level = match value {
        Value::Number(level) => Some(*level as i32),
        Value::Text(path) => path.strip_prefix("_level").and_then(|level| level.parse().ok()),
        Value::Object(_) => return Ok(m.object(value).and_then(|id| m.as_node(id))),
        _ => return Ok(None),
    };
    match level {
        Some(level) if may_be_new => Ok(m.level_or_new(level)),
        Some(level) => Ok(m.level(level)),
        None => m.find_node(m.target_or_root(), value, true),
    }
}

pub fn add(b: &mut Builder<'_>) {
    b.class("LoadVars", BUILT_IN, |_, _| Ok(()))
        .method("load", |m, call| begin_load(m, call.this, call.arg(0)));
    b.method("send", |m, call| {
        let url = call.args.first().map(|url| m.text(url)).transpose()?;
        url.map_or(Ok(false), |url| m.get_url(&url, call.arg(1), Request::Page).map(|()| true))
    });
    b.method("decode", |m, call| {
        let Some(text) = call.args.first().map(|text| m.text(text)).transpose()? else {
            return Ok(Some(false));
        };
        m.work(text.len() / 4)?;
        decode_pairs(&text, m.is_unicode(m.first_version))
            .into_iter()
            .try_for_each(|(name, value)| m.set(call.this, &name, value))
            .map(|()| None)
    });
    b.method("toString", |m, call| {
        let mut pairs = Vec::new();
        for name in m.names(call.this) {
            let value = m.get(call.this, &name).and_then(|value| m.text(&value))?;
            m.work(value.len())?;
            pairs.push([&name, &value].map(|text| escape(text, m.is_unicode(m.version()))).join("="));
        }
        Ok(pairs.join("&"))
    });
    b.method("onData", |m, call| {
        let text = call.arg(0).something();
        text.map(|text| m.call_method(call.this, "decode", std::slice::from_ref(text))).transpose()?;
        m.set(call.this, "loaded", text.is_some())?;
        m.call_method(call.this, "onLoad", &[text.is_some().into()]).map(drop)
    });
    add_progress(b);

    b.on("_global", HIDDEN).class("MovieClipLoader", BUILT_IN, |m, call| {
        let listeners = m.new_array([call.this.into()]);
        Ok(m[call.this].properties.define("_listeners", listeners, HIDDEN))
    });
    b.broadcasts().method("loadClip", |m, call| match call.args {
        [Value::Text(url), clip, ..] => Ok(Some(
            target(m, clip, true)?.map(|it| m.load(url.clone(), Load::Movie(it, Some(call.this)))).is_some(),
        )),
        args => Ok((args.len() > 1).then_some(false)),
    });
    b.method("unloadClip", |m, call| {
        call.args
            .first()
            .map(|clip| Ok(target(m, clip, false)?.map(|clip| m.unload(clip)).is_some()))
            .transpose()
    });
    b.method("getProgress", |m, call| {
        let clip = target(m, call.arg(0), false)?;
        if clip.is_none() && !matches!(call.arg(0), Value::Number(_) | Value::Text(_)) {
            return Ok(None);
        }
        let mut progress = Object::default();
        if let Some(size) = clip.map(|clip| byte_size(m, clip, false)) {
            progress.properties.define("bytesLoaded", size.max(0.0), 0);
            progress.properties.define("bytesTotal", size, 0);
        }
        Ok(Some(m.heap.add(progress)))
    });
}
