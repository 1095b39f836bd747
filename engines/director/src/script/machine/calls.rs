//! Who answers a call: the first argument, a movie script, a factory, or Director itself.

use super::execute::{Execution, Flow};
use super::thread::{Outcome, Returns};
use super::variables::Variable;
use super::{Callee, Code, Touch};
use crate::format::Version;
use crate::format::lingo::{Name, Script};
use crate::script::values::{Fallible, InstanceId, Value, fault};
use crate::script::{compile, library};

/// Compiling costs about this many instructions for each byte of text.
const COMPILE_COST: u32 = 4;

fn returns(wants_result: bool) -> Returns {
    if wants_result { Returns::ToCaller } else { Returns::ToNobody }
}

impl Execution<'_> {
    fn enter(&mut self, callee: Callee, arguments: Vec<Value>, returns: Returns) -> Fallible<Flow> {
        self.thread.enter(callee, arguments, returns, self.host).map(|()| Flow::Switched)
    }

    pub fn leave(&mut self, result: Value) -> Fallible<Flow> {
        let shared = if self.frame()?.shares_variables { self.own_locals()? } else { Vec::new() };
        let Some(frame) = self.thread.frames.pop() else { return fault("no handler is running") };
        self.thread.stack.truncate(frame.stack_base);
        self.thread.end_tells(frame.tell_base, self.machine, self.host);
        for (name, value) in shared {
            if let Some(variable) = self.visible_variable(0, &name)? {
                self.write(&variable, value)?;
            }
        }
        match frame.returns {
            Returns::ToCaller => self.push(result.clone()),
            Returns::Instead(object) => self.push(object),
            Returns::ToRelay(relay) => return self.relay_on(*relay, result),
            Returns::ToNobody if result.is_void() => {}
            Returns::ToNobody => self.machine.result = result.clone(),
        }
        Ok(if self.thread.frames.is_empty() { Flow::Stop(Outcome::Finished(result)) } else { Flow::Switched })
    }

    fn own_locals(&mut self) -> Fallible<Vec<(Name, Value)>> {
        let Some(frame) = self.thread.frames.last() else { return Ok(Vec::new()) };
        let handler = frame.callee.code.script(self.host)?.handlers.get(frame.callee.handler);
        Ok(handler
            .iter()
            .flat_map(|handler| handler.locals.iter().cloned())
            .zip(frame.locals.clone())
            .collect())
    }

    /// Ends a call that Director itself answered.
    pub fn give(&mut self, result: Value, wants_result: bool) -> Flow {
        if wants_result {
            self.push(result);
        } else if !result.is_void() {
            self.machine.result = result;
        }
        if self.host.wants_control() { Flow::Stop(Outcome::Interrupted) } else { Flow::Next }
    }

    /// A bare first argument of something that is no object was a variable after all.
    fn resolve_word(&mut self, arguments: &mut [Value]) -> Fallible<()> {
        if let Some(first @ Value::Word(_)) = arguments.first_mut()
            && let Value::Word(name) = std::mem::take(first)
        {
            let variable = self.visible_variable(0, &name)?.unwrap_or(Variable::Global(name));
            *first = self.read(&variable)?;
        }
        Ok(())
    }

    /// The call as a message to its first argument, if that is an object that answers it.
    fn send(&mut self, name: &Name, arguments: &mut [Value]) -> Fallible<Option<Callee>> {
        let Some(first @ Value::Instance(_)) = arguments.first_mut() else { return Ok(None) };
        if let Value::Instance(id) = *first
            && matches!(name.folded(), "birth" | "new" | "rawnew")
            && let script = self.machine.values.heap.instance(id)?
            && script.is_script
        {
            let code = script.code.clone();
            *first = Value::Instance(self.machine.instantiate(self.host, &code, false)?);
        }
        self.machine.method(self.host, first, name)
    }

    pub fn call_local(&mut self, handler: usize, script: &Script) -> Fallible<Flow> {
        let (mut arguments, wants_result) = self.pop_arguments()?;
        self.resolve_word(&mut arguments)?;
        let name = script.handlers.get(handler).and_then(|handler| handler.name.as_ref());
        let callee = match name.map(|name| self.send(name, &mut arguments)).transpose()?.flatten() {
            Some(method) => method,
            None => Callee { handler, ..self.frame()?.callee.clone() },
        };
        self.enter(callee, arguments, returns(wants_result))
    }

    pub fn call_variable(&mut self, variable: &Variable) -> Fallible<Flow> {
        let (mut arguments, wants_result) = self.pop_arguments()?;
        let object = self.read(variable)?;
        if matches!(object, Value::Instance(_) | Value::External(_)) {
            return self.perform(object, arguments, wants_result);
        }
        let Some(callee) = self.thread.frames.last().map(|frame| &frame.callee) else {
            return Ok(Flow::Next);
        };
        let handler = callee.code.script(self.host)?.handlers.get(callee.handler);
        let name = match variable {
            Variable::Global(name) | Variable::Property(name) => Some(name),
            Variable::Parameter(index) => handler.and_then(|handler| handler.parameters.get(*index)),
            Variable::Local(index) => handler.and_then(|handler| handler.locals.get(*index)),
            Variable::Field(_) => None,
        };
        let Some(name) = name.cloned() else { return fault("expected an object") };
        // The compiler took the first argument for a method's name.
        if let Some(Value::Symbol(word)) = arguments.first() {
            arguments[0] = Value::Word(word.clone());
        }
        self.call(&name, arguments, wants_result)
    }

    pub fn call(&mut self, name: &Name, mut arguments: Vec<Value>, wants_result: bool) -> Fallible<Flow> {
        if let Some(Value::Word(_) | Value::Symbol(_)) = arguments.first()
            && self.machine.values.version < Version::D7
            && let Some(object) = self.object_named(name)?
        {
            return self.perform(object, arguments, wants_result);
        }
        self.resolve_word(&mut arguments)?;
        if name.folded() == "return" {
            return self.leave(arguments.into_iter().next().unwrap_or_default());
        }
        let callee = match self.send(name, &mut arguments)? {
            Some(method) => Some(method),
            // `new` makes an object of a script that has no handler for it, whatever the movie defines.
            None if matches!((name.folded(), arguments.first()), ("new", Some(Value::Instance(_)))) => None,
            None => self.host.movie_handler(name),
        };
        if let Some(callee) = callee {
            return self.enter(callee, arguments, returns(wants_result));
        }
        self.thread.has_acted |= !wants_result && !matches!(name.folded(), "nothing" | "updatestage");
        self.call_builtin(name, &arguments, wants_result)
    }

    /// `object.name(...)`. What the object itself can do comes before a movie handler of that name.
    pub fn call_method(
        &mut self,
        name: &Name,
        mut arguments: Vec<Value>,
        wants_result: bool,
    ) -> Fallible<Flow> {
        if let Some(callee) = self.send(name, &mut arguments)? {
            return self.enter(callee, arguments, returns(wants_result));
        }
        self.thread.has_acted |= !wants_result;
        if let Some(result) = self.dotted_call(name.folded(), &arguments)? {
            return Ok(self.give(result, wants_result));
        }
        if let Some(first) = arguments.first_mut() {
            *first = self.settled(first)?;
        }
        match self.try_builtin(name, &arguments, wants_result)? {
            Some(flow) => Ok(flow),
            None => self.call(name, arguments, wants_result),
        }
    }

    fn call_builtin(&mut self, name: &Name, arguments: &[Value], wants_result: bool) -> Fallible<Flow> {
        match self.try_builtin(name, arguments, wants_result)? {
            Some(flow) => Ok(flow),
            None => self.host.undefined(name).map(|result| self.give(result, wants_result)),
        }
    }

    fn try_builtin(
        &mut self,
        name: &Name,
        arguments: &[Value],
        wants_result: bool,
    ) -> Fallible<Option<Flow>> {
        if let Some(flow) = self.relay(name, arguments, wants_result)? {
            return Ok(Some(flow));
        }
        let first = arguments.first().unwrap_or(&Value::Void);
        let result = match (name.folded(), first) {
            ("abort", _) => return Ok(Some(Flow::Stop(Outcome::Aborted))),
            ("pass", _) => {
                self.host.call(self.machine, name, arguments)?;
                return Ok(Some(Flow::Stop(Outcome::Aborted)));
            }
            ("do", _) => return self.run_text(first, false, wants_result).map(Some),
            ("value", Value::String(_)) => return self.run_text(first, true, wants_result).map(Some),
            (test @ ("intersects" | "within"), &Value::Sprite(sprite)) => {
                let touch = if test == "within" { Touch::Within } else { Touch::Intersects };
                self.host.sprites_touch(touch, sprite, library::Arguments(arguments)[1].integer()?).into()
            }
            ("paramcount", _) => Value::count(self.frame()?.passed),
            ("stopevent", _) => {
                if let Some(Returns::ToRelay(relay)) = self
                    .thread
                    .frames
                    .iter_mut()
                    .map(|it| &mut it.returns)
                    .rfind(|it| matches!(it, Returns::ToRelay(_)))
                {
                    relay.calls.clear();
                } else {
                    self.host.call(self.machine, name, arguments)?;
                }
                Value::Void
            }
            ("value", _) | ("birth" | "new" | "rawnew", Value::Instance(_)) => first.clone(),
            ("param", _) => self.read(&Variable::Parameter((first.integer()? as usize).wrapping_sub(1)))?,
            ("script", _) => {
                let member = self.host.member_in(
                    self.machine,
                    first.clone(),
                    arguments.get(1).unwrap_or(&Value::Void),
                )?;
                let code = self.host.member_script(self.machine, &member)?;
                Value::Instance(self.machine.script_object(self.host, &code)?)
            }
            ("factory", _) => {
                self.object_named(&self.machine.values.decode(first).into())?.unwrap_or(0.into())
            }
            _ => {
                // Only the world knows what its own objects are.
                let is_worlds = matches!(first, Value::External(_) | Value::Image(_));
                let mut result =
                    if is_worlds { self.host.call(self.machine, name, arguments)? } else { None };
                if result.is_none() {
                    result = library::call(self.machine, name.folded(), arguments)?;
                }
                if result.is_none() && !is_worlds {
                    result = self.host.call(self.machine, name, arguments)?;
                }
                self.spend_hosts_work();
                let Some(result) = result else { return Ok(None) };
                result
            }
        };
        Ok(Some(self.give(result, wants_result)))
    }

    /// `do` and `value`. The text sees the caller's variables and every global.
    fn run_text(&mut self, text: &Value, is_expression: bool, wants_result: bool) -> Fallible<Flow> {
        let source = self.machine.values.text(text);
        self.spend((source.len() as u32).saturating_mul(COMPILE_COST));
        let caller = self.frame()?.callee.code.clone();
        let version = caller.script(self.host)?.version;
        let mut globals = Vec::new();
        for name in self.machine.globals.keys().cloned().collect::<Vec<_>>() {
            if self.visible_variable(0, &name)?.is_none() {
                globals.push(name);
            }
        }
        let (script, handler) = (caller.script(self.host)?, self.frame()?.callee.handler);
        globals.extend(script.handlers.get(handler).iter().flat_map(|handler| &handler.globals).cloned());
        globals.extend(script.globals.iter().cloned());
        let compiled = match is_expression {
            true => match compile::leading_expression(&source, version, &globals) {
                Ok(compiled) => compiled,
                Err(_) => return Ok(self.give(Value::Void, wants_result)),
            },
            false => compile::statements(&source, version, &globals)?,
        };
        let mut locals = Vec::new();
        for name in compiled.handlers.first().iter().flat_map(|handler| &handler.locals) {
            let variable = self.visible_variable(0, name)?;
            locals.push(variable.map_or(Ok(Value::Void), |variable| self.read(&variable))?);
        }
        let callee =
            Callee { code: Code::compiled(compiled, caller.place()), handler: 0, receiver: Value::Void };
        self.enter(callee, Vec::new(), returns(wants_result))?;
        let frame = self.frame()?;
        (frame.locals, frame.shares_variables) = (locals, true);
        Ok(Flow::Switched)
    }

    /// The factory or XObject of this name, or the factory object in a global of this name.
    fn object_named(&mut self, name: &Name) -> Fallible<Option<Value>> {
        if let Some(code) = self.host.factory(name) {
            return Ok(Some(Value::Instance(self.machine.script_object(self.host, &code)?)));
        }
        Ok(match self.machine.globals.get(name) {
            Some(object @ Value::External(_)) => Some(object.clone()),
            Some(object @ Value::Instance(id)) => {
                let is_of_factory =
                    self.machine.values.heap.instance(*id)?.code.script(self.host)?.factory.is_some();
                is_of_factory.then(|| object.clone())
            }
            _ => self.host.xobject(name).map(Value::External),
        })
    }

    /// `object(mMethod, ...)`
    fn perform(&mut self, object: Value, mut arguments: Vec<Value>, wants_result: bool) -> Fallible<Flow> {
        self.thread.has_acted = true;
        let is_relay = |value: &Value| matches!(value, Value::Word(name) | Value::Symbol(name) if name.folded() == "mperform");
        arguments.drain(..arguments.iter().take_while(|value| is_relay(value)).count());
        let method = match arguments.first() {
            Some(Value::Word(name) | Value::Symbol(name)) => name.clone(),
            Some(text @ Value::String(_)) => self.machine.values.decode(text).into(),
            _ => return fault("expected the name of a method"),
        };
        let mut id = match object {
            Value::Instance(id) => id,
            Value::External(id) => {
                let result = self.host.call_external(self.machine, id, &method, &arguments[1..])?;
                return Ok(self.give(result, wants_result));
            }
            _ => return fault("expected an object"),
        };
        let mut returns = returns(wants_result);
        if method.folded() == "mnew" {
            let code = self.machine.values.heap.instance(id)?.code.clone();
            id = self.machine.instantiate(self.host, &code, false)?;
            if wants_result {
                returns = Returns::Instead(Value::Instance(id));
            }
        }
        arguments[0] = Value::Instance(id);
        match self.machine.method(self.host, &arguments[0], &method)? {
            Some(callee) => self.enter(callee, arguments, returns),
            None => self
                .predefined_method(id, &method, &arguments[1..])
                .map(|result| self.give(result, wants_result)),
        }
    }

    /// What every factory object answers.
    fn predefined_method(&mut self, id: InstanceId, method: &Name, arguments: &[Value]) -> Fallible<Value> {
        let first = arguments.first().unwrap_or(&Value::Void);
        let code = self.machine.values.heap.instance(id)?.code.clone();
        let heap = &mut self.machine.values.heap;
        Ok(match method.folded() {
            "mnew" => Value::Instance(id),
            "mdispose" | "mdescribe" => Value::Void,
            "mname" => self.machine.values.encode(code.title()),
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
                let name = self.machine.values.decode(first).into();
                let handlers = &code.script(self.host)?.handlers;
                let handler = handlers.iter().find(|handler| handler.name.as_ref() == Some(&name));
                Value::count(handler.map_or(0, |handler| handler.parameters.len().max(1)))
            }
            "mmessagelist" => {
                let names =
                    code.script(self.host)?.handlers.iter().filter_map(|handler| handler.name.as_ref());
                self.machine.values.encode(&names.map(|name| format!("{name}\r")).collect::<String>())
            }
            _ => return fault(format!("{} has no method {method}", code.title())),
        })
    }
}
