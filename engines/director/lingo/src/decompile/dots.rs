//! The calls that stand for dot syntax.

use crate::format::lingo::{Name, Placement};
use crate::syntax::{Expression, Statement};

pub enum Dotted {
    Statement(Statement),
    Value(Expression),
}

pub(crate) fn call(name: &Name, values: Vec<Expression>, of_command: bool) -> Dotted {
    use Expression::{Call, Dot, Indexed, Method, Symbol};
    let indexed = |object: &Expression, name: &Name, indices: &[Expression]| {
        Indexed(object.clone().into(), name.clone(), indices.to_vec())
    };
    let put = |placement, target: &Expression, value: &Expression| Statement::Put {
        value: value.clone(),
        placement,
        target: target.clone(),
    };
    Dotted::Statement(match (name.folded(), &values[..], of_command) {
        ("getprop" | "getpropref", [object, Symbol(name), indices @ ..], false)
            if matches!(indices.len(), 1 | 2) =>
        {
            return Dotted::Value(indexed(object, name, indices));
        }
        ("count", [object, Symbol(inner)], false) => {
            return Dotted::Value(Dot(Dot(object.clone().into(), inner.clone()).into(), name.clone()));
        }
        ("setprop", [object, Symbol(name), indices @ .., value], false) if matches!(indices.len(), 1 | 2) => {
            Statement::Set { target: indexed(object, name, indices), value: value.clone() }
        }
        ("setat", [list, index, value], true) => Statement::Set {
            target: Method("getAt".into(), vec![list.clone(), index.clone()]),
            value: value.clone(),
        },
        ("setcontents", [target @ (Indexed(..) | Call(..)), value], true) => {
            put(Placement::Into, target, value)
        }
        ("setcontentsafter", [target @ (Indexed(..) | Call(..)), value], true) => {
            put(Placement::After, target, value)
        }
        ("setcontentsbefore", [target @ (Indexed(..) | Call(..)), value], true) => {
            put(Placement::Before, target, value)
        }
        (.., true) => Statement::Command(Method(name.clone(), values)),
        (.., false) => return Dotted::Value(Method(name.clone(), values)),
    })
}
