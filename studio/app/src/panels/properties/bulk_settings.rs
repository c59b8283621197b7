//! The import settings of several assets at once: those that are selected, and those in the selected folders.

use egui::Ui;
use loam_scene::AssetKind;
use loam_ui_assets::{Card, Tokens, icons};

use super::cards::show_body;
use super::sheet::Section;
use crate::actions::sources;
use crate::looks::counted;
use crate::session::Context;

/// Each section, with whom it is about.
#[derive(Default)]
pub(super) struct BulkSettings(Vec<(Section, String)>);

/// It reads each of them on the window's thread.
const MOST_ASSETS: usize = 20_000;

impl BulkSettings {
    pub(super) fn new(cx: &Context<'_>) -> Self {
        let (assets, selected) = (cx.assets(), &cx.session.selected_assets);
        if matches!(selected[..], [only] if assets.kind(only) != Some(AssetKind::Folder))
            || assets.are_more_than(selected, MOST_ASSETS)
        {
            return Self::default();
        }
        let all = assets.expand_folders(selected);
        let section = |(kind, one, many)| {
            let keys = Vec::from_iter(all.iter().copied().filter(|key| assets.kind(*key) == Some(kind)));
            Some((Section::of_assets(&keys, assets)?, counted(keys.len(), one, many)))
        };
        let kinds = [(AssetKind::Model, "model", "models"), (AssetKind::Texture, "texture", "textures")];
        Self(kinds.into_iter().filter_map(section).collect())
    }

    pub(super) fn show(&self, ui: &mut Ui, cx: &Context<'_>) {
        if self.0.is_empty() {
            return;
        }
        for (section, subject) in &self.0 {
            let card =
                Card::new((&section.class_id, "bulk"), icons::DOWNLOAD_SIMPLE, "Import settings").subtitle(subject);
            // Typing that is under way must not land on the next selection.
            card.show(ui, |ui| ui.push_id(&cx.session.selected_assets, |ui| show_body(ui, cx, section, subject)));
        }
        ui.add_space(Tokens::SPACE_SMALL);
        if ui.vertical_centered_justified(|ui| ui.button("Reimport all")).inner.clicked() {
            sources::REIMPORT.trigger(cx);
        }
    }
}
