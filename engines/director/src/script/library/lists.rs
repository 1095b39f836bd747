//! Linear and property lists. Objects answer the property functions too.

use std::cmp::Ordering;

use greenroom_core::limits;

use super::Arguments;
use crate::format::Version;
use crate::format::lingo::Name;
use crate::script::machine::Machine;
use crate::script::values::{
    Arithmetic, Fallible, InstanceId, List, ListId, ListKind, Unit, Value, Values, fault,
};

pub fn call(machine: &mut Machine, name: &str, arguments: Arguments) -> Fallible<Option<Value>> {
    let values = &mut machine.values;
    match (name, &arguments[0]) {
        ("list", _) => values.heap.new_list(ListKind::Linear, arguments.0.to_vec()).map(Some),
        ("proplist", _) => {
            let (keys, items) =
                arguments.0.as_chunks().0.iter().cloned().map(|[key, item]| (key, item)).unzip();
            values.heap.add_list(List { kind: ListKind::Property, items, keys, sorted: false }).map(Some)
        }
        ("min" | "max", first) => {
            let items = match arguments.0 {
                [Value::List(_)] => &values.heap.list_of(first)?.items,
                all => all,
            };
            let wanted = if name == "min" { Ordering::Less } else { Ordering::Greater };
            let best = items
                .iter()
                .reduce(|best, item| if values.order(item, best) == wanted { item } else { best });
            Ok(Some(best.cloned().unwrap_or(0.into())))
        }
        (_, Value::List(id)) => on_list(values, *id, name, arguments),
        (_, Value::Instance(id)) => on_object(machine, *id, name, arguments),
        (_, other) if NEED_A_LIST.contains(&name) => {
            fault(format!("{name} expected a list, got {}", other.kind()))
        }
        _ => Ok(None),
    }
}

#[rustfmt::skip]
const NEED_A_LIST: &[&str] = &[
    "add", "addat", "addprop", "append", "count", "deleteat", "deleteone", "deleteprop", "findpos", "findposnear",
    "getaprop", "getat", "getlast", "getone", "getpos", "getprop", "getpropat", "setaprop", "setat", "setprop", "sort",
];

fn index_in(length: usize, position: &Value) -> Fallible<usize> {
    let position = position.integer()?;
    let index = (position as usize).wrapping_sub(1);
    if index < length {
        Ok(index)
    } else {
        fault(format!("position {position} is outside a list of {length}"))
    }
}

/// What a sorted list is ordered by.
fn sort_keys(list: &List) -> &[Value] {
    if list.kind == ListKind::Property { &list.keys } else { &list.items }
}

/// Unlike `=`, lists tell strings apart by case.
fn matches(values: &Values, one: &Value, other: &Value) -> bool {
    match (one, other) {
        _ if !values.may_compare(one, other) => false,
        (Value::Symbol(one), Value::Symbol(other)) => one == other,
        (Value::String(one), Value::String(other)) => one == other,
        (Value::Void, other) | (other, Value::Void) => other.is_void(),
        _ => values.equal(one, other),
    }
}

fn search(values: &Values, among: &[Value], wanted: &Value) -> Option<usize> {
    among.iter().position(|item| matches(values, item, wanted))
}

fn find_key(values: &Values, list: &List, key: &Value) -> Option<usize> {
    let keys = sort_keys(list);
    if list.sorted {
        let at = keys.partition_point(|other| values.order(other, key).is_lt());
        if keys.get(at).is_some_and(|other| matches(values, other, key)) {
            return Some(at);
        }
    }
    search(values, keys, key)
}

fn insert(
    values: &mut Values,
    id: ListId,
    at: Option<usize>,
    key: Option<&Value>,
    item: &Value,
) -> Fallible<()> {
    let list = values.heap.list(id)?;
    if key.is_some() != (list.kind == ListKind::Property) {
        return fault(if key.is_some() { "expected a property list" } else { "expected a linear list" });
    }
    let length = list.items.len();
    let index = at.unwrap_or_else(|| match list.sorted {
        true => sort_keys(list).partition_point(|other| values.order(other, key.unwrap_or(item)).is_le()),
        false => length,
    });
    let new_length = index.max(length) + 1;
    values.heap.charge_items(new_length - length, new_length)?;
    values.heap.work.add(length.saturating_sub(index) * size_of::<Value>(), Unit::CopiedByte);
    let list = values.heap.list_mut(id)?;
    list.sorted &= at.is_none();
    list.items.resize(new_length - 1, 0.into());
    list.items.insert(index.min(new_length - 1), item.clone());
    if let Some(key) = key {
        list.keys.insert(index.min(list.keys.len()), key.clone());
    }
    Ok(())
}

fn remove(values: &mut Values, id: ListId, index: Option<usize>) -> Fallible<Value> {
    let moved = values.heap.list(id)?.items.len().saturating_sub(index.unwrap_or(usize::MAX));
    values.heap.work.add(moved * size_of::<Value>(), Unit::CopiedByte);
    let list = values.heap.list_mut(id)?;
    for side in [&mut list.items, &mut list.keys] {
        if let Some(index) = index.filter(|&index| index < side.len()) {
            side.remove(index);
        }
    }
    Ok(index.is_some().into())
}

fn replace(values: &mut Values, id: ListId, index: usize, item: &Value) -> Fallible<()> {
    let list = values.heap.list_mut(id)?;
    list.sorted &= list.kind == ListKind::Property;
    list.items.get_mut(index).map_or_else(
        || fault("the position is out of range"),
        |slot| {
            slot.clone_from(item);
            Ok(())
        },
    )
}

/// A merge sort of our own: mixed values have no total order, which the library's sort insists on.
fn sorted_positions(values: &Values, keys: &[Value], positions: &[usize]) -> Vec<usize> {
    if positions.len() < 2 || values.heap.work.is_runaway() {
        return positions.to_vec();
    }
    let (left, right) = positions.split_at(positions.len() / 2);
    let mut right = sorted_positions(values, keys, right).into_iter().peekable();
    values.heap.work.add(positions.len(), Unit::Item);
    let mut merged = Vec::with_capacity(positions.len());
    for position in sorted_positions(values, keys, left) {
        while let Some(smaller) = right.next_if(|&other| values.order(&keys[other], &keys[position]).is_lt())
        {
            merged.push(smaller);
        }
        merged.push(position);
    }
    merged.extend(right);
    merged
}

fn duplicate(values: &mut Values, value: &Value, depth: usize) -> Fallible<Value> {
    let Value::List(id) = value else { return Ok(value.clone()) };
    if depth > limits::NESTING {
        return fault("lists are nested too deeply");
    }
    let mut list = values.heap.list(*id)?.clone();
    for item in &mut list.items {
        *item = duplicate(values, item, depth + 1)?;
    }
    values.heap.add_list(list)
}

fn on_list(values: &mut Values, id: ListId, name: &str, arguments: Arguments) -> Fallible<Option<Value>> {
    let list = values.heap.list(id)?;
    let (length, has_keys) = (list.items.len(), list.kind == ListKind::Property);
    let (second, third) = (&arguments[1], &arguments[2]);
    let position = |index: Option<usize>| index.map(|index| Value::count(index + 1));
    let item = |index: Option<usize>| index.and_then(|index| list.items.get(index)).cloned();
    let done = |()| Value::Void;
    Ok(Some(match name {
        "count" => Value::count(length),
        // `list[key]` is compiled as a position, whatever the key is.
        "getat" | "setat" if has_keys && !matches!(second, Value::Integer(_) | Value::Float(_)) => {
            return on_list(values, id, if name == "getat" { "getaprop" } else { "setaprop" }, arguments);
        }
        "getat" => list.items[index_in(length, second)?].clone(),
        "getlast" => list.items.last().cloned().unwrap_or_default(),
        "getpropat" => list.keys[index_in(list.keys.len(), second)?].clone(),
        "getaprop" | "getprop" if !has_keys => item(index_in(length, second).ok()).unwrap_or_default(),
        "getaprop" => item(find_key(values, list, second)).unwrap_or_default(),
        "getprop" => match item(find_key(values, list, second)) {
            Some(item) => item,
            None => return fault(format!("the list has no property {}", values.decode(second))),
        },
        "getone" if has_keys => search(values, &list.items, second)
            .and_then(|index| list.keys.get(index).cloned())
            .unwrap_or(0.into()),
        "getone" | "getpos" => position(search(values, &list.items, second)).unwrap_or(0.into()),
        "findpos" => position(find_key(values, list, second)).unwrap_or_default(),
        "findposnear" => {
            let after = sort_keys(list).iter().position(|key| values.order(key, second).is_ge());
            Value::count(find_key(values, list, second).or(after).unwrap_or(length) + 1)
        }
        "add" => insert(values, id, None, None, second).map(done)?,
        "append" => insert(values, id, Some(length), None, second).map(done)?,
        "addat" => insert(values, id, Some(second.integer()?.max(1) as usize - 1), None, third).map(done)?,
        "addprop" => insert(values, id, None, Some(second), third).map(done)?,
        "setaprop" | "setprop" if has_keys => match find_key(values, list, second) {
            Some(index) => replace(values, id, index, third).map(done)?,
            None if name == "setaprop" => insert(values, id, None, Some(second), third).map(done)?,
            None => return fault(format!("the list has no property {}", values.decode(second))),
        },
        "setat" | "setaprop" | "setprop" => {
            match index_in(if has_keys { length } else { i32::MAX as usize }, second)? {
                index if index < length => replace(values, id, index, third).map(done)?,
                index => insert(values, id, Some(index), None, third).map(done)?,
            }
        }
        "deleteprop" if has_keys => {
            let index = find_key(values, list, second);
            remove(values, id, index)?
        }
        "deleteat" | "deleteprop" => {
            remove(values, id, Some(index_in(length, second)?)).map(|_| Value::Void)?
        }
        "deleteone" => {
            let index = search(values, &list.items, second);
            remove(values, id, index)?
        }
        "sort" => {
            let keys = sort_keys(list);
            let order = sorted_positions(values, keys, &(0..keys.len()).collect::<Vec<_>>());
            let pick = |side: &[Value]| order.iter().filter_map(|&index| side.get(index).cloned()).collect();
            let sorted =
                List { kind: list.kind, items: pick(&list.items), keys: pick(&list.keys), sorted: true };
            *values.heap.list_mut(id)? = sorted;
            Value::Void
        }
        "deleteall" => {
            let list = values.heap.list_mut(id)?;
            (list.items, list.keys) = Default::default();
            Value::Void
        }
        "duplicate" => duplicate(values, &arguments[0], 0)?,
        _ => return Ok(None),
    }))
}

fn on_object(
    machine: &mut Machine,
    id: InstanceId,
    name: &str,
    arguments: Arguments,
) -> Fallible<Option<Value>> {
    let properties = &machine.values.heap.instance(id)?.properties;
    let key = || match &arguments[1] {
        Value::Symbol(name) => name.clone(),
        other => machine.values.decode(other).into(),
    };
    let is_named = matches!(arguments[1], Value::Symbol(_) | Value::String(_));
    Ok(Some(match name {
        "count" => Value::count(properties.len()),
        "getat" if !is_named => properties[index_in(properties.len(), &arguments[1])?].1.clone(),
        "getpropat" => Value::Symbol(properties[index_in(properties.len(), &arguments[1])?].0.clone()),
        "findpos" => properties
            .iter()
            .position(|(own, _)| *own == key())
            .map(|index| Value::count(index + 1))
            .unwrap_or_default(),
        "handler" | "handlers" => {
            let script = machine.values.heap.instance(id)?.code.loaded().cloned();
            let mut names =
                script.iter().flat_map(|script| &script.handlers).filter_map(|handler| handler.name.clone());
            match name {
                "handler" => names.any(|name| name == key()).into(),
                _ => machine.values.heap.new_list(ListKind::Linear, names.map(Value::Symbol).collect())?,
            }
        }
        "getaprop" | "getprop" | "getat" => machine.inherited(id, &key()).cloned().unwrap_or_default(),
        "setaprop" | "setprop" | "setat" if is_named => {
            let key = key();
            machine.property_slot(id, &key)?.clone_from(&arguments[2]);
            Value::Void
        }
        _ => return Ok(None),
    }))
}

fn coordinate_index(list: &List, name: &Name) -> Option<usize> {
    let names: &[&str] = match list.kind {
        ListKind::Point => &["loch", "locv"],
        ListKind::Rect => &["left", "top", "right", "bottom"],
        ListKind::Linear | ListKind::Property => &[],
    };
    names.iter().position(|&other| other == name.folded())
}

/// `the name of list`
pub fn list_property(values: &mut Values, id: ListId, name: &Name) -> Fallible<Option<Value>> {
    let list = values.heap.list(id)?;
    let key = Value::Symbol(name.clone());
    if let Some(index) = coordinate_index(list, name).or_else(|| search(values, &list.keys, &key)) {
        return Ok(list.items.get(index).cloned());
    }
    let (near, far) = match (list.kind, name.folded(), list.items.as_slice()) {
        (ListKind::Rect, "width", [near, _, far, _]) | (ListKind::Rect, "height", [_, near, _, far]) => {
            (near.clone(), far.clone())
        }
        (_, "count", items) => return Ok(Some(Value::count(items.len()))),
        (ListKind::Property, other, _) if other != "ilk" && values.version >= Version::D7 => {
            return Ok(Some(Value::Void));
        }
        _ => return Ok(None),
    };
    values.arithmetic(Arithmetic::Subtract, &far, &near).map(Some)
}

pub fn set_list_property(values: &mut Values, id: ListId, name: &Name, value: Value) -> Fallible<()> {
    let list = values.heap.list(id)?;
    let key = Value::Symbol(name.clone());
    match coordinate_index(list, name).or_else(|| search(values, &list.keys, &key)) {
        Some(index) => replace(values, id, index, &value),
        None => insert(values, id, None, Some(&key), &value),
    }
}
