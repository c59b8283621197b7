//! What the selected assets use, and what uses them.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{RichText, Ui};
use loam_edit::Assets;
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::{Card, ListRow, RowToggle, Tokens, VirtualList, icons};
use rustc_hash::FxHashSet;

use super::replacing::Replaceable;
use crate::looks::{asset_color, asset_icon, counted};
use crate::session::{Context, ViewRequest};

/// Worked out in the background.
pub(super) struct Links {
    keys: Arc<[Key]>,
    pub(super) bytes: u64,
    uses: Related,
    used_by: Related,
    pub(super) replaceable: Replaceable,
}

struct Related {
    /// By path.
    keys: Vec<Key>,
    /// Such as "1 world, 2 scripts".
    summary: String,
}

const MOST_ROWS: usize = 8;

/// Each is read again after every edit.
pub(super) const MOST_ASSETS: usize = 50_000;

impl Links {
    /// `None` if the assets hold too many others.
    pub(super) fn of(assets: &Assets, keys: &Arc<[Key]>) -> Option<Self> {
        (!assets.are_more_than(keys, MOST_ASSETS)).then(|| Self {
            keys: keys.clone(),
            bytes: keys.iter().map(|key| assets.whole_size(*key)).sum(),
            uses: Related::new(assets, assets.outside_uses(keys)),
            used_by: Related::new(assets, assets.outside_users(keys)),
            replaceable: Replaceable::of(assets, keys),
        })
    }

    pub(super) fn show(&self, ui: &mut Ui, cx: &Context<'_>) {
        self.replaceable.show_materials(ui, cx);
        if !self.uses.keys.is_empty() {
            let card = Card::new("uses", icons::ARROW_UP_RIGHT, "Uses").subtitle(&self.uses.summary);
            card.show(ui, |ui| self.show_list(ui, cx, &self.uses.keys));
        }
        let is_used = !self.used_by.keys.is_empty();
        let kind = if let [only] = *self.keys { cx.assets().kind(only) } else { None };
        if is_used || !matches!(kind, Some(AssetKind::World | AssetKind::Settings)) {
            Card::new("used by", icons::ARROW_DOWN_LEFT, "Used by").subtitle(&self.used_by.summary).show(ui, |ui| {
                match is_used {
                    true => self.show_list(ui, cx, &self.used_by.keys),
                    false => drop(ui.label(RichText::new("  Nothing").color(Tokens::of(ui.ctx()).text_faint))),
                }
            });
        }
    }

    fn show_list(&self, ui: &mut Ui, cx: &Context<'_>, keys: &[Key]) {
        let tokens = Tokens::of(ui.ctx());
        let list =
            VirtualList::new("related", keys.len()).max_height(keys.len().min(MOST_ROWS) as f32 * Tokens::ROW_HEIGHT);
        list.show(ui, |ui, rows| {
            for (key, kind) in keys[rows].iter().filter_map(|key| Some((*key, cx.assets().kind(*key)?))) {
                let path = cx.assets().path(key);
                let mut row = ListRow::new(key, &path)
                    .icon(asset_icon(kind), asset_color(kind, tokens))
                    .picture(cx.session.thumbnails.small(key));
                if cx.open.as_ref().is_some_and(|open| open.key == key) {
                    row = row.toggle(RowToggle { icon: icons::SELECTION, label: "Select its users in", active: true });
                }
                let shown = row.show(ui);
                if shown.toggle_clicked.is_some() {
                    self.select_users(cx);
                } else if shown.response.clicked() {
                    cx.request(ViewRequest::RevealAsset(key));
                }
            }
        });
    }

    fn select_users(&self, cx: &Context<'_>) {
        let used = FxHashSet::from_iter(cx.assets().with_contents(&self.keys));
        let rows =
            cx.open.iter().flat_map(|open| open.world.rows().filter(|(key, _)| open.world.entity(*key).is_some()));
        cx.select(rows.filter_map(|(key, row)| {
            let mut is_user = false;
            row.for_each_asset(|asset| is_user |= used.contains(&asset));
            is_user.then_some(key)
        }));
    }
}

impl Related {
    fn new(assets: &Assets, mut keys: Vec<Key>) -> Self {
        keys.sort_by_cached_key(|key| assets.path(*key));
        let mut counts: BTreeMap<AssetKind, usize> = BTreeMap::new();
        keys.iter().filter_map(|key| assets.kind(*key)).for_each(|kind| *counts.entry(kind).or_default() += 1);
        let counts = counts.into_iter().map(|(kind, count)| match (kind, kind.name().to_lowercase()) {
            (AssetKind::Settings, _) => "the settings".to_owned(),
            (AssetKind::Mesh, _) => counted(count, "mesh", "meshes"),
            (_, noun) => counted(count, &noun, &format!("{noun}s")),
        });
        Self { keys, summary: Vec::from_iter(counts).join(", ") }
    }
}
