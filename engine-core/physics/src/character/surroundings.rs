//! The solid things near a character, and what it can ask about them.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::shape::{Shape, Triangle};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, Pose, QueryFilter, Ray, RigidBody, RigidBodyHandle};

use super::Character;
use super::capsule::{Capsule, Nearest};
use crate::colliders::{Role, Tags};
use crate::contacts::Impact;

/// Metres by which a step may exceed the step height.
pub(super) const STEP_MARGIN: f32 = 0.005;

pub(super) struct Surroundings<'a> {
    pub capsule: Capsule,
    pub step_height: f32,
    pub least_upright: f32,
    obstacles: Vec<Obstacle<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub collider: ColliderHandle,
    pub body: Option<RigidBodyHandle>,
    pub is_dynamic: bool,
    /// How far a sweep went, or else the gap.
    pub distance: f32,
    pub point: Vec3,
    /// Towards the character.
    pub normal: Vec3,
    /// Of the thing touched, at that point.
    pub velocity: Vec3,
}

struct Obstacle<'a> {
    collider: ColliderHandle,
    body: Option<(RigidBodyHandle, &'a RigidBody)>,
    pose: &'a Pose,
    bounds: Aabb,
    convex: Convex<'a>,
}

enum Convex<'a> {
    Whole(&'a dyn Shape),
    Triangle(Triangle),
}

impl<'a> Surroundings<'a> {
    /// All that the character could meet if it went as far as `travel` along each axis, or slid aside on the way.
    pub(super) fn gather(
        rapier: &'a PhysicsWorld,
        tags: &Tags,
        character: &Character,
        feet: Vec3,
        travel: Vec3,
        filter: QueryFilter<'a>,
    ) -> Self {
        let build = &character.build;
        let capsule = Capsule { height: build.height, radius: build.radius };
        let reach =
            Vec3::splat(travel.length() + build.radius / 2.0 + 0.05) + Vec3::Y * (build.step_height + travel.length());
        let region = bounds_of(capsule, feet, reach);
        let mut obstacles = Vec::new();
        let search = rapier.query_pipeline_with_filter(filter.exclude_rigid_body(character.body));
        for (handle, _) in search.intersect_aabb_conservative(region) {
            let collider = &rapier.colliders[handle];
            if !tags.get(&handle).is_some_and(|tag| tag.role != Role::Trigger && tag.layers.meets(&build.layers)) {
                continue;
            }
            let (pose, body) = (collider.position(), collider.parent().map(|body| (body, &rapier.bodies[body])));
            let mut add = |bounds, convex| obstacles.push(Obstacle { collider: handle, body, pose, bounds, convex });
            let near = region.transform_by(&pose.inverse());
            let mut add_triangle = |triangle: Triangle| add(triangle.aabb(pose), Convex::Triangle(triangle));
            match (collider.shape().as_trimesh(), collider.shape().as_heightfield()) {
                (Some(mesh), _) => {
                    mesh.bvh().intersect_aabb(&near).for_each(|index| add_triangle(mesh.triangle(index)))
                }
                (_, Some(field)) => field.map_elements_in_local_aabb(&near, &mut |_, triangle| add_triangle(*triangle)),
                _ => add(collider.compute_aabb(), Convex::Whole(collider.shape())),
            }
        }
        Self { capsule, step_height: build.step_height, least_upright: build.least_upright, obstacles }
    }

    /// What is no farther than `gap` from the capsule.
    pub(super) fn touches(&self, feet: Vec3, gap: f32) -> impl Iterator<Item = Touch> {
        self.within(bounds_of(self.capsule, feet, Vec3::splat(gap.max(0.0)))).filter_map(move |obstacle| {
            let nearest = self.capsule.nearest(feet, obstacle.shape(), obstacle.pose)?;
            (nearest.gap <= gap).then(|| obstacle.touch(nearest.gap, nearest))
        })
    }

    /// Everything in the way of a motion, in no order.
    pub(super) fn hits(&self, feet: Vec3, motion: Vec3) -> impl Iterator<Item = Touch> {
        let (direction, length) = motion.normalize_and_length();
        let region = bounds_of(self.capsule, feet + motion / 2.0, motion.abs() / 2.0 + 0.001);
        self.within(region).filter(move |_| length > 0.0).filter_map(move |obstacle| {
            let (distance, nearest) = self.capsule.sweep(feet, direction, length, obstacle.shape(), obstacle.pose)?;
            Some(obstacle.touch(distance, nearest))
        })
    }

    pub(super) fn first_hit(&self, feet: Vec3, motion: Vec3) -> Option<Touch> {
        nearest(self.hits(feet, motion))
    }

    /// What it would come to stand on within `depth` below. On a step's edge, the normal is that of the step's top.
    pub(super) fn ground(&self, feet: Vec3, depth: f32) -> Option<Touch> {
        let hits: Vec<_> = self.hits(feet, Vec3::NEG_Y * depth).collect();
        // At the foot of a steep slope it touches both that and the floor.
        let level = nearest(hits.iter().copied())?.distance;
        let first = || hits.iter().copied().filter(|hit| hit.distance <= level + 0.003);
        let step = |hit: Touch| Some(Touch { normal: self.top_of_step(&hit)?, ..hit });
        let ground = nearest(first().filter(|hit| self.is_walkable(hit.normal))).or_else(|| first().find_map(step))?;
        Some(Touch { distance: level, ..ground })
    }

    pub(super) fn is_walkable(&self, normal: Vec3) -> bool {
        normal.y >= self.least_upright
    }

    /// A steep touch is a step if there is floor on both sides of it, no more than the step height apart.
    fn top_of_step(&self, touch: &Touch) -> Option<Vec3> {
        let outwards = touch.normal.with_y(0.0).try_normalize()?;
        let offsets = [0.05, 0.5].map(|share| outwards * self.capsule.radius * share);
        let rise = self.step_height + STEP_MARGIN;
        let (foot, _) = offsets.iter().find_map(|offset| self.floor(touch.point + offset, rise))?;
        let depth = foot + rise - touch.point.y + 0.02;
        offsets.iter().find_map(|offset| self.floor((touch.point - offset).with_y(foot + rise), depth)).map(|top| top.1)
    }

    /// The height and normal of the surface beneath a point, if it can be walked on.
    fn floor(&self, from: Vec3, depth: f32) -> Option<(f32, Vec3)> {
        let ray = Ray::new(from, Vec3::NEG_Y);
        let hit = (self.within(Aabb::new(from - Vec3::Y * depth, from)))
            .filter_map(|obstacle| obstacle.shape().cast_ray_and_get_normal(obstacle.pose, &ray, depth, true))
            .min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
        (hit.time_of_impact > 0.0 && self.is_walkable(hit.normal)).then_some((from.y - hit.time_of_impact, hit.normal))
    }

    fn within(&self, region: Aabb) -> impl Iterator<Item = &Obstacle<'a>> {
        self.obstacles.iter().filter(move |obstacle| obstacle.bounds.intersects(&region))
    }
}

impl Touch {
    /// `velocity` is the character's, in the world.
    pub(super) fn impact(&self, velocity: Vec3) -> (ColliderHandle, Impact) {
        let speed = (self.velocity - velocity).dot(self.normal).max(0.0);
        (self.collider, Impact { point: self.point, normal: self.normal, speed })
    }
}

impl Obstacle<'_> {
    fn shape(&self) -> &dyn Shape {
        match &self.convex {
            Convex::Whole(shape) => *shape,
            Convex::Triangle(triangle) => triangle,
        }
    }

    fn touch(&self, distance: f32, Nearest { point, normal, .. }: Nearest) -> Touch {
        Touch {
            collider: self.collider,
            body: self.body.map(|(handle, _)| handle),
            is_dynamic: self.body.is_some_and(|(_, body)| body.is_dynamic()),
            distance,
            point,
            normal,
            velocity: self.body.map_or(Vec3::ZERO, |(_, body)| body.velocity_at_point(point)),
        }
    }
}

pub(super) fn nearest(touches: impl Iterator<Item = Touch>) -> Option<Touch> {
    touches.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

fn bounds_of(capsule: Capsule, feet: Vec3, margin: Vec3) -> Aabb {
    let half = Vec3::new(capsule.radius, capsule.height / 2.0, capsule.radius);
    Aabb::from_half_extents(feet + Vec3::Y * half.y, half + margin)
}
