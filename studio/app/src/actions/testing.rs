//! Running and making the project's tests.

use loam_ui_assets::icons;

use super::Action;
use super::assets::create_script;
use super::scripts::Template;
use crate::session::ViewRequest;

pub(super) const RUN_TESTS: Action =
    Action::new("Run tests", icons::FLASK, |cx| cx.request(ViewRequest::RunTests(Vec::new())));

const TEST: Template =
    Template { step: "New test", name: "Game.test", text: include_str!("../../templates/NewTest.lua") };

pub(super) const NEW_TEST: Action =
    Action::new("New test", icons::FILE_CODE, |cx| create_script(cx, &TEST, Some("Tests")));
