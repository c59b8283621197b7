//! Running and making the project's tests.

use loam_edit::Command;
use loam_ui_assets::icons;

use super::Action;
use crate::session::ViewRequest;

pub(super) const RUN_TESTS: Action =
    Action::new("Run tests", icons::FLASK, |cx| cx.request(ViewRequest::RunTests(Vec::new())));

pub(super) const NEW_TEST: Action = Action::new("New test", icons::FILE_CODE, |cx| {
    cx.request(ViewRequest::CreateAsset(Command::new("New test", |transaction| {
        let folder = transaction.folders("Tests")?;
        let name = transaction.assets().free_name(folder, "Game.test");
        transaction.create_script(folder, &name, include_str!("../../templates/NewTest.lua"))
    })));
});
