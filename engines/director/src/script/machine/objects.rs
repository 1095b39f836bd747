//! Scripts as objects: offspring, ancestors and properties.

use super::{Callee, Code, Host, Machine, Owner};
use crate::format::lingo::Name;
use crate::script::library;
use crate::script::values::{Fallible, Fault, Instance, InstanceId, Value, fault};

impl Machine {
    pub fn instantiate(&mut self, host: &mut dyn Host, code: &Code, is_script: bool) -> Fallible<InstanceId> {
        let script = code.script(host)?;
        let properties = script.properties.iter().map(|name| (name.clone(), Value::Void)).collect();
        let id = self.values.heap.add_instance(Instance {
            code: code.clone(),
            is_script,
            properties,
            array: Vec::new(),
        })?;
        if script.factory.is_some() {
            *self.property_slot(id, &Name::new("me"))? = Value::Instance(id);
        }
        Ok(id)
    }

    pub fn script_object(&mut self, host: &mut dyn Host, code: &Code) -> Fallible<InstanceId> {
        let known = self.script_objects.iter().find(|(origin, _)| origin == code.origin());
        if let Some((_, Value::Instance(object))) = known {
            return Ok(*object);
        }
        let object = self.instantiate(host, code, true)?;
        self.script_objects.push((code.origin().clone(), Value::Instance(object)));
        Ok(object)
    }

    /// The handler of an object or of its nearest ancestor that has one.
    pub fn method(&self, host: &mut dyn Host, object: &Value, name: &Name) -> Fallible<Option<Callee>> {
        let Value::Instance(object) = object else { return Ok(None) };
        for (id, instance) in self.values.heap.lineage(*object) {
            if let Some(callee) = instance.code.handler(host, Some(name))? {
                return Ok(Some(Callee { receiver: Value::Instance(id), ..callee }));
            }
        }
        Ok(None)
    }

    pub fn inherited(&self, object: InstanceId, name: &Name) -> Option<&Value> {
        self.values.heap.lineage(object).find_map(|(_, instance)| instance.property(name))
    }

    /// Where a property is kept. One that no ancestor has is added to the object.
    pub fn property_slot(&mut self, object: InstanceId, name: &Name) -> Fallible<&mut Value> {
        let holder = self.values.heap.lineage(object).find(|(_, instance)| instance.property(name).is_some());
        let holder = holder.map_or(object, |(id, _)| id);
        let properties = &mut self.values.heap.instance_mut(holder)?.properties;
        let index = properties.iter().position(|(own, _)| own == name).unwrap_or_else(|| {
            properties.push((name.clone(), Value::Void));
            properties.len() - 1
        });
        Ok(&mut properties[index].1)
    }

    /// `the name of object`
    pub(super) fn property(&mut self, host: &mut dyn Host, object: &Value, name: &Name) -> Fallible<Value> {
        let found = match object {
            Value::Instance(id) => match (self.inherited(*id, name), name.folded()) {
                (Some(value), _) => Some(value.clone()),
                (None, "count") => Some(Value::count(self.values.heap.instance(*id)?.properties.len())),
                (None, "ancestor" | "spritenum") => Some(Value::Void),
                (None, "script") => {
                    let code = self.values.heap.instance(*id)?.code.clone();
                    Some(Value::Instance(self.script_object(host, &code)?))
                }
                (None, _) => None,
            },
            Value::List(id) => library::list_property(&mut self.values, *id, name)?,
            _ if name.folded() == "ilk" && !matches!(object, Value::External(_)) => None,
            _ if let Some(owner) = owner_of(object) => return host.get(self, &owner, name.folded()),
            _ => None,
        };
        let found = found.map_or_else(
            || library::plain_property(&mut self.values, object, name.folded()),
            |found| Ok(Some(found)),
        )?;
        found.ok_or_else(|| Fault(format!("{} has no property {name}", object.kind())))
    }

    pub(super) fn set_property(
        &mut self,
        host: &mut dyn Host,
        object: &Value,
        name: &Name,
        value: Value,
    ) -> Fallible<()> {
        match object {
            Value::Instance(id) => self.property_slot(*id, name).map(|slot| *slot = value),
            Value::List(id) => library::set_list_property(&mut self.values, *id, name, value),
            _ if let Some(owner) = owner_of(object) => host.set(self, &owner, name.folded(), value),
            _ => fault(format!("{} has no property {name}", object.kind())),
        }
    }
}

fn owner_of(object: &Value) -> Option<Owner> {
    Some(match *object {
        Value::External(id) => Owner::External(id),
        Value::Member(_) => Owner::Member(object.clone()),
        Value::Image(member) => Owner::Image(member),
        Value::Sprite(number) => Owner::Sprite(number),
        Value::SoundChannel(number) => Owner::Sound(number),
        Value::CastLib(number) => Owner::CastLib(number),
        _ => return None,
    })
}
