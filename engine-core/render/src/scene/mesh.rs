//! A mesh, with what culling and picking need to know of it.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use loam_scene::terrain::Terrain;
use loam_scene::{Bounds, Key, MeshData, Pose, StrokeKind};
use wgpu::PrimitiveTopology;

use super::BatchKey;
use super::instances::Instances;

/// A mesh that is known to be consistent and to have something to draw.
pub(crate) struct Mesh {
    /// The rigid shape of an instance that has no pose.
    pub(crate) rest: Arc<MeshData>,
    pub(crate) bounds: Bounds,
    /// Triangles, lines and points, at each level of detail from the full mesh on.
    pub(crate) primitives: Vec<u64>,
    /// If this is set, `rest` is only a rough stand-in for it.
    pub(crate) terrain: Option<Arc<Terrain>>,
    deformable: Option<Deformable>,
    materials: Vec<Option<Key>>,
}

/// A part or a stroke: what one draw call takes.
pub(crate) struct Piece {
    pub(crate) number: usize,
    pub(crate) topology: PrimitiveTopology,
    /// Among the indices of the triangles followed by those of each level of detail, and then of each stroke.
    pub(crate) indices: Range<u32>,
    pub(crate) material: Option<Key>,
}

struct Deformable {
    data: Arc<MeshData>,
    /// For each joint, the box around the vertices that it moves. Without a skin, one box around them all.
    joint_bounds: Vec<Option<Bounds>>,
    /// For each morph target, the box around its offsets and zero.
    morph_bounds: Vec<Bounds>,
}

/// How far a level of detail may stray on the screen.
const UNSEEN_PIXELS: f32 = 0.5;

/// The indices and parts of the full mesh, and then of each level of detail.
pub(crate) fn triangle_lists(data: &MeshData) -> impl Iterator<Item = (&[u32], &[Range<u32>])> {
    let levels = data.levels.iter().map(|level| (&level.indices[..], &level.parts[..]));
    std::iter::once((&data.indices[..], &data.parts[..])).chain(levels)
}

impl Mesh {
    pub(super) fn new(data: Arc<MeshData>, materials: Vec<Option<Key>>) -> Option<Self> {
        let stroke_indices = data.strokes.iter().map(|stroke| stroke.indices.len()).sum::<usize>();
        let count = |parts: &[Range<u32>]| (parts.iter().map(Range::len).sum::<usize>() / 3 + stroke_indices) as u64;
        let primitives = Vec::from_iter(triangle_lists(&data).map(|(_, parts)| count(parts)));
        if primitives[0] == 0 || !data.is_consistent() {
            return None;
        }
        let deformable = data.is_deformable().then(|| Deformable::new(data.clone()));
        let rest = if deformable.is_some() { Arc::new(data.at_rest().into_owned()) } else { data };
        let bounds = around(rest.vertices.iter().map(|vertex| vertex.position))?;
        Some(Self { rest, bounds, primitives, terrain: None, deformable, materials })
    }

    pub(super) fn of_terrain(terrain: Arc<Terrain>) -> Option<Self> {
        const ROUGH_CELLS: usize = 32;
        let cells = terrain.cells();
        let rough = terrain.mesh([0, 0], cells, cells[0].max(cells[1]).div_ceil(ROUGH_CELLS));
        let bounds = terrain.bounds([0, 0], cells);
        Some(Self { bounds, terrain: Some(terrain), ..Self::new(Arc::new(rough), Vec::new())? })
    }

    /// The mesh with its skin and morph targets, if poses deform it in this batch.
    pub(crate) fn deformed_in(&self, batch: BatchKey) -> Option<&MeshData> {
        self.deformable.as_ref().filter(|_| batch.posed).map(|deformable| &*deformable.data)
    }

    /// The coarsest level of detail that serves where the mesh looks this many pixels long. 0 is the full mesh.
    pub(crate) fn level_at(&self, pixels: f32) -> usize {
        self.rest.levels.partition_point(|level| level.error * pixels <= UNSEEN_PIXELS)
    }

    /// With the materials that they have in this batch.
    pub(crate) fn pieces(&self, batch: BatchKey, level: usize, instances: &Instances) -> impl Iterator<Item = Piece> {
        let lengths = || triangle_lists(&self.rest).map(|(indices, _)| indices.len() as u32);
        let start: u32 = lengths().take(level).sum();
        let parts = triangle_lists(&self.rest).nth(level).into_iter().flat_map(|(_, parts)| parts);
        let parts = parts.map(move |part| (PrimitiveTopology::TriangleList, start + part.start..start + part.end));
        let strokes = self.rest.strokes.iter().scan(lengths().sum::<u32>(), |end, stroke| {
            let start = std::mem::replace(end, *end + stroke.indices.len() as u32);
            let is_lines = stroke.kind == StrokeKind::Lines;
            Some((if is_lines { PrimitiveTopology::LineList } else { PrimitiveTopology::PointList }, start..*end))
        });
        let pieces = parts.chain(strokes).enumerate().filter(|(_, (_, indices))| !indices.is_empty());
        pieces.map(move |(piece, (topology, indices))| Piece {
            number: piece,
            topology,
            indices,
            material: instances.material_of(batch, piece).or(self.materials.get(piece).copied().flatten()),
        })
    }

    /// A box that holds a posed instance. A vertex lies between the places where its joints would each put it, so the
    /// joints' boxes bound it without a look at any vertex.
    pub(super) fn posed_bounds(&self, matrix: Affine3A, pose: &Pose) -> Option<Bounds> {
        let Deformable { data, joint_bounds, morph_bounds } = self.deformable.as_ref()?;
        let (mut least, mut most) = (Vec3::ZERO, Vec3::ZERO);
        for (index, (morph, offsets)) in data.morphs.iter().zip(morph_bounds).enumerate() {
            let weight = pose.weights.get(index).copied().unwrap_or(morph.weight);
            let (first, second) = (offsets.min * weight, offsets.max * weight);
            (least, most) = (least + first.min(second), most + first.max(second));
        }
        let palette = data.skin.as_ref().map_or_else(|| vec![matrix], |skin| skin.palette(matrix, pose));
        let boxes = palette.iter().zip(joint_bounds).filter_map(|(joint, bounds)| {
            bounds.map(|Bounds { min, max }| Bounds { min: min + least, max: max + most }.transformed(joint))
        });
        boxes.filter(|bounds| bounds.size().length_squared().is_finite()).reduce(Bounds::union)
    }
}

impl Deformable {
    fn new(data: Arc<MeshData>) -> Self {
        let mut joint_bounds = vec![around(data.vertices.iter().map(|vertex| vertex.position))];
        if let Some(skin) = &data.skin {
            joint_bounds = vec![None; skin.inverse_binds.len()];
            for (vertex, influences) in data.vertices.iter().zip(skin.influences.chunks(skin.influences_per_vertex)) {
                for influence in influences.iter().filter(|influence| influence.weight != 0.0) {
                    let bounds = &mut joint_bounds[influence.joint as usize];
                    *bounds = bounds.iter().copied().chain(around([vertex.position])).reduce(Bounds::union);
                }
            }
        }
        let zero = Bounds::point(Vec3::ZERO);
        let morphs =
            data.morphs.iter().map(|morph| around(morph.positions.iter().copied()).unwrap_or(zero).union(zero));
        Self { joint_bounds, morph_bounds: morphs.collect(), data }
    }
}

/// The box around those of the points that are finite.
fn around(points: impl IntoIterator<Item = [f32; 3]>) -> Option<Bounds> {
    let sound = points.into_iter().map(Vec3::from).filter(|point| point.length_squared().is_finite());
    sound.map(Bounds::point).reduce(Bounds::union)
}
