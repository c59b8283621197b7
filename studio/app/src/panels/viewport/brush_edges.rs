//! The edges of every brush, for orthographic views. There a wall's top looks just like the floor around it.

use egui::{Color32, Painter};
use glam::Vec3;
use loam_scene::brush::Face;
use loam_scene::draw::Projection;
use loam_scene::{Key, World, builtin};
use loam_ui_assets::Tokens;

use super::picking::Picker;
use super::pointing::paint_line;

#[derive(Default)]
pub(super) struct BrushEdges {
    /// The world and the revision that the edges are from, and whether a gesture was under way.
    source: Option<(Key, u64, bool)>,
    brushes: Vec<(Key, Vec<Edge>)>,
}

/// The normal of its face, and its ends.
type Edge = (Vec3, [Vec3; 2]);

const MOST_EDGES: usize = 30_000;
/// It shows on faces in the sun and in the shade alike.
const COLOR: Color32 = Color32::from_rgb(190, 130, 60);

impl BrushEdges {
    pub(super) fn paint(&mut self, painter: &Painter, picker @ Picker { cx, view, .. }: &Picker<'_>) {
        if matches!(view.camera.lens.projection, Projection::Orthographic { .. }) {
            self.update(picker);
            for (key, edges) in &self.brushes {
                let color = if cx.selection().contains(*key) { Tokens::DARK.accent } else { COLOR };
                let facing = edges.iter().filter(|(normal, _)| normal.dot(view.camera.forward()) < -1e-4);
                facing.for_each(|(_, ends)| paint_line(painter, *view, *ends, (1.0, color)));
            }
        }
    }

    fn update(&mut self, Picker { cx, open, .. }: &Picker<'_>) {
        let (world, is_dragging) = (&*open.world, cx.session.project.gesture().is_some());
        let source = Some((open.key, cx.session.revision, is_dragging));
        if std::mem::replace(&mut self.source, source) == source {
            return;
        }
        // Going through all the brushes is too much for each frame of a drag.
        if is_dragging {
            let is_held = |key: Key| world.lineage(key).any(|key| cx.selection().contains(key));
            for (key, edges) in self.brushes.iter_mut().filter(|(key, _)| is_held(*key)) {
                *edges = edges_of(world, *key);
            }
            return;
        }
        let brushes = world.having(|class| *class == builtin::BRUSH.id);
        let drawn = brushes.map(|(key, _)| key).filter(|key| !cx.session.draw_ids(&[*key]).is_empty());
        let mut count = 0;
        let has_room = |(_, edges): &(Key, Vec<Edge>)| {
            count += edges.len();
            count <= MOST_EDGES
        };
        self.brushes = drawn.map(|key| (key, edges_of(world, key))).take_while(has_room).collect();
    }
}

fn edges_of(world: &World, entity: Key) -> Vec<Edge> {
    let is_shown =
        world.lineage(entity).filter_map(|key| world.entity(key)).all(|it| !it.is_hidden() && it.is_active());
    let Some((_, brush)) = world.placed_brush(entity).filter(|_| is_shown) else { return Vec::new() };
    let edges =
        |face: &Face| Vec::from_iter(face.edges().map(|ends| (face.normal().as_vec3(), ends.map(|end| end.as_vec3()))));
    brush.faces().flat_map(edges).collect()
}
