//! What can be done with assets, from whichever panel.

mod animating;
mod deleting;
mod placing;
mod sky;

pub(crate) use animating::play_on;
pub(super) use deleting::delete;
pub(crate) use deleting::{deletion, deletion_question, remove_orphans};
use loam_edit::{Command, Selection};
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::icons;
pub(crate) use placing::{add_to_world, apply_to, is_applicable, is_paint, is_placeable, paint, place, placement};
pub(crate) use sky::{is_panorama, use_as_sky};

use super::{Action, Menu, edit, graphs, menu_button, scripts};
use crate::looks::{counted, inclusion_verb};
use crate::session::{Context, Edit, ImportRequest, ShellRequest, ViewRequest};
use crate::tab::Tab;

/// Makes things in the folder that the Assets panel shows.
pub(crate) const FOLDER_MENU: Menu = &[
    &[
        &Action::new("New folder", icons::FOLDER_PLUS, |cx| create(cx, AssetKind::Folder, None)),
        &Action::new("New script", icons::FILE_CODE, |cx| create_script(cx, &scripts::CLASS, None)),
        &Action::new("New message", icons::ENVELOPE_SIMPLE, |cx| create_script(cx, &scripts::MESSAGE, None)),
        &Action::new("New rule", icons::SCALES, |cx| create_script(cx, &scripts::RULE, None)),
        &Action::new("New module", icons::PACKAGE, |cx| create_script(cx, &scripts::MODULE, None)),
        &Action::new("New graph", icons::FLOW_ARROW, |cx| create(cx, AssetKind::Graph, None)),
        &Action::new("New material", icons::PALETTE, |cx| create(cx, AssetKind::Material, None)),
        &Action::new("New world", icons::GLOBE_HEMISPHERE_WEST, |cx| create(cx, AssetKind::World, None)),
    ],
    &[&Action::new("Import here…", icons::DOWNLOAD_SIMPLE, |cx| {
        let folder = shown_folder(cx).map(|key| cx.assets().path(key));
        cx.request(ShellRequest::ChooseImports(Some(folder.unwrap_or_default())));
    })],
    &[&Action::new("Replace materials here…", icons::SWAP, |cx| {
        cx.request(Edit::SelectAssets(cx.session.folder.into_iter().collect()));
        cx.request(ViewRequest::ShowTab(Tab::PROPERTIES));
    })
    .when(|cx| cx.session.folder.is_some())],
];

/// For the selected assets.
const ASSET_MENU: Menu = &[
    &[&edit::RENAME, &edit::DUPLICATE, &edit::DELETE],
    &[&super::arrange::REPLACE],
    &[&super::sources::REIMPORT, &super::export::ASSET],
    &[&Action::new("Always include", icons::PUSH_PIN, |cx| set_always_include(cx, !are_always_included(cx)))
        .on_when(are_always_included)],
];

/// Makes an asset in the named folder, or else in the one on show.
pub(crate) fn create(cx: &Context<'_>, kind: AssetKind, folder: Option<&'static str>) {
    let shown = shown_folder(cx);
    let noun = kind.name().to_lowercase();
    cx.request(ViewRequest::CreateAsset(Command::new(format!("New {noun}"), move |transaction| {
        let parent = folder.map_or(Ok(shown), |folder| transaction.folders(folder))?;
        if kind == AssetKind::Graph {
            return graphs::create(transaction, parent, "New graph");
        }
        let name = transaction.assets().free_name(parent, &format!("New {noun}"));
        transaction.create(parent, &name, kind)
    })));
}

pub(super) fn create_script(cx: &Context<'_>, template: &'static scripts::Template, folder: Option<&'static str>) {
    let shown = shown_folder(cx);
    cx.request(ViewRequest::CreateAsset(Command::new(template.step, move |transaction| {
        let parent = folder.map_or(Ok(shown), |folder| transaction.folders(folder))?;
        let name = transaction.assets().free_name(parent, template.name);
        transaction.create_script(parent, &name, template.text)
    })));
}

/// For a right click on an asset, which has selected it.
pub(crate) fn show_menu(ui: &mut egui::Ui, cx: &Context<'_>, key: Key) {
    let Some(asset) = cx.assets().get(key) else { return };
    if cx.open.is_some() && is_placeable(cx, key) && menu_button(ui, icons::PLUS, "Add to the world", "") {
        add_to_world(cx, key);
    }
    if super::tools::title(cx, key).is_some() && menu_button(ui, super::tools::ICON, "Run", "") {
        cx.request(Edit::RunTool(key));
    }
    if crate::testing::is_test(cx.assets(), key) && menu_button(ui, icons::FLASK, "Run", "") {
        cx.request(ViewRequest::RunTests(vec![key]));
    }
    let opening = match asset.kind {
        AssetKind::Folder | AssetKind::World | AssetKind::Script | AssetKind::Graph | AssetKind::Source => Some("Open"),
        AssetKind::Type => Some("Edit type"),
        AssetKind::Model => Some("Show its parts"),
        _ => None,
    };
    if opening.is_some_and(|name| menu_button(ui, icons::ARROW_SQUARE_OUT, name, "Enter")) {
        open(cx, key);
    }
    if AssetKind::Type.accepts(asset.kind) {
        super::types::EXTEND.menu_item(ui, cx);
    }
    if asset.kind == AssetKind::Texture && menu_button(ui, icons::PALETTE, "Make a material of it", "") {
        let command = Command::new("New material", move |transaction| transaction.material_of_texture(key));
        cx.request(ViewRequest::CreateAsset(command));
    }
    if asset.kind == AssetKind::Texture && cx.open.is_some() && menu_button(ui, icons::SUN, "Use as the sky", "") {
        use_as_sky(cx, key);
    }
    if asset.kind == AssetKind::Texture
        && cx.open.is_some()
        && menu_button(ui, icons::MOUNTAINS, "Make a terrain of it", "")
    {
        super::terrain::create_from(cx, key);
    }
    if asset.parent != cx.session.folder && menu_button(ui, icons::FOLDER_OPEN, "Show in its folder", "") {
        cx.request(ViewRequest::RevealAsset(key));
    }
    if cx.session.team.is_shared {
        super::team::history_item(ui, cx, key, &cx.assets().path(key));
    }
    super::show_menu(ui, ASSET_MENU, cx);
}

/// What a double click does.
pub(crate) fn open(cx: &Context<'_>, key: Key) {
    match cx.assets().kind(key) {
        Some(AssetKind::Folder | AssetKind::Model) => cx.request(Edit::ShowFolder(Some(key))),
        Some(AssetKind::World) => cx.request(Edit::Select(Selection::new(key, []))),
        Some(AssetKind::Type) => super::types::open(cx, Selection::new(key, []), None),
        Some(AssetKind::Script) => cx.request(ViewRequest::OpenScript(key, None)),
        Some(AssetKind::Graph) => cx.request(ViewRequest::OpenGraph(key, Vec::new())),
        Some(AssetKind::Source) => cx.request(ImportRequest::Open(key)),
        _ => cx.request(ViewRequest::ShowTab(Tab::PROPERTIES)),
    }
}

/// Marks the selected assets, or clears their marks.
pub(crate) fn set_always_include(cx: &Context<'_>, include: bool) {
    let keys = cx.session.selected_assets.clone();
    cx.request(Command::new(format!("{} {}", inclusion_verb(include), subject(cx, &keys)), move |transaction| {
        keys.iter().try_for_each(|key| transaction.set_always_include(*key, include))
    }));
}

pub(crate) fn rename(cx: &Context<'_>, key: Key, name: String) {
    let Some(asset) = cx.assets().get(key) else { return };
    if (asset.script.is_some() || asset.kind == AssetKind::Graph) && asset.name != name.trim() {
        let renaming = loam_edit::Renaming { script: key, old_name: asset.name.clone(), new_name: name.trim().into() };
        return cx.request(ViewRequest::RenameScript(renaming));
    }
    let label = format!("Rename {} to {name}", asset.name);
    cx.request(Command::new(label, move |transaction| transaction.move_asset(key, asset.parent, name.trim())));
}

pub(crate) fn move_into(cx: &Context<'_>, keys: &[Key], folder: Option<Key>) {
    let moved = Vec::from_iter(keys.iter().filter_map(|key| Some((*key, cx.assets().get(*key)?.name.clone()))));
    cx.request(Command::new(format!("Move {}", subject(cx, keys)), move |transaction| {
        moved.iter().try_for_each(|(key, name)| transaction.move_asset(*key, folder, name))
    }));
}

/// Folders and models cannot be.
pub(super) fn can_be_duplicated(cx: &Context<'_>, keys: &[Key]) -> bool {
    let is_fixed = |key: &Key| matches!(cx.assets().kind(*key), Some(AssetKind::Folder | AssetKind::Model));
    keys.is_empty() || !keys.iter().all(is_fixed)
}

pub(super) fn duplicate(cx: &Context<'_>, keys: &[Key]) {
    let Some((&first, rest)) = keys.split_first() else { return };
    let rest = rest.to_vec();
    cx.request(ViewRequest::CreateAsset(Command::new(
        format!("Duplicate {}", subject(cx, keys)),
        move |transaction| {
            rest.iter().try_for_each(|key| transaction.duplicate_asset(*key).map(drop))?;
            transaction.duplicate_asset(first)
        },
    )));
}

/// How a label speaks of these assets.
pub(crate) fn subject(cx: &Context<'_>, keys: &[Key]) -> String {
    match keys {
        [only] => cx.assets().get(*only).map(|asset| asset.name.to_string()).unwrap_or_default(),
        all => counted(all.len(), "asset", "assets"),
    }
}

/// The folder on show, or the one that holds the model on show.
fn shown_folder(cx: &Context<'_>) -> Option<Key> {
    cx.assets().lineage(cx.session.folder?).find(|key| cx.assets().kind(*key) == Some(AssetKind::Folder))
}

fn are_always_included(cx: &Context<'_>) -> bool {
    cx.session.selected_assets.iter().all(|key| cx.assets().get(*key).is_some_and(|asset| asset.always_include))
}
