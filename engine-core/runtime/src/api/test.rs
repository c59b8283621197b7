//! The `Test` table. What waits must be Lua, since the engine's functions cannot yield, so most of it is in `test.lua`.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use loam_scene::input::{CONTROLS, InputEvent, is_control};
use loam_scene::{Name, did_you_mean};
use mlua::{Table, Value as LuaValue};

use super::asset::AssetHandle;
use super::call::Call;
use super::physics::finite_vector;
use super::world::WorldHandle;
use super::{ApiSection, Argument, EntityHandle, ToScript, constant, function};
use crate::game::{Bench, STEP_SECONDS};
use crate::vm::{Bytecode, Outcome, Vm, compile_prelude};

static PRELUDE: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("test.lua")));

pub(super) static TEST: ApiSection = ApiSection {
    title: "Test",
    doc: "Only tests have this table; [Testing a game](testing.md) is the guide. A case runs between the steps of a \
          game of its own, which moves only when the case lets it. Seconds are 60 steps each, whatever the time scale.",
    members: &[
        constant(
            "Test.Case(name: string, body: function, options?: table)",
            "Declares a case. Option: `seconds`, how long its game may run before it fails (300).",
            in_lua,
        )
        .with_options("seconds: number"),
        constant(
            "Test.Start(world?: string | Asset): World",
            "Opens the project's start world, or the one at a path, and runs `OnInit` and `OnStart`.",
            in_lua,
        ),
        constant("Test.StartEmpty(): World", "Opens a world with no entities and the start world's settings.", in_lua),
        function("Test.Asset(path: string): Asset", "The asset at that path; an error if there is none.", |call| {
            call.give(AssetHandle(Bench::of(call.vm)?.find_asset(&call.arg::<Name>(0)?)?))
        }),
        constant("Test.Step(count?: number)", "Runs the game for one step, or that many.", in_lua),
        constant("Test.Wait(seconds: number)", "Runs it for that long.", in_lua),
        constant(
            "Test.WaitUntil(condition: function, seconds?: number): any",
            "Runs it until the function gives something other than nil or false, and gives that. Fails after 10 \
             seconds, or that many.",
            in_lua,
        ),
        constant(
            "Test.Press(action: ActionName, seconds?: number)",
            "Holds an action down while the game runs for one step, or that long, and lets go. `Input.Simulate` holds \
             one for longer, and pushes axes and sticks.",
            in_lua,
        ),
        constant(
            "Test.Click(button: string | Entity)",
            "Clicks a button, or the one of that name, with the mouse, which takes two steps. Fails if a player could \
             not reach it.",
            in_lua,
        ),
        constant(
            "Test.Tap(control: string)",
            "Presses and releases a key or a gamepad's button, such as `\"ArrowDown\"`, which takes two steps.",
            in_lua,
        ),
        function(
            "Test.SetControl(control: string, value: boolean | number)",
            "Holds or releases a key or button, or moves a gamepad's stick, by its name in the project's bindings.",
            set_control,
        ),
        function(
            "Test.SetMousePosition(position: Vector3)",
            "Puts the mouse on the picture, from -1 to 1, with `y` up.",
            |call| send(call, InputEvent::PointerAt(finite_vector(call, 0)?.truncate())),
        ),
        function(
            "Test.MoveMouse(motion: Vector3)",
            "Moves the mouse by `x` and `y` points in the next step, and turns its wheel by `z` notches.",
            |call| {
                let Vec3 { x, y, z } = finite_vector(call, 0)?;
                send(call, InputEvent::PointerMoved(Vec2::new(x, y))).and(send(call, InputEvent::Wheel(z)))
            },
        ),
        function("Test.GetPrinted(): {string}", "The last 1,000 lines that the game and the case printed.", |call| {
            call.give(Bench::of(call.vm)?.printed(call.vm))
        }),
        function("Test.HasQuit(): boolean", "Whether the game has quit, or closed its last world.", |call| {
            call.give(Bench::of(call.vm)?.has_quit(call.vm))
        }),
        constant(
            "Test.Equal(actual: any, expected: any, note?: string)",
            "Fails unless they are equal. Plain tables, lists and records are compared by what they hold.",
            in_lua,
        ),
        constant(
            "Test.Near(actual: any, expected: any, tolerance?: number, note?: string)",
            "Fails unless two numbers, vectors, colours or rotations are within 0.001, or the tolerance. For vectors it \
             is a distance, for rotations degrees, and for colours it holds for each part.",
            in_lua,
        ),
        constant(
            "Test.Fails(body: function, text?: string): string",
            "Fails unless the function raises an error, whose message holds `text`. Gives the message.",
            in_lua,
        ),
    ],
};

/// Gives a machine the `Test` table. The result holds the functions by which a runner drives a case.
pub(crate) fn bind_test(vm: &Vm, script_name: &str) -> mlua::Result<Table> {
    let raise = vm.function(|_, message: mlua::LuaString| Err(message.to_string_lossy().into()))?;
    let opened = vm.function(|vm, ()| WorldHandle(Bench::of(vm)?.opened_world()?).to_script(vm))?;
    let engine = vm.lua.create_table_from([
        ("raise", raise),
        ("askForWorld", vm.function(ask_for_world)?),
        ("openedWorld", opened),
        (
            "setControl",
            vm.function(|vm, (control, value): (mlua::LuaString, LuaValue)| {
                hold(vm, control.to_string_lossy().into(), &value)
            })?,
        ),
        ("pointAt", vm.function(point_at)?),
    ])?;
    let runner = vm.run_prelude(&PRELUDE, (engine, script_name, STEP_SECONDS))?;
    super::bind::bind_globals(vm, [&TEST])?;
    Ok(runner)
}

fn in_lua(call: &Call<'_>) -> Outcome<LuaValue> {
    Ok(call.vm.helper(call.member.path()).map(LuaValue::Function)?)
}

fn ask_for_world(vm: &Vm, (world, is_empty): (LuaValue, bool)) -> Outcome<LuaValue> {
    let bench = Bench::of(vm)?;
    let asset = match (Name::from_argument(&world), Option::<AssetHandle>::from_argument(&world)) {
        (Some(path), _) => Some(bench.find_asset(&path)?),
        (_, Some(asset)) => asset.map(|asset| asset.0),
        _ => return Err("Test.Start: 'world' must be a path, such as \"Worlds/Main\", or an asset".into()),
    };
    bench.ask_for_world(asset, is_empty)?.to_script(vm)
}

fn point_at(vm: &Vm, button: LuaValue) -> Outcome<LuaValue> {
    let play = vm.play().ok_or("Only a test can do this")?;
    let button = match Name::from_argument(&button) {
        Some(name) => play.find_button(&name).ok_or_else(|| format!("No button named '{name}' takes input now"))?,
        None => EntityHandle::from_argument(&button).ok_or("Test.Click: 'button' must be an entity or its name")?,
    };
    let name = button.resolve(vm)?.name().to_owned();
    let middle = play.middle_of(button).ok_or_else(|| format!("'{name}' is not on the screen"))?;
    play.take_input(InputEvent::PointerAt(middle));
    match play.hovered() {
        Some(hovered) if hovered == button => Ok(LuaValue::Nil),
        Some(other) => Err(format!("'{name}' is covered by '{}'", other.resolve(vm)?.name()).into()),
        None => {
            Err(format!("'{name}' takes no clicks: it has no Button, or is paused, clipped or behind something").into())
        }
    }
}

fn set_control(call: &Call<'_>) -> Outcome<LuaValue> {
    hold(call.vm, call.arg(0)?, &call.raw(1))
}

fn hold(vm: &Vm, control: Name, value: &LuaValue) -> Outcome<LuaValue> {
    if !is_control(&control) {
        let hint = did_you_mean(&control, CONTROLS.iter().copied());
        return Err(format!("There is no control named '{control}'{hint}").into());
    } else if matches!(&*control, "MouseX" | "MouseY" | "MouseWheel") {
        return Err(format!("'{control}' cannot be held; use Test.MoveMouse").into());
    }
    let value = value.as_boolean().map(f32::from).or_else(|| f32::from_argument(value)).filter(|it| it.abs() <= 1.0);
    let value = value.ok_or("Test.SetControl takes a boolean, or a number from -1 to 1")?;
    vm.play().map(|play| play.take_input(InputEvent::Control(control, value))).to_script(vm)
}

fn send(call: &Call<'_>, event: InputEvent) -> Outcome<LuaValue> {
    call.give(call.vm.play().map(|play| play.take_input(event)))
}
