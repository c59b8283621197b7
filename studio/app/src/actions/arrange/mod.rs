//! The Arrange menu. Locked entities are left where they are.

mod subject;

use egui::{Key, Modifiers};
use glam::{DQuat, DVec3};
use loam_edit::commands::{self, Manoeuvre, Motion};
use loam_scene::{AssetKind, arrange};
use loam_ui_assets::icons;
pub(crate) use subject::Subject;

use super::view::change;
use super::{Action, Menu, has_world};
use crate::placing::Pivot;
use crate::preferences::ToolKind;
use crate::session::{Context, Edit, OpenWorld};

pub(super) const MENU: Menu = &[
    &[&REPEAT],
    &[&TURN_LEFT, &TURN_RIGHT, &DROP, &ONTO_GRID, &REPLACE],
    &[&ARRAY, &MIRROR, &ALIGN, &VARY],
    SNAPPING,
    PIVOTS,
];

/// For the toolbar.
pub(crate) const OPTIONS_MENU: Menu = &[SNAPPING, PIVOTS];

const SNAPPING: &[&Action] = &[
    &TO_VERTICES,
    &Action::new("Snap to surfaces", icons::STACK_SIMPLE, |cx| change(cx, |tools| tools.placing.to_surfaces ^= true))
        .on_when(|cx| cx.session.tools.placing.to_surfaces),
    &Action::new("Tilt to surfaces", icons::ANGLE, |cx| change(cx, |tools| tools.placing.tilts ^= true))
        .on_when(|cx| cx.session.tools.placing.tilts),
];

pub(crate) const TO_VERTICES: Action =
    Action::new("Snap to vertices", icons::LINE_SEGMENTS, |cx| change(cx, |tools| tools.placing.to_vertices ^= true))
        .on_when(|cx| cx.session.tools.placing.to_vertices);

macro_rules! pivot {
    ($name:literal, $icon:ident, $pivot:ident) => {
        &Action::new($name, icons::$icon, |cx| change(cx, |tools| tools.placing.pivot = Pivot::$pivot))
            .on_when(|cx| cx.session.tools.placing.pivot == Pivot::$pivot)
    };
}

const PIVOTS: &[&Action] = &[
    pivot!("Pivot at the centre", CIRCLES_THREE, Center),
    pivot!("Pivot at the active entity", TARGET, Active),
    pivot!("Pivot at each entity", CIRCLES_FOUR, Each),
];

macro_rules! tool {
    ($name:literal, $icon:ident, $kind:ident) => {
        Action::new($name, icons::$icon, |cx| take_up(cx, ToolKind::$kind))
            .on_when(|cx| cx.session.tools.in_hand == ToolKind::$kind)
            .of_viewport()
    };
}

pub(super) const RULER: Action = tool!("Ruler", RULER, Ruler).key(Modifiers::NONE, Key::M).when(has_world);
pub(super) const PATH: Action = tool!("Draw a path", BEZIER_CURVE, Path).key(Modifiers::NONE, Key::P).when(has_world);
const ARRAY: Action = tool!("Array…", DOTS_NINE, Array).when(has_subject);
const MIRROR: Action = tool!("Mirror…", FLIP_HORIZONTAL, Mirror).when(has_subject);
const ALIGN: Action =
    tool!("Align or distribute…", ALIGN_LEFT, Align).when(|cx| has_subject(cx) && cx.selection().entities().len() > 1);
const VARY: Action = tool!("Random yaw and scale…", DICE_FIVE, Vary).when(has_subject);

const REPEAT: Action = Action::new("Repeat last move", icons::REPEAT, |cx| {
    cx.session.move_to_repeat().into_iter().for_each(|last| perform(cx, last));
})
.key(Modifiers::SHIFT, Key::R)
.of_viewport()
.when(|cx| has_subject(cx) && cx.session.last_move().is_some());

const TURN_LEFT: Action = Action::new("Quarter turn left", icons::ARROW_COUNTER_CLOCKWISE, |cx| turn(cx, 90.0))
    .key(Modifiers::SHIFT, Key::Q)
    .of_viewport()
    .when(has_subject);

const TURN_RIGHT: Action = Action::new("Quarter turn right", icons::ARROW_CLOCKWISE, |cx| turn(cx, -90.0))
    .key(Modifiers::SHIFT, Key::E)
    .of_viewport()
    .when(has_subject);

const DROP: Action = Action::new("Drop to the floor", icons::ARROW_LINE_DOWN, |cx| {
    on_subject(cx, |open, subject| {
        let falls = arrange::falls(&arrange::measure(&open.world, &subject.entities, cx.session), cx.session);
        cx.request(commands::arranging("Drop", open.key, &open.world, &subject.entities, move |editor, _| {
            arrange::shift(editor, &falls).map(|()| None)
        }));
    });
})
.key(Modifiers::NONE, Key::End)
.of_viewport()
.when(super::edit::has_entities);

const ONTO_GRID: Action = Action::new("Move onto the grid", icons::HASH, |cx| {
    let step = cx.session.tools.grid_step();
    on_subject(cx, |open, subject| {
        cx.request(commands::arranging("Snap", open.key, &open.world, &subject.entities, move |editor, keys| {
            arrange::snap_to_grid(editor, keys, step).map(|()| None)
        }));
    });
})
.when(has_subject);

pub(super) const REPLACE: Action = Action::new("Replace selection with asset", icons::SWAP, |cx| {
    let Some(asset) = replacement(cx) else {
        return cx.warn("Click a model or type in Assets first. The entities stay selected");
    };
    on_subject(cx, |open, subject| {
        cx.request(commands::arranging("Replace", open.key, &open.world, &subject.entities, move |editor, keys| {
            arrange::replace(editor, keys, asset).map(|()| Some(keys.to_vec()))
        }));
        cx.request(Edit::SelectAssets(Vec::new()));
    });
})
.when(|cx| has_subject(cx) && (cx.session.selected_assets.is_empty() || replacement(cx).is_some()));

fn replacement(cx: &Context<'_>) -> Option<loam_scene::Key> {
    let [asset] = cx.session.selected_assets[..] else { return None };
    AssetKind::Type.accepts(cx.assets().kind(asset)?).then_some(asset)
}

fn take_up(cx: &Context<'_>, kind: ToolKind) {
    change(cx, |tools| tools.in_hand = if tools.in_hand == kind { ToolKind::Select } else { kind });
}

fn turn(cx: &Context<'_>, degrees: f64) {
    let motion = Motion::Rotate { pivot: DVec3::ZERO, rotation: DQuat::from_rotation_y(degrees.to_radians()) };
    perform(cx, Manoeuvre { motion, about_each: cx.session.tools.placing.pivot == Pivot::Each, copies: false });
}

/// About the selection's pivot, wherever that is now.
fn perform(cx: &Context<'_>, manoeuvre: Manoeuvre) {
    on_subject(cx, |open, subject| {
        let pivot = if matches!(manoeuvre.motion, Motion::Rotate { .. }) { subject.hinge } else { subject.pivot };
        let manoeuvre = Manoeuvre { motion: manoeuvre.motion.about(pivot), ..manoeuvre };
        if let Some(command) = subject.command(cx, open, manoeuvre) {
            cx.request(command);
            cx.request(Edit::NoteMove(manoeuvre));
        }
    });
}

fn on_subject(cx: &Context<'_>, act: impl FnOnce(&OpenWorld, &Subject)) {
    match cx.open.as_ref().zip(Subject::find(cx)) {
        Some((open, subject)) => act(open, &subject),
        None => cx.warn("The selection is locked"),
    }
}

fn has_subject(cx: &Context<'_>) -> bool {
    has_world(cx) && cx.selection().active().is_some()
}
