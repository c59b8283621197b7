use glam::Affine3A;
use loam_scene::builtin::{
    BRUSH, CAMERA, CHARACTER, COLLIDER, LIGHT, MESH, PARTICLES, PATH, SOUND, SPRITE, TERRAIN, TRIGGER,
};
use loam_scene::draw::Lens;
use loam_scene::{Activity, ClassId, Component, Entity, Key, Record, Value, World};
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

impl Marker {
    /// Those of one entity, in a world that no preview follows, such as the mirror of a game.
    pub fn of(world: &World, key: Key) -> Vec<Self> {
        let Some(entity) = world.entity(key).filter(|_| world.is_active_in_tree(key)) else { return Vec::new() };
        let matrix = world.world_matrix(Some(key)).as_affine3a();
        let pickable = !world.lineage(key).filter_map(|key| world.entity(key)).any(|entity| entity.is_locked());
        let marker = |(kind, it): (MarkerKind, &Component)| Self {
            entity: key,
            kind,
            matrix,
            pickable,
            enabled: it.is_enabled(),
            values: it.values.clone(),
        };
        marked_components(world, key, entity).filter(|_| matrix.is_finite()).map(marker).collect()
    }

    /// The entities that have any, among the first `most_searched` that may. Colliders, which are many, come last.
    pub fn holders(world: &World, most_searched: usize) -> impl Iterator<Item = Key> {
        let is_rare = |class: &ClassId| {
            [&LIGHT, &CAMERA, &PATH, &PARTICLES, &CHARACTER, &SOUND, &TRIGGER].iter().any(|it| it.id == *class)
        };
        let colliders = world.having(|class| *class == COLLIDER.id);
        let others = colliders.filter(move |(_, entity)| !entity.components.iter().any(|it| is_rare(&it.class)));
        let searched = world.having(is_rare).chain(others).take(most_searched);
        searched
            .filter(move |(key, entity)| marked_components(world, *key, entity).next().is_some())
            .map(|(key, _)| key)
    }
}

fn marked_components<'a>(
    world: &World,
    key: Key,
    entity: &'a Entity,
) -> impl Iterator<Item = (MarkerKind, &'a Component)> {
    let is_drawn = |it: &Component| [&MESH, &BRUSH, &TERRAIN, &SPRITE].iter().any(|drawn| drawn.id == it.class);
    let has_mesh = entity.components.iter().any(|it| it.is_enabled() && is_drawn(it));
    let is_childless = world.children(Some(key)).is_empty();
    let marked = entity.components.iter().filter_map(move |it| Some((MarkerKind::of(it, has_mesh)?, it)));
    marked.filter(move |(kind, _)| is_childless || !kind.is_last_resort())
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
