//! What every script object answers, if it has no handler or property of that name.

use super::lists::index_in;
use crate::machine::Machine;
use crate::terms::{Items, Table};
use crate::values::{InstanceId, Value, fault};

fn is_name(key: &Value) -> bool {
    matches!(key, Value::Symbol(_) | Value::String(_))
}

pub fn terms(table: &mut Table<Machine, InstanceId>) {
    let count =
        |machine: &Machine, id| machine.values.heap.instance(id).map(|object| object.properties.len());
    let named =
        |machine: &Machine, id, key: &Value| machine.inherited(id, &machine.values.name(key)).cloned();
    table
        .row("count")
        .get(move |machine, id| count(machine, id))
        .call(move |machine, id, _| count(machine, id));
    table.row("ancestor").get(|_, _| ());
    table.row("spriteNum").get(|_, _| ());
    table.row("script").get(|machine, id| {
        let code = machine.values.heap.instance(id)?.code.clone();
        machine.script_object(&code).map(Value::Instance)
    });
    table.row("getAt").call(move |machine, id, key| {
        let properties = &machine.values.heap.instance(id)?.properties;
        Ok(match is_name(&key[0]) {
            true => named(machine, id, &key[0]),
            false => Some(properties[index_in(properties.len(), &key[0])?].1.clone()),
        })
    });
    table.row("getaProp|getProp").call(move |machine, id, key| named(machine, id, &key[0]));
    table.row("setaProp|setProp|setAt").call(|machine, id, arguments| {
        if !is_name(&arguments[0]) {
            return fault(format!("expected a property's name, got {}", arguments[0].kind()));
        }
        let name = machine.values.name(&arguments[0]);
        machine.property_slot(id, &name).map(|slot| slot.clone_from(&arguments[1]))
    });
    table.row("getPropAt").call(|machine, id, at| {
        let properties = &machine.values.heap.instance(id)?.properties;
        Ok(properties[index_in(properties.len(), &at[0])?].0.clone())
    });
    table.row("findPos").call(|machine, id, key| {
        let (name, object) = (machine.values.name(&key[0]), machine.values.heap.instance(id)?);
        Ok(object.properties.iter().position(|(own, _)| *own == name).map(|index| index + 1))
    });
    table.row("handler").call(|machine, id, name| {
        Ok(machine.values.heap.instance(id)?.code.handler(&machine.values.name(&name[0])).is_some())
    });
    table.row("handlers").call(|machine, id, _| {
        let handlers = &machine.values.heap.instance(id)?.code.script().handlers;
        Ok(handlers.iter().filter_map(|handler| handler.name.clone()).collect::<Items<_>>())
    });
}
