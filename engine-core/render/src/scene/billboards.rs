//! Sprites and clouds of particles: where they are, and which sprites lie under the pointer.

use std::collections::BTreeMap;

use glam::{Quat, Vec2, Vec3};
use loam_scene::draw::{Cloud, Coat, DrawId, Facing, Sprite};
use loam_scene::{Bounds, Key};

use super::{DrawScene, Texels};
use crate::frustum::Frustum;
use crate::{Camera, Ray};

#[derive(Default)]
pub(crate) struct Billboards {
    pub(crate) sprites: BTreeMap<DrawId, Sprite>,
    pub(crate) clouds: BTreeMap<DrawId, Cloud>,
}

/// A rectangle in the world, with the ways to its picture's right and top edges.
#[derive(Clone, Copy)]
pub(crate) struct Plate {
    pub(crate) center: Vec3,
    pub(crate) right: Vec3,
    pub(crate) up: Vec3,
}

/// A click passes through pixels that are less opaque than this, out of 255.
const LEAST_PICKED_OPACITY: u8 = 25;

/// Each change tells whether it changed anything.
impl Billboards {
    pub(super) fn set_sprite(&mut self, id: DrawId, sprite: Sprite) -> bool {
        let is_new = self.sprites.get(&id) != Some(&sprite);
        self.sprites.insert(id, sprite);
        self.clouds.remove(&id).is_some() || is_new
    }

    pub(super) fn set_cloud(&mut self, id: DrawId, cloud: Cloud) -> bool {
        let is_new = self.clouds.get(&id).map_or(!cloud.specks.is_empty(), |old| *old != cloud);
        if cloud.specks.is_empty() {
            self.clouds.remove(&id)
        } else {
            self.clouds.insert(id, cloud)
        };
        self.sprites.remove(&id).is_some() || is_new
    }

    pub(super) fn remove(&mut self, id: DrawId) -> bool {
        self.sprites.remove(&id).is_some() | self.clouds.remove(&id).is_some()
    }

    pub(super) fn clear(&mut self) -> bool {
        let Self { sprites, clouds } = std::mem::take(self);
        !(sprites.is_empty() && clouds.is_empty())
    }
}

impl Plate {
    pub(crate) fn bounds(self) -> Bounds {
        let reach = self.right.abs() + self.up.abs();
        Bounds { min: self.center - reach, max: self.center + reach }
    }

    /// The distance at which a ray meets it, and the place there, from 0 at the picture's top left to 1.
    fn met_by(self, ray: Ray) -> Option<(f32, Vec2)> {
        let normal = self.right.cross(self.up);
        let distance = (self.center - ray.origin).dot(normal) / ray.direction.dot(normal);
        let aside = ray.at(distance) - self.center;
        let place = Vec2::new(aside.cross(self.up).dot(normal), aside.cross(self.right).dot(normal));
        let place = place / normal.length_squared();
        (distance >= 0.0 && place.abs().cmple(Vec2::ONE).all()).then_some((distance, place * 0.5 + 0.5))
    }

    fn triangles(self) -> [[Vec3; 3]; 2] {
        let Self { center, right, up } = self;
        [1.0, -1.0].map(|side| [center - right - up, center + right + up, center + (right - up) * side])
    }
}

impl DrawScene {
    /// The nearest mesh or sprite, of the entities that `accepts` lets through. A ray passes through a sprite's clear
    /// pixels.
    pub fn pick_seen(&self, camera: &Camera, ray: Ray, accepts: impl Fn(Key) -> bool) -> Option<Key> {
        let mesh = self.pick_with(ray, &accepts);
        let rotation = camera.usable().rotation;
        let hit = |sprite: &Sprite| {
            let (distance, place) = self.plate(sprite, rotation)?.met_by(ray)?;
            // One that lies on a surface is in front of it.
            let is_in_front = mesh.is_none_or(|mesh| distance <= mesh.distance * 1.0001);
            let entity = sprite.entity.filter(|it| is_in_front && accepts(*it) && self.is_solid_at(sprite, place))?;
            Some((sprite.coat.order, distance, entity))
        };
        let hits = self.billboards.sprites.values().filter_map(hit);
        let foremost = hits.max_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        foremost.map(|(.., entity)| entity).or(mesh.map(|mesh| mesh.entity))
    }

    /// As a camera with this rotation sees it. `None` if one of its numbers is not finite.
    pub(crate) fn plate(&self, sprite: &Sprite, camera: Quat) -> Option<Plate> {
        let [x, y] = [sprite.matrix.x_axis, sprite.matrix.y_axis].map(Vec3::from);
        let across = || x.length().copysign(sprite.matrix.matrix3.determinant());
        let (right, up) = match sprite.facing {
            Facing::Flat => (x, y),
            Facing::Camera => (camera * Vec3::X * across(), camera * Vec3::Y * y.length()),
            Facing::Upright => (y.cross(camera * Vec3::Z).normalize_or(camera * Vec3::X) * across(), y),
        };
        let width = sprite.width.unwrap_or_else(|| sprite.height * self.aspect_of(&sprite.coat));
        let half = Vec2::new(width, sprite.height) * sprite.flip / 2.0;
        let (right, up, shift) = (right * half.x, up * half.y, 1.0 - sprite.pivot * 2.0);
        let center = Vec3::from(sprite.matrix.translation) + right * shift.x + up * shift.y;
        (center + right.abs() + up.abs()).is_finite().then_some(Plate { center, right, up })
    }

    /// A frame's width over its height.
    pub(crate) fn aspect_of(&self, coat: &Coat) -> f32 {
        let Some(size) = self.texels_of(coat).map(Texels::size) else { return 1.0 };
        let [width, height] = [0, 1].map(|axis| size[axis] as f32 / coat.sheet[axis].max(1) as f32);
        width / height
    }

    /// Whether it has a texture that is not at hand.
    pub(crate) fn is_waiting(&self, coat: &Coat) -> bool {
        self.resources.material(coat.material).texture.is_some() && self.texels_of(coat).is_none()
    }

    /// The box around a sprite, whichever way it turns.
    pub(super) fn sprite_bounds(&self, sprite: &Sprite) -> Option<Bounds> {
        let (plate, origin) = (self.plate(sprite, Quat::IDENTITY)?, Vec3::from(sprite.matrix.translation));
        let (still, reach) = match sprite.facing {
            Facing::Flat => return Some(plate.bounds()),
            Facing::Camera => {
                let reach = plate.center.distance(origin) + (plate.right + plate.up).length();
                (Bounds::point(origin), Vec3::splat(reach))
            }
            Facing::Upright => {
                let shift = 1.0 - sprite.pivot * 2.0;
                let axis = Plate { center: origin + plate.up * shift.y, right: Vec3::ZERO, ..plate };
                let up = plate.up.normalize_or_zero();
                (axis.bounds(), (1.0 - up * up).abs().map(f32::sqrt) * plate.right.length() * (1.0 + shift.x.abs()))
            }
        };
        Some(Bounds { min: still.min - reach, max: still.max + reach })
    }

    pub(super) fn billboard_bounds(&self) -> impl Iterator<Item = Bounds> {
        let sprites = self.billboards.sprites.values().filter_map(|sprite| self.sprite_bounds(sprite));
        sprites.chain(self.billboards.clouds.values().map(|cloud| cloud.bounds))
    }

    pub(crate) fn outlined_sprites(&self) -> impl Iterator<Item = &Sprite> {
        self.billboards.sprites.iter().filter(|(id, _)| self.instances.is_outlined(id.0)).map(|(_, sprite)| sprite)
    }

    pub(super) fn sprites_within(&self, frustum: &Frustum, camera: Quat) -> Vec<Key> {
        let touches = |plate: Plate| plate.triangles().into_iter().any(|corners| frustum.touches(corners));
        let sprites = self.billboards.sprites.values();
        sprites.filter(|sprite| self.plate(sprite, camera).is_some_and(touches)).filter_map(|it| it.entity).collect()
    }

    fn texels_of(&self, coat: &Coat) -> Option<&Texels> {
        self.resources.texture(self.resources.material(coat.material).texture?)
    }

    fn is_solid_at(&self, sprite: &Sprite, place: Vec2) -> bool {
        let Some(Texels::Plain(image)) = self.texels_of(&sprite.coat) else { return true };
        let [columns, rows] = sprite.coat.sheet.map(|count| count.max(1));
        let cell = Vec2::new((sprite.frame % columns) as f32, (sprite.frame / columns) as f32);
        let place = (cell + place) / Vec2::new(columns as f32, rows as f32);
        let [x, y] = [(place.x, image.width), (place.y, image.height)]
            .map(|(share, side)| ((share * side as f32) as u32).min(side - 1) as usize);
        image.pixels[(y * image.width as usize + x) * 4 + 3] >= LEAST_PICKED_OPACITY
    }
}
