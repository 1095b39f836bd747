//! Factories and XObjects, which take a method's name as their first argument.

use super::execute::{Execution, Flow};
use super::thread::Returns;
use crate::format::lingo::Name;
use crate::terms::Arguments;
use crate::values::{Fallible, InstanceId, Value, fault};

impl Execution<'_> {
    /// The factory or XObject of this name, or the factory object in a global of this name.
    pub fn object_named(&mut self, name: &Name) -> Fallible<Option<Value>> {
        let machine = self.host.machine();
        if let Some(code) = self.scripts.factory(name) {
            return Ok(Some(Value::Instance(machine.script_object(code)?)));
        }
        Ok(match machine.globals.get(name) {
            Some(object @ Value::External(_)) => Some(object.clone()),
            Some(object @ Value::Instance(id)) => {
                machine.values.heap.instance(*id)?.code.script().factory.is_some().then(|| object.clone())
            }
            _ => self.host.xobject(name).map(Value::External),
        })
    }

    /// `object(mMethod, ...)`
    pub fn perform(&mut self, object: Value, arguments: &[Value], wants_result: bool) -> Fallible<Flow> {
        self.thread.has_acted = true;
        let passes_on = |it: &&Value| matches!(it, Value::Word(name) | Value::Symbol(name) if name.folded() == "mperform");
        let [method @ (Value::Word(_) | Value::Symbol(_) | Value::String(_)), arguments @ ..] =
            &arguments[arguments.iter().take_while(passes_on).count()..]
        else {
            return fault("expected the name of a method");
        };
        let (method, machine) = (self.values().name(method), self.host.machine());
        let mut id = match object {
            Value::Instance(id) => id,
            Value::External(id) => {
                let result = self.host.call_xobject(id, &method, Arguments(arguments))?;
                return Ok(self.give(result, wants_result));
            }
            _ => return fault("expected an object"),
        };
        let mut returns = Returns::of(wants_result);
        if method.folded() == "mnew" {
            let code = machine.values.heap.instance(id)?.code.clone();
            id = machine.instantiate(&code, false)?;
            if wants_result {
                returns = Returns::Instead(id);
            }
        }
        match machine.method(&Value::Instance(id), &method) {
            Some(callee) => self.enter(callee, [&[Value::Instance(id)], arguments].concat(), returns),
            None => {
                self.predefined_method(id, &method, arguments).map(|result| self.give(result, wants_result))
            }
        }
    }

    /// What every factory object answers.
    fn predefined_method(&mut self, id: InstanceId, method: &Name, arguments: &[Value]) -> Fallible<Value> {
        let values = self.values();
        let first = arguments.first().unwrap_or(&Value::Void);
        let code = values.heap.instance(id)?.code.clone();
        let heap = &mut values.heap;
        Ok(match method.folded() {
            "mnew" => Value::Instance(id),
            "mdispose" | "mdescribe" => Value::Void,
            "mname" => values.encode(code.title()),
            "mget" => heap.instance(id)?.array.get(first.integer()? as usize).cloned().unwrap_or(0.into()),
            "mput" => {
                let Ok(index) = usize::try_from(first.integer()?) else {
                    return fault("the index is out of range");
                };
                let length = heap.instance(id)?.array.len();
                heap.charge_items((index + 1).saturating_sub(length), index + 1)?;
                let array = &mut heap.instance_mut(id)?.array;
                array.resize(length.max(index + 1), 0.into());
                array[index] = arguments.get(1).cloned().unwrap_or_default();
                Value::Void
            }
            "mrespondsto" | "minstancerespondsto" => {
                let name = values.name(first);
                let handlers = &code.script().handlers;
                let handler = handlers.iter().find(|handler| handler.name.as_ref() == Some(&name));
                Value::count(handler.map_or(0, |handler| handler.parameters.len().max(1)))
            }
            "mmessagelist" => {
                let names = code.script().handlers.iter().filter_map(|handler| handler.name.as_ref());
                values.encode(&names.map(|name| format!("{name}\r")).collect::<String>())
            }
            _ => return fault(format!("{} has no method {method}", code.title())),
        })
    }
}
