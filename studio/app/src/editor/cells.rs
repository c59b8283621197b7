//! The rows of a dialog's table.

use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder};
use loam_ui_assets::Tokens;

/// Puts texts side by side in columns of these widths, the first of them indented. The last takes the rest of the row.
pub(super) fn show(ui: &mut Ui, row: Rect, indent: f32, widths: &[f32], cells: &[RichText]) {
    let mut left = row.left();
    for (index, (text, width)) in cells.iter().zip(widths).enumerate() {
        let right = if index + 1 == cells.len() { row.right() } else { left + width };
        let rect = row.with_min_x(left.max(row.left() + indent)).with_max_x(right - Tokens::SPACE);
        part(ui, rect).add(Label::new(text.clone()).truncate());
        left = right;
    }
}

pub(super) fn part(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}
