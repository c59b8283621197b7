//! The layout of the tabs: which are open, where, and which are in front.

mod style;
mod viewer;

use egui::{Id, Ui};
use egui_dock::{DockArea, DockState, NodeIndex, Surface, TabPath};
use loam_edit::Assets;
use loam_scene::{AssetKind, Key};
use loam_ui_assets::Tokens;

use self::style::style;
use self::viewer::Viewer;
use crate::panels::{Panels, Place, place_of};
use crate::session::Context;
use crate::tab::Tab;

pub(super) struct Dock {
    layout: DockState<Tab>,
    /// Where each tab was in the last frame, if one was being dragged then.
    during_drag: Option<Vec<(TabPath, Tab)>>,
    id: Id,
}

impl Dock {
    pub(super) fn new(layout: Option<DockState<Tab>>) -> Self {
        let layout = layout.map(with_windows_in_place).unwrap_or_else(|| {
            let mut layout = DockState::new(vec![Tab::VIEWPORT]);
            let tree = layout.main_surface_mut();
            let [rest, _] = tree.split_right(NodeIndex::root(), 0.745, vec![Tab::PROPERTIES]);
            let [middle, _] = tree.split_left(rest, 0.22, vec![Tab::ENTITIES]);
            tree.split_below(
                middle,
                0.645,
                vec![Tab::ASSETS, Tab::CONSOLE, Tab::PROBLEMS, Tab::HISTORY, Tab::IMPORTS, Tab::TEAM],
            );
            layout
        });
        let mut dock = Self { layout, during_drag: None, id: Id::new("dock") };
        // Another version of Loam may have stored the layout.
        dock.close_all(|tab| place_of(*tab).is_none());
        dock
    }

    pub(super) fn layout(&self) -> DockState<Tab> {
        self.layout.clone()
    }

    pub(super) fn reset(&mut self) {
        let documents = self.documents();
        self.layout = Self::new(None).layout;
        self.restore_documents(documents);
    }

    /// The scripts that have a tab.
    pub(super) fn scripts(&self) -> Vec<Key> {
        let documents = self.layout.iter_all_tabs().filter_map(|(_, tab)| tab.document());
        documents.filter(|(_, kind)| *kind == AssetKind::Script).map(|(key, _)| key).collect()
    }

    /// The tabs of scripts and graphs.
    pub(super) fn documents(&self) -> Vec<Tab> {
        self.layout.iter_all_tabs().map(|(_, tab)| *tab).filter(|tab| tab.document().is_some()).collect()
    }

    /// Puts those that the layout lacks behind the viewport.
    pub(super) fn restore_documents(&mut self, documents: Vec<Tab>) {
        for tab in documents {
            if self.layout.find_tab(&tab).is_none() {
                self.show_tab(tab);
                self.show_tab(Tab::VIEWPORT);
            }
        }
    }

    /// Gives a layout that lacks it a tab, after the first of `neighbours` and behind whatever is in front there.
    pub(super) fn add_tab(&mut self, tab: Tab, neighbours: &[Tab]) {
        if self.layout.find_tab(&tab).is_some() {
            return;
        }
        let Some(neighbour) = neighbours.iter().find_map(|it| self.layout.find_tab(it)) else {
            return self.show_tab(tab);
        };
        if let Ok(leaf) = self.layout.leaf_mut(neighbour.node_path()) {
            leaf.tabs.insert(neighbour.tab.0 + 1, tab);
            leaf.active.0 += usize::from(leaf.active.0 > neighbour.tab.0);
        }
    }

    pub(super) fn close_missing_documents(&mut self, assets: &Assets) {
        self.close_all(|tab| tab.document().is_some_and(|(key, kind)| assets.kind(key) != Some(kind)));
    }

    fn close_all(&mut self, is_unwanted: impl Fn(&Tab) -> bool) {
        while let Some(path) = self.layout.find_tab_from(&is_unwanted) {
            self.layout.remove_tab(path);
        }
    }

    pub(super) fn is_in_front(&self, tab: Tab) -> bool {
        self.layout
            .find_tab(&tab)
            .is_some_and(|path| self.layout.leaf(path.node_path()).is_ok_and(|it| it.active == path.tab))
    }

    /// Brings a tab to the front. One that is closed opens beside the tabs that it usually shares a place with.
    pub(super) fn show_tab(&mut self, tab: Tab) {
        if let Some(path) = self.layout.find_tab(&tab) {
            self.layout.set_active_tab(path).ok();
            return;
        }
        let kind = |tab: &Tab| tab.document().map(|(_, kind)| kind);
        let alike =
            || self.layout.find_tab_from(|other| kind(other) == kind(&tab)).or(self.layout.find_tab(&Tab::VIEWPORT));
        let neighbour = kind(&tab)
            .and_then(|_| alike())
            .or_else(|| self.layout.find_tab_from(|other| place_of(*other) == place_of(tab)));
        match neighbour {
            Some(path) => self.layout.leaf_mut(path.node_path()).into_iter().for_each(|leaf| leaf.append_tab(tab)),
            None if self.layout.main_surface().num_tabs() == 0 => self.layout.push_to_first_leaf(tab),
            None => {
                let (tree, root) = (self.layout.main_surface_mut(), NodeIndex::root());
                match place_of(tab) {
                    Some(Place::Left) => tree.split_left(root, 0.18, vec![tab]),
                    Some(Place::Right) => tree.split_right(root, 0.745, vec![tab]),
                    Some(Place::Bottom) => tree.split_below(root, 0.7, vec![tab]),
                    _ => tree.split_above(root, 0.6, vec![tab]),
                };
            }
        }
    }

    /// Puts a tab in front of another, which is opened if need be.
    pub(super) fn move_tab(&mut self, tab: Tab, neighbour: Tab) {
        self.show_tab(neighbour);
        if let Some(path) = self.layout.find_tab(&tab) {
            self.layout.remove_tab(path);
        }
        if let Some(leaf) =
            self.layout.find_tab(&neighbour).and_then(|path| self.layout.leaf_mut(path.node_path()).ok())
        {
            leaf.append_tab(tab);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, panels: &mut Panels) {
        // The dock knows a dragged tab only by its place, and panics if that is gone. Under a new id it forgets the drag.
        if self.during_drag.take().is_some_and(|places| places != self.places()) {
            self.id = self.id.with("again");
        }
        let mut viewer = Viewer { cx, panels, closing: None, is_dragging: false, tokens: Tokens::of(ui.ctx()) };
        DockArea::new(&mut self.layout)
            .id(self.id)
            .style(style(ui))
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut viewer);
        self.during_drag = viewer.is_dragging.then(|| self.places());
        if let Some(path) = viewer.closing.and_then(|tab| self.layout.find_tab(&tab)) {
            self.layout.remove_tab(path);
        }
    }

    fn places(&self) -> Vec<(TabPath, Tab)> {
        self.layout.iter_all_tabs().map(|(path, tab)| (path, *tab)).collect()
    }
}

/// A floating window's place is stored only as that of its contents.
fn with_windows_in_place(mut layout: DockState<Tab>) -> DockState<Tab> {
    for surface in layout.iter_surfaces_mut() {
        if let Surface::Window(tree, window) = surface
            && let Some(rect) =
                tree.root_node().and_then(|root| root.rect()).filter(|rect| rect.is_positive() && rect.is_finite())
        {
            window.set_position(rect.min).set_size(rect.size());
        }
    }
    layout
}
