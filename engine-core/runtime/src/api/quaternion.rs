use glam::{Mat3, Quat, Vec3};
use loam_scene::{euler_degrees, rotation_from_degrees};
use mlua::Value as LuaValue;

use super::call::Call;
use super::objects::{Object, userdata};
use super::{ApiSection, Argument, constant, function, method, operator, read_only};
use crate::vm::{Outcome, Vm};

userdata!(Quat, "a Quaternion");

pub(super) static QUATERNION: ApiSection = ApiSection {
    title: "Quaternion",
    doc: "A rotation. It cannot be changed. Angles are in degrees.",
    members: &[
        function(
            "Math.Quaternion(x: number, y: number, z: number, w: number): Quaternion",
            "From its parts.",
            |call| {
                if call.arguments.is_empty() {
                    return call.give(Quat::IDENTITY);
                }
                call.give(Quat::from_xyzw(call.arg(0)?, call.arg(1)?, call.arg(2)?, call.arg(3)?))
            },
        ),
        constant("Math.Quaternion.Identity: Quaternion", "No rotation.", |call| call.give(Quat::IDENTITY)),
        function(
            "Math.Quaternion.FromEuler(x: number, y: number, z: number): Quaternion",
            "Turns about Z, then X, then Y. It also takes one Vector3.",
            |call| {
                let parts = || Outcome::Ok(Vec3::new(call.arg(0)?, call.arg(1)?, call.arg(2)?));
                call.give(rotation_from_degrees(Vec3::from_argument(&call.raw(0)).map_or_else(parts, Ok)?))
            },
        ),
        function(
            "Math.Quaternion.FromAxisAngle(axis: Vector3, degrees: number): Quaternion",
            "Turns anticlockwise, seen from the tip of the axis.",
            |call| call.give(Quat::from_axis_angle(direction(call, 0)?, call.arg::<f32>(1)?.to_radians())),
        ),
        function(
            "Math.Quaternion.FromTo(from: Vector3, to: Vector3): Quaternion",
            "The shortest turn from one direction to another.",
            |call| call.give(Quat::from_rotation_arc(direction(call, 0)?, direction(call, 1)?)),
        ),
        function(
            "Math.Quaternion.LookRotation(forward: Vector3, up?: Vector3): Quaternion",
            "Points -Z along `forward`, with +Y towards `up`.",
            |call| call.give(look_rotation(direction(call, 0)?, call.arg(1)?)),
        ),
        read_only("rotation.x: number", "The first part of its axis.", |call| call.give(this(call)?.x)),
        read_only("rotation.y: number", "The second part of its axis.", |call| call.give(this(call)?.y)),
        read_only("rotation.z: number", "The third part of its axis.", |call| call.give(this(call)?.z)),
        read_only("rotation.w: number", "Its real part.", |call| call.give(this(call)?.w)),
        read_only("rotation.eulerAngles: Vector3", "The angles that `FromEuler` takes.", |call| {
            call.give(euler_degrees(this(call)?))
        }),
        method("rotation:Inverse(): Quaternion", "The rotation that undoes it.", |call| {
            call.give(unit(call)?.inverse())
        }),
        method("rotation:Normalized(): Quaternion", "The same rotation with length 1.", |call| call.give(unit(call)?)),
        method(
            "rotation:Slerp(other: Quaternion, t: number): Quaternion",
            "This one at 0, and `other` at 1.",
            |call| call.give(unit(call)?.slerp(call.arg::<Quat>(1)?.normalize(), call.arg(2)?)),
        ),
        method("rotation:Angle(other: Quaternion): number", "The degrees between two rotations.", |call| {
            let turn = unit(call)?.inverse() * call.arg::<Quat>(1)?;
            call.give(2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees())
        }),
        operator(
            "__mul",
            "rotation * other: Quaternion | Vector3",
            "Turns a vector, or gives the rotation that is `other` followed by this one.",
            multiply,
        ),
        operator("__eq", "rotation == other: boolean", "Whether all four parts are equal.", |call| {
            call.give(this(call)? == call.arg(1)?)
        }),
    ],
};

/// Points -Z along `forward`, which has length 1.
pub(super) fn look_rotation(forward: Vec3, up: Option<Vec3>) -> Quat {
    let sideways = |up: Vec3| forward.cross(up).try_normalize();
    let right = up.and_then(sideways).or_else(|| sideways(Vec3::Y)).unwrap_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(right, right.cross(forward), -forward)).normalize()
}

impl Object for Quat {
    const TYPE: &'static str = "Quaternion";

    fn section() -> &'static ApiSection {
        &QUATERNION
    }

    fn text(&self, _: &Vm) -> String {
        format!("Quaternion({})", super::vector::parts_text(&self.to_array()))
    }

    fn set(&self, _: &Vm, name: &str, _: &LuaValue) -> Outcome<bool> {
        let example = "transform.rotation = Math.Quaternion.FromEuler(0, 90, 0)";
        Err(format!("A Quaternion is immutable, so '{name}' cannot be set. Assign a new one, as in {example}").into())
    }
}

fn multiply(call: &Call<'_>) -> Outcome<LuaValue> {
    let other = call.raw(1);
    match (Quat::from_argument(&call.raw(0)), Quat::from_argument(&other), Vec3::from_argument(&other)) {
        (Some(rotation), Some(other), _) => call.give(rotation * other),
        (Some(rotation), _, Some(vector)) => call.give(rotation.normalize() * vector),
        _ => Err("A Quaternion goes on the left of a Quaternion or a Vector3, as in rotation * vector".into()),
    }
}

fn this(call: &Call<'_>) -> Outcome<Quat> {
    call.this()
}

fn unit(call: &Call<'_>) -> Outcome<Quat> {
    this(call).map(Quat::normalize)
}

fn direction(call: &Call<'_>, index: usize) -> Outcome<Vec3> {
    let refused = || format!("{}: a direction must be finite and not zero", call.member.path()).into();
    call.arg::<Vec3>(index)?.try_normalize().ok_or_else(refused)
}
