//! The Camera menu, and the digit keys of the bookmarks.

use egui::{Key, Modifiers};
use loam_scene::builtin;
use loam_ui_assets::icons;

use super::view::change;
use super::{Action, Menu, has_world};
use crate::preferences::NavigationPreset;
use crate::session::{CameraRequest, Context, Side};

pub(super) const MENU: Menu = &[SIDES, &[&FOUR_VIEWS, &STATISTICS], &[&LOOK_THROUGH, &ALIGN], PRESETS];

/// Under the name of a pane.
pub(crate) const PANE_MENU: Menu = &[SIDES, &[&FOUR_VIEWS, &STATISTICS], &[&LOOK_THROUGH, &ALIGN]];

const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(Modifiers::SHIFT);

macro_rules! side {
    ($name:literal, $icon:ident, $side:expr, $modifiers:expr, $key:ident) => {
        &Action::new($name, icons::$icon, |cx| cx.request(CameraRequest::LookFrom($side)))
            .key($modifiers, Key::$key)
            .of_viewport()
            .when(has_world)
    };
}

const SIDES: &[&Action] = &[
    side!("Perspective view", PERSPECTIVE, None, Modifiers::ALT, P),
    side!("Top view", ARROW_LINE_DOWN, Some(Side::Top), Modifiers::ALT, T),
    side!("Bottom view", ARROW_LINE_UP, Some(Side::Bottom), ALT_SHIFT, T),
    side!("Front view", ARROW_LINE_UP_RIGHT, Some(Side::Front), Modifiers::ALT, F),
    side!("Back view", ARROW_LINE_DOWN_LEFT, Some(Side::Back), ALT_SHIFT, F),
    side!("Right view", ARROW_LINE_LEFT, Some(Side::Right), Modifiers::ALT, R),
    side!("Left view", ARROW_LINE_RIGHT, Some(Side::Left), ALT_SHIFT, R),
];

pub(crate) const FOUR_VIEWS: Action =
    Action::new("Four views", icons::SQUARES_FOUR, |cx| change(cx, |tools| tools.four_views ^= true))
        .key(Modifiers::ALT, Key::W)
        .of_viewport()
        .on_when(|cx| cx.session.tools.four_views);

const STATISTICS: Action =
    Action::new("Frame statistics", icons::GAUGE, |cx| change(cx, |tools| tools.statistics ^= true))
        .on_when(|cx| cx.session.tools.statistics);

pub(crate) const LOOK_THROUGH: Action =
    Action::new("Look through camera", icons::VIDEO_CAMERA, |cx| cx.request(CameraRequest::LookThrough))
        .key(Modifiers::NONE, Key::Num0)
        .of_viewport()
        .when(has_world);

const ALIGN: Action = Action::new("Align camera to view", icons::FRAME_CORNERS, |cx| {
    selected_camera(cx).inspect(|camera| cx.request(CameraRequest::Align(*camera)));
})
.key(Modifiers::COMMAND, Key::Num0)
.of_viewport()
.when(|cx| selected_camera(cx).is_some());

macro_rules! preset {
    ($name:literal, $preset:ident) => {
        &Action::new($name, icons::MOUSE, |cx| change(cx, |tools| tools.navigation = NavigationPreset::$preset))
            .on_when(|cx| cx.session.tools.navigation == NavigationPreset::$preset)
    };
}

const PRESETS: &[&Action] =
    &[preset!("3ds Max navigation", Max), preset!("Blender navigation", Blender), preset!("Unity navigation", Unity)];

macro_rules! bookmarks {
    ($($number:literal $key:ident),*) => {
        &[$(
            &Action::new(concat!("Go to bookmark ", $number), icons::BOOKMARK_SIMPLE, |cx| {
                cx.request(CameraRequest::GoToBookmark($number));
            })
            .key(Modifiers::NONE, Key::$key).of_viewport()
            .when(has_world),
        )* $(
            &Action::new(concat!("Set bookmark ", $number), icons::BOOKMARK_SIMPLE, |cx| {
                cx.request(CameraRequest::SetBookmark($number));
            })
            .key(Modifiers::COMMAND, Key::$key).of_viewport()
            .when(has_world),
        )*]
    };
}

/// In no menu: the viewport's toolbar lists the bookmarks by name.
pub(crate) const BOOKMARKS: &[&Action] =
    bookmarks!(1 Num1, 2 Num2, 3 Num3, 4 Num4, 5 Num5, 6 Num6, 7 Num7, 8 Num8, 9 Num9);

fn selected_camera(cx: &Context<'_>) -> Option<loam_scene::Key> {
    let key = cx.selection().active()?;
    cx.open.as_ref()?.world.entity(key)?.component_of(&builtin::CAMERA.id).map(|_| key)
}
