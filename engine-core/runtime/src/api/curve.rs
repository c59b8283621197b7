//! Declaring curves and gradients, and reading them.

use loam_scene::{Color, Curve, Field, Gradient, Value};
use mlua::Value as LuaValue;

use super::call::Call;
use super::field::{COMMON_OPTIONS, declare};
use super::view::View;
use super::{ApiMember, Argument, Shaper, function, stored_value};
use crate::vm::Outcome;

pub(super) const CURVE: ApiMember = function(
    "Field.Curve(default?: table, options?: table): Field<{any}>",
    "A [curve](fields.md#curves-and-gradients): a list of `{ time, value, sharp }`, which can be given as evenly spaced \
     numbers. Options: `min` and `max`, for the values.",
    declare_curve,
)
.with_options("min: number, max: number, was: string | {string}, tip: string");

pub(super) const GRADIENT: ApiMember = function(
    "Field.Gradient(default?: table, options?: table): Field<{any}>",
    "A gradient: a list of `{ time, color }`, which can be given as evenly spaced colours.",
    |call| declare(call, &Shaper::new(call.vm, 0), plain_gradient(), call.raw(0), 1),
)
.with_options(COMMON_OPTIONS);

pub(super) const EVALUATE_CURVE: ApiMember = function(
    "Math.EvaluateCurve(curve: table, time: number): number",
    "The value of a [curve](fields.md#curves-and-gradients) at a time from 0 to 1.",
    |call| {
        let keys = keys(call, "curve", || Field::curve("", &Curve::through(&[]), None, None))?;
        call.give(Curve::from_value(&keys).at(call.arg(1)?))
    },
);

pub(super) const EVALUATE_GRADIENT: ApiMember = function(
    "Math.EvaluateGradient(gradient: table, time: number): Color",
    "The colour of a gradient at a time from 0 to 1.",
    |call| call.give(Gradient::from_value(&keys(call, "gradient", plain_gradient)?).at(call.arg(1)?)),
);

fn declare_curve(call: &Call<'_>) -> Outcome<LuaValue> {
    let options = call.options(1, &Vec::from_iter(call.member.option_names()))?;
    let [min, max] = [options.get::<f64>("min")?, options.get("max")?].map(|it| it.filter(|it| it.is_finite()));
    let ends = [0f64, 1.0].map(|end| end.max(min.unwrap_or(end)).min(max.unwrap_or(f64::MAX)));
    declare(call, &Shaper::new(call.vm, 0), Field::curve("", &Curve::through(&ends), min, max), call.raw(0), 1)
}

fn plain_gradient() -> Field {
    Field::gradient("", &Gradient::through(&[Color::BLACK, Color::WHITE]))
}

/// The first argument, which is a field or a plain table that such a field would take.
fn keys(call: &Call<'_>, name: &str, field: fn() -> Field) -> Outcome<Value> {
    let (given, field) = (call.raw(0), field());
    if let Some(view) = View::from_argument(&given)
        && let Some(keys) = view.keys_of(call.vm, field.graph)?
    {
        return Ok(keys);
    }
    let keys = stored_value(call.vm, &given, Some(&field), None).and_then(|it| field.accept(it, &*call.vm.library()));
    keys.map_err(|why| format!("{}: '{name}' {why}", call.member.path()).into())
}
