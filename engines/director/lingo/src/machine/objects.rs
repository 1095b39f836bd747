//! Scripts as objects: offspring, ancestors and properties.

use super::{Callee, Code, Machine};
use crate::format::lingo::Name;
use crate::values::{Fallible, Instance, InstanceId, Unit, Value};

impl Machine {
    pub fn instantiate(&mut self, code: &Code, is_script: bool) -> Fallible<InstanceId> {
        let script = code.script();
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

    pub fn script_object(&mut self, code: &Code) -> Fallible<InstanceId> {
        let known = self.script_objects.iter().find(|(origin, _)| origin == code.origin());
        if let Some((_, Value::Instance(object))) = known {
            return Ok(*object);
        }
        let object = self.instantiate(code, true)?;
        self.script_objects.push((code.origin().clone(), Value::Instance(object)));
        Ok(object)
    }

    /// The handler of an object or of its nearest ancestor that has one.
    #[inline]
    pub fn method(&self, object: &Value, name: &Name) -> Option<Callee> {
        let Value::Instance(object) = object else { return None };
        let of = |(id, instance): (_, &Instance)| {
            Some(Callee { receiver: Some(id), ..instance.code.handler(name)? })
        };
        self.values.heap.lineage(*object).find_map(of)
    }

    pub fn inherited(&self, object: InstanceId, name: &Name) -> Option<&Value> {
        self.values.heap.lineage(object).find_map(|(_, instance)| instance.property(name))
    }

    /// Where a property is kept. One that no ancestor has is added to the object.
    pub fn property_slot(&mut self, object: InstanceId, name: &Name) -> Fallible<&mut Value> {
        let holder = self.values.heap.lineage(object).find(|(_, instance)| instance.property(name).is_some());
        let holder = holder.map_or(object, |(id, _)| id);
        self.values.heap.work.add(self.values.heap.instance(holder)?.properties.len() / 16, Unit::Item);
        let properties = &mut self.values.heap.instance_mut(holder)?.properties;
        let index = properties.iter().position(|(own, _)| own == name).unwrap_or_else(|| {
            properties.push((name.clone(), Value::Void));
            properties.len() - 1
        });
        Ok(&mut properties[index].1)
    }
}
