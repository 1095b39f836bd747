//! Worked out in doubles and rounded to floats. Angles are in degrees.

use greenroom_core::Random;

use super::{Function, Library};
use crate::script::native::{Outcome, reply};

pub const FUNCTIONS: &[Function] = &[
    ("abs", |c| of_one(c, f64::abs)),
    ("ceil", |c| of_one(c, f64::ceil)),
    ("floor", |c| of_one(c, f64::floor)),
    ("sqrt", |c| of_one(c, f64::sqrt)),
    ("sin", |c| of_one(c, |degrees| libm::sin(degrees.to_radians()))),
    ("cos", |c| of_one(c, |degrees| libm::cos(degrees.to_radians()))),
    ("tan", |c| of_one(c, |degrees| libm::tan(degrees.to_radians()))),
    ("asin", |c| of_one(c, |sine| libm::asin(sine).to_degrees())),
    ("acos", |c| of_one(c, |cosine| libm::acos(cosine).to_degrees())),
    ("atan", |c| of_one(c, |tangent| libm::atan(tangent).to_degrees())),
    ("atan2", |c| of_two(c, |y, x| libm::atan2(y, x).to_degrees())),
    ("deg", |c| of_one(c, f64::to_degrees)),
    ("rad", |c| of_one(c, f64::to_radians)),
    ("exp", |c| of_one(c, libm::exp)),
    ("log", |c| of_one(c, libm::log)),
    ("log10", |c| of_one(c, libm::log10)),
    ("mod", |c| of_two(c, libm::fmod)),
    ("math_pow", |c| of_two(c, libm::pow)),
    ("ldexp", |c| of_two(c, |fraction, exponent| libm::ldexp(fraction, exponent as i32))),
    ("frexp", |c| {
        let (fraction, exponent) = libm::frexpf(c.need_number(0)?);
        reply([fraction, exponent as f32])
    }),
    ("min", |c| of_all(c, f32::min)),
    ("max", |c| of_all(c, f32::max)),
    ("random", |c| {
        let unit = c.lua.random.unit();
        reply(c.number(0).filter(|&most| most != 0.0).map_or(unit, |most| (unit * most).trunc() + 1.0))
    }),
    ("randomseed", |c| {
        c.lua.random = Random::new(c.need_number(0)? as i64 as u64);
        reply(())
    }),
];

fn of_one(c: &Library, function: fn(f64) -> f64) -> Outcome {
    reply(function(c.need_number(0)?.into()) as f32)
}

fn of_two(c: &Library, function: fn(f64, f64) -> f64) -> Outcome {
    reply(function(c.need_number(0)?.into(), c.need_number(1)?.into()) as f32)
}

fn of_all(c: &Library, better: fn(f32, f32) -> f32) -> Outcome {
    let mut best = c.need_number(0)?;
    for index in 1..c.arguments.len() {
        best = better(best, c.need_number(index)?);
    }
    reply(best)
}
