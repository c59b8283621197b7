//! The listed assets, as tiles or as rows. Only those on screen cost anything.

use std::ops::Range;

use egui::{Align2, FontId, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use loam_edit::Asset;
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::{DropPosition, ListRow, ListRowResponse, RenameOutcome, Tile, Tokens, VirtualList, icons, strong};
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{Filter, Order, size_of_listed};
use super::{AssetLayout, accept_drop};
use crate::actions::{self, assets};
use crate::looks::{asset_color, asset_icon, byte_size};
use crate::panels::change_marks::ChangeMarks;
use crate::panels::list_selection;
use crate::session::{Context, Derived, DraggedAssets, Edit};

#[derive(Default)]
pub(super) struct Items {
    pub(super) renaming: Option<(Key, String)>,
    pub(super) to_reveal: Option<Key>,
    pub(super) columns: usize,
    pub(super) changes: ChangeMarks,
    /// With the session's revision that it was made for.
    selected: (u64, FxHashSet<Key>),
    /// Of the rows on screen, as of a saved revision.
    sizes: Derived<(Vec<Key>, u64), FxHashMap<Key, u64>>,
}

const KIND_WIDTH: f32 = 80.0;
const SIZE_WIDTH: f32 = 76.0;

impl Items {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        cx: &Context<'_>,
        listed: &[Key],
        is_current: bool,
        filter: &Filter,
        layout: &mut AssetLayout,
    ) {
        if self.selected.0 != cx.session.revision {
            self.selected = (cx.session.revision, cx.session.selected_assets.iter().copied().collect());
        }
        let (is_list, sides) = (layout.is_list, AssetLayout::PICTURE_SIDES);
        let header = (is_list && !listed.is_empty()).then(|| reserve_header(ui));
        let is_zooming = !is_list && ui.rect_contains_pointer(ui.available_rect_before_wrap());
        let zoom = if is_zooming { ui.input(|input| input.zoom_delta()) } else { 1.0 };
        layout.picture_side = (layout.picture_side * zoom).min(*sides.end()).max(*sides.start());
        let cell =
            if is_list { vec2(f32::INFINITY, Tokens::ROW_HEIGHT) } else { Tile::size(layout.picture_side.round()) };
        let columns = (((ui.available_width() - Tokens::SPACE_LARGE) / cell.x) as usize).max(1);
        self.columns = columns;

        let revealed = self.to_reveal.take_if(|_| is_current).and_then(|key| listed.iter().position(|it| *it == key));
        let id = ("assets", cx.session.folder, &filter.search, filter.kind, filter.orphans_only, is_list);
        let list = VirtualList::new(id, listed.len().div_ceil(columns))
            .row_height(cell.y)
            .scroll_to_row(revealed.map(|index| index / columns))
            .bottom_padding(Tokens::ROW_HEIGHT);
        let below = list.show(ui, |ui, rows| {
            let shown = rows.start * columns..(rows.end * columns).min(listed.len());
            match is_list {
                true => self.show_rows(ui, cx, listed, shown.clone(), filter.is_active()),
                false => self.show_tiles(ui, cx, listed, shown.clone(), cell.y),
            }
            // The next page comes after those on screen, so that scrolling finds it ready.
            listed[shown.end..].iter().take(shown.len()).for_each(|key| _ = cx.session.thumbnails.large(*key));
        });
        if let Some(header) = header {
            show_titles(ui, header.with_max_x(below.response.rect.right()), layout);
        }
        if below.response.clicked() {
            cx.request(Edit::SelectAssets(Vec::new()));
        }
        below.response.context_menu(|ui| actions::show_menu(ui, assets::FOLDER_MENU, cx));
    }

    fn show_tiles(&mut self, ui: &mut Ui, cx: &Context<'_>, listed: &[Key], shown: Range<usize>, height: f32) {
        let (tokens, columns) = (Tokens::of(ui.ctx()), self.columns);
        let origin = ui.cursor().min + vec2(Tokens::SPACE_SMALL, 0.0);
        let size = vec2(((ui.available_width() - Tokens::SPACE) / columns as f32).floor(), height);
        let cell = |place: usize| {
            Rect::from_min_size(origin + size * vec2((place % columns) as f32, (place / columns) as f32), size)
        };
        if !shown.len().is_multiple_of(columns) {
            let gap =
                ui.interact(cell(shown.len()).with_max_x(ui.max_rect().right()), ui.id().with("gap"), Sense::CLICK);
            gap.clicked().then(|| cx.request(Edit::SelectAssets(Vec::new())));
            gap.context_menu(|ui| actions::show_menu(ui, assets::FOLDER_MENU, cx));
        }
        for (place, &key) in listed[shown].iter().enumerate() {
            let Some(asset) = cx.assets().get(key) else { continue };
            let badge = badge(&asset, tokens);
            let mut tile = Tile::new(key, &asset.name, asset_icon(asset.kind), asset_color(asset.kind, tokens))
                .picture(cx.session.thumbnails.large(key))
                .change(self.changes.of(key, true))
                .selected(self.selected.1.contains(&key));
            if let Some((icon, color, tooltip)) = &badge {
                tile = tile.badge(icon, *color, tooltip);
            }
            if let Some((_, name)) = self.renaming.as_mut().filter(|(renamed, _)| *renamed == key) {
                tile = tile.rename(name);
            }
            let mut shown = tile.show(ui, cell(place));
            shown.response = shown.response.on_hover_ui(|ui| {
                ui.add(egui::Label::new(strong(cx.assets().path(key))).extend());
                ui.weak(format!("Kind: {}", asset.kind));
            });
            self.follow(ui, cx, listed, (key, asset.kind), &shown);
        }
    }

    fn show_rows(&mut self, ui: &mut Ui, cx: &Context<'_>, listed: &[Key], shown: Range<usize>, with_folders: bool) {
        let tokens = Tokens::of(ui.ctx());
        self.sizes.ask(cx, (listed[shown.clone()].to_vec(), cx.session.saved_revision), |assets, (keys, _)| {
            keys.iter().filter_map(|key| Some((*key, size_of_listed(assets, *key)?))).collect()
        });
        for &key in &listed[shown] {
            let Some(asset) = cx.assets().get(key) else { continue };
            let badge = badge(&asset, tokens);
            let size = self.sizes.get(|_| true).and_then(|sizes| sizes.get(&key).copied()).map(byte_size);
            let folder = asset.parent.filter(|_| with_folders).map(|parent| cx.assets().path(parent));
            let (size, folder) = (size.unwrap_or_default(), folder.map(|path| path + "   ").unwrap_or_default());
            let columns = [(asset.kind.name(), KIND_WIDTH), (&size, SIZE_WIDTH)];
            let mut row = ListRow::new(key, &asset.name)
                .icon(asset_icon(asset.kind), asset_color(asset.kind, tokens))
                .picture(cx.session.thumbnails.small(key))
                .trailing_text(&folder)
                .columns(&columns)
                .change(self.changes.of(key, true))
                .selected(self.selected.1.contains(&key));
            if let Some((icon, color, tooltip)) = &badge {
                row = row.badge(icon, *color, tooltip);
            }
            if let Some((_, name)) = self.renaming.as_mut().filter(|(renamed, _)| *renamed == key) {
                row = row.rename(name);
            }
            let shown = row.show(ui);
            self.follow(ui, cx, listed, (key, asset.kind), &shown);
        }
    }

    /// Acts on what the user did to a tile or a row.
    fn follow(
        &mut self,
        ui: &Ui,
        cx: &Context<'_>,
        listed: &[Key],
        (key, kind): (Key, AssetKind),
        shown: &ListRowResponse,
    ) {
        if let Some(outcome) = shown.rename
            && let Some((_, name)) = self.renaming.take().filter(|_| outcome == RenameOutcome::Committed)
        {
            assets::rename(cx, key, name);
        }
        let (response, modifiers) = (&shown.response, ui.input(|input| input.modifiers));
        let selected = &cx.session.selected_assets;
        let affected = || if self.selected.1.contains(&key) { selected.clone() } else { vec![key] };
        if response.double_clicked() && modifiers.is_none() {
            assets::open(cx, key);
        } else if response.clicked() {
            cx.request(Edit::SelectAssets(list_selection::after_click(
                key,
                modifiers,
                selected,
                listed.iter().copied(),
            )));
        } else if response.secondary_clicked() {
            cx.request(Edit::SelectAssets(affected()));
        } else if response.drag_started_by(egui::PointerButton::Primary) {
            response.dnd_set_drag_payload(DraggedAssets(affected()));
        }
        response.context_menu(|ui| assets::show_menu(ui, cx, key));
        if kind == AssetKind::Folder && accept_drop(response, cx, Some(key)) {
            shown.paint_drop_indicator(ui, DropPosition::Inside);
        }
    }
}

fn badge(asset: &Asset, tokens: &Tokens) -> Option<(&'static str, egui::Color32, String)> {
    let error = asset.script.as_ref().and_then(|script| script.error.as_ref());
    let pin = || asset.always_include.then(|| (icons::PUSH_PIN, tokens.text_dim, "Always included".to_owned()));
    let missing = || asset.missing_image().map(|image| (icons::WARNING, tokens.warning, format!("{image} is missing")));
    error.map(|error| (icons::WARNING_CIRCLE, tokens.error, error.to_string())).or_else(missing).or_else(pin)
}

/// Its titles come after the rows, whose width depends on whether they need a scroll bar.
fn reserve_header(ui: &mut Ui) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), Tokens::ROW_HEIGHT - 2.0));
    ui.add_space(-ui.spacing().item_spacing.y);
    ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, (1.0, Tokens::of(ui.ctx()).border));
    rect
}

/// The titles of the columns. A click on one sorts by it.
fn show_titles(ui: &Ui, rect: Rect, layout: &mut AssetLayout) {
    let (tokens, id) = (Tokens::of(ui.ctx()), ui.id().with("column titles"));
    let end = rect.right() - Tokens::SPACE_SMALL;
    let edges = [rect.left() + 28.0, end - SIZE_WIDTH - KIND_WIDTH, end - SIZE_WIDTH, end];
    for ((order, name), edges) in Order::ALL.into_iter().zip(edges.windows(2)) {
        let title =
            ui.interact(Rect::from_x_y_ranges(edges[0]..=edges[1], rect.y_range()), id.with(name), Sense::CLICK);
        title.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{name} column")));
        let arrow = match layout.order == order {
            false => "",
            true if layout.is_reversed == (order == Order::Size) => icons::CARET_UP,
            true => icons::CARET_DOWN,
        };
        let color = if title.hovered() || layout.order == order { tokens.text } else { tokens.text_dim };
        let font = FontId::proportional(Tokens::TEXT_SMALL);
        ui.painter().text(title.rect.left_center(), Align2::LEFT_CENTER, format!("{name}  {arrow}"), font, color);
        if title.clicked() {
            layout.sort_by(order);
        }
    }
}
