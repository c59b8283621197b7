//! Meshes from faces whose corners take each attribute from a list of its own, as in COLLADA and OBJ.

mod triangulate;

use std::collections::BTreeMap;

use glam::{DVec3, Vec2, Vec3, Vec4};
use loam_scene::{MeshData, Stroke, StrokeKind, Vertex};
use rustc_hash::FxHashMap;

use crate::assembly::allowance::{Allowance, Cost};
use crate::{DecodeError, Mesh};

pub(crate) const GAP_WARNING: &str =
    "normals, texture coordinates or colours that were absent or not finite were mended";

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    /// Which of the file's positions it has. Corners with different ones stay apart, since they may move apart.
    pub(crate) point: u32,
    pub(crate) position: Vec3,
    /// Zero if there is none.
    pub(crate) normal: Vec3,
    /// From the bottom left, as both formats have them.
    pub(crate) uv: Option<Vec2>,
    pub(crate) second_uv: Option<Vec2>,
    /// sRGB, and opacity.
    pub(crate) color: Vec4,
}

pub(crate) struct MeshBuilder<'a> {
    allowance: &'a Allowance,
    data: MeshData,
    points: Vec<u32>,
    /// For each point its newest vertex, and for each vertex the one before it at its point.
    newest: FxHashMap<u32, u32>,
    earlier: Vec<Option<u32>>,
    /// The indices for each material, as triangles, lines and points.
    lists: BTreeMap<Option<usize>, [Vec<u32>; 3]>,
    /// In the order of their first use.
    materials: Vec<Option<usize>>,
    outline: Vec<DVec3>,
    cut: Vec<usize>,
}

impl<'a> MeshBuilder<'a> {
    pub(crate) fn new(allowance: &'a Allowance) -> Self {
        let (data, points, newest, earlier, lists, materials, outline, cut) = Default::default();
        Self { allowance, data, points, newest, earlier, lists, materials, outline, cut }
    }

    /// The index of a vertex like `corner`, which is added if there is none. What is not finite is taken as absent.
    pub(crate) fn vertex(&mut self, corner: Corner) -> u32 {
        /// The tip of a cone may have any number of vertices, and a copy too many does no harm.
        const MOST_COMPARED: usize = 16;
        let from_top = |uv: Option<Vec2>| uv.filter(|uv| uv.is_finite()).map_or([0.0; 2], |uv| [uv.x, 1.0 - uv.y]);
        let vertex = Vertex {
            position: corner.position.into(),
            normal: corner.normal.normalize_or_zero().into(),
            uv: from_top(corner.uv),
            color: corner.color.to_array().map(|channel| (channel * 255.0 + 0.5) as u8),
        };
        let second_uv = from_top(corner.second_uv);
        let MeshData { vertices, second_uvs, .. } = &mut self.data;
        let is_same = |other: &u32| {
            vertices[*other as usize] == vertex && *second_uvs.get(*other as usize).unwrap_or(&[0.0; 2]) == second_uv
        };
        let newest = self.newest.get(&corner.point).copied();
        let at_point = std::iter::successors(newest, |vertex| self.earlier[*vertex as usize]);
        if let Some(same) = at_point.take(MOST_COMPARED).find(is_same) {
            return same;
        }
        let index = vertices.len();
        if corner.second_uv.is_some() {
            second_uvs.resize(index, [0.0; 2]);
            second_uvs.push(second_uv);
        }
        vertices.push(vertex);
        self.points.push(corner.point);
        self.earlier.push(self.newest.insert(corner.point, index as u32));
        index as u32
    }

    /// `holes` are the places in `vertices` at which each hole starts. Every ring has at least three vertices.
    pub(crate) fn face(
        &mut self,
        material: Option<usize>,
        vertices: &[u32],
        holes: &[usize],
    ) -> Result<(), DecodeError> {
        if vertices.len() == 3 {
            return self.add(material, 3, vertices.iter().copied());
        }
        let mut cut = std::mem::take(&mut self.cut);
        let position = |vertex: &u32| Vec3::from(self.data.vertices[*vertex as usize].position).as_dvec3();
        self.outline.clear();
        self.outline.extend(vertices.iter().map(position));
        triangulate::triangulate(&self.outline, holes, &mut cut, self.allowance)?;
        self.add(material, 3, cut.iter().map(|corner| vertices[*corner]))?;
        self.cut = cut;
        Ok(())
    }

    /// A line through the vertices.
    pub(crate) fn line(&mut self, material: Option<usize>, vertices: &[u32]) -> Result<(), DecodeError> {
        vertices.windows(2).try_for_each(|ends| self.add(material, 2, ends.iter().copied()))
    }

    pub(crate) fn dots(&mut self, material: Option<usize>, vertices: &[u32]) -> Result<(), DecodeError> {
        self.add(material, 1, vertices.iter().copied())
    }

    /// The mesh and the point of each vertex, unless it has nothing to draw.
    pub(crate) fn finish(mut self, name: String) -> Option<(Mesh, Vec<u32>)> {
        let mut data = self.data;
        if !data.second_uvs.is_empty() {
            data.second_uvs.resize(data.vertices.len(), [0.0; 2]);
        }
        let (mut materials, mut stroke_materials) = (Vec::new(), Vec::new());
        for material in self.materials {
            let [points, lines, triangles] = self.lists.remove(&material).unwrap_or_default();
            if !triangles.is_empty() {
                data.parts.push(data.indices.len() as u32..(data.indices.len() + triangles.len()) as u32);
                data.indices.extend(triangles);
                materials.push(material);
            }
            let strokes = [(StrokeKind::Lines, lines), (StrokeKind::Points, points)];
            for (kind, indices) in strokes.into_iter().filter(|(_, indices)| !indices.is_empty()) {
                data.strokes.push(Stroke { kind, indices });
                stroke_materials.push(material);
            }
        }
        materials.extend(stroke_materials);
        (!materials.is_empty()).then_some((Mesh { name, data, materials }, self.points))
    }

    fn add(
        &mut self,
        material: Option<usize>,
        corners_each: usize,
        indices: impl ExactSizeIterator<Item = u32>,
    ) -> Result<(), DecodeError> {
        self.allowance.spend(Cost::Shapes, indices.len() / corners_each)?;
        let lists = self.lists.entry(material).or_insert_with(|| {
            self.materials.push(material);
            Default::default()
        });
        lists[corners_each - 1].extend(indices);
        Ok(())
    }
}
