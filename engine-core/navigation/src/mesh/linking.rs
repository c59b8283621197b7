//! Putting tiles into the mesh, and linking their faces to each other.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2};
use loam_scene::Bounds;
use rustc_hash::FxHashMap;

use super::{Face, FaceId, Link, NavMesh, Slot};
use crate::settings::{TILE_CELLS, TileId};
use crate::tile::{Corner, Polygon, Tile};

impl NavMesh {
    /// Adds, replaces or removes tiles.
    pub(crate) fn put<'a>(&mut self, tiles: impl Iterator<Item = (TileId, Option<&'a Tile>)>) {
        self.revision += 1;
        // Each is the tile on the lesser side, and the axis that crosses it.
        let mut seams = BTreeSet::new();
        for (id @ [x, z], tile) in tiles {
            let slot = *self.by_tile.entry(id).or_insert(self.slots.len() as u32);
            let faces = tile.map_or_else(Vec::new, |tile| faces_of(tile, id, slot));
            let filled = Slot { fingerprint: tile.map(|tile| tile.fingerprint), faces, revision: self.revision };
            match self.slots.get_mut(slot as usize) {
                Some(old) => *old = filled,
                None => self.slots.push(filled),
            }
            seams.extend([(id, 0), (id, 1), ([x - 1, z], 0), ([x, z - 1], 1)]);
        }
        seams.into_iter().for_each(|(tile, axis)| self.sew(tile, axis));
    }

    /// Links the faces that meet along a seam at about the same height.
    fn sew(&mut self, tile: TileId, axis: usize) {
        let next: TileId = (IVec2::from(tile) + IVec2::AXES[axis]).into();
        let [Some(near), Some(far)] = [tile, next].map(|id| self.by_tile.get(&id).copied()) else { return };
        let (line, along) = (next[axis] as f32 * self.tile_size, 1 - axis);
        let slack = self.tile_size / f32::from(TILE_CELLS) / 4.0;
        let [ours, theirs] = [(near, far), (far, near)].map(|(slot, other)| {
            let mut edges = Vec::new();
            for (face, index) in self.slots[slot as usize].faces.iter_mut().zip(0..) {
                face.links.retain(|link| link.to.slot != other);
                let on_seam = face.edges().filter(|ends| ends.iter().all(|end| (end[axis] - line).abs() < slack));
                edges.extend(on_seam.map(|ends| (FaceId { slot, index }, ends)));
            }
            edges
        });
        for ((from, [a, b]), (to, [c, d])) in ours.iter().flat_map(|our| theirs.iter().map(move |their| (*our, *their)))
        {
            let within = |end: Vec2| end.clamp(c.min(d), c.max(d));
            let ends = [within(a), within(b)];
            let middle = ends[0].midpoint(ends[1]);
            if (ends[0][along] - ends[1][along]).abs() > slack
                && (self.face(from).height_at(middle) - self.face(to).height_at(middle)).abs() <= self.climb * 1.5
            {
                self.slots[near as usize].faces[from.index as usize].links.push(Link { to, ends });
                self.slots[far as usize].faces[to.index as usize]
                    .links
                    .push(Link { to: from, ends: [ends[1], ends[0]] });
            }
        }
    }
}

fn faces_of(tile: &Tile, id: TileId, slot: u32) -> Vec<Face> {
    let origin = IVec2::from(id) * i32::from(TILE_CELLS);
    let place = |corner: &Corner| (origin + IVec2::from(corner.place.map(i32::from))).as_vec2() * tile.cell;
    let numbered = tile.polygons.iter().zip(0..);
    let owners = FxHashMap::from_iter(numbered.flat_map(|(it, index)| sides(it).map(move |side| (side, index))));
    let face = |polygon: &Polygon| {
        let surface = tile.surface(id, polygon);
        let bounds = surface.as_flattened().iter().copied().map(Bounds::point).reduce(Bounds::union);
        let link = |[a, b]: [Corner; 2]| {
            Some(Link { to: FaceId { slot, index: *owners.get(&[b, a])? }, ends: [place(&a), place(&b)] })
        };
        Face {
            corners: polygon.corners.iter().map(place).collect(),
            bounds: bounds.unwrap_or(Bounds::point(Default::default())),
            surface,
            links: sides(polygon).filter_map(link).collect(),
        }
    };
    tile.polygons.iter().map(face).collect()
}

fn sides(polygon: &Polygon) -> impl Iterator<Item = [Corner; 2]> {
    polygon.corners.iter().zip(polygon.corners.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
}
