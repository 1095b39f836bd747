//! `System`, the context menu, and the classes that are reported.

use super::PLAYER_VERSION;
use crate::script::builtins::Builder;
use crate::script::flags::{BUILT_IN, HIDDEN};
use crate::script::{Kind, Value};

/// A class whose making is reported. Its instances do nothing.
pub(super) fn add_absent(b: &mut Builder<'_>, name: &'static str) {
    b.class(name, BUILT_IN, move |m, call| {
        m.unimplemented("ActionScript class", name);
        Ok((name == "BitmapData" && call.args.len() < 2).then_some(Value::Null))
    });
}

fn add_system(b: &mut Builder<'_>) {
    b.on("_global", HIDDEN)
        .object("System", Kind::Plain, 0)
        .value("useCodepage", false)
        .value("exactSettings", true);
    b.missing("showSettings setClipboard").object("capabilities", Kind::Plain, 0);
    b.value("version", PLAYER_VERSION)
        .value("os", "Windows XP")
        .value("manufacturer", "Macromedia Windows")
        .value("language", "en");
    b.value("playerType", "StandAlone")
        .value("screenColor", "color")
        .value("pixelAspectRatio", 1)
        .value("screenDPI", 72);
    b.value("screenResolutionX", 1024).value("screenResolutionY", 768);
    "hasAudio hasMP3 hasStreamingAudio avHardwareDisable".split(' ').for_each(|name| _ = b.value(name, true));
    let lacked = "hasAccessibility hasAudioEncoder hasEmbeddedVideo hasIME hasPrinting hasScreenBroadcast hasScreenPlayback \
        hasStreamingVideo hasVideoEncoder isDebugger localFileReadDisable";
    lacked.split(' ').for_each(|name| _ = b.value(name, false));
    b.on("System", 0)
        .object("IME", Kind::Plain, BUILT_IN)
        .broadcasts()
        .method("getEnabled", |_, _| Ok(false));
    // Every movie of a game may use every other already.
    b.on("System", 0).object("security", Kind::Plain, 0).value("sandboxType", "localTrusted");
    "allowDomain allowInsecureDomain loadPolicyFile"
        .split(' ')
        .for_each(|name| _ = b.method(name, |_, _| Ok(())));
    b.on("_global", HIDDEN)
        .object("Accessibility", Kind::Plain, BUILT_IN)
        .method("isActive", |_, _| Ok(false));
    b.method("updateProperties", |_, _| Ok(()));
}

/// No menu is ever shown, so these only keep what they are told.
fn add_menus(b: &mut Builder<'_>) {
    const BUILT_IN_ITEMS: [&str; 8] =
        ["print", "forward_back", "rewind", "loop", "play", "quality", "zoom", "save"];
    const OF_ITEMS: [&str; 5] = ["caption", "onSelect", "separatorBefore", "enabled", "visible"];
    b.on("_global", HIDDEN).class("ContextMenu", BUILT_IN, |m, call| {
        let (built_in, own) = (m.new_record(BUILT_IN_ITEMS.map(|name| (name, true.into()))), m.new_array([]));
        let parts = [
            ("onSelect", call.arg(0).clone()),
            ("builtInItems", built_in.into()),
            ("customItems", own.into()),
        ];
        parts.into_iter().try_for_each(|(name, value)| m.set(call.this, name, value))
    });
    b.method("hideBuiltInItems", |m, call| {
        let items = m.new_record(BUILT_IN_ITEMS.map(|name| (name, false.into())));
        m.set(call.this, "builtInItems", items)
    });
    b.method("copy", |m, call| {
        let (on_select, built_in) = (m.get(call.this, "onSelect")?, m.get(call.this, "builtInItems")?);
        let (copy, built_in) =
            (m.construct_built_in("ContextMenu", &[on_select])?, m.object_or_blank(&built_in)?);
        let built_in = BUILT_IN_ITEMS.map(|name| (name, m.stored(built_in, name)));
        let mut own = m
            .get(call.this, "customItems")?
            .id()
            .map(|list| m.all_elements(list))
            .transpose()?
            .unwrap_or_default();
        for item in &mut own {
            *item = item.id().map(|item| m.call_method(item, "copy", &[])).transpose()?.into();
        }
        let (id, built_in, own) = (m.object_or_blank(&copy)?, m.new_record(built_in), m.new_array(own));
        m.set(id, "builtInItems", built_in).and_then(|()| m.set(id, "customItems", own)).map(|()| copy)
    });
    b.on("_global", HIDDEN).class("ContextMenuItem", BUILT_IN, |m, call| {
        let usual = [Value::Undefined, Value::Undefined, false.into(), true.into(), true.into()];
        (0..OF_ITEMS.len()).try_for_each(|index| {
            m.set(call.this, OF_ITEMS[index], call.given(index).unwrap_or(&usual[index]).clone())
        })
    });
    b.method("copy", |m, call| {
        m.construct_built_in("ContextMenuItem", &OF_ITEMS.map(|name| m.stored(call.this, name)))
    });
}

pub fn add(b: &mut Builder<'_>) {
    b.since(8).object("flash", Kind::Plain, 0);
    for package in ["text", "display", "filters", "geom", "net", "external"] {
        b.on("flash", 0).object(package, Kind::Plain, 0);
    }
    add_system(b);
    add_menus(b);
    for name in [
        "Video",
        "NetStream",
        "Camera",
        "Microphone",
        "PrintJob",
        "TextSnapshot",
        "LocalConnection",
        "NetConnection",
        "XMLSocket",
    ] {
        add_absent(b.on("_global", HIDDEN), name);
    }
    for class in ["LocalConnection", "NetConnection", "XMLSocket"] {
        b.on(&format!("{class}.prototype"), BUILT_IN)
            .method("connect", |_, _| Ok(false))
            .missing("send close");
    }
    b.on("Camera", BUILT_IN).missing("get").on("Microphone", BUILT_IN).missing("get");
    for (package, name) in [
        ("display", "BitmapData"),
        ("net", "FileReference"),
        ("net", "FileReferenceList"),
        ("external", "ExternalInterface"),
    ] {
        add_absent(b.on(&format!("flash.{package}"), 0), name);
    }
    b.on("flash.display.BitmapData", BUILT_IN).missing("loadBitmap");
    b.on("flash.external.ExternalInterface", BUILT_IN).value("available", false).missing("call addCallback");
}
