use glam::{Vec2, Vec3};
use mlua::Value as LuaValue;

use super::call::Call;
use super::physics::finite_vector;
use super::{ApiSection, ComponentHandle, EntityHandle, ToScript, function, method};
use crate::ui::{ButtonState, Canvas, Screen};
use crate::vm::Outcome;

pub(super) static BUTTON: ApiSection = ApiSection {
    title: "Button",
    doc: "What a `Button` component has besides its fields. Outside a game nothing is hovered, pressed or focused.",
    members: &[
        method(
            "button:Focus(): boolean",
            "Gives it the focus. Tells whether it could: it must be shown and switched on.",
            |call| {
                let entity = this(call)?;
                call.give(call.vm.play().is_some_and(|play| play.set_focus(entity)))
            },
        ),
        method("button:Click()", "Plays its sound and calls `OnClick`, if it is shown and switched on.", |call| {
            let entity = this(call)?;
            call.give(call.vm.play().map(|play| play.click(call.vm, entity)))
        }),
        method("button:IsFocused(): boolean", "Whether keys and the gamepad act on it.", |call| {
            call.give(state(call)?.is_focused)
        }),
        method("button:IsHovered(): boolean", "Whether the mouse is over it.", |call| {
            call.give(state(call)?.is_hovered)
        }),
        method("button:IsPressed(): boolean", "Whether it is being held down.", |call| {
            call.give(state(call)?.is_pressed)
        }),
    ],
};

pub(super) static UI: ApiSection = ApiSection {
    title: "UI",
    doc: "The game's interface; [Game UI](game-ui.md) is the guide. Places are in points from the middle of the screen, \
          with `y` up. The points are those of the default canvas, or of the canvas that `element` is on.",
    members: &[
        function("UI.GetScreenSize(element?: Entity): Vector3", "The screen's width and height.", |call| {
            call.give(screen_size(call, 0)?.extend(0.0))
        }),
        function(
            "UI.WorldToScreen(position: Vector3, element?: Entity): Vector3?",
            "Where the camera shows a point, with `z` its metres in front of the camera; nil behind it, or with no camera.",
            |call| {
                let (position, half) = (finite_vector(call, 0)?, screen_size(call, 1)? / 2.0);
                call.give(call.vm.play().and_then(|play| play.project(position)).map(|place| place * half.extend(1.0)))
            },
        ),
        function(
            "UI.GetBounds(element: Entity): Bounds?",
            "The rectangle that it takes up as things stand now, which also measures a text. In the world it is \
             counted from its canvas's entity. Nil if it is not shown, and outside a game.",
            bounds,
        ),
        function("UI.GetFocus(): Entity?", "The button that has the focus.", |call| {
            call.give(call.vm.play().and_then(|play| play.focused()))
        }),
        function("UI.ClearFocus()", "Gives the keys and the gamepad back to the game.", |call| {
            call.give(call.vm.play().map(|play| play.clear_focus()))
        }),
        function("UI.GetHovered(): Entity?", "The button, or the element that blocks the mouse, under it.", |call| {
            call.give(call.vm.play().and_then(|play| play.hovered()))
        }),
    ],
};

fn this(call: &Call<'_>) -> Outcome<EntityHandle> {
    let component: ComponentHandle = call.this()?;
    component.resolve(call.vm).map(|_| component.entity)
}

fn state(call: &Call<'_>) -> Outcome<ButtonState> {
    let entity = this(call)?;
    Ok(call.vm.play().map(|play| play.button_state(entity)).unwrap_or_default())
}

fn screen_size(call: &Call<'_>, element: usize) -> Outcome<Vec2> {
    let (element, play) = (call.arg::<Option<EntityHandle>>(element)?, call.vm.play());
    element.map(|element| element.resolve(call.vm)).transpose()?;
    let screen = play.map_or_else(Screen::default, |play| play.screen());
    let own = play.zip(element).map(|(play, it)| play.read_interface(it.world, |interface| interface.scale_of(it.key)));
    Ok(screen.size / own.transpose()?.unwrap_or_else(|| Canvas::default().scale(screen)))
}

fn bounds(call: &Call<'_>) -> Outcome<LuaValue> {
    let element: EntityHandle = call.arg(0)?;
    element.resolve(call.vm)?;
    let Some(play) = call.vm.play() else { return call.give(()) };
    let found = play.read_interface(element.world, |it| Some((it.frame(element.key)?, it.scale_of(element.key))))?;
    let Some((frame, scale)) = found else { return call.give(()) };
    let (rect, middle) = (frame.bounds(), if frame.place.is_some() { Vec2::ZERO } else { play.screen().size / 2.0 });
    let corner = |x: f32, y: f32| (Vec3::new(x - middle.x, middle.y - y, 0.0) / scale).to_script(call.vm);
    let corners = [("min", corner(rect.min.x, rect.max.y)?), ("max", corner(rect.max.x, rect.min.y)?)];
    Ok(LuaValue::Table(call.vm.lua.create_table_from(corners)?))
}
