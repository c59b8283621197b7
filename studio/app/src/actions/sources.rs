//! What can be done with the files that assets came from.

use loam_scene::Key;
use loam_ui_assets::icons;

use super::Action;
use crate::session::{Context, ImportRequest, OutsideRequest, ShellRequest, ViewRequest};

pub(crate) const REIMPORT: Action = Action::new("Reimport", icons::ARROWS_CLOCKWISE, |cx| {
    let all = cx.assets().expand_folders(&cx.session.selected_assets);
    match Vec::from_iter(all.into_iter().filter_map(|key| Some((key, cx.assets().source_file(key)?)))) {
        none if none.is_empty() => cx.warn("Nothing in the selection was imported from a file"),
        files => {
            let is_own =
                |(key, file): &(Key, std::path::PathBuf)| cx.session.project.may_read_source(*key) || !file.exists();
            let (own, foreign): (Vec<_>, Vec<_>) = files.into_iter().partition(is_own);
            cx.request(OutsideRequest::AskAboutLinks(foreign.into_iter().map(|(key, _)| key).collect()));
            if !own.is_empty() {
                cx.request(ImportRequest::Link(own));
            }
        }
    }
})
.key(egui::Modifiers::COMMAND, egui::Key::R)
.when(|cx| {
    let has_files = |asset: &loam_edit::Asset| asset.source.is_some() || asset.kind == loam_scene::AssetKind::Folder;
    cx.session.selected_assets.iter().any(|key| cx.assets().get(*key).is_some_and(|asset| has_files(&asset)))
});

pub(crate) const STORE_SOURCES: Action =
    Action::new("Store source files…", icons::PAINT_BRUSH, |cx| cx.request(ShellRequest::ChooseSources));

pub(crate) const OPEN_SCRIPTS: Action =
    Action::new("Open scripts in…", icons::ARROW_SQUARE_OUT, |cx| cx.request(OutsideRequest::ShowDialog));

pub(crate) const STOP_MIRRORING: Action =
    Action::new("Stop mirroring scripts", icons::LINK_BREAK, |cx| cx.request(OutsideRequest::Stop))
        .when(|cx| cx.session.outside.folder.is_some());

pub(crate) const RELINK_ALL: Action =
    Action::new("Relink missing textures…", icons::LINK, |cx| relink(cx, &cx.session.problems.missing_textures))
        .when(|cx| !cx.session.problems.missing_textures.is_empty());

pub(crate) const PREFERENCES: Action =
    Action::new("Preferences…", icons::SLIDERS, |cx| cx.request(ViewRequest::ShowPreferences))
        .key(egui::Modifiers::COMMAND, egui::Key::Comma);

/// Asks for a folder to look in.
pub(crate) fn relink(cx: &Context<'_>, textures: &[Key]) {
    cx.request(ShellRequest::ChooseImageFolder(textures.to_vec()));
}
