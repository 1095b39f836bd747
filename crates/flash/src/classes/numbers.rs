//! `Number`, `Boolean` and `Math`.

use std::f64::consts;

use crate::script::builtins::Builder;
use crate::script::flags::{BUILT_IN, FIXED, HIDDEN};
use crate::script::number::{to_text, truncated};
use crate::script::{Kind, Value};

/// The least integer has no opposite, so its digits are negative, and print as what comes before `0`.
fn in_radix(number: i32, radix: i32) -> String {
    let rests = std::iter::successors(Some(number.wrapping_abs()), |rest| {
        Some(rest / radix).filter(|&rest| rest != 0)
    });
    let digit = |worth: i32| char::from((worth + if worth < 10 { 48 } else { 87 }) as u8);
    let digits: Vec<_> = rests.map(|rest| digit(rest % radix)).chain((number < 0).then_some('-')).collect();
    digits.into_iter().rev().collect()
}

/// Its name, how many arguments it takes, and itself. They are in `ASnative`'s order.
type Function = (&'static str, usize, fn(f64, f64) -> f64);

const FUNCTIONS: [Function; 18] = [
    ("abs", 1, |x, _| x.abs()),
    ("min", 2, |x, y| {
        if x.is_nan() || y.is_nan() {
            f64::NAN
        } else if x < y {
            x
        } else {
            y
        }
    }),
    ("max", 2, |x, y| {
        if x.is_nan() || y.is_nan() {
            f64::NAN
        } else if x > y {
            x
        } else {
            y
        }
    }),
    ("sin", 1, |x, _| libm::sin(x)),
    ("cos", 1, |x, _| libm::cos(x)),
    ("atan2", 2, libm::atan2),
    ("tan", 1, |x, _| libm::tan(x)),
    ("exp", 1, |x, _| libm::exp(x)),
    ("log", 1, |x, _| libm::log(x)),
    ("sqrt", 1, |x, _| x.sqrt()),
    ("round", 1, |x, _| (x + 0.5).floor()),
    ("random", 0, |_, _| 0.0),
    ("floor", 1, |x, _| x.floor()),
    ("ceil", 1, |x, _| x.ceil()),
    ("atan", 1, |x, _| libm::atan(x)),
    ("asin", 1, |x, _| libm::asin(x)),
    ("acos", 1, |x, _| libm::acos(x)),
    ("pow", 2, libm::pow),
];

pub fn add(b: &mut Builder<'_>) {
    b.numbered(106, 2).class("Number", BUILT_IN, |m, call| {
        let number = call.args.first().map_or(Ok(0.0), |it| m.number(it))?;
        if call.is_new {
            m.make(call.this, Kind::Boxed(number.into()));
        }
        Ok(number)
    });
    b.numbered(106, 0).method("valueOf", |m, call| {
        Ok(if let Kind::Boxed(Value::Number(it)) = m[call.this].kind { Some(it) } else { None })
    });
    b.method("toString", |m, call| {
        let Kind::Boxed(Value::Number(number)) = m[call.this].kind else { return Ok(None) };
        Ok(Some(match m.number(call.arg(0))? as i32 {
            radix @ (2..=9 | 11..=36) => in_radix(truncated(number), radix),
            _ => to_text(number),
        }))
    });
    b.on("Number", FIXED).value("MAX_VALUE", f64::MAX).value("MIN_VALUE", 5e-324).value("NaN", f64::NAN);
    b.value("NEGATIVE_INFINITY", f64::NEG_INFINITY).value("POSITIVE_INFINITY", f64::INFINITY);

    b.on("_global", HIDDEN).numbered(107, 2).class("Boolean", BUILT_IN, |m, call| {
        if call.is_new {
            m.make(call.this, Kind::Boxed(m.truth(call.arg(0)).into()));
        }
        Ok(call.args.first().map(|it| m.truth(it)))
    });
    b.numbered(107, 0).method("valueOf", |m, call| {
        Ok(if let Kind::Boxed(Value::Bool(it)) = m[call.this].kind { Some(it) } else { None })
    });
    b.method("toString", |m, call| {
        Ok(if let Kind::Boxed(Value::Bool(it)) = m[call.this].kind { Some(it.to_string()) } else { None })
    });

    b.on("_global", HIDDEN).object("Math", Kind::Plain, FIXED);
    b.value("E", consts::E)
        .value("LN10", consts::LN_10)
        .value("LN2", consts::LN_2)
        .value("LOG10E", consts::LOG10_E);
    b.value("LOG2E", consts::LOG2_E)
        .value("PI", consts::PI)
        .value("SQRT1_2", consts::FRAC_1_SQRT_2)
        .value("SQRT2", consts::SQRT_2);
    b.numbered(200, 0);
    for (name, arity, function) in FUNCTIONS {
        b.method(name, move |m, call| {
            let mut number = |index: usize| call.args.get(index).map_or(Ok(f64::NAN), |it| m.number(it));
            let (x, y) = (number(0)?, number(1)?);
            Ok(match (name, call.args) {
                _ if arity == 0 => f64::from(m.random.below(1 << 31)) / f64::from(1_u32 << 31),
                ("min", []) => f64::INFINITY,
                ("max", []) => f64::NEG_INFINITY,
                _ => function(x, y),
            })
        });
    }
}
