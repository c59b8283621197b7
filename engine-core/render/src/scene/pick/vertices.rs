//! Finding the vertex under the pointer. Chunks and instances are tried nearest first on the picture, and passed over
//! once they cannot beat the best so far, so a crowded view costs little more than an empty one.

use glam::{Affine3A, Mat3, Vec2, Vec3, vec3};
use loam_scene::Bounds;

use super::Figure;
use crate::camera::corners;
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
    /// To a space where the pointer's ray is the Z axis and Z is depth, so that a box there bounds both tightly.
    from_world: Affine3A,
    camera: Camera,
    /// What lies wholly behind this plane is hidden: its normal, and its offset along that.
    screen: Option<(Vec3, f32)>,
}

/// How far from the pointer and how far ahead a point is, or anything in a box is at least.
#[derive(Clone, Copy)]
struct Place {
    miss: f32,
    depth: f32,
}

struct Best {
    point: Option<Vec3>,
    place: Place,
    /// Of any vertex that has been the best. Ties are measured from it, so that a chain of them cannot lead astray.
    least_miss: f32,
}

/// Of vertices that are this close on the picture, the one in front wins.
const TIE: f32 = 0.02;

impl DrawScene {
    /// The vertex nearest to a place on the picture, within `reach` halves of the picture's height. Those behind the
    /// surface at that place are left out, and so are a terrain's.
    pub fn nearest_vertex(&self, camera: &Camera, aspect: f32, ndc: Vec2, reach: f32, among: Among) -> Option<Vec3> {
        let accepts = |id| among == Among::All || self.instances.is_outlined(id) == (among == Among::Outlined);
        let camera = camera.usable();
        let half = camera.half_extent(aspect);
        let reach = reach * half.y;
        let mut sight = Sight::new(camera, ndc * half, reach)?;
        sight.screen = self.cast(camera.ray(ndc, aspect), accepts).map(|hit| {
            // The slack keeps the corners of what is bevelled or curved.
            (hit.normal, hit.normal.dot(hit.point) - reach * sight.spread(hit.distance))
        });

        let mut best = Best { point: None, place: Place { miss: 1.0, depth: f32::INFINITY }, least_miss: 1.0 };
        let chunks = self.chunks().filter(|(_, mesh)| mesh.terrain.is_none()).filter_map(|(chunk, mesh)| {
            let bounds = match among {
                Among::Outlined => self.instances.outlined_in(chunk, mesh).bounds?,
                _ => self.instances.summary(chunk, mesh).bounds,
            };
            Some((sight.chance(&bounds, &best)?, (chunk, mesh)))
        });
        for (place, (chunk, mesh)) in nearest_first(chunks) {
            if !best.yields_to(place) {
                continue;
            }
            let members = chunk.ids.iter().filter(|&&id| accepts(id));
            let members = members.filter_map(|&id| Some((sight.chance(&self.instances.bounds(id, mesh), &best)?, id)));
            for (place, id) in nearest_first(members) {
                if best.yields_to(place) {
                    sight.try_vertices(&self.figure(id, chunk.batch, mesh), &mut best);
                }
            }
        }
        best.point
    }

    /// The corners of each outlined instance's own box, which turns with it.
    pub fn outlined_corners(&self) -> Vec<Vec3> {
        let outlined = self.chunks().flat_map(|(chunk, mesh)| {
            let ids = &self.instances.outlined_in(chunk, mesh).ids;
            ids.iter().map(move |&id| (self.instances.placements()[id as usize].matrix(), mesh))
        });
        outlined.flat_map(|(matrix, mesh)| corners(&mesh.bounds).map(move |it| matrix.transform_point3(it))).collect()
    }
}

impl Sight {
    /// The pointer and the reach are as they would be one metre ahead.
    fn new(camera: Camera, pointer: Vec2, reach: f32) -> Option<Self> {
        let (drift, shift) = if camera.is_perspective() { (pointer, Vec2::ZERO) } else { (Vec2::ZERO, -pointer) };
        let shear = Mat3::from_cols(Vec3::X, Vec3::Y, drift.extend(-1.0));
        let from_world = Affine3A::from_scale(vec3(reach.recip(), reach.recip(), 1.0))
            * Affine3A::from_mat3_translation(shear, shift.extend(0.0))
            * Affine3A::from_mat4(camera.view_matrix());
        from_world.is_finite().then_some(Self { from_world, camera, screen: None })
    }

    fn spread(&self, depth: f32) -> f32 {
        if self.camera.is_perspective() { depth } else { 1.0 }
    }

    fn hides(&self, bounds: &Bounds) -> bool {
        let foremost = |normal: Vec3| Vec3::select(normal.cmplt(Vec3::ZERO), bounds.min, bounds.max);
        self.screen.is_some_and(|(normal, offset)| normal.dot(foremost(normal)) < offset)
    }

    /// The best that a vertex in the box could do. `None` if none could be seen, or beat the best.
    fn chance(&self, bounds: &Bounds, best: &Best) -> Option<Place> {
        let Bounds { min, max } = bounds.transformed(&self.from_world);
        let aside = min.truncate().max(-max.truncate()).max(Vec2::ZERO).length();
        let place = Place { miss: aside / self.spread(max.z), depth: min.z };
        (best.yields_to(place) && self.reaches(min.z, max.z) && !self.hides(bounds)).then_some(place)
    }

    fn reaches(&self, least_depth: f32, most_depth: f32) -> bool {
        most_depth >= self.camera.lens.near && least_depth <= self.camera.lens.far
    }

    fn try_vertices(&self, figure: &Figure<'_>, best: &mut Best) {
        let from_mesh = self.from_world * figure.matrix;
        for vertex in &figure.data.vertices {
            let seen = from_mesh.transform_point3(vertex.position.into());
            let place = Place { miss: seen.truncate().length() / self.spread(seen.z), depth: seen.z };
            if best.yields_to(place) && self.reaches(seen.z, seen.z) {
                let point = figure.matrix.transform_point3(vertex.position.into());
                if !self.hides(&Bounds::point(point)) {
                    *best = Best { point: Some(point), place, least_miss: best.least_miss.min(place.miss) };
                }
            }
        }
    }
}

impl Best {
    fn yields_to(&self, Place { miss, depth }: Place) -> bool {
        miss < if depth < self.place.depth { self.least_miss + TIE } else { self.place.miss - TIE }
    }
}

fn nearest_first<T>(items: impl Iterator<Item = (Place, T)>) -> Vec<(Place, T)> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable_by(|(a, _), (b, _)| a.miss.total_cmp(&b.miss).then(a.depth.total_cmp(&b.depth)));
    items
}
