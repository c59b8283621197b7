//! What each tab says on its button, and shows.

use egui::{Id, Ui, WidgetText};
use egui_dock::{NodePath, TabViewer};
use loam_scene::{AssetKind, Library};
use loam_ui_assets::Tokens;

use crate::panels::Panels;
use crate::session::Context;
use crate::tab::Tab;

pub(super) struct Viewer<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) panels: &'a mut Panels,
    pub(super) closing: Option<Tab>,
    pub(super) is_dragging: bool,
    pub(super) tokens: &'a Tokens,
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let problems = &self.cx.session.problems;
        if let (Tab::PROBLEMS, count @ 1..) = (*tab, problems.count_with_warnings()) {
            let color = if problems.count_errors() > 0 { self.tokens.error } else { self.tokens.warning };
            return WidgetText::from(format!("Problems ({count})")).color(color);
        }
        if let (Tab::TEAM, count @ 1..) = (*tab, self.cx.session.team.open_conflict_count()) {
            return WidgetText::from(format!("Team ({count})")).color(self.tokens.error);
        }
        let Some((key, kind)) = tab.document() else { return tab.name().into() };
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
        // Or else the keys that are meant for its text would act on the selected entities.
        if let Some((script, AssetKind::Script)) = tab.document().filter(|_| response.clicked()) {
            self.panels.scripts.open(&self.cx.session.project, script, None);
        }
        let name = format!("{} tab", self.title(tab).text());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
        let close = response.ctx.read_response(response.id.with("close-button"));
        if let Some(close) = close.filter(|_| tab.document().is_some()) {
            let name = format!("Close {}", self.title(tab).text());
            close.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
        }
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        self.panels.show(ui, self.cx, *tab);
    }

    /// Panels are seldom closed, so theirs is in the tab's menu rather than a button on each.
    fn is_closeable(&self, tab: &Tab) -> bool {
        tab.document().is_some()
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
