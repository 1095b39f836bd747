//! From one type to another, by the rules of the running code's version.

use super::builtins::Core;
use super::{Done, Kind, Machine, Object, ObjectId, Value, number};
use crate::format::Text;
use crate::world::node::NodeKind;

impl Machine<'_> {
    /// Calls nothing.
    pub(crate) fn plain_number(&self, value: &Value) -> f64 {
        match value {
            Value::Number(number) => *number,
            Value::Bool(truth) => u8::from(*truth).into(),
            Value::Text(text) => number::from_text(text, self.version()),
            Value::Undefined | Value::Null if self.version() < 7 => 0.0,
            Value::Object(_) if self.version() < 5 => 0.0,
            _ => f64::NAN,
        }
    }

    /// What `valueOf` gives, which may be an object still. A clip stays as it is.
    pub(super) fn value_of(&mut self, value: &Value) -> Done {
        match value {
            Value::Object(id) if self.as_node(*id).is_none() => self.call_method(*id, "valueOf", &[]),
            value => Ok(value.clone()),
        }
    }

    pub(crate) fn number(&mut self, value: &Value) -> Done<f64> {
        match value {
            Value::Number(number) => Ok(*number),
            Value::Text(text) => self.work(text.len() / 16).map(|()| self.plain_number(value)),
            value => self.value_of(value).map(|value| self.plain_number(&value)),
        }
    }

    pub(crate) fn integer(&mut self, value: &Value) -> Done<i32> {
        self.number(value).map(number::wrapped)
    }

    pub(crate) fn truth(&self, value: &Value) -> bool {
        match value {
            Value::Undefined | Value::Null => false,
            Value::Bool(truth) => *truth,
            Value::Object(_) => true,
            Value::Text(text) if self.version() >= 7 => !text.is_empty(),
            _ => self.plain_number(value).abs() > 0.0,
        }
    }

    pub(crate) fn text(&mut self, value: &Value) -> Done<Text> {
        Ok(match value {
            Value::Text(text) => {
                self.count(text.len() / 256);
                text.clone()
            }
            Value::Undefined if self.version() < 7 => "".into(),
            Value::Undefined => "undefined".into(),
            Value::Null => "null".into(),
            Value::Bool(truth) if self.version() < 5 => u8::from(*truth).to_string().into(),
            Value::Bool(truth) => truth.to_string().into(),
            Value::Number(number) => number::to_text(*number).into(),
            Value::Object(id) => match (&self[*id].kind, self.as_node(*id)) {
                (_, Some(node)) => {
                    self.living(node).map(|node| self.path_of(node)).unwrap_or_default().into()
                }
                (Kind::Boxed(Value::Text(text)), _) => text.clone(),
                _ => match self.call_method(*id, "toString", &[])? {
                    Value::Text(text) => text,
                    _ if self[*id].is_function() => "[type Function]".into(),
                    _ => "[type Object]".into(),
                },
            },
        })
    }

    /// The object that a value is, if it is one and is still there.
    pub(crate) fn object(&self, value: &Value) -> Option<ObjectId> {
        let id = value.id()?;
        self.as_node(id).map_or(Some(id), |node| self.living(node).map(|node| node.0))
    }

    /// Wraps a primitive in whatever class `_global` now has for it.
    pub(crate) fn boxed(&mut self, value: &Value) -> Done<Option<ObjectId>> {
        let class = match value {
            Value::Bool(_) => "Boolean",
            Value::Number(_) => "Number",
            Value::Text(_) => "String",
            _ => return Ok(self.object(value)),
        };
        let Some((Value::Object(class), _)) = self.find(self.core(Core::Global), class, false)? else {
            return Ok(None);
        };
        self.construct(class, std::slice::from_ref(value)).map(|made| made.id())
    }

    pub(crate) fn object_or_blank(&mut self, value: &Value) -> Done<ObjectId> {
        Ok(self.boxed(value)?.unwrap_or_else(|| self.heap.add(Object::default())))
    }

    pub(crate) fn type_of(&self, value: &Value) -> &'static str {
        match value {
            Value::Undefined => "undefined",
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::Text(_) => "string",
            Value::Object(id) if self[*id].is_function() => "function",
            Value::Object(id) => {
                match self.as_node(*id).map(|node| &self[self.living(node).unwrap_or(node)].kind) {
                    Some(NodeKind::Clip(_)) => "movieclip",
                    _ => "object",
                }
            }
        }
    }
}
