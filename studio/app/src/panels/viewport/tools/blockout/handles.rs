//! Finding the vertex, edge or face that the pointer means.

use egui::{Color32, Pos2};
use glam::DVec3;
use loam_scene::brush::{Brush, Face};
use loam_ui_assets::Tokens;

use super::hand::{Hand, Target};

#[derive(Clone, Copy)]
pub(super) enum Handle {
    Vertex(DVec3),
    Edge([DVec3; 2]),
    Face(usize),
}

/// Points on the screen.
const VERTEX_REACH: f32 = 9.0;
const EDGE_REACH: f32 = 5.0;

impl Hand<'_> {
    /// Shows the vertices of the selected brushes, and gives the handle at a point and the spot where it is held.
    pub(super) fn handle_at(&self, point: Pos2) -> Option<(Target, Handle, DVec3)> {
        let (under, selected) = (self.face_at(point), Vec::from_iter(self.selected()));
        for brush in selected.iter().map(|target| &target.brush) {
            let shown = brush.vertices().into_iter().take(1000).filter(|vertex| self.is_exposed(brush, *vertex));
            shown.for_each(|vertex| self.dot(vertex, 3.0, Tokens::DARK.accent));
        }
        let mut targets = selected.iter().chain(under.as_ref().map(|(target, ..)| target));
        let small = targets.find_map(|target| {
            let (handle, spot) = self.vertex_at(&target.brush, point).or_else(|| self.edge_at(&target.brush, point))?;
            Some((target.clone(), handle, spot))
        });
        small.or(under.map(|(target, face, spot)| (target, Handle::Face(face), spot)))
    }

    pub(super) fn light_handle(&self, brush: &Brush, handle: Handle, offset: DVec3) {
        match handle {
            Handle::Vertex(vertex) => self.dot(vertex + offset, 5.5, Color32::WHITE),
            Handle::Edge(edge) => {
                self.line(edge.map(|end| end + offset), 3.5, Tokens::DARK.warning);
                edge.into_iter().for_each(|end| self.dot(end + offset, 4.0, Tokens::DARK.warning));
            }
            Handle::Face(face) => self.light_surface(brush, face, offset),
        }
    }

    /// In an orthographic view, a corner stands for the edge that is seen end-on there.
    fn vertex_at(&self, brush: &Brush, point: Pos2) -> Option<(Handle, DVec3)> {
        let gaps = brush.vertices().into_iter().filter_map(|it| Some((it, self.project(it)?.distance(point))));
        let near = gaps.filter(|(vertex, gap)| *gap < VERTEX_REACH && self.is_exposed(brush, *vertex));
        let (vertex, _) = near.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let is_end_on = |[from, to]: &[DVec3; 2]| {
            let runs_along = |forward: DVec3| (to - from).normalize().dot(forward).abs() > 0.9999;
            from.distance(vertex) < 1e-6 && self.flat_view().is_some_and(runs_along)
        };
        let edge = brush.faces().flat_map(Face::edges).find(is_end_on);
        Some((edge.map_or(Handle::Vertex(vertex), Handle::Edge), vertex))
    }

    /// In an orthographic view, the edge of a face that is seen edge-on stands for that face.
    fn edge_at(&self, brush: &Brush, point: Pos2) -> Option<(Handle, DVec3)> {
        let is_edge_on = |face: &Face| self.flat_view().is_some_and(|forward| face.normal().dot(forward).abs() < 1e-4);
        let edges = brush.faces().enumerate().flat_map(|(index, face)| face.edges().map(move |it| (index, face, it)));
        let near = edges.filter_map(|(index, face, [from, to])| {
            let (direction, length) = (to - from).normalize_and_length();
            let spot = from + direction * self.along(point, from, direction)?.clamp(0.0, length);
            let gap = Some(self.project(spot)?.distance(point)).filter(|gap| *gap < EDGE_REACH)?;
            let (handle, rank) =
                if is_edge_on(face) { (Handle::Face(index), 0.0) } else { (Handle::Edge([from, to]), 1.0) };
            self.is_exposed(brush, spot).then_some((handle, spot, gap + rank))
        });
        near.min_by(|a, b| a.2.total_cmp(&b.2)).map(|(handle, spot, _)| (handle, spot))
    }

    /// Whether the brush itself leaves a spot on it in sight.
    fn is_exposed(&self, brush: &Brush, spot: DVec3) -> bool {
        let eye = self.flat_view().unwrap_or_else(|| (spot - self.view.camera.position.as_dvec3()).normalize_or_zero());
        let reach = spot.distance(self.view.camera.position.as_dvec3());
        brush.cast(spot - eye * reach, eye).is_none_or(|(_, distance)| distance > reach - 0.01)
    }
}
