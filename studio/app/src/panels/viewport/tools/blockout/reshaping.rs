//! Dragging a face, an edge or a vertex, and extruding a face.

use egui::Pos2;
use glam::DVec3;
use loam_scene::brush::Brush;

use super::Gesture;
use super::hand::{Hand, Live};
use super::handles::Handle;
use super::options::Options;
use super::sheet::{Sheet, nearest_axis};
use crate::panels::viewport::pointing::metres;

pub(super) struct Pull {
    live: Live<DVec3>,
    handle: Handle,
    /// Where it was taken hold of, in the world and on the screen.
    spot: DVec3,
    press: Pos2,
    offset: DVec3,
    extrudes: bool,
}

impl Pull {
    pub(super) fn aim(hand: &Hand<'_>, press: Pos2, extrudes: bool) -> Option<Self> {
        let (target, handle, spot) = if extrudes {
            let (target, face, spot) = hand.face_at(press)?;
            hand.light(target.brush.face(face).ok()?.corners());
            (target, Handle::Face(face), spot)
        } else {
            hand.handle_at(press)
                .inspect(|(target, handle, _)| hand.light_handle(&target.brush, *handle, DVec3::ZERO))?
        };
        Some(Self { live: Live::new(target), handle, spot, press, offset: DVec3::ZERO, extrudes })
    }

    fn offset_along(&self, hand: &Hand<'_>, point: Pos2, direction: DVec3) -> Option<DVec3> {
        let dragged = hand.along(point, self.spot, direction)? - hand.along(self.press, self.spot, direction)?;
        Some(direction * hand.snap_along(self.spot, direction, dragged))
    }

    /// Level, or with Shift up and down. Seen from the side, it is square to the view.
    fn free_offset(&self, hand: &Hand<'_>, point: Pos2) -> Option<DVec3> {
        if hand.shift {
            return self.offset_along(hand, point, DVec3::Y);
        }
        let sight = hand.ray(self.press).1;
        let sheet = Sheet::new(self.spot, if sight.y.abs() > 0.15 { DVec3::Y } else { nearest_axis(sight) });
        let dragged = sheet.hit(hand, point)? - sheet.hit(hand, self.press)?;
        Some(sheet.snapped(hand, self.spot + dragged) - self.spot)
    }

    /// Of the spot that is held, to where the pointer is.
    fn wanted_offset(&self, hand: &Hand<'_>, point: Pos2) -> Option<DVec3> {
        match self.handle {
            Handle::Face(face) => self.offset_along(hand, point, self.live.target.brush.face(face).ok()?.normal()),
            Handle::Edge([from, to]) if hand.shift && (to - from).normalize().y.abs() < 0.9999 => {
                self.free_offset(hand, point)
            }
            Handle::Edge([from, to]) => Some(self.free_offset(hand, point)?.reject_from(to - from)),
            Handle::Vertex(_) => self.free_offset(hand, point),
        }
    }
}

impl Gesture for Pull {
    fn follow(&mut self, hand: &Hand<'_>, point: Pos2, _: &Options) -> bool {
        self.offset = self.wanted_offset(hand, point).unwrap_or(self.offset);
        let Self { handle, offset, extrudes, .. } = *self;
        let edit = |brush: &Brush| match handle {
            _ if offset.length() < 1e-6 => Ok(brush.clone()),
            Handle::Vertex(vertex) => brush.with_vertex_moved(vertex, offset),
            Handle::Edge(edge) => brush.with_edge_moved(edge, offset),
            Handle::Face(face) if extrudes => brush.extruded(face, brush.face(face)?.normal().dot(offset)),
            Handle::Face(face) => brush.with_face_moved(face, brush.face(face)?.normal().dot(offset)),
        };
        self.live.show(hand, if extrudes { "Extrude" } else { "Reshape" }, offset, edit);
        let before = &self.live.target.brush;
        match handle {
            Handle::Face(face) if extrudes => before.face(face).into_iter().for_each(|it| hand.light_face(it, offset)),
            _ => hand.light_handle(before, handle, offset),
        }
        hand.dimensions_of(&self.live.shown);
        if !self.live.explain(hand, point) {
            hand.say(point, &format!("Moved {}", metres(offset.length())));
        }
        hand.is_down
    }
}
