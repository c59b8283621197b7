//! Interpolation and seeded random numbers.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Quat, Vec3};
use loam_scene::{Color, Value};
use mlua::{Table, Value as LuaValue};

use super::call::Call;
use super::convert::plain_value;
use super::objects::{Object, userdata};
use super::{ApiSection, function, method};
use crate::vm::{Outcome, Vm};

#[derive(Clone)]
pub(super) struct Random(Rc<RefCell<loam_scene::Random>>);

userdata!(Random, "a random generator");

pub(super) static MATHS: ApiSection = ApiSection {
    title: "Math",
    doc: "Luau's `math` library is there too. In a game `math.random` starts from the same seed each time.",
    members: &[
        function(
            "Math.Lerp(from: T, to: T, t: number): T",
            "The number, vector, colour or rotation `t` of the way between two.",
            |call| blend(call, call.arg(2)?),
        ),
        function(
            "Math.Damp(from: T, to: T, rate: number, dt: number): T",
            "Eases towards a target, alike at any length of step. A `rate` of 10 covers 63% of the way in a tenth of a second.",
            |call| blend(call, 1.0 - (-call.arg::<f64>(2)? * call.arg::<f64>(3)?).exp()),
        ),
        function(
            "Math.MoveTowards(from: number, to: number, step: number): number",
            "Goes at most `step` towards a number.",
            |call| {
                let (from, to, step) = (call.arg::<f64>(0)?, call.arg::<f64>(1)?, call.arg::<f64>(2)?);
                call.give(if (to - from).abs() <= step { to } else { from + step.copysign(to - from) })
            },
        ),
        function(
            "Math.DeltaAngle(from: number, to: number): number",
            "The shortest turn between two angles, from -180 to 180.",
            |call| call.give((call.arg::<f64>(1)? - call.arg::<f64>(0)? + 180.0).rem_euclid(360.0) - 180.0),
        ),
        super::curve::EVALUATE_CURVE,
        super::curve::EVALUATE_GRADIENT,
        function(
            "Math.Random(seed: number): Random",
            "A generator of its own, which gives the same numbers for the same seed.",
            |call| call.give(Random(Rc::new(loam_scene::Random(call.arg::<f64>(0)?.to_bits()).into()))),
        ),
    ],
};

pub(super) static RANDOM: ApiSection = ApiSection {
    title: "Random",
    doc: "A seeded generator of random numbers.",
    members: &[
        method(
            "random:Number(min?: number, max?: number): number",
            "From `min` up to `max`, or with neither from 0 up to 1.",
            |call| {
                let (min, max): (f64, f64) = match (call.arg(1)?, call.arg(2)?) {
                    (None, None) => (0.0, 1.0),
                    (Some(min), Some(max)) => (min, max),
                    _ => return Err("random:Number takes both 'min' and 'max', or neither".into()),
                };
                call.give(min + (max - min) * fraction(call)?)
            },
        ),
        method(
            "random:Integer(min: number, max: number): number",
            "A whole number from `min` to `max`, both included.",
            |call| {
                let (min, max) = (call.arg::<f64>(1)?.ceil(), call.arg::<f64>(2)?.floor());
                let count = Some(max - min + 1.0)
                    .filter(|count| *count >= 1.0)
                    .ok_or("random:Integer was given an empty range")?;
                call.give(min + (count * fraction(call)?).floor())
            },
        ),
        method("random:Direction(): Vector3", "A vector of length 1.", |call| {
            let (height, turn) = (fraction(call)? as f32 * 2.0 - 1.0, fraction(call)? as f32 * std::f32::consts::TAU);
            call.give(Quat::from_rotation_y(turn) * Vec3::new((1.0 - height * height).sqrt(), height, 0.0))
        }),
        method("random:Pick(list: {T}): T?", "One of a list's items; nil if it has none.", |call| {
            let list: Table = call.arg(1)?;
            Ok(list.raw_get((fraction(call)? * list.raw_len() as f64) as usize + 1)?)
        }),
    ],
};

impl Object for Random {
    const TYPE: &'static str = "Random";

    fn section() -> &'static ApiSection {
        &RANDOM
    }

    fn text(&self, _: &Vm) -> String {
        Self::TYPE.to_owned()
    }
}

/// The value `share` of the way between two of one kind.
pub(crate) fn between(from: &Value, to: &Value, share: f64) -> Option<Value> {
    let t = share as f32;
    Some(match (from, to) {
        (Value::Number(a), Value::Number(b)) => Value::Number(a + (b - a) * share),
        (Value::Vector(a), Value::Vector(b)) => Value::Vector(*a + (*b - *a) * t),
        (Value::Rotation(a), Value::Rotation(b)) => Value::Rotation(a.slerp(*b, t)),
        (Value::Color(a), Value::Color(b)) => {
            Value::Color(Color(std::array::from_fn(|i| a.0[i] + (b.0[i] - a.0[i]) * t)))
        }
        _ => return None,
    })
}

fn blend(call: &Call<'_>, share: f64) -> Outcome<LuaValue> {
    let blended =
        plain_value(&call.raw(0)).zip(plain_value(&call.raw(1))).and_then(|(from, to)| between(&from, &to, share));
    let wrong = || format!("{} takes two numbers, vectors, colours or rotations", call.member.path());
    super::owner::plain_copy(call.vm, None, &blended.ok_or_else(wrong)?)
}

fn fraction(call: &Call<'_>) -> Outcome<f64> {
    let Random(state) = call.this()?;
    Ok(state.borrow_mut().fraction())
}
