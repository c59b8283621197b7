//! Turning a world, as the preview shows it, into a scene to write.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, Quat, Vec3};
use loam_formats::export::{Scene, SceneNode};
use loam_runtime::{Output, Preview};
use loam_scene::builtin::{BRUSH, CAMERA, LIGHT, MESH, MORPH, SKIN, TERRAIN};
use loam_scene::draw::{DrawChange, Environment, Instance, Lens, Light, LightKind, Resource, ResourceId};
use loam_scene::{AssetKind, Class, Component, Entity, Key, Library, Record, Transform, Value, World};
use rustc_hash::FxHashMap;

use super::Export;
use super::clips::{self, Animator};
use super::looks::{Looks, plain_name};
use crate::{Assets, Result};

/// `problems` gets the errors of scripts and clips, whose part of the world is then missing.
pub(super) fn scene(
    assets: &Arc<Assets>,
    export: &Export,
    with_clips: bool,
    problems: &mut Vec<String>,
) -> Result<Scene> {
    let scene = Scene { name: plain_name(assets, Some(export.asset), "Scene"), ..Scene::default() };
    let kind = assets.kind(export.asset);
    if kind == Some(AssetKind::Mesh) {
        return lone_mesh(assets, export.asset, scene);
    }
    let (stored, mut preview, mut provided) =
        (assets.world(export.asset)?, Preview::new(assets.clone()), FxHashMap::default());
    preview.set_show_hidden(true);
    preview.load(export.asset, &stored, &mut |change| {
        if let DrawChange::Provide(resource) = change {
            match &resource {
                Resource::Mesh(key, ..) => provided.insert(ResourceId::Mesh(*key), resource),
                Resource::Material(key, _) => provided.insert(ResourceId::Material(*key), resource),
                _ => None,
            };
        }
    });
    problems.extend(preview.take_output().into_iter().filter_map(|output| match output {
        Output::Error { error, .. } => Some(error.to_string()),
        Output::Print { .. } => None,
    }));

    let world = preview.world();
    let mut gatherer = Gatherer { assets, world: &world, stored: &stored, looks: Looks::new(assets, provided), scene };
    let active = gatherer.add_tree(export.selection.as_deref());
    active.iter().try_for_each(|key| gatherer.add_what_shows(*key))?;
    let mut scene = gatherer.scene;
    let animators = Vec::from_iter(active.iter().filter_map(|key| Animator::of(&world, *key)));
    match export.pose {
        Some(pose) => clips::pose(&animators, pose, &world, assets, &mut scene, problems)?,
        None if with_clips => clips::add(&animators, &world, assets, &mut scene, problems),
        None => {}
    }
    if kind != Some(AssetKind::World) {
        scene.nodes.first_mut().into_iter().for_each(|root| root.name.clone_from(&scene.name));
    } else if export.selection.is_none() {
        scene.nodes.extend(sun(&Environment::from_values(&assets.values(export.asset))));
    }
    Ok(scene)
}

struct Gatherer<'a> {
    assets: &'a Assets,
    world: &'a World,
    /// Without what scripts made.
    stored: &'a World,
    looks: Looks<'a>,
    scene: Scene,
}

impl Gatherer<'_> {
    /// Adds a node for each entity, and gives the entities that are active.
    fn add_tree(&mut self, selection: Option<&[Key]>) -> Vec<Key> {
        let world = self.world;
        let mut tops = selection.map_or_else(|| world.children(None).to_vec(), |keys| world.topmost(keys));
        selection.inspect(|_| world.sort_in_tree_order(&mut tops));
        let (mut active, mut is_active) = (Vec::new(), FxHashMap::default());
        for top in tops {
            let above = self.add_ancestors(top);
            is_active.clear();
            for (key, entity) in world.subtree(top).filter_map(|key| Some((key, world.entity(key)?))) {
                let mut node = SceneNode::new(
                    entity.name(),
                    entity.parent.and_then(|key| self.scene.node_of.get(&key).copied()),
                    entity.local(),
                );
                if key == top {
                    (node.parent, node.transform) = above;
                }
                self.describe(key, entity, &mut node);
                self.scene.node_of.insert(key, self.scene.nodes.len());
                self.scene.nodes.push(node);
                let shows =
                    entity.is_active() && entity.parent.is_none_or(|parent| is_active.get(&parent) != Some(&false));
                is_active.insert(key, shows);
                active.extend(shows.then_some(key));
            }
        }
        active
    }

    /// The parent and transform that leave an entity where it is. It needs its ancestors only if they shear it.
    fn add_ancestors(&mut self, key: Key) -> (Option<usize>, Transform) {
        let mut lineage = Vec::from_iter(self.world.lineage(key).filter_map(|key| self.world.entity(key)));
        let at_rest = lineage.iter().fold(DAffine3::IDENTITY, |below, entity| entity.local().precise_matrix() * below);
        let local = lineage.remove(0).local();
        let (alone, is_sheared) = local.refitted(at_rest);
        if lineage.is_empty() || !is_sheared {
            return (None, if lineage.is_empty() { local } else { alone });
        }
        let add = |parent, entity: &Arc<Entity>| {
            self.scene.nodes.push(SceneNode::new(entity.name(), parent, entity.local()));
            Some(self.scene.nodes.len() - 1)
        };
        (lineage.into_iter().rev().fold(None, add), local)
    }

    fn describe(&mut self, key: Key, entity: &Entity, node: &mut SceneNode) {
        let extras = [
            ("id", self.stored.entity(key).map(|_| Value::from(key.to_string().as_str()))),
            ("type", entity.instance_of().map(Value::Asset)),
            ("active", (!entity.is_active()).then_some(Value::Bool(false))),
            ("tags", entity.tags().next().map(|_| entity.tags().map(Value::from).collect())),
        ];
        node.extras = extras.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        let is_native = |component: &&Component| {
            [&MESH, &BRUSH, &LIGHT, &CAMERA, &SKIN, &MORPH].iter().any(|class| class.id == component.class)
        };
        for component in entity.components.iter().filter(|component| !is_native(component)) {
            let all_fields = |class: Arc<Class>| {
                class
                    .fields
                    .iter()
                    .map(|field| (field.name.as_str(), class.value(&component.values, &field.name)))
                    .collect()
            };
            let fields: Record =
                self.assets.class(&component.class).map_or_else(|| component.values.clone(), all_fields);
            let fields = if component.is_enabled() { fields } else { fields.with("enabled", false) };
            node.components.push((self.assets.class_name(&component.class), fields));
        }
        for record in node.components.iter().map(|(_, fields)| fields).chain([&node.extras]) {
            record.for_each_leaf(&mut |leaf| {
                if let Some(asset) = leaf.as_asset() {
                    self.scene.path_of.entry(asset).or_insert_with(|| self.assets.path(asset));
                }
            });
        }
    }

    fn add_what_shows(&mut self, key: Key) -> Result<()> {
        let (Some(entity), Some(&own)) = (self.world.entity(key), self.scene.node_of.get(&key)) else { return Ok(()) };
        let enabled = |class: &'static Class| {
            entity.components.iter().filter(|it| it.class == class.id && it.is_enabled()).map(|it| &it.values)
        };
        let list = |class: &'static Class, field| {
            enabled(class).next().and_then(|values| values.get(field)?.as_list()).unwrap_or_default()
        };
        let node_of = |joint: &Value| self.scene.node_of.get(&joint.as_entity()?).copied();
        let joints: Vec<usize> = list(&SKIN, "joints").iter().map(node_of).collect::<Option<_>>().unwrap_or_default();
        let weight =
            |target: &Value| target.as_record().and_then(|it| it.get("weight")?.as_number()).unwrap_or_default() as f32;

        for values in enabled(&MESH) {
            let (instance, size) =
                (Instance::from_values(values, Affine3A::IDENTITY, None), MESH.value(values, "size"));
            let Some((mesh, scale)) =
                self.looks.mesh(&instance, size.as_vector().unwrap_or(Vec3::ONE), &mut self.scene)?
            else {
                continue;
            };
            let node = self.holder(own, "mesh", |node| node.mesh.is_none() && scale == Vec3::ONE);
            node.transform.scale *= scale;
            (node.mesh, node.joints) = (Some(mesh), joints.clone());
            node.weights = list(&MORPH, "targets").iter().map(weight).collect();
        }
        for values in enabled(&BRUSH) {
            if let Some(mesh) = self.looks.brush(values, self.world.world_matrix(Some(key)), &mut self.scene)? {
                self.holder(own, "brush", |node| node.mesh.is_none()).mesh = Some(mesh);
            }
        }
        for values in enabled(&TERRAIN) {
            let mesh = super::terrain::add(entity.name(), values, self.assets, &mut self.scene)?;
            self.holder(own, "terrain", |node| node.mesh.is_none()).mesh = Some(mesh);
        }
        for values in enabled(&LIGHT) {
            let node = self.holder(own, "light", |node| node.light.is_none());
            node.light = Some(Light::from_values(values, Affine3A::IDENTITY));
        }
        for values in enabled(&CAMERA) {
            self.holder(own, "camera", |node| node.camera.is_none()).camera = Some(Lens::from_values(values));
        }
        Ok(())
    }

    /// The entity's own node if it has room, or else a new child: a node holds one thing of each kind.
    fn holder(&mut self, own: usize, kind: &str, has_room: impl Fn(&SceneNode) -> bool) -> &mut SceneNode {
        let nodes = &mut self.scene.nodes;
        if has_room(&nodes[own]) {
            return &mut nodes[own];
        }
        let child = SceneNode::new(format!("{} {kind}", nodes[own].name), Some(own), Transform::IDENTITY);
        nodes.push_mut(child)
    }
}

fn lone_mesh(assets: &Assets, key: Key, mut scene: Scene) -> Result<Scene> {
    let instance = Instance::from_values(&Record::EMPTY.with("mesh", Value::Asset(key)), Affine3A::IDENTITY, None);
    let mesh = Looks::new(assets, FxHashMap::default()).mesh(&instance, Vec3::ONE, &mut scene)?.map(|(mesh, _)| mesh);
    scene.nodes.push(SceneNode { mesh, ..SceneNode::new(&scene.name, None, Transform::IDENTITY) });
    Ok(scene)
}

fn sun(environment: &Environment) -> Option<SceneNode> {
    let rotation = Quat::from_rotation_arc(Vec3::Z, environment.towards_sun);
    let light = Light {
        kind: LightKind::Directional,
        color: environment.sun,
        ..Light::from_values(&Record::EMPTY, Affine3A::IDENTITY)
    };
    let node = SceneNode::new("Sun", None, Transform { rotation, ..Transform::IDENTITY });
    (environment.sun != Vec3::ZERO).then_some(SceneNode { light: Some(light), ..node })
}
