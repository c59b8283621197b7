//! A preview together with what a renderer would retain of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use loam_runtime::{Changes, Output, Preview};
use loam_scene::Pose;
use loam_scene::draw::{Cloud, DrawChange, DrawId, Environment, Instance, Light, Resource, ResourceId, Sprite};

use crate::project::Project;

pub(crate) struct View {
    pub preview: Preview,
    pub scene: Scene,
}

#[derive(Default)]
pub(crate) struct Scene {
    pub instances: BTreeMap<DrawId, Instance>,
    pub poses: BTreeMap<DrawId, Arc<Pose>>,
    pub provided: BTreeMap<loam_scene::Key, Resource>,
    pub graphics: BTreeMap<DrawId, loam_scene::draw::Graphic>,
    pub lights: BTreeMap<DrawId, Light>,
    pub sprites: BTreeMap<DrawId, Sprite>,
    pub clouds: BTreeMap<DrawId, Cloud>,
    pub environment: Option<Environment>,
    changes: usize,
}

impl View {
    pub(crate) fn of(project: &Project) -> Self {
        let mut view = Self { preview: Preview::new(project.library()), scene: Scene::default() };
        view.load(project);
        view
    }

    pub(crate) fn load(&mut self, project: &Project) {
        let mut state = project.state.borrow_mut();
        (state.changed_rows, state.changed_assets) = Default::default();
        self.preview.load(project.main, &project.world(), &mut |change| self.scene.apply(change));
    }

    /// Catches up with the project, and tells how many draw changes that took.
    pub(crate) fn update(&mut self, project: &Project) -> usize {
        let mut state = project.state.borrow_mut();
        let (rows, assets) = (std::mem::take(&mut state.changed_rows), std::mem::take(&mut state.changed_assets));
        self.scene.changes = 0;
        self.preview
            .update(&project.world(), Changes { rows: &rows, assets: &assets }, &mut |change| self.scene.apply(change));
        self.scene.changes
    }

    #[track_caller]
    pub(crate) fn after(&mut self, project: &Project, edit_script: &str) -> usize {
        project.run(edit_script);
        self.update(project)
    }

    /// Tells how many draw changes it took.
    pub(crate) fn scrub(&mut self, entity: loam_scene::Key, moment: Option<(loam_scene::Key, f32)>) -> usize {
        self.scene.changes = 0;
        self.preview.scrub(entity, moment, &mut |change| self.scene.apply(change));
        self.scene.changes
    }

    pub(crate) fn output(&mut self) -> Vec<String> {
        let line = |output| match output {
            Output::Print { text, .. } => text,
            Output::Error { error, .. } => error.to_string(),
        };
        self.preview.take_output().into_iter().map(line).collect()
    }

    /// Where the instances are, from left to right.
    pub(crate) fn positions(&self) -> Vec<Vec3> {
        let mut all: Vec<Vec3> = self.scene.instances.values().map(|it| it.matrix.translation.into()).collect();
        all.sort_by(|a, b| a.x.total_cmp(&b.x));
        all
    }

    /// All that is shown, in a form that does not depend on ids.
    pub(crate) fn summary(&self) -> Vec<String> {
        let Scene { instances, lights, environment, .. } = &self.scene;
        let markers =
            self.preview.markers().map(|it| format!("{:?}", (it.kind, it.matrix, it.pickable.then_some(it.entity))));
        let mut lines: Vec<String> = markers.chain([format!("{environment:?} {:?}", self.preview.camera())]).collect();
        lines.extend(instances.values().map(|it| format!("{it:?}")).chain(lights.values().map(|it| format!("{it:?}"))));
        let poses = self.scene.poses.iter().filter(|(_, pose)| ***pose != Pose::default());
        lines.extend(poses.map(|(id, pose)| format!("{:?} {pose:?}", instances[id].entity)));
        lines.sort();
        lines
    }
}

impl Scene {
    pub(crate) fn apply(&mut self, change: DrawChange) {
        self.changes += 1;
        match change {
            DrawChange::Clear => *self = Self { provided: std::mem::take(&mut self.provided), ..Self::default() },
            DrawChange::Instance(id, instance) => {
                assert!(!self.lights.contains_key(&id));
                self.instances.insert(id, instance);
            }
            DrawChange::Light(id, light) => {
                assert!(!self.instances.contains_key(&id));
                self.lights.insert(id, light);
            }
            DrawChange::Remove(id) if self.graphics.contains_key(&id) => drop(self.graphics.remove(&id)),
            DrawChange::Sprite(id, sprite) => drop(self.sprites.insert(id, *sprite)),
            DrawChange::Cloud(id, cloud) => drop(self.clouds.insert(id, *cloud)),
            DrawChange::Remove(id) if self.sprites.contains_key(&id) => drop(self.sprites.remove(&id)),
            DrawChange::Remove(id) if self.clouds.contains_key(&id) => drop(self.clouds.remove(&id)),
            DrawChange::Remove(id) => {
                self.poses.remove(&id);
                assert!(self.instances.remove(&id).is_some() || self.lights.remove(&id).is_some())
            }
            DrawChange::Pose(id, pose) => {
                assert!(self.instances.contains_key(&id));
                self.poses.insert(id, pose);
            }
            DrawChange::Provide(Resource::Missing(ResourceId::Mesh(key) | ResourceId::Material(key))) => {
                assert!(self.provided.remove(&key).is_some());
            }
            DrawChange::Provide(resource @ (Resource::Mesh(key, ..) | Resource::Material(key, _))) => {
                self.provided.insert(key, resource);
            }
            DrawChange::Graphic(id, graphic) => {
                assert!(!self.instances.contains_key(&id));
                self.graphics.insert(id, *graphic);
            }
            DrawChange::Provide(Resource::Texture(..)) => {}
            DrawChange::Provide(other) => panic!("{other:?}"),
            DrawChange::Environment(environment) => self.environment = Some(environment),
        }
    }
}
