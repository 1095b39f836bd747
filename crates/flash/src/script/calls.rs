//! Calling functions, methods and constructors.

use std::sync::Arc;

use swf::avm1::types::FunctionFlags;

use super::builtins::{BUILTINS, Core};
use super::thread::{Closure, Frame, Place, Returns};
use super::{Done, Fault, Kind, Machine, Object, ObjectId, Value, flags};
use crate::format::code::{Extent, Function, Op, Variable};
use crate::world::Message;
use crate::world::node::Life;

/// What a built-in function is given.
pub struct Call<'a> {
    pub this: ObjectId,
    pub args: &'a [Value],
    pub is_new: bool,
}

impl Call<'_> {
    pub fn arg(&self, index: usize) -> &Value {
        self.args.get(index).unwrap_or(&Value::Undefined)
    }

    /// Unless it is absent or undefined.
    pub fn given(&self, index: usize) -> Option<&Value> {
        self.args.get(index).filter(|value| !value.is_undefined())
    }

    pub fn from(&self, index: usize) -> &[Value] {
        self.args.get(index..).unwrap_or_default()
    }
}

pub struct Invocation {
    pub function: ObjectId,
    pub this: Value,
    pub args: Vec<Value>,
    /// How many prototypes above `this` the function was found, which is where its `super` begins.
    pub depth: u8,
    pub is_new: bool,
    /// The player makes it, and no script.
    pub is_implicit: bool,
}

impl Invocation {
    pub fn new(function: ObjectId, this: impl Into<Value>, args: Vec<Value>) -> Self {
        Self { function, this: this.into(), args, depth: 1, is_new: false, is_implicit: false }
    }
}

impl Machine<'_> {
    pub(super) fn define_function(&mut self, function: &Arc<Function>, at: u32) -> Value {
        let Some(place) = self.thread.frames.last().map(|frame| frame.place.clone()) else {
            return Value::Undefined;
        };
        let closure = Kind::Closure(Box::new(Closure { place, at, function: Some(function.clone()) }));
        let (id, prototype) = (self.new_function(closure), self.new_object());
        self[prototype].properties.define("constructor", id, flags::HIDDEN);
        self[id].properties.define("prototype", prototype, flags::BUILT_IN);
        id.into()
    }

    pub(crate) fn new_function(&mut self, kind: Kind) -> ObjectId {
        let mut function = Object::new(kind, self.core(Core::FunctionPrototype));
        function.properties.define("constructor", self.built_in("Function"), flags::BUILT_IN);
        self.heap.add(function)
    }

    /// Gives the result of a built-in function. For a script's it pushes a frame, and gives `None`.
    pub(crate) fn enter(&mut self, call: Invocation, returns: Returns) -> Done<Option<Value>> {
        self.work(2 + call.args.len())?;
        let result = match self[call.function].kind {
            Kind::Closure(_) => return self.push_frame(call, returns).map(|()| None),
            Kind::Super(this, depth) => {
                let class = self.ancestors_of(this).nth(depth.into());
                let constructor =
                    class.map(|it| self.find(it, "__constructor__", false)).transpose()?.flatten();
                let Some(function) = constructor.and_then(|(found, _)| found.id()) else {
                    return Ok(Some(Value::Undefined));
                };
                let call = Invocation {
                    function,
                    this: this.into(),
                    depth: depth.saturating_add(1),
                    is_new: true,
                    ..call
                };
                return self.nested(|m| m.enter(call, returns));
            }
            Kind::Native(id) => {
                let this = self.object_or_blank(&call.this)?;
                let this = if let Kind::Super(this, _) = self[this].kind { this } else { this };
                let given = Call { this, args: &call.args, is_new: call.is_new };
                let result = self.nested(|m| {
                    BUILTINS.native(id).map_or(Ok(Value::Undefined), |native| native(m, &given))
                })?;
                if let Some(forwarded) = self.forwarded.take() {
                    return self.nested(|m| m.enter(forwarded, returns));
                }
                result
            }
            Kind::Callback(number) => {
                self.send(Message::Callback { number, this: call.this, args: call.args });
                Value::Undefined
            }
            _ => Value::Undefined,
        };
        Ok(Some(match (returns, result) {
            (Returns::Object(_), made @ Value::Object(_)) => made,
            // A constructor that refuses its arguments says so by null.
            (Returns::Object(_), Value::Null) => Value::Undefined,
            (Returns::Object(this), _) => this.into(),
            (_, result) => result,
        }))
    }

    fn closure(&mut self, id: ObjectId) -> Option<(Place, Arc<Function>)> {
        let Kind::Closure(closure) = &self[id].kind else { return None };
        if let Some(function) = &closure.function {
            return Some((closure.place.clone(), function.clone()));
        }
        let (place, at) = (closure.place.clone(), closure.at);
        let (run, index) = self.movie(place.movie).run(Extent(at, at));
        if let Op::Function(function) = &run[index].op { Some((place, function.clone())) } else { None }
    }

    fn push_frame(&mut self, call: Invocation, returns: Returns) -> Done<()> {
        if self.thread.frames.len() >= self.most_calls.into() {
            return Err(Fault::Stopped(format!("{} levels of recursion were exceeded", self.most_calls)));
        }
        let (mut place, function) =
            self.closure(call.function).ok_or_else(|| Fault::Stopped("a function is lost".into()))?;
        let own_clip =
            call.this.id().and_then(|this| self.as_node(this)).unwrap_or_else(|| self.target_or_root());
        if self.version() >= 6 {
            place.base = self.living(place.base).unwrap_or(own_clip);
        } else {
            // Flash 5 has no closures: a function runs in the clip that it is called on.
            let base = self.living(place.base).filter(|_| call.is_implicit).unwrap_or(own_clip);
            place = Place { version: self[base].version.max(5), scope: None, timeline: base, base, ..place };
        }
        let locals = self.heap.add(Object::bare(Kind::Scope { outer: place.scope, with: None }));
        let (has, base) = (|flag| function.flags.contains(flag), place.base);
        let caller =
            self.thread.frames.last().map(|frame| (frame.this.clone(), frame.callee)).unwrap_or_default();
        let keeps_this = has(FunctionFlags::PRELOAD_THIS) || has(FunctionFlags::SUPPRESS_THIS);
        self.thread.frames.push(Frame {
            place: Place { scope: Some(locals), ..place },
            code: function.body,
            blocks: Vec::new(),
            target: Some(base),
            this: if keeps_this { caller.0 } else { call.this.clone() },
            callee: Some(call.function),
            registers: Vec::new(),
            returns,
            is_constructor: call.is_new,
        });
        let mut registers = vec![Value::Undefined];
        if has(FunctionFlags::PRELOAD_THIS) {
            registers.push(if has(FunctionFlags::SUPPRESS_THIS) {
                Value::Undefined
            } else {
                call.this.clone()
            });
        }
        if has(FunctionFlags::PRELOAD_ARGUMENTS) || !has(FunctionFlags::SUPPRESS_ARGUMENTS) {
            let arguments = self.new_array(call.args.iter().cloned());
            self[arguments].properties.define("callee", call.function, flags::HIDDEN);
            self[arguments].properties.define("caller", Value::or_null(caller.1), flags::HIDDEN);
            match has(FunctionFlags::PRELOAD_ARGUMENTS) {
                true => registers.push(arguments.into()),
                false => self[locals].properties.define("arguments", arguments, 0),
            }
        }
        let above = call.this.id().filter(|_| !has(FunctionFlags::SUPPRESS_SUPER));
        match above.map(|this| self.heap.add(Object::bare(Kind::Super(this, call.depth)))) {
            above if has(FunctionFlags::PRELOAD_SUPER) => registers.push(above.into()),
            Some(above) => self[locals].properties.define("super", above, 0),
            None => {}
        }
        registers.extend(has(FunctionFlags::PRELOAD_ROOT).then(|| self.root_of(base).into()));
        // With no parent, `_global` moves up into its register.
        registers.extend(self[base].parent.filter(|_| has(FunctionFlags::PRELOAD_PARENT)).map(Value::from));
        registers.extend(has(FunctionFlags::PRELOAD_GLOBAL).then(|| self.core(Core::Global).into()));
        registers.resize(function.registers.into(), Value::Undefined);
        self.count(function.parameters.len());
        for (parameter, value) in
            function.parameters.iter().zip(call.args.into_iter().chain(std::iter::repeat(Value::Undefined)))
        {
            match parameter {
                Variable::Named(name) => self[locals].properties.define(name, value, 0),
                Variable::Register(number) => {
                    if let Some(register) = registers.get_mut(usize::from(*number)) {
                        *register = value;
                    }
                }
            }
        }
        if let Some(frame) = self.thread.frames.last_mut() {
            frame.registers = registers;
        }
        Ok(())
    }

    /// Runs a call to its end.
    pub(crate) fn invoke(&mut self, call: Invocation, returns: Returns) -> Done {
        let floor = self.thread.frames.len();
        self.enter(call, returns)?.map_or_else(|| self.finish(floor), Ok)
    }

    pub(crate) fn call(&mut self, function: ObjectId, this: impl Into<Value>, args: &[Value]) -> Done {
        self.invoke(Invocation::new(function, this, args.to_vec()), Returns::Value)
    }

    /// What the player itself calls does not go to `__resolve`.
    pub(crate) fn method(
        &mut self,
        id: ObjectId,
        name: &str,
        args: Vec<Value>,
        may_resolve: bool,
    ) -> Done<Option<Invocation>> {
        if self.as_node(id).is_some_and(|node| self[node].life == Life::Gone) {
            return Ok(None);
        }
        let Some((Value::Object(function), found)) = self.find(id, name, may_resolve)? else {
            return Ok(None);
        };
        let (this, depth) = match self[id].kind {
            Kind::Super(this, depth) => (this, depth.saturating_add(found).saturating_add(1)),
            _ => (id, found.max(1)),
        };
        Ok(Some(Invocation { depth, is_implicit: !may_resolve, ..Invocation::new(function, this, args) }))
    }

    pub(crate) fn call_method(&mut self, id: ObjectId, name: &str, args: &[Value]) -> Done {
        self.method(id, name, args.to_vec(), false)?
            .map_or(Ok(Value::Undefined), |call| self.invoke(call, Returns::Value))
    }

    /// The call that makes `this` one of a class.
    pub(crate) fn construction_of(
        &mut self,
        this: ObjectId,
        class: ObjectId,
        args: Vec<Value>,
    ) -> Invocation {
        self[this].properties.define("__constructor__", class, flags::HIDDEN);
        if self.version() < 7 {
            self[this].properties.define("constructor", class, flags::HIDDEN);
        }
        Invocation { is_new: true, ..Invocation::new(class, this, args) }
    }

    pub(super) fn construction(
        &mut self,
        class: ObjectId,
        args: Vec<Value>,
    ) -> Done<Option<(Invocation, Returns)>> {
        if !self[class].is_function() {
            return Ok(None);
        }
        let prototype = self.get(class, "prototype")?;
        let this = self.heap.add(Object::new(Kind::Plain, prototype));
        Ok(Some((self.construction_of(this, class, args), Returns::Object(this))))
    }

    pub(crate) fn construct(&mut self, class: ObjectId, args: &[Value]) -> Done {
        self.construction(class, args.to_vec())?
            .map_or(Ok(Value::Undefined), |(call, returns)| self.invoke(call, returns))
    }

    pub(crate) fn construct_built_in(&mut self, class: &str, args: &[Value]) -> Done {
        self.construct(self.built_in(class), args)
    }
}
