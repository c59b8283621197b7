//! Brushes in an export: each is a mesh, and the metre grid is a material like any other.

use glam::{Affine3A, DAffine3, Vec3};
use loam_formats::encode_png;
use loam_formats::export::Scene;
use loam_scene::Record;
use loam_scene::brush::{Look, grid_image, grid_texture};
use loam_scene::draw::ResourceId;

use super::looks::Looks;
use crate::Result;

impl Looks<'_> {
    /// The scene's mesh for a `Brush` on an entity with this world matrix.
    pub(super) fn brush(&mut self, values: &Record, matrix: DAffine3, scene: &mut Scene) -> Result<Option<usize>> {
        let Some(look) = Look::of(values, matrix) else { return Ok(None) };
        self.provided.insert(ResourceId::Mesh(look.key), look.resource());
        scene.images.entry(grid_texture()).or_insert_with(|| encode_png(&grid_image()));
        let mesh = self.mesh(&Look::instance(look.key, values, Affine3A::IDENTITY, None), Vec3::ONE, scene)?;
        Ok(mesh.map(|(mesh, _)| mesh))
    }
}
