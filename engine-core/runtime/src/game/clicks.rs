//! Finding the entity with a `Trigger` that the mouse has clicked, by its colliders or the boxes around its meshes.

use glam::{DAffine3, Vec2, Vec3};
use loam_physics::Filter;
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{Bounds, Key, Shape, World, builtin};
use rustc_hash::FxHashMap;

use super::Play;
use super::messages::Fields;
use super::triggers::Occasion;
use crate::api::EntityHandle;
use crate::vm::Vm;

/// The left button, as far as the interface has left it to the game.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clicks {
    is_down: bool,
    is_due: bool,
}

const REACH: f32 = 10_000.0;

impl Clicks {
    pub(super) fn seeing(self, is_down: bool) -> Self {
        Self { is_down, is_due: self.is_due || (is_down && !self.is_down) }
    }
}

impl Play {
    pub(super) fn fire_click(&self, vm: &Vm) {
        if !self.clicks.replace(Clicks { is_due: false, ..self.clicks.get() }).is_due {
            return;
        }
        let pointer = if self.holds_pointer() { Vec2::ZERO } else { self.input.borrow().pointer() };
        let Some(ray) = self.ray_through(pointer) else { return };
        let worlds = Vec::from_iter(self.worlds.borrow().live.iter().filter(|it| !it.is_paused).map(|it| it.key));
        if let Some(entity) = worlds.into_iter().rev().find_map(|world| self.clicked_in(world, ray)) {
            self.click_triggers(vm, entity);
        }
    }

    fn clicked_in(&self, world: Key, (origin, direction): (Vec3, Vec3)) -> Option<EntityHandle> {
        let mut clickable = {
            let worlds = self.worlds.borrow();
            let triggers = worlds.get(world).ok()?.wiring.triggers.iter();
            let awaiting = triggers.filter(|(_, all)| all.iter().any(|it| it.awaits == Some(Occasion::Click)));
            Some(Vec::from_iter(awaiting.map(|(key, _)| *key))).filter(|keys| !keys.is_empty())?
        };
        let nearest = self.physics(world, |physics, entities| {
            entities.sort_in_tree_order(&mut clickable);
            let mut meshes = FxHashMap::default();
            let is_shown = |key: &Key| entities.is_active_in_tree(*key);
            let parts = clickable.iter().flat_map(|key| entities.subtree(*key)).filter(is_shown);
            let boxes = parts.filter_map(|key| {
                let matrix = entities.world_matrix(Some(key));
                Some((key, distance_to(self.mesh_bounds(entities, key, &mut meshes)?, matrix, origin, direction)?))
            });
            let solid = physics.raycast(origin, direction, REACH, &Filter::default());
            let (key, _) =
                boxes.chain(solid.map(|hit| (hit.entity, hit.distance))).min_by(|a, b| a.1.total_cmp(&b.1))?;
            entities.lineage(key).find(|key| clickable.contains(key))
        });
        nearest.ok()?.map(|key| EntityHandle { world, key })
    }

    fn mesh_bounds(&self, world: &World, key: Key, known: &mut FxHashMap<Key, Option<Bounds>>) -> Option<Bounds> {
        let mesh = world.entity(key)?.component_of(&builtin::MESH.id).filter(|mesh| mesh.is_enabled())?;
        let fields = Fields::new(&builtin::MESH, &mesh.values);
        let load = |asset| match self.assets.load_resource(ResourceId::Mesh(asset)) {
            Ok(Resource::Mesh(_, data, _)) => data.bounds(),
            _ => None,
        };
        let Bounds { min, max } = match fields.value("mesh").as_asset() {
            Some(asset) => *known.entry(asset).or_insert_with(|| load(asset)),
            None => Shape::from_name(&fields.text("shape"))?.mesh().bounds(),
        }?;
        let size = fields.value("size").as_vector()?;
        Some(Bounds::point(min * size).union(Bounds::point(max * size)))
    }
}

/// How far along a ray it enters a box, which `matrix` places in the world.
fn distance_to(bounds: Bounds, matrix: DAffine3, origin: Vec3, direction: Vec3) -> Option<f32> {
    let inverse = matrix.inverse();
    let (origin, direction) = (inverse.transform_point3(origin.into()), inverse.transform_vector3(direction.into()));
    let [a, b] = [bounds.min, bounds.max].map(|corner| (corner.as_dvec3() - origin) / direction);
    let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
    (enters >= 0.0 && enters <= leaves).then_some(enters as f32)
}
