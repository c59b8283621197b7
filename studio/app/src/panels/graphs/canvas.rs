//! The surface that the nodes lie on, and the drags that are under way on it. A drag changes the project only when it ends.

use egui::{DragAndDrop, Key as Button, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, UiBuilder, Vec2};
use egui::{WidgetInfo, WidgetType, vec2};
use loam_scene::{MessageKind, Name};
use loam_ui_assets::{empty_state, icons, primary_button};

use super::adding::{AddMenu, Opening};
use super::camera::Camera;
use super::diagram::Diagram;
use super::figure::{Figure, HEADER, Outlet};
use super::painting::Brush;
use super::wire_menu::WireMenu;
use super::wires::Wiring;
use crate::actions::graphs;
use crate::session::{Context, DraggedAssets};

#[derive(Default)]
pub(super) struct Canvas {
    /// `None` until it is to frame everything.
    camera: Option<Camera>,
    pub(super) wants_revealing: bool,
    wants_framing: bool,
    pub(super) drag: Option<Drag>,
    pub(super) menu: Option<AddMenu>,
    wire_menu: Option<WireMenu>,
    /// Whether the keyboard was the canvas's in the frame before.
    pub(super) had_keys: bool,
}

/// Points are the graph's.
pub(super) enum Drag {
    /// The entry is `None`.
    Nodes {
        moved: Vec<Option<Name>>,
        from: Pos2,
        by: Vec2,
    },
    Wire(Wiring),
    Band {
        from: Pos2,
        kept: Vec<Name>,
    },
}

/// What the parts of the canvas share in one frame.
pub(super) struct Scene<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) diagram: &'a Diagram,
    pub(super) selected: &'a [Name],
    pub(super) brush: Brush,
    pub(super) area: Response,
    /// In the graph.
    pub(super) pointer: Option<Pos2>,
}

impl Canvas {
    pub(super) fn frame_all(&mut self) {
        self.camera = None;
    }

    pub(super) fn frame_selection(&mut self) {
        self.wants_framing = true;
    }

    pub(super) fn offer_next_node(&mut self, diagram: &Diagram, selected: Option<&Name>, at: Pos2) {
        let opening = diagram.loose_end(selected).and_then(|outlet| Opening::after(diagram, outlet));
        let apart = || Opening { corner: diagram.free_place(diagram.bounds(&[]).min), from: None };
        self.menu = Some(AddMenu::new(opening.unwrap_or_else(apart), at));
    }

    pub(super) fn offer_wires(&mut self, from: Option<Name>, at: Pos2) {
        (self.wire_menu, self.menu) = (Some(WireMenu::new(from, at)), None);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, diagram: &Diagram, selected: &[Name]) {
        let (rect, area) = ui.allocate_exact_size(ui.available_size().max(Vec2::ZERO), Sense::click_and_drag());
        area.widget_info(|| WidgetInfo::labeled(WidgetType::Panel, true, "Graph canvas"));
        let mut ui = ui.new_child(UiBuilder::new().max_rect(rect));
        ui.shrink_clip_rect(rect);
        let to_screen = self.aim(&ui, &area, diagram, selected).to_screen(rect);
        let brush = Brush { painter: ui.painter().clone(), tokens: loam_ui_assets::Tokens::of(ui.ctx()), to_screen };
        let pointer = ui.input(|input| input.pointer.latest_pos()).map(|at| to_screen.inverse() * at);
        let scene = Scene { cx, diagram, selected, brush, area, pointer };
        if ui.input(|input| input.key_pressed(Button::Escape)) {
            self.drag = None;
        }

        scene.brush.grid();
        self.follow_node_drag(&scene);
        let wire = self.show_wires(&ui, &scene);
        self.show_nodes(&ui, &scene);
        self.follow_background(&ui, &scene, wire);
        self.show_loose_wire(&ui, &scene);
        self.show_band(&scene);
        if !ui.input(|input| input.pointer.primary_down()) {
            self.end_drag(&ui, &scene);
        }
        accept_dropped_asset(&ui, &scene);
        if diagram.graph.nodes.is_empty() && self.drag.is_none() {
            self.show_welcome(&mut ui, diagram);
        }
        self.follow_keys(&ui, &scene);
        // The two menus share the canvas's popup, so one that opens takes the other's place.
        self.wire_menu.take_if(|menu| self.menu.is_some() || !menu.show(cx, diagram, &scene.area));
        self.menu.take_if(|menu| !menu.show(cx, diagram, &scene.area));
    }

    /// How far a drag has taken it from where it is stored.
    pub(super) fn shift_of(&self, figure: &Figure) -> Vec2 {
        match &self.drag {
            Some(Drag::Nodes { moved, by, .. }) if moved.contains(&figure.node) => *by,
            _ => Vec2::ZERO,
        }
    }

    fn aim(&mut self, ui: &Ui, area: &Response, diagram: &Diagram, selected: &[Name]) -> Camera {
        let camera = self.camera.get_or_insert_with(|| Camera::framing(diagram.bounds(&[]), area.rect));
        if std::mem::take(&mut self.wants_framing) {
            *camera = Camera::framing(diagram.bounds(selected), area.rect);
        }
        if std::mem::take(&mut self.wants_revealing) && !selected.is_empty() {
            camera.reveal(diagram.bounds(selected), area.rect);
        }
        camera.follow_input(ui, area);
        *camera
    }

    /// `wire` is the one under the pointer.
    fn follow_background(&mut self, ui: &Ui, scene: &Scene<'_>, wire: Option<Outlet>) {
        let Scene { cx, diagram, area, .. } = scene;
        let modifiers = ui.input(|input| input.modifiers);
        let kept = if modifiers.command || modifiers.shift { scene.selected.to_vec() } else { Vec::new() };
        if let Some(pointer) = scene.pointer.filter(|_| area.secondary_clicked() || area.double_clicked()) {
            let opening = Opening { corner: pointer - Vec2::Y * HEADER / 2.0, from: wire };
            self.menu = Some(AddMenu::new(opening, scene.brush.to_screen * pointer));
        } else if area.clicked() {
            graphs::select(cx, diagram.key, kept);
        } else if let Some(from) = scene.start_of_drag(ui, area) {
            self.drag = Some(Drag::Band { from, kept });
        }
    }

    fn show_band(&self, scene: &Scene<'_>) {
        let (Some(Drag::Band { from, kept }), Some(pointer)) = (&self.drag, scene.pointer) else { return };
        let (band, Brush { painter, tokens, to_screen }) = (Rect::from_two_pos(*from, pointer), &scene.brush);
        painter.rect(
            *to_screen * band,
            0,
            tokens.accent.gamma_multiply(0.12),
            (1.0, tokens.accent),
            StrokeKind::Inside,
        );
        let touched = scene.diagram.figures.iter().filter(|figure| figure.rect().intersects(band));
        let added = touched.filter_map(|figure| figure.node.clone()).filter(|node| !kept.contains(node));
        let nodes = Vec::from_iter(kept.iter().cloned().chain(added));
        if nodes != scene.selected {
            graphs::select(scene.cx, scene.diagram.key, nodes);
        }
    }

    fn end_drag(&mut self, ui: &Ui, scene: &Scene<'_>) {
        match self.drag.take() {
            Some(Drag::Nodes { moved, by, .. }) => super::nodes::put_down(scene, &moved, by),
            Some(Drag::Wire(wiring)) => self.menu = wiring.end(ui, scene),
            Some(Drag::Band { .. }) => {}
            None => return,
        }
        ui.ctx().request_repaint();
    }

    fn show_welcome(&mut self, ui: &mut Ui, diagram: &Diagram) {
        let hint = "Each node sends a message, such as Move or PlaySound. Wires say in which order.";
        empty_state(ui, icons::FLOW_ARROW, "This graph is empty", hint);
        let add = ui.vertical_centered(|ui| primary_button(ui, "Add the first node")).inner;
        if add.clicked() {
            self.offer_next_node(diagram, None, add.rect.left_bottom() + vec2(0.0, 2.0));
        }
    }
}

impl Scene<'_> {
    /// Where in the graph the left button went down, if a drag of this widget has just begun that does not pan.
    pub(super) fn start_of_drag(&self, ui: &Ui, widget: &Response) -> Option<Pos2> {
        let origin = ui.input(|input| input.pointer.press_origin().filter(|_| !input.modifiers.alt));
        origin.filter(|_| widget.drag_started_by(PointerButton::Primary)).map(|at| self.brush.to_screen.inverse() * at)
    }
}

/// A graph or a script message that is dragged here from Assets becomes a node.
fn accept_dropped_asset(ui: &Ui, scene: &Scene<'_>) {
    let dragged = DragAndDrop::payload::<DraggedAssets>(ui.ctx()).filter(|_| ui.rect_contains_pointer(scene.area.rect));
    let kind = dragged.and_then(|dragged| dragged.0.first().copied()).map(MessageKind::Asset);
    let kind = kind.filter(|kind| MessageKind::all(scene.cx.assets()).contains(kind));
    let Some((kind, pointer)) = kind.zip(scene.pointer) else { return };
    scene.brush.painter.rect_stroke(scene.area.rect, 0, (2.0, scene.brush.tokens.accent), StrokeKind::Inside);
    if ui.input(|input| input.pointer.any_released()) {
        Opening { corner: pointer - Vec2::splat(HEADER / 2.0), from: None }.add(scene.cx, scene.diagram, kind);
    }
}
