use glam::{DVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::Result;
use super::contents::{Contents, Indices, Kind, Piece, Shape};
use crate::assembly::allowance::Allowance;
use crate::assembly::polygons::{Corner, GAP_WARNING, MeshBuilder};
use crate::assembly::warnings::Warnings;
use crate::{DecodeError, Mesh};

pub(super) struct Meshes<'a> {
    contents: &'a Contents,
    allowance: &'a Allowance,
    /// By position and smoothing group, for the corners that have no normal. They are smooth across pieces.
    smooth_normals: FxHashMap<(u32, i32), Vec3>,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(contents: &'a Contents, allowance: &'a Allowance) -> Self {
        let mut smooth_normals = FxHashMap::<_, Vec3>::default();
        for (shape, corners) in contents.pieces.iter().flat_map(shapes) {
            if shape.kind != Kind::Face || shape.smoothing_group == 0 || corners.iter().all(|c| c.normal.is_some()) {
                continue;
            }
            let at = |corner: usize| {
                let position = corners[corner % corners.len()].position;
                contents.positions.get(position as usize).copied().unwrap_or_default().as_dvec3()
            };
            let area: DVec3 = (2..corners.len()).map(|last| (at(last - 1) - at(0)).cross(at(last) - at(0))).sum();
            for (number, corner) in corners.iter().enumerate() {
                // By its angle, so that how a surface is cut into faces does not matter.
                let angle = (at(number + corners.len() - 1) - at(number)).angle_between(at(number + 1) - at(number));
                let share = Some((area.normalize() * angle).as_vec3()).filter(|share| share.is_finite());
                *smooth_normals.entry((corner.position, shape.smoothing_group)).or_default() +=
                    share.unwrap_or_default();
            }
        }
        Self { contents, allowance, smooth_normals }
    }

    /// Its materials count among those of the contents.
    pub(super) fn build(&self, piece: &Piece, name: String, warnings: &mut Warnings) -> Result<Option<Mesh>> {
        let (mut builder, mut vertices, mut has_gaps) = (MeshBuilder::new(self.allowance), Vec::new(), false);
        for (shape, corners) in shapes(piece) {
            let on_line = |error: DecodeError| error.within(format_args!("line {}", shape.line));
            vertices.clear();
            for indices in corners {
                vertices.push(builder.vertex(self.corner(*indices, shape, &mut has_gaps).map_err(on_line)?));
            }
            match (shape.kind, vertices.len()) {
                (Kind::Face, 3..) => builder.face(shape.material, &vertices, &[]),
                (Kind::Points, _) => builder.dots(shape.material, &vertices),
                _ => builder.line(shape.material, &vertices),
            }
            .map_err(on_line)?;
        }
        if has_gaps {
            warnings.add(GAP_WARNING);
        }
        Ok(builder.finish(name).map(|(mesh, _)| mesh))
    }

    fn corner(&self, indices: Indices, shape: &Shape, has_gaps: &mut bool) -> Result<Corner> {
        let (Contents { positions, colors, uvs, normals, .. }, point) = (self.contents, indices.position);
        let position = match positions.get(point as usize) {
            Some(position) if position.is_finite() => *position,
            Some(_) => return Err(DecodeError::new(format!("vertex {} is not finite", point + 1))),
            None => {
                return Err(DecodeError::new(format!(
                    "vertex {} does not exist; there are {}",
                    point + 1,
                    positions.len()
                )));
            }
        };
        let uv = indices.uv.and_then(|uv| uvs.get(uv as usize).copied()).filter(|uv| uv.is_finite());
        let normal = indices.normal.and_then(|normal| normals.get(normal as usize).copied()).filter(|n| n.is_finite());
        *has_gaps |= uv.is_some() != indices.uv.is_some() || normal.is_some() != indices.normal.is_some();
        let normal = normal.or_else(|| self.smooth_normals.get(&(point, shape.smoothing_group)).copied());
        let color = colors.get(point as usize).copied().unwrap_or(Vec4::ONE);
        Ok(Corner { point, position, normal: normal.unwrap_or_default(), uv, second_uv: None, color })
    }
}

fn shapes(piece: &Piece) -> impl Iterator<Item = (&Shape, &[Indices])> {
    piece.shapes.iter().scan(&piece.corners[..], |rest, shape| Some((shape, rest.split_off(..shape.corner_count)?)))
}
