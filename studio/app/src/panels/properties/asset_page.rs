//! What Properties shows of the selected assets.

use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use egui::{Label, RichText, Ui};
use loam_edit::Asset;
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::{Severity, Tokens, banner, checkbox, icons, primary_button, property_row};

use super::bulk_settings::BulkSettings;
use super::links::{Links, MOST_ASSETS};
use super::preview::Preview;
use super::sheet::Section;
use super::{cards, scrolling, show_heading, source_card};
use crate::actions::assets;
use crate::looks::{asset_icon, byte_size, counted};
use crate::session::{Context, Derived, Edit, ViewRequest};
use crate::tab::Tab;

#[derive(Default)]
pub(super) struct AssetPage {
    pub(super) preview: Preview,
    keys: Arc<[Key]>,
    /// Whether they are marked "Always include"; `None` if only some are.
    are_marked: Option<bool>,
    bulk_settings: BulkSettings,
    staleness: source_card::Staleness,
    links: Derived<AssetsAsOf, Option<Links>>,
}

/// With an edit revision and a saved revision.
type AssetsAsOf = (Arc<[Key]>, u64, u64);

impl AssetPage {
    pub(super) fn new(gpu: Option<RenderState>) -> Self {
        Self { preview: Preview::new(gpu), ..Self::default() }
    }

    pub(super) fn refresh(&mut self, cx: &Context<'_>) {
        if *self.keys != *cx.session.selected_assets {
            self.keys = cx.session.selected_assets.as_slice().into();
        }
        self.bulk_settings = BulkSettings::new(cx);
        let mut marks = self.keys.iter().filter_map(|key| Some(cx.assets().get(*key)?.always_include));
        self.are_marked = marks.next().filter(|first| marks.all(|mark| mark == *first));
    }

    /// The heading and the preview stay in sight while the rest scrolls.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, sections: &[Section]) {
        let keys = self.keys.clone();
        let only = if let [key] = *keys { cx.assets().get(key).map(|asset| (key, asset)) } else { None };
        let question = (keys.clone(), cx.session.edit_revision, cx.session.saved_revision);
        self.links.ask(cx, question, |assets, (keys, ..)| Links::of(assets, keys));
        let (subject, height) = (assets::subject(cx, &keys), ui.available_height());
        egui::Frame::new().inner_margin(egui::Margin { bottom: 0, ..egui::Margin::same(6) }).show(ui, |ui| {
            ui.set_max_height(height);
            show_heading(ui, only.as_ref().map_or(icons::FILES, |(_, asset)| asset_icon(asset.kind)), &subject);
            only.iter().for_each(|(key, asset)| self.preview.show(ui, cx, *key, asset.kind));
        });
        scrolling(ui, only.as_ref().map(|(_, asset)| asset.kind), 0, |ui| {
            only.iter().for_each(|(key, asset)| source_card::show_missing_images(ui, cx, *key, asset));
            only.iter().for_each(|(key, _)| self.staleness.show(ui, cx, *key));
            let links = self.links.get(|(asked, ..)| *asked == keys);
            let too_many = || format!("over {}", counted(MOST_ASSETS, "asset", "assets"));
            let size = links.map(|links| links.as_ref().map_or_else(too_many, |links| byte_size(links.bytes)));
            let links = links.and_then(Option::as_ref);
            let show_rows = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                match &only {
                    Some((key, asset)) => {
                        self.preview.show_facts(ui, cx, *key, asset.kind);
                        show_summary(ui, cx, asset, size);
                    }
                    None => drop(property_row("Size").show(ui, |ui| ui.label(size.unwrap_or_default()))),
                }
                show_inclusion(ui, cx, self.are_marked, only.as_ref().map(|(_, asset)| &**asset));
            };
            if *keys != [Asset::SETTINGS] {
                ui.scope(show_rows);
            }
            links.inspect(|links| links.replaceable.show_rows(ui, cx));
            only.iter().for_each(|(key, asset)| show_actions(ui, cx, *key, asset));
            if *keys != [Asset::SETTINGS] {
                ui.add_space(Tokens::SPACE_SMALL);
            }
            for section in sections {
                ui.push_id(keys.first(), |ui| cards::show_card(ui, cx, section, 0, &subject));
            }
            self.bulk_settings.show(ui, cx);
            only.iter().for_each(|(key, asset)| source_card::show(ui, cx, *key, asset));
            links.inspect(|links| links.show(ui, cx));
        });
    }
}

fn show_summary(ui: &mut Ui, cx: &Context<'_>, asset: &Asset, size: Option<String>) {
    let kind = Vec::from_iter([asset.kind.to_string()].into_iter().chain(size)).join(", ");
    let folder = asset.parent.map(|parent| cx.assets().path(parent));
    for (label, text) in [("Kind", Some(kind)), ("Folder", folder)] {
        if let Some(text) = text {
            property_row(label).show(ui, |ui| ui.add(Label::new(text).truncate()));
        }
    }
}

fn show_inclusion(ui: &mut Ui, cx: &Context<'_>, are_marked: Option<bool>, only: Option<&Asset>) {
    if only.is_some_and(|asset| asset.kind == AssetKind::World && !asset.always_include) {
        return;
    }
    let tip = "“Always include” keeps it, and whatever it holds or uses, from being an orphan even if nothing uses it";
    property_row("Include").tooltip(tip).show(ui, |ui| {
        if let Some(include) = checkbox(ui, are_marked, "Always include") {
            assets::set_always_include(cx, include);
        }
        ui.label("Always");
        if let Some(holder) = only.and_then(|asset| cx.assets().always_included_by(asset.parent?)) {
            let note = RichText::new(format!("(it is, with {})", cx.assets().path(holder)));
            ui.add(Label::new(note.color(Tokens::of(ui.ctx()).text_dim)).truncate());
        }
    });
}

fn show_actions(ui: &mut Ui, cx: &Context<'_>, key: Key, asset: &Asset) {
    if let Some(error) = asset.script.as_ref().and_then(|script| script.error.as_ref()) {
        banner(ui, Severity::Error, &error.to_string(), &[]);
    }
    let (text, act): (_, fn(&Context<'_>, Key)) = match asset.kind {
        AssetKind::Script => ("Edit script", assets::open),
        AssetKind::Graph => ("Edit graph", assets::open),
        AssetKind::World if cx.selection().world() != Some(key) => ("Open world", assets::open),
        _ if cx.open.is_some() && assets::is_placeable(cx, key) => ("Add to the world", assets::add_to_world),
        _ => return,
    };
    ui.horizontal(|ui| {
        ui.add_space(Tokens::SPACE + Tokens::SPACE_SMALL);
        if primary_button(ui, text).clicked() {
            act(cx, key);
        }
        if asset.kind == AssetKind::Type && ui.button("Edit type").clicked() {
            assets::open(cx, key);
        }
        if asset.kind == AssetKind::Model && ui.button("Show its parts").clicked() {
            cx.request(Edit::ShowFolder(Some(key)));
            cx.request(ViewRequest::ShowTab(Tab::ASSETS));
        }
    });
}
