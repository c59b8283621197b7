//! The state of every panel. One that panics gives way to a notice until it is reloaded, and the rest go on.

use eframe::egui_wgpu::RenderState;
use egui::Ui;
use loam_edit::{Bug, Project, contain};
use loam_scene::Key;
use loam_ui_assets::{empty_state, icons, primary_button};
use rustc_hash::FxHashMap;

use crate::panels::{
    AssetsPanel, BuildPanel, ConsolePanel, EntitiesPanel, GraphTabs, HistoryPanel, ImportsPanel, ProblemsPanel,
    ProfilerPanel, PropertiesPanel, ScriptTabs, SearchPanel, TeamPanel, ViewportPanel,
};
use crate::preferences::Tab;
use crate::provoking;
use crate::session::{Context, ViewRequest};

#[derive(Default)]
pub(super) struct Panels {
    pub(super) entities: EntitiesPanel,
    pub(super) viewport: ViewportPanel,
    pub(super) assets: AssetsPanel,
    pub(super) scripts: ScriptTabs,
    pub(super) graphs: GraphTabs,
    pub(super) search: SearchPanel,
    pub(super) properties: PropertiesPanel,
    pub(super) console: ConsolePanel,
    problems: ProblemsPanel,
    history: HistoryPanel,
    imports: ImportsPanel,
    build: BuildPanel,
    team: TeamPanel,
    profiler: ProfilerPanel,
    failed: FxHashMap<Tab, Bug>,
    gpu: Option<RenderState>,
}

impl Panels {
    pub(super) fn new(gpu: Option<RenderState>) -> Self {
        let (properties, viewport) = (PropertiesPanel::new(gpu.clone()), ViewportPanel::new(gpu.clone()));
        Self { properties, viewport, gpu, ..Self::default() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, tab: Tab) {
        let Some(bug) = self.failed.get(&tab) else {
            return self.guard(&ui.ctx().clone(), tab, |panels| panels.show_contents(ui, cx, tab));
        };
        let hint = format!("It met {bug}. Your project is unharmed.");
        empty_state(ui, icons::BUG, "This panel has stopped", &hint);
        if ui.vertical_centered(|ui| primary_button(ui, "Reload panel")).inner.clicked() {
            cx.request(ViewRequest::ReloadPanel(tab));
        }
    }

    /// Does some of a panel's work, unless it has failed.
    pub(super) fn guard(&mut self, ctx: &egui::Context, tab: Tab, work: impl FnOnce(&mut Self)) {
        if !self.failed.contains_key(&tab)
            && let Err(bug) = contain(|| work(self))
        {
            self.failed.insert(tab, bug);
            ctx.request_repaint();
        }
    }

    pub(super) fn reload(&mut self, tab: Tab, project: &mut Project) {
        self.failed.remove(&tab);
        match tab {
            Tab::Viewport => {
                let cameras = self.viewport.cameras.clone();
                self.viewport = ViewportPanel::new(self.gpu.clone());
                self.viewport.cameras = cameras;
            }
            Tab::Properties => self.properties = PropertiesPanel::new(self.gpu.clone()),
            Tab::Script(bits) => Key::from_bits(bits).into_iter().for_each(|key| self.scripts.reload(project, key)),
            Tab::Graph(_) => self.graphs = Default::default(),
            Tab::Entities => self.entities = Default::default(),
            Tab::Assets => self.assets = Default::default(),
            Tab::Console => self.console = Default::default(),
            Tab::Problems => self.problems = Default::default(),
            Tab::Search => self.search = Default::default(),
            Tab::History => self.history = Default::default(),
            Tab::Imports => self.imports = Default::default(),
            Tab::Profiler => self.profiler = Default::default(),
            Tab::Build => self.build = Default::default(),
            Tab::Team => self.team = Default::default(),
            Tab::Debugger => {}
        }
    }

    fn show_contents(&mut self, ui: &mut Ui, cx: &Context<'_>, tab: Tab) {
        provoking::panic_if_wanted(cx.assets(), format_args!("{tab:?}"));
        match tab {
            Tab::Entities => self.entities.show(ui, cx),
            Tab::Viewport => {
                super::world_tabs::show(ui, cx);
                super::game_tabs::show(ui, cx);
                self.viewport.show(ui, cx);
            }
            Tab::Properties => self.properties.show(ui, cx),
            Tab::Assets => self.assets.show(ui, cx),
            Tab::Console => self.console.show(ui, cx),
            Tab::Problems => self.problems.show(ui, cx),
            Tab::Debugger => crate::panels::debugger::show(ui, cx),
            Tab::Profiler => self.profiler.show(ui, cx),
            Tab::Search => self.search.show(ui, cx, self.scripts.drafts(&cx.session.project)),
            Tab::History => self.history.show(ui, cx),
            Tab::Build => self.build.show(ui, cx),
            Tab::Team => self.team.show(ui, cx, self.scripts.drafts(&cx.session.project).len()),
            Tab::Imports => self.imports.show(ui, cx),
            Tab::Graph(bits) => Key::from_bits(bits).into_iter().for_each(|key| self.graphs.show(ui, cx, key)),
            Tab::Script(bits) => Key::from_bits(bits).into_iter().for_each(|key| self.scripts.show(ui, cx, key)),
        }
    }
}
