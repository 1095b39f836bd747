//! What each action does.

use swf::avm1::types::Action;

use super::thread::{Block, BlockKind, Pool, Returns};
use super::{Done, Fault, Invocation, Kind, Machine, Object, ObjectId, Value, flags};
use crate::classes::display::DisplayProperty;
use crate::format::code::{Extent, Op, Operand};
use crate::format::{Text, code_unit};
use crate::limits;
use crate::world::Quality;
use crate::world::loading::Request;
use crate::world::node::{Life, NodeId};

/// The last frame that a movie can have.
const LAST_FRAME: i32 = 16_000;

impl Machine<'_> {
    fn pop(&mut self) -> Value {
        self.thread.stack.pop().unwrap_or_default()
    }

    fn pop_number(&mut self) -> Done<f64> {
        let value = self.pop();
        self.number(&value)
    }

    fn pop_integer(&mut self) -> Done<i32> {
        self.pop_number().map(super::number::wrapped)
    }

    fn pop_text(&mut self) -> Done<Text> {
        let value = self.pop();
        self.text(&value)
    }

    fn pop_truth(&mut self) -> bool {
        let value = self.pop();
        self.truth(&value)
    }

    /// The left operand, then the right.
    fn pop_pair(&mut self) -> (Value, Value) {
        let right = self.pop();
        (self.pop(), right)
    }

    fn pop_args(&mut self) -> Done<Vec<Value>> {
        let count = self.pop_integer()? as u32 as usize;
        let first = self.thread.stack.len().saturating_sub(count);
        Ok(self.thread.stack.drain(first..).rev().collect())
    }

    fn pop_node(&mut self) -> Done<Option<NodeId>> {
        let target = self.pop();
        self.find_node(self.target_or_root(), &target, true)
    }

    /// Converts the right operand first.
    fn arithmetic<T: Into<Value>>(&mut self, act: impl FnOnce(f64, f64) -> T) -> Done {
        let right = self.pop_number()?;
        Ok(act(self.pop_number()?, right).into())
    }

    /// Converts the left operand first.
    fn ordered_arithmetic<T: Into<Value>>(&mut self, act: impl FnOnce(f64, f64) -> T) -> Done {
        let (left, right) = self.pop_pair();
        Ok(act(self.number(&left)?, self.number(&right)?).into())
    }

    fn bitwise(&mut self, act: impl FnOnce(i32, i32) -> i32) -> Done {
        let right = self.pop_integer()?;
        Ok(act(self.pop_integer()?, right).into())
    }

    fn compare_texts(&mut self, test: impl FnOnce(&str, &str) -> bool) -> Done {
        let right = self.pop_text()?;
        Ok(test(&self.pop_text()?, &right).into())
    }

    fn open_block(&mut self, code: Extent, kind: BlockKind) -> Done<()> {
        let Some(frame) = self.thread.frames.last_mut() else { return Ok(()) };
        if frame.blocks.len() >= limits::CHAIN {
            return Err(Fault::Stopped(format!("blocks are nested more than {} deep", limits::CHAIN)));
        }
        frame.code.0 = code.0;
        frame.blocks.push(Block { code, kind });
        Ok(())
    }

    /// Gives a value if the running code returns.
    pub(super) fn execute(&mut self, op: &Op, at: u32) -> Done<Option<Value>> {
        match op {
            Op::Plain(action) => return self.act(action),
            Op::Push(operands) => {
                for operand in operands {
                    let value = match operand {
                        Operand::Undefined => Value::Undefined,
                        Operand::Null => Value::Null,
                        Operand::Bool(truth) => Value::Bool(*truth),
                        Operand::Number(number) => Value::Number(*number),
                        Operand::Text(text) => Value::Text(text.clone()),
                        Operand::Register(number) => self.register(*number),
                        Operand::Constant(number) => self.constant(*number),
                    };
                    self.thread.stack.push(value);
                }
                self.count(operands.len() / 4);
            }
            Op::Pool(constants) => {
                if let Some(frame) = self.thread.frames.last_mut() {
                    frame.place.pool =
                        Some(Pool { movie: frame.place.movie, at, constants: Some(constants.clone()) });
                    self.thread.pool = frame.place.pool.clone();
                }
            }
            Op::Function(function) => match self.define_function(function, at) {
                made if function.name.is_empty() => self.thread.stack.push(made),
                made => self.declare(&function.name, Some(made))?,
            },
            Op::With(code) => {
                let value = self.pop();
                if !value.is_nothing() {
                    let with = Some(self.object_or_blank(&value)?);
                    let outer = self.thread.frames.last().and_then(|frame| frame.place.scope);
                    let scope = self.heap.add(Object::bare(Kind::Scope { outer, with }));
                    self.open_block(*code, BlockKind::With(outer))?;
                    self.thread
                        .frames
                        .last_mut()
                        .into_iter()
                        .for_each(|frame| frame.place.scope = Some(scope));
                }
            }
            Op::Try(it) => {
                self.open_block(it.body, BlockKind::Try((**it).clone(), self.thread.stack.len() as u32))?
            }
            Op::GetUrl(url, window) => self.get_url(url, &window.clone().into(), Request::Page)?,
            Op::GotoLabel(label) => {
                if let Some((clip, frame)) =
                    self.target().and_then(|clip| Some((clip, self.timeline(clip).labelled(label)?)))
                {
                    self.go(clip, frame, false);
                }
            }
            Op::SetTarget(path) => self.tell_target(path)?,
            Op::Unknown(code) => self.unimplemented("Flash action", &format!("{code:#04x}")),
            Op::Damaged => return Err(Fault::Stopped(format!("the action at offset {at} is damaged"))),
        }
        Ok(None)
    }

    fn jump(&mut self, by: i16) -> Done<()> {
        self.thread
            .frames
            .last_mut()
            .into_iter()
            .for_each(|it| it.code.0 = it.code.0.wrapping_add_signed(by.into()));
        if self.thread.stack.len() > limits::ELEMENTS {
            return Err(Fault::Stopped(format!("the stack holds over {} values", limits::ELEMENTS)));
        }
        Ok(())
    }

    /// Leaves the result on the stack, now or when the call returns.
    fn start(&mut self, call: Option<(Invocation, Returns)>) -> Done<Option<Value>> {
        let result = call.map_or(Ok(Some(Value::Undefined)), |(call, returns)| self.enter(call, returns))?;
        let Some(result) = result else { return Ok(None) };
        self.thread.stack.push(result);
        Ok(self.has_lost_base().then_some(Value::Undefined))
    }

    /// The object, the method's name, which may be empty, and the arguments.
    fn pop_method(&mut self) -> Done<Option<(ObjectId, Text, Vec<Value>)>> {
        let ((owner, name), args) = (self.pop_pair(), self.pop_args()?);
        let Some(owner) = self.boxed(&owner)? else { return Ok(None) };
        Ok(Some((owner, if name.is_undefined() { "".into() } else { self.text(&name)? }, args)))
    }

    fn act(&mut self, action: &Action<'_>) -> Done<Option<Value>> {
        match action {
            Action::End => return Ok(Some(Value::Undefined)),
            Action::Return => return Ok(Some(self.pop())),
            Action::Throw => return Err(Fault::Thrown(self.pop())),
            Action::Jump(it) => self.jump(it.offset)?,
            Action::If(it) => {
                if self.pop_truth() {
                    self.jump(it.offset)?;
                }
            }
            Action::Pop => _ = self.pop(),
            Action::PushDuplicate => {
                let value = self.pop();
                self.thread.stack.extend([value.clone(), value]);
            }
            Action::StackSwap => {
                let (under, top) = self.pop_pair();
                self.thread.stack.extend([top, under]);
            }
            Action::StoreRegister(it) => {
                let value = self.pop();
                self.thread.stack.push(value.clone());
                self.set_register(it.register, value);
            }
            Action::SetVariable => {
                let (value, path) = (self.pop(), self.pop_text()?);
                self.set_variable(&path, value)?;
            }
            Action::DefineLocal | Action::DefineLocal2 => {
                let (value, name) =
                    (matches!(action, Action::DefineLocal).then(|| self.pop()), self.pop_text()?);
                self.declare(&name, value)?;
            }
            Action::SetMember => {
                let (value, name, owner) = (self.pop(), self.pop_text()?, self.pop());
                if let Some(owner) = self.boxed(&owner)? {
                    self.set(owner, &name, value)?;
                }
            }
            Action::CallFunction => {
                let (name, args) = (self.pop_text()?, self.pop_args()?);
                let (function, owner) = self.variable(&name)?;
                let this = owner.unwrap_or_else(|| self.target_or_root().0);
                let call = function
                    .id()
                    .map(|function| Invocation { depth: 0, ..Invocation::new(function, this, args) });
                return self.start(call.map(|call| (call, Returns::Value)));
            }
            Action::CallMethod => {
                let call = match self.pop_method()? {
                    Some((owner, name, args)) if name.is_empty() => Some(Invocation::new(owner, (), args)),
                    Some((owner, name, args)) => self.method(owner, &name, args, true)?,
                    None => {
                        self.thread.stack.push(Value::Undefined);
                        return Ok(None);
                    }
                };
                return self.start(call.map(|call| (call, Returns::Value)));
            }
            Action::NewObject => {
                let (name, args) = (self.pop_text()?, self.pop_args()?);
                let class = self.look_up(&name)?.0;
                let call = self.boxed(&class)?.map(|class| self.construction(class, args)).transpose()?;
                return self.start(call.flatten());
            }
            Action::NewMethod => {
                let Some((owner, name, args)) = self.pop_method()? else {
                    self.thread.stack.push(Value::Undefined);
                    return Ok(None);
                };
                let class = if name.is_empty() { Some(owner) } else { self.get(owner, &name)?.id() };
                let call = class.map(|class| self.construction(class, args)).transpose()?;
                return self.start(call.flatten());
            }
            Action::Call => {
                let frame = self.pop();
                self.call_frame(self.target_or_root(), &frame)?;
                return Ok(self.has_lost_base().then_some(Value::Undefined));
            }
            _ => match self.evaluate(action)? {
                Some(value) => self.thread.stack.push(value),
                None => self.command(action)?,
            },
        }
        Ok(None)
    }

    /// Runs a frame's scripts without going there.
    pub(crate) fn call_frame(&mut self, start: NodeId, frame: &Value) -> Done<()> {
        let frame = if let Value::Number(number) = frame { number.trunc().into() } else { frame.clone() };
        let Some((clip, frame)) = self.find_frame(start, &frame)? else { return Ok(()) };
        for command in self.timeline(clip).commands(frame.try_into().unwrap_or(0)) {
            if let crate::format::timeline::Command::Actions(code) = command {
                let floor = self.thread.frames.len();
                self.begin(clip, self[clip].movie, *code);
                self.finish(floor)?;
            }
        }
        Ok(())
    }

    /// The actions that leave one value. Gives `None` for any other.
    fn evaluate(&mut self, action: &Action<'_>) -> Done<Option<Value>> {
        let version = self.version();
        Ok(Some(match action {
            Action::GetVariable => {
                let path = self.pop_text()?;
                let value = self.variable(&path)?.0;
                if version <= 4 && value.id().is_some_and(|id| self.as_node(id).is_some()) {
                    Value::Undefined
                } else {
                    value
                }
            }
            Action::GetMember => {
                let (name, owner) = (self.pop_text()?, self.pop());
                self.boxed(&owner)?.map(|owner| self.get(owner, &name)).transpose()?.into()
            }
            Action::Add => self.ordered_arithmetic(|left, right| left + right)?,
            Action::Multiply => self.ordered_arithmetic(|left, right| left * right)?,
            Action::Less => self.ordered_arithmetic(|left, right| left < right)?,
            Action::Subtract => self.arithmetic(|left, right| left - right)?,
            Action::Modulo => self.arithmetic(|left, right| left % right)?,
            Action::Equals => self.arithmetic(|left, right| left == right)?,
            Action::Divide => self.arithmetic(|left, right| {
                if right == 0.0 && version < 5 { Value::from("#ERROR#") } else { (left / right).into() }
            })?,
            Action::Increment => (self.pop_number()? + 1.0).into(),
            Action::Decrement => (self.pop_number()? - 1.0).into(),
            Action::BitAnd => self.bitwise(|left, right| left & right)?,
            Action::BitOr => self.bitwise(|left, right| left | right)?,
            Action::BitXor => self.bitwise(|left, right| left ^ right)?,
            Action::BitLShift => self.bitwise(|left, right| left << (right & 31))?,
            Action::BitRShift => self.bitwise(|left, right| left >> (right & 31))?,
            Action::BitURShift => {
                let by = self.pop_integer()? & 31;
                let bits = self.pop_integer()? as u32 >> by;
                if matches!(version, 8 | 9) { (bits as i32).into() } else { bits.into() }
            }
            Action::Add2
            | Action::Less2
            | Action::Greater
            | Action::Equals2
            | Action::StrictEquals
            | Action::InstanceOf => {
                let (left, right) = self.pop_pair();
                match action {
                    Action::Add2 => self.add(&left, &right)?,
                    Action::Less2 => self.less(&left, &right)?,
                    Action::Greater => self.less(&right, &left)?,
                    Action::Equals2 => self.equal(&left, &right)?.into(),
                    Action::StrictEquals => self.strictly_equal(&left, &right).into(),
                    _ => self.is_instance(&left, &right)?.into(),
                }
            }
            Action::And => (self.pop_truth() & self.pop_truth()).into(),
            Action::Or => (self.pop_truth() | self.pop_truth()).into(),
            Action::Not => (!self.pop_truth()).into(),
            Action::StringEquals => self.compare_texts(|left, right| left == right)?,
            Action::StringLess => self.compare_texts(|left, right| left < right)?,
            Action::StringGreater => self.compare_texts(|left, right| left > right)?,
            Action::StringAdd => {
                let (right, left) = (self.pop_text()?, self.pop_text()?);
                self.join(&left, &right)?
            }
            Action::StringLength | Action::MBStringLength => self.pop_text()?.chars().count().into(),
            Action::StringExtract | Action::MBStringExtract => {
                let (count, first, text) =
                    (self.pop_integer()?, self.pop_integer()?.max(1), self.pop_text()?);
                self.text_work(text.len())?;
                text.chars()
                    .skip(first as usize - 1)
                    .take(count.try_into().unwrap_or(usize::MAX))
                    .collect::<String>()
                    .into()
            }
            Action::CharToAscii | Action::MBCharToAscii => {
                let unit = self.pop_text()?.chars().next().map_or(0, code_unit);
                u32::from(char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER)).into()
            }
            Action::AsciiToChar | Action::MBAsciiToChar => match self.pop_integer()? as u16 {
                0 => "".into(),
                unit => char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER).to_string().into(),
            },
            Action::ToInteger => self.pop_integer()?.into(),
            Action::ToNumber => self.pop_number()?.into(),
            Action::ToString => self.pop_text()?.into(),
            Action::TypeOf => {
                let value = self.pop();
                self.type_of(&value).into()
            }
            Action::TargetPath => {
                let value = self.pop();
                self.boxed(&value)?.and_then(|id| self.as_node(id)).map(|node| self.path_of(node)).into()
            }
            Action::RandomNumber => {
                let bound = self.pop_number()? as i32;
                self.random.below(bound.max(0) as u32).into()
            }
            Action::GetTime => self.read_timer().into(),
            Action::CastOp => {
                let (class, value) = self.pop_pair();
                self.boxed(&value)?;
                if self.is_instance(&value, &class)? { value } else { Value::Null }
            }
            Action::Delete => {
                let (name, owner) = (self.pop_text()?, self.pop());
                self.object(&owner).is_some_and(|owner| self.delete(owner, &name)).into()
            }
            Action::Delete2 => {
                let path = self.pop_text()?;
                self.delete_variable(&path)?.into()
            }
            Action::InitArray | Action::InitObject => match self.pop_number()? {
                count if count < 0.0 || count > i32::MAX.into() => Value::Undefined,
                count if matches!(action, Action::InitArray) => {
                    let elements: Vec<_> = (0..self.elements(count as i32)?).map(|_| self.pop()).collect();
                    self.new_array(elements).into()
                }
                count => {
                    let object = self.new_object();
                    for _ in 0..self.elements(count as i32)? {
                        let (value, name) = (self.pop(), self.pop_text()?);
                        self.set(object, &name, value)?;
                    }
                    object.into()
                }
            },
            Action::GetProperty => match self.pop_property()? {
                (Some(node), Some(property)) => self.display_property(node, property),
                _ => Value::Undefined,
            },
            _ => return Ok(None),
        }))
    }

    fn pop_property(&mut self) -> Done<(Option<NodeId>, Option<DisplayProperty>)> {
        let (index, path) = (self.pop_number()?, self.pop());
        let node = self.find_node(self.target().unwrap_or(self.base()), &path, self.target().is_some())?;
        Ok((node, DisplayProperty::numbered(index)))
    }

    fn skip_actions(&mut self, count: u8) {
        let Some((movie, at)) = self.thread.frames.last().map(|frame| (frame.place.movie, frame.code.0))
        else {
            return;
        };
        let movie = self.movie(movie);
        self.count(usize::from(count) * 8);
        self.go_to_offset((0..count).fold(at, |at, _| movie.instruction(at).next));
    }

    /// The actions that leave nothing, or a list.
    fn command(&mut self, action: &Action<'_>) -> Done<()> {
        let target = self.target();
        match action {
            Action::Play | Action::Stop => {
                target.into_iter().for_each(|it| self.set_playing(it, matches!(action, Action::Play)))
            }
            Action::NextFrame => target.into_iter().for_each(|clip| self.step(clip, 1)),
            Action::PreviousFrame => target.into_iter().for_each(|clip| self.step(clip, -1)),
            Action::GotoFrame(it) => {
                target.into_iter().for_each(|clip| self.go(clip, it.frame.wrapping_add(1), false))
            }
            Action::GotoFrame2(it) => {
                let frame = self.pop();
                self.go_to(self.target_or_root(), &frame, it.scene_offset, it.set_playing)?;
            }
            // A movie is here whole or not at all.
            Action::WaitForFrame(it) if i32::from(it.frame) > LAST_FRAME => {
                self.skip_actions(it.num_actions_to_skip)
            }
            Action::WaitForFrame2(it) => {
                let frame = self.pop_text()?.parse().ok().filter(|frame: &f64| frame.fract() == 0.0);
                let frame = frame.map_or(0, super::number::wrapped);
                if frame > LAST_FRAME + 1 || frame == i32::MIN {
                    self.skip_actions(it.num_actions_to_skip);
                }
            }
            Action::SetTarget2 => match self.pop() {
                Value::Undefined if self.version() >= 7 => self.aim(None),
                path => {
                    let path = self.text(&path)?;
                    self.tell_target(&path)?;
                }
            },
            Action::SetProperty => {
                let value = self.pop();
                match self.pop_property()? {
                    (Some(node), Some(property)) => self.set_display_property(node, property, &value)?,
                    (None, Some(property)) => self.convert_in_vain(property, &value)?,
                    (_, None) => {}
                }
            }
            Action::CloneSprite => {
                let (depth, name) = (self.pop_integer()?, self.pop_text()?);
                if let Some(original) = self.pop_node()? {
                    self.duplicate(original, name, depth, None)?;
                }
            }
            Action::RemoveSprite => {
                self.pop_node()?.into_iter().for_each(|node| self.remove_by_script(node));
                if target.is_some_and(|target| self[target].life == Life::Gone) {
                    self.aim(Some(self.base()));
                }
            }
            Action::StartDrag => {
                let (node, is_centred) = (self.pop_node()?, self.pop_integer()? == 1);
                let mut limits = (self.pop_integer()? == 1).then_some([0.0; 4]);
                for side in limits.iter_mut().flatten().rev() {
                    *side = self.pop_number()?;
                }
                node.into_iter().for_each(|node| self.start_drag(node, is_centred, limits));
            }
            Action::EndDrag => self.stop_drag(),
            Action::StopSounds => self.stop_sounds(|_, _| true),
            Action::ToggleQuality => {
                self.stage.quality =
                    if self.stage.quality >= Quality::High { Quality::Low } else { Quality::High };
            }
            Action::GetUrl2(it) => {
                let (window, url) = (self.pop(), self.pop_text()?);
                let request = match (it.is_load_vars(), it.is_target_sprite()) {
                    (true, into_clip) => Request::Variables { into_clip },
                    (false, true) => Request::Movie,
                    (false, false) => Request::Page,
                };
                self.get_url(&url, &window, request)?;
            }
            Action::Trace => {
                let value = self.pop();
                let text = if value.is_undefined() { Ok("undefined".into()) } else { self.text(&value) };
                self.trace(text.as_deref().unwrap_or("[type Object]"));
                text?;
            }
            Action::Enumerate | Action::Enumerate2 => {
                let value = match action {
                    Action::Enumerate => self.pop_text().and_then(|path| self.variable(&path))?.0,
                    _ => self.pop(),
                };
                let names = self.object(&value).map(|id| self.names(id)).unwrap_or_default();
                self.thread.stack.push(Value::Undefined);
                self.thread.stack.extend(names.into_iter().rev().map(Value::Text));
                self.jump(0)?;
            }
            Action::Extends => {
                let (class, parent) = self.pop_pair();
                let (parent, class) = (self.object_or_blank(&parent)?, self.object_or_blank(&class)?);
                let mut prototype = Object::new(Kind::Plain, self.get(parent, "prototype")?);
                prototype.properties.define("constructor", parent, flags::HIDDEN);
                prototype.properties.define("__constructor__", parent, flags::HIDDEN);
                let prototype = self.heap.add(prototype);
                self.set(class, "prototype", prototype)?;
            }
            Action::ImplementsOp => {
                let class = self.pop();
                if self.thread.stack.last().is_some_and(|count| count.id().is_some()) {
                    self.pop();
                    return Ok(());
                }
                let interfaces = self.pop_args()?;
                let prototype =
                    |class: &Value| self.plain_object(&self.stored(self.object(class)?, "prototype"));
                let (class, all) = (prototype(&class), interfaces.iter().filter_map(prototype).collect());
                if let Some(class) = class.filter(|_| self.version() >= 7 && !interfaces.is_empty()) {
                    self[class].extras.get_or_insert_default().interfaces.get_or_insert(all);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
