//! Baking a mesh's rest pose into its vertices: default morph weights, and then the skin.

use glam::{DAffine3, DMat4, Mat4, Vec3};
use loam_scene::Vertex;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Primitive, Whole};
use super::hierarchy::Hierarchy;
use super::primitive::{UsedVertices, Warn};
use super::{Result, entry, within};
use crate::DecodeError;

pub(super) struct Pose<'a> {
    pub(super) weights: &'a [f32],
    /// From the mesh's space to the world, by each joint.
    pub(super) joints: Option<&'a [DMat4]>,
    /// From the world to the space of the node that shows a skinned mesh.
    pub(super) to_node: DAffine3,
}

pub(super) fn joint_matrices(buffers: &Buffers, hierarchy: &Hierarchy, index: Whole) -> Result<Vec<DMat4>> {
    let skin = entry(&buffers.document.skins, "skins", index)?;
    let read = || {
        let binds = skin.inverse_bind_matrices.map(|index| Accessor::open(buffers, index, 16..=16)).transpose()?;
        if let Some(binds) = binds.as_ref().filter(|binds| binds.count < skin.joints.len()) {
            let cause = format!("it has {} joints but {} inverse bind matrices", skin.joints.len(), binds.count);
            return Err(DecodeError::new(cause));
        }
        let matrix = |(place, joint): (usize, &Whole)| {
            let bind = binds.as_ref().map_or(Mat4::IDENTITY, |binds| Mat4::from_cols_array(&binds.floats(place)));
            Ok(DMat4::from(*entry(&hierarchy.world_matrices, "nodes", *joint)? * DAffine3::from_mat4(bind.as_dmat4())))
        };
        skin.joints.iter().enumerate().map(matrix).collect()
    };
    read().map_err(within("skins", index.0))
}

impl Pose<'_> {
    pub(super) fn apply(
        &self,
        primitive: &Primitive,
        used: &UsedVertices,
        vertices: &mut [Vertex],
        triangles: &mut [[u32; 3]],
        warn: Warn,
    ) -> Result<()> {
        self.morph(primitive, used, vertices)?;
        let is_mirrored = self.skin(primitive, used, vertices, warn)?;
        // A mirror that is baked in no longer shows in any matrix, so the winding must change here.
        for triangle in triangles.iter_mut().filter(|triangle| is_mirrored.get(triangle[0] as usize) == Some(&true)) {
            triangle.swap(1, 2);
        }
        Ok(())
    }

    fn morph(&self, primitive: &Primitive, used: &UsedVertices, vertices: &mut [Vertex]) -> Result<()> {
        used.budget(primitive.targets.len())?;
        let targets = primitive.targets.iter().zip(self.weights).enumerate();
        for (number, (target, &weight)) in targets.filter(|(_, (_, weight))| **weight != 0.0) {
            let mut shift = |name, part: fn(&mut Vertex) -> &mut [f32; 3]| {
                let Some(offsets) = used.attribute(target, name, 3..=3)? else { return Ok(()) };
                for (vertex, &index) in vertices.iter_mut().zip(&used.indices) {
                    *part(vertex) = (Vec3::from(*part(vertex)) + Vec3::from(offsets.floats(index)) * weight).into();
                }
                Ok(())
            };
            shift("POSITION", |vertex| &mut vertex.position).map_err(within("targets", number))?;
            if primitive.attributes.contains_key("NORMAL") {
                shift("NORMAL", |vertex| &mut vertex.normal).map_err(within("targets", number))?;
            }
        }
        Ok(())
    }

    /// Tells for each vertex whether it was mirrored; for none if there is no skin.
    fn skin(
        &self,
        primitive: &Primitive,
        used: &UsedVertices,
        vertices: &mut [Vertex],
        warn: Warn,
    ) -> Result<Vec<bool>> {
        let Some(joints) = self.joints else { return Ok(Vec::new()) };
        let open = |name: &str, set: usize| used.attribute(&primitive.attributes, &format!("{name}_{set}"), 4..=4);
        let mut sets = Vec::new();
        while let Some(set) = open("JOINTS", sets.len())?.zip(open("WEIGHTS", sets.len())?) {
            sets.push(set);
        }
        if sets.is_empty() {
            return Ok(Vec::new());
        }

        let mut is_mirrored = Vec::with_capacity(vertices.len());
        let mut has_weightless = false;
        for (vertex, &index) in vertices.iter_mut().zip(&used.indices) {
            let (mut sum, mut total) = (DMat4::ZERO, 0.0);
            for (set_joints, set_weights) in &sets {
                let influences = set_joints.floats::<4>(index).into_iter().zip(set_weights.floats::<4>(index));
                for (joint, weight) in influences.filter(|(_, weight)| *weight > 0.0 && weight.is_finite()) {
                    sum += *entry(joints, "the skin's joints", Whole(joint as usize))? * f64::from(weight);
                    total += f64::from(weight);
                }
            }
            has_weightless |= total == 0.0;
            let first_joint = || joints.get(sets[0].0.floats::<1>(index)[0] as usize).or(joints.first()).copied();
            let blended = if total > 0.0 { sum / total } else { first_joint().unwrap_or(DMat4::IDENTITY) };
            let matrix = self.to_node * DAffine3::from_mat4(blended);
            vertex.position = matrix.transform_point3(Vec3::from(vertex.position).as_dvec3()).as_vec3().into();
            let normal = matrix.matrix3.inverse_or_zero().transpose() * Vec3::from(vertex.normal).as_dvec3();
            vertex.normal = normal.normalize_or_zero().as_vec3().into();
            is_mirrored.push(matrix.matrix3.determinant() < 0.0);
        }
        if has_weightless {
            warn("vertices with no skin weight follow their first joint");
        }
        Ok(is_mirrored)
    }
}
