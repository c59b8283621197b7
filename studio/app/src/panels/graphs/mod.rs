//! The node editor: a tab for each open message graph.

mod adding;
mod camera;
mod canvas;
mod diagram;
mod figure;
mod keyboard;
mod nodes;
mod painting;
mod route;
mod wire_menu;
mod wires;

use canvas::Canvas;
use diagram::Diagram;
use egui::{Align, Label, Layout, RichText, Ui, WidgetInfo, WidgetType};
use loam_edit::Assets;
use loam_scene::{Key, Library, Name};
use loam_ui_assets::{Severity, Tokens, icon_button, icons};
use rustc_hash::FxHashMap;

use super::toolbar;
use crate::actions::{graphs, view};
use crate::looks::counted;
use crate::session::{Context, ViewRequest};
use crate::tab::Tab;

/// A graph's state outlives its tab, so that it opens as it was left.
#[derive(Default)]
pub(crate) struct GraphTabs(FxHashMap<Key, GraphTab>);

#[derive(Default)]
struct GraphTab {
    diagram: Option<Diagram>,
    /// The session's asset revision that the diagram was made for.
    made_for: Option<u64>,
    last_frame: Option<u64>,
    canvas: Canvas,
}

impl GraphTabs {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, key: Key) {
        let tab = self.0.entry(key).or_default();
        if tab.made_for.replace(cx.session.asset_revision) != tab.made_for {
            tab.diagram = Diagram::of(cx.assets(), key);
        }
        let Some(diagram) = &tab.diagram else { return };
        let frame = ui.ctx().cumulative_frame_nr();
        let has_come_forward = tab.last_frame.replace(frame).is_none_or(|last| last + 1 < frame);
        let selection = cx.session.graphs.selection.as_ref().filter(|selection| selection.graph == key);
        if has_come_forward && selection.is_none() {
            graphs::select(cx, key, Vec::new());
        }
        let selected = selection.map_or(&[][..], |selection| &selection.nodes);
        show_toolbar(ui, cx, diagram, selected, &mut tab.canvas);
        tab.canvas.show(ui, cx, diagram, selected);
    }

    /// Has the canvas bring the selected nodes into sight.
    pub(crate) fn reveal_selection(&mut self, key: Key) {
        self.0.entry(key).or_default().canvas.wants_revealing = true;
    }

    pub(crate) fn frame_all(&mut self, key: Key) {
        self.0.entry(key).or_default().canvas.frame_all();
    }

    /// Has it frame the selected nodes, or all if none are.
    pub(crate) fn frame_selection(&mut self, key: Key) {
        self.0.entry(key).or_default().canvas.frame_selection();
    }

    /// The nodes that differ from how the graph was last shown; `None` if nothing in it does.
    pub(crate) fn changed_nodes(&self, assets: &Assets, key: Key) -> Option<Vec<Name>> {
        let graph = assets.graph(key)?;
        let Some(shown) = self.0.get(&key).and_then(|tab| tab.diagram.as_ref()) else { return Some(Vec::new()) };
        let differing = graph.nodes.iter().filter(|(id, node)| shown.graph.nodes.get(*id) != Some(node));
        let (mut changed, new): (Vec<_>, Vec<_>) =
            differing.map(|(id, _)| id.clone()).partition(|id| shown.graph.nodes.contains_key(id));
        if !new.is_empty() {
            changed = new;
        }
        (graph != shown.graph).then_some(changed)
    }
}

fn show_toolbar(ui: &mut Ui, cx: &Context<'_>, diagram: &Diagram, selected: &[Name], canvas: &mut Canvas) {
    toolbar(ui, Layout::left_to_right, |ui| {
        let add = ui.button(format!("{}  Add node", icons::PLUS));
        add.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Add node"));
        let add = add.on_hover_text("After the selected node (Enter). Or right-click, or drop a wire on empty space");
        if add.clicked() {
            canvas.offer_next_node(diagram, selected.last(), add.rect.left_bottom());
        }
        let keys = view::FRAME.shortcut_texts(ui, cx);
        let key = keys.first().map(String::as_str).filter(|_| selected.is_empty());
        if icon_button(ui, icons::CORNERS_OUT, "Frame all nodes", key).clicked() {
            canvas.frame_all();
        }
        if icon_button(ui, icons::SLIDERS_HORIZONTAL, "Show the graph's parameters", None).clicked() {
            graphs::select(cx, diagram.key, Vec::new());
            cx.request(ViewRequest::ShowTab(Tab::PROPERTIES));
        }
        if icon_button(ui, icons::SQUARE_SPLIT_VERTICAL, "Move beneath the viewport, or back", None).clicked() {
            cx.request(ViewRequest::MoveGraphTab(diagram.key));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| show_status(ui, cx, diagram, selected));
    });
}

/// The first fault, on which a click goes through them all.
fn show_status(ui: &mut Ui, cx: &Context<'_>, diagram: &Diagram, selected: &[Name]) {
    let tokens = Tokens::of(ui.ctx());
    let is_selected = |node: &Option<Name>| node.as_ref().is_some_and(|node| selected.contains(node));
    let current = diagram.faults.iter().position(|fault| is_selected(&fault.node));
    let Some(fault) = diagram.faults.get(current.unwrap_or_default()) else {
        let count = counted(diagram.graph.nodes.len(), "node", "nodes");
        ui.add(Label::new(RichText::new(count).color(tokens.text_dim)).truncate());
        return;
    };
    let severity = if fault.is_error { Severity::Error } else { Severity::Warning };
    let more = match diagram.faults.len() - 1 {
        0 => String::new(),
        more => format!(" (and {more} more)"),
    };
    let text = RichText::new(format!("{}  {}{more}", severity.icon(), fault.message)).color(severity.color(tokens));
    if ui.add(egui::Button::new(text).frame(false).truncate()).clicked() {
        let onward = diagram.faults.iter().cycle().skip(current.unwrap_or_default()).take(diagram.faults.len());
        let next = onward.filter(|fault| !is_selected(&fault.node)).find_map(|fault| fault.node.clone());
        cx.request(ViewRequest::OpenGraph(diagram.key, next.or(fault.node.clone()).into_iter().collect()));
    }
}
