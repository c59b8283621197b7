use loam_edit::{Asset, Export};
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::icons;

use super::{Action, has_world};
use crate::session::{Context, ShellRequest};

pub(super) const WORLD: Action = Action::new("Export world…", icons::EXPORT, |cx| {
    cx.selection().world().into_iter().for_each(|world| choose_file(cx, world));
})
.when(has_world);

pub(super) const SELECTION: Action = Action::new("Export selection…", icons::SELECTION, |cx| {
    let (Some(open), entities) = (&cx.open, cx.selection().entities()) else { return };
    let name = match entities {
        [only] => open.world.entity(*only).map(|entity| entity.name()),
        _ => None,
    };
    let export = Export { selection: Some(entities.to_vec()), ..Export::of(open.key) };
    cx.request(ShellRequest::ChooseExport(export, name.unwrap_or("Selection").to_owned()));
})
// While a game runs, the selection is of its entities and not the project's.
.when(|cx| !cx.selection().entities().is_empty() && cx.session.play.is_none());

pub(crate) const ASSET: Action = Action::new("Export asset…", icons::PACKAGE, |cx| {
    selected_asset(cx).into_iter().for_each(|asset| choose_file(cx, asset));
})
.when(|cx| selected_asset(cx).is_some());

pub(super) const GAME: Action = Action::new("Export game as XML…", icons::CODE, |cx| {
    let name = cx.session.project.path().file_stem().unwrap_or_default().display().to_string();
    cx.request(ShellRequest::ChooseExport(Export::of(Asset::SETTINGS), name));
});

fn selected_asset(cx: &Context<'_>) -> Option<Key> {
    use AssetKind::{Material, Mesh, Model, Script, Sound, Source, Texture, Type, World};
    let [asset] = cx.session.selected_assets[..] else { return None };
    matches!(cx.assets().kind(asset)?, World | Type | Material | Model | Mesh | Script | Texture | Sound | Source)
        .then_some(asset)
}

fn choose_file(cx: &Context<'_>, asset: Key) {
    let name = cx.assets().info(asset).map(|info| info.name.to_string()).unwrap_or_default();
    cx.request(ShellRequest::ChooseExport(Export::of(asset), name));
}
