//! What Properties says of an asset, besides its fields.

use egui::{RichText, Ui};
use loam_edit::Asset;
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::{Card, ListRow, Severity, Tokens, banner, icons, primary_button, property_row};

use crate::actions::assets;
use crate::looks::{asset_color, asset_icon, counted};
use crate::session::{Context, ViewRequest};

pub(super) struct AssetPage {
    pub(super) key: Key,
    uses: Vec<Key>,
    used_by: Vec<Key>,
}

const MOST_LISTED: usize = 50;

impl AssetPage {
    pub(super) fn new(cx: &Context<'_>, key: Key) -> Self {
        Self { key, uses: cx.assets().uses(key), used_by: cx.assets().outside_users(&[key]) }
    }

    pub(super) fn show_summary(&self, ui: &mut Ui, cx: &Context<'_>, asset: &Asset) {
        let folder = asset.parent.map(|parent| cx.assets().path(parent));
        let source = asset.source.as_ref().map(|source| source.file(cx.assets().directory()).display().to_string());
        for (label, text) in [("Kind", Some(asset.kind.to_string())), ("Folder", folder), ("Source", source)] {
            if let Some(text) = text.filter(|_| asset.kind != AssetKind::Settings) {
                property_row(label).show(ui, |ui| ui.add(egui::Label::new(text).truncate()));
            }
        }
        if let Some(error) = asset.script.as_ref().and_then(|script| script.error.as_ref()) {
            banner(ui, Severity::Error, &error.to_string(), &[]);
        }
        if cx.assets().owning_model(self.key).is_some() {
            let message = "It comes from its model's file. Duplicate it to get one that you can change.";
            if banner(ui, Severity::Info, message, &["Duplicate"]).is_some() {
                crate::actions::edit::DUPLICATE.trigger(cx);
            }
        }
        let opening = match asset.kind {
            AssetKind::Script => Some("Edit script"),
            AssetKind::World => (cx.selection().world() != Some(self.key)).then_some("Open world"),
            _ => (cx.open.is_some() && assets::is_placeable(cx, self.key)).then_some("Add to the world"),
        };
        if opening.is_some_and(|text| ui.vertical_centered_justified(|ui| primary_button(ui, text)).inner.clicked()) {
            assets::open(cx, self.key);
        }
    }

    pub(super) fn show_dependencies(&self, ui: &mut Ui, cx: &Context<'_>) {
        let tokens = Tokens::of(ui.ctx());
        let lists = [(icons::ARROW_UP_RIGHT, "Uses", &self.uses), (icons::ARROW_DOWN_LEFT, "Used by", &self.used_by)];
        for (icon, title, keys) in lists.into_iter().filter(|(_, _, keys)| !keys.is_empty()) {
            Card::new(title, icon, title).subtitle(&counted(keys.len(), "asset", "assets")).show(ui, |ui| {
                for (key, kind) in keys.iter().take(MOST_LISTED).filter_map(|key| Some((*key, cx.assets().kind(*key)?)))
                {
                    let path = cx.assets().path(key);
                    if ListRow::new(key, &path)
                        .icon(asset_icon(kind), asset_color(kind, tokens))
                        .show(ui)
                        .response
                        .clicked()
                    {
                        cx.request(ViewRequest::RevealAsset(key));
                    }
                }
                if keys.len() > MOST_LISTED {
                    ui.label(RichText::new(format!("and {} more", keys.len() - MOST_LISTED)).color(tokens.text_dim));
                }
            });
        }
    }
}
