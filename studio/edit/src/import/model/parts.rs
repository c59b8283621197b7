//! Storing a model's meshes, materials, textures and clips.

use std::sync::Arc;

use loam_mud::{MAX_NAME_CHARACTERS, fold_name};
use loam_scene::{AssetKind, ContentHash, Key, Name, Record, Value, builtin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Changes;
use super::matching::{Matching, is_numbered};
use super::packed::PackedPart;
use super::{PackedModel, Rows};
use crate::asset::ImportedNode;
use crate::asset::{Part, SLOTS};
use crate::import::settings::texture_settings;
use crate::{Asset, Result, Transaction};

/// The ways to recognise a part again.
struct Clues {
    name: Name,
    content: ContentHash,
    /// For a mesh, the first node that shows it.
    node: Option<Key>,
}

/// Stores the parts of one model, a kind at a time.
struct Parts<'a, 'b> {
    transaction: &'a mut Transaction<'b>,
    changes: &'a mut Changes,
    model: Key,
    /// All that was beneath the model, in the order of the last import.
    old: Vec<(Key, Arc<Asset>)>,
    /// The first node that showed each old mesh.
    old_nodes: FxHashMap<Key, Key>,
    /// Folded.
    names: FxHashSet<String>,
}

impl Transaction<'_> {
    /// Gives the keys of the meshes.
    pub(super) fn store_parts(
        &mut self,
        key: Key,
        model: &PackedModel,
        nodes: &[ImportedNode],
        old_rows: &Rows,
        changes: &mut Changes,
    ) -> Result<Vec<Key>> {
        let assets = self.assets().clone();
        let mut old =
            Vec::from_iter(assets.children(Some(key)).into_iter().filter_map(|key| Some((key, assets.get(key)?))));
        old.sort_by_key(|(_, asset)| asset.part.as_ref().and_then(|part| part.place).unwrap_or(usize::MAX));
        let names = old.iter().filter(|(_, asset)| asset.part.is_none()).map(|(_, cut)| fold_name(&cut.name)).collect();
        let old_nodes = old_rows.iter().rev().filter_map(|(node, row)| {
            Some((row.component_of(&builtin::MESH.id)?.values.get("mesh")?.as_asset()?, *node))
        });
        let new_nodes = model.nodes.iter().zip(nodes).rev().filter_map(|(node, known)| Some((node.mesh?, known.key)));
        let (old_nodes, new_nodes, none) = (old_nodes.collect(), new_nodes.collect(), FxHashMap::default());
        let settings = texture_settings(&self.asset(key)?.values);
        let mut parts = Parts { transaction: self, changes, model: key, old, old_nodes, names };

        let textures = parts.store(AssetKind::Texture, &model.textures, &none, |_, _| settings.clone())?;
        let materials = parts.store(AssetKind::Material, &model.materials, &none, |index, values| {
            model.maps[index]
                .iter()
                .fold(values.clone(), |all, &(field, map)| all.with(field, Value::Asset(textures[map])))
        })?;
        parts.store(AssetKind::Clip, &model.clips, &none, |_, values| values.clone())?;
        parts.store(AssetKind::Mesh, &model.meshes, &new_nodes, |index, values| {
            let material = |slot: &Option<usize>| slot.map_or(Value::Nil, |material| Value::Asset(materials[material]));
            values.with(SLOTS, Value::from_iter(model.slots[index].iter().map(material)))
        })
    }

    /// A part that has left the source stays for as long as it has overrides, or something else uses it.
    pub(super) fn delete_departed_parts(&mut self, model: Key, changes: &mut Changes) -> Result<()> {
        let assets = self.assets().clone();
        let parts = assets.children(Some(model)).into_iter().filter_map(|key| Some((key, assets.get(key)?)));
        let mut departed = Vec::from_iter(parts.filter(|(_, asset)| asset.part.is_some() && !asset.is_imported_part()));
        // Meshes use materials, which use textures: the order of their kinds.
        departed.sort_by_key(|(_, asset)| asset.kind);
        for (key, asset) in departed {
            if asset.kind != AssetKind::Texture && !asset.overrides().is_empty() {
                changes.orphan_if_removed(key, &asset.name);
            } else if assets.used_by(key).is_empty() {
                self.put_asset(key, None)?;
            }
        }
        Ok(())
    }
}

impl Parts<'_, '_> {
    /// `nodes` has the first node that shows each mesh. `link` adds a part's references to its values.
    fn store(
        &mut self,
        kind: AssetKind,
        new: &[PackedPart],
        nodes: &FxHashMap<usize, Key>,
        link: impl Fn(usize, &Record) -> Record,
    ) -> Result<Vec<Key>> {
        let of_kind = self.old.iter().filter(|(_, asset)| asset.kind == kind);
        let old = Vec::from_iter(of_kind.filter_map(|(key, asset)| Some((*key, asset.clone(), asset.part.clone()?))));
        let clues =
            |name: &Name, content, node: Option<&Key>| Clues { name: name.clone(), content, node: node.copied() };
        let old_clues =
            Vec::from_iter(old.iter().map(|(key, _, part)| clues(&part.name, part.content, self.old_nodes.get(key))));
        let new_clues = Vec::from_iter(
            new.iter().enumerate().map(|(index, part)| clues(&part.name, part.content, nodes.get(&index))),
        );
        let found = match_parts(&new_clues, &old_clues);

        let mut stored = Vec::new();
        for (place, (packed, found)) in new.iter().zip(&found).enumerate() {
            let before = found.map(|found| &old[found]);
            let PackedPart { name, content, missing, .. } = packed;
            // The project's copy of an image whose file is gone may be the last.
            let kept =
                before.filter(|(_, asset, part)| missing.is_some() && asset.blob.is_some() && part.name == *name);
            let part = Part {
                name: name.clone(),
                content: kept.map_or(*content, |(_, _, part)| part.content),
                place: Some(place),
                imported: link(place, &packed.values),
                overrides: before.map(|(_, _, part)| part.overrides.clone()).unwrap_or_default(),
                missing: missing.clone(),
            };
            let (key, asset) = before.map_or_else(
                || (Key::generate(), Asset::new(Some(self.model), "", kind)),
                |(key, asset, _)| (*key, Asset::clone(asset)),
            );
            self.changes.compare_parts(kind, asset.part.as_ref(), &part);
            let blob = packed.blob.as_ref().map(|blob| self.transaction.put_blob(blob));
            let is_relinked = missing.is_some() && asset.source.is_some();
            let asset =
                if is_relinked || kept.is_some() { asset } else { Asset { source: None, ..asset.with_original(blob) } };
            stored.push((key, Asset { name: self.free_name(name, kind), ..asset.with_part(part) }));
        }
        let keys = Vec::from_iter(stored.iter().map(|(key, _)| *key));
        let kept = FxHashSet::from_iter(found.into_iter().flatten());
        for (_, (key, asset, part)) in old.into_iter().enumerate().filter(|(index, _)| !kept.contains(index)) {
            if part.place.is_some() {
                self.changes.remove_part(key, kind, &part.name);
            }
            let name = self.free_name(&part.name, kind);
            stored.push((key, Asset { name, ..Asset::clone(&asset).with_part(Part { place: None, ..part }) }));
        }
        stored.into_iter().try_for_each(|(key, asset)| self.transaction.put_asset(key, Some(asset))).map(|()| keys)
    }

    fn free_name(&mut self, name: &str, kind: AssetKind) -> Name {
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
        name.into()
    }
}

fn match_parts(new: &[Clues], old: &[Clues]) -> Vec<Option<usize>> {
    let mut matching = Matching::new(new, old);
    matching.by(|part| Some((&part.name, part.content)));
    matching.by(|part| Some((&part.name, part.node?)));
    matching.by(|part| Some(&part.name).filter(|name| !is_numbered(name)));
    matching.by(|part| Some(part.content));
    matching.by(|part| part.node);
    matching.by(|part| Some(&part.name));
    matching.found
}
