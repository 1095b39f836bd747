//! `Key`, `Mouse`, `Selection` and `Stage`.

use crate::script::builtins::Builder;
use crate::script::flags::{FIXED, HIDDEN};
use crate::script::{Kind, Machine, Value};
use crate::world::node::{Life, NodeId, NodeKind};

#[rustfmt::skip]
const KEYS: [(&str, i32); 19] = [
    ("BACKSPACE", 8), ("TAB", 9), ("ENTER", 13), ("SHIFT", 16), ("CONTROL", 17), ("ALT", 18), ("CAPSLOCK", 20),
    ("ESCAPE", 27), ("SPACE", 32), ("PGUP", 33), ("PGDN", 34), ("END", 35), ("HOME", 36), ("LEFT", 37), ("UP", 38),
    ("RIGHT", 39), ("DOWN", 40), ("INSERT", 45), ("DELETEKEY", 46),
];

fn focus(m: &Machine<'_>) -> Option<NodeId> {
    m.devices.focus.filter(|&node| m[node].life == Life::Here)
}

fn add_selection(b: &mut Builder<'_>) {
    b.on("_global", HIDDEN).object("Selection", Kind::Plain, FIXED).broadcasts().numbered(600, 0);
    for (index, name) in ["getBeginIndex", "getEndIndex", "getCaretIndex"].into_iter().enumerate() {
        b.method(name, move |m, _| {
            let field = focus(m).and_then(|node| m[node].field());
            Ok(field.map_or(-1, |it| {
                [it.selected().start, it.selected().end, it.selection[1] as usize][index] as i32
            }))
        });
    }
    b.method("getFocus", |m, _| Ok(Value::or_null(focus(m).map(|node| m.path_of(node)))));
    b.method("setFocus", |m, call| {
        let Some(target) = call.arg(0).something() else {
            return Ok((!call.args.is_empty()).then(|| m.move_focus(None)).is_some());
        };
        let mut node = m.find_node(m.target_or_root(), target, false)?;
        if node.is_none() {
            let path = m.text(target)?;
            node = m
                .locate(m.target_or_root(), &path)?
                .and_then(|(owner, name)| m.fields_showing(owner, name).pop());
        }
        let Some(node) = node else { return Ok(false) };
        let is_enabled = m.get(node.0, "focusEnabled").map(|it| m.truth(&it))?;
        let can = is_enabled || !matches!(m[node].kind, NodeKind::Clip(_)) || m.acts_as_button(node);
        Ok(can.then(|| m.move_focus(Some(node))).is_some())
    });
    b.method("setSelection", |m, call| {
        let (Some(node), [from, ..]) = (focus(m), call.args) else { return Ok(None) };
        let ends = [m.integer(from)?, call.args.get(1).map_or(Ok(i32::MAX), |to| m.integer(to))?];
        Ok(m.change_field(node, |field| {
            field.selection = ends.map(|end| end.clamp(0, field.length() as i32) as u32)
        }))
    });
}

/// The stage is always shown at the movie's own size, so these change nothing.
fn add_stage(b: &mut Builder<'_>) {
    b.on("_global", HIDDEN).object("Stage", Kind::Plain, 0).broadcasts();
    type Tidy = fn(&str) -> String;
    let settings: [(&str, &str, Tidy); 3] = [
        ("align", "", |text| "LTRB".chars().filter(|&side| text.to_uppercase().contains(side)).collect()),
        ("scaleMode", "showAll", |text| {
            ["noBorder", "exactFit", "noScale"]
                .into_iter()
                .find(|it| it.eq_ignore_ascii_case(text))
                .unwrap_or("showAll")
                .into()
        }),
        ("displayState", "normal", |_| "normal".into()),
    ];
    for (name, usual, tidy) in settings {
        b.accessor(
            name,
            move |m, _| Ok(m.stage.stored.get(name).cloned().unwrap_or(usual.into())),
            move |m, call| {
                m.text(call.arg(0)).map(|text| _ = m.stage.stored.insert(name.into(), tidy(&text).into()))
            },
        );
    }
    b.getter("height", |m, _| Ok(m.stage.bounds.height() / 20))
        .getter("width", |m, _| Ok(m.stage.bounds.width() / 20));
    b.value("showMenu", true);
}

pub fn add(b: &mut Builder<'_>) {
    b.object("Key", Kind::Plain, FIXED).broadcasts();
    KEYS.into_iter().for_each(|(name, code)| _ = b.value(name, code));
    b.numbered(800, 0)
        .method("getAscii", |m, _| Ok(m.devices.last_key.1))
        .method("getCode", |m, _| Ok(i32::from(m.devices.last_key.0)));
    b.method("isDown", |m, call| {
        m.integer(call.arg(0)).map(|code| u8::try_from(code).is_ok_and(|code| m.devices.keys.contains(&code)))
    });
    // No lock key reaches a game.
    b.method("isToggled", |_, _| Ok(false));

    b.on("_global", HIDDEN).object("Mouse", Kind::Plain, FIXED).broadcasts().numbered(5, 0);
    for (name, hides) in [("show", false), ("hide", true)] {
        b.method(name, move |m, _| {
            Ok(i32::from(!std::mem::replace(&mut m.devices.is_pointer_hidden, hides)))
        });
    }
    add_selection(b);
    add_stage(b);
}
