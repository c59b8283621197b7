//! The rows of Problems that tell of stranded values: one for each field, over all worlds and types.

use egui::Ui;
use loam_scene::Library;
use loam_ui_assets::{ListRow, Severity, Tokens, icons};

use super::row_with_button;
use crate::looks::{counted, stranding_sentence};
use crate::session::{Context, ViewRequest};

pub(super) fn show_row(ui: &mut Ui, cx: &Context<'_>, index: usize) {
    let Some(stranding) = cx.session.problems.stranded.fields().get(index) else { return };
    let text = stranding_sentence(cx.assets(), stranding);
    let place = match stranding.assets[..] {
        [only] => format!("in {}", cx.assets().path(only)),
        _ => format!("in {}", counted(stranding.assets.len(), "asset", "assets")),
    };
    let row = ListRow::new(("stranded", index), &text).icon(Severity::Warning.icon(), Tokens::of(ui.ctx()).warning);
    let mut is_clicked = false;
    let add_row = |ui: &mut Ui| is_clicked = row.trailing_text(&place).show(ui).response.clicked();
    if row_with_button(ui, Some((icons::WRENCH, "Migrate…")), add_row) | is_clicked {
        cx.request(ViewRequest::Migrate(stranding.script, stranding.path.clone()));
    }
}
