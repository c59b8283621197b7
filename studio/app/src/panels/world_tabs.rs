//! The strip of open worlds above the viewport. It appears with the second one.

use egui::{Button, Frame, RichText, Ui, WidgetInfo, WidgetType};
use loam_edit::Selection;
use loam_scene::{Key, Library};
use loam_ui_assets::{Tokens, icon_button, icons};

use super::layout::tab_strip;
use crate::looks::{asset_color, asset_icon};
use crate::session::{Context, Edit, ViewRequest};

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>) {
    let worlds = Vec::from_iter(cx.session.world_tabs.worlds());
    if worlds.len() < 2 || cx.session.play.is_some() {
        return;
    }
    let front = cx.selection().world();
    tab_strip(ui, "world tabs", front, |ui, has_turned| {
        for &world in &worlds {
            let tab = ui.push_id(world, |ui| show_tab(ui, cx, world, &worlds)).response;
            if has_turned && front == Some(world) {
                tab.scroll_to_me(None);
            }
        }
    });
}

fn show_tab(ui: &mut Ui, cx: &Context<'_>, world: Key, all: &[Key]) {
    let Some(info) = cx.assets().info(world) else { return };
    let (tokens, is_in_front) = (Tokens::of(ui.ctx()), cx.selection().world() == Some(world));
    let (fill, color) = if is_in_front { (tokens.selection, tokens.text) } else { (tokens.raised, tokens.text_dim) };
    Frame::new().fill(fill).corner_radius(Tokens::RADIUS).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let icon = RichText::new(asset_icon(info.kind)).color(asset_color(info.kind, tokens));
        let path = cx.assets().path(world);
        let tab = ui.add(Button::new((icon, RichText::new(&*info.name).color(color))).fill(fill)).on_hover_text(&path);
        tab.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_in_front, format!("{path} tab")));
        if tab.clicked() && !is_in_front {
            cx.request(Edit::Select(Selection::new(world, [])));
        }
        if icon_button(ui, icons::X, &format!("Close {path}"), None).clicked() || tab.middle_clicked() {
            cx.request(ViewRequest::CloseWorldTab(world));
        }
        tab.context_menu(|ui| {
            if ui.button("Close the others").clicked() {
                all.iter().filter(|other| **other != world).for_each(|it| cx.request(ViewRequest::CloseWorldTab(*it)));
            }
            if ui.button("Show in Assets").clicked() {
                cx.request(ViewRequest::RevealAsset(world));
            }
        });
    });
}
