//! Tiles joined into one mesh, and finding a place on it. Plane geometry is done on X and Z.

mod linking;
mod search;
mod trace;

use glam::{Vec2, Vec3, Vec3Swizzles};
use loam_scene::{Bounds, ContentHash};
use rustc_hash::FxHashMap;
pub use search::Route;

use crate::settings::{Settings, TileId, tiles_between};

/// Where agents can walk.
#[derive(Default)]
pub struct NavMesh {
    /// A tile keeps its slot for good, so that links into it can be told from links elsewhere.
    slots: Vec<Slot>,
    by_tile: FxHashMap<TileId, u32>,
    tile_size: f32,
    climb: f32,
    /// Metres of headroom.
    pub(crate) height: f32,
    pub(crate) radius: f32,
    /// Goes up with every change, which ends the life of every [`Spot`].
    pub(crate) revision: u64,
}

struct Slot {
    fingerprint: Option<ContentHash>,
    faces: Vec<Face>,
    /// The mesh's revision when it last changed.
    revision: u64,
}

/// A convex polygon.
struct Face {
    corners: Vec<Vec2>,
    surface: Vec<[Vec3; 3]>,
    bounds: Bounds,
    links: Vec<Link>,
}

/// A stretch of a face's outline that leads to another face. Its ends come in the outline's order.
struct Link {
    to: FaceId,
    ends: [Vec2; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FaceId {
    slot: u32,
    index: u32,
}

/// A point on the mesh.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub face: FaceId,
    pub point: Vec3,
}

impl NavMesh {
    /// The nearest point that can be walked on, if there is one within so many metres.
    pub fn nearest(&self, point: Vec3, within: f32) -> Option<Vec3> {
        self.spot_near(point, within).map(|spot| spot.point)
    }

    /// How far off the mesh the ends of a path may be.
    pub fn usual_reach(&self) -> f32 {
        2.0 * (self.height + self.radius)
    }

    pub(crate) fn spot_near(&self, point: Vec3, within: f32) -> Option<Spot> {
        if self.slots.is_empty() || !point.is_finite() {
            return None;
        }
        // Most points are on the mesh or all but, so a small search comes first.
        let mut reach = within.min(0.5);
        loop {
            let found = self.search_around(point, reach);
            if found.is_some() || reach >= within {
                return found;
            }
            reach = (reach * 4.0).min(within);
        }
    }

    /// Whether the tile of this face has changed since the mesh had that revision.
    pub(crate) fn has_changed(&self, face: FaceId, since: u64) -> bool {
        self.slots.get(face.slot as usize).is_none_or(|slot| slot.revision > since)
    }

    /// How far the true ground may lie above or below a spot on a slope. `None` on a level face, where it is near enough.
    pub(crate) fn leeway(&self, spot: Spot) -> Option<f32> {
        (self.face(spot.face).bounds.size().y > 0.0).then_some(self.climb * 1.5)
    }

    pub(crate) fn fingerprint(&self, tile: TileId) -> Option<ContentHash> {
        self.slots[*self.by_tile.get(&tile)? as usize].fingerprint
    }

    pub(crate) fn reset(&mut self, settings: &Settings) {
        let Settings { height, radius, .. } = *settings;
        let (tile_size, climb, revision) = (settings.tile_size(), settings.climb(), self.revision + 1);
        *self = Self { tile_size, climb, height, radius, revision, ..Self::default() };
    }

    fn search_around(&self, point: Vec3, reach: f32) -> Option<Spot> {
        let span = [-reach, reach].map(|side| ((point.xz() + side) / self.tile_size).floor());
        let slots = match (span[1] - span[0] + 1.0).element_product() < self.slots.len() as f32 {
            true => {
                tiles_between(span.map(|it| it.as_ivec2())).filter_map(|id| self.by_tile.get(&id).copied()).collect()
            }
            false => Vec::from_iter(0..self.slots.len() as u32),
        };
        let mut best = (reach * reach, None);
        for slot in slots {
            for (face, index) in self.slots[slot as usize].faces.iter().zip(0..) {
                if point.clamp(face.bounds.min, face.bounds.max).distance_squared(point) <= best.0 {
                    let spot = self.spot_on(FaceId { slot, index }, point.xz());
                    let distance = spot.point.distance_squared(point);
                    if distance <= best.0 {
                        best = (distance, Some(spot));
                    }
                }
            }
        }
        best.1
    }

    fn face(&self, id: FaceId) -> &Face {
        &self.slots[id.slot as usize].faces[id.index as usize]
    }

    /// The point of a face that is nearest to a place.
    fn spot_on(&self, id: FaceId, place: Vec2) -> Spot {
        let face = self.face(id);
        let place = if face.edges().all(|[a, b]| (b - a).perp_dot(place - a) >= 0.0) {
            place
        } else {
            let nearest = face.edges().map(|edge| nearest_on(edge, place));
            nearest.min_by(|a, b| a.distance_squared(place).total_cmp(&b.distance_squared(place))).unwrap_or(place)
        };
        Spot { face: id, point: Vec3::new(place.x, face.height_at(place), place.y) }
    }
}

impl Face {
    fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
    }

    /// On the triangle that holds the place, or that misses it least.
    fn height_at(&self, place: Vec2) -> f32 {
        let mut best = (f32::MIN, self.bounds.min.y);
        if self.bounds.min.y == self.bounds.max.y {
            return best.1;
        }
        for [a, b, c] in &self.surface {
            let [to_a, to_b, to_c] = [a, b, c].map(|corner| corner.xz() - place);
            let areas = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b));
            let shares = areas / areas.element_sum();
            if shares.is_finite() && shares.min_element() > best.0 {
                let inside = shares.max(Vec3::ZERO);
                best = (shares.min_element(), inside.dot(Vec3::new(a.y, b.y, c.y)) / inside.element_sum());
                if best.0 >= 0.0 {
                    break;
                }
            }
        }
        best.1
    }
}

fn nearest_on([a, b]: [Vec2; 2], place: Vec2) -> Vec2 {
    a.lerp(b, ((place - a).dot(b - a) / a.distance_squared(b).max(1e-12)).clamp(0.0, 1.0))
}
