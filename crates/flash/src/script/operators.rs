//! Addition, comparison and `instanceof`.

use super::{Done, Kind, Machine, ObjectId, Value};
use crate::limits;

impl Machine<'_> {
    /// For `+`. An object that gives no primitive stays as it is.
    fn primitive(&mut self, value: &Value) -> Done {
        let Some(id) = value.id() else { return Ok(value.clone()) };
        let Some(id) = self.object(&id.into()) else { return Ok("".into()) };
        let is_date = matches!(self[id].kind, Kind::Date(_)) && self.version() > 5;
        Ok(match self.call_method(id, if is_date { "toString" } else { "valueOf" }, &[])? {
            Value::Undefined if self.as_node(id).is_some() => self.text(value)?.into(),
            Value::Object(_) => value.clone(),
            primitive => primitive,
        })
    }

    pub(crate) fn join(&mut self, left: &str, right: &str) -> Done {
        self.text_work(left.len() + right.len())?;
        Ok([left, right].concat().into())
    }

    pub(crate) fn add(&mut self, left: &Value, right: &Value) -> Done {
        let (right, left) = (self.primitive(right)?, self.primitive(left)?);
        if matches!(left, Value::Text(_)) || matches!(right, Value::Text(_)) {
            let (left, right) = (self.text(&left)?, self.text(&right)?);
            return self.join(&left, &right);
        }
        Ok((self.number(&left)? + self.number(&right)?).into())
    }

    /// Undefined if either is no number.
    pub(crate) fn less(&mut self, left: &Value, right: &Value) -> Done {
        let mut sides = [Value::Undefined, Value::Undefined];
        for (side, value) in sides.iter_mut().zip([left, right]) {
            *side = self.value_of(value)?;
            if side.id().is_some_and(|id| self.as_node(id).is_none()) {
                return Ok(false.into());
            }
        }
        Ok(match &sides {
            [Value::Text(left), Value::Text(right)] => {
                self.count(left.len().min(right.len()) / 256);
                (left < right).into()
            }
            [left, right] => {
                self.number(left)?.partial_cmp(&self.number(right)?).map(std::cmp::Ordering::is_lt).into()
            }
        })
    }

    /// Unlike ECMAScript's, it finds NaN equal to itself.
    pub(crate) fn strictly_equal(&mut self, left: &Value, right: &Value) -> bool {
        match (left, right) {
            (Value::Number(left), Value::Number(right)) => left == right || left.is_nan() && right.is_nan(),
            (Value::Object(_), Value::Object(_)) => self.object(left) == self.object(right),
            (Value::Text(left), Value::Text(right)) => {
                self.count(left.len().min(right.len()) / 256);
                left == right
            }
            _ => left == right,
        }
    }

    pub(crate) fn equal(&mut self, left: &Value, right: &Value) -> Done<bool> {
        if self.version() > 5 {
            return self.loosely_equal(left, right);
        }
        let (right, left) = (self.value_of(right)?, self.value_of(left)?);
        self.loosely_equal(&left, &right)
    }

    fn loosely_equal(&mut self, left: &Value, right: &Value) -> Done<bool> {
        match (left, right) {
            _ if left.is_nothing() && right.is_nothing() => Ok(true),
            _ if std::mem::discriminant(left) == std::mem::discriminant(right) => {
                Ok(self.strictly_equal(left, right))
            }
            (Value::Bool(truth), other) | (other, Value::Bool(truth)) => {
                self.equal(other, &i32::from(*truth).into())
            }
            (Value::Number(number), text @ Value::Text(_))
            | (text @ Value::Text(_), Value::Number(number)) => Ok(*number == self.number(text)?),
            (object @ Value::Object(_), other) | (other, object @ Value::Object(_)) => {
                match self.value_of(object)? {
                    Value::Object(_) => Ok(false),
                    primitive => self.loosely_equal(other, &primitive),
                }
            }
            _ => Ok(false),
        }
    }

    pub(crate) fn inherits(&self, id: ObjectId, prototype: ObjectId) -> bool {
        let mut pending: Vec<_> = self.ancestors_of(id).skip(1).collect();
        for _ in 0..limits::WAITING {
            let Some(next) = pending.pop() else { break };
            if next == prototype {
                return true;
            }
            pending.extend(
                self[next].extras.iter().flat_map(|extras| &extras.interfaces).flatten().take(limits::CHAIN),
            );
        }
        false
    }

    pub(crate) fn is_instance(&mut self, value: &Value, class: &Value) -> Done<bool> {
        let Some(class) = value.id().map(|_| self.boxed(class)).transpose()?.flatten() else {
            return Ok(false);
        };
        let prototype = self.boxed(&self.stored(class, "prototype"))?;
        Ok(self.object(value).zip(prototype).is_some_and(|(id, prototype)| self.inherits(id, prototype)))
    }
}
