use glam::Affine3A;
use loam_scene::builtin::{CAMERA, CHARACTER, COLLIDER, LIGHT, PARTICLES, PATH, SOUND, TRIGGER};
use loam_scene::draw::Lens;
use loam_scene::{Activity, Component, Key, Record, Value, World};
use rustc_hash::FxHashSet;

/// Something with no mesh to see or click, for the viewport to show an icon of.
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
    Particles,
    Character,
    Sound,
    /// A collider that is a trigger.
    Trigger,
    /// A `Trigger` component.
    Sender,
}

impl MarkerKind {
    /// Whether it is only for an entity with no mesh or child to click, since it would cover those.
    pub(crate) fn is_last_resort(self) -> bool {
        matches!(self, Self::Character | Self::Sound | Self::Trigger | Self::Sender)
    }

    pub(super) fn of(component: &Component, has_mesh: bool) -> Option<Self> {
        let is_trigger = || component.values.get("trigger") == Some(&Value::Bool(true));
        Some(match &component.class {
            class if *class == LIGHT.id => Self::Light,
            class if *class == CAMERA.id => Self::Camera,
            class if *class == PATH.id => Self::Path,
            class if *class == PARTICLES.id => Self::Particles,
            _ if has_mesh => return None,
            class if *class == CHARACTER.id => Self::Character,
            class if *class == SOUND.id => Self::Sound,
            class if *class == TRIGGER.id => Self::Sender,
            class if *class == COLLIDER.id && is_trigger() => Self::Trigger,
            _ => return None,
        })
    }
}

/// The first enabled camera on an active entity among `candidates`, in tree order.
pub(crate) fn first_camera(world: &World, candidates: &FxHashSet<Key>) -> Option<(Affine3A, Lens)> {
    let mut activity = Activity::default();
    let active = world.in_tree_order(candidates).into_iter().filter(|key| activity.is_active(world, *key));
    let camera_of = |key| Some((key, world.entity(key)?.components.iter().find(|it| is_enabled_camera(it))?));
    let (key, camera) = active.filter_map(camera_of).next()?;
    Some((world.world_matrix(Some(key)).as_affine3a(), Lens::from_values(&camera.values)))
}

pub(super) fn is_enabled_camera(component: &Component) -> bool {
    component.class == CAMERA.id && component.is_enabled()
}
