//! The blockout tool's modes, and what can be done to the selected brushes.

use egui::{Key, Modifiers};
use loam_edit::commands;
use loam_scene::brush::Form;
use loam_scene::builtin;
use loam_ui_assets::icons;

use super::view::change;
use super::{Action, Menu, has_world};
use crate::preferences::{BrushMode, ToolKind};
use crate::session::Context;

pub(super) const MENU: Menu = &[EDITING, CARVING];

macro_rules! mode {
    ($name:literal, $icon:ident, $mode:expr) => {
        Action::new($name, icons::$icon, |cx| take(cx, $mode))
            .when(has_world)
            .on_when(|cx| cx.session.tools.in_hand == ToolKind::Blockout($mode))
            .of_viewport()
    };
}

pub(super) const BLOCKOUT: Action = Action::new("Blockout", icons::WALL, |cx| take(cx, BrushMode::Draw(Form::Box)))
    .key(Modifiers::NONE, Key::B)
    .of_viewport()
    .when(has_world)
    .on_when(|cx| matches!(cx.session.tools.in_hand, ToolKind::Blockout(_)));

pub(crate) const DRAWING: &[&Action] = &[
    &mode!("Draw a box", CUBE, BrushMode::Draw(Form::Box)),
    &mode!("Draw a ramp", ANGLE, BrushMode::Draw(Form::Ramp)),
    &mode!("Draw stairs", STEPS, BrushMode::Draw(Form::Stairs)),
    &mode!("Draw a cylinder", CYLINDER, BrushMode::Draw(Form::Cylinder)),
    &mode!("Draw an arch", RAINBOW, BrushMode::Draw(Form::Arch)),
];

pub(crate) const EDITING: &[&Action] = &[
    &mode!("Reshape a brush", BOUNDING_BOX, BrushMode::Reshape).key(Modifiers::SHIFT, Key::B),
    &mode!("Extrude a face", ARROW_LINE_UP, BrushMode::Extrude),
    &mode!("Clip a brush", KNIFE, BrushMode::Clip),
    &mode!("Cut an opening", DOOR_OPEN, BrushMode::Cut),
    &mode!("Paint a face", PAINT_BUCKET, BrushMode::Paint),
];

pub(crate) const CARVING: &[&Action] = &[
    &Action::new("Subtract brushes", icons::SUBTRACT_SQUARE, |cx| {
        if let Some(open) = &cx.open {
            cx.request(commands::subtract_brushes(open.key, &open.world, cx.selection().entities()));
        }
    })
    .when(has_brush),
    &Action::new("Hollow brushes", icons::FRAME_CORNERS, |cx| {
        if let Some(open) = &cx.open {
            let thickness = cx.session.tools.wall_metres;
            cx.request(commands::hollow_brushes(open.key, &open.world, cx.selection().entities(), thickness));
        }
    })
    .when(has_brush),
];

fn take(cx: &Context<'_>, mode: BrushMode) {
    change(cx, |tools| tools.in_hand = ToolKind::Blockout(mode));
}

fn has_brush(cx: &Context<'_>) -> bool {
    let active = cx.open.as_ref().zip(cx.selection().active()).and_then(|(open, key)| open.world.entity(key));
    active.and_then(|entity| entity.component_of(&builtin::BRUSH.id)).is_some_and(|brush| brush.is_enabled())
}
