//! Rows that many panels have.

use egui::{Align, Frame, Layout, Margin, Response, ScrollArea, Ui, vec2};
use loam_ui_assets::{Tokens, icons};

use crate::actions::menu_button;
use crate::session::{Context, ViewRequest};

/// The row of controls at the top of a panel.
pub(super) fn toolbar<R>(ui: &mut Ui, layout: fn(Align) -> Layout, add_controls: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
        ui.allocate_ui_with_layout(vec2(ui.available_width(), Tokens::ROW_HEIGHT), layout(Align::Center), add_controls)
    };
    let result = Frame::new().inner_margin(Margin::symmetric(6, 5)).show(ui, row).inner.inner;
    ui.add_space(-ui.spacing().item_spacing.y);
    result
}

/// A row of a list that may end in a button, given by its icon and label. Tells whether that was clicked.
pub(super) fn row_with_button(ui: &mut Ui, button: Option<(&str, &str)>, add_row: impl FnOnce(&mut Ui)) -> bool {
    const WIDEST_BUTTON: f32 = 190.0;
    let size = vec2(ui.available_width(), Tokens::ROW_HEIGHT);
    let row = |ui: &mut Ui| {
        let is_clicked = button.is_some_and(|(icon, label)| {
            ui.add_space(Tokens::SPACE);
            let room = vec2(WIDEST_BUTTON.min(size.x / 2.0), size.y);
            let button = ui.allocate_ui(room, |ui| ui.add(egui::Button::new((icon, label)).small().truncate())).inner;
            button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
            button.clicked()
        });
        add_row(ui);
        is_clicked
    };
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), row).inner
}

/// A button across the panel, which adds something.
pub(super) fn add_button(ui: &mut Ui, label: &str) -> Response {
    let size = [ui.available_width(), Tokens::ROW_HEIGHT + Tokens::SPACE_SMALL];
    let button = ui.add_sized(size, egui::Button::new(format!("{}  {label}", icons::PLUS)));
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    button
}

/// Gives a row a menu with "Copy text".
pub(super) fn offer_copy(row: &Response, cx: &Context<'_>, text: impl FnOnce() -> String) {
    row.context_menu(|ui| {
        if menu_button(ui, icons::COPY, "Copy text", "") {
            cx.request(ViewRequest::CopyText(text()));
        }
    });
}

/// A strip of tabs above the viewport. `add_tabs` is told whether another has come to the front, to scroll to it.
pub(super) fn tab_strip<T>(ui: &mut Ui, name: &str, front: Option<T>, add_tabs: impl FnOnce(&mut Ui, bool))
where
    T: Copy + PartialEq + Send + Sync + 'static,
{
    let id = ui.id().with((name, "front"));
    let has_turned = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), front)) != front;
    Frame::new().inner_margin(Margin { left: 6, right: 6, top: 5, bottom: 0 }).show(ui, |ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().id_salt(name).show(ui, |ui| ui.horizontal(|ui| add_tabs(ui, has_turned)));
    });
    ui.add_space(-ui.spacing().item_spacing.y);
}
