//! Skins and morph targets, applied on the CPU. The renderer does the same sums in its shaders.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::MeshData;
use crate::Name;

/// How joints move a mesh. Which entities they are is told by the `Skin` component beside the `Mesh`.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    /// For each joint, from the mesh's space to the joint's.
    pub inverse_binds: Vec<Affine3A>,
    /// For each joint, where it is at rest, as seen from the mesh's entity. They stand in when no joints are given.
    pub rest_joints: Vec<Affine3A>,
    /// At least 1.
    pub influences_per_vertex: usize,
    /// Those of each vertex in turn, the heaviest first, with weights that add up to 1.
    pub influences: Vec<Influence>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Influence {
    pub joint: u32,
    pub weight: f32,
}

/// Offsets that are added to some vertices, times a weight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    pub name: Name,
    /// Its weight where none is given.
    pub weight: f32,
    /// The vertices that it moves, in ascending order.
    pub vertices: Vec<u32>,
    pub positions: Vec<[f32; 3]>,
    /// None, or one for each vertex that it moves.
    pub normals: Vec<[f32; 3]>,
}

/// How one instance of a mesh is deformed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// The world matrix of each joint. If there are as many as the skin has, they alone place the mesh.
    pub joints: Vec<Affine3A>,
    /// One for each morph target. Targets past its end keep their own weights.
    pub weights: Vec<f32>,
}

impl Skin {
    /// From the mesh's space to the world by each joint, for an instance with this matrix.
    pub fn palette(&self, matrix: Affine3A, pose: &Pose) -> Vec<Affine3A> {
        if pose.joints.len() == self.inverse_binds.len() {
            pose.joints.iter().zip(&self.inverse_binds).map(|(joint, bind)| *joint * *bind).collect()
        } else {
            self.rest_joints.iter().zip(&self.inverse_binds).map(|(joint, bind)| matrix * *joint * *bind).collect()
        }
    }

    pub(super) fn fits(&self, vertex_count: usize) -> bool {
        self.influences_per_vertex > 0
            && Some(self.influences.len()) == vertex_count.checked_mul(self.influences_per_vertex)
            && self.rest_joints.len() == self.inverse_binds.len()
            && self.influences.iter().all(|influence| (influence.joint as usize) < self.inverse_binds.len())
    }
}

impl MeshData {
    pub fn is_deformable(&self) -> bool {
        self.skin.is_some() || !self.morphs.is_empty()
    }

    /// The shape that it has with no pose, in the space of its entity.
    pub fn at_rest(&self) -> Cow<'_, Self> {
        if self.is_deformable() {
            Cow::Owned(self.posed(Affine3A::IDENTITY, &Pose::default()))
        } else {
            Cow::Borrowed(self)
        }
    }

    /// A rigid mesh in world space, as an instance with this matrix and pose shows. Mirrored faces still look outwards.
    #[must_use]
    pub fn posed(&self, matrix: Affine3A, pose: &Pose) -> Self {
        let mut mesh = Self {
            vertices: self.vertices.clone(),
            indices: self.indices.clone(),
            parts: self.parts.clone(),
            strokes: self.strokes.clone(),
            tangents: self.tangents.clone(),
            second_uvs: self.second_uvs.clone(),
            skin: None,
            morphs: Vec::new(),
            levels: self.levels.clone(),
        };
        for (index, morph) in self.morphs.iter().enumerate() {
            mesh.add_offsets(morph, pose.weights.get(index).copied().unwrap_or(morph.weight));
        }
        match &self.skin {
            Some(skin) => {
                let palette = skin.palette(matrix, pose);
                let each = skin.influences_per_vertex;
                mesh.place(|vertex| blend(&palette, &skin.influences[vertex * each..][..each]));
            }
            None => mesh.place(|_| matrix),
        }
        mesh
    }

    fn add_offsets(&mut self, morph: &MorphTarget, weight: f32) {
        let shift = |part: &mut [f32; 3], by: [f32; 3]| *part = (Vec3::from(*part) + Vec3::from(by) * weight).into();
        for (&vertex, &offset) in morph.vertices.iter().zip(&morph.positions) {
            shift(&mut self.vertices[vertex as usize].position, offset);
        }
        for (&vertex, &offset) in morph.vertices.iter().zip(&morph.normals) {
            shift(&mut self.vertices[vertex as usize].normal, offset);
        }
    }

    fn place(&mut self, matrix_of: impl Fn(usize) -> Affine3A) {
        let mut is_mirrored = Vec::with_capacity(self.vertices.len());
        for (index, vertex) in self.vertices.iter_mut().enumerate() {
            let matrix = matrix_of(index);
            let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
            let handedness = if matrix.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
            // The cofactors turn a normal as the inverse transpose does, and exist for a flattening matrix too.
            let normal = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * Vec3A::from(vertex.normal);
            vertex.position = matrix.transform_point3(vertex.position.into()).into();
            vertex.normal = (normal * handedness).normalize_or(vertex.normal.into()).into();
            if let Some(tangent) = self.tangents.get_mut(index) {
                let along = Vec3::from_slice(tangent);
                *tangent = matrix.transform_vector3(along).normalize_or(along).extend(tangent[3] * handedness).into();
            }
            is_mirrored.push(handedness < 0.0);
        }
        let lists = self.levels.iter_mut().map(|level| &mut level.indices).chain([&mut self.indices]);
        let triangles = lists.flat_map(|indices| indices.chunks_exact_mut(3));
        for triangle in triangles.filter(|triangle| is_mirrored[triangle[0] as usize]) {
            triangle.swap(1, 2);
        }
    }
}

fn blend(palette: &[Affine3A], influences: &[Influence]) -> Affine3A {
    influences.iter().fold(Affine3A::ZERO, |sum, &Influence { joint, weight }| {
        let joint = &palette[joint as usize];
        Affine3A {
            matrix3: sum.matrix3 + joint.matrix3 * weight,
            translation: sum.translation + joint.translation * weight,
        }
    })
}
