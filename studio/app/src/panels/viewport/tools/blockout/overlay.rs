//! What the blockout tools draw over the picture.

use egui::{Align2, Color32, FontId, Pos2, Shape, Stroke, vec2};
use glam::DVec3;
use loam_scene::brush::{Brush, Face};
use loam_ui_assets::Tokens;

use super::hand::Hand;
use crate::panels::viewport::pointing::metres;

const ACCENT: Color32 = Tokens::DARK.accent;

impl Hand<'_> {
    pub(super) fn project(&self, point: DVec3) -> Option<Pos2> {
        self.view.project(point.as_vec3())
    }

    pub(super) fn line(&self, [from, to]: [DVec3; 2], width: f32, color: Color32) {
        if let Some(line) = self.view.project_line(from.as_vec3(), to.as_vec3()) {
            self.painter.line_segment(line, (width, color));
        }
    }

    pub(super) fn dot(&self, point: DVec3, radius: f32, color: Color32) {
        if let Some(at) = self.project(point) {
            self.painter.circle(at, radius, color, (1.0, Color32::from_black_alpha(200)));
        }
    }

    /// Tints a convex outline.
    pub(super) fn light(&self, corners: &[DVec3]) {
        let edges = Vec::from_iter(corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| [*from, *to]));
        // A mesh, since egui's smoothing of a polygon that is seen edge-on grows spikes.
        let mut mesh = egui::Mesh::default();
        for line in edges.iter().filter_map(|[from, to]| self.view.project_line(from.as_vec3(), to.as_vec3())) {
            line.into_iter().for_each(|end| mesh.colored_vertex(end, ACCENT.gamma_multiply(0.3)));
        }
        (2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(0, last - 1, last));
        self.painter.add(Shape::mesh(mesh));
        edges.into_iter().for_each(|edge| self.line(edge, 1.5, ACCENT));
    }

    pub(super) fn light_face(&self, face: &Face, offset: DVec3) {
        self.light(&Vec::from_iter(face.corners().iter().map(|corner| corner + offset)));
    }

    pub(super) fn light_surface(&self, brush: &Brush, face: usize, offset: DVec3) {
        let surface = brush.surface(face).unwrap_or_default();
        let faces = surface.iter().filter(|face| face.normal().dot(surface[0].normal()) > 0.0);
        faces.for_each(|face| self.light_face(face, offset));
    }

    /// A brush that is not in the world yet.
    pub(super) fn ghost(&self, brush: &Brush) {
        let is_open = |face: &&Face| brush.depth(face.center(), face.normal()) < 1e-3;
        brush.faces().filter(|face| self.sees(face)).filter(is_open).for_each(|face| self.light(face.corners()));
    }

    /// The lengths of the edges that leave a corner.
    pub(super) fn dimensions(&self, corner: DVec3, edges: &[DVec3]) {
        for edge in edges {
            let Some([from, to]) = self.view.project_line(corner.as_vec3(), (corner + edge).as_vec3()) else {
                continue;
            };
            if from.distance(to) > 4.0 {
                self.painter.line_segment([from, to], Stroke::new(1.5, Color32::WHITE));
                self.tag(from.lerp(to, 0.5), Align2::CENTER_CENTER, &metres(edge.length()), Color32::WHITE);
            }
        }
    }

    /// Those of the box around a brush, from the upper corner that is nearest to the camera.
    pub(super) fn dimensions_of(&self, brush: &Brush) {
        let [min, max] = brush.bounds();
        let mut is_high = self.view.camera.position.as_dvec3().cmpgt(min.midpoint(max));
        is_high.y = true;
        let (corner, opposite) = (DVec3::select(is_high, max, min), DVec3::select(is_high, min, max));
        self.dimensions(corner, &DVec3::AXES.map(|axis| axis * (opposite - corner)));
    }

    pub(super) fn say(&self, pointer: Pos2, text: &str) {
        self.tag(pointer + vec2(44.0, -14.0), Align2::LEFT_BOTTOM, text, Color32::WHITE);
    }

    pub(super) fn warn(&self, pointer: Pos2, text: &str) {
        self.tag(pointer + vec2(20.0, 18.0), Align2::LEFT_TOP, text, Tokens::DARK.warning);
    }

    fn tag(&self, at: Pos2, align: Align2, text: &str, color: Color32) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(Tokens::TEXT_SMALL), color);
        let (rect, room) = (align.anchor_size(at, galley.size()), self.view.rect.shrink(8.0));
        let corner = rect.min.min(room.max - rect.size()).max(room.min);
        let rect = rect.translate(corner - rect.min);
        self.painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 4, Color32::from_black_alpha(200));
        self.painter.galley(corner, galley, color);
    }
}
