//! Laying out the controls around the picture, so that none is covered or out of reach in a small panel.

use egui::{Align, Layout, Rect, ScrollArea, Ui, UiBuilder, vec2};
use loam_ui_assets::Tokens;

use crate::actions::view;
use crate::panels::toolbar;
use crate::session::Context;

/// A bar that the wheel scrolls sideways if it is too long.
pub(super) fn show_row(ui: &mut Ui, name: &str, add_controls: impl FnOnce(&mut Ui)) {
    toolbar(ui, Layout::left_to_right, |ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        let area = ScrollArea::horizontal().id_salt(name);
        area.show(ui, |ui| ui.push_id(name, add_controls));
    });
}

/// Two groups of controls: at the two ends of one bar, or in a bar each if that is too short.
pub(super) fn show_pair(ui: &mut Ui, add_first: impl FnOnce(&mut Ui), add_second: impl FnOnce(&mut Ui)) {
    const MARGINS: f32 = 24.0;
    let id = ui.id().with("toolbar widths");
    let known: [f32; 2] = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let spare = ui.available_width() - MARGINS - known[0] - known[1];
    let mut widths = known;
    if spare >= 0.0 {
        show_row(ui, "first bar", |ui| {
            widths[0] = measure(ui, "first", add_first);
            ui.add_space(spare + Tokens::SPACE_SMALL);
            widths[1] = measure(ui, "second", add_second);
        });
    } else {
        show_row(ui, "first bar", |ui| widths[0] = measure(ui, "first", add_first));
        ui.add_space(-Tokens::SPACE_SMALL);
        show_row(ui, "second bar", |ui| widths[1] = measure(ui, "second", add_second));
    }
    if widths != known {
        ui.data_mut(|data| data.insert_temp(id, widths));
        ui.ctx().request_repaint();
    }
}

/// The gizmos and tools, down the left of what remains of the panel, in as many columns as they need. Returns the rest.
pub(super) fn show_tool_strip(ui: &mut Ui, cx: &Context<'_>) -> Rect {
    let (room, pitch) = (ui.available_rect_before_wrap(), Tokens::ROW_HEIGHT + Tokens::SPACE_SMALL);
    let actions = Vec::from_iter(view::GIZMOS.iter().chain(view::TOOLS));
    let mut left = room.left() + Tokens::SPACE_SMALL + 2.0;
    // The first button is level with a tool's options.
    let strip = room.with_min_y((room.top() + 5.0).min(room.bottom()));
    for column in actions.chunks(((strip.height() / pitch) as usize).max(3)) {
        let rect = Rect::from_min_size(egui::pos2(left, strip.top()), vec2(Tokens::ROW_HEIGHT, strip.height()));
        let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min)));
        ui.spacing_mut().item_spacing.y = Tokens::SPACE_SMALL;
        column.iter().for_each(|action| action.tool_button(&mut ui, cx));
        left = ui.min_rect().right() + Tokens::SPACE_SMALL;
    }
    room.with_min_x((left + 2.0).min(room.right() - 1.0))
}

fn measure(ui: &mut Ui, name: &str, add_controls: impl FnOnce(&mut Ui)) -> f32 {
    ui.push_id(name, add_controls).response.rect.width().round()
}
