use egui::{Key, Modifiers};
use loam_ui_assets::icons;

use super::{Action, CTRL_SHIFT};
use crate::session::{BuildRequest, Context, ViewRequest};
use crate::tab::Tab;

pub(super) const SHOW: Action =
    Action::new("Build…", icons::PACKAGE, |cx| cx.request(ViewRequest::ShowTab(Tab::BUILD)));

pub(super) const NOW: Action =
    Action::new("Build now", icons::HAMMER, |cx| cx.request(BuildRequest::Start { then_runs: false }))
        .key(Modifiers::COMMAND, Key::B)
        .when(is_idle);

pub(super) const AND_RUN: Action =
    Action::new("Build and run", icons::ROCKET_LAUNCH, |cx| cx.request(BuildRequest::Start { then_runs: true }))
        .key(CTRL_SHIFT, Key::B)
        .when(is_idle);

fn is_idle(cx: &Context<'_>) -> bool {
    cx.session.building.running.is_none()
}
