//! The flat things of a scene, and what lies under the pointer among those in the world.

use std::collections::BTreeMap;

use glam::{Affine2, Quat, Vec2, Vec3};
use loam_scene::draw::{DrawChange, DrawId, Glyph, Graphic, Mark, Plane, Rect, ResourceId, Surface};
use loam_scene::{Bounds, ContentHash, Key};
use rustc_hash::FxHashMap;

use super::{DrawScene, Hit, Resources};
use crate::Ray;
use crate::frustum::Frustum;

#[derive(Default)]
pub(crate) struct Graphics {
    pub(crate) on_screen: Collection,
    pub(crate) in_world: Collection,
    /// How many quads show each texture.
    textures: FxHashMap<ContentHash, usize>,
    /// The rotation of the camera that last drew the scene, to which planes have turned.
    pub(crate) camera: Quat,
}

#[derive(Default)]
pub(crate) struct Collection {
    pub(crate) members: BTreeMap<DrawId, Member>,
    pub(crate) revision: u64,
}

pub(crate) struct Member {
    pub(crate) graphic: Box<Graphic>,
    /// Around its area and its marks, in the surface's units.
    pub(crate) reach: Rect,
}

impl Graphics {
    /// Takes the place of whatever graphic has this id. Says whether anything changed.
    pub(super) fn set(&mut self, id: DrawId, graphic: Box<Graphic>, resources: &mut Resources) -> bool {
        if self.get(id) == Some(&*graphic) {
            return false;
        }
        let (removed, reach) = (self.remove(id, resources), reach_of(&graphic));
        let (collection, is_sound) = match graphic.surface {
            Surface::Screen(size) => (&mut self.on_screen, size.is_finite() && size.min_element() > 0.0),
            Surface::World(plane) => (&mut self.in_world, plane.matrix.is_finite()),
        };
        if !(is_sound && graphic.matrix.is_finite() && reach.size().is_finite()) {
            return removed;
        }
        for texture in textures_of(&graphic) {
            *self.textures.entry(texture).or_default() += 1;
            resources.want(ResourceId::Texture(texture));
        }
        collection.members.insert(id, Member { graphic, reach });
        collection.revision += 1;
        true
    }

    /// Drops the graphics that a change to something else does away with. Says whether there were any.
    pub(super) fn give_way(&mut self, change: &DrawChange, resources: &mut Resources) -> bool {
        match change {
            DrawChange::Clear => {
                let ids = Vec::from_iter(self.on_screen.members.keys().chain(self.in_world.members.keys()).copied());
                ids.into_iter().fold(false, |any, id| self.remove(id, resources) | any)
            }
            DrawChange::Instance(id, _) | DrawChange::Light(id, _) | DrawChange::Remove(id) => {
                self.remove(*id, resources)
            }
            _ => false,
        }
    }

    pub(super) fn uses(&self, id: ResourceId) -> bool {
        matches!(id, ResourceId::Texture(texture) if self.textures.contains_key(&texture))
    }

    pub(super) fn bounds_of(&self, id: DrawId) -> Option<Bounds> {
        let Member { graphic, reach } = self.in_world.members.get(&id)?;
        Some(bounds(plane_of(graphic)?, *reach, self.camera))
    }

    pub(super) fn bounds(&self) -> Option<Bounds> {
        self.in_world.members.keys().filter_map(|id| self.bounds_of(*id)).reduce(Bounds::union)
    }

    /// The entities of those in the world that touch the frustum.
    pub(super) fn touching(&self, frustum: &Frustum, camera: Quat) -> impl Iterator<Item = Key> {
        self.in_world.members.values().filter_map(move |Member { graphic, reach }| {
            let matrix = plane_of(graphic)?.seen_by(camera);
            let [a, b, c, d] = reach.corners().map(|corner| matrix.transform_point3(corner.extend(0.0)));
            graphic.entity.filter(|_| !reach.is_empty() && (frustum.touches([a, b, c]) || frustum.touches([a, c, d])))
        })
    }

    fn get(&self, id: DrawId) -> Option<&Graphic> {
        self.on_screen.members.get(&id).or_else(|| self.in_world.members.get(&id)).map(|member| &*member.graphic)
    }

    fn remove(&mut self, id: DrawId, resources: &mut Resources) -> bool {
        let take = |collection: &mut Collection| collection.members.remove(&id).inspect(|_| collection.revision += 1);
        let Some(member) = take(&mut self.on_screen).or_else(|| take(&mut self.in_world)) else { return false };
        for texture in textures_of(&member.graphic) {
            if self.textures.entry(texture).and_modify(|users| *users -= 1).or_default() == &0 {
                self.textures.remove(&texture);
                resources.doubt(ResourceId::Texture(texture));
            }
        }
        true
    }
}

impl DrawScene {
    /// The graphic in the world that a ray meets, if it shows in front of a mesh at this distance.
    pub(super) fn pick_graphic(&self, ray: Ray, mesh: Option<f32>, accepts: impl Fn(Key) -> bool) -> Option<Hit> {
        let direction = ray.direction.try_normalize()?;
        // The ray may come from another view of the scene than the one that was drawn last.
        let camera = match (self.graphics.camera * Vec3::NEG_Z).dot(direction) > 0.5 {
            true => self.graphics.camera,
            false => {
                Quat::from_rotation_y((-direction.x).atan2(-direction.z)) * Quat::from_rotation_x(direction.y.asin())
            }
        };
        let hits = self.graphics.in_world.members.values().filter_map(|Member { graphic, .. }| {
            let (entity, plane) = (graphic.entity.filter(|entity| accepts(*entity))?, plane_of(graphic)?);
            let (hit, at) = meet(plane, camera, Ray { direction, ..ray }, entity)?;
            let is_inside = graphic.area.contains(graphic.matrix.inverse().transform_point2(at))
                && graphic.clip.is_none_or(|clip| clip.contains(at));
            let shows = plane.on_top || mesh.is_none_or(|mesh| hit.distance <= mesh * 1.0001);
            (is_inside && shows).then_some((plane.on_top, hit, graphic.order))
        });
        let nearest = hits.max_by(|a, b| a.0.cmp(&b.0).then(b.1.distance.total_cmp(&a.1.distance)).then(a.2.cmp(&b.2)));
        nearest.map(|(_, hit, _)| hit)
    }
}

/// With the place on the plane, in its units.
fn meet(plane: Plane, camera: Quat, ray: Ray, entity: Key) -> Option<(Hit, Vec2)> {
    let ((at, distance), matrix) = (plane.met_by(camera, ray.origin, ray.direction)?, plane.seen_by(camera));
    let front = Vec3::from(matrix.x_axis.cross(matrix.y_axis)).try_normalize()?;
    let normal = front * -ray.direction.dot(front).signum();
    Some((Hit { entity, point: ray.at(distance), normal, distance, part: None }, at))
}

pub(crate) fn plane_of(graphic: &Graphic) -> Option<Plane> {
    if let Surface::World(plane) = graphic.surface { Some(plane) } else { None }
}

pub(crate) fn bounds(plane: Plane, rect: Rect, camera: Quat) -> Bounds {
    Bounds { min: rect.min.extend(0.0), max: rect.max.extend(0.0) }.transformed(&plane.seen_by(camera))
}

pub(crate) fn rect_of(Glyph { corner, scale, stencil }: &Glyph) -> Rect {
    Rect::from_size(*corner, Vec2::from(stencil.size().map(|side| side as f32)) * *scale)
}

fn reach_of(graphic: &Graphic) -> Rect {
    let own = graphic.marks.iter().fold(graphic.area, |reach, mark| match mark {
        Mark::Quad(quad) => reach.union(quad.rect),
        Mark::Glyphs(_, glyphs) => glyphs.iter().map(rect_of).fold(reach, Rect::union),
    });
    let reach = transformed(own, graphic.matrix);
    graphic.clip.map_or(reach, |clip| reach.intersection(clip))
}

fn transformed(rect: Rect, matrix: Affine2) -> Rect {
    let [a, b, c, d] = rect.corners().map(|corner| matrix.transform_point2(corner));
    Rect { min: a.min(b).min(c).min(d), max: a.max(b).max(c).max(d) }
}

fn textures_of(graphic: &Graphic) -> impl Iterator<Item = ContentHash> {
    graphic.marks.iter().filter_map(|mark| match mark {
        Mark::Quad(quad) => Some(quad.picture.as_ref()?.texture),
        Mark::Glyphs(..) => None,
    })
}
