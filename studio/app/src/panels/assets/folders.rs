use egui::Ui;
use loam_edit::Assets;
use loam_scene::{AssetKind, Key};
use loam_ui_assets::{DropPosition, ListRow, Tokens, VirtualList, icons};
use rustc_hash::FxHashSet;

use super::accept_drop;
use super::listing::sortable;
use crate::actions::assets;
use crate::panels::change_marks::ChangeMarks;
use crate::session::{Context, Derived, DraggedAssets, Edit, ViewRequest};

#[derive(Default)]
pub(super) struct FolderTree {
    collapsed: FxHashSet<Key>,
    /// As of a tree revision, with these folders collapsed.
    rows: Derived<(u64, FxHashSet<Key>), Vec<Row>>,
}

#[derive(Clone, Copy)]
struct Row {
    /// `None` is the top level.
    folder: Option<Key>,
    depth: usize,
    has_subfolders: bool,
}

impl FolderTree {
    /// Tells whether a folder was clicked.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, changes: &ChangeMarks) -> bool {
        let question = (cx.assets().tree_revision(), self.collapsed.clone());
        self.rows.ask(cx, question, |assets, (_, collapsed)| rows_of(assets, collapsed));
        ui.add_space(Tokens::SPACE_SMALL);
        VirtualList::new("folders", self.rows().len())
            .show(ui, |ui, rows| rows.filter(|index| self.show_row(ui, cx, changes, *index)).count() > 0)
            .inner
    }

    fn rows(&self) -> &[Row] {
        self.rows.get(|_| true).map_or(&[], Vec::as_slice)
    }

    fn show_row(&mut self, ui: &mut Ui, cx: &Context<'_>, changes: &ChangeMarks, index: usize) -> bool {
        let Some(&Row { folder, depth, has_subfolders }) = self.rows().get(index) else { return false };
        let color = Tokens::of(ui.ctx()).text_dim;
        let asset = folder.and_then(|key| cx.assets().get(key));
        let row = match folder.zip(asset.as_ref()) {
            Some((key, asset)) => ListRow::new(folder, &asset.name)
                .icon(icons::FOLDER, color)
                .depth(depth)
                .change(changes.of(key, true))
                .expander(has_subfolders.then(|| !self.collapsed.contains(&key))),
            None if folder.is_some() => return false,
            None => ListRow::new(folder, "Project").icon(icons::DATABASE, color),
        };
        let shown = row.selected(cx.session.folder == folder).show(ui);
        if shown.response.clicked() {
            cx.request(Edit::ShowFolder(folder));
        }
        if accept_drop(&shown.response, cx, folder) {
            shown.paint_drop_indicator(ui, DropPosition::Inside);
        }
        let Some(key) = folder else { return shown.response.clicked() };
        if shown.expander_clicked {
            ui.ctx().request_repaint();
            if !self.collapsed.remove(&key) {
                self.collapsed.insert(key);
            }
        }
        if shown.response.secondary_clicked() {
            cx.request(ViewRequest::RevealAsset(key));
        }
        shown.response.dnd_set_drag_payload(DraggedAssets(vec![key]));
        shown.response.context_menu(|ui| assets::show_menu(ui, cx, key));
        shown.response.clicked()
    }
}

fn rows_of(assets: &Assets, collapsed: &FxHashSet<Key>) -> Vec<Row> {
    // Asking for folders alone leaves their contents unread.
    let mut folders = Vec::from_iter(assets.of_kind(AssetKind::Folder).into_iter().filter_map(|key| {
        let folder = assets.get(key)?;
        Some((folder.parent, sortable(&[&folder.name]), key))
    }));
    folders.sort();
    let (mut rows, mut unvisited) = (Vec::new(), vec![(None, 0)]);
    while let Some((folder, depth)) = unvisited.pop() {
        let inside = &folders[folders.partition_point(|f| f.0 < folder)..folders.partition_point(|f| f.0 <= folder)];
        rows.push(Row { folder, depth, has_subfolders: !inside.is_empty() });
        if folder.is_none_or(|key| !collapsed.contains(&key)) {
            let depth = depth + usize::from(folder.is_some());
            unvisited.extend(inside.iter().rev().map(|(_, _, key)| (Some(*key), depth)));
        }
    }
    rows
}
