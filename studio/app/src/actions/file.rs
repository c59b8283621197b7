use egui::{Key, Modifiers};
use loam_edit::{Asset, Command};
use loam_scene::AssetKind;
use loam_ui_assets::icons;

use super::{Action, CTRL_SHIFT, Menu, assets, build, export};
use crate::session::{Context, Edit, ShellRequest, ViewRequest};
use crate::tab::Tab;

pub(super) const MENU: Menu = &[
    &[&NEW_PROJECT, &OPEN_PROJECT, &CLONE_PROJECT, &SAVE_COPY, &RECOVERY],
    &[&NEW_WORLD, &DUPLICATE_WORLD, &IMPORT],
    &[&export::WORLD, &export::SELECTION, &export::ASSET, &export::GAME],
    &[&build::SHOW, &build::NOW, &build::AND_RUN],
    &[&super::sources::REIMPORT, &super::sources::STORE_SOURCES, &super::sources::RELINK_ALL],
    &[&SET_CHECKPOINT, &REVERT_TO_CHECKPOINT],
    &[&WORLD_SETTINGS, &PROJECT_SETTINGS],
    &[&CLOSE_PROJECT, &QUIT],
];

const NEW_PROJECT: Action =
    Action::new("New project…", icons::FILE_PLUS, |cx| cx.request(ShellRequest::NewProject("empty")))
        .key(CTRL_SHIFT, Key::N)
        .while_typing_too();

const OPEN_PROJECT: Action =
    Action::new("Open project…", icons::FOLDER_OPEN, |cx| cx.request(ShellRequest::ChooseProject))
        .key(Modifiers::COMMAND, Key::O)
        .while_typing_too();

const CLONE_PROJECT: Action =
    Action::new("Clone from Git…", icons::GIT_BRANCH, |cx| cx.request(ShellRequest::CloneProject));

const SAVE_COPY: Action = Action::new("Save a copy…", icons::FLOPPY_DISK, |cx| cx.request(ShellRequest::SaveCopy));

const RECOVERY: Action =
    Action::new("Backups and recovery…", icons::LIFEBUOY, |cx| cx.request(ShellRequest::ShowRecovery));

pub(crate) const NEW_WORLD: Action =
    Action::new("New world", icons::GLOBE_HEMISPHERE_WEST, |cx| assets::create(cx, AssetKind::World, Some("Worlds")))
        .key(Modifiers::COMMAND, Key::N);

const DUPLICATE_WORLD: Action = Action::new("Duplicate world", icons::COPY_SIMPLE, |cx| {
    if let Some(key) = cx.selection().world() {
        let command = Command::new("Duplicate world", move |transaction| transaction.duplicate_asset(key));
        cx.request(ViewRequest::CreateAsset(command));
    }
})
.when(shows_world);

pub(crate) const IMPORT: Action =
    Action::new("Import…", icons::DOWNLOAD_SIMPLE, |cx| cx.request(ShellRequest::ChooseImports(None)))
        .key(Modifiers::COMMAND, Key::I);

pub(crate) const SET_CHECKPOINT: Action =
    Action::new("Set checkpoint", icons::FLAG, |cx| cx.request(Edit::SetCheckpoint))
        .key(Modifiers::COMMAND, Key::S)
        .while_typing_too();

pub(crate) const REVERT_TO_CHECKPOINT: Action =
    Action::new("Revert to checkpoint", icons::CLOCK_COUNTER_CLOCKWISE, |cx| cx.request(Edit::RevertToCheckpoint))
        .when(|cx| cx.session.project.checkpoint_time().is_some());

pub(crate) const WORLD_SETTINGS: Action =
    Action::new("World settings", icons::SUN, |cx| show_settings(cx, cx.selection().world())).when(shows_world);

pub(crate) const PROJECT_SETTINGS: Action =
    Action::new("Project settings", icons::GEAR, |cx| show_settings(cx, Some(Asset::SETTINGS)));

const CLOSE_PROJECT: Action = Action::new("Close project", icons::HOUSE, |cx| cx.request(ShellRequest::CloseProject));

const QUIT: Action = Action::new("Quit", icons::SIGN_OUT, |cx| cx.request(ShellRequest::Quit))
    .key(Modifiers::COMMAND, Key::Q)
    .while_typing_too();

/// And not a type.
fn shows_world(cx: &Context<'_>) -> bool {
    cx.open.as_ref().is_some_and(|open| !cx.session.is_type(open.key))
}

fn show_settings(cx: &Context<'_>, asset: Option<loam_scene::Key>) {
    cx.request(Edit::SelectAssets(asset.into_iter().collect()));
    cx.request(ViewRequest::ShowTab(Tab::PROPERTIES));
}
