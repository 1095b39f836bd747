//! `Color`

use crate::script::builtins::Builder;
use crate::script::flags::FIXED;
use crate::script::number::wrapped;
use crate::script::{Call, Done, Machine};
use crate::units::{Tint, rgba};
use crate::world::node::NodeId;

/// Each channel's percentage and offset.
const NAMES: [[&str; 2]; 4] = [["ra", "rb"], ["ga", "gb"], ["ba", "bb"], ["aa", "ab"]];

fn target(m: &mut Machine<'_>, call: &Call<'_>) -> Done<Option<NodeId>> {
    let target = m.get(call.this, "target")?;
    if target.is_undefined() {
        Ok(None)
    } else {
        m.find_node(m.target_or_root(), &target, target.id().is_none())
    }
}

fn change(
    m: &mut Machine<'_>,
    call: &Call<'_>,
    act: impl FnOnce(&mut Machine<'_>, &mut Tint) -> Done<()>,
) -> Done<()> {
    let Some(node) = target(m, call)? else { return Ok(()) };
    let mut tint = m[node].tint;
    act(m, &mut tint)?;
    (m[node].tint, m[node].is_moved_by_script) = (tint, true);
    Ok(())
}

pub fn add(b: &mut Builder<'_>) {
    b.class("Color", FIXED, |m, call| {
        Ok(m[call.this].properties.define("target", call.arg(0).clone(), FIXED))
    });
    b.numbered(700, 0).method("setRGB", |m, call| {
        change(m, call, |m, tint| {
            let colour = rgba(m.integer(call.arg(0))?, 0);
            Ok((0..3).for_each(|index| (tint.times[index], tint.plus[index]) = (0, colour[index].into())))
        })
    });
    b.method("setTransform", |m, call| {
        change(m, call, |m, tint| {
            let source = m.object_or_blank(call.arg(0))?;
            for (index, [times, plus]) in NAMES.into_iter().enumerate() {
                for (name, part, scale) in
                    [(times, &mut tint.times[index], 256.0), (plus, &mut tint.plus[index], 100.0)]
                {
                    if m.own(source, name).is_some() {
                        *part = wrapped(m.get_number(source, name)? * scale / 100.0) as i16;
                    }
                }
            }
            Ok(())
        })
    });
    b.method("getRGB", |m, call| {
        Ok(target(m, call)?
            .map(|node| m[node].tint.plus.map(i32::from))
            .map(|[red, green, blue, _]| red << 16 | green << 8 | blue))
    });
    b.method("getTransform", |m, call| {
        let Some(Tint { times, plus }) = target(m, call)?.map(|node| m[node].tint) else { return Ok(None) };
        let percentages =
            (0..4).map(|index| (NAMES[index][0], (f64::from(times[index]) * 100.0 / 256.0).into()));
        Ok(Some(m.new_record(
            percentages.chain((0..4).map(|index| (NAMES[index][1], i32::from(plus[index]).into()))),
        )))
    });
}
