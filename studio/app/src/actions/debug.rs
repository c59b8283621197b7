use egui::{Key, Modifiers};
use loam_runtime::debug::Resume;
use loam_ui_assets::icons;

use super::Action;
use crate::session::{Context, DebugRequest};

pub(crate) const STEPS: &[&Action] = &[&BREAK_NOW, &STEP_OVER, &STEP_INTO, &STEP_OUT];
pub(super) const BREAKPOINTS: &[&Action] = &[&TOGGLE_BREAKPOINT, &BREAK_ON_ERROR, &REMOVE_BREAKPOINTS];

const BREAK_NOW: Action = Action::new("Break now", icons::HAND_PALM, |cx| cx.request(DebugRequest::BreakNow))
    .key(Modifiers::SHIFT, Key::F9)
    .when(|cx| cx.session.play.as_ref().is_some_and(|play| !play.is_at_stop))
    .while_typing_too();

const STEP_OVER: Action = Action::new("Step over", icons::ARROW_ARC_RIGHT, |cx| resume(cx, Resume::StepOver))
    .key(Modifiers::NONE, Key::F10)
    .when(is_stopped)
    .while_typing_too();

const STEP_INTO: Action = Action::new("Step into", icons::ARROW_LINE_DOWN, |cx| resume(cx, Resume::StepInto))
    .key(Modifiers::NONE, Key::F11)
    .when(is_stopped)
    .while_typing_too();

const STEP_OUT: Action = Action::new("Step out", icons::ARROW_LINE_UP, |cx| resume(cx, Resume::StepOut))
    .key(Modifiers::SHIFT, Key::F11)
    .when(is_stopped)
    .while_typing_too();

const TOGGLE_BREAKPOINT: Action =
    Action::new("Toggle breakpoint", icons::RECORD, |cx| cx.request(DebugRequest::ToggleAtCursor))
        .key(Modifiers::NONE, Key::F9)
        .when(|cx| cx.session.debugging.script_in_front.is_some())
        .while_typing_too();

pub(crate) const BREAK_ON_ERROR: Action = Action::new("Break on error", icons::BUG, |cx| {
    cx.request(DebugRequest::BreakOnError(!cx.session.debugging.breaks_on_error()))
})
.on_when(|cx| cx.session.debugging.breaks_on_error());

const REMOVE_BREAKPOINTS: Action =
    Action::new("Remove all breakpoints", icons::TRASH, |cx| cx.request(DebugRequest::RemoveAllBreakpoints))
        .when(|cx| cx.session.debugging.all_marks().next().is_some());

fn resume(cx: &Context<'_>, resume: Resume) {
    cx.request(DebugRequest::Resume(resume));
}

pub(super) fn is_stopped(cx: &Context<'_>) -> bool {
    cx.session.current_stop().is_some()
}
