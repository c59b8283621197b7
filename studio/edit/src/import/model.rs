//! Storing a model: a read-only type, with its meshes, materials and textures as assets beneath it.
//!
//! A reimport keeps every key that it can, so that overrides and references hold.

use std::collections::VecDeque;
use std::sync::Arc;

use loam_formats::{Clip, Material, Mesh, Model, Node};
use loam_mud::{Blob, MAX_NAME_CHARACTERS, fold_name};
use loam_scene::animation::{ClipData, ClipNode};
use loam_scene::codec::Codec;
use loam_scene::{
    AssetKind, Class, Component, ContentHash, Entity, Key, Name, Record, SortKey, Transform, Value, builtin,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::asset::ImportedNode;
use crate::{Asset, Result, Transaction};

/// A model whose bulk data is compressed.
pub(super) struct PackedModel {
    nodes: Vec<Node>,
    meshes: Vec<(String, Arc<Blob>, Vec<Option<usize>>)>,
    materials: Vec<Material>,
    textures: Vec<(String, Arc<Blob>)>,
    clips: Vec<(String, Record, Arc<Blob>)>,
    /// For each mesh, the name and weight of its morph targets.
    morphs: Vec<Vec<(Name, f32)>>,
}

/// The keys of the root and of a node's components. They need differ only within the model and the entity.
const ROOT: Key = Key::reserved(10);
const MESH: Key = Key::reserved(11);
const LIGHT: Key = Key::reserved(12);
const CAMERA: Key = Key::reserved(13);
const SKIN: Key = Key::reserved(14);
const MORPH: Key = Key::reserved(15);
const ANIMATOR: Key = Key::reserved(16);

/// A node that leaves the source is remembered, so that its overrides apply again if it returns.
const MOST_DEPARTED_NODES: usize = 10_000;

impl PackedModel {
    pub(super) fn new(model: Model) -> Self {
        let pack = |bytes: &[u8]| Arc::new(Blob::new(bytes));
        let clip_nodes = ClipNode::list(model.nodes.iter().map(|node| (node.name.as_str(), node.parent)));
        let pack_clip = |Clip { name, start, end, tracks }| {
            let values = Record::EMPTY.with("start", seconds(start)).with("finish", seconds(end));
            (name, values, pack(&ClipData::new(&clip_nodes, tracks).to_bytes()))
        };
        let morphs_of = |mesh: &Mesh| mesh.data.morphs.iter().map(|morph| (morph.name.clone(), morph.weight)).collect();
        Self {
            clips: model.clips.into_par_iter().map(pack_clip).collect(),
            morphs: model.meshes.iter().map(morphs_of).collect(),
            nodes: model.nodes,
            meshes: model.meshes.into_par_iter().map(|m| (m.name, pack(&m.data.to_bytes()), m.materials)).collect(),
            materials: model.materials,
            textures: model.textures.into_par_iter().map(|texture| (texture.name, pack(&texture.bytes))).collect(),
        }
    }

    /// How each node can be recognised, under a new key.
    fn identify_nodes(&self) -> Vec<ImportedNode> {
        let mut known: Vec<ImportedNode> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let parent_path = node.parent.map(|parent| known[parent].name_path);
            known.push(ImportedNode {
                key: Key::generate(),
                id: node.id.as_ref().map(|id| ContentHash::of(id.as_bytes())),
                name_path: ContentHash::of(&(parent_path, node.name.clone()).to_bytes()),
                content: node.mesh.map(|mesh| self.meshes[mesh].1.hash()),
            });
        }
        known
    }
}

impl Transaction<'_> {
    pub(super) fn store_model(&mut self, key: Key, model: PackedModel) -> Result<()> {
        let old = self.asset(key)?;
        let mut nodes = model.identify_nodes();
        reuse_keys(&mut nodes, &old.nodes);

        let mut parts = Parts { model: key, names: FxHashSet::default(), keys: FxHashSet::default() };
        let mut textures = Vec::new();
        for (name, image) in &model.textures {
            textures.push(parts.store(self, name, AssetKind::Texture, Record::EMPTY, Some(image))?);
        }
        let mut materials = Vec::new();
        for Material { name, values, textures: maps } in &model.materials {
            let values =
                maps.iter().fold(values.clone(), |all, &(field, map)| all.with(field, Value::Asset(textures[map])));
            materials.push(parts.store(self, name, AssetKind::Material, values, None)?);
        }
        let mut meshes = Vec::new();
        for (name, triangles, slots) in &model.meshes {
            let slots: Value =
                slots.iter().map(|slot| slot.map_or(Value::Nil, |i| Value::Asset(materials[i]))).collect();
            meshes.push(parts.store(
                self,
                name,
                AssetKind::Mesh,
                Record::EMPTY.with("materials", slots),
                Some(triangles),
            )?);
        }
        let mut clips = Vec::new();
        for (name, values, keys) in &model.clips {
            clips.push(Value::Asset(parts.store(self, name, AssetKind::Clip, values.clone(), Some(keys))?));
        }

        let entities = model.nodes.iter().enumerate().map(|(index, node)| {
            let parent = Some(node.parent.map_or(ROOT, |parent| nodes[parent].key));
            (
                nodes[index].key,
                Arc::new(Entity {
                    parent,
                    order: SortKey::from_index(index),
                    ..entity_of(node, &meshes, &model.morphs, &nodes)
                }),
            )
        });
        self.replace_rows(key, std::iter::once((ROOT, Arc::new(root_entity(clips)))).chain(entities).collect())?;
        let present: FxHashSet<Key> = nodes.iter().map(|node| node.key).collect();
        nodes.extend(old.nodes.iter().filter(|node| !present.contains(&node.key)).take(MOST_DEPARTED_NODES).cloned());
        self.put_asset(key, Some(Asset { nodes, ..Asset::clone(&old) }))?;
        parts.delete_unused(self)
    }
}

/// The shortest decimal that gives the same 32-bit number, so that the grid shows 0.8 and not 0.800000011920929.
fn seconds(time: f32) -> f64 {
    time.to_string().parse().unwrap_or(time.into())
}

fn component(key: Key, class: &Class, values: Option<Record>) -> Option<Component> {
    Some(Component { key, ..Component::new(class.id.clone(), values?) })
}

fn root_entity(clips: Vec<Value>) -> Entity {
    let values = (!clips.is_empty()).then(|| Record::EMPTY.with("clips", Value::from_iter(clips)));
    Entity {
        components: component(ANIMATOR, &builtin::ANIMATOR, values).into_iter().collect(),
        ..Entity::named("Model")
    }
}

fn entity_of(node: &Node, meshes: &[Key], morphs: &[Vec<(Name, f32)>], nodes: &[ImportedNode]) -> Entity {
    let list = |name, items: Vec<Value>| (!items.is_empty()).then(|| Record::EMPTY.with(name, Value::from_iter(items)));
    let target = |(index, (name, weight)): (usize, &(Name, f32))| {
        let weight = f64::from(*node.weights.get(index).unwrap_or(weight));
        Value::from(Record::EMPTY.with("name", name.as_str()).with("weight", weight))
    };
    let targets = node.mesh.iter().flat_map(|mesh| morphs[*mesh].iter().enumerate().map(target)).collect();
    let components = [
        component(MESH, &builtin::MESH, node.mesh.map(|mesh| Record::EMPTY.with("mesh", Value::Asset(meshes[mesh])))),
        component(LIGHT, &builtin::LIGHT, node.light.clone()),
        component(CAMERA, &builtin::CAMERA, node.camera.clone()),
        component(
            SKIN,
            &builtin::SKIN,
            list("joints", node.joints.iter().map(|joint| Value::Entity(nodes[*joint].key)).collect()),
        ),
        component(MORPH, &builtin::MORPH, list("targets", targets)),
    ];
    Entity {
        transform: node.transform.difference_from(&Transform::IDENTITY),
        components: components.into_iter().flatten().collect(),
        ..Entity::named(&node.name)
    }
}

/// Gives new nodes the keys of the old ones that they match: by id, then name path, then content.
fn reuse_keys(new: &mut [ImportedNode], old: &[ImportedNode]) {
    type Clue = (ContentHash, Option<ContentHash>);
    let clues: [fn(&ImportedNode) -> Option<Clue>; 4] = [
        |node| Some((node.id?, None)),
        // Namesakes are told apart by content first, so that reordering them does not swap their overrides.
        |node| Some((node.name_path, node.content)),
        |node| Some((node.name_path, None)),
        |node| Some((node.content?, None)),
    ];
    let mut reused = FxHashSet::default();
    for clue in clues {
        let mut candidates: FxHashMap<Clue, VecDeque<Key>> = FxHashMap::default();
        for (clue, key) in old.iter().filter(|node| !reused.contains(&node.key)).filter_map(|n| Some((clue(n)?, n.key)))
        {
            candidates.entry(clue).or_default().push_back(key);
        }
        for node in new.iter_mut() {
            if !reused.contains(&node.key)
                && let Some(key) = clue(node).and_then(|clue| candidates.get_mut(&clue)?.pop_front())
            {
                node.key = key;
                reused.insert(key);
            }
        }
    }
}

/// The parts that this import has stored.
struct Parts {
    model: Key,
    names: FxHashSet<String>,
    keys: FxHashSet<Key>,
}

impl Parts {
    fn store(
        &mut self,
        transaction: &mut Transaction<'_>,
        name: &str,
        kind: AssetKind,
        values: Record,
        blob: Option<&Arc<Blob>>,
    ) -> Result<Key> {
        const ROOM_FOR_SUFFIX: usize = 24;
        let allowed = |c: char| if c == '/' || c.is_control() { '_' } else { c };
        let base: String = name.chars().map(allowed).take(MAX_NAME_CHARACTERS - ROOM_FOR_SUFFIX).collect();
        // The kind is in the name, since files often call a mesh, its material and its texture the same.
        let base = format!("{} ({}", base.trim(), kind.name().to_lowercase());
        let (mut name, mut number) = (format!("{base})"), self.names.len());
        while !self.names.insert(fold_name(&name)) {
            number += 1;
            name = format!("{base} {number})");
        }
        let key = transaction.assets().child(Some(self.model), &name).unwrap_or_else(Key::generate);
        let blob = blob.map(|blob| transaction.put_blob(blob));
        transaction.put_asset(key, Some(Asset { values, blob, ..Asset::new(Some(self.model), &name, kind) }))?;
        self.keys.insert(key);
        Ok(key)
    }

    /// A part that has left the source stays for as long as something else uses it.
    fn delete_unused(&self, transaction: &mut Transaction<'_>) -> Result<()> {
        let assets = transaction.assets().clone();
        let mut stale = assets.children(Some(self.model));
        stale.retain(|key| !self.keys.contains(key));
        // Meshes use materials, which use textures: the order of their kinds.
        stale.sort_by_key(|key| assets.kind(*key));
        stale
            .into_iter()
            .filter(|key| assets.used_by(*key).is_empty())
            .try_for_each(|key| transaction.put_asset(key, None))
    }
}
