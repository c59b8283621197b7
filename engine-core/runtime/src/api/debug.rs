use glam::{Quat, Vec3};
use loam_scene::{Color, Name};
use mlua::{LuaString, Value as LuaValue};

use super::call::{Call, Options};
use super::{ApiSection, function};
use crate::vm::Outcome;
use crate::{DebugForm, DebugShape};

const OPTIONS: &str = "color: Color, duration: number";
const USUAL_COLOR: Color = Color([1.0, 0.9, 0.2, 1.0]);
const LONGEST_LABEL: usize = 200;

pub(super) static DEBUG: ApiSection = ApiSection {
    title: "Debug",
    doc: "Shapes in world space, drawn over the editor's viewport and nowhere else. Each takes the options `color` and \
          `duration`, in seconds of game time. Without a duration a shape lasts one step; one from `OnInit` in the \
          preview lasts until that runs again.",
    members: &[
        function("Debug.DrawLine(from: Vector3, to: Vector3, options?: table)", "A line.", |call| {
            draw(call, 2, DebugForm::Line(point(call, 0)?, point(call, 1)?))
        })
        .with_options(OPTIONS),
        function(
            "Debug.DrawArrow(from: Vector3, to: Vector3, options?: table)",
            "A line with a head at `to`.",
            |call| draw(call, 2, DebugForm::Arrow(point(call, 0)?, point(call, 1)?)),
        )
        .with_options(OPTIONS),
        function(
            "Debug.DrawRay(from: Vector3, direction: Vector3, distance: number, options?: table)",
            "An arrow along what `world:Raycast` would search.",
            |call| {
                let (from, direction) = (point(call, 0)?, point(call, 1)?.normalize_or_zero());
                draw(call, 3, DebugForm::Arrow(from, from + direction * length(call, 2)?))
            },
        )
        .with_options(OPTIONS),
        function(
            "Debug.DrawBox(center: Vector3, size: Vector3, options?: table)",
            "The edges of a box. It also takes the option `rotation`.",
            |call| {
                let options = call.options(2, &["color", "duration", "rotation"])?;
                let rotation = options.get("rotation")?.unwrap_or(Quat::IDENTITY);
                draw_with(call, &options, DebugForm::Box { center: point(call, 0)?, size: point(call, 1)?, rotation })
            },
        )
        .with_options("color: Color, duration: number, rotation: Quaternion"),
        function("Debug.DrawSphere(center: Vector3, radius: number, options?: table)", "Three circles.", |call| {
            draw(call, 2, DebugForm::Sphere { center: point(call, 0)?, radius: length(call, 1)? })
        })
        .with_options(OPTIONS),
        function(
            "Debug.DrawLabel(position: Vector3, text: any, options?: table)",
            "A value as `print` would write it, up to 200 bytes.",
            |call| {
                let text = call.vm.helper("tostring")?.call::<LuaString>(call.raw(1))?;
                let bytes = text.as_bytes();
                let start = String::from_utf8_lossy(&bytes[..bytes.len().min(2 * LONGEST_LABEL)]);
                let label = Name::new(&start[..start.floor_char_boundary(LONGEST_LABEL)]);
                draw(call, 2, DebugForm::Label(point(call, 0)?, label))
            },
        )
        .with_options(OPTIONS),
    ],
};

fn point(call: &Call<'_>, index: usize) -> Outcome<Vec3> {
    let point: Vec3 = call.arg(index)?;
    let refusal = || format!("{} takes only finite vectors, not {point}", call.member.path()).into();
    point.is_finite().then_some(point).ok_or_else(refusal)
}

fn length(call: &Call<'_>, index: usize) -> Outcome<f32> {
    /// Stands for `math.huge`, which a raycast takes too.
    const FARTHEST: f32 = 1e5;
    let length: f32 = call.arg(index)?;
    let refusal = || format!("{} takes a length from 0 up, not {length}", call.member.path()).into();
    (length >= 0.0).then_some(length.min(FARTHEST)).ok_or_else(refusal)
}

fn draw(call: &Call<'_>, options_at: usize, form: DebugForm) -> Outcome<LuaValue> {
    draw_with(call, &call.options(options_at, &["color", "duration"])?, form)
}

fn draw_with(call: &Call<'_>, options: &Options<'_>, form: DebugForm) -> Outcome<LuaValue> {
    let seconds: f64 = options.get("duration")?.unwrap_or(0.0);
    if seconds.is_nan() || seconds < 0.0 {
        return Err(format!("{}: the option 'duration' must be from 0 up, not {seconds}", call.member.path()).into());
    }
    call.vm.draw_debug(DebugShape { form, color: options.get("color")?.unwrap_or(USUAL_COLOR) }, seconds);
    call.give(())
}
