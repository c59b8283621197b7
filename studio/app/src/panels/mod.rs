//! The panels. Each keeps its own state, reads the session and emits requests.

mod assets;
mod console;
mod entities;
mod history;
mod list_selection;
mod problems;
mod properties;
mod scripts;
mod viewport;

pub(crate) use assets::AssetsPanel;
pub(crate) use console::ConsolePanel;
pub(crate) use entities::EntitiesPanel;
pub(crate) use history::HistoryPanel;
pub(crate) use problems::ProblemsPanel;
pub(crate) use properties::PropertiesPanel;
pub(crate) use scripts::ScriptTabs;
pub(crate) use viewport::{Orbit, ViewportPanel};

use egui::{Align, Frame, Layout, Margin, Ui, vec2};
use loam_ui_assets::Tokens;

/// The row of controls at the top of a panel.
fn toolbar<R>(ui: &mut Ui, layout: fn(Align) -> Layout, add_controls: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
        ui.allocate_ui_with_layout(vec2(ui.available_width(), Tokens::ROW_HEIGHT), layout(Align::Center), add_controls)
    };
    let result = Frame::new().inner_margin(Margin::symmetric(6, 5)).show(ui, row).inner.inner;
    ui.add_space(-ui.spacing().item_spacing.y);
    result
}
