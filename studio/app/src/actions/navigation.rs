//! Baking and showing the navigation mesh.

use loam_scene::AssetKind;
use loam_ui_assets::icons;

use super::{Action, view};
use crate::session::{Context, Edit};

pub(crate) const BAKE: Action = Action::new("Bake navigation", icons::MAP_TRIFOLD, |cx| {
    cx.open.iter().for_each(|open| cx.request(Edit::BakeNavigation(open.key)));
    if !cx.session.navigation.has_mesh() {
        view::change(cx, |tools| tools.navigation_mesh = true);
    }
})
.when(can_bake);

pub(crate) const SHOW: Action =
    Action::new("Navigation mesh", icons::MAP_TRIFOLD, |cx| view::change(cx, |tools| tools.navigation_mesh ^= true))
        .on_when(|cx| cx.session.tools.navigation_mesh);

fn can_bake(cx: &Context<'_>) -> bool {
    let is_world = cx.open.as_ref().is_some_and(|open| cx.assets().kind(open.key) == Some(AssetKind::World));
    is_world && cx.session.play.is_none() && cx.session.navigation.bake.is_none()
}
