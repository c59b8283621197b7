//! The rows of Problems that tell of missing images: one for them all, and then one for each.

use egui::Ui;
use loam_scene::Library;
use loam_ui_assets::{ListRow, Severity, Tokens, icons};

use super::row_with_button;
use crate::actions::sources;
use crate::looks::counted;
use crate::session::{Context, ShellRequest, ViewRequest};

pub(super) fn row_count(cx: &Context<'_>) -> usize {
    match cx.session.problems.missing_textures.len() {
        0 => 0,
        count => count + 1,
    }
}

pub(super) fn show_row(ui: &mut Ui, cx: &Context<'_>, index: usize) {
    let (missing, tokens) = (&cx.session.problems.missing_textures, Tokens::of(ui.ctx()));
    let Some(&key) = index.checked_sub(1).and_then(|index| missing.get(index)) else {
        let text = format!("{} no image", counted(missing.len(), "texture has", "textures have"));
        let row = ListRow::new("missing textures", &text).icon(Severity::Warning.icon(), tokens.warning);
        if row_with_button(ui, Some((icons::FOLDER_OPEN, "Relink from a folder…")), |ui| drop(row.show(ui))) {
            sources::RELINK_ALL.trigger(cx);
        }
        return;
    };
    let texture = cx.assets().get(key);
    let text = format!("'{}' is missing", texture.as_ref().and_then(|asset| asset.missing_image()).unwrap_or_default());
    let model = cx.assets().path(cx.assets().owning_model(key).unwrap_or(key));
    let row = ListRow::new(key, &text).depth(0).icon(icons::IMAGE_BROKEN, tokens.warning).trailing_text(&model);
    let add_row = |ui: &mut Ui| {
        if row.show(ui).response.clicked() {
            cx.request(ViewRequest::RevealAsset(key));
        }
    };
    if row_with_button(ui, Some((icons::LINK, "Choose the image…")), add_row) {
        cx.request(ShellRequest::ChooseFileFor(key));
    }
}
