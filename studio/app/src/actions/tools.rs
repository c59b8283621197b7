//! The Tools menu: the edit scripts that the project keeps.

use egui::{KeyboardShortcut, Ui};
use loam_scene::{AssetKind, Key, ScriptRole};
use loam_ui_assets::icons;

use super::assets::create_script;
use super::scripts::Template;
use super::{Action, Menu, habits, menu_button};
use crate::session::{Context, Edit};

pub(crate) const TITLE: &str = "Tools";
pub(crate) const ICON: &str = icons::WRENCH;

pub(super) const MENU: Menu = &[&[&habits::PALETTE, &NEW_TOOL], &[&super::navigation::BAKE]];

const TOOL: Template =
    Template { step: "New tool", name: "Line up.tool", text: include_str!("../../templates/NewTool.lua") };

const NEW_TOOL: Action = Action::new("New tool", icons::FILE_CODE, |cx| create_script(cx, &TOOL, Some("Tools")));

/// The project's tools, each with its title, in order of those.
pub(crate) fn all(cx: &Context<'_>) -> Vec<(String, Key)> {
    let scripts = cx.assets().of_kind(AssetKind::Script).into_iter();
    let mut tools = Vec::from_iter(scripts.filter_map(|key| Some((title(cx, key)?, key))));
    tools.sort_by_cached_key(|(title, _)| title.to_lowercase());
    tools
}

/// A tool's name without its suffix. Anything else has none.
pub(crate) fn title(cx: &Context<'_>, key: Key) -> Option<String> {
    let asset = cx.assets().get(key)?;
    let is_tool = asset.kind == AssetKind::Script && ScriptRole::of(&asset.name) == ScriptRole::Tool;
    asset.name.rsplit_once('.').filter(|_| is_tool).map(|(title, _)| title.to_owned())
}

/// What the keymap knows a tool by. It holds through a rename.
pub(crate) fn id(key: Key) -> String {
    format!("tool {}", key.bits())
}

pub(crate) fn shortcuts(cx: &Context<'_>, key: Key) -> Vec<KeyboardShortcut> {
    cx.session.keymap.shortcuts(&id(key), &[])
}

pub(crate) fn shortcut_text(ui: &Ui, cx: &Context<'_>, key: Key) -> String {
    shortcuts(cx, key).first().map(|shortcut| ui.ctx().format_shortcut(shortcut)).unwrap_or_default()
}

/// The end of the menu.
pub(crate) fn show_scripts(ui: &mut Ui, cx: &Context<'_>) {
    for (index, (title, key)) in all(cx).into_iter().enumerate() {
        if index == 0 {
            ui.separator();
        }
        if menu_button(ui, ICON, &title, &shortcut_text(ui, cx, key)) {
            cx.request(Edit::RunTool(key));
        }
    }
}
