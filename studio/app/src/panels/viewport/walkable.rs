//! The navigation mesh, which is drawn among the ghosts.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use loam_render::Ghost;
use loam_scene::draw::MeshId;
use loam_scene::{Key, MeshData};
use loam_ui_assets::Tokens;

use crate::session::Session;

/// Metres. Baked heights are near the ground's, and may be a little under it.
const LIFT: f32 = 0.06;
const OPACITY: f32 = 0.42;

#[derive(Default)]
pub(super) struct Walkable {
    pub(super) ghosts: Vec<Ghost>,
    pub(super) meshes: Vec<(Key, Arc<MeshData>)>,
}

impl Walkable {
    /// Tells whether what is to be drawn has changed.
    pub(super) fn follow(&mut self, session: &Session) -> bool {
        let is_wanted = session.tools.navigation_mesh && session.play.as_ref().is_none_or(|play| play.is_inspected);
        let meshes = session.navigation.report().filter(|_| is_wanted).into_iter().flat_map(|report| &report.meshes);
        let parts =
            meshes.zip([Tokens::DARK.axis_z, Tokens::DARK.warning]).filter(|(mesh, _)| !mesh.vertices.is_empty());
        if parts.clone().map(|(mesh, _)| Arc::as_ptr(mesh)).eq(self.meshes.iter().map(|(_, mesh)| Arc::as_ptr(mesh))) {
            return false;
        }
        *self = Self::default();
        for (mesh, color) in parts {
            let (key, [red, green, blue, _]) = (Key::generate(), color.to_normalized_gamma_f32());
            let matrix = Affine3A::from_translation(Vec3::Y * LIFT);
            self.ghosts.push(Ghost { mesh: MeshId::Asset(key), matrix, color: [red, green, blue, OPACITY] });
            self.meshes.push((key, mesh.clone()));
        }
        true
    }
}
