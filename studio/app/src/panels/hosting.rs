//! Showing the panels. One that panics gives way to a notice until it is reloaded, and the rest go on.

use eframe::egui_wgpu::RenderState;
use egui::Ui;
use loam_edit::{Bug, Project, contain};
use loam_scene::Key;
use loam_ui_assets::{empty_state, icons, primary_button};
use rustc_hash::FxHashMap;

use super::properties::PropertiesPanel;
use super::scripts::{Drafts, ScriptTabs};
use super::viewport::ViewportPanel;
use super::{Panels, game_tabs, world_tabs};
use crate::provoking;
use crate::session::{Context, ViewRequest};
use crate::tab::Tab;

#[derive(Default)]
pub(super) struct Host {
    failed: FxHashMap<Tab, Bug>,
    gpu: Option<RenderState>,
}

impl Panels {
    pub(crate) fn new(gpu: Option<RenderState>) -> Self {
        let (properties, viewport) = (PropertiesPanel::new(gpu.clone()), ViewportPanel::new(gpu.clone()));
        Self { properties, viewport, host: Host { failed: FxHashMap::default(), gpu }, ..Self::default() }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, tab: Tab) {
        let Some(bug) = self.host.failed.get(&tab) else {
            return self.guard(&ui.ctx().clone(), tab, |panels| panels.show_contents(ui, cx, tab));
        };
        let hint = format!("It met {bug}. Your project is unharmed.");
        empty_state(ui, icons::BUG, "This panel has stopped", &hint);
        if ui.vertical_centered(|ui| primary_button(ui, "Reload panel")).inner.clicked() {
            cx.request(ViewRequest::ReloadPanel(tab));
        }
    }

    /// Does some of a panel's work, unless it has failed.
    pub(crate) fn guard(&mut self, ctx: &egui::Context, tab: Tab, work: impl FnOnce(&mut Self)) {
        if !self.host.failed.contains_key(&tab)
            && let Err(bug) = contain(|| work(self))
        {
            self.host.failed.insert(tab, bug);
            ctx.request_repaint();
        }
    }

    pub(crate) fn reload(&mut self, tab: Tab, project: &mut Project) {
        self.host.failed.remove(&tab);
        match tab {
            Tab::VIEWPORT => {
                let cameras = self.viewport.cameras.clone();
                self.viewport = ViewportPanel::new(self.host.gpu.clone());
                self.viewport.cameras = cameras;
            }
            Tab::PROPERTIES => self.properties = PropertiesPanel::new(self.host.gpu.clone()),
            Tab::Script(bits) => Key::from_bits(bits).into_iter().for_each(|key| self.scripts.reload(project, key)),
            Tab::Graph(_) => self.graphs = Default::default(),
            Tab::Panel(_) => self.reset_panel(tab),
        }
    }

    fn show_contents(&mut self, ui: &mut Ui, cx: &Context<'_>, tab: Tab) {
        provoking::panic_if_wanted(cx.assets(), tab.name());
        if tab == Tab::VIEWPORT {
            world_tabs::show(ui, cx);
            game_tabs::show(ui, cx);
        }
        match tab {
            Tab::Panel(_) => self.show_panel(ui, cx, tab),
            Tab::Graph(bits) => Key::from_bits(bits).into_iter().for_each(|key| self.graphs.show(ui, cx, key)),
            Tab::Script(bits) => Key::from_bits(bits).into_iter().for_each(|key| self.scripts.show(ui, cx, key)),
        }
    }

    pub(super) fn drafts(scripts: &mut ScriptTabs, cx: &Context<'_>) -> Drafts {
        scripts.drafts(&cx.session.project)
    }

    pub(super) fn draft_count(scripts: &mut ScriptTabs, cx: &Context<'_>) -> usize {
        Self::drafts(scripts, cx).len()
    }
}
