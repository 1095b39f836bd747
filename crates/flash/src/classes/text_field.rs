//! `TextField`

use std::ops::Range;

use super::display::{add_depth, add_stored, of_node, to_node};
use super::{filters, text_format};
use crate::format::Text;
use crate::script::builtins::Builder;
use crate::script::flags::BUILT_IN;
use crate::script::{Call, Done, Kind, Machine, Value};
use crate::units::{Rgba, packed, rgba};
use crate::world::node::NodeId;
use crate::world::text::{Anchor, Attribute, Field, Flag, Format, Setting};

const FLAGS: [(&str, Flag); 10] = [
    ("embedFonts", Flag::EmbedFonts),
    ("html", Flag::Html),
    ("border", Flag::Border),
    ("background", Flag::Background),
    ("wordWrap", Flag::WordWrap),
    ("password", Flag::Password),
    ("multiline", Flag::Multiline),
    ("selectable", Flag::Selectable),
    ("condenseWhite", Flag::CondenseWhite),
    ("mouseWheelEnabled", Flag::MouseWheelEnabled),
];
const ANCHORS: [(&str, Anchor); 3] =
    [("left", Anchor::Left), ("center", Anchor::Center), ("right", Anchor::Right)];

fn read<R>(
    act: impl Fn(&Field) -> R + Send + Sync + 'static,
) -> impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<Option<R>> + Send + Sync + 'static {
    move |m, call| {
        let Some(node) = m.as_node(call.this) else { return Ok(None) };
        m.work(m[node].field().map_or(0, |field| field.text.len() / 8))?;
        Ok(m[node].field().map(&act))
    }
}

/// A setter: `convert` may call scripts, and `act` may not.
fn write<T>(
    convert: impl Fn(&mut Machine<'_>, &Value) -> Done<T> + Send + Sync + 'static,
    act: impl Fn(&mut Field, T) + Send + Sync + 'static,
) -> impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<()> + Send + Sync + 'static {
    to_node(move |m, node, value| {
        convert(m, value).map(|new| _ = m.change_field(node, |field| act(field, new)))
    })
}

fn colour(m: &mut Machine<'_>, value: &Value) -> Done<Rgba> {
    m.integer(value).map(|rgb| rgba(rgb, 255))
}

fn text_or_none(m: &mut Machine<'_>, value: &Value) -> Done<Option<Text>> {
    Ok(value.something().map(|value| m.text(value)).transpose()?.filter(|text| !text.is_empty()))
}

/// All of the text, one character, or those between two places.
fn range(m: &mut Machine<'_>, args: &[Value]) -> Done<Range<usize>> {
    let places =
        args.iter().take(2).map(|it| m.integer(it).map(|it| it.max(0) as usize)).collect::<Done<Vec<_>>>()?;
    Ok(match *places {
        [from, to] => from..to,
        [at] => at..at + 1,
        _ => 0..usize::MAX,
    })
}

fn format(m: &Machine<'_>, value: &Value) -> Option<Format> {
    if let Kind::Format(format) = &m[value.id()?].kind { Some(format.clone()) } else { None }
}

/// The first line that is seen, the last, and the last that can come first.
fn lines(m: &mut Machine<'_>, node: NodeId) -> Option<[usize; 3]> {
    let (scroll, layout) = (m[node].field()?.scroll.0, m.layout(node));
    Some([
        layout.shown_lines(scroll).start + 1,
        layout.shown_lines(scroll).end,
        layout.most_scroll().0 as usize + 1,
    ])
}

fn add_methods(b: &mut Builder<'_>) {
    b.numbered(104, 100).since(6).method(
        "replaceSel",
        of_node(|m, node, call| {
            let text = m.text(call.arg(0))?;
            m.change_field(node, |field| {
                field.selection = [field.replace(field.selected(), &text) as u32; 2]
            });
            m.write_variable_of(node)
        }),
    );
    b.method(
        "getTextFormat",
        of_node(|m, node, call| {
            let range = range(m, call.args)?;
            Ok(m.change_field(node, |field| field.format_of(range))
                .map(|format| text_format::object(m, format)))
        }),
    );
    b.method(
        "setTextFormat",
        of_node(|m, node, call| {
            let Some((new, places)) = call.args[..call.args.len().min(3)].split_last() else {
                return Ok(None);
            };
            let range = range(m, places)?;
            Ok(format(m, new).and_then(|new| m.change_field(node, |field| field.apply(range, &new))))
        }),
    );
    b.method("removeTextField", of_node(|m, node, _| Ok(m.remove_by_script(node))));
    b.method(
        "getNewTextFormat",
        of_node(|m, node, _| {
            Ok(m[node].field().map(|it| it.format.clone()).map(|it| text_format::object(m, it)))
        }),
    );
    b.method(
        "setNewTextFormat",
        write(|m, value| Ok(format(m, value)), |field, new| field.format.take_in(&new.unwrap_or_default())),
    );
    add_depth(b);
    b.since(7).method(
        "replaceText",
        of_node(|m, node, call| {
            let (range, text) = (range(m, call.args)?, m.text(call.arg(2))?);
            m.change_field(node, |field| field.replace(range, &text));
            m.write_variable_of(node)
        }),
    );
    b.unnumbered().since(6).broadcasts();
}

fn add_scrolling(b: &mut Builder<'_>) {
    let scroll = to_node(|m, node, value| {
        let (first, across) = (m.number(value)? as u32, m[node].field().map_or(0, |field| field.scroll.1));
        scroll_to(m, node, (first.saturating_sub(1), across))
    });
    b.accessor("scroll", of_node(|m, node, _| Ok(lines(m, node).map(|it| it[0]))), scroll);
    b.getter("bottomScroll", of_node(|m, node, _| Ok(lines(m, node).map(|it| it[1]))));
    b.getter("maxscroll", of_node(|m, node, _| Ok(lines(m, node).map(|it| it[2]))));
    let scroll_across = to_node(|m, node, value| {
        let (across, first) =
            (m.integer(value)?.saturating_mul(20), m[node].field().map_or(0, |field| field.scroll.0));
        scroll_to(m, node, (first, across))
    });
    b.accessor("hscroll", read(|field| field.scroll.1 / 20), scroll_across);
    b.getter("maxhscroll", of_node(|m, node, _| Ok(m.layout(node).most_scroll().1 / 20)));
    b.getter("textWidth", of_node(|m, node, _| Ok(m.layout(node).size[0] / 20)));
    b.getter("textHeight", of_node(|m, node, _| Ok(m.layout(node).size[1] / 20)));
}

fn scroll_to(m: &mut Machine<'_>, node: NodeId, (first, across): (u32, i32)) -> Done<()> {
    let most = m.layout(node).most_scroll();
    let new = (first.min(most.0), across.clamp(0, most.1));
    if m.change_field(node, |field| std::mem::replace(&mut field.scroll, new)).is_some_and(|old| old != new) {
        m.queue_method(node.0, "onScroller", vec![node.into()]);
    }
    Ok(())
}

pub fn add(b: &mut Builder<'_>) {
    add_methods(b.class("TextField", BUILT_IN, |_, _| Ok(())));
    b.on("TextField.prototype", 0).since(8);
    add_stored(b, "gridFitType", "pixel".into());
    add_stored(b, "antiAliasType", "normal".into());
    add_stored(b, "thickness", 0.into());
    add_stored(b, "sharpness", 0.into());
    filters::add_property(b);
    add_scrolling(b.since(5));
    b.accessor(
        "borderColor",
        read(|field| packed(field.border_colour)),
        write(colour, |field, new| field.border_colour = new),
    );
    b.accessor(
        "backgroundColor",
        read(|field| packed(field.background_colour)),
        write(colour, |field, new| field.background_colour = new),
    );
    let set_colour = write(colour, |field, new| {
        let format = Format([(Attribute::Color, Setting::Number(packed(new).into()))].into());
        field.apply(0..usize::MAX, &format);
        field.format.take_in(&format);
    });
    b.accessor("textColor", read(|field| field.format.number(Attribute::Color)), set_colour);
    add_stored(b, "tabIndex", Value::Undefined);
    let set_auto_size = to_node(|m, node, value| {
        let name = if *value == true.into() { "left".into() } else { m.text(value)? };
        let (anchor, bounds) = (
            ANCHORS.iter().find(|it| it.0.eq_ignore_ascii_case(&name)).map(|it| it.1),
            m.layout(node).bounds,
        );
        m.change_field(node, |field| (field.bounds, field.auto_size) = (bounds, anchor));
        Ok(())
    });
    b.accessor(
        "autoSize",
        read(|field| ANCHORS.iter().find(|it| Some(it.1) == field.auto_size).map_or("none", |it| it.0)),
        set_auto_size,
    );
    for (name, is_markup) in [("text", false), ("htmlText", true)] {
        let set = to_node(move |m, node, value| {
            let (text, version) = (m.text(value)?, m.version());
            m.change_field(node, |field| {
                if is_markup { field.set_markup(&text, version) } else { field.set_text(&text) }
            });
            m.write_variable_of(node)
        });
        b.accessor(name, read(move |field| if is_markup { field.markup() } else { field.text.clone() }), set);
    }
    let set_type = write(
        |m, value| m.text(value).map(|it| it.to_lowercase()),
        |field, new| {
            field.set(Flag::Editable, new == "input" || new != "dynamic" && field.has(Flag::Editable));
        },
    );
    b.accessor("type", read(|field| if field.has(Flag::Editable) { "input" } else { "dynamic" }), set_type);
    let set_variable = to_node(|m, node, value| {
        let path = text_or_none(m, value)?;
        m.change_field(node, |field| field.variable = path);
        Ok(m.rebind(node))
    });
    b.accessor("variable", read(|field| Value::or_null(field.variable.clone())), set_variable);
    let most = read(|field| Value::or_null(Some(field.most_characters).filter(|&most| most != 0)));
    b.accessor(
        "maxChars",
        most,
        write(|m, value| m.integer(value), |field, new| field.most_characters = new),
    );
    for (name, flag) in FLAGS {
        b.accessor(
            name,
            read(move |field| field.has(flag)),
            write(|m, value| Ok(m.truth(value)), move |field, is_on| field.set(flag, is_on)),
        );
    }
    b.getter("length", read(Field::length));
    b.accessor(
        "restrict",
        read(|field| Value::or_null(field.restrict.clone())),
        write(text_or_none, |field, new| field.restrict = new),
    );
    b.accessor(
        "styleSheet",
        |_, _| Ok(()),
        |m, _| Ok(m.unimplemented("ActionScript class", "TextField.StyleSheet")),
    );
    b.on("TextField", BUILT_IN).since(6).method("getFontList", |m, _| {
        Ok(m.new_array(["Arial", "Courier New", "Times New Roman"].map(Value::from)))
    });
    super::system::add_absent(b.since(7), "StyleSheet");
}
