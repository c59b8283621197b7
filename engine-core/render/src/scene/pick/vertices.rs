//! Finding the vertex under the pointer. Chunks and instances are tried nearest first on the picture, and passed over
//! once they cannot beat the best so far, so a crowded view costs little more than an empty one.

use glam::{Affine3A, Vec2, Vec3};
use loam_scene::Bounds;

use crate::camera::corners;
use crate::frustum::{Frustum, Overlap};
use crate::{Camera, DrawScene};

/// Which instances a search looks at. What is being moved is usually what is outlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    All,
    Outlined,
    NotOutlined,
}

/// Measures on the picture, where 1 is the reach of the search.
struct Sight {
    to_view: Affine3A,
    camera: Camera,
    /// The pointer and the reach, one metre ahead.
    pointer: Vec2,
    reach: f32,
    /// What lies wholly behind this plane is hidden: its normal, and its offset along that.
    screen: Option<(Vec3, f32)>,
}

/// Of vertices that are this close on the picture, the one in front wins.
const TIE: f32 = 0.02;

impl DrawScene {
    /// The vertex nearest to a place on the picture, within `reach` halves of the picture's height. Those behind the
    /// surface at that place are left out, and so are a terrain's.
    pub fn nearest_vertex(&self, camera: &Camera, aspect: f32, ndc: Vec2, reach: f32, among: Among) -> Option<Vec3> {
        let accepts = |id| among == Among::All || self.instances.is_outlined(id) == (among == Among::Outlined);
        let (camera, to_view) = (camera.usable(), Affine3A::from_mat4(camera.view_matrix()));
        let half = camera.half_extent(aspect);
        let mut sight = Sight { to_view, camera, pointer: ndc * half, reach: reach * half.y, screen: None };
        sight.screen = self.cast(camera.ray(ndc, aspect), accepts).map(|hit| {
            // The slack keeps the corners of what is bevelled or curved.
            (hit.normal, hit.normal.dot(hit.point) - sight.reach * sight.spread(hit.distance))
        });
        let margin = sight.reach / half;
        let frustum = Frustum::through(&camera, aspect, ndc - margin, ndc + margin);
        let least = |bounds: &Bounds| (frustum.overlap(bounds) != Overlap::Outside).then(|| sight.least(bounds))?;

        let chunks = self.chunks().filter(|(_, mesh)| mesh.terrain.is_none()).filter_map(|(chunk, mesh)| {
            let summary = self.instances.summary(chunk, mesh);
            let bounds = if among == Among::Outlined { summary.outlined_bounds? } else { summary.bounds };
            Some((least(&bounds)?, (chunk, mesh)))
        });
        let (mut best, mut best_miss, mut best_depth) = (None, 1.0, f32::INFINITY);
        for (chunk_miss, (chunk, mesh)) in nearest_first(chunks) {
            if chunk_miss > best_miss + TIE {
                break;
            }
            let members = chunk.ids.iter().filter(|&&id| accepts(id));
            for (miss, id) in
                nearest_first(members.filter_map(|&id| Some((least(&self.instances.bounds(id, mesh))?, id))))
            {
                if miss > best_miss + TIE {
                    break;
                }
                let figure = self.figure(id, chunk.batch, mesh);
                for vertex in &figure.data.vertices {
                    let point = figure.matrix.transform_point3(vertex.position.into());
                    let (miss, depth) = sight.place(point);
                    let is_better = miss < best_miss + if depth < best_depth { TIE } else { -TIE };
                    if is_better && depth >= camera.lens.near && !sight.hides(point, 0.0) {
                        (best, best_miss, best_depth) = (Some(point), miss, depth);
                    }
                }
            }
        }
        best
    }

    /// The corners of each outlined instance's own box, which turns with it.
    pub fn outlined_corners(&self) -> Vec<Vec3> {
        let outlined = self.chunks().flat_map(|(chunk, mesh)| {
            let ids = &self.instances.summary(chunk, mesh).outlined;
            ids.iter().map(move |&id| (self.instances.placements()[id as usize].matrix(), mesh))
        });
        outlined.flat_map(|(matrix, mesh)| corners(&mesh.bounds).map(move |it| matrix.transform_point3(it))).collect()
    }
}

impl Sight {
    fn spread(&self, depth: f32) -> f32 {
        if self.camera.is_perspective() { depth } else { 1.0 }
    }

    /// How far a point is from the pointer, and how far ahead.
    fn place(&self, point: Vec3) -> (f32, f32) {
        let local = self.to_view.transform_point3(point);
        ((local.truncate() / self.spread(-local.z)).distance(self.pointer) / self.reach, -local.z)
    }

    fn hides(&self, center: Vec3, radius: f32) -> bool {
        self.screen.is_some_and(|(normal, offset)| normal.dot(center) + radius < offset)
    }

    /// Nothing in the box is nearer to the pointer than this. `None` if it is hidden.
    fn least(&self, bounds: &Bounds) -> Option<f32> {
        let (center, radius) = (bounds.center(), bounds.size().length() / 2.0);
        let local = self.to_view.transform_point3(center);
        let aside = local.truncate().distance(self.pointer * self.spread(-local.z));
        // In perspective, the pointer's ray drifts sideways over the depth of the box.
        let drift = if self.camera.is_perspective() { self.pointer.extend(1.0).length() } else { 1.0 };
        let miss = (aside - radius * drift) / (self.reach * self.spread(radius - local.z));
        (!self.hides(center, radius)).then_some(miss.max(0.0))
    }
}

fn nearest_first<T>(items: impl Iterator<Item = (f32, T)>) -> Vec<(f32, T)> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    items
}
