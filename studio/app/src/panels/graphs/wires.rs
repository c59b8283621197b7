//! The wires on the canvas: drawing new ones and removing them.

use egui::{Align2, FontId, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use loam_scene::Name;
use loam_ui_assets::icons;

use super::adding::{AddMenu, Opening};
use super::canvas::{Canvas, Drag, Scene};
use super::figure::{Exit, Figure, HEADER, Outlet};
use super::route::Route;
use crate::actions::graphs;

/// A wire that is being drawn.
pub(super) struct Wiring {
    from: Outlet,
    /// The node under the pointer, and why the wire cannot end there. That is worked out once for each node.
    over: Option<(Name, Option<String>)>,
}

/// How near to a wire or an inlet counts as on it, on the screen.
const NEAR: f32 = 9.0;

impl Canvas {
    /// Gives the wire under the pointer.
    pub(super) fn show_wires(&self, ui: &Ui, scene: &Scene<'_>) -> Option<Outlet> {
        let Scene { diagram, brush, .. } = scene;
        let pointer = scene.pointer.filter(|_| self.drag.is_none() && ui.rect_contains_pointer(scene.area.rect));
        let pointer =
            pointer.filter(|at| !diagram.figures.iter().any(|figure| figure.rect().expand(NEAR).contains(*at)));
        let mut hovered = None;
        for figure in &diagram.figures {
            for (index, exit) in figure.exits.iter().enumerate() {
                let Some(next) = exit.next.as_ref().and_then(|next| diagram.figure(Some(next))) else { continue };
                let end = |at: Pos2, of: &Figure| (at + self.shift_of(of), of.rect().translate(self.shift_of(of)));
                let route = Route::between(end(figure.pin(index), figure), end(next.inlet(), next), &diagram.figures);
                if !(brush.to_screen * Rect::from_points(&route.points)).expand(NEAR).intersects(scene.area.rect) {
                    continue;
                }
                let is_near = |at: Pos2| route.distance_to(at) * brush.to_screen.scaling < NEAR;
                let is_hovered = hovered.is_none() && pointer.is_some_and(is_near);
                let is_replaced = matches!(&self.drag, Some(Drag::Wire(wiring)) if wiring.from == figure.outlet(exit));
                let color = match () {
                    () if is_hovered => brush.tokens.accent,
                    () if is_replaced || !figure.is_reached => brush.tokens.text_faint.gamma_multiply(0.6),
                    () => brush.tokens.text_dim,
                };
                brush.wire(&route.points, color, is_hovered);
                show_cutter(ui, scene, (figure, exit), route.middle, is_hovered);
                hovered = hovered.or(is_hovered.then(|| figure.outlet(exit)));
            }
        }
        hovered
    }

    /// The wire that is being drawn, or that waits for the menu to give it a node.
    pub(super) fn show_loose_wire(&mut self, ui: &Ui, scene: &Scene<'_>) {
        let Scene { diagram, brush, .. } = scene;
        let start = |outlet: &Outlet| diagram.exit(outlet).map(|(figure, exit)| (figure.pin(exit), figure.rect()));
        if let Some(Opening { corner, from: Some(outlet) }) = self.menu.as_ref().map(|menu| &menu.opening)
            && let Some((start, _)) = start(outlet)
        {
            brush.wire(&Route::direct(start, *corner + Vec2::Y * HEADER / 2.0).points, brush.tokens.accent, false);
        }
        let (Some(Drag::Wire(wiring)), Some(pointer)) = (&mut self.drag, scene.pointer) else { return };
        let Some(start) = start(&wiring.from) else { return };
        let over = wiring.follow(scene, pointer);
        let refusal = wiring.over.as_ref().and_then(|(_, refusal)| refusal.as_ref());
        let color = if refusal.is_some() { brush.tokens.error } else { brush.tokens.accent };
        let Some(over) = over else { return brush.wire(&Route::direct(start.0, pointer).points, color, true) };
        brush.wire(&Route::between(start, (over.inlet(), over.rect()), &diagram.figures).points, color, true);
        if let Some(refusal) = refusal {
            brush.remark(over.rect(), refusal, color);
            let notice =
                ui.interact(Rect::from_pos(brush.to_screen * pointer), ui.id().with("refusal"), Sense::hover());
            notice.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, refusal));
            ui.ctx().set_cursor_icon(egui::CursorIcon::NotAllowed);
        }
    }
}

impl Wiring {
    pub(super) fn new(from: Outlet) -> Self {
        Self { from, over: None }
    }

    pub(super) fn would_join(&self, figure: &Figure) -> bool {
        matches!(&self.over, Some((node, None)) if figure.node.as_ref() == Some(node))
    }

    /// On a node it is wired, and on empty space it asks for a node to add.
    pub(super) fn end(self, ui: &Ui, scene: &Scene<'_>) -> Option<AddMenu> {
        let Scene { cx, diagram, .. } = scene;
        let (figure, exit) = diagram.exit(&self.from)?;
        match self.over {
            Some((_, Some(refusal))) => cx.warn(refusal),
            Some((node, None)) => {
                let (from, to) = (figure.exit_title(&figure.exits[exit]), &diagram.figure(Some(&node))?.label);
                cx.request(graphs::edit(
                    format!("Wire {from} to {to}"),
                    diagram.key,
                    vec![self.from.wired_to(Some(node))],
                ));
            }
            None => {
                let is_empty = |at: &Pos2| !diagram.figures.iter().any(|it| it.rect().expand(NEAR).contains(*at));
                let pointer = scene.pointer.filter(|at| is_empty(at) && ui.rect_contains_pointer(scene.area.rect))?;
                let opening = Opening { corner: pointer - Vec2::Y * HEADER / 2.0, from: Some(self.from) };
                return Some(AddMenu::new(opening, scene.brush.to_screen * pointer));
            }
        }
        None
    }

    /// Gives the node that the wire would end at. Its own node counts only away from the exits, where the drag began.
    fn follow<'a>(&mut self, scene: &Scene<'a>, pointer: Pos2) -> Option<&'a Figure> {
        let Scene { cx, diagram, .. } = scene;
        let is_under = |figure: &&Figure| {
            let rect = figure.rect().expand(NEAR / scene.brush.to_screen.scaling);
            rect.contains(pointer) && (figure.node != self.from.node || pointer.x < rect.center().x)
        };
        let is_in_sight = scene.area.rect.contains(scene.brush.to_screen * pointer);
        let figure = diagram.figures.iter().rev().filter(|it| is_in_sight && it.node.is_some()).find(is_under);
        let node = figure.and_then(|figure| figure.node.as_ref());
        if node != self.over.as_ref().map(|(node, _)| node) {
            self.over = node.map(|node| {
                let edit = self.from.wired_to(Some(node.clone()));
                (node.clone(), diagram.graph.edited(&edit, Some(diagram.key), cx.assets()).err())
            });
        }
        figure
    }
}

/// The button in the middle of a wire, which shows while the pointer is on the wire.
fn show_cutter(ui: &Ui, scene: &Scene<'_>, (figure, exit): (&Figure, &Exit), at: Pos2, is_hovered: bool) {
    let (brush, outlet) = (&scene.brush, figure.outlet(exit));
    let rect = Rect::from_center_size(brush.to_screen * at, Vec2::splat(2.0 * NEAR));
    let button = ui.interact(rect, ui.id().with(("cut", &outlet)), Sense::click());
    let name = || format!("Unwire {}", figure.exit_title(exit));
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name()));
    if is_hovered || button.hovered() || button.has_focus() {
        let color = if button.hovered() { brush.tokens.error } else { brush.tokens.accent };
        brush.painter.circle(rect.center(), NEAR - 1.0, brush.tokens.raised, (1.5, color));
        brush.painter.text(rect.center(), Align2::CENTER_CENTER, icons::X, FontId::proportional(10.0), color);
    }
    if button.on_hover_text("Remove this wire").clicked() {
        scene.cx.request(graphs::edit(name(), scene.diagram.key, vec![outlet.wired_to(None)]));
    }
}
