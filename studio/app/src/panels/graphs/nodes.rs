//! The nodes on the canvas: selecting, moving and opening them.

use egui::{CursorIcon, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use loam_scene::graph::GraphEdit;
use loam_scene::{Name, Traits};
use loam_ui_assets::{icons, strong};

use super::adding::{AddMenu, Opening};
use super::canvas::{Canvas, Drag, Scene};
use super::diagram::{STEP, snapped};
use super::figure::{Figure, Outlet};
use super::painting::{Brush, Emphasis};
use super::wires::Wiring;
use crate::actions::{self, assets, edit, graphs, menu_button};

/// On the screen, at any zoom.
const PIN_TARGET: f32 = 18.0;

impl Canvas {
    pub(super) fn follow_node_drag(&mut self, scene: &Scene<'_>) {
        if let (Some(Drag::Nodes { from, by, .. }), Some(pointer)) = (&mut self.drag, scene.pointer) {
            *by = ((pointer - *from) / STEP).round() * STEP;
        }
    }

    /// The selected ones lie on top.
    pub(super) fn show_nodes(&mut self, ui: &Ui, scene: &Scene<'_>) {
        let is_selected = |figure: &&Figure| figure.node.as_ref().is_some_and(|node| scene.selected.contains(node));
        let (upper, lower): (Vec<_>, Vec<_>) = scene.diagram.figures.iter().partition(is_selected);
        for (figures, is_selected) in [(lower, false), (upper, true)] {
            for figure in figures {
                let to_screen =
                    scene.brush.to_screen * egui::emath::TSTransform::from_translation(self.shift_of(figure));
                if (to_screen * figure.rect()).expand(PIN_TARGET).intersects(scene.area.rect) {
                    let brush = Brush { to_screen, painter: scene.brush.painter.clone(), ..scene.brush };
                    self.show_node(ui, scene, &brush, figure, is_selected);
                }
            }
        }
    }

    fn show_node(&mut self, ui: &Ui, scene: &Scene<'_>, brush: &Brush, figure: &Figure, is_selected: bool) {
        let body = ui.interact(brush.to_screen * figure.rect(), ui.id().with(&figure.node), Sense::click_and_drag());
        let play = scene.cx.session.play.as_ref().zip(figure.node.as_ref());
        let glow = play.map_or(0.0, |(play, node)| play.glow_of(scene.diagram.key, node));
        let name = || format!("{} node{}", figure.label, if glow > 0.0 { ", running" } else { "" });
        body.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_selected, name()));
        let is_wanted = matches!(&self.drag, Some(Drag::Wire(wiring)) if wiring.would_join(figure));
        let is_hovered = body.hovered() || body.has_focus();
        brush.figure(figure, Emphasis { is_selected: is_selected || is_wanted, is_hovered, glow });
        if figure.node.is_some() {
            brush.inlet(figure.inlet(), figure.is_led_to);
        }
        self.follow_node(ui, scene, figure, &body, is_selected);
        body.context_menu(|ui| self.show_node_menu(ui, scene, figure));
        if self.drag.is_none() && !(figure.tip.is_empty() && figure.faults.is_empty()) {
            body.on_hover_ui(|ui| show_tooltip(ui, brush, figure));
        }
        for (index, exit) in figure.exits.iter().enumerate() {
            let size = Vec2::splat(PIN_TARGET * brush.to_screen.scaling.clamp(0.6, 1.0));
            let rect = Rect::from_center_size(brush.to_screen * figure.pin(index), size);
            let pin = ui.interact(rect, ui.id().with(figure.outlet(exit)), Sense::click_and_drag());
            pin.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Button, true, format!("Wire {}", figure.exit_title(exit)))
            });
            brush.pin(figure.pin(index), exit.next.is_some(), pin.hovered() || pin.has_focus());
            if scene.start_of_drag(ui, &pin).is_some() {
                self.drag = Some(Drag::Wire(Wiring::new(figure.outlet(exit))));
            } else if pin.clicked() {
                self.offer_node_after(scene, figure.outlet(exit), rect);
            }
            if self.drag.is_none() {
                pin.on_hover_cursor(CursorIcon::Crosshair)
                    .on_hover_text("Drag to a node, or click to add the next one");
            }
        }
    }

    fn follow_node(&mut self, ui: &Ui, scene: &Scene<'_>, figure: &Figure, body: &Response, is_selected: bool) {
        let adds = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        let others = scene.selected.iter().filter(|node| adds && Some(*node) != figure.node.as_ref()).cloned();
        let chosen = Vec::from_iter(others.chain(figure.node.clone().filter(|_| !(adds && is_selected))));
        let start = scene.start_of_drag(ui, body);
        if let Some(from) = start {
            let nodes = if is_selected { scene.selected } else { &chosen };
            let moved = nodes.iter().cloned().map(Some).chain(figure.node.is_none().then_some(None)).collect();
            self.drag = Some(Drag::Nodes { moved, from, by: Vec2::ZERO });
        }
        // A node that was reached with Tab hands the keys to the canvas once it is chosen.
        if body.clicked() {
            body.surrender_focus();
        }
        if let Some(asset) = figure.asset.filter(|_| body.double_clicked()) {
            assets::open(scene.cx, asset);
        } else if body.clicked() || (!is_selected && (start.is_some() || body.secondary_clicked())) {
            graphs::select(scene.cx, scene.diagram.key, chosen);
        }
    }

    fn show_node_menu(&mut self, ui: &mut Ui, scene: &Scene<'_>, figure: &Figure) {
        let Scene { cx, diagram, .. } = scene;
        if let Some(asset) = figure.asset
            && menu_button(ui, icons::ARROW_SQUARE_OUT, "Open", "")
        {
            assets::open(cx, asset);
        }
        if !figure.exits.is_empty() && menu_button(ui, icons::FLOW_ARROW, "Wire to…", "Shift+Enter") {
            self.offer_wires(figure.node.clone(), scene.brush.to_screen * figure.rect().left_bottom());
        }
        let wired = figure.exits.iter().filter(|exit| exit.next.is_some());
        let cuts = Vec::from_iter(wired.map(|exit| figure.outlet(exit).wired_to(None)));
        if ui.add_enabled_ui(!cuts.is_empty(), |ui| menu_button(ui, icons::LINK_BREAK, "Remove its wires", "")).inner {
            cx.request(graphs::edit(format!("Unwire {}", figure.label), diagram.key, cuts));
        }
        let Some(node) = &figure.node else { return };
        if diagram.graph.entry.as_ref() != Some(node) && menu_button(ui, icons::PLAY, "Start here", "") {
            let edits = vec![GraphEdit::SetEntry(Some(node.clone()))];
            cx.request(graphs::edit(format!("Wire Entry to {}", figure.label), diagram.key, edits));
        }
        if figure.can_be_refused && menu_button(ui, icons::PROHIBIT, "When a rule refuses it…", "") {
            let outlet = Outlet { node: Some(node.clone()), exit: Traits::REFUSED.into() };
            self.offer_node_after(scene, outlet, scene.brush.to_screen * figure.rect());
        }
        ui.separator();
        actions::show_menu(ui, edit::NODE_MENU, cx);
    }

    fn offer_node_after(&mut self, scene: &Scene<'_>, outlet: Outlet, beside: Rect) {
        self.menu = Opening::after(scene.diagram, outlet).map(|opening| AddMenu::new(opening, beside.right_bottom()));
    }
}

pub(super) fn put_down(scene: &Scene<'_>, moved: &[Option<Name>], by: Vec2) {
    let Scene { cx, diagram, .. } = scene;
    let place = |node: Option<&Name>| diagram.figure(node).map(|figure| snapped(figure.corner + by));
    let places = Vec::from_iter(moved.iter().flatten().filter_map(|id| Some((id.clone(), place(Some(id))?))));
    let nodes = Vec::from_iter(places.iter().map(|(id, _)| id.clone()));
    let subject = if nodes.is_empty() { "Entry".to_owned() } else { graphs::subject(cx, &diagram.graph, &nodes) };
    let entry = place(None).filter(|_| moved.contains(&None)).map(GraphEdit::MoveEntry);
    if by != Vec2::ZERO {
        let edits = entry.into_iter().chain([GraphEdit::MoveNodes(places)]).collect();
        cx.request(graphs::edit(format!("Drag {subject}"), diagram.key, edits));
    }
}

fn show_tooltip(ui: &mut Ui, brush: &Brush, figure: &Figure) {
    ui.label(strong(&figure.label));
    if !figure.tip.is_empty() {
        ui.label(&figure.tip);
    }
    for fault in &figure.faults {
        ui.colored_label(if fault.is_error { brush.tokens.error } else { brush.tokens.warning }, &fault.message);
    }
}
