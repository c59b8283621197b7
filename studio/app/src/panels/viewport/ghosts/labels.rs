//! What is drawn over the ghosts: markers, lines to where things are now, and the names of a conflict's sides.

use egui::{
    Align2, Color32, FontId, Id, Painter, Pos2, Rect, Response, Sense, Shape, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use glam::Vec3;
use loam_render::DrawScene;
use loam_scene::{Bounds, World};
use loam_team::Side;
use loam_ui_assets::{Tokens, strong};
use rustc_hash::FxHashSet;

use super::super::links::{origin, paint_arrow};
use super::super::markers::RADIUS;
use super::super::view::View;
use super::figures::{Figure, Role};

const DOT_RADIUS: f32 = 3.5;
const PADDING: Vec2 = vec2(8.0, 3.0);
/// From the top of a side's shape to its label.
const STEM: f32 = 14.0;

pub(super) struct Labels<'a> {
    ui: &'a Ui,
    painter: Painter,
    view: View,
    id: Id,
}

impl<'a> Labels<'a> {
    pub(super) fn new(ui: &'a Ui, view: View, area: &Response) -> Self {
        Self { ui, painter: ui.painter_at(view.rect), view, id: area.id.with("ghosts") }
    }

    pub(super) fn show_changes(&self, figures: &[Figure], world: &World) {
        let mut taken = FxHashSet::default();
        for figure in figures {
            let now = world.entity(figure.entity).map(|_| origin(world, figure.entity));
            let line = now.and_then(|now| self.view.project_line(figure.origin, now));
            line.inspect(|ends| paint_arrow(&self.painter, *ends, figure.role.color()));
            let Some(at) = self.place_of(figure) else { continue };
            // Markers that lie on one another would make a black smear.
            if taken.insert([at.x, at.y].map(|length| (length / (3.0 * DOT_RADIUS)) as i32)) {
                self.paint_marker(figure, at);
            }
            let place = Rect::from_center_size(at, Vec2::splat(2.0 * RADIUS));
            let verb = if figure.role == Role::Deleted { "deleted" } else { "moved" };
            let text = || format!("{} was {verb} from here", figure.name);
            self.describe(place, figure.entity, &text).on_hover_ui(|ui| _ = ui.label(text()));
        }
    }

    /// A side with no figure has deleted the entity, and says so beside the other.
    pub(super) fn show_sides(&self, figures: &[Figure], scene: &DrawScene) {
        if let [mine, theirs] = figures
            && let Some(ends) = self.view.project_line(mine.origin, theirs.origin)
            && ends.iter().all(|end| self.view.rect.expand(4000.0).contains(*end))
        {
            self.painter.extend(Shape::dashed_line(&ends, (1.5, Color32::WHITE), 6.0, 4.0));
        }
        let signs = [(Side::Mine, "Mine"), (Side::Theirs, "Theirs")].map(|(side, name)| {
            let own = figures.iter().find(|figure| figure.role == Role::Side(side));
            if let Some((figure, at)) = own.zip(own.and_then(|figure| self.place_of(figure))) {
                self.paint_marker(figure, at);
            }
            let figure = own.or(figures.first())?;
            let bounds = bounds_of(figure, scene);
            let top = self.view.project(Vec3 { y: bounds.max.y, ..bounds.center() })?;
            let foot = top - vec2(0.0, if figure.has_shape { 0.0 } else { RADIUS });
            let text = if own.is_some() { name.to_owned() } else { format!("{name}: deleted") };
            let galley =
                egui::WidgetText::from(strong(&text)).into_galley(self.ui, None, f32::INFINITY, egui::TextStyle::Body);
            let plate = Align2::CENTER_BOTTOM.anchor_size(foot - vec2(0.0, STEM), galley.size() + 2.0 * PADDING);
            Some((Role::Side(side).color(), text, galley, foot, plate))
        });
        let shifts = match &signs {
            [Some((.., mine)), Some((.., theirs))] => apart(*mine, *theirs),
            _ => [0.0; 2],
        };
        for (sign, shift) in signs.into_iter().zip(shifts) {
            let Some((color, text, galley, foot, plate)) = sign else { continue };
            let plate = plate.translate(vec2(shift, 0.0));
            self.painter.line_segment([foot, plate.center_bottom()], (1.5, color));
            self.painter.rect(
                plate,
                Tokens::RADIUS,
                color,
                (1.0, Color32::from_black_alpha(120)),
                egui::StrokeKind::Outside,
            );
            self.painter.galley_with_override_text_color(plate.min + PADDING, galley, Tokens::DARK.window);
            self.describe(plate, &text, &|| format!("{text}, in the viewport"));
        }
    }

    fn place_of(&self, figure: &Figure) -> Option<Pos2> {
        self.view.project(figure.origin).filter(|at| self.view.rect.contains(*at))
    }

    /// A dot, or its icon if it has no shape.
    fn paint_marker(&self, figure: &Figure, at: Pos2) {
        let (color, shade) = (figure.role.color(), Color32::from_black_alpha(130));
        if figure.has_shape {
            self.painter.circle(at, DOT_RADIUS, color, (1.0, shade));
        } else {
            self.painter.circle(at, RADIUS, shade, (1.5, color));
            self.painter.text(at, Align2::CENTER_CENTER, figure.icon, FontId::proportional(15.0), color);
        }
    }

    /// It takes no clicks, which go to what lies behind.
    fn describe(&self, rect: Rect, salt: impl std::hash::Hash, text: &dyn Fn() -> String) -> Response {
        let response = self.ui.interact(rect.intersect(self.view.rect), self.id.with(salt), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, text()));
        response
    }
}

pub(super) fn bounds_of(figure: &Figure, scene: &DrawScene) -> Bounds {
    scene.ghost_bounds(figure.ghosts.clone()).unwrap_or(Bounds::point(figure.origin))
}

/// How far to move each of two labels sideways, so that neither covers the other.
fn apart(first: Rect, second: Rect) -> [f32; 2] {
    let offset = second.center().x - first.center().x;
    let lack = (first.width() + second.width()) / 2.0 + Tokens::SPACE_SMALL - offset.abs();
    let shift = if first.expand(Tokens::SPACE_SMALL).intersects(second) { lack.max(0.0) / 2.0 } else { 0.0 };
    if offset < -0.5 { [shift, -shift] } else { [-shift, shift] }
}
