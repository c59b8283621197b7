use egui::{CornerRadius, Id, Margin, Stroke, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, NodePath, Style, Surface, TabPath, TabViewer};
use loam_edit::Assets;
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::Tokens;

use super::panels::Panels;
use crate::preferences::Tab;
use crate::session::Context;

pub(super) struct Dock {
    layout: DockState<Tab>,
    /// Where each tab was in the last frame, if one was being dragged then.
    during_drag: Option<Vec<(TabPath, Tab)>>,
    id: Id,
}

impl Dock {
    pub(super) fn new(layout: Option<DockState<Tab>>) -> Self {
        let layout = layout.map(with_windows_in_place).unwrap_or_else(|| {
            let mut layout = DockState::new(vec![Tab::Viewport]);
            let tree = layout.main_surface_mut();
            let [rest, _] = tree.split_right(NodeIndex::root(), 0.76, vec![Tab::Properties]);
            let [middle, _] = tree.split_left(rest, 0.235, vec![Tab::Entities]);
            tree.split_below(
                middle,
                0.645,
                vec![Tab::Assets, Tab::Console, Tab::Problems, Tab::History, Tab::Imports, Tab::Team],
            );
            layout
        });
        Self { layout, during_drag: None, id: Id::new("dock") }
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
        self.layout.iter_all_tabs().filter_map(|(_, tab)| script_of(*tab)).collect()
    }

    /// The tabs of scripts and graphs.
    pub(super) fn documents(&self) -> Vec<Tab> {
        self.layout.iter_all_tabs().map(|(_, tab)| *tab).filter(|tab| document_of(*tab).is_some()).collect()
    }

    /// Puts those that the layout lacks behind the viewport.
    pub(super) fn restore_documents(&mut self, documents: Vec<Tab>) {
        for tab in documents {
            if self.layout.find_tab(&tab).is_none() {
                self.show_tab(tab);
                self.show_tab(Tab::Viewport);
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
        let is_missing = |tab: &Tab| document_of(*tab).is_some_and(|(key, kind)| assets.kind(key) != Some(kind));
        while let Some(path) = self.layout.find_tab_from(is_missing) {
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
        let place = |tab: &Tab| match tab {
            Tab::Assets | Tab::Console | Tab::Problems | Tab::History | Tab::Imports => Tab::Assets,
            Tab::Debugger => Tab::Assets,
            Tab::Profiler | Tab::Build | Tab::Team => Tab::Assets,
            Tab::Script(_) | Tab::Graph(_) => Tab::Viewport,
            Tab::Search => Tab::Assets,
            other => *other,
        };
        let kind = |tab: &Tab| document_of(*tab).map(|(_, kind)| kind);
        let alike =
            || self.layout.find_tab_from(|other| kind(other) == kind(&tab)).or(self.layout.find_tab(&Tab::Viewport));
        let neighbour =
            kind(&tab).and_then(|_| alike()).or_else(|| self.layout.find_tab_from(|other| place(other) == place(&tab)));
        match neighbour {
            Some(path) => self.layout.leaf_mut(path.node_path()).into_iter().for_each(|leaf| leaf.append_tab(tab)),
            None if self.layout.main_surface().num_tabs() == 0 => self.layout.push_to_first_leaf(tab),
            None => {
                let (tree, root) = (self.layout.main_surface_mut(), NodeIndex::root());
                match place(&tab) {
                    Tab::Entities => tree.split_left(root, 0.18, vec![tab]),
                    Tab::Properties => tree.split_right(root, 0.76, vec![tab]),
                    Tab::Assets => tree.split_below(root, 0.7, vec![tab]),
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

struct Viewer<'a> {
    cx: &'a Context<'a>,
    panels: &'a mut Panels,
    closing: Option<Tab>,
    is_dragging: bool,
    tokens: &'a Tokens,
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let problems = &self.cx.session.problems;
        if let (Tab::Problems, count @ 1..) = (*tab, problems.count_with_warnings()) {
            let color = if problems.count + problems.in_graphs.found.len() > 0 {
                self.tokens.error
            } else {
                self.tokens.warning
            };
            return WidgetText::from(format!("Problems ({count})")).color(color);
        }
        if let (Tab::Team, count @ 1..) = (*tab, self.cx.session.team.open_conflict_count()) {
            return WidgetText::from(format!("Team ({count})")).color(self.tokens.error);
        }
        let Some((key, kind)) = document_of(*tab) else { return format!("{tab:?}").into() };
        let name = self.cx.assets().info(key).map(|info| info.name).unwrap_or_default();
        if kind == AssetKind::Graph {
            return name.as_str().into();
        }
        format!("{name}.lua{}", if self.panels.scripts.has_draft(key) { " •" } else { "" }).into()
    }

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::new(*tab)
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        self.is_dragging |= response.ctx.dragged_id().is_some_and(|id| id.with("dragged") == response.id);
        let name = format!("{} tab", self.title(tab).text());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
        let close = response.ctx.read_response(response.id.with("close-button"));
        if let Some(close) = close.filter(|_| document_of(*tab).is_some()) {
            let name = format!("Close {}", self.title(tab).text());
            close.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
        }
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        self.panels.show(ui, self.cx, *tab);
    }

    /// Panels are seldom closed, so theirs is in the tab's menu rather than a button on each.
    fn is_closeable(&self, tab: &Tab) -> bool {
        document_of(*tab).is_some()
    }

    fn context_menu(&mut self, ui: &mut Ui, tab: &mut Tab, _: NodePath) {
        if !self.is_closeable(tab) && ui.button("Close").clicked() {
            self.closing = Some(*tab);
        }
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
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

fn script_of(tab: Tab) -> Option<Key> {
    if let Tab::Script(bits) = tab { Key::from_bits(bits) } else { None }
}

fn document_of(tab: Tab) -> Option<(Key, AssetKind)> {
    match tab {
        Tab::Script(bits) => Some((Key::from_bits(bits)?, AssetKind::Script)),
        Tab::Graph(bits) => Some((Key::from_bits(bits)?, AssetKind::Graph)),
        _ => None,
    }
}

fn style(ui: &Ui) -> Style {
    let tokens = Tokens::of(ui.ctx());
    let mut style = Style::from_egui(ui.style());
    style.main_surface_border_stroke = Stroke::NONE;
    style.dock_area_padding = Some(Margin::symmetric(3, 0));
    let separator = &mut style.separator;
    (separator.width, separator.extra, separator.color_idle) = (3.0, 110.0, tokens.window);
    (separator.color_hovered, separator.color_dragged) = (tokens.accent.gamma_multiply(0.6), tokens.accent);
    let bar = &mut style.tab_bar;
    (bar.bg_fill, bar.hline_color, bar.height, bar.corner_radius) =
        (tokens.window, tokens.panel, 26.0, CornerRadius::ZERO);
    let tab = &mut style.tab;
    let (front, back) = ((tokens.panel, tokens.text), (tokens.window, tokens.text_dim));
    for (look, (fill, text)) in [
        (&mut tab.active, front),
        (&mut tab.focused, front),
        (&mut tab.active_with_kb_focus, front),
        (&mut tab.focused_with_kb_focus, front),
        (&mut tab.hovered, front),
        (&mut tab.inactive, back),
        (&mut tab.inactive_with_kb_focus, back),
    ] {
        (look.bg_fill, look.outline_color, look.text_color) = (fill, fill, text);
        look.corner_radius = CornerRadius { nw: Tokens::RADIUS_LARGE, ne: Tokens::RADIUS_LARGE, ..CornerRadius::ZERO };
    }
    let body = &mut tab.tab_body;
    (body.inner_margin, body.stroke, body.bg_fill, body.corner_radius) =
        (Margin::ZERO, Stroke::NONE, tokens.panel, CornerRadius::ZERO);
    (style.buttons.close_tab_color, style.buttons.close_tab_active_color) = (tokens.text_faint, tokens.text);
    style.overlay.selection_color = tokens.accent.gamma_multiply(0.35);
    (style.overlay.button_color, style.overlay.button_border_stroke) = (tokens.accent, Stroke::new(2.0, tokens.accent));
    style
}
