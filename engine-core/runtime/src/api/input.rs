use glam::{Vec2, Vec3};
use loam_scene::Name;
use loam_scene::input::{Axis, Input};
use mlua::Value as LuaValue;

use super::call::Call;
use super::{ApiSection, Argument, ToScript, function};
use crate::vm::Outcome;

pub(super) static INPUT: ApiSection = ApiSection {
    title: "Input",
    doc: "The actions that the project's settings name, and the mouse. The answers change once a step. Outside a game \
          nothing is pressed.",
    members: &[
        function("Input.IsDown(action: ActionName): boolean", "Whether it is held.", |call| ask(call, Input::is_down)),
        function(
            "Input.WasPressed(action: ActionName): boolean",
            "Whether it went down in this step. It did not for a world that this step opened or resumed.",
            |call| {
                let was_pressed = ask(call, Input::was_pressed)? == LuaValue::Boolean(true);
                call.give(was_pressed && !call.vm.play().is_some_and(|play| play.is_just_woken(call.vm)))
            },
        ),
        function("Input.WasReleased(action: ActionName): boolean", "Whether it came up in this step.", |call| {
            ask(call, Input::was_released)
        }),
        function(
            "Input.GetAxis(action: ActionName): number | Vector3",
            "How far it is pushed, up to 1. A stick gives a vector whose `x` is to the right and whose `y` is forward.",
            |call| {
                let action = action(call)?;
                match call.vm.play().map(|play| play.input.borrow().axis(&action)).transpose()? {
                    Some(Axis::Line(amount)) => call.give(amount),
                    Some(Axis::Plane(direction)) => call.give(direction.extend(0.0)),
                    None => call.give(Vec3::ZERO),
                }
            },
        ),
        function(
            "Input.GetMousePosition(): Vector3",
            "Where on the picture it is, from -1 to 1, with `y` up.",
            |call| call.give(read(call, Input::pointer).extend(0.0)),
        ),
        function("Input.GetMouseMotion(): Vector3", "The points that it moved in this step, with `y` up.", |call| {
            call.give(read(call, Input::pointer_motion).extend(0.0))
        }),
        function("Input.GetMouseWheel(): number", "The notches that it turned in this step.", |call| {
            call.give(read(call, Input::wheel))
        }),
        function(
            "Input.GetMouseRay(): Ray?",
            "The `origin` and `direction` of the ray under the mouse; nil with no camera.",
            |call| {
                let ray = call.vm.play().and_then(|play| play.ray_through(read(call, Input::pointer)));
                let Some((origin, direction)) = ray else { return call.give(()) };
                let parts = [("origin", origin.to_script(call.vm)?), ("direction", direction.to_script(call.vm)?)];
                Ok(LuaValue::Table(call.vm.lua.create_table_from(parts)?))
            },
        ),
        function(
            "Input.SetMouseLocked(locked: boolean)",
            "Hides the mouse and keeps it in the picture. Escape frees it, and so does a button on the screen.",
            |call| {
                let is_locked = call.arg(0)?;
                call.give(call.vm.play().map(|play| play.is_pointer_locked.set(is_locked)))
            },
        ),
        function(
            "Input.Simulate(action: ActionName, value: boolean | number | Vector3)",
            "Pushes an action as a player would, from the next step until it is changed. It is for tests and demos.",
            simulate,
        ),
    ],
};

fn read<T: Default>(call: &Call<'_>, read: fn(&Input) -> T) -> T {
    call.vm.play().map(|play| read(&play.input.borrow())).unwrap_or_default()
}

fn action(call: &Call<'_>) -> Outcome<Name> {
    call.vm.play().inspect(|play| play.note_wish_for_player(call.vm, "input"));
    let action: Name = call.arg(0)?;
    call.vm.play().inspect(|play| play.note_action_read(call.vm, &action));
    Ok(action)
}

fn ask(call: &Call<'_>, question: fn(&Input, &str) -> Result<bool, String>) -> Outcome<LuaValue> {
    let action = action(call)?;
    call.give(call.vm.play().map_or(Ok(false), |play| question(&play.input.borrow(), &action))?)
}

fn simulate(call: &Call<'_>) -> Outcome<LuaValue> {
    let (action, value) = (call.arg::<Name>(0)?, call.raw(1));
    let amount =
        value.as_boolean().map(f32::from).or_else(|| f32::from_argument(&value)).map(|amount| Vec2::X * amount);
    let push = amount.or_else(|| Vec3::from_argument(&value).map(Vec3::truncate)).filter(|push| push.is_finite());
    let push = push.ok_or_else(|| call.refuse(1, "a boolean, a finite number or a Vector3"))?;
    call.give(call.vm.play().map(|play| play.input.borrow_mut().simulate(&action, push)).transpose()?)
}
