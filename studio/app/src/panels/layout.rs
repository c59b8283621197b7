//! Rows that many panels have.

use egui::{Align, Frame, Layout, Margin, Ui, vec2};
use loam_ui_assets::Tokens;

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
