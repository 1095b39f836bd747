//! `MovieClip` and `Button`.

use super::display::{add_depth, add_stored, of_node, to_node};
use super::{filters, rectangle};
use crate::format::effect::Blend;
use crate::script::builtins::Builder;
use crate::script::flags::{BUILT_IN, HIDDEN};
use crate::script::number::wrapped;
use crate::script::{Call, Done, Machine, Value};
use crate::units::{Bounds, Matrix, Spot, pixels, twips};
use crate::world::loading::{Load, Request};
use crate::world::node::{Clip, Content, Life, NodeId, NodeKind, SCRIPT_DEPTHS};
use crate::world::text::Field;

/// A method that gives undefined unless it is called on a clip.
pub(super) fn of_clip<R>(
    act: impl Fn(&mut Machine<'_>, NodeId, &Call<'_>) -> Done<R> + Send + Sync + 'static,
) -> impl Fn(&mut Machine<'_>, &Call<'_>) -> Done<Option<R>> + Send + Sync + 'static {
    move |m, call| {
        m.as_node(call.this).filter(|&it| m[it].clip().is_some()).map(|clip| act(m, clip, call)).transpose()
    }
}

fn depth(m: &mut Machine<'_>, value: &Value) -> Done<i32> {
    m.integer(value).map(|depth| depth.wrapping_add(SCRIPT_DEPTHS))
}

fn move_point(m: &mut Machine<'_>, point: &Value, act: impl FnOnce(&Machine<'_>, Spot) -> Spot) -> Done<()> {
    let Some(point) = point.id() else { return Ok(()) };
    let [Value::Number(x), Value::Number(y)] = ["x", "y"].map(|name| m.stored(point, name)) else {
        return Ok(());
    };
    let [x, y] = act(m, [x, y].map(twips)).map(pixels);
    m.set(point, "x", x).and_then(|()| m.set(point, "y", y))
}

fn hit_test(m: &mut Machine<'_>, clip: NodeId, call: &Call<'_>) -> Done<bool> {
    let bounds = m.stage_bounds(clip);
    match call.args {
        [] => Ok(false),
        [other] => {
            let other = m.find_node(clip, other, false)?.and_then(|other| m.stage_bounds(other));
            Ok(bounds.zip(other).is_some_and(|(own, other)| own.meets(other)))
        }
        [x, y, ..] => {
            let (point, level) = ([m.number(x)?, m.number(y)?], m.lineage(clip).last().unwrap_or(clip));
            let spot = m[level].matrix.apply(point.map(twips));
            let is_near = bounds.is_some_and(|bounds| bounds.contains(spot));
            let is_hit = if m.truth(call.arg(2)) {
                m[clip].masked.is_none() && m.covers(clip, spot, true)
            } else {
                is_near
            };
            Ok(is_hit && point.iter().all(|it| it.is_finite()))
        }
    }
}

fn get_bounds(m: &mut Machine<'_>, clip: NodeId, call: &Call<'_>) -> Done {
    // What Flash leaves in a rectangle that holds nothing.
    const UNSET: i32 = 0x7FF_FFFF;
    let Some(space) = call.args.first().map_or(Ok(Some(clip)), |it| m.find_node(clip, it, false))? else {
        return Ok(Value::Undefined);
    };
    let matrix = if space == clip {
        Matrix::default()
    } else {
        m.to_stage(space).inverse().unwrap_or_default().around(&m.to_stage(clip))
    };
    m.has_met_version_8 |= m.version() >= 8 || m.first_version >= 8;
    let unset = Bounds::at([UNSET + i32::from(space != clip && m.has_met_version_8); 2]);
    let Bounds { left, top, right, bottom } =
        m.bounds(clip, Matrix::default()).map_or(unset, |bounds| matrix.bounds_of(bounds));
    let sides = [("xMin", left), ("xMax", right), ("yMin", top), ("yMax", bottom)];
    Ok(m.new_record(sides.map(|(name, side)| (name, pixels(side).into()))).into())
}

/// Of the file as it is stored, or as it is unpacked.
pub(super) fn byte_size(m: &mut Machine<'_>, clip: NodeId, is_unpacked: bool) -> f64 {
    match m[clip].clip().map(|clip| &clip.content) {
        Some(Content::Movie) => m.movie(m[clip].movie).sizes[usize::from(is_unpacked)].into(),
        Some(Content::Picture(_, size)) => (*size).into(),
        Some(Content::Failed) => -1.0,
        _ => m.timeline(clip).byte_size.into(),
    }
}

fn swap_depths(m: &mut Machine<'_>, clip: NodeId, call: &Call<'_>) -> Done<()> {
    let depth = match call.arg(0) {
        Value::Number(depth) => Some(wrapped(*depth).wrapping_add(SCRIPT_DEPTHS)),
        other => m
            .find_node(clip, other, false)?
            .filter(|&it| m[it].parent == m[clip].parent)
            .map(|other| m[other].depth),
    };
    m.count(m[clip].parent.map_or(0, |parent| m[parent].children.len() / 16));
    Ok(depth.filter(|_| m[clip].life == Life::Here).into_iter().for_each(|depth| m.swap_depths(clip, depth)))
}

fn create_text_field(m: &mut Machine<'_>, clip: NodeId, call: &Call<'_>) -> Done<Option<NodeId>> {
    let (name, depth, mut place) = (m.text(call.arg(0))?, depth(m, call.arg(1))?, [0; 4]);
    for (index, twips) in place.iter_mut().enumerate() {
        *twips = m.integer(call.arg(2 + index))?.saturating_mul(20);
    }
    let field = Field::new(Bounds::sized([0, 0], [place[2], place[3]].map(i32::saturating_abs)));
    let mut node = m.blank_node(clip, NodeKind::Field(Box::new(field)), name, depth);
    (node.matrix, node.version) = (Matrix::moving([place[0], place[1]]), node.version.max(m.version()));
    Ok(m.attach(clip, node, None)?.filter(|_| m.version() >= 8))
}

fn add_effects(b: &mut Builder<'_>) {
    let set_blend = to_node(|m, node, value| {
        let blend = match value {
            Value::Undefined | Value::Null => Some(Blend::Normal),
            Value::Number(number) => Blend::numbered(wrapped(*number) as u8),
            Value::Text(name) => Blend::ALL.into_iter().find(|blend| blend.name() == **name),
            _ => None,
        };
        Ok(m[node].blend = blend.unwrap_or(m[node].blend))
    });
    b.since(8).accessor("blendMode", of_node(|m, node, _| Ok(m[node].blend.name())), set_blend);
    add_stored(b, "cacheAsBitmap", false.into());
    b.accessor(
        "scale9Grid",
        |_, _| Ok(()),
        |m, _| Ok(m.unimplemented("ActionScript property", "scale9Grid")),
    );
    filters::add_property(b);
}

fn add_making(b: &mut Builder<'_>) {
    b.numbered(900, 0).method(
        "attachMovie",
        of_clip(|m, clip, call| {
            let [export, name, at, ..] = call.args else { return Ok(None) };
            let (export, name, depth) = (m.text(export)?, m.text(name)?, depth(m, at)?);
            m.attach_exported(clip, &export, name, depth, m.object(call.arg(3)))
        }),
    );
    b.numbered(900, 18).method(
        "duplicateMovieClip",
        of_clip(|m, clip, call| {
            let Some(name) = call.args.first().map(|name| m.text(name)).transpose()? else { return Ok(None) };
            let (depth, model) = (depth(m, call.arg(1))?, m.boxed(call.arg(2))?);
            Ok(m.duplicate(clip, name, depth, model)?.filter(|_| m.version() >= 6))
        }),
    );
    b.method("removeMovieClip", of_node(|m, node, _| Ok(m.remove_by_script(node))));
    b.numbered(104, 200).method("createTextField", of_clip(create_text_field));
    b.since(6).numbered(901, 0).method(
        "createEmptyMovieClip",
        of_clip(|m, clip, call| {
            let [name, at, ..] = call.args else { return Ok(None) };
            let (name, depth) = (m.text(name)?, depth(m, at)?);
            let made =
                m.attach(clip, m.blank_node(clip, NodeKind::Clip(Clip::default()), name, depth), None)?;
            if let Some(made) = made {
                let result = m.call_method(made.0, "onConstruct", &[]);
                m.settle(result);
            }
            Ok(made)
        }),
    );
    b.since(5).unnumbered();
    b.method(
        "loadMovie",
        of_clip(|m, clip, call| m.text(call.arg(0)).map(|url| m.load(url, Load::Movie(clip, None)))),
    );
    b.method(
        "loadVariables",
        of_clip(|m, clip, call| m.text(call.arg(0)).map(|url| m.load(url, Load::Variables(clip)))),
    );
    b.method("unloadMovie", of_clip(|m, clip, _| Ok(m.unload(clip))));
    b.method("getURL", |m, call| {
        let (url, window) = (m.text(call.arg(0))?, call.args.get(1).cloned().unwrap_or("".into()));
        m.get_url(&url, &window, Request::Page)
    });
}

fn add_placing(b: &mut Builder<'_>) {
    b.numbered(900, 1).method("swapDepths", of_node(swap_depths));
    b.method(
        "localToGlobal",
        of_node(|m, node, call| move_point(m, call.arg(0), |m, spot| m.to_stage(node).apply(spot))),
    );
    b.method(
        "globalToLocal",
        of_node(|m, node, call| move_point(m, call.arg(0), |m, spot| m.to_local(node, spot))),
    );
    b.method("hitTest", of_node(hit_test)).method("getBounds", of_node(get_bounds));
    b.method("getBytesTotal", of_clip(|m, clip, _| Ok(byte_size(m, clip, true))));
    b.method("getBytesLoaded", of_clip(|m, clip, _| Ok(byte_size(m, clip, true).max(0.0))));
    add_depth(b.since(6).missing("attachAudio attachVideo"));
    b.method(
        "setMask",
        of_node(|m, node, call| {
            let Some(mask) = call.args.first() else { return Ok(None) };
            let found =
                mask.something().map(|mask| m.find_node(m.target_or_root(), mask, false)).transpose()?;
            Ok(Some((found != Some(None)).then(|| m.set_mask(node, found.flatten())).is_some()))
        }),
    );
    b.since(5).numbered(900, 20).method(
        "startDrag",
        of_node(|m, node, call| {
            let mut limits = (call.args.len() > 1).then_some([0.0; 4]);
            for (index, side) in limits.iter_mut().flatten().enumerate() {
                *side = m.number(call.arg(1 + index))?;
            }
            let is_centred = m.truth(call.arg(0));
            Ok(m.start_drag(node, is_centred, limits))
        }),
    );
    b.method("stopDrag", |m, _| Ok(m.stop_drag()));
    b.since(7).method(
        "getNextHighestDepth",
        of_clip(|m, clip, _| {
            Ok(m[clip]
                .children
                .last()
                .map_or(0, |&last| m[last].depth.wrapping_sub(SCRIPT_DEPTHS - 1).max(0)))
        }),
    );
    b.method(
        "getInstanceAtDepth",
        of_clip(|m, clip, call| {
            let depth = call.given(0).map(|it| depth(m, it)).transpose()?;
            Ok(depth.and_then(|depth| m.child_at(clip, depth)).map(|child| m.reachable(child)))
        }),
    );
    b.since(5).method(
        "getSWFVersion",
        of_clip(|m, clip, _| {
            let has_none = m[clip]
                .clip()
                .is_some_and(|clip| matches!(clip.content, Content::Picture(..) | Content::Failed));
            Ok(if has_none { -1 } else { m[clip].version.into() })
        }),
    );
    b.unnumbered()
        .since(6)
        .missing("getTextSnapshot")
        .since(8)
        .missing("attachBitmap")
        .method("getRect", of_node(get_bounds));
}

pub fn add(b: &mut Builder<'_>) {
    b.class("MovieClip", HIDDEN, |_, _| Ok(())).value("useHandCursor", true).value("enabled", true);
    add_stored(b.since(6), "tabIndex", Value::Undefined);
    let set_lock = to_node(|m, node, value| {
        let locks = m.truth(value);
        Ok(m[node].clip_mut().into_iter().for_each(|clip| clip.locks_root = locks))
    });
    b.on("MovieClip.prototype", BUILT_IN).accessor(
        "_lockroot",
        of_node(|m, node, _| Ok(m[node].clip().map(|it| it.locks_root))),
        set_lock,
    );
    add_making(b);
    b.numbered(900, 12).method("play", of_clip(|m, clip, _| Ok(m.set_playing(clip, true))));
    b.method("stop", of_clip(|m, clip, _| Ok(m.set_playing(clip, false))));
    b.method("nextFrame", of_clip(|m, clip, _| Ok(m.step(clip, 1))))
        .method("prevFrame", of_clip(|m, clip, _| Ok(m.step(clip, -1))));
    b.method("gotoAndPlay", of_clip(|m, clip, call| m.go_to(clip, call.arg(0), 0, true)));
    b.method("gotoAndStop", of_clip(|m, clip, call| m.go_to(clip, call.arg(0), 0, false)));
    add_placing(b);
    add_effects(b);
    b.accessor(
        "opaqueBackground",
        |_, _| Ok(()),
        |m, _| Ok(m.unimplemented("ActionScript property", "opaqueBackground")),
    );
    let set_window = to_node(|m, node, value| {
        let window = value
            .id()
            .map(|id| rectangle::read(m, id))
            .transpose()?
            .map(|sides| sides.map(|side| twips(side.trunc())));
        Ok(m[node]
            .clip_mut()
            .into_iter()
            .for_each(|clip| clip.scroll_rect = window.map(|[x, y, w, h]| Bounds::sized([x, y], [w, h]))))
    });
    let window = of_node(|m, node, _| {
        m[node].clip().and_then(|clip| clip.scroll_rect).map(|it| rectangle::of_bounds(m, it)).transpose()
    });
    b.accessor("scrollRect", window, set_window);

    b.on("_global", HIDDEN)
        .class("Button", 0, |_, _| Ok(()))
        .value("useHandCursor", true)
        .value("enabled", true);
    add_depth(b.since(6));
    add_stored(b, "tabIndex", Value::Undefined);
    add_effects(b);
}
