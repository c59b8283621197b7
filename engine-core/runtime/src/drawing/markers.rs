use glam::Affine3A;
use loam_scene::builtin::CAMERA;
use loam_scene::draw::Lens;
use loam_scene::{Component, Key, Record, World};
use rustc_hash::FxHashSet;

use crate::tree::{Activity, in_tree_order};

/// A light, camera or path, for the viewport to show an icon of.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// The nearest entity that exists in the project, or the preview's own if there is none.
    pub entity: Key,
    pub kind: MarkerKind,
    pub matrix: Affine3A,
    pub pickable: bool,
    pub enabled: bool,
    /// What was set on the component.
    pub values: Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerKind {
    Light,
    Camera,
    Path,
}

/// The first enabled camera on an active entity among `candidates`, in tree order.
pub(crate) fn first_camera(world: &World, candidates: &FxHashSet<Key>) -> Option<(Affine3A, Lens)> {
    let mut activity = Activity::default();
    let active = in_tree_order(world, candidates).into_iter().filter(|key| activity.is_active(world, *key));
    let camera_of = |key| Some((key, world.entity(key)?.components.iter().find(|it| is_enabled_camera(it))?));
    let (key, camera) = active.filter_map(camera_of).next()?;
    Some((world.world_matrix(Some(key)).as_affine3a(), Lens::from_values(&camera.values)))
}

pub(super) fn is_enabled_camera(component: &Component) -> bool {
    component.class == CAMERA.id && component.is_enabled()
}
