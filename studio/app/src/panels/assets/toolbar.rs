//! The controls above the assets.

use egui::{Align, Button, Layout, Popup, PopupCloseBehavior, RichText, Ui, WidgetInfo, WidgetType, vec2};
use loam_scene::{AssetKind, Library};
use loam_ui_assets::{Tokens, icon_button, icon_toggle, icons, search_field};

use super::AssetLayout;
use super::listing::{Filter, Listing, Order};
use crate::actions::{self, assets, file, menu_button};
use crate::looks::{asset_icon, byte_size, counted};
use crate::panels::toolbar;
use crate::session::{Context, Edit};

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>, filter: &mut Filter, layout: &mut AssetLayout) {
    toolbar(ui, Layout::left_to_right, |ui| {
        let import = ui.button(format!("{}  Import", icons::DOWNLOAD_SIMPLE));
        if import.on_hover_text(file::IMPORT.tip(ui, cx, "Models, scripts, images, sounds and fonts")).clicked() {
            file::IMPORT.trigger(cx);
        }
        let add = icon_button(ui, icons::PLUS, "Add an asset", None);
        Popup::menu(&add).show(|ui| actions::show_menu(ui, assets::FOLDER_MENU, cx));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_layout_buttons(ui, layout);
            filter.orphans_only ^= icon_toggle(ui, icons::BROOM, "Show orphans", None, filter.orphans_only).clicked();
            show_kinds(ui, &mut filter.kind);
            let search = vec2(
                (ui.available_width() * 0.5)
                    .clamp(110.0, 220.0)
                    .min(ui.available_width() - Tokens::ROW_HEIGHT - Tokens::SPACE)
                    .max(0.0),
                Tokens::ROW_HEIGHT,
            );
            ui.allocate_ui(search, |ui| search_field(ui, &mut filter.search, "Search assets"));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| show_place(ui, cx, filter));
        });
    });
}

/// Says how much the listed orphans take, and offers to remove them.
pub(super) fn show_orphans(ui: &mut Ui, cx: &Context<'_>, listing: &Listing, is_current: bool) {
    toolbar(ui, Layout::right_to_left, |ui| {
        let count = counted(listing.keys.len(), "orphan", "orphans");
        if ui.add_enabled(is_current, Button::new(format!("Remove {count}"))).clicked() {
            assets::remove_orphans(cx, listing.keys.clone());
        }
        let text = format!("{} that no world, tool, test or “Always include” asset reaches", byte_size(listing.bytes));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(text).color(Tokens::of(ui.ctx()).text_dim)).truncate());
        });
    });
}

fn show_layout_buttons(ui: &mut Ui, layout: &mut AssetLayout) {
    layout.is_list |= icon_toggle(ui, icons::LIST_BULLETS, "Show as a list", None, layout.is_list).clicked();
    layout.is_list &= !icon_toggle(ui, icons::SQUARES_FOUR, "Show as thumbnails", None, !layout.is_list).clicked();
    let sort = icon_button(ui, icons::SORT_ASCENDING, "Sort and size", None);
    Popup::menu(&sort).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(190.0);
        for (order, name) in Order::ALL {
            let icon = if layout.order == order { icons::CHECK } else { icons::SORT_ASCENDING };
            if menu_button(ui, icon, &format!("Sort by {}", name.to_lowercase()), "") {
                (layout.order, layout.is_reversed) = (order, false);
            }
        }
        let icon = if layout.is_reversed { icons::CHECK } else { icons::ARROWS_DOWN_UP };
        layout.is_reversed ^= menu_button(ui, icon, "Reverse the order", "");
        ui.separator();
        ui.horizontal(|ui| show_size_slider(ui, &mut layout.picture_side));
    });
}

/// It is egui's, because the grid's slider leaves the keyboard to a number beside it.
fn show_size_slider(ui: &mut Ui, side: &mut f32) {
    let tokens = Tokens::of(ui.ctx());
    ui.add_space(Tokens::SPACE_SMALL);
    ui.label(RichText::new("Thumbnails").color(tokens.text_dim));
    ui.spacing_mut().slider_width = ui.available_width() - Tokens::SPACE_SMALL;
    ui.spacing_mut().interact_size.y = Tokens::ICON_SIZE;
    ui.visuals_mut().selection.bg_fill = tokens.accent;
    let slider = egui::Slider::new(side, AssetLayout::PICTURE_SIDES).handle_shape(egui::style::HandleShape::Circle);
    let slider = ui.add(slider.show_value(false)).on_hover_text("Or hold Ctrl and turn the wheel");
    ui.ctx().accesskit_node_builder(slider.id, |node| node.set_label("Thumbnail size"));
}

fn show_kinds(ui: &mut Ui, chosen: &mut Option<AssetKind>) {
    let text = chosen.map_or(icons::FUNNEL.to_owned(), |kind| format!("{}  {kind}", icons::FUNNEL));
    let button = match chosen {
        Some(_) => ui.add(Button::new(text).selected(true)),
        None => icon_button(ui, &text, "Filter by kind", None),
    };
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Filter by kind"));
    Popup::menu(&button).show(|ui| {
        ui.set_min_width(150.0);
        let is_listed = |kind: &AssetKind| !matches!(kind, AssetKind::Folder | AssetKind::Settings);
        for kind in std::iter::once(None).chain(AssetKind::ALL.iter().copied().filter(is_listed).map(Some)) {
            let icon = if kind == *chosen { icons::CHECK } else { kind.map_or(icons::FILES, asset_icon) };
            if menu_button(ui, icon, kind.map_or("All kinds", AssetKind::name), "") {
                *chosen = kind;
            }
        }
    });
}

/// Where the listed assets are, and the way up from there.
fn show_place(ui: &mut Ui, cx: &Context<'_>, filter: &Filter) {
    let folder = cx.session.folder.filter(|_| !filter.is_searching() && !filter.orphans_only);
    let up = |ui: &mut Ui| icon_button(ui, icons::ARROW_ELBOW_LEFT_UP, "Go up", Some("Backspace"));
    let up = ui.add_enabled_ui(folder.is_some(), up).inner;
    if let Some(parent) = folder.and_then(|folder| cx.assets().get(folder)).map(|folder| folder.parent) {
        super::accept_drop(&up, cx, parent);
        if up.clicked() {
            cx.request(Edit::ShowFolder(parent));
        }
    }
    if ui.available_width() < Tokens::SPACE_LARGE {
        return;
    }
    let place = folder.map_or("Project".to_owned(), |folder| cx.assets().path(folder)).replace('/', " › ");
    let label = ui.add(egui::Label::new(RichText::new(&place).color(Tokens::of(ui.ctx()).text_dim)).truncate());
    ui.ctx().accesskit_node_builder(label.id, |node| node.set_value(format!("In {place}")));
}
