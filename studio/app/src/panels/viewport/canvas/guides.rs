//! Lining an element up with the edges and middles of others. Lengths are those of their common surface.

use egui::{Color32, Painter};
use glam::Vec2;
use loam_scene::draw::Rect;

use super::element::Element;

pub(super) struct Guides {
    pub(super) others: Vec<Rect>,
    /// How near a line draws an edge.
    pub(super) reach: f32,
}

/// A line that was met, and the rectangle that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Guide {
    axis: usize,
    at: f32,
    other: Rect,
    /// What puts the edge on the line.
    pub(super) shift: f32,
}

const COLOR: Color32 = Color32::from_rgb(255, 70, 170);

impl Guides {
    /// For each axis, the nearest line within reach of one of `rect`'s. `sides` picks one edge, or with `None` all three
    /// lines count.
    pub(super) fn nearest(&self, rect: Rect, sides: Option<Vec2>) -> [Option<Guide>; 2] {
        [0, 1].map(|axis| {
            let counts = |side: &f32| sides.is_none_or(|sides| sides[axis] == *side && *side != 0.0);
            let own = Vec::from_iter(SIDES.into_iter().filter(counts).map(|side| line(rect, axis, side)));
            let lines = self.others.iter().flat_map(|&other| SIDES.map(|side| (line(other, axis, side), other)));
            let met =
                lines.flat_map(|(at, other)| own.iter().map(move |own| Guide { axis, at, other, shift: at - own }));
            met.filter(|guide| guide.shift.abs() <= self.reach).min_by(|a, b| a.shift.abs().total_cmp(&b.shift.abs()))
        })
    }
}

impl Guide {
    /// From the element that was moved to `rect` to the one that it lines up with.
    pub(super) fn paint(&self, painter: &Painter, surface: &Element, rect: Rect) {
        let both = rect.union(self.other);
        let [from, to] = [both.min, both.max].map(|mut end| {
            end[self.axis] = self.at;
            surface.to_window(end)
        });
        from.zip(to).inspect(|(from, to)| _ = painter.line_segment([*from, *to], (1.0, COLOR)));
    }
}

/// The middle comes first, so that it wins a tie.
const SIDES: [f32; 3] = [0.0, -1.0, 1.0];

fn line(rect: Rect, axis: usize, side: f32) -> f32 {
    rect.center()[axis] + side * rect.size()[axis] / 2.0
}
