//! The project's folders, and the assets in one of them or those that a search finds.

mod folders;
mod items;
mod keyboard;
mod listing;
mod toolbar;

use egui::{Panel, Response, Ui};
use folders::FolderTree;
use items::Items;
use listing::{Filter, Listing, Order, Question};
use loam_scene::Key;
use loam_ui_assets::{empty_state, icons};
use serde::{Deserialize, Serialize};

use crate::actions::assets;
use crate::session::{Context, Derived, DraggedAssets};

#[derive(Default)]
pub(crate) struct AssetsPanel {
    pub(crate) layout: AssetLayout,
    folders: FolderTree,
    filter: Filter,
    /// The folder that `filter` was set in.
    folder: Option<Key>,
    listing: Derived<Question, Listing>,
    items: Items,
}

/// How the user likes assets shown.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AssetLayout {
    is_list: bool,
    picture_side: f32,
    order: Order,
    is_reversed: bool,
}

impl Default for AssetLayout {
    fn default() -> Self {
        Self { is_list: false, picture_side: 72.0, order: Order::Name, is_reversed: false }
    }
}

impl AssetLayout {
    const PICTURE_SIDES: std::ops::RangeInclusive<f32> = 48.0..=128.0;

    /// Choosing the same order again reverses it.
    fn sort_by(&mut self, order: Order) {
        (self.is_reversed, self.order) = (self.order == order && !self.is_reversed, order);
    }
}

impl AssetsPanel {
    /// Scrolls to an asset, once its folder is on show.
    pub(crate) fn reveal(&mut self, key: Key) {
        self.filter = Filter::default();
        self.items.to_reveal = Some(key);
    }

    pub(crate) fn lists(&self, key: Key) -> bool {
        self.listing.get(|_| true).is_some_and(|listing| listing.keys.contains(&key))
    }

    pub(crate) fn rename(&mut self, key: Key, name: &str) {
        self.items.to_reveal = Some(key);
        self.items.renaming = Some((key, name.to_owned()));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        self.items.changes.follow(cx, None);
        let folders = Panel::left("folders").frame(egui::Frame::NONE).default_size(150.0).size_range(90.0..=400.0);
        let chose_folder = folders.show_inside(ui, |ui| self.folders.show(ui, cx, &self.items.changes)).inner;
        if std::mem::replace(&mut self.folder, cx.session.folder) != self.folder || chose_folder {
            // Going from folder to folder in search of one kind is common.
            self.filter = Filter { kind: self.filter.kind, ..Filter::default() };
        }
        // Before the search field, which lets go of the keyboard on Enter without using the key up.
        if let Some(listing) = self.listing.get(|_| true) {
            self.items.to_reveal =
                keyboard::navigate(ui, cx, &listing.keys, self.items.columns).or(self.items.to_reveal);
        }
        toolbar::show(ui, cx, &mut self.filter, &mut self.layout);

        let question = self.question(cx);
        self.listing.ask(cx, question.clone(), Listing::of);
        let is_like =
            |asked: &Question| asked.folder == question.folder && asked.filter.orphans_only == self.filter.orphans_only;
        let Some(listing) = self.listing.get(is_like) else {
            return empty_state(ui, icons::HOURGLASS_MEDIUM, "Looking…", "");
        };
        let is_current = self.listing.get(|asked| *asked == question).is_some();
        if listing.keys.is_empty() {
            self.show_nothing(&mut ui.new_child(egui::UiBuilder::new()));
        } else if self.filter.orphans_only {
            toolbar::show_orphans(ui, cx, listing, is_current);
        }
        self.items.show(ui, cx, &listing.keys, is_current, &self.filter, &mut self.layout);
    }

    fn question(&self, cx: &Context<'_>) -> Question {
        let (session, AssetLayout { order, is_reversed, .. }) = (cx.session, self.layout);
        let content = if self.filter.orphans_only { session.edit_revision } else { cx.assets().tree_revision() };
        let sizes = if self.filter.orphans_only || order == Order::Size { session.saved_revision } else { 0 };
        Question {
            folder: session.folder,
            filter: self.filter.clone(),
            order,
            is_reversed,
            revisions: [content, sizes],
        }
    }

    fn show_nothing(&self, ui: &mut Ui) {
        let (icon, title, hint) = match &self.filter {
            filter if filter.is_searching() => {
                (icons::MAGNIFYING_GLASS, "Nothing matches", "Search looks at the paths of all assets.")
            }
            Filter { kind: Some(_), .. } => (icons::FUNNEL, "Nothing of that kind", "Choose another kind or folder."),
            Filter { orphans_only: true, .. } => {
                (icons::BROOM, "No orphans", "Every asset is used or always included.")
            }
            _ => (icons::FOLDER_OPEN, "This folder is empty", "Click Import, or drop files on the window."),
        };
        empty_state(ui, icon, title, hint);
    }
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
