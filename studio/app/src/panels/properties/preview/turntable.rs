//! An asset on a stage of its own, with a camera that goes round it.

use eframe::egui_wgpu::RenderState;
use egui::{Align, Align2, FontId, Layout, PointerButton, Rect, Response, Sense, Ui, WidgetInfo, WidgetType};
use glam::{BVec3, Vec2, Vec3};
use loam_render::{Options, ViewMode};
use loam_scene::{AssetKind, Bounds, Key};
use loam_ui_assets::{Axis, Tokens, icon_button, icon_toggle, icons};

use crate::panels::viewport::{Orbit, Picture, View};
use crate::session::{Context, Session};
use crate::showcase::Showcase;
use crate::stage::Stage;

#[derive(Default)]
pub(super) struct Turntable {
    gpu: Option<RenderState>,
    /// Made when first needed.
    picture: Option<Picture>,
    exhibit: Option<Exhibit>,
    orbit: Orbit,
    options: Options,
    hides_box: bool,
    /// Set if it was on screen in this frame.
    rect: Option<Rect>,
}

struct Exhibit {
    key: Key,
    kind: Option<AssetKind>,
    stage: Stage,
    /// As it was loaded, before any scrubbing.
    bounds: Option<Bounds>,
    /// Whether `bounds` is of what is on the stage now.
    is_measured: bool,
}

const VIEWS: [(ViewMode, &str); 5] = [
    (ViewMode::Shaded, "Shaded"),
    (ViewMode::Wire, "Wire"),
    (ViewMode::Unlit, "Unlit"),
    (ViewMode::Normals, "Normals"),
    (ViewMode::Uvs, "UV"),
];

impl Turntable {
    pub(super) fn new(gpu: Option<RenderState>) -> Self {
        Self { gpu, ..Self::default() }
    }

    pub(super) fn bounds(&self) -> Option<Bounds> {
        self.exhibit.as_ref()?.bounds
    }

    /// Puts a new showcase on the stage, and frames it once its meshes have arrived.
    pub(super) fn follow(&mut self, cx: &Context<'_>, key: Key, showcase: Option<&Showcase>, is_new: bool) {
        self.exhibit.take_if(|exhibit| exhibit.key != key || showcase.is_none());
        let Some(showcase) = showcase else { return };
        let must_load = is_new || self.exhibit.is_none();
        let exhibit = self.exhibit.get_or_insert_with(|| {
            let stage = Stage::new(cx.session.project.assets().clone(), cx.session.waker.clone());
            Exhibit { key, kind: cx.assets().kind(key), stage, bounds: None, is_measured: false }
        });
        if must_load {
            showcase.put_on(&mut exhibit.stage);
            exhibit.is_measured = false;
        }
        exhibit.stage.poll_resources().into_iter().for_each(|error| cx.warn(error));
        if !exhibit.stage.is_loading() && !std::mem::replace(&mut exhibit.is_measured, true) {
            let bounds = exhibit.stage.scene.bounds();
            if std::mem::replace(&mut exhibit.bounds, bounds) != bounds {
                self.frame();
            }
        }
    }

    pub(super) fn pose(&mut self, entity: Key, moment: Option<(Key, f32)>) {
        if let Some(exhibit) = self.exhibit.as_mut().filter(|exhibit| exhibit.is_measured) {
            exhibit.stage.scrub(entity, moment);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, size: egui::Vec2, is_awaited: bool) {
        let (rect, area) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        area.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Preview"));
        self.rect = Some(rect);
        self.navigate(ui, &area);
        ui.painter().rect_filled(rect, Tokens::RADIUS_LARGE, Tokens::DARK.control);
        match &self.exhibit {
            Some(Exhibit { bounds: Some(bounds), .. }) => {
                self.picture = self.picture.take().or_else(|| self.gpu.clone().map(Picture::new));
                if let Some(picture) = &self.picture {
                    egui::Image::new((picture.texture(), size)).corner_radius(Tokens::RADIUS_LARGE).paint_at(ui, rect);
                }
                if !self.hides_box && self.has_box() {
                    paint_box(ui, View { camera: self.orbit.camera(), rect }, *bounds);
                }
            }
            Some(Exhibit { is_measured: false, .. }) => cx.session.waiting.note(),
            None if is_awaited => {}
            _ => paint_note(ui, rect, "It has no mesh to show"),
        }
        ui.horizontal(|ui| self.show_buttons(ui));
    }

    /// Tells whether it was on screen. If not, it lets go of the stage.
    pub(super) fn draw(&mut self, ctx: &egui::Context, session: &mut Session) -> bool {
        let changed = std::mem::take(&mut session.changed_assets);
        let Some(rect) = self.rect.take() else {
            self.exhibit = None;
            return false;
        };
        let Some(Exhibit { stage, bounds, .. }) = &mut self.exhibit else { return true };
        stage.refresh_resources(&changed);
        if stage.is_loading() {
            session.waiting.note();
        }
        if let Some(picture) = self.picture.as_mut().filter(|_| bounds.is_some()) {
            let size = (rect.size() * ctx.pixels_per_point()).round();
            picture.draw(ctx, &mut stage.scene, [size.x as u32, size.y as u32], self.orbit.camera(), self.options);
        }
        true
    }

    /// A material's sphere has no size worth showing.
    fn has_box(&self) -> bool {
        self.exhibit.as_ref().is_none_or(|exhibit| exhibit.kind != Some(AssetKind::Material))
    }

    fn frame(&mut self) {
        let Some(Exhibit { bounds: Some(bounds), kind, .. }) = self.exhibit else { return };
        self.orbit.frame(bounds);
        let slenderness = bounds.size().normalize_or(Vec3::X).max_element();
        // A shape seldom reaches the corners of its box, and a sphere is far from them.
        self.orbit.zoom(if kind == Some(AssetKind::Material) { 0.45 } else { 0.5 * (1.0 - slenderness) });
    }

    fn navigate(&mut self, ui: &Ui, area: &Response) {
        let drag = Vec2::new(area.drag_delta().x, area.drag_delta().y);
        match area.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            true => self.orbit.orbit(drag * 2.0),
            false => self.orbit.pan(drag, area.rect.height()),
        }
        if area.hovered() {
            self.orbit.zoom(ui.input(|input| input.smooth_scroll_delta.y * 0.004 + input.zoom_delta().ln()));
        }
        if area.double_clicked() {
            self.frame();
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui) {
        super::choose(ui, &mut self.options.view, &VIEWS);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if icon_button(ui, icons::CROSSHAIR, "Frame the preview", Some("Double-click")).clicked() {
                self.frame();
            }
            if self.has_box() {
                self.hides_box ^= icon_toggle(ui, icons::RULER, "Box and pivot", None, !self.hides_box).clicked();
            }
        });
    }
}

/// On the dark ground of a stage, in either theme.
pub(super) fn paint_note(ui: &Ui, rect: Rect, note: &str) {
    ui.painter().rect_filled(rect, Tokens::RADIUS_LARGE, Tokens::DARK.control);
    let font = FontId::proportional(Tokens::TEXT_BODY);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, note, font, Tokens::DARK.text_dim);
}

/// The corners of the box, and three arms from the origin.
fn paint_box(ui: &Ui, view: View, bounds: Bounds) {
    let painter = ui.painter_at(view.rect);
    let line = |from, to, stroke: (f32, _)| view.project_line(from, to).map(|line| painter.line_segment(line, stroke));
    let corner =
        |bits: usize| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), bounds.max, bounds.min);
    for (bits, axis) in (0..8).flat_map(|bits| [(bits, 1), (bits, 2), (bits, 4)]) {
        line(corner(bits), corner(bits).lerp(corner(bits ^ axis), 0.12), (1.0, egui::Color32::from_white_alpha(90)));
    }
    for (axis, direction) in Axis::ALL.into_iter().zip(Vec3::AXES) {
        line(Vec3::ZERO, direction * bounds.size().length() * 0.12, (2.0, Tokens::DARK.axis(axis)));
    }
    view.project(Vec3::ZERO).map(|origin| painter.circle_filled(origin, 2.5, egui::Color32::WHITE));
}
