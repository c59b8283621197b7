//! The project's folders, and the contents of one of them.

mod folders;

use egui::{Layout, Panel, Response, Ui, vec2};
use folders::FolderTree;
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::{
    DropPosition, ListRow, RenameOutcome, Tokens, VirtualList, empty_state, icon_button, icons, search_field,
};

use super::{list_selection, toolbar};
use crate::actions::{self, assets, edit, file, menu_button};
use crate::looks::{Query, asset_color, asset_icon};
use crate::session::{Context, DraggedAssets, Edit};

#[derive(Default)]
pub(crate) struct AssetsPanel {
    folders: FolderTree,
    search: String,
    listed: Vec<Key>,
    /// The asset revision, folder and search that `listed` was made for.
    listed_for: Option<(u64, Option<Key>, String)>,
    renaming: Option<(Key, String)>,
    to_reveal: Option<Key>,
}

const COLUMN_WIDTH: f32 = 200.0;

impl AssetsPanel {
    /// Scrolls to an asset, once its folder is on show.
    pub(crate) fn reveal(&mut self, key: Key) {
        self.search.clear();
        self.to_reveal = Some(key);
    }

    pub(crate) fn lists(&self, key: Key) -> bool {
        self.listed.contains(&key)
    }

    pub(crate) fn rename(&mut self, key: Key, name: &str) {
        self.to_reveal = Some(key);
        self.renaming = Some((key, name.to_owned()));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let folders = Panel::left("folders").frame(egui::Frame::NONE).default_size(170.0).size_range(90.0..=400.0);
        folders.show_inside(ui, |ui| self.folders.show(ui, cx));
        toolbar(ui, Layout::left_to_right, |ui| {
            if ui
                .button(format!("{}  Import", icons::DOWNLOAD_SIMPLE))
                .on_hover_text("Models, scripts and images (Ctrl+I)")
                .clicked()
            {
                file::IMPORT.trigger(cx);
            }
            let add = icon_button(ui, icons::PLUS, "Add an asset", None);
            egui::Popup::menu(&add).show(|ui| actions::show_menu(ui, assets::FOLDER_MENU, cx));
            search_field(ui, &mut self.search, "Search assets");
        });
        self.refresh(cx);
        if self.listed.is_empty() {
            let (title, hint) = match self.search.trim() {
                "" => ("This folder is empty", "Click Import, or drop files on the window."),
                _ => ("Nothing matches", "Search looks at the paths of all assets."),
            };
            empty_state(&mut ui.new_child(egui::UiBuilder::new()), icons::FOLDER_OPEN, title, hint);
        }

        let columns = ((ui.available_width() / COLUMN_WIDTH) as usize).max(1);
        let revealed = self.to_reveal.take().and_then(|key| self.listed.iter().position(|listed| *listed == key));
        let list = VirtualList::new(("assets", cx.session.folder), self.listed.len().div_ceil(columns))
            .scroll_to_row(revealed.map(|index| index / columns))
            .bottom_padding(Tokens::ROW_HEIGHT);
        let below = list.show(ui, |ui, rows| {
            let (origin, size) =
                (ui.cursor().min, vec2((ui.available_width() / columns as f32).floor(), Tokens::ROW_HEIGHT));
            for (place, index) in (rows.start * columns..(rows.end * columns).min(self.listed.len())).enumerate() {
                let corner = origin + size * vec2((place % columns) as f32, (place / columns) as f32);
                let cell = egui::UiBuilder::new().max_rect(egui::Rect::from_min_size(corner, size));
                self.show_asset(&mut ui.new_child(cell.id(ui.id().with(self.listed[index]))), cx, self.listed[index]);
            }
        });
        if below.response.clicked() {
            cx.request(Edit::SelectAssets(Vec::new()));
        }
        below.response.context_menu(|ui| actions::show_menu(ui, assets::FOLDER_MENU, cx));
    }

    fn refresh(&mut self, cx: &Context<'_>) {
        let wanted = Some((cx.session.asset_revision, cx.session.folder, self.search.clone()));
        if self.listed_for == wanted {
            return;
        }
        if self.listed_for.as_ref().is_some_and(|(_, folder, _)| *folder != cx.session.folder) {
            self.search.clear();
        }
        self.listed_for = Some((cx.session.asset_revision, cx.session.folder, self.search.clone()));
        let (assets, query) = (cx.assets(), Query::new(&self.search));
        self.listed =
            if self.search.trim().is_empty() { assets.children(cx.session.folder) } else { assets.descendants(None) };
        if !self.search.trim().is_empty() {
            self.listed.retain(|key| assets.owning_model(*key).is_none() && query.matches(&assets.path(*key)));
        }
        self.listed.sort_by_key(|key| assets.kind(*key) != Some(AssetKind::Folder));
    }

    fn show_asset(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key) {
        let (Some(asset), tokens) = (cx.assets().get(key), Tokens::of(ui.ctx())) else { return };
        let selected = &cx.session.selected_assets;
        let error = asset.script.as_ref().and_then(|script| script.error.as_ref()).map(ToString::to_string);
        let mut row = ListRow::new(key, &asset.name)
            .icon(asset_icon(asset.kind), asset_color(asset.kind, tokens))
            .selected(selected.contains(&key));
        if let Some(error) = &error {
            row = row.badge(icons::WARNING_CIRCLE, tokens.error, error);
        }
        if let Some((_, name)) = self.renaming.as_mut().filter(|(renamed, _)| *renamed == key) {
            row = row.rename(name);
        }
        let shown = row.show(ui);
        if let Some(outcome) = shown.rename
            && let Some((_, name)) = self.renaming.take().filter(|_| outcome == RenameOutcome::Committed)
        {
            assets::rename(cx, key, name);
        }

        let (response, modifiers) = (&shown.response, ui.input(|input| input.modifiers));
        let affected = || if selected.contains(&key) { selected.clone() } else { vec![key] };
        if response.double_clicked() && modifiers.is_none() {
            assets::open(cx, key);
        } else if response.clicked() {
            cx.request(Edit::SelectAssets(list_selection::after_click(
                key,
                modifiers,
                selected,
                self.listed.iter().copied(),
            )));
        } else if response.secondary_clicked() {
            cx.request(Edit::SelectAssets(affected()));
        } else if response.drag_started_by(egui::PointerButton::Primary) {
            response.dnd_set_drag_payload(DraggedAssets(affected()));
        }
        response.context_menu(|ui| show_menu(ui, cx, key, asset.kind));
        if asset.kind == AssetKind::Folder && accept_drop(response, cx, Some(key)) {
            shown.paint_drop_indicator(ui, DropPosition::Inside);
        }
    }
}

fn show_menu(ui: &mut Ui, cx: &Context<'_>, key: Key, kind: AssetKind) {
    let opening = match kind {
        AssetKind::Folder | AssetKind::World | AssetKind::Script => Some((icons::ARROW_SQUARE_OUT, "Open")),
        _ => assets::is_placeable(cx, key).then_some((icons::PLUS, "Add to the world")),
    };
    if opening.is_some_and(|(icon, name)| menu_button(ui, icon, name, "")) {
        assets::open(cx, key);
    }
    if kind == AssetKind::Model && menu_button(ui, icons::LIST, "Show its parts", "") {
        cx.request(Edit::ShowFolder(Some(key)));
    }
    actions::show_menu(ui, &[&[&edit::RENAME, &edit::DUPLICATE, &edit::DELETE]], cx);
}

/// Moves the assets that are dropped on `target` into a folder, and tells whether some hover over it.
fn accept_drop(target: &Response, cx: &Context<'_>, folder: Option<Key>) -> bool {
    let dragged = target
        .dnd_hover_payload::<DraggedAssets>()
        .filter(|dragged| folder.is_none_or(|key| !dragged.0.contains(&key)));
    if dragged.is_some()
        && let Some(dropped) = target.dnd_release_payload::<DraggedAssets>()
    {
        assets::move_into(cx, &dropped.0, folder);
    }
    dragged.is_some()
}
