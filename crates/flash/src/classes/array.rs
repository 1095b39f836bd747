//! `Array`. Its methods work on any object that has a `length`.

use std::cmp::Ordering;

use crate::format::Text;
use crate::script::builtins::Builder;
use crate::script::flags::BUILT_IN;
use crate::script::number::{truncated, wrapped};
use crate::script::{Call, Done, Kind, Machine, ObjectId, Value};

const CASE_INSENSITIVE: i32 = 1;
const DESCENDING: i32 = 2;
const UNIQUE: i32 = 4;
const INDICES: i32 = 8;
const NUMERIC: i32 = 16;

fn is_array(m: &Machine<'_>, id: ObjectId) -> bool {
    matches!(m[id].kind, Kind::Array)
}

/// A place that counts from the end if it is negative.
pub(super) fn place(index: i32, length: i32) -> i32 {
    if index < 0 { index.saturating_add(length).max(0) } else { index.min(length) }
}

/// Makes these elements anew, in this order, which `for`..`in` can tell.
fn renew(m: &mut Machine<'_>, id: ObjectId, elements: Vec<(i32, Value)>) {
    m.delete_elements(id, 0..elements.iter().map(|(index, _)| index + 1).max().unwrap_or(0));
    elements.into_iter().for_each(|(index, value)| m.set_element(id, index, value));
}

fn join(m: &mut Machine<'_>, id: ObjectId, separator: &str) -> Done<String> {
    let mut joined = String::new();
    for (index, element) in m.all_elements(id)?.iter().enumerate() {
        let piece = [if index > 0 { separator } else { "" }, &m.text(element)?].concat();
        joined += &piece;
        if joined.len() > crate::limits::SCRIPT_VALUE_LENGTH {
            break;
        }
    }
    m.text_work(joined.len()).map(|()| joined)
}

fn splice(m: &mut Machine<'_>, call: &Call<'_>) -> Done<Option<ObjectId>> {
    let (this, Some(start)) = (call.this, call.given(0)) else { return Ok(None) };
    let (start, length) = (m.integer(start)?, m.length(this)?);
    let (start, new) = (place(start, m.elements(length)?), call.from(2));
    let count = match call.args.get(1) {
        Some(Value::Undefined) => return Ok(None),
        Some(count) => m.integer(count)?.min(length - start),
        None => length - start,
    };
    if count < 0 || length < 0 {
        return Ok(None);
    }
    let taken: Vec<_> = (start..start + count).map(|index| m.element(this, index)).collect();
    let mut moved: Vec<_> = (start + count..length)
        .map(|index| (index, m.own(this, &index.to_string()).map(|it| it.value.clone())))
        .collect();
    let shift = new.len() as i32 - count;
    if shift > 0 {
        moved.reverse();
    }
    for (index, value) in moved {
        match value {
            Some(value) => m.set_element(this, index + shift, value),
            None => m.delete_elements(this, index + shift..index + shift + 1),
        }
    }
    (start..).zip(new).for_each(|(index, value)| m.set_element(this, index, value.clone()));
    m.set_length(this, length + shift);
    Ok(Some(m.new_array(taken)))
}

fn compare(m: &mut Machine<'_>, one: &Value, other: &Value, options: i32) -> Done<Ordering> {
    let order = match (one, other) {
        (Value::Number(one), Value::Number(other)) if options & NUMERIC != 0 => {
            one.partial_cmp(other).unwrap_or(Ordering::Equal)
        }
        _ if options & CASE_INSENSITIVE != 0 => {
            m.text(one)?.to_uppercase().cmp(&m.text(other)?.to_uppercase())
        }
        _ => m.text(one)?.cmp(&m.text(other)?),
    };
    Ok(if options & DESCENDING != 0 { order.reverse() } else { order })
}

type Compare<'a> = &'a dyn Fn(&mut Machine<'_>, &Value, &Value) -> Done<Ordering>;

/// Flash's is a quicksort round the first element. Scripts see which pairs it compares, and how it leaves ties.
fn quicksort(m: &mut Machine<'_>, elements: &mut [(i32, Value)], compare: Compare<'_>) -> Done<()> {
    let mut parts = vec![elements];
    while let Some(part) = parts.pop() {
        let Some(((_, pivot), rest)) = part.split_first_mut().filter(|(_, rest)| !rest.is_empty()) else {
            continue;
        };
        let mut is_before = |element: &(i32, Value)| {
            m.work(4).and_then(|()| compare(m, pivot, &element.1)).map(Ordering::is_gt)
        };
        let (mut low, mut high) = (1, rest.len());
        loop {
            while low < high && is_before(&rest[low - 1])? {
                low += 1;
            }
            while high > 0 && !is_before(&rest[high - 1])? {
                high -= 1;
            }
            if low >= high {
                break;
            }
            rest.swap(low - 1, high - 1);
        }
        part.swap(0, high);
        let (before, after) = part.split_at_mut(high);
        parts.extend([&mut after[1..], before]);
    }
    Ok(())
}

/// `same` says what counts as a tie.
fn sort(m: &mut Machine<'_>, id: ObjectId, options: i32, order: Compare<'_>, same: Compare<'_>) -> Done {
    let mut elements: Vec<_> = (0..).zip(m.all_elements(id)?).collect();
    quicksort(m, &mut elements, order)?;
    if options & DESCENDING != 0 {
        elements.reverse();
    }
    for pair in elements.windows(2).filter(|_| options & UNIQUE != 0) {
        if same(m, &pair[0].1, &pair[1].1)?.is_eq() {
            return Ok(0.into());
        }
    }
    if options & INDICES != 0 {
        return Ok(m.new_array(elements.into_iter().map(|(index, _)| index.into())).into());
    }
    (0..).zip(elements).for_each(|(index, (_, value))| m.set_element(id, index, value));
    Ok(id.into())
}

fn sort_plainly(m: &mut Machine<'_>, call: &Call<'_>) -> Done {
    let options = match call.args {
        [Value::Object(_) | Value::Number(_), Value::Number(options), ..] | [Value::Number(options), ..] => {
            wrapped(*options)
        }
        [] | [Value::Object(_), ..] => 0,
        _ => return Ok(Value::Undefined),
    };
    let plain =
        |m: &mut Machine<'_>, one: &Value, other: &Value| compare(m, one, other, options & !DESCENDING);
    let own = |m: &mut Machine<'_>, one: &Value, other: &Value| {
        let Some(function) = call.arg(0).id() else { return plain(m, one, other) };
        let verdict = m.call(function, (), &[one.clone(), other.clone()])?;
        Ok(m.number(&verdict)?.partial_cmp(&0.0).unwrap_or(Ordering::Equal))
    };
    sort(m, call.this, options, &own, &plain)
}

fn sort_on(m: &mut Machine<'_>, call: &Call<'_>) -> Done {
    let mut fields = Vec::<(Text, i32)>::new();
    match call.args.first() {
        None => return Ok(Value::Undefined),
        Some(&Value::Object(names)) if is_array(m, names) => {
            let names = m.all_elements(names)?;
            let each =
                call.arg(1).id().filter(|&it| is_array(m, it)).map(|it| m.all_elements(it)).transpose()?;
            let each = each.filter(|each| each.len() == names.len());
            let shared = Some(call.arg(1)).filter(|it| it.id().is_none()).unwrap_or(&Value::Undefined);
            for (index, name) in names.iter().enumerate() {
                fields.push((m.text(name)?, m.integer(each.as_ref().map_or(shared, |each| &each[index]))?));
            }
            if fields.is_empty() {
                return Ok(call.this.into());
            }
        }
        Some(Value::Object(_)) => {}
        Some(name) => fields.push((
            m.text(name)?,
            if let Value::Number(options) = call.arg(1) { wrapped(*options) } else { 0 },
        )),
    }
    let options = fields.first().map_or(0, |field| field.1);
    let order = |m: &mut Machine<'_>, one: &Value, other: &Value| {
        let Some((one, other)) = one.id().zip(other.id()).filter(|_| !fields.is_empty()) else {
            return compare(m, one, other, options);
        };
        m.work(fields.len())?;
        let mut orders = fields
            .iter()
            .map(|(name, options)| compare(m, &m.stored(one, name), &m.stored(other, name), *options));
        orders.find(|order| !matches!(order, Ok(Ordering::Equal))).unwrap_or(Ok(Ordering::Equal))
    };
    sort(m, call.this, options & !DESCENDING, &order, &order)
}

pub fn add(b: &mut Builder<'_>) {
    b.numbered(252, 0).class("Array", BUILT_IN, |m, call| {
        let this = if call.is_new { call.this } else { m.new_array([]) };
        if let [Value::Number(length)] = call.args {
            m.make_array(this, []);
            m.set_length(this, truncated(*length));
        } else {
            m.make_array(this, call.args.iter().cloned());
        }
        Ok(this)
    });
    b.numbered(252, 1).method("push", |m, call| {
        let mut length = m.length(call.this)?;
        for value in call.args {
            m.set_element(call.this, length, value.clone());
            length = length.wrapping_add(1);
        }
        m.set_length(call.this, length);
        Ok(length)
    });
    b.method("pop", |m, call| {
        let last @ 0.. = m.length(call.this)?.saturating_sub(1) else { return Ok(Value::Undefined) };
        let value = m.element(call.this, last);
        m.delete_elements(call.this, last..last + 1);
        if is_array(m, call.this) {
            m.set_length(call.this, last);
        }
        Ok(value)
    });
    b.method("concat", |m, call| {
        let mut all = Vec::new();
        for (index, value) in [call.this.into()].iter().chain(call.args).enumerate() {
            match value.id().filter(|&id| is_array(m, id) || index == 0 && matches!(m[id].kind, Kind::Plain))
            {
                Some(list) => all.extend(m.all_elements(list)?),
                None => all.push(value.clone()),
            }
            m.elements(if all.len() > crate::limits::ELEMENTS { all.len() as i32 } else { 0 })?;
        }
        Ok(m.new_array(all))
    });
    b.method("shift", |m, call| {
        let mut elements = m.all_elements(call.this)?.into_iter();
        let (Some(first), length) = (elements.next(), elements.len() as i32) else {
            return Ok(Value::Undefined);
        };
        renew(m, call.this, (0..).zip(elements).collect());
        if is_array(m, call.this) {
            m.set_length(call.this, length);
        }
        Ok(first)
    });
    b.method("unshift", |m, call| {
        let (old, added) = (m.all_elements(call.this)?, call.args.len() as i32);
        let length = old.len() as i32 + added;
        renew(
            m,
            call.this,
            (added..length).zip(old).rev().chain((0..).zip(call.args.iter().cloned())).collect(),
        );
        if is_array(m, call.this) {
            m.set_length(call.this, length);
        }
        Ok(length)
    });
    b.method("slice", |m, call| {
        let length = m.length(call.this)?.max(0);
        let start = place(m.integer(call.arg(0))?, length);
        let end = call.given(1).map_or(Ok(length), |end| m.integer(end).map(|end| place(end, length)))?;
        let elements: Vec<_> =
            (start..start + m.elements(end - start)?).map(|index| m.element(call.this, index)).collect();
        Ok(m.new_array(elements))
    });
    b.method("join", |m, call| {
        let separator = call.args.first().map_or(Ok(",".into()), |it| m.text(it))?;
        join(m, call.this, &separator)
    });
    b.method("splice", splice)
        .method("toString", |m, call| join(m, call.this, ","))
        .method("sort", sort_plainly);
    b.method("reverse", |m, call| {
        let old = m.all_elements(call.this)?;
        let (length, half) = (old.len() as i32, old.len() as i32 / 2);
        m.delete_elements(call.this, 0..half);
        m.delete_elements(call.this, length - half..length);
        for index in (0..half).flat_map(|low| [low, length - 1 - low]) {
            m.set_element(call.this, index, old[(length - 1 - index) as usize].clone());
        }
        Ok(call.this)
    });
    b.method("sortOn", sort_on).on("Array", 0);
    let options = [
        ("CASEINSENSITIVE", CASE_INSENSITIVE),
        ("DESCENDING", DESCENDING),
        ("UNIQUESORT", UNIQUE),
        ("RETURNINDEXEDARRAY", INDICES),
        ("NUMERIC", NUMERIC),
    ];
    options.into_iter().for_each(|(name, bit)| _ = b.value(name, bit));
}
