//! Putting one material or texture in the place of others.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Label, Ui};
use loam_edit::{Assets, Command};
use loam_scene::{AssetKind, Key, Name};
use loam_ui_assets::{Card, ListRow, Tokens, VirtualList, icons, property_row};

use super::references::choose_asset;
use crate::actions::assets;
use crate::looks::{asset_color, counted};
use crate::session::{Context, ViewRequest};

/// What can be replaced, given the selected assets.
pub(super) struct Replaceable {
    keys: Arc<[Key]>,
    /// Set for one material or texture that something uses.
    kind_in_use: Option<AssetKind>,
    /// The materials that are used at or beneath the assets, by name.
    materials: Vec<(Name, Vec<Key>)>,
    /// For one material, the others of its name that are in use.
    namesakes: Vec<Key>,
}

const MOST_ROWS: usize = 8;

impl Replaceable {
    pub(super) fn of(assets: &Assets, keys: &Arc<[Key]>) -> Self {
        let name_of = |key: Key| assets.get(key).map(|asset| plain_name(&asset.name).into()).unwrap_or_default();
        let mut materials: BTreeMap<Name, Vec<Key>> = BTreeMap::new();
        assets.materials_used_in(keys).into_iter().for_each(|key| materials.entry(name_of(key)).or_default().push(key));
        let only = if let [only] = **keys { Some(only) } else { None };
        let kind_in_use = only.filter(|only| !assets.used_by(*only).is_empty()).and_then(|only| assets.kind(only));
        let kind_in_use = kind_in_use.filter(|kind| matches!(kind, AssetKind::Material | AssetKind::Texture));
        let mut namesakes = Vec::new();
        if let Some(only) = only
            && assets.kind(only) == Some(AssetKind::Material)
        {
            let (name, index): (Name, _) = (name_of(only), assets.index());
            let others = index.entries().filter(|it| it.kind == AssetKind::Material && it.key != only);
            let mut named = Vec::from_iter(others.filter(|it| name == plain_name(it.name)).map(|it| it.key));
            named.sort_unstable();
            namesakes = assets.materials_used_in(&assets.outside_users(&named));
            namesakes.retain(|key| named.binary_search(key).is_ok());
        }
        Self { keys: keys.clone(), kind_in_use, materials: materials.into_iter().collect(), namesakes }
    }

    /// For one material or texture.
    pub(super) fn show_rows(&self, ui: &mut Ui, cx: &Context<'_>) {
        if let Some(kind) = self.kind_in_use {
            let row = property_row("Replace").tooltip("Everything that uses this one will use the one that you choose");
            let chooser = |ui: &mut Ui| choose_asset(ui, cx, kind, "Replace everywhere", "Everywhere, with…");
            row.show(ui, chooser).inner.inspect(|new| replace(cx, self.keys.to_vec(), *new, None));
        }
        if !self.namesakes.is_empty() {
            let text = format!("Replace {}", counted(self.namesakes.len(), "namesake", "namesakes"));
            let row =
                property_row("Share").tooltip("Everything that uses another material of this name will use this one");
            if row.show(ui, |ui| ui.add(egui::Button::new(text).truncate())).inner.clicked() {
                replace(cx, self.namesakes.clone(), self.keys[0], None);
            }
        }
    }

    pub(super) fn show_materials(&self, ui: &mut Ui, cx: &Context<'_>) {
        // A mesh has its slots for this.
        if self.materials.is_empty() || matches!(*self.keys, [only] if cx.assets().kind(only) == Some(AssetKind::Mesh))
        {
            return;
        }
        let all = || self.materials.iter().flat_map(|(_, keys)| keys).copied();
        let count = counted(self.materials.iter().map(|(_, keys)| keys.len()).sum(), "in use", "in use");
        let replace_here = |old: Vec<Key>, new: Key| replace(cx, old, new, Some(self.keys.clone()));
        Card::new("materials", icons::PALETTE, "Materials").subtitle(&count).show(ui, |ui| {
            let height = Tokens::ROW_HEIGHT + Tokens::SPACE_SMALL;
            let list = VirtualList::new("materials", self.materials.len()).row_height(height);
            list.max_height(self.materials.len().min(MOST_ROWS) as f32 * height).show(ui, |ui, rows| {
                for (name, keys) in &self.materials[rows] {
                    ui.push_id(name, |ui| {
                        show_group(ui, cx, name, keys).inspect(|new| replace_here(keys.clone(), *new))
                    });
                    ui.add_space(Tokens::SPACE_SMALL);
                }
            });
            if self.materials.len() > 1 {
                let chosen = ui.horizontal(|ui| {
                    ui.add_sized([name_width(ui), Tokens::ROW_HEIGHT], Label::new(""));
                    choose_asset(ui, cx, AssetKind::Material, "Replace all materials", "Replace all…")
                });
                chosen.inner.inspect(|new| replace_here(all().collect(), *new));
            }
        });
    }
}

/// The materials of one name, which a click goes to, and a field that gives what to replace them with.
fn show_group(ui: &mut Ui, cx: &Context<'_>, name: &str, keys: &[Key]) -> Option<Key> {
    let text = if keys.len() > 1 { format!("{name} × {}", keys.len()) } else { name.to_owned() };
    let row = ListRow::new("name", &text)
        .icon(icons::PALETTE, asset_color(AssetKind::Material, Tokens::of(ui.ctx())))
        .picture(cx.session.thumbnails.small(keys[0]));
    let line = ui.horizontal(|ui| {
        if ui.allocate_ui(egui::vec2(name_width(ui), Tokens::ROW_HEIGHT), |ui| row.show(ui)).inner.response.clicked() {
            cx.request(ViewRequest::RevealAsset(keys[0]));
        }
        choose_asset(ui, cx, AssetKind::Material, &format!("Replace {name}"), "Replace with…")
    });
    line.inner
}

fn name_width(ui: &Ui) -> f32 {
    (ui.available_width() * 0.5).floor()
}

/// A model's parts have their kind in their names.
fn plain_name(name: &str) -> &str {
    name.strip_suffix(" (material)").unwrap_or(name)
}

fn replace(cx: &Context<'_>, old: Vec<Key>, new: Key, within: Option<Arc<[Key]>>) {
    let replaced = if old.len() > 1 { counted(old.len(), "", "materials") } else { assets::subject(cx, &old) };
    let label = format!("Replace {replaced} with {}", assets::subject(cx, &[new]));
    cx.request(Command::new(label, move |transaction| {
        transaction.replace_uses(&old, new, within.as_deref()).map(drop)
    }));
}
