//! What one game has drawn.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_render::DrawScene;
use loam_scene::draw::{DrawChange, DrawId, Environment, Resource, ResourceId};
use loam_scene::{Key, Pose};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Picture {
    /// The entity that each draw id belongs to.
    pub(super) entities: Vec<Option<Key>>,
    /// What its scripts have made, which the scene must let go of when it stops.
    pub(super) provided: FxHashSet<ResourceId>,
    /// Only where games take turns in the scene.
    record: Option<Record>,
}

/// The latest of each change, which is enough to draw it all again.
#[derive(Default)]
struct Record {
    resources: FxHashMap<ResourceId, Resource>,
    things: BTreeMap<DrawId, DrawChange>,
    poses: BTreeMap<DrawId, Arc<Pose>>,
    environment: Option<Environment>,
}

impl Picture {
    pub(super) fn new(takes_turns: bool) -> Self {
        Self { record: takes_turns.then(Record::default), ..Self::default() }
    }

    /// Tells whether a draw id has passed to another entity.
    pub(super) fn note(&mut self, change: &DrawChange) -> bool {
        self.record.iter_mut().for_each(|record| record.note(change));
        let (DrawId(id), entity) = match change {
            DrawChange::Instance(id, instance) => (*id, instance.entity),
            DrawChange::Graphic(id, graphic) => (*id, graphic.entity),
            DrawChange::Sprite(id, sprite) => (*id, sprite.entity),
            DrawChange::Light(id, _) | DrawChange::Cloud(id, _) | DrawChange::Remove(id) => (*id, None),
            DrawChange::Clear => return !std::mem::take(&mut self.entities).is_empty(),
            DrawChange::Provide(resource) => {
                match resource {
                    Resource::Missing(id) => _ = self.provided.remove(id),
                    _ => self.provided.extend(Some(resource.id()).filter(is_mesh_or_material)),
                }
                return false;
            }
            DrawChange::Environment(_) | DrawChange::Pose(..) => return false,
        };
        let index = id as usize;
        self.entities.resize(self.entities.len().max(index + 1), None);
        std::mem::replace(&mut self.entities[index], entity) != entity
    }

    /// Puts it in the scene, in place of another game's.
    pub(super) fn redraw(&self, scene: &mut DrawScene) {
        let Some(Record { resources, things, poses, environment }) = &self.record else { return };
        scene.apply(DrawChange::Clear);
        resources.values().for_each(|resource| scene.apply(DrawChange::Provide(resource.clone())));
        things.values().for_each(|change| scene.apply(change.clone()));
        poses.iter().for_each(|(id, pose)| scene.apply(DrawChange::Pose(*id, pose.clone())));
        environment.iter().for_each(|environment| scene.apply(DrawChange::Environment(environment.clone())));
    }
}

impl Record {
    fn note(&mut self, change: &DrawChange) {
        match change {
            DrawChange::Clear => *self = Self { environment: self.environment.take(), ..Self::default() },
            DrawChange::Instance(id, _) => _ = self.things.insert(*id, change.clone()),
            DrawChange::Light(id, _)
            | DrawChange::Graphic(id, _)
            | DrawChange::Sprite(id, _)
            | DrawChange::Cloud(id, _) => {
                self.poses.remove(id);
                self.things.insert(*id, change.clone());
            }
            DrawChange::Remove(id) => {
                self.poses.remove(id);
                self.things.remove(id);
            }
            DrawChange::Pose(id, pose) => _ = self.poses.insert(*id, pose.clone()),
            DrawChange::Environment(environment) => self.environment = Some(environment.clone()),
            DrawChange::Provide(Resource::Missing(id)) => _ = self.resources.remove(id),
            DrawChange::Provide(resource) => _ = self.resources.insert(resource.id(), resource.clone()),
        }
    }
}

fn is_mesh_or_material(id: &ResourceId) -> bool {
    matches!(id, ResourceId::Mesh(_) | ResourceId::Material(_))
}
