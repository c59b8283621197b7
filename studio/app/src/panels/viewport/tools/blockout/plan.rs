//! The edges of every brush, for orthographic views. There a wall's top looks just like the floor around it.

use egui::Color32;
use glam::DVec3;
use loam_scene::brush::Face;
use loam_scene::{Key, builtin};

use super::hand::Hand;

#[derive(Default)]
pub(super) struct Plan {
    /// The world and the revision that the edges are from.
    source: Option<(Key, u64)>,
    /// Each with the normal of its face.
    edges: Vec<(DVec3, [DVec3; 2])>,
}

const MOST_EDGES: usize = 30_000;

impl Plan {
    pub(super) fn show(&mut self, hand: &Hand<'_>) {
        let Some(forward) = hand.flat_view() else { return };
        let source = Some((hand.open.key, hand.cx.session.edit_revision));
        // Finding the brushes means looking at every entity, which is too much for each frame of a drag.
        if self.source != source && !hand.is_down {
            let brushes = hand.open.world.entities().filter(|(_, it)| it.component_of(&builtin::BRUSH.id).is_some());
            let edges = |face: &Face| Vec::from_iter(face.edges().map(|edge| (face.normal(), edge)));
            let all = brushes.filter_map(|(key, _)| hand.target(key));
            let all = all.flat_map(|target| Vec::from_iter(target.brush.faces().flat_map(edges)));
            *self = Self { source, edges: all.take(MOST_EDGES).collect() };
        }
        let facing = self.edges.iter().filter(|(normal, _)| normal.dot(forward) < -1e-4);
        facing.for_each(|(_, edge)| hand.line(*edge, 1.0, Color32::from_black_alpha(170)));
    }
}
