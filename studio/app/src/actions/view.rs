use egui::{Key, Modifiers};
use loam_render::ViewMode;
use loam_ui_assets::icons;

use super::{Action, Menu, has_world};
use crate::preferences::{GizmoKind, ToolKind, Tools};
use crate::session::{Context, Edit, ViewRequest};

pub(super) const MENU: Menu = &[
    GIZMOS,
    TOOLS,
    &[&LOCAL_SPACE, &SNAP],
    &[&FRAME, &GRID, &EFFECTS, &NEARBY_COLLIDERS, &super::navigation::SHOW, &DEBUG_SHAPES, &super::interface::SHOW],
    super::interface::SHAPES,
    VIEWS,
    &[&LIGHT_THEME],
];

pub(crate) const RESET_LAYOUT: Action =
    Action::new("Reset layout", icons::LAYOUT, |cx| cx.request(ViewRequest::ResetLayout));

pub(crate) const HELP_MENU: Menu = &[&[&Action::new("Controls and shortcuts", icons::KEYBOARD, |cx| {
    cx.request(ViewRequest::ShowShortcuts);
})
.key(Modifiers::NONE, Key::F1)]];

pub(crate) const GIZMOS: &[&Action] = &[
    &Action::new("Move", icons::ARROWS_OUT_CARDINAL, |cx| take_gizmo(cx, GizmoKind::Move))
        .key(Modifiers::NONE, Key::W)
        .of_viewport()
        .on_when(|cx| has_gizmo(cx, GizmoKind::Move)),
    &Action::new("Rotate", icons::ARROWS_CLOCKWISE, |cx| take_gizmo(cx, GizmoKind::Rotate))
        .key(Modifiers::NONE, Key::E)
        .of_viewport()
        .on_when(|cx| has_gizmo(cx, GizmoKind::Rotate)),
    &Action::new("Scale", icons::RESIZE, |cx| take_gizmo(cx, GizmoKind::Scale))
        .key(Modifiers::NONE, Key::R)
        .of_viewport()
        .on_when(|cx| has_gizmo(cx, GizmoKind::Scale)),
];

/// Those that take over the pointer.
pub(crate) const TOOLS: &[&Action] = &[
    &super::arrange::RULER,
    &super::arrange::PATH,
    &super::brush::BLOCKOUT,
    &super::terrain::TOOL,
    &super::habits::SCATTER,
];

macro_rules! view_mode {
    ($name:literal, $icon:ident, $mode:ident, $key:ident) => {
        &Action::new($name, icons::$icon, |cx| change(cx, |tools| tools.view = ViewMode::$mode))
            .key(Modifiers::ALT, Key::$key)
            .of_viewport()
            .on_when(|cx| cx.session.tools.view == ViewMode::$mode)
    };
}

/// In the order of [`ViewMode`].
pub(crate) const VIEWS: &[&Action] = &[
    view_mode!("Shaded", SPHERE, Shaded, Num1),
    view_mode!("Wire", POLYGON, Wire, Num2),
    view_mode!("Unlit", PALETTE, Unlit, Num3),
    view_mode!("Normals", ARROW_LINE_UP, Normals, Num4),
    view_mode!("UVs", CHECKERBOARD, Uvs, Num5),
];

pub(crate) const LOCAL_SPACE: Action =
    Action::new("Local space", icons::VECTOR_THREE, |cx| change(cx, |tools| tools.local_space ^= true))
        .key(Modifiers::NONE, Key::X)
        .of_viewport()
        .on_when(|cx| cx.session.tools.local_space);

pub(crate) const SNAP: Action = Action::new("Snap", icons::MAGNET, |cx| change(cx, |tools| tools.snapping ^= true))
    .on_when(|cx| cx.session.tools.snapping)
    .of_viewport();

pub(crate) const FRAME: Action =
    Action::new("Frame selection", icons::CROSSHAIR, |cx| cx.request(ViewRequest::FrameSelection))
        .key(Modifiers::NONE, Key::F)
        .when(has_world);

pub(crate) const GRID: Action = Action::new("Grid", icons::GRID_NINE, |cx| change(cx, |tools| tools.grid ^= true))
    .on_when(|cx| cx.session.tools.grid)
    .of_viewport();

pub(crate) const EFFECTS: Action =
    Action::new("Effects", icons::CLOUD_FOG, |cx| change(cx, |tools| tools.effects ^= true))
        .on_when(|cx| cx.session.tools.effects);

pub(crate) const NEARBY_COLLIDERS: Action =
    Action::new("Nearby colliders", icons::CUBE_TRANSPARENT, |cx| change(cx, |tools| tools.nearby_colliders ^= true))
        .on_when(|cx| cx.session.tools.nearby_colliders);

pub(crate) const DEBUG_SHAPES: Action =
    Action::new("Debug shapes", icons::SHAPES, |cx| change(cx, |tools| tools.debug_shapes ^= true))
        .on_when(|cx| cx.session.tools.debug_shapes);

const LIGHT_THEME: Action =
    Action::new("Light theme", icons::CIRCLE_HALF, |cx| change(cx, |tools| tools.light_theme ^= true))
        .on_when(|cx| cx.session.tools.light_theme);

pub(crate) fn change(cx: &Context<'_>, change: impl FnOnce(&mut Tools)) {
    let mut tools = cx.session.tools;
    change(&mut tools);
    cx.request(Edit::SetTools(tools));
}

fn take_gizmo(cx: &Context<'_>, gizmo: GizmoKind) {
    change(cx, |tools| (tools.gizmo, tools.in_hand) = (gizmo, ToolKind::Select));
}

fn has_gizmo(cx: &Context<'_>, gizmo: GizmoKind) -> bool {
    (cx.session.tools.gizmo, cx.session.tools.in_hand) == (gizmo, ToolKind::Select)
}
