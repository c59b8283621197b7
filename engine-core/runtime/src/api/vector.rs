use glam::Vec3;
use mlua::Value as LuaValue;

use super::call::Call;
use super::objects::Object;
use super::{ApiSection, constant, function, method, read_only};
use crate::vm::{Outcome, Vm};

pub(super) static VECTOR: ApiSection = ApiSection {
    title: "Vector3",
    doc: "Luau's native vector: three 32-bit numbers that cannot be changed. Vectors add, subtract, negate and compare \
          with `==`; they multiply and divide by a number, or part by part.",
    members: &[
        function("Math.Vector3(x?: number, y?: number, z?: number): Vector3", "A part left out is 0.", |call| {
            let part = |index| call.arg::<Option<f32>>(index).map(Option::unwrap_or_default);
            call.give(Vec3::new(part(0)?, part(1)?, part(2)?))
        }),
        constant("Math.Vector3.Zero: Vector3", "(0, 0, 0)", |call| call.give(Vec3::ZERO)),
        constant("Math.Vector3.One: Vector3", "(1, 1, 1)", |call| call.give(Vec3::ONE)),
        constant("Math.Vector3.Right: Vector3", "(1, 0, 0)", |call| call.give(Vec3::X)),
        constant("Math.Vector3.Up: Vector3", "(0, 1, 0)", |call| call.give(Vec3::Y)),
        constant("Math.Vector3.Forward: Vector3", "(0, 0, -1)", |call| call.give(Vec3::NEG_Z)),
        read_only("vector.x: number", "To the right.", |call| call.give(this(call)?.x)),
        read_only("vector.y: number", "Up.", |call| call.give(this(call)?.y)),
        read_only("vector.z: number", "Backwards.", |call| call.give(this(call)?.z)),
        method("vector:Length(): number", "Its length.", |call| call.give(this(call)?.length())),
        method("vector:LengthSquared(): number", "Its length, squared.", |call| {
            call.give(this(call)?.length_squared())
        }),
        method("vector:Normalized(): Vector3", "The same direction with length 1. Zero stays zero.", |call| {
            call.give(this(call)?.normalize_or_zero())
        }),
        method("vector:Dot(other: Vector3): number", "The dot product.", |call| {
            call.give(this(call)?.dot(call.arg(1)?))
        }),
        method("vector:Cross(other: Vector3): Vector3", "The right-handed cross product.", |call| {
            call.give(this(call)?.cross(call.arg(1)?))
        }),
        method("vector:Distance(other: Vector3): number", "The distance between two points.", |call| {
            call.give(this(call)?.distance(call.arg(1)?))
        }),
        method("vector:Angle(other: Vector3): number", "The degrees between two directions.", |call| {
            let (from, to) = (this(call)?, call.arg(1)?);
            call.give(from.cross(to).length().atan2(from.dot(to)).to_degrees())
        }),
        method("vector:Lerp(other: Vector3, t: number): Vector3", "This one at 0, and `other` at 1.", |call| {
            call.give(this(call)?.lerp(call.arg(1)?, call.arg(2)?))
        }),
        method(
            "vector:MoveTowards(target: Vector3, distance: number): Vector3",
            "The point that much nearer to `target`, never past it.",
            |call| call.give(this(call)?.move_towards(call.arg(1)?, call.arg(2)?)),
        ),
        method("vector:Min(other: Vector3): Vector3", "The lesser of each part.", |call| {
            call.give(this(call)?.min(call.arg(1)?))
        }),
        method("vector:Max(other: Vector3): Vector3", "The greater of each part.", |call| {
            call.give(this(call)?.max(call.arg(1)?))
        }),
        method("vector:Abs(): Vector3", "Each part without its sign.", |call| call.give(this(call)?.abs())),
    ],
};

impl Object for Vec3 {
    const TYPE: &'static str = "Vector3";

    fn section() -> &'static ApiSection {
        &VECTOR
    }

    fn text(&self, _: &Vm) -> String {
        parts_text(&self.to_array())
    }

    fn set(&self, _: &Vm, name: &str, _: &LuaValue) -> Outcome<bool> {
        let parts = ["x", "y", "z"].map(|part| if part == name { "1".to_owned() } else { format!("position.{part}") });
        let example = format!("transform.position = Math.Vector3({})", parts.join(", "));
        Err(format!("A Vector3 is immutable, so '{name}' cannot be set. Assign a new one, as in {example}").into())
    }
}

fn this(call: &Call<'_>) -> Outcome<Vec3> {
    call.this()
}

/// Rounding leaves parts such as 2e-21, which would be a long row of zeros if written out.
pub(super) fn parts_text(parts: &[f32]) -> String {
    let is_plain = |part: f32| part == 0.0 || (1e-4..1e16).contains(&part.abs());
    Vec::from_iter(parts.iter().map(|&part| if is_plain(part) { part.to_string() } else { format!("{part:e}") }))
        .join(", ")
}
