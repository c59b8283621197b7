//! Asking what is where.

use glam::{Quat, Vec3};
use loam_scene::{Key, Name};
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{Collider, ColliderHandle, Pose, QueryFilter, QueryPipeline, Ray, SharedShape};

use crate::Physics;
use crate::colliders::Role;
use crate::frame::{REACH, bounded, is_in_reach};
use crate::shapes::Form;

/// What a query may find. The default is everything solid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Only colliders on these layers.
    pub layers: Option<Vec<Name>>,
    /// Not the colliders of these entities, nor those of their bodies.
    pub ignore: Vec<Key>,
    pub triggers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Volume {
    Sphere {
        radius: f32,
    },
    Box {
        size: Vec3,
        rotation: Quat,
    },
    /// Along Y before it is turned. The height includes its ends.
    Capsule {
        height: f32,
        radius: f32,
        rotation: Quat,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The collider's entity.
    pub entity: Key,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
}

impl Physics {
    /// The first thing along a ray. A collider that the ray starts inside is passed over.
    pub fn raycast(&self, from: Vec3, direction: Vec3, distance: f32, filter: &Filter) -> Option<Hit> {
        let (direction, distance) = course(from, direction, distance)?;
        let is_outside = |collider: &Collider| {
            collider.shape().as_trimesh().is_some() || !collider.shape().contains_point(collider.position(), from)
        };
        let admits = |handle, collider: &Collider| self.admits(filter, handle) && is_outside(collider);
        let (handle, hit) = self.search(&admits).cast_ray_and_get_normal(&Ray::new(from, direction), distance, true)?;
        let distance = hit.time_of_impact;
        let normal = hit.normal.normalize_or(-direction);
        Some(Hit { entity: self.tags.get(&handle)?.entity, point: from + direction * distance, normal, distance })
    }

    /// The first thing that a moving volume meets. One that it starts in counts only if it moves further in.
    pub fn cast(&self, volume: Volume, from: Vec3, direction: Vec3, distance: f32, filter: &Filter) -> Option<Hit> {
        let (direction, distance) = course(from, direction, distance)?;
        let (shape, pose) = volume.at(from)?;
        let options =
            ShapeCastOptions { max_time_of_impact: distance, stop_at_penetration: false, ..Default::default() };
        let admits = |handle, _: &Collider| self.admits(filter, handle);
        let (handle, hit) = self.search(&admits).cast_shape(&pose, direction, &*shape.0, options)?;
        let (entity, normal) = (self.tags.get(&handle)?.entity, hit.normal1.normalize_or(-direction));
        Some(Hit { entity, point: hit.witness1, normal, distance: hit.time_of_impact })
    }

    /// The entities whose colliders overlap a volume, once each, in the order that they joined the simulation.
    pub fn overlap(&self, volume: Volume, center: Vec3, filter: &Filter) -> Vec<Key> {
        let Some((shape, pose)) = volume.at(center) else { return Vec::new() };
        let admits = |handle, _: &Collider| self.admits(filter, handle);
        let search = self.search(&admits);
        let found = search.intersect_shape(pose, &*shape.0).filter_map(|(handle, _)| self.tags.get(&handle));
        let mut entities: Vec<_> = found.map(|tag| tag.entity).collect();
        entities.sort_by_cached_key(|entity| self.nodes.get(entity).map(|node| node.serial));
        entities.dedup();
        entities
    }

    fn search<'a>(&'a self, admits: &'a impl Fn(ColliderHandle, &Collider) -> bool) -> QueryPipeline<'a> {
        self.rapier.query_pipeline_with_filter(QueryFilter::new().predicate(admits))
    }

    fn admits(&self, filter: &Filter, handle: ColliderHandle) -> bool {
        self.tags.get(&handle).is_some_and(|tag| {
            (filter.triggers || tag.role != Role::Trigger)
                && filter.layers.as_ref().is_none_or(|layers| layers.contains(&tag.layers.own))
                && !filter.ignore.iter().any(|ignored| [tag.entity, tag.owner].contains(ignored))
        })
    }
}

impl Volume {
    fn at(self, center: Vec3) -> Option<(SharedShape, Pose)> {
        let halved = |size: Vec3| bounded(size.abs() / 2.0, REACH);
        let (form, rotation) = match self {
            Self::Sphere { radius } => (Form::Ball { radius: bounded(Vec3::splat(radius), REACH)?.x }, Quat::IDENTITY),
            Self::Box { size, rotation } => (Form::Box { half: halved(size)? }, rotation),
            Self::Capsule { height, radius, rotation } => {
                let half = halved(Vec3::new(radius * 2.0, height, 0.0))?;
                (Form::Capsule { half: half.y - half.x, radius: half.x }, rotation)
            }
        };
        let pose = Pose::from_parts(center, Quat::from_vec4(glam::Vec4::from(rotation).try_normalize()?));
        form.build().filter(|_| is_in_reach(center)).map(|shape| (shape, pose))
    }
}

/// A unit direction and a finite distance.
fn course(from: Vec3, direction: Vec3, distance: f32) -> Option<(Vec3, f32)> {
    let direction = direction.as_dvec3().try_normalize()?.as_vec3();
    (is_in_reach(from) && distance >= 0.0).then_some((direction, distance.min(4.0 * REACH)))
}
